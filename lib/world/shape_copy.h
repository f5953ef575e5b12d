// A copy of a shape at another size, in one block of memory.
#pragma once

#include <grouser/shape.h>

// The bytes that gr_copy_shape needs.
size_t gr_shape_copy_size(const gr_shape *shape, float scale);

// What does not depend on the size, such as a hull's edges, stays shared with the original. The block of a
// compound begins with its children.
gr_shape gr_copy_shape(const gr_shape *shape, float scale, void *block);

gr_mass gr_scale_mass(gr_mass mass, float scale);
