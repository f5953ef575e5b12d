#include "formats/pack/mesh_codec.h"

#include <meshoptimizer.h>

// Reading past the end gives zeros and leaves `at` beyond `size`.
typedef struct stream {
    const uint8_t *data;
    size_t size, at;
} stream;

typedef struct decoder {
    stream rest;
    const gr_mesh *mesh;
    uint32_t position_count;
    uint32_t *corners;  // positions, by corner
    uint32_t *indices;  // vertices, by corner
    uint32_t *owners;   // positions, by vertex
    gr_predictors *predictors;
    gr_latest_corner *latest;
    gr_grid_value *positions, *values;
} decoder;

static inline uint32_t next_byte(stream *s) { return s->at++ < s->size ? s->data[s->at - 1] : 0; }

static uint32_t next_word(stream *s) {
    uint32_t word = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        word |= next_byte(s) << shift;
    }
    return word;
}

static bool take_stream(decoder *d, size_t size, stream *s) {
    if (d->rest.at > d->rest.size || size > d->rest.size - d->rest.at) {
        return false;
    }
    *s = (stream){d->rest.data + d->rest.at, size, 0};
    d->rest.at += size;
    return true;
}

static bool take_sized_stream(decoder *d, stream *s) { return take_stream(d, next_word(&d->rest), s); }

static inline uint32_t next_remainder(stream *firsts, stream *others) {
    uint32_t folded = next_byte(firsts);
    if (folded >= GR_SHORT_REMAINDERS) {
        folded = folded == GR_LONG_REMAINDER
                     ? next_word(others)
                     : ((folded - GR_SHORT_REMAINDERS) << 8 | next_byte(others)) + GR_SHORT_REMAINDERS;
    }
    return folded & 1 ? ~(folded >> 1) : (folded >> 1) + 1;
}

// Decodes `count` values of `width` integers into values[1] onward.
static bool decode_values(decoder *d, uint32_t count, int width, const gr_facets *facets, gr_grid_value *values) {
    stream modes;
    stream firsts;
    stream others;
    if (!take_stream(d, count, &modes) || !take_sized_stream(d, &firsts) || !take_sized_stream(d, &others)) {
        return false;
    }
    uint32_t stray = 0;
    values[0] = (gr_grid_value){{0}};
    for (uint32_t item = 0; item < count; item++) {
        gr_predictors from = d->predictors[item];
        gr_grid_value guesses[GR_PREDICTIONS] = {values[from.a], values[from.b],
                                                 facets ? gr_facet_normal(facets, from.triangle) : gr_parallelogram(values, from)};
        gr_grid_value value = {{0}};
        uint32_t code = modes.data[item];
        for (int i = 0; i < width; i++, code /= GR_VALUE_MODES) {
            uint32_t mode = code % GR_VALUE_MODES;
            value.at[i] = guesses[mode / 2].at[i] + (mode & 1 ? next_remainder(&firsts, &others) : 0);
        }
        stray |= code;
        values[item + 1] = value;
    }
    return !stray && firsts.at == firsts.size && others.at == others.size;
}

// Item i of the output is value owners[i], or value i if there are no owners.
static bool decode_floats(decoder *d, uint32_t count, int width, const uint32_t *owners, gr_grid_value *values,
                          float *floats) {
    int exponent = (int)(next_byte(&d->rest) ^ 0x80) - 0x80;
    if (!decode_values(d, count, width, NULL, values)) {
        return false;
    }
    if (exponent != GR_FLOAT_BITS) {
        float step = ldexpf(1.0f, exponent);
        for (uint32_t item = 0; floats && item < d->mesh->vertex_count; item++) {
            const gr_grid_value *value = &values[1 + (owners ? owners[item] : item)];
            for (int i = 0; i < width; i++) {
                *floats++ = (float)(int32_t)value->at[i] * step;
            }
        }
        return exponent >= GR_LEAST_EXPONENT && exponent <= GR_GREATEST_EXPONENT;
    }
    bool finite = true;
    for (uint32_t item = 0; item < d->mesh->vertex_count; item++) {
        gr_vec3 numbers;
        memcpy(&numbers, &values[1 + (owners ? owners[item] : item)], sizeof numbers);
        finite &= gr_finite3(numbers);
        if (floats) {
            memcpy(floats + (size_t)item * (size_t)width, &numbers, (size_t)width * sizeof(float));
        }
    }
    return finite;
}

// Until the predictors need it, their workspace holds each position's latest vertex and each vertex's last.
static bool split_positions(decoder *d) {
    stream choices;
    if (!take_stream(d, d->mesh->triangle_count, &choices)) {
        return false;
    }
    gr_latest_corner *links = d->latest;
    for (uint32_t position = 0; position < d->position_count; position++) {
        links[position].next = UINT32_MAX;
    }
    uint32_t count = 0;
    for (size_t corner = 0; corner < 3 * choices.size;) {
        uint32_t code = choices.data[corner / 3];
        for (int i = 0; i < 3; i++, corner++, code /= GR_CORNER_CHOICES) {
            uint32_t position = d->corners[corner];
            uint32_t vertex = links[position].next;
            uint32_t choice = code % GR_CORNER_CHOICES;
            if (choice == GR_NEW_VERTEX && count < d->mesh->vertex_count) {
                links[count].previous = vertex;
                d->owners[count] = position;
                vertex = links[position].next = count++;
            }
            for (; choice > 1 && vertex != UINT32_MAX; choice--) {
                vertex = links[vertex].previous;
            }
            d->indices[corner] = vertex;
        }
        if (code) {
            return false;
        }
    }
    return count == d->mesh->vertex_count;
}

