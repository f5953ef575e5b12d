// Chooses the endpoints and selectors of one half block.
//
// Selectors may be a neighbour's, a codeword or fresh, and endpoints a neighbour's or fitted. The cheap pairs
// go first, so that the cost to beat spares most of the fitting.
#include "compile/texture/blocks.h"

#include <stdlib.h>

// Selectors, and what the texels come to under them.
typedef struct pattern {
    uint64_t selectors;
    uint32_t source;
    float bits;
    float counts[GR_MOST_LEVELS];
    gr_float4 sums[GR_MOST_LEVELS];
} pattern;

typedef struct endpoints {
    uint32_t ends[2];
    uint32_t source;
    float bits;
} endpoints;

typedef struct search {
    const gr_block_prices *prices;
    const gr_block_texels *texels;
    const gr_block_neighbors *near;
    float lambda;
    float energy; // the sum of the texels' squares
    gr_half_block best;
    float best_cost;
} search;

// Every function that takes a shape is inlined, so that the compiler makes one search for colours and one for
// channels.
#define SHAPED __attribute__((always_inline)) static inline

float gr_block_error(gr_half_shape shape, const gr_block_texels *texels, const gr_half_block *half) {
    gr_float4 palette[GR_MOST_LEVELS];
    gr_fill_palette(shape, half->ends, palette);
    gr_block_levels levels = gr_levels_of(shape, half->selectors);
    gr_float4 squares = {0};
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        gr_float4 miss = texels->at[i] - palette[levels.of[i]];
        squares += miss * miss;
    }
    return squares[0] + squares[1] + squares[2];
}

// Selectors

SHAPED float fresh_bits(const search *s, gr_half_shape shape, uint64_t selectors) {
    uint64_t rows = gr_xor_rows(shape, selectors);
    float bits = 0.0f;
    for (uint32_t i = 0; i < GR_BC_SIDE * gr_symbols_in_row(shape); i++, rows >>= shape.symbol_bits) {
        gr_block_stream stream = i < gr_symbols_in_row(shape) ? GR_STREAM_FIRST_ROWS : GR_STREAM_LATER_ROWS;
        bits += s->prices->bits[stream][rows & ((1u << shape.symbol_bits) - 1)];
    }
    return bits;
}

SHAPED void make_pattern(const search *s, gr_half_shape shape, uint64_t selectors, pattern *p) {
    p->selectors = selectors;
    p->bits = 0.0f;
    if (selectors == s->near->left.selectors || selectors == s->near->above.selectors) {
        p->source = selectors == s->near->left.selectors ? GR_SELECTORS_LEFT : GR_SELECTORS_ABOVE;
    } else {
        int32_t word = gr_find_selectors(&s->prices->codebook, selectors);
        p->source = word == GR_NONE ? GR_SELECTORS_FRESH : GR_SELECTORS_LISTED;
        p->bits =
            word == GR_NONE ? fresh_bits(s, shape, selectors) : s->prices->bits[GR_STREAM_INDICES][word];
    }
    // The fourth lane counts.
    gr_float4 sums[GR_MOST_LEVELS] = {0};
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++, selectors >>= shape.selector_bits) {
        sums[selectors & gr_last_level(shape)] += s->texels->at[i] + (gr_float4){0, 0, 0, 1};
    }
    for (uint32_t level = 0; level <= gr_last_level(shape); level++) {
        p->sums[level] = sums[gr_selector_of_level(shape, level)];
        p->counts[level] = p->sums[level][3];
    }
}

