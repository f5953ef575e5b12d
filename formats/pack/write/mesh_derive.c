// Finds a mesh's vertices among those of a base mesh, for the derived meshes of formats/pack/mesh_codec.h.
#include "formats/pack/write/builder.h"

#include "formats/pack/mesh_section.h"
#include "geometry/mesh/vertex_numbers.h"

#include <stdlib.h>

// For each vertex of the mesh, the first of the base's that has the same values, or UINT32_MAX.
static uint32_t *find_matches(gr_arena *arena, const gr_mesh *mesh, const gr_mesh *base, bool position,
                              bool the_rest) {
    uint32_t count = base->vertex_count + mesh->vertex_count;
    uint32_t *order = gr_new(arena, uint32_t, count);
    gr_vertex_stream streams[GR_ATTRIBUTE_COUNT + 1] = {
        {gr_new(arena, uint32_t, count), 1}}; // so that there is one
    size_t stream_count = 1;
    for (size_t i = 0; i < GR_ATTRIBUTE_COUNT; i++) {
        const gr_vertex_attribute *attribute = &gr_vertex_attributes[i];
        if (gr_array_of(mesh, attribute) && gr_is_inherited(attribute) && (i == 0 ? position : the_rest)) {
            size_t words = attribute->words;
            uint32_t *both = gr_new(arena, uint32_t, count * words);
            memcpy(both, gr_array_of(base, attribute), base->vertex_count * words * sizeof *both);
            memcpy(both + base->vertex_count * words, gr_array_of(mesh, attribute),
                   mesh->vertex_count * words * sizeof *both);
            streams[stream_count++] = (gr_vertex_stream){both, words};
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    gr_vertex_numbers numbers = gr_number_vertices(arena, streams, stream_count, count, order, count);
    uint32_t *firsts = memset(order, 0xff, count * sizeof *order);
    for (uint32_t v = base->vertex_count; v-- > 0;) {
        firsts[numbers.of[v]] = v;
    }
    uint32_t *matches = numbers.of + base->vertex_count;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        matches[v] = firsts[matches[v]];
    }
    return matches;
}

typedef struct ranked_triangle {
    uint32_t rank, index;
} ranked_triangle;

static int by_rank(const void *left, const void *right) {
    const ranked_triangle *a = left;
    const ranked_triangle *b = right;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : (a->index > b->index) - (a->index < b->index);
}

// In the base's order, one source differs little from the last.
static uint32_t *in_order_of_sources(gr_arena *arena, const gr_mesh *mesh, const uint32_t *sources) {
    ranked_triangle *ranked = gr_new(arena, ranked_triangle, mesh->triangle_count);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *v = &mesh->indices[3 * (size_t)t];
        ranked[t] = (ranked_triangle){GR_MIN(sources[v[0]], GR_MIN(sources[v[1]], sources[v[2]])), t};
    }
    qsort(ranked, mesh->triangle_count, sizeof *ranked, by_rank);
    uint32_t *indices = gr_new(arena, uint32_t, 3 * (size_t)mesh->triangle_count);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        memcpy(&indices[3 * t], &mesh->indices[3 * (size_t)ranked[t].index], 3 * sizeof *indices);
    }
    return indices;
}

gr_coded_mesh gr_encode_derived_mesh(gr_arena *arena, const gr_mesh *mesh, const gr_mesh *base) {
    gr_coded_mesh coded = {0};
    if (gr_attributes_of(mesh) & ~gr_attributes_of(base)) {
        return coded;
    }
    const uint32_t *whole = find_matches(arena, mesh, base, true, true);
    uint32_t *sources = find_matches(arena, mesh, base, false, true);
    const uint32_t *anchors = find_matches(arena, mesh, base, true, false);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        sources[v] = whole[v] != UINT32_MAX ? whole[v] : sources[v];
        if (sources[v] == UINT32_MAX) {
            return coded;
        }
    }
    uint32_t *extra_count = gr_new(arena, uint32_t, 1);
    gr_push(arena, &coded.runs, (gr_view){(const uint8_t *)extra_count, sizeof *extra_count});
    gr_mesh sorted = *mesh;
    sorted.indices = in_order_of_sources(arena, mesh, sources);
    gr_encode_triangles(arena, &sorted, &coded);

    uint32_t *places = gr_new(arena, uint32_t, coded.vertex_count);
    uint32_t *extras = gr_new(arena, uint32_t, coded.vertex_count);
    for (uint32_t i = 0; i < coded.vertex_count; i++) {
        uint32_t v = coded.origins[i];
        if (anchors[v] == UINT32_MAX) {
            places[i] = 1 + base->vertex_count + *extra_count;
            extras[(*extra_count)++] = v;
        } else if (whole[v] == UINT32_MAX) {
            places[i] = 1 + anchors[v];
        }
    }
    gr_encode_attribute(arena, &gr_vertex_number, sources, coded.origins, coded.vertex_count, &coded.runs);
    gr_encode_attribute(arena, &gr_vertex_number, places, NULL, coded.vertex_count, &coded.runs);
    gr_encode_attribute(arena, gr_vertex_attributes, mesh->positions, extras, *extra_count, &coded.runs);
    for (const gr_vertex_attribute *attribute = gr_vertex_attributes;
         attribute < gr_vertex_attributes + GR_ATTRIBUTE_COUNT; attribute++) {
        if (gr_array_of(mesh, attribute) && !gr_is_inherited(attribute)) {
            gr_encode_attribute(arena, attribute, gr_array_of(mesh, attribute), coded.origins,
                                coded.vertex_count, &coded.runs);
        }
    }
    return coded;
}
