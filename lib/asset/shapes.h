// Measures and checks of collision shapes.
#pragma once

#include <grouser/shape.h>

// shape_measure.c

static inline bool gr_shape_is_convex(const gr_shape *shape) {
    return shape->type >= GR_SHAPE_SPHERE && shape->type <= GR_SHAPE_HULL;
}

// Meshes and heightfields have no inside, and so no mass.
static inline bool gr_shape_is_surface(const gr_shape *shape) { return shape->type >= GR_SHAPE_MESH; }

// Whether a scale turns the right hand into the left.
static inline bool gr_mirrors(gr_vec3 scale) {
    return ((scale.x < 0.0f) != (scale.y < 0.0f)) != (scale.z < 0.0f);
}

// Whether it changes angles.
static inline bool gr_stretches(gr_vec3 scale) {
    return gr_smallest(gr_abs(scale)) != gr_largest(gr_abs(scale));
}

static inline gr_vec3 gr_unscale(gr_vec3 v, gr_vec3 scale) {
    return gr_v3(v.x / scale.x, v.y / scale.y, v.z / scale.z);
}

// A rotation as it looks in the mirrors of a scale's signs.
static inline gr_quat gr_mirror_rotation(gr_quat q, gr_vec3 scale) {
    return (gr_quat){scale.y * scale.z < 0.0f ? -q.x : q.x, scale.z * scale.x < 0.0f ? -q.y : q.y,
                     scale.x * scale.y < 0.0f ? -q.z : q.z, q.w};
}

static inline gr_aabb gr_scale_aabb(gr_aabb box, gr_vec3 scale) {
    gr_vec3 a = gr_mul(box.min, scale);
    gr_vec3 b = gr_mul(box.max, scale);
    return gr_aabb_between(gr_min3(a, b), gr_max3(a, b));
}

static inline bool gr_is_round_hull(const gr_shape *shape) {
    return shape->type == GR_SHAPE_HULL && gr_length_squared(shape->hull->axis) > 0.0f;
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

// Checks only what can move in a shape that was valid: a compound's transforms, or a posed mesh's.
bool gr_is_possible_pose(const gr_shape *shape);
