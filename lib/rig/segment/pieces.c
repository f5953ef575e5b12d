// Two triangles that are alone on an edge belong together; that makes patches. An edge with more triangles is
// a junction. There, either two things merely touch, as a track and a hull may, or one thing has inner walls
// or double faces. A patch with hardly any junctions is a thing by itself. The others are fragments, and join
// whatever they meet. No step depends on the order of the triangles.
#include "rig/segment/segment.h"

#include "base/sets.h"

#include <stdlib.h>

enum { TRIANGLES_PER_JUNCTION = 8, SHORT_SORT = 24 };

typedef struct edge {
    uint32_t far_end; // the higher of its two points
    uint32_t triangle;
} edge;

typedef struct junction {
    const edge *edges;
    uint32_t count;
} junction;

typedef struct joining {
    gr_arena *scratch;
    const gr_soup *soup;
    const uint32_t *welded;
    uint32_t *sets; // of triangles
    GR_ARRAY(junction) junctions;
} joining;

// False if the triangle has collapsed to a line or a point.
static bool welded_corners(const joining *j, uint32_t triangle, uint32_t corners[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = j->welded[j->soup->triangles[triangle].corners[i]];
    }
    return corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
}

static void join(joining *j, uint32_t a, uint32_t b, bool same_part_only) {
    const gr_soup_triangle *first = &j->soup->triangles[a];
    const gr_soup_triangle *second = &j->soup->triangles[b];
    if (first->mark == second->mark && (first->part == second->part || !same_part_only)) {
        gr_join_sets(j->sets, a, b);
    }
}

static int compare_edges(const void *left, const void *right) {
    const edge *a = left;
    const edge *b = right;
    return a->far_end != b->far_end ? GR_ORDER(a->far_end, b->far_end) : GR_ORDER(a->triangle, b->triangle);
}

static void sort_edges(edge *edges, uint32_t count) {
    if (count > SHORT_SORT) {
        qsort(edges, count, sizeof *edges, compare_edges);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        for (uint32_t k = i; k > 0 && edges[k].far_end < edges[k - 1].far_end; k--) {
            GR_SWAP(edge, edges[k], edges[k - 1]);
        }
    }
}

// Every edge, grouped by its lower point. The group of point p ends at ends[p].
static edge *list_edges(const joining *j, uint32_t *ends) {
    uint32_t corners[3];
    for (uint32_t t = 0; t < j->soup->triangle_count; t++) {
        if (welded_corners(j, t, corners)) {
            for (int i = 0; i < 3; i++) {
                ends[GR_MIN(corners[i], corners[(i + 1) % 3]) + 1]++;
            }
        }
    }
    for (uint32_t p = 0; p < j->soup->point_count; p++) {
        ends[p + 1] += ends[p];
    }
    edge *edges = gr_new(j->scratch, edge, ends[j->soup->point_count]);
    for (uint32_t t = 0; t < j->soup->triangle_count; t++) {
        if (welded_corners(j, t, corners)) {
            for (int i = 0; i < 3; i++) {
                uint32_t a = corners[i];
                uint32_t b = corners[(i + 1) % 3];
                edges[ends[GR_MIN(a, b)]++] = (edge){GR_MAX(a, b), t};
            }
        }
    }
    return edges;
}

static void join_patches(joining *j) {
    uint32_t *ends = gr_new(j->scratch, uint32_t, j->soup->point_count + 1);
    edge *edges = list_edges(j, ends);
    uint32_t first = 0;
    for (uint32_t p = 0; p < j->soup->point_count; p++) {
        sort_edges(edges + first, ends[p] - first);
        while (first < ends[p]) {
            uint32_t count = 1;
            while (first + count < ends[p] && edges[first + count].far_end == edges[first].far_end) {
                count++;
            }
            if (count == 2) {
                join(j, edges[first].triangle, edges[first + 1].triangle, false);
            } else if (count > 2) {
                gr_push(j->scratch, &j->junctions, (junction){edges + first, count});
            }
            first += count;
        }
    }
}

static void join_fragments(joining *j) {
    // A patch whose balance ends above zero is a thing by itself.
    int64_t *balance = gr_new(j->scratch, int64_t, j->soup->triangle_count);
    uint32_t *patches = gr_new(j->scratch, uint32_t, j->soup->triangle_count);
    for (uint32_t t = 0; t < j->soup->triangle_count; t++) {
        patches[t] = gr_set_of(j->sets, t);
        balance[patches[t]]++;
    }
    for (uint32_t i = 0; i < j->junctions.count; i++) {
        junction at = j->junctions.items[i];
        for (uint32_t k = 0; k < at.count; k++) {
            balance[patches[at.edges[k].triangle]] -= TRIANGLES_PER_JUNCTION;
        }
    }
    for (uint32_t i = 0; i < j->junctions.count; i++) {
        junction at = j->junctions.items[i];
        bool has_fragment = false;
        for (uint32_t k = 0; k < at.count; k++) {
            has_fragment |= balance[patches[at.edges[k].triangle]] <= 0;
        }
        for (uint32_t k = 1; has_fragment && k < at.count; k++) {
            join(j, at.edges[k - 1].triangle, at.edges[k].triangle, true);
        }
    }
}

