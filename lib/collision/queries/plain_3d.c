#include <grouser/collision.h>

#include "asset/shapes.h"
#include "base/common.h"
#include "collision/pairs/pairs.h"
#include "collision/shapes/solid.h"

static bool is_aabb(gr_aabb box) {
    return gr_finite3(box.min) && gr_finite3(box.max) && gr_smallest(gr_aabb_size(box)) >= 0.0f;
}

gr_overlap gr_test_aabbs(gr_aabb a, gr_aabb b) {
    if (!is_aabb(a) || !is_aabb(b) || !gr_aabb_overlaps(a, b)) {
        return (gr_overlap){0};
    }
    gr_overlap best = {.hit = true, .depth = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        float forward = gr_component(gr_sub(a.max, b.min), axis);
        float backward = gr_component(gr_sub(b.max, a.min), axis);
        if (gr_min(forward, backward) < best.depth) {
            float normal[3] = {0};
            normal[axis] = forward <= backward ? 1.0f : -1.0f;
            best = (gr_overlap){true, gr_min(forward, backward), {normal[0], normal[1], normal[2]}};
        }
    }
    return best;
}

gr_overlap gr_test_spheres(gr_sphere a, gr_sphere b) {
    gr_vec3 between = gr_sub(b.center, a.center);
    float depth = a.radius + b.radius - gr_length(between);
    if (!(depth > 0.0f && gr_finite(depth) && gr_min(a.radius, b.radius) >= 0.0f)) {
        return (gr_overlap){0};
    }
    return (gr_overlap){
        true, depth, gr_length_squared(between) > FLT_MIN ? gr_normalize(between) : gr_v3(0.0f, 1.0f, 0.0f)};
}

// B is not a hull unless A is one too.
static gr_parting part_solids(const gr_solid *a, const gr_solid *b) {
    if (b->hull) {
        return gr_part_hulls(a, b);
    }
    gr_core_gap gap = gr_gjk(a, b);
    gr_parting axis = {.separation = gap.distance, .normal = gap.normal};
    if (gap.distance == 0.0f && a->hull) {
        axis = gr_part_hull_and_points(a, b, FLT_MAX);
    } else if (gap.distance == 0.0f) {
        axis.normal = gr_across_cores(a, b);
    }
    axis.separation -= a->radius + b->radius;
    return axis;
}

static gr_overlap test_convex(const gr_shape *a, gr_transform at_a, const gr_shape *b, gr_transform at_b) {
    gr_solid solid_a;
    gr_solid solid_b;
    gr_solid_place(&solid_a, a, gr_transform_at(gr_splat(0.0f), at_a.rotation));
    gr_solid_place(&solid_b, b, gr_transform_at(gr_sub(at_b.position, at_a.position), at_b.rotation));
    bool swapped = a->type < b->type;
    gr_parting axis = swapped ? part_solids(&solid_b, &solid_a) : part_solids(&solid_a, &solid_b);
    if (solid_a.hull && solid_b.hull ? axis.separation > 0.0f : axis.separation >= 0.0f) {
        return (gr_overlap){0};
    }
    return (gr_overlap){true, fabsf(axis.separation), swapped ? gr_neg(axis.normal) : axis.normal};
}

static bool is_obb(gr_obb box) {
    return gr_finite3(box.center) && gr_finite3(box.half_extents) && gr_smallest(box.half_extents) >= 0.0f &&
           gr_quat_is_unit(box.rotation);
}

gr_overlap gr_test_obbs(gr_obb a, gr_obb b) {
    if (!is_obb(a) || !is_obb(b)) {
        return (gr_overlap){0};
    }
    gr_shape first = {.type = GR_SHAPE_BOX,
                      .box = {.half_extents = a.half_extents, .rotation = gr_quat_identity()}};
    gr_shape second = first;
    second.box.half_extents = b.half_extents;
    return test_convex(&first, gr_transform_at(a.center, a.rotation), &second,
                       gr_transform_at(b.center, b.rotation));
}

static gr_status check_convex(const gr_shape *shape, gr_transform at, gr_error *error) {
    gr_error cause;
    if (!gr_shape_is_convex(shape)) {
        return gr_fail(
            error, GR_ERROR_ARGUMENT,
            "a plain test takes a sphere, capsule, box or hull; for other shapes use gr_physics_overlap");
    }
    if (gr_validate_shape_outline(shape, &cause) != GR_OK) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "%s", cause.message);
    }
    if (!gr_transform_is_valid(at) || gr_largest(gr_abs(at.position)) > GR_MAX_SHAPE_REACH) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "a transform needs a position within 10,000 km and a unit quaternion");
    }
    return GR_OK;
}

gr_status gr_test_shapes(const gr_shape *a, gr_transform at_a, const gr_shape *b, gr_transform at_b,
                         gr_overlap *overlap, gr_error *error) {
    *overlap = (gr_overlap){0};
    GR_TRY(check_convex(a, at_a, error));
    GR_TRY(check_convex(b, at_b, error));
    *overlap = test_convex(a, at_a, b, at_b);
    return GR_OK;
}
