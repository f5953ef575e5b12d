// Part of the dynamic tree: its nodes. Each holds four boxes side by side, so one SIMD test serves them all.
#pragma once

#include "collision/trees/dynamic_tree.h"

#define GR_LANES 4
#include "base/lanes.h"

enum { ROOT = 0, SLOTS = 4, ALL_SLOTS = 15 };

// A change wears more the more it can unbalance the tree.
enum { MOVE_WEAR = 1, JUMP_WEAR = 2, INSERT_WEAR = 64, WEAR_PER_LEAF = 32, WEAR_ALLOWANCE = 32 };

// A tree with more items than this is rebuilt by the quick method, and insertions wear it less.
enum { MANY_ITEMS = 1 << 14, INSERT_WEAR_AMONG_MANY = 8 };

// A child is a node, or an item with this bit set. The root is no one's child, so 0 marks an empty slot.
#define LEAF 0x80000000u

// With this bit set, an item's place is in the list of those that wait.
#define WAITING 0x80000000u

typedef struct gr_tree_node {
    gr_lanes3 min, max; // an empty slot holds an empty box
    uint32_t children[SLOTS];
    uint32_t place; // in its parent; for an unused node, the next unused one
    int32_t life;   // the wear that it can still take
    uint32_t padding[2];
} tree_node;

typedef struct gr_tree_leaf {
    gr_aabb box;
    uint32_t item;
    float key; // what a split sorts by
} tree_leaf;

static inline gr_aabb slot_box(const tree_node *node, uint32_t slot) {
    return (gr_aabb){{node->min.x[slot], node->min.y[slot], node->min.z[slot]},
                     {node->max.x[slot], node->max.y[slot], node->max.z[slot]}};
}

static inline void set_box(gr_dynamic_tree *tree, uint32_t place, gr_aabb box) {
    tree_node *node = &tree->nodes.items[place / SLOTS];
    uint32_t slot = place % SLOTS;
    node->min.x[slot] = box.min.x;
    node->min.y[slot] = box.min.y;
    node->min.z[slot] = box.min.z;
    node->max.x[slot] = box.max.x;
    node->max.y[slot] = box.max.y;
    node->max.z[slot] = box.max.z;
}

static inline void set_child(gr_dynamic_tree *tree, uint32_t place, uint32_t child, gr_aabb box) {
    set_box(tree, place, box);
    tree->nodes.items[place / SLOTS].children[place % SLOTS] = child;
    if (child & LEAF) {
        tree->places.items[child & ~LEAF] = place;
    } else if (child) {
        tree->nodes.items[child].place = place;
    }
}

static inline float lowest(gr_lanes a) { return gr_min(gr_min(a[0], a[1]), gr_min(a[2], a[3])); }
static inline float highest(gr_lanes a) { return gr_max(gr_max(a[0], a[1]), gr_max(a[2], a[3])); }

static inline gr_aabb node_box(const tree_node *node) {
    return (gr_aabb){{lowest(node->min.x), lowest(node->min.y), lowest(node->min.z)},
                     {highest(node->max.x), highest(node->max.y), highest(node->max.z)}};
}

static inline void clear_node(tree_node *node, uint32_t leaf_count) {
    node->min = gr_lanes3_of(gr_aabb_empty().min);
    node->max = gr_lanes3_of(gr_aabb_empty().max);
    memset(node->children, 0, sizeof node->children);
    node->life = (int32_t)leaf_count * WEAR_PER_LEAF + WEAR_ALLOWANCE;
}

static inline uint32_t take_node(gr_dynamic_tree *tree) {
    uint32_t index = tree->first_unused_node;
    if (!index) {
        return tree->nodes.count++;
    }
    tree->first_unused_node = tree->nodes.items[index].place;
    return index;
}

static inline void drop_node(gr_dynamic_tree *tree, uint32_t index) {
    clear_node(&tree->nodes.items[index], 0);
    tree->nodes.items[index].place = tree->first_unused_node;
    tree->first_unused_node = index;
}

GR_INLINE uint32_t overlapping_slots(const tree_node *node, const gr_lanes3 *min, const gr_lanes3 *max) {
    return gr_lane_bits((node->min.x <= max->x) & (min->x <= node->max.x) & (node->min.y <= max->y) &
                        (min->y <= node->max.y) & (node->min.z <= max->z) & (min->z <= node->max.z));
}

static inline float size_of(gr_aabb box) { return gr_largest(gr_aabb_size(box)); }

// dynamic_tree_build.c: rebuilds all beneath a node, which lies `depth` below the root. The root also takes
// in the items that wait. The quick way takes a tenth of the time, and its tree is a little slower to search.
void gr_rebuild_subtree(gr_dynamic_tree *tree, uint32_t index, uint32_t depth, bool quick);
