// A wheel that is one piece with something else is not round, but its rim still is. Rims are found in two
// ways.
//
// A whole rim is a closed band of faces that look away from an axle, which the wheel's flat sides part from
// all else. It may have teeth.
//
// A rim that another wheel or a beam runs into is no such band, but its edges are arcs of a regular polygon.
// Each corner between two equal edges in a plane across the axle votes for the circle through them, as in the
// Hough transform.
#include "rig/find/aspect.h"

#include "base/polygon.h"
#include "base/sets.h"

#include <stdlib.h>

enum { MIN_FACES = 12, MIN_CORNERS = 4, MAX_EDGES = 6 };

static const float RIM_TILT = 0.5f;     // the sine of the most that a face of a band leans sideways
static const float IN_PLANE = 0.02f;    // of an edge's length
static const float SAME_LENGTH = 1.2f;  // a factor
static const float SAME_CIRCLE = 0.05f; // of the radius
static const float INSIDE_OUT = 0.1f;
// Cosines of the turn at a corner: a hexagon's, and one of 4 degrees.
static const float SHARPEST = 0.45f;
static const float FLATTEST = 0.9976f;

// The edges from one point that lie across the axle.
typedef struct spokes {
    uint32_t ends[MAX_EDGES];
    uint32_t count;
} spokes;

typedef struct arc {
    gr_vec2 from, to;
    float x;
} arc;

typedef struct search {
    gr_arena *arena;
    const gr_side_view *view;
    const gr_piece *piece;
    float facing;
    gr_rims rims;
    GR_ARRAY(arc) arcs;
    GR_ARRAY(gr_traits) votes; // for the circle of each arc
} search;

// By its signed volume. An open shell has little of either sign.
float gr_facing_of(const gr_side_view *view, uint32_t piece) {
    const gr_piece *shape = &view->pieces->items[piece];
    gr_vec3 middle = gr_aabb_center(view->boxes[piece]);
    float volume = 0.0f;
    float bound = 0.0f;
    for (uint32_t t = 0; t < shape->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(view, shape->first_triangle + t, at);
        float cone = gr_dot(gr_sub(at[0], middle), gr_triangle_area(at));
        volume += cone;
        bound += fabsf(cone);
    }
    return volume < -INSIDE_OUT * bound ? -1.0f : 1.0f;
}

static void try_band(search *s, gr_triangle_list band) {
    gr_vec2 *points = gr_new(s->arena, gr_vec2, (size_t)3 * band.count);
    gr_rim rim = {.left = FLT_MAX, .right = -FLT_MAX};
    for (uint32_t i = 0; i < 3 * band.count; i++) {
        gr_vec3 point = s->view->points[s->view->pieces->triangles[band.items[i / 3]].corners[i % 3]];
        points[i] = gr_to_side_view(point);
        rim.left = gr_min(rim.left, point.x);
        rim.right = gr_max(rim.right, point.x);
    }
    gr_profile profile;
    gr_profile_of_points(points, 3 * band.count, &profile);
    rim.disc = gr_profile_disc(&profile);
    if (!gr_disc_is_round(rim.disc) || rim.right <= rim.left) {
        return;
    }
    for (uint32_t i = 0; i < band.count; i++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, band.items[i], at);
        rim.cover += gr_outward_area(at, rim.disc.center);
    }
    rim.cover /= s->facing * 2.0f * GR_PI * rim.disc.radius * (rim.right - rim.left);
    gr_push(s->arena, &s->rims, rim);
}

static void add_spoke(spokes *from, uint32_t end) {
    for (uint32_t i = 0; i < from->count; i++) {
        if (from->ends[i] == end) {
            return;
        }
    }
    if (from->count < MAX_EDGES) {
        from->ends[from->count++] = end;
    }
}

// A flat side's own edges say nothing: it may be divided in any way.
static void note_edges(const search *s, uint32_t triangle, const gr_vec3 at[3], spokes *of_points) {
    const uint32_t *corners = s->view->pieces->triangles[triangle].corners;
    int level = 0;
    int count = 0;
    for (int i = 0; i < 3; i++) {
        gr_vec3 edge = gr_sub(at[(i + 1) % 3], at[i]);
        if (edge.x * edge.x <= IN_PLANE * IN_PLANE * gr_length_squared(edge)) {
            level = i;
            count++;
        }
    }
    if (count == 1) {
        add_spoke(&of_points[corners[level] - s->piece->first_point], corners[(level + 1) % 3]);
        add_spoke(&of_points[corners[(level + 1) % 3] - s->piece->first_point], corners[level]);
    }
}

