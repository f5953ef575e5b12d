// Shrinks a mesh by drawing together the vertices in each cell of a grid (Rossignac and Borrel, 1993).
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

// Uses the finest grid that leaves at most `target` triangles, but no cell wider than `widest`, as a share of
// the mesh's size. Each triangle that is left keeps its own UVs and colours, so no texture is smeared.
gr_mesh gr_cluster_mesh(gr_arena *arena, const gr_mesh *mesh, uint32_t target, float widest);
