// The stages that are crossed at cruising speed, one after the other: bumps, a step, a trench, a slope and a
// drop.
#include "check/driving/trial.h"

static const float PARKING_TIME = 3.0f; // time units
static const float STUCK_TIME = 5.0f;   // with no progress
static const float PROGRESS = 0.02f;    // track lengths
static const float PARKING_ROOM = 0.5f;
static const float PATIENCE = 4.0f;   // times as long as a stage should take
static const float WATCH_TIME = 1.0f; // seconds

static bool cruise_to(gr_trial *trial, float z) {
    const gr_course *course = &trial->course;
    float farthest = trial->driven.pose.position.z;
    float deadline = gr_trial_time(trial) +
                     PATIENCE * (farthest - z + course->length) / (GR_CRUISE_SPEED * gr_speed_unit(course));
    float stuck = gr_trial_time(trial) + STUCK_TIME * gr_time_unit(course);
    while (!gr_is_upset(trial) &&
           gr_step_until(trial, gr_min(deadline, stuck), gr_hold_lane(trial, gr_cruising_throttle(course)))) {
        float now = trial->driven.pose.position.z;
        if (now <= z) {
            return true;
        }
        if (now < farthest - PROGRESS * course->length) {
            farthest = now;
            stuck = gr_trial_time(trial) + STUCK_TIME * gr_time_unit(course);
        }
    }
    gr_fail_stage(trial);
    return false;
}

// A vehicle that cannot climb to the middle of the slope, or cannot stop there, is put there.
static bool park_on_slope(gr_trial *trial) {
    const gr_course *course = &trial->course;
    bool climbed = cruise_to(trial, course->slope_middle.x);
    if (!climbed || !gr_stop_within(trial, PARKING_ROOM)) {
        gr_carry(trial, gr_course_pose(course->slope_middle, GR_SLOPE_ANGLE, 0.0f, 0.0f), 0.0f,
                 climbed ? "it did not stop" : "it did not get up the slope");
    }
    gr_step_for(trial, PARKING_TIME * gr_time_unit(course), gr_full_brakes);
    gr_vec3 from = trial->driven.pose.position;
    gr_step_for(trial, WATCH_TIME, gr_full_brakes);
    // One that slid right off the slope has come to rest at its foot.
    gr_vec3 now = trial->driven.pose.position;
    float slid = gr_max(gr_distance(from, now), now.z - course->slope_middle.x - 0.5f * course->length);
    gr_note(trial, GR_CHECK_SLOPE_HOLD, gr_found(100.0f * slid / course->length));
    return climbed;
}

void gr_cross_obstacles(gr_trial *trial) {
    for (gr_stage stage = GR_STAGE_BUMPS; stage <= GR_STAGE_DROP; stage++) {
        gr_begin_stage(trial, stage);
        if (stage == GR_STAGE_BUMPS || gr_why_carried(trial)) {
            gr_carry(trial, gr_course_pose(trial->course.starts[stage], 0.0f, 0.0f, 0.0f), 0.0f,
                     gr_why_carried(trial));
        }
        if (stage != GR_STAGE_SLOPE || park_on_slope(trial)) {
            cruise_to(trial, trial->course.finishes[stage]);
        }
    }
}
