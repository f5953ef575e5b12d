// Makes, changes, describes and destroys joints.
#include "physics/constraints/joints.h"

#include "physics/bodies.h"
#include "physics/contacts/pairs.h"

#define MAX_FREQUENCY 1e6f

// Definitions

static gr_status check_ranges(const gr_constraint_def *def, gr_error *error) {
    const struct {
        const char *name;
        float value, low, high;
    } ranges[] = {
        {"lower limit", def->lower, -GR_NO_LIMIT, def->upper},
        {"upper limit", def->upper, def->type == GR_CONSTRAINT_DISTANCE ? 0.0f : -GR_NO_LIMIT, GR_NO_LIMIT},
        {"swing limit", def->swing, 0.0f, GR_NO_LIMIT},
        {"motor speed", def->motor.speed, -GR_MAX_SPEED, GR_MAX_SPEED},
        {"motor force", def->motor.max_force, 0.0f, GR_MAX_FORCE},
        {"spring target", def->spring.target, -GR_MAX_COORDINATE, GR_MAX_COORDINATE},
        {"spring stiffness", def->spring.stiffness, 0.0f, GR_MAX_FORCE},
        {"spring damping", def->spring.damping, 0.0f, GR_MAX_FORCE},
        {"spring frequency", def->spring.frequency, 0.0f, MAX_FREQUENCY},
        {"spring damping ratio", def->spring.damping_ratio, 0.0f, MAX_FREQUENCY},
        {"breaking force", def->break_force, 0.0f, GR_MAX_FORCE},
        {"breaking torque", def->break_torque, 0.0f, GR_MAX_FORCE},
    };
    for (size_t i = 0; i < GR_COUNT(ranges); i++) {
        if (!gr_in_range(ranges[i].value, ranges[i].low, ranges[i].high)) {
            return gr_fail(error, GR_ERROR_ARGUMENT, "a constraint's %s is %g; give one from %g to %g",
                           ranges[i].name, (double)ranges[i].value, (double)ranges[i].low,
                           (double)ranges[i].high);
        }
    }
    return GR_OK;
}

static bool is_driven(const gr_constraint_def *def) {
    return gr_has_limits(def) || gr_has_spring(def) || def->motor.max_force > 0.0f;
}

// An infinite value is as good as the largest. NaN stays, to be refused.
static void cap(float *value, float most) {
    *value = fabsf(*value) > most ? copysignf(most, *value) : *value;
}

gr_status gr_complete_constraint_def(const gr_physics *physics, gr_constraint_def *def, gr_error *error) {
    if ((uint32_t)def->type > GR_CONSTRAINT_DISTANCE) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "a constraint's type is unknown; make it a ball, hinge, slider, fixed or distance");
    }
    if ((def->a.generation && !gr_find_body(physics, def->a)) ||
        (def->b.generation && !gr_find_body(physics, def->b))) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "a constraint's body no longer exists");
    }
    if (gr_same_body(def->a, def->b) || (!def->a.generation && !def->b.generation)) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "a constraint joins a body to itself; give two bodies, or one and a zeroed id");
    }
    if (!gr_is_sane_transform(def->frame_a) || !gr_is_sane_transform(def->frame_b)) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "a constraint's frame is impossible; give a unit rotation, and a position within %g m",
                       (double)GR_MAX_COORDINATE);
    }
    cap(&def->lower, GR_NO_LIMIT);
    cap(&def->upper, GR_NO_LIMIT);
    cap(&def->swing, GR_NO_LIMIT);
    cap(&def->motor.max_force, GR_MAX_FORCE);
    cap(&def->break_force, GR_MAX_FORCE);
    cap(&def->break_torque, GR_MAX_FORCE);
    GR_TRY(check_ranges(def, error));
    if (def->type == GR_CONSTRAINT_FIXED && is_driven(def)) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "a fixed constraint has no limit, motor or spring; use a ball for a springy one");
    }
    if (def->type != GR_CONSTRAINT_BALL && def->swing < GR_NO_LIMIT) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "only a ball has a swing limit; use `lower` and `upper`");
    }
    return GR_OK;
}

// The pool, and each body's list

bool gr_reserve_joint(gr_physics *physics, uint32_t index) {
    const gr_allocator *allocator = &physics->def.allocator;
    gr_body_joints *joints = gr_joints_of(physics);
    return gr_array_reserve(allocator, &joints->items, index + 1) &&
           gr_array_reserve(allocator, &joints->links, 2 * (index + 1)) &&
           gr_set_reserve(allocator, &joints->free, index) &&
           gr_set_reserve(allocator, &joints->awake, index) &&
           gr_set_reserve(allocator, &joints->jointed_bodies, physics->bodies.count) &&
           gr_array_reserve(allocator, &joints->first_links, physics->bodies.count);
}

