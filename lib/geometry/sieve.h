// Dropping the inner points of a large set, quickly.
#pragma once

#include "base/arena.h"
#include "geometry/point_frame.h"

typedef struct gr_sieved_points {
    const gr_vec3 *points; // among them, every vertex of the hull
    size_t count;
    size_t telling; // the hull of this many of the first is nearly the same
} gr_sieved_points;

// The frame must have a volume, and need only roughly follow the points.
gr_sieved_points gr_sieve_points(gr_arena *arena, const gr_point_frame *frame, const gr_vec3 *points,
                                 size_t count);
