// Overlaps and sweeps through a dynamic tree.
#include "collision/trees/dynamic_tree_node.h"

typedef struct tree_search {
    const tree_node *nodes;
    gr_lanes3 min, max;
    gr_item_visitor *visit;
    void *context;
} tree_search;

// Most of a search is a descent with one way down, so a node's last child is taken in the loop.
static bool overlap_node(const tree_search *search, const tree_node *node) {
    uint32_t slots = overlapping_slots(node, &search->min, &search->max);
    while (slots) {
        uint32_t child = node->children[__builtin_ctz(slots)];
        slots &= slots - 1;
        if (!slots && !(child & LEAF)) {
            node = &search->nodes[child];
            slots = overlapping_slots(node, &search->min, &search->max);
        } else if (!(child & LEAF ? search->visit(search->context, child & ~LEAF)
                                  : overlap_node(search, &search->nodes[child]))) {
            return false;
        }
    }
    return true;
}

bool gr_dynamic_tree_overlap(const gr_dynamic_tree *tree, gr_aabb box, gr_item_visitor *visit,
                             void *context) {
    gr_dynamic_tree_settle(tree);
    tree_search search = {.nodes = tree->nodes.items,
                          .min = gr_lanes3_of(box.min),
                          .max = gr_lanes3_of(box.max),
                          .visit = visit,
                          .context = context};
    return tree->nodes.count == 0 || overlap_node(&search, search.nodes);
}

typedef struct pair_search {
    const tree_node *nodes;
    gr_pair_visitor *visit;
    void *context;
} pair_search;

// Pairs what is in one slot of a node with what is in some slots of another. Two subtrees are opened in turn.
static void pair_slot(const pair_search *search, const tree_node *node, int slot, const tree_node *other,
                      uint32_t slots) {
    gr_aabb box = slot_box(node, (uint32_t)slot);
    gr_lanes3 min = gr_lanes3_of(box.min);
    gr_lanes3 max = gr_lanes3_of(box.max);
    uint32_t child = node->children[slot];
    for (slots &= overlapping_slots(other, &min, &max); slots; slots &= slots - 1) {
        int met = __builtin_ctz(slots);
        uint32_t others_child = other->children[met];
        if (child & others_child & LEAF) {
            search->visit(search->context, child & ~LEAF, others_child & ~LEAF);
        } else if (child & LEAF) {
            pair_slot(search, node, slot, &search->nodes[others_child], ALL_SLOTS);
        } else {
            pair_slot(search, other, met, &search->nodes[child], ALL_SLOTS);
        }
    }
}

// Two items are found from the lowest node that holds both.
void gr_dynamic_tree_pairs(const gr_dynamic_tree *tree, uint32_t begin, uint32_t end, gr_pair_visitor *visit,
                           void *context) {
    assert(!tree->unsettled && end <= tree->nodes.count);
    pair_search search = {tree->nodes.items, visit, context};
    for (uint32_t i = begin; i < end; i++) {
        const tree_node *node = &search.nodes[i];
        for (int slot = 1; slot < SLOTS; slot++) {
            pair_slot(&search, node, slot, node, (1u << slot) - 1);
        }
    }
}

typedef struct tree_sweep {
    const tree_node *nodes;
    struct sweep_axis {
        gr_float4 front, back; // the box's leading and trailing sides
        gr_float4 slowness;
        size_t entry, exit; // where a node keeps the sides of its boxes that this one enters and leaves by
    } axes[3];
    const float *max_fraction;
    gr_item_visitor *visit;
    void *context;
} tree_sweep;

// A bit for each slot that is met, and the fractions at which they are entered. An empty box is never met.
GR_INLINE uint32_t swept_slots(const tree_sweep *sweep, const tree_node *node, gr_float4 *fractions) {
#pragma GCC unroll 4
    for (int slot = 0; slot < SLOTS; slot++) {
        gr_prefetch(&sweep->nodes[GR_MAX((int32_t)node->children[slot], ROOT)], sizeof *node);
    }
    gr_float4 enter[3];
    gr_float4 leave[3];
#pragma GCC unroll 4
    for (int i = 0; i < 3; i++) {
        const struct sweep_axis *axis = &sweep->axes[i];
        enter[i] = (gr_load4((const char *)node + axis->entry) - axis->front) * axis->slowness;
        leave[i] = (gr_load4((const char *)node + axis->exit) - axis->back) * axis->slowness;
    }
    *fractions = gr_max4(gr_max4(enter[0], enter[1]), gr_max4(enter[2], gr_splat4(0.0f)));
    return gr_mask_bits(*fractions <= gr_min4(gr_min4(leave[0], leave[1]),
                                              gr_min4(leave[2], gr_splat4(*sweep->max_fraction))));
}

// As above, a node's last child is taken in the loop.
static bool sweep_node(const tree_sweep *sweep, const tree_node *node) {
    gr_float4 fractions;
    for (uint32_t slots = swept_slots(sweep, node, &fractions); slots;) {
        int nearest = __builtin_ctz(slots);
        if (slots & (slots - 1)) {
            gr_int4 is_left = ((gr_int4){1, 2, 4, 8} & (int32_t)slots) != 0;
            nearest = gr_largest_lane(gr_pick4(is_left, -fractions, gr_splat4(-INFINITY)));
        }
        uint32_t child = node->children[nearest];
        slots &= ~(1u << nearest);
        if (!slots && !(child & LEAF)) {
            node = &sweep->nodes[child];
            slots = swept_slots(sweep, node, &fractions);
            continue;
        }
        if (!(child & LEAF ? sweep->visit(sweep->context, child & ~LEAF)
                           : sweep_node(sweep, &sweep->nodes[child]))) {
            return false;
        }
        slots &= gr_mask_bits(fractions <= *sweep->max_fraction);
    }
    return true;
}

bool gr_dynamic_tree_sweep4(const gr_dynamic_tree *tree, gr_float4 low, gr_float4 high, gr_float4 way,
                            const float *max_fraction, gr_item_visitor *visit, void *context) {
    gr_dynamic_tree_settle(tree);
    // Rounding must not hide an item that is only grazed, or two trees of the same items could disagree.
    gr_float4 slack =
        8.0f * FLT_EPSILON * gr_top4(gr_max4(gr_abs4(low), gr_abs4(high)) + gr_abs4(way)) + FLT_MIN;
    gr_int4 backward = (gr_int4)way >> 31;
    gr_float4 front = gr_pick4(backward, low - slack, high + slack);
    gr_float4 back = gr_pick4(backward, high + slack, low - slack);
    gr_float4 slowness = gr_slowness4(way);
    tree_sweep sweep;
    sweep.nodes = tree->nodes.items;
    sweep.max_fraction = max_fraction;
    sweep.visit = visit;
    sweep.context = context;
#pragma GCC unroll 4
    for (int i = 0; i < 3; i++) {
        size_t min = offsetof(tree_node, min) + (size_t)i * sizeof(gr_lanes);
        size_t max = offsetof(tree_node, max) + (size_t)i * sizeof(gr_lanes);
        size_t flip = (min ^ max) & (size_t)backward[i];
        sweep.axes[i] = (struct sweep_axis){gr_splat4(front[i]), gr_splat4(back[i]), gr_splat4(slowness[i]),
                                            min ^ flip, max ^ flip};
    }
    return tree->nodes.count == 0 || sweep_node(&sweep, sweep.nodes);
}
