// The points that decide a hull, made ready for qhull. It refuses flat input, and is slow to carry a million
// inner points from facet to facet.
#pragma once

#include <grouser/shape.h>

#include "geometry/hull/point_frame.h"
#include "geometry/hull/polyhedron.h"

// They have a volume, even if the points that they stand for have none.
typedef struct gr_outer_points {
    const gr_vec3 *points;
    const gr_dvec3 *framed; // the same, inside the frame
    size_t count;
    size_t telling; // the hull of this many of the first is nearly the same
    gr_point_frame frame;
} gr_outer_points;

gr_outer_points gr_find_outer_points(gr_arena *arena, const gr_vec3 *points, size_t count);

// The hull, inside the frame, of the `most` points or so that matter most. Its sources count among all.
gr_polyhedron gr_wrap_outstanding(gr_arena *arena, const gr_outer_points *outer, uint32_t most,
                                  double flatness);

// gr_make_hull and gr_bounding_obb, from a start that they can share.
const gr_hull *gr_hull_around(gr_arena *arena, const gr_outer_points *outer, uint32_t budget);
gr_obb gr_obb_around(gr_arena *arena, const gr_outer_points *outer, const gr_vec3 *points, size_t count);

// A quicker and looser hull: it takes its shape from the `most` points that matter most, and swells to hold
// all.
const gr_hull *gr_hull_of_outstanding(gr_arena *arena, const gr_outer_points *outer, uint32_t most,
                                      uint32_t budget);
