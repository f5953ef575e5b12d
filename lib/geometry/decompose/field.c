// How far a point lies outside the model. Each cell keeps its nearest point of the surface, so
// a wall far thinner than a cell is measured where it stands.
#include "geometry/decompose/stages.h"

// A triangle's stray is found to within this many cells, or this share.
static const float PRECISION = 0.2f;
static const float RELATIVE_PRECISION = 0.1f;

// Samples are a cell apart, so the nearest is up to about half a cell beside the foot of the perpendicular.
static const float BESIDE_SQUARED = 0.25f;

// Whatever cannot be reached from a corner of the grid is inside. So a crack narrower than a cell lets
// nothing in, and neither winding nor crossing faces matter.
static void flood_outside(gr_arena *arena, gr_cell_grid *grid) {
    uint32_t *waiting = gr_arena_allocate_raw(arena, grid->count, sizeof *waiting);
    uint32_t count = 0;
    waiting[count++] = 0;
    grid->kinds[0] = GR_CELL_OUTSIDE;
    while (count) {
        uint32_t cell = waiting[--count];
        for (uint32_t side = 0; side < 6; side++) {
            // A step off one side of the grid comes in at the other, which is outside too.
            uint32_t next = side & 1 ? cell + grid->stride[side / 2] : cell - grid->stride[side / 2];
            if (next < grid->count && grid->kinds[next] == GR_CELL_INSIDE) {
                grid->kinds[next] = GR_CELL_OUTSIDE;
                waiting[count++] = next;
            }
        }
    }
}

// A surface cell holds the corners that it shares with the inside, so that no cut leaves a gap there.
static void reach_inside(gr_cell_grid *grid, uint32_t cell) {
    gr_cell_sample *sample = &grid->samples.items[grid->nearest[cell]];
    for (uint32_t side = 0; side < 6; side++) {
        uint32_t axis = side / 2;
        if (grid->kinds[side & 1 ? cell + grid->stride[axis] : cell - grid->stride[axis]] != GR_CELL_INSIDE) {
            continue;
        }
        for (uint32_t corner = 0; corner < 8; corner++) {
            if ((corner >> axis & 1) == (side & 1)) {
                sample->extremes[corner] = gr_add(gr_cell_corner(grid, cell), gr_corner_offset(corner));
            }
        }
    }
}

// One pass of a vector distance transform (Danielsson, 1980): each empty cell is offered the samples of the
// three neighbours that come before it.
static void sweep(gr_cell_grid *grid, const gr_vec3 *sites, float *squares, bool backward) {
    for (uint32_t row = 0; row < grid->size[1] * grid->size[2]; row++) {
        uint32_t first = backward ? grid->count - 1 - row * grid->size[0] : row * grid->size[0];
        gr_vec3 center = gr_add(gr_cell_corner(grid, first), gr_splat(0.5f));
        for (uint32_t x = 0; x < grid->size[0]; x++) {
            uint32_t cell = backward ? first - x : first + x;
            for (int axis = 0; axis < 3 && grid->kinds[cell] != GR_CELL_SURFACE; axis++) {
                uint32_t before = backward ? cell + grid->stride[axis] : cell - grid->stride[axis];
                uint32_t offered = grid->nearest[before < grid->count ? before : cell];
                float square = gr_length_squared(gr_sub(sites[offered], center));
                grid->nearest[cell] = square < squares[cell] ? offered : grid->nearest[cell];
                squares[cell] = gr_min(square, squares[cell]);
            }
            center.x += backward ? -1.0f : 1.0f;
        }
    }
}

void gr_fill_cell_grid(gr_arena *arena, gr_cell_grid *grid) {
    gr_arena *scratch = gr_arena_scratch(arena);
    flood_outside(scratch, grid);
    gr_vec3 *sites = gr_new(scratch, gr_vec3, grid->samples.count);
    float *squares = gr_arena_allocate_raw(scratch, grid->count, sizeof *squares);
    for (uint32_t cell = 0; cell < grid->count; cell++) {
        squares[cell] = FLT_MAX;
        if (grid->kinds[cell] == GR_CELL_SURFACE) {
            sites[grid->nearest[cell]] = gr_cell_place(grid, cell);
            reach_inside(grid, cell);
        }
    }
    for (int pass = 0; pass < 3; pass++) {
        sweep(grid, sites, squares, pass & 1);
    }
    gr_arena_destroy(scratch);
}

