// Cross-sections of the source all round a loop. They depend on its shape alone, and not on how the artist
// divided that into triangles, so one quad along the whole bottom run counts as much as a thousand.
#include "rig/cut/stages.h"

// A face is a wall if this much of its normal lies along the loop.
static const float WALL_FACING = 0.35f;

// A face is followed round a bend only while the loop's direction keeps this much in common with that at its
// middle. Beyond, it would be seen from another run.
static const float SAME_RUN = 0.35f;

// Of a solid track, only a skin is belt. As a share of its height:
static const float SOLID_SKIN = 0.15f;

// A bare stretch of more stations than this is a missing run, not the gap between two links.
enum { MISSING_RUN = GR_STATIONS / 16 };

// So is one as long as a wheel's radius, within this many radii of its axle.
static const float ON_WHEEL = 1.2f;
enum { SHORTEST_GAP = GR_STATIONS / 128 };

// A belt has two sides if each has faces over this share of its width, at so many stations. It lacks one only
// for many in a row.
static const float LEAST_SIDE = 0.4f;
enum { FEWEST_WHOLE = GR_STATIONS / 6, OPEN_SIDE = GR_STATIONS / 32 };

typedef struct surveyor {
    gr_survey *survey;
    float middle, width; // of the track, sideways
    float deepest;
} surveyor;

// Adds one edge of a section, from (x, depth) `a` to `b`. Depth and spread hold sums until the end.
static void add_edge(const surveyor *at, uint32_t station, gr_vec2 a, gr_vec2 b, bool faces_out) {
    if (gr_max(a.y, b.y) > at->deepest) {
        return;
    }
    gr_survey *survey = at->survey;
    float cover = fabsf(b.x - a.x);
    float length = gr_distance2(a, b);
    survey->cover[station] += cover;
    survey->tread[station] += faces_out ? cover : 0.0f;
    survey->depth[station] += cover * 0.5f * (a.y + b.y);
    survey->spread[station] += cover * (a.y * a.y + a.y * b.y + b.y * b.y) * (1.0f / 3.0f);
    survey->crest[station] = gr_min(survey->crest[station], gr_min(a.y, b.y));
    survey->girth[station] += length;
    survey->lean[station] += length * (a.x + b.x - 2.0f * at->middle) / at->width;
}

// False if the triangle does not reach this station.
static bool add_slice(const surveyor *at, const gr_vec3 corners[3], uint32_t station) {
    const gr_contour *loop = at->survey->loop;
    gr_vec2 ends[2];
    bool reaches = gr_slice_triangle(corners, loop->points[station], loop->along[station], ends);
    if (reaches) {
        bool faces_out = gr_cross2(loop->along[station], gr_to_side_view(gr_triangle_area(corners))) < 0.0f;
        add_edge(at, station, ends[0], ends[1], faces_out);
    }
    return reaches;
}

static void add_triangle(const surveyor *at, const gr_vec3 corners[3], bool solid) {
    const gr_contour *loop = at->survey->loop;
    gr_vec3 area = gr_triangle_area(corners);
    if (solid && gr_faces_sideways(corners)) {
        return;
    }
    float place = gr_loop_locate(loop, gr_to_side_view(gr_triangle_middle(corners)));
    int32_t home = (int32_t)place;
    for (int32_t step = -1; step <= 1; step += 2) {
        uint32_t i = gr_station(home + (step > 0));
        for (uint32_t walked = 0; walked < GR_STATIONS / 2; walked++, i = gr_station((int32_t)i + step)) {
            if (gr_dot2(loop->along[i], loop->along[gr_station(home)]) < SAME_RUN ||
                !add_slice(at, corners, i)) {
                break;
            }
        }
    }

    // A thin cleat may stand between two stations, so walls are counted where they are.
    float wall = fabsf(gr_dot2(gr_to_side_view(area), loop->along[gr_station(home)]));
    if (wall * wall > WALL_FACING * WALL_FACING * gr_length_squared(area)) {
        float share = place - (float)home;
        at->survey->walls[gr_station(home)] += (1.0f - share) * wall / loop->step;
        at->survey->walls[gr_station(home + 1)] += share * wall / loop->step;
    }
}

// Marks the stations that are in a row of at least `shortest` with a flag. Returns whether there are any.
static bool mark_runs(const bool *flags, int32_t shortest, bool *marks) {
    bool any = false;
    int32_t row = 0;
    for (int32_t i = 0; i < 2 * GR_STATIONS; i++) {
        row = flags[gr_station(i)] ? row + 1 : 0;
        for (int32_t back = 0; back < (row == shortest ? row : row > shortest); back++) {
            marks[gr_station(i - back)] = any = true;
        }
    }
    return any;
}

