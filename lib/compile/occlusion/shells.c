// Sorts a mesh's triangles into shells, and patches their holes.
#include "base/sets.h"
#include "compile/occlusion/stages.h"
#include "geometry/mesh/vertex_numbers.h"

#include <stdlib.h>

typedef struct edge {
    uint32_t low, high, corner;
    int32_t way;
} edge;

static int by_ends(const void *left, const void *right) {
    const edge *a = left;
    const edge *b = right;
    return a->low != b->low ? GR_ORDER(a->low, b->low) : GR_ORDER(a->high, b->high);
}

static uint32_t next_corner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

static gr_vertex_numbers number_points(gr_arena *arena, gr_occluder_soup points) {
    return gr_number_vertices(arena, &(gr_vertex_stream){points.items, 3}, 1, points.count,
                              gr_make_sets(arena, points.count), points.count);
}

// Once for each run of it that no other undoes.
static void add_open_edge(gr_arena *arena, gr_occluder_shell *shell, const gr_vec3 *corners, edge e,
                          int32_t balance) {
    bool forward = (balance > 0) == (e.way > 0);
    for (int32_t i = 0; i < abs(balance); i++) {
        gr_push(arena, &shell->open_edges, corners[forward ? e.corner : next_corner(e.corner)]);
        gr_push(arena, &shell->open_edges, corners[forward ? next_corner(e.corner) : e.corner]);
    }
    shell->rim = gr_max(shell->rim, gr_max(corners[e.corner].y, corners[next_corner(e.corner)].y));
}

static gr_shells find_shells(gr_arena *arena, gr_occluder_soup soup) {
    gr_vertex_numbers numbers = number_points(arena, soup);
    uint32_t *sets = gr_make_sets(arena, numbers.count);
    edge *edges = gr_new(arena, edge, soup.count);
    for (uint32_t i = 0; i < soup.count; i++) {
        uint32_t a = numbers.of[i];
        uint32_t b = numbers.of[next_corner(i)];
        edges[i] = (edge){GR_MIN(a, b), GR_MAX(a, b), i, GR_ORDER(a, b)};
        gr_join_sets(sets, a, b);
    }
    gr_shells shells = {0};
    uint32_t *links = gr_new(arena, uint32_t, numbers.count); // to each set's shell, from 1
    for (uint32_t i = 0; i < soup.count; i++) {
        uint32_t *link = &links[gr_set_of(sets, numbers.of[i])];
        if (!*link) {
            gr_push(arena, &shells, (gr_occluder_shell){.bounds = gr_aabb_empty(), .rim = -FLT_MAX});
            *link = shells.count;
        }
        gr_occluder_shell *own = &shells.items[*link - 1];
        gr_push(arena, &own->corners, soup.items[i]);
        own->bounds = gr_aabb_add(own->bounds, soup.items[i]);
    }
    qsort(edges, soup.count, sizeof *edges, by_ends);
    int32_t balance = 0;
    for (uint32_t i = 0; i < soup.count; i++) {
        balance += edges[i].way;
        if (balance != 0 && (i + 1 == soup.count || by_ends(&edges[i], &edges[i + 1]) != 0)) {
            add_open_edge(arena, &shells.items[links[gr_set_of(sets, edges[i].low)] - 1], soup.items,
                          edges[i], balance);
            balance = 0;
        }
    }
    return shells;
}

gr_shelled_mesh gr_find_shells(gr_arena *arena, const gr_occluder_shape *shape) {
    gr_shelled_mesh mesh = {gr_new(arena, gr_shells, shape->level_count), shape->level_count,
                            gr_aabb_empty()};
    bool mirrored = gr_mat3_determinant(shape->axes) < 0.0f;
    for (uint32_t l = 0; l < shape->level_count; l++) {
        const gr_occluder_soup *given = &shape->levels[l];
        if (given->count == 0) {
            return (gr_shelled_mesh){0};
        }
        gr_occluder_soup soup = {.items = gr_new(arena, gr_vec3, given->count), .count = given->count};
        for (uint32_t i = 0; i < soup.count; i++) {
            // Adding zero makes the two zeros one.
            soup.items[i] = gr_add(
                gr_mat3_apply(shape->axes, given->items[mirrored ? soup.count - 1 - i : i]), gr_splat(0.0f));
            mesh.bounds = gr_aabb_add(mesh.bounds, soup.items[i]);
        }
        mesh.levels[l] = find_shells(arena, soup);
    }
    return mesh;
}

// A hole is a connected set of open edges, and its patch a fan about its lowest corner. If it runs into the
// rim, as a doorway does, that corner is no higher than the rim, so what the fan leaves open is part of it.
void gr_patch_shell(gr_arena *arena, gr_occluder_shell *shell, float highest_rim) {
    gr_occluder_soup ends = {0};
    shell->rim = -FLT_MAX;
    for (uint32_t i = 0; i < shell->open_edges.count; i++) {
        float top = gr_max(shell->open_edges.items[i].y, shell->open_edges.items[i ^ 1].y);
        if (top > highest_rim) {
            gr_push(arena, &ends, shell->open_edges.items[i]);
        } else {
            shell->rim = gr_max(shell->rim, top);
        }
    }
    if (ends.count == 0) {
        return;
    }
    gr_vertex_numbers numbers = number_points(arena, ends);
    uint32_t *sets = gr_make_sets(arena, numbers.count);
    for (uint32_t i = 0; i < ends.count; i += 2) {
        gr_join_sets(sets, numbers.of[i], numbers.of[i + 1]);
    }
    struct hole {
        const gr_vec3 *lowest;
        uint32_t index;
    } *holes = gr_new(arena, struct hole, numbers.count);
    for (uint32_t i = 0; i < ends.count; i++) {
        struct hole *own = &holes[gr_set_of(sets, numbers.of[i])];
        if (!own->lowest) {
            *own = (struct hole){&ends.items[i], shell->holes.count};
            gr_push(arena, &shell->holes, gr_aabb_empty());
        }
        own->lowest = ends.items[i].y < own->lowest->y ? &ends.items[i] : own->lowest;
        shell->holes.items[own->index] = gr_aabb_add(shell->holes.items[own->index], ends.items[i]);
    }
    for (uint32_t i = 0; i < ends.count; i += 2) {
        gr_push(arena, &shell->corners, ends.items[i + 1]);
        gr_push(arena, &shell->corners, ends.items[i]);
        gr_push(arena, &shell->corners, *holes[gr_set_of(sets, numbers.of[i])].lowest);
    }
}
