// Finds what is round in the body. A piece is round if it reaches equally far in every direction. A wheel
// that is welded to its neighbour or its frame is no piece, but it still has a rim: a ring of edges in one
// plane, of equal lengths and with equal turns between them.
#include "check/inspect/sight.h"

#include "base/sets.h"
#include "geometry/mesh/vertex_numbers.h"

#include <stdlib.h>

static const float ROUND_RUNOUT = 0.2f; // a pentagon has 0.19

// A rim's edge leans out of the side view by less than this, and is like the one before it within this share
// of its length.
static const float FLAT_EDGE = 0.05f;
static const float LIKE_EDGE = 0.12f;

// The cosines of the turns in rings of about 6 and 128 sides.
static const float SHARPEST_TURN = 0.47f;
static const float GENTLEST_TURN = 0.999f;

// The ends of a fender or of a track's frame are half rings, so a rim must be well over half of one, or the
// lower half, which is all that a skirt leaves in sight.
static const float SHORTEST_RIM = 0.7f * 2.0f * GR_PI;
static const float SHORTEST_LOWER_RIM = 0.42f * 2.0f * GR_PI;

enum { NEIGHBOURS = 8, MOST_SIDES = 160 };

// The cosines of 0 to 90 degrees.
static const float cosines[GR_GAUGE_DIRECTIONS / 4 + 1] = {1.0f, 0.9659258f, 0.8660254f, 0.7071068f,
                                                           0.5f, 0.2588190f, 0.0f};

void gr_gauge_point(gr_round_gauge *gauge, gr_vec3 point) {
    enum { QUARTER = GR_GAUGE_DIRECTIONS / 4 };
    gr_vec2 offset = gr_sub2(gr_to_side_view(point), gauge->center);
    for (float *reaches = gauge->reaches; reaches < gauge->reaches + GR_GAUGE_DIRECTIONS;
         reaches += QUARTER) {
        for (int i = 0; i < QUARTER; i++) {
            reaches[i] = gr_max(reaches[i], offset.x * cosines[i] + offset.y * cosines[QUARTER - i]);
        }
        offset = gr_perp2(offset);
    }
}

float gr_gauged_radius(const gr_round_gauge *gauge) {
    float radius = FLT_MIN;
    for (int i = 0; i < GR_GAUGE_DIRECTIONS; i++) {
        radius = gr_max(radius, gauge->reaches[i]);
    }
    return radius;
}

float gr_gauged_runout(const gr_round_gauge *gauge) {
    float shortest = FLT_MAX;
    for (int i = 0; i < GR_GAUGE_DIRECTIONS; i++) {
        shortest = gr_min(shortest, gauge->reaches[i]);
    }
    return 1.0f - shortest / gr_gauged_radius(gauge);
}

// Lays the points out piece by piece. Returns where each went.
static uint32_t *gather_pieces(gr_arena *arena, gr_still_body *body, const uint32_t *triangles,
                               uint32_t triangle_count) {
    const gr_joined_surface *surface = &body->figure->surface;
    uint32_t *sets = gr_make_sets(arena, body->point_count);
    for (uint32_t i = 0; i < triangle_count; i++) {
        const uint32_t *corners = &surface->indices.items[3 * (size_t)triangles[i]];
        gr_join_sets(sets, body->places[corners[0]], body->places[corners[1]]);
        gr_join_sets(sets, body->places[corners[0]], body->places[corners[2]]);
    }
    uint32_t *numbers = gr_new(arena, uint32_t, body->point_count); // of each set's piece, counted from 1
    for (uint32_t i = 0; i < triangle_count; i++) {
        uint32_t set = gr_set_of(sets, body->places[surface->indices.items[3 * (size_t)triangles[i]]]);
        if (!numbers[set]) {
            gr_push(arena, &body->pieces, (gr_body_piece){gr_aabb_empty(), .triangle = triangles[i]});
            numbers[set] = body->pieces.count;
        }
        gr_vec3 corners[3];
        gr_figure_corners(body->figure, triangles[i], corners);
        body->pieces.items[numbers[set] - 1].side_area += fabsf(gr_triangle_area(corners).x);
    }
    uint32_t *moves = gr_new(arena, uint32_t, body->point_count);
    if (!body->pieces.items) {
        return moves;
    }
    for (uint32_t i = 0; i < body->point_count; i++) {
        moves[i] = body->pieces.items[numbers[gr_set_of(sets, i)] - 1].point_count++;
    }
    for (uint32_t i = 1; i < body->pieces.count; i++) {
        body->pieces.items[i].first_point =
            body->pieces.items[i - 1].first_point + body->pieces.items[i - 1].point_count;
    }
    for (uint32_t i = 0; i < body->point_count; i++) {
        moves[i] += body->pieces.items[numbers[gr_set_of(sets, i)] - 1].first_point;
    }
    return moves;
}

