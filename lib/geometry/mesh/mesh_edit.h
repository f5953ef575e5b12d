// Making meshes out of meshes.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

// A mesh with no triangles whose vertex i is a copy of vertex sources[i].
gr_mesh gr_gather_vertices(gr_arena *arena, const gr_mesh *mesh, const uint32_t *sources, uint32_t count);

// A mesh of these triangles of another's vertices, with just the vertices that they use.
gr_mesh gr_mesh_of_triangles(gr_arena *arena, const gr_mesh *mesh, const uint32_t *indices,
                             uint32_t triangle_count);

static inline gr_mesh gr_copy_mesh(gr_arena *arena, const gr_mesh *mesh) {
    return gr_mesh_of_triangles(arena, mesh, mesh->indices, mesh->triangle_count);
}

// Whether they have the same material and attributes, and so can be one mesh.
bool gr_meshes_are_alike(const gr_mesh *a, const gr_mesh *b);

// One or more meshes that are alike as one, with their vertices in order.
gr_mesh gr_concatenate_meshes(gr_arena *arena, const gr_mesh *meshes, uint32_t count);

// Gives a large mesh's memory back early.
void gr_release_mesh(gr_arena *arena, gr_mesh *mesh);

// Moves positions, normals and tangents in place.
void gr_move_mesh(gr_mesh *mesh, gr_transform transform);

// The same for a scale along each axis, none of it zero. A mirrored mesh still faces outward.
void gr_scale_mesh(gr_mesh *mesh, gr_vec3 scale);

// For each vertex, a number that it shares with exactly those at the same position. Returns how many there
// are.
uint32_t gr_number_positions(const gr_mesh *mesh, uint32_t *numbers);

// Twice the area, along the normal.
static inline gr_vec3 gr_triangle_cross(const gr_mesh *mesh, uint32_t triangle) {
    const uint32_t *corners = &mesh->indices[3 * (size_t)triangle];
    gr_vec3 a = mesh->positions[corners[0]];
    return gr_cross(gr_sub(mesh->positions[corners[1]], a), gr_sub(mesh->positions[corners[2]], a));
}
