// The contour: one closed curve along the middle of the belt.
//
// It starts as the convex hull of the side view, which any track has, whether it is a ribbon, loose links or
// only the half that a camera sees. Then each station moves inward to the mean depth of the surface that
// faces in or out there. Weighing by that surface makes plates count for much and teeth and pins for little,
// and it finds a sagging run. Where a run is missing, the hull goes round the wheels.
#include "rig/cut/stages.h"

#include <stdlib.h>

enum { COLUMNS = 1024, PROBES = 7 };

// In stations: the reach of a loop's directions, and the width over which unknown relief is averaged.
enum { WIDE_REACH = GR_STATIONS / 64, FINE_REACH = GR_STATIONS / 256, ROUGH_WINDOW = GR_STATIONS / 32 };

// A corner is too sharp if the directions either side of it have a smaller dot product than this.
enum { CORNER_REACH = GR_STATIONS / 160, ROUNDING_WINDOW = GR_STATIONS / 56 };
static const float SHARP_CORNER = 0.5f;

enum { WHEEL_SIDES = 48, COARSE_STRIDE = 8, LONGEST_CORNER = GR_STATIONS / 4 };

// A made-up run keeps this share of the length beneath the body's top. What is lower than the run by the
// second share, of the height, is a beam within the loop.
static const float BENEATH_ROOF = 0.005f;
static const float DEEPEST_DUCK = 0.25f;

// A loop that encloses less than this share of its length squared is only a line.
static const float MIN_AREA = 0.002f;

// The lowest and highest point in each narrow column of the side view: all that a hull needs, ready sorted.
typedef struct skyline {
    float start, scale;
    gr_vec2 low[COLUMNS], high[COLUMNS];
    bool used[COLUMNS];
} skyline;

static void add_to_skyline(skyline *line, gr_vec2 point) {
    uint32_t column = (uint32_t)gr_clamp((point.x - line->start) * line->scale, 0.0f, COLUMNS - 1.0f);
    if (!line->used[column] || point.y < line->low[column].y) {
        line->low[column] = point;
    }
    if (!line->used[column] || point.y > line->high[column].y) {
        line->high[column] = point;
    }
    line->used[column] = true;
}

// Andrew's monotone chain (1979).
static gr_outline hull_of(gr_arena *arena, const skyline *line) {
    gr_outline hull = {gr_new(arena, gr_vec2, (size_t)2 * COLUMNS), 0};
    for (int half = 0; half < 2; half++) {
        uint32_t base = hull.count;
        for (uint32_t i = 0; i < COLUMNS; i++) {
            uint32_t column = half ? COLUMNS - 1 - i : i;
            if (!line->used[column]) {
                continue;
            }
            gr_vec2 point = half ? line->high[column] : line->low[column];
            for (; hull.count >= base + 2; hull.count--) {
                gr_vec2 last = hull.points[hull.count - 1];
                if (gr_cross2(gr_sub2(last, hull.points[hull.count - 2]), gr_sub2(point, last)) > 0.0f) {
                    break;
                }
            }
            hull.points[hull.count++] = point;
        }
    }
    return hull;
}

static float polygon_area(gr_outline polygon) {
    float twice = 0.0f;
    for (uint32_t i = 2; i < polygon.count; i++) {
        twice += gr_cross2(gr_sub2(polygon.points[i - 1], polygon.points[0]),
                           gr_sub2(polygon.points[i], polygon.points[0]));
    }
    return 0.5f * twice;
}

static skyline *empty_skyline(const gr_cutting *cutting) {
    const gr_cut_input *input = cutting->input;
    float start = cutting->bounds.min.z;
    float end = cutting->bounds.max.z;
    for (uint32_t i = 0; i < input->wheel_count; i++) {
        start = gr_min(start, input->wheels[i].center.z - 1.5f * input->wheels[i].radius);
        end = gr_max(end, input->wheels[i].center.z + 1.5f * input->wheels[i].radius);
    }
    skyline *line = gr_new(cutting->scratch, skyline, 1);
    line->start = start;
    line->scale = COLUMNS / (end - start);
    return line;
}

