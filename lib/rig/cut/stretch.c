// Chooses where to cut: a straight, ordinary stretch, on the bottom run if there is one, with its ends where
// the belt is plainest.
#include "rig/cut/stages.h"

enum {
    UNMARKED_CANDIDATES = 97,
    BEND_PROBES = 8,
    NEIGHBOURS = 6,
    OFFSETS = 24,
    LONGEST_MARGIN = GR_STATIONS / 32
};

// What each fault of a stretch costs, against a bend as deep as the stretch is long.
static const float COST_OF_ODD_SHAPE = 0.3f;
static const float COST_OF_NO_BELT = 2.0f;
static const float COST_OF_OPEN_SIDE = 0.5f;
static const float COST_OF_ODD_SHADE = 0.25f;
static const float COST_OF_ODD_UVS = 0.1f;
static const float COST_OF_BREAK = 0.03f;
static const float COST_OF_CLUTTER = 0.1f; // on the side of a solid
static const float COST_OF_HOLLOW = 2.0f;  // in its tread, as deep as the track is long
static const float COST_OF_UNEVENNESS = 0.1f;
static const float COST_OF_TOP_RUN = 0.02f;
static const float COST_OF_RUN_END = 0.002f;

// Shadow is likelier than glare to be baked in, so the usual shade is taken this far up the range.
static const float USUAL_SHADE = 0.65f;

// UVs break off where they move this many times as fast as on both sides together.
static const float JUMP = 4.0f;

// Two directions belong to the same straight run if their dot product is above this.
static const float SAME_RUN = 0.997f;

typedef struct chooser {
    const gr_contour *contour;
    const gr_survey *survey;
    const gr_rhythm *rhythm;
    float period; // in stations
} chooser;

static uint32_t surveyed_station(const chooser *at, float place) {
    return (uint32_t)gr_loop_locate(at->survey->loop, gr_loop_point(at->contour, place));
}

// How far the contour strays from a straight line over a link and a little more, in link lengths.
static float bend_at(const chooser *at, float middle) {
    float reach = 0.75f * at->period;
    gr_vec2 from = gr_loop_point(at->contour, middle - reach);
    gr_vec2 to = gr_loop_point(at->contour, middle + reach);
    float most = 0.0f;
    for (int i = 1; i < BEND_PROBES; i++) {
        gr_vec2 point = gr_loop_point(at->contour, middle + reach * (2.0f * (float)i / BEND_PROBES - 1.0f));
        most = gr_max(most, gr_distance_to_segment(point, from, to));
    }
    return most / (at->period * at->contour->step);
}

// How far a mark's neighbours are from one period either side of it, in periods.
static float unevenness_at(const chooser *at, uint32_t mark) {
    const gr_mark *marks = at->rhythm->marks;
    if (mark == 0 || mark + 1 >= at->rhythm->mark_count) {
        return at->rhythm->mark_count > 0 ? 0.5f : 0.0f;
    }
    float before = marks[mark].place - marks[mark - 1].place;
    float after = marks[mark + 1].place - marks[mark].place;
    // Shoes are all of one size, so one with the mean room is stretched least. Cleats grow with their gaps.
    float period =
        at->rhythm->crowded && at->rhythm->source == GR_PITCH_RELIEF ? 0.5f * (before + after) : at->period;
    return gr_min((fabsf(before - period) + fabsf(after - period)) / period, 1.0f);
}

static float candidate_place(const chooser *at, uint32_t i) {
    return at->rhythm->mark_count ? at->rhythm->marks[i].place
                                  : ((float)i + 0.5f) * GR_STATIONS / UNMARKED_CANDIDATES;
}

// How far a measure, taken over a period and a margin, is from its usual value at each station, as a share of
// that. The usual value is `rank` of the way through its sorted values. With no measure, nothing is odd.
static float *oddness_of(gr_arena *arena, const chooser *at, const float *measure, float rank) {
    if (!measure) {
        return gr_new(arena, float, GR_STATIONS);
    }
    float *values = gr_copy(arena, float, measure, GR_STATIONS);
    gr_blur_stations(values, at->period + gr_min(at->period, LONGEST_MARGIN));
    float *present = gr_new(arena, float, GR_STATIONS);
    uint32_t count = 0;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        if (at->survey->girth[i] > 0.0f && !at->survey->one_sided[i]) {
            present[count++] = values[i];
        }
    }
    gr_median(present, count);
    float usual = gr_max(present[(uint32_t)(rank * (float)count)], 1e-20f);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        values[i] = fabsf(values[i] / usual - 1.0f);
    }
    return values;
}

