// Builds a dynamic tree, or a part of one, from the top down.
#include "collision/trees/dynamic_tree_node.h"

// Large sets near the root are split where the surface areas say, however unevenly. Others are halved.
enum { BINS = 8, MIN_BINNED_LEAVES = 32, MAX_BINNED_DEPTH = 8 };

// A fourth axis to split on. It lifts a floor to the top, where it does not draw every search down to a leaf.
enum { BY_SIZE = 3 };

static void collect_leaves(gr_dynamic_tree *tree, uint32_t index) {
    const tree_node *node = &tree->nodes.items[index];
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        uint32_t child = node->children[slot];
        if (child & LEAF) {
            tree->leaves.items[tree->leaves.count++] = (tree_leaf){slot_box(node, slot), child, 0.0f};
        } else if (child) {
            collect_leaves(tree, child);
            drop_node(tree, child);
        }
    }
}

// Hoare's selection: afterwards no key before `nth` exceeds any from there on.
static void select_nth(tree_leaf *leaves, int32_t count, int32_t nth) {
    for (int32_t low = 0, high = count - 1; low < high;) {
        float pivot = leaves[nth].key;
        int32_t i = low;
        int32_t j = high;
        while (i <= j) {
            while (leaves[i].key < pivot) {
                i++;
            }
            while (pivot < leaves[j].key) {
                j--;
            }
            if (i <= j) {
                GR_SWAP(tree_leaf, leaves[i], leaves[j]);
                i++;
                j--;
            }
        }
        low = j < nth ? i : low;
        high = nth < i ? j : high;
    }
}

// Twice a leaf's centre along an axis, or its size.
static void set_keys(tree_leaf *leaves, uint32_t count, int axis) {
    for (uint32_t i = 0; i < count; i++) {
        const gr_aabb *box = &leaves[i].box;
        leaves[i].key =
            axis == BY_SIZE ? size_of(*box) : gr_component(box->min, axis) + gr_component(box->max, axis);
    }
}

typedef struct bin {
    gr_aabb box;
    uint32_t count;
} bin;

static bin merge_bins(bin a, bin b) { return (bin){gr_aabb_union(a.box, b.box), a.count + b.count}; }

// Most searches are small, and go down a subtree by one way. So its cost is its depth, which this takes for
// the base-two logarithm, exact at the powers of two and straight between them.
static float depth_of(uint32_t count) {
    int whole = 31 - __builtin_clz(count + 1);
    return (float)(whole - 1) + (float)(count + 1) / (float)(1u << whole);
}

static float bin_cost(bin part) {
    gr_vec3 size = gr_aabb_size(part.box);
    return (size.x * size.y + size.y * size.z + size.z * size.x) * depth_of(part.count);
}

typedef struct split {
    int axis;
    uint32_t first; // how many leaves lie before it
    float cost;
} split;

// The binned surface area heuristic (Wald, 2007). A split must beat `best`.
static split try_axis(tree_leaf *leaves, uint32_t count, int axis, float low, float width, split best) {
    if (width <= FLT_EPSILON) {
        return best;
    }
    bin bins[BINS];
    bin rest[BINS];
    for (int i = 0; i < BINS; i++) {
        bins[i] = (bin){gr_aabb_empty(), 0};
    }
    set_keys(leaves, count, axis);
    for (uint32_t i = 0; i < count; i++) {
        bin *home = &bins[(int)gr_min((leaves[i].key - low) * (BINS / width), BINS - 1)];
        *home = merge_bins(*home, (bin){leaves[i].box, 1});
    }
    for (int i = BINS - 1; i > 0; i--) {
        rest[i] = i == BINS - 1 ? bins[i] : merge_bins(bins[i], rest[i + 1]);
    }
    for (int i = 1; i < BINS; i++) {
        float cost = bin_cost(bins[i - 1]) + bin_cost(rest[i]);
        best = cost < best.cost ? (split){axis, bins[i - 1].count, cost} : best;
        bins[i] = merge_bins(bins[i - 1], bins[i]);
    }
    return best;
}

// Parts the leaves in two, and returns the size of the first part. Halves are rounded to a multiple of four,
// so that the lowest nodes come out full.
static uint32_t split_leaves(tree_leaf *leaves, uint32_t count, uint32_t depth) {
    if (count <= SLOTS) {
        return count;
    }
    gr_aabb centers = gr_aabb_empty();
    float largest = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        centers = gr_aabb_add(centers, gr_add(leaves[i].box.min, leaves[i].box.max));
        largest = gr_max(largest, size_of(leaves[i].box));
    }
    gr_vec3 spread = gr_aabb_size(centers);
    int longest = spread.x == gr_largest(spread) ? 0 : spread.z == gr_largest(spread) ? 2 : 1;
    split best = {longest, (count + SLOTS) / (2 * SLOTS) * SLOTS, FLT_MAX};
    if (count >= MIN_BINNED_LEAVES && depth < MAX_BINNED_DEPTH) {
        for (int axis = 0; axis < 3; axis++) {
            best = try_axis(leaves, count, axis, gr_component(centers.min, axis), gr_component(spread, axis),
                            best);
        }
        bool spans_the_rest = largest > 0.25f * gr_largest(spread);
        best = spans_the_rest ? try_axis(leaves, count, BY_SIZE, 0.0f, largest, best) : best;
    }
    set_keys(leaves, count, best.axis);
    select_nth(leaves, (int32_t)count, (int32_t)best.first);
    return best.first;
}

