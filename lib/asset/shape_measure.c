// Bounds and mass of valid shapes.
#include "asset/shapes.h"

#include "base/common.h"
#include "base/float4.h"

// A hull has at least four vertices, so its last group of four overlaps the one before it.
gr_aabb gr_hull_aabb(const gr_hull *hull, const gr_mat3 *axes, gr_vec3 origin) {
    gr_mat3 rows = gr_mat3_transpose(*axes);
    gr_vec3x4 low = gr_splat_vector(gr_splat(FLT_MAX));
    gr_vec3x4 high = gr_splat_vector(gr_splat(-FLT_MAX));
    for (uint32_t i = 0; i < hull->vertex_count; i += 4) {
        gr_vec3x4 four = gr_load_vectors(hull->vertices + GR_MIN(i, hull->vertex_count - 4));
        gr_vec3x4 turned = {gr_dot4(four, rows.x), gr_dot4(four, rows.y), gr_dot4(four, rows.z)};
        low = gr_min_x4(low, turned);
        high = gr_max_x4(high, turned);
    }
    return gr_aabb_of_lanes(low, high, origin);
}

static gr_aabb compound_aabb(const gr_compound *compound, gr_transform transform) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < compound->child_count; i++) {
        const gr_compound_child *child = &compound->children[i];
        box = gr_aabb_union(box, gr_shape_aabb(&child->shape, gr_transform_mul(transform, child->transform)));
    }
    return box;
}

static gr_aabb posed_mesh_aabb(const gr_posed_mesh *posed) {
    gr_aabb box = gr_aabb_empty();
    for (const gr_mesh_piece *piece = posed->pieces; piece < posed->pieces + posed->piece_count; piece++) {
        box = gr_aabb_union(box, gr_aabb_transform(piece->transform, piece->bounds));
    }
    return gr_scale_aabb(box, posed->scale);
}

gr_aabb gr_shape_aabb(const gr_shape *shape, gr_transform transform) {
    switch (shape->type) {
    case GR_SHAPE_SPHERE:
        return gr_aabb_around(gr_transform_point(transform, shape->sphere.center),
                              gr_splat(shape->sphere.radius));
    case GR_SHAPE_CAPSULE: {
        gr_vec3 a = gr_transform_point(transform, shape->capsule.a);
        gr_vec3 b = gr_transform_point(transform, shape->capsule.b);
        return gr_aabb_grow(gr_aabb_between(gr_min3(a, b), gr_max3(a, b)), shape->capsule.radius);
    }
    case GR_SHAPE_BOX:
        return gr_aabb_transform(
            gr_transform_mul(transform, gr_transform_at(shape->box.center, shape->box.rotation)),
            gr_aabb_around(gr_splat(0.0f), shape->box.half_extents));
    case GR_SHAPE_HULL: {
        gr_mat3 axes = gr_mat3_from_quat(transform.rotation);
        return gr_hull_aabb(shape->hull, &axes, transform.position);
    }
    case GR_SHAPE_COMPOUND:
        return compound_aabb(shape->compound, transform);
    case GR_SHAPE_MESH:
        return gr_aabb_transform(transform, shape->mesh->bounds);
    case GR_SHAPE_HEIGHTFIELD:
        return gr_aabb_transform(transform, shape->heightfield->bounds);
    case GR_SHAPE_POSED_MESH:
        return gr_aabb_transform(transform, posed_mesh_aabb(shape->posed_mesh));
    default:
        return gr_aabb_between(transform.position, transform.position);
    }
}

static float hull_reach(const gr_hull *hull, gr_vec3 from) {
    gr_float4 squares = gr_splat4(0.0f);
    for (uint32_t i = 0; i < hull->vertex_count; i += 4) {
        gr_vec3x4 ways = gr_sub_x4(gr_load_vectors(hull->vertices + GR_MIN(i, hull->vertex_count - 4)),
                                   gr_splat_vector(from));
        squares = gr_max4(gr_dot_x4(ways, ways), squares);
    }
    return sqrtf(gr_top4(squares)[0]);
}

static float hull_inner_radius(const gr_hull *hull) {
    gr_float4 heights = gr_splat4(-FLT_MAX);
    for (uint32_t i = 0; i < hull->face_count; i += 4) {
        heights = gr_max4(gr_plane_distances(hull->planes + GR_MIN(i, hull->face_count - 4), hull->centroid),
                          heights);
    }
    return gr_max(-gr_top4(heights)[0], 0.0f);
}

float gr_shape_reach(const gr_shape *shape, gr_vec3 from) {
    float reach = 0.0f;
    switch (shape->type) {
    case GR_SHAPE_SPHERE:
        return gr_distance(shape->sphere.center, from) + shape->sphere.radius;
    case GR_SHAPE_CAPSULE:
        return gr_max(gr_distance(shape->capsule.a, from), gr_distance(shape->capsule.b, from)) +
               shape->capsule.radius;
    case GR_SHAPE_BOX:
        return gr_length(gr_add(gr_abs(gr_unrotate(shape->box.rotation, gr_sub(from, shape->box.center))),
                                shape->box.half_extents));
    case GR_SHAPE_HULL:
        return hull_reach(shape->hull, from);
    case GR_SHAPE_COMPOUND:
        for (uint32_t i = 0; i < shape->compound->child_count; i++) {
            const gr_compound_child *child = &shape->compound->children[i];
            reach =
                gr_max(reach, gr_shape_reach(&child->shape, gr_untransform_point(child->transform, from)));
        }
        return reach;
    default: {
        gr_aabb box = gr_shape_aabb(shape, gr_transform_identity());
        return gr_length(gr_max3(gr_sub(box.max, from), gr_sub(from, box.min)));
    }
    }
}

gr_sphere gr_shape_inner_sphere(const gr_shape *shape) {
    gr_sphere least = {.radius = FLT_MAX};
    switch (shape->type) {
    case GR_SHAPE_SPHERE:
        return shape->sphere;
    case GR_SHAPE_CAPSULE:
        return (gr_sphere){gr_lerp3(shape->capsule.a, shape->capsule.b, 0.5f), shape->capsule.radius};
    case GR_SHAPE_BOX:
        return (gr_sphere){shape->box.center, gr_smallest(shape->box.half_extents)};
    case GR_SHAPE_HULL:
        return (gr_sphere){shape->hull->centroid, hull_inner_radius(shape->hull)};
    case GR_SHAPE_COMPOUND:
        for (uint32_t i = 0; i < shape->compound->child_count; i++) {
            const gr_compound_child *child = &shape->compound->children[i];
            gr_sphere inner = gr_shape_inner_sphere(&child->shape);
            if (inner.radius < least.radius) {
                least = (gr_sphere){gr_transform_point(child->transform, inner.center), inner.radius};
            }
        }
        return least;
    default:
        return (gr_sphere){0};
    }
}