// Whether the UVs break off in the half of a stretch that is mirrored, as at the edge of an atlas's patch.
static bool has_break(const chooser *at, float middle) {
    const gr_paint_survey *paint = &at->rhythm->paint;
    bool broken = false;
    uint32_t last = surveyed_station(at, middle);
    for (int32_t i = 0;
         paint->wanders && paint->rates && at->rhythm->count == 0 && i < (int32_t)(0.5f * at->period); i++) {
        int32_t here = (int32_t)last - i;
        broken |= paint->rates[gr_station(here)] >
                  JUMP * (paint->rates[gr_station(here - 1)] + paint->rates[gr_station(here + 1)]);
    }
    return broken;
}

// Artists delete the faces that would never be seen: a whole run, or one side of it.
static float *costs_of_openings(const gr_cutting *cutting, const chooser *at) {
    const gr_survey *survey = at->survey;
    float *costs = gr_new(cutting->scratch, float, GR_STATIONS);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        costs[i] = survey->missing[i] ? COST_OF_NO_BELT : (survey->one_sided[i] ? COST_OF_OPEN_SIDE : 0.0f);
    }
    gr_blur_stations(costs, at->period + LONGEST_MARGIN);
    return costs;
}

static uint32_t cleanest_candidate(const gr_cutting *cutting, const chooser *at) {
    uint32_t count = at->rhythm->mark_count ? at->rhythm->mark_count : UNMARKED_CANDIDATES;
    const float *odd_shape = oddness_of(cutting->scratch, at, at->survey->girth, 0.5f);
    const float *odd_shade = oddness_of(cutting->scratch, at, at->rhythm->paint.shades, USUAL_SHADE);
    const float *odd_uvs = oddness_of(
        cutting->scratch, at,
        at->rhythm->mark_count && !at->rhythm->paint.repeating ? NULL : at->rhythm->paint.rates, 0.5f);
    float *clutter = gr_copy(cutting->scratch, float, at->survey->walls, GR_STATIONS);
    gr_blur_stations(clutter, 2.0f * at->period);
    const float *open = costs_of_openings(cutting, at);
    float clutter_cost = cutting->solid ? COST_OF_CLUTTER / gr_aabb_size(cutting->bounds).x : 0.0f;
    float hollow_cost =
        cutting->solid && at->rhythm->mark_count == 0 ? COST_OF_HOLLOW / cutting->length : 0.0f;
    uint32_t best = 0;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        float place = candidate_place(at, i);
        uint32_t station = surveyed_station(at, place);
        float off_middle = fabsf(gr_loop_point(at->contour, place).x - gr_aabb_center(cutting->bounds).z);
        float cost = bend_at(at, place) + COST_OF_ODD_SHAPE * odd_shape[station] + open[station] +
                     hollow_cost * at->survey->depth[station] + COST_OF_ODD_SHADE * odd_shade[station] +
                     COST_OF_ODD_UVS * gr_min(odd_uvs[station], 1.0f) + clutter_cost * clutter[station] +
                     COST_OF_UNEVENNESS * unevenness_at(at, i) +
                     (has_break(at, place) ? COST_OF_BREAK : 0.0f) +
                     COST_OF_TOP_RUN * (1.0f - gr_loop_direction(at->contour, place, at->period).x) +
                     COST_OF_RUN_END * off_middle / cutting->length;
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

// The source's own period about a mark, measured over as much of its straight run as there is.
static float local_period(const chooser *at, uint32_t mark) {
    const gr_mark *marks = at->rhythm->marks;
    gr_vec2 direction = gr_loop_direction(at->contour, marks[mark].place, at->period);
    uint32_t ends[2] = {mark, mark};
    for (int side = 0; side < 2; side++) {
        for (int step = 0; step < NEIGHBOURS; step++) {
            uint32_t next = side ? ends[side] + 1 : ends[side] - 1;
            if (next >= at->rhythm->mark_count ||
                gr_dot2(direction, gr_loop_direction(at->contour, marks[next].place, at->period)) <
                    SAME_RUN ||
                fabsf(fabsf(marks[next].place - marks[ends[side]].place) / at->period - 1.0f) > 0.3f) {
                break;
            }
            ends[side] = next;
        }
    }
    uint32_t gaps = ends[1] - ends[0];
    return gaps >= 2 ? (marks[ends[1]].place - marks[ends[0]].place) / (float)gaps : at->period;
}

// The start, within half a period of `start`, that puts both ends farthest from walls and thick sections; or,
// between painted links, in the darkest line.
static float plainest_start(const gr_cutting *cutting, const chooser *at, float start, float length) {
    float *busy = gr_new(cutting->scratch, float, GR_STATIONS);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        busy[i] = at->rhythm->mark_count > 0
                      ? at->survey->walls[i] + at->survey->girth[i] + at->survey->spread[i]
                      : at->rhythm->paint.shades[i];
    }
    float repeat = gr_min(length, at->period);
    gr_blur_stations(busy, 0.15f * repeat);
    gr_blur_stations(busy, 0.15f * repeat);
    float best = start;
    float least = FLT_MAX;
    for (int i = 0; i < OFFSETS; i++) {
        float offset = (float)i / OFFSETS - 0.5f;
        float place = start + offset * repeat;
        float cost = busy[surveyed_station(at, place)] + busy[surveyed_station(at, place + length)];
        cost *= 1.0f + 0.01f * fabsf(offset);
        if (cost < least) {
            least = cost;
            best = place;
        }
    }
    return best;
}

