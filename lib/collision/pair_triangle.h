// A solid against one triangle of a mesh or a heightfield.
#pragma once

#include "collision/pairs.h"

// Where on a triangle a contact is, from the most doubtful to the least.
typedef enum gr_touch { GR_TOUCH_BACK, GR_TOUCH_RIM, GR_TOUCH_FRONT } gr_touch;

// The triangle is A.
gr_touch gr_collide_triangle(const gr_shape *surface, uint32_t index, const gr_solid *triangle,
                             const gr_solid *solid, float margin, gr_manifold *manifold);
