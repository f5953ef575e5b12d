// The patch where two solids meet: one's face or segment, clipped to the other's face.
#pragma once

#include "collision/pairs/manifold.h"
#include "collision/shapes/solid.h"

// Convex, and counter-clockwise from outside. It may be a segment or a point, which has no plane.
typedef struct gr_polygon {
    gr_plane plane;
    uint32_t count;
    gr_vec3x4 corners[(GR_MAX_HULL_VERTICES + 3) / 4]; // the last group is filled up with the first corner
} gr_polygon;

// A hull's face; or for any other solid, its points.
void gr_solid_polygon(const gr_solid *solid, uint32_t face, gr_polygon *polygon);

// Takes the part of `incident` that lies over `reference`, as seen along `normal`, which points out of it.
// Makes a manifold from those of its corners that, grown by `radius`, come within `margin` of the reference.
void gr_clip_manifold(const gr_polygon *incident, float radius, const gr_polygon *reference, gr_vec3 normal,
                      float margin, gr_manifold *manifold);

// Keeps the deepest point, and up to three more that span the largest area with it. `points` must have
// room for a whole last group of four.
void gr_reduce_points(gr_manifold_point *points, uint32_t count, gr_manifold *manifold);

// A manifold of one point, given on A's surface.
static inline void gr_point_manifold(gr_vec3 on_a, gr_vec3 normal, float separation, float margin,
                                     gr_manifold *manifold) {
    manifold->normal = normal;
    manifold->point_count = separation <= margin;
    manifold->points[0] = (gr_manifold_point){gr_add_scaled(on_a, normal, 0.5f * separation), separation};
}

// FLT_MAX if there are no points.
static inline float gr_least_separation(const gr_manifold *manifold) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        least = gr_min(least, manifold->points[i].separation);
    }
    return least;
}

// How far along a segment its point nearest to `point` lies, from 0 to 1.
static inline float gr_segment_fraction(gr_vec3 start, gr_vec3 end, gr_vec3 point) {
    gr_vec3 along = gr_sub(end, start);
    return gr_clamp(gr_dot(gr_sub(point, start), along) / (gr_dot(along, along) + FLT_MIN), 0.0f, 1.0f);
}

static inline gr_vec3 gr_nearest_on_segment(gr_vec3 start, gr_vec3 end, gr_vec3 point) {
    return gr_lerp3(start, end, gr_segment_fraction(start, end, point));
}

// The nearest points of the segments from a0 to a1 and from b0 to b1.
void gr_nearest_between_segments(gr_vec3 a0, gr_vec3 a1, gr_vec3 b0, gr_vec3 b1, gr_vec3 *on_a,
                                 gr_vec3 *on_b);

// The manifold of two edges that cross, `separation` apart along `normal`.
// Returns whether they do cross there, and not merely the lines that they lie on.
bool gr_edge_manifold(gr_vec3 a0, gr_vec3 a1, gr_vec3 b0, gr_vec3 b1, gr_vec3 normal, float margin,
                      gr_manifold *manifold);
