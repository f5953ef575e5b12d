// A solid against one triangle of a mesh or a heightfield.
#pragma once

#include "collision/pairs.h"

// The triangle is A. Returns whether the contact is with its front face, rather than its back or its rim.
bool gr_collide_triangle(const gr_shape *surface, uint32_t index, const gr_solid *triangle,
                         const gr_solid *solid, float margin, gr_manifold *manifold);
