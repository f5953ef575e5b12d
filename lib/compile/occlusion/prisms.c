// Fits a few boxes within a mesh's solid columns, greedily by the volume that each adds. They may overlap: a
// pitched roof gives ever narrower and taller boxes that all stand on the floor.
#include "base/sets.h"
#include "compile/occlusion/stages.h"

#include <stdlib.h>

enum { TOPS = 8, BOTTOMS = 2, MOST_PRISMS = 96, COLUMNS_IN_SPAN = 4 };

// A box must add this share of the first one's volume, or so many cubic metres.
static const float LEAST_SHARE = 0.03f, AMPLE_VOLUME = 30.0f;
static const float LEAST_LENGTH = 1.5f;

// The best box that fills a stretch of heights.
typedef struct offer {
    gr_heights stretch;
    gr_column_rectangle area;
    double gain;
    uint32_t round; // in which that was found; it can only have fallen since
} offer;

typedef struct fitter {
    const gr_columns *grid;
    float *covered; // up to this height, in each column
    double *sums;   // of the gains before each corner of the grid
    uint32_t *depths, *starts, *stack;
} fitter;

static double gain_of(const fitter *f, gr_column_rectangle r) {
    size_t width = f->grid->columns + 1;
    return f->sums[r.end_z * width + r.end_x] - f->sums[r.z * width + r.end_x] -
           f->sums[r.end_z * width + r.x] + f->sums[r.z * width + r.x];
}

// Tries each widest rectangle under the histogram of depths that ends at a row.
static void try_row(const fitter *f, uint32_t end_z, offer *o) {
    uint32_t count = 0;
    for (uint32_t x = 0; x <= f->grid->columns; x++) {
        uint32_t start = x;
        while (count > 0 && f->stack[count - 1] > f->depths[x]) {
            count--;
            start = f->starts[count];
            gr_column_rectangle r = {start, end_z - f->stack[count], x, end_z};
            float length =
                gr_max((float)(x - start) * f->grid->step.x, (float)f->stack[count] * f->grid->step.y);
            if (length >= LEAST_LENGTH && gain_of(f, r) > o->gain) {
                o->gain = gain_of(f, r);
                o->area = r;
            }
        }
        if (f->depths[x] > (count > 0 ? f->stack[count - 1] : 0)) {
            f->starts[count] = start;
            f->stack[count++] = f->depths[x];
        }
    }
}

static void renew(const fitter *f, offer *o) {
    const gr_columns *grid = f->grid;
    size_t width = grid->columns + 1;
    memset(f->depths, 0, width * sizeof *f->depths);
    o->gain = 0.0;
    for (uint32_t z = 0; z < grid->rows; z++) {
        double sum = 0.0;
        for (uint32_t x = 0; x < grid->columns; x++) {
            uint32_t i = z * grid->columns + x;
            bool fits = grid->inner[i].low <= o->stretch.low && grid->inner[i].high >= o->stretch.high;
            f->depths[x] = fits ? f->depths[x] + 1 : 0;
            sum += (double)gr_max(o->stretch.high - gr_max(f->covered[i], o->stretch.low), 0.0f);
            f->sums[(z + 1) * width + x + 1] = f->sums[z * width + x + 1] + sum;
        }
        try_row(f, z + 1, o);
    }
    o->gain *= (double)(grid->step.x * grid->step.y);
}

// As tall as its columns allow.
static gr_aabb accept(const fitter *f, gr_column_rectangle r) {
    const gr_columns *grid = f->grid;
    gr_heights common = {-FLT_MAX, FLT_MAX};
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t z = r.z; z < r.end_z; z++) {
            for (uint32_t i = z * grid->columns + r.x; i < z * grid->columns + r.end_x; i++) {
                common = (gr_heights){gr_max(common.low, grid->inner[i].low),
                                      gr_min(common.high, grid->inner[i].high)};
                f->covered[i] = pass == 1 ? gr_max(f->covered[i], common.high) : f->covered[i];
            }
        }
    }
    return gr_box_of_columns(grid, r, common);
}

static int lowest_first(const void *left, const void *right) {
    const gr_heights *a = left;
    const gr_heights *b = right;
    return a->low != b->low ? GR_ORDER(a->low, b->low) : GR_ORDER(a->high, b->high);
}

