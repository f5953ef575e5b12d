// Cleats that have no one pitch, found one by one.
//
// An artist who pulls cleats out of a belt's faces gets them as far apart as those are long: close round the
// ends, where the belt is finely divided, and wide on the runs. No period describes that, but each cleat
// still has two steep flanks in the tread's outline. Shoes that were placed by eye have no period either, but
// each is a piece.
#include "rig/cut/stages.h"

// A flank rises by at least this much for each unit along the loop, and in all by this share of the track's
// height and this share of the usual flank.
static const float LEAST_SLOPE = 0.4f;
static const float LOWEST_FLANK = 0.006f;
static const float LOW_FLANK = 0.35f;

// Spacing drifts. Where most gaps are this many times their neighbours, or as much less, they are those of a
// link with several ribs.
static const float ABRUPT = 1.5f;

// In mean gaps: a longer one is a bare run.
static const float BARE_RUN = 2.5f;

// A rhythm is trusted if it has marked this share of its repeats, or agrees this well with the count of
// cleats.
static const float TRUSTED = 0.9f;

// If each of its repeats is one cleat, its period is within this factor of the cleats' usual gaps.
static const float ONE_REPEAT = 0.75f;

enum { FEWEST_CLEATS = 8, FEWEST_AT_ENDS = 16 };

typedef struct flank {
    float place;
    float rise; // negative if it falls
} flank;

typedef GR_ARRAY(flank) flanks;

// From one station to the next; 0 unless it is steep.
static float steep_rise(const gr_survey *survey, int32_t station) {
    float from = survey->crest[gr_station(station)];
    float to = survey->crest[gr_station(station + 1)];
    return gr_max(from, to) < FLT_MAX && fabsf(from - to) > LEAST_SLOPE * survey->loop->step ? from - to
                                                                                             : 0.0f;
}

static flanks find_flanks(const gr_cutting *cutting, const gr_survey *survey, float lowest) {
    flanks found = {0};
    for (int32_t first = 0; first < GR_STATIONS; first++) {
        float way = steep_rise(survey, first);
        if (way == 0.0f || way * steep_rise(survey, first - 1) > 0.0f) {
            continue;
        }
        float rise = 0.0f;
        int32_t end = first;
        for (; way * steep_rise(survey, end) > 0.0f; end++) {
            rise += steep_rise(survey, end);
        }
        if (fabsf(rise) > lowest) {
            gr_push(cutting->scratch, &found, (flank){0.5f * (float)(first + end), rise});
        }
    }
    return found;
}

static flanks find_usual_flanks(const gr_cutting *cutting, const gr_survey *survey) {
    float lowest = LOWEST_FLANK * gr_aabb_size(cutting->bounds).y;
    flanks all = find_flanks(cutting, survey, lowest);
    float *heights = gr_new(cutting->scratch, float, all.count);
    for (uint32_t i = 0; i < all.count; i++) {
        heights[i] = fabsf(all.items[i].rise);
    }
    return all.count == 0
               ? all
               : find_flanks(cutting, survey, gr_max(lowest, LOW_FLANK * gr_median(heights, all.count)));
}

// Marks the ribs or the grooves between them, whichever are narrower: those keep their shape.
static gr_rhythm mark_cleats(const gr_cutting *cutting, const gr_survey *survey) {
    flanks sides = find_usual_flanks(cutting, survey);
    GR_ARRAY(gr_mark) marks[2] = {0};
    float widths[2] = {0.0f, 0.0f};
    for (uint32_t i = 0; i < sides.count; i++) {
        flank first = sides.items[i];
        flank second = sides.items[(i + 1) % sides.count];
        float width = second.place - first.place + (i + 1 == sides.count ? GR_STATIONS : 0.0f);
        bool rib = first.rise > 0.0f;
        if (rib != (second.rise > 0.0f)) {
            gr_push(cutting->scratch, &marks[rib],
                    (gr_mark){.point = gr_loop_point(survey->loop, first.place + 0.5f * width)});
            widths[rib] += width;
        }
    }
    bool ribs = widths[1] < widths[0];
    return gr_crowded_rhythm(cutting, survey->loop, GR_PITCH_RELIEF, marks[ribs].items, marks[ribs].count);
}

static bool drifts(const gr_rhythm *cleats) {
    uint32_t abrupt = 0;
    for (uint32_t i = 0; i < cleats->mark_count; i++) {
        float gap = gr_gap_after(cleats->marks, cleats->mark_count, i);
        float next = gr_gap_after(cleats->marks, cleats->mark_count, (i + 1) % cleats->mark_count);
        abrupt += gr_max(gap, next) > ABRUPT * gr_min(gap, next);
    }
    return 2 * abrupt <= cleats->mark_count;
}

// Whether a rhythm has only taken the pitch of some of the cleats for that of all.
static bool is_partial(const gr_cutting *cutting, const gr_rhythm *rhythm, const gr_rhythm *cleats) {
    float period = GR_STATIONS / (float)rhythm->count;
    return (float)GR_MIN(rhythm->count, cleats->count) <
               TRUSTED * (float)GR_MAX(rhythm->count, cleats->count) &&
           gr_ranked_gap(cutting, cleats, 0.75f) >= ONE_REPEAT * period &&
           period >= ONE_REPEAT * gr_ranked_gap(cutting, cleats, 0.25f);
}

gr_rhythm gr_rhythm_of_cleats(const gr_cutting *cutting, const gr_survey *survey,
                              const gr_track_pieces *pieces, gr_rhythm known) {
    if (known.count > 0 && !known.grouped && (float)known.mark_count >= TRUSTED * (float)known.count) {
        return known;
    }
    gr_rhythm cleats =
        pieces->all_small ? gr_mark_shoes(cutting, survey->loop, pieces) : mark_cleats(cutting, survey);
    if (cleats.count < FEWEST_CLEATS || cleats.count > GR_MAX_LINKS || !drifts(&cleats)) {
        return known;
    }
    if (gr_ranked_gap(cutting, &cleats, 1.0f) * (float)cleats.count <= BARE_RUN * GR_STATIONS) {
        return known.count == 0 || is_partial(cutting, &known, &cleats) ? cleats : known;
    }
    if (known.count > 0 || cleats.count < FEWEST_AT_ENDS) {
        return known;
    }
    // Artists leave cleats off the runs, which the ground and the hull hide. In motion, they go all round.
    cleats.count =
        GR_MAX((uint32_t)(GR_STATIONS / gr_ranked_gap(cutting, &cleats, 0.75f) + 0.5f), cleats.count);
    cleats.grouped = 1;
    return cleats;
}
