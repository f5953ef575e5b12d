// Finds which triangles of a soup are neighbours, and how the surface folds between them.
#pragma once

#include <grouser/math.h>

#include "base/arena.h"

typedef struct gr_joined_mesh {
    uint32_t *corners; // three a triangle, each the first vertex at its position
    uint32_t *sources; // which of the given triangles it is; those with no area are left out
    uint16_t *bends;   // as in asset/mesh_layout.h
    uint32_t triangle_count;
} gr_joined_mesh;

gr_joined_mesh gr_join_mesh(gr_arena *arena, const gr_vec3 *vertices, uint32_t vertex_count,
                            const uint32_t *indices, uint32_t triangle_count);
