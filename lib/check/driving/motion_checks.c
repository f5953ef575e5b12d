// Runs a vehicle's stages, judges what they found, and says what to change.
#include "check/driving/recording.h"

// Of a track's length: bottom runs that differ in height by less are level with each other.
static const float LEVEL_TOLERANCE = 0.005f;

// The default power just keeps up the acceleration at top speed, and is not then what holds the drive back.
static const float POWER_MARGIN = 1.01f;

static const float GIANT = 20.0f; // metres

static gr_stage stage_of(const gr_trial *trial, float time) {
    gr_stage stage = GR_STAGE_REST;
    while (stage + 1 < GR_STAGE_COUNT && trial->stage_times[stage + 1] < time) {
        stage++;
    }
    return stage;
}

static const char *stage_at(const gr_trial *trial, float time) {
    return gr_stage_names[stage_of(trial, time)];
}

// Whether the tracks as modelled meet level ground both ahead of the centre of mass and behind it. If they
// do not, no suspension could stand the vehicle as the artist drew it.
static bool is_modelled_level(const gr_model *model) {
    const gr_rig *rig = model->rig;
    float center = gr_untransform_point(rig->frame, model->collider.mass.center).z;
    for (uint32_t t = 0; t < rig->track_count; t++) {
        const gr_track *track = &rig->tracks[t];
        float ahead = FLT_MAX;
        float behind = FLT_MAX;
        for (uint32_t i = 0; i < track->point_count; i++) {
            gr_vec2 point = track->points[i].position;
            ahead = point.x < center - 0.1f * track->size.x ? gr_min(ahead, point.y) : ahead;
            behind = point.x > center + 0.1f * track->size.x ? gr_min(behind, point.y) : behind;
        }
        bool balanced = ahead < FLT_MAX && behind < FLT_MAX;
        if (balanced && gr_max(ahead, behind) - track->outer > LEVEL_TOLERANCE * track->size.x) {
            return false;
        }
    }
    return true;
}

static void judge_stance(const gr_judge *judge, gr_trial *trial) {
    bool level = is_modelled_level(judge->model);
    const char *advice =
        level ? "make more of its wheels travel, front and back, or set center_of_mass between them"
              : "its tracks are not modelled flat on the ground; level their bottom runs";
    gr_finding *height = &trial->findings[GR_CHECK_RIDE_HEIGHT];
    gr_finding *tilt = &trial->findings[GR_CHECK_LEVEL_STANCE];
    height->excused = tilt->excused = !level;
    gr_judge_finding(judge, GR_CHECK_RIDE_HEIGHT, *height, "the hull stands %s where it was modelled; %s",
                     height->part, advice);
    gr_judge_finding(judge, GR_CHECK_LEVEL_STANCE, *tilt, "the hull leans on flat ground; %s", advice);
}

// A giant is slow by nature, and is more often a model in the wrong units.
static const char *doubt_of_units(const gr_judge *judge) {
    float size = gr_largest(gr_aabb_size(judge->model->aabb));
    return size > GIANT
               ? gr_arena_format(judge->scratch, "if it is not meant to be %.3g m across, set scale; or ",
                                 (double)size)
               : "";
}

static const char *cure_for_tipping(gr_stage stage) {
    switch (stage) {
    case GR_STAGE_REST:
        return "set center_of_mass between its wheels, or raise frequency";
    case GR_STAGE_FLAT:
    case GR_STAGE_PIVOT:
        return "lower acceleration or center_of_mass";
    case GR_STAGE_BRAKING:
        return "lower braking or center_of_mass";
    case GR_STAGE_REVERSE:
        return "lower acceleration, braking or center_of_mass";
    default:
        return "lower center_of_mass, or raise frequency";
    }
}

static const char *explain_mishap(const gr_judge *judge, const gr_trial *trial, gr_stage stage) {
    const char *part = trial->findings[GR_CHECK_COURSE].part;
    switch (trial->mishaps[stage]) {
    case GR_MISHAP_OVERTURNED:
        return gr_arena_format(judge->scratch, "it overturns; %s", cure_for_tipping(stage));
    case GR_MISHAP_LEFT_LANE:
        return stage == GR_STAGE_SIDE_SLOPE ? "it slides off the lane; raise grip_across"
                                            : "it veers off the lane; give both tracks the same travelling "
                                              "wheels, or raise grip_across";
    case GR_MISHAP_GROUNDED:
        return gr_arena_format(
            judge->scratch,
            "%s%s%s meets the ground before the tracks do; lift it, or if it is a floor, omit it",
            *part ? "\"" : "its collider", part, *part ? "\"" : "");
    case GR_MISHAP_SLIPS:
        return "its tracks slip; raise grip_along";
    case GR_MISHAP_STALLS:
        return "its engine stalls; raise pull or power";
    default:
        return gr_arena_format(judge->scratch, "it is too slow; %sraise top_speed, acceleration or power",
                               doubt_of_units(judge));
    }
}

