// Bounding volumes of points. The points must be finite, and there must be at least one.
#pragma once

#include "geometry/collider.h"

typedef struct gr_bounds {
    gr_aabb aabb;
    gr_sphere sphere;
    gr_obb obb;
    const gr_hull *hull;
} gr_bounds;

gr_aabb gr_bounding_aabb(const gr_vec3 *points, size_t count);

// The smallest.
gr_sphere gr_bounding_sphere(const gr_vec3 *points, size_t count);

// Tight, and never larger than the AABB.
gr_obb gr_bounding_obb(gr_arena *arena, const gr_vec3 *points, size_t count);

// All four, for little more than the cost of the hull.
gr_bounds gr_make_bounds(gr_arena *arena, const gr_vec3 *points, size_t count, uint32_t hull_budget);

// The least float that is not below a size.
static inline float gr_round_up(double size) {
    float nearest = (float)size;
    return (double)nearest < size ? nextafterf(nearest, FLT_MAX) : nearest;
}
