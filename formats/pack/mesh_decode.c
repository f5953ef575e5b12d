#include "formats/pack/mesh_codec.h"

#include <meshoptimizer.h>

// An item's words hold integers first and floats afterwards, and colours have no alignment.
typedef uint32_t __attribute__((may_alias, aligned(1))) word;
typedef float __attribute__((may_alias)) real;

enum { BATCH = 64 };

typedef struct stream {
    const uint8_t *at, *end;
} stream;

// NULL if there are not so many.
static const uint8_t *take(stream *s, uint64_t size) {
    if (size > (size_t)(s->end - s->at)) {
        return NULL;
    }
    s->at += size;
    return s->at - size;
}

static bool decode_indices(stream *s, const gr_mesh *mesh) {
    const word *size = (const word *)take(s, sizeof *size);
    const uint8_t *coded = size ? take(s, *size) : NULL;
    if (!coded || !mesh->indices) {
        return coded;
    }
    size_t count = 3 * (size_t)mesh->triangle_count;
    if (*size == 0 || coded[0] % 16 != GR_INDEX_CODEC_VERSION ||
        meshopt_decodeIndexBuffer(mesh->indices, count, sizeof(uint32_t), coded, *size) != 0) {
        return false;
    }
    uint32_t wild = 0;
    for (size_t i = 0; i < count; i++) {
        wild |= mesh->indices[i] >= mesh->vertex_count;
    }
    return !wild;
}

static inline uint32_t difference_at(const uint8_t *bytes, uint32_t plane_count, size_t plane_size) {
    uint32_t folded = 0;
    for (uint32_t plane = 0; plane < plane_count; plane++) {
        folded |= (uint32_t)bytes[plane * plane_size] << 8 * plane;
    }
    return (folded >> 1) ^ (0 - (folded & 1));
}

static inline void add_up(const uint8_t *planes, uint32_t plane_count, size_t count, word *out,
                          size_t stride) {
    uint32_t sum = 0;
    size_t first = 0;
    // Whole batches let the compiler use vectors for all but the running sum.
    for (; first + BATCH <= count; first += BATCH) {
        uint32_t differences[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            differences[i] = difference_at(planes + first + i, plane_count, count);
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < BATCH; i++) {
            out[(first + i) * stride] = sum += differences[i];
        }
    }
    for (; first < count; first++) {
        out[first * stride] = sum += difference_at(planes + first, plane_count, count);
    }
}

// One integer of each fresh item. With constant counts, the compiler makes a loop for each of the usual ones.
static bool decode_integers(stream *s, size_t count, word *out, size_t stride) {
    const uint8_t *plane_count = take(s, 1);
    const uint8_t *planes =
        plane_count && *plane_count <= sizeof(word) ? take(s, (uint64_t)*plane_count * count) : NULL;
    if (!planes || !out) {
        return planes;
    }
    if (*plane_count == 1) {
        add_up(planes, 1, count, out, stride);
    } else if (*plane_count == 2) {
        add_up(planes, 2, count, out, stride);
    } else if (*plane_count == 3) {
        add_up(planes, 3, count, out, stride);
    } else {
        add_up(planes, *plane_count, count, out, stride);
    }
    return true;
}

static bool scale_from_grid(word *words, size_t count, int exponent) {
    real *reals = (void *)words;
    if (exponent == GR_FLOAT_BITS) {
        bool finite = true;
        for (size_t i = 0; i < count; i++) {
            finite &= gr_finite(reals[i]);
        }
        return finite;
    }
    float step = ldexpf(1.0f, exponent);
    for (size_t i = 0; i < count; i++) {
        reals[i] = (float)(int32_t)words[i] * step;
    }
    return exponent >= GR_MIN_EXPONENT && exponent <= GR_GREATEST_EXPONENT;
}

static inline void unfold_directions(word *words, size_t count, size_t stride) {
    for (size_t i = 0; i < count; i++) {
        word *item = words + i * stride;
        real *reals = (void *)item;
        gr_vec3 direction = gr_unfold_direction((gr_folded_direction){(int8_t)item[0], (int8_t)item[1]});
        if (stride == 4) {
            reals[3] = item[2] & 1 ? -1.0f : 1.0f;
        }
        reals[0] = direction.x;
        reals[1] = direction.y;
        reals[2] = direction.z;
    }
}

// The fresh items wait at the end of the array, which is filled from the start and so never overtakes them.
static inline void repeat_items(const uint8_t *repeats, size_t count, size_t fresh, word *items,
                                size_t stride) {
    size_t next = count - fresh;
    for (size_t i = 0; i < count; i++) {
        size_t back = repeats[i];
        size_t from = i - back + ((next - i) & (0 - (size_t)(back == 0)));
        next += back == 0;
        uint32_t item[4];
        memcpy(item, items + from * stride, stride * sizeof(word));
        memcpy(items + i * stride, item, stride * sizeof(word));
    }
}

