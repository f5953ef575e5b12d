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

// UVs that repeat come back to within this share of the way that they went.
static const float RETURN = 0.5f;

// Periods agree if the longest is no more than this many times the shortest.
static const float SAME_PERIOD = 1.3f;

// UVs tile if they span more than this. A period that is found this near to a tile's length is that.
static const float TILING_SPAN = 1.2f;
static const float SAME_TILE = 0.03f;

// What a shift by a third or a half of a tile does to a coordinate's channels.
static const float TILE_CONTRAST = 3.5f / (4.0f * GR_PI * GR_PI);

// In stations.
enum {
    SHORTEST_PERIOD = 6,
    LONGEST_PERIOD = GR_STATIONS * 3 / 8,
    SHORTEST_WINDOW = 48,
    SHARPENING_SPAN = GR_STATIONS / 8
};

// Stripes that are seen in only one place must be exact, and close.
static const float STRIPE_MISMATCH = 0.1f;
enum { STRIPE_STRIDE = 16, WIDEST_STRIPES = GR_STATIONS / 12 };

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

// Takes the middle line, and of U and V the one that moves faster. A texture may well be laid on aslant.
static void measure_rates(const gr_tread *tread, uint32_t set, gr_paint_signal *signal) {
    const gr_spot *spots = tread->spots[GR_TREAD_LINES / 2];
    gr_aabb spans[2] = {gr_aabb_empty(), gr_aabb_empty()}; // of the stations where U is the faster, and V
    for (uint32_t i = 0; i + 1 < GR_STATIONS; i++) {
        if (spots[i].mesh && spots[i].mesh == spots[i + 1].mesh && spots[i].mesh->uvs[set]) {
            gr_vec2 uv = gr_spot_uv(spots[i], set);
            gr_vec2 step = gr_sub2(gr_spot_uv(spots[i + 1], set), uv);
            bool in_v = fabsf(step.y) > fabsf(step.x);
            signal->rates[i] = fabsf(in_v ? step.y : step.x);
            if (signal->rates[i] > 0.0f && spots[i].triangle == spots[i + 1].triangle) {
                spans[in_v] = gr_aabb_add(spans[in_v], gr_v3(uv.x, uv.y, 0.0f));
            }
        }
    }
    signal->tiles =
        spans[0].max.x - spans[0].min.x > TILING_SPAN || spans[1].max.y - spans[1].min.y > TILING_SPAN;
}

static bool has_layer(const gr_tread *tread, uint32_t layer) {
    for (uint32_t i = 0; i < GR_STATIONS && layer != GR_COLOR_LAYER; i++) {
        const gr_mesh *mesh = tread->spots[i % GR_TREAD_LINES][i].mesh;
        if (mesh && mesh->uvs[layer]) {
            return true;
        }
    }
    return layer == GR_COLOR_LAYER;
}

gr_paint_signal *gr_read_paint_layer(gr_arena *arena, const gr_tread *tread, uint32_t layer,
                                     gr_paint_source paint) {
    if (!has_layer(tread, layer)) {
        return NULL;
    }
    gr_paint_signal *signal = gr_new(arena, gr_paint_signal, 1);
    float faintest = layer == GR_COLOR_LAYER ? FAINTEST_COLOR : FAINTEST_UV;
    signal->faintest = faintest * faintest;
    signal->shaded = layer == GR_COLOR_LAYER;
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
    } else {
        measure_rates(tread, layer, signal);
    }
    return signal;
}

// With `but_for_shade`, a difference that is the same throughout does not count.
static float difference_between(const gr_paint_signal *a, float a_start, float a_length,
                                const gr_paint_signal *b, float b_start, float b_length, bool but_for_shade) {
    float sums[GR_SIGNAL_CHANNELS] = {0.0f};
    float squares[GR_SIGNAL_CHANNELS] = {0.0f};
    uint32_t count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        // Golden steps cannot fall in with any period.
        float share = (float)(((uint32_t)i * 0x9e3779b9u) >> 8) * 0x1p-24f;
        uint32_t here = gr_station((int32_t)(a_start + share * a_length + GR_STATIONS + 0.5f));
        uint32_t there = gr_station((int32_t)(b_start + share * b_length + GR_STATIONS + 0.5f));
        if (!a->present[here] || !b->present[there]) {
            continue;
        }
        for (int channel = 0; channel < GR_SIGNAL_CHANNELS; channel++) {
            float difference = a->values[here][channel] - b->values[there][channel];
            sums[channel] += difference;
            squares[channel] += difference * difference;
        }
        count++;
    }
    if (2 * count < SAMPLES) {
        return INFINITY;
    }
    float total = 0.0f;
    for (int channel = 0; channel < GR_SIGNAL_CHANNELS; channel++) {
        total += squares[channel] - (but_for_shade ? sums[channel] * sums[channel] / (float)count : 0.0f);
    }
    return gr_max(total, 0.0f) / (float)(count * GR_TREAD_LINES);
}

float gr_paint_difference(const gr_paint_signal *a, float a_start, float a_length, const gr_paint_signal *b,
                          float b_start, float b_length) {
    return difference_between(a, a_start, a_length, b, b_start, b_length, a->shaded);
}

static float self_difference(const gr_paint_signal *signal, float start, float period, float shift) {
    float window = gr_max(period, SHORTEST_WINDOW);
    return difference_between(signal, start, window, signal, start + shift, window, false);
}

