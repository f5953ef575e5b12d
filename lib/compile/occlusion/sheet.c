// An open mesh as the ground. Over a rectangle that none of its open edges touches, a ray from above all of
// it to a point below all of it must cross a triangle from the front, whatever its folds and caves.
#include "compile/occlusion/stages.h"

// Ground that rises less is taken to be flat, at its lowest.
static const float LEAST_RELIEF = 0.5f;

static bool is_covered(const gr_columns *grid, uint32_t x, uint32_t z) {
    return grid->inner[z * grid->columns + x].low < grid->inner[z * grid->columns + x].high;
}

static gr_column_rectangle largest_covered(gr_arena *arena, const gr_columns *grid) {
    uint32_t *depths = gr_new(arena, uint32_t, grid->columns);
    gr_column_rectangle best = {0};
    for (uint32_t z = 0; z < grid->rows; z++) {
        for (uint32_t x = 0; x < grid->columns; x++) {
            uint32_t depth = depths[x] = is_covered(grid, x, z) ? depths[x] + 1 : 0;
            for (uint32_t start = x + 1; start-- > 0 && depth > 0;) {
                depth = GR_MIN(depth, depths[start]);
                if (depth * (x + 1 - start) > (best.end_x - best.x) * (best.end_z - best.z)) {
                    best = (gr_column_rectangle){start, z + 1 - depth, x + 1, z + 1};
                }
            }
        }
    }
    return best;
}

static gr_heights heights_within(const gr_columns *grid, gr_column_rectangle r, uint32_t index) {
    uint32_t width = r.end_x - r.x;
    return grid->outer[(r.z + index / width) * grid->columns + r.x + index % width];
}

gr_sheet gr_find_sheet(gr_arena *arena, gr_arena *scratch, const gr_shelled_mesh *mesh) {
    const float least_height = 0.01f;
    gr_columns grid = gr_find_covered_columns(scratch, mesh);
    gr_column_rectangle r = largest_covered(scratch, &grid);
    gr_sheet sheet = {.columns = r.end_x - r.x, .rows = r.end_z - r.z};
    uint32_t count = sheet.columns * sheet.rows;
    gr_heights all = {FLT_MAX, -FLT_MAX};
    for (uint32_t i = 0; i < count; i++) {
        all = gr_join_heights(all, heights_within(&grid, r, i));
    }
    all.high += least_height;
    sheet.bounds = gr_box_of_columns(&grid, r, all);
    if (count == 0 || !gr_is_wide_as_ground(gr_aabb_size(sheet.bounds))) {
        return (gr_sheet){0};
    }
    uint16_t *lowest = gr_new(arena, uint16_t, count);
    sheet.lowest = all.high - all.low >= LEAST_RELIEF ? lowest : NULL;
    sheet.spans = gr_new(arena, gr_occluder_span, count);
    for (uint32_t i = 0; i < count; i++) {
        gr_heights own = heights_within(&grid, r, i);
        lowest[i] = (uint16_t)((own.low - all.low) / (all.high - all.low) * UINT16_MAX);
        sheet.spans[i] = gr_span_within(sheet.bounds, (gr_heights){all.low, own.high});
    }
    return sheet;
}
