// A tree is built from the top, by the surface area heuristic over bins on all three axes (Wald, "On fast
// Construction of SAH-based Bounding Volume Hierarchies", 2007). A node starts with one range of items, and
// splits the costliest until it has four.
#include "asset/box_tree.h"

#include "asset/mesh_layout.h"
#include "base/common.h"

enum {
    BINS = 16,
    SAMPLES = 128, // of a range's items, to choose its cut by
    // From this depth on, ranges are halved by count, so that the largest mesh ends within GR_MESH_MAX_DEPTH.
    LAST_FREE_DEPTH = GR_MESH_MAX_DEPTH - 16,
};

typedef struct range {
    gr_box4 bounds;
    uint32_t first, count;
} range;

typedef struct builder {
    gr_tree_items items;
    uint32_t batch; // how many items a query tests for the price of one
    gr_box_tree tree;
    gr_mesh_node *nodes;
} builder;

static range range_of(const builder *b, uint32_t first, uint32_t count) {
    range r = {gr_box4_empty(), first, count};
    for (uint32_t i = first; i < first + count; i++) {
        r.bounds = gr_box4_union(r.bounds, b->items.boxes[i]);
    }
    return r;
}

static float cost_of(const builder *b, gr_box4 bounds, uint32_t count) {
    gr_float4 size = bounds.high - bounds.low;
    gr_float4 faces = size * gr_next_lanes(size);
    uint32_t batches = b->batch == 1 ? count : (count + 3) / 4;
    return (faces[0] + faces[1] + faces[2]) * (float)batches;
}

// Equal steps across the centres of a range's boxes, on each axis.
typedef struct binning {
    gr_float4 origin, scale;
    uint32_t count, stride;
} binning;

static binning binning_for(const builder *b, range whole) {
    // An odd stride does not fall in step with the rows of a grid.
    binning bins = {.count = GR_MIN(BINS, 2 + whole.count / 4), .stride = whole.count / SAMPLES | 1};
    gr_box4 centers = gr_box4_empty();
    for (uint32_t i = whole.first; i < whole.first + whole.count; i += bins.stride) {
        gr_float4 center = b->items.boxes[i].low + b->items.boxes[i].high;
        centers = gr_box4_union(centers, (gr_box4){center, center});
    }
    bins.origin = centers.low;
    bins.scale = ((float)bins.count - 0.01f) / gr_max4(centers.high - centers.low, gr_splat4(1e-20f));
    return bins;
}

static gr_float4 bin_positions(const binning *bins, gr_box4 box) {
    return (box.low + box.high - bins->origin) * bins->scale;
}

typedef struct cut {
    int axis;
    uint32_t bin; // the first of the second half, or 0 if all is in one bin
    float cost;
} cut;

static void try_cuts(const builder *b, const gr_box4 *boxes, const uint32_t *counts, uint32_t bin_count,
                     int axis, cut *best) {
    float costs_after[BINS];
    gr_box4 sum = gr_box4_empty();
    uint32_t count = 0;
    for (uint32_t i = bin_count - 1; i > 0; i--) {
        sum = gr_box4_union(sum, boxes[i]);
        count += counts[i];
        costs_after[i] = count > 0 ? cost_of(b, sum, count) : INFINITY;
    }
    // The first bin holds the lowest centre, so the first half is never empty.
    sum = gr_box4_empty();
    count = 0;
    for (uint32_t i = 1; i < bin_count; i++) {
        sum = gr_box4_union(sum, boxes[i - 1]);
        count += counts[i - 1];
        float cost = cost_of(b, sum, count) + costs_after[i];
        *best = cost < best->cost ? (cut){axis, i, cost} : *best;
    }
}

static cut find_cut(const builder *b, range whole, const binning *bins) {
    gr_box4 boxes[3][BINS];
    uint32_t counts[3][BINS] = {0};
    for (uint32_t i = 0; i < bins->count; i++) {
        boxes[0][i] = boxes[1][i] = boxes[2][i] = gr_box4_empty();
    }
    for (uint32_t i = whole.first; i < whole.first + whole.count; i += bins->stride) {
        gr_box4 box = b->items.boxes[i];
        gr_int4 bin = __builtin_convertvector(bin_positions(bins, box), gr_int4);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            assert((uint32_t)bin[axis] < bins->count);
            boxes[axis][bin[axis]] = gr_box4_union(boxes[axis][bin[axis]], box);
            counts[axis][bin[axis]]++;
        }
    }
    cut best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        try_cuts(b, boxes[axis], counts[axis], bins->count, axis, &best);
    }
    return best;
}

// Moves the items of the bins before the cut to the front, and returns where the others start.
static uint32_t partition(const builder *b, range whole, const binning *bins, cut at) {
    gr_box4 *boxes = b->items.boxes;
    uint32_t *numbers = b->items.numbers;
    uint32_t middle = whole.first;
    for (uint32_t i = whole.first; i < whole.first + whole.count; i++) {
        uint32_t early = gr_mask_bits(bin_positions(bins, boxes[i]) < (float)at.bin) >> at.axis & 1;
        GR_SWAP(gr_box4, boxes[i], boxes[middle]);
        GR_SWAP(uint32_t, numbers[i], numbers[middle]);
        middle += early;
    }
    return middle;
}

