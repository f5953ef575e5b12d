// Steps a vehicle whose hull is a body in grouser's physics.
#include "vehicle/hull.h"

// A vehicle that is lighter than this share of another is an obstacle to it like any other.
static const float LIGHTEST_RIVAL = 0.125f;
// The cosine of the steepest face that tracks get a hold on. A steeper one is a wall, for the collider to
// meet.
static const float STEEPEST_GROUND = 0.4f;

static gr_status read_hull(gr_vehicle *vehicle, const gr_physics *physics, gr_body_id body,
                           gr_hull_body *hull, gr_error *error) {
    gr_body_def def = gr_default_body_def();
    if (gr_body_definition(physics, body, &def) != GR_OK || def.motion == GR_STATIC) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "the vehicle's hull is gone or is static; use gr_vehicle_animate for such a one");
    }
    *hull = (gr_hull_body){
        .physics = physics,
        .filter = {.mask = def.mask, .ignore = body},
        .pose = gr_rig_pose(vehicle, gr_body_transform(physics, body)),
        .trail = &vehicle->trail,
        .kinematic = def.motion == GR_KINEMATIC,
        .mass = def.mass.mass,
        .inertia = def.mass.inertia,
        .center = gr_untransform_point(vehicle->rig->frame, gr_scale(def.mass.center, 1.0f / vehicle->scale)),
    };
    return GR_OK;
}

// Another vehicle that stands beside this one. It is pushed, and never climbed.
static bool is_rival(const gr_hull_body *hull, gr_body_id body) {
    uint32_t support_count = 0;
    gr_body_supports(hull->physics, body, &support_count);
    gr_body_def def;
    return support_count > 0 &&
           gr_untransform_point(hull->pose, gr_body_center(hull->physics, body)).y > 0.0f &&
           gr_body_definition(hull->physics, body, &def) == GR_OK &&
           def.mass.mass > LIGHTEST_RIVAL * hull->mass;
}

static void extend_trail(gr_ground_trail *trail, const gr_body_hit *hits, uint32_t count) {
    for (uint32_t i = 0; i < count && trail->count < GR_COUNT(trail->triangles); i++) {
        uint32_t triangle = (uint32_t)hits[i].child;
        if (hits[i].child != GR_NONE &&
            (i == 0 || (triangle ^ (uint32_t)hits[i - 1].child) >= GR_TRAIL_RUN)) {
            trail->body = hits[i].body;
            trail->triangles[trail->count++] = triangle;
        }
    }
}

