#include "geometry/mesh/mesh_join.h"

#include "asset/mesh_layout.h"
#include "geometry/mesh/vertex_numbers.h"

#include <stdlib.h>

// Where more triangles than this share an edge, each looks at only so many of them.
enum { MAX_NEIGHBOURS = 8 };

// A vertex seldom has more edges than this, and so few are sorted quickest by insertion.
enum { FEW_EDGES = 24 };

// For each vertex in use, the first at the same position.
static uint32_t *find_firsts(gr_arena *arena, const gr_vec3 *vertices, uint32_t count,
                             const uint32_t *indices, size_t index_count) {
    gr_vec3 *positions = gr_new(arena, gr_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = gr_add(vertices[i], gr_splat(0.0f)); // turns -0 into 0
    }
    gr_vertex_numbers numbers =
        gr_number_vertices(arena, &(gr_vertex_stream){positions, 3}, 1, count, indices, index_count);
    gr_arena_release(arena, positions, count, sizeof *positions);
    uint32_t *firsts = gr_new(arena, uint32_t, numbers.count); // counted from 1
    for (uint32_t i = 0; i < count; i++) {
        if (numbers.of[i] != UINT32_MAX) {
            uint32_t *first = &firsts[numbers.of[i]];
            *first = *first ? *first : i + 1;
            numbers.of[i] = *first - 1;
        }
    }
    gr_arena_release(arena, firsts, numbers.count, sizeof *firsts);
    return numbers.of;
}

// Edge e runs from corner e to the next corner of the same triangle.
static uint32_t corner_after(const gr_joined_mesh *mesh, uint32_t edge, uint32_t steps) {
    return mesh->corners[edge - edge % 3 + (edge + steps) % 3];
}

// An edge, filed under the lower of its two vertices.
typedef struct spoke {
    uint32_t far_end, edge;
} spoke;

// A counting sort. Each vertex's spokes stop at its entry in `ends`, and are in the order of their edges.
static spoke *file_spokes(gr_arena *arena, const gr_joined_mesh *mesh, uint32_t vertex_count,
                          uint32_t *ends) {
    uint32_t count = 3 * mesh->triangle_count;
    for (const uint32_t *corners = mesh->corners; corners < mesh->corners + count; corners += 3) {
        ends[GR_MIN(corners[0], corners[1]) + 1]++;
        ends[GR_MIN(corners[1], corners[2]) + 1]++;
        ends[GR_MIN(corners[2], corners[0]) + 1]++;
    }
    for (uint32_t v = 0; v < vertex_count; v++) {
        ends[v + 1] += ends[v];
    }
    spoke *spokes = gr_new(arena, spoke, count);
    for (uint32_t first = 0; first < count; first += 3) {
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t from = mesh->corners[first + k];
            uint32_t to = mesh->corners[first + (k == 2 ? 0 : k + 1)];
            spokes[ends[GR_MIN(from, to)]++] = (spoke){GR_MAX(from, to), first + k};
        }
    }
    return spokes;
}

static int compare_spokes(const void *first, const void *second) {
    const spoke *a = first;
    const spoke *b = second;
    if (a->far_end != b->far_end) {
        return a->far_end < b->far_end ? -1 : 1;
    }
    return (a->edge > b->edge) - (a->edge < b->edge);
}

static void sort_spokes(spoke *spokes, uint32_t count) {
    if (count > FEW_EDGES) {
        qsort(spokes, count, sizeof *spokes, compare_spokes);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        spoke moving = spokes[i];
        uint32_t place = i;
        for (; place > 0 && spokes[place - 1].far_end > moving.far_end; place--) {
            spokes[place] = spokes[place - 1];
        }
        spokes[place] = moving;
    }
}

// Of several neighbours, the one that carries the surface on most smoothly counts.
static uint32_t smoothest_bend(const gr_joined_mesh *mesh, const gr_vec3 *vertices, uint32_t edge,
                               const spoke *sharers, uint32_t count) {
    uint32_t best = GR_BEND_OPEN;
    for (uint32_t i = 0; i < GR_MIN(count, MAX_NEIGHBOURS); i++) {
        if (sharers[i].edge == edge) {
            continue;
        }
        uint32_t bend = gr_measure_bend(vertices[mesh->corners[edge]], vertices[corner_after(mesh, edge, 1)],
                                        vertices[corner_after(mesh, edge, 2)],
                                        vertices[corner_after(mesh, sharers[i].edge, 2)]);
        if (bend != GR_BEND_OPEN &&
            (best == GR_BEND_OPEN || (bend & GR_BEND_LEVELS) < (best & GR_BEND_LEVELS))) {
            best = bend;
        }
    }
    return best;
}

static void measure_shared_edge(gr_joined_mesh *mesh, const gr_vec3 *vertices, const spoke *sharers,
                                uint32_t count) {
    // Two triangles that agree on their front see the same bend.
    bool twins = count == 2 && mesh->corners[sharers[0].edge] != mesh->corners[sharers[1].edge];
    uint32_t bend = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t edge = sharers[i].edge;
        bend = twins && i > 0 ? bend : smoothest_bend(mesh, vertices, edge, sharers, count);
        mesh->bends[edge / 3] |= (uint16_t)(bend << GR_BEND_BITS * (edge % 3));
    }
}

static void measure_bends(gr_arena *arena, gr_joined_mesh *mesh, const gr_vec3 *vertices,
                          uint32_t vertex_count) {
    gr_arena *scratch = gr_arena_scratch(arena);
    uint32_t *ends = gr_new(scratch, uint32_t, (size_t)vertex_count + 1);
    spoke *spokes = file_spokes(scratch, mesh, vertex_count, ends);
    for (uint32_t v = 0, first = 0; v < vertex_count; v++) {
        sort_spokes(spokes + first, ends[v] - first);
        for (uint32_t end = first; first < ends[v]; first = end) {
            while (end < ends[v] && spokes[end].far_end == spokes[first].far_end) {
                end++;
            }
            measure_shared_edge(mesh, vertices, spokes + first, end - first);
        }
    }
    gr_arena_destroy(scratch);
}

gr_joined_mesh gr_join_mesh(gr_arena *arena, const gr_vec3 *vertices, uint32_t vertex_count,
                            const uint32_t *indices, uint32_t triangle_count) {
    uint32_t *firsts = find_firsts(arena, vertices, vertex_count, indices, 3 * (size_t)triangle_count);
    gr_joined_mesh mesh = {.corners = gr_new(arena, uint32_t, 3 * (size_t)triangle_count),
                           .sources = gr_new(arena, uint32_t, triangle_count),
                           .bends = gr_new(arena, uint16_t, triangle_count)};
    for (uint32_t i = 0; i < triangle_count; i++) {
        uint32_t *corners = &mesh.corners[3 * mesh.triangle_count];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = firsts[indices[3 * i + k]];
        }
        gr_vec3 a = vertices[corners[0]];
        if (gr_length_squared(gr_cross(gr_sub(vertices[corners[1]], a), gr_sub(vertices[corners[2]], a))) >
            FLT_MIN) {
            mesh.sources[mesh.triangle_count++] = i;
        }
    }
    gr_arena_release(arena, firsts, vertex_count, sizeof *firsts);
    measure_bends(arena, &mesh, vertices, vertex_count);
    return mesh;
}
