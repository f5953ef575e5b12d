// Writing records by their tables.
#include "formats/pack/write/builder.h"

#include <grouser/effects.h>

typedef struct writer {
    gr_text bytes;
    gr_surfaces *surfaces;
} writer;

static void write_record(writer *w, const gr_record *record, const uint8_t *object);

static const void *pointer_at(const uint8_t *member) {
    const void *pointer;
    memcpy(&pointer, member, sizeof pointer);
    return pointer;
}

static bool write_presence(writer *w, const gr_field *field, const void *pointer) {
    uint8_t present = pointer || !field->optional;
    gr_text_append(&w->bytes, &present, field->optional);
    return present;
}

static void write_list(writer *w, const gr_field *field, const uint8_t *object) {
    const uint8_t *items = pointer_at(object + field->offset);
    uint32_t count = gr_u32_at(object, field->count_offset);
    gr_text_append(&w->bytes, &count, sizeof count);
    for (size_t i = 0; i < count; i++) {
        write_record(w, field->record, items + i * field->record->size);
    }
}

static void write_block(writer *w, const gr_field *field, const uint8_t *object) {
    static const uint8_t zeros[GR_PLAIN_ALIGNMENT];
    const void *items = pointer_at(object + field->offset);
    if (write_presence(w, field, items)) {
        gr_text_append(&w->bytes, zeros, (0 - w->bytes.size) % gr_block_alignment(field));
        gr_text_append(&w->bytes, items ? items : zeros, (size_t)gr_block_size(field, object));
    }
}

static void write_field(writer *w, const gr_field *field, const uint8_t *object) {
    const uint8_t *member = object + field->offset;
    switch (field->kind) {
    case GR_FIELD_TEXT: {
        const char *text = pointer_at(member) ? pointer_at(member) : "";
        gr_text_append(&w->bytes, text, strlen(text) + 1);
        break;
    }
    case GR_FIELD_RECORD:
        write_record(w, field->record, member);
        break;
    case GR_FIELD_POINTER:
        if (write_presence(w, field, pointer_at(member))) {
            write_record(w, field->record, pointer_at(member));
        }
        break;
    case GR_FIELD_EFFECTS:
        if (write_presence(w, field, pointer_at(member))) {
            write_record(w, gr_effects_records()->of[field->scope], pointer_at(member));
        }
        break;
    case GR_FIELD_LIST:
        write_list(w, field, object);
        break;
    case GR_FIELD_BLOCK:
        write_block(w, field, object);
        break;
    case GR_FIELD_SURFACE:
        gr_push(w->bytes.arena, w->surfaces, (const void *)object);
        break;
    default:
        gr_text_append(&w->bytes, member, field->size);
    }
}

static void write_record(writer *w, const gr_record *record, const uint8_t *object) {
    uint32_t size = 0;
    gr_text_append(&w->bytes, &size, sizeof size);
    size_t start = w->bytes.size;
    for (const gr_field *field = record->fields; field < record->fields + record->field_count; field++) {
        if (gr_field_applies(field, object)) {
            write_field(w, field, object);
        }
    }
    if (w->bytes.size - start > UINT32_MAX) {
        gr_arena_fail(w->bytes.arena);
    }
    size = (uint32_t)(w->bytes.size - start);
    memcpy(w->bytes.data + start - sizeof size, &size, sizeof size);
}

gr_text gr_write_record(gr_arena *arena, const gr_record *record, const void *object, gr_surfaces *surfaces) {
    writer w = {{.arena = arena}, surfaces};
    write_record(&w, record, object);
    return w.bytes;
}