// Each texel takes its nearest level, unless the next nearest saves more in bits than it adds in error.
SHAPED uint64_t fresh_selectors(const search *s, gr_half_shape shape, const uint32_t *ends) {
    const float most_saved = 5.0f; // bits, by changing one texel
    float last = (float)gr_last_level(shape);
    gr_float4 first = gr_endpoint_value(shape, ends[0]);
    gr_float4 step = (gr_endpoint_value(shape, ends[1]) - first) * (1.0f / last);
    float length = gr_texel_dot(step, step);
    if (length == 0.0f) {
        return 0;
    }
    float places[GR_BC_PIXELS];
    gr_block_levels levels;
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        places[i] = gr_texel_dot(s->texels->at[i] - first, step) / length;
        levels.of[i] = (uint8_t)(gr_clamp(places[i], 0.0f, last) + 0.5f);
    }
    uint64_t selectors = gr_selectors_of(shape, &levels);
    float bits = fresh_bits(s, shape, selectors);
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        float miss = places[i] - (float)levels.of[i];
        float added = length * (1.0f - 2.0f * fabsf(miss));
        uint32_t other = miss < 0.0f ? levels.of[i] - 1u : levels.of[i] + 1u;
        if (added < most_saved * s->lambda && other <= gr_last_level(shape)) {
            uint64_t change = gr_selector_of_level(shape, other) ^ gr_selector_of_level(shape, levels.of[i]);
            uint64_t changed = selectors ^ change << i * shape.selector_bits;
            float fewer = fresh_bits(s, shape, changed);
            if (added < s->lambda * (bits - fewer)) {
                selectors = changed;
                bits = fewer;
            }
        }
    }
    return selectors;
}

// Endpoints

typedef struct endpoint_choice {
    uint32_t end;
    bool tinted;
    float bits, cost;
} endpoint_choice;

static inline void offer(endpoint_choice *best, endpoint_choice choice) {
    *best = choice.cost < best->cost ? choice : *best;
}

static inline float square(float number) { return number * number; }

static inline float miss_of(uint32_t code, uint32_t last, float wanted) {
    return square((float)gr_blend_levels(0, 255, code, last) - wanted);
}

// A miss of one level from `wanted` costs `weight`.
static endpoint_choice choose_color(const search *s, uint32_t end, uint32_t first, gr_float4 wanted,
                                    float weight) {
    const float(*bits)[256] = s->prices->bits;
    gr_int4 near = __builtin_convertvector(
        wanted * (gr_float4){31 / 255.0f, 63 / 255.0f, 31 / 255.0f, 0} + 0.5f, gr_int4);
    uint32_t red = (uint32_t)near[0];
    uint32_t blue = (uint32_t)near[2];
    float red_miss = miss_of(red, 31, wanted[0]);
    float blue_miss = miss_of(blue, 31, wanted[2]);
    endpoint_choice best = {.cost = FLT_MAX};
    for (uint32_t which = 0; which < GR_REFERENCE_COUNT; which++) {
        uint32_t reference = gr_reference_of(s->near, end, first, which);
        uint32_t was = reference >> 5 & 63;
        uint32_t greens[2] = {(uint32_t)near[1],
                              (uint32_t)near[1] + (was > (uint32_t)near[1]) - (was < (uint32_t)near[1])};
        uint32_t green_count = greens[0] == greens[1] ? 1 : 2;
        for (uint32_t i = 0; i < green_count; i++) {
            float step_bits = bits[GR_STREAM_FIRST_STEPS + end][gr_step_symbol(which, reference, greens[i])];
            float cost = weight * miss_of(greens[i], 63, wanted[1]) + s->lambda * step_bits;
            if (cost + weight * (red_miss + blue_miss) >= best.cost) {
                continue;
            }
            uint32_t guess = gr_shade_to_green(reference, greens[i]);
            const uint32_t reds[2] = {guess >> 11, red};
            const uint32_t blues[2] = {guess & 31, blue};
            const float red_misses[2] = {miss_of(reds[0], 31, wanted[0]), red_miss};
            const float blue_misses[2] = {miss_of(blues[0], 31, wanted[2]), blue_miss};
            for (uint32_t k = 0; k < 4; k++) {
                uint32_t color = reds[k & 1] << 11 | greens[i] << 5 | blues[k >> 1];
                uint32_t tint =
                    gr_tint_symbol((int32_t)(reds[k & 1] - reds[0]), (int32_t)(blues[k >> 1] - blues[0]));
                float tint_bits = color == guess ? 0.0f
                                                 : s->prices->tint_bits + bits[GR_STREAM_TINTS][tint] +
                                                       (tint == GR_WIDE_TINT ? 16.0f : 0.0f);
                offer(&best,
                      (endpoint_choice){
                          color, color != guess,
                          step_bits + tint_bits - (color != guess ? s->prices->tint_bits : 0.0f),
                          cost + weight * (red_misses[k & 1] + blue_misses[k >> 1]) + s->lambda * tint_bits});
            }
        }
    }
    return best;
}

