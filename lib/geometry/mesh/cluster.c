// Shrinks a mesh by drawing together the vertices in each cell of a grid (Rossignac and Borrel, 1993).
#include "geometry/mesh/mesh.h"

#include <meshoptimizer.h>

// The most cells along the mesh's longest side.
enum { FINEST = 1024 };

static void find_cells(const gr_mesh *mesh, gr_aabb box, uint32_t side, uint32_t *cells) {
    float scale = (float)side / gr_max(gr_largest(gr_aabb_size(box)), FLT_EPSILON);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        gr_vec3 at =
            gr_min3(gr_scale(gr_sub(mesh->positions[i], box.min), scale), gr_splat((float)(side - 1)));
        cells[i] = ((uint32_t)at.x * FINEST + (uint32_t)at.y) * FINEST + (uint32_t)at.z;
    }
}

// Writes the triangles that have their corners in three cells, and returns how many there are.
static uint32_t find_survivors(const gr_mesh *mesh, const uint32_t *cells, uint32_t *indices) {
    uint32_t count = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *v = &mesh->indices[3 * t];
        if (cells[v[0]] != cells[v[1]] && cells[v[1]] != cells[v[2]] && cells[v[2]] != cells[v[0]]) {
            memcpy(&indices[3 * (size_t)count++], v, 3 * sizeof *v);
        }
    }
    return count;
}

// Of triangles that join the same cells the same way round, keeps the first.
static uint32_t drop_repeats(gr_arena *scratch, const uint32_t *cells, uint32_t *indices, uint32_t count) {
    uint32_t *keys = gr_new(scratch, uint32_t, 3 * (size_t)count);
    for (size_t t = 0; t < count; t++) {
        const uint32_t *v = &indices[3 * t];
        size_t least = cells[v[1]] < cells[v[0]];
        least = cells[v[2]] < cells[v[least]] ? 2 : least;
        for (size_t k = 0; k < 3; k++) {
            keys[3 * t + k] = cells[v[(least + k) % 3]];
        }
    }
    uint32_t *numbers = gr_new(scratch, uint32_t, count); // in order of first appearance
    meshopt_generateVertexRemap(numbers, NULL, count, keys, count, 3 * sizeof *keys);
    uint32_t kept = 0;
    for (size_t t = 0; t < count; t++) {
        if (numbers[t] == kept) {
            memmove(&indices[3 * (size_t)kept++], &indices[3 * t], 3 * sizeof *indices);
        }
    }
    return kept;
}

// For each vertex, the one of its cell that is nearest to their mean.
static gr_vec3 *draw_together(gr_arena *arena, gr_arena *scratch, const gr_mesh *mesh,
                              const uint32_t *cells) {
    uint32_t count = mesh->vertex_count;
    uint32_t *numbers = gr_new(scratch, uint32_t, count);
    size_t used = meshopt_generateVertexRemap(numbers, NULL, count, cells, count, sizeof *cells);
    gr_vec3 *means = gr_new(scratch, gr_vec3, used);
    uint32_t *members = gr_new(scratch, uint32_t, used);
    for (uint32_t i = 0; i < count; i++) {
        means[numbers[i]] =
            gr_lerp3(means[numbers[i]], mesh->positions[i], 1.0f / (float)++members[numbers[i]]);
    }
    gr_vec3 *nearest = gr_new(scratch, gr_vec3, used);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t cell = numbers[i];
        if (members[cell] ||
            gr_distance(mesh->positions[i], means[cell]) < gr_distance(nearest[cell], means[cell])) {
            nearest[cell] = mesh->positions[i];
            members[cell] = 0; // it has a candidate now
        }
    }
    gr_vec3 *positions = gr_new(arena, gr_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = nearest[numbers[i]];
    }
    return positions;
}

gr_mesh gr_cluster_mesh(gr_arena *arena, const gr_mesh *mesh, uint32_t target, float widest) {
    gr_arena *scratch = gr_arena_scratch(arena);
    uint32_t *cells = gr_new(scratch, uint32_t, mesh->vertex_count);
    uint32_t *indices = gr_new(scratch, uint32_t, 3 * (size_t)mesh->triangle_count);
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        box = gr_aabb_add(box, mesh->positions[i]);
    }
    uint32_t side = (uint32_t)gr_clamp(ceilf(1.0f / widest), 1.0f, FINEST);
    for (uint32_t too_fine = FINEST + 1; too_fine - side > 1;) {
        uint32_t middle = (side + too_fine) / 2;
        find_cells(mesh, box, middle, cells);
        if (find_survivors(mesh, cells, indices) <= target) {
            side = middle;
        } else {
            too_fine = middle;
        }
    }
    find_cells(mesh, box, side, cells);
    uint32_t count = drop_repeats(scratch, cells, indices, find_survivors(mesh, cells, indices));
    gr_mesh clustered = *mesh;
    clustered.positions = draw_together(arena, scratch, mesh, cells);
    clustered.indices = gr_copy(arena, uint32_t, indices, 3 * (size_t)count);
    clustered.triangle_count = count;
    gr_arena_destroy(scratch);
    return clustered;
}
