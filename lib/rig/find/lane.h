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
    GR_ARRAY(gr_lane_face) faces; // that do not leave them
    gr_aabb box;                  // of what is below the belly
    float footprint;              // the area of both
    float belt;                   // the thickness of the ground run
    gr_shadow outside;            // covers the air round their silhouette, and not the gaps within it
    gr_shadow gaps;               // covers both, as high as the belly
} gr_lanes;

// rough_wheels.c

// A row of road wheels, of any roughness, that rest on the belt. All have one radius and one height.
gr_discs gr_find_rough_wheels(gr_arena *arena, const gr_lanes *lanes);

// peel.c

// The belts and their wheels, or nothing. Fills in `belt` and `outside`.
gr_carved gr_peel_lanes(gr_arena *arena, gr_lanes *lanes);
