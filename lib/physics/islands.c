// Sleep. Awake bodies belong to no island: when some are ready to sleep, a union-find over this step's
// contacts tells which groups are still as a whole. So islands merge and split with no bookkeeping. A group
// that falls asleep is threaded on a list, leaves the sets that a step walks, and costs nothing until it
// wakes.
#include "physics/bodies.h"

#include "physics/constraints/supports.h"
#include "physics/solver/solver.h"

void gr_set_awake(gr_physics *physics, uint32_t index, bool awake) {
    gr_body *body = &physics->bodies.items[index];
    if (body->awake == awake) {
        return;
    }
    body->awake = awake;
    if (awake) {
        gr_set_add(&physics->awake_bodies, index);
        physics->awake_dynamic_count += body->motion == GR_DYNAMIC;
        gr_note_extent(physics, index);
    } else {
        gr_set_remove(&physics->awake_bodies, index);
        physics->awake_dynamic_count -= body->motion == GR_DYNAMIC;
        physics->regions.body_slots.items[index] = (gr_body_slot){0};
    }
    for (uint32_t link = body->first_link; link != GR_END; link = physics->links.items[link].next) {
        if (awake) {
            gr_set_add(&physics->awake_pairs, link / 2);
        } else if (!physics->bodies.items[gr_linked_body(physics, link)].awake) {
            gr_set_remove(&physics->awake_pairs, link / 2);
        }
    }
}

void gr_wake_body(gr_physics *physics, uint32_t index) {
    gr_body *bodies = physics->bodies.items;
    bodies[index].still_time = 0.0f;
    if (bodies[index].motion == GR_KINEMATIC) {
        gr_set_awake(physics, index, true);
    } else if (gr_is_asleep(&bodies[index])) {
        for (uint32_t member = bodies[index].island; member != GR_END;
             member = bodies[member].next_in_island) {
            bodies[member].still_time = 0.0f;
            gr_set_awake(physics, member, true);
        }
    }
}

static void wake_if_asleep(gr_physics *physics, uint32_t index) {
    if (gr_is_asleep(&physics->bodies.items[index])) {
        gr_wake_body(physics, index);
    }
}

void gr_wake_neighbours(gr_physics *physics, uint32_t index) {
    const gr_body *body = &physics->bodies.items[index];
    for (uint32_t link = body->first_link; link != GR_END; link = physics->links.items[link].next) {
        // A pair whose bodies are both at rest is not looked at, so a static body wakes all that are near.
        uint32_t other = gr_linked_body(physics, link);
        if (body->motion == GR_STATIC) {
            gr_wake_body(physics, other);
        } else if (physics->pairs.items[link / 2].first_contact != GR_END) {
            wake_if_asleep(physics, other);
        }
    }
    const gr_index_set *supported = &physics->supported_bodies;
    for (uint32_t i = body->carries ? gr_set_next(supported, 0) : GR_END; i != GR_END;
         i = gr_set_next(supported, i + 1)) {
        const gr_body *rider = &physics->bodies.items[i];
        for (uint32_t j = rider->grounds.begin; j < rider->grounds.end; j++) {
            if (gr_same_body(rider->supports.items[j].ground, gr_id_of_body(physics, index))) {
                wake_if_asleep(physics, i);
            }
        }
    }
}

// Each group's root is its lowest index, or GR_END once the group is known to hold a restless body.
static uint32_t find_root(uint32_t *roots, uint32_t index) {
    while (index != GR_END && roots[index] != index) {
        uint32_t parent = roots[index];
        roots[index] = parent == GR_END ? GR_END : roots[parent];
        index = roots[index];
    }
    return index;
}

static void join(gr_physics *physics, uint32_t a, uint32_t b) {
    // The roots of bodies that are not awake mean nothing.
    if (!gr_set_has(&physics->awake_bodies, a)) {
        return;
    }
    uint32_t *roots = physics->island_roots.items;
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

static void join_touching_bodies(gr_physics *physics) {
    for (uint32_t i = 0; i < physics->reports.count; i++) {
        const gr_pair_report *report = &physics->reports.items[i];
        if (report->first_contact != GR_END) {
            join(physics, report->a, report->b);
        }
    }
    for (uint32_t i = 0; i < physics->solver->support_groups.count * GR_SUPPORT_LANES; i++) {
        uint32_t index =
            physics->solver->support_groups.items[i / GR_SUPPORT_LANES].bodies[i % GR_SUPPORT_LANES];
        const gr_body *body = &physics->bodies.items[index];
        for (uint32_t j = body->grounds.begin; j < body->grounds.end; j++) {
            if (gr_find_body(physics, body->supports.items[j].ground)) {
                join(physics, body->supports.items[j].ground.index, index);
            }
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
        bodies[index].island = root;
        if (index != root) {
            bodies[index].next_in_island = bodies[root].next_in_island;
            bodies[root].next_in_island = index;
        }
        bodies[index].velocity = bodies[index].spin = gr_splat(0.0f);
        physics->moves.items[gr_slot_of(physics, index) - 1].fell_asleep = true;
        gr_set_awake(physics, index, false);
    }
}

void gr_sleep_islands(gr_physics *physics) {
    const uint8_t *outcomes = physics->solver->outcomes.items;
    bool any_ready = false;
    for (uint32_t i = 0; i < physics->body_list.count; i++) {
        uint32_t index = physics->body_list.items[i];
        physics->island_roots.items[index] = GR_END;
        if (!(outcomes[gr_slot_of(physics, index)] & GR_READY_TO_SLEEP)) {
            continue;
        }
        if (physics->bodies.items[index].motion == GR_KINEMATIC) {
            gr_set_awake(physics, index, false);
            continue;
        }
        physics->island_roots.items[index] = index;
        physics->bodies.items[index].next_in_island = GR_END;
        any_ready = true;
    }
    if (any_ready) {
        join_touching_bodies(physics);
        thread_islands(physics);
    }
}