static void cast_in_physics(const void *context, gr_ground_ray *rays, gr_body_id *bodies, uint32_t count) {
    const gr_hull_body *hull = context;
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
    extend_trail(hull->trail, hits, count);
    gr_vec3 gravity = gr_physics_gravity(hull->physics);
    float steepest = -STEEPEST_GROUND * gr_length(gravity);
    bool rival = false;
    for (uint32_t i = 0; i < count; i++) {
        rival = i > 0 && gr_same_body(hits[i].body, hits[i - 1].body) ? rival : is_rival(hull, hits[i].body);
        bool wall = gr_dot(hits[i].normal, gravity) > steepest;
        rays[i].fraction = rival || wall ? 1.0f : hits[i].fraction;
        rays[i].normal = hits[i].normal;
        bodies[i] = hits[i].body;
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

gr_status gr_vehicle_push(gr_vehicle *vehicle, gr_physics *physics, gr_body_id hull, float dt,
                          gr_error *error) {
    GR_TRY(gr_check_time_step(dt, error));
    gr_vehicle_state *state = vehicle->state;
    bool steered = !same_controls(state->controls, state->applied);
    if (!gr_is_vehicle(vehicle->rig) || (!steered && gr_body_island(physics, hull) != GR_NONE)) {
        return GR_OK;
    }
    gr_hull_body body;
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

    gr_govern_tracks(vehicle, &body, dt);
    gr_support few[GR_FEW_SUPPORTS];
    gr_support *supports = vehicle->support_count <= GR_FEW_SUPPORTS ? few : vehicle->supports;
    gr_place_supports(vehicle, &body, dt, supports);
    gr_power_supports(vehicle, &body, supports);
    gr_status status = gr_body_set_supports(physics, hull, supports, vehicle->support_count);
    if (status == GR_ERROR_MEMORY) {
        return gr_fail_memory(error);
    }
    return status == GR_OK
               ? GR_OK
               : gr_fail(error, status, "the vehicle's springs are absurd; check its mass and settings");
}

static void read_loads(gr_vehicle *vehicle, const gr_support *results) {
    for (gr_gear *gear = vehicle->gears; gear < vehicle->gears + vehicle->gear_count; gear++) {
        for (uint32_t i = 0; i < gr_contact_count(gear); i++) {
            gear->contacts[i].load = results++->load;
        }
    }
}

static gr_body_id *find_bearer(const gr_vehicle *vehicle, gr_body_id body) {
    for (int i = 0; i < GR_MAX_BEARERS; i++) {
        if (gr_same_body(vehicle->bearers[i], body)) {
            return &vehicle->bearers[i];
        }
    }
    return NULL;
}

static bool is_near_ground(const gr_vehicle *vehicle, gr_body_id body) {
    for (const gr_gear *gear = vehicle->gears; gear < vehicle->gears + vehicle->gear_count; gear++) {
        for (uint32_t i = 0; i < gr_contact_count(gear); i++) {
            if (gr_same_body(gear->grounds[i], body)) {
                return true;
            }
        }
    }
    return false;
}

// A body is remembered for as long as it is under any wheel, so that a bounce is not a new touch.
static void note_touches(gr_vehicle *vehicle, const gr_hull_body *hull, const gr_support *results) {
    for (gr_body_id *bearer = vehicle->bearers; bearer < vehicle->bearers + GR_MAX_BEARERS; bearer++) {
        *bearer = bearer->generation && is_near_ground(vehicle, *bearer) ? *bearer : (gr_body_id){0};
    }
    gr_body_id last = {0};
    for (const gr_support *support = results; support < results + vehicle->support_count; support++) {
        if (support->load <= 0.0f || gr_same_body(support->ground, last)) {
            continue;
        }
        last = support->ground;
        gr_body_id *room = find_bearer(vehicle, last) ? NULL : find_bearer(vehicle, (gr_body_id){0});
        if (room && last.generation) {
            *room = last;
            float speed = gr_length(gr_slip_at(hull, last, support->point));
            vehicle->touches[vehicle->touch_count++] =
                (gr_vehicle_touch){last, support->point, support->normal, speed};
        }
    }
}

const gr_vehicle_touch *gr_vehicle_touches(const gr_vehicle *vehicle, uint32_t *count) {
    *count = vehicle->touch_count;
    return vehicle->touches;
}

gr_status gr_vehicle_follow(gr_vehicle *vehicle, gr_physics *physics, gr_body_id hull, float dt,
                            gr_error *error) {
    GR_TRY(gr_check_time_step(dt, error));
    vehicle->touch_count = vehicle->trail.count = 0;
    if (!gr_is_vehicle(vehicle->rig) || gr_body_island(physics, hull) != GR_NONE) {
        gr_hold_gear(vehicle);
        return GR_OK;
    }
    uint32_t count = 0;
    const gr_support *results = gr_body_supports(physics, hull, &count);
    gr_hull_body body;
    GR_TRY(read_hull(vehicle, physics, hull, &body, error));
    if (body.kinematic) {
        gr_roll_tracks(vehicle, body.pose, dt);
    } else if (count == vehicle->support_count) {
        read_loads(vehicle, results);
        note_touches(vehicle, &body, results);
        gr_load_tracks(vehicle, &body, results);
    }
    gr_step_gear(vehicle, body.pose, (gr_ground_source){cast_in_physics, &body}, dt);
    return GR_OK;
}
