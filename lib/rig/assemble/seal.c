// A wheel that is cut from an arm, a beam or the hull leaves a hole in both, which would show once it turns.
// A track that is carved from the hull leaves one too.
#include "rig/assemble/share_out.h"

#include "base/sets.h"
#include "geometry/mesh/mesh_edit.h"

#include <stdlib.h>

typedef struct edge {
    uint32_t low, high; // numbers of positions
    uint32_t from, to;  // vertices, in the order of the triangle
    uint32_t lot;
} edge;

static int compare_edges(const void *left, const void *right) {
    const edge *a = left;
    const edge *b = right;
    if (a->low != b->low || a->high != b->high) {
        return a->low != b->low ? GR_ORDER(a->low, b->low) : GR_ORDER(a->high, b->high);
    }
    return a->lot != b->lot ? GR_ORDER(a->lot, b->lot) : GR_ORDER(a->from, b->from);
}

typedef GR_ARRAY(edge) edges;

// The edges that just two triangles share, of different lots, one of them freed. There is one for
// each of the two.
static edges find_cut_edges(gr_arena *arena, const gr_lot *lots, uint32_t lot_count, const uint32_t *places) {
    edges all = {0};
    for (uint32_t lot = 0; lot < lot_count; lot++) {
        for (uint32_t i = 0; i < lots[lot].indices.count; i++) {
            uint32_t from = lots[lot].indices.items[i];
            uint32_t to = lots[lot].indices.items[i % 3 == 2 ? i - 2 : i + 1];
            gr_push(
                arena, &all,
                (edge){GR_MIN(places[from], places[to]), GR_MAX(places[from], places[to]), from, to, lot});
        }
    }
    edges cut = {0};
    if (all.count > 0) {
        qsort(all.items, all.count, sizeof *all.items, compare_edges);
    }
    for (uint32_t first = 0, end = 0; first < all.count; first = end) {
        const edge *run = &all.items[first];
        while (end < all.count && all.items[end].low == run->low && all.items[end].high == run->high) {
            end++;
        }
        if (end - first == 2 && run[0].lot != run[1].lot &&
            (lots[run[0].lot].freed || lots[run[1].lot].freed)) {
            gr_push(arena, &cut, run[0]);
            gr_push(arena, &cut, run[1]);
        }
    }
    return cut;
}

// One side of a hole, which a run of cut edges bounds.
typedef struct hole {
    gr_vec3 middle;
    uint32_t corners;
    uint32_t hub; // the vertex nearest to its middle, plus one
} hole;

static hole *hole_of(hole *holes, uint32_t *runs, const gr_lot *lots, edge side) {
    return &holes[2 * (size_t)gr_set_of(runs, side.low) + lots[side.lot].freed];
}

// Each hole gets a fan from one of its own vertices.
void gr_seal_cuts(gr_arena *arena, const gr_mesh *mesh, gr_lot *lots, uint32_t lot_count) {
    uint32_t *places = gr_new(arena, uint32_t, mesh->vertex_count);
    uint32_t place_count = gr_number_positions(mesh, places);
    edges cut = find_cut_edges(arena, lots, lot_count, places);
    uint32_t *runs = gr_make_sets(arena, place_count);
    for (uint32_t i = 0; i < cut.count; i++) {
        gr_join_sets(runs, cut.items[i].low, cut.items[i].high);
    }
    hole *holes = gr_new(arena, hole, (size_t)2 * place_count);
    for (uint32_t i = 0; i < cut.count; i++) {
        hole *own = hole_of(holes, runs, lots, cut.items[i]);
        own->middle = gr_lerp3(own->middle, mesh->positions[cut.items[i].from], 1.0f / (float)++own->corners);
    }
    for (uint32_t i = 0; i < cut.count; i++) {
        hole *own = hole_of(holes, runs, lots, cut.items[i]);
        if (!own->hub || gr_distance(mesh->positions[cut.items[i].from], own->middle) <
                             gr_distance(mesh->positions[own->hub - 1], own->middle)) {
            own->hub = cut.items[i].from + 1;
        }
    }
    for (uint32_t i = 0; i < cut.count; i++) {
        edge side = cut.items[i];
        uint32_t hub = hole_of(holes, runs, lots, side)->hub - 1;
        if (places[hub] != side.low && places[hub] != side.high) {
            const uint32_t corners[3] = {hub, side.to, side.from};
            for (int k = 0; k < 3; k++) {
                gr_push(arena, &lots[side.lot].indices, corners[k]);
            }
        }
    }
}
