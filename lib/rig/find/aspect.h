// What can be seen of a model from one side before any track is known: its axles, its mirror plane, how it
// stands about a given box, and the outline of its body. Measures are in the view's space.
#pragma once

#include "base/polygon.h"
#include "rig/segment/view.h"

// 0 at `from`, 1 at `to`, and level beyond them. Evidence fades in this way, where a rule would have an edge.
static inline float gr_fade(float value, float from, float to) {
    return gr_clamp((value - from) / (to - from), 0.0f, 1.0f);
}

// The same on both sides of zero, with the value's sign.
static inline float gr_signed_fade(float value, float from, float to) {
    return copysignf(gr_fade(fabsf(value), from, to), value);
}

// axes.c

typedef GR_ARRAY(gr_mat3) gr_axes_list;

// The ways that a vehicle may lie, the likeliest first: along the model's axes, and yawed as its edges are.
// With `upright`, only those with Y up.
gr_axes_list gr_guess_axes(gr_arena *arena, const gr_pieces *pieces, bool upright);

// lean.c

// Whether the model's edges run along axes that lean a little from its own. `up` is then the one near +Y.
bool gr_find_lean(gr_arena *arena, const gr_pieces *pieces, gr_vec3 *up);

// aspect.c

// Round pieces about one line across the view, on either side of the vehicle.
typedef struct gr_axle {
    gr_disc disc; // of the largest
    gr_aabb box;
    gr_piece_list pieces;
} gr_axle;

typedef struct gr_aspect {
    gr_side_view view;
    const uint8_t *words; // in the name of each piece
    gr_disc *discs;       // of each piece; the radius is 0 unless it is round
    GR_ARRAY(gr_axle) axles;
    float mirror;   // the X of the plane that most of the model is mirrored in
    float symmetry; // the share of its surface that is
} gr_aspect;

gr_aspect *gr_make_aspect(gr_arena *arena, const gr_pieces *pieces, const uint8_t *words, gr_mat3 axes);

static inline bool gr_is_round(const gr_aspect *aspect, uint32_t piece) {
    return aspect->discs[piece].radius > 0.0f;
}

// The longest level row of those with a like, sizeable wheel on each side of the mirror plane.
uint32_t gr_count_paired_axles(const gr_aspect *aspect);

// A box of a view, relative to the soup's centre in model space.
gr_aabb gr_box_in_model(const gr_side_view *view, gr_aabb box);

// rims.c

// A circle about the view's X on the surface of a piece that may be any shape.
typedef struct gr_rim {
    gr_disc disc;
    float left, right; // how far it reaches along its axle
    float cover;       // the share of the circle that is there
} gr_rim;

typedef GR_ARRAY(gr_rim) gr_rims;

// Those of a piece that lie within `room`, the largest first.
gr_rims gr_find_rims(gr_arena *arena, const gr_side_view *view, uint32_t piece, gr_aabb room);

enum { GR_SECTORS = 64 };

// A bit for each sector of a circle, from +X on, that lies on the shorter way between two directions.
uint64_t gr_sectors_between(gr_vec2 from, gr_vec2 to);

// -1 if a piece is inside out, as a mirrored copy often is. Else 1.
float gr_facing_of(const gr_side_view *view, uint32_t piece);

// A face's area as seen from outside a wheel: negative if it looks at the axle.
static inline float gr_outward_area(const gr_vec3 corners[3], gr_vec2 axle) {
    gr_vec2 outward = gr_normalize2(gr_sub2(gr_to_side_view(gr_triangle_middle(corners)), axle));
    return gr_dot2(gr_to_side_view(gr_triangle_area(corners)), outward);
}

// footing.c

// What the rest of the model does beneath a box, or above it.
typedef struct gr_overhang {
    float share;   // of the surface nearby
    float reach;   // of the farthest sizeable piece, in heights of the box
    bool wheeled;  // wheels reach farthest there
    int32_t stand; // the piece that is a floor or a plinth there, or GR_NONE
} gr_overhang;

typedef struct gr_footing {
    gr_overhang beyond[2]; // below, above
    float area;            // of the surface nearby, without any floor or plinth
    gr_vec3 center;        // of that surface
    float alongside;       // the share of it that lies between the box's ends
} gr_footing;

// A floor, a plinth or a patch of ground: it is flat, lies to one side, and reaches out all round.
bool gr_is_stand(gr_aabb subject, gr_aabb box);

gr_footing gr_measure_footing(const gr_aspect *aspect, gr_aabb box);

// `side` is -1 or 1, along the view's Y.
static inline const gr_overhang *gr_beyond(const gr_footing *footing, int side) {
    return &footing->beyond[side > 0];
}

// silhouette.c and features.c

enum { GR_SILHOUETTE_COLUMNS = 160, GR_SILHOUETTE_ROWS = 104 };

// A vehicle from the side, on a grid. Each cell has a bit for each strip across the vehicle that holds some
// surface. Row 0 is on the ground, and the tracks are in the middle columns.
typedef struct gr_body_grid {
    uint64_t cells[GR_SILHOUETTE_COLUMNS][GR_SILHOUETTE_ROWS];
    float length, height; // of the tracks, in cells
    float width;          // over both tracks, in strips
    float strip;          // in cells
} gr_body_grid;

// `floor` is a piece to leave out, or GR_NONE.
gr_body_grid *gr_draw_body(gr_arena *arena, const gr_side_view *view, gr_aabb tracks, int up, int32_t floor);

// Each runs from -1 to 1: how clearly the feature is there, with the sign of the end of Z that it is at.
typedef struct gr_body_features {
    float gun; // a barrel or a boom
    float blade;
    float overhang;
    float glacis;
    bool armed; // there is a long, slim and nearly level barrel
} gr_body_features;

gr_body_features gr_find_body_features(const gr_body_grid *grid);