// One repeat of the paint, at the length that it has there.
static gr_stretch painted_stretch(const gr_cutting *cutting, const chooser *at, float middle) {
    const gr_paint_survey *paint = &at->rhythm->paint;
    float start = (float)surveyed_station(at, middle - 0.5f * at->period);
    // A repeat is measured against the one after it, so the pair is put astride the middle.
    gr_paint_repeat here = gr_paint_repeat_at(
        paint->repeating, start + (paint->repeating->tiles ? 0.25f : -0.5f) * paint->period, paint->period);
    float period = here.mismatch < paint->repeating->tolerance ? here.period : paint->period;
    float length = period * at->survey->loop->step / at->contour->step;
    start = middle - 0.5f * length;
    bool painted_links = paint->shades && !paint->repeating->tiles;
    return (gr_stretch){painted_links ? plainest_start(cutting, at, start, length) : start, length, middle,
                        false};
}

// From the middle of one voxel of the ground run to the middle of another, so that its ends are alike.
static gr_stretch voxel_stretch(const gr_cutting *cutting, const gr_contour *contour) {
    float grain = cutting->input->grain;
    gr_vec2 from = gr_v2(cutting->bounds.min.z + (floorf(0.5f * cutting->length / grain) - 0.5f) * grain,
                         contour->min.y);
    float start = gr_loop_locate(contour, from);
    float length = cutting->input->pitch / contour->step;
    return (gr_stretch){start, length, start + 0.5f * length, false};
}

gr_stretch gr_choose_stretch(const gr_cutting *cutting, const gr_contour *contour, const gr_survey *survey,
                             const gr_track_pieces *pieces, const gr_rhythm *rhythm, uint32_t link_count) {
    if (cutting->input->pitch > 0.0f) {
        return voxel_stretch(cutting, contour);
    }
    chooser at = {contour, survey, rhythm, GR_STATIONS / (float)(rhythm->count ? rhythm->count : link_count)};
    uint32_t best = cleanest_candidate(cutting, &at);
    float middle = candidate_place(&at, best);
    if (rhythm->mark_count == 0) {
        middle = rhythm->paint.local
                     ? gr_loop_locate(contour, gr_loop_point(survey->loop, rhythm->paint.middle))
                     : middle;
        return rhythm->count > 0 ? painted_stretch(cutting, &at, middle)
                                 : (gr_stretch){middle - 0.5f * at.period, at.period, middle, true};
    }
    if (rhythm->crowded) {
        uint32_t count = rhythm->mark_count;
        float before = 0.5f * gr_gap_after(rhythm->marks, count, (best + count - 1) % count);
        float after = 0.5f * gr_gap_after(rhythm->marks, count, best);
        return (gr_stretch){middle - before, before + after, middle, false};
    }
    float length =
        (rhythm->grouped == 1 ? at.period : local_period(&at, best)) * (float)GR_MAX(rhythm->grouped, 1u);
    float start = pieces->all_small && rhythm->source == GR_PITCH_PIECES
                      ? middle - 0.5f * length / (float)rhythm->shoes
                      : plainest_start(cutting, &at, middle - 0.5f * length, length);
    return (gr_stretch){start, length, middle, false};
}
