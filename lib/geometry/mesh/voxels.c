#include "geometry/mesh/voxels.h"

#include "base/polygon.h"

// An empty border lets any cell's neighbours be read with no test of range.
enum { BORDER = GR_VOXEL_REACH + 1 };

gr_voxels gr_make_voxels(gr_arena *arena, gr_framing framing) {
    gr_vec3 size = gr_scale(gr_aabb_size(framing.box), 1.0f / framing.pixel);
    gr_voxels voxels = {.framing = framing, .row = (int32_t)size.x + 1 + 2 * BORDER};
    voxels.layer = voxels.row * ((int32_t)size.y + 1 + 2 * BORDER);
    voxels.layers = (int32_t)size.z + 1 + 2 * BORDER;
    voxels.cells = gr_new(arena, uint8_t, gr_voxel_count(&voxels));
    return voxels;
}

int32_t gr_voxel_at(const gr_voxels *voxels, gr_vec3 point) {
    gr_aabb box = voxels->framing.box;
    if (!gr_aabb_contains(box, gr_aabb_between(point, point))) {
        return GR_NONE;
    }
    gr_vec3 at = gr_scale(gr_sub(point, box.min), 1.0f / voxels->framing.pixel);
    return (int32_t)at.x + BORDER + ((int32_t)at.y + BORDER) * voxels->row +
           ((int32_t)at.z + BORDER) * voxels->layer;
}

gr_vec3 gr_voxel_center(const gr_voxels *voxels, int32_t cell) {
    int32_t row = cell % voxels->layer / voxels->row;
    int32_t layer = cell / voxels->layer;
    gr_vec3 at =
        gr_add(gr_v3((float)(cell % voxels->row), (float)row, (float)layer), gr_splat(0.5f - BORDER));
    return gr_add_scaled(voxels->framing.box.min, at, voxels->framing.pixel);
}

// Lines of points, parallel to the longest edge, that are less than a cell apart.
void gr_fill_voxels(gr_arena *arena, gr_voxels *voxels, const gr_vec3 corners[3], uint8_t mark) {
    gr_vec3 a = corners[0];
    gr_vec3 b = corners[1];
    gr_vec3 c = corners[2];
    for (int i = 0; i < 2 && gr_length_squared(gr_sub(b, a)) <
                                 gr_max(gr_length_squared(gr_sub(c, a)), gr_length_squared(gr_sub(c, b)));
         i++) {
        GR_SWAP(gr_vec3, a, b);
        GR_SWAP(gr_vec3, b, c);
    }
    float most = 4.0f * (float)voxels->row +
                 4.0f * gr_largest(gr_aabb_size(voxels->framing.box)) / voxels->framing.pixel;
    float base = gr_max(gr_distance(a, b), FLT_MIN);
    float height = 2.0f * gr_length(gr_triangle_area(corners)) / base;
    uint32_t lines = (uint32_t)gr_min(height / voxels->framing.pixel, most) + 1;
    for (uint32_t line = 0; line < lines; line++) {
        float up = ((float)line + 0.3f) / (float)lines;
        uint32_t steps = (uint32_t)gr_min((1.0f - up) * base / voxels->framing.pixel, most) + 1;
        gr_vec3 from = gr_lerp3(a, c, up);
        gr_vec3 step = gr_scale(gr_sub(gr_lerp3(b, c, up), from), 1.0f / (float)steps);
        for (uint32_t i = 0; i <= steps; i++) {
            int32_t cell = gr_voxel_at(voxels, gr_add_scaled(from, step, (float)i));
            if (cell != GR_NONE && !voxels->cells[cell]) {
                gr_push(arena, &voxels->filled, cell);
            }
            if (cell != GR_NONE) {
                voxels->cells[cell] |= mark;
            }
        }
    }
}

bool gr_voxel_is_near(const gr_voxels *voxels, int32_t cell, int32_t reach, uint8_t mark) {
    assert(reach <= GR_VOXEL_REACH);
    uint8_t found = 0;
    for (int32_t z = -reach; z <= reach && cell != GR_NONE; z++) {
        for (int32_t y = -reach; y <= reach; y++) {
            for (int32_t x = -reach; x <= reach; x++) {
                found |= voxels->cells[cell + x + y * voxels->row + z * voxels->layer];
            }
        }
    }
    return found & mark;
}

gr_voxel_list gr_flood_voxels(gr_arena *arena, gr_voxels *voxels, int32_t seed, uint8_t mark,
                              uint8_t reached) {
    gr_voxel_list island = {0};
    voxels->cells[seed] |= reached;
    gr_push(arena, &island, seed);
    for (uint32_t i = 0; i < island.count; i++) {
        for (int32_t line = 0; line < 9; line++) {
            int32_t middle = island.items[i] + (line % 3 - 1) * voxels->row + (line / 3 - 1) * voxels->layer;
            for (int32_t cell = middle - 1; cell <= middle + 1; cell++) {
                if ((voxels->cells[cell] & (mark | reached)) == mark) {
                    voxels->cells[cell] |= reached;
                    gr_push(arena, &island, cell);
                }
            }
        }
    }
    return island;
}
