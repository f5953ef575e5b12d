// Sleep. Awake bodies belong to no island: when some are ready to sleep, a union-find over this step's
// contacts and ties tells which groups are all still. So islands merge and split with no bookkeeping. A group
// that falls asleep is threaded on a list, leaves the sets that a step walks, and costs nothing until it
// wakes.
#include "physics/bodies.h"

#include "physics/solver/solver.h"

// Each group's root is its lowest index, or GR_END once the group is known to hold a moving body.
static uint32_t find_root(uint32_t *roots, uint32_t index) {
    while (index != GR_END && roots[index] != index) {
        uint32_t parent = roots[index];
        roots[index] = parent == GR_END ? GR_END : roots[parent];
        index = roots[index];
    }
    return index;
}

static void merge_groups(uint32_t *roots, uint32_t a, uint32_t b) {
    a = find_root(roots, a);
    b = find_root(roots, b);
    if (a == b) {
        return;
    }
    uint32_t low = GR_MIN(a, b);
    uint32_t high = GR_MAX(a, b);
    if (high == GR_END) {
        roots[low] = GR_END;
    } else {
        roots[high] = low;
    }
}

// B is awake. A need not be, if it is static or a kinematic body at rest, and then it joins nothing.
static void join(gr_physics *physics, uint32_t a, uint32_t b) {
    assert(gr_set_has(&physics->awake_bodies, b) && !gr_is_asleep(&physics->bodies.items[a]));
    if (gr_set_has(&physics->awake_bodies, a)) {
        merge_groups(physics->island_roots.items, a, b);
    }
}

static void join_touching_bodies(gr_physics *physics) {
    for (uint32_t i = 0; i < physics->reports.count; i++) {
        const gr_pair_report *report = &physics->reports.items[i];
        if (report->first_contact != GR_END) {
            join(physics, report->a, report->b);
        }
    }
    for (uint32_t i = 0; i < physics->ties.count; i++) {
        const gr_tie *tie = &physics->ties.items[i];
        join(physics, tie->a, tie->b);
        if (tie->keeps_awake) {
            merge_groups(physics->island_roots.items, tie->b, GR_END);
        }
    }
}

// Going from the highest index down, each body is put straight after its root, so a list ends up in order.
static void thread_islands(gr_physics *physics) {
    gr_body *bodies = physics->bodies.items;
    for (uint32_t i = physics->body_list.count; i-- > 0;) {
        uint32_t index = physics->body_list.items[i];
        uint32_t root = find_root(physics->island_roots.items, index);
        if (root == GR_END) {
            continue;
        }
        assert(root <= index && bodies[index].motion == GR_DYNAMIC);
        bodies[index].island = root;
        if (index != root) {
            bodies[index].next_in_island = bodies[root].next_in_island;
            bodies[root].next_in_island = index;
        }
        bodies[index].velocity = bodies[index].spin = bodies[index].trail = gr_splat(0.0f);
        bodies[index].rocking = 0.0f;
        physics->moves.items[gr_slot_of(physics, index) - 1].fell_asleep = true;
        gr_set_awake(physics, index, false);
    }
}

void gr_sleep_islands(gr_physics *physics) {
    const uint8_t *flags = physics->solver->flags.items;
    bool any_ready = false;
    for (uint32_t i = 0; i < physics->body_list.count; i++) {
        uint32_t index = physics->body_list.items[i];
        physics->island_roots.items[index] = GR_END;
        if (!(flags[gr_slot_of(physics, index)] & GR_READY_TO_SLEEP)) {
            continue;
        }
        if (physics->bodies.items[index].motion == GR_KINEMATIC) {
            gr_set_awake(physics, index, false);
            continue;
        }
        assert(physics->bodies.items[index].awake);
        physics->island_roots.items[index] = index;
        physics->bodies.items[index].next_in_island = GR_END;
        any_ready = true;
    }
    if (any_ready) {
        join_touching_bodies(physics);
        thread_islands(physics);
    }
}
