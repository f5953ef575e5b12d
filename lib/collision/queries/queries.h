// Questions put to one shape of any type. Everything is in world space, and nothing allocates.
#pragma once

#include <grouser/shape.h>

typedef struct gr_shape_hit {
    float fraction;          // of the translation or the path
    float touch;             // a sweep stops a little short of this fraction; a ray does not
    gr_vec3 point, normal;   // on the target; the normal faces what hit it
    int32_t child, triangle; // of the target, or GR_NONE
} gr_shape_hit;

// The points origin + t * translation, for t from 0 to max_fraction, which may exceed 1.
typedef struct gr_shape_ray {
    gr_vec3 origin, translation;
    float max_fraction;
    bool any; // the first hit that is found will do
} gr_shape_ray;

// A ray misses a convex shape that it starts inside. It hits triangles from both sides.
// Here and below, a miss leaves `hit` as it was.
bool gr_shape_cast_ray(const gr_shape *target, const gr_transform *at, const gr_shape_ray *ray,
                       gr_shape_hit *hit);

// Up to 64 rays, which is quicker if they lie close together. Returns a bit for each that hits.
uint64_t gr_shape_cast_rays(const gr_shape *target, const gr_transform *at, const gr_shape_ray *rays,
                            uint32_t count, gr_shape_hit *hits);

typedef struct gr_crossing {
    float fraction;
    uint32_t triangle;
    gr_vec3 corners[3];
} gr_crossing;

// Returns the fraction beyond which no more are wanted.
typedef float gr_crossing_visitor(void *context, const gr_crossing *crossing);

// Visits each triangle that a ray meets, in no fixed order. All of this is in the surface's own space.
void gr_cross_surface(const gr_shape *surface, const gr_shape_ray *ray, gr_crossing_visitor *visit,
                      void *context);

typedef struct gr_shape_gap {
    float distance;           // 0 if they touch or overlap
    gr_vec3 point_a, point_b; // the nearest points
    gr_vec3 normal;           // from A to B; may be zero if they overlap
    int32_t child, triangle;  // of B, or GR_NONE
} gr_shape_gap;

// False if the shapes are more than `max_distance` apart. Here and below, the first shape is convex or a
// compound, and the second is of any type.
bool gr_shape_distance(const gr_shape *a, const gr_transform *at_a, const gr_shape *b,
                       const gr_transform *at_b, float max_distance, gr_shape_gap *gap);

bool gr_shapes_overlap(const gr_shape *a, const gr_transform *at_a, const gr_shape *b,
                       const gr_transform *at_b);

// Slides a shape without turning it, to the first touch that is within `max_fraction`. If it overlaps the
// target from the start, that is a hit at fraction 0. `hit` may be NULL.
bool gr_shape_sweep(const gr_shape *moving, const gr_transform *from, gr_vec3 translation, float max_fraction,
                    const gr_shape *target, const gr_transform *at, gr_shape_hit *hit);

// The narrowest gap that rounding will not close, for a shape that starts this far from its target's origin.
static inline float gr_least_clearance(gr_vec3 start) {
    return 5e-5f + 2.0f * FLT_EPSILON * gr_largest(gr_abs(start));
}

// A body's motion over a step: its centre of mass goes straight, while it turns by gr_quat_nlerp.
typedef struct gr_path {
    gr_vec3 local_center;
    gr_vec3 start_center, end_center;
    gr_quat start_rotation, end_rotation;
} gr_path;

gr_transform gr_path_at(const gr_path *path, float fraction);

// The shares of its path's shift and turn that a body may make.
typedef struct gr_impact {
    float shift, turn;
    bool by_core;   // it is its centre that must stop
    gr_vec3 toward; // from that centre to what stops it
} gr_impact;

// Stops a body about `clearance` short of a target that stands still. What it touches already, or only skims
// along, is left to contacts, and just its centre is kept from going through. It then turns on, as a plank
// must to lie flat.
gr_impact gr_time_of_impact(const gr_shape *moving, const gr_path *path, float clearance,
                            const gr_shape *target, const gr_transform *at);

// clearance.c. These are in the surface's own space.

// No triangle is nearer to the point than this. It looks no farther than `most`, and gives 0 as soon as it
// finds that one may be within `least`.
float gr_mesh_clearance(const gr_mesh_tree *tree, gr_vec3 point, float least, float most);

// The same for a convex shape or a compound, which stands at `at`.
float gr_shape_clearance(const gr_shape *surface, const gr_shape *shape, gr_transform at, float least,
                         float most);

// True only if a shape stays more than `margin` from a surface on a short path. All of it is within `reach`
// of the path's centre.
bool gr_passes_clear(const gr_shape *convex, const gr_path *path, float reach, float margin,
                     const gr_shape *surface);

// round_overlap.c: for the points within `radius` of a segment, in the mesh's own space.
bool gr_round_overlaps_mesh(gr_vec3 start, gr_vec3 end, float radius, const gr_mesh_tree *mesh);
