// The stages that are taken as a player takes them: a kerb, bumps, a twin and a side slope, at top speed and
// with the throttle held open. Each begins with a flying start.
#include "check/driving/trial.h"

static const float PATIENCE = 12.0f; // time units, beyond what top speed would take
static const float RUN_OUT = 1.5f;   // time units after the finish, for it to come down
static const float SHOVING_TIME = 4.0f;
static const float RAM_GAP = 0.5f;     // track lengths between the two at the start
static const float RAM_OFFSET = 0.04f; // and to one side, since players do not aim true

static const gr_drive flat_out = {.left = 1.0f, .right = 1.0f};

// Returns the ground's frame.
static gr_transform begin_flying(gr_trial *trial, gr_stage stage) {
    gr_begin_stage(trial, stage);
    float bank = stage == GR_STAGE_SIDE_SLOPE ? GR_SLOPE_ANGLE : 0.0f;
    gr_transform start = gr_course_pose(trial->course.starts[stage], 0.0f, 0.0f, bank);
    gr_carry(trial, start, trial->course.top_speed, gr_why_carried(trial));
    return start;
}

// How far a hull has risen, over the track's height: at its origin or at its centre of mass, whichever is
// more.
static gr_finding lift_of(const gr_trial *trial, gr_transform pose) {
    const gr_model *model = trial->judge->model;
    gr_vec3 center = gr_untransform_point(model->rig->frame, model->collider.mass.center);
    float rise = gr_max(pose.position.y, gr_transform_point(pose, center).y - center.y);
    return gr_found(100.0f * (rise - trial->course.obstacle_heights[trial->stage]) / trial->course.height);
}

// `lift` may be GR_CHECK_COUNT for none.
static void measure(gr_trial *trial, gr_transform ground, const gr_entrant *entrant, gr_check_id lift,
                    gr_check_id tilt) {
    gr_transform pose = gr_transform_relative(ground, entrant->pose);
    gr_note(trial, tilt, gr_found(gr_tilt_of(pose) / GR_DEGREE));
    if (lift != GR_CHECK_COUNT) {
        gr_note(trial, lift, lift_of(trial, pose));
    }
}

static void hit_obstacle(gr_trial *trial, gr_stage stage, gr_check_id lift, gr_check_id tilt) {
    const gr_course *course = &trial->course;
    gr_transform ground = begin_flying(trial, stage);
    float distance = course->starts[stage].x - course->finishes[stage];
    float deadline = gr_trial_time(trial) + distance / course->top_speed + PATIENCE * gr_time_unit(course);
    bool passed = false;
    while (!gr_is_upset(trial) && gr_step_until(trial, deadline, flat_out)) {
        measure(trial, ground, &trial->driven, lift, tilt);
        if (!passed && trial->driven.pose.position.z <= course->finishes[stage]) {
            passed = true;
            deadline = gr_trial_time(trial) + RUN_OUT * gr_time_unit(course);
        }
    }
    // A knock may turn it off the lane afterwards, since nobody steers.
    if (!passed) {
        gr_fail_stage(trial);
    }
}

// The twin faces `heading` degrees to the left of the lane. It comes on at full throttle, or stands braked.
static void ram_twin(gr_trial *trial, gr_stage stage, float heading, bool oncoming) {
    const gr_course *course = &trial->course;
    gr_transform ground = begin_flying(trial, stage);
    gr_transform twin = gr_course_pose(course->starts[stage], 0.0f, heading * GR_DEGREE, 0.0f);
    float facing = gr_aabb_transform(gr_transform_at(gr_splat(0.0f), twin.rotation), course->bounds).max.z;
    twin.position.z += course->bounds.min.z - facing - RAM_GAP * course->length;
    twin.position.x = RAM_OFFSET * course->length;
    gr_add_twin(trial, twin, oncoming ? course->top_speed : 0.0f, oncoming ? flat_out : gr_full_brakes);

    float deadline = gr_trial_time(trial) + SHOVING_TIME * gr_time_unit(course);
    while (!gr_is_upset(trial) && gr_step_until(trial, deadline, flat_out)) {
        measure(trial, ground, &trial->driven, GR_CHECK_RAM_LIFT, GR_CHECK_RAM_TILT);
        measure(trial, ground, &trial->twin, GR_CHECK_RAM_LIFT, GR_CHECK_RAM_TILT);
    }
    gr_remove_twin(trial);
}

void gr_drive_flat_out(gr_trial *trial) {
    hit_obstacle(trial, GR_STAGE_KERB, GR_CHECK_KERB_LIFT, GR_CHECK_KERB_TILT);
    hit_obstacle(trial, GR_STAGE_FAST_BUMPS, GR_CHECK_BUMPS_LIFT, GR_CHECK_BUMPS_TILT);
    ram_twin(trial, GR_STAGE_HEAD_ON_RAM, 180.0f, true);
    ram_twin(trial, GR_STAGE_SIDE_RAM, 90.0f, false);
    ram_twin(trial, GR_STAGE_REAR_RAM, 0.0f, false);
    hit_obstacle(trial, GR_STAGE_SIDE_SLOPE, GR_CHECK_COUNT, GR_CHECK_SIDE_SLOPE);
}
