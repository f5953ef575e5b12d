// Bakes a scale into a collider, since the runtime scales only uniformly.
#include "geometry/collider.h"

#include "asset/shapes.h"

enum { BALL_POINTS = 96, MAX_POINTS = GR_MAX_HULL_VERTICES };

// Spreads points evenly over a sphere, along a Fibonacci spiral.
static uint32_t add_ball(gr_vec3 *points, gr_vec3 center, float radius) {
    const float golden_angle = 2.39996323f;
    for (uint32_t i = 0; i < BALL_POINTS; i++) {
        float y = 1.0f - 2.0f * (float)i / (BALL_POINTS - 1);
        float ring = sqrtf(gr_max(1.0f - y * y, 0.0f));
        float angle = golden_angle * (float)i;
        points[i] = gr_add_scaled(center, gr_v3(ring * gr_cos(angle), y, ring * gr_sin(angle)), radius);
    }
    return BALL_POINTS;
}

static uint32_t outline(const gr_shape *shape, gr_vec3 *points) {
    switch (shape->type) {
    case GR_SHAPE_SPHERE:
        return add_ball(points, shape->sphere.center, shape->sphere.radius);
    case GR_SHAPE_CAPSULE:
        return add_ball(points, shape->capsule.a, shape->capsule.radius) +
               add_ball(points + BALL_POINTS, shape->capsule.b, shape->capsule.radius);
    case GR_SHAPE_BOX:
        for (uint32_t i = 0; i < 8; i++) {
            gr_vec3 corner = gr_mul(shape->box.half_extents,
                                    gr_v3(i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f));
            points[i] = gr_add(shape->box.center, gr_rotate(shape->box.rotation, corner));
        }
        return 8;
    default:
        memcpy(points, shape->hull->vertices, shape->hull->vertex_count * sizeof *points);
        return shape->hull->vertex_count;
    }
}

// The shape, placed and then scaled.
static gr_shape scale_convex(gr_arena *arena, gr_shape shape, gr_transform place, gr_vec3 scale) {
    bool uniform = gr_smallest(scale) == gr_largest(scale);
    gr_quat turn =
        shape.type == GR_SHAPE_BOX ? gr_quat_mul(place.rotation, shape.box.rotation) : place.rotation;
    if (shape.type == GR_SHAPE_SPHERE && uniform) {
        shape.sphere = (gr_sphere){gr_mul(gr_transform_point(place, shape.sphere.center), scale),
                                   shape.sphere.radius * scale.x};
    } else if (shape.type == GR_SHAPE_CAPSULE && uniform) {
        shape.capsule = (gr_capsule){gr_mul(gr_transform_point(place, shape.capsule.a), scale),
                                     gr_mul(gr_transform_point(place, shape.capsule.b), scale),
                                     shape.capsule.radius * scale.x};
    } else if (shape.type == GR_SHAPE_BOX && (uniform || gr_length_squared(gr_quat_vector(turn)) == 0.0f)) {
        shape.box = (gr_obb){gr_mul(gr_transform_point(place, shape.box.center), scale),
                             gr_mul(shape.box.half_extents, scale), turn};
    } else {
        gr_vec3 points[MAX_POINTS];
        uint32_t count = outline(&shape, points);
        for (uint32_t i = 0; i < count; i++) {
            points[i] = gr_mul(gr_transform_point(place, points[i]), scale);
        }
        shape = (gr_shape){.type = GR_SHAPE_HULL,
                           .hull = gr_make_hull(arena, points, count, GR_MAX_HULL_VERTICES)};
    }
    return shape;
}

static gr_shape scale_compound(gr_arena *arena, const gr_compound *compound, gr_vec3 scale) {
    gr_compound_child *children =
        gr_copy(arena, gr_compound_child, compound->children, compound->child_count);
    for (uint32_t i = 0; i < compound->child_count; i++) {
        children[i].shape = scale_convex(arena, children[i].shape, children[i].transform, scale);
        children[i].transform = gr_transform_identity();
    }
    return gr_make_compound(arena, children, compound->child_count);
}

static gr_shape scale_mesh(gr_arena *arena, const gr_mesh_tree *tree, gr_vec3 scale) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_vec3 *vertices = gr_new(scratch, gr_vec3, tree->vertex_count);
    uint32_t *indices = gr_new(scratch, uint32_t, 3 * (size_t)tree->triangle_count);
    for (uint32_t i = 0; i < tree->vertex_count; i++) {
        vertices[i] = gr_mul(tree->vertices[i], scale);
    }
    for (uint32_t i = 0; i < 3 * tree->triangle_count; i++) {
        indices[i] = gr_mesh_corner(tree->triangles[i / 3], (int)(i % 3));
    }
    gr_mesh_tree *scaled =
        gr_build_mesh_tree(arena, vertices, tree->vertex_count, indices, tree->tags, tree->triangle_count);
    if (scaled) {
        scaled->only_tag = tree->only_tag;
    }
    gr_arena_destroy(scratch);
    return (gr_shape){.type = scaled ? GR_SHAPE_MESH : GR_SHAPE_NONE, .mesh = scaled};
}

gr_collider gr_scale_collider(gr_arena *arena, const gr_collider *collider, gr_vec3 scale) {
    const gr_shape *shape = &collider->shape;
    if (shape->type == GR_SHAPE_NONE) {
        return *collider;
    }
    if (shape->type == GR_SHAPE_MESH) {
        return (gr_collider){.shape = scale_mesh(arena, shape->mesh, scale)};
    }
    gr_collider scaled = {.shape = shape->type == GR_SHAPE_COMPOUND
                                       ? scale_compound(arena, shape->compound, scale)
                                       : scale_convex(arena, *shape, gr_transform_identity(), scale)};
    float volume = gr_shape_mass(shape, 1.0f).mass;
    scaled.mass = gr_shape_mass(&scaled.shape, volume > 0.0f ? collider->mass.mass / volume : 0.0f);
    return scaled;
}