void gr_mark_hollows(gr_arena *arena, gr_cell_grid *grid) {
    uint8_t *walled = gr_new(arena, uint8_t, grid->count); // a bit for each side
    for (uint32_t side = 0; side < 6; side++) {
        uint32_t stride = grid->stride[side / 2];
        uint32_t length = grid->size[side / 2];
        for (uint32_t line = 0; line < grid->count / length; line++) {
            uint32_t first = line / stride * stride * length + line % stride;
            uint8_t met = 0;
            for (uint32_t i = 0; i < length; i++) {
                uint32_t cell = first + (side & 1 ? i : length - 1 - i) * stride;
                met |= (uint8_t)((grid->kinds[cell] == GR_CELL_SURFACE) << side);
                walled[cell] |= met;
            }
        }
    }
    for (uint32_t cell = 0; cell < grid->count; cell++) {
        if (grid->kinds[cell] == GR_CELL_OUTSIDE && __builtin_popcount(walled[cell]) >= 5) {
            grid->kinds[cell] = GR_CELL_HOLLOW;
        }
    }
}

// The cell that holds a point, kept `spare` cells from the grid's high sides.
static uint32_t cell_at(const gr_cell_grid *grid, gr_vec3 point, uint32_t spare) {
    uint32_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        float last = (float)(grid->size[axis] - 1 - spare);
        cell += (uint32_t)gr_clamp(gr_component(point, axis), 0.0f, last) * grid->stride[axis];
    }
    return cell;
}

static float square_to_sample(const gr_cell_grid *grid, uint32_t cell, gr_vec3 point) {
    return gr_length_squared(gr_sub(grid->samples.items[grid->nearest[cell]].site, point));
}

// Negative deep inside. The cell's own sample gives a bound, and its neighbours' are worth a look only if
// that passes `known`.
static float distance_outside(const gr_cell_grid *grid, gr_vec3 point, float known) {
    uint32_t cell = cell_at(grid, point, 0);
    float square = square_to_sample(grid, cell, point);
    if (grid->kinds[cell] != GR_CELL_OUTSIDE) {
        return grid->kinds[cell] == GR_CELL_INSIDE ? gr_min(1.0f - sqrtf(square), 0.0f) : 0.0f;
    }
    if (square - BESIDE_SQUARED > known * known) {
        uint32_t lowest = cell_at(grid, gr_sub(point, gr_splat(0.5f)), 1);
        for (uint32_t i = 0; i < 8; i++) {
            uint32_t near = lowest + (i & 1) + (i >> 1 & 1) * grid->stride[1] + (i >> 2) * grid->stride[2];
            square = gr_min(square, square_to_sample(grid, near, point));
        }
    }
    return sqrtf(gr_max(square - BESIDE_SQUARED, 0.0f));
}

// Branch and bound: no point is farther from the model than the centre is, plus its distance from the centre.
float gr_triangle_stray(const gr_cell_grid *grid, const gr_vec3 corners[3], float known, float enough) {
    gr_vec3 center = gr_scale(gr_add(gr_add(corners[0], corners[1]), corners[2]), 1.0f / 3.0f);
    float distance = distance_outside(grid, center, known);
    known = gr_max(known, distance);
    // The corner that is farthest from the centre ends the longest edge, and the nearest faces it.
    float squares[3];
    uint32_t apex = 0;
    for (uint32_t i = 0; i < 3; i++) {
        squares[i] = gr_length_squared(gr_sub(corners[i], center));
        apex = squares[i] < squares[apex] ? i : apex;
    }
    float radius = sqrtf(gr_max(squares[0], gr_max(squares[1], squares[2])));
    if (known > enough || distance + radius <= known + gr_max(PRECISION, RELATIVE_PRECISION * known)) {
        return known;
    }
    gr_vec3 from = corners[(apex + 1) % 3];
    gr_vec3 to = corners[(apex + 2) % 3];
    gr_vec3 middle = gr_lerp3(from, to, 0.5f);
    known = gr_triangle_stray(grid, (gr_vec3[]){corners[apex], from, middle}, known, enough);
    return known > enough ? known
                          : gr_triangle_stray(grid, (gr_vec3[]){corners[apex], middle, to}, known, enough);
}
