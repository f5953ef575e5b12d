// The strips of a hull in which its tracks stand, where belt, wheels and hull are one surface: sculpted,
// scanned, built of voxels or joined by a boolean. Heights are from the ground, and X is from the mirror
// plane.
#pragma once

#include "rig/find/loop.h"

typedef struct gr_lane_face {
    gr_vec3 corners[3];
    gr_vec3 area; // points out of the surface
    uint32_t triangle;
    bool on_wall; // it lies along the inner edge, where the hull may be
    int side;     // 0 or 1
} gr_lane_face;

// Both are seen in one side view, since they are alike.
typedef struct gr_lanes {
    const gr_pieces *pieces;
    uint32_t piece;               // the hull
    GR_ARRAY(gr_lane_face) faces; // that do not leave them
    gr_aabb box;                  // of what is below the belly
    float footprint;              // the area of both
    float belt;                   // the thickness of the ground run
    gr_shadow outside;            // covers the air round their silhouette, and not the gaps within it
    gr_shadow gaps;               // covers both, as high as the belly
} gr_lanes;

// rough_wheels.c

typedef struct gr_rough_gear {
    gr_discs wheels;  // a row that rests on the belt, all of one radius and one height
    gr_disc bends[2]; // the outside of the belt where it turns back, at the near end and the far one; or zero
} gr_rough_gear;

gr_rough_gear gr_find_rough_gear(gr_arena *arena, const gr_lanes *lanes);

// hubcaps.c

// The part of a wheel's outer face that can turn, if any, less the triangles that are `taken`. It corrects
// the wheel's axle.
gr_triangle_list gr_find_hubcap(gr_arena *arena, const gr_lanes *lanes, int side, const bool *taken,
                                gr_disc *wheel);

// peel.c

// The belts and their wheels, or nothing. Fills in `belt` and `outside`.
gr_carved gr_peel_lanes(gr_arena *arena, gr_lanes *lanes);
