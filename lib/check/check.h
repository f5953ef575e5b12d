// Proves models, rigs and scenes: measures them, runs them, and judges each figure against its limit.
// It works from what a pack holds, so a pack gets the same verdict as its source.
#pragma once

#include <grouser/world.h>

#include "base/arena.h"
#include "check/catalog.h"

// From best to worst.
typedef enum gr_outcome { GR_SKIPPED, GR_PASS, GR_WARN, GR_FAIL } gr_outcome;

typedef struct gr_check_result {
    gr_check_id check;
    gr_outcome outcome;
    const char *subject; // the model or scene
    float value, limit;
    const char *message; // unless it passed: the part at fault and what to change, or why it was skipped
    float time;          // of the worst moment in the subject's run; negative if there is none
    int32_t track;       // where that was, or GR_NONE
} gr_check_result;

// Start with `gr_verdict verdict = {.arena = arena};`. Nothing in it points into the assets.
typedef struct gr_verdict {
    gr_arena *arena;
    bool record; // keep each vehicle's run
    GR_ARRAY(gr_check_result) results;
    GR_ARRAY(struct gr_recording *) recordings;
} gr_verdict;

// The model needs its geometry and its colliders loaded.
gr_status gr_check_model(gr_verdict *verdict, const gr_model *model, gr_error *error);

// `prepare` may add systems to the world before it starts, such as scripting. If NULL, scripts do not run.
typedef gr_status gr_world_preparer(gr_world *world, gr_error *error);
gr_status gr_check_scene(gr_verdict *verdict, const gr_assets *assets, const gr_scene *scene,
                         gr_world_preparer *prepare, gr_error *error);

// Whether one of a model's flaws is something that its inspection found, and is past its check's limit.
bool gr_is_fault(const gr_model *model, const gr_flaw *flaw);

// The worst outcome; GR_SKIPPED if there is none.
gr_outcome gr_verdict_outcome(const gr_verdict *verdict);

// "pass", "warn", "fail" or "skipped".
const char *gr_outcome_name(gr_outcome outcome);