gr_still_body gr_weld_still_body(gr_arena *arena, const gr_figure *figure) {
    const gr_joined_surface *surface = &figure->surface;
    uint32_t *triangles = gr_arena_allocate_raw(arena, figure->triangle_count, sizeof *triangles);
    uint32_t *indices = gr_arena_allocate_raw(arena, surface->indices.count, sizeof *indices);
    uint32_t count = 0;
    for (uint32_t t = 0; t < figure->triangle_count; t++) {
        if (gr_figure_part(figure, t)->role == GR_PART_BODY) {
            memcpy(&indices[3 * (size_t)count], &surface->indices.items[3 * (size_t)t], 3 * sizeof *indices);
            triangles[count++] = t;
        }
    }
    gr_vertex_stream positions = {surface->positions.items, 3};
    gr_vertex_numbers places =
        gr_number_vertices(arena, &positions, 1, surface->positions.count, indices, 3 * (size_t)count);
    gr_still_body body = {figure, places.of, gr_new(arena, gr_vec3, places.count),
                          .point_count = places.count};
    const uint32_t *moves = gather_pieces(arena, &body, triangles, count);
    for (uint32_t i = 0; i < surface->positions.count; i++) {
        if (body.places[i] != UINT32_MAX) {
            body.places[i] = moves[body.places[i]];
            body.points[body.places[i]] = surface->positions.items[i];
        }
    }
    for (uint32_t i = 0; i < body.pieces.count; i++) {
        gr_body_piece *piece = &body.pieces.items[i];
        for (uint32_t k = 0; k < piece->point_count; k++) {
            piece->box = gr_aabb_add(piece->box, body.points[piece->first_point + k]);
        }
    }
    return body;
}

// A point's shortest edges that lie flat in the side view.
typedef struct star {
    uint32_t ends[NEIGHBOURS];
    uint32_t count;
    uint32_t triangle;
    bool walked;
} star;

typedef struct finder {
    gr_arena *arena;
    const gr_still_body *body;
    gr_aabb box;
    float least_radius;
    star *stars;
    gr_round_things found;
} finder;

static void keep_if_wanted(finder *self, gr_round_thing thing) {
    gr_aabb axle = gr_aabb_between(gr_from_side_view(thing.center, thing.left),
                                   gr_from_side_view(thing.center, thing.right));
    if (thing.radius >= self->least_radius && gr_aabb_overlaps(self->box, axle)) {
        gr_push(self->arena, &self->found, thing);
    }
}