static void vote(search *s, gr_vec3 corner, gr_vec3 before, gr_vec3 after) {
    gr_vec2 a = gr_to_side_view(gr_sub(before, corner));
    gr_vec2 b = gr_to_side_view(gr_sub(after, corner));
    float first = gr_length2(a);
    float second = gr_length2(b);
    float straight = -gr_dot2(a, b);
    if (gr_max(first, second) >= SAME_LENGTH * gr_min(first, second) ||
        straight <= SHARPEST * first * second || straight >= FLATTEST * first * second) {
        return;
    }
    gr_vec2 chord = gr_sub2(gr_scale2(a, second * second), gr_scale2(b, first * first));
    gr_vec2 offset = gr_scale2(gr_perp2(chord), 0.5f / gr_cross2(a, b));
    gr_vec2 center = gr_add2(gr_to_side_view(corner), offset);
    float radius = gr_length2(offset);
    gr_push(s->arena, &s->votes,
            (gr_traits){s->arcs.count, .area = radius, {center.x, center.y}, SAME_CIRCLE * radius});
    gr_push(s->arena, &s->arcs, (arc){gr_to_side_view(before), gr_to_side_view(after), corner.x});
}

uint64_t gr_sectors_between(gr_vec2 from, gr_vec2 to) {
    if (gr_cross2(from, to) < 0.0f) {
        GR_SWAP(gr_vec2, from, to);
    }
    float per_radian = GR_SECTORS / (2.0f * GR_PI);
    uint32_t first = (uint32_t)(gr_atan2(from.y, from.x) * per_radian + GR_SECTORS + 0.5f) % GR_SECTORS;
    uint32_t end = (uint32_t)(gr_atan2(to.y, to.x) * per_radian + GR_SECTORS + 0.5f) % GR_SECTORS;
    uint64_t run = ((uint64_t)1 << end) - ((uint64_t)1 << first);
    return end >= first ? run : run - 1;
}

static void try_circle(search *s, gr_piece_family votes) {
    gr_rim rim = {.disc.roundness = 1.0f, .left = FLT_MAX, .right = -FLT_MAX};
    for (uint32_t i = 0; i < votes.count; i++) {
        const float *place = votes.members[i].measures;
        rim.disc.center = gr_lerp2(rim.disc.center, gr_v2(place[0], place[1]), 1.0f / (float)(i + 1));
    }
    uint64_t sectors = 0;
    for (uint32_t i = 0; i < votes.count; i++) {
        arc piece = s->arcs.items[votes.members[i].item];
        sectors |=
            gr_sectors_between(gr_sub2(piece.from, rim.disc.center), gr_sub2(piece.to, rim.disc.center));
        rim.disc.radius = gr_max(rim.disc.radius, gr_distance2(piece.from, rim.disc.center));
        rim.left = gr_min(rim.left, piece.x);
        rim.right = gr_max(rim.right, piece.x);
    }
    rim.cover = (float)__builtin_popcountll(sectors) / GR_SECTORS;
    gr_push(s->arena, &s->rims, rim);
}

static void find_circles(search *s, const spokes *of_points) {
    const gr_vec3 *points = s->view->points;
    for (uint32_t p = 0; p < s->piece->point_count; p++) {
        for (uint32_t i = 0; i < of_points[p].count; i++) {
            for (uint32_t k = 0; k < i; k++) {
                vote(s, points[s->piece->first_point + p], points[of_points[p].ends[i]],
                     points[of_points[p].ends[k]]);
            }
        }
    }
    gr_families circles = gr_find_families(s->arena, s->votes.items, s->votes.count, 1.0f + SAME_CIRCLE);
    for (uint32_t i = 0; s->arcs.count > 0 && i < circles.count; i++) {
        if (circles.items[i].count >= MIN_CORNERS) {
            try_circle(s, circles.items[i]);
        }
    }
}

static int compare_rims(const void *left, const void *right) {
    gr_disc a = ((const gr_rim *)left)->disc;
    gr_disc b = ((const gr_rim *)right)->disc;
    return a.radius != b.radius ? GR_ORDER(b.radius, a.radius) : GR_ORDER(a.center.x, b.center.x);
}

gr_rims gr_find_rims(gr_arena *arena, const gr_side_view *view, uint32_t piece, gr_aabb room) {
    search s = {arena, view, &view->pieces->items[piece], .facing = gr_facing_of(view, piece)};
    spokes *of_points = gr_new(arena, spokes, s.piece->point_count);
    gr_triangle_list across = {0};
    for (uint32_t t = s.piece->first_triangle; t < s.piece->first_triangle + s.piece->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(view, t, at);
        if (gr_aabb_contains(room, gr_triangle_box(at))) {
            note_edges(&s, t, at, of_points);
            if (fabsf(gr_triangle_area(at).x) < RIM_TILT * gr_length(gr_triangle_area(at))) {
                gr_push(arena, &across, t);
            }
        }
    }
    gr_patches bands = gr_find_patches(arena, view->pieces, piece, across);
    for (uint32_t i = 0; i < bands.count; i++) {
        if (bands.items[i].count >= MIN_FACES) {
            try_band(&s, bands.items[i]);
        }
    }
    find_circles(&s, of_points);
    if (s.rims.count > 0) {
        qsort(s.rims.items, s.rims.count, sizeof *s.rims.items, compare_rims);
    }
    return s.rims;
}
