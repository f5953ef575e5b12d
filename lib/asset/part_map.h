// How the cells of a gr_part_map lie about a convex shape. The shape's bounds are squeezed to a cube, whose
// faces are cut into squares, and a point belongs to the square that lies in its direction from the middle.
#pragma once

#include <grouser/model.h>

#include "asset/shapes.h"
#include "base/common.h"

// Takes a point in the shape's own space.
static inline uint32_t gr_cell_of_point(uint32_t side, gr_aabb bounds, gr_vec3 point) {
    gr_vec3 way = gr_unscale(gr_sub(point, gr_aabb_center(bounds)), gr_aabb_size(bounds));
    gr_vec3 size = gr_abs(way);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    uint32_t cell = 2 * (uint32_t)axis + (gr_component(way, axis) > 0.0f);
    for (int i = 1; i < 3; i++) {
        float share = 0.5f + 0.5f * gr_component(way, (axis + i) % 3) / gr_component(size, axis);
        cell = cell * side +
               (share > 0.0f ? GR_MIN((uint32_t)(gr_min(share, 1.0f) * (float)side), side - 1) : 0);
    }
    return cell;
}

// The middle of a cell, on the bounds.
static inline gr_vec3 gr_point_of_cell(uint32_t side, gr_aabb bounds, uint32_t cell) {
    uint32_t face = cell / (side * side);
    uint32_t row = cell / side % side;
    float way[3];
    way[face / 2] = face % 2 ? 0.5f : -0.5f;
    way[(face / 2 + 1) % 3] = ((float)row + 0.5f) / (float)side - 0.5f;
    way[(face / 2 + 2) % 3] = ((float)(cell % side) + 0.5f) / (float)side - 0.5f;
    return gr_add(gr_aabb_center(bounds), gr_mul(gr_v3(way[0], way[1], way[2]), gr_aabb_size(bounds)));
}
