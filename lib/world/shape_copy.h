// An entity's own copy of a shared shape, at its scale and in its pose, in one block of memory. Only a hull's
// vertices and planes are ever copied: a mesh's triangles and tree stay shared.
#pragma once

#include <grouser/model.h>

typedef struct gr_copy_plan {
    const gr_shape *rest;
    gr_vec3 scale;           // none of it zero; a heightfield takes only the same positive factor on all axes
    const gr_model *jointed; // if not NULL, the shape's children or triangles follow this model's nodes
} gr_copy_plan;

// shape_copy.c

// The bytes that a copy needs.
size_t gr_shape_copy_size(const gr_copy_plan *plan);

// At rest. A sphere, a capsule or a turned box that is stretched becomes a hull.
gr_shape gr_copy_shape(const gr_copy_plan *plan, void *block);

// Moves a jointed copy's children or pieces. `motions` are the nodes', and `baked` is any scale that the
// shape at rest has already.
void gr_pose_shape_copy(const gr_copy_plan *plan, void *block, const gr_transform *motions, gr_vec3 baked);

// The density stays.
gr_mass gr_scale_mass(gr_mass mass, gr_vec3 scale);

// ball_hull.c

enum { GR_BALL_SIDES = 12, GR_BALL_RINGS = 8 };

// A hull and its arrays, which must not be copied.
typedef struct gr_ball_hull {
    gr_hull hull;
    gr_vec3 vertices[GR_BALL_RINGS * GR_BALL_SIDES + 2];
    gr_plane planes[(GR_BALL_RINGS + 1) * GR_BALL_SIDES];
    uint16_t face_edges[(GR_BALL_RINGS + 1) * GR_BALL_SIDES];
    gr_half_edge edges[2 * (2 * GR_BALL_RINGS + 1) * GR_BALL_SIDES];
} gr_ball_hull;

// The polyhedron that stands in for a capsule, or for a sphere as a capsule of no length. It has no bounds.
void gr_make_ball_hull(gr_ball_hull *ball, gr_capsule capsule);
