// The tree is built from the top, by the surface area heuristic over bins (Wald, "On fast Construction of
// SAH-based Bounding Volume Hierarchies", 2007). A node starts with one range of triangles and splits its
// largest until it has four. Triangles are then stored in the order of the leaves, and vertices in the order
// of their first use, so that what a ray needs lies together.
#include "geometry/collider.h"

#include "asset/mesh_layout.h"
#include "base/float4.h"
#include "geometry/mesh/mesh_join.h"

enum {
    BINS = 16,
    SAMPLES = 128, // of a range's triangles, to choose its cut by
    // From this depth on, ranges are halved by count, so that the largest mesh ends within GR_MESH_MAX_DEPTH.
    LAST_FREE_DEPTH = GR_MESH_MAX_DEPTH - 16,
};

typedef struct box {
    gr_float4 low, high;
} box;

typedef struct range {
    uint32_t first, count;
    box bounds;
} range;

typedef struct builder {
    gr_arena *scratch;
    gr_mesh_tree *tree;
    box *boxes;      // of the triangles
    uint32_t *order; // which triangle each box is of
    GR_ARRAY(gr_mesh_node) nodes;
} builder;

static box no_box(void) { return (box){gr_splat4(FLT_MAX), gr_splat4(-FLT_MAX)}; }
static box both(box a, box b) { return (box){gr_min4(a.low, b.low), gr_max4(a.high, b.high)}; }

