// The test driver. It tries the controls on open ground, then holds the lane over the obstacles. A vehicle
// that gets stuck is marked down and carried to the next one, so that one run shows every fault.
#include "check/driving/trial.h"

#include "check/driving/recording.h"

// Like the vehicle's own defaults, these follow Froude's law. The unit of time is sqrt(track length / g),
// and that of speed is a track length in that time.
static const float CRUISE_SPEED = 0.35f;
static const float SETTLING_TIME = 5.0f;
static const float PARKING_TIME = 3.0f;
static const float PATIENCE = 4.0f; // times as long as a stage should take

static const float PIVOT_TIME = 2.0f; // seconds
static const float WATCH_TIME = 1.0f;
static const float LONGEST_SPRINT = 20.0f;
static const float SPRINT_DISTANCE = 2.0f; // track lengths
static const float LONGEST_STOP = 5.0f;    // track lengths
static const float UPSET_TILT = 80.0f * GR_DEGREE;

static const gr_drive brakes = {.left_brake = 1.0f, .right_brake = 1.0f};

static float time_unit(const gr_trial *trial) { return sqrtf(trial->course.length / 9.81f); }
static float speed_unit(const gr_trial *trial) { return trial->course.length / time_unit(trial); }
static float speed(const gr_trial *trial) { return gr_length(gr_body_velocity(trial->physics, trial->hull)); }

// Radians to the left of the lane.
static float heading(const gr_trial *trial) {
    gr_vec3 right = gr_rotate(trial->pose.rotation, gr_v3(1.0f, 0.0f, 0.0f));
    return gr_atan2(-right.z, right.x);
}

static void read_pose(gr_trial *trial) {
    trial->previous_pose = trial->pose;
    trial->pose =
        gr_transform_mul(gr_body_transform(trial->physics, trial->hull), trial->judge->model->rig->frame);
}

static gr_status simulate(gr_trial *trial, gr_drive controls) {
    GR_TRY(gr_vehicle_set_controls(trial->vehicle, controls, trial->error));
    GR_TRY(gr_vehicle_push(trial->vehicle, trial->physics, trial->hull, GR_CHECK_STEP, trial->error));
    GR_TRY(gr_physics_step(trial->physics, GR_CHECK_STEP, trial->error));
    return gr_vehicle_follow(trial->vehicle, trial->physics, trial->hull, GR_CHECK_STEP, trial->error);
}

// Makes a step, unless the time has reached `deadline`.
static bool step_until(gr_trial *trial, float deadline, gr_drive controls) {
    if (trial->status != GR_OK || gr_trial_time(trial) >= deadline) {
        return false;
    }
    trial->status = simulate(trial, controls);
    trial->steps++;
    read_pose(trial);
    gr_read_gauges(trial);
    if (trial->recording) {
        gr_record_step(trial);
    }
    return true;
}

static void step_for(gr_trial *trial, float time, gr_drive controls) {
    float deadline = gr_trial_time(trial) + time;
    while (step_until(trial, deadline, controls)) {
    }
}

static void begin_stage(gr_trial *trial, gr_stage stage) {
    trial->stage = stage;
    trial->stage_times[stage] = gr_trial_time(trial);
}

static void note(gr_trial *trial, gr_check_id check, float value) {
    gr_keep_worst(&trial->findings[check], gr_found_at(gr_found(value), gr_trial_time(trial)));
}

static void fail_stage(gr_trial *trial) {
    gr_finding *failed = &trial->findings[GR_CHECK_COURSE];
    if (failed->value == 0.0f) {
        *failed = gr_found_at(*failed, gr_trial_time(trial));
        trial->first_failed = trial->stage;
    }
    failed->value++;
}

// Stands the vehicle at a point of the lane, with its nose up by `pitch`.
static void carry_to(gr_trial *trial, gr_vec2 point, float pitch) {
    gr_body_set_transform(trial->physics, trial->hull,
                          gr_course_placement(trial->judge->model, point, pitch));
    gr_body_set_velocity(trial->physics, trial->hull, gr_splat(0.0f), gr_splat(0.0f));
    read_pose(trial);
}

