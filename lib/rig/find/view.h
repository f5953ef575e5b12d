// A guess at how a vehicle lies, and its pieces as seen under that guess: X sideways, Y its height and Z its
// length. Which end is the top, and which the front, is settled later.
#pragma once

#include "asset/chain.h"
#include "rig/find/pieces.h"

typedef struct gr_side_view {
    gr_mat3 axes; // in model space
    const gr_pieces *pieces;
    gr_vec3 *points; // of the pieces
    gr_aabb *boxes;  // of each piece
} gr_side_view;

typedef GR_ARRAY(gr_mat3) gr_axes_list;

// The ways that a vehicle may lie, the likeliest first: along the model's axes, and yawed as its edges are.
gr_axes_list gr_guess_axes(gr_arena *arena, const gr_pieces *pieces);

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
