// Where two shapes touch, or are about to. Points carry no ids: the solver knows them again by their places.
#pragma once

#include <grouser/shape.h>

// Distances below this do not matter to contacts, in metres.
#define GR_LINEAR_SLOP 0.005f

enum { GR_MANIFOLD_POINTS = 4, GR_MAX_MANIFOLDS = 8 };

typedef struct gr_manifold_point {
    gr_vec3 anchor;   // midway between the surfaces; along world axes, from the position of A's transform
    float separation; // negative where the shapes overlap

} gr_manifold_point;

typedef struct gr_manifold {
    gr_vec3 normal; // from A to B, in world space
    uint32_t point_count;
    gr_manifold_point points[GR_MANIFOLD_POINTS];
    int32_t child_a, child_b, triangle; // at the deepest point, or GR_NONE
} gr_manifold;

// The axis that parted a pair best when it was last searched for. It starts zeroed, must be zeroed when a
// shape changes, and bears on results: a saved world includes it. Any bytes are safe to pass.
typedef struct gr_pair_cache {
    uint16_t kind, index_a, index_b, unused;
    float separation;
} gr_pair_cache;

// Finds the points whose separation is at most `margin`, for any two shapes in either order, and returns
// how many manifolds hold them. Two convex shapes give at most one and two surfaces none; otherwise points
// that share a normal share a manifold, and there must be room for GR_MAX_MANIFOLDS. Allocates nothing.
uint32_t gr_collide(const gr_shape *a, const gr_transform *at_a, const gr_shape *b, const gr_transform *at_b,
                    float margin, gr_pair_cache *cache, gr_manifold *manifolds);