// Bottoms are those that half of the volume reaches down to, and nearly all of it. Tops are evenly spaced.
static uint32_t make_offers(gr_arena *arena, const gr_columns *grid, offer offers[TOPS * BOTTOMS]) {
    static const float shares[BOTTOMS] = {0.5f, 0.9f};
    const float just_below = 0.99f;
    GR_ARRAY(gr_heights) solid = {0};
    float total = 0.0f;
    float highest = -FLT_MAX;
    for (const gr_heights *s = grid->inner; s < grid->inner + (size_t)grid->columns * grid->rows; s++) {
        if (s->low < s->high) {
            gr_push(arena, &solid, *s);
            total += s->high - s->low;
            highest = gr_max(highest, s->high);
        }
    }
    if (solid.count > 0) {
        qsort(solid.items, solid.count, sizeof *solid.items, lowest_first);
    }
    uint32_t count = 0;
    float sum = 0.0f;
    for (uint32_t i = 0, share = 0; i < solid.count && share < BOTTOMS; i++) {
        float bottom = solid.items[i].low;
        sum += solid.items[i].high - bottom;
        if (sum >= shares[share] * total) {
            share++;
            for (int top = count > 0 && offers->stretch.low == bottom ? 0 : TOPS; top > 0; top--) {
                offers[count++] =
                    (offer){.stretch = {bottom, gr_lerp(bottom, highest, just_below * (float)top / TOPS)},
                            .gain = DBL_MAX};
            }
        }
    }
    return count;
}

static void fit_prisms(gr_arena *arena, gr_arena *scratch, const gr_columns *grid, gr_fitted_solid *solid) {
    offer offers[TOPS * BOTTOMS];
    uint32_t count = make_offers(scratch, grid, offers);
    size_t width = grid->columns + 1;
    fitter f = {grid,
                gr_new(scratch, float, width * grid->rows),
                gr_new(scratch, double, width *(grid->rows + 1)),
                gr_new(scratch, uint32_t, width),
                gr_new(scratch, uint32_t, width),
                gr_new(scratch, uint32_t, width)};
    for (size_t i = 0; i < width * grid->rows; i++) {
        f.covered[i] = -FLT_MAX;
    }
    double least = 0.0;
    while (count > 0 && solid->prisms.count < MOST_PRISMS) {
        offer *best = offers;
        for (offer *o = offers; o < offers + count; o++) {
            best = o->gain > best->gain ? o : best;
        }
        if (best->gain <= least) {
            break;
        }
        if (best->round != solid->prisms.count + 1) {
            renew(&f, best);
            best->round = solid->prisms.count + 1;
        } else {
            least = least > 0.0 ? least : (double)gr_min(LEAST_SHARE * (float)best->gain, AMPLE_VOLUME);
            gr_push(arena, &solid->prisms, accept(&f, best->area));
        }
    }
}

// A coarser copy of the outer columns, by which the look-up knows that the eye is outside the solid.
static void make_spans(gr_arena *arena, const gr_columns *grid, gr_fitted_solid *solid) {
    solid->columns = grid->columns / COLUMNS_IN_SPAN;
    solid->rows = grid->rows / COLUMNS_IN_SPAN;
    solid->spans = gr_new(arena, gr_occluder_span, (size_t)solid->columns * solid->rows);
    for (uint32_t i = 0; i < solid->columns * solid->rows; i++) {
        uint32_t column = i % solid->columns;
        uint32_t row = i / solid->columns;
        gr_heights all = {FLT_MAX, -FLT_MAX};
        for (uint32_t z = row * grid->rows / solid->rows; z * solid->rows < (row + 1) * grid->rows; z++) {
            for (uint32_t x = column * grid->columns / solid->columns;
                 x * solid->columns < (column + 1) * grid->columns; x++) {
                all = gr_join_heights(all, grid->outer[z * grid->columns + x]);
            }
        }
        solid->spans[i] =
            all.low <= all.high ? gr_span_within(grid->bounds, all) : (gr_occluder_span){UINT8_MAX, 0};
    }
}

gr_fitted_solid gr_fit_solid(gr_arena *arena, const gr_occluder_shape *shape) {
    if (shape->level_count == 0) {
        gr_vec3 half = gr_abs(gr_mat3_apply(shape->axes, gr_splat(1.0f)));
        gr_fitted_solid box = {.bounds = {gr_neg(half), half}, .rim = -FLT_MAX, .columns = 1, .rows = 1};
        box.spans = gr_copy(arena, gr_occluder_span, (&(gr_occluder_span){0, UINT8_MAX}), 1);
        gr_push(arena, &box.prisms, box.bounds);
        return box;
    }
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_shelled_mesh mesh = gr_find_shells(scratch, shape);
    gr_sheet sheet = gr_find_sheet(arena, scratch, &mesh);
    gr_columns grid = gr_find_columns(scratch, &mesh);
    gr_fitted_solid solid = {.bounds = grid.bounds, .rim = grid.rim, .sheet = sheet};
    for (uint32_t i = 0; i < grid.holes.count; i++) {
        gr_push(arena, &solid.holes, grid.holes.items[i]);
    }
    if (grid.inner) {
        fit_prisms(arena, scratch, &grid, &solid);
        make_spans(arena, &grid, &solid);
    }
    gr_arena_destroy(scratch);
    return solid;
}
