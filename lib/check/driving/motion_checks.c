// Judges a vehicle's run, and says what to change.
#include "check/driving/trial.h"

// Of a track's length: bottom runs that differ in height by less are level with each other.
static const float LEVEL_TOLERANCE = 0.005f;

static const float GIANT = 20.0f; // metres

static const char *stage_at(const gr_trial *trial, float time) {
    gr_stage stage = GR_STAGE_REST;
    while (stage + 1 < GR_STAGE_COUNT && trial->stage_times[stage + 1] < time) {
        stage++;
    }
    return gr_stage_names[stage];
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
        level ? "make more of its wheels travel, front and back, and check where its weight lies"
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

static void judge_driving(const gr_judge *judge, const gr_trial *trial) {
    const gr_finding *found = trial->findings;
    gr_judge_finding(
        judge, GR_CHECK_COURSE, found[GR_CHECK_COURSE],
        "it does not get through the %s stage; raise grip_along or top_speed, or lift any part of "
        "the hull that meets the ground before the tracks; if that is a floor, omit it",
        gr_stage_names[trial->first_failed]);
    gr_judge_finding(judge, GR_CHECK_UPRIGHT, found[GR_CHECK_UPRIGHT],
                     "the hull tips in the %s stage; lower acceleration and braking, or its centre of mass",
                     stage_at(trial, found[GR_CHECK_UPRIGHT].time));
    gr_judge_finding(
        judge, GR_CHECK_STRAIGHT, found[GR_CHECK_STRAIGHT],
        "it veers in the %s stage; give both tracks the same travelling wheels, and look for a part "
        "that drags on one side",
        stage_at(trial, found[GR_CHECK_STRAIGHT].time));
    const char *units = doubt_of_units(judge);
    gr_judge_finding(judge, GR_CHECK_ACCELERATION, found[GR_CHECK_ACCELERATION],
                     "the drive is sluggish; %sraise acceleration, top_speed or grip_along", units);
    gr_judge_finding(
        judge, GR_CHECK_PIVOT, found[GR_CHECK_PIVOT],
        "the tracks barely turn it on the spot; %sraise acceleration, top_speed or grip_along, or "
        "lower grip_across",
        units);
    gr_judge_finding(judge, GR_CHECK_BRAKING, found[GR_CHECK_BRAKING],
                     "the brakes are weak; raise braking or grip_along");
    gr_judge_finding(judge, GR_CHECK_SLOPE_HOLD, found[GR_CHECK_SLOPE_HOLD],
                     "the braked tracks slide down the slope; raise grip_along");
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
    GR_TRY(gr_run_trial(trial));
    judge_stance(judge, trial);
    judge_driving(judge, trial);
    judge_wheels(judge, trial);
    judge_chains(judge, trial);
    gr_judge_finding(judge, GR_CHECK_JITTER, trial->findings[GR_CHECK_JITTER],
                     "the hull does not stand still on its springs; raise damping or frequency");
    return GR_OK;
}
