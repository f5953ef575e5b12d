#include "formats/pack/write/mesh_encode.h"

#include "base/text.h"
#include "formats/pack/mesh_codec.h"

#include <meshoptimizer.h>

// Above this, the quicker of meshoptimizer's orders is good enough.
enum { MOST_TRIANGLES_IN_BEST_ORDER = 200000, FIFO_SIZE = 16 };

typedef struct encoder {
    gr_arena *arena;
    const gr_mesh *mesh;
    gr_coded_mesh coded;
    uint32_t position_count;
    uint32_t *corners;          // positions, by corner
    uint32_t *indices;          // by corner: the source's vertices until they are split, and then the new
    uint32_t *position_sources; // a vertex of the source for each position
    uint32_t *vertex_sources;   // and for each new vertex
    gr_predictors *predictors;
} encoder;

static void add_run(encoder *e, const void *data, size_t size) {
    gr_push(e->arena, &e->coded.runs, (gr_view){data, size});
}

static void add_word(encoder *e, uint32_t word) { add_run(e, gr_copy(e->arena, uint32_t, &word, 1), sizeof word); }

static void add_sized_run(encoder *e, const void *data, size_t size) {
    add_word(e, (uint32_t)size);
    add_run(e, data, size);
}

// Numbers each of the source's vertices by its position.
static uint32_t *weld_positions(encoder *e, uint32_t *count) {
    const gr_mesh *mesh = e->mesh;
    uint32_t *welded = gr_new(e->arena, uint32_t, mesh->vertex_count);
    *count = (uint32_t)meshopt_generateVertexRemap(welded, NULL, mesh->vertex_count, mesh->positions,
                                                   mesh->vertex_count, sizeof(gr_vec3));
    return welded;
}

// The same for any turn of the triangle, and near for triangles that are near.
static size_t slot_of(const uint32_t *corners, size_t slot_count) {
    return ((size_t)corners[0] + corners[1] + corners[2]) % slot_count;
}

// Which corner of `source` the other triangle starts at, or GR_NONE if they differ.
static int turn_between(const uint32_t *source, const uint32_t *turned) {
    for (int turn = 0; turn < 3; turn++) {
        if (source[turn] == turned[0] && source[(turn + 1) % 3] == turned[1] && source[(turn + 2) % 3] == turned[2]) {
            return turn;
        }
    }
    return GR_NONE;
}

// meshoptimizer reorders and turns the triangles between positions. This finds each one's source again.
static void follow_triangles(encoder *e, const uint32_t *welded, const uint32_t *numbers, uint32_t position_count) {
    const gr_mesh *mesh = e->mesh;
    size_t corner_count = 3 * (size_t)mesh->triangle_count;
    gr_arena *scratch = gr_arena_scratch(e->arena);
    // A hash table of the source's triangles, counted from 1, with a chain in each slot.
    size_t slot_count = mesh->triangle_count + position_count;
    uint32_t *slots = gr_new(scratch, uint32_t, slot_count);
    uint32_t *chains = gr_new(scratch, uint32_t, mesh->triangle_count);
    uint32_t *source = gr_new(scratch, uint32_t, corner_count);
    for (size_t i = 0; i < corner_count; i++) {
        source[i] = numbers[welded[mesh->indices[i]]];
    }
    for (uint32_t triangle = mesh->triangle_count; triangle-- > 0;) {
        uint32_t *slot = &slots[slot_of(&source[3 * (size_t)triangle], slot_count)];
        chains[triangle] = *slot;
        *slot = triangle + 1;
    }
    for (size_t first = 0; first < corner_count; first += 3) {
        uint32_t *link = &slots[slot_of(&e->corners[first], slot_count)];
        int turn;
        while ((turn = turn_between(&source[3 * (size_t)(*link - 1)], &e->corners[first])) == GR_NONE) {
            link = &chains[*link - 1];
        }
        for (size_t i = 0; i < 3; i++) {
            e->indices[first + i] = mesh->indices[3 * (size_t)(*link - 1) + (i + (size_t)turn) % 3];
        }
        *link = chains[*link - 1];
    }
    gr_arena_destroy(scratch);
}

// Puts the triangles through the index codec, and keeps them as it will give them back.
static void encode_triangles(encoder *e) {
    const gr_mesh *mesh = e->mesh;
    size_t count = 3 * (size_t)mesh->triangle_count;
    uint32_t welded_count = 0;
    uint32_t *welded = weld_positions(e, &welded_count);
    for (size_t i = 0; i < count; i++) {
        e->indices[i] = welded[mesh->indices[i]];
    }
    if (mesh->triangle_count <= MOST_TRIANGLES_IN_BEST_ORDER) {
        meshopt_optimizeVertexCacheStrip(e->corners, e->indices, count, welded_count);
    } else {
        meshopt_optimizeVertexCacheFifo(e->corners, e->indices, count, welded_count, FIFO_SIZE);
    }
    uint32_t *numbers = gr_new(e->arena, uint32_t, welded_count);
    e->position_count = (uint32_t)meshopt_optimizeVertexFetchRemap(numbers, e->corners, count, welded_count);
    meshopt_remapIndexBuffer(e->corners, e->corners, count, numbers);

    size_t room = meshopt_encodeIndexBufferBound(count, e->position_count);
    uint8_t *bytes = gr_new(e->arena, uint8_t, room);
    meshopt_encodeIndexVersion(1);
    size_t size = meshopt_encodeIndexBuffer(bytes, room, e->corners, count);
    meshopt_decodeIndexBuffer(e->corners, count, sizeof(uint32_t), bytes, size);
    add_word(e, e->position_count);
    add_sized_run(e, gr_copy(e->arena, uint8_t, bytes, size), size);
    gr_arena_release(e->arena, bytes, room, 1);
    follow_triangles(e, welded, numbers, e->position_count);
}

