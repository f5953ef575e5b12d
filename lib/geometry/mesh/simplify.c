// meshoptimizer collapses edges but keeps every seam, and on a machine nearly every edge is a seam of the
// normals. So it is shown the mesh without them, and normals are made afresh. What still will not shrink,
// such as a heap of small closed pieces, has its vertices clustered.
#include "geometry/mesh/mesh.h"

#include "geometry/bounds/bounds.h"
#include "geometry/mesh/mesh_edit.h"

#include <meshoptimizer.h>

// No mesh is cut below this many triangles: a box.
enum { MIN_TRIANGLES = 12 };

// However far away, a mesh keeps its shape to this share of its size.
static const float LARGEST_RELATIVE_ERROR = 0.1f;

// Collapsing that ends this far over its target has failed.
static const float TOLERABLE_EXCESS = 1.5f;

static const float LARGEST_USEFUL_RATIO = 0.9f;

// A limb that is thinner than the error can vanish, however long it is, as a gun's barrel would. One is kept
// if it is at least this long and this thick, as multiples of the error.
static const float SHORTEST_LIMB = 4.0f;
static const float THINNEST_LIMB = 0.4f;

static uint32_t *indices_without_creases(gr_arena *arena, const gr_mesh *mesh) {
    struct meshopt_Stream streams[2 + GR_MAX_UV_SETS] = {{mesh->positions, sizeof(gr_vec3), sizeof(gr_vec3)}};
    size_t stream_count = 1;
    for (int set = 0; set < GR_MAX_UV_SETS; set++) {
        if (mesh->uvs[set]) {
            streams[stream_count++] =
                (struct meshopt_Stream){mesh->uvs[set], sizeof(gr_vec2), sizeof(gr_vec2)};
        }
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

// `target` counts indices, and `error` is a share of the mesh's size.
static gr_mesh reduce(gr_arena *arena, const gr_mesh *mesh, size_t target, float error) {
    size_t full = 3 * (size_t)mesh->triangle_count;
    uint32_t *indices = gr_new(arena, uint32_t, full);
    size_t count = meshopt_simplify(indices, mesh->indices, full, &mesh->positions->x, mesh->vertex_count,
                                    sizeof(gr_vec3), target, error, 0, NULL);
    if ((float)count > TOLERABLE_EXCESS * (float)target) {
        gr_mesh clustered = gr_cluster_mesh(arena, mesh, (uint32_t)(target / 3), error);
        size_t fewer = 3 * (size_t)clustered.triangle_count;
        if (fewer >= target / 2 && fewer < count) {
            return clustered;
        }
    }
    return gr_mesh_of_triangles(arena, mesh, indices, (uint32_t)(count / 3));
}

static bool loses_a_limb(const gr_mesh *whole, const gr_mesh *reduced, float max_error) {
    gr_vec3 before = gr_aabb_size(gr_bounding_aabb(whole->positions, whole->vertex_count));
    gr_vec3 after = gr_aabb_size(gr_bounding_aabb(reduced->positions, reduced->vertex_count));
    return gr_largest(gr_sub(before, after)) / SHORTEST_LIMB > max_error;
}

bool gr_simplify_mesh(gr_arena *arena, const gr_mesh *mesh, float ratio, float max_error, gr_mesh *simpler) {
    size_t target = 3 * GR_MAX((size_t)((float)mesh->triangle_count * ratio), (size_t)MIN_TRIANGLES);
    size_t full = 3 * (size_t)mesh->triangle_count;
    if (target >= full) {
        return false;
    }
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_mesh smooth =
        gr_mesh_of_triangles(scratch, mesh, indices_without_creases(scratch, mesh), mesh->triangle_count);
    float size = meshopt_simplifyScale(&smooth.positions->x, smooth.vertex_count, sizeof(gr_vec3));
    float error = max_error < LARGEST_RELATIVE_ERROR * size ? max_error / size : LARGEST_RELATIVE_ERROR;
    gr_mesh kept = reduce(scratch, &smooth, target, error);
    if (kept.triangle_count && loses_a_limb(&smooth, &kept, max_error)) {
        gr_mesh finer = reduce(scratch, &smooth, target, THINNEST_LIMB * error);
        kept = loses_a_limb(&smooth, &finer, max_error) ? kept : finer;
    }
    bool useful = kept.triangle_count &&
                  (float)kept.triangle_count <= LARGEST_USEFUL_RATIO * (float)mesh->triangle_count;
    if (useful) {
        kept.normals = gr_new(scratch, gr_vec3, kept.vertex_count);
        *simpler = gr_with_normals(arena, &kept);
    }
    gr_arena_destroy(scratch);
    return useful;
}
