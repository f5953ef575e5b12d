// meshoptimizer collapses edges but keeps every seam, and on a machine nearly every edge is a seam of the
// normals. So it is shown the meshes without those, as one, in which the border between two materials is a
// seam. Afterwards each corner takes the old normal that suits its triangle best. What still will not shrink,
// such as a heap of small closed pieces, has its vertices clustered.
#include "geometry/mesh/mesh.h"

#include "asset/vertex_attributes.h"
#include "geometry/mesh/mesh_edit.h"
#include "geometry/mesh/vertex_numbers.h"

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

// The vertices of one mesh that differ only in their normals.
typedef struct wedge {
    uint32_t mesh;
    uint32_t first; // and the others by `next`
} wedge;

typedef struct surface {
    const gr_mesh *meshes;
    gr_mesh joined; // just positions, with a vertex for each wedge
    wedge *wedges;
    uint32_t **next; // for each mesh and vertex; UINT32_MAX after the last
} surface;

static gr_vertex_numbers number_wedges(gr_arena *arena, const gr_mesh *mesh) {
    gr_vertex_stream streams[GR_ATTRIBUTE_COUNT];
    size_t count = 0;
    GR_FOR_ATTRIBUTES(attribute) {
        if (gr_array_of(mesh, attribute) && attribute->coding != GR_CODING_DIRECTION) {
            streams[count++] = (gr_vertex_stream){gr_array_of(mesh, attribute), attribute->words};
        }
    }
    return gr_number_vertices(arena, streams, count, mesh->vertex_count, mesh->indices,
                              3 * (size_t)mesh->triangle_count);
}

static void add_mesh(gr_arena *arena, surface *s, uint32_t index) {
    const gr_mesh *mesh = &s->meshes[index];
    gr_mesh *joined = &s->joined;
    gr_vertex_numbers numbers = number_wedges(arena, mesh);
    wedge *wedges = s->wedges + joined->vertex_count;
    for (uint32_t i = 0; i < numbers.count; i++) {
        wedges[i] = (wedge){index, UINT32_MAX};
    }
    s->next[index] = gr_new(arena, uint32_t, mesh->vertex_count);
    for (uint32_t v = mesh->vertex_count; v-- > 0;) {
        if (numbers.of[v] != UINT32_MAX) {
            s->next[index][v] = wedges[numbers.of[v]].first;
            wedges[numbers.of[v]].first = v;
            // Adding zero turns -0 into 0, for meshoptimizer compares bits.
            joined->positions[joined->vertex_count + numbers.of[v]] =
                gr_add(mesh->positions[v], gr_splat(0.0f));
        }
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        joined->indices[3 * (size_t)joined->triangle_count + i] =
            joined->vertex_count + numbers.of[mesh->indices[i]];
    }
    joined->vertex_count += numbers.count;
    joined->triangle_count += mesh->triangle_count;
}

static surface join(gr_arena *arena, const gr_mesh *meshes, uint32_t count) {
    size_t vertices = 0;
    size_t triangles = 0;
    for (uint32_t i = 0; i < count; i++) {
        vertices += meshes[i].vertex_count;
        triangles += meshes[i].triangle_count;
    }
    surface s = {.meshes = meshes,
                 .joined = {.positions = gr_new(arena, gr_vec3, vertices),
                            .indices = gr_new(arena, uint32_t, 3 * triangles)},
                 .wedges = gr_new(arena, wedge, vertices),
                 .next = gr_new(arena, uint32_t *, count)};
    for (uint32_t i = 0; i < count; i++) {
        add_mesh(arena, &s, i);
    }
    return s;
}

// `target` counts indices, and `error` is a share of the mesh's size. The vertices keep their numbers.
static gr_mesh reduce(gr_arena *arena, const gr_mesh *mesh, size_t target, float error) {
    size_t full = 3 * (size_t)mesh->triangle_count;
    gr_mesh collapsed = *mesh;
    collapsed.indices = gr_new(arena, uint32_t, full);
    size_t count = meshopt_simplify(collapsed.indices, mesh->indices, full, &mesh->positions->x,
                                    mesh->vertex_count, sizeof(gr_vec3), target, error, 0, NULL);
    collapsed.triangle_count = (uint32_t)(count / 3);
    if ((float)count > TOLERABLE_EXCESS * (float)target) {
        gr_mesh clustered = gr_cluster_mesh(arena, mesh, (uint32_t)(target / 3), error);
        size_t fewer = 3 * (size_t)clustered.triangle_count;
        // The count falls in jumps as cells pass the size of the pieces, so it may land well under the
        // target.
        if (fewer >= target / 4 && fewer < count) {
            return clustered;
        }
    }
    return collapsed;
}

