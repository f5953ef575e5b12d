// A joint's frames and position, from its bodies as they now stand.
#include "physics/constraints/joints.h"

gr_constraint_def gr_constraint_def_at(const gr_physics *physics, gr_constraint_type type, gr_body_id a,
                                       gr_body_id b, gr_vec3 point, gr_vec3 axis) {
    gr_constraint_def def = gr_default_constraint_def();
    gr_vec3 x = {1.0f, 0.0f, 0.0f};
    gr_transform frame = {point, gr_quat_between(x, gr_is_within(axis, 0.0f) ? x : gr_normalize(axis))};
    def.type = type;
    def.a = a;
    def.b = b;
    def.frame_a = gr_transform_relative(gr_body_transform(physics, a), frame);
    if (type == GR_CONSTRAINT_DISTANCE) {
        frame.position = gr_add(point, axis);
        def.lower = def.upper = def.spring.target = gr_length(axis);
    }
    def.frame_b = gr_transform_relative(gr_body_transform(physics, b), frame);
    return def;
}

static float twist_of(const gr_body_joint *joint, gr_quat a, gr_quat b) {
    gr_quat turn = gr_quat_mul(gr_quat_inverse(a), b);
    float angle = 2.0f * gr_atan2(turn.w < 0.0f ? -turn.x : turn.x, fabsf(turn.w));
    float turns =
        gr_counts_turns(&joint->def) ? floorf((joint->position - angle) / (2.0f * GR_PI) + 0.5f) : 0.0f;
    return angle + 2.0f * GR_PI * turns;
}

gr_status gr_constraint_measure(const gr_physics *physics, gr_constraint_id constraint,
                                gr_constraint_state *state) {
    const gr_body_joint *joint = gr_find_joint(physics, constraint);
    if (!joint) {
        return GR_ERROR_ARGUMENT;
    }
    const gr_constraint_def *def = &joint->def;
    gr_transform a = gr_transform_mul(gr_body_transform(physics, def->a), def->frame_a);
    gr_transform b = gr_transform_mul(gr_body_transform(physics, def->b), def->frame_b);
    gr_vec3 gap = gr_sub(b.position, a.position);
    gr_vec3 axis = gr_rotate(a.rotation, gr_v3(1.0f, 0.0f, 0.0f));
    gr_vec3 parting = gr_sub(gr_body_velocity_at(physics, def->b, b.position),
                             gr_body_velocity_at(physics, def->a, b.position));
    *state = (gr_constraint_state){.frame_a = a, .frame_b = b};
    if (def->type == GR_CONSTRAINT_DISTANCE) {
        state->position = gr_length(gap);
        state->speed = gr_dot(parting, gr_normalize(gap));
        state->separation = fabsf(state->position - gr_clamp(state->position, def->lower, def->upper));
    } else if (def->type == GR_CONSTRAINT_SLIDER) {
        state->position = gr_dot(gap, axis);
        state->speed = gr_dot(parting, axis);
        state->separation = gr_length(gr_cross(gap, axis));
    } else {
        state->position = twist_of(joint, a.rotation, b.rotation);
        state->speed = gr_dot(
            gr_sub(gr_body_angular_velocity(physics, def->b), gr_body_angular_velocity(physics, def->a)),
            axis);
        state->separation = gr_length(gap);
    }
    state->force = gr_joint_load(joint, false);
    state->torque = gr_joint_load(joint, true);
    return GR_OK;
}
