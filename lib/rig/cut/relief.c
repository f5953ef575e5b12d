// The pitch of a belt whose grousers or teeth are part of it.
//
// The survey's measures are signals round the loop. Their autocorrelation gives a period, much as YIN
// (de Cheveigné and Kawahara, 2002) finds the pitch of a voice. That is not exact enough to count by, since
// artists space their grousers unevenly and differently on curves. So one period then serves as a template
// that steps round the loop and marks each repeat where it really is.
#include "rig/cut/stages.h"

enum {
    CHANNELS = 6,
    MAX_PARTS = 4,
    SHORTEST_PERIOD = 4,
    OCTAVES = 6,
    LONGEST_PERIOD = SHORTEST_PERIOD << OCTAVES
};

// A measure that strays from its trend by less than this share of the track's length is only noise.
static const float NOISE = 1.5e-4f;

// Relief shows along at least this share of the belt.
static const float MIN_EXTENT = 0.6f;

// No single flaw may outweigh the pattern: signals are clipped at this many times their mean size.
static const float CLIP_LEVEL = 3.0f;

// Correlations: the least for a period and for a mark, and the share of the best that a shorter period needs.
static const float MIN_PERIODICITY = 0.3f;
static const float MIN_MATCH = 0.45f;
static const float NEAR_BEST = 0.65f;

// A repeat is only part of a longer one if its neighbour is this much less like it than a later one is.
static const float ALTERNATION = 0.12f;

// How far from where it is expected a repeat is sought, in periods.
static const float SEARCH_REACH = 0.3f;

// The cosine of its steepest part.
static const float GROUND_RUN = 0.98f;

static const float SAME_PITCH = 0.12f;

// What is listened to.
typedef struct measures {
    const gr_survey *survey;
    const float *channels[CHANNELS];
    float noise;
} measures;

typedef struct signals {
    float values[GR_STATIONS][CHANNELS];
} signals;

// Whether a wave comes round again within a few periods. If not, it would only drown out those that do.
static bool recurs(const float *wave, float period, float limit) {
    int32_t stride = (int32_t)(period / 8.0f) | 1;
    float energy = 0.0f;
    for (int32_t lag = 0; (float)lag < 4.0f * period;
         lag += lag ? (stride + 1) / 2 : (int32_t)(0.6f * period)) {
        float sum = 0.0f;
        for (int32_t i = 0; i < GR_STATIONS; i += stride) {
            sum += gr_clamp(wave[i], -limit, limit) * gr_clamp(wave[gr_station(i + lag)], -limit, limit);
        }
        if (lag > 0 && sum > MIN_PERIODICITY * energy) {
            return true;
        }
        energy = lag == 0 ? sum : energy;
    }
    return false;
}

// The mean size of a wave; or 0 unless it stands above the noise along most of the belt, and recurs.
static float strength_of(const measures *heard, const float *wave, float period) {
    const gr_survey *survey = heard->survey;
    float sizes[GR_STATIONS];
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        sizes[i] = fabsf(wave[i]);
    }
    gr_blur_stations(sizes, period);
    float sum = 0.0f;
    uint32_t present = 0;
    uint32_t clear = 0;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        sum += sizes[i];
        present += !survey->missing[i];
        clear += !survey->missing[i] && sizes[i] > heard->noise;
    }
    float strength = sum / GR_STATIONS;
    return (float)clear > MIN_EXTENT * (float)present && recurs(wave, period, CLIP_LEVEL * strength)
               ? strength
               : 0.0f;
}

// Keeps the waves that matter at about this period, and scales them to a common size. The last channel counts
// only if another does.
static void isolate(const measures *heard, float period, signals *out) {
    bool any = false;
    for (int channel = 0; channel < CHANNELS; channel++) {
        float wave[GR_STATIONS];
        float trend[GR_STATIONS];
        memcpy(wave, heard->channels[channel], sizeof wave);
        gr_blur_stations(wave, gr_max(0.2f * period, 1.5f));
        memcpy(trend, wave, sizeof trend);
        gr_blur_stations(trend, 2.0f * period);
        for (uint32_t i = 0; i < GR_STATIONS; i++) {
            // Where a run is missing, all that could repeat is rounding.
            wave[i] = heard->survey->missing[i] ? 0.0f : wave[i] - trend[i];
        }
        float strength = any || channel + 1 < CHANNELS ? strength_of(heard, wave, period) : 0.0f;
        float scale = strength > 0.0f ? 1.0f / strength : 0.0f;
        any = any || strength > 0.0f;
        for (uint32_t i = 0; i < GR_STATIONS; i++) {
            out->values[i][channel] = gr_clamp(wave[i] * scale, -CLIP_LEVEL, CLIP_LEVEL);
        }
    }
}