static bool decode_triangles(decoder *d) {
    stream coded;
    const gr_mesh *mesh = d->mesh;
    return take_sized_stream(d, &coded) &&
           meshopt_decodeIndexBuffer(d->corners, 3 * (size_t)mesh->triangle_count, sizeof(uint32_t), coded.data, coded.size) == 0 &&
           gr_find_predictors(d->corners, mesh->triangle_count, d->position_count, d->predictors, d->latest) &&
           split_positions(d);
}

static bool decode_normals(decoder *d, gr_vec3 *normals) {
    if (!decode_values(d, d->mesh->vertex_count, 2, &(gr_facets){d->corners, d->positions}, d->values)) {
        return false;
    }
    for (uint32_t i = 0; normals && i < d->mesh->vertex_count; i++) {
        normals[i] = gr_unfold_direction(d->values[i + 1]);
    }
    return true;
}

static bool decode_tangents(decoder *d, gr_vec4 *tangents) {
    if (!decode_values(d, d->mesh->vertex_count, 3, NULL, d->values)) {
        return false;
    }
    for (uint32_t i = 0; tangents && i < d->mesh->vertex_count; i++) {
        gr_vec3 direction = gr_unfold_direction(d->values[i + 1]);
        tangents[i] = (gr_vec4){direction.x, direction.y, direction.z, d->values[i + 1].at[2] ? -1.0f : 1.0f};
    }
    return true;
}

// Red and green, then blue and alpha.
static bool decode_colors(decoder *d, uint8_t *channels) {
    for (size_t first = 0; first < 4; first += 2) {
        if (!decode_values(d, d->mesh->vertex_count, 2, NULL, d->values)) {
            return false;
        }
        for (size_t i = 0; channels && i < d->mesh->vertex_count; i++) {
            channels[4 * i + first] = (uint8_t)d->values[i + 1].at[0];
            channels[4 * i + first + 1] = (uint8_t)d->values[i + 1].at[1];
        }
    }
    return true;
}

static bool decode_attributes(decoder *d, uint32_t attributes) {
    const gr_mesh *mesh = d->mesh;
    bool valid = gr_find_predictors(d->indices, mesh->triangle_count, mesh->vertex_count, d->predictors, d->latest) &&
                 (!(attributes & GR_MESH_NORMALS) || decode_normals(d, mesh->normals)) &&
                 (!(attributes & GR_MESH_TANGENTS) || decode_tangents(d, mesh->tangents)) &&
                 (!(attributes & GR_MESH_COLORS) || decode_colors(d, (uint8_t *)mesh->colors));
    for (int set = 0; valid && set < GR_MAX_UV_SETS; set++) {
        if (attributes & (uint32_t)GR_MESH_UV0 << set) {
            valid = decode_floats(d, mesh->vertex_count, 2, NULL, d->values, (float *)mesh->uvs[set]);
        }
    }
    return valid;
}

uint64_t gr_mesh_workspace_size(const gr_mesh *counts) {
    size_t each_vertex = sizeof(uint32_t) + sizeof(gr_predictors) + sizeof(gr_latest_corner) + 2 * sizeof(gr_grid_value);
    return (counts->vertex_count + 1ull) * each_vertex + 6ull * counts->triangle_count * sizeof(uint32_t);
}

static void *carve(uint8_t **workspace, size_t count, size_t item_size) {
    *workspace += count * item_size;
    return *workspace - count * item_size;
}

bool gr_decode_mesh(const uint8_t *data, size_t size, uint32_t attributes, const gr_mesh *into, void *workspace) {
    uint8_t *room = workspace;
    size_t corners = 3 * (size_t)into->triangle_count;
    size_t items = (size_t)into->vertex_count + 1;
    decoder d = {.rest = {data, size, 0}, .mesh = into};
    d.corners = carve(&room, corners, sizeof *d.corners);
    d.owners = carve(&room, items, sizeof *d.owners);
    d.predictors = carve(&room, items, sizeof *d.predictors);
    d.latest = carve(&room, items, sizeof *d.latest);
    d.positions = carve(&room, items, sizeof *d.positions);
    d.values = carve(&room, items, sizeof *d.values);
    d.indices = into->indices ? into->indices : carve(&room, corners, sizeof *d.indices);
    d.position_count = next_word(&d.rest);
    return d.position_count <= into->vertex_count && decode_triangles(&d) &&
           decode_floats(&d, d.position_count, 3, d.owners, d.positions, (float *)into->positions) &&
           decode_attributes(&d, attributes) && d.rest.at == d.rest.size;
}
