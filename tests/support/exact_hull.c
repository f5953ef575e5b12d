#include "tests/support/exact_hull.h"

#include "geometry/hull/outer_points.h"

polytope exact_hull(gr_arena *arena, const gr_vec3 *points, size_t count) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_outer_points outer = gr_find_outer_points(scratch, points, count);
    gr_polyhedron shape = gr_wrap_points(scratch, outer.framed, outer.count, 0);

    polytope exact = {.vertices = gr_new(arena, gr_vec3, shape.vertex_count),
                      .indices = gr_new(arena, uint32_t, 3 * (shape.corner_count - 2 * shape.face_count)),
                      .vertex_count = shape.vertex_count,
                      .volume = shape.volume * gr_frame_volume_scale(&outer.frame)};
    for (uint32_t i = 0; i < shape.vertex_count; i++) {
        exact.vertices[i] = outer.points[shape.sources[i]];
    }
    for (uint32_t face = 0; face < shape.face_count; face++) {
        const gr_polyhedron_corner *corners = &shape.corners[shape.faces[face].first];
        for (uint32_t i = 2; i < shape.faces[face].count; i++) {
            uint32_t *triangle = &exact.indices[3 * exact.triangle_count++];
            triangle[0] = corners[0].vertex;
            triangle[1] = corners[i - 1].vertex;
            triangle[2] = corners[i].vertex;
        }
    }
    gr_arena_destroy(scratch);
    return exact;
}
