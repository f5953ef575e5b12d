// The period of a tread's paint is the shortest shift that changes it much less than a part of that shift
// does, as in YIN (de Cheveigné and Kawahara, 2002). Artists stretch their paint differently from run to
// run, so it is sought in a few places, and each looks only one period ahead.
#include "geometry/track/tread.h"

#include "base/sets.h"

#include <stdlib.h>

// The least that can be seen: of the way from black to white, and of a tile.
static const float FAINTEST_COLOR = 0.03f;
static const float FAINTEST_UV = 0.004f;

// The most mismatch that a repeat may have. Paint has dirt on it; UVs have none.
static const float COLOR_MISMATCH = 0.4f;
static const float UV_MISMATCH = 0.12f;

// Periods agree if the longest is no more than this many times the shortest.
static const float SAME_PERIOD = 1.3f;

// In stations.
enum { SHORTEST_PERIOD = 6, LONGEST_PERIOD = GR_STATIONS * 3 / 8, SHORTEST_WINDOW = 48 };

enum { SAMPLES = 29, FEWEST_AGREEING = 3 };

// A coordinate goes on a circle of unit length, so that each tile gives the same values.
static void put_coordinate(float coordinate, float *channels) {
    float angle = 2.0f * GR_PI * (coordinate - floorf(coordinate));
    channels[0] = gr_cos(angle) / (2.0f * GR_PI);
    channels[1] = gr_sin(angle) / (2.0f * GR_PI);
}

static bool read_spot(gr_spot spot, uint32_t layer, gr_paint_source paint, float channels[4]) {
    if (spot.mesh && layer == GR_COLOR_LAYER) {
        gr_vec3 color = gr_scale(gr_spot_color(spot, paint), sqrtf(1.0f / 3.0f));
        memcpy(channels, &color, sizeof color);
        return true;
    }
    if (spot.mesh && spot.mesh->uvs[layer]) {
        gr_vec2 uv = gr_spot_uv(spot, layer);
        put_coordinate(uv.x, channels);
        put_coordinate(uv.y, channels + 2);
        return true;
    }
    return false;
}

static float squared_distance(const float *a, const float *b) {
    float sum = 0.0f;
    for (int channel = 0; channel < GR_SIGNAL_CHANNELS; channel++) {
        sum += (a[channel] - b[channel]) * (a[channel] - b[channel]);
    }
    return sum / GR_TREAD_LINES;
}

// Stations sample a picture more coarsely than its texels do.
static void blur(gr_paint_signal *signal) {
    for (int channel = 0; channel < GR_SIGNAL_CHANNELS; channel++) {
        float values[GR_STATIONS];
        for (uint32_t i = 0; i < GR_STATIONS; i++) {
            values[i] = signal->values[i][channel];
        }
        gr_blur_stations(values, 3.0f);
        for (uint32_t i = 0; i < GR_STATIONS; i++) {
            signal->values[i][channel] = values[i];
        }
    }
}

gr_paint_signal *gr_read_paint_layer(gr_arena *arena, const gr_tread *tread, uint32_t layer,
                                     gr_paint_source paint) {
    gr_paint_signal *signal = gr_new(arena, gr_paint_signal, 1);
    float faintest = layer == GR_COLOR_LAYER ? FAINTEST_COLOR : FAINTEST_UV;
    signal->faintest = faintest * faintest;
    signal->tolerance = layer == GR_COLOR_LAYER ? COLOR_MISMATCH : UV_MISMATCH;
    // A line keeps its last value across a gap.
    float values[GR_SIGNAL_CHANNELS] = {0.0f};
    const float *first = NULL;
    bool varies = false;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        for (int line = 0; line < GR_TREAD_LINES; line++) {
            signal->present[i] |= read_spot(tread->spots[line][i], layer, paint, &values[4 * line]);
        }
        memcpy(signal->values[i], values, sizeof values);
        first = !first && signal->present[i] ? signal->values[i] : first;
        varies = varies || (first && squared_distance(first, values) > signal->faintest);
    }
    if (!varies) {
        gr_arena_release(arena, signal, 1, sizeof *signal);
        return NULL;
    }
    if (layer == GR_COLOR_LAYER) {
        blur(signal);
    }
    return signal;
}

