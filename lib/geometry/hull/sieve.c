// Two passes, in the spirit of Akl and Toussaint (1978). Directions from the middle are divided into the
// cells of a cube map. The first pass keeps the farthest point in each cell, and those make an inner hull.
// That hull's gauge (how many times too far out a point is) is a convex function, so within a cell it is at
// most the blend of its values at the cell's corners. The second pass drops each point for which that blend
// is below 1.
//
// A dense, smooth surface still leaves very many. So the second pass also notes, in each cell of a finer map,
// the point that sticks out most and the farthest, which finds corners. With the inner hull's, those tell
// nearly all there is to know.
#include "geometry/hull/hull_stages.h"

#include "geometry/hull/polyhedron.h"

enum { CELLS = 10, CORNERS = CELLS + 1, CUBE_FACES = 6, ALL_CELLS = CUBE_FACES * CELLS * CELLS, FINER = 3 };
enum { MIDDLE_SAMPLES = 4096, WORTH_SIEVING = 8000, WORTH_THINNING = 20000 };

static const double SIEVE_MARGIN = 1e-5; // far above the rounding of the sieve's floats

// Where a direction meets the cube map, and how far out the point is.
typedef struct cube_place {
    uint32_t face, column, row;
    float u, v; // within the cell
    float reach;
} cube_place;

typedef struct sieve {
    const gr_vec3 *points;
    size_t count;
    gr_vec3 middle, rows[3]; // into the frame, but about the middle
    GR_ARRAY(size_t) inner;  // the vertices of the inner hull
    float gauges[CUBE_FACES][CORNERS][CORNERS];
} sieve;

static gr_vec3 from_middle(const sieve *s, size_t index) {
    gr_vec3 offset = gr_sub(s->points[index], s->middle);
    return gr_v3(gr_dot(offset, s->rows[0]), gr_dot(offset, s->rows[1]), gr_dot(offset, s->rows[2]));
}

static inline cube_place place_on_cube(gr_vec3 p) {
    const float wrapped[5] = {p.x, p.y, p.z, p.x, p.y};
    gr_vec3 size = gr_abs(p);
    float reach = gr_largest(size);
    uint32_t axis = (uint32_t)(size.x != reach) << (size.y != reach);
    float to_cells = 0.5f * CELLS / gr_max(reach, 1e-20f);
    float u = wrapped[axis + 1] * to_cells + 0.5f * CELLS;
    float v = wrapped[axis + 2] * to_cells + 0.5f * CELLS;
    int column = GR_MIN((int)u, CELLS - 1);
    int row = GR_MIN((int)v, CELLS - 1);
    return (cube_place){2 * axis + (wrapped[axis] < 0),
                        (uint32_t)column,
                        (uint32_t)row,
                        u - (float)column,
                        v - (float)row,
                        reach};
}

static sieve *start_sieve(gr_arena *arena, const gr_point_frame *frame, const gr_vec3 *points, size_t count) {
    sieve *s = gr_new(arena, sieve, 1);
    gr_dvec3 sum = {0};
    for (size_t i = 0; i < MIDDLE_SAMPLES; i++) {
        sum = gr_dadd(sum, gr_widen(points[i * count / MIDDLE_SAMPLES]));
    }
    s->points = points;
    s->count = count;
    s->middle = gr_narrow(gr_dscale(sum, 1.0 / MIDDLE_SAMPLES));
    for (int axis = 0; axis < 3; axis++) {
        s->rows[axis] = gr_narrow(gr_dscale(frame->axes[axis], 1.0 / frame->half[axis]));
    }
    return s;
}

// The point with the highest score in each of some cells.
typedef struct champions {
    float *scores; // 0 where there is none
    size_t *points;
    uint32_t cell_count;
} champions;

static champions start_contest(gr_arena *arena, uint32_t count) {
    return (champions){gr_new(arena, float, count), gr_new(arena, size_t, count), count};
}

static inline void compete(champions *best, uint32_t cell, size_t point, float score) {
    if (score > best->scores[cell]) {
        best->scores[cell] = score;
        best->points[cell] = point;
    }
}

// Moves the winners to the front of `points`, and returns how many there are.
static uint32_t end_contest(champions *best) {
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < best->cell_count; cell++) {
        if (best->scores[cell] > 0) {
            best->points[count++] = best->points[cell];
        }
    }
    return count;
}

static uint32_t cell_of(cube_place place) { return (place.face * CELLS + place.row) * CELLS + place.column; }

static void find_inner_points(gr_arena *arena, sieve *s) {
    champions farthest = start_contest(arena, ALL_CELLS);
    for (size_t i = 0; i < s->count; i++) {
        gr_vec3 p = from_middle(s, i);
        compete(&farthest, cell_of(place_on_cube(p)), i, gr_length_squared(p));
    }
    s->inner.count = end_contest(&farthest);
    s->inner.items = farthest.points;
}

