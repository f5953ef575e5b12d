// Carries and drives a hull in grouser's physics.
//
// Every contact of the running gear becomes one of the solver's supports: a spring with a hard stop, and
// friction that drags it along at the track's speed. The throttles govern that speed, not a torque, so the
// vehicle climbs whatever its grip allows, and steers by skidding when the two speeds differ.
//
// Each spring is rated for the share of the weight that its wheel bears. All of them then sag alike, and the
// vehicle stands as the artist modelled it, wherever its centre of mass is.
#include "vehicle/gear.h"

#include "asset/chain.h"

static const float COASTING_DRAG = 0.12f;  // over the weight
static const float NORMAL_FRICTION = 0.6f; // of the ground that the grips are stated for
static const float STEERING_SLOWS = 1.2f;  // the top speed, for each unit between the throttles

static const float SCRUB_ANGLE = 20.0f * GR_DEGREE; // this far past its lock, a tyre has lost its grip
static const float SCRUBBING_GRIP = 0.05f;

static const float ANY_FORCE = 1e18f;        // N: a governed track pulls as hard as it can grip
static const float GAP_MARGIN = 0.5f;        // of the travel: a gap this small may always close
static const float MIN_SHARE = 0.15f;        // of an even share of the weight
static const float STANCE_MARGIN = 5.0f;     // default springs resist a tilt this much more than it topples
static const float TIPPING_MARGIN = 0.5f;    // default throttle and brakes stay this far from tipping it
static const float STRETCH_STIFFNESS = 2.0f; // of the track between two wheels, over a wheel's

typedef struct hull_body {
    const gr_physics *physics;
    gr_query_filter filter;
    gr_transform pose; // of rig space
    bool kinematic;
    float mass;
    gr_vec3 center; // of mass, in rig space and the rig's units
} hull_body;

// The springs and grip of one step.
typedef struct rating {
    float rate;        // the square of the hull's angular frequency
    float damping;     // per second
    float sag;         // m
    gr_vec2 tilt;      // how a wheel's share grows along rig X and Z
    float share_total; // of the carrying wheels
    bool coasting;
    gr_body_id ground; // the last that was asked about
    float grip;        // on that ground
} rating;

static gr_status read_hull(const gr_vehicle *vehicle, const gr_physics *physics, gr_body_id body,
                           hull_body *hull, gr_error *error) {
    gr_body_def def = gr_default_body_def();
    if (gr_body_definition(physics, body, &def) != GR_OK || def.motion == GR_STATIC) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "the vehicle's hull is gone or is static; use gr_vehicle_animate for such a one");
    }
    *hull = (hull_body){
        .physics = physics,
        .filter = {.mask = def.mask, .ignore = body},
        .pose = gr_rig_pose(vehicle, gr_body_transform(physics, body)),
        .kinematic = def.motion == GR_KINEMATIC,
        .mass = def.mass.mass,
        .center = gr_untransform_point(vehicle->rig->frame, gr_scale(def.mass.center, 1.0f / vehicle->scale)),
    };
    return GR_OK;
}

static void cast_in_physics(const void *context, gr_ground_ray *rays, gr_body_id *bodies, uint32_t count) {
    const hull_body *hull = context;
    // A body with no mask meets nothing, but to a query that would mean every layer.
    if (hull->filter.mask == 0) {
        memset(bodies, 0, count * sizeof *bodies);
        return;
    }
    gr_physics_ray casts[GR_RAY_BATCH];
    gr_body_hit hits[GR_RAY_BATCH];
    uint32_t filled = 0;
    do {
        casts[filled] = (gr_physics_ray){rays[filled].origin, rays[filled].translation};
    } while (++filled < count);
    gr_physics_cast_rays(hull->physics, casts, count, &hull->filter, hits);
    for (uint32_t i = 0; i < count; i++) {
        rays[i].fraction = hits[i].fraction;
        rays[i].normal = hits[i].normal;
        bodies[i] = hits[i].body;
    }
}

// The hull's velocity over the ground at a point.
static gr_vec3 slip_at(const hull_body *hull, gr_body_id ground, gr_vec3 point) {
    return gr_sub(gr_body_velocity_at(hull->physics, hull->filter.ignore, point),
                  gr_body_velocity_at(hull->physics, ground, point));
}

// Track speeds

static bool is_coasting(gr_drive controls) {
    return controls.left == 0.0f && controls.right == 0.0f && controls.left_brake == 0.0f &&
           controls.right_brake == 0.0f;
}

