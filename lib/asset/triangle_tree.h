// Lays triangles out under a tree of boxes.
#pragma once

#include <grouser/shape.h>

#include "base/arena.h"

typedef struct gr_triangle_tree {
    gr_mesh_tree *tree; // with no bends or tags
    // For each triangle and vertex as stored, which it was. These two are in the scratch arena.
    const uint32_t *triangle_sources, *vertex_sources;
} gr_triangle_tree;

// Takes finite vertices, and three corners for each of 1 to GR_MAX_MESH_TRIANGLES triangles.
gr_triangle_tree gr_build_triangle_tree(gr_arena *arena, gr_arena *scratch, const gr_vec3 *vertices,
                                        uint32_t vertex_count, const uint32_t *corners,
                                        uint32_t triangle_count);
