// A wheel that is cut from an arm, a beam or the hull leaves a hole in both, which would show once it turns.
// A track that is carved from the hull leaves one too.
#include "rig/assemble/share_out.h"

#include "base/polygon.h"
#include "base/sets.h"
#include "geometry/mesh/mesh_edit.h"

#include <stdlib.h>

static const float SMALLEST_ISLAND = 0.2f; // of the area of its hole
static const float OFF_CENTRE = 0.4f;      // of the root of that area

static int compare_edges(const void *left, const void *right) {
    const gr_cut_edge *a = left;
    const gr_cut_edge *b = right;
    if (a->low != b->low || a->high != b->high) {
        return a->low != b->low ? GR_ORDER(a->low, b->low) : GR_ORDER(a->high, b->high);
    }
    return a->lot != b->lot ? GR_ORDER(a->lot, b->lot) : GR_ORDER(a->from, b->from);
}

// For each place, whether two lots meet there.
static bool *find_meetings(gr_arena *arena, const gr_lot *lots, uint32_t lot_count, const uint32_t *places) {
    size_t count = 0;
    for (const gr_lot *lot = lots; lot < lots + lot_count; lot++) {
        for (uint32_t i = 0; i < lot->indices.count; i++) {
            count = GR_MAX(count, (size_t)places[lot->indices.items[i]] + 1);
        }
    }
    uint32_t *last = gr_new(arena, uint32_t, count); // lot to use it, plus one
    bool *meetings = gr_new(arena, bool, count);
    for (uint32_t lot = 0; lot < lot_count; lot++) {
        for (uint32_t i = 0; i < lots[lot].indices.count; i++) {
            uint32_t place = places[lots[lot].indices.items[i]];
            meetings[place] |= last[place] != 0 && last[place] != lot + 1;
            last[place] = lot + 1;
        }
    }
    return meetings;
}

gr_cut_edges gr_find_cut_edges(gr_arena *arena, const gr_lot *lots, uint32_t lot_count,
                               const uint32_t *places) {
    const bool *meetings = find_meetings(arena, lots, lot_count, places);
    gr_cut_edges all = {0};
    for (uint32_t lot = 0; lot < lot_count; lot++) {
        for (uint32_t i = 0; i < lots[lot].indices.count; i++) {
            uint32_t from = lots[lot].indices.items[i];
            uint32_t to = lots[lot].indices.items[i % 3 == 2 ? i - 2 : i + 1];
            if (!meetings[places[from]] || !meetings[places[to]]) {
                continue;
            }
            gr_push(arena, &all,
                    (gr_cut_edge){GR_MIN(places[from], places[to]), GR_MAX(places[from], places[to]), from,
                                  to, lot});
        }
    }
    gr_cut_edges cut = {0};
    if (all.count > 0) {
        qsort(all.items, all.count, sizeof *all.items, compare_edges);
    }
    for (uint32_t first = 0, end = 0; first < all.count; first = end) {
        const gr_cut_edge *run = &all.items[first];
        while (end < all.count && all.items[end].low == run->low && all.items[end].high == run->high) {
            end++;
        }
        if (end - first == 2 && run[0].lot != run[1].lot &&
            (lots[run[0].lot].owner.freed || lots[run[1].lot].owner.freed)) {
            gr_push(arena, &cut, run[0]);
            gr_push(arena, &cut, run[1]);
        }
    }
    return cut;
}

// One side of a hole, which a run of cut edges bounds.
typedef struct hole {
    gr_cut_edges sides;
    bool of_track; // it is the hull's, and a track was cut from it
    gr_vec3 middle, area;
} hole;

typedef GR_ARRAY(hole) holes;

static holes find_holes(gr_arena *arena, const gr_mesh *mesh, const gr_lot *lots, uint32_t lot_count) {
    uint32_t *places = gr_new(arena, uint32_t, mesh->vertex_count);
    uint32_t place_count = gr_number_positions(mesh, places);
    gr_cut_edges cut = gr_find_cut_edges(arena, lots, lot_count, places);
    uint32_t *runs = gr_make_sets(arena, place_count);
    for (uint32_t i = 0; i < cut.count; i++) {
        gr_join_sets(runs, cut.items[i].low, cut.items[i].high);
    }
    holes found = {0};
    uint32_t *numbers = gr_new(arena, uint32_t, (size_t)2 * place_count); // of each run's holes, plus one
    for (uint32_t i = 0; i < cut.count; i++) {
        gr_cut_edge side = cut.items[i];
        uint32_t *number = &numbers[2 * (size_t)gr_set_of(runs, side.low) + lots[side.lot].owner.freed];
        if (*number == 0) {
            gr_push(arena, &found, (hole){.of_track = lots[cut.items[i ^ 1].lot].owner.role == GR_PART_LINK});
            *number = found.count;
        }
        hole *own = &found.items[*number - 1];
        gr_push(arena, &own->sides, side);
        own->middle = gr_lerp3(own->middle, mesh->positions[side.from], 1.0f / (float)own->sides.count);
        const gr_vec3 corners[3] = {mesh->positions[own->sides.items[0].from], mesh->positions[side.to],
                                    mesh->positions[side.from]};
        own->area = gr_add(own->area, gr_triangle_area(corners));
    }
    return found;
}

