// Finds the points of a soup that are in the same place.
#include "rig/segment/segment.h"

#include "base/random.h"

static const float WELD_DISTANCE = 1e-5f; // of the model's size
// Cells are so much wider than the tolerance that most points need look in only their own.
static const double CELL_TOLERANCES = 16.0;
static const double FARTHEST_CELL = 1e15;

typedef struct grid {
    const gr_soup *soup;
    uint32_t *slots; // a point's index plus one
    size_t mask;
    float tolerance;
    double cells_per_metre;
} grid;

typedef struct cell {
    int64_t x, y, z;
} cell;

static int64_t cell_along(const grid *g, float offset, float shift) {
    double place = ((double)offset + (double)shift) * g->cells_per_metre;
    // The bias makes the cast round down, and keeps the middle plane off the cells' walls.
    return fabs(place) < FARTHEST_CELL ? (int64_t)(place + (FARTHEST_CELL + 0.5)) : 0;
}

static cell cell_of(const grid *g, gr_vec3 point, float shift) {
    gr_vec3 offset = gr_sub(point, g->soup->center);
    return (cell){cell_along(g, offset.x, shift), cell_along(g, offset.y, shift),
                  cell_along(g, offset.z, shift)};
}

// The slot of a point near this one among the cell's, or else the free slot after them.
static uint32_t *probe(const grid *g, cell c, gr_vec3 point) {
    uint64_t key = (uint64_t)c.x * 0x9e3779b97f4a7c15u + (uint64_t)c.y * 0xc2b2ae3d27d4eb4fu + (uint64_t)c.z;
    size_t slot = gr_mix_bits(key) & g->mask;
    while (g->slots[slot] &&
           gr_largest(gr_abs(gr_sub(g->soup->points[g->slots[slot] - 1], point))) > g->tolerance) {
        slot = (slot + 1) & g->mask;
    }
    return &g->slots[slot];
}

static uint32_t weld_point(const grid *g, uint32_t index) {
    gr_vec3 point = g->soup->points[index];
    cell low = cell_of(g, point, -g->tolerance);
    cell high = cell_of(g, point, g->tolerance);
    for (int64_t x = low.x; x <= GR_MIN(high.x, low.x + 1); x++) {
        for (int64_t y = low.y; y <= GR_MIN(high.y, low.y + 1); y++) {
            for (int64_t z = low.z; z <= GR_MIN(high.z, low.z + 1); z++) {
                uint32_t found = *probe(g, (cell){x, y, z}, point);
                if (found) {
                    return found - 1;
                }
            }
        }
    }
    *probe(g, cell_of(g, point, 0.0f), point) = index + 1;
    return index;
}

uint32_t *gr_weld_soup(gr_arena *arena, const gr_soup *soup) {
    size_t capacity = 16;
    while (capacity < 2 * (size_t)soup->point_count) {
        capacity *= 2;
    }
    float rounding = 2.0f * FLT_EPSILON * gr_largest(gr_abs(soup->center));
    grid g = {.soup = soup,
              .slots = gr_new(arena, uint32_t, capacity),
              .mask = capacity - 1,
              .tolerance = gr_max(gr_max(WELD_DISTANCE * soup->size, rounding), FLT_MIN)};
    g.cells_per_metre = 1.0 / (CELL_TOLERANCES * (double)g.tolerance);

    uint32_t *welded = gr_new(arena, uint32_t, soup->point_count);
    for (uint32_t i = 0; i < soup->point_count; i++) {
        welded[i] = weld_point(&g, i);
    }
    gr_arena_release(arena, g.slots, capacity, sizeof *g.slots);
    return welded;
}