// The sum of products over `length` stations from `a` and from `b`.
static float product(const signals *waves, int32_t a, int32_t b, int32_t length, int32_t stride) {
    float sums[CHANNELS] = {0.0f};
    for (int32_t i = 0; i < length; i += stride) {
        const float *left = waves->values[gr_station(a + i)];
        const float *right = waves->values[gr_station(b + i)];
        for (int channel = 0; channel < CHANNELS; channel++) {
            sums[channel] += left[channel] * right[channel];
        }
    }
    float sum = 0.0f;
    for (int channel = 0; channel < CHANNELS; channel++) {
        sum += sums[channel];
    }
    return sum;
}

// Scores each lag of one octave that is a peak of the autocorrelation by how far it stands above shorter
// lags.
static void score_octave(const signals *waves, int32_t shortest, float *scores) {
    int32_t stride = (shortest / 6) | 1;
    float energy = product(waves, 0, 0, GR_STATIONS, stride);
    if (energy <= 0.0f) {
        return;
    }
    float correlations[LONGEST_PERIOD + 2] = {1.0f};
    for (int32_t lag = 1; lag <= 2 * shortest + 1; lag++) {
        correlations[lag] = product(waves, 0, lag, GR_STATIONS, stride) / energy;
    }
    float sum = 0.0f;
    for (int32_t lag = 1; lag <= 2 * shortest; lag++) {
        sum += correlations[lag];
        if (lag >= shortest && correlations[lag] >= gr_max(correlations[lag - 1], correlations[lag + 1])) {
            scores[lag] = gr_max(scores[lag], correlations[lag] - gr_max(sum / (float)lag, 0.0f));
        }
    }
}

// 1 for stretches that are the same, and less if they differ in shape or in strength.
static float likeness(const signals *waves, int32_t a, int32_t b, int32_t period) {
    int32_t stride = period / 16 + 1;
    float energy = product(waves, a, a, period, stride) + product(waves, b, b, period, stride);
    return energy > 0.0f ? 2.0f * product(waves, a, b, period, stride) / energy : 0.0f;
}

// The start of the period that is most like those before and after it.
static int32_t choose_template(const signals *waves, int32_t period) {
    int32_t best = 0;
    float most = -FLT_MAX;
    for (int32_t start = 0; start < GR_STATIONS; start += period) {
        float score = 0.0f;
        for (int32_t step = -2; step <= 2; step++) {
            score += likeness(waves, start, start + step * period, period);
        }
        if (score > most) {
            most = score;
            best = start;
        }
    }
    return best;
}

static gr_rhythm follow_template(const gr_cutting *cutting, const gr_contour *loop, const signals *waves,
                                 int32_t period) {
    int32_t origin = choose_template(waves, period);
    int32_t reach = (int32_t)(SEARCH_REACH * (float)period + 0.5f);
    GR_ARRAY(gr_mark) marks = {0};
    for (int32_t expected = origin; expected < origin + GR_STATIONS - period / 2; expected += period) {
        int32_t found = expected;
        float most = MIN_MATCH;
        for (int32_t place = expected - reach; place <= expected + reach; place++) {
            float match = likeness(waves, origin, place, period);
            if (match > most) {
                most = match;
                found = place;
            }
        }
        if (most > MIN_MATCH) {
            gr_vec2 middle = gr_loop_point(loop, (float)found + 0.5f * (float)period);
            gr_push(cutting->scratch, &marks, (gr_mark){.point = middle});
            expected = found;
        }
    }
    return gr_count_marks(cutting, loop, marks.items, marks.count);
}

// The facets round two wheels repeat too, but relief goes on along the straight runs.
static bool reaches_the_runs(const gr_survey *survey, const gr_rhythm *rhythm) {
    uint32_t covered = 0;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        covered += survey->cover[i] > 0.0f && !survey->missing[i];
    }
    return (float)rhythm->mark_count / (float)rhythm->count > 0.5f * (float)covered / GR_STATIONS;
}

static float likeness_of_marks(const signals *waves, const gr_mark *a, const gr_mark *b, int32_t period) {
    return likeness(waves, (int32_t)(a->place + 0.5f) - period / 2, (int32_t)(b->place + 0.5f) - period / 2,
                    period);
}

// Staggered cleats, or a grouser's two flanks, are alike enough to pass for repeats, but every second is more
// so. That must hold for most of them, since it also does on a run that sags between every second.
static bool repeats_each_time(const signals *waves, const gr_rhythm *rhythm, int32_t period) {
    for (uint32_t apart = 2; apart <= MAX_PARTS; apart++) {
        uint32_t alternating = 0;
        for (const gr_mark *mark = rhythm->marks; mark + apart < rhythm->marks + rhythm->mark_count; mark++) {
            alternating += likeness_of_marks(waves, mark, mark + apart, period) >
                           likeness_of_marks(waves, mark, mark + 1, period) + ALTERNATION;
        }
        if (2 * alternating > rhythm->mark_count) {
            return false;
        }
    }
    return true;
}

static gr_rhythm try_period(const gr_cutting *cutting, const measures *heard, int32_t period,
                            signals *waves) {
    isolate(heard, (float)period, waves);
    gr_rhythm rhythm = follow_template(cutting, heard->survey->loop, waves, period);
    // Depth helps to place the repeats, but a sag would make like ones differ in it.
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        waves->values[i][CHANNELS - 1] = 0.0f;
    }
    bool sound = rhythm.count > 0 && reaches_the_runs(heard->survey, &rhythm) &&
                 repeats_each_time(waves, &rhythm, period);
    return sound ? rhythm : (gr_rhythm){0};
}

