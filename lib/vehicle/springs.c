// Turns the running gear's contacts into the solver's supports: springs with a bump stop, and grip.
//
// Each spring is rated for the share of the weight that its wheel bears. All of them then sag alike, and the
// vehicle stands as the artist modelled it, wherever its centre of mass is.
//
// No support pushes harder than a share of the weight, as a damper has a blow-off valve and a bump stop
// crushes. A kerb that is met at speed then takes energy from the hull over some distance, where a hard stop
// would turn the hull's forward speed into upward speed at once.
#include "vehicle/hull.h"

#include "asset/chain.h"

static const float NORMAL_FRICTION = 0.6f; // of the ground that the grips are stated for
static const float GAP_MARGIN = 0.5f;      // of the travel: a gap this small may always close
static const float MIN_SHARE = 0.15f;      // of an even share of the weight
static const float ROCKING_DAMPING = 0.7f; // by default, of the damping ratio of a bounce, at least
static const float MOST_ROCKING_FACTOR = 4.0f;
static const float STANCE_MARGIN = 5.0f; // default springs resist a tilt this much more than it topples

// The most that one support pushes with, over the weight. Two must be able to carry the whole vehicle over an
// edge, and to catch it from a fall. But one that the hull runs into gives way sooner.
static const float MAX_LOAD = 1.0f;
static const float MAX_LOAD_WHEN_HIT = 0.3f;
static const float HARD_HIT = 0.15f; // the closing speed from which it does so in full, as a Froude number
// A wheel with no travel would show that by sinking in, so it holds firm up to this speed of the hull.
static const float CRUISING = 0.4f;

static const float SCRUB_ANGLE = 20.0f * GR_DEGREE; // this far past its lock, a tyre has lost its grip
static const float SCRUBBING_GRIP = 0.05f;

// The springs and grip of one step.
typedef struct rating {
    float rate;        // the square of the hull's angular frequency
    float damping;     // per second
    gr_vec3 travel;    // the hull's velocity across gravity, in hard hits
    float haste;       // 0 up to a speed of CRUISING, and 1 from twice that
    float sag;         // m
    gr_vec2 tilt;      // how a wheel's share grows along rig X and Z
    float share_total; // of the carrying wheels
    gr_body_id ground; // the last that was asked about
    float grip;        // on that ground
} rating;

// A carrying wheel's load over an even share: the plane of loads that balances the hull.
static float share_at(const gr_vehicle *vehicle, const rating *springs, float x, float z) {
    gr_vec2 arm = gr_sub2(gr_v2(x, z), vehicle->footprint.center);
    return gr_max(1.0f + gr_dot2(springs->tilt, arm), MIN_SHARE);
}

// The hull rocks about an axis on the ground more slowly than it bounces, and so with less damping, by the
// wheels' spread over its radius of gyration. A long hull on a short stance would rock for many seconds.
// Returns what the dampers must be multiplied by to make up for that.
static float rocking_factor(const gr_vehicle *vehicle, const gr_hull_body *hull, gr_vec3 axis,
                            float variance) {
    axis = gr_rotate(vehicle->rig->frame.rotation, axis);
    float inertia =
        gr_dot(axis, gr_mat3_apply(hull->inertia, axis)) / (hull->mass * vehicle->scale * vehicle->scale);
    float gyration = sqrtf(inertia + hull->center.y * hull->center.y);
    return gr_clamp(ROCKING_DAMPING * gyration / sqrtf(variance), 1.0f, MOST_ROCKING_FACTOR);
}

