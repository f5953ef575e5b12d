#include "physics/save/snapshot.h"

#include "base/random.h"
#include "physics/contacts/pairs.h"

static void stream_word(gr_stream *stream, uint32_t *word) {
    bool fits = stream->offset + sizeof *word <= stream->size;
    if (stream->input) {
        *word = 0;
        for (size_t i = 0; fits && i < sizeof *word; i++) {
            *word |= (uint32_t)stream->input[stream->offset + i] << 8 * i;
        }
    } else {
        for (size_t i = 0; fits && i < sizeof *word; i++) {
            stream->output[stream->offset + i] = (uint8_t)(*word >> 8 * i);
        }
    }
    stream->offset += sizeof *word;
    stream->hash = gr_mix_bits(stream->hash + *word + 0x9e3779b97f4a7c15u);
}

static void stream_long(gr_stream *stream, uint64_t *value) {
    uint32_t low = (uint32_t)*value;
    uint32_t high = (uint32_t)(*value >> 32);
    stream_word(stream, &low);
    stream_word(stream, &high);
    *value = (uint64_t)high << 32 | low;
}

void gr_stream_count(gr_stream *stream, uint32_t *count, uint32_t most) {
    stream_word(stream, count);
    stream->malformed |= *count > most;
    *count = GR_MIN(*count, most);
}

static uint32_t stream_choice(gr_stream *stream, uint32_t value, uint32_t most) {
    gr_stream_count(stream, &value, most);
    return value;
}

static void stream_flag(gr_stream *stream, bool *flag) { *flag = stream_choice(stream, *flag, 1); }

static void stream_float_run(gr_stream *stream, void *floats, size_t size) {
    for (char *at = floats; at < (char *)floats + size; at += sizeof(float)) {
        uint32_t word;
        float value;
        memcpy(&word, at, sizeof word);
        stream_word(stream, &word);
        memcpy(at, &word, sizeof word);
        memcpy(&value, &word, sizeof value);
        stream->malformed |= !gr_finite(value);
    }
}

// Anything that is made of floats alone.
#define STREAM_FLOATS(stream, object) stream_float_run(stream, &(object), sizeof(object))

static void stream_id(gr_stream *stream, gr_body_id *id) {
    stream_word(stream, &id->index);
    stream_word(stream, &id->generation);
}

void gr_stream_head(gr_stream *stream, gr_snapshot_head *head) {
    stream_word(stream, &head->magic);
    stream_word(stream, &head->version);
    STREAM_FLOATS(stream, head->def.gravity);
    stream_word(stream, &head->def.substeps);
    stream_flag(stream, &head->def.sleep);
    stream_flag(stream, &head->def.continuous);
    STREAM_FLOATS(stream, head->dt);
    gr_stream_count(stream, &head->body_slots, GR_MAX_BODIES);
    stream_word(stream, &head->pair_slots);
    stream_word(stream, &head->event_count);
}

static void stream_shape(gr_stream *stream, gr_shape *shape) {
    shape->type = (gr_shape_type)stream_choice(stream, shape->type, GR_SHAPE_HEIGHTFIELD);
    if (shape->type == GR_SHAPE_SPHERE) {
        STREAM_FLOATS(stream, shape->sphere);
    } else if (shape->type == GR_SHAPE_CAPSULE) {
        STREAM_FLOATS(stream, shape->capsule);
    } else if (shape->type == GR_SHAPE_BOX) {
        STREAM_FLOATS(stream, shape->box);
    }
}

static void stream_body_def(gr_stream *stream, gr_body_def *def) {
    def->motion = (gr_motion)stream_choice(stream, def->motion, GR_DYNAMIC);
    stream_shape(stream, &def->shape);
    STREAM_FLOATS(stream, def->mass);
    STREAM_FLOATS(stream, def->density);
    STREAM_FLOATS(stream, def->friction);
    STREAM_FLOATS(stream, def->restitution);
    STREAM_FLOATS(stream, def->rolling_resistance);
    STREAM_FLOATS(stream, def->linear_damping);
    STREAM_FLOATS(stream, def->angular_damping);
    STREAM_FLOATS(stream, def->gravity_scale);
    stream_word(stream, &def->layers);
    stream_word(stream, &def->mask);
    stream_word(stream, &def->group);
    stream_flag(stream, &def->sensor);
    stream_flag(stream, &def->events);
    stream_flag(stream, &def->sleep);
    stream_long(stream, &def->user);
}

void gr_stream_body(gr_stream *stream, gr_body *body, bool *boxed_anew) {
    stream_word(stream, &body->generation);
    stream_flag(stream, &body->exists);
    if (!body->exists) {
        return;
    }
    stream_body_def(stream, &body->def);
    STREAM_FLOATS(stream, body->reach);
    STREAM_FLOATS(stream, body->thickness);
    STREAM_FLOATS(stream, body->position);
    STREAM_FLOATS(stream, body->center);
    STREAM_FLOATS(stream, body->rotation);
    STREAM_FLOATS(stream, body->velocity);
    STREAM_FLOATS(stream, body->spin);
    STREAM_FLOATS(stream, body->force);
    STREAM_FLOATS(stream, body->torque);
    STREAM_FLOATS(stream, body->box);
    STREAM_FLOATS(stream, body->still_time);
    STREAM_FLOATS(stream, body->first_still_speed);
    stream_flag(stream, boxed_anew);
    stream_flag(stream, &body->awake);
    if (body->def.motion == GR_DYNAMIC && !body->awake) {
        stream_word(stream, &body->island);
    }
}