// A collapsed triangle connects nothing, and goes with a neighbour.
static void attach_collapsed(joining *j) {
    uint32_t *users = gr_new(j->scratch, uint32_t, j->soup->point_count); // a triangle's index plus one
    uint32_t corners[3];
    for (uint32_t t = 0; t < j->soup->triangle_count; t++) {
        if (welded_corners(j, t, corners)) {
            users[corners[0]] = users[corners[1]] = users[corners[2]] = t + 1;
        }
    }
    for (uint32_t t = 0; t < j->soup->triangle_count; t++) {
        if (!welded_corners(j, t, corners) && users[corners[0]]) {
            join(j, t, users[corners[0]] - 1, false);
        }
    }
}

static gr_pieces group_triangles(gr_arena *arena, joining *j) {
    uint32_t count = j->soup->triangle_count;
    gr_pieces pieces = {.triangle_count = count, .size = j->soup->size};
    uint32_t *piece_of = gr_new(j->scratch, uint32_t, count);
    for (uint32_t t = 0; t < count; t++) {
        uint32_t set = gr_set_of(j->sets, t);
        piece_of[t] = set == t ? pieces.count++ : piece_of[set];
    }
    pieces.items = gr_new(arena, gr_piece, pieces.count);
    for (uint32_t t = 0; t < count; t++) {
        pieces.items[piece_of[t]].triangle_count++;
    }
    uint32_t first = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        pieces.items[i].first_triangle = first;
        first += pieces.items[i].triangle_count;
        pieces.items[i].triangle_count = 0;
    }
    pieces.triangles = gr_new(arena, gr_piece_triangle, count);
    for (uint32_t t = 0; t < count; t++) {
        gr_piece *piece = &pieces.items[piece_of[t]];
        gr_piece_triangle *triangle = &pieces.triangles[piece->first_triangle + piece->triangle_count++];
        triangle->source = t;
        welded_corners(j, t, triangle->corners);
        piece->mark = j->soup->triangles[t].mark;
    }
    return pieces;
}

// Gives each piece a run of points of its own, and its area.
static void copy_points(gr_arena *arena, const joining *j, gr_pieces *pieces) {
    GR_ARRAY(gr_vec3) points = {0};
    uint32_t *copies = gr_new(j->scratch, uint32_t, j->soup->point_count); // the latest one's index plus one
    for (uint32_t i = 0; i < pieces->count; i++) {
        gr_piece *piece = &pieces->items[i];
        piece->first_point = points.count;
        double area = 0.0;
        for (uint32_t t = 0; t < piece->triangle_count; t++) {
            uint32_t *corners = pieces->triangles[piece->first_triangle + t].corners;
            gr_vec3 at[3];
            for (int k = 0; k < 3; k++) {
                at[k] = gr_sub(j->soup->points[corners[k]], j->soup->center);
                if (copies[corners[k]] <= piece->first_point) {
                    gr_push(arena, &points, at[k]);
                    copies[corners[k]] = points.count;
                }
                corners[k] = copies[corners[k]] - 1;
            }
            area += (double)gr_length(gr_cross(gr_sub(at[1], at[0]), gr_sub(at[2], at[0])));
        }
        piece->point_count = points.count - piece->first_point;
        piece->area = (float)(0.5 * area);
    }
    pieces->points = points.items;
    pieces->point_count = points.count;
}

static gr_pieces part_soup(gr_arena *arena, const gr_soup *soup, bool joins_fragments) {
    gr_arena *scratch = gr_arena_scratch(arena);
    joining j = {.scratch = scratch,
                 .soup = soup,
                 .welded = gr_weld_soup(scratch, soup),
                 .sets = gr_make_sets(scratch, soup->triangle_count)};
    join_patches(&j);
    if (joins_fragments && j.junctions.count > 0) {
        join_fragments(&j);
    }
    attach_collapsed(&j);
    gr_pieces pieces = group_triangles(arena, &j);
    copy_points(arena, &j, &pieces);
    gr_arena_destroy(scratch);
    return pieces;
}

gr_pieces gr_find_pieces(gr_arena *arena, const gr_soup *soup) { return part_soup(arena, soup, true); }
gr_pieces gr_find_sheets(gr_arena *arena, const gr_soup *soup) { return part_soup(arena, soup, false); }

void gr_mark_piece(gr_soup *soup, const gr_pieces *pieces, uint32_t piece, uint32_t mark) {
    for (uint32_t t = 0; t < pieces->items[piece].triangle_count; t++) {
        soup->triangles[pieces->triangles[pieces->items[piece].first_triangle + t].source].mark = mark;
    }
}
