// Meshes for the shapes that an entity with no model is drawn as. Each reaches from -1 to 1 on every axis.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

gr_mesh gr_box_mesh(gr_arena *arena);
gr_mesh gr_sphere_mesh(gr_arena *arena);
// Around Y, with open ends.
gr_mesh gr_tube_mesh(gr_arena *arena);
