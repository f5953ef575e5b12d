// Plays the clips of models, as a system of a world or by hand. This is in a library of its own,
// libgrouser-effects.
#ifndef GROUSER_ANIMATION_H
#define GROUSER_ANIMATION_H

#include <grouser/skeleton.h>
#include <grouser/world.h>

GR_BEGIN_DECLS

// In a world. These share the system's memory, so call them from one thread at a time.

// Before gr_world_start. Without it every model stays at rest, and a rider stays at its parent's origin.
GR_API gr_status gr_animation_attach(gr_world *world, gr_error *error);

// Whether any model of these assets has clips, or any of their entities rides on a bone.
GR_API bool gr_assets_are_animated(const gr_assets *assets);

// Starts a clip, or with none stops a layer.
GR_API gr_status gr_entity_play(gr_world *world, gr_entity entity, const gr_animation *animation,
                                gr_error *error);

typedef struct gr_playing {
    const gr_clip *clip;
    float time;    // within it
    bool finished; // it does not loop, and has reached its end
} gr_playing;

// The latest clip that was started on a layer. False if there is none.
GR_API bool gr_entity_playing(const gr_world *world, gr_entity entity, uint32_t layer, gr_playing *playing);

// Writes a skinning matrix for each binding of the entity's skeleton, `blend` of the way from the step before
// (0) to the latest (1). Skin a mesh with them first, and then place it as gr_entity_poses says. False if the
// entity plays nothing: draw its meshes as they are.
// Past 20 and 60 times its radius from the world's viewer, its clips advance 30 and 15 times a second.
GR_API bool gr_entity_skinning(const gr_world *world, gr_entity entity, float blend,
                               gr_bone_matrix *matrices);

// Where a bone, or any other node, is in the world.
GR_API gr_status gr_entity_bone(const gr_world *world, gr_entity entity, const char *bone,
                                gr_transform *transform, gr_error *error);

// Makes an entity a child of `carrier`, and keeps it at `offset` from that bone or node. It gets off, where
// it is, if `bone` is NULL, if it takes another parent or if it becomes dynamic. Its collider becomes
// kinematic, so that it pushes what it meets.
GR_API gr_status gr_entity_ride(gr_world *world, gr_entity entity, gr_entity carrier, const char *bone,
                                gr_transform offset, gr_error *error);

// By hand, in this order. `poses` and `bones` have an item for each bone, and `matrices` for each binding.

GR_API void gr_rest_poses(const gr_skeleton *skeleton, gr_bone_pose *poses);

// Overwrites what the clip has curves for. A time outside it takes its nearer end.
GR_API void gr_sample_clip(const gr_clip *clip, float time, gr_bone_pose *poses);

// Moves `poses` that share of the way to `toward`.
GR_API void gr_blend_poses(const gr_skeleton *skeleton, gr_bone_pose *poses, const gr_bone_pose *toward,
                           float share);

// From each bone to model space.
GR_API void gr_place_bones(const gr_skeleton *skeleton, const gr_bone_pose *poses, gr_bone_matrix *bones);

// From the bind pose to model space.
GR_API void gr_skinning_matrices(const gr_skeleton *skeleton, const gr_bone_matrix *bones,
                                 gr_bone_matrix *matrices);

// Meshes with weights. Each writes those of the positions, normals and tangents that both meshes have.

// A mesh is stored at rest, and skinning matrices apply to its bind pose. This gives that, from the skinning
// matrices of the rest poses. Do it once, before uploading the mesh.
GR_API void gr_bind_mesh(const gr_mesh *mesh, const gr_bone_matrix *at_rest, const gr_mesh *into);

// What a vertex shader does with a mesh in its bind pose.
GR_API void gr_skin_mesh(const gr_mesh *bound, const gr_bone_matrix *matrices, const gr_mesh *into);

GR_END_DECLS

#endif