static void find_missing_runs(const gr_cut_input *input, gr_survey *survey) {
    bool bare[GR_STATIONS];
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        bare[i] = !(survey->cover[i] > 0.0f);
    }
    survey->open = mark_runs(bare, MISSING_RUN, survey->missing);
    // Planks that end on a wheel leave a shorter gap.
    for (uint32_t k = 0; k < input->wheel_count; k++) {
        const gr_wheel *wheel = &input->wheels[k];
        bool on_wheel[GR_STATIONS];
        for (uint32_t i = 0; i < GR_STATIONS; i++) {
            gr_vec2 offset = gr_sub2(survey->loop->points[i], gr_to_side_view(wheel->center));
            on_wheel[i] =
                bare[i] && gr_dot2(offset, offset) < ON_WHEEL * ON_WHEEL * wheel->radius * wheel->radius;
        }
        survey->open |= mark_runs(
            on_wheel, GR_MAX((int32_t)(wheel->radius / survey->loop->step), SHORTEST_GAP), survey->missing);
    }
}

// A belt lacks its outer side where it lies against the hull, and its inner one where it lies on a wheel. Its
// middle is then half its usual thickness from the side that it has.
static void find_open_sides(gr_survey *survey, float width) {
    float spread = 0.0f;
    uint32_t count = 0;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        if (gr_min(survey->tread[i], survey->cover[i] - survey->tread[i]) >= LEAST_SIDE * width) {
            spread += (survey->spread[i] - spread) / (float)++count;
        }
    }
    bool lacks[GR_STATIONS];
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        lacks[i] = count >= FEWEST_WHOLE && survey->cover[i] >= LEAST_SIDE * width &&
                   (survey->tread[i] == 0.0f || survey->tread[i] == survey->cover[i]);
    }
    mark_runs(lacks, OPEN_SIDE, survey->one_sided);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        survey->depth[i] += survey->one_sided[i] ? (survey->tread[i] == 0.0f ? -spread : spread) : 0.0f;
    }
}

gr_survey *gr_survey_track(const gr_cutting *cutting, const gr_contour *loop) {
    gr_survey *survey = gr_new(cutting->scratch, gr_survey, 1);
    survey->loop = loop;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        survey->crest[i] = FLT_MAX;
    }
    gr_vec3 size = gr_aabb_size(cutting->bounds);
    surveyor at = {survey, gr_aabb_center(cutting->bounds).x, size.x,
                   cutting->solid ? SOLID_SKIN * size.y : FLT_MAX};
    const gr_cut_geometry *source = &cutting->input->source;
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        add_triangle(&at, source->triangles[i].corners, cutting->solid);
    }
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        if (gr_is_capped(cutting, loop->points[i])) {
            survey->cover[i] = survey->tread[i] = survey->depth[i] = survey->spread[i] = survey->girth[i] =
                0.0f;
        }
        float cover = gr_max(survey->cover[i], FLT_MIN);
        float depth = survey->depth[i] / cover;
        survey->depth[i] = depth;
        survey->spread[i] = sqrtf(gr_max(survey->spread[i] / cover - depth * depth, 0.0f));
    }
    find_missing_runs(cutting->input, survey);
    if (!cutting->solid) {
        find_open_sides(survey, size.x);
    }
    return survey;
}

gr_slice gr_slice_source(const gr_cutting *cutting, gr_vec2 point, gr_vec2 along, gr_slice slice) {
    const gr_cut_geometry *source = &cutting->input->source;
    slice.count = 0;
    for (uint32_t first = 0; first < source->triangle_count; first += GR_BLOCK) {
        gr_aabb block = cutting->blocks[first / GR_BLOCK];
        gr_vec2 size = gr_to_side_view(gr_aabb_size(block));
        float ahead = gr_dot2(gr_sub2(gr_to_side_view(gr_aabb_center(block)), point), along);
        if (fabsf(ahead) > 0.501f * (size.x * fabsf(along.x) + size.y * fabsf(along.y))) {
            continue;
        }
        for (uint32_t i = first; i < GR_MIN(first + GR_BLOCK, source->triangle_count); i++) {
            gr_slice_edge edge = {.triangle = i};
            if (gr_slice_triangle(source->triangles[i].corners, point, along, edge.ends)) {
                gr_push(cutting->scratch, &slice, edge);
            }
        }
    }
    return slice;
}

float gr_survey_mean(const gr_survey *survey, const float *values) {
    float sum = 0.0f;
    float weight = FLT_MIN;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        sum += values[i] * survey->cover[i];
        weight += survey->cover[i];
    }
    return sum / weight;
}