// How fast the UVs run at a place, in tiles for each station.
static float rate_at(const gr_paint_signal *signal, float start) {
    float rates[SHORTEST_WINDOW];
    for (int32_t i = 0; i < SHORTEST_WINDOW; i++) {
        rates[i] = signal->rates[gr_station((int32_t)start + i)];
    }
    return gr_median(rates, SHORTEST_WINDOW);
}

static gr_paint_repeat try_period(const gr_paint_signal *signal, float start, float period) {
    float contrast = 0.5f * (self_difference(signal, start, period, period / 2.0f) +
                             self_difference(signal, start, period, period / 3.0f));
    bool seen = contrast > signal->faintest && gr_finite(contrast);
    return (gr_paint_repeat){start, period, contrast,
                             seen ? self_difference(signal, start, period, period) / contrast : INFINITY};
}

// The shift, within `reach` of one, that changes a window least. A parabola places it between stations.
static float best_shift(const gr_paint_signal *signal, float start, float window, float shift, float reach) {
    float best = floorf(shift + 0.5f);
    float least = FLT_MAX;
    for (int32_t tried = (int32_t)(shift - reach); tried <= (int32_t)(shift + reach) + 1; tried++) {
        float difference = self_difference(signal, start, window, (float)tried);
        if (difference < least) {
            least = difference;
            best = (float)tried;
        }
    }
    float before = self_difference(signal, start, window, best - 1.0f);
    float after = self_difference(signal, start, window, best + 1.0f);
    float curvature = before + after - 2.0f * least;
    return gr_finite(curvature) && curvature > 0.0f
               ? best + gr_clamp(0.5f * (before - after) / curvature, -0.5f, 0.5f)
               : best;
}

// A short period is measured over several, for as long as the paint keeps in step.
static gr_paint_repeat sharpen(const gr_paint_signal *signal, gr_paint_repeat repeat) {
    for (float times = 2.0f; times * repeat.period < SHARPENING_SPAN; times *= 2.0f) {
        float shift = best_shift(signal, repeat.start, repeat.period, times * repeat.period, 1.0f);
        if (!(self_difference(signal, repeat.start, repeat.period, shift) <
              signal->tolerance * repeat.contrast)) {
            break;
        }
        repeat.period = shift / times;
    }
    return repeat;
}

// The length of a tile at a place, from how fast the UVs run there; 0 if they do not.
static float tile_at(const gr_paint_signal *signal, float start) {
    float rate = rate_at(signal, start);
    return signal->tiles && rate * LONGEST_PERIOD > 1.0f ? 1.0f / rate : 0.0f;
}

// Tiles need no search, and are a repeat even where the strips of a tread were laid out of step.
static gr_paint_repeat prefer_tile(const gr_paint_signal *signal, gr_paint_repeat found) {
    float tile = tile_at(signal, found.start);
    bool sound = found.mismatch < signal->tolerance;
    if (tile < SHORTEST_PERIOD || (sound && fabsf(found.period / tile - 1.0f) > SAME_TILE)) {
        return sound ? sharpen(signal, found) : found;
    }
    return (gr_paint_repeat){found.start, tile, TILE_CONTRAST, 0.0f};
}

gr_paint_repeat gr_paint_repeat_at(const gr_paint_signal *signal, float start, float period) {
    float shift =
        best_shift(signal, start, period, period, gr_min((SAME_PERIOD - 1.0f) * period, SHORTEST_WINDOW));
    return prefer_tile(signal, try_period(signal, start, shift));
}

static gr_paint_repeat first_repeat_at(const gr_paint_signal *signal, float start) {
    float before = 0.0f;
    float here = 0.0f;
    float rate = rate_at(signal, start);
    float longest =
        tile_at(signal, start) > SHORTEST_PERIOD ? SAME_PERIOD * tile_at(signal, start) : LONGEST_PERIOD;
    for (uint32_t period = SHORTEST_PERIOD - 1, step; (float)period < longest; period += step) {
        step = 1 + period / 48;
        float next = self_difference(signal, start, (float)(period + step), (float)(period + step));
        if (here < before && here <= next) {
            gr_paint_repeat found = try_period(
                signal, start, best_shift(signal, start, (float)period, (float)period, (float)step - 1.0f));
            // UVs that only run on are no repeat, however much a jump to another island adds to the contrast.
            float travel = rate * found.period;
            if (found.mismatch < signal->tolerance &&
                (travel < FAINTEST_UV ||
                 found.mismatch * found.contrast < RETURN * RETURN * travel * travel)) {
                return prefer_tile(signal, found);
            }
        }
        before = here;
        here = next;
    }
    return prefer_tile(signal, (gr_paint_repeat){.start = start, .mismatch = INFINITY});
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
        repeats[count] = first_repeat_at(signal, (float)i * GR_STATIONS / GR_REPEAT_PROBES);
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

gr_paint_repeat gr_find_stripes(const gr_paint_signal *signal) {
    gr_paint_repeat best = {.mismatch = STRIPE_MISMATCH};
    for (uint32_t start = 0; start < GR_STATIONS; start += STRIPE_STRIDE) {
        bool changes =
            squared_distance(signal->values[start],
                             signal->values[gr_station((int32_t)start + STRIPE_STRIDE)]) > signal->faintest;
        gr_paint_repeat found = changes ? first_repeat_at(signal, (float)start) : best;
        best = found.period < WIDEST_STRIPES && found.mismatch < best.mismatch ? found : best;
    }
    return best;
}
