// Finds the leaves of a mesh tree that a probe meets, the nearer ones first.
//
// The probe is moved onto the tree's grid once, so that a node's boxes need only a conversion to floats
// before all four take the slab test together. Most probes are small beside the tree, and get most of the way
// down more quickly still, by comparing integers for as long as only one child comes near.
#pragma once

#include "asset/mesh_layout.h"
#include "base/float4.h"
#include "collision/shapes/pieces.h"

typedef struct gr_mesh_walk {
    const gr_mesh_node *nodes;
    const gr_mesh_triangle *triangles;
    struct gr_walk_axis {
        gr_float4 front, back; // the probe's leading and trailing sides
        gr_float4 slowness;    // fractions for each step of the grid
        size_t entry, exit; // where a node keeps the sides of its boxes that the probe enters and leaves by
    } axes[3];
    uint32_t pending;
    struct gr_walk_stop {
        uint32_t child;
        float fraction;
    } stack[GR_MESH_STACK_SIZE];
} gr_mesh_walk;

// Fetches what a node points to while its boxes are being tested.
static inline const gr_mesh_node *gr_mesh_open(const gr_mesh_walk *walk, uint32_t child) {
    const gr_mesh_node *node = &walk->nodes[gr_mesh_child_index(child)];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        uint32_t index = gr_mesh_child_index(node->children[i]);
        __builtin_prefetch(gr_mesh_child_triangles(node->children[i]) ? (const void *)&walk->triangles[index]
                                                                      : &walk->nodes[index]);
    }
    return node;
}

// The deepest node or leaf that holds all of the tree that is near a box on the grid.
static inline uint32_t gr_mesh_descend(const gr_mesh_walk *walk, gr_float4 low, gr_float4 high) {
    typedef uint16_t sides __attribute__((vector_size(8)));
    gr_int4 least =
        __builtin_convertvector(gr_min4(gr_max4(low, gr_splat4(0.0f)), gr_splat4(GR_MESH_GRID)), gr_int4);
    gr_int4 most =
        __builtin_convertvector(gr_min4(gr_max4(high, gr_splat4(0.0f)), gr_splat4(GR_MESH_GRID)), gr_int4);
    for (uint32_t child = 0;;) {
        const gr_mesh_node *node = gr_mesh_open(walk, child);
        sides near = {1, 1, 1, 1};
#pragma GCC unroll 4
        for (int axis = 0; axis < 3; axis++) {
            sides lows;
            sides highs;
            memcpy(&lows, node->low[axis], sizeof lows);
            memcpy(&highs, node->high[axis], sizeof highs);
            near &= (sides)((lows <= (uint16_t)most[axis]) & (highs >= (uint16_t)least[axis]));
        }
        uint64_t bits = (uint64_t)near;
        uint32_t only =
            bits != 0 && (bits & (bits - 1)) == 0 ? node->children[__builtin_ctzll(bits) / 16] : 0;
        if (only == 0 || gr_mesh_child_triangles(only) > 0) {
            return only != 0 ? only : child;
        }
        child = only;
    }
}

