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

void gr_judge_inspected(const gr_judge *judge, gr_check_id check) {
    const gr_model *model = judge->model;
    if (!model->inspected) {
        gr_skip_checks(judge, check, check + 1, "its pack is older than this check; build it again");
        return;
    }
    const gr_flaw *worst = &(gr_flaw){.message = ""};
    float total = 0.0f;
    uint32_t places = 0;
    for (uint32_t i = 0; i < model->flaw_count; i++) {
        const gr_flaw *flaw = &model->flaws[i];
        if (flaw->message && strcmp(flaw->check, gr_check_kinds[check].name) == 0) {
            bool worse = flaw->grave != worst->grave ? flaw->grave : flaw->value > worst->value;
            worst = worse ? flaw : worst;
            total += flaw->value;
            places += gr_is_fault(model, flaw);
        }
    }
    gr_finding finding = gr_found(*gr_check_kinds[check].unit ? worst->value : total);
    finding.excused = !worst->grave;
    const char *others =
        places > 1 ? gr_arena_format(judge->scratch, " (the worst of %u places)", places) : "";
    gr_judge_finding(judge, check, finding, "%s%s", worst->message, others);
}

bool gr_is_fault(const gr_model *model, const gr_flaw *flaw) {
    gr_check_id check = 0;
    while (check < GR_FIRST_SCENE_CHECK && strcmp(flaw->check, gr_check_kinds[check].name) != 0) {
        check++;
    }
    if (!flaw->message || !*flaw->message || check == GR_FIRST_SCENE_CHECK) {
        return false;
    }
    float value = flaw->value;
    for (const gr_flaw *other = model->flaws; other < model->flaws + model->flaw_count; other++) {
        bool adds = !*gr_check_kinds[check].unit && other != flaw && strcmp(other->check, flaw->check) == 0;
        value += adds ? other->value : 0.0f;
    }
    return value > gr_limit(&(gr_judge){.model = model}, check);
}

// With no minus sign before a zero.
static double to_the_millimetre(float length) { return round(1000.0 * (double)length) / 1000.0 + 0.0; }

const char *gr_name_point(gr_arena *arena, gr_vec3 point) {
    return gr_arena_format(arena, "[%.3f, %.3f, %.3f]", to_the_millimetre(point.x),
                           to_the_millimetre(point.y), to_the_millimetre(point.z));
}

const char *gr_name_track(gr_arena *arena, const gr_rig *rig, int32_t track) {
    if (track == GR_NONE || rig->track_count == 1) {
        return "the track";
    }
    if (rig->track_count == 2) {
        return track == 0 ? "the left track" : "the right track";
    }
    return gr_arena_format(arena, "track %d from the left", track + 1);
}

const char *gr_name_wheel(gr_arena *arena, const gr_rig *rig, int32_t track, int32_t wheel) {
    static const char *const roles[] = {"road wheel", "return roller", "sprocket", "idler"};
    const gr_wheel *named = &rig->tracks[track].wheels[wheel];
    return gr_arena_format(arena, "%s's %s at [%.3f, %.3f]", gr_name_track(arena, rig, track),
                           roles[named->role], (double)named->center.z, (double)named->center.y);
}

const char *gr_name_gear(const gr_judge *judge, gr_finding finding) {
    const gr_rig *rig = judge->model->rig;
    return finding.track == GR_NONE || finding.wheel == GR_NONE
               ? gr_name_track(judge->scratch, rig, finding.track)
               : gr_name_wheel(judge->scratch, rig, finding.track, finding.wheel);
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
