#include <grouser/bake.h>

#include "geometry/collider.h"

struct gr_baked {
    gr_arena *arena;
    gr_shape shape;
};

typedef struct order {
    const gr_vec3 *points;
    const uint32_t *indices; // NULL for a hull
    uint32_t point_count, triangle_count, budget;
    gr_arena *arena;
    gr_baked *baked;
    gr_error *error;
} order;

static const gr_mesh_tree *make_mesh(const order *o) {
    gr_arena *scratch = gr_arena_scratch(o->arena);
    uint32_t *numbers = gr_new(scratch, uint32_t, o->triangle_count);
    for (uint32_t i = 0; i < o->triangle_count; i++) {
        numbers[i] = i;
    }
    const gr_mesh_tree *tree =
        gr_build_mesh_tree(o->arena, o->points, o->point_count, o->indices, numbers, o->triangle_count);
    gr_arena_destroy(scratch);
    return tree;
}

static gr_status make_shape(void *context) {
    order *o = context;
    o->baked = gr_new(o->arena, gr_baked, 1);
    o->baked->arena = o->arena;
    if (!o->indices) {
        o->baked->shape = (gr_shape){.type = GR_SHAPE_HULL,
                                     .hull = gr_make_hull(o->arena, o->points, o->point_count, o->budget)};
        return GR_OK;
    }
    o->baked->shape = (gr_shape){.type = GR_SHAPE_MESH, .mesh = make_mesh(o)};
    return o->baked->shape.mesh
               ? GR_OK
               : gr_fail(o->error, GR_ERROR_ARGUMENT, "none of the mesh's triangles has any area");
}

static gr_status bake(order *o, const gr_allocator *allocator, gr_baked **baked) {
    if (!o->points || o->point_count == 0) {
        return gr_fail(o->error, GR_ERROR_ARGUMENT, "there are no points to make a shape of");
    }
    for (uint32_t i = 0; i < o->point_count; i++) {
        if (!gr_finite3(o->points[i]) || gr_largest(gr_abs(o->points[i])) > GR_MAX_SHAPE_REACH) {
            return gr_fail(o->error, GR_ERROR_ARGUMENT, "point %u is not finite, or is beyond 10,000 km", i);
        }
    }
    o->arena = gr_arena_create(allocator);
    if (!o->arena) {
        return gr_fail_memory(o->error);
    }
    gr_status status = gr_arena_guard(o->arena, make_shape, o, o->error);
    if (status == GR_OK) {
        *baked = o->baked;
    } else {
        gr_arena_destroy(o->arena);
    }
    return status;
}

gr_status gr_bake_hull(const gr_vec3 *points, uint32_t count, uint32_t budget, const gr_allocator *allocator,
                       gr_baked **baked, gr_error *error) {
    *baked = NULL;
    order o = {.points = points,
               .point_count = count,
               .budget = budget ? budget : GR_DEFAULT_HULL_BUDGET,
               .error = error};
    if (o.budget < GR_MIN_HULL_BUDGET || o.budget > GR_MAX_HULL_VERTICES) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "a hull's budget is %u; give %d to %d", budget,
                       GR_MIN_HULL_BUDGET, GR_MAX_HULL_VERTICES);
    }
    return bake(&o, allocator, baked);
}

gr_status gr_bake_mesh(const gr_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                       uint32_t triangle_count, const gr_allocator *allocator, gr_baked **baked,
                       gr_error *error) {
    *baked = NULL;
    if (!indices || triangle_count == 0) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the mesh has no triangles");
    }
    if (triangle_count > GR_MAX_MESH_TRIANGLES) {
        return gr_fail(error, GR_ERROR_LIMIT, "the mesh has %u triangles, and the limit is %d; split it",
                       triangle_count, GR_MAX_MESH_TRIANGLES);
    }
    for (uint32_t i = 0; i < 3 * triangle_count; i++) {
        if (indices[i] >= vertex_count) {
            return gr_fail(error, GR_ERROR_ARGUMENT, "triangle %u uses vertex %u, but there are only %u",
                           i / 3, indices[i], vertex_count);
        }
    }
    order o = {.points = vertices,
               .indices = indices,
               .point_count = vertex_count,
               .triangle_count = triangle_count,
               .error = error};
    return bake(&o, allocator, baked);
}

gr_shape gr_baked_shape(const gr_baked *baked) { return baked->shape; }

void gr_baked_destroy(gr_baked *baked) {
    if (baked) {
        gr_arena_destroy(baked->arena);
    }
}
