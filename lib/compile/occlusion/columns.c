// Finds where a mesh is solid, in upright columns.
//
// A shell is a connected set of triangles. If each of its edges is run as often one way as the other, it is
// closed, and a ray from outside to a point that it winds around must cross a triangle from the front. So
// such a point is hidden, however small the holes of other shells. In a column, the winding number is the
// same all through a stretch that no triangle touches, and is counted along the middle line with exact
// integers.
//
// Buildings often have no floor. A shell whose open edges are all low is closed to a ray that stays above
// them.
#include "base/sets.h"
#include "compile/occlusion/stages.h"
#include "geometry/mesh/vertex_numbers.h"

#include <stdlib.h>

static const float COLUMN_WIDTH = 0.15f;
static const float HIGHEST_RIM = 0.15f; // of the height

enum { LEAST_COLUMNS = 16, MOST_COLUMNS = 256, MOST_VISITS = 1 << 23 };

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

typedef struct shell {
    GR_ARRAY(uint32_t) triangles;
    float rim; // its highest open edge, or -FLT_MAX
} shell;

typedef struct level {
    const gr_vec3 *corners;
    shell *shells;
    uint32_t shell_count;
} level;

typedef struct filler {
    gr_arena *arena;
    gr_columns grid;
    stacks touched, solid;
    layer_array sorted;
    uint64_t visits;
} filler;

// Shells

typedef struct edge {
    uint32_t low, high, corner;
    int32_t way;
} edge;

static int by_ends(const void *left, const void *right) {
    const edge *a = left;
    const edge *b = right;
    return a->low != b->low ? GR_ORDER(a->low, b->low) : GR_ORDER(a->high, b->high);
}

static uint32_t next_corner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

static level find_shells(gr_arena *arena, const gr_vec3 *corners, uint32_t count) {
    uint32_t *order = gr_make_sets(arena, count);
    gr_vertex_numbers numbers =
        gr_number_vertices(arena, &(gr_vertex_stream){corners, 3}, 1, count, order, count);
    uint32_t *sets = gr_make_sets(arena, numbers.count);
    edge *edges = gr_new(arena, edge, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = numbers.of[i];
        uint32_t b = numbers.of[next_corner(i)];
        edges[i] = (edge){GR_MIN(a, b), GR_MAX(a, b), i, GR_ORDER(a, b)};
        gr_join_sets(sets, a, b);
    }
    shell *shells = gr_new(arena, shell, numbers.count);
    for (uint32_t i = 0; i < count; i += 3) {
        shell *own = &shells[gr_set_of(sets, numbers.of[i])];
        own->rim = -FLT_MAX;
        gr_push(arena, &own->triangles, i);
    }
    qsort(edges, count, sizeof *edges, by_ends);
    int32_t balance = 0;
    for (uint32_t i = 0; i < count; i++) {
        balance += edges[i].way;
        if (balance != 0 && (i + 1 == count || by_ends(&edges[i], &edges[i + 1]) != 0)) {
            shell *own = &shells[gr_set_of(sets, edges[i].low)];
            own->rim =
                gr_max(own->rim, gr_max(corners[edges[i].corner].y, corners[next_corner(edges[i].corner)].y));
            balance = 0;
        }
    }
    return (level){corners, shells, numbers.count};
}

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

static gr_heights joined(gr_heights a, gr_heights b) {
    return (gr_heights){gr_min(a.low, b.low), gr_max(a.high, b.high)};
}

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

static void add_shell(filler *f, const gr_vec3 *corners, const shell *s, gr_heights *spans) {
    f->touched.layers.count = f->touched.columns.count = 0;
    for (uint32_t i = 0; i < s->triangles.count; i++) {
        add_triangle(f, corners + s->triangles.items[i]);
    }
    uint32_t before = f->solid.layers.count;
    const uint32_t *columns = f->touched.columns.items;
    for (uint32_t i = 0; i < f->touched.columns.count; i++) {
        take_stack(f, &f->touched, columns[i]);
        spans[i] = sweep_column(f, columns[i], s->rim);
    }
    if (f->solid.layers.count > before) {
        f->grid.rim = gr_max(f->grid.rim, s->rim);
        for (uint32_t i = 0; i < f->touched.columns.count; i++) {
            f->grid.outer[columns[i]] = joined(f->grid.outer[columns[i]], spans[i]);
        }
    }
}