void gr_classify_joint(const gr_physics *physics, gr_body_joint *joint) {
    const gr_constraint_def *def = &joint->def;
    bool driven = def->type == GR_CONSTRAINT_DISTANCE ? def->lower < def->upper : is_driven(def);
    joint->variant = (uint8_t)(def->type | (driven ? GR_JOINT_DRIVEN : 0));
    joint->motorized = driven && def->motor.speed != 0.0f && def->motor.max_force > 0.0f;
    for (int side = 0; side < 2; side++) {
        joint->masses[side] = gr_jointed_body(physics, joint, side)->def.mass.mass;
        joint->variant |= (uint8_t)(joint->masses[side] > 0.0f ? GR_JOINT_A_MOVES << side : 0);
    }
}

void gr_link_joint(gr_physics *physics, uint32_t index) {
    gr_body_joints *joints = gr_joints_of(physics);
    gr_body_joint *joint = &joints->items.items[index];
    for (uint32_t side = 0; side < 2; side++) {
        gr_body_id id = side ? joint->def.b : joint->def.a;
        joint->bodies[side] = id.generation ? id.index : GR_END;
        if (!id.generation) {
            continue;
        }
        joints->links.items[2 * index + side] = (gr_link){GR_END, gr_first_joint_link(joints, id.index)};
        if (joints->links.items[2 * index + side].next != GR_END) {
            gr_joint_link(joints, joints->links.items[2 * index + side].next)->previous = 2 * index + side;
        }
        joints->first_links.items[id.index] = 2 * index + side;
        gr_set_add(&joints->jointed_bodies, id.index);
        physics->bodies.items[id.index].jointed = true;
    }
    gr_classify_joint(physics, joint);
}

void gr_unlink_joint(gr_physics *physics, uint32_t index) {
    gr_body_joints *joints = gr_joints_of(physics);
    const gr_body_joint *joint = &joints->items.items[index];
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t body = joint->bodies[side];
        gr_link gone = joints->links.items[2 * index + side];
        if (body == GR_END) {
            continue;
        }
        if (gone.next != GR_END) {
            gr_joint_link(joints, gone.next)->previous = gone.previous;
        }
        if (gone.previous != GR_END) {
            gr_joint_link(joints, gone.previous)->next = gone.next;
            continue;
        }
        assert(joints->first_links.items[body] == 2 * index + side);
        joints->first_links.items[body] = gone.next;
        if (gone.next == GR_END) {
            gr_set_remove(&joints->jointed_bodies, body);
            physics->bodies.items[body].jointed = false;
        }
    }
}

static void wake_bodies(gr_physics *physics, const gr_body_joint *joint) {
    for (int side = 0; side < 2; side++) {
        if (gr_jointed_body(physics, joint, side)->motion == GR_DYNAMIC) {
            gr_wake_body(physics, joint->bodies[side]);
        }
    }
}

// Ends the pair of two bodies that may no longer collide, or has the next step look for that of two that may.
static void update_pair(gr_physics *physics, const gr_body_joint *joint, bool may_collide) {
    if (joint->bodies[0] == GR_END || joint->bodies[1] == GR_END) {
        return;
    }
    // A static body may have very many pairs.
    int side = gr_jointed_body(physics, joint, 1)->motion != GR_STATIC;
    const gr_body *body = gr_jointed_body(physics, joint, side);
    if (may_collide && body->shape_type != GR_SHAPE_NONE) {
        gr_touch_body(physics, joint->bodies[side]);
        gr_mark_new_box(physics, joint->bodies[side]);
    }
    for (uint32_t link = body->first_link; !may_collide && link != GR_END;
         link = physics->links.items[link].next) {
        if (gr_linked_body(physics, link) == joint->bodies[!side]) {
            gr_destroy_pair(physics, link / 2);
            return;
        }
    }
}

void gr_destroy_joint(gr_physics *physics, uint32_t index) {
    gr_body_joints *joints = gr_joints_of(physics);
    gr_body_joint *joint = &joints->items.items[index];
    assert(joint->exists);
    gr_touch_joint(physics, index);
    wake_bodies(physics, joint);
    gr_unlink_joint(physics, index);
    if (!joint->def.collide) {
        update_pair(physics, joint, true);
    }
    *joint = (gr_body_joint){.generation = joint->generation};
    gr_set_add(&joints->free, index);
}

