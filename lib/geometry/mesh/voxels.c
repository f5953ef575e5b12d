#include "geometry/mesh/voxels.h"

#include "base/float4.h"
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

// Marks the cells of `count` points, which are given in cells from the framing's corner.
static inline void fill_line(gr_arena *arena, gr_voxels *voxels, gr_vec3 from, gr_vec3 step, uint32_t count,
                             gr_vec3 size, uint8_t mark) {
    int32_t row = voxels->row;
    int32_t layer = voxels->layer;
    uint8_t *cells = voxels->cells;
    for (uint32_t i = 0; i < count; i++) {
        gr_float4 point = gr_float4_of(from) + gr_float4_of(step) * (float)i;
        if (gr_mask_bits((point >= 0.0f) & (point <= gr_float4_of(size))) != 0xf) {
            continue;
        }
        gr_int4 at = __builtin_convertvector(point, gr_int4) + BORDER;
        int32_t cell = at[0] + at[1] * row + at[2] * layer;
        if (!cells[cell]) {
            gr_push(arena, &voxels->filled, cell);
        }
        cells[cell] |= mark;
    }
}

// Lines of points, parallel to the longest edge, that are less than a cell apart.
void gr_fill_voxels(gr_arena *arena, gr_voxels *voxels, const gr_vec3 corners[3], uint8_t mark) {
    gr_aabb box = voxels->framing.box;
    if (!gr_aabb_overlaps(box, gr_triangle_box(corners))) {
        return;
    }
    float scale = 1.0f / voxels->framing.pixel;
    gr_vec3 a = gr_scale(gr_sub(corners[0], box.min), scale);
    gr_vec3 b = gr_scale(gr_sub(corners[1], box.min), scale);
    gr_vec3 c = gr_scale(gr_sub(corners[2], box.min), scale);
    for (int i = 0; i < 2 && gr_length_squared(gr_sub(b, a)) <
                                 gr_max(gr_length_squared(gr_sub(c, a)), gr_length_squared(gr_sub(c, b)));
         i++) {
        GR_SWAP(gr_vec3, a, b);
        GR_SWAP(gr_vec3, b, c);
    }
    gr_vec3 size = gr_scale(gr_aabb_size(box), scale);
    float most = 4.0f * ((float)voxels->row + gr_largest(size));
    float base = gr_max(gr_distance(a, b), FLT_MIN);
    float height = gr_length(gr_cross(gr_sub(b, a), gr_sub(c, a))) / base;
    uint32_t lines = (uint32_t)gr_min(height, most) + 1;
    for (uint32_t line = 0; line < lines; line++) {
        float up = ((float)line + 0.3f) / (float)lines;
        uint32_t steps = (uint32_t)gr_min((1.0f - up) * base, most) + 1;
        fill_line(arena, voxels, gr_lerp3(a, c, up), gr_scale(gr_sub(b, a), (1.0f - up) / (float)steps),
                  steps + 1, size, mark);
    }
}

// Each row of the neighbourhood is read as one word.
bool gr_voxel_is_near(const gr_voxels *voxels, int32_t cell, int32_t reach, uint8_t mark) {
    assert(reach <= GR_VOXEL_REACH);
    uint64_t found = 0;
    for (int32_t z = -reach; z <= reach && cell != GR_NONE; z++) {
        for (int32_t y = -reach; y <= reach; y++) {
            uint64_t row;
            memcpy(&row, &voxels->cells[cell - reach + y * voxels->row + z * voxels->layer], sizeof row);
            found |= row;
        }
    }
    uint8_t columns[sizeof found];
    memcpy(columns, &found, sizeof columns);
    uint8_t marks = 0;
    for (int32_t x = 0; x <= 2 * reach; x++) {
        marks |= columns[x];
    }
    return marks & mark;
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