// The setting if the rig gives it; else the default, or less if that would tip a tall vehicle over.
static float safe_rate(const gr_vehicle *vehicle, const hull_body *hull, float given, float setting) {
    float half_base = sqrtf(3.0f * vehicle->footprint.variance.y);
    float tipping = GR_STANDARD_GRAVITY * half_base / gr_max(hull->center.y, FLT_EPSILON);
    return given > 0.0f ? setting : gr_clamp(TIPPING_MARGIN * tipping, 0.25f * setting, setting);
}

static float governed_speed(const gr_vehicle *vehicle, const hull_body *hull, const gr_gear *gear, float dt) {
    gr_drive controls = vehicle->state->controls;
    float side = gear->side;
    float throttle = (1.0f - side) * controls.left + side * controls.right;
    float brake = (1.0f - side) * controls.left_brake + side * controls.right_brake;

    const gr_drive_settings *settings = &vehicle->settings;
    float top = settings->top_speed / (1.0f + STEERING_SLOWS * fabsf(controls.left - controls.right));
    float target = throttle * (1.0f - brake) * top;
    float speed = gear->motion->speed;
    float rate = safe_rate(vehicle, hull, vehicle->rig->drive.acceleration, settings->acceleration);

    if (brake > 0.0f && (target - speed) * speed < 0.0f) {
        float braking = safe_rate(vehicle, hull, vehicle->rig->drive.braking, settings->braking);
        rate = gr_lerp(COASTING_DRAG * GR_STANDARD_GRAVITY, braking, brake);
    }
    return fabsf(target - speed) <= rate * dt ? target : speed + copysignf(rate * dt, target - speed);
}

// A free track runs as fast as the ground passes beneath it, and keeps its speed in the air.
static float coasting_speed(const gr_vehicle *vehicle, const hull_body *hull, const gr_gear *gear, float dt) {
    for (uint32_t i = 0; i < gr_contact_count(gear); i++) {
        if (gear->contacts[i].load > 0.0f) {
            gr_vec3 place = gr_from_side_view(gear->contacts[i].point, gear->x);
            gr_vec3 point = gr_transform_point(hull->pose, gr_scale(place, vehicle->scale));
            return -gr_unrotate(hull->pose.rotation, slip_at(hull, gear->grounds[i], point)).z;
        }
    }
    float speed = gear->motion->speed;
    return copysignf(gr_max(fabsf(speed) - COASTING_DRAG * GR_STANDARD_GRAVITY * dt, 0.0f), speed);
}

// Supports

// A carrying wheel's load over an even share: the plane of loads that balances the hull.
static float share_at(const gr_vehicle *vehicle, const rating *springs, float x, float z) {
    gr_vec2 arm = gr_sub2(gr_v2(x, z), vehicle->footprint.center);
    return gr_max(1.0f + gr_dot2(springs->tilt, arm), MIN_SHARE);
}

static rating rate_springs(const gr_vehicle *vehicle, const hull_body *hull) {
    const gr_footprint *footprint = &vehicle->footprint;
    float frequency = 2.0f * GR_PI * vehicle->settings.frequency;
    rating springs = {.rate = frequency * frequency, .coasting = is_coasting(vehicle->state->controls)};
    if (footprint->variance.x > 0.0f && footprint->variance.y > 0.0f) {
        springs.tilt = gr_v2((hull->center.x - footprint->center.x) / footprint->variance.x,
                             (hull->center.z - footprint->center.y) / footprint->variance.y);
        float narrowest = gr_min(footprint->variance.x, footprint->variance.y) * vehicle->scale;
        float steady = STANCE_MARGIN * GR_STANDARD_GRAVITY * hull->center.y / narrowest;
        if (vehicle->rig->drive.frequency <= 0.0f) {
            springs.rate = gr_clamp(steady, springs.rate, 16.0f * springs.rate);
        }
    }
    springs.damping = 2.0f * vehicle->settings.damping * sqrtf(springs.rate);
    springs.sag = GR_STANDARD_GRAVITY / springs.rate;
    for (uint32_t t = 0; t < vehicle->gear_count; t++) {
        const gr_gear *gear = &vehicle->gears[t];
        for (uint32_t i = 0; i < gear->low_count; i++) {
            const gr_gear_wheel *wheel = &gear->wheels[gear->low_wheels[i]];
            springs.share_total +=
                wheel->carries ? share_at(vehicle, &springs, gear->x, wheel->center.x) : 0.0f;
        }
    }
    if (footprint->count == 0) {
        springs.share_total = 0.5f * (float)vehicle->support_count;
    }
    return springs;
}