static endpoint_choice choose_channel(const search *s, uint32_t end, float wanted, float weight) {
    uint32_t reference = gr_channel_reference(s->near, end);
    uint32_t nearest = (uint32_t)(wanted + 0.5f);
    const uint32_t values[] = {nearest, nearest + (reference > nearest) - (reference < nearest), reference};
    endpoint_choice best = {.cost = FLT_MAX};
    for (size_t i = 0; i < GR_COUNT(values); i++) {
        float bits = s->prices->bits[GR_STREAM_FIRST_STEPS + end][(values[i] - reference) & UINT8_MAX];
        offer(&best, (endpoint_choice){values[i], false, bits,
                                       weight * square((float)values[i] - wanted) + s->lambda * bits});
    }
    return best;
}

SHAPED endpoint_choice choose_endpoint(const search *s, gr_half_shape shape, uint32_t end, uint32_t first,
                                       gr_float4 wanted, float weight) {
    wanted = gr_min4(gr_max4(wanted, gr_splat4(0.0f)), gr_splat4(255.0f));
    return shape.is_color ? choose_color(s, end, first, wanted, weight)
                          : choose_channel(s, end, wanted[0], weight);
}

static endpoints endpoints_of(const search *s, uint32_t source) {
    const uint32_t *ends = source == GR_ENDPOINTS_LEFT ? s->near->left.ends : s->near->above.ends;
    return (endpoints){{ends[0], ends[1]}, source, 0.0f};
}

// Pairs

SHAPED void consider(search *s, gr_half_shape shape, const pattern *p, const endpoints *e) {
    // Endpoints in the other order would choose the mode with fewer levels.
    if (e->ends[0] < e->ends[1] || (e->ends[0] == e->ends[1] && p->selectors != 0)) {
        return;
    }
    gr_float4 palette[GR_MOST_LEVELS];
    gr_fill_palette(shape, e->ends, palette);
    gr_float4 error = {0};
    for (uint32_t level = 0; level <= gr_last_level(shape); level++) {
        error += palette[level] * (palette[level] * p->counts[level] - 2.0f * p->sums[level]);
    }
    float bits =
        s->prices->bits[GR_STREAM_MODES][e->source + GR_ENDPOINT_SOURCES * p->source] + e->bits + p->bits;
    float cost = s->energy + error[0] + error[1] + error[2] + s->lambda * bits;
    if (cost < s->best_cost) {
        s->best_cost = cost;
        s->best = (gr_half_block){{e->ends[0], e->ends[1]}, p->selectors};
    }
}

// Least squares: with w the share of the way to the second endpoint, the endpoints (a, b) solve
//
//     [ sum (1-w)^2   sum w(1-w) ] [a]   [ sum (1-w) texel ]
//     [ sum w(1-w)    sum w^2    ] [b] = [ sum w texel     ]
//
// A slight pull towards the neighbours' settles what a flat pattern leaves open. The first endpoint is
// rounded with the second free to make up for it, and then the second.
SHAPED bool fit_endpoints(const search *s, gr_half_shape shape, const pattern *p, endpoints *fit) {
    const float pull = 0.002f;
    const float least_bits = 7.0f; // of a mode and two steps
    float aa = pull;
    float ab = 0.0f;
    float bb = pull;
    gr_float4 x = pull * gr_endpoint_value(shape, s->near->left.ends[0]);
    gr_float4 y = pull * gr_endpoint_value(shape, s->near->left.ends[1]);
    float energy = s->energy + (gr_texel_dot(x, x) + gr_texel_dot(y, y)) * (1.0f / pull);
    for (uint32_t level = 0; level <= gr_last_level(shape); level++) {
        float w = (float)level / (float)gr_last_level(shape);
        aa += p->counts[level] * (1.0f - w) * (1.0f - w);
        ab += p->counts[level] * w * (1.0f - w);
        bb += p->counts[level] * w * w;
        x += p->sums[level] * (1.0f - w);
        y += p->sums[level] * w;
    }
    float weight = aa - ab * ab / bb;
    gr_float4 a = (x - y * (ab / bb)) * (1.0f / weight);
    float error = energy - gr_texel_dot(a, x) - gr_texel_dot(y - a * ab, y) / bb;
    if (error + s->lambda * (p->bits + least_bits) >= s->best_cost) {
        return false;
    }
    endpoint_choice first = choose_endpoint(s, shape, 0, 0, a, weight);
    gr_float4 b = (y - gr_endpoint_value(shape, first.end) * ab) * (1.0f / bb);
    endpoint_choice second = choose_endpoint(s, shape, 1, first.end, b, bb);
    *fit = (endpoints){{first.end, second.end},
                       GR_ENDPOINTS_STEPPED + first.tinted + 2u * second.tinted,
                       first.bits + second.bits};
    return true;
}

