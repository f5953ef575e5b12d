// Each node holds four boxes side by side, so one SIMD test serves them all.
//
// A change does the least that keeps the tree correct, and wears the nodes above it. A subtree that has
// taken wear in proportion to its size is rebuilt, as in a scapegoat tree (Galperin and
// Rivest, 1993). So the depth stays logarithmic in any order of insertion, and parts where nothing moves are
// left alone.
#include "collision/dynamic_tree.h"

#define GR_LANES 4
#include "base/lanes.h"

enum { ROOT = 0, SLOTS = 4 };

// A change wears more the more it can unbalance the tree.
enum { MOVE_WEAR = 1, JUMP_WEAR = 2, INSERT_WEAR = 64, WEAR_PER_LEAF = 32, WEAR_ALLOWANCE = 32 };

// Large sets near the root are split where the surface areas say, however unevenly. Others are halved.
enum { BINS = 8, MIN_BINNED_LEAVES = 32, MAX_BINNED_DEPTH = 8 };

// A fourth axis to split on. It lifts a floor to the top, where it does not draw every search down to a leaf.
enum { BY_SIZE = 3 };

// A child is a node, or an item with this bit set. The root is no one's child, so 0 marks an empty slot.
#define LEAF 0x80000000u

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

void gr_release_dynamic_tree(const gr_allocator *allocator, gr_dynamic_tree *tree) {
    gr_array_release(allocator, &tree->nodes);
    gr_array_release(allocator, &tree->leaves);
    gr_array_release(allocator, &tree->places);
}

// Every node but the root has two children or more, so there are no more nodes than items.
bool gr_dynamic_tree_reserve(const gr_allocator *allocator, gr_dynamic_tree *tree, uint32_t item) {
    return (tree->held || gr_array_reserve(allocator, &tree->nodes, tree->item_count + 1)) &&
           gr_array_reserve(allocator, &tree->leaves, tree->item_count + 1) &&
           gr_array_reserve(allocator, &tree->places, item + 1);
}

// Nodes and slots

static gr_aabb slot_box(const tree_node *node, uint32_t slot) {
    return (gr_aabb){{node->min.x[slot], node->min.y[slot], node->min.z[slot]},
                     {node->max.x[slot], node->max.y[slot], node->max.z[slot]}};
}

static void set_box(gr_dynamic_tree *tree, uint32_t place, gr_aabb box) {
    tree_node *node = &tree->nodes.items[place / SLOTS];
    uint32_t slot = place % SLOTS;
    node->min.x[slot] = box.min.x;
    node->min.y[slot] = box.min.y;
    node->min.z[slot] = box.min.z;
    node->max.x[slot] = box.max.x;
    node->max.y[slot] = box.max.y;
    node->max.z[slot] = box.max.z;
}

static void set_child(gr_dynamic_tree *tree, uint32_t place, uint32_t child, gr_aabb box) {
    set_box(tree, place, box);
    tree->nodes.items[place / SLOTS].children[place % SLOTS] = child;
    if (child & LEAF) {
        tree->places.items[child & ~LEAF] = place;
    } else if (child) {
        tree->nodes.items[child].place = place;
    }
}

static float lowest(gr_lanes a) { return gr_min(gr_min(a[0], a[1]), gr_min(a[2], a[3])); }
static float highest(gr_lanes a) { return gr_max(gr_max(a[0], a[1]), gr_max(a[2], a[3])); }

static gr_aabb node_box(const tree_node *node) {
    return (gr_aabb){{lowest(node->min.x), lowest(node->min.y), lowest(node->min.z)},
                     {highest(node->max.x), highest(node->max.y), highest(node->max.z)}};
}

static void clear_node(tree_node *node, uint32_t leaf_count) {
    node->min = gr_lanes3_of(gr_aabb_empty().min);
    node->max = gr_lanes3_of(gr_aabb_empty().max);
    memset(node->children, 0, sizeof node->children);
    node->life = (int32_t)leaf_count * WEAR_PER_LEAF + WEAR_ALLOWANCE;
}

