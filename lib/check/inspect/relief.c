// Counts the links or cleats that a tread shows, in the source and in the rig, from how its height varies
// round the loop. Artists space them unevenly, so they are counted in a few stretches, and any one will do.
// Cleats with sheer sides are also counted one by one, since those may have no period at all.
#include "check/inspect/inspector.h"

// Of the track's height: the root mean square of the faintest relief that the eye can count.
static const float FAINTEST = 0.004f;

// A period's mismatch, over the mean of the shorter shifts' (as in YIN: de Cheveigné and Kawahara, 2002).
static const float PERIODIC = 0.35f;

static const float SAME_PERIOD = 1.2f;

// Of the track's height: the lowest cleat that is counted by itself.
static const float LOWEST_CLEAT = 0.01f;

// Of the source's cleats. Counts are rough, since corners and the marks of wheels are steps too.
static const float LEAST_KEPT = 0.8f;

// What a share of the links counts for, beside the same share of the side that is lost.
static const float WEIGHT = 0.1f;

enum {
    STRETCHES = 8,
    WINDOW = GR_STATIONS / STRETCHES,
    SHORTEST = 5,
    LONGEST = GR_STATIONS / 12,
    LONGEST_CLEAT = GR_STATIONS / 24,
    FEWEST_STRETCHES = 3
};

// In stations: a cleat's side is no longer than FLANK, and a narrower one than that is a sliver.
enum { FLANK = 3, FEWEST_CLEATS = 8 };

// The most that a wheel makes by standing out of both runs, or out of an end.
enum { STEPS_A_WHEEL = 3 };

typedef struct relief {
    float heights[GR_TREAD_LINES][GR_STATIONS + LONGEST + 1];
} relief;

// A gap counts as the deepest that a tread can be; where a wheel comes flush, there is none.
static float depth_at(const gr_tread *tread, int line, uint32_t station) {
    return tread->spots[line][station].mesh || tread->ranks[line][station] != 0.0f
               ? gr_min(tread->ranks[line][station], tread->reach)
               : tread->reach;
}

// The loop's own bends are blurred and taken away.
static relief *read_relief(gr_arena *arena, const gr_tread *tread) {
    relief *read = gr_new(arena, relief, 1);
    for (int line = 0; line < GR_TREAD_LINES; line++) {
        float *heights = read->heights[line];
        float mean[GR_STATIONS];
        for (uint32_t i = 0; i < GR_STATIONS; i++) {
            mean[i] = heights[i] = depth_at(tread, line, i);
        }
        gr_blur_stations(heights, 3.0f);
        gr_blur_stations(mean, LONGEST);
        for (uint32_t i = 0; i < GR_STATIONS; i++) {
            heights[i] -= mean[i];
        }
        memcpy(heights + GR_STATIONS, heights, (LONGEST + 1) * sizeof *heights);
    }
    return read;
}

// In stations; 0 if the stretch shows none.
static float period_of(const relief *read, uint32_t stretch, float faintest) {
    float mismatches[LONGEST + 1] = {0.0f};
    for (int line = 0; line < GR_TREAD_LINES; line++) {
        const float *heights = &read->heights[line][stretch * WINDOW];
        for (int i = 0; i < WINDOW; i += 2) {
            for (int shift = 0; shift <= LONGEST; shift++) {
                mismatches[shift] += (heights[i] - heights[i + shift]) * (heights[i] - heights[i + shift]);
            }
        }
    }
    float sum = 0.0f;
    for (int shift = 1; shift < LONGEST; shift++) {
        sum += mismatches[shift];
        float mean = sum / (float)shift;
        if (shift >= SHORTEST && mismatches[shift] < PERIODIC * mean &&
            mismatches[shift] <= mismatches[shift + 1]) {
            return mean > faintest * faintest * GR_TREAD_LINES * WINDOW ? (float)shift : 0.0f;
        }
    }
    return 0.0f;
}

static uint32_t list_periods(const gr_inspector *inspector, const gr_tread *tread, float faintest,
                             float periods[STRETCHES]) {
    const relief *read = read_relief(inspector->scratch, tread);
    uint32_t count = 0;
    for (uint32_t i = 0; i < STRETCHES; i++) {
        periods[count] = period_of(read, i, faintest);
        count += periods[count] > 0.0f;
    }
    return count;
}