void gr_stream_support(gr_stream *stream, gr_support *support) {
    stream_id(stream, &support->ground);
    size_t first = offsetof(gr_support, point);
    stream_float_run(stream, (char *)support + first, sizeof *support - first);
}

void gr_stream_pair(gr_stream *stream, gr_pair *pair) {
    stream_flag(stream, &pair->exists);
    if (!pair->exists) {
        return;
    }
    stream_word(stream, &pair->a);
    stream_word(stream, &pair->b);
    stream_flag(stream, &pair->touching);
    STREAM_FLOATS(stream, pair->offset);
    STREAM_FLOATS(stream, pair->turn);
    STREAM_FLOATS(stream, pair->slack);
    pair->cache.kind = (uint16_t)stream_choice(stream, pair->cache.kind, UINT16_MAX);
    pair->cache.index_a = (uint16_t)stream_choice(stream, pair->cache.index_a, UINT16_MAX);
    pair->cache.index_b = (uint16_t)stream_choice(stream, pair->cache.index_b, UINT16_MAX);
    STREAM_FLOATS(stream, pair->cache.separation);
}

void gr_stream_contact(gr_stream *stream, gr_contact *contact) {
    contact->point_count = stream_choice(stream, contact->point_count - 1, GR_MANIFOLD_POINTS - 1) + 1;
    contact->child_a = (int32_t)stream_choice(stream, (uint32_t)(contact->child_a + 1), INT32_MAX) - 1;
    contact->child_b = (int32_t)stream_choice(stream, (uint32_t)(contact->child_b + 1), INT32_MAX) - 1;
    stream_float_run(stream, contact, offsetof(gr_contact, a));
    stream_float_run(stream, (char *)contact + offsetof(gr_contact, points),
                     offsetof(gr_contact, child_a) - offsetof(gr_contact, points));
}

// Between steps, an event to come has no child.
void gr_stream_event(gr_stream *stream, gr_contact_event *event) {
    event->type = (gr_contact_event_type)stream_choice(stream, event->type, GR_SENSOR_BEGIN);
    stream_id(stream, &event->a);
    stream_id(stream, &event->b);
    stream_long(stream, &event->user_a);
    stream_long(stream, &event->user_b);
    STREAM_FLOATS(stream, event->point);
    STREAM_FLOATS(stream, event->normal);
    STREAM_FLOATS(stream, event->approach_speed);
    event->child_a = event->child_b = GR_NONE;
}

bool gr_stream_hash(gr_stream *stream) {
    uint64_t expected = stream->hash;
    uint64_t stored = expected;
    stream_long(stream, &stored);
    return stored == expected;
}

void gr_seal_snapshot(void *bytes, size_t size) {
    gr_stream stream = {.input = bytes, .size = size};
    for (uint32_t word = 0; stream.offset + sizeof(uint64_t) < size;) {
        stream_word(&stream, &word);
    }
    stream.input = NULL;
    stream.output = bytes;
    gr_stream_hash(&stream);
}

static void write_pair(gr_stream *stream, const gr_physics *physics, uint32_t index) {
    gr_pair pair = physics->pairs.items[index];
    gr_stream_pair(stream, &pair);
    if (!pair.exists) {
        return;
    }
    uint32_t count = gr_count_contacts(physics, &pair);
    stream_word(stream, &count);
    for (uint32_t i = pair.first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        gr_contact contact = physics->contacts.items[i];
        gr_stream_contact(stream, &contact);
    }
}

static void write_state(gr_stream *stream, const gr_physics *physics) {
    gr_snapshot_head head = {
        GR_SNAPSHOT_MAGIC,    GR_SNAPSHOT_VERSION,         physics->def, physics->dt, physics->bodies.count,
        physics->pairs.count, physics->coming_events.count};
    gr_stream_head(stream, &head);
    for (uint32_t i = 0; i < head.body_slots; i++) {
        gr_body body = physics->bodies.items[i];
        gr_stream_body(stream, &body, &(bool){gr_set_has(&physics->boxed_anew, i)});
        stream_word(stream, &body.supports.count);
        for (uint32_t j = 0; j < body.supports.count; j++) {
            gr_support support = body.supports.items[j];
            gr_stream_support(stream, &support);
        }
    }
    for (uint32_t i = 0; i < head.pair_slots; i++) {
        write_pair(stream, physics, i);
    }
    for (uint32_t i = 0; i < head.event_count; i++) {
        gr_contact_event event = physics->coming_events.items[i];
        gr_stream_event(stream, &event);
    }
}

uint64_t gr_physics_hash(const gr_physics *physics) {
    gr_stream stream = {0};
    write_state(&stream, physics);
    return stream.hash;
}

size_t gr_physics_save(const gr_physics *physics, void *bytes, size_t capacity) {
    gr_stream stream = {.output = bytes, .size = bytes ? capacity : 0};
    write_state(&stream, physics);
    gr_stream_hash(&stream);
    return stream.offset;
}
