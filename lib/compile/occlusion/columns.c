// Finds where a mesh is solid, in upright columns.
//
// A ray from outside a closed shell to a point that it winds around must cross a triangle from the front. So
// such a point is hidden, however small the holes of other shells. In a column, the winding number is the
// same all through a stretch that no triangle touches, and is counted along the middle line with exact
// integers.
//
// Buildings often have no floor. A shell whose open edges are all low is closed to a ray that stays above
// them. One with other holes is patched, and is then closed to a ray that misses the patches.
#include "base/sets.h"
#include "compile/occlusion/stages.h"

#include <stdlib.h>

static const float COLUMN_WIDTH = 0.15f, SHEET_COLUMN_WIDTH = 1.0f;
static const float HIGHEST_RIM = 0.15f, HIGHEST_PATCHED_RIM = 0.01f; // of the height

// A shell is worth patching if its bounds are this share of the mesh's, and no hole's are that share of its.
static const float LEAST_PATCHED = 0.05f, LARGEST_HOLE = 0.25f;

enum { LEAST_COLUMNS = 16, MOST_COLUMNS = UINT8_MAX, MOST_VISITS = 1 << 23 };

// In the integers' units. A column grows by SLACK for their rounding. The grid lies INSET within the bounds,
// so that a face on them touches no column.
enum { UNITS = 4096, SLACK = 2, INSET = 8 };

typedef struct layer {
    gr_heights stretch;
    int32_t winding; // that a ray gains as it passes down through it
    uint32_t next;
} layer;

typedef GR_ARRAY(layer) layer_array;

// A list of layers for each column. Links count from 1.
typedef struct stacks {
    uint32_t *heads;
    layer_array layers;
    GR_ARRAY(uint32_t) columns; // that have any
} stacks;

typedef struct filler {
    gr_arena *arena;
    gr_columns grid;
    stacks touched, solid;
    layer_array sorted;
    uint64_t visits;
} filler;

// Stacks

static void push_layer(gr_arena *arena, stacks *s, uint32_t column, gr_heights stretch, int32_t winding) {
    if (!s->heads[column]) {
        gr_push(arena, &s->columns, column);
    }
    gr_push(arena, &s->layers, (layer){stretch, winding, s->heads[column]});
    s->heads[column] = s->layers.count;
}

static int highest_first(const void *left, const void *right) {
    return GR_ORDER(((const layer *)right)->stretch.high, ((const layer *)left)->stretch.high);
}

// Moves a column's layers to `sorted`.
static void take_stack(filler *f, stacks *s, uint32_t column) {
    f->sorted.count = 0;
    for (uint32_t link = s->heads[column]; link; link = s->layers.items[link - 1].next) {
        gr_push(f->arena, &f->sorted, s->layers.items[link - 1]);
    }
    s->heads[column] = 0;
    qsort(f->sorted.items, f->sorted.count, sizeof(layer), highest_first);
}

// Triangles

typedef struct spot {
    int64_t x, z;
} spot;

static spot snap(const gr_columns *grid, gr_vec3 point) {
    return (spot){llround(((double)point.x - (double)grid->corner.x) / (double)grid->step.x * UNITS),
                  llround(((double)point.z - (double)grid->corner.y) / (double)grid->step.y * UNITS)};
}