// How often the tread steps up by `lowest`, having stepped down, on the line where it does so most.
static uint32_t count_cleats(const gr_tread *tread, float lowest) {
    uint32_t most = 0;
    for (int line = 0; line < GR_TREAD_LINES; line++) {
        uint32_t count = 0;
        bool raised = false;
        // It starts early, so as to know whether station 0 is on a cleat.
        for (int32_t i = -LONGEST; i < GR_STATIONS; i++) {
            float step = depth_at(tread, line, gr_station(i)) - depth_at(tread, line, gr_station(i + FLANK));
            float wide = depth_at(tread, line, gr_station(i - FLANK)) -
                         depth_at(tread, line, gr_station(i + 2 * FLANK));
            bool rises = gr_min(step, wide) > lowest;
            count += i >= 0 && rises && !raised;
            raised = rises || (raised && gr_max(step, wide) > -lowest);
        }
        most = GR_MAX(most, count);
    }
    return most;
}

static void note_counts(const gr_inspector *inspector, const gr_seen_track *seen, float shown, float wanted) {
    gr_flaw flaw = {.where = seen->name,
                    .value = WEIGHT * 100.0f * fabsf(shown - wanted) / gr_max(shown, wanted),
                    .position = gr_v3(seen->track->x, seen->box.min.y, gr_aabb_center(seen->box).z),
                    .radius = 0.5f * seen->track->size.y};
    gr_note_flaw(
        inspector->notebook, GR_CHECK_LIKENESS, flaw,
        "%s shows about %.0f links or cleats where the source has about %.0f; set `links` in a rig file",
        seen->name, (double)shown, (double)wanted);
}

static bool compare_cleats(const gr_inspector *inspector, const gr_seen_track *seen) {
    float lowest = LOWEST_CLEAT * seen->track->size.y;
    uint32_t wanted = count_cleats(seen->source, lowest);
    uint32_t shown = count_cleats(seen->rigged, 0.5f * lowest);
    // Steps that not every link has are the marks of wheels or corners. A smooth belt has lost cleats only if
    // the source has more steps than those could make.
    bool cleated = shown + 1 >= seen->track->link_count;
    uint32_t fewest =
        GR_MAX(cleated ? 0 : shown + STEPS_A_WHEEL * seen->track->wheel_count, (uint32_t)FEWEST_CLEATS);
    bool fewer = wanted >= fewest && (float)shown < LEAST_KEPT * (float)wanted;
    if (fewer) {
        note_counts(inspector, seen, (float)shown, (float)wanted);
    }
    return fewer;
}

void gr_inspect_relief(const gr_inspector *inspector, const gr_seen_track *seen) {
    if (compare_cleats(inspector, seen)) {
        return;
    }
    float source[STRETCHES];
    float rigged[STRETCHES];
    float faintest = FAINTEST * seen->track->size.y;
    uint32_t source_count = list_periods(inspector, seen->source, faintest, source);
    if (source_count < FEWEST_STRETCHES) {
        return;
    }
    uint32_t rigged_count = list_periods(inspector, seen->rigged, 0.25f * faintest, rigged);
    uint32_t matched = 0;
    for (uint32_t i = 0; i < source_count; i++) {
        bool matches = false;
        for (uint32_t k = 0; k < rigged_count; k++) {
            matches |= gr_max(source[i], rigged[k]) < SAME_PERIOD * gr_min(source[i], rigged[k]) + 1.0f;
        }
        matched += matches;
    }
    // Wheels and the sag between them make long waves, which no link should have.
    bool waves = rigged_count == 0 && gr_median(source, source_count) > LONGEST_CLEAT;
    if (matched > 0 || waves) {
        return;
    }
    float shown = rigged_count > 0 ? GR_STATIONS / gr_median(rigged, rigged_count) : 0.0f;
    float wanted = GR_STATIONS / gr_median(source, source_count);
    note_counts(inspector, seen, shown, wanted);
}