static gr_vec2 on_rim(const gr_wheel *wheel, int side, float belt) {
    float angle = 2.0f * GR_PI * (float)side / WHEEL_SIDES;
    return gr_add_scaled2(gr_to_side_view(wheel->center), gr_v2(gr_cos(angle), gr_sin(angle)),
                          wheel->radius + belt);
}

static skyline *skyline_of_source(const gr_cutting *cutting) {
    const gr_cut_input *input = cutting->input;
    skyline *line = empty_skyline(cutting);
    for (uint32_t i = 0; i < input->source.triangle_count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            add_to_skyline(line, gr_to_side_view(input->source.triangles[i].corners[corner]));
        }
    }
    for (uint32_t i = 0; cutting->strip && i < input->wheel_count * WHEEL_SIDES; i++) {
        add_to_skyline(line, on_rim(&input->wheels[i / WHEEL_SIDES], (int)(i % WHEEL_SIDES), 0.0f));
    }
    return line;
}

gr_outline gr_hull_of_source(const gr_cutting *cutting) {
    gr_outline hull = hull_of(cutting->scratch, skyline_of_source(cutting));
    return polygon_area(hull) > MIN_AREA * cutting->length * cutting->length ? hull : (gr_outline){0};
}

gr_outline gr_hull_of_points(const gr_cutting *cutting, const gr_vec2 *points, uint32_t count) {
    skyline *line = empty_skyline(cutting);
    for (uint32_t i = 0; i < count; i++) {
        add_to_skyline(line, points[i]);
    }
    return hull_of(cutting->scratch, line);
}

gr_outline gr_hull_beneath(const gr_cutting *cutting, const gr_solid_shape *shape, const gr_vec2 *points,
                           uint32_t count) {
    const gr_cut_geometry *source = &cutting->input->source;
    skyline *line = empty_skyline(cutting);
    for (uint32_t i = 0; i < 3 * source->triangle_count; i++) {
        gr_vec2 corner = gr_to_side_view(source->triangles[i / 3].corners[i % 3]);
        bool capped = false;
        for (size_t k = 0; k < GR_COUNT(shape->caps); k++) {
            capped = capped || gr_beyond_cap(shape->caps[k], corner) >= 0.0f;
        }
        if (!capped) {
            add_to_skyline(line, corner);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        add_to_skyline(line, points[i]);
    }
    return hull_of(cutting->scratch, line);
}

// Adds the rims of the wheels, where they face a missing run, as thickly clad as the belt would leave them.
static void add_bare_wheels(const gr_cutting *cutting, const gr_survey *survey, skyline *line) {
    float belt = gr_survey_mean(survey, survey->depth) + gr_survey_mean(survey, survey->spread);
    for (uint32_t i = 0; i < cutting->input->wheel_count; i++) {
        for (int side = 0; side < WHEEL_SIDES; side++) {
            gr_vec2 point = on_rim(&cutting->input->wheels[i], side, belt);
            if (survey->missing[(uint32_t)gr_loop_locate(survey->loop, point)]) {
                add_to_skyline(line, point);
            }
        }
    }
}

// A run that is made up must not come out through the fender that hid its lack, even if it has to sink into a
// wheel. Lowers the hull's points where it would.
static gr_vec2 *keep_under_roof(const gr_cutting *cutting, const gr_survey *survey) {
    const gr_contour *hull = survey->loop;
    gr_vec2 *lowered = gr_copy(cutting->scratch, gr_vec2, hull->points, GR_STATIONS);
    gr_roof roof = {.x = gr_aabb_center(cutting->bounds).x, .front = hull->min.x, .rear = hull->max.x};
    cutting->input->roof.trace(cutting->input->roof.user, &roof);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        gr_vec2 *point = &lowered[i];
        float place = gr_clamp((point->x - roof.front) / (roof.rear - roof.front) * GR_ROOF_COLUMNS - 0.5f,
                               0.0f, GR_ROOF_COLUMNS - 1.001f);
        const float *heights = &roof.heights[(int)place];
        float lowest = point->y - DEEPEST_DUCK * (hull->max.y - hull->min.y);
        if (survey->missing[i] && hull->along[i].x < 0.0f && gr_min(heights[0], heights[1]) > lowest) {
            point->y = gr_min(point->y, gr_lerp(heights[0], heights[1], place - floorf(place)) -
                                            BENEATH_ROOF * cutting->length);
        }
    }
    return lowered;
}

