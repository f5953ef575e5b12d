#include "check/inspect/sight.h"

#include "base/sets.h"

#include <stdlib.h>

typedef struct squares {
    uint32_t reach, columns, rows;
    uint32_t *sets;
    uint32_t *blots; // of each set, counted from 1; at first, whether a square has any mark
} squares;

static uint32_t square_of(const squares *grid, uint32_t column, uint32_t row) {
    return row / grid->reach * grid->columns + column / grid->reach;
}

static void join_neighbours(squares *grid) {
    for (uint32_t i = 0; i < grid->columns * grid->rows; i++) {
        if (!grid->blots[i]) {
            continue;
        }
        // Each row ends in an empty square and the grid in an empty row, so these need no test of range.
        const uint32_t next[] = {i + 1, i + grid->columns - 1, i + grid->columns, i + grid->columns + 1};
        for (size_t k = 0; k < GR_COUNT(next); k++) {
            if (grid->blots[next[k]]) {
                gr_join_sets(grid->sets, i, next[k]);
            }
        }
    }
}

static int larger_blot_first(const void *a, const void *b) {
    const gr_blot *left = a;
    const gr_blot *right = b;
    return left->area != right->area ? GR_ORDER(right->area, left->area)
                                     : GR_ORDER(left->middle, right->middle);
}

static gr_vec2 place_of(const gr_picture *picture, uint32_t pixel) {
    uint32_t row = pixel / picture->width;
    return gr_v2((float)(pixel % picture->width), (float)row);
}

gr_blots gr_find_blots(gr_arena *arena, const gr_picture *picture, const bool *marked, uint32_t reach) {
    GR_ARRAY(uint32_t) pixels = {0};
    const bool *end = marked + gr_picture_size(picture);
    for (const bool *at = marked; (at = memchr(at, true, (size_t)(end - at))); at++) {
        gr_push(arena, &pixels, (uint32_t)(at - marked));
    }
    gr_blots blots = {0};
    if (pixels.count == 0) {
        return blots;
    }
    squares grid = {reach, picture->width / reach + 2, .rows = picture->height / reach + 2};
    grid.sets = gr_make_sets(arena, grid.columns * grid.rows);
    grid.blots = gr_new(arena, uint32_t, (size_t)grid.columns * grid.rows);
    uint32_t *homes = gr_new(arena, uint32_t, pixels.count);
    for (uint32_t i = 0; i < pixels.count; i++) {
        homes[i] = square_of(&grid, pixels.items[i] % picture->width, pixels.items[i] / picture->width);
        grid.blots[homes[i]] = 1;
    }
    join_neighbours(&grid);
    gr_reserve(arena, &blots, 1);
    memset(grid.blots, 0, (size_t)grid.columns * grid.rows * sizeof *grid.blots);

    for (uint32_t i = 0; i < pixels.count; i++) {
        gr_vec2 place = place_of(picture, pixels.items[i]);
        uint32_t *number = &grid.blots[gr_set_of(grid.sets, homes[i])];
        if (!*number) {
            gr_push(arena, &blots, (gr_blot){0, pixels.items[i], place, place, NULL});
            *number = blots.count;
        }
        homes[i] = *number - 1;
        gr_blot *blot = &blots.items[homes[i]];
        blot->area++;
        blot->min.x = gr_min(blot->min.x, place.x);
        blot->max = gr_v2(gr_max(blot->max.x, place.x), place.y);
    }
    uint32_t *sorted = gr_new(arena, uint32_t, pixels.count);
    uint32_t *ends = gr_new(arena, uint32_t, blots.count + 1);
    for (uint32_t i = 0; i < blots.count; i++) {
        blots.items[i].pixels = &sorted[ends[i]];
        ends[i + 1] = ends[i] + blots.items[i].area;
    }
    for (uint32_t i = 0; i < pixels.count; i++) {
        sorted[ends[homes[i]]++] = pixels.items[i];
        gr_blot *blot = &blots.items[homes[i]];
        gr_vec2 center = gr_lerp2(blot->min, blot->max, 0.5f);
        if (gr_distance2(place_of(picture, pixels.items[i]), center) <
            gr_distance2(place_of(picture, blot->middle), center)) {
            blot->middle = pixels.items[i];
        }
    }
    qsort(blots.items, blots.count, sizeof *blots.items, larger_blot_first);
    return blots;
}
