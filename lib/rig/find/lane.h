// The strips of a hull in which its tracks stand, where belt, wheels and hull are one surface: sculpted,
// scanned, built of voxels or joined by a boolean. Heights are from the ground, and X is from the mirror
// plane.
#pragma once

#include "rig/find/loop.h"

typedef struct gr_lane_face {
    gr_vec3 corners[3];
    gr_aabb box;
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

static inline float gr_top_of(gr_disc disc) { return disc.center.y + disc.radius; }

typedef struct gr_rough_gear {
    gr_discs wheels;  // a row that rests on the belt, all of one radius and one height
    gr_disc bends[2]; // the outside of the belt where it turns back, at the near end and the far one; or zero
    gr_discs rollers; // a row that is as high as those
} gr_rough_gear;

gr_rough_gear gr_find_rough_gear(gr_arena *arena, const gr_lanes *lanes);

// band.c

// Fills in `belt`, `outside` and `gaps`. False if no ground run shows.
bool gr_survey_lanes(gr_arena *arena, gr_lanes *lanes);

// Where the belt lies in the side view.
typedef struct gr_band {
    float depth;        // from the outside
    gr_vec2 ends[2];    // how far and how high it goes, at the near end and the far one
    gr_disc bends[2];   // where it goes higher, round a raised wheel
    bool closed;        // it has a top run
    gr_profile outline; // of all that is no higher than that
} gr_band;

gr_band gr_trace_band(gr_arena *arena, const gr_lanes *lanes, const gr_rough_gear *gear, bool sculpted);

bool gr_is_in_band(const gr_lanes *lanes, const gr_band *band, const gr_lane_face *face);

// Where a wheel and the belt meet, the wheel has what looks away from its axle and is not the tread.
bool gr_is_rim(const gr_lanes *lanes, const gr_band *band, const gr_lane_face *face, gr_disc wheel);

// hubcaps.c

// The part of a wheel's outer face that can turn, if any, less the triangles that are `taken`. `wheel`
// becomes its disc.
gr_triangle_list gr_find_hubcap(gr_arena *arena, const gr_lanes *lanes, int side, const bool *taken,
                                gr_disc *wheel);

// peel.c

// The belts and their wheels, or nothing.
gr_carved gr_peel_lanes(gr_arena *arena, gr_lanes *lanes);
