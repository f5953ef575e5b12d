// Builds and checks the trees of boxes that meshes and compounds have. Nothing here allocates.
#pragma once

#include <grouser/shape.h>

#include "base/float4.h"

// box_tree.c

// An AABB in SIMD registers. The last lanes are zero.
typedef struct gr_box4 {
    gr_float4 low, high;
} gr_box4;

static inline gr_box4 gr_box4_of(gr_aabb box) {
    return (gr_box4){gr_float4_of(box.min), gr_float4_of(box.max)};
}
static inline gr_aabb gr_aabb_of(gr_box4 box) { return (gr_aabb){gr_vec3_of(box.low), gr_vec3_of(box.high)}; }
static inline gr_box4 gr_box4_empty(void) { return gr_box4_of(gr_aabb_empty()); }

static inline gr_box4 gr_box4_union(gr_box4 a, gr_box4 b) {
    return (gr_box4){gr_min4(a.low, b.low), gr_max4(a.high, b.high)};
}

// What a tree is built over. Building sorts both arrays into the order of the leaves.
typedef struct gr_tree_items {
    gr_box4 *boxes;
    uint32_t *numbers; // of the item that each box holds; building fills them in
    uint32_t count;    // at least one
    uint32_t leaf_size;
} gr_tree_items;

// A node is either full, or holds only leaves and more than one leaf's worth of items.
static inline uint32_t gr_most_tree_nodes(uint32_t count, uint32_t leaf_size) {
    return leaf_size == 1 ? count - count / 3 : count / 3 + 1;
}

// A leaf is a run of the sorted items. `nodes` needs room for gr_most_tree_nodes.
gr_box_tree gr_build_box_tree(const gr_tree_items *items, gr_mesh_node *nodes);

// Sets a tree's bounds, and the grid that follows from them.
void gr_set_tree_bounds(gr_box_tree *tree, gr_aabb bounds);

// Stores the smallest box of the tree's grid that holds `box`.
void gr_store_tree_box(const gr_box_tree *tree, gr_box4 box, gr_mesh_node *node, uint32_t slot);

bool gr_tree_box_holds(const gr_box_tree *tree, const gr_mesh_node *node, uint32_t slot, gr_box4 box);

// compound_tree.c

// Holds a child, in its compound's space.
gr_box4 gr_child_box(const gr_compound_child *child);

// `boxes` and `numbers` are room to work in, for each child. `nodes` needs room for gr_most_tree_nodes.
gr_box_tree gr_build_compound_tree(const gr_compound *compound, gr_box4 *boxes, uint32_t *numbers,
                                   gr_mesh_node *nodes);

// Whether the compound's tree is a tree, with a leaf for each child.
bool gr_compound_tree_is_whole(const gr_compound *compound);

// Whether it is, and its boxes hold the children where they are now.
bool gr_compound_tree_fits(const gr_compound *compound);