static inline void gr_mesh_walk_start(gr_mesh_walk *walk, const gr_mesh_tree *tree, const gr_probe *probe) {
    // A finite stand-in for standing still keeps zero times infinity out of the slab test.
    const float least_speed = 1e-20f;
    const float rounding = 1e-6f;
    gr_float4 steps = 1.0f / (gr_float4){tree->cell.x, tree->cell.y, tree->cell.z, 1.0f};
    gr_float4 center = (gr_float4_of(probe->center) - gr_float4_of(tree->bounds.min)) * steps;
    gr_float4 extent =
        gr_float4_of(probe->extent) * steps + rounding * (gr_abs4(center) + (float)GR_MESH_GRID);
    gr_float4 speed = gr_float4_of(probe->translation) * steps;

    gr_int4 signs = (gr_int4)speed & INT32_MIN;
    gr_float4 lead = (gr_float4)((gr_int4)extent | signs);
    gr_float4 slowness =
        (gr_float4)((gr_int4)(1.0f / gr_max4(gr_abs4(speed), gr_splat4(least_speed))) | signs);
#pragma GCC unroll 4
    for (int axis = 0; axis < 3; axis++) {
        size_t low = offsetof(gr_mesh_node, low) + (size_t)axis * sizeof tree->nodes->low[0];
        size_t flip = signs[axis] ? sizeof tree->nodes->low : 0;
        walk->axes[axis] = (struct gr_walk_axis){gr_splat4((center + lead)[axis]),
                                                 gr_splat4((center - lead)[axis]), gr_splat4(slowness[axis]),
                                                 low + flip, low + sizeof tree->nodes->low - flip};
    }

    // Only the stretch that is within the tree's bounds counts.
    gr_float4 to_low = (-extent - center) * slowness;
    gr_float4 to_high = ((gr_float4_of(gr_aabb_size(tree->bounds)) * steps + extent) - center) * slowness;
    gr_float4 enter = gr_min4(to_low, to_high);
    gr_float4 leave = gr_max4(to_low, to_high);
    float first = gr_max(gr_max(enter[0], enter[1]), gr_max(enter[2], 0.0f));
    float last = gr_min(gr_min(leave[0], leave[1]), gr_min(leave[2], probe->max_fraction));
    gr_float4 from = center + speed * first;
    gr_float4 to = center + speed * last;
    walk->nodes = tree->nodes;
    walk->triangles = tree->triangles;
    walk->pending = first <= last;
    walk->stack[0] = (struct gr_walk_stop){
        gr_mesh_descend(walk, gr_min4(from, to) - extent, gr_max4(from, to) + extent), 0.0f};
}

// A bit for each child that the probe meets, and the fractions at which it enters them.
static inline uint32_t gr_mesh_walk_test(const gr_mesh_walk *walk, const gr_mesh_node *node,
                                         float max_fraction, gr_float4 *enter) {
    gr_float4 leave = gr_splat4(max_fraction);
    *enter = gr_splat4(0.0f);
#pragma GCC unroll 4
    for (int i = 0; i < 3; i++) {
        const struct gr_walk_axis *axis = &walk->axes[i];
        gr_float4 entry = gr_widen4((const void *)((const char *)node + axis->entry));
        gr_float4 exit = gr_widen4((const void *)((const char *)node + axis->exit));
        *enter = gr_max4((entry - axis->front) * axis->slowness, *enter);
        leave = gr_min4((exit - axis->back) * axis->slowness, leave);
    }
    return gr_mask_bits((*enter <= leave) & ((gr_int4)gr_load4(node->children) != 0));
}

// The next leaf, as a node stores it, or 0 at the end.
static inline uint32_t gr_mesh_walk_next(gr_mesh_walk *walk, float max_fraction) {
    while (walk->pending > 0) {
        struct gr_walk_stop stop = walk->stack[--walk->pending];
        while (stop.fraction <= max_fraction) {
            if (gr_mesh_child_triangles(stop.child) > 0) {
                return stop.child;
            }
            const gr_mesh_node *node = gr_mesh_open(walk, stop.child);
            gr_float4 enter;
            uint32_t met = gr_mesh_walk_test(walk, node, max_fraction, &enter);
            if (met == 0) {
                break;
            }
            int lane = __builtin_ctz(met);
            stop = (struct gr_walk_stop){node->children[lane], enter[lane]};
            while ((met &= met - 1) != 0) {
                lane = __builtin_ctz(met);
                struct gr_walk_stop other = {node->children[lane], enter[lane]};
                bool nearer = other.fraction < stop.fraction;
                walk->stack[walk->pending++] = nearer ? stop : other;
                stop = nearer ? other : stop;
            }
        }
    }
    return 0;
}
