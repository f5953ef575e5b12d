// A tree of boxes that come, move and go. Its items are small integers that the caller chooses.
//
// New items wait in a list until the next search, because many are far quicker to sort in all at once, and
// make a better tree. Threads may search together: the first sorts the items in, and the others wait for it.
#pragma once

#include <grouser/math.h>

#include "base/float4.h"
#include "base/memory.h"

// Zeroed, it is empty.
typedef struct gr_dynamic_tree {
    GR_ARRAY(struct gr_tree_node) nodes;    // the first is the root
    GR_ARRAY(struct gr_tree_leaf) leaves;   // the items that wait; the room after them is for rebuilding
    GR_ARRAY(uint32_t) places;              // for each item: its node, times four, plus its slot; see WAITING
    uint32_t item_count, first_unused_node; // 0 if none is
    float built_area; // the least that its nodes have had since it was rebuilt by gr_dynamic_tree_move_many
    bool unsettled, locked; // atomic among searches
} gr_dynamic_tree;

void gr_release_dynamic_tree(const gr_allocator *allocator, gr_dynamic_tree *tree);

// Makes room to insert `item`. No change allocates.
bool gr_dynamic_tree_reserve(const gr_allocator *allocator, gr_dynamic_tree *tree, uint32_t item);

void gr_dynamic_tree_insert(gr_dynamic_tree *tree, uint32_t item, gr_aabb box);
void gr_dynamic_tree_move(gr_dynamic_tree *tree, uint32_t item, gr_aabb box);
void gr_dynamic_tree_remove(gr_dynamic_tree *tree, uint32_t item);

// The same as moving each, and quicker.
typedef gr_aabb gr_box_source(const void *context, uint32_t item);
void gr_dynamic_tree_move_many(gr_dynamic_tree *tree, const uint32_t *items, uint32_t count,
                               gr_box_source *box_of, const void *context);

// Sorts in the items that wait. That changes nothing that a caller can see, so it counts as reading the tree.
void gr_dynamic_tree_take_in(const gr_dynamic_tree *shared);

static inline void gr_dynamic_tree_settle(const gr_dynamic_tree *tree) {
    if (__builtin_expect(__atomic_load_n(&tree->unsettled, __ATOMIC_ACQUIRE), false)) {
        gr_dynamic_tree_take_in(tree);
    }
}

// Returns false to end the search. The order of visits depends on the tree's history.
typedef bool gr_item_visitor(void *context, uint32_t item);

// Both searches return false if the visitor ended them.
bool gr_dynamic_tree_overlap(const gr_dynamic_tree *tree, gr_aabb box, gr_item_visitor *visit, void *context);

// Visits each two items that overlap, once. It is quicker than a search for each once a third of them would
// search. The tree must be settled. The work comes in `nodes.count` parts, and this does a range of those.
typedef void gr_pair_visitor(void *context, uint32_t a, uint32_t b);
void gr_dynamic_tree_pairs(const gr_dynamic_tree *tree, uint32_t begin, uint32_t end, gr_pair_visitor *visit,
                           void *context);

static inline bool gr_prefers_all_pairs(const gr_dynamic_tree *tree, uint32_t searchers) {
    return searchers > tree->item_count / 3;
}

// Visits what a box meets as it slides, nearest first more or less. The visitor may lower `*max_fraction`.
bool gr_dynamic_tree_sweep4(const gr_dynamic_tree *tree, gr_float4 low, gr_float4 high, gr_float4 way,
                            const float *max_fraction, gr_item_visitor *visit, void *context);

static inline bool gr_dynamic_tree_sweep(const gr_dynamic_tree *tree, gr_aabb box, gr_vec3 translation,
                                         const float *max_fraction, gr_item_visitor *visit, void *context) {
    return tree->item_count == 0 ||
           gr_dynamic_tree_sweep4(tree, gr_float4_of(box.min), gr_float4_of(box.max),
                                  gr_float4_of(translation), max_fraction, visit, context);
}