static bool same_item(const void *items, size_t size, uint32_t a, uint32_t b) {
    return !items || memcmp((const uint8_t *)items + a * size, (const uint8_t *)items + b * size, size) == 0;
}

static bool same_attributes(const gr_mesh *mesh, uint32_t a, uint32_t b) {
    bool same = same_item(mesh->normals, sizeof(gr_vec3), a, b) && same_item(mesh->tangents, sizeof(gr_vec4), a, b) &&
                same_item(mesh->colors, sizeof(gr_rgba), a, b);
    for (int set = 0; same && set < GR_MAX_UV_SETS; set++) {
        same = same_item(mesh->uvs[set], sizeof(gr_vec2), a, b);
    }
    return same;
}

static void split_positions(encoder *e) {
    size_t corner_count = 3 * (size_t)e->mesh->triangle_count;
    uint8_t *codes = gr_new(e->arena, uint8_t, e->mesh->triangle_count);
    uint32_t *latest = gr_new(e->arena, uint32_t, e->position_count); // these count vertices from 1
    GR_ARRAY(uint32_t) earlier = {0}, sources = {0};
    const uint32_t weights[3] = {1, GR_CORNER_CHOICES, GR_CORNER_CHOICES * GR_CORNER_CHOICES};
    e->position_sources = gr_new(e->arena, uint32_t, e->position_count);
    for (size_t corner = 0; corner < corner_count; corner++) {
        uint32_t position = e->corners[corner];
        uint32_t source = e->indices[corner];
        uint32_t vertex = latest[position];
        uint32_t choice = 1;
        while (vertex && choice < GR_CORNER_CHOICES && !same_attributes(e->mesh, sources.items[vertex - 1], source)) {
            vertex = earlier.items[vertex - 1];
            choice++;
        }
        if (!vertex || choice == GR_CORNER_CHOICES) {
            gr_push(e->arena, &earlier, latest[position]);
            gr_push(e->arena, &sources, source);
            vertex = latest[position] = sources.count;
            choice = GR_NEW_VERTEX;
        }
        e->position_sources[position] = source;
        e->indices[corner] = vertex - 1;
        codes[corner / 3] += (uint8_t)(choice * weights[corner % 3]);
    }
    add_run(e, codes, e->mesh->triangle_count);
    e->vertex_sources = sources.items;
    e->coded.vertex_count = sources.count;
}

// Small either way is small, and 0 is not needed.
static uint32_t fold_remainder(uint32_t remainder) {
    return (int32_t)remainder < 0 ? ~remainder << 1 | 1 : (remainder - 1) << 1;
}

static void add_remainder(gr_text *firsts, gr_text *others, uint32_t folded) {
    uint32_t beyond = folded - GR_SHORT_REMAINDERS;
    uint8_t first = (uint8_t)folded;
    if (folded >= GR_SHORT_REMAINDERS) {
        first = (uint8_t)GR_MIN(GR_SHORT_REMAINDERS + (beyond >> 8), GR_LONG_REMAINDER);
        gr_text_append(others, first == GR_LONG_REMAINDER ? &folded : &beyond, first == GR_LONG_REMAINDER ? 4 : 1);
    }
    gr_text_append(firsts, &first, 1);
}

static uint32_t best_mode(const gr_grid_value *guesses, int i, uint32_t value) {
    uint32_t best = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t guess = 0; guess < GR_PREDICTIONS; guess++) {
        uint32_t remainder = value - guesses[guess].at[i];
        uint64_t cost = remainder ? fold_remainder(remainder) + 1ull : 0;
        if (cost < least) {
            least = cost;
            best = 2 * guess + (remainder != 0);
        }
    }
    return best;
}

