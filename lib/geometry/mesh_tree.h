// Builds the tree that makes a triangle mesh a collision shape.
#pragma once

#include <grouser/shape.h>

#include "base/arena.h"

// Takes finite vertices, three indices a triangle and, unless `tags` is NULL, a tag a triangle. Vertices at
// the same position are joined, triangles with no area are dropped, and the rest are reordered.
// NULL if none is left, or if there are more than GR_MAX_MESH_TRIANGLES.
gr_mesh_tree *gr_build_mesh_tree(gr_arena *arena, const gr_vec3 *vertices, uint32_t vertex_count,
                                 const uint32_t *indices, const uint32_t *tags, uint32_t triangle_count);
