// The encoder for formats/pack/mesh_codec.h.
#include "formats/pack/write/builder.h"

#include "base/random.h"
#include "formats/pack/mesh_codec.h"
#include "geometry/mesh/vertex_numbers.h"

#include <meshoptimizer.h>

// Above this, the quicker of meshoptimizer's orders is good enough.
enum { MAX_TRIANGLES_IN_BEST_ORDER = 200000, FIFO_SIZE = 16 };

// The better order costs the square of the number of triangles at a vertex. Past this many others at the
// average corner, as in a great fan, the quicker one is taken too.
enum { MAX_NEIGHBOURS_IN_BEST_ORDER = 64 };

typedef struct encoder {
    gr_arena *arena;
    gr_runs *runs;
} encoder;

typedef struct integers {
    uint32_t at[4];
} integers;

static void add_run(encoder *e, const void *data, size_t size) {
    gr_push(e->arena, e->runs, (gr_view){data, size});
}

static void add_byte(encoder *e, uint8_t byte) { add_run(e, gr_copy(e->arena, uint8_t, &byte, 1), 1); }

static gr_vertex_numbers weld(gr_arena *arena, const gr_mesh *mesh) {
    gr_vertex_stream streams[GR_ATTRIBUTE_COUNT];
    size_t stream_count = 0;
    for (size_t i = 0; i < GR_ATTRIBUTE_COUNT; i++) {
        const void *array = gr_array_of(mesh, &gr_vertex_attributes[i]);
        streams[stream_count] = (gr_vertex_stream){array, gr_vertex_attributes[i].words};
        stream_count += i == 0 || array;
    }
    return gr_number_vertices(arena, streams, stream_count, mesh->vertex_count, mesh->indices,
                              3 * (size_t)mesh->triangle_count);
}

static bool is_crowded(gr_arena *scratch, const uint32_t *indices, size_t count, uint32_t vertex_count) {
    uint32_t *valences = gr_new(scratch, uint32_t, vertex_count);
    uint64_t pairs = 0;
    for (size_t i = 0; i < count; i++) {
        pairs += valences[indices[i]]++;
    }
    return 2 * pairs > (uint64_t)MAX_NEIGHBOURS_IN_BEST_ORDER * count;
}

// Welds the vertices, orders the triangles in strips and the vertices by their first use, and writes indices.
static void reorder(gr_arena *arena, gr_arena *scratch, const gr_mesh *mesh, gr_coded_mesh *coded,
                    uint32_t *indices) {
    size_t count = 3 * (size_t)mesh->triangle_count;
    gr_vertex_numbers welded = weld(scratch, mesh);
    meshopt_remapIndexBuffer(indices, mesh->indices, count, welded.of);
    if (mesh->triangle_count <= MAX_TRIANGLES_IN_BEST_ORDER &&
        !is_crowded(scratch, indices, count, welded.count)) {
        meshopt_optimizeVertexCacheStrip(indices, indices, count, welded.count);
    } else {
        meshopt_optimizeVertexCacheFifo(indices, indices, count, welded.count, FIFO_SIZE);
    }
    uint32_t *ordered = gr_new(scratch, uint32_t, welded.count);
    coded->vertex_count = (uint32_t)meshopt_optimizeVertexFetchRemap(ordered, indices, count, welded.count);
    meshopt_remapIndexBuffer(indices, indices, count, ordered);
    coded->origins = gr_new(arena, uint32_t, coded->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (welded.of[i] != UINT32_MAX) {
            coded->origins[ordered[welded.of[i]]] = i;
        }
    }
}

void gr_encode_triangles(gr_arena *arena, const gr_mesh *mesh, gr_coded_mesh *coded) {
    encoder *e = &(encoder){arena, &coded->runs};
    gr_arena *scratch = gr_arena_scratch(e->arena);
    size_t count = 3 * (size_t)mesh->triangle_count;
    uint32_t *indices = gr_new(scratch, uint32_t, count);
    reorder(arena, scratch, mesh, coded, indices);
    size_t room = meshopt_encodeIndexBufferBound(count, coded->vertex_count);
    uint8_t *bytes = gr_new(scratch, uint8_t, room);
    meshopt_encodeIndexVersion(GR_INDEX_CODEC_VERSION);
    uint32_t size = (uint32_t)meshopt_encodeIndexBuffer(bytes, room, indices, count);
    const uint8_t *kept = gr_copy(e->arena, uint8_t, bytes, size);
    // The codec writes a header byte, a byte for each triangle and then numbers, which are unlike those.
    size_t codes = 1 + (size_t)mesh->triangle_count;
    add_run(e, gr_copy(e->arena, uint32_t, &size, 1), sizeof size);
    add_run(e, kept, codes);
    add_run(e, kept + codes, size - codes);
    gr_arena_destroy(scratch);
}

// The coarsest grid that all the numbers lie on, if its integers fit.
static int find_exponent(const float *numbers, size_t count) {
    enum { FRACTION_BITS = 23, BIAS = 127, INTEGER_BITS = 31 };
    int lowest = GR_GREATEST_EXPONENT;
    int highest = GR_MIN_EXPONENT;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = gr_u32_at(numbers, i * sizeof(float)) & INT32_MAX;
        if (bits) {
            int top = (int)(bits >> FRACTION_BITS) - BIAS;
            highest = GR_MAX(highest, top);
            lowest = GR_MIN(lowest, top - FRACTION_BITS + __builtin_ctz(bits | 1u << FRACTION_BITS));
        }
    }
    return lowest >= GR_MIN_EXPONENT && highest - lowest < INTEGER_BITS ? lowest : GR_FLOAT_BITS;
}