// Points that were moved inward cross over in an acute corner. This draws the loop that they make into the
// place where they cross.
static gr_outline untangled(gr_vec2 *points) {
    for (int32_t i = 0; i < GR_STATIONS; i += COARSE_STRIDE) {
        gr_vec2 from = points[i];
        gr_vec2 run = gr_sub2(points[gr_station(i + COARSE_STRIDE)], from);
        for (int32_t k = i + LONGEST_CORNER; k > i + COARSE_STRIDE; k -= COARSE_STRIDE) {
            gr_vec2 other = gr_sub2(points[gr_station(k + COARSE_STRIDE)], points[gr_station(k)]);
            gr_vec2 apart = gr_sub2(points[gr_station(k)], from);
            float across = gr_cross2(run, other);
            float share = gr_cross2(apart, other) / across;
            float other_share = gr_cross2(apart, run) / across;
            if (share > 0.0f && share < 1.0f && other_share > 0.0f && other_share < 1.0f) {
                for (int32_t between = i + 1; between < k + COARSE_STRIDE; between++) {
                    points[gr_station(between)] = gr_add_scaled2(from, run, share);
                }
                break;
            }
        }
    }
    return (gr_outline){points, GR_STATIONS};
}

// Moves each point inward by the mean of the depths within a window. Bare stations take the belt's mean.
static gr_contour *sink_to_depths(const gr_cutting *cutting, const gr_survey *survey, gr_vec2 *points,
                                  float *depths, float window, int32_t reach) {
    float usual = gr_survey_mean(survey, depths);
    float trace = 1e-4f * gr_aabb_size(cutting->bounds).x;
    float *weights = gr_copy(cutting->scratch, float, survey->cover, GR_STATIONS);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        depths[i] = depths[i] * weights[i] + usual * trace;
        weights[i] += trace;
    }
    gr_blur_stations(depths, window);
    gr_blur_stations(weights, window);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        depths[i] /= weights[i];
    }
    gr_blur_stations(depths, 0.5f * window);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        points[i] = gr_add_scaled2(points[i], gr_perp2(survey->loop->along[i]), depths[i]);
    }
    return gr_make_loop(cutting->scratch, untangled(points), reach);
}

gr_contour *gr_trace_contour(const gr_cutting *cutting) {
    gr_arena *scratch = cutting->scratch;
    if (cutting->solid) {
        return gr_make_loop(scratch, cutting->shape.outline, WIDE_REACH);
    }
    skyline *line = skyline_of_source(cutting);
    const gr_survey *survey =
        gr_survey_track(cutting, gr_make_loop(scratch, hull_of(scratch, line), WIDE_REACH));
    if (cutting->input->wheel_count > 0 && survey->open) {
        add_bare_wheels(cutting, survey, line);
        survey = gr_survey_track(cutting, gr_make_loop(scratch, hull_of(scratch, line), WIDE_REACH));
    }
    gr_vec2 *points = survey->open && cutting->input->roof.trace
                          ? keep_under_roof(cutting, survey)
                          : gr_copy(scratch, gr_vec2, survey->loop->points, GR_STATIONS);
    return sink_to_depths(cutting, survey, points, gr_copy(scratch, float, survey->depth, GR_STATIONS),
                          ROUGH_WINDOW, FINE_REACH);
}