// The public calls

gr_status gr_constraint_create(gr_physics *physics, const gr_constraint_def *def,
                               gr_constraint_id *constraint, gr_error *error) {
    gr_body_joints *joints = gr_joints_of(physics);
    *constraint = (gr_constraint_id){0};
    gr_constraint_def full = def ? *def : gr_default_constraint_def();
    GR_TRY(gr_complete_constraint_def(physics, &full, error));
    uint32_t index = joints->free.count ? gr_set_lowest(&joints->free) : joints->items.count;
    if (index >= GR_MAX_CONSTRAINTS) {
        return gr_fail(error, GR_ERROR_LIMIT, "there are %d constraints already, which is the limit",
                       GR_MAX_CONSTRAINTS);
    }
    if (!gr_reserve_joint(physics, index)) {
        return gr_fail_memory(error);
    }
    gr_set_remove(&joints->free, index);
    joints->items.count = GR_MAX(joints->items.count, index + 1);

    gr_body_joint *joint = &joints->items.items[index];
    *joint = (gr_body_joint){.generation = GR_MAX(joint->generation + 1, 1), .exists = true, .def = full};
    // Of a hinge's angles that are whole turns apart, it starts at the one nearest to its limits' middle.
    joint->position = full.upper - full.lower < 2.0f * GR_PI ? 0.5f * (full.lower + full.upper) : 0.0f;
    gr_touch_joint(physics, index);
    gr_link_joint(physics, index);
    wake_bodies(physics, joint);
    if (!full.collide) {
        update_pair(physics, joint, false);
    }
    *constraint = (gr_constraint_id){index, joint->generation};
    return GR_OK;
}

gr_status gr_constraint_destroy(gr_physics *physics, gr_constraint_id constraint) {
    if (!gr_find_joint(physics, constraint)) {
        return GR_ERROR_ARGUMENT;
    }
    gr_destroy_joint(physics, constraint.index);
    return GR_OK;
}

bool gr_constraint_exists(const gr_physics *physics, gr_constraint_id constraint) {
    return gr_find_joint(physics, constraint);
}

bool gr_physics_next_constraint(const gr_physics *physics, gr_constraint_id *constraint) {
    const gr_body_joints *joints = gr_joints_of(physics);
    uint32_t index = constraint->generation ? constraint->index + 1 : 0;
    while (index < joints->items.count && !joints->items.items[index].exists) {
        index++;
    }
    bool found = index < joints->items.count;
    *constraint =
        found ? (gr_constraint_id){index, joints->items.items[index].generation} : (gr_constraint_id){0};
    return found;
}

gr_status gr_constraint_definition(const gr_physics *physics, gr_constraint_id constraint,
                                   gr_constraint_def *def) {
    const gr_body_joint *joint = gr_find_joint(physics, constraint);
    if (!joint) {
        return GR_ERROR_ARGUMENT;
    }
    *def = joint->def;
    return GR_OK;
}

gr_status gr_constraint_redefine(gr_physics *physics, gr_constraint_id constraint,
                                 const gr_constraint_def *def, gr_error *error) {
    gr_body_joint *joint = gr_find_joint(physics, constraint);
    if (!joint) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the constraint no longer exists");
    }
    gr_constraint_def full = def ? *def : gr_default_constraint_def();
    GR_TRY(gr_complete_constraint_def(physics, &full, error));
    if (full.type != joint->def.type || !gr_same_body(full.a, joint->def.a) ||
        !gr_same_body(full.b, joint->def.b)) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "a constraint keeps its type and its bodies; make a new one");
    }
    wake_bodies(physics, joint);
    if (full.collide != joint->def.collide) {
        update_pair(physics, joint, full.collide);
    }
    gr_touch_joint(physics, constraint.index);
    joint->def = full;
    gr_classify_joint(physics, joint);
    return GR_OK;
}

gr_status gr_constraint_set_motor(gr_physics *physics, gr_constraint_id constraint,
                                  gr_constraint_motor motor) {
    gr_constraint_def def;
    GR_TRY(gr_constraint_definition(physics, constraint, &def));
    if (motor.speed == def.motor.speed && motor.max_force == def.motor.max_force) {
        return GR_OK;
    }
    def.motor = motor;
    return gr_constraint_redefine(physics, constraint, &def, NULL);
}

const gr_constraint_break *gr_physics_breaks(const gr_physics *physics, uint32_t *count) {
    *count = gr_joints_of(physics)->breaks.count;
    return gr_joints_of(physics)->breaks.items;
}