// `scale` takes floats to their grid; if it is 0, they are taken as bits.
static integers to_integers(const gr_vertex_attribute *attribute, const void *item, double scale) {
    const float *floats = item;
    integers value = {{0}};
    if (attribute->coding == GR_CODING_DIRECTION) {
        gr_folded_direction folded = gr_fold_direction(gr_v3(floats[0], floats[1], floats[2]));
        return (integers){{(uint8_t)folded.u, (uint8_t)folded.v, attribute->words == 4 && floats[3] < 0}};
    }
    for (size_t i = 0; i < attribute->words; i++) {
        value.at[i] =
            scale > 0 ? (uint32_t)(int32_t)((double)floats[i] * scale) : gr_u32_at(item, i * sizeof(float));
    }
    return value;
}

// Says how far back each value was last seen, keeps only the fresh ones, and returns how many those are.
static uint32_t drop_repeats(encoder *e, integers *values, uint32_t count, uint8_t *repeats) {
    enum { SLOTS = 1 << 14, WORTH_REPEATING = 8 };
    uint32_t found = 0;
    uint32_t mask = count > GR_FARTHEST_REPEAT ? SLOTS - 1 : SLOTS / 8 - 1;
    uint32_t *latest = gr_new(e->arena, uint32_t, mask + 1);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *at = values[i].at;
        uint32_t *slot = &latest[gr_mix_bits(gr_mix_bits((uint64_t)at[0] << 32 | at[1]) +
                                             ((uint64_t)at[3] << 32 | at[2])) &
                                 mask];
        if (i - *slot <= GR_FARTHEST_REPEAT && memcmp(&values[*slot], at, sizeof *values) == 0) {
            repeats[i] = (uint8_t)(i - *slot);
            found++;
        }
        *slot = i;
    }
    // A few repeats save nothing, and with none the decoder skips a pass.
    if (found < count / WORTH_REPEATING) {
        memset(repeats, 0, count);
    }
    uint32_t fresh = 0;
    for (uint32_t i = 0; i < count; i++) {
        values[fresh] = values[i];
        fresh += repeats[i] == 0;
    }
    return fresh;
}

// Only the low byte of a direction counts, so its differences can go the short way round.
static void encode_integers(encoder *e, integers *values, uint32_t count, uint32_t which, bool wraps) {
    uint32_t previous = 0;
    uint32_t all_bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t difference = values[i].at[which] - previous;
        difference = wraps ? (uint32_t)(int8_t)difference : difference;
        previous = values[i].at[which];
        values[i].at[which] = difference << 1 ^ (0 - (difference >> 31));
        all_bits |= values[i].at[which];
    }
    uint8_t plane_count = (uint8_t)(all_bits ? 4 - __builtin_clz(all_bits) / 8 : 0);
    add_byte(e, plane_count);
    for (uint32_t plane = 0; plane < plane_count; plane++) {
        uint8_t *bytes = gr_new(e->arena, uint8_t, count);
        for (uint32_t i = 0; i < count; i++) {
            bytes[i] = (uint8_t)(values[i].at[which] >> 8 * plane);
        }
        add_run(e, bytes, count);
    }
}

void gr_encode_attribute(gr_arena *arena, const gr_vertex_attribute *attribute, const void *items,
                         const uint32_t *origins, uint32_t count, gr_runs *runs) {
    encoder *e = &(encoder){arena, runs};
    size_t words = attribute->words;
    uint32_t *ordered = gr_arena_allocate_raw(arena, count * words, sizeof *ordered);
    for (size_t i = 0; i < count; i++) {
        memcpy(ordered + i * words,
               (const uint8_t *)items + (origins ? origins[i] : i) * words * sizeof *ordered,
               words * sizeof *ordered);
    }
    double scale = 0;
    if (attribute->coding == GR_CODING_GRID) {
        int exponent = find_exponent((const float *)ordered, count * words);
        scale = exponent == GR_FLOAT_BITS ? 0 : ldexp(1.0, -exponent);
        add_byte(e, (uint8_t)exponent);
    }
    integers *values = gr_new(arena, integers, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = to_integers(attribute, ordered + i * words, scale);
    }
    gr_arena_release(arena, ordered, count * words, sizeof *ordered);
    uint8_t *repeats = gr_new(arena, uint8_t, count);
    uint32_t fresh = drop_repeats(e, values, count, repeats);
    add_run(e, repeats, count);
    for (uint32_t which = 0; which < gr_integers_in(attribute); which++) {
        encode_integers(e, values, fresh, which, attribute->coding == GR_CODING_DIRECTION);
    }
    gr_arena_release(e->arena, values, count, sizeof *values);
}

gr_coded_mesh gr_encode_mesh(gr_arena *arena, const gr_mesh *mesh) {
    gr_coded_mesh coded = {0};
    gr_encode_triangles(arena, mesh, &coded);
    for (size_t i = 0; i < GR_ATTRIBUTE_COUNT; i++) {
        const void *items = gr_array_of(mesh, &gr_vertex_attributes[i]);
        if (i == 0 || items) {
            gr_encode_attribute(arena, &gr_vertex_attributes[i], items, coded.origins, coded.vertex_count,
                                &coded.runs);
        }
    }
    return coded;
}