static int64_t area_of(spot a, spot b, spot c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

// False if the triangle misses the column. A middle on an edge counts as if it lay a little toward +X and +Z.
static bool meets(const spot corners[3], int64_t sign, spot middle, bool *crosses) {
    *crosses = true;
    for (int i = 0; i < 3; i++) {
        spot a = corners[i];
        spot b = corners[(i + 1) % 3];
        int64_t side = sign * area_of(a, b, middle);
        if (side + (llabs(b.x - a.x) + llabs(b.z - a.z)) * (UNITS / 2 + SLACK) < 0) {
            return false;
        }
        *crosses &= side != 0 ? side > 0 : sign * (a.z != b.z ? a.z - b.z : b.x - a.x) > 0;
    }
    return true;
}

static void columns_between(int64_t a, int64_t b, int64_t c, uint32_t count, int64_t range[2]) {
    range[0] = GR_MAX((GR_MIN(a, GR_MIN(b, c)) - SLACK) / UNITS, 0);
    range[1] = GR_MIN((GR_MAX(a, GR_MAX(b, c)) + SLACK + UNITS) / UNITS, (int64_t)count);
}

static void add_triangle(filler *f, const gr_vec3 points[3]) {
    const spot s[3] = {snap(&f->grid, points[0]), snap(&f->grid, points[1]), snap(&f->grid, points[2])};
    int64_t area = area_of(s[0], s[1], s[2]);
    int64_t xs[2];
    int64_t zs[2];
    columns_between(s[0].x, s[1].x, s[2].x, f->grid.columns, xs);
    columns_between(s[0].z, s[1].z, s[2].z, f->grid.rows, zs);
    gr_heights whole = {gr_min(points[0].y, gr_min(points[1].y, points[2].y)),
                        gr_max(points[0].y, gr_max(points[1].y, points[2].y))};
    double rise1 = area ? ((double)points[1].y - (double)points[0].y) / (double)area : 0.0;
    double rise2 = area ? ((double)points[2].y - (double)points[0].y) / (double)area : 0.0;
    double along_x = rise1 * (double)(s[2].z - s[0].z) - rise2 * (double)(s[1].z - s[0].z);
    double along_z = rise2 * (double)(s[1].x - s[0].x) - rise1 * (double)(s[2].x - s[0].x);
    double spread =
        area ? (fabs(along_x) + fabs(along_z)) * (0.5 * UNITS + SLACK) : (double)(whole.high - whole.low);
    for (int64_t z = zs[0]; z < zs[1] && f->visits < MOST_VISITS; z++) {
        for (int64_t x = xs[0]; x < xs[1]; x++, f->visits++) {
            spot middle = {x * UNITS + UNITS / 2, z * UNITS + UNITS / 2};
            bool crosses;
            if (meets(s, area < 0 ? -1 : 1, middle, &crosses)) {
                double y = (double)points[0].y + along_x * (double)(middle.x - s[0].x) +
                           along_z * (double)(middle.z - s[0].z);
                gr_heights touched = {gr_clamp((float)(y - spread), whole.low, whole.high),
                                      gr_clamp((float)(y + spread), whole.low, whole.high)};
                push_layer(f->arena, &f->touched, (uint32_t)(z * f->grid.columns + x), touched,
                           crosses ? GR_ORDER(0, area) : 0);
            }
        }
    }
}

// Columns

// Passes down the layers in `sorted`, and notes the solid stretches between them. Returns all that they span.
static gr_heights sweep_column(filler *f, uint32_t column, float rim) {
    assert(f->sorted.count > 0);
    float above = FLT_MAX;
    float highest = -FLT_MAX;
    int32_t winding = 0;
    for (uint32_t i = 0; i <= f->sorted.count; i++) {
        const layer *next = i < f->sorted.count ? &f->sorted.items[i] : NULL;
        float below = next ? gr_max(next->stretch.high, rim) : rim;
        assert(next || winding == 0 || rim > -FLT_MAX || f->visits >= MOST_VISITS);
        if (winding > 0 && below < above) {
            push_layer(f->arena, &f->solid, column, (gr_heights){below, above}, 0);
        }
        if (next) {
            above = gr_min(above, next->stretch.low);
            highest = gr_max(highest, next->stretch.high);
            winding += next->winding;
        }
    }
    return (gr_heights){rim > -FLT_MAX ? gr_min(above, rim) : above, highest};
}

static void touch_shell(filler *f, const gr_occluder_shell *s) {
    f->touched.layers.count = f->touched.columns.count = 0;
    for (uint32_t i = 0; i < s->corners.count; i += 3) {
        add_triangle(f, s->corners.items + i);
    }
}

// Levels of detail have much the same holes.
static void add_hole(filler *f, gr_aabb hole) {
    for (uint32_t i = 0; i < GR_MIN(f->grid.holes.count, GR_MAX_OCCLUDER_HOLES); i++) {
        gr_aabb known = f->grid.holes.items[i];
        if (gr_distance(known.min, hole.min) + gr_distance(known.max, hole.max) < 2.0f * COLUMN_WIDTH) {
            f->grid.holes.items[i] = gr_aabb_union(known, hole);
            return;
        }
    }
    gr_push(f->arena, &f->grid.holes, hole);
}

static void add_shell(filler *f, const gr_occluder_shell *s, gr_heights *spans) {
    touch_shell(f, s);
    uint32_t before = f->solid.layers.count;
    const uint32_t *columns = f->touched.columns.items;
    for (uint32_t i = 0; i < f->touched.columns.count; i++) {
        take_stack(f, &f->touched, columns[i]);
        spans[i] = sweep_column(f, columns[i], s->rim);
    }
    if (f->solid.layers.count > before) {
        f->grid.rim = gr_max(f->grid.rim, s->rim);
        for (uint32_t i = 0; i < s->holes.count; i++) {
            add_hole(f, s->holes.items[i]);
        }
        for (uint32_t i = 0; i < f->touched.columns.count; i++) {
            f->grid.outer[columns[i]] = gr_join_heights(f->grid.outer[columns[i]], spans[i]);
        }
    }
}

// Of the stretches in `sorted`, joined where they meet.
static gr_heights longest_stretch(const filler *f) {
    gr_heights longest = {0};
    gr_heights run = {FLT_MAX, FLT_MAX};
    for (uint32_t i = 0; i < f->sorted.count; i++) {
        gr_heights next = f->sorted.items[i].stretch;
        run = next.high >= run.low ? gr_join_heights(run, next) : next;
        longest = run.high - run.low > longest.high - longest.low ? run : longest;
    }
    return longest;
}

static void clear_columns(filler *f) {
    uint32_t count = f->grid.columns * f->grid.rows;
    f->grid.inner = gr_new(f->arena, gr_heights, count);
    f->grid.outer = gr_new(f->arena, gr_heights, count);
    f->grid.rim = -FLT_MAX;
    f->grid.holes = (gr_box_list){0};
    for (uint32_t i = 0; i < count; i++) {
        f->grid.inner[i] = (gr_heights){-FLT_MAX, FLT_MAX};
        f->grid.outer[i] = (gr_heights){FLT_MAX, -FLT_MAX};
    }
}

// Takes the shells that are open no higher than `highest_rim`. Returns the solid's volume, in columns.
static float fill(filler *f, const gr_shelled_mesh *mesh, float highest_rim) {
    clear_columns(f);
    uint32_t count = f->grid.columns * f->grid.rows;
    gr_heights *spans = gr_new(f->arena, gr_heights, count);
    gr_heights *inner = f->grid.inner;
    for (const gr_shells *l = mesh->levels; l < mesh->levels + mesh->level_count; l++) {
        f->visits = f->solid.layers.count = f->solid.columns.count = 0;
        for (const gr_occluder_shell *s = l->items; s < l->items + l->count; s++) {
            if (s->rim <= highest_rim) {
                add_shell(f, s, spans);
            }
        }
        for (uint32_t i = 0; i < count; i++) {
            gr_heights own = {0};
            if (f->solid.heads[i]) {
                take_stack(f, &f->solid, i);
                own = f->visits < MOST_VISITS ? longest_stretch(f) : own;
            }
            inner[i] = (gr_heights){gr_max(inner[i].low, own.low), gr_min(inner[i].high, own.high)};
        }
    }
    float volume = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        inner[i].low = gr_max(inner[i].low, f->grid.rim);
        volume += gr_max(inner[i].high - inner[i].low, 0.0f);
    }
    return volume;
}