// Brakes until it stands still. False if it does not.
static bool stop(gr_trial *trial) {
    float deadline = gr_trial_time(trial) + LONGEST_SPRINT;
    gr_vec3 from = trial->pose.position;
    while (step_until(trial, deadline, brakes) &&
           gr_distance(from, trial->pose.position) < LONGEST_STOP * trial->course.length) {
        if (gr_vehicle_track_speed(trial->vehicle, 0) == 0.0f && speed(trial) < 0.01f * speed_unit(trial)) {
            return true;
        }
    }
    return false;
}

// It is set down from a little height, so that springs with no damping show.
static void stand(gr_trial *trial) {
    const gr_model *model = trial->judge->model;
    float travel = gr_rig_drive_settings(model->rig).travel_up;
    begin_stage(trial, GR_STAGE_REST);
    carry_to(trial, gr_v2(0.0f, gr_min(0.3f * travel, 0.02f * trial->course.length)), 0.0f);
    step_for(trial, gr_max(SETTLING_TIME * time_unit(trial), 2.0f), brakes);

    gr_vec3 center = gr_untransform_point(model->rig->frame, model->collider.mass.center);
    float height = gr_transform_point(trial->pose, center).y - center.y;
    note(trial, GR_CHECK_RIDE_HEIGHT, 100.0f * fabsf(height) / travel);
    trial->findings[GR_CHECK_RIDE_HEIGHT].part = height > 0.0f ? "above" : "below";
    note(trial, GR_CHECK_LEVEL_STANCE, gr_trial_tilt(trial) / GR_DEGREE);

    float deadline = gr_trial_time(trial) + WATCH_TIME;
    float path = 0.0f;
    while (step_until(trial, deadline, brakes)) {
        path += gr_trial_movement(trial);
    }
    note(trial, GR_CHECK_JITTER, 100.0f * path / trial->course.length);
}

// Full throttle one way, with no steering. False if it did not cover the distance.
static bool sprint(gr_trial *trial, float throttle, float lengths) {
    float deadline = gr_trial_time(trial) + LONGEST_SPRINT;
    float from = trial->pose.position.z;
    float first_heading = heading(trial);
    while (step_until(trial, deadline, (gr_drive){.left = throttle, .right = throttle})) {
        note(trial, GR_CHECK_STRAIGHT, fabsf(heading(trial) - first_heading) / GR_DEGREE);
        if ((from - trial->pose.position.z) * throttle >= lengths * trial->course.length) {
            return true;
        }
    }
    fail_stage(trial);
    return false;
}

static void try_controls(gr_trial *trial) {
    begin_stage(trial, GR_STAGE_FLAT);
    sprint(trial, 1.0f, SPRINT_DISTANCE);
    note(trial, GR_CHECK_ACCELERATION, gr_trial_time(trial) - trial->stage_times[GR_STAGE_FLAT]);

    begin_stage(trial, GR_STAGE_BRAKING);
    gr_vec3 from = trial->pose.position;
    bool stopped = stop(trial);
    note(trial, GR_CHECK_BRAKING, gr_distance(from, trial->pose.position) / trial->course.length);
    if (!stopped) {
        fail_stage(trial);
        carry_to(trial, gr_v2(from.z, 0.0f), 0.0f);
    }

    begin_stage(trial, GR_STAGE_REVERSE);
    sprint(trial, -1.0f, 0.5f);
    stop(trial);

    begin_stage(trial, GR_STAGE_PIVOT);
    float deadline = gr_trial_time(trial) + PIVOT_TIME;
    float turned = 0.0f;
    while (step_until(trial, deadline, (gr_drive){.left = -1.0f, .right = 1.0f})) {
        turned += gr_body_angular_velocity(trial->physics, trial->hull).y * GR_CHECK_STEP;
    }
    trial->findings[GR_CHECK_PIVOT] = gr_found_at(gr_found(turned / GR_DEGREE), gr_trial_time(trial));
    stop(trial);
}

static gr_drive hold_lane(const gr_trial *trial) {
    float top_speed = gr_rig_drive_settings(trial->judge->model->rig).top_speed;
    float throttle = gr_min(CRUISE_SPEED * speed_unit(trial) / top_speed, 1.0f);
    float wanted = gr_clamp(trial->pose.position.x / trial->course.length, -0.3f, 0.3f);
    float steering = gr_clamp(2.0f * (wanted - heading(trial)), -0.5f, 0.5f);
    return (gr_drive){.left = throttle * (1.0f - steering), .right = throttle * (1.0f + steering)};
}