static void spread_items(const uint8_t *repeats, size_t count, size_t fresh, word *items, size_t stride) {
    switch (stride) {
    case 1:
        repeat_items(repeats, count, fresh, items, 1);
        break;
    case 2:
        repeat_items(repeats, count, fresh, items, 2);
        break;
    case 3:
        repeat_items(repeats, count, fresh, items, 3);
        break;
    default:
        repeat_items(repeats, count, fresh, items, 4);
    }
}

// False if one reaches back before the first vertex.
static bool count_fresh(const uint8_t *repeats, size_t count, size_t *fresh) {
    uint32_t zeros = 0;
    for (size_t i = 0; i < count; i++) {
        zeros += repeats[i] == 0;
    }
    *fresh = zeros;
    bool valid = true;
    for (size_t i = 0; i < GR_MIN(count, GR_FARTHEST_REPEAT); i++) {
        valid &= repeats[i] <= i;
    }
    return valid;
}

static bool decode_attribute(stream *s, const gr_vertex_attribute *attribute, size_t count, word *items) {
    const uint8_t *exponent = take(s, attribute->coding == GR_CODING_GRID);
    const uint8_t *repeats = take(s, count);
    size_t stride = attribute->words;
    size_t fresh = 0;
    if (!exponent || !repeats || !count_fresh(repeats, count, &fresh)) {
        return false;
    }
    word *waiting = items ? items + (count - fresh) * stride : NULL;
    for (uint32_t i = 0; i < gr_integers_in(attribute); i++) {
        if (!decode_integers(s, fresh, waiting ? waiting + i : NULL, stride)) {
            return false;
        }
    }
    if (!items) {
        return true;
    }
    if (attribute->coding == GR_CODING_GRID && !scale_from_grid(waiting, fresh * stride, (int8_t)*exponent)) {
        return false;
    }
    if (attribute->bit == GR_MESH_NORMALS) {
        unfold_directions(waiting, fresh, 3);
    } else if (attribute->bit == GR_MESH_TANGENTS) {
        unfold_directions(waiting, fresh, 4);
    }
    if (fresh < count) {
        spread_items(repeats, count, fresh, items, stride);
    }
    return true;
}

bool gr_decode_mesh(const uint8_t *data, size_t size, uint32_t attributes, const gr_mesh *into) {
    stream s = {data, data + size};
    bool valid = decode_indices(&s, into);
    for (const gr_vertex_attribute *attribute = gr_vertex_attributes;
         valid && attribute < gr_vertex_attributes + GR_ATTRIBUTE_COUNT; attribute++) {
        if ((attributes & attribute->bit) == attribute->bit) {
            valid = decode_attribute(&s, attribute, into->vertex_count, gr_array_of(into, attribute));
        }
    }
    return valid && s.at == s.end;
}

// A place is 0 for the source's own position. From 1 it counts the base's positions, and then the extra ones.
bool gr_derive_mesh(const uint8_t *data, size_t size, uint32_t attributes, const gr_mesh *base,
                    const gr_mesh *into, uint32_t *room) {
    stream s = {data, data + size};
    size_t count = into->vertex_count;
    uint32_t *sources = room;
    uint32_t *places = room + count;
    gr_vec3 *extras = (gr_vec3 *)(room + 2 * count);
    const word *extra_count = (const word *)take(&s, sizeof *extra_count);
    bool valid = extra_count && *extra_count <= count && decode_indices(&s, into) &&
                 decode_attribute(&s, &gr_vertex_number, count, sources) &&
                 decode_attribute(&s, &gr_vertex_number, count, places) &&
                 decode_attribute(&s, gr_vertex_attributes, *extra_count, (word *)extras);
    for (size_t i = 0; valid && i < count; i++) {
        uint32_t place = places[i] ? places[i] - 1 : sources[i];
        valid = sources[i] < base->vertex_count && place < (uint64_t)base->vertex_count + *extra_count;
        if (valid && into->positions) {
            into->positions[i] =
                place < base->vertex_count ? base->positions[place] : extras[place - base->vertex_count];
        }
    }
    for (const gr_vertex_attribute *attribute = gr_vertex_attributes + 1;
         valid && attribute < gr_vertex_attributes + GR_ATTRIBUTE_COUNT; attribute++) {
        word *items = attributes & attribute->bit ? gr_array_of(into, attribute) : NULL;
        const word *from = gr_array_of(base, attribute);
        if (attributes & attribute->bit && !gr_is_inherited(attribute)) {
            valid = decode_attribute(&s, attribute, count, items);
            continue;
        }
        for (size_t i = 0; items && i < count; i++) {
            memcpy(items + i * attribute->words, from + (size_t)sources[i] * attribute->words,
                   attribute->words * sizeof(word));
        }
    }
    return valid && s.at == s.end;
}
