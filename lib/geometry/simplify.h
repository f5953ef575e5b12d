// Meshes with fewer triangles, for distant levels.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

// Keeps `ratio` of the triangles, or more if the surface would otherwise move by over `max_error` metres.
// False if that saves too little to be worth another mesh.
bool gr_simplify_mesh(gr_arena *arena, const gr_mesh *mesh, float ratio, float max_error, gr_mesh *simpler);