static void cap_edge(gr_arena *arena, const gr_mesh *mesh, gr_lot *lots, gr_cut_edge side, uint32_t apex) {
    const uint32_t corners[3] = {apex, side.to, side.from};
    bool flat = gr_distance(mesh->positions[apex], mesh->positions[side.to]) == 0.0f ||
                gr_distance(mesh->positions[apex], mesh->positions[side.from]) == 0.0f;
    for (int k = 0; k < 3 && !flat; k++) {
        gr_push(arena, &lots[side.lot].indices, corners[k]);
    }
}

// From the vertex nearest to its middle.
static void fan(gr_arena *arena, const gr_mesh *mesh, gr_lot *lots, const hole *h) {
    uint32_t hub = h->sides.items[0].from;
    for (uint32_t i = 1; i < h->sides.count; i++) {
        uint32_t other = h->sides.items[i].from;
        bool nearer =
            gr_distance(mesh->positions[other], h->middle) < gr_distance(mesh->positions[hub], h->middle);
        hub = nearer ? other : hub;
    }
    for (uint32_t i = 0; i < h->sides.count; i++) {
        cap_edge(arena, mesh, lots, h->sides.items[i], hub);
    }
}

// A hollow track leaves an island of the hull within its hole.
static bool is_island_in(const hole *inner, const hole *outer) {
    float size = sqrtf(gr_length(outer->area));
    gr_vec3 normal = gr_normalize(outer->area);
    gr_vec3 apart = gr_sub(inner->middle, outer->middle);
    return inner->of_track && inner->sides.count > 0 && gr_length(inner->area) <= gr_length(outer->area) &&
           gr_dot(inner->area, normal) < -SMALLEST_ISLAND * gr_length(outer->area) &&
           gr_length(apart) <= OFF_CENTRE * size;
}

// A vertex of a rim, and how far round the hole it is.
typedef struct spoke {
    float angle;
    uint32_t vertex;
} spoke;

static int earlier_spoke_first(const void *left, const void *right) {
    const spoke *a = left;
    const spoke *b = right;
    return a->angle != b->angle ? GR_ORDER(a->angle, b->angle) : GR_ORDER(a->vertex, b->vertex);
}

// Of spokes in order, the last before an angle, or at it if `abreast`.
static uint32_t vertex_before(const spoke *spokes, uint32_t count, float angle, bool abreast) {
    assert(count > 0);
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (spokes[middle].angle < angle || (abreast && spokes[middle].angle == angle)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return spokes[(low > 0 ? low : count) - 1].vertex;
}

// Joins each edge of one rim to the vertex of the other that comes last before the edge's end, going round
// the outer one. Of two that are abreast, the inner comes first, so the triangles of both rims make one
// strip.
static void zip(gr_arena *arena, const gr_mesh *mesh, gr_lot *lots, const hole *outer, const hole *inner) {
    gr_vec3 normal = gr_normalize(outer->area);
    gr_vec3 first = gr_cross(normal, gr_sub(mesh->positions[outer->sides.items[0].from], inner->middle));
    gr_vec3 second = gr_cross(normal, first);
    const gr_cut_edges rims[2] = {outer->sides, inner->sides};
    spoke *ends[2];
    spoke *in_order[2];
    for (int r = 0; r < 2; r++) {
        ends[r] = gr_new(arena, spoke, rims[r].count);
        for (uint32_t i = 0; i < rims[r].count; i++) {
            uint32_t end = r ? rims[r].items[i].to : rims[r].items[i].from;
            gr_vec3 way = gr_sub(mesh->positions[end], inner->middle);
            ends[r][i] = (spoke){gr_atan2(gr_dot(way, second), gr_dot(way, first)), end};
        }
        in_order[r] = gr_copy(arena, spoke, ends[r], rims[r].count);
        qsort(in_order[r], rims[r].count, sizeof(spoke), earlier_spoke_first);
    }
    for (int r = 0; r < 2; r++) {
        for (uint32_t i = 0; i < rims[r].count; i++) {
            uint32_t apex = vertex_before(in_order[!r], rims[!r].count, ends[r][i].angle, r == 0);
            cap_edge(arena, mesh, lots, rims[r].items[i], apex);
        }
    }
}

void gr_seal_cuts(gr_arena *arena, const gr_mesh *mesh, gr_lot *lots, uint32_t lot_count) {
    holes all = find_holes(arena, mesh, lots, lot_count);
    for (uint32_t i = 0; i < all.count; i++) {
        hole *outer = &all.items[i];
        for (uint32_t k = 0; outer->of_track && k < all.count && outer->sides.count > 0; k++) {
            if (is_island_in(&all.items[k], outer)) {
                zip(arena, mesh, lots, outer, &all.items[k]);
                outer->sides.count = all.items[k].sides.count = 0;
            }
        }
    }
    for (uint32_t i = 0; i < all.count; i++) {
        if (all.items[i].sides.count > 0) {
            fan(arena, mesh, lots, &all.items[i]);
        }
    }
}