static uint32_t take_node(gr_dynamic_tree *tree) {
    uint32_t index = tree->first_unused_node;
    if (!index) {
        return tree->nodes.count++;
    }
    tree->first_unused_node = tree->nodes.items[index].place;
    return index;
}

static void drop_node(gr_dynamic_tree *tree, uint32_t index) {
    tree->nodes.items[index].place = tree->first_unused_node;
    tree->first_unused_node = index;
}

GR_INLINE uint32_t overlapping_slots(const tree_node *node, const gr_lanes3 *min, const gr_lanes3 *max) {
    return gr_lane_bits((node->min.x <= max->x) & (min->x <= node->max.x) & (node->min.y <= max->y) &
                        (min->y <= node->max.y) & (node->min.z <= max->z) & (min->z <= node->max.z));
}

// Rebuilding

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

static float size_of(gr_aabb box) { return gr_largest(gr_aabb_size(box)); }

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

static void build_node(gr_dynamic_tree *tree, uint32_t index, tree_leaf *leaves, uint32_t count,
                       uint32_t depth) {
    clear_node(&tree->nodes.items[index], count);
    uint32_t ends[SLOTS + 1] = {0, GR_MIN(1, count), GR_MIN(2, count), GR_MIN(3, count), count};
    if (count > SLOTS) {
        ends[2] = split_leaves(leaves, count, depth);
        ends[1] = split_leaves(leaves, ends[2], depth);
        ends[3] = ends[2] + split_leaves(leaves + ends[2], count - ends[2], depth);
    }
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        tree_leaf *part = leaves + ends[slot];
        uint32_t part_count = ends[slot + 1] - ends[slot];
        if (part_count == 1) {
            set_child(tree, index * SLOTS + slot, part->item, part->box);
        } else if (part_count > 1) {
            uint32_t child = take_node(tree);
            build_node(tree, child, part, part_count, depth + 1);
            set_child(tree, index * SLOTS + slot, child, node_box(&tree->nodes.items[child]));
        }
    }
}

// Refits the boxes above a changed node, and rebuilds the highest node that the change wears out.
static void repair(gr_dynamic_tree *tree, uint32_t index, int32_t wear) {
    int64_t worn_out = GR_NONE;
    uint32_t depth = 0; // of that node
    for (;; depth++) {
        tree_node *node = &tree->nodes.items[index];
        node->life -= wear;
        if (node->life < 0) {
            worn_out = index;
            depth = 0;
        }
        if (index == ROOT) {
            break;
        }
        set_box(tree, node->place, node_box(node));
        index = node->place / SLOTS;
    }
    if (worn_out != GR_NONE) {
        tree->leaves.count = 0;
        collect_leaves(tree, (uint32_t)worn_out);
        build_node(tree, (uint32_t)worn_out, tree->leaves.items, tree->leaves.count, depth);
    }
}

void gr_dynamic_tree_hold(gr_dynamic_tree *tree) { tree->held = true; }

bool gr_dynamic_tree_build(const gr_allocator *allocator, gr_dynamic_tree *tree) {
    // With room to spare, or the very next insertion would copy all the nodes.
    if (!gr_array_reserve(allocator, &tree->nodes, gr_grown_capacity(tree->item_count, 0))) {
        return false;
    }
    if (tree->item_count > 0) {
        build_node(tree, take_node(tree), tree->leaves.items, tree->item_count, 0);
    }
    tree->held = false;
    return true;
}

// Changes

static void list_leaf(gr_dynamic_tree *tree, uint32_t place, tree_leaf leaf) {
    tree->leaves.items[place] = leaf;
    tree->places.items[leaf.item & ~LEAF] = place;
}

