// Binary FBX. After a header, each record is:
//
//   end offset | value count | size of the values | name length (1 byte) | name | values | children
//
// The first three take 4 bytes each, or 8 from version 7.5 on. A record of zeros ends a list of children.
#include "formats/fbx/fbx.h"

#include <zlib.h>

static const char magic[] = "Kaydara FBX Binary";

enum { ENDIAN_AT = 22, VERSION_AT = 23, FIRST_WIDE_VERSION = 7500 };

// Deflate makes nothing smaller than this.
enum { BEST_RATIO = 1032 };

typedef struct cursor {
    gr_fbx_file *file;
    gr_bytes bytes;
    size_t at;
} cursor;

bool gr_is_binary_fbx(gr_bytes bytes) { return gr_starts_with(bytes, magic); }

static bool refuse_damage(cursor *self) {
    return gr_refuse(self->file->reader, "it is damaged or cut short at byte %zu; export it again", self->at);
}

// NULL if the file ends first.
static const uint8_t *take(cursor *self, uint64_t size) {
    if (size > self->bytes.size - self->at) {
        refuse_damage(self);
        return NULL;
    }
    self->at += size;
    return self->bytes.data + self->at - size;
}

static uint64_t bits_at(const uint8_t *at, size_t size, bool big_endian) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits = bits << 8 | at[big_endian ? i : size - 1 - i];
    }
    return bits;
}

static uint64_t take_bits(cursor *self, size_t size) {
    const uint8_t *at = take(self, size);
    return at ? bits_at(at, size, self->file->big_endian) : 0;
}

// Types are letters, and an array has its elements' in lower case.
static size_t number_size(char type) {
    return strchr("BCZ", type)          ? 1
           : type == 'Y'                ? 2
           : type == 'I' || type == 'F' ? 4
           : type == 'L' || type == 'D' ? 8
                                        : 0;
}

static int64_t whole_number(char type, uint64_t bits) {
    return type == 'Y' ? (int16_t)bits : type == 'I' ? (int32_t)bits : (int64_t)bits;
}

static double number_of(char type, uint64_t bits) {
    double wide;
    float narrow;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    return type == 'D' ? wide : type == 'F' ? (double)narrow : (double)whole_number(type, bits);
}

static gr_fbx_value take_value(cursor *self) {
    char type = (char)take_bits(self, 1);
    gr_fbx_value value = {.kind = GR_FBX_NUMBER};
    if (type == 'S' || type == 'R') {
        value.size = take_bits(self, 4);
        const uint8_t *data = take(self, value.size);
        value.kind = GR_FBX_TEXT;
        value.data =
            data ? gr_arena_substring(self->file->reader->arena, (const char *)data, value.size) : "";
    } else if (type >= 'a' && type <= 'z' && number_size((char)(type - 'a' + 'A'))) {
        value = (gr_fbx_value){.kind = GR_FBX_BINARY_ARRAY, .element = (char)(type - 'a' + 'A')};
        value.integer = (int64_t)take_bits(self, 4);
        value.deflated = take_bits(self, 4);
        value.size = take_bits(self, 4);
        value.data = (const char *)take(self, value.size);
    } else if (type && number_size(type)) {
        uint64_t bits = take_bits(self, number_size(type));
        value.number = number_of(type, bits);
        value.integer = whole_number(type, bits);
    } else {
        refuse_damage(self);
    }
    return value;
}

static void take_children(cursor *self, gr_fbx_record *parent, uint64_t parent_end, int depth) {
    gr_model_reader *reader = self->file->reader;
    size_t word = self->file->version >= FIRST_WIDE_VERSION ? 8 : 4;
    const gr_fbx_record **link = &parent->child;
    while (self->at < parent_end && !reader->failed) {
        uint64_t end = take_bits(self, word);
        uint64_t value_count = take_bits(self, word);
        take_bits(self, word);
        size_t name_size = take_bits(self, 1);
        const uint8_t *name = take(self, name_size);
        if (!name || (!end && !name_size)) {
            return;
        }
        gr_fbx_record *record = gr_new(reader->arena, gr_fbx_record, 1);
        record->name = gr_arena_substring(reader->arena, (const char *)name, name_size);
        gr_reserve(reader->arena, &record->values, GR_MIN(value_count, (uint64_t)8));
        for (uint64_t i = 0; i < value_count && !reader->failed; i++) {
            gr_fbx_value value = take_value(self);
            gr_push(reader->arena, &record->values, value);
        }
        // Some writers leave the end of a record with no children at zero.
        if (end && (end < self->at || end > self->bytes.size || depth > GR_FBX_MAX_DEPTH)) {
            refuse_damage(self);
        }
        take_children(self, record, end, depth + 1);
        self->at = end && !reader->failed ? GR_MAX(self->at, (size_t)end) : self->at;
        *link = record;
        link = &record->next;
    }
}

void gr_parse_binary_fbx(gr_fbx_file *file, gr_bytes bytes) {
    cursor self = {file, bytes, 0};
    const uint8_t *header = take(&self, VERSION_AT);
    file->binary = true;
    file->big_endian = header && header[ENDIAN_AT];
    file->version = (uint32_t)take_bits(&self, 4);
    if (file->version >= GR_FBX_OLDEST_VERSION) {
        take_children(&self, &file->root, UINT64_MAX, 0);
    }
}

double *gr_fbx_binary_array(const gr_fbx_file *file, gr_arena *arena, const gr_fbx_value *array,
                            uint32_t *count) {
    size_t size = number_size(array->element);
    uint64_t total = (uint64_t)array->integer * size;
    if (total > (array->deflated ? BEST_RATIO * (uint64_t)array->size : array->size) ||
        total > GR_MAX_FILE_SIZE) {
        return NULL;
    }
    const uint8_t *bytes = (const uint8_t *)array->data;
    if (array->deflated && total) {
        uint8_t *inflated = gr_arena_allocate_raw(arena, total, 1);
        uLongf inflated_size = total;
        if (uncompress(inflated, &inflated_size, bytes, array->size) != Z_OK || inflated_size != total) {
            return NULL;
        }
        bytes = inflated;
    }
    *count = (uint32_t)array->integer;
    double *numbers = gr_arena_allocate_raw(arena, *count, sizeof(double));
    for (size_t i = 0; i < *count; i++) {
        numbers[i] = number_of(array->element, bits_at(bytes + i * size, size, file->big_endian));
    }
    return numbers;
}
