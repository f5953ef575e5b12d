// The exact hull is qhull's. This file spares it the two things that it is bad at: flat input, which it
// refuses, and a million inner points, which it carries from facet to facet.
//
// Inner points are sieved out in two passes, in the spirit of Akl and Toussaint (1978). Directions from the
// middle are divided into the cells of a cube map. The first pass keeps the farthest point in each cell,
// and those make an inner hull. That hull's gauge (how many times too far out a point is) is a convex
// function, so within a cell it is at most the blend of its values at the cell's corners. The second pass
// drops each point for which that blend is below 1.
#include "geometry/hull.h"
#include "geometry/point_frame.h"
#include "geometry/polyhedron.h"
#include "geometry/silhouette.h"

enum { CELLS = 12, CORNERS = CELLS + 1, CUBE_FACES = 6, WORTH_SIEVING = 10000 };

static const double flat_ratio = 2e-5;    // of thickness to length, below which points count as flat
static const double flat_roundings = 2;   // or of thickness to the spacing of floats
static const double thickening = 4;       // flat points become this many times that thick
static const double point_size = 1e-6;    // metres, for points that are all in one place
static const double sieve_margin = 1e-4;  // far above the rounding of the sieve's floats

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
    return (cube_place){2 * axis + (wrapped[axis] < 0), (uint32_t)column, (uint32_t)row,
                        u - (float)column, v - (float)row, reach};
}

static sieve *start_sieve(gr_arena *arena, const gr_point_frame *frame, const gr_vec3 *points, size_t count) {
    sieve *s = gr_new(arena, sieve, 1);
    gr_dvec3 sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum = gr_dadd(sum, gr_widen(points[i]));
    }
    s->points = points;
    s->count = count;
    s->middle = gr_narrow(gr_dscale(sum, 1.0 / (double)count));
    for (int axis = 0; axis < 3; axis++) {
        s->rows[axis] = gr_narrow(gr_dscale(frame->axes[axis], 1.0 / frame->half[axis]));
    }
    return s;
}

