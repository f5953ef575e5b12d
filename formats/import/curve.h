// Animation curves, as the model formats have them, and the clips that readers make of them.
#pragma once

#include "formats/import/reader.h"

// From a key to the next.
typedef enum gr_easing { GR_EASE_LINEAR, GR_EASE_STEP, GR_EASE_STEP_AT_ONCE, GR_EASE_BEZIER } gr_easing;

// Bezier control points of one number of one key, as times and values counted from the key's own.
typedef struct gr_handles {
    gr_vec2 in, out;
} gr_handles;

typedef struct gr_source_curve {
    uint32_t count, width; // with no keys, it sets nothing
    const float *times, *values;
    const uint8_t *easings;    // a gr_easing for each key
    const gr_handles *handles; // beside the values, if any key needs them
} gr_source_curve;

// How far a time is from its key to the next, from 0 to 1. Before the first and after the last, it is 0.
double gr_find_key(const gr_source_curve *curve, float time, uint32_t *key);

void gr_sample_curve(const gr_source_curve *curve, float time, double *values);

// Whether any key differs from the first.
bool gr_curve_varies(const gr_source_curve *curve);

// Adds the times of a curve's keys to a clip's.
void gr_add_key_times(gr_arena *arena, gr_source_clip *clip, const gr_source_curve *curve);

// Adds a clip to the source. It runs from `start` to `end`, or if those are equal, from its first key to its
// last. One that is past the limits is dropped with a warning.
void gr_add_source_clip(gr_model_reader *reader, gr_source_clip clip, float start, float end);

// Warns once that what is animated but is not a transform, as a blend shape is, stays as it was saved.
void gr_warn_of_animation(gr_model_reader *reader);
