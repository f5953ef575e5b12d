// A model's moving parts as bones, and its meshes as skins on them.
//
// A rigid link has a bone of its own. A belt has bones spaced along it, which go round with it, and each of
// its vertices is shared between the two that it lies between.
#pragma once

#include <grouser/vehicle.h>

#include "base/name_map.h"
#include "export/export.h"

typedef struct gr_bone_run {
    uint32_t first, count;
} gr_bone_run;

// One of an armature's bones that the model's own clips move.
typedef struct gr_own_bone {
    uint32_t bone; // of the model's skeleton
    gr_bone_matrix to_bone, rest, inverse_bind;
    gr_vec3 scale; // at rest, within its parent
    bool bound;    // to any vertex
} gr_own_bone;

typedef struct gr_own_bones {
    uint32_t first; // they are a run of the armature's
    GR_ARRAY(gr_own_bone) bones;
    uint32_t **joints; // the armature's bone, by the one that carries a part and then by a binding
    const gr_bone_matrix *at_rest;
} gr_own_bones;

typedef struct gr_armature {
    const gr_model *source;
    // Its nodes are the bones and then one for each level, whose parts are all in the one list.
    gr_model model;
    const gr_export_weights **weights; // for each of its meshes
    gr_export_skin skin;
    const gr_part *drivers;    // for each bone, a part that moves as it does; links have GR_PART_LINK
    const gr_bone_run *chains; // one a track
    gr_own_bones own;
} gr_armature;

typedef struct gr_bone_builder {
    gr_arena *arena;
    const gr_model *model;
    gr_transform frame; // that bones are turned to
    GR_ARRAY(gr_node) bones;
    GR_ARRAY(gr_part) drivers;
    gr_name_map names;
} gr_bone_builder;

// A name that is taken gains a number.
uint32_t gr_add_bone(gr_bone_builder *self, const char *name, int32_t parent, gr_transform rest,
                     gr_part driver);

gr_armature gr_make_armature(gr_arena *arena, const gr_model *model, bool with_levels);

// Puts a track's bones, among all of `bones`, on these samples of its chain. All are in model space.
void gr_pose_chain(const gr_armature *armature, uint32_t index, const gr_vec2 *samples, gr_transform *bones);

// Adds a key to the channel of each bone but the model's own, from the bones' places in model space.
void gr_key_bones(gr_arena *arena, const gr_armature *armature, const gr_transform *bones, float time,
                  gr_export_channel *channels);

// own_bones.c

// For a model that has a skeleton. `carriers` has each of its nodes' bone.
gr_own_bones gr_add_own_bones(gr_bone_builder *builder, const uint32_t *carriers, uint32_t level_count);

// Adds a key to their channels, from the skeleton's bones in model space, or with NULL at rest. Marks those
// that are not at rest in `moved`, which may be NULL.
void gr_key_own_bones(gr_arena *arena, const gr_armature *armature, const gr_bone_matrix *bones, float time,
                      gr_export_channel *channels, bool *moved);

// Sets theirs among the scales of all the armature's bones.
void gr_scale_own_bones(const gr_armature *armature, gr_vec3 *scales);

gr_export_clip gr_export_own_clip(gr_arena *arena, const gr_armature *armature, const gr_clip *clip);

// skin.c

// Gives an armature that has its bones its meshes. `carriers` has each source node's bone.
void gr_skin_armature(gr_arena *arena, gr_armature *armature, const uint32_t *carriers);
