// Machines are full of edges that run along them or across them. If a vehicle is yawed about one of the
// model's axes, the edges that are level about that axis pile up at one angle (modulo a quarter turn), and
// the peak of their histogram is the yaw.
#include "rig/find/aspect.h"

enum { ANGLE_BINS = 256, YAWS_PER_AXIS = 2, PEAK_BINS = 3 };

static const float LEVEL_SLOPE = 2e-3f;  // an edge that rises less is level
static const float SQUARE_ANGLE = 1e-3f; // an edge this near an axis is not yawed
static const float MIN_SHARE = 0.05f;    // of the weight of the yawed edges: four times an even spread
static const float MIN_PEAK = 0.2f;      // of the weight of the edges that are not yawed

// A level edge, turned by quarter turns into the first quadrant. Its angle runs from 0 to 1 there, though not
// evenly.
typedef struct vote {
    float angle, length;
} vote;

typedef struct ballot {
    GR_ARRAY(vote) yawed;
    double bins[ANGLE_BINS], square, askew;
} ballot;

static gr_vec3 unit_axis(int axis) {
    static const gr_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return axes[axis % 3];
}

static void cast_vote(gr_arena *arena, ballot *box, float rise, float u, float v) {
    float sum = fabsf(u) + fabsf(v);
    if (fabsf(rise) >= LEVEL_SLOPE * sum) {
        return;
    }
    float angle = ((u < 0.0f) == (v < 0.0f) ? fabsf(v) : fabsf(u)) / sum;
    float length = sqrtf(u * u + v * v);
    // The root keeps a ground plane's few long edges from outvoting a vehicle's many.
    double weight = (double)sqrtf(length);
    if (angle > SQUARE_ANGLE && angle < 1.0f - SQUARE_ANGLE) {
        box->bins[(int)(angle * ANGLE_BINS)] += weight;
        box->askew += weight;
        gr_push(arena, &box->yawed, (vote){angle, length});
    } else {
        box->square += weight;
    }
}

// Empties the fullest run of bins, and gives its weight and its middle.
static double take_peak(ballot *box, float *angle) {
    double best = 0.0;
    int start = 0;
    for (int i = 0; i + PEAK_BINS <= ANGLE_BINS; i++) {
        double weight = box->bins[i] + box->bins[i + 1] + box->bins[i + 2];
        if (weight > best) {
            best = weight;
            start = i;
        }
    }
    memset(&box->bins[start], 0, PEAK_BINS * sizeof box->bins[0]);
    *angle = ((float)start + 0.5f * PEAK_BINS) / ANGLE_BINS;
    return best;
}

// Mean shift with a narrowing window. Long edges give the truest angles.
static float sharpen_peak(const ballot *box, float angle) {
    float window = 0.5f * PEAK_BINS / ANGLE_BINS;
    for (int round = 0; round < 8; round++) {
        double sum = 0.0;
        double weight = 0.0;
        for (uint32_t i = 0; i < box->yawed.count; i++) {
            vote each = box->yawed.items[i];
            if (fabsf(each.angle - angle) <= window) {
                sum += (double)each.angle * (double)each.length;
                weight += (double)each.length;
            }
        }
        angle = weight > 0.0 ? (float)(sum / weight) : angle;
        window *= 0.6f;
    }
    return angle;
}

static void add_both_headings(gr_arena *arena, gr_axes_list *list, gr_vec3 up, gr_vec3 along) {
    gr_push(arena, list, gr_axes_from(up, along));
    gr_push(arena, list, gr_axes_from(up, gr_cross(up, along)));
}

gr_axes_list gr_guess_axes(gr_arena *arena, const gr_pieces *pieces, bool upright) {
    gr_arena *scratch = gr_arena_scratch(arena);
    ballot *ballots = gr_new(scratch, ballot, 3);
    for (uint32_t t = 0; t < pieces->triangle_count; t++) {
        const uint32_t *corners = pieces->triangles[t].corners;
        for (int i = 0; i < 3; i++) {
            gr_vec3 edge = gr_sub(pieces->points[corners[i]], pieces->points[corners[(i + 1) % 3]]);
            cast_vote(scratch, &ballots[0], edge.x, edge.y, edge.z);
            cast_vote(scratch, &ballots[1], edge.y, edge.z, edge.x);
            cast_vote(scratch, &ballots[2], edge.z, edge.x, edge.y);
        }
    }
    gr_axes_list list = {0};
    for (int axis = 1; axis <= (upright ? 1 : 3); axis++) {
        ballot *box = &ballots[axis % 3];
        gr_vec3 u = unit_axis(axis + 1);
        gr_vec3 v = unit_axis(axis + 2);
        add_both_headings(arena, &list, unit_axis(axis), u);
        float angle = 0.0f;
        double least = fmax((double)MIN_PEAK * box->square, (double)MIN_SHARE * box->askew);
        for (int i = 0; i < YAWS_PER_AXIS && take_peak(box, &angle) > least; i++) {
            add_both_headings(arena, &list, unit_axis(axis),
                              gr_normalize(gr_lerp3(u, v, sharpen_peak(box, angle))));
        }
    }
    gr_arena_destroy(scratch);
    return list;
}
