// Reduces the contour to the chain's few points: an arc on each wheel that the belt touches, and a handful of
// free points between, with more wherever the shape needs them.
#include "rig/cut/stages.h"

#include "base/polygon.h"

// The belt lies on a wheel where it is within this share of the chain radius from it, and a faceted belt may
// lift off by the second share between two such places.
static const float CONTACT = 0.03f;
static const float FACET = 0.25f;

// Shares of the track's length.
static const float ACCURACY = 0.0012f; // of the chain against the contour
static const float FREE_SPACING = 0.07f;
static const float SHORTEST_SPAN = 0.03f;
static const float LOOSE_REACH = 0.02f; // of a wheel that travels, to a corner above the underside
static const float BULGE = 0.006f;      // a free span cannot hold a shape that stands out by more

enum { MAX_FREE_POINTS = 7 };

typedef struct point_chooser {
    const gr_contour *contour;
    const gr_track *track;
    float length;
    int32_t owners[GR_STATIONS]; // the wheel that each station lies on, or GR_NONE
    bool kept[GR_STATIONS];
} point_chooser;

// How far outside a wheel's chain radius a station is.
static float lift(const point_chooser *at, int32_t wheel, int32_t station) {
    const gr_wheel *on = &at->track->wheels[wheel];
    return gr_distance2(at->contour->points[gr_station(station)], gr_to_side_view(on->center)) -
           on->chain_radius;
}

static void claim(point_chooser *at, int32_t wheel, int32_t first, int32_t last) {
    // The top run only rests on a road wheel, so it stays free to lift off.
    bool all_on_top = true;
    for (int32_t i = first; i <= last; i++) {
        all_on_top = all_on_top && at->contour->along[gr_station(i)].x < -0.7f;
    }
    if (all_on_top && at->track->wheels[wheel].role == GR_WHEEL_ROAD) {
        return;
    }
    for (int32_t i = first; i <= last; i++) {
        int32_t *owner = &at->owners[gr_station(i)];
        if (*owner == GR_NONE || fabsf(lift(at, wheel, i)) < fabsf(lift(at, *owner, i))) {
            *owner = wheel;
        }
    }
}

static void claim_arcs(point_chooser *at, int32_t wheel) {
    float lifts[GR_STATIONS];
    int32_t farthest = 0;
    for (int32_t i = 0; i < GR_STATIONS; i++) {
        lifts[i] = lift(at, wheel, i) / at->track->wheels[wheel].chain_radius;
        farthest = lifts[i] > lifts[farthest] ? i : farthest;
    }
    int32_t first = GR_NONE;
    int32_t last = GR_NONE;
    for (int32_t i = farthest + 1; i <= farthest + GR_STATIONS; i++) {
        float here = i < farthest + GR_STATIONS ? lifts[gr_station(i)] : FLT_MAX;
        if (here <= CONTACT) {
            first = first == GR_NONE ? i : first;
            last = i;
        } else if (here > FACET && first != GR_NONE) {
            claim(at, wheel, first, last);
            first = GR_NONE;
        }
    }
}

// The station between two others that stands farthest from their chord; outward only, if so asked.
static int32_t farthest_between(const point_chooser *at, int32_t first, int32_t last, bool outward,
                                float tolerance) {
    gr_vec2 from = at->contour->points[gr_station(first)];
    gr_vec2 to = at->contour->points[gr_station(last)];
    int32_t best = GR_NONE;
    float most = tolerance * at->length;
    for (int32_t i = first + 1; i < last; i++) {
        gr_vec2 point = at->contour->points[gr_station(i)];
        float distance = gr_distance_to_segment(point, from, to);
        if (distance > most && !(outward && gr_cross2(gr_sub2(to, from), gr_sub2(point, from)) > 0.0f)) {
            most = distance;
            best = i;
        }
    }
    return best;
}

// Douglas and Peucker (1973).
static void refine(point_chooser *at, int32_t first, int32_t last) {
    int32_t farthest = farthest_between(at, first, last, false, ACCURACY);
    if (farthest != GR_NONE) {
        at->kept[gr_station(farthest)] = true;
        refine(at, first, farthest);
        refine(at, farthest, last);
    }
}

// The nearest wheel; but above the underside, one that is fixed to the hull if there is any.
static int32_t anchor_for(const point_chooser *at, int32_t station) {
    bool underside = at->contour->along[gr_station(station)].x > 0.5f;
    int32_t best = 0;
    float least = FLT_MAX;
    for (int32_t i = 0; i < (int32_t)at->track->wheel_count; i++) {
        float cost = lift(at, i, station);
        cost +=
            !underside && at->track->wheels[i].travels && cost > LOOSE_REACH * at->length ? at->length : 0.0f;
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

// Between two attached stations. A corner with no wheel behind it is pinned, or tension would flatten it.
static void fill_span(point_chooser *at, int32_t first, int32_t last) {
    int32_t corner = farthest_between(at, first, last, true, BULGE);
    if (corner != GR_NONE) {
        at->owners[gr_station(corner)] = anchor_for(at, corner);
        at->kept[gr_station(corner)] = true;
        fill_span(at, first, corner);
        fill_span(at, corner, last);
        return;
    }
    float span = (float)(last - first) * at->contour->step / at->length;
    int32_t free_points = span < SHORTEST_SPAN ? 0 : (int32_t)(span / FREE_SPACING) | 1;
    free_points = GR_MIN(free_points, MAX_FREE_POINTS);
    for (int32_t i = 0; i <= free_points; i++) {
        int32_t from = first + (last - first) * i / (free_points + 1);
        at->kept[gr_station(from)] = true;
        refine(at, from, first + (last - first) * (i + 1) / (free_points + 1));
    }
}

// Keeps the ends of every arc. Returns the first such station.
static int32_t keep_arc_ends(point_chooser *at) {
    int32_t start = GR_NONE;
    for (int32_t i = 0; i < GR_STATIONS; i++) {
        int32_t owner = at->owners[i];
        at->kept[i] = owner != GR_NONE &&
                      (owner != at->owners[gr_station(i - 1)] || owner != at->owners[gr_station(i + 1)]);
        start = start == GR_NONE && at->kept[i] ? i : start;
    }
    if (start == GR_NONE) {
        start = 0;
        at->owners[0] = anchor_for(at, 0);
        at->kept[0] = true;
    }
    return start;
}

uint32_t gr_place_points(const gr_cutting *cutting, const gr_contour *contour, gr_track *track) {
    point_chooser *at = gr_new(cutting->scratch, point_chooser, 1);
    at->contour = contour;
    at->track = track;
    at->length = cutting->length;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        at->owners[i] = GR_NONE;
    }
    for (int32_t wheel = 0; wheel < (int32_t)track->wheel_count; wheel++) {
        claim_arcs(at, wheel);
    }

    int32_t start = keep_arc_ends(at);
    for (int32_t i = start + 1, previous = start; i <= start + GR_STATIONS; i++) {
        if (at->kept[gr_station(i)]) {
            if (at->owners[gr_station(previous + 1)] == GR_NONE) {
                fill_span(at, previous, i);
            } else {
                refine(at, previous, i);
            }
            previous = i;
        }
    }

    GR_ARRAY(gr_chain_point) points = {0};
    for (int32_t i = start; i < start + GR_STATIONS; i++) {
        if (at->kept[gr_station(i)]) {
            gr_push(cutting->arena, &points,
                    (gr_chain_point){contour->points[gr_station(i)], at->owners[gr_station(i)]});
        }
    }
    track->points = points.items;
    track->point_count = points.count;
    return (uint32_t)start;
}
