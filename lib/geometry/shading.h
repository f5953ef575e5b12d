// Normals and tangents for meshes that come without them. Both may split vertices.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

// A copy of the mesh in which every normal that was zero is smooth across gentle edges and sharp across
// others.
gr_mesh gr_with_normals(gr_arena *arena, const gr_mesh *mesh);

// A copy of the mesh with tangents for a normal map on that UV set, whose green points up the image.
gr_mesh gr_with_tangents(gr_arena *arena, const gr_mesh *mesh, int uv_set);
