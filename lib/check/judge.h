// How the checks hand in their figures.
#pragma once

#include "check/check.h"

#define GR_CHECK_STEP (1.0f / 60.0f)

typedef struct gr_judge {
    gr_verdict *verdict;
    gr_arena *scratch;
    const char *subject;
    const gr_model *model; // whose limits apply; NULL for a scene
} gr_judge;

// A figure, and where it came from.
typedef struct gr_finding {
    float value;
    bool excused;     // the source model has this flaw, so it is a warning unless a model file sets the limit
    bool timed;       // `time` means something
    float time;       // in the run
    int32_t track;    // at fault, or GR_NONE
    int32_t wheel;    // of that track
    const char *part; // or any other name of what is at fault
} gr_finding;

static inline gr_finding gr_found(float value) {
    return (gr_finding){.value = value, .track = GR_NONE, .wheel = GR_NONE, .part = ""};
}

static inline gr_finding gr_found_on(float value, uint32_t track, int32_t wheel) {
    return (gr_finding){.value = value, .track = (int32_t)track, .wheel = wheel, .part = ""};
}

static inline gr_finding gr_found_at(gr_finding finding, float time) {
    finding.timed = true;
    finding.time = time;
    return finding;
}

// A figure that is not a number counts as the worst.
static inline void gr_keep_worst(gr_finding *worst, gr_finding finding) {
    if (!(finding.value <= worst->value) && !isnan(worst->value)) {
        *worst = finding;
    }
}

float gr_limit(const gr_judge *judge, gr_check_id check);

// Adds a result. The message is used only if the finding is past its limit.
void gr_judge_finding(const gr_judge *judge, gr_check_id check, gr_finding finding, const char *format, ...)
    GR_PRINTF(4);

// Skips the checks from `first` up to `end`.
void gr_skip_checks(const gr_judge *judge, gr_check_id first, gr_check_id end, const char *reason);

// Judges what the compiler's inspection stored for a check: a count adds up, and a measure takes the worst.
void gr_judge_inspected(const gr_judge *judge, gr_check_id check);

// "the left track", and "the left track's idler at [2.7, 0.8]": its place in a rig file.
const char *gr_name_track(gr_arena *arena, const gr_rig *rig, int32_t track);
const char *gr_name_wheel(gr_arena *arena, const gr_rig *rig, int32_t track, int32_t wheel);

// One of those, for a finding.
const char *gr_name_gear(const gr_judge *judge, gr_finding finding);

// "[x, y, z]"
const char *gr_name_point(gr_arena *arena, gr_vec3 point);

// A physics world that goes with the arena.
gr_status gr_create_check_physics(gr_arena *arena, bool sleep, gr_physics **physics, gr_error *error);

// The groups of checks.
gr_status gr_check_geometry(const gr_judge *judge, gr_error *error);
void gr_check_joints(const gr_judge *judge);
void gr_check_rig_at_rest(const gr_judge *judge);
