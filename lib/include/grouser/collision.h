// Plain tests between two shapes, which need no world and allocate nothing.
//
// Shapes with flat sides overlap when they merely touch, as gr_aabb_overlaps has it. A pair with a round
// shape in it does not.
#ifndef GROUSER_COLLISION_H
#define GROUSER_COLLISION_H

#include <grouser/shape.h>

#define GR_MAX_POLYGON_VERTICES 1024

GR_BEGIN_DECLS

// Moving the second shape by `depth` along `normal` is the shortest way to part them. Zeroed if they are
// apart.
typedef struct gr_overlap {
    bool hit;
    float depth;
    gr_vec3 normal;
} gr_overlap;

// A value that is not finite, a negative size, or a rotation that is not a unit quaternion overlaps nothing.
GR_API gr_overlap gr_test_aabbs(gr_aabb a, gr_aabb b);
GR_API gr_overlap gr_test_spheres(gr_sphere a, gr_sphere b);
GR_API gr_overlap gr_test_obbs(gr_obb a, gr_obb b);

// Any two of sphere, capsule, box and hull. Other shapes and impossible values are GR_ERROR_ARGUMENT.
GR_API gr_status gr_test_shapes(const gr_shape *a, gr_transform at_a, const gr_shape *b, gr_transform at_b,
                                gr_overlap *overlap, gr_error *error);

// An AABB as a box, to test it against other shapes.
static inline gr_obb gr_obb_from_aabb(gr_aabb box) {
    gr_obb obb = {gr_aabb_center(box), gr_scale(gr_aabb_size(box), 0.5f), gr_quat_identity()};
    return obb;
}

// Two dimensions

typedef struct gr_aabb2 {
    gr_vec2 min, max;
} gr_aabb2;

typedef struct gr_obb2 {
    gr_vec2 center, half_extents;
    float angle; // counter-clockwise, radians
} gr_obb2;

typedef struct gr_circle {
    gr_vec2 center;
    float radius;
} gr_circle;

// Convex, and wound either way.
typedef struct gr_polygon2 {
    const gr_vec2 *vertices;
    uint32_t count;
} gr_polygon2;

typedef enum gr_shape2_type {
    GR_SHAPE2_AABB,
    GR_SHAPE2_OBB,
    GR_SHAPE2_CIRCLE,
    GR_SHAPE2_POLYGON
} gr_shape2_type;

typedef struct gr_shape2 {
    gr_shape2_type type;
    union {
        gr_aabb2 aabb;
        gr_obb2 obb;
        gr_circle circle;
        gr_polygon2 polygon;
    };
} gr_shape2;

typedef struct gr_overlap2 {
    bool hit;
    float depth;
    gr_vec2 normal;
} gr_overlap2;

// A polygon that is concave, crosses itself or has no area is GR_ERROR_ARGUMENT, as are impossible values.
GR_API gr_status gr_test_shapes2(const gr_shape2 *a, const gr_shape2 *b, gr_overlap2 *overlap,
                                 gr_error *error);

GR_END_DECLS

#endif
