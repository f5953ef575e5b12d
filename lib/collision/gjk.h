// The distance between two convex solids.
#pragma once

#include "collision/solid.h"

typedef struct gr_core_gap {
    float distance; // between the cores, which leave out the radii; 0 if they meet
    gr_vec3 point_a, point_b;
    gr_vec3 normal; // from A to B; zero if the cores meet
} gr_core_gap;

gr_core_gap gr_gjk(const gr_solid *a, const gr_solid *b);
