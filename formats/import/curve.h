// Animation curves, as the model formats have them, and the clips that readers make of them.
#pragma once

#include "formats/import/reader.h"

// From a key to the next.
typedef enum gr_easing { GR_EASE_LINEAR, GR_EASE_STEP, GR_EASE_STEP_AT_ONCE, GR_EASE_BEZIER } gr_easing;

// Bezier control points of one number of one key, as times and values counted from the key's own.
typedef struct gr_handles {
    gr_vec2 in, out;
} gr_handles;

// How a curve goes on before its first key or after its last.
typedef struct gr_extension {
    enum { GR_EXTEND_CONSTANT, GR_EXTEND_SLOPE, GR_EXTEND_REPEAT, GR_EXTEND_ADD_UP, GR_EXTEND_MIRROR } kind;
    double most; // repeats
} gr_extension;

typedef struct gr_source_curve {
    uint32_t count, width; // with no keys, it sets nothing
    const float *times, *values;
    const uint8_t *easings;    // a gr_easing for each key
    const gr_handles *handles; // beside the values, if any key needs them
    gr_extension before, after;
} gr_source_curve;

// How far a time is from its key to the next, from 0 to 1. Before the first and after the last, it is 0.
double gr_find_key(const gr_source_curve *curve, float time, uint32_t *key);

// The time among the keys that a repeating curve is at. `laps` gets how often its whole rise is to be added.
float gr_fold_time(const gr_source_curve *curve, float time, double *laps);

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
