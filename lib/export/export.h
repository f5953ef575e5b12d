// Assets as other tools take them: a flat model (compile/flatten.h) with skins and clips.
#pragma once

#include <grouser/skeleton.h>
#include <grouser/world.h>

#include "base/arena.h"

// What many engines allow one skin.
enum { GR_BONE_BUDGET = 256 };

// The bones of one vertex, counted within its skin, and their shares.
typedef struct gr_export_weights {
    uint16_t bones[4 * GR_MAX_WEIGHT_SETS];
    float shares[4 * GR_MAX_WEIGHT_SETS];
} gr_export_weights;

// Its bones are successive nodes, and so are the nodes that draw it, one for each level of detail.
typedef struct gr_export_skin {
    uint32_t first_bone, bone_count, level_count;
    const gr_transform *binds;           // of the bones at rest, in the space of the meshes
    const gr_bone_matrix *inverse_binds; // from the meshes, which need not be at rest, to each bone
} gr_export_skin;

// The motion of one node within its parent.
typedef struct gr_export_channel {
    uint32_t node;
    GR_ARRAY(float) times;
    GR_ARRAY(gr_transform) places;
    GR_ARRAY(gr_vec3) scales;
} gr_export_channel;

typedef GR_ARRAY(gr_export_channel) gr_export_channels;

typedef struct gr_export_wheel {
    const char *bone;
    float radius, travel_up, travel_down;
    uint32_t turns; // in one loop
} gr_export_wheel;

typedef struct gr_export_clip {
    const char *name;
    gr_export_channels channels;
    // Only of a clip that runs the tracks:
    float distance; // of one loop
    GR_ARRAY(gr_export_wheel) wheels;
} gr_export_clip;

typedef struct gr_export {
    gr_model model;
    const gr_vec3 *scales; // one for each node, or NULL
    const gr_export_weights *const
        *weights; // for each mesh, one a vertex or NULL; NULL if there are no skins
    GR_ARRAY(gr_export_skin) skins;
    GR_ARRAY(gr_export_clip) clips;
} gr_export;

// channel.c

// Keys come in order of time. One that repeats the last two only moves the last on.
void gr_add_key(gr_arena *arena, gr_export_channel *channel, float time, gr_transform place, gr_vec3 scale);

// skinned.c

// A model on one armature, with the clip `drive` if it has tracks, and then its own clips.
gr_export gr_export_skinned(gr_arena *arena, const gr_model *model, bool with_levels);

// recorder.c

typedef struct gr_recorder gr_recorder;

// Records a world that runs a scene of these assets.
gr_recorder *gr_start_recorder(gr_arena *arena, const gr_assets *assets, const gr_scene *scene);

// Once before the first step, and after each. Fails past GR_MAX_RECORDED_KEYS.
enum { GR_MAX_RECORDED_KEYS = 40 << 20 };
gr_status gr_record_world(gr_recorder *self, const gr_world *world, float time, gr_error *error);

// All that was ever there, with the clip `run`.
gr_export gr_export_recording(gr_recorder *self);