// Lomuto's partition, with no branch, by twice the centre along an axis.
static uint32_t partition_at(tree_leaf *leaves, uint32_t count, int axis, float pivot) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        float sides[6];
        tree_leaf leaf = leaves[i];
        memcpy(sides, &leaves[i].box, sizeof sides);
        leaves[i] = leaves[first];
        leaves[first] = leaf;
        first += sides[axis] + sides[axis + 3] < pivot;
    }
    return first;
}

// Parts the leaves at the mean of a sample, across its longest side. A lopsided result is made again with
// care.
static uint32_t split_quickly(tree_leaf *leaves, uint32_t count, uint32_t depth) {
    enum { SAMPLE = 12, LEAST_SHARE = 8 };
    if (count <= SLOTS) {
        return count;
    }
    gr_float4 low = gr_splat4(FLT_MAX);
    gr_float4 high = -low;
    gr_float4 sum = {0.0f};
    uint32_t taken = 0;
    for (uint32_t i = 0; i < count; i += count / SAMPLE + 1, taken++) {
        gr_float4 center = gr_float4_of(leaves[i].box.min) + gr_float4_of(leaves[i].box.max);
        low = gr_min4(low, center);
        high = gr_max4(high, center);
        sum += center;
    }
    gr_float4 spread = high - low;
    int axis = spread[2] > spread[0] ? 2 : 0;
    axis = spread[1] > spread[axis] ? 1 : axis;
    uint32_t first = partition_at(leaves, count, axis, sum[axis] / (float)taken);
    return GR_MIN(first, count - first) > count / LEAST_SHARE / 2 ? first
                                                                  : split_leaves(leaves, count, depth);
}

// Moves to the front the leaves that span much of all the rest, as a floor does. Returns how many, if they
// are few.
static uint32_t part_giants(tree_leaf *leaves, uint32_t count) {
    gr_aabb all = gr_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        all = gr_aabb_union(all, leaves[i].box);
    }
    uint32_t giants = 0;
    float least = 0.25f * size_of(all);
    for (uint32_t i = 0; i < count; i++) {
        if (size_of(leaves[i].box) > least) {
            GR_SWAP(tree_leaf, leaves[i], leaves[giants]);
            giants++;
        }
    }
    return giants < count / 2 ? giants : 0;
}

// `giants`, unless it is 0, is how many leaves make the first half.
static void build_node(gr_dynamic_tree *tree, uint32_t index, tree_leaf *leaves, uint32_t count,
                       uint32_t depth, bool quick, uint32_t giants) {
    uint32_t (*part_in_two)(tree_leaf *, uint32_t, uint32_t) = quick ? split_quickly : split_leaves;
    clear_node(&tree->nodes.items[index], count);
    uint32_t ends[SLOTS + 1] = {0, GR_MIN(1, count), GR_MIN(2, count), GR_MIN(3, count), count};
    if (count > SLOTS) {
        ends[2] = giants ? giants : part_in_two(leaves, count, depth);
        ends[1] = part_in_two(leaves, ends[2], depth);
        ends[3] = ends[2] + part_in_two(leaves + ends[2], count - ends[2], depth);
    }
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        tree_leaf *part = leaves + ends[slot];
        uint32_t part_count = ends[slot + 1] - ends[slot];
        if (part_count == 1) {
            set_child(tree, index * SLOTS + slot, part->item, part->box);
        } else if (part_count > 1) {
            uint32_t child = take_node(tree);
            build_node(tree, child, part, part_count, depth + 1, quick, 0);
            set_child(tree, index * SLOTS + slot, child, node_box(&tree->nodes.items[child]));
        }
    }
}

void gr_rebuild_subtree(gr_dynamic_tree *tree, uint32_t index, uint32_t depth, bool quick) {
    uint32_t first = index == ROOT ? 0 : tree->leaves.count;
    collect_leaves(tree, index);
    assert(tree->leaves.count <= tree->item_count);
    tree_leaf *leaves = tree->leaves.items + first;
    uint32_t count = tree->leaves.count - first;
    uint32_t giants = 0;
    if (index == ROOT) {
        // The nodes then lie in the order of a search.
        tree->nodes.count = 1;
        tree->first_unused_node = 0;
        giants = quick ? part_giants(leaves, count) : 0;
    }
    build_node(tree, index, leaves, count, depth, quick, giants);
    tree->leaves.count = first;
}