static gr_vec3 size_of_triangles(const gr_mesh *mesh) {
    gr_aabb box = gr_aabb_empty();
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        box = gr_aabb_add(box, mesh->positions[mesh->indices[i]]);
    }
    return gr_aabb_size(box);
}

static bool loses_a_limb(const gr_mesh *whole, const gr_mesh *reduced, float max_error) {
    return gr_largest(gr_sub(size_of_triangles(whole), size_of_triangles(reduced))) / SHORTEST_LIMB >
           max_error;
}

static uint32_t vertex_facing(const surface *s, wedge w, gr_vec3 direction) {
    const gr_vec3 *normals = s->meshes[w.mesh].normals;
    uint32_t best = w.first;
    for (uint32_t v = w.first; normals && v != UINT32_MAX; v = s->next[w.mesh][v]) {
        best = gr_dot(normals[v], direction) > gr_dot(normals[best], direction) ? v : best;
    }
    return best;
}

// Hands each of the reduced triangles back to its own mesh.
static void part_again(gr_arena *arena, gr_arena *scratch, const surface *s, const gr_mesh *reduced,
                       uint32_t count, gr_mesh *simpler) {
    gr_mesh *moved = gr_copy(scratch, gr_mesh, s->meshes, count);
    for (gr_mesh *mesh = moved; mesh < moved + count; mesh++) {
        mesh->positions = gr_new(scratch, gr_vec3, mesh->vertex_count);
        mesh->indices = gr_new(scratch, uint32_t, 3 * (size_t)mesh->triangle_count);
        mesh->triangle_count = 0;
    }
    for (uint32_t t = 0; t < reduced->triangle_count; t++) {
        const uint32_t *corners = &reduced->indices[3 * (size_t)t];
        gr_mesh *mesh = &moved[s->wedges[corners[0]].mesh];
        for (size_t k = 0; k < 3; k++) {
            assert(mesh == &moved[s->wedges[corners[k]].mesh]);
            uint32_t vertex = vertex_facing(s, s->wedges[corners[k]], gr_triangle_cross(reduced, t));
            mesh->positions[vertex] = reduced->positions[corners[k]];
            mesh->indices[3 * (size_t)mesh->triangle_count + k] = vertex;
        }
        mesh->triangle_count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        simpler[i] = gr_copy_mesh(arena, &moved[i]);
    }
}

bool gr_simplify_meshes(gr_arena *arena, const gr_mesh *meshes, uint32_t count, float ratio, float max_error,
                        gr_mesh *simpler) {
    gr_arena *scratch = gr_arena_scratch(arena);
    surface s = join(scratch, meshes, count);
    const gr_mesh *whole = &s.joined;
    size_t target = 3 * GR_MAX((size_t)((float)whole->triangle_count * ratio), (size_t)MIN_TRIANGLES);
    float size = gr_largest(size_of_triangles(whole));
    float error = max_error < LARGEST_RELATIVE_ERROR * size ? max_error / size : LARGEST_RELATIVE_ERROR;
    gr_mesh kept =
        target < 3 * (size_t)whole->triangle_count ? reduce(scratch, whole, target, error) : *whole;
    if (kept.triangle_count && loses_a_limb(whole, &kept, max_error)) {
        gr_mesh finer = reduce(scratch, whole, target, THINNEST_LIMB * error);
        kept = loses_a_limb(whole, &finer, max_error) ? kept : finer;
    }
    bool useful = kept.triangle_count &&
                  (float)kept.triangle_count <= LARGEST_USEFUL_RATIO * (float)whole->triangle_count;
    if (useful) {
        part_again(arena, scratch, &s, &kept, count, simpler);
    }
    gr_arena_destroy(scratch);
    return useful;
}