static void lay_grid(float low, float high, float width, uint32_t *count, float *corner, float *step) {
    *count = (uint32_t)gr_clamp((high - low) / width, LEAST_COLUMNS, MOST_COLUMNS);
    *step = (high - low) / ((float)*count + 2.0f * INSET / UNITS);
    *corner = low + *step * INSET / UNITS;
}

static filler start_filler(gr_arena *arena, gr_aabb bounds, float width) {
    filler f = {.arena = arena, .grid.bounds = bounds};
    lay_grid(bounds.min.x, bounds.max.x, width, &f.grid.columns, &f.grid.corner.x, &f.grid.step.x);
    lay_grid(bounds.min.z, bounds.max.z, width, &f.grid.rows, &f.grid.corner.y, &f.grid.step.y);
    f.touched.heads = gr_new(arena, uint32_t, (size_t)f.grid.columns * f.grid.rows);
    f.solid.heads = gr_new(arena, uint32_t, (size_t)f.grid.columns * f.grid.rows);
    return f;
}

gr_aabb gr_box_of_columns(const gr_columns *grid, gr_column_rectangle r, gr_heights heights) {
    return (gr_aabb){
        {grid->corner.x + (float)r.x * grid->step.x, heights.low, grid->corner.y + (float)r.z * grid->step.y},
        {grid->corner.x + (float)r.end_x * grid->step.x, heights.high,
         grid->corner.y + (float)r.end_z * grid->step.y}};
}

static float volume_of(gr_aabb box) {
    gr_vec3 size = gr_aabb_size(box);
    return size.x * size.y * size.z;
}

