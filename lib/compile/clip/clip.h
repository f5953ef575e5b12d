// Stores a clip within an error that is measured at the skin, as in Frechette's Animation Compression
// Library.
#pragma once

#include "effects/skeleton/rest.h"

// How many metres the skin moves for each unit of each kind of a bone's curves.
typedef struct gr_bone_levers {
    float of[GR_CURVE_SHEAR + 1];
} gr_bone_levers;

// The poses of some bones at each of some times.
typedef struct gr_raw_clip {
    const uint32_t *bones;
    uint32_t bone_count;
    GR_ARRAY(float) times;        // rising from 0
    GR_ARRAY(gr_bone_pose) poses; // by time. A rotation has the sign that is nearer to the one before it
} gr_raw_clip;

// measure.c

// Sets the bounds of the skeleton's bindings from the meshes, and their binding_count from it.
void gr_bound_bindings(gr_arena *arena, gr_model *model);

// One for each bone. A bone that moves nothing is taken to move what is `least_reach` metres from it.
gr_bone_levers *gr_measure_levers(gr_arena *arena, const gr_skeleton *skeleton, float least_reach);

// About how far the skin is from where `actual` puts it, if a curve goes that share of the way from `from` to
// `to` instead.
float gr_curve_error(gr_bone_pose from, gr_bone_pose to, float share, gr_bone_pose actual, uint32_t kind,
                     const gr_bone_levers *levers);

// At most how far the clip puts any vertex or bone from where the raw one does, at the raw one's times.
float gr_measure_clip(gr_arena *arena, const gr_skeleton *skeleton, const gr_raw_clip *raw,
                      const gr_clip *clip);

// compress.c

// Its `error` is within `precision`, unless floats are too coarse for that. It has no name.
gr_clip gr_compress_clip(gr_arena *arena, const gr_skeleton *skeleton, const gr_bone_levers *levers,
                         const gr_raw_clip *raw, float precision);
