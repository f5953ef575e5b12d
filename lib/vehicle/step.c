// The part of a step that needs no physics, and the whole of one for an engine that has its own.
#include "vehicle/gear.h"

// Above this part of its top speed, a cruising track is pulled fully taut.
static const float TAUT_SPEED = 0.2f;
// How fast a tyre steers, in radians a second.
static const float STEERING_RATE = 90.0f * GR_DEGREE;

gr_status gr_check_time_step(float dt, gr_error *error) {
    if (!(dt >= GR_MIN_STEP && dt <= GR_MAX_STEP)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the time step is %g s; give one from 0.00001 to 1",
                       (double)dt);
    }
    return GR_OK;
}

// A copy of a gear, which borrows the stack for any scratch that it lacks. The stack is sure to be in the
// cache, and among many vehicles their own memory is not.
typedef struct working_gear {
    gr_gear gear;
    gr_ground_point profile[GR_FEW_POINTS];
    float pushes[GR_FEW_NODES];
    uint32_t corners[GR_FEW_NODES];
} working_gear;

// Gears are taken in order, from the first.
static gr_gear *sense_under(gr_vehicle *vehicle, uint32_t index, gr_ground_source source,
                            working_gear *work) {
    gr_gear *gear = &work->gear;
    *gear = vehicle->gears[index];
    gear->profile = gear->profile ? gear->profile : work->profile;
    gear->pushes = gear->pushes ? gear->pushes : work->pushes;
    gear->corners = gear->corners ? gear->corners : work->corners;
    vehicle->ray_count = index > 0 ? vehicle->ray_count : 0;
    gr_sense_ground(vehicle, gear, source, vehicle->rays + vehicle->ray_count);
    vehicle->ray_count += gear->probe_count;
    return gear;
}

void gr_meet_ground(gr_vehicle *vehicle, gr_transform pose, gr_ground_source source) {
    working_gear work;
    vehicle->state->pose = pose;
    for (uint32_t i = 0; i < vehicle->gear_count; i++) {
        gr_ride_ground(vehicle, sense_under(vehicle, i, source, &work));
    }
}

void gr_set_track_speed(const gr_vehicle *vehicle, gr_gear *gear, float speed, float dt) {
    speed = gr_clamp(speed, -GR_MAX_SPEED, GR_MAX_SPEED);
    float cruising = gr_clamp(speed / (TAUT_SPEED * vehicle->settings.top_speed), -1.0f, 1.0f);
    float gaining = (speed - gear->motion->speed) / (vehicle->settings.acceleration * dt);
    gear->motion->effort = gr_clamp(cruising + gaining, -1.0f, 1.0f);
    gear->motion->speed = speed;
}

static float wrap(float value, float period) {
    return value >= 0.0f && value < period ? value : value - period * floorf(value / period);
}

static void run_track(gr_gear *gear, float distance) {
    gear->motion->run = distance;
    if (gear->track) {
        gear->motion->advance = wrap(gear->motion->advance + distance / gear->chain_length, 1.0f);
    }
    for (uint32_t i = 0; i < gear->wheel_count; i++) {
        float *angle = &gear->wheel_motions[i].angle;
        *angle = wrap(*angle + distance / gear->wheels[i].chain_radius, 2.0f * GR_PI);
    }
}

// The speed at which a track or a tyre must have run to bring the hull to `pose` without slipping.
static float rolling_speed(const gr_vehicle *vehicle, const gr_gear *gear, gr_transform pose, float dt) {
    gr_transform before = vehicle->state->pose;
    if (!gr_quat_is_unit(before.rotation)) {
        return 0.0f;
    }
    gr_vec3 middle = gr_scale(gear->tyre ? gear->tyre->center : gr_v3(gear->x, 0.0f, 0.0f), vehicle->scale);
    gr_vec3 moved = gr_sub(gr_transform_point(pose, middle), gr_transform_point(before, middle));
    gr_vec3 heading = gear->tyre ? gr_tyre_heading(gear) : gr_v3(0.0f, 0.0f, -1.0f);
    return gr_dot(gr_unrotate(pose.rotation, moved), heading) / dt;
}

void gr_roll_tracks(gr_vehicle *vehicle, gr_transform pose, float dt) {
    for (gr_gear *gear = vehicle->gears; gear < vehicle->gears + vehicle->rig->track_count; gear++) {
        gr_set_track_speed(vehicle, gear, rolling_speed(vehicle, gear, pose, dt), dt);
    }
}

