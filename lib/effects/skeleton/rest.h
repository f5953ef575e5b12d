// A skeleton at rest, for code that has an arena.
#pragma once

#include "base/arena.h"
#include "effects/skeleton/matrix.h"

// Of the rest poses: the bones in model space, and the skinning matrices.
gr_bone_matrix *gr_rest_bones(gr_arena *arena, const gr_skeleton *skeleton);
gr_bone_matrix *gr_rest_skinning(gr_arena *arena, const gr_skeleton *skeleton);

// A mesh that has weights, in its bind pose. It shares all arrays but its positions, normals and tangents.
gr_mesh gr_in_bind_pose(gr_arena *arena, const gr_mesh *mesh, const gr_bone_matrix *at_rest);
