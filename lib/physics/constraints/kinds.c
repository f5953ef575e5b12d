// The table of kinds of constraint.
#include "physics/constraints/constraints.h"

#include "physics/bodies.h"

const gr_constraint_kind *const gr_constraint_kinds[GR_CONSTRAINT_KINDS] = {
    [GR_SUPPORTS] = &gr_support_kind,
    [GR_BODY_JOINTS] = &gr_body_joint_kind,
};

bool gr_create_constraint_states(gr_physics *physics) {
    for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) {
        physics->constraints[kind] =
            gr_allocate(&physics->def.allocator, 1, gr_constraint_kinds[kind]->state_size);
        if (!physics->constraints[kind]) {
            return false;
        }
    }
    return true;
}

void gr_release_constraint_states(gr_physics *physics) {
    for (int kind = 0; kind < GR_CONSTRAINT_KINDS && physics->constraints[kind]; kind++) {
        gr_constraint_kinds[kind]->release(physics);
        gr_release(&physics->def.allocator, physics->constraints[kind], 1,
                   gr_constraint_kinds[kind]->state_size);
    }
}

void gr_wake_neighbours(gr_physics *physics, uint32_t body) {
    gr_wake_touching(physics, body);
    for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) {
        gr_constraint_kinds[kind]->wake_attached(physics, body);
    }
}

void gr_tell_constraints_of_change(gr_physics *physics, uint32_t body, bool destroyed) {
    for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) {
        gr_constraint_kinds[kind]->body_changed(physics, body, destroyed);
    }
}

bool gr_constraints_keep_apart(const gr_physics *physics, uint32_t a, uint32_t b) {
    for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) {
        if (gr_constraint_kinds[kind]->keeps_apart && gr_constraint_kinds[kind]->keeps_apart(physics, a, b)) {
            return true;
        }
    }
    return false;
}

void gr_finish_constraints(gr_physics *physics) {
    for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) {
        if (gr_constraint_kinds[kind]->finish) {
            gr_constraint_kinds[kind]->finish(physics);
        }
    }
}

// A body that wakes brings its own ties, so the list is made again until none does.
bool gr_list_ties(gr_physics *physics) {
    uint32_t awake_before;
    do {
        awake_before = physics->awake_bodies.count;
        physics->ties.count = 0;
        for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) {
            if (!gr_constraint_kinds[kind]->list_ties(physics)) {
                return false;
            }
        }
        for (uint32_t i = 0; i < physics->ties.count; i++) {
            gr_wake_if_asleep(physics, physics->ties.items[i].a);
            gr_wake_if_asleep(physics, physics->ties.items[i].b);
        }
    } while (physics->awake_bodies.count != awake_before);
    return true;
}
