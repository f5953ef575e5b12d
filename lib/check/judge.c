#include "check/judge.h"

// A prop may be a bullet or a whole level, so the sizes that suit a vehicle widen by this much for one.
static const float PROP_SIZE_RANGE = 20.0f;

static const gr_named_number *given_limit(const gr_judge *judge, gr_check_id check) {
    for (uint32_t i = 0; judge->model && i < judge->model->limit_count; i++) {
        if (strcmp(judge->model->limits[i].name, gr_check_kinds[check].name) == 0) {
            return &judge->model->limits[i];
        }
    }
    return NULL;
}

float gr_limit(const gr_judge *judge, gr_check_id check) {
    const gr_named_number *given = given_limit(judge, check);
    if (given) {
        return given->value;
    }
    bool small_prop = check == GR_CHECK_MIN_SIZE && !judge->model->rig;
    return gr_check_kinds[check].limit / (small_prop ? PROP_SIZE_RANGE : 1.0f);
}

static gr_outcome outcome_of(const gr_judge *judge, gr_check_id check, gr_finding finding) {
    float limit = gr_limit(judge, check);
    if (gr_check_kinds[check].at_least ? finding.value >= limit : finding.value <= limit) {
        return GR_PASS;
    }
    bool large_prop =
        check == GR_CHECK_MAX_SIZE && !judge->model->rig && finding.value <= PROP_SIZE_RANGE * limit;
    return (finding.excused || large_prop) && !given_limit(judge, check) ? GR_WARN : GR_FAIL;
}

void gr_judge_finding(const gr_judge *judge, gr_check_id check, gr_finding finding, const char *format, ...) {
    gr_arena *arena = judge->verdict->arena;
    gr_check_result result = {
        .check = check,
        .outcome = outcome_of(judge, check, finding),
        .subject = judge->subject,
        .value = finding.value,
        .limit = gr_limit(judge, check),
        .message = gr_check_kinds[check].about,
        .time = finding.timed ? finding.time : -1.0f,
        .track = finding.track,
    };
    if (result.outcome != GR_PASS) {
        va_list arguments;
        va_start(arguments, format);
        result.message = gr_arena_vformat(arena, format, arguments);
        va_end(arguments);
    }
    gr_push(arena, &judge->verdict->results, result);
}

void gr_skip_checks(const gr_judge *judge, gr_check_id first, gr_check_id end, const char *reason) {
    for (gr_check_id check = first; check < end; check++) {
        gr_push(judge->verdict->arena, &judge->verdict->results,
                (gr_check_result){.check = check,
                                  .outcome = GR_SKIPPED,
                                  .subject = judge->subject,
                                  .limit = gr_limit(judge, check),
                                  .message = reason,
                                  .time = -1.0f,
                                  .track = GR_NONE});
    }
}

const char *gr_name_point(const gr_judge *judge, gr_vec3 point) {
    return gr_arena_format(judge->scratch, "[%.3f, %.3f, %.3f]", (double)point.x, (double)point.y,
                           (double)point.z);
}

static const char *name_track(const gr_judge *judge, int32_t track) {
    uint32_t count = judge->model->rig->track_count;
    if (track == GR_NONE || count == 1) {
        return "the track";
    }
    if (count == 2) {
        return track == 0 ? "the left track" : "the right track";
    }
    return gr_arena_format(judge->scratch, "track %d from the left", track + 1);
}

const char *gr_name_gear(const gr_judge *judge, gr_finding finding) {
    static const char *const roles[] = {"road wheel", "return roller", "sprocket", "idler"};
    const char *track = name_track(judge, finding.track);
    if (finding.track == GR_NONE || finding.wheel == GR_NONE) {
        return track;
    }
    const gr_wheel *wheel = &judge->model->rig->tracks[finding.track].wheels[finding.wheel];
    return gr_arena_format(judge->scratch, "%s's %s at [%.3f, %.3f]", track, roles[wheel->role],
                           (double)wheel->center.z, (double)wheel->center.y);
}

static void destroy_physics(void *physics) { gr_physics_destroy(physics); }

gr_status gr_create_check_physics(gr_arena *arena, bool sleep, gr_physics **physics, gr_error *error) {
    gr_physics_def def = gr_default_physics_def();
    def.allocator = *gr_arena_allocator(arena);
    def.sleep = sleep;
    GR_TRY(gr_physics_create(&def, physics, error));
    gr_arena_defer(arena, destroy_physics, *physics);
    return GR_OK;
}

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
