#include "physics/save/snapshot.h"

#include "physics/contacts/pairs.h"

void gr_stream_settings(gr_stream *stream, gr_physics_def *def, float *dt) {
    GR_STREAM_FLOATS(stream, def->gravity);
    gr_stream_word(stream, &def->substeps);
    gr_stream_flag(stream, &def->sleep);
    gr_stream_flag(stream, &def->continuous);
    GR_STREAM_FLOATS(stream, *dt);
}

static void stream_shape(gr_stream *stream, gr_shape *shape) {
    shape->type = (gr_shape_type)gr_stream_choice(stream, shape->type, GR_SHAPE_POSED_MESH);
    if (shape->type == GR_SHAPE_SPHERE) {
        GR_STREAM_FLOATS(stream, shape->sphere);
    } else if (shape->type == GR_SHAPE_CAPSULE) {
        GR_STREAM_FLOATS(stream, shape->capsule);
    } else if (shape->type == GR_SHAPE_BOX) {
        GR_STREAM_FLOATS(stream, shape->box);
    }
}

static void stream_body_def(gr_stream *stream, gr_body_def *def) {
    def->motion = (gr_motion)gr_stream_choice(stream, def->motion, GR_DYNAMIC);
    stream_shape(stream, &def->shape);
    GR_STREAM_FLOATS(stream, def->mass);
    GR_STREAM_FLOATS(stream, def->density);
    GR_STREAM_FLOATS(stream, def->friction);
    GR_STREAM_FLOATS(stream, def->restitution);
    GR_STREAM_FLOATS(stream, def->rolling_resistance);
    GR_STREAM_FLOATS(stream, def->linear_damping);
    GR_STREAM_FLOATS(stream, def->angular_damping);
    GR_STREAM_FLOATS(stream, def->gravity_scale);
    gr_stream_word(stream, &def->layers);
    gr_stream_word(stream, &def->mask);
    gr_stream_word(stream, &def->group);
    gr_stream_flag(stream, &def->sensor);
    gr_stream_flag(stream, &def->events);
    gr_stream_flag(stream, &def->sleep);
    gr_stream_long(stream, &def->user);
    GR_STREAM_FLOATS(stream, def->strength);
    GR_STREAM_FLOATS(stream, def->yield_speed);
    gr_stream_long(stream, &def->yields_to);
}

void gr_stream_body(gr_stream *stream, gr_body *body, bool *has_new_box) {
    gr_stream_word(stream, &body->generation);
    gr_stream_flag(stream, &body->exists);
    if (!body->exists) {
        return;
    }
    stream_body_def(stream, &body->def);
    GR_STREAM_FLOATS(stream, body->reach);
    GR_STREAM_FLOATS(stream, body->thickness);
    GR_STREAM_FLOATS(stream, body->position);
    GR_STREAM_FLOATS(stream, body->center);
    GR_STREAM_FLOATS(stream, body->rotation);
    GR_STREAM_FLOATS(stream, body->velocity);
    GR_STREAM_FLOATS(stream, body->spin);
    GR_STREAM_FLOATS(stream, body->force);
    GR_STREAM_FLOATS(stream, body->torque);
    GR_STREAM_FLOATS(stream, body->braced_mass);
    GR_STREAM_FLOATS(stream, body->trail);
    GR_STREAM_FLOATS(stream, body->lean);
    GR_STREAM_FLOATS(stream, body->box);
    GR_STREAM_FLOATS(stream, body->box_room);
    GR_STREAM_FLOATS(stream, body->still_time);
    GR_STREAM_FLOATS(stream, body->first_still_speed);
    GR_STREAM_FLOATS(stream, body->rocking);
    gr_stream_flag(stream, has_new_box);
    gr_stream_flag(stream, &body->awake);
    if (body->def.motion == GR_DYNAMIC && !body->awake) {
        gr_stream_word(stream, &body->island);
    }
}

