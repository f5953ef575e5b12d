// Moves bodies and their pairs into and out of the sets that a step walks.
#include "physics/bodies.h"

void gr_set_awake(gr_physics *physics, uint32_t index, bool awake) {
    gr_body *body = &physics->bodies.items[index];
    assert(body->exists && !(awake && body->motion == GR_STATIC));
    if (body->awake == awake) {
        return;
    }
    body->awake = awake;
    gr_touch_body(physics, index);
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
    bodies[index].still_time = bodies[index].rocking = 0.0f;
    if (bodies[index].motion != GR_STATIC) {
        gr_touch_body(physics, index);
    }
    if (bodies[index].motion == GR_KINEMATIC) {
        gr_set_awake(physics, index, true);
    } else if (gr_is_asleep(&bodies[index])) {
        for (uint32_t member = bodies[index].island; member != GR_END;
             member = bodies[member].next_in_island) {
            assert(gr_is_asleep(&bodies[member]) && bodies[member].island == bodies[index].island);
            bodies[member].still_time = 0.0f;
            gr_set_awake(physics, member, true);
        }
    }
}

void gr_wake_touching(gr_physics *physics, uint32_t index) {
    const gr_body *body = &physics->bodies.items[index];
    for (uint32_t link = body->first_link; link != GR_END; link = physics->links.items[link].next) {
        // The contacts of a static body and a sleeper are not kept up to date, so every neighbour wakes.
        uint32_t other = gr_linked_body(physics, link);
        if (body->motion == GR_STATIC) {
            gr_wake_body(physics, other);
        } else if (physics->pairs.items[link / 2].first_contact != GR_END) {
            gr_wake_if_asleep(physics, other);
        }
    }
}