static void split(const builder *b, range whole, uint32_t depth, range *halves) {
    binning bins = binning_for(b, whole);
    cut at = depth < LAST_FREE_DEPTH ? find_cut(b, whole, &bins) : (cut){0};
    uint32_t end = whole.first + whole.count;
    uint32_t middle = at.bin > 0 ? partition(b, whole, &bins, at) : whole.first + whole.count / 2;
    assert(whole.first < middle && middle < end);
    halves[0] = range_of(b, whole.first, middle - whole.first);
    halves[1] = range_of(b, middle, end - middle);
}

// The part of a node to split next, or GR_NONE.
static int32_t costliest_part(const builder *b, const range *parts, uint32_t count, uint32_t depth) {
    int32_t costliest = GR_NONE;
    float most = -1.0f;
    for (uint32_t i = 0; i < count; i++) {
        float cost =
            depth < LAST_FREE_DEPTH ? cost_of(b, parts[i].bounds, parts[i].count) : (float)parts[i].count;
        if (parts[i].count > b->batch && cost > most) {
            costliest = (int32_t)i;
            most = cost;
        }
    }
    return costliest;
}

static uint32_t build_node(builder *b, range whole, uint32_t depth) {
    assert(depth < GR_MESH_MAX_DEPTH);
    range parts[4] = {whole};
    uint32_t count = 1;
    for (int32_t i; count < 4 && (i = costliest_part(b, parts, count, depth)) != GR_NONE; count++) {
        memmove(&parts[i + 1], &parts[i], (count - (uint32_t)i) * sizeof *parts);
        split(b, parts[i], depth, &parts[i]);
    }

    uint32_t index = b->tree.node_count++;
    assert(index < gr_most_tree_nodes(b->items.count, b->items.leaf_size));
    gr_mesh_node *node = &b->nodes[index];
    memset(node, 0, sizeof *node);
    memset(node->low, 0xff, sizeof node->low);
    for (uint32_t i = 0; i < count; i++) {
        gr_store_tree_box(&b->tree, parts[i].bounds, node, i);
        node->children[i] = parts[i].count <= b->items.leaf_size
                                ? gr_mesh_child(parts[i].first, parts[i].count)
                                : gr_mesh_child(build_node(b, parts[i], depth + 1), 0);
    }
    return index;
}

void gr_set_tree_bounds(gr_box_tree *tree, gr_aabb bounds) {
    // A flat mesh still needs cells of some height.
    gr_vec3 size = gr_aabb_size(bounds);
    tree->bounds = bounds;
    tree->cell =
        gr_scale(gr_max3(size, gr_splat(1e-3f * gr_largest(size) + 1e-9f)), 1.0f / (GR_MESH_GRID - 1));
}

void gr_store_tree_box(const gr_box_tree *tree, gr_box4 box, gr_mesh_node *node, uint32_t slot) {
    for (int axis = 0; axis < 3; axis++) {
        double origin = (double)gr_component(tree->bounds.min, axis);
        double cell = (double)gr_component(tree->cell, axis);
        double low = GR_MIN(((double)box.low[axis] - origin) / cell, GR_MESH_GRID);
        double high = GR_MIN(((double)box.high[axis] - origin) / cell, GR_MESH_GRID);
        assert(0.0 <= low && low <= high);
        node->low[axis][slot] = (uint16_t)low;
        node->high[axis][slot] = (uint16_t)((uint16_t)high + ((uint16_t)high < high));
    }
}

bool gr_tree_box_holds(const gr_box_tree *tree, const gr_mesh_node *node, uint32_t slot, gr_box4 box) {
    gr_aabb aabb = gr_aabb_of(box);
    if (gr_smallest(gr_aabb_size(aabb)) < 0.0f || !gr_aabb_contains(tree->bounds, aabb)) {
        return false;
    }
    gr_mesh_node least;
    gr_store_tree_box(tree, box, &least, slot);
    bool holds = true;
    for (int axis = 0; axis < 3; axis++) {
        holds &= node->low[axis][slot] <= least.low[axis][slot] &&
                 node->high[axis][slot] >= least.high[axis][slot];
    }
    return holds;
}

gr_box_tree gr_build_box_tree(const gr_tree_items *items, gr_mesh_node *nodes) {
    assert(items->count > 0 && (items->leaf_size == 1 || items->leaf_size == GR_MESH_LEAF_SIZE));
    builder b = {.items = *items, .batch = GR_MIN(items->leaf_size, 4), .tree.nodes = nodes, .nodes = nodes};
    for (uint32_t i = 0; i < items->count; i++) {
        items->numbers[i] = i;
    }
    range whole = range_of(&b, 0, items->count);
    gr_set_tree_bounds(&b.tree, gr_aabb_of(whole.bounds));
    build_node(&b, whole, 0);
    return b.tree;
}
