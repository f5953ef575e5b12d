// Sorts a surface into the cells of a grid.
#include "geometry/decompose/stages.h"

enum { MAX_CELLS = 6 << 20, MAX_CORNERS = 12 };

// Of empty cells around the model. It is no whole number, so that a model's flat sides lie within cells.
static const float MARGIN = 1.37f;

typedef struct polygon {
    gr_vec3 corners[MAX_CORNERS];
    uint32_t count;
} polygon;

typedef struct clipper {
    const gr_cell_grid *grid;
    gr_piece_taker *take;
    void *context;
} clipper;

static void add_corner(polygon *to, gr_vec3 corner) {
    if (to->count < MAX_CORNERS) { // only rounding could give a convex polygon more
        to->corners[to->count++] = corner;
    }
}

// Takes away and returns what lies below a level.
static polygon slice_off(polygon *whole, int axis, float level) {
    polygon below;
    polygon above;
    below.count = above.count = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        gr_vec3 from = whole->corners[i];
        gr_vec3 to = whole->corners[i + 1 < whole->count ? i + 1 : 0];
        float start = gr_component(from, axis) - level;
        float end = gr_component(to, axis) - level;
        add_corner(start < 0.0f ? &below : &above, from);
        if ((start < 0.0f) != (end < 0.0f)) {
            gr_vec3 crossing = gr_lerp3(from, to, start / (start - end));
            add_corner(&below, crossing);
            add_corner(&above, crossing);
        }
    }
    *whole = above;
    return below;
}

static void clip_along(const clipper *job, polygon *rest, int axis, uint32_t cell) {
    if (!rest->count) {
        return;
    }
    if (axis < 0) {
        job->take(job->context, cell, rest->corners, rest->count);
        return;
    }
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (uint32_t i = 0; i < rest->count; i++) {
        low = gr_min(low, gr_component(rest->corners[i], axis));
        high = gr_max(high, gr_component(rest->corners[i], axis));
    }
    float innermost = (float)(job->grid->size[axis] - 2);
    uint32_t last = (uint32_t)gr_clamp(high, 1.0f, innermost);
    for (uint32_t layer = (uint32_t)gr_clamp(low, 1.0f, innermost); layer < last; layer++) {
        polygon slice = slice_off(rest, axis, (float)(layer + 1));
        clip_along(job, &slice, axis - 1, cell + layer * job->grid->stride[axis]);
    }
    clip_along(job, rest, axis - 1, cell + last * job->grid->stride[axis]);
}

void gr_clip_to_cells(const gr_cell_grid *grid, const gr_joined_surface *surface, uint32_t triangle,
                      gr_piece_taker *take, void *context) {
    polygon whole = {.count = 3};
    for (uint32_t corner = 0; corner < 3; corner++) {
        whole.corners[corner] = gr_into_grid(grid, gr_surface_corner(surface, triangle, corner));
    }
    clip_along(&(clipper){grid, take, context}, &whole, 2, 0);
}

typedef struct sampler {
    gr_arena *arena;
    gr_cell_grid *grid;
    uint32_t node;
} sampler;

static void sample_piece(void *context, uint32_t cell, const gr_vec3 *corners, uint32_t count) {
    const sampler *job = context;
    gr_cell_grid *grid = job->grid;
    if (grid->kinds[cell] != GR_CELL_SURFACE) {
        gr_cell_sample first = {.site = corners[0], .node = job->node};
        for (uint32_t corner = 0; corner < 8; corner++) {
            first.extremes[corner] = corners[0];
        }
        grid->kinds[cell] = GR_CELL_SURFACE;
        grid->nearest[cell] = grid->samples.count;
        gr_push(job->arena, &grid->samples, first);
    }
    gr_cell_sample *sample = &grid->samples.items[grid->nearest[cell]];
    gr_vec3 sum = gr_splat(0.0f);
    for (uint32_t i = 0; i < count; i++) {
        sum = gr_add(sum, corners[i]);
        for (uint32_t corner = 0; corner < 8; corner++) {
            gr_vec3 toward = gr_sub(gr_corner_offset(corner), gr_splat(0.5f));
            if (gr_dot(toward, gr_sub(corners[i], sample->extremes[corner])) > 0.0f) {
                sample->extremes[corner] = corners[i];
            }
        }
    }
    gr_vec3 middle = gr_scale(sum, 1.0f / (float)count);
    gr_vec3 center = gr_add(gr_cell_corner(grid, cell), gr_splat(0.5f));
    if (gr_length_squared(gr_sub(middle, center)) < gr_length_squared(gr_sub(sample->site, center))) {
        sample->site = middle;
        sample->node = job->node;
    }
}

static gr_vec3 cells_across(gr_vec3 size, float spacing) {
    return gr_add(gr_scale(size, 1.0f / spacing), gr_splat(MARGIN + 2.0f));
}

gr_cell_grid gr_make_cell_grid(gr_arena *arena, const gr_joined_surface *surface, float spacing) {
    gr_aabb bounds = gr_surface_bounds(surface);
    gr_vec3 size = gr_aabb_size(bounds);
    // A cell must be larger than the steps between floats.
    spacing = gr_max(
        spacing, 2.0f * FLT_EPSILON * gr_largest(gr_max3(gr_abs(bounds.min), gr_abs(bounds.max))) + 1e-12f);
    gr_vec3 across = cells_across(size, spacing);
    while (across.x * across.y * across.z > (float)MAX_CELLS) {
        spacing *= 1.05f;
        across = cells_across(size, spacing);
    }
    gr_cell_grid grid = {
        .origin = gr_sub(bounds.min, gr_splat(MARGIN * spacing)), .spacing = spacing, .count = 1};
    for (int axis = 0; axis < 3; axis++) {
        grid.size[axis] = (uint32_t)gr_component(across, axis);
        grid.stride[axis] = grid.count;
        grid.count *= grid.size[axis];
    }
    grid.kinds = gr_new(arena, uint8_t, grid.count);
    grid.nearest = gr_new(arena, uint32_t, grid.count);
    for (uint32_t t = 0; t < surface->nodes.count; t++) {
        gr_clip_to_cells(&grid, surface, t, sample_piece, &(sampler){arena, &grid, surface->nodes.items[t]});
    }
    return grid;
}