static float half_area(box b) {
    gr_float4 size = b.high - b.low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

static range range_of(const builder *b, uint32_t first, uint32_t count) {
    range r = {first, count, no_box()};
    for (uint32_t i = first; i < first + count; i++) {
        r.bounds = both(r.bounds, b->boxes[i]);
    }
    return r;
}

// Equal steps along the axis on which some boxes' centres are spread widest.
typedef struct binning {
    int axis;
    float origin, scale;
} binning;

static float bin_position(binning bins, const box *b) {
    return (b->low[bins.axis] + b->high[bins.axis] - bins.origin) * bins.scale;
}

static int bin_of(binning bins, const box *b) { return (int)gr_clamp(bin_position(bins, b), 0.0f, BINS - 1); }

static binning binning_for(const builder *b, range whole, uint32_t stride) {
    box centers = no_box();
    for (uint32_t i = whole.first; i < whole.first + whole.count; i += stride) {
        gr_float4 center = b->boxes[i].low + b->boxes[i].high;
        centers = both(centers, (box){center, center});
    }
    gr_float4 spread = centers.high - centers.low;
    int axis = gr_largest_lane(spread);
    return (binning){axis, centers.low[axis], (float)BINS / gr_max(spread[axis], 1e-20f)};
}

static range joined(range a, range b) { return (range){0, a.count + b.count, both(a.bounds, b.bounds)}; }

// A ray tests four triangles for the price of one.
static float cost_of(range r) {
    uint32_t groups = (r.count + 3) / 4;
    return half_area(r.bounds) * (float)groups;
}

// The first bin of the second half, or 0 if all is in one bin.
static int find_cut(const builder *b, range whole, uint32_t stride, binning binner) {
    range bins[BINS];
    for (int i = 0; i < BINS; i++) {
        bins[i] = (range){.bounds = no_box()};
    }
    for (uint32_t i = whole.first; i < whole.first + whole.count; i += stride) {
        range *bin = &bins[bin_of(binner, &b->boxes[i])];
        *bin = joined(*bin, (range){0, 1, b->boxes[i]});
    }
    // Most ranges are so small that they leave most bins empty.
    int used[BINS];
    int used_count = 0;
    for (int i = 0; i < BINS; i++) {
        used[used_count] = i;
        used_count += bins[i].count > 0;
    }
    float costs_after[BINS];
    range sum = {.bounds = no_box()};
    for (int i = used_count - 1; i > 0; i--) {
        sum = joined(sum, bins[used[i]]);
        costs_after[i] = cost_of(sum);
    }
    int best = 0;
    float least = INFINITY;
    sum = (range){.bounds = no_box()};
    for (int i = 1; i < used_count; i++) {
        sum = joined(sum, bins[used[i - 1]]);
        float cost = cost_of(sum) + costs_after[i];
        best = cost < least ? used[i - 1] + 1 : best;
        least = gr_min(cost, least);
    }
    return best;
}

// Moves the triangles of the bins before `cut` to the front, and returns where the others start.
static uint32_t partition(const builder *b, range whole, binning binner, int cut) {
    box *boxes = b->boxes;
    uint32_t *order = b->order;
    uint32_t middle = whole.first;
    for (uint32_t i = whole.first; i < whole.first + whole.count; i++) {
        bool early = bin_position(binner, &boxes[i]) < (float)cut;
        GR_SWAP(box, boxes[i], boxes[middle]);
        GR_SWAP(uint32_t, order[i], order[middle]);
        middle += early;
    }
    return middle;
}

static void split(builder *b, range whole, uint32_t depth, range *halves) {
    // An odd stride does not fall in step with the rows of a grid.
    uint32_t stride = whole.count / SAMPLES | 1;
    binning binner = binning_for(b, whole, stride);
    int cut = depth < LAST_FREE_DEPTH ? find_cut(b, whole, stride, binner) : 0;
    uint32_t end = whole.first + whole.count;
    uint32_t middle = cut > 0 ? partition(b, whole, binner, cut) : whole.first + whole.count / 2;
    halves[0] = range_of(b, whole.first, middle - whole.first);
    halves[1] = range_of(b, middle, end - middle);
}

static void store_box(const gr_mesh_tree *tree, box bounds, gr_mesh_node *node, uint32_t child) {
    for (int axis = 0; axis < 3; axis++) {
        double origin = (double)gr_component(tree->bounds.min, axis);
        double cell = (double)gr_component(tree->cell, axis);
        double low = GR_MIN(((double)bounds.low[axis] - origin) / cell, GR_MESH_GRID);
        double high = GR_MIN(((double)bounds.high[axis] - origin) / cell, GR_MESH_GRID);
        node->low[axis][child] = (uint16_t)low;
        node->high[axis][child] = (uint16_t)((uint16_t)high + ((uint16_t)high < high));
    }
}

static uint32_t build_node(builder *b, range whole, uint32_t depth) {
    range parts[4] = {whole};
    uint32_t count = 1;
    for (; count < 4; count++) {
        uint32_t largest = 0;
        for (uint32_t i = 1; i < count; i++) {
            largest = parts[i].count > parts[largest].count ? i : largest;
        }
        if (parts[largest].count <= GR_MESH_LEAF_SIZE / 2) {
            break;
        }
        memmove(&parts[largest + 1], &parts[largest], (count - largest) * sizeof *parts);
        split(b, parts[largest], depth, &parts[largest]);
    }

    uint32_t index = b->nodes.count;
    gr_mesh_node node = {0};
    memset(node.low, 0xff, sizeof node.low);
    gr_push(b->scratch, &b->nodes, node);
    for (uint32_t i = 0; i < count; i++) {
        store_box(b->tree, parts[i].bounds, &node, i);
        node.children[i] = parts[i].count <= GR_MESH_LEAF_SIZE
                               ? gr_mesh_child(parts[i].first, parts[i].count)
                               : gr_mesh_child(build_node(b, parts[i], depth + 1), 0);
    }
    b->nodes.items[index] = node;
    return index;
}

static void build_nodes(gr_arena *arena, builder *b, const gr_vec3 *vertices, const uint32_t *corners) {
    gr_mesh_tree *tree = b->tree;
    b->boxes = gr_new(b->scratch, box, tree->triangle_count);
    b->order = gr_new(b->scratch, uint32_t, tree->triangle_count);
    for (uint32_t i = 0; i < tree->triangle_count; i++) {
        b->order[i] = i;
        b->boxes[i] = no_box();
        for (uint32_t k = 0; k < 3; k++) {
            gr_vec3 p = vertices[corners[3 * i + k]];
            b->boxes[i] = both(b->boxes[i], (box){{p.x, p.y, p.z, 0.0f}, {p.x, p.y, p.z, 0.0f}});
        }
    }
    range whole = range_of(b, 0, tree->triangle_count);
    box all = whole.bounds;
    tree->bounds = (gr_aabb){{all.low[0], all.low[1], all.low[2]}, {all.high[0], all.high[1], all.high[2]}};
    // A flat mesh still needs cells of some height.
    gr_vec3 size = gr_aabb_size(tree->bounds);
    tree->cell =
        gr_scale(gr_max3(size, gr_splat(1e-3f * gr_largest(size) + 1e-9f)), 1.0f / (GR_MESH_GRID - 1));

    build_node(b, whole, 0);
    gr_arena_release(b->scratch, b->boxes, tree->triangle_count, sizeof *b->boxes);
    tree->nodes = gr_copy(arena, gr_mesh_node, b->nodes.items, b->nodes.count);
    tree->node_count = b->nodes.count;
}

// A vertex that was stored too long ago for a triangle's short offsets is stored again.
static void store_triangles(gr_arena *arena, const builder *b, const gr_vec3 *vertices, uint32_t vertex_count,
                            const uint32_t *corners) {
    gr_mesh_tree *tree = b->tree;
    gr_mesh_triangle *triangles = gr_new(arena, gr_mesh_triangle, tree->triangle_count);
    uint32_t *places = gr_new(b->scratch, uint32_t, vertex_count); // counted from 1
    GR_ARRAY(gr_vec3) stored = {0};
    for (uint32_t i = 0; i < tree->triangle_count; i++) {
        int32_t at[3];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t vertex = corners[3 * b->order[i] + k];
            if (places[vertex] == 0 || stored.count - places[vertex] > INT16_MAX - 3) {
                gr_push(b->scratch, &stored, vertices[vertex]);
                places[vertex] = stored.count;
            }
            at[k] = (int32_t)places[vertex] - 1;
        }
        triangles[i] =
            (gr_mesh_triangle){(uint32_t)at[0], (int16_t)(at[1] - at[0]), (int16_t)(at[2] - at[0])};
    }
    tree->triangles = triangles;
    tree->vertices = gr_copy(arena, gr_vec3, stored.items, stored.count);
    tree->vertex_count = stored.count;
}

