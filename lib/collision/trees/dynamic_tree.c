// A change does the least that keeps the tree correct, and wears the nodes above it. A subtree that has
// taken wear in proportion to its size is rebuilt, as in a scapegoat tree (Galperin and
// Rivest, 1993). So the depth stays logarithmic in any order of insertion, and parts where nothing moves are
// left alone.
#include "collision/trees/dynamic_tree_node.h"

#include "base/long_array.h"

void gr_release_dynamic_tree(const gr_allocator *allocator, gr_dynamic_tree *tree) {
    gr_array_release(allocator, &tree->nodes);
    gr_array_release(allocator, &tree->leaves);
    gr_array_release(allocator, &tree->places);
}

// Every node but the root has two children or more, so there are no more nodes than items.
bool gr_dynamic_tree_reserve(const gr_allocator *allocator, gr_dynamic_tree *tree, uint32_t item) {
    return gr_array_reserve_raw(allocator, &tree->nodes, tree->item_count + 1) &&
           gr_array_reserve_raw(allocator, &tree->leaves, tree->item_count + 1) &&
           gr_array_reserve(allocator, &tree->places, item + 1);
}

// Gives a node's parent the node's box, and returns whether that is new.
static bool refit(gr_dynamic_tree *tree, const tree_node *node) {
    gr_aabb box = node_box(node);
    gr_aabb old = slot_box(&tree->nodes.items[node->place / SLOTS], node->place % SLOTS);
    if (gr_aabb_contains(old, box) && gr_aabb_contains(box, old)) {
        return false;
    }
    set_box(tree, node->place, box);
    return true;
}

// Refits the boxes above a changed node, and rebuilds the highest node that the change wears out.
static void repair(gr_dynamic_tree *tree, uint32_t index, int32_t wear) {
    bool changed = true;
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
        changed = changed && refit(tree, node);
        index = node->place / SLOTS;
    }
    if (worn_out != GR_NONE) {
        gr_rebuild_subtree(tree, (uint32_t)worn_out, depth, tree->item_count > MANY_ITEMS);
    }
}

static void list_leaf(gr_dynamic_tree *tree, uint32_t place, tree_leaf leaf) {
    tree->leaves.items[place] = leaf;
    tree->places.items[leaf.item & ~LEAF] = place | WAITING;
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
    repair(tree, index, wear);
}

void gr_dynamic_tree_insert(gr_dynamic_tree *tree, uint32_t item, gr_aabb box) {
    list_leaf(tree, tree->leaves.count++, (tree_leaf){box, item | LEAF, 0.0f});
    tree->item_count++;
    tree->unsettled = true;
}

// An insertion costs about as much as rebuilding does for this many items.
enum { INSERTION_COST = 8 };

void gr_dynamic_tree_take_in(const gr_dynamic_tree *shared) {
    gr_dynamic_tree *tree;
    memcpy((void *)&tree, (const void *)&shared, sizeof(void *));
    while (__atomic_test_and_set(&tree->locked, __ATOMIC_ACQUIRE)) {
    }
    bool many = tree->item_count > MANY_ITEMS;
    if (tree->leaves.count > tree->item_count / INSERTION_COST) {
        if (tree->nodes.count == 0) {
            clear_node(&tree->nodes.items[take_node(tree)], 0);
        }
        gr_rebuild_subtree(tree, ROOT, 0, many);
    }
    while (tree->leaves.count > 0) {
        tree_leaf leaf = tree->leaves.items[--tree->leaves.count];
        insert(tree, leaf.item & ~LEAF, leaf.box, many ? INSERT_WEAR_AMONG_MANY : INSERT_WEAR);
    }
    __atomic_store_n(&tree->unsettled, false, __ATOMIC_RELEASE);
    __atomic_clear(&tree->locked, __ATOMIC_RELEASE);
}

static void unlink_leaf(gr_dynamic_tree *tree, uint32_t place) {
    uint32_t index = place / SLOTS;
    const tree_node *node = &tree->nodes.items[index];
    set_child(tree, place, 0, gr_aabb_empty());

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

void gr_dynamic_tree_remove(gr_dynamic_tree *tree, uint32_t item) {
    uint32_t place = tree->places.items[item];
    tree->item_count--;
    if (place & WAITING) {
        list_leaf(tree, place & ~WAITING, tree->leaves.items[--tree->leaves.count]);
    } else {
        unlink_leaf(tree, place);
    }
}

void gr_dynamic_tree_move(gr_dynamic_tree *tree, uint32_t item, gr_aabb box) {
    uint32_t place = tree->places.items[item];
    if (place & WAITING) {
        tree->leaves.items[place & ~WAITING].box = box;
        return;
    }
    // It keeps its place while it is no farther from its siblings than it or they are wide.
    set_box(tree, place, gr_aabb_empty());
    gr_aabb siblings = node_box(&tree->nodes.items[place / SLOTS]);
    if (gr_aabb_overlaps(gr_aabb_grow(box, gr_max(size_of(box), size_of(siblings))), siblings)) {
        set_box(tree, place, box);
        repair(tree, place / SLOTS, MOVE_WEAR);
    } else {
        unlink_leaf(tree, place);
        insert(tree, item, box, JUMP_WEAR);
    }
}

// Refits all that is beneath a node, and returns the area of those nodes, to which a search's cost is in
// proportion.
static float refit_all(gr_dynamic_tree *tree, uint32_t index) {
    float area = 0.0f;
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        uint32_t child = tree->nodes.items[index].children[slot];
        if (child && !(child & LEAF)) {
            area += refit_all(tree, child);
            gr_aabb box = node_box(&tree->nodes.items[child]);
            gr_vec3 size = gr_aabb_size(box);
            set_box(tree, index * SLOTS + slot, box);
            area += size.x * size.y + size.y * size.z + size.z * size.x;
        }
    }
    return area;
}

// When a good share of the items move, one pass refits the whole tree, and it is rebuilt if it has grown
// loose.
void gr_dynamic_tree_move_many(gr_dynamic_tree *tree, const uint32_t *items, uint32_t count,
                               gr_box_source *box_of, const void *context) {
    enum { AHEAD = 4, FEW = 32, SHARE = 16 };
    const float too_loose = 1.2f;
    gr_dynamic_tree_settle(tree);
    bool at_once = count > FEW && count > tree->item_count / SHARE;
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&tree->places.items[items[GR_MIN(i + 2 * AHEAD, count - 1)]]);
        gr_prefetch(&tree->nodes.items[tree->places.items[items[GR_MIN(i + AHEAD, count - 1)]] / SLOTS],
                    sizeof(tree_node));
        if (at_once) {
            set_box(tree, tree->places.items[items[i]], box_of(context, items[i]));
        } else {
            gr_dynamic_tree_move(tree, items[i], box_of(context, items[i]));
        }
    }
    if (!at_once) {
        return;
    }
    float area = refit_all(tree, ROOT);
    tree->nodes.items[ROOT].life -= (int32_t)count * MOVE_WEAR;
    if (area > too_loose * tree->built_area || tree->nodes.items[ROOT].life < 0) {
        gr_rebuild_subtree(tree, ROOT, 0, true);
        tree->built_area = refit_all(tree, ROOT);
    }
    tree->built_area = gr_min(tree->built_area, area);
}
