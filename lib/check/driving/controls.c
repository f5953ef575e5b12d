// The stages on open ground: it stands, sprints, brakes, reverses and turns on the spot.
#include "check/driving/trial.h"

static const float SETTLING_TIME = 5.0f;   // time units
static const float USUAL_GYRATION = 0.35f; // a hull's radius of gyration in pitch, in track lengths
static const float MOST_PATIENCE = 3.0f;

static const float PIVOT_TIME = 2.0f; // seconds
static const float WATCH_TIME = 1.0f;
static const float LONGEST_SPRINT = 20.0f;

static const float SPRINT_DISTANCE = 2.0f; // track lengths
static const float REVERSE_DISTANCE = 0.5f;
static const float BRAKING_ROOM = 5.0f;
static const float PARKING_ROOM = 1.5f;

static void carry_to_start(gr_trial *trial, float height, float speed, const char *why) {
    gr_carry(trial, gr_course_pose(gr_v2(0.0f, height), 0.0f, 0.0f, 0.0f), speed, why);
}

// A hull pitches with a period that grows with its radius of gyration. One with a long boom needs longer for
// the same number of swings, and the last of those are no jitter.
static float settling_time(const gr_trial *trial) {
    const gr_model *model = trial->judge->model;
    const gr_mass *mass = &model->collider.mass;
    gr_vec3 axis = gr_rotate(model->rig->frame.rotation, gr_v3(1.0f, 0.0f, 0.0f));
    float gyration = sqrtf(gr_dot(axis, gr_mat3_apply(mass->inertia, axis)) / mass->mass);
    float patience = gr_clamp(gyration / (USUAL_GYRATION * trial->course.length), 1.0f, MOST_PATIENCE);
    return gr_max(patience * SETTLING_TIME * gr_time_unit(&trial->course), 2.0f);
}

// It is set down from a little height, so that springs with no damping show.
static void stand(gr_trial *trial) {
    const gr_model *model = trial->judge->model;
    float travel = gr_rig_drive_settings(model->rig).travel_up;
    gr_begin_stage(trial, GR_STAGE_REST);
    carry_to_start(trial, gr_min(0.3f * travel, 0.02f * trial->course.length), 0.0f, NULL);
    gr_step_for(trial, settling_time(trial), gr_full_brakes);

    gr_vec3 center = gr_untransform_point(model->rig->frame, model->collider.mass.center);
    float height = gr_transform_point(trial->driven.pose, center).y - center.y;
    gr_note(trial, GR_CHECK_RIDE_HEIGHT, gr_found(100.0f * fabsf(height) / travel));
    trial->findings[GR_CHECK_RIDE_HEIGHT].part = height > 0.0f ? "above" : "below";
    gr_note(trial, GR_CHECK_LEVEL_STANCE, gr_found(gr_tilt_of(trial->driven.pose) / GR_DEGREE));

    float deadline = gr_trial_time(trial) + WATCH_TIME;
    float path = 0.0f;
    while (gr_step_until(trial, deadline, gr_full_brakes)) {
        path += gr_trial_movement(trial);
    }
    gr_note(trial, GR_CHECK_JITTER, gr_found(100.0f * path / trial->course.length));
    if (gr_is_upset(trial)) {
        gr_fail_stage(trial);
    }
}

// Full throttle one way, with no steering.
static void sprint(gr_trial *trial, float throttle, float lengths) {
    float deadline = gr_trial_time(trial) + LONGEST_SPRINT;
    float from = trial->driven.pose.position.z;
    float heading = gr_heading_of(trial->driven.pose);
    while (!gr_is_upset(trial) &&
           gr_step_until(trial, deadline, (gr_drive){.left = throttle, .right = throttle})) {
        gr_note(trial, GR_CHECK_STRAIGHT,
                gr_found(fabsf(gr_heading_of(trial->driven.pose) - heading) / GR_DEGREE));
        if ((from - trial->driven.pose.position.z) * throttle >= lengths * trial->course.length) {
            return;
        }
    }
    gr_fail_stage(trial);
}

// False if it did not stop. The distance is then worked out from how much it had slowed.
static bool brake(gr_trial *trial) {
    gr_vec3 from = trial->driven.pose.position;
    float before = gr_trial_speed(trial);
    bool stopped = gr_stop_within(trial, BRAKING_ROOM);
    float kept = stopped ? 0.0f : gr_min(gr_trial_speed(trial) / gr_max(before, FLT_EPSILON), 0.999f);
    float distance = gr_distance(from, trial->driven.pose.position) / (1.0f - kept * kept);
    gr_note(trial, GR_CHECK_BRAKING, gr_found(distance / trial->course.length));
    if (gr_is_upset(trial)) {
        gr_fail_stage(trial);
    }
    return stopped;
}

static void pivot(gr_trial *trial) {
    float deadline = gr_trial_time(trial) + PIVOT_TIME;
    float turned = 0.0f;
    while (!gr_is_upset(trial) && gr_step_until(trial, deadline, (gr_drive){.left = -1.0f, .right = 1.0f})) {
        turned += gr_body_angular_velocity(trial->physics, trial->driven.hull).y * GR_CHECK_STEP;
    }
    trial->findings[GR_CHECK_PIVOT] = gr_found_at(gr_found(turned / GR_DEGREE), gr_trial_time(trial));
    if (gr_is_upset(trial)) {
        gr_fail_stage(trial);
    }
}

// The stage begins from a standstill, even if the one before did not end in one.
static void begin_at_rest(gr_trial *trial, gr_stage stage, bool stopped) {
    gr_begin_stage(trial, stage);
    const char *why = gr_why_carried(trial);
    if (why || !stopped) {
        carry_to_start(trial, 0.0f, 0.0f, why ? why : "it did not stop");
    }
}

void gr_try_controls(gr_trial *trial) {
    stand(trial);

    begin_at_rest(trial, GR_STAGE_FLAT, true);
    sprint(trial, 1.0f, SPRINT_DISTANCE);
    gr_note(trial, GR_CHECK_ACCELERATION, gr_found(gr_trial_time(trial) - trial->stage_times[GR_STAGE_FLAT]));

    gr_begin_stage(trial, GR_STAGE_BRAKING);
    if (gr_why_carried(trial)) {
        float acceleration = gr_rig_drive_settings(trial->judge->model->rig).acceleration;
        float reached = sqrtf(2.0f * acceleration * SPRINT_DISTANCE * trial->course.length);
        carry_to_start(trial, 0.0f, gr_min(reached, trial->course.top_speed), gr_why_carried(trial));
    }
    bool stopped = brake(trial);

    begin_at_rest(trial, GR_STAGE_REVERSE, stopped);
    sprint(trial, -1.0f, REVERSE_DISTANCE);
    stopped = gr_stop_within(trial, PARKING_ROOM);
    if (gr_is_upset(trial)) {
        gr_fail_stage(trial);
    }

    begin_at_rest(trial, GR_STAGE_PIVOT, stopped);
    pivot(trial);
}