static rating rate_springs(const gr_vehicle *vehicle, const gr_hull_body *hull) {
    const gr_footprint *footprint = &vehicle->footprint;
    float frequency = 2.0f * GR_PI * vehicle->settings.frequency;
    rating springs = {.rate = frequency * frequency};
    float damping = vehicle->settings.damping;
    if (footprint->variance.x > 0.0f && footprint->variance.y > 0.0f) {
        springs.tilt = gr_v2((hull->center.x - footprint->center.x) / footprint->variance.x,
                             (hull->center.z - footprint->center.y) / footprint->variance.y);
        float narrowest = gr_min(footprint->variance.x, footprint->variance.y) * vehicle->scale;
        float steady = STANCE_MARGIN * GR_STANDARD_GRAVITY * hull->center.y / narrowest;
        if (vehicle->rig->drive.frequency <= 0.0f) {
            springs.rate = gr_clamp(steady, springs.rate, 16.0f * springs.rate);
        }
        if (vehicle->rig->drive.damping <= 0.0f) {
            damping *= gr_max(rocking_factor(vehicle, hull, gr_v3(1.0f, 0.0f, 0.0f), footprint->variance.y),
                              rocking_factor(vehicle, hull, gr_v3(0.0f, 0.0f, 1.0f), footprint->variance.x));
        }
    }
    springs.damping = 2.0f * damping * sqrtf(springs.rate);
    gr_vec3 velocity = gr_body_velocity(hull->physics, hull->filter.ignore);
    gr_vec3 down = gr_normalize(gr_physics_gravity(hull->physics));
    float hard_hit = HARD_HIT * sqrtf(GR_STANDARD_GRAVITY * vehicle->gears[0].length * vehicle->scale);
    springs.travel = gr_scale(gr_add_scaled(velocity, down, -gr_dot(velocity, down)), 1.0f / hard_hit);
    springs.haste = gr_clamp(gr_length(springs.travel) * (HARD_HIT / CRUISING) - 1.0f, 0.0f, 1.0f);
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
static float grip_on(const gr_hull_body *hull, rating *springs, gr_body_id ground) {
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
        return (spring_state){depth, 1.0f / springs->share_total};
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
    support->side_friction *= gr_clamp(1.0f - beyond / SCRUB_ANGLE, SCRUBBING_GRIP, 1.0f);
}

// Fills in the supports that may touch, of those that start zeroed.
static void place_supports(const gr_vehicle *vehicle, const gr_hull_body *hull, rating *springs,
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
        bool stays_open = gap > 0.0f && gap > -2.0f * dt * gr_dot(gr_slip_at(hull, ground, point), normal);
        float grip = grip_on(hull, springs, ground);
        if (spring.share == 0.0f || stays_open || grip < 0.0f) {
            continue;
        }
        float mass = hull->mass * spring.share;
        bool fixed = gear->wheels[gear->low_wheels[i / 2]].up == 0.0f;
        float hit = gr_clamp(-gr_dot(springs->travel, normal), 0.0f, fixed ? springs->haste : 1.0f);
        supports[i] = (gr_support){
            .ground = ground,
            .point = point,
            .normal = normal,
            .forward = gr_normalize(gr_cross(normal, axes.x)),
            .compression = spring.compression,
            .max_compression = gr_max(spring.compression + contact->room * vehicle->scale, 0.0f),
            .stiffness = mass * springs->rate,
            .damping = mass * springs->damping,
            .max_load = gr_lerp(MAX_LOAD, MAX_LOAD_WHEN_HIT, hit) * GR_STANDARD_GRAVITY * hull->mass,
            .forward_friction = grip * vehicle->settings.grip_along,
            .side_friction = grip * vehicle->settings.grip_across,
        };
        if (gear->tyre) {
            free_tyre(vehicle, gear, axes, &supports[i]);
        }
    }
}

void gr_place_supports(const gr_vehicle *vehicle, const gr_hull_body *hull, float dt, gr_support *supports) {
    rating springs = rate_springs(vehicle, hull);
    gr_support *next = memset(supports, 0, vehicle->support_count * sizeof *next);
    for (const gr_gear *gear = vehicle->gears; gear < vehicle->gears + vehicle->gear_count; gear++) {
        place_supports(vehicle, hull, &springs, gear, dt, next);
        next += gr_contact_count(gear);
    }
}