// Of the stretches in `sorted`, joined where they meet.
static gr_heights longest_stretch(const filler *f) {
    gr_heights longest = {0};
    gr_heights run = {FLT_MAX, FLT_MAX};
    for (uint32_t i = 0; i < f->sorted.count; i++) {
        gr_heights next = f->sorted.items[i].stretch;
        run = next.high >= run.low ? joined(run, next) : next;
        longest = run.high - run.low > longest.high - longest.low ? run : longest;
    }
    return longest;
}

// Takes the shells that are open no higher than `highest_rim`. Returns the solid's volume, in columns.
static float fill(filler *f, const level *levels, uint32_t level_count, float highest_rim) {
    uint32_t count = f->grid.columns * f->grid.rows;
    gr_heights *spans = gr_new(f->arena, gr_heights, count);
    gr_heights *inner = f->grid.inner = gr_new(f->arena, gr_heights, count);
    f->grid.outer = gr_new(f->arena, gr_heights, count);
    f->grid.rim = -FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        inner[i] = (gr_heights){-FLT_MAX, FLT_MAX};
        f->grid.outer[i] = (gr_heights){FLT_MAX, -FLT_MAX};
    }
    for (const level *l = levels; l < levels + level_count; l++) {
        f->visits = f->solid.layers.count = f->solid.columns.count = 0;
        for (const shell *s = l->shells; s < l->shells + l->shell_count; s++) {
            if (s->triangles.count > 0 && s->rim <= highest_rim) {
                add_shell(f, l->corners, s, spans);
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

static void lay_grid(float low, float high, uint32_t *count, float *corner, float *step) {
    *count = (uint32_t)gr_clamp((high - low) / COLUMN_WIDTH, LEAST_COLUMNS, MOST_COLUMNS);
    *step = (high - low) / ((float)*count + 2.0f * INSET / UNITS);
    *corner = low + *step * INSET / UNITS;
}

gr_columns gr_find_columns(gr_arena *arena, const gr_occluder_shape *shape) {
    const float thinnest = 0.005f;
    filler f = {.arena = arena, .grid.bounds = gr_aabb_empty()};
    level *levels = gr_new(arena, level, shape->level_count);
    bool mirrored = gr_mat3_determinant(shape->axes) < 0.0f;
    for (uint32_t l = 0; l < shape->level_count; l++) {
        const gr_soup *soup = &shape->levels[l];
        if (soup->count == 0) {
            return (gr_columns){0};
        }
        gr_vec3 *corners = gr_new(arena, gr_vec3, soup->count);
        for (uint32_t i = 0; i < soup->count; i++) {
            // Adding zero makes the two zeros one.
            corners[i] = gr_add(gr_mat3_apply(shape->axes, soup->items[mirrored ? soup->count - 1 - i : i]),
                                gr_splat(0.0f));
            f.grid.bounds = gr_aabb_add(f.grid.bounds, corners[i]);
        }
        levels[l] = find_shells(arena, corners, soup->count);
    }
    gr_aabb bounds = f.grid.bounds;
    if (gr_smallest(gr_aabb_size(bounds)) < thinnest) {
        return (gr_columns){0};
    }
    lay_grid(bounds.min.x, bounds.max.x, &f.grid.columns, &f.grid.corner.x, &f.grid.step.x);
    lay_grid(bounds.min.z, bounds.max.z, &f.grid.rows, &f.grid.corner.y, &f.grid.step.y);
    f.touched.heads = gr_new(arena, uint32_t, (size_t)f.grid.columns * f.grid.rows);
    f.solid.heads = gr_new(arena, uint32_t, (size_t)f.grid.columns * f.grid.rows);

    // An open shell raises the bottom of all the others, so it is taken only where it is most of the solid.
    float with_open = fill(&f, levels, shape->level_count, gr_lerp(bounds.min.y, bounds.max.y, HIGHEST_RIM));
    gr_columns open = f.grid;
    bool is_needless =
        open.rim > -FLT_MAX && fill(&f, levels, shape->level_count, -FLT_MAX) > 0.75f * with_open;
    return is_needless ? f.grid : open;
}