SHAPED void consider_with_neighbors(search *s, gr_half_shape shape, const pattern *p) {
    for (uint32_t source = GR_ENDPOINTS_LEFT; source <= GR_ENDPOINTS_ABOVE; source++) {
        endpoints e = endpoints_of(s, source);
        consider(s, shape, p, &e);
    }
}

SHAPED void consider_fitted(search *s, gr_half_shape shape, const pattern *p) {
    endpoints e;
    if (fit_endpoints(s, shape, p, &e)) {
        consider(s, shape, p, &e);
    }
}

// Selectors and endpoints take turns to suit each other.
SHAPED void consider_fresh(search *s, gr_half_shape shape, uint64_t selectors) {
    const int rounds = 2;
    pattern p;
    make_pattern(s, shape, selectors, &p);
    endpoints e;
    for (int round = 0; round < rounds && fit_endpoints(s, shape, &p, &e); round++) {
        consider(s, shape, &p, &e);
        if (e.ends[0] < e.ends[1]) {
            GR_SWAP(uint32_t, e.ends[0], e.ends[1]);
        }
        selectors = fresh_selectors(s, shape, e.ends);
        if (selectors == p.selectors) {
            break;
        }
        make_pattern(s, shape, selectors, &p);
        consider(s, shape, &p, &e);
    }
}

// The codebook

// The texels along the line that they lie nearest to, and how they agree with each codeword.
typedef struct projection {
    gr_float4 mean, axis; // it points from the first endpoint to the second
    float dots[GR_CODEWORDS];
} projection;

// By power iteration.
static gr_float4 main_axis(const gr_block_texels *texels, gr_float4 mean, gr_float4 guess) {
    gr_float4 rows[3] = {0};
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        gr_float4 offset = texels->at[i] - mean;
        for (int k = 0; k < 3; k++) {
            rows[k] += offset * offset[k];
        }
    }
    gr_float4 axis = guess;
    for (int i = 0; i < 2; i++) {
        axis = rows[0] * axis[0] + rows[1] * axis[1] + rows[2] * axis[2] + axis;
    }
    // The first endpoint must be the greater, in red if that differs and else in green.
    float sign = 8.0f * axis[0] + axis[1] > 0.0f ? -1.0f : 1.0f;
    return axis * (sign / sqrtf(gr_texel_dot(axis, axis)));
}

SHAPED void project(const search *s, gr_half_shape shape, gr_half_block start, projection *line) {
    line->mean = gr_splat4(0.0f);
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        line->mean += s->texels->at[i] * (1.0f / GR_BC_PIXELS);
    }
    gr_float4 guess = gr_endpoint_value(shape, start.ends[0]) - gr_endpoint_value(shape, start.ends[1]);
    line->axis = shape.is_color ? main_axis(s->texels, line->mean, guess + (gr_float4){0.5f, 0.5f, 0.5f, 0})
                                : (gr_float4){-1, 0, 0, 0};
    float places[GR_BC_PIXELS];
    float farthest = 1.0f;
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        places[i] = gr_texel_dot(s->texels->at[i] - line->mean, line->axis);
        farthest = gr_max(farthest, fabsf(places[i]));
    }
    // In 16 bits, a vector holds twice as many.
    float scale = (float)INT16_MAX / (farthest * (float)(GR_BC_PIXELS * gr_last_level(shape)));
    int16_t scaled[GR_BC_PIXELS];
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        scaled[i] = (int16_t)(places[i] * scale);
    }
    for (uint32_t word = 0; word < GR_CODEWORDS; word++) {
        int16_t dot = 0;
#pragma GCC unroll 16
        for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
            dot = (int16_t)(dot + scaled[i] * s->prices->levels[i][word]);
        }
        line->dots[word] = (float)dot * (1.0f / scale);
    }
}

