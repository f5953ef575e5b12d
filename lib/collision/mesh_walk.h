// Finds the leaves of a mesh tree that a probe meets, the nearer ones first.
//
// The probe is moved onto the tree's grid once, so that a node's boxes need only a conversion to floats
// before all four take the slab test together.
#pragma once

#include "asset/mesh_layout.h"
#include "base/float4.h"
#include "collision/pieces.h"

typedef struct gr_mesh_walk {
    const gr_mesh_node *nodes;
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

static inline void gr_mesh_walk_start(gr_mesh_walk *walk, const gr_mesh_tree *tree, const gr_probe *probe) {
    // A finite stand-in for standing still keeps zero times infinity out of the slab test.
    const float least_speed = 1e-20f;
    const float rounding = 1e-6f;
    for (int axis = 0; axis < 3; axis++) {
        float steps = 1.0f / gr_component(tree->cell, axis);
        float center = (gr_component(probe->center, axis) - gr_component(tree->bounds.min, axis)) * steps;
        float extent =
            gr_component(probe->extent, axis) * steps + rounding * (fabsf(center) + (float)GR_MESH_GRID);
        float speed = gr_component(probe->translation, axis) * steps;
        size_t low = offsetof(gr_mesh_node, low) + (size_t)axis * sizeof tree->nodes->low[0];
        size_t high = low + sizeof tree->nodes->low;
        bool backward = signbit(speed);
        walk->axes[axis] = (struct gr_walk_axis){
            gr_splat4(center + copysignf(extent, speed)), gr_splat4(center - copysignf(extent, speed)),
            gr_splat4(1.0f / copysignf(gr_max(fabsf(speed), least_speed), speed)), backward ? high : low,
            backward ? low : high};
    }
    walk->nodes = tree->nodes;
    walk->pending = 1;
    walk->stack[0] = (struct gr_walk_stop){0, 0.0f};
}

// A bit for each child that the probe meets, and the fractions at which it enters them.
static inline uint32_t gr_mesh_walk_test(const gr_mesh_walk *walk, const gr_mesh_node *node,
                                         float max_fraction, gr_float4 *enter) {
    gr_float4 leave = gr_splat4(max_fraction);
    *enter = gr_splat4(0.0f);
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
            const gr_mesh_node *node = &walk->nodes[gr_mesh_child_index(stop.child)];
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
