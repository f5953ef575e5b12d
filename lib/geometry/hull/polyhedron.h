// Convex polyhedra in double precision, which the stages of making a hull hand to each other.
#pragma once

#include "base/arena.h"
#include "base/dvec3.h"

typedef struct gr_polyhedron_face {
    uint32_t first, count; // of the corners, counter-clockwise from outside
    gr_dvec3 normal;
    double offset, area;
} gr_polyhedron_face;

// A corner of a face, and the half-edge that leaves it.
typedef struct gr_polyhedron_corner {
    uint32_t vertex, face;
    uint32_t next, twin;
} gr_polyhedron_corner;

typedef struct gr_polyhedron {
    gr_dvec3 *vertices;
    uint32_t *sources; // each vertex's index among the points that were wrapped
    gr_polyhedron_face *faces;
    gr_polyhedron_corner *corners;
    uint32_t vertex_count, face_count, corner_count;
    gr_dvec3 centroid;
    double volume;
} gr_polyhedron;

// The convex hull of points that have a volume and lie within a few units of the origin.
// Faces that are coplanar within `flatness` merge.
gr_polyhedron gr_wrap_points(gr_arena *arena, const gr_dvec3 *points, size_t count, double flatness);

// The indices of the `*count` or so points that matter most to their hull. Updates the count.
uint32_t *gr_outstanding_points(gr_arena *arena, const gr_dvec3 *points, size_t point_count, uint32_t *count);

// Fills in the faces' planes and areas, the volume and the centroid, which must be zero before.
void gr_measure_polyhedron(gr_polyhedron *shape);

// Twice a face's area, along its normal, with its vertices at `vertices`.
gr_dvec3 gr_face_area_vector(const gr_polyhedron *shape, const gr_dvec3 *vertices, uint32_t face);

static inline double gr_height_over(const gr_polyhedron_face *face, gr_dvec3 point) {
    return gr_ddot(face->normal, point) - face->offset;
}