// The least cost in each lane. Its low bits give way to its codeword's number.
static inline gr_float4 keep_least(gr_float4 least, gr_float4 costs, int32_t word) {
    return gr_min4(least,
                   (gr_float4)(((gr_int4)costs & ~(GR_CODEWORDS - 1)) | (word + (gr_int4){0, 1, 2, 3})));
}

// Takes the least out of the lanes, and gives its selectors.
static uint64_t take_least(const search *s, gr_float4 *least) {
    int lane = 0;
    for (int i = 1; i < 4; i++) {
        lane = (*least)[i] < (*least)[lane] ? i : lane;
    }
    uint32_t word = (uint32_t)((gr_int4)*least)[lane] & (GR_CODEWORDS - 1);
    (*least)[lane] = FLT_MAX;
    return word < s->prices->codebook.members.count ? s->prices->codebook.members.items[word] : 0;
}

// With its best endpoints, a codeword takes dot^2 / spread off the error.
static gr_float4 rank_for_any_endpoints(const search *s, const projection *line) {
    const gr_block_prices *prices = s->prices;
    gr_float4 least = gr_splat4(FLT_MAX);
    for (int32_t word = 0; word < GR_CODEWORDS; word += 4) {
        gr_float4 dots = gr_max4(gr_load4(&line->dots[word]), gr_splat4(0.0f));
        least = keep_least(least,
                           s->lambda * gr_load4(&prices->bits[GR_STREAM_INDICES][word]) -
                               dots * dots * gr_load4(&prices->inverse_spreads[word]),
                           word);
    }
    return least;
}

SHAPED gr_float4 rank_for_endpoints(const search *s, gr_half_shape shape, const projection *line,
                                    const uint32_t *ends) {
    const gr_block_prices *prices = s->prices;
    gr_float4 first = gr_endpoint_value(shape, ends[0]);
    gr_float4 step = (gr_endpoint_value(shape, ends[1]) - first) * (1.0f / (float)gr_last_level(shape));
    float along = -2.0f * gr_texel_dot(step, line->axis);
    float offset = 2.0f * gr_texel_dot(step, first - line->mean);
    float length = gr_texel_dot(step, step);
    gr_float4 least = gr_splat4(FLT_MAX);
    for (int32_t word = 0; word < GR_CODEWORDS; word += 4) {
        gr_float4 errors = along * gr_load4(&line->dots[word]) + offset * gr_load4(&prices->sums[word]) +
                           length * gr_load4(&prices->squares[word]);
        least =
            keep_least(least, errors + s->lambda * gr_load4(&prices->bits[GR_STREAM_INDICES][word]), word);
    }
    return least;
}

// What no selectors can mend: how far the texels' mean lies from the segment between the endpoints.
SHAPED float least_error(gr_half_shape shape, const projection *line, const uint32_t *ends) {
    gr_float4 first = gr_endpoint_value(shape, ends[0]);
    gr_float4 span = gr_endpoint_value(shape, ends[1]) - first;
    float along =
        gr_clamp(gr_texel_dot(line->mean - first, span) / gr_max(gr_texel_dot(span, span), 1.0f), 0.0f, 1.0f);
    gr_float4 miss = line->mean - first - span * along;
    return GR_BC_PIXELS * gr_texel_dot(miss, miss);
}

SHAPED void consider_neighbors_endpoints(search *s, gr_half_shape shape, const projection *line,
                                         uint32_t source) {
    endpoints e = endpoints_of(s, source);
    if (least_error(shape, line, e.ends) >= s->best_cost) {
        return;
    }
    pattern p;
    gr_float4 ranked = rank_for_endpoints(s, shape, line, e.ends);
    make_pattern(s, shape, take_least(s, &ranked), &p);
    consider(s, shape, &p, &e);
    make_pattern(s, shape, fresh_selectors(s, shape, e.ends), &p);
    consider(s, shape, &p, &e);
}