static bool cruise_to(gr_trial *trial, float z) {
    float distance = trial->pose.position.z - z + trial->course.length;
    float deadline = gr_trial_time(trial) + PATIENCE * distance / (CRUISE_SPEED * speed_unit(trial));
    while (gr_trial_tilt(trial) < UPSET_TILT && trial->pose.position.y > -trial->course.length &&
           step_until(trial, deadline, hold_lane(trial))) {
        if (trial->pose.position.z <= z) {
            return true;
        }
    }
    return false;
}

// A vehicle that cannot climb to the middle of the slope is put there.
static bool park_on_slope(gr_trial *trial) {
    bool climbed = cruise_to(trial, trial->course.slope_middle.x);
    if (!climbed) {
        stop(trial);
        carry_to(trial, trial->course.slope_middle, GR_SLOPE_ANGLE);
    }
    step_for(trial, PARKING_TIME * time_unit(trial), brakes);
    gr_vec3 from = trial->pose.position;
    step_for(trial, WATCH_TIME, brakes);
    // One that slid right off the slope has come to rest at its foot.
    float slid = gr_max(gr_distance(from, trial->pose.position),
                        trial->pose.position.z - trial->course.slope_middle.x - 0.5f * trial->course.length);
    note(trial, GR_CHECK_SLOPE_HOLD, 100.0f * slid / trial->course.length);
    return climbed;
}

static void cross_obstacles(gr_trial *trial) {
    bool arrived = false;
    for (gr_stage stage = GR_STAGE_BUMPS; stage < GR_STAGE_COUNT; stage++) {
        begin_stage(trial, stage);
        if (!arrived) {
            carry_to(trial, trial->course.starts[stage], 0.0f);
        }
        arrived = (stage != GR_STAGE_SLOPE || park_on_slope(trial)) &&
                  cruise_to(trial, trial->course.starts[stage + 1].x);
        if (!arrived) {
            fail_stage(trial);
        }
    }
}

static void destroy_vehicle(void *vehicle) { gr_vehicle_destroy(vehicle); }

static gr_status set_up(gr_trial *trial) {
    const gr_model *model = trial->judge->model;
    gr_arena *arena = trial->judge->scratch;
    gr_vehicle_def vehicle = gr_default_vehicle_def();
    vehicle.rig = model->rig;
    vehicle.allocator = *gr_arena_allocator(arena);
    GR_TRY(gr_vehicle_create(&vehicle, &trial->vehicle, trial->error));
    gr_arena_defer(arena, destroy_vehicle, trial->vehicle);

    // Sleep would hide jitter and creep.
    GR_TRY(gr_create_check_physics(arena, false, &trial->physics, trial->error));
    trial->course = gr_make_course(arena, model);
    gr_body_def body = gr_default_body_def();
    for (uint32_t i = 0; i < trial->course.pieces.count; i++) {
        gr_body_id piece;
        body.shape = gr_course_shape(&trial->course.pieces.items[i]);
        GR_TRY(gr_body_create(trial->physics, &body, gr_transform_identity(), &piece, trial->error));
    }
    body.motion = GR_DYNAMIC;
    body.shape = model->collider.shape;
    body.mass = model->collider.mass;
    return gr_body_create(trial->physics, &body, gr_course_placement(model, gr_v2(0.0f, 0.0f), 0.0f),
                          &trial->hull, trial->error);
}

gr_status gr_run_trial(gr_trial *trial) {
    GR_TRY(set_up(trial));
    for (size_t i = 0; i < GR_COUNT(trial->findings); i++) {
        trial->findings[i] = gr_found(0.0f);
    }
    gr_start_gauges(trial);
    if (trial->judge->verdict->record) {
        gr_start_recording(trial);
    }
    stand(trial);
    try_controls(trial);
    cross_obstacles(trial);
    if (trial->recording) {
        gr_finish_recording(trial);
    }
    return trial->status;
}