// Uneven spacing lowers a period's own score more than it does those of its multiples.
static gr_rhythm finest_rhythm(const gr_cutting *cutting, const measures *heard, gr_rhythm rhythm,
                               int32_t period, signals *waves) {
    for (int32_t parts = 2; parts <= 3 && period >= parts * SHORTEST_PERIOD; parts++) {
        gr_rhythm finer = try_period(cutting, heard, period / parts, waves);
        if (2 * finer.mark_count > 3 * rhythm.mark_count) {
            return finest_rhythm(cutting, heard, finer, period / parts, waves);
        }
    }
    return rhythm;
}

static gr_rhythm listen(const gr_cutting *cutting, const measures *heard) {
    signals *waves = gr_new(cutting->scratch, signals, 1);
    float scores[LONGEST_PERIOD + 1] = {0.0f};
    for (int32_t shortest = SHORTEST_PERIOD; shortest < LONGEST_PERIOD; shortest *= 2) {
        isolate(heard, 1.4f * (float)shortest, waves);
        score_octave(waves, shortest, scores);
    }
    float best = 0.0f;
    for (int32_t lag = 0; lag <= LONGEST_PERIOD; lag++) {
        best = gr_max(best, scores[lag]);
    }

    // Every multiple of the period scores well too, so the shortest good one is wanted.
    for (int32_t period = SHORTEST_PERIOD; period <= LONGEST_PERIOD; period++) {
        if (scores[period] < gr_max(NEAR_BEST * best, MIN_PERIODICITY)) {
            continue;
        }
        gr_rhythm rhythm = try_period(cutting, heard, period, waves);
        if (rhythm.count > 0) {
            return finest_rhythm(cutting, heard, rhythm, period, waves);
        }
    }
    return (gr_rhythm){0};
}

static gr_rhythm listen_to(const gr_cutting *cutting, const gr_survey *survey) {
    // Depth comes last: a belt that only wavers, with the same section throughout, is sagging or faceted.
    measures heard = {
        survey,
        {survey->cover, survey->spread, survey->girth, survey->lean, survey->walls, survey->depth},
        NOISE * cutting->length};
    gr_rhythm rhythm = listen(cutting, &heard);
    rhythm.source = GR_PITCH_RELIEF;
    return rhythm;
}

// The survey as if all but the ground run had been left out.
static const gr_survey *ground_run_of(const gr_cutting *cutting, const gr_survey *whole) {
    gr_survey *survey = gr_copy(cutting->scratch, gr_survey, whole, 1);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        survey->missing[i] |= survey->loop->along[i].x < GROUND_RUN;
    }
    float *channels[] = {survey->cover, survey->spread, survey->girth,
                         survey->lean,  survey->walls,  survey->depth};
    for (size_t channel = 0; channel < GR_COUNT(channels); channel++) {
        float mean = 0.0f;
        float count = 0.0f;
        for (uint32_t i = 0; i < GR_STATIONS; i++) {
            mean += survey->missing[i] ? 0.0f : (channels[channel][i] - mean) / ++count;
        }
        for (uint32_t i = 0; i < GR_STATIONS; i++) {
            channels[channel][i] = survey->missing[i] ? mean : channels[channel][i];
        }
    }
    return survey;
}

// Where wheels were cut from a belt, or press into it, they leave a print that repeats as they do.
static bool is_print_of_wheels(const gr_cutting *cutting, const gr_survey *survey, const gr_rhythm *rhythm) {
    const gr_cut_input *input = cutting->input;
    float pitch = survey->loop->length / (float)GR_MAX(rhythm->count, 1u);
    uint32_t in_step = 0;
    for (const gr_wheel *wheel = input->wheels; wheel < input->wheels + input->wheel_count; wheel++) {
        bool followed = false;
        for (const gr_wheel *next = input->wheels; next < input->wheels + input->wheel_count; next++) {
            followed = followed || fabsf((next->center.z - wheel->center.z) / pitch - 1.0f) < SAME_PITCH;
        }
        in_step += followed;
    }
    return 2 * in_step > input->wheel_count;
}

// If the loop as a whole has no pitch, the ground run's stands for all; unless cleats.c can do better.
gr_rhythm gr_rhythm_of_relief(const gr_cutting *cutting, const gr_survey *survey) {
    gr_rhythm rhythm = listen_to(cutting, survey);
    if (rhythm.count == 0 && (!cutting->solid || cutting->shape.cleated)) {
        rhythm = listen_to(cutting, ground_run_of(cutting, survey));
        rhythm.grouped = rhythm.count > 0;
    }
    bool of_one_run = rhythm.grouped || survey->open;
    return of_one_run && is_print_of_wheels(cutting, survey, &rhythm) ? (gr_rhythm){0} : rhythm;
}
