#include "formats/pack/record_reader.h"

typedef struct cursor {
    gr_record_reader *reader;
    const uint8_t *section;
    const uint8_t *at, *end; // within the innermost record
    uint32_t depth;
    gr_error *error;
} cursor;

static gr_status read_record(cursor *c, const gr_record *record, uint8_t *object);

static gr_status take(cursor *c, uint64_t size, const uint8_t **bytes) {
    if (size > (size_t)(c->end - c->at)) {
        return gr_fail(c->error, GR_ERROR_INPUT, "it runs past the end of its record");
    }
    *bytes = c->at;
    c->at += size;
    return GR_OK;
}

static gr_status take_into(cursor *c, size_t size, void *into) {
    const uint8_t *bytes = NULL;
    GR_TRY(take(c, size, &bytes));
    memcpy(into, bytes, size);
    return GR_OK;
}

static void set_pointer(uint8_t *member, const void *pointer) { memcpy(member, &pointer, sizeof pointer); }

static gr_status check_range(cursor *c, double value, double min, double max) {
    if (value >= min && value <= max) {
        return GR_OK;
    }
    return gr_fail(c->error, GR_ERROR_INPUT, "%.9g is not between %.9g and %.9g", value, min, max);
}

static gr_status read_numbers(cursor *c, const gr_field *field, uint8_t *member) {
    GR_TRY(take_into(c, field->size, member));
    double max = field->kind == GR_FIELD_INDICES ? c->reader->counts[field->scope] - 1.0 : (double)field->max;
    for (size_t at = 0; at < field->size; at += field->kind == GR_FIELD_BYTES ? 1 : 4) {
        double value = member[at];
        if (field->kind == GR_FIELD_INTEGERS || field->kind == GR_FIELD_INDICES) {
            value = (int32_t)gr_u32_at(member, at);
        } else if (field->kind != GR_FIELD_BYTES) {
            float single;
            memcpy(&single, member + at, sizeof single);
            value = (double)single;
        }
        GR_TRY(check_range(c, value, (double)field->min, max));
    }
    return GR_OK;
}

static gr_status read_rotation(cursor *c, const gr_field *field, gr_quat *rotation) {
    GR_TRY(read_numbers(c, field, (uint8_t *)rotation));
    return gr_quat_is_unit(*rotation) ? GR_OK : gr_fail(c->error, GR_ERROR_INPUT, "it is not of unit length");
}

static gr_status read_double(cursor *c, double *number) {
    GR_TRY(take_into(c, sizeof *number, number));
    return check_range(c, *number, -DBL_MAX, DBL_MAX);
}

static gr_status read_text(cursor *c, uint8_t *member) {
    const uint8_t *nul = memchr(c->at, 0, (size_t)(c->end - c->at));
    if (!nul) {
        return gr_fail(c->error, GR_ERROR_INPUT, "the text has no end");
    }
    set_pointer(member, c->at);
    c->at = nul + 1;
    return GR_OK;
}

static gr_status read_presence(cursor *c, const gr_field *field, uint8_t *present) {
    if (field->optional) {
        GR_TRY(take_into(c, 1, present));
    }
    return check_range(c, *present, 0, 1);
}

static gr_status skip_record(cursor *c) {
    uint32_t size = 0;
    const uint8_t *bytes = NULL;
    GR_TRY(take_into(c, sizeof size, &size));
    return take(c, size, &bytes);
}

static gr_status read_pointer(cursor *c, const gr_field *field, uint8_t *member) {
    uint8_t present = 1;
    GR_TRY(read_presence(c, field, &present));
    if (!present) {
        return GR_OK;
    }
    const gr_record *record = field->record;
    if (field->kind == GR_FIELD_EFFECTS) {
        if (!c->reader->effects) {
            return skip_record(c);
        }
        record = c->reader->effects->of[field->scope];
    }
    uint8_t *object = gr_arena_allocate(c->reader->arena, 1, record->size);
    set_pointer(member, object);
    return read_record(c, record, object);
}