static float gauge_at(const gr_vec3 *poles, uint32_t count, uint32_t face, int column, int row) {
    float direction[3];
    direction[face / 2] = face % 2 ? -1.0f : 1.0f;
    direction[(face / 2 + 1) % 3] = 2.0f * (float)column / CELLS - 1.0f;
    direction[(face / 2 + 2) % 3] = 2.0f * (float)row / CELLS - 1.0f;
    float gauge = 0;
    for (uint32_t i = 0; i < count; i++) {
        gauge = gr_max(gr_dot(poles[i], gr_v3(direction[0], direction[1], direction[2])), gauge);
    }
    return gauge;
}

// False if the inner hull is too lopsided to hold the middle well inside it.
static bool measure_gauges(gr_arena *arena, sieve *s) {
    const double least_clearance = 0.01;
    uint32_t count = s->inner.count;
    gr_vec3 *farthest = gr_new(arena, gr_vec3, count);
    gr_dvec3 *wide = gr_new(arena, gr_dvec3, count);
    for (uint32_t i = 0; i < count; i++) {
        farthest[i] = from_middle(s, s->inner.items[i]);
        wide[i] = gr_widen(farthest[i]);
    }
    if (count < 4 || gr_fit_point_frame(farthest, count).half[2] < least_clearance) {
        return false;
    }
    gr_polyhedron inner = gr_wrap_points(arena, wide, count, 0);
    gr_vec3 *poles = gr_new(arena, gr_vec3, inner.face_count);
    for (uint32_t i = 0; i < inner.face_count; i++) {
        if (inner.faces[i].offset < least_clearance) {
            return false;
        }
        poles[i] = gr_narrow(gr_dscale(inner.faces[i].normal, 1.0 / inner.faces[i].offset));
    }
    for (uint32_t face = 0; face < CUBE_FACES; face++) {
        for (int row = 0; row < CORNERS; row++) {
            for (int column = 0; column < CORNERS; column++) {
                s->gauges[face][row][column] = gauge_at(poles, inner.face_count, face, column, row);
            }
        }
    }
    return true;
}

static float gauge_of(const sieve *s, cube_place place) {
    const float *below = &s->gauges[place.face][place.row][place.column];
    const float *above = &s->gauges[place.face][place.row + 1][place.column];
    return place.reach *
           gr_lerp(gr_lerp(below[0], below[1], place.u), gr_lerp(above[0], above[1], place.u), place.v);
}

static uint32_t finer_cell_of(cube_place place) {
    uint32_t column = (uint32_t)gr_clamp(place.u * FINER, 0, FINER - 1);
    uint32_t row = (uint32_t)gr_clamp(place.v * FINER, 0, FINER - 1);
    return (cell_of(place) * FINER + row) * FINER + column;
}

gr_sieved_points gr_sieve_points(gr_arena *arena, const gr_point_frame *frame, const gr_vec3 *points,
                                 size_t count) {
    gr_sieved_points all = {points, count, count};
    if (count <= WORTH_SIEVING) {
        return all;
    }
    sieve *s = start_sieve(arena, frame, points, count);
    find_inner_points(arena, s);
    if (!measure_gauges(arena, s)) {
        return all;
    }
    // The thinner the points, the more the frame magnifies rounding.
    float inside = (float)(1.0 - SIEVE_MARGIN * frame->half[0] / GR_MIN(frame->half[1], frame->half[2]));
    champions outmost = start_contest(arena, 2 * FINER * FINER * ALL_CELLS);
    GR_ARRAY(gr_vec3) kept = {0};
    for (size_t i = 0; i < count; i++) {
        gr_vec3 p = from_middle(s, i);
        cube_place place = place_on_cube(p);
        float gauge = gauge_of(s, place);
        if (gauge >= inside) {
            gr_push(arena, &kept, points[i]);
            compete(&outmost, 2 * finer_cell_of(place), i, gauge);
            compete(&outmost, 2 * finer_cell_of(place) + 1, i, gr_length_squared(p));
        }
    }
    if (kept.count <= WORTH_THINNING) {
        return (gr_sieved_points){kept.items, kept.count, kept.count};
    }
    size_t telling = s->inner.count + end_contest(&outmost);
    gr_vec3 *ordered = gr_new(arena, gr_vec3, telling + kept.count);
    for (size_t i = 0; i < telling; i++) {
        ordered[i] = points[i < s->inner.count ? s->inner.items[i] : outmost.points[i - s->inner.count]];
    }
    memcpy(ordered + telling, kept.items, kept.count * sizeof *ordered);
    return (gr_sieved_points){ordered, telling + kept.count, telling};
}