// For a half that came from elsewhere, and is priced by its very symbols.
static void consider_whole(search *s, gr_half_block half) {
    gr_block_symbols symbols;
    gr_describe_half(s->prices->shape, &half, s->near, &s->prices->codebook, &symbols);
    float cost = gr_block_error(s->prices->shape, s->texels, &half);
    for (uint32_t i = 0; i < symbols.count; i++) {
        cost += s->lambda * s->prices->bits[symbols.items[i].stream][symbols.items[i].byte];
    }
    if (cost < s->best_cost) {
        s->best = half;
        s->best_cost = cost;
    }
}

// A colour that RGB565 lacks may lie a third of the way between two that it has. Those are kept close, since
// GPUs differ a little in where a third is.
static gr_half_block fit_solid_color(gr_float4 color) {
    const int reach = 2;
    const int lasts[3] = {31, 63, 31};
    const int shifts[3] = {11, 5, 0};
    uint32_t near = 0;
    uint32_t far = 0;
    for (int c = 0; c < 3; c++) {
        int middle = (int)(color[c] * (float)lasts[c] / 255.0f + 0.5f);
        uint32_t best = UINT32_MAX; // its miss, then the two ends
        for (int a = GR_MAX(middle - reach, 0); a <= GR_MIN(middle + reach, lasts[c]); a++) {
            for (int b = GR_MAX(middle - reach, 0); b <= GR_MIN(middle + reach, lasts[c]); b++) {
                int third = gr_blend_levels(gr_blend_levels(0, 255, (uint32_t)a, (uint32_t)lasts[c]),
                                            gr_blend_levels(0, 255, (uint32_t)b, (uint32_t)lasts[c]), 1, 3);
                best = GR_MIN(best,
                              (uint32_t)((8 * abs(third - (int)color[c]) + abs(a - b)) << 16 | a << 8 | b));
            }
        }
        near |= (best >> 8 & UINT8_MAX) << shifts[c];
        far |= (best & UINT8_MAX) << shifts[c];
    }
    return near >= far ? (gr_half_block){{near, far}, near == far ? 0 : 0xaaaaaaaa}
                       : (gr_half_block){{far, near}, 0xffffffff};
}

SHAPED gr_half_block search_block(search *s, gr_half_shape shape, gr_half_block start) {
    const int codewords_tried = 2;
    bool solid = true;
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        s->energy += gr_texel_dot(s->texels->at[i], s->texels->at[i]);
        solid &= !gr_mask_bits(s->texels->at[i] != s->texels->at[0]);
    }
    consider_whole(s, start);
    if (solid && shape.is_color) {
        consider_whole(s, fit_solid_color(s->texels->at[0]));
    }
    pattern borrowed[2];
    make_pattern(s, shape, s->near->left.selectors, &borrowed[0]);
    make_pattern(s, shape, s->near->above.selectors, &borrowed[1]);
    consider_with_neighbors(s, shape, &borrowed[0]);
    consider_with_neighbors(s, shape, &borrowed[1]);

    projection line;
    project(s, shape, start, &line);
    consider_neighbors_endpoints(s, shape, &line, GR_ENDPOINTS_LEFT);
    if (memcmp(s->near->left.ends, s->near->above.ends, sizeof s->near->left.ends) != 0) {
        consider_neighbors_endpoints(s, shape, &line, GR_ENDPOINTS_ABOVE);
    }
    gr_float4 ranked = rank_for_any_endpoints(s, &line);
    for (int i = 0; i < codewords_tried; i++) {
        pattern p;
        make_pattern(s, shape, take_least(s, &ranked), &p);
        consider_fitted(s, shape, &p);
    }
    consider_fitted(s, shape, &borrowed[0]);
    consider_fitted(s, shape, &borrowed[1]);
    consider_fresh(s, shape, start.selectors);
    return s->best;
}

gr_half_block gr_search_block(const gr_block_prices *prices, const gr_block_texels *texels,
                              const gr_block_neighbors *near, gr_half_block start, float lambda) {
    search s = {.prices = prices, .texels = texels, .near = near, .lambda = lambda, .best_cost = FLT_MAX};
    return prices->shape.is_color ? search_block(&s, gr_color_half, start)
                                  : search_block(&s, gr_channel_half, start);
}