static void judge_course(const gr_judge *judge, const gr_trial *trial) {
    gr_finding failed = trial->findings[GR_CHECK_COURSE];
    gr_stage stage = stage_of(trial, failed.time);
    gr_judge_finding(judge, GR_CHECK_COURSE, failed, "it does not get through the %s stage: %s",
                     gr_stage_names[stage], explain_mishap(judge, trial, stage));
    gr_finding tilt = trial->findings[GR_CHECK_UPRIGHT];
    gr_judge_finding(judge, GR_CHECK_UPRIGHT, tilt, "the hull tips in the %s stage; %s",
                     stage_at(trial, tilt.time), cure_for_tipping(stage_of(trial, tilt.time)));
    gr_finding veer = trial->findings[GR_CHECK_STRAIGHT];
    gr_judge_finding(
        judge, GR_CHECK_STRAIGHT, veer,
        "it veers in the %s stage; give both tracks the same travelling wheels, and look for a part "
        "that drags on one side",
        stage_at(trial, veer.time));
}

// A stage in which it overturned has measured nothing, and `course` has said why.
static void judge_stage(const gr_judge *judge, const gr_trial *trial, gr_check_id check, gr_stage stage,
                        const char *problem, const char *advice) {
    if (trial->mishaps[stage] == GR_MISHAP_OVERTURNED) {
        gr_skip_checks(judge, check, check + 1, "it overturned in that stage");
    } else {
        gr_judge_finding(judge, check, trial->findings[check], "%s; %s", problem, advice);
    }
}

// The setting that holds the drive back: the one that allows the least acceleration, over the weight.
static const char *weakest_setting(const gr_drive_settings *drive, float length) {
    float speed = gr_min(sqrtf(2.0f * drive->acceleration * length), drive->top_speed);
    const struct {
        const char *name;
        float allows;
    } limits[] = {
        {"acceleration", drive->acceleration / 9.81f},
        {"top_speed", drive->top_speed * drive->top_speed / (9.81f * length)},
        {"grip_along", drive->grip_along},
        {"pull", drive->pull},
        {"power", POWER_MARGIN * drive->power / (9.81f * speed)},
    };
    size_t least = 0;
    for (size_t i = 1; i < GR_COUNT(limits); i++) {
        least = limits[i].allows < limits[least].allows ? i : least;
    }
    return limits[least].name;
}

// These limits are in seconds, which a giant needs more of. It is only warned if a copy of it that is GIANT
// across would pass: at a given acceleration, the time to go a length grows with that length's square root,
// and the turn in a given time falls with the length.
static void excuse_giant(const gr_judge *judge, gr_trial *trial) {
    float excess = gr_largest(gr_aabb_size(judge->model->aabb)) / GIANT;
    gr_finding *time = &trial->findings[GR_CHECK_ACCELERATION];
    gr_finding *turn = &trial->findings[GR_CHECK_PIVOT];
    time->excused = excess > 1.0f && time->value <= sqrtf(excess) * gr_limit(judge, GR_CHECK_ACCELERATION);
    turn->excused = excess > 1.0f && excess * turn->value >= gr_limit(judge, GR_CHECK_PIVOT);
}

static void judge_controls(const gr_judge *judge, const gr_trial *trial) {
    gr_drive_settings drive = gr_rig_drive_settings(judge->model->rig);
    const char *units = doubt_of_units(judge);
    const char *weakest = weakest_setting(&drive, trial->course.length);
    judge_stage(judge, trial, GR_CHECK_ACCELERATION, GR_STAGE_FLAT, "the drive is sluggish",
                gr_arena_format(judge->scratch, "%sraise %s", units, weakest));
    // Tracks must drag themselves sideways to turn, which takes more force than to drive on.
    bool drags = gr_min(drive.grip_along, drive.pull) < drive.grip_across;
    const char *turner = !drags ? weakest : (drive.pull < drive.grip_along ? "pull" : "grip_along");
    judge_stage(judge, trial, GR_CHECK_PIVOT, GR_STAGE_PIVOT, "the tracks barely turn it on the spot",
                gr_arena_format(judge->scratch, "%sraise %s, or lower grip_across", units, turner));
    bool skids = 9.81f * drive.grip_along < drive.braking;
    judge_stage(judge, trial, GR_CHECK_BRAKING, GR_STAGE_BRAKING,
                skids ? "the braked tracks skid" : "the brakes are weak",
                skids ? "raise grip_along" : "raise braking");
    judge_stage(judge, trial, GR_CHECK_SLOPE_HOLD, GR_STAGE_SLOPE, "the braked tracks slide down the slope",
                "raise grip_along");
}