static gr_status read_list(cursor *c, const gr_field *field, uint8_t *object) {
    uint32_t count = 0;
    GR_TRY(take_into(c, sizeof count, &count));
    if (count > (double)field->max) {
        return gr_fail(c->error, GR_ERROR_LIMIT, "it has %u items, and the limit is %.0f", count,
                       (double)field->max);
    }
    // No item is shorter than 6 bytes, which bounds the memory that a short section can ask for.
    GR_TRY(check_range(c, count, (double)field->min, (double)(c->end - c->at) / 6));
    uint8_t *items = count ? gr_arena_allocate(c->reader->arena, count, field->record->size) : NULL;
    set_pointer(object + field->offset, items);
    memcpy(object + field->count_offset, &count, sizeof count);
    c->reader->counts[field->scope] = count;
    for (uint32_t i = 0; i < count; i++) {
        gr_status status = read_record(c, field->record, items + (size_t)i * field->record->size);
        if (status != GR_OK) {
            return gr_fail(c->error, status, "item %u: %s", i, c->error->message);
        }
    }
    return GR_OK;
}

static gr_status read_block(cursor *c, const gr_field *field, uint8_t *object) {
    uint8_t present = 1;
    GR_TRY(read_presence(c, field, &present));
    const uint8_t *bytes = NULL;
    if (present) {
        GR_TRY(take(c, (0 - (size_t)(c->at - c->section)) % gr_block_alignment(field), &bytes));
        GR_TRY(take(c, gr_block_size(field, object), &bytes));
    }
    set_pointer(object + field->offset, bytes);
    return GR_OK;
}

static void await_surface(gr_record_reader *reader, gr_shape *shape) {
    gr_push(reader->arena, &reader->surfaces, (gr_awaited_surface){shape, shape->type});
    shape->type = GR_SHAPE_NONE;
}

static gr_status read_field(cursor *c, const gr_field *field, uint8_t *object) {
    void *member = object + field->offset;
    switch (field->kind) {
    case GR_FIELD_ROTATION:
        return read_rotation(c, field, member);
    case GR_FIELD_DOUBLE:
        return read_double(c, member);
    case GR_FIELD_TEXT:
        return read_text(c, member);
    case GR_FIELD_RECORD:
        return read_record(c, field->record, member);
    case GR_FIELD_POINTER:
    case GR_FIELD_EFFECTS:
        return read_pointer(c, field, member);
    case GR_FIELD_LIST:
        return read_list(c, field, object);
    case GR_FIELD_BLOCK:
        return read_block(c, field, object);
    case GR_FIELD_SURFACE:
        await_surface(c->reader, (void *)object);
        return GR_OK;
    default:
        return read_numbers(c, field, member);
    }
}

static gr_status read_record(cursor *c, const gr_record *record, uint8_t *object) {
    uint32_t size = 0;
    const uint8_t *start = NULL;
    GR_TRY(take_into(c, sizeof size, &size));
    GR_TRY(take(c, size, &start));
    cursor inside = {c->reader, c->section, start, start + size, c->depth + record->nests, c->error};
    // The innermost list or map still has items.
    if (inside.depth > GR_MAX_VALUE_DEPTH + 1) {
        return gr_fail(c->error, GR_ERROR_LIMIT, "it nests deeper than the limit of %d", GR_MAX_VALUE_DEPTH);
    }
    for (const gr_field *field = record->fields; field < record->fields + record->field_count; field++) {
        bool stored = gr_field_applies(field, object) && !(field->later && inside.at == inside.end);
        gr_status status = stored ? read_field(&inside, field, object) : GR_OK;
        if (status != GR_OK) {
            return gr_fail(c->error, status, "%.*s: %s", (int)sizeof field->name, field->name,
                           c->error->message);
        }
    }
    return record->finish ? record->finish(object, c->error) : GR_OK;
}

gr_status gr_read_record(gr_record_reader *reader, gr_view section, const gr_record *record, void *object,
                         gr_error *error) {
    cursor c = {reader, section.data, section.data, section.data + section.size, 0, error};
    return read_record(&c, record, object);
}
