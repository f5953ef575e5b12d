// What the steps from a source to a draft share.
#pragma once

#include "asset/modest.h"
#include "compile/source/source.h"

// The sets of UVs that a material's textures ask for. The others stay as the source has them.
typedef struct gr_uv_plan {
    bool claimed[GR_MAX_UV_SETS];
    gr_uv_mapping mappings[GR_MAX_UV_SETS];
} gr_uv_plan;

typedef struct gr_drafted_material {
    const gr_source_mesh *mesh; // of those that it lies on, the one with the most sets of UVs
    bool converted;
    uint32_t index;
    gr_uv_plan uv_plan;
    bool keeps_tangents; // it has a normal map, which lies on the UVs that a source's tangents are made for
} gr_drafted_material;

typedef struct gr_drafter {
    gr_arena *arena, *scratch;
    gr_diagnostics *diagnostics;
    const gr_source *source;
    const gr_model_settings *settings;
    gr_draft *draft;
    GR_ARRAY(gr_material) materials;
    gr_drafted_material *drafted; // for each of the source's materials
    gr_name_map embedded_keys;    // the addresses of the source's images
    GR_ARRAY(const uint8_t *) embedded;
} gr_drafter;

// maps.c

// One for each of the source's materials, none of them converted yet.
gr_drafted_material *gr_list_materials(gr_arena *arena, const gr_source *source);

// Converts a material on its first use. NULL after an error.
const gr_drafted_material *gr_draft_material(gr_drafter *drafter, uint32_t index);

// Which of a mesh's sets of UVs a mapping reads. One that the mesh lacks means its first.
uint32_t gr_find_uv_set(const gr_source_mesh *mesh, const gr_uv_mapping *mapping);

// bones.c

typedef struct gr_bone_plan {
    gr_skeleton *skeleton; // with no clips yet. If it is NULL, nothing moves, and so is the rest
    gr_affine to_model;
    uint32_t *bones;  // for each node, or 0
    gr_dvec3 *pivots; // for each node, its bone's origin in its space
    // For each instance that moves, a binding for each joint of its skin and then one for its node; else
    // NULL.
    const uint32_t **bindings;
} gr_bone_plan;

gr_bone_plan gr_plan_bones(gr_drafter *drafter, gr_affine to_model);

// The pose of a node's bone, from the node's transform within its parent.
gr_bone_pose gr_pose_of_node(const gr_bone_plan *plan, const gr_source *source, uint32_t node,
                             gr_affine local);

// weights.c

static inline bool gr_influence_counts(gr_influence influence, uint32_t point_count, uint32_t joint_count) {
    return influence.point < point_count && influence.bone < joint_count && influence.weight > 0.0f;
}

// A row for each point, with the numbers of each of its gr_vertex_weights in turn.
gr_source_attribute gr_weigh_points(gr_arena *arena, const gr_drafter *drafter,
                                    const gr_source_instance *instance, const uint32_t *bindings);

// clips.c

// Gives a draft that has its meshes the plan's skeleton, with its clips.
void gr_draft_clips(const gr_drafter *drafter, const gr_bone_plan *plan);

// pose.c

bool gr_is_deformed(const gr_source *source, const gr_source_instance *instance);

// The instance's mesh with its morphs and its skin applied, and the transform that places the result. The
// mesh's indices must be in range.
gr_source_mesh gr_pose_mesh(gr_arena *arena, const gr_source *source, const gr_source_instance *instance,
                            gr_affine *world);

// weld.c. These return what is wrong, as in "the node has ...", or NULL.

const char *gr_check_indices(const gr_source_mesh *mesh);

// Some of a mesh's triangles.
typedef struct gr_corner_list {
    uint32_t *corners; // three to a triangle, as numbers of the source's corners
    uint32_t triangle_count;
} gr_corner_list;

// A list for each of an instance's slots.
gr_corner_list *gr_triangulate_slots(gr_arena *arena, const gr_source_mesh *mesh, uint32_t slot_count);

const char *gr_weld_mesh(const gr_drafter *drafter, const gr_source_mesh *source, gr_corner_list triangles,
                         const gr_drafted_material *material, const gr_affine *transform, gr_mesh *mesh);
