// Manifolds of two solids, in the space that they share. No points means no contact.
#pragma once

#include "collision/pairs/patch.h"
#include "collision/shapes/pieces.h"

typedef enum gr_axis_kind { GR_AXIS_UNKNOWN, GR_AXIS_FACE_A, GR_AXIS_FACE_B, GR_AXIS_EDGES } gr_axis_kind;

// An axis must part two solids by this much more to displace one found before it, so that ties do not
// flicker.
#define GR_AXIS_BIAS (0.05f * GR_LINEAR_SLOP)

// Where crossing edges have a normal this near to a face's, the face's patch is the steadier contact.
#define GR_COSINE_OF_FLUSH 0.998f

// A direction from A to B, the features that give it, and the gap between the solids along it.
typedef struct gr_parting {
    gr_axis_kind kind;
    uint32_t index_a, index_b;
    float separation;
    gr_vec3 normal;
} gr_parting;

void gr_collide_boxes(const gr_solid *a, const gr_solid *b, float margin, gr_manifold *manifold);
void gr_collide_hulls(const gr_solid *a, const gr_solid *b, float margin, gr_pair_cache *cache,
                      gr_manifold *manifold);

// B is a sphere or a capsule, and A's type is not before B's.
void gr_collide_round(const gr_solid *a, const gr_solid *b, float margin, gr_pair_cache *cache,
                      gr_manifold *manifold);

// The axis along which two hulls overlap least; if they are apart, some axis that shows it.
gr_parting gr_part_hulls(const gr_solid *a, const gr_solid *b);

// The same for a hull and the core of a capsule or a triangle, leaving out the triangle's own normal. The
// search ends at any axis that parts them by more than `enough`.
gr_parting gr_part_hull_and_points(const gr_solid *a, const gr_solid *b, float enough);

// The way out for two spheres or capsules whose cores meet.
gr_vec3 gr_across_cores(const gr_solid *a, const gr_solid *b);

// The manifold of a face and a sphere or capsule along a given normal, which may lean from the face's.
void gr_round_manifold(const gr_polygon *face, const gr_solid *round, gr_vec3 normal, float margin,
                       gr_manifold *manifold);

// rolling.c

// Moves the points of a round hull's manifolds onto the solid that it stands for. `at` is in their space.
void gr_round_off_manifolds(const gr_hull *hull, gr_transform at, bool is_a, const gr_shape *other,
                            gr_manifold *manifolds, uint32_t count);

// triangle.c

// Where on a triangle a contact is, from the most doubtful to the least.
typedef enum gr_touch { GR_TOUCH_BACK, GR_TOUCH_RIM, GR_TOUCH_FRONT } gr_touch;

// A solid among a surface's triangles, and what one of them leaves for the next.
typedef struct gr_triangle_test {
    const gr_shape *surface;
    const gr_solid *solid;
    const gr_rounded_box *box; // holds the solid and the margin
    float margin;
    uint32_t incident_face; // UINT32_MAX at first
    gr_polygon incident;
} gr_triangle_test;

// Four triangles' planes, turned toward the solid unless the surface has only one side.
typedef struct gr_facing_planes {
    gr_plane4 planes;
    gr_float4 gaps;  // from each to the solid
    uint32_t turned; // a bit for each
} gr_facing_planes;

// A bit for each triangle that may be within the margin. Unless that is none, it fills in `facing`.
uint32_t gr_sieve_triangles(const gr_triangle_test *test, const gr_triangles *triangles,
                            gr_facing_planes *facing);

// Takes a triangle that was left by the sieve, as A.
gr_touch gr_collide_triangle(gr_triangle_test *test, const gr_triangles *triangles,
                             const gr_facing_planes *facing, int lane, gr_manifold *manifold);