static uint32_t find_farthest_in_cells(gr_arena *arena, const sieve *s, gr_vec3 *farthest) {
    enum { ALL_CELLS = CUBE_FACES * CELLS * CELLS };
    float *squares = gr_new(arena, float, ALL_CELLS);
    for (size_t i = 0; i < s->count; i++) {
        gr_vec3 p = from_middle(s, i);
        cube_place place = place_on_cube(p);
        uint32_t cell = (place.face * CELLS + place.row) * CELLS + place.column;
        if (gr_length_squared(p) > squares[cell]) {
            squares[cell] = gr_length_squared(p);
            farthest[cell] = p;
        }
    }
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < ALL_CELLS; cell++) {
        if (squares[cell] > 0) {
            farthest[count++] = farthest[cell];
        }
    }
    return count;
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
    gr_vec3 *farthest = gr_new(arena, gr_vec3, CUBE_FACES * CELLS * CELLS);
    uint32_t count = find_farthest_in_cells(arena, s, farthest);
    if (count < 4 || gr_fit_point_frame(farthest, count).half[2] < least_clearance) {
        return false;
    }
    gr_dvec3 *wide = gr_new(arena, gr_dvec3, count);
    for (uint32_t i = 0; i < count; i++) {
        wide[i] = gr_widen(farthest[i]);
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

// Leaves the points that may be on the hull.
static const gr_vec3 *sieve_points(gr_arena *arena, const gr_point_frame *frame, const gr_vec3 *points,
                                   size_t *count) {
    sieve *s = start_sieve(arena, frame, points, *count);
    if (!measure_gauges(arena, s)) {
        return points;
    }
    // The thinner the points, the more the frame magnifies rounding.
    float inside = (float)(1.0 - sieve_margin * frame->half[0] / GR_MIN(frame->half[1], frame->half[2]));
    GR_ARRAY(gr_vec3) kept = {0};
    for (size_t i = 0; i < s->count; i++) {
        cube_place place = place_on_cube(from_middle(s, i));
        const float *below = &s->gauges[place.face][place.row][place.column];
        const float *above = &s->gauges[place.face][place.row + 1][place.column];
        float gauge = gr_lerp(gr_lerp(below[0], below[1], place.u), gr_lerp(above[0], above[1], place.u), place.v);
        if (gauge * place.reach >= inside) {
            gr_push(arena, &kept, points[i]);
        }
    }
    *count = kept.count;
    return kept.items;
}

// The corners of a thin prism around flat points. Its frame has been given a volume.
static const gr_vec3 *thicken(gr_arena *arena, const gr_point_frame *frame, bool is_line, const gr_vec3 *points,
                              size_t *count) {
    gr_silhouette_point square[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    gr_silhouette outline = {square, GR_COUNT(square)};
    if (!is_line) {
        outline = gr_find_silhouette(arena, points, *count, frame->center,
                                     gr_dscale(frame->axes[0], 1.0 / frame->half[0]),
                                     gr_dscale(frame->axes[1], 1.0 / frame->half[1]));
    }
    *count = 2 * outline.count;
    gr_vec3 *prism = gr_new(arena, gr_vec3, *count);
    for (size_t i = 0; i < *count; i++) {
        gr_dvec3 corner = {outline.points[i / 2].x, outline.points[i / 2].y, i % 2 ? 1.0 : -1.0};
        prism[i] = gr_narrow(gr_out_of_frame(frame, corner));
    }
    return prism;
}

static const gr_vec3 *choose_candidates(gr_arena *arena, gr_point_frame *frame, const gr_vec3 *points,
                                        size_t *count) {
    double length = frame->half[0] > 0 ? frame->half[0] : point_size;
    double flat = GR_MAX(flat_ratio * length, flat_roundings * gr_frame_rounding(frame));
    if (frame->half[2] > flat && frame->half[1] > flat) {
        return *count < WORTH_SIEVING ? points : sieve_points(arena, frame, points, count);
    }
    bool is_line = frame->half[1] <= thickening * flat;
    for (int axis = 0; axis < 3; axis++) {
        frame->half[axis] = GR_MAX(frame->half[axis], thickening * flat);
    }
    return thicken(arena, frame, is_line, points, count);
}

gr_polytope gr_exact_hull(gr_arena *arena, const gr_vec3 *points, size_t count) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_point_frame frame = gr_fit_point_frame(points, count);
    points = choose_candidates(scratch, &frame, points, &count);
    gr_dvec3 *framed = gr_new(scratch, gr_dvec3, count);
    for (size_t i = 0; i < count; i++) {
        framed[i] = gr_into_frame(&frame, points[i]);
    }
    gr_polyhedron shape = gr_wrap_points(scratch, framed, count, 0);

    gr_polytope exact = {.vertices = gr_new(arena, gr_vec3, shape.vertex_count),
                         .indices = gr_new(arena, uint32_t, 3 * (shape.corner_count - 2 * shape.face_count)),
                         .vertex_count = shape.vertex_count,
                         .volume = shape.volume * gr_frame_volume_scale(&frame)};
    for (uint32_t i = 0; i < shape.vertex_count; i++) {
        exact.vertices[i] = points[shape.sources[i]];
    }
    for (uint32_t face = 0; face < shape.face_count; face++) {
        const gr_polyhedron_corner *corners = &shape.corners[shape.faces[face].first];
        for (uint32_t i = 2; i < shape.faces[face].count; i++) {
            uint32_t *triangle = &exact.indices[3 * exact.triangle_count++];
            triangle[0] = corners[0].vertex;
            triangle[1] = corners[i - 1].vertex;
            triangle[2] = corners[i].vertex;
        }
    }
    gr_arena_destroy(scratch);
    return exact;
}
