// Takes any shape apart into the pieces that lie near a probe: a compound's children, or the triangles of a
// mesh or a heightfield, four at a time.
#pragma once

#include "collision/trees/walk.h"

// Lanes past the count hold triangles of the same surface.
typedef struct gr_triangles {
    gr_vec3x4 corners[3];
    uint32_t indices[4];
    uint32_t count;
} gr_triangles;

// It may lower the probe's max_fraction.
typedef void gr_triangle_visitor(void *context, const gr_triangles *triangles);

static inline uint32_t gr_triangle_lanes(const gr_triangles *triangles) {
    return (1u << triangles->count) - 1;
}

static inline void gr_solid_in_lane(gr_solid *solid, const gr_triangles *triangles, int lane) {
    const gr_vec3x4 *p = triangles->corners;
    gr_solid_triangle(solid, gr_lane_x4(&p[0], lane), gr_lane_x4(&p[1], lane), gr_lane_x4(&p[2], lane));
}

// They face the front. A triangle with no area has a normal of zero.
static inline gr_plane4 gr_triangle_planes(const gr_triangles *triangles) {
    const gr_vec3x4 *p = triangles->corners;
    gr_vec3x4 normal = gr_normalize_x4(gr_cross_x4(gr_sub_x4(p[1], p[0]), gr_sub_x4(p[2], p[0])));
    return (gr_plane4){normal, gr_dot_x4(normal, p[0])};
}

// Up to four of a mesh's triangles, from `first` and before `end`.
GR_ALWAYS_INLINE void gr_gather_triangles(const gr_mesh_tree *mesh, uint32_t first, uint32_t end,
                                          gr_triangles *triangles) {
    assert(first < end && end <= mesh->triangle_count);
    const gr_mesh_triangle *four = mesh->triangles + first;
    gr_int4 indices = (gr_int4){0, 1, 2, 3} + (int32_t)first;
    gr_mesh_triangle last_four[4];
    if (__builtin_expect(mesh->triangle_count - first < 4, 0)) {
        for (int lane = 0; lane < 4; lane++) {
            indices[lane] = GR_MIN(indices[lane], (int32_t)end - 1);
            last_four[lane] = mesh->triangles[indices[lane]];
        }
        four = last_four;
    }
    memcpy(triangles->indices, &indices, sizeof indices);
    const gr_vec3 *corners[3][4];
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; lane++) {
        corners[0][lane] = mesh->vertices + four[lane].first;
        corners[1][lane] = corners[0][lane] + four[lane].second;
        corners[2][lane] = corners[0][lane] + four[lane].third;
    }
#pragma GCC unroll 4
    for (int k = 0; k < 3; k++) {
        triangles->corners[k] = gr_gather_vectors(corners[k]);
    }
    triangles->count = GR_MIN(end - first, 4);
}

// What a hit calls a child: GR_NONE, if it is a convex shape as the child of itself.
static inline int32_t gr_child_name(const gr_shape *shape, uint32_t child) {
    return shape->type == GR_SHAPE_COMPOUND ? (int32_t)child : GR_NONE;
}

// pieces.c

// It may lower the probe's max_fraction.
typedef void gr_child_visitor(void *context, uint32_t child);

// Takes a compound, or a convex shape as the child of itself.
void gr_visit_children(const gr_shape *shape, const gr_probe *probe, gr_child_visitor *visit, void *context);

void gr_visit_triangles(const gr_shape *surface, const gr_probe *probe, gr_triangle_visitor *visit,
                        void *context);

// The triangles' corners as a frame sees them.
void gr_localize_triangles(const gr_frame *frame, const gr_triangles *triangles, gr_vec3x4 *corners);

// The squared distances from a box about the origin to the bounds of four triangles.
GR_ALWAYS_INLINE gr_float4 gr_squares_beyond(const gr_vec3x4 *p, gr_vec3 half) {
    gr_vec3x4 beyond = {
        gr_max4(gr_least_of(p[0].x, p[1].x, p[2].x), -gr_most_of(p[0].x, p[1].x, p[2].x)) - half.x,
        gr_max4(gr_least_of(p[0].y, p[1].y, p[2].y), -gr_most_of(p[0].y, p[1].y, p[2].y)) - half.y,
        gr_max4(gr_least_of(p[0].z, p[1].z, p[2].z), -gr_most_of(p[0].z, p[1].z, p[2].z)) - half.z};
    gr_float4 zero = gr_splat4(0.0f);
    beyond = (gr_vec3x4){gr_max4(beyond.x, zero), gr_max4(beyond.y, zero), gr_max4(beyond.z, zero)};
    return gr_dot_x4(beyond, beyond);
}

// How the surface folds at a triangle's edges, as a mesh tree stores it.
uint32_t gr_surface_bends(const gr_shape *surface, uint32_t triangle);

// heightfield.c. The cell at (column, row) has the triangle 2 * (row * (columns - 1) + column) and the next.

void gr_visit_heightfield(const gr_heightfield *field, const gr_probe *probe, gr_triangle_visitor *visit,
                          void *context);
uint32_t gr_heightfield_bends(const gr_heightfield *field, uint32_t triangle);

// posed_mesh.c

void gr_visit_posed_mesh(const gr_posed_mesh *posed, const gr_probe *probe, gr_triangle_visitor *visit,
                         void *context);
uint32_t gr_posed_mesh_bends(const gr_posed_mesh *posed, uint32_t triangle);