// Negative if the ground is gone.
static float grip_on(const hull_body *hull, rating *springs, gr_body_id ground) {
    if (!gr_same_body(ground, springs->ground)) {
        gr_body_def def = gr_default_body_def();
        bool exists = gr_body_definition(hull->physics, ground, &def) == GR_OK;
        springs->ground = ground;
        springs->grip = exists ? sqrtf(def.friction / NORMAL_FRICTION) : -1.0f;
    }
    return springs->grip;
}

typedef struct spring_state {
    float compression; // m
    float share;       // of the hull's mass that it is rated for; 0 if it hangs in the air
} spring_state;

static spring_state press_spring(const gr_vehicle *vehicle, const rating *springs, const gr_gear *gear,
                                 uint32_t index) {
    const gr_gear_contact *contact = &gear->contacts[index];
    const gr_gear_wheel *wheel = &gear->wheels[gear->low_wheels[index / 2]];
    float depth = contact->depth * vehicle->scale;
    if (index % 2 == 1) {
        return (spring_state){depth, STRETCH_STIFFNESS / springs->share_total};
    }
    if (!wheel->carries) {
        return (spring_state){depth * contact->normal.y, 1.0f / springs->share_total};
    }
    float preload = springs->sag + (wheel->center.y - wheel->reach) * vehicle->scale;
    bool hangs = contact->depth < -wheel->droop && preload + depth > 0.0f;
    float share = hangs ? 0.0f : share_at(vehicle, springs, gear->x, wheel->center.x);
    return (spring_state){(preload + depth) * contact->normal.y, share / springs->share_total};
}

// A tyre rolls freely the way that it points. Asked for a tighter turn than its lock allows, it scrubs.
static void free_tyre(const gr_vehicle *vehicle, const gr_gear *gear, gr_mat3 axes, gr_support *support) {
    gr_vec3 heading = gr_tyre_heading(gear);
    gr_vec3 axle = gr_mat3_apply(axes, gr_v3(-heading.z, 0.0f, heading.x));
    float beyond = fabsf(gr_turning_angle(vehicle, gear->tyre)) - gr_steering_lock(gear->tyre);
    support->forward = gr_normalize(gr_cross(support->normal, axle));
    support->speed = support->max_drive = 0.0f;
    support->side_friction *= gr_clamp(1.0f - beyond / SCRUB_ANGLE, SCRUBBING_GRIP, 1.0f);
}

// Fills in the supports that may touch, of those that start zeroed.
static void place_supports(const gr_vehicle *vehicle, const hull_body *hull, rating *springs,
                           const gr_gear *gear, float dt, gr_support *supports) {
    gr_mat3 axes = gr_mat3_from_quat(hull->pose.rotation);
    for (uint32_t i = 0; i < gr_contact_count(gear); i++) {
        const gr_gear_contact *contact = &gear->contacts[i];
        gr_body_id ground = gear->grounds[i];
        if (gr_same_body(ground, (gr_body_id){0})) {
            continue;
        }
        gr_vec3 place = gr_scale(gr_from_side_view(contact->point, gear->x), vehicle->scale);
        gr_vec3 point = gr_add(hull->pose.position, gr_mat3_apply(axes, place));
        gr_vec3 normal = gr_mat3_apply(axes, contact->normal);
        spring_state spring = press_spring(vehicle, springs, gear, i);
        float gap = -spring.compression - GAP_MARGIN * vehicle->settings.travel_up * vehicle->scale;
        bool stays_open = gap > 0.0f && gap > -2.0f * dt * gr_dot(slip_at(hull, ground, point), normal);
        float grip = grip_on(hull, springs, ground);
        if (spring.share == 0.0f || stays_open || grip < 0.0f) {
            continue;
        }
        float mass = hull->mass * spring.share;
        supports[i] = (gr_support){
            .ground = ground,
            .point = point,
            .normal = normal,
            .forward = gr_normalize(gr_cross(normal, axes.x)),
            .compression = spring.compression,
            .max_compression = gr_max(spring.compression + contact->room * vehicle->scale, 0.0f),
            .stiffness = mass * springs->rate,
            .damping = mass * springs->damping,
            .speed = springs->coasting ? 0.0f : gear->motion->speed,
            .max_drive = springs->coasting ? COASTING_DRAG * GR_STANDARD_GRAVITY * mass : ANY_FORCE,
            .forward_friction = grip * vehicle->settings.grip_along,
            .side_friction = grip * vehicle->settings.grip_across,
        };
        if (gear->tyre) {
            free_tyre(vehicle, gear, axes, &supports[i]);
        }
    }
}