static void try_piece(finder *self, const gr_body_piece *piece) {
    gr_vec3 size = gr_aabb_size(piece->box);
    if (gr_min(size.y, size.z) < gr_max(self->least_radius, (1.0f - ROUND_RUNOUT) * gr_max(size.y, size.z))) {
        return;
    }
    gr_round_gauge gauge = {.center = gr_to_side_view(gr_aabb_center(piece->box))};
    for (uint32_t i = 0; i < piece->point_count; i++) {
        gr_gauge_point(&gauge, self->body->points[piece->first_point + i]);
    }
    // An odd polygon's centre is not that of its box. Its Steiner point is.
    gr_vec2 ways[GR_GAUGE_DIRECTIONS];
    gr_vec2 shift = gr_v2(0.0f, 0.0f);
    for (int i = 0, quarter = GR_GAUGE_DIRECTIONS / 4; i < GR_GAUGE_DIRECTIONS; i++) {
        ways[i] = i < quarter ? gr_v2(cosines[i], cosines[quarter - i])
                              : gr_scale2(gr_perp2(ways[i - quarter]), -1.0f);
        shift = gr_add_scaled2(shift, ways[i], 2.0f * gauge.reaches[i] / GR_GAUGE_DIRECTIONS);
    }
    gauge.center = gr_add2(gauge.center, shift);
    for (int i = 0; i < GR_GAUGE_DIRECTIONS; i++) {
        gauge.reaches[i] -= gr_dot2(shift, ways[i]);
    }
    if (gr_gauged_runout(&gauge) <= ROUND_RUNOUT) {
        keep_if_wanted(self, (gr_round_thing){gauge.center, gr_gauged_radius(&gauge), piece->box.min.x,
                                              piece->box.max.x, piece->triangle, false});
    }
}

static gr_vec2 edge_between(const finder *self, uint32_t from, uint32_t to) {
    return gr_to_side_view(gr_sub(self->body->points[to], self->body->points[from]));
}

static float squared_length(const finder *self, uint32_t from, uint32_t to) {
    return gr_length_squared(gr_sub(self->body->points[to], self->body->points[from]));
}

static void add_to_star(const finder *self, uint32_t from, uint32_t to, uint32_t triangle) {
    star *at = &self->stars[from];
    at->triangle = triangle;
    for (uint32_t i = 0; i < at->count; i++) {
        if (at->ends[i] == to) {
            return;
        }
    }
    if (at->count < NEIGHBOURS) {
        at->ends[at->count++] = to;
        return;
    }
    for (uint32_t i = 0; i < NEIGHBOURS; i++) {
        if (squared_length(self, from, to) < squared_length(self, from, at->ends[i])) {
            GR_SWAP(uint32_t, to, at->ends[i]);
        }
    }
}

static void make_stars(finder *self) {
    const gr_still_body *body = self->body;
    self->stars = gr_new(self->arena, star, body->point_count);
    gr_aabb near = gr_aabb_grow(self->box, gr_aabb_size(self->box).y);
    for (uint32_t t = 0; t < body->figure->triangle_count; t++) {
        const uint32_t *corners = &body->figure->surface.indices.items[3 * (size_t)t];
        for (int i = 0; i < 3 && gr_figure_part(body->figure, t)->role == GR_PART_BODY; i++) {
            uint32_t from = body->places[corners[i]];
            uint32_t to = body->places[corners[(i + 1) % 3]];
            gr_vec3 edge = gr_sub(body->points[to], body->points[from]);
            if (edge.x * edge.x < FLAT_EDGE * FLAT_EDGE * gr_length_squared(edge) &&
                body->points[from].y < near.max.y) {
                add_to_star(self, from, to, t);
                add_to_star(self, to, from, t);
            }
        }
    }
}

// As complex numbers.
static gr_vec2 turned(gr_vec2 edge, gr_vec2 turn) {
    return gr_add_scaled2(gr_scale2(edge, turn.x), gr_perp2(edge), turn.y);
}

// Follows a ring on from an edge, for as long as each edge is the last one turned. Returns the points added.
static uint32_t follow_ring(const finder *self, uint32_t from, uint32_t to, gr_vec2 turn, uint32_t *points) {
    uint32_t start = from;
    uint32_t count = 0;
    while (count < MOST_SIDES && to != start) {
        gr_vec2 expected = turned(edge_between(self, from, to), turn);
        float slack = gr_min(LIKE_EDGE, 0.5f * fabsf(turn.y)) * gr_length2(expected);
        star *at = &self->stars[to];
        uint32_t i = 0;
        while (i < at->count && gr_distance2(edge_between(self, to, at->ends[i]), expected) > slack) {
            i++;
        }
        if (i == at->count) {
            break;
        }
        at->walked = true;
        from = to;
        to = points[count++] = at->ends[i];
    }
    return count;
}

