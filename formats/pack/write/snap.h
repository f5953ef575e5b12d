// Rounding a model's meshes to what a pack stores, so that bounds and colliders made afterwards hold the
// geometry as it will be read.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

// Changes every mesh in place; no two may share an array. A position moves by at most `precision` metres,
// or if that is 0, by 1/16384 of its mesh's longest side and at most 1 mm. Positions that were equal in two
// meshes stay equal. Counts and indices stay as they are: the writer welds and reorders.
void gr_snap_model(gr_arena *arena, gr_model *model, float precision);
