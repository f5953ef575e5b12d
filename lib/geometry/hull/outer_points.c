#include "geometry/hull/outer_points.h"

#include "geometry/hull/hull_stages.h"
#include "geometry/hull/silhouette.h"

enum { FRAME_SAMPLES = 20000 };

static const double FLAT_RATIO = 2e-5;  // of thickness to length, below which points count as flat
static const double FLAT_ROUNDINGS = 2; // or of thickness to the spacing of floats
static const double THICKENING = 4;     // flat points become this many times that thick
static const double MIN_SIZE = 1e-6;    // metres; smaller points get the thickness that this would

// The corners of a thin prism around flat points. Its frame has been given a volume.
static const gr_vec3 *thicken(gr_arena *arena, const gr_point_frame *frame, bool is_line,
                              const gr_vec3 *points, size_t *count) {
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

static double flat_limit(const gr_point_frame *frame) {
    double length = GR_MAX(frame->half[0], MIN_SIZE);
    return GR_MAX(FLAT_RATIO * length, FLAT_ROUNDINGS * gr_frame_rounding(frame));
}

static bool is_flat(const gr_point_frame *frame) {
    return GR_MIN(frame->half[1], frame->half[2]) <= flat_limit(frame);
}

// A sample gives a good enough frame to sieve by, unless it happens to be flat.
static gr_point_frame rough_frame(gr_arena *arena, const gr_vec3 *points, size_t count) {
    if (count > 2 * FRAME_SAMPLES) {
        gr_vec3 *samples = gr_new(arena, gr_vec3, FRAME_SAMPLES);
        for (uint64_t i = 0; i < FRAME_SAMPLES; i++) {
            samples[i] = points[i * count / FRAME_SAMPLES];
        }
        gr_point_frame frame = gr_fit_point_frame(samples, FRAME_SAMPLES);
        if (!is_flat(&frame)) {
            return frame;
        }
    }
    return gr_fit_point_frame(points, count);
}

static gr_sieved_points choose_points(gr_arena *arena, const gr_vec3 *points, size_t count) {
    gr_point_frame frame = rough_frame(arena, points, count);
    if (!is_flat(&frame)) {
        return gr_sieve_points(arena, &frame, points, count);
    }
    double least = THICKENING * flat_limit(&frame);
    bool is_line = frame.half[1] <= least;
    for (int axis = 0; axis < 3; axis++) {
        frame.half[axis] = GR_MAX(frame.half[axis], least);
    }
    points = thicken(arena, &frame, is_line, points, &count);
    return (gr_sieved_points){points, count, count};
}

gr_outer_points gr_find_outer_points(gr_arena *arena, const gr_vec3 *points, size_t count) {
    gr_sieved_points chosen = choose_points(arena, points, count);
    gr_point_frame frame = gr_fit_point_frame(chosen.points, chosen.count);
    gr_dvec3 *framed = gr_new(arena, gr_dvec3, chosen.count);
    for (size_t i = 0; i < chosen.count; i++) {
        framed[i] = gr_into_frame(&frame, chosen.points[i]);
    }
    return (gr_outer_points){chosen.points, framed, chosen.count, chosen.telling, frame};
}

static const uint32_t *choose_outstanding(gr_arena *arena, const gr_outer_points *outer, uint32_t *count) {
    gr_polyhedron rough;
    if (outer->telling > *count &&
        gr_wrap_roughly(arena, outer->framed, (uint32_t)outer->telling, *count + 4, 0, &rough)) {
        *count = rough.vertex_count;
        return rough.sources;
    }
    return gr_outstanding_points(arena, outer->framed, outer->telling, count);
}

gr_polyhedron gr_wrap_outstanding(gr_arena *arena, const gr_outer_points *outer, uint32_t most,
                                  double flatness) {
    const uint32_t *chosen = choose_outstanding(arena, outer, &most);
    gr_dvec3 *points = gr_new(arena, gr_dvec3, most);
    for (uint32_t i = 0; i < most; i++) {
        points[i] = outer->framed[chosen[i]];
    }
    gr_polyhedron shape = gr_wrap_points(arena, points, most, flatness);
    for (uint32_t i = 0; i < shape.vertex_count; i++) {
        shape.sources[i] = chosen[shape.sources[i]];
    }
    return shape;
}
