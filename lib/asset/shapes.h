// Measures and checks of collision shapes.
#pragma once

#include <grouser/shape.h>

// shape_measure.c

static inline bool gr_shape_is_convex(const gr_shape *shape) {
    return shape->type >= GR_SHAPE_SPHERE && shape->type <= GR_SHAPE_HULL;
}

// Meshes and heightfields have no inside, and so no mass.
static inline bool gr_shape_is_surface(const gr_shape *shape) {
    return shape->type == GR_SHAPE_MESH || shape->type == GR_SHAPE_HEIGHTFIELD;
}

// A convex shape counts as a compound of itself.
static inline uint32_t gr_child_count(const gr_shape *shape) {
    return shape->type == GR_SHAPE_COMPOUND ? shape->compound->child_count : 1;
}

// Tight, except around a turned surface.
gr_aabb gr_shape_aabb(const gr_shape *shape, gr_transform transform);

// Quicker for a compound of many children, and not as tight. It is in compound_tree.c.
gr_aabb gr_shape_roomy_aabb(const gr_shape *shape, gr_transform transform);

gr_aabb gr_hull_aabb(const gr_hull *hull, const gr_mat3 *axes, gr_vec3 origin);

// How far the shape extends from a point in its own space: the radius of a bounding sphere there.
float gr_shape_reach(const gr_shape *shape, gr_vec3 from);

// A sphere inside the shape; for a compound, the smallest among its children's. Of radius 0 for a surface.
gr_sphere gr_shape_inner_sphere(const gr_shape *shape);

// `density` is in kg/m^3. Where a compound's children overlap, both count. Zero for a surface.
gr_mass gr_shape_mass(const gr_shape *shape, float density);

// shape_validate.c

gr_status gr_validate_hull(const gr_hull *hull, gr_error *error);
gr_status gr_validate_mesh_tree(const gr_mesh_tree *tree, gr_error *error);
gr_status gr_validate_heightfield(const gr_heightfield *field, gr_error *error);

// Checks sizes, pointers and a compound's children, but trusts what is inside a hull or a mesh tree.
// Quick enough for every new body.
gr_status gr_validate_shape_outline(const gr_shape *shape, gr_error *error);
