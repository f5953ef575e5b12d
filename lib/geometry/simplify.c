// meshoptimizer collapses edges but keeps every seam, and on a machine nearly every edge is a seam of the
// normals. So it is shown the mesh without them, and normals are made afresh. What still will not shrink,
// such as a heap of small closed pieces, has its vertices clustered.
#include "geometry/simplify.h"

#include "geometry/cluster.h"
#include "geometry/mesh_edit.h"
#include "geometry/shading.h"

#include <meshoptimizer.h>

// No mesh is cut below this many triangles: a box.
enum { FEWEST_TRIANGLES = 12 };

// However far away, a mesh keeps its shape to this share of its size.
static const float largest_relative_error = 0.1f;

// Collapsing that ends this far over its target has failed.
static const float tolerable_excess = 1.5f;

static const float largest_useful_ratio = 0.9f;

static uint32_t *indices_without_creases(gr_arena *arena, const gr_mesh *mesh) {
    struct meshopt_Stream streams[3] = {{mesh->positions, sizeof(gr_vec3), sizeof(gr_vec3)}};
    size_t stream_count = 1;
    if (mesh->uvs[0]) {
        streams[stream_count++] = (struct meshopt_Stream){mesh->uvs[0], sizeof(gr_vec2), sizeof(gr_vec2)};
    }
    if (mesh->colors) {
        streams[stream_count++] = (struct meshopt_Stream){mesh->colors, sizeof(gr_rgba), sizeof(gr_rgba)};
    }
    size_t count = 3 * (size_t)mesh->triangle_count;
    uint32_t *indices = gr_new(arena, uint32_t, count);
    meshopt_generateShadowIndexBufferMulti(indices, mesh->indices, count, mesh->vertex_count, streams,
                                           stream_count);
    return indices;
}

bool gr_simplify_mesh(gr_arena *arena, const gr_mesh *mesh, float ratio, float max_error, gr_mesh *simpler) {
    size_t target = 3 * GR_MAX((size_t)((float)mesh->triangle_count * ratio), (size_t)FEWEST_TRIANGLES);
    size_t full = 3 * (size_t)mesh->triangle_count;
    if (target >= full) {
        return false;
    }
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_mesh smooth =
        gr_mesh_of_triangles(scratch, mesh, indices_without_creases(scratch, mesh), mesh->triangle_count);
    const float *positions = &smooth.positions->x;
    float size = meshopt_simplifyScale(positions, smooth.vertex_count, sizeof(gr_vec3));
    float error = max_error < largest_relative_error * size ? max_error / size : largest_relative_error;

    uint32_t *indices = gr_new(scratch, uint32_t, full);
    size_t count = meshopt_simplify(indices, smooth.indices, full, positions, smooth.vertex_count,
                                    sizeof(gr_vec3), target, error, 0, NULL);
    gr_mesh kept = gr_mesh_of_triangles(scratch, &smooth, indices, (uint32_t)(count / 3));
    if ((float)count > tolerable_excess * (float)target) {
        gr_mesh clustered = gr_cluster_mesh(scratch, &smooth, (uint32_t)(target / 3), error);
        size_t fewer = 3 * (size_t)clustered.triangle_count;
        if (fewer >= target / 2 && fewer < count) {
            kept = clustered;
            count = fewer;
        }
    }
    bool useful = count && (float)count <= largest_useful_ratio * (float)full;
    if (useful) {
        kept.normals = gr_new(scratch, gr_vec3, kept.vertex_count);
        *simpler = gr_with_normals(arena, &kept);
    }
    gr_arena_destroy(scratch);
    return useful;
}