static gr_vec2 *smoothed_points(const gr_cutting *cutting, const gr_contour *loop, float window) {
    float *along = gr_new(cutting->scratch, float, GR_STATIONS);
    float *up = gr_new(cutting->scratch, float, GR_STATIONS);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        along[i] = loop->points[i].x;
        up[i] = loop->points[i].y;
    }
    gr_blur_stations(along, window);
    gr_blur_stations(up, window);
    gr_vec2 *points = gr_new(cutting->scratch, gr_vec2, GR_STATIONS);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        points[i] = gr_v2(along[i], up[i]);
    }
    return points;
}

// A window of one period removes the ripple exactly, but draws the curves in. Measuring the depths afresh
// from the smoothed curve gives that back (Tukey's "twicing").
gr_contour *gr_settle_contour(const gr_cutting *cutting, const gr_survey *survey, float period) {
    const gr_contour *loop = survey->loop;
    gr_vec2 *points = smoothed_points(cutting, loop, period);
    float *depths = gr_new(cutting->scratch, float, GR_STATIONS);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        depths[i] = survey->depth[i] + gr_cross2(loop->along[i], gr_sub2(loop->points[i], points[i]));
    }
    return sink_to_depths(cutting, survey, points, depths, period, FINE_REACH);
}

// On a curve, a rigid shoe lies inside its pins by two thirds of its sagitta on average. That is twice as
// much as smoothing over one shoe draws the curve in.
gr_contour *gr_contour_through_pins(const gr_cutting *cutting, const gr_contour *loop, float shoe) {
    gr_outline pins = {smoothed_points(cutting, loop, shoe), GR_STATIONS};
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        pins.points[i] = gr_lerp2(loop->points[i], pins.points[i], -2.0f);
    }
    return gr_make_loop(cutting->scratch, pins, FINE_REACH);
}

gr_contour *gr_round_contour(const gr_cutting *cutting, const gr_contour *loop) {
    float sharpness[GR_STATIONS];
    for (int32_t i = 0; i < GR_STATIONS; i++) {
        gr_vec2 before = loop->along[gr_station(i - CORNER_REACH)];
        sharpness[i] =
            gr_dot2(before, loop->along[gr_station(i + CORNER_REACH)]) < SHARP_CORNER ? 1.0f : 0.0f;
    }
    gr_blur_stations(sharpness, ROUNDING_WINDOW);
    gr_outline rounded = {smoothed_points(cutting, loop, ROUNDING_WINDOW), GR_STATIONS};
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        rounded.points[i] = gr_lerp2(loop->points[i], rounded.points[i], gr_min(8.0f * sharpness[i], 1.0f));
    }
    return gr_make_loop(cutting->scratch, rounded, FINE_REACH);
}

// Puts a circular arc, as a cubic, between two stations; unless that would stand outside the loop.
static void bridge(const gr_contour *loop, int32_t first, int32_t last, gr_vec2 *points) {
    gr_vec2 from = loop->points[gr_station(first)];
    gr_vec2 to = loop->points[gr_station(last)];
    gr_vec2 out = loop->along[gr_station(first)];
    gr_vec2 in = loop->along[gr_station(last)];
    float half_turn = sqrtf(gr_max(0.5f + 0.5f * gr_dot2(out, in), 0.0f)); // its cosine
    float handle = gr_distance2(from, to) / (1.5f + 1.5f * half_turn);
    gr_vec2 controls[4] = {from, gr_add_scaled2(from, out, handle), gr_add_scaled2(to, in, -handle), to};
    gr_vec2 middle = gr_lerp2(gr_lerp2(from, to, 0.5f), gr_lerp2(controls[1], controls[2], 0.5f), 0.75f);
    for (int32_t i = first; i < last && gr_depth_in_loop(loop->points, GR_STATIONS, middle) > 0.0f; i++) {
        float t = (float)(i - first) / (float)(last - first);
        gr_vec2 inner = gr_lerp2(controls[1], controls[2], t);
        points[gr_station(i)] = gr_lerp2(gr_lerp2(gr_lerp2(from, controls[1], t), inner, t),
                                         gr_lerp2(inner, gr_lerp2(controls[2], to, t), t), t);
    }
}

