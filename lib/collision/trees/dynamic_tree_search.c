// Overlaps and sweeps through a dynamic tree.
#include "collision/trees/dynamic_tree_node.h"

typedef struct tree_search {
    const tree_node *nodes;
    gr_lanes3 min, max;
    gr_lanes3 inverse; // of a sweep's translation
    const float *max_fraction;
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
    tree_search search = {.nodes = tree->nodes.items,
                          .min = gr_lanes3_of(box.min),
                          .max = gr_lanes3_of(box.max),
                          .visit = visit,
                          .context = context};
    return tree->nodes.count == 0 || overlap_node(&search, search.nodes);
}

GR_INLINE void clip_to_slab(gr_lanes low, gr_lanes high, gr_lanes inverse, gr_lanes *enter, gr_lanes *leave) {
    *enter = gr_lanes_max(*enter, gr_lanes_min(low * inverse, high * inverse));
    *leave = gr_lanes_min(*leave, gr_lanes_max(low * inverse, high * inverse));
}

static bool sweep_node(const tree_search *search, const tree_node *node) {
    gr_lanes3 low = gr_wsub(node->min, search->max);
    gr_lanes3 high = gr_wsub(node->max, search->min);
    gr_lanes enter = gr_lanes_of(0.0f);
    gr_lanes leave = gr_lanes_of(*search->max_fraction);
    clip_to_slab(low.x, high.x, search->inverse.x, &enter, &leave);
    clip_to_slab(low.y, high.y, search->inverse.y, &enter, &leave);
    clip_to_slab(low.z, high.z, search->inverse.z, &enter, &leave);

    for (uint32_t slots = gr_lane_bits((enter <= leave) & (node->min.x <= node->max.x)); slots;) {
        int nearest = __builtin_ctz(slots);
        for (uint32_t others = slots & (slots - 1); others; others &= others - 1) {
            nearest = enter[__builtin_ctz(others)] < enter[nearest] ? __builtin_ctz(others) : nearest;
        }
        if (enter[nearest] > *search->max_fraction) {
            break;
        }
        uint32_t child = node->children[nearest];
        if (!(child & LEAF ? search->visit(search->context, child & ~LEAF)
                           : sweep_node(search, &search->nodes[child]))) {
            return false;
        }
        slots &= ~(1u << nearest);
    }
    return true;
}

// Stays finite, so that no slab test multiplies zero by infinity.
static float safe_inverse(float a) { return fabsf(a) > 1e-20f ? 1.0f / a : 1e20f; }

bool gr_dynamic_tree_sweep(const gr_dynamic_tree *tree, gr_aabb box, gr_vec3 translation,
                           const float *max_fraction, gr_item_visitor *visit, void *context) {
    // Rounding must not hide an item that is only grazed, or two trees of the same items could disagree.
    float scale = gr_largest(gr_add(gr_max3(gr_abs(box.min), gr_abs(box.max)), gr_abs(translation)));
    box = gr_aabb_grow(box, 8.0f * FLT_EPSILON * scale);
    gr_vec3 inverse = {safe_inverse(translation.x), safe_inverse(translation.y), safe_inverse(translation.z)};
    tree_search search = {tree->nodes.items,
                          gr_lanes3_of(box.min),
                          gr_lanes3_of(box.max),
                          gr_lanes3_of(inverse),
                          max_fraction,
                          visit,
                          context};
    return tree->nodes.count == 0 || sweep_node(&search, search.nodes);
}
