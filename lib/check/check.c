// Runs the groups of checks that suit a model, in order. Each hands its figures to judge.c.
#include "check/driving/trial.h"

static gr_status check_rig(const gr_judge *judge, gr_error *error) {
    gr_check_rig_at_rest(judge);
    gr_shape_type collider = judge->model->collider.shape.type;
    if (judge->model->rig->track_count == 1) {
        gr_skip_checks(judge, GR_CHECK_SYMMETRY, GR_FIRST_SCENE_CHECK, "a lone track cannot stand or drive");
    } else if (collider == GR_SHAPE_NONE || collider == GR_SHAPE_MESH) {
        gr_skip_checks(judge, GR_CHECK_RIDE_HEIGHT, GR_FIRST_SCENE_CHECK, "it has no collider that can move");
    } else {
        return gr_check_rig_in_motion(judge, error);
    }
    return GR_OK;
}

gr_status gr_check_model(gr_verdict *verdict, const gr_model *model, gr_error *error) {
    gr_judge judge = {
        .verdict = verdict,
        .scratch = gr_arena_scratch(verdict->arena),
        .subject = gr_arena_string(verdict->arena, model->name),
        .model = model,
    };
    gr_status status = gr_check_geometry(&judge, error);
    if (status == GR_OK && model->rig) {
        status = check_rig(&judge, error);
    }
    gr_arena_destroy(judge.scratch);
    return status;
}

gr_outcome gr_verdict_outcome(const gr_verdict *verdict) {
    gr_outcome worst = GR_SKIPPED;
    for (uint32_t i = 0; i < verdict->results.count; i++) {
        worst = GR_MAX(worst, verdict->results.items[i].outcome);
    }
    return worst;
}

const char *gr_outcome_name(gr_outcome outcome) {
    static const char *const names[] = {"skipped", "pass", "warn", "fail"};
    return names[outcome];
}