gr_mesh_tree *gr_build_mesh_tree(gr_arena *arena, const gr_vec3 *vertices, uint32_t vertex_count,
                                 const uint32_t *indices, const uint32_t *tags, uint32_t triangle_count) {
    if (triangle_count > GR_MAX_MESH_TRIANGLES) {
        return NULL;
    }
    builder b = {.scratch = gr_arena_scratch(arena)};
    gr_joined_mesh mesh = gr_join_mesh(b.scratch, vertices, vertex_count, indices, triangle_count);
    if (mesh.triangle_count > 0) {
        b.tree = gr_new(arena, gr_mesh_tree, 1);
        b.tree->triangle_count = mesh.triangle_count;
        build_nodes(arena, &b, vertices, mesh.corners);
        store_triangles(arena, &b, vertices, vertex_count, mesh.corners);
        uint16_t *bends = gr_new(arena, uint16_t, mesh.triangle_count);
        uint32_t *kept_tags = tags ? gr_new(arena, uint32_t, mesh.triangle_count) : NULL;
        for (uint32_t i = 0; i < mesh.triangle_count; i++) {
            bends[i] = mesh.bends[b.order[i]];
            if (tags) {
                kept_tags[i] = tags[mesh.sources[b.order[i]]];
            }
        }
        b.tree->bends = bends;
        b.tree->tags = kept_tags;
    }
    gr_arena_destroy(b.scratch);
    return b.tree;
}