float gr_paint_difference(const gr_paint_signal *a, float a_start, float a_length, const gr_paint_signal *b,
                          float b_start, float b_length) {
    float sum = 0.0f;
    uint32_t count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        // Golden steps cannot fall in with any period.
        float share = (float)(((uint32_t)i * 0x9e3779b9u) >> 8) * 0x1p-24f;
        uint32_t here = gr_station((int32_t)(a_start + share * a_length + 0.5f));
        uint32_t there = gr_station((int32_t)(b_start + share * b_length + 0.5f));
        if (a->present[here] && b->present[there]) {
            sum += squared_distance(a->values[here], b->values[there]);
            count++;
        }
    }
    return 2 * count > SAMPLES ? sum / (float)count : INFINITY;
}

static float self_difference(const gr_paint_signal *signal, float start, float period, float shift) {
    float window = gr_max(period, SHORTEST_WINDOW);
    return gr_paint_difference(signal, start, window, signal, start + shift, window);
}

static gr_paint_repeat try_period(const gr_paint_signal *signal, float start, float period) {
    float contrast = 0.5f * (self_difference(signal, start, period, period / 2.0f) +
                             self_difference(signal, start, period, period / 3.0f));
    bool seen = contrast > signal->faintest && gr_finite(contrast);
    return (gr_paint_repeat){start, period, contrast,
                             seen ? self_difference(signal, start, period, period) / contrast : INFINITY};
}

// The best of the periods within a step of one.
static gr_paint_repeat refine(const gr_paint_signal *signal, float start, float period, float step) {
    float best = period;
    float least = FLT_MAX;
    for (int i = -4; i <= 4; i++) {
        float difference = self_difference(signal, start, period, period + 0.2f * step * (float)i);
        if (difference < least) {
            least = difference;
            best = period + 0.2f * step * (float)i;
        }
    }
    return try_period(signal, start, best);
}

// Its period is 0 if there is none.
static gr_paint_repeat repeat_at(const gr_paint_signal *signal, float start) {
    float before = 0.0f;
    float here = 0.0f;
    for (uint32_t period = SHORTEST_PERIOD - 1, step; period < LONGEST_PERIOD; period += step) {
        step = 1 + period / 48;
        float next = self_difference(signal, start, (float)(period + step), (float)(period + step));
        if (here < before && here <= next) {
            gr_paint_repeat found = refine(signal, start, (float)period, (float)step);
            if (found.mismatch < signal->tolerance) {
                return found;
            }
        }
        before = here;
        here = next;
    }
    return (gr_paint_repeat){0};
}

static int shorter_period_first(const void *a, const void *b) {
    const gr_paint_repeat *left = a;
    const gr_paint_repeat *right = b;
    return left->period != right->period ? GR_ORDER(left->period, right->period)
                                         : GR_ORDER(left->start, right->start);
}

uint32_t gr_find_paint_repeats(const gr_paint_signal *signal, gr_paint_repeat repeats[GR_REPEAT_PROBES]) {
    uint32_t count = 0;
    for (int i = 0; i < GR_REPEAT_PROBES; i++) {
        repeats[count] = repeat_at(signal, (float)i * GR_STATIONS / GR_REPEAT_PROBES);
        count += repeats[count].period > 0.0f;
    }
    qsort(repeats, count, sizeof *repeats, shorter_period_first);
    uint32_t best = 0;
    uint32_t most = 0;
    for (uint32_t first = 0, end = 0; first < count; first++) {
        while (end < count && repeats[end].period <= SAME_PERIOD * repeats[first].period) {
            end++;
        }
        if (end - first > most) {
            most = end - first;
            best = first;
        }
    }
    memmove(repeats, repeats + best, most * sizeof *repeats);
    return most >= FEWEST_AGREEING ? most : 0;
}
