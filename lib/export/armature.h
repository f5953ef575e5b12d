// A model's moving parts as bones, and its meshes as skins on them.
//
// A rigid link has a bone of its own. A belt has bones spaced along it, which go round with it, and each of
// its vertices is shared between the two that it lies between.
#pragma once

#include <grouser/vehicle.h>

#include "export/export.h"

typedef struct gr_bone_run {
    uint32_t first, count;
} gr_bone_run;

typedef struct gr_armature {
    const gr_model *source;
    // Its nodes are the bones and then one for each level, whose parts are all in the one list.
    gr_model model;
    const gr_export_weights **weights; // for each of its meshes
    gr_export_skin skin;
    const gr_part *drivers;    // for each bone, a part that moves as it does; links have GR_PART_LINK
    const gr_bone_run *chains; // one a track
} gr_armature;

gr_armature gr_make_armature(gr_arena *arena, const gr_model *model, bool with_levels);

// Puts a track's bones, among all of `bones`, on these samples of its chain. All are in model space.
void gr_pose_chain(const gr_armature *armature, uint32_t index, const gr_vec2 *samples, gr_transform *bones);

// Adds a key to each bone's channel, from the bones' places in model space.
void gr_key_bones(gr_arena *arena, const gr_armature *armature, const gr_transform *bones, float time,
                  gr_export_channel *channels);

// skin.c

// Gives an armature that has its bones its meshes. `carriers` has each source node's bone.
void gr_skin_armature(gr_arena *arena, gr_armature *armature, const uint32_t *carriers);