static void judge_full_throttle(const gr_judge *judge, const gr_trial *trial) {
    static const struct {
        gr_check_id check;
        const char *problem, *advice;
    } checks[] = {
        {GR_CHECK_KERB_LIFT, "it is thrown into the air", "lower top_speed or frequency, or raise travel_up"},
        {GR_CHECK_KERB_TILT, "it is thrown off level",
         "lower top_speed or center_of_mass, or raise travel_up"},
        {GR_CHECK_BUMPS_LIFT, "it is thrown into the air", "lower top_speed or frequency, or raise damping"},
        {GR_CHECK_BUMPS_TILT, "it is thrown off level",
         "lower top_speed or center_of_mass, or raise damping"},
        {GR_CHECK_RAM_LIFT, "it or its twin rides up", "lower pull, grip_along or center_of_mass"},
        {GR_CHECK_RAM_TILT, "it or its twin tips", "lower center_of_mass, pull or grip_across"},
        {GR_CHECK_SIDE_SLOPE, "it tips downhill", "lower center_of_mass or top_speed, or raise frequency"},
    };
    for (size_t i = 0; i < GR_COUNT(checks); i++) {
        gr_finding finding = trial->findings[checks[i].check];
        gr_judge_finding(judge, checks[i].check, finding, "%s in the %s stage; %s", checks[i].problem,
                         stage_at(trial, finding.time), checks[i].advice);
    }
}

static void judge_wheels(const gr_judge *judge, const gr_trial *trial) {
    if (trial->wheel_steps == 0) {
        gr_skip_checks(judge, GR_CHECK_WHEEL_CONTACT, GR_CHECK_CHAIN_STRETCH,
                       "no wheel on the ground travels");
        return;
    }
    gr_finding contact = trial->most_lifted;
    contact.value = 100.0f * (float)trial->touching_steps / (float)trial->wheel_steps;
    gr_judge_finding(
        judge, GR_CHECK_WHEEL_CONTACT, contact,
        "the road wheels leave the ground, most of all in the %s stage; raise travel_down or damping",
        stage_at(trial, contact.time));

    gr_finding bottoming = gr_found(0.0f);
    const gr_rig *rig = judge->model->rig;
    for (uint32_t t = 0; t < rig->track_count; t++) {
        const gr_track_gauge *gauge = &trial->gauges[t];
        for (uint32_t i = 0; i < rig->tracks[t].wheel_count; i++) {
            float share = 100.0f * (float)gauge->bottomed[i] / (float)trial->rough_steps;
            gr_keep_worst(&bottoming,
                          gr_found_at(gr_found_on(share, t, (int32_t)i), gauge->last_bottomed[i]));
        }
    }
    gr_judge_finding(judge, GR_CHECK_BOTTOMING, bottoming, "%s bottoms out; raise travel_up or frequency",
                     gr_name_gear(judge, bottoming));
}

static void judge_links(const gr_judge *judge, const gr_trial *trial, gr_check_id check, const char *problem,
                        const char *advice) {
    gr_finding finding = trial->findings[check];
    gr_judge_finding(judge, check, finding, "%s %s in the %s stage; %s", gr_name_gear(judge, finding),
                     problem, stage_at(trial, finding.time), advice);
}

static void judge_chains(const gr_judge *judge, const gr_trial *trial) {
    judge_links(judge, trial, GR_CHECK_CHAIN_STRETCH, "changes length",
                "lower travel_up, travel_down or sag");
    judge_links(judge, trial, GR_CHECK_LINKS_IN_WHEELS, "is cut by the chain",
                "lower its travel, or free the chain points beside it");

    gr_finding moving = trial->findings[GR_CHECK_LINKS_IN_HULL];
    gr_finding resting = trial->hull_at_rest;
    float limit = gr_limit(judge, GR_CHECK_LINKS_IN_HULL);
    if (moving.value <= limit && resting.value > limit) {
        resting.excused = true;
        gr_judge_finding(judge, GR_CHECK_LINKS_IN_HULL, resting,
                         "%s is modelled inside \"%s\"; move them apart", gr_name_gear(judge, resting),
                         resting.part);
    } else {
        judge_links(judge, trial, GR_CHECK_LINKS_IN_HULL,
                    gr_arena_format(judge->scratch, "rises into \"%s\"", moving.part),
                    "lower travel_up, or leave more room above the track");
    }
    judge_links(judge, trial, GR_CHECK_LINKS_IN_GROUND, "sinks into the ground",
                "give it more links, make the wheels that meet the ground travel, or raise travel_up");
}

gr_status gr_check_rig_in_motion(const gr_judge *judge, gr_error *error) {
    gr_trial *trial = gr_new(judge->scratch, gr_trial, 1);
    trial->judge = judge;
    trial->error = error;
    GR_TRY(gr_start_trial(trial));
    gr_try_controls(trial);
    gr_cross_obstacles(trial);
    gr_drive_flat_out(trial);
    GR_TRY(trial->status);
    if (trial->recording) {
        gr_finish_recording(trial);
    }

    judge_stance(judge, trial);
    judge_course(judge, trial);
    excuse_giant(judge, trial);
    judge_controls(judge, trial);
    judge_wheels(judge, trial);
    judge_chains(judge, trial);
    gr_judge_finding(judge, GR_CHECK_JITTER, trial->findings[GR_CHECK_JITTER],
                     "the hull does not stand still on its springs; raise damping or frequency");
    judge_full_throttle(judge, trial);
    return GR_OK;
}