// Ackermann's geometry: the tyre is square to the line from the point that the outermost tracks turn about.
float gr_turning_angle(const gr_vehicle *vehicle, const gr_tyre *tyre) {
    const gr_gear *left = &vehicle->gears[0];
    const gr_gear *right = &vehicle->gears[vehicle->rig->track_count - 1];
    float turn = (right->motion->speed - left->motion->speed) / gr_max(right->x - left->x, FLT_EPSILON);
    float ahead = left->motion->speed + turn * (tyre->center.x - left->x);
    float sideways = turn * (vehicle->track_middle - tyre->center.z);
    // In a pivot one tyre rolls backward, but it is linked to the other, and turns the same way.
    bool reverses = left->motion->speed + right->motion->speed < 0.0f;
    return gr_atan2(reverses ? -sideways : sideways, gr_max(fabsf(ahead), FLT_EPSILON));
}

static void move_tyre(const gr_vehicle *vehicle, gr_gear *gear, gr_transform pose, float dt) {
    gr_track_motion *motion = gear->motion;
    float lock = gr_steering_lock(gear->tyre);
    float wanted = gr_clamp(gr_turning_angle(vehicle, gear->tyre), -lock, lock);
    gr_set_track_speed(vehicle, gear, rolling_speed(vehicle, gear, pose, dt), dt);
    motion->steered = gr_clamp(wanted - motion->steer, -STEERING_RATE * dt, STEERING_RATE * dt);
    motion->steer += motion->steered;
}

static void remember_wheels(gr_gear *gear) {
    for (uint32_t i = 0; i < gear->wheel_count; i++) {
        gear->previous_offsets[i] = gear->wheel_motions[i].offset;
    }
}

static void remember_chain(gr_gear *gear) {
    if (gear->track) {
        memcpy(gear->previous_points, gear->points, (gear->node_count + 1) * sizeof *gear->points);
    }
}

void gr_step_gear(gr_vehicle *vehicle, gr_transform pose, gr_ground_source source, float dt) {
    gr_gear *end = vehicle->gears + vehicle->gear_count;
    for (gr_gear *gear = vehicle->gears; gear < end; gear++) {
        remember_wheels(gear);
        if (gear->tyre) {
            move_tyre(vehicle, gear, pose, dt);
        }
    }
    working_gear work;
    vehicle->state->pose = pose;
    for (uint32_t i = 0; i < vehicle->gear_count; i++) {
        gr_gear *gear = sense_under(vehicle, i, source, &work);
        // The chain arrives while the wheels are placed. Asked for any sooner, it would hold up the rays.
        gr_prefetch(gear->points, gear->node_count * sizeof *gear->points);
        gr_prefetch(gear->previous_points, gear->node_count * sizeof *gear->points);
        gr_ride_ground(vehicle, gear);
        remember_chain(gear);
        if (vehicle->chain_enabled && gear->track) {
            gr_shape_chain(gear, dt);
        }
        run_track(gear, gear->motion->speed * dt / vehicle->scale);
    }
    vehicle->state->still = false;
}

void gr_hold_gear(gr_vehicle *vehicle) {
    for (uint32_t i = 0; i < vehicle->gear_count && !vehicle->state->still; i++) {
        remember_wheels(&vehicle->gears[i]);
        remember_chain(&vehicle->gears[i]);
        gr_track_motion *motion = vehicle->gears[i].motion;
        *motion = (gr_track_motion){.advance = motion->advance, .steer = motion->steer};
    }
    vehicle->state->still = true;
}

static void cast_for_engine(const void *context, gr_ground_ray *rays, gr_body_id *bodies, uint32_t count) {
    const gr_vehicle_motion *motion = context;
    memset(bodies, 0, count * sizeof *bodies);
    motion->cast(motion->user, rays, count);
}

gr_status gr_vehicle_animate(gr_vehicle *vehicle, const gr_vehicle_motion *motion, float dt,
                             gr_error *error) {
    GR_TRY(gr_check_time_step(dt, error));
    bool valid = motion && motion->cast && gr_transform_is_valid(motion->hull) &&
                 gr_largest(gr_abs(motion->hull.position)) <= GR_MAX_COORDINATE;
    for (uint32_t i = 0; valid && motion->track_speeds && i < vehicle->rig->track_count; i++) {
        valid = fabsf(motion->track_speeds[i]) <= GR_MAX_SPEED;
    }
    if (!valid) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "the vehicle's motion is not valid; give a ray function, a finite position, a unit "
                       "rotation and finite speeds");
    }
    if (!gr_is_vehicle(vehicle->rig)) {
        return GR_OK;
    }
    gr_transform pose = gr_rig_pose(vehicle, motion->hull);
    for (uint32_t i = 0; motion->track_speeds && i < vehicle->rig->track_count; i++) {
        gr_set_track_speed(vehicle, &vehicle->gears[i], motion->track_speeds[i], dt);
    }
    if (!motion->track_speeds) {
        gr_roll_tracks(vehicle, pose, dt);
    }
    gr_step_gear(vehicle, pose, (gr_ground_source){cast_for_engine, motion}, dt);
    return GR_OK;
}
