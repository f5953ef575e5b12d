// Reads a body's state, and pushes it about.
#include "physics/bodies.h"

#include "physics/constraints/constraints.h"

// What a stale id reads as.
static const gr_body no_body = {.rotation = {.w = 1.0f}};

static const gr_body *body_or_none(const gr_physics *physics, gr_body_id id) {
    const gr_body *body = gr_find_body(physics, id);
    return body ? body : &no_body;
}

bool gr_body_exists(const gr_physics *physics, gr_body_id body) { return gr_find_body(physics, body); }

gr_status gr_body_definition(const gr_physics *physics, gr_body_id body, gr_body_def *def) {
    const gr_body *found = gr_find_body(physics, body);
    if (!found) {
        return GR_ERROR_ARGUMENT;
    }
    *def = found->def;
    def->shape = gr_given_shape(found);
    return GR_OK;
}

uint64_t gr_body_user(const gr_physics *physics, gr_body_id body) {
    return body_or_none(physics, body)->def.user;
}

gr_transform gr_body_transform(const gr_physics *physics, gr_body_id body) {
    return gr_transform_of_body(body_or_none(physics, body));
}

gr_vec3 gr_body_center(const gr_physics *physics, gr_body_id body) {
    return body_or_none(physics, body)->center;
}

gr_vec3 gr_body_velocity(const gr_physics *physics, gr_body_id body) {
    return body_or_none(physics, body)->velocity;
}

gr_vec3 gr_body_angular_velocity(const gr_physics *physics, gr_body_id body) {
    return body_or_none(physics, body)->spin;
}

gr_vec3 gr_body_velocity_at(const gr_physics *physics, gr_body_id body, gr_vec3 point) {
    return gr_velocity_at(body_or_none(physics, body), point);
}

bool gr_body_is_awake(const gr_physics *physics, gr_body_id body) {
    return body_or_none(physics, body)->awake;
}

int32_t gr_body_island(const gr_physics *physics, gr_body_id body) {
    const gr_body *found = body_or_none(physics, body);
    return gr_is_asleep(found) ? (int32_t)found->island : GR_NONE;
}

gr_status gr_body_wake(gr_physics *physics, gr_body_id body) {
    if (!gr_find_body(physics, body)) {
        return GR_ERROR_ARGUMENT;
    }
    gr_wake_body(physics, body.index);
    return GR_OK;
}

gr_status gr_body_set_velocity(gr_physics *physics, gr_body_id body, gr_vec3 linear, gr_vec3 angular) {
    gr_body *found = gr_find_body(physics, body);
    if (!found || !gr_is_within(linear, GR_MAX_SPEED) || !gr_is_within(angular, GR_MAX_SPEED)) {
        return GR_ERROR_ARGUMENT;
    }
    if (found->motion == GR_STATIC) {
        return GR_OK;
    }
    gr_touch_body(physics, body.index);
    found->velocity = linear;
    found->spin = angular;
    if (found->motion == GR_KINEMATIC && !found->awake) {
        if (gr_is_within(linear, 0.0f) && gr_is_within(angular, 0.0f)) {
            return GR_OK;
        }
        gr_wake_neighbours(physics, body.index);
    }
    gr_wake_body(physics, body.index);
    return GR_OK;
}

static gr_status add_load(gr_physics *physics, gr_body_id id, gr_vec3 force, gr_vec3 torque) {
    gr_body *body = gr_find_body(physics, id);
    if (!body || !gr_finite3(force) || !gr_finite3(torque)) {
        return GR_ERROR_ARGUMENT;
    }
    if (body->motion != GR_DYNAMIC) {
        return GR_OK;
    }
    force = gr_add(body->force, force);
    torque = gr_add(body->torque, torque);
    if (!gr_is_within(gr_scale(force, body->inverse_mass), GR_MAX_ACCELERATION) ||
        !gr_is_within(torque, GR_MAX_FORCE)) {
        return GR_ERROR_ARGUMENT;
    }
    body->force = force;
    body->torque = torque;
    gr_wake_body(physics, id.index);
    return GR_OK;
}

static gr_vec3 moment_about_center(const gr_physics *physics, gr_body_id id, gr_vec3 vector, gr_vec3 point) {
    if (!gr_is_within(point, GR_MAX_COORDINATE)) {
        return gr_splat(NAN);
    }
    return gr_cross(gr_sub(point, gr_body_center(physics, id)), vector);
}

gr_status gr_body_add_force(gr_physics *physics, gr_body_id body, gr_vec3 force, gr_vec3 point) {
    return add_load(physics, body, force, moment_about_center(physics, body, force, point));
}

gr_status gr_body_add_torque(gr_physics *physics, gr_body_id body, gr_vec3 torque) {
    return add_load(physics, body, gr_splat(0.0f), torque);
}

static gr_status add_impulses(gr_physics *physics, gr_body_id id, gr_vec3 linear, gr_vec3 angular) {
    const gr_body *body = gr_find_body(physics, id);
    if (!body || !gr_finite3(linear) || !gr_finite3(angular)) {
        return GR_ERROR_ARGUMENT;
    }
    if (body->motion != GR_DYNAMIC) {
        return GR_OK;
    }
    gr_vec3 local = gr_mul(gr_mul(gr_unrotate(body->principal, angular), body->inverse_root_inertia),
                           body->inverse_root_inertia);
    return gr_body_set_velocity(physics, id, gr_add_scaled(body->velocity, linear, body->inverse_mass),
                                gr_add(body->spin, gr_rotate(body->principal, local)));
}

gr_status gr_body_add_impulse(gr_physics *physics, gr_body_id body, gr_vec3 impulse, gr_vec3 point) {
    return add_impulses(physics, body, impulse, moment_about_center(physics, body, impulse, point));
}

gr_status gr_body_add_angular_impulse(gr_physics *physics, gr_body_id body, gr_vec3 impulse) {
    return add_impulses(physics, body, gr_splat(0.0f), impulse);
}
