// What the builder, the validator and the readers of a gr_mesh_tree agree on.
#pragma once

#include <grouser/shape.h>

enum {
    GR_MESH_LEAF_SIZE = 8,
    GR_MESH_MAX_DEPTH = 40,
    GR_MESH_STACK_SIZE = 3 * GR_MESH_MAX_DEPTH + 4,
    GR_MESH_GRID = UINT16_MAX,
};

static inline uint32_t gr_mesh_child(uint32_t index, uint32_t triangle_count) {
    return index << 4 | triangle_count;
}
static inline uint32_t gr_mesh_child_index(uint32_t child) { return child >> 4; }
// Zero for a node.
static inline uint32_t gr_mesh_child_triangles(uint32_t child) { return child & 15; }

// Edge i runs from corner i to the next, and has bits 5i to 5i + 4 of its triangle's bend. The low four are
// a level: sin(angle / 2) is at most (level / 15)^2, so shallow folds are told apart most finely. The
// fifth is set for a valley, as seen from the front. A valley of level 0 marks an edge with no neighbour.
enum { GR_BEND_BITS = 5, GR_BEND_LEVELS = 15, GR_BEND_VALLEY = 16, GR_BEND_OPEN = GR_BEND_VALLEY };

static inline float gr_bend_half_sine(uint32_t level) {
    return (float)(level * level) / (float)(GR_BEND_LEVELS * GR_BEND_LEVELS);
}

static inline gr_vec3 gr_mesh_vertex(const gr_mesh_tree *tree, uint32_t triangle, int corner) {
    return tree->vertices[gr_mesh_corner(tree->triangles[triangle], corner)];
}

// The bend at the edge from `start` to `end` of a triangle whose third corner is `own`, where the neighbour's
// is `far`. Which way the neighbour is wound does not matter.
static inline uint32_t gr_measure_bend(gr_vec3 start, gr_vec3 end, gr_vec3 own, gr_vec3 far) {
    // Rounding bends a flat floor by up to this much of a level.
    const float noise = 0.2f;
    gr_vec3 edge = gr_sub(end, start);
    gr_vec3 normal = gr_normalize(gr_cross(edge, gr_sub(own, start)));
    gr_vec3 beyond = gr_normalize(gr_cross(gr_sub(far, start), edge));
    float level = (float)GR_BEND_LEVELS * sqrtf(0.5f * gr_distance(normal, beyond));
    if (level < noise) {
        return 0;
    }
    // A neighbour that is folded right back is the same sheet's other side.
    if (!(level < (float)GR_BEND_LEVELS - 0.01f)) {
        return GR_BEND_OPEN;
    }
    return ((uint32_t)level + 1) | (gr_dot(normal, gr_sub(far, start)) > 0.0f ? GR_BEND_VALLEY : 0u);
}