static bool same_controls(gr_drive a, gr_drive b) {
    return a.left == b.left && a.right == b.right && a.left_brake == b.left_brake &&
           a.right_brake == b.right_brake;
}

static bool same_pose(gr_transform a, gr_transform b) {
    return gr_length_squared(gr_sub(a.position, b.position)) == 0.0f && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z && a.rotation.w == b.rotation.w;
}

GR_PREFETCHER void prefetch_springs(const gr_vehicle *vehicle) {
    for (const gr_gear *gear = vehicle->gears; gear < vehicle->gears + vehicle->gear_count; gear++) {
        gr_prefetch(gear->wheels, gear->wheel_count * sizeof *gear->wheels);
        gr_prefetch(gear->low_wheels, gear->low_count * sizeof *gear->low_wheels);
        gr_prefetch(gear->contacts, gr_contact_count(gear) * sizeof *gear->contacts);
        gr_prefetch(gear->grounds, gr_contact_count(gear) * sizeof *gear->grounds);
    }
    gr_prefetch(vehicle->supports, vehicle->support_count * sizeof *vehicle->supports);
}

gr_status gr_vehicle_push(gr_vehicle *vehicle, gr_physics *physics, gr_body_id hull, float dt,
                          gr_error *error) {
    GR_TRY(gr_check_time_step(dt, error));
    gr_vehicle_state *state = vehicle->state;
    bool steered = !same_controls(state->controls, state->applied);
    if (!gr_is_vehicle(vehicle->rig) || (!steered && gr_body_island(physics, hull) != GR_NONE)) {
        return GR_OK;
    }
    prefetch_springs(vehicle);
    hull_body body;
    GR_TRY(read_hull(vehicle, physics, hull, &body, error));
    if (body.kinematic) {
        return GR_OK;
    }
    if (steered) {
        GR_TRY(gr_body_wake(physics, hull));
        state->applied = state->controls;
    }
    // The ground was sensed after the last step, but a hull that is new, moved or just woken needs it afresh.
    if (vehicle->state->still || !same_pose(body.pose, state->pose)) {
        gr_meet_ground(vehicle, body.pose, (gr_ground_source){cast_in_physics, &body});
    }

    rating springs = rate_springs(vehicle, &body);
    gr_support *next = memset(vehicle->supports, 0, vehicle->support_count * sizeof *next);
    for (uint32_t i = 0; i < vehicle->gear_count; i++) {
        gr_gear *gear = &vehicle->gears[i];
        if (gear->track) {
            float speed = springs.coasting ? coasting_speed(vehicle, &body, gear, dt)
                                           : governed_speed(vehicle, &body, gear, dt);
            gr_set_track_speed(vehicle, gear, speed, dt);
        }
        gear->motion->effort = springs.coasting ? 0.0f : gear->motion->effort;
        place_supports(vehicle, &body, &springs, gear, dt, next);
        next += gr_contact_count(gear);
    }
    gr_status status = gr_body_set_supports(physics, hull, vehicle->supports, vehicle->support_count);
    if (status == GR_ERROR_MEMORY) {
        return gr_fail_memory(error);
    }
    return status == GR_OK
               ? GR_OK
               : gr_fail(error, status, "the vehicle's springs are absurd; check its mass and settings");
}

static void read_loads(gr_vehicle *vehicle, const gr_physics *physics, gr_body_id hull) {
    uint32_t count = 0;
    const gr_support *support = gr_body_supports(physics, hull, &count);
    for (uint32_t t = 0; t < vehicle->gear_count && count == vehicle->support_count; t++) {
        gr_gear *gear = &vehicle->gears[t];
        for (uint32_t i = 0; i < gr_contact_count(gear); i++) {
            gear->contacts[i].load = support++->load;
        }
    }
}

gr_status gr_vehicle_follow(gr_vehicle *vehicle, gr_physics *physics, gr_body_id hull, float dt,
                            gr_error *error) {
    GR_TRY(gr_check_time_step(dt, error));
    if (!gr_is_vehicle(vehicle->rig) || gr_body_island(physics, hull) != GR_NONE) {
        gr_hold_gear(vehicle);
        return GR_OK;
    }
    hull_body body;
    GR_TRY(read_hull(vehicle, physics, hull, &body, error));
    if (body.kinematic) {
        gr_roll_tracks(vehicle, body.pose, dt);
    }
    gr_step_gear(vehicle, body.pose, (gr_ground_source){cast_in_physics, &body}, dt);
    read_loads(vehicle, physics, hull);
    return GR_OK;
}
