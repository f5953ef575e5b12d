// What the exact system keeps for exact rays.
#pragma once

#include "collision/trees/dynamic_tree.h"
#include "world/state.h"

typedef struct gr_exact_index {
    const gr_allocator *allocator;
    gr_dynamic_tree tree; // its items are entities' indices
    gr_pool boxes;        // that the tree has for them
} gr_exact_index;

const gr_exact_index *gr_exact_index_of(const gr_world *world);
