// Draws a vehicle into a gr_body_grid. Each triangle is clipped to the cells that it crosses, so that a cell
// knows where across the vehicle its own part of the surface lies.
#include "rig/find/aspect.h"

#include "base/polygon.h"

enum { STRIPS = 64, CELLS_ALONG_TRACKS = 48, MAX_CORNERS = 12 };

static const float SPAN = 1.5f;      // of the grid across the vehicle, in widths of it
static const float NARROWEST = 0.4f; // of the tracks' length: the width that a lone track is taken to have

// Its corners are in strips (X), rows (Y) and columns (Z).
typedef struct shard {
    gr_vec3 corners[MAX_CORNERS];
    int count;
} shard;

// Returns what lies below `limit` along an axis, and leaves the rest.
static shard split_off(shard *whole, int axis, float limit) {
    shard parts[2];
    parts[0].count = parts[1].count = 0;
    for (int i = 0; i < whole->count && GR_MAX(parts[0].count, parts[1].count) + 2 <= MAX_CORNERS; i++) {
        gr_vec3 a = whole->corners[i];
        gr_vec3 b = whole->corners[i + 1 < whole->count ? i + 1 : 0];
        float from = gr_component(a, axis) - limit;
        float to = gr_component(b, axis) - limit;
        shard *own = &parts[from >= 0.0f];
        own->corners[own->count++] = a;
        if ((from >= 0.0f) != (to >= 0.0f)) {
            gr_vec3 crossing = gr_lerp3(a, b, from / (from - to));
            parts[0].corners[parts[0].count++] = parts[1].corners[parts[1].count++] = crossing;
        }
    }
    *whole = parts[1];
    return parts[0];
}

static gr_aabb box_of(const shard *part) {
    gr_aabb box = gr_aabb_empty();
    for (int i = 0; i < part->count; i++) {
        box = gr_aabb_add(box, part->corners[i]);
    }
    return box;
}

static uint64_t strips_of(gr_aabb box) {
    if (box.max.x < 0.0f || box.min.x >= STRIPS) {
        return 0;
    }
    int first = (int)gr_max(box.min.x, 0.0f);
    int last = (int)gr_min(box.max.x, STRIPS - 1);
    return ((uint64_t)2 << last) - ((uint64_t)1 << first);
}

static void draw_column(uint64_t *cells, shard part) {
    gr_aabb box = box_of(&part);
    if (part.count == 0 || box.min.y >= GR_SILHOUETTE_ROWS || box.max.y < 0.0f) {
        return;
    }
    int last = (int)gr_min(box.max.y, GR_SILHOUETTE_ROWS - 1);
    bool level = box.max.x - box.min.x < 1.0f; // with the side, so every row has the same strips
    for (int row = (int)gr_max(box.min.y, 0.0f); row <= last; row++) {
        if (level) {
            cells[row] |= strips_of(box);
        } else {
            shard cell = split_off(&part, 1, (float)(row + 1));
            cells[row] |= strips_of(box_of(&cell));
        }
    }
}

static void draw_triangle(gr_body_grid *grid, const gr_vec3 at[3]) {
    gr_aabb box = gr_triangle_box(at);
    if (box.max.z < 0.0f || box.min.z >= GR_SILHOUETTE_COLUMNS || box.max.y < 0.0f ||
        box.min.y >= GR_SILHOUETTE_ROWS) {
        return;
    }
    int first = (int)gr_max(box.min.z, 0.0f);
    int last = (int)gr_min(box.max.z, GR_SILHOUETTE_COLUMNS - 1);
    if (box.max.z - box.min.z <= 1.0f && box.max.y - box.min.y <= 1.0f) {
        gr_vec3 middle = gr_aabb_center(box);
        grid->cells[(int)gr_clamp(middle.z, (float)first, (float)last)]
                   [(int)gr_clamp(middle.y, 0.0f, GR_SILHOUETTE_ROWS - 1)] |= strips_of(box);
        return;
    }
    shard rest = {{at[0], at[1], at[2]}, 3};
    split_off(&rest, 2, (float)first);
    for (int column = first; column <= last; column++) {
        draw_column(grid->cells[column], split_off(&rest, 2, (float)(column + 1)));
    }
}

gr_body_grid *gr_draw_body(gr_arena *arena, const gr_side_view *view, gr_aabb tracks, int up, int32_t floor) {
    gr_vec3 size = gr_aabb_size(tracks);
    float cell = size.z / CELLS_ALONG_TRACKS;
    float strip = SPAN * gr_max(size.x, NARROWEST * size.z) / STRIPS;
    gr_body_grid *grid = gr_new(arena, gr_body_grid, 1);
    grid->length = CELLS_ALONG_TRACKS;
    grid->height = size.y / cell;
    grid->width = STRIPS / SPAN;
    grid->strip = strip / cell;

    gr_vec3 origin = gr_aabb_center(tracks);
    origin.y = up > 0 ? tracks.min.y : tracks.max.y;
    gr_vec3 scale = gr_v3(1.0f / strip, (float)up / cell, 1.0f / cell);
    gr_vec3 middle = gr_v3(0.5f * STRIPS, 0.0f, 0.5f * GR_SILHOUETTE_COLUMNS);
    gr_aabb nearby = gr_pad_box(tracks, gr_v3(0.25f * size.x, 2.0f * size.z, size.z));
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        const gr_piece *piece = &view->pieces->items[i];
        bool drawn = (int32_t)i != floor && gr_aabb_overlaps(nearby, view->boxes[i]);
        for (uint32_t t = 0; drawn && t < piece->triangle_count; t++) {
            gr_vec3 at[3];
            gr_view_triangle(view, piece->first_triangle + t, at);
            for (int k = 0; k < 3; k++) {
                at[k] = gr_add(gr_mul(gr_sub(at[k], origin), scale), middle);
            }
            draw_triangle(grid, at);
        }
    }
    return grid;
}