static void encode_values(encoder *e, uint32_t count, int width, const gr_facets *facets, const gr_grid_value *values) {
    uint8_t *modes = gr_new(e->arena, uint8_t, count);
    gr_text firsts = {.arena = e->arena};
    gr_text others = {.arena = e->arena};
    for (uint32_t item = 0; item < count; item++) {
        gr_predictors from = e->predictors[item];
        gr_grid_value guesses[GR_PREDICTIONS] = {values[from.a], values[from.b],
                                                 facets ? gr_facet_normal(facets, from.triangle) : gr_parallelogram(values, from)};
        uint32_t weight = 1;
        for (int i = 0; i < width; i++, weight *= GR_VALUE_MODES) {
            uint32_t value = values[item + 1].at[i];
            uint32_t mode = best_mode(guesses, i, value);
            modes[item] += (uint8_t)(mode * weight);
            if (mode & 1) {
                add_remainder(&firsts, &others, fold_remainder(value - guesses[mode / 2].at[i]));
            }
        }
    }
    add_run(e, modes, count);
    add_sized_run(e, gr_text_string(&firsts), firsts.size);
    add_sized_run(e, gr_text_string(&others), others.size);
}

// The coarsest grid that all the numbers lie on, if its integers fit.
static int find_exponent(const float *numbers, size_t count) {
    enum { FRACTION_BITS = 23, BIAS = 127, INTEGER_BITS = 31 };
    int lowest = GR_GREATEST_EXPONENT;
    int highest = GR_LEAST_EXPONENT;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = gr_u32_at(numbers, i * sizeof(float)) & INT32_MAX;
        if (bits) {
            int top = (int)(bits >> FRACTION_BITS) - BIAS;
            highest = GR_MAX(highest, top);
            lowest = GR_MIN(lowest, top - FRACTION_BITS + __builtin_ctz(bits | 1u << FRACTION_BITS));
        }
    }
    return lowest >= GR_LEAST_EXPONENT && highest - lowest < INTEGER_BITS ? lowest : GR_FLOAT_BITS;
}

static gr_grid_value *encode_floats(encoder *e, const float *numbers, int width, const uint32_t *sources, uint32_t count) {
    int8_t exponent = (int8_t)find_exponent(numbers, (size_t)width * e->mesh->vertex_count);
    double scale = ldexp(1.0, -exponent);
    gr_grid_value *values = gr_new(e->arena, gr_grid_value, count + 1);
    for (uint32_t item = 0; item < count; item++) {
        for (int i = 0; i < width; i++) {
            const float *number = &numbers[(size_t)width * sources[item] + (size_t)i];
            values[item + 1].at[i] =
                exponent == GR_FLOAT_BITS ? gr_u32_at(number, 0) : (uint32_t)(int32_t)((double)*number * scale);
        }
    }
    add_run(e, gr_copy(e->arena, int8_t, &exponent, 1), 1);
    encode_values(e, count, width, NULL, values);
    return values;
}

static void encode_attributes(encoder *e, const gr_facets *facets) {
    const gr_mesh *mesh = e->mesh;
    const uint32_t *sources = e->vertex_sources;
    uint32_t count = e->coded.vertex_count;
    gr_grid_value *values = gr_new(e->arena, gr_grid_value, count + 1);
    if (mesh->normals) {
        for (uint32_t i = 0; i < count; i++) {
            gr_vec3 normal = mesh->normals[sources[i]];
            values[i + 1] = gr_fold_direction((double)normal.x, (double)normal.y, (double)normal.z);
        }
        encode_values(e, count, 2, facets, values);
    }
    if (mesh->tangents) {
        for (uint32_t i = 0; i < count; i++) {
            gr_vec4 tangent = mesh->tangents[sources[i]];
            values[i + 1] = gr_fold_direction((double)tangent.x, (double)tangent.y, (double)tangent.z);
            values[i + 1].at[2] = tangent.w < 0;
        }
        encode_values(e, count, 3, NULL, values);
    }
    for (size_t first = 0; mesh->colors && first < 4; first += 2) {
        for (uint32_t i = 0; i < count; i++) {
            const uint8_t *channels = (const uint8_t *)&mesh->colors[sources[i]] + first;
            values[i + 1] = (gr_grid_value){{channels[0], channels[1]}};
        }
        encode_values(e, count, 2, NULL, values);
    }
    for (int set = 0; set < GR_MAX_UV_SETS; set++) {
        if (mesh->uvs[set]) {
            encode_floats(e, (const float *)mesh->uvs[set], 2, sources, count);
        }
    }
}

gr_coded_mesh gr_encode_mesh(gr_arena *arena, const gr_mesh *mesh) {
    size_t corner_count = 3 * (size_t)mesh->triangle_count;
    encoder e = {.arena = arena, .mesh = mesh};
    e.corners = gr_new(arena, uint32_t, corner_count);
    e.indices = gr_new(arena, uint32_t, corner_count);
    encode_triangles(&e);
    split_positions(&e);

    e.predictors = gr_new(arena, gr_predictors, e.coded.vertex_count);
    gr_latest_corner *latest = gr_new(arena, gr_latest_corner, e.coded.vertex_count);
    gr_find_predictors(e.corners, mesh->triangle_count, e.position_count, e.predictors, latest);
    gr_facets facets = {e.corners, encode_floats(&e, (const float *)mesh->positions, 3, e.position_sources, e.position_count)};
    gr_find_predictors(e.indices, mesh->triangle_count, e.coded.vertex_count, e.predictors, latest);
    encode_attributes(&e, &facets);
    return e.coded;
}