void gr_stream_pair(gr_stream *stream, gr_pair *pair) {
    gr_stream_flag(stream, &pair->exists);
    if (!pair->exists) {
        return;
    }
    gr_stream_word(stream, &pair->a);
    gr_stream_word(stream, &pair->b);
    gr_stream_flag(stream, &pair->touching);
    GR_STREAM_FLOATS(stream, pair->offset);
    GR_STREAM_FLOATS(stream, pair->turn);
    GR_STREAM_FLOATS(stream, pair->slack);
    pair->cache.kind = (uint16_t)gr_stream_choice(stream, pair->cache.kind, UINT16_MAX);
    pair->cache.index_a = (uint16_t)gr_stream_choice(stream, pair->cache.index_a, UINT16_MAX);
    pair->cache.index_b = (uint16_t)gr_stream_choice(stream, pair->cache.index_b, UINT16_MAX);
    GR_STREAM_FLOATS(stream, pair->cache.separation);
}

void gr_stream_contact(gr_stream *stream, gr_contact *contact) {
    contact->point_count = gr_stream_choice(stream, contact->point_count - 1, GR_MANIFOLD_POINTS - 1) + 1;
    contact->child_a = (int32_t)gr_stream_choice(stream, (uint32_t)(contact->child_a + 1), INT32_MAX) - 1;
    contact->child_b = (int32_t)gr_stream_choice(stream, (uint32_t)(contact->child_b + 1), INT32_MAX) - 1;
    gr_stream_floats(stream, contact, offsetof(gr_contact, a));
    gr_stream_floats(stream, (char *)contact + offsetof(gr_contact, points),
                     offsetof(gr_contact, child_a) - offsetof(gr_contact, points));
}

// Between steps, an event to come has no child.
void gr_stream_event(gr_stream *stream, gr_contact_event *event) {
    event->type = (gr_contact_event_type)gr_stream_choice(stream, event->type, GR_SENSOR_BEGIN);
    gr_stream_id(stream, &event->a);
    gr_stream_id(stream, &event->b);
    gr_stream_long(stream, &event->user_a);
    gr_stream_long(stream, &event->user_b);
    GR_STREAM_FLOATS(stream, event->point);
    GR_STREAM_FLOATS(stream, event->normal);
    GR_STREAM_FLOATS(stream, event->approach_speed);
    event->child_a = event->child_b = GR_NONE;
}

void gr_seal_snapshot(void *bytes, size_t size) {
    gr_stream stream = {.input = bytes, .size = size, .hashed = true};
    for (uint32_t word = 0; stream.offset + sizeof(uint64_t) < size;) {
        gr_stream_word(&stream, &word);
    }
    stream.input = NULL;
    stream.output = bytes;
    gr_stream_hash(&stream);
}

void gr_write_body(const gr_physics *physics, uint32_t index, gr_stream *stream) {
    gr_body body = physics->bodies.items[index];
    gr_stream_body(stream, &body, &(bool){gr_set_has(&physics->new_boxes, index)});
}

void gr_write_pair(const gr_physics *physics, uint32_t index, gr_stream *stream) {
    gr_pair pair = physics->pairs.items[index];
    gr_stream_pair(stream, &pair);
    if (!pair.exists) {
        return;
    }
    uint32_t count = gr_count_contacts(physics, &pair);
    gr_stream_word(stream, &count);
    for (uint32_t i = pair.first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        gr_contact contact = physics->contacts.items[i];
        gr_stream_contact(stream, &contact);
    }
}

void gr_write_settings_and_events(const gr_physics *physics, gr_stream *stream) {
    gr_physics_def def = physics->def;
    gr_stream_settings(stream, &def, &(float){physics->dt});
    gr_stream_word(stream, &(uint32_t){physics->coming_events.count});
    for (uint32_t i = 0; i < physics->coming_events.count; i++) {
        gr_contact_event event = physics->coming_events.items[i];
        gr_stream_event(stream, &event);
    }
}
