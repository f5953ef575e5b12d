// Looks into the records of either kind of file.
#include "formats/fbx/fbx.h"

static const gr_fbx_record *find_from(const gr_fbx_record *record, const char *name) {
    while (record && strcmp(record->name, name) != 0) {
        record = record->next;
    }
    return record;
}

const gr_fbx_record *gr_fbx_child(const gr_fbx_record *record, const char *name) {
    return record ? find_from(record->child, name) : NULL;
}

const gr_fbx_record *gr_fbx_sibling(const gr_fbx_record *record) {
    return find_from(record->next, record->name);
}

static const gr_fbx_value *value_of(const gr_fbx_record *record, uint32_t index, gr_fbx_kind kind) {
    bool has = record && index < record->values.count && record->values.items[index].kind == kind;
    return has ? &record->values.items[index] : NULL;
}

const char *gr_fbx_text(const gr_fbx_record *record, uint32_t index) {
    const gr_fbx_value *value = value_of(record, index, GR_FBX_TEXT);
    return value ? value->data : "";
}

double gr_fbx_number(const gr_fbx_record *record, uint32_t index, double fallback) {
    const gr_fbx_value *value = value_of(record, index, GR_FBX_NUMBER);
    return value ? value->number : fallback;
}

double *gr_fbx_doubles(const gr_fbx_file *file, gr_arena *arena, const gr_fbx_record *record,
                       const char *name, uint32_t *count) {
    const gr_fbx_record *child = gr_fbx_child(record, name);
    const gr_fbx_value *ascii = value_of(child, 0, GR_FBX_ASCII_ARRAY);
    const gr_fbx_value *binary = value_of(child, 0, GR_FBX_BINARY_ARRAY);
    *count = child ? child->values.count : 0;
    double *numbers = ascii    ? gr_fbx_ascii_array(arena, ascii, count)
                      : binary ? gr_fbx_binary_array(file, arena, binary, count)
                               : gr_new(arena, double, *count);
    for (uint32_t i = 0; !ascii && !binary && i < *count; i++) {
        numbers[i] = gr_fbx_number(child, i, 0.0);
    }
    if (!numbers) {
        gr_refuse(file->reader, "an array of %s is damaged, or longer than it says; export it again", name);
        *count = 0;
    }
    return numbers;
}

float *gr_fbx_floats(const gr_fbx_file *file, const gr_fbx_record *record, const char *name,
                     uint32_t *count) {
    gr_arena *scratch = gr_arena_scratch(file->reader->arena);
    const double *numbers = gr_fbx_doubles(file, scratch, record, name, count);
    float *floats = gr_new(file->reader->arena, float, *count);
    for (uint32_t i = 0; i < *count; i++) {
        floats[i] = (float)numbers[i];
    }
    gr_arena_destroy(scratch);
    return floats;
}

uint32_t *gr_fbx_integers(const gr_fbx_file *file, const gr_fbx_record *record, const char *name,
                          uint32_t *count) {
    gr_arena *scratch = gr_arena_scratch(file->reader->arena);
    const double *numbers = gr_fbx_doubles(file, scratch, record, name, count);
    uint32_t *integers = gr_new(file->reader->arena, uint32_t, *count);
    for (uint32_t i = 0; i < *count; i++) {
        integers[i] = fabs(numbers[i]) <= INT32_MAX ? (uint32_t)(int32_t)numbers[i] : INT32_MAX;
    }
    gr_arena_destroy(scratch);
    return integers;
}
