// A map is a chance, so it needs few levels, and its grain is worth nothing. One that would take too much
// room is averaged over wider cells, which keeps the number of plants in each.
#include "formats/scene_file/density_map.h"

#include <zstd.h>

// Bytes for each square kilometre, and for a smaller terrain.
static const float ALLOWANCE = 90e3f;

// Quicker than the pack's, and so a little larger.
enum { TRIAL_LEVEL = 3 };

typedef struct grid {
    uint8_t *values;
    uint32_t columns, rows;
} grid;

// Grey is laid over black, so that what is painted on a clear layer counts as it looks.
static grid take_channel(gr_arena *arena, gr_image image, gr_density_channel channel) {
    grid taken = {gr_new(arena, uint8_t, gr_pixel_count(image)), image.width, image.height};
    for (size_t i = 0; i < gr_pixel_count(image); i++) {
        gr_rgba pixel = image.pixels[i];
        int sum = pixel.r + pixel.g + pixel.b;
        const int values[] = {sum * pixel.a / (3 * 255), pixel.r, pixel.g, pixel.b, pixel.a,
                              GR_MAX(255 - sum, 0)};
        taken.values[i] = (uint8_t)values[channel];
    }
    return taken;
}

// The first of the `fine` points along a side that are nearest to one of `coarse`. Both run from edge to
// edge.
static uint32_t first_under(uint32_t point, uint32_t coarse, uint32_t fine) {
    if (point == 0 || point == coarse) {
        return point ? fine : 0;
    }
    return 1 + (uint32_t)((2 * (uint64_t)point - 1) * (fine - 1) / (2 * ((uint64_t)coarse - 1)));
}

static void average_into(grid fine, grid map) {
    for (uint32_t row = 0; row < map.rows; row++) {
        uint32_t top = first_under(row, map.rows, fine.rows);
        uint32_t bottom = first_under(row + 1, map.rows, fine.rows);
        for (uint32_t column = 0, left = 0, right = 0; column < map.columns; column++, left = right) {
            right = first_under(column + 1, map.columns, fine.columns);
            assert(left < right && top < bottom);
            uint64_t sum = 0;
            for (size_t y = top; y < bottom; y++) {
                for (size_t x = left; x < right; x++) {
                    sum += fine.values[y * fine.columns + x];
                }
            }
            uint64_t full = 255 * (uint64_t)(right - left) * (bottom - top);
            map.values[(size_t)row * map.columns + column] =
                (uint8_t)((sum * GR_DENSITY_MAP_FULL + full / 2) / GR_MAX(full, 1u));
        }
    }
}

static uint32_t shrink(uint32_t side, float share) { return GR_MAX((uint32_t)((float)side * share), 1u); }

bool gr_set_density_map(gr_arena *arena, gr_image image, gr_density_channel channel, float area,
                        gr_foliage_layer *layer) {
    gr_arena *scratch = gr_arena_scratch(arena);
    grid fine = take_channel(scratch, image, channel);
    grid map = {NULL, GR_MIN(fine.columns, GR_MAX_DENSITY_MAP_SIDE),
                GR_MIN(fine.rows, GR_MAX_DENSITY_MAP_SIDE)};
    size_t count = (size_t)map.columns * map.rows;
    size_t room = ZSTD_compressBound(count);
    uint8_t *trial = gr_new(scratch, uint8_t, room);
    map.values = gr_new(scratch, uint8_t, count);
    float allowed = ALLOWANCE * gr_max(area / 1e6f, 1.0f);
    for (;;) {
        average_into(fine, map);
        count = (size_t)map.columns * map.rows;
        size_t size = ZSTD_compress(trial, room, map.values, count, TRIAL_LEVEL);
        if (ZSTD_isError(size)) {
            gr_arena_fail(scratch);
        }
        if ((float)size <= allowed) {
            break;
        }
        // Averaging also smooths, so one long step would go too far.
        float share = gr_clamp(sqrtf(allowed / (float)size), 0.6f, 0.9f);
        map = (grid){map.values, shrink(map.columns, share), shrink(map.rows, share)};
    }
    layer->map = gr_copy(arena, uint8_t, map.values, count);
    layer->map_columns = map.columns;
    layer->map_rows = map.rows;
    gr_arena_destroy(scratch);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        any |= layer->map[i] > 0;
    }
    return any;
}