static gr_vec2 circumcenter(gr_vec2 a, gr_vec2 b, gr_vec2 c) {
    gr_vec2 ab = gr_sub2(b, a);
    gr_vec2 ac = gr_sub2(c, a);
    gr_vec2 offset = gr_sub2(gr_scale2(ab, gr_dot2(ac, ac)), gr_scale2(ac, gr_dot2(ab, ab)));
    return gr_add_scaled2(a, gr_perp2(offset), 0.5f / gr_cross2(ab, ac));
}

// Tries the ring that comes from `before` through `middle` to `after`, if that turns to the left.
static void try_ring(finder *self, uint32_t before, uint32_t middle, uint32_t after) {
    gr_vec2 in = edge_between(self, before, middle);
    gr_vec2 out = edge_between(self, middle, after);
    gr_vec2 turn = gr_normalize2(gr_v2(gr_dot2(in, out), gr_cross2(in, out)));
    if (turn.y <= 0.0f || turn.x < SHARPEST_TURN || turn.x > GENTLEST_TURN ||
        fabsf(gr_length2(in) - gr_length2(out)) > LIKE_EDGE * gr_length2(in) ||
        gr_length2(in) < 0.5f * turn.y * self->least_radius) {
        return;
    }
    uint32_t ahead[MOST_SIDES] = {0};
    uint32_t behind[MOST_SIDES] = {0};
    uint32_t counts[2] = {follow_ring(self, before, middle, turn, ahead), 0};
    if (counts[0] > 0 && ahead[counts[0] - 1] != before) {
        counts[1] = follow_ring(self, after, middle, gr_v2(turn.x, -turn.y), behind);
    }
    float arc = (float)(counts[0] + GR_MAX(counts[1], 1u)) * gr_atan2(turn.y, turn.x);
    if (arc < SHORTEST_LOWER_RIM) {
        return;
    }
    // A ring turns to the left, so the chord of a lower half runs toward +Z.
    gr_vec2 chord = edge_between(self, counts[1] ? behind[counts[1] - 1] : before,
                                 counts[0] ? ahead[counts[0] - 1] : after);
    bool half = arc < SHORTEST_RIM;
    if (half && (GR_MAX(counts[0], counts[1]) < 3 || chord.x < 3.0f * fabsf(chord.y))) {
        return;
    }
    const uint32_t *longer = counts[0] >= counts[1] ? ahead : behind;
    uint32_t count = GR_MAX(counts[0], counts[1]);
    const gr_vec3 *points = self->body->points;
    gr_vec2 start = gr_to_side_view(points[middle]);
    gr_vec2 center = circumcenter(start, gr_to_side_view(points[longer[count / 3]]),
                                  gr_to_side_view(points[longer[2 * count / 3]]));
    keep_if_wanted(self, (gr_round_thing){center, gr_distance2(center, start), points[middle].x,
                                          points[middle].x, self->stars[middle].triangle, half});
}

static int larger_thing_first(const void *a, const void *b) {
    const gr_round_thing *left = a;
    const gr_round_thing *right = b;
    if (left->radius != right->radius) {
        return GR_ORDER(right->radius, left->radius);
    }
    return left->triangle != right->triangle ? GR_ORDER(left->triangle, right->triangle)
                                             : GR_ORDER(left->right, right->right);
}

gr_round_things gr_find_round_things(gr_arena *arena, const gr_still_body *body, gr_aabb box,
                                     float least_radius) {
    finder self = {arena, body, box, .least_radius = least_radius};
    for (uint32_t i = 0; i < body->pieces.count; i++) {
        try_piece(&self, &body->pieces.items[i]);
    }
    make_stars(&self);
    for (uint32_t middle = 0; middle < body->point_count; middle++) {
        const star *at = &self.stars[middle];
        for (uint32_t i = 0; !at->walked && i < at->count * at->count; i++) {
            try_ring(&self, at->ends[i / at->count], middle, at->ends[i % at->count]);
        }
    }
    if (self.found.count > 0) {
        qsort(self.found.items, self.found.count, sizeof *self.found.items, larger_thing_first);
    }
    return self.found;
}