// The slot whose surface area grows least by taking the box in.
static uint32_t cheapest_slot(const tree_node *node, gr_aabb box) {
    gr_lanes3 min = gr_lanes3_of(box.min);
    gr_lanes3 max = gr_lanes3_of(box.max);
    gr_lanes3 old = gr_wsub(node->max, node->min);
    gr_lanes x = gr_lanes_max(node->max.x, max.x) - gr_lanes_min(node->min.x, min.x);
    gr_lanes y = gr_lanes_max(node->max.y, max.y) - gr_lanes_min(node->min.y, min.y);
    gr_lanes z = gr_lanes_max(node->max.z, max.z) - gr_lanes_min(node->min.z, min.z);
    gr_lanes growth = x * y + y * z + z * x - (old.x * old.y + old.y * old.z + old.z * old.x);
    uint32_t best = 0;
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        if (!node->children[slot]) {
            return slot;
        }
        best = growth[slot] < growth[best] ? slot : best;
    }
    return best;
}

static void insert(gr_dynamic_tree *tree, uint32_t item, gr_aabb box, int32_t wear) {
    if (tree->nodes.count == 0) {
        clear_node(&tree->nodes.items[take_node(tree)], 0);
    }
    uint32_t index = ROOT;
    uint32_t slot;
    uint32_t occupant = ROOT;
    do {
        index = occupant;
        slot = cheapest_slot(&tree->nodes.items[index], box);
        occupant = tree->nodes.items[index].children[slot];
    } while (occupant && !(occupant & LEAF));

    if (occupant) {
        uint32_t shared = take_node(tree);
        gr_aabb occupied = slot_box(&tree->nodes.items[index], slot);
        clear_node(&tree->nodes.items[shared], SLOTS);
        set_child(tree, shared * SLOTS, occupant, occupied);
        set_child(tree, index * SLOTS + slot, shared, occupied);
        index = shared;
        slot = 1;
    }
    set_child(tree, index * SLOTS + slot, item | LEAF, box);
    tree->item_count++;
    repair(tree, index, wear);
}

void gr_dynamic_tree_insert(gr_dynamic_tree *tree, uint32_t item, gr_aabb box) {
    if (tree->held) {
        list_leaf(tree, tree->item_count++, (tree_leaf){box, item | LEAF, 0.0f});
    } else {
        insert(tree, item, box, INSERT_WEAR);
    }
}

void gr_dynamic_tree_remove(gr_dynamic_tree *tree, uint32_t item) {
    uint32_t place = tree->places.items[item];
    if (tree->held) {
        list_leaf(tree, place, tree->leaves.items[--tree->item_count]);
        return;
    }
    uint32_t index = place / SLOTS;
    const tree_node *node = &tree->nodes.items[index];
    set_child(tree, place, 0, gr_aabb_empty());
    tree->item_count--;

    uint32_t left = 0;
    uint32_t last = 0;
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        left += node->children[slot] != 0;
        last = node->children[slot] ? slot : last;
    }
    if (left == 1 && index != ROOT) {
        place = node->place;
        set_child(tree, place, node->children[last], slot_box(node, last));
        drop_node(tree, index);
    }
    repair(tree, place / SLOTS, MOVE_WEAR);
}

void gr_dynamic_tree_move(gr_dynamic_tree *tree, uint32_t item, gr_aabb box) {
    uint32_t place = tree->places.items[item];
    if (tree->held) {
        tree->leaves.items[place].box = box;
        return;
    }
    // It keeps its place while it is no farther from its siblings than it or they are wide.
    set_box(tree, place, gr_aabb_empty());
    gr_aabb siblings = node_box(&tree->nodes.items[place / SLOTS]);
    if (gr_aabb_overlaps(gr_aabb_grow(box, gr_max(size_of(box), size_of(siblings))), siblings)) {
        set_box(tree, place, box);
        repair(tree, place / SLOTS, MOVE_WEAR);
    } else {
        gr_dynamic_tree_remove(tree, item);
        insert(tree, item, box, JUMP_WEAR);
    }
}

void gr_dynamic_tree_prefetch(const gr_dynamic_tree *tree, uint32_t later, uint32_t sooner) {
    const tree_node *node = &tree->nodes.items[tree->places.items[sooner] / SLOTS];
    __builtin_prefetch(&tree->places.items[later]);
    __builtin_prefetch(&node->min);
    __builtin_prefetch(&node->life);
}

// Searches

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
