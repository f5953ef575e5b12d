// Checks of shapes that come from outside. Once one passes, no collision routine reads out of bounds or
// loops for ever on it. The caller vouches only that each array is as long as its count says.
// A failure is GR_ERROR_INPUT.
#pragma once

#include <grouser/shape.h>

gr_status gr_validate_hull(const gr_hull *hull, gr_error *error);
gr_status gr_validate_mesh_tree(const gr_mesh_tree *tree, gr_error *error);
gr_status gr_validate_heightfield(const gr_heightfield *field, gr_error *error);

// Checks sizes, pointers and a compound's children, but trusts what is inside a hull or a mesh tree.
// Quick enough for every new body.
gr_status gr_validate_shape_outline(const gr_shape *shape, gr_error *error);
