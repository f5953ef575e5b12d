// Finds the leaves of a mesh's or a compound's tree that a probe meets, the nearer ones first.
//
// The probe is moved onto the tree's grid once. If it stands still, a node's four boxes are then tested as
// integers. If it moves, they need only a conversion to floats before they take the slab test together. Boxes
// that pass are tested again against the probe's ball or turned box, which is far smaller than its AABB.
#pragma once

#include "asset/mesh_layout.h"
#include "base/common.h"
#include "base/float4.h"
#include "collision/shapes/solid.h"

// Nodes and leaves of a tree, as a node stores them, that a search can start from in place of the root.
typedef struct gr_subtrees {
    uint32_t count;
    uint32_t children[63];
} gr_subtrees;

// A box that moves by up to max_fraction times its translation, in the space of the shape that it probes.
// A ray is a probe with no extent.
typedef struct gr_probe {
    gr_vec3 center, extent, translation;
    float max_fraction;          // lowering it shortens a search, and below zero ends it
    const gr_rounded_box *inner; // if not NULL, it too holds all that matters of the probe
    const gr_subtrees *start;    // if not NULL, they hold all that is near the probe, which stands still
    bool any;                    // one leaf will do, so those nearest to a probe that stands still come first
} gr_probe;

static inline gr_probe gr_probe_of(gr_aabb box, float margin) {
    return (gr_probe){.center = gr_aabb_center(box),
                      .extent = gr_add(gr_scale(gr_aabb_size(box), 0.5f), gr_splat(margin))};
}

static inline gr_box_tree gr_tree_of_mesh(const gr_mesh_tree *mesh) {
    return (gr_box_tree){mesh->nodes, mesh->node_count, mesh->bounds, mesh->cell};
}

// A box on a tree's grid, laid out as the 24 coordinates of a node are.
typedef uint16_t gr_grid_lanes __attribute__((vector_size(16)));
typedef struct gr_grid_box {
    gr_grid_lanes high_xy, high_z_low_x, low_yz;
} gr_grid_box;

typedef struct gr_walk {
    const gr_mesh_node *nodes;
    const char *items;
    size_t item_size;
    bool moves, ordered, has_ball, has_box;

    gr_grid_box grid_box;
    gr_vec3x4 front, back;  // the probe's leading and trailing sides
    gr_vec3x4 slowness;     // fractions for each step of the grid
    gr_int4 entries, exits; // where a node keeps the sides of its boxes that the probe enters and leaves by

    // The inner shape. From its centre, a coordinate q lies at origin + q * cell.
    gr_vec3x4 origin, cell, translation;
    gr_float4 radius;
    struct gr_walk_slab {
        gr_vec3x4 axis, spread; // for each half step of the grid; the second without signs
        gr_float4 offset, half, slowness;
    } slabs[3];

    uint32_t pending;
    int64_t stack[GR_MESH_STACK_SIZE + GR_COUNT(((gr_subtrees *)0)->children)]; // see walk.c
} gr_walk;

// walk.c

// `items` are the triangles or children that leaves name. They are only fetched ahead.
void gr_walk_start(gr_walk *walk, const gr_box_tree *tree, const void *items, size_t item_size,
                   const gr_probe *probe);

// The next leaf, as a node stores it, or 0 at the end.
uint32_t gr_walk_next(gr_walk *walk, float max_fraction);

// The same, and quicker, for a probe that moves and has no inner shape.
uint32_t gr_walk_ray(gr_walk *walk, float max_fraction);

// Fetches the nodes and items that a node points to, while its boxes are being tested.
GR_ALWAYS_INLINE void gr_fetch_children(const gr_mesh_node *parent, const gr_mesh_node *nodes,
                                        const void *items, size_t item_size) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        size_t index = gr_mesh_child_index(parent->children[i]);
        uintptr_t is_node = (uintptr_t)0 - (gr_mesh_child_triangles(parent->children[i]) == 0);
        uintptr_t node = (uintptr_t)&nodes[index];
        uintptr_t item = (uintptr_t)items + index * item_size;
        // The masks choose an address with no branch to mispredict.
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)(item ^ ((item ^ node) & is_node)));
    }
}

// From coordinates on the grid, which may lie outside it.
static inline gr_grid_box gr_grid_box_of(gr_float4 low, gr_float4 high) {
    gr_float4 top = gr_splat4(GR_MESH_GRID);
    gr_grid_lanes least =
        (gr_grid_lanes) __builtin_convertvector(gr_clamp4(low, gr_splat4(0.0f), top), gr_int4);
    gr_grid_lanes most =
        (gr_grid_lanes) __builtin_convertvector(gr_clamp4(high, gr_splat4(0.0f), top), gr_int4);
    gr_int4 lows = (gr_int4)least | (gr_int4)least << 16;
    gr_int4 highs = (gr_int4)most | (gr_int4)most << 16;
    return (gr_grid_box){(gr_grid_lanes)__builtin_shufflevector(highs, highs, 0, 0, 1, 1),
                         (gr_grid_lanes)__builtin_shufflevector(highs, lows, 2, 2, 4, 4),
                         (gr_grid_lanes)__builtin_shufflevector(lows, lows, 1, 1, 2, 2)};
}

// A bit for each of a node's children that overlaps the box.
static inline uint32_t gr_grid_overlaps(const gr_mesh_node *node, const gr_grid_box *box) {
    const gr_grid_lanes flip = {0, 0, 0, 0, UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX};
    const char *sides = (const char *)node;
    gr_grid_lanes near =
        (gr_grid_lanes)(((gr_grid_lanes)gr_load4(sides) <= box->high_xy) &
                        (((gr_grid_lanes)gr_load4(sides + 16) ^ flip) <= (box->high_z_low_x ^ flip)) &
                        (box->low_yz <= (gr_grid_lanes)gr_load4(sides + 32)));
    gr_grid_lanes lows = __builtin_shufflevector(near, near, 0, 8, 1, 9, 2, 10, 3, 11);
    gr_grid_lanes highs = __builtin_shufflevector(near, near, 4, 12, 5, 13, 6, 14, 7, 15);
    return gr_mask_bits((gr_int4)(lows & highs) & ((gr_int4)gr_load4(node->children) != 0));
}

// pair_walk.c

// `near` is NULL unless the other shape has a tree.
typedef void gr_near_child_visitor(void *context, uint32_t child, const gr_subtrees *near);

// Visits the children of a compound that may lie within `margin` of another shape, in whose space the
// compound stands at `at`. A convex shape counts as a compound of itself.
void gr_visit_near_children(const gr_shape *compound, gr_transform at, const gr_shape *other, float margin,
                            gr_near_child_visitor *visit, void *context);
