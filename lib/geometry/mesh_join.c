#include "geometry/mesh_join.h"

#include "asset/mesh_layout.h"
#include "base/random.h"

// Where more triangles than this share an edge, each looks at only so many of them.
enum { MAX_NEIGHBOURS = 8 };

// For each vertex, the first at the same position.
static uint32_t *find_firsts(gr_arena *arena, const gr_vec3 *vertices, uint32_t count) {
    size_t capacity = 16;
    while (capacity < 2 * (size_t)count) {
        capacity *= 2;
    }
    uint32_t *slots = gr_new(arena, uint32_t, capacity); // counted from 1
    uint32_t *firsts = gr_new(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        // Adding zero turns -0 into 0.
        gr_vec3 p = gr_add(vertices[i], gr_splat(0.0f));
        uint32_t bits[3];
        memcpy(bits, &p, sizeof bits);
        size_t slot = gr_mix_bits(gr_mix_bits((uint64_t)bits[0] << 32 | bits[1]) + bits[2]) & (capacity - 1);
        while (slots[slot] != 0 && gr_largest(gr_abs(gr_sub(vertices[slots[slot] - 1], p))) != 0.0f) {
            slot = (slot + 1) & (capacity - 1);
        }
        slots[slot] = slots[slot] != 0 ? slots[slot] : i + 1;
        firsts[i] = slots[slot] - 1;
    }
    gr_arena_release(arena, slots, capacity, sizeof *slots);
    return firsts;
}

// Edge e runs from corner e to the next corner of the same triangle.
static uint32_t corner_after(const gr_joined_mesh *mesh, uint32_t edge, uint32_t steps) {
    return mesh->corners[edge - edge % 3 + (edge + steps) % 3];
}

static uint32_t low_end(const gr_joined_mesh *mesh, uint32_t edge) {
    return GR_MIN(mesh->corners[edge], corner_after(mesh, edge, 1));
}
static uint32_t high_end(const gr_joined_mesh *mesh, uint32_t edge) {
    return GR_MAX(mesh->corners[edge], corner_after(mesh, edge, 1));
}

// One stable counting sort of the edges by one of their ends. NULL stands for all of them in order.
static inline uint32_t *sort_edges(gr_arena *arena, const gr_joined_mesh *mesh, uint32_t vertex_count,
                                   const uint32_t *edges, uint32_t (*end)(const gr_joined_mesh *, uint32_t)) {
    uint32_t count = 3 * mesh->triangle_count;
    uint32_t *starts = gr_new(arena, uint32_t, (size_t)vertex_count + 1);
    for (uint32_t edge = 0; edge < count; edge++) {
        starts[end(mesh, edge) + 1]++;
    }
    for (uint32_t v = 0; v < vertex_count; v++) {
        starts[v + 1] += starts[v];
    }
    uint32_t *sorted = gr_new(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t edge = edges ? edges[i] : i;
        sorted[starts[end(mesh, edge)]++] = edge;
    }
    return sorted;
}

// Of several neighbours, the one that carries the surface on most smoothly counts.
static uint32_t smoothest_bend(const gr_joined_mesh *mesh, const gr_vec3 *vertices, uint32_t edge,
                               const uint32_t *sharers, uint32_t count) {
    uint32_t best = GR_BEND_OPEN;
    for (uint32_t i = 0; i < GR_MIN(count, MAX_NEIGHBOURS); i++) {
        if (sharers[i] == edge) {
            continue;
        }
        uint32_t bend = gr_measure_bend(vertices[mesh->corners[edge]], vertices[corner_after(mesh, edge, 1)],
                                        vertices[corner_after(mesh, edge, 2)],
                                        vertices[corner_after(mesh, sharers[i], 2)]);
        if (bend != GR_BEND_OPEN &&
            (best == GR_BEND_OPEN || (bend & GR_BEND_LEVELS) < (best & GR_BEND_LEVELS))) {
            best = bend;
        }
    }
    return best;
}

static void measure_bends(gr_arena *arena, gr_joined_mesh *mesh, const gr_vec3 *vertices,
                          uint32_t vertex_count) {
    gr_arena *scratch = gr_arena_scratch(arena);
    const uint32_t *edges = sort_edges(scratch, mesh, vertex_count,
                                       sort_edges(scratch, mesh, vertex_count, NULL, high_end), low_end);
    uint32_t count = 3 * mesh->triangle_count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && low_end(mesh, edges[end]) == low_end(mesh, edges[first]) &&
               high_end(mesh, edges[end]) == high_end(mesh, edges[first])) {
            end++;
        }
        // Two triangles that agree on their front see the same bend.
        bool twins = end - first == 2 && mesh->corners[edges[first]] != mesh->corners[edges[first + 1]];
        uint32_t bend = 0;
        for (uint32_t i = first; i < end; i++) {
            bend = twins && i > first ? bend
                                      : smoothest_bend(mesh, vertices, edges[i], edges + first, end - first);
            mesh->bends[edges[i] / 3] |= (uint16_t)(bend << GR_BEND_BITS * (edges[i] % 3));
        }
    }
    gr_arena_destroy(scratch);
}

gr_joined_mesh gr_join_mesh(gr_arena *arena, const gr_vec3 *vertices, uint32_t vertex_count,
                            const uint32_t *indices, uint32_t triangle_count) {
    uint32_t *firsts = find_firsts(arena, vertices, vertex_count);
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
