// The pieces as seen along some axes, and their outlines from along the first of those. For a vehicle, X is
// sideways, Y its height and Z its length.
#pragma once

#include "asset/chain.h"
#include "rig/segment/segment.h"

typedef struct gr_side_view {
    gr_mat3 axes; // in model space
    const gr_pieces *pieces;
    gr_vec3 *points; // of the pieces
    gr_aabb *boxes;  // of each piece
} gr_side_view;

gr_side_view gr_view_pieces(gr_arena *arena, const gr_pieces *pieces, gr_mat3 axes);

gr_aabb gr_box_of_pieces(const gr_side_view *view, gr_piece_list list);

static inline gr_mat3 gr_axes_from(gr_vec3 up, gr_vec3 along) {
    return gr_mat3_columns(gr_cross(up, along), up, along);
}

// How much of their width two boxes share. A gap is negative.
static inline float gr_shared_width(gr_aabb a, gr_aabb b) {
    return gr_min(a.max.x, b.max.x) - gr_max(a.min.x, b.min.x);
}

static inline gr_aabb gr_pad_box(gr_aabb box, gr_vec3 margins) {
    return gr_aabb_between(gr_sub(box.min, margins), gr_add(box.max, margins));
}

static inline void gr_view_triangle(const gr_side_view *view, uint32_t triangle, gr_vec3 corners[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = view->points[view->pieces->triangles[triangle].corners[i]];
    }
}

// around.c

// Adds those of `others` whose boxes touch what has been reached, directly or through each other. Spoils
// `others`.
void gr_gather_touching(gr_arena *arena, const gr_side_view *view, float margin, gr_piece_list *reached,
                        gr_piece_list others);

// profile.c: convex outlines in the side view

enum { GR_MAX_PROFILE_POINTS = 128 };

// Counter-clockwise. It has fewer than three points if the pieces are a line from the side.
typedef struct gr_profile {
    gr_vec2 points[GR_MAX_PROFILE_POINTS];
    uint32_t count;
} gr_profile;

typedef struct gr_disc {
    gr_vec2 center;
    float radius;
    float roundness; // how much of the circle the profile fills: 0.64 for a square, 0.83 for a hexagon
} gr_disc;

// Reorders the points.
void gr_profile_of_points(gr_vec2 *points, uint32_t count, gr_profile *profile);

void gr_make_profile(gr_arena *arena, const gr_side_view *view, gr_piece_list list, gr_profile *profile);

// The circle about the profile's centroid that holds it.
gr_disc gr_profile_disc(const gr_profile *profile);

// The same for one piece.
gr_disc gr_piece_disc(gr_arena *arena, const gr_side_view *view, uint32_t piece);

bool gr_disc_is_round(gr_disc disc);

// Whether a piece is round from the side, and if so its disc.
bool gr_piece_is_round(gr_arena *arena, const gr_side_view *view, uint32_t piece, gr_disc *disc);

float gr_profile_perimeter(const gr_profile *profile);

// How far inside a point lies. Outside, it is negative.
float gr_profile_depth(const gr_profile *profile, gr_vec2 point);

// The lowest (x) and highest (y) height of the profile at a place along it.
gr_vec2 gr_profile_heights(const gr_profile *profile, float along);

static inline gr_vec2 gr_profile_point(const gr_profile *profile, uint32_t index) {
    return profile->points[index < profile->count ? index : index - profile->count];
}
