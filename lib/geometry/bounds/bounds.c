#include "geometry/bounds/bounds.h"

#include "geometry/hull/outer_points.h"

gr_aabb gr_bounding_aabb(const gr_vec3 *points, size_t count) {
    gr_aabb box = gr_aabb_empty();
    for (size_t i = 0; i < count; i++) {
        box = gr_aabb_add(box, points[i]);
    }
    return box;
}

gr_obb gr_bounding_obb(gr_arena *arena, const gr_vec3 *points, size_t count) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_outer_points outer = gr_find_outer_points(scratch, points, count);
    gr_obb box = gr_obb_around(scratch, &outer, points, count);
    gr_arena_destroy(scratch);
    return box;
}

gr_bounds gr_make_bounds(gr_arena *arena, const gr_vec3 *points, size_t count, uint32_t hull_budget) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_outer_points outer = gr_find_outer_points(scratch, points, count);
    gr_bounds bounds = {.aabb = gr_bounding_aabb(points, count),
                        .sphere = gr_bounding_sphere(points, count),
                        .obb = gr_obb_around(scratch, &outer, points, count),
                        .hull = gr_hull_around(arena, &outer, hull_budget)};
    gr_arena_destroy(scratch);
    return bounds;
}