gr_contour *gr_blunt_contour(const gr_cutting *cutting, const gr_contour *loop, float depth) {
    bool acute[GR_STATIONS] = {false};
    for (int32_t i = 0; i < GR_STATIONS; i += COARSE_STRIDE) {
        gr_vec2 tip = gr_add_scaled2(loop->points[i], gr_perp2(loop->along[i]), depth);
        gr_loop_offset exit = gr_offset_from_loop(loop, tip);
        int32_t apart = (int32_t)gr_station((int32_t)exit.station - i + GR_STATIONS / 2) - GR_STATIONS / 2;
        if (exit.depth < 0.0f && abs(apart) < LONGEST_CORNER) {
            for (int32_t k = GR_MIN(apart, 0); k <= GR_MAX(apart, 0); k++) {
                acute[gr_station(i + k)] = true;
            }
        }
    }
    gr_outline blunt = {gr_copy(cutting->scratch, gr_vec2, loop->points, GR_STATIONS), GR_STATIONS};
    for (int32_t i = 0; i < GR_STATIONS; i++) {
        if (acute[i] && !acute[gr_station(i - 1)]) {
            int32_t last = i;
            while (acute[gr_station(last)]) {
                last++;
            }
            bridge(loop, i - 1, last, blunt.points);
        }
    }
    return gr_make_loop(cutting->scratch, blunt, FINE_REACH);
}

gr_contour *gr_inset_contour(const gr_cutting *cutting, const gr_contour *loop, float depth) {
    // Directions this wide keep a sharp corner from folding over itself.
    float reach = gr_max(FINE_REACH, 2.0f * fabsf(depth) / loop->step);
    gr_outline inset = {gr_new(cutting->scratch, gr_vec2, GR_STATIONS), GR_STATIONS};
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        gr_vec2 inward = gr_perp2(gr_loop_direction(loop, (float)i, reach));
        inset.points[i] = gr_add_scaled2(loop->points[i], inward, depth);
    }
    return gr_make_loop(cutting->scratch, untangled(inset.points), FINE_REACH);
}

static bool covers(const gr_vec3 corners[3], gr_vec2 point) {
    gr_vec2 a = gr_sub2(gr_to_side_view(corners[0]), point);
    gr_vec2 b = gr_sub2(gr_to_side_view(corners[1]), point);
    gr_vec2 c = gr_sub2(gr_to_side_view(corners[2]), point);
    gr_vec3 sides = gr_v3(gr_cross2(a, b), gr_cross2(b, c), gr_cross2(c, a));
    return (gr_smallest(sides) >= 0.0f) != (gr_largest(sides) <= 0.0f);
}

// Whether most of a row of probes along the middle of the side view strike the source.
bool gr_fills_its_outline(const gr_cutting *cutting) {
    gr_vec2 center = gr_to_side_view(gr_aabb_center(cutting->bounds));
    float spacing = 0.08f * gr_aabb_size(cutting->bounds).z;
    bool struck[PROBES] = {false};
    uint32_t strikes = 0;
    for (uint32_t i = 0; i < cutting->input->source.triangle_count; i++) {
        const gr_vec3 *corners = cutting->input->source.triangles[i].corners;
        bool above = corners[0].y > center.y;
        if (above == (corners[1].y > center.y) && above == (corners[2].y > center.y)) {
            continue;
        }
        for (int probe = 0; probe < PROBES; probe++) {
            gr_vec2 point = gr_v2(center.x + spacing * ((float)probe - 0.5f * (PROBES - 1)), center.y);
            if (!struck[probe] && covers(corners, point)) {
                struck[probe] = true;
                strikes++;
            }
        }
    }
    return strikes >= PROBES - 1;
}