// False if no shell is worth it.
static bool patch_shells(gr_arena *arena, const gr_shelled_mesh *mesh, float highest_rim) {
    bool any = false;
    for (const gr_shells *l = mesh->levels; l < mesh->levels + mesh->level_count; l++) {
        for (gr_occluder_shell *s = l->items; s < l->items + l->count; s++) {
            if (s->rim > highest_rim && volume_of(s->bounds) > LEAST_PATCHED * volume_of(mesh->bounds)) {
                gr_occluder_shell patched = *s;
                gr_patch_shell(arena, &patched, highest_rim);
                bool fits = patched.holes.count <= GR_MAX_OCCLUDER_HOLES;
                for (uint32_t i = 0; i < patched.holes.count; i++) {
                    fits &= volume_of(patched.holes.items[i]) < LARGEST_HOLE * volume_of(s->bounds);
                }
                *s = fits ? patched : *s;
                any |= fits;
            }
        }
    }
    return any;
}

// An open shell raises the bottom of all the others, and a patched one lets rays through them, so either is
// taken only where it adds much to the solid.
gr_columns gr_find_columns(gr_arena *arena, const gr_shelled_mesh *mesh) {
    const float thinnest = 0.005f;
    const float most = 0.75f;
    gr_aabb bounds = mesh->bounds;
    if (gr_smallest(gr_aabb_size(bounds)) < thinnest) {
        return (gr_columns){0};
    }
    filler f = start_filler(arena, bounds, COLUMN_WIDTH);
    float volume = fill(&f, mesh, gr_lerp(bounds.min.y, bounds.max.y, HIGHEST_RIM));
    gr_columns best = f.grid;
    float closed = best.rim > -FLT_MAX ? fill(&f, mesh, -FLT_MAX) : 0.0f;
    if (closed > most * volume) {
        best = f.grid;
        volume = closed;
    }
    float low_rim = gr_lerp(bounds.min.y, bounds.max.y, HIGHEST_PATCHED_RIM);
    float patched = patch_shells(arena, mesh, low_rim) ? fill(&f, mesh, low_rim) : 0.0f;
    bool is_better = (best.rim > low_rim ? patched : most * patched) > volume;
    return is_better && f.grid.holes.count <= GR_MAX_OCCLUDER_HOLES ? f.grid : best;
}

// Sheets

static const gr_occluder_shell *widest_open_shell(const gr_shells *shells) {
    const gr_occluder_shell *widest = NULL;
    float most = 0.0f;
    for (const gr_occluder_shell *s = shells->items; s < shells->items + shells->count; s++) {
        gr_vec3 size = gr_aabb_size(s->bounds);
        if (s->open_edges.count > 0 && gr_is_wide_as_ground(size) && size.x * size.z > most) {
            widest = s;
            most = size.x * size.z;
        }
    }
    return widest;
}

static void cover(filler *f, const gr_occluder_shell *s) {
    uint32_t count = f->grid.columns * f->grid.rows;
    f->visits = 0;
    touch_shell(f, s);
    uint32_t surface_layers = f->touched.layers.count;
    for (const gr_vec3 *ends = s->open_edges.items; ends < s->open_edges.items + s->open_edges.count;
         ends += 2) {
        add_triangle(f, (const gr_vec3[]){ends[0], ends[1], ends[1]});
    }
    for (uint32_t i = 0; i < count; i++) {
        int32_t winding = 0;
        bool is_whole = f->touched.heads[i] <= surface_layers && f->visits < MOST_VISITS;
        for (uint32_t link = f->touched.heads[i]; link; link = f->touched.layers.items[link - 1].next) {
            winding += f->touched.layers.items[link - 1].winding;
            f->grid.outer[i] = gr_join_heights(f->grid.outer[i], f->touched.layers.items[link - 1].stretch);
        }
        f->touched.heads[i] = 0;
        f->grid.inner[i] = is_whole && winding > 0 ? f->grid.inner[i] : (gr_heights){0};
    }
}

gr_columns gr_find_covered_columns(gr_arena *arena, const gr_shelled_mesh *mesh) {
    if (!gr_is_wide_as_ground(gr_aabb_size(mesh->bounds))) {
        return (gr_columns){0};
    }
    filler f = start_filler(arena, mesh->bounds, SHEET_COLUMN_WIDTH);
    clear_columns(&f);
    for (const gr_shells *l = mesh->levels; l < mesh->levels + mesh->level_count; l++) {
        const gr_occluder_shell *widest = widest_open_shell(l);
        if (!widest) {
            return (gr_columns){0};
        }
        cover(&f, widest);
    }
    return f.grid;
}
