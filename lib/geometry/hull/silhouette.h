// The convex outline of points as seen along an axis.
#pragma once

#include "base/arena.h"
#include "base/dvec3.h"

typedef struct gr_silhouette_point {
    double x, y;
} gr_silhouette_point;

typedef struct gr_silhouette {
    gr_silhouette_point *points; // counter-clockwise
    uint32_t count;
} gr_silhouette;

// Measures from `origin`, along `x_axis` and `y_axis`.
gr_silhouette gr_find_silhouette(gr_arena *arena, const gr_vec3 *points, size_t count, gr_dvec3 origin,
                                 gr_dvec3 x_axis, gr_dvec3 y_axis);
