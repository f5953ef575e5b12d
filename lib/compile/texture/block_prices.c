// Learns what each symbol costs, and which selectors are worth a place in the codebook.
#include "compile/texture/blocks.h"

// A codeword that fewer blocks of a sample chose gives way to another.
enum { LEAST_USES = 2 };

struct gr_block_census {
    gr_arena *arena;
    uint32_t counts[GR_STREAM_COUNT][256];
    GR_ARRAY(uint64_t) fresh; // selectors that were spelled out
    uint32_t uses[GR_CODEWORDS];
    // The error that a codeword's blocks would have had in each pixel, at each level.
    float errors[GR_CODEWORDS][GR_BC_PIXELS][GR_MOST_LEVELS];
};

gr_block_census *gr_start_census(gr_arena *arena) {
    gr_block_census *census = gr_new(arena, gr_block_census, 1);
    census->arena = arena;
    return census;
}

void gr_count_block(gr_block_census *census, const gr_block_prices *prices, const gr_block_texels *texels,
                    const gr_half_block *half, const gr_block_neighbors *near) {
    gr_block_symbols symbols;
    gr_describe_half(prices->shape, half, near, &prices->codebook, &symbols);
    for (uint32_t i = 0; i < symbols.count; i++) {
        census->counts[symbols.items[i].stream][symbols.items[i].byte]++;
    }
    if (symbols.items[0].byte / GR_ENDPOINT_SOURCES == GR_SELECTORS_FRESH) {
        gr_push(census->arena, &census->fresh, half->selectors);
    }
    int32_t word = gr_find_selectors(&prices->codebook, half->selectors);
    if (word == GR_NONE) {
        return;
    }
    census->uses[word]++;
    gr_float4 palette[GR_MOST_LEVELS];
    gr_fill_palette(prices->shape, half->ends, palette);
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        for (uint32_t level = 0; level <= gr_last_level(prices->shape); level++) {
            gr_float4 miss = texels->at[i] - palette[level];
            census->errors[word][i][level] += gr_texel_dot(miss, miss);
        }
    }
}

// Within 0.01, and the same on every machine, as the C library's need not be.
static float rough_log2(float number) {
    int exponent;
    float above_one = 2.0f * frexpf(number, &exponent) - 1.0f;
    return (float)(exponent - 1) + above_one * (1.3466f - 0.3466f * above_one);
}

// A symbol that was not seen may still come, and none is shorter than a bit in a Huffman code.
static void price_symbols(const uint32_t *counts, float *bits) {
    const float unseen = 0.3f;
    float total = 0.0f;
    for (int i = 0; i < 256; i++) {
        total += (float)counts[i] + unseen;
    }
    for (int i = 0; i < 256; i++) {
        bits[i] = gr_clamp(rough_log2(total / ((float)counts[i] + unseen)), 1.0f, 12.0f);
    }
}

static float price_tints(const uint32_t *modes) {
    float plain = 1.0f;
    float tinted = 1.0f;
    for (uint32_t mode = 0; mode < GR_ENDPOINT_SOURCES * GR_SELECTOR_SOURCES; mode++) {
        uint32_t source = mode % GR_ENDPOINT_SOURCES;
        for (uint32_t end = 0; source >= GR_ENDPOINTS_STEPPED && end < 2; end++) {
            *((source - GR_ENDPOINTS_STEPPED) >> end & 1 ? &tinted : &plain) += (float)modes[mode];
        }
    }
    return rough_log2(plain / tinted);
}

// Lloyd's step.
static uint64_t best_for_its_users(const gr_block_census *census, const gr_block_prices *prices,
                                   uint32_t word) {
    gr_block_levels levels = gr_levels_of(prices->shape, prices->codebook.members.items[word]);
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        const float *errors = census->errors[word][i];
        for (uint32_t level = 0; level <= gr_last_level(prices->shape); level++) {
            levels.of[i] = errors[level] < errors[levels.of[i]] ? (uint8_t)level : levels.of[i];
        }
    }
    return gr_selectors_of(prices->shape, &levels);
}

// `uses` gets each new codeword's count, as far as it is known.
static gr_selector_set next_codebook(gr_arena *arena, const gr_block_census *census,
                                     const gr_block_prices *prices, uint32_t *uses) {
    gr_selector_set next = {.arena = arena};
    for (uint32_t level = 0; level <= gr_last_level(prices->shape); level++) {
        gr_block_levels flat;
        memset(&flat, (int)level, sizeof flat);
        gr_add_selectors(&next, gr_selectors_of(prices->shape, &flat));
    }
    for (uint32_t word = 0; word < prices->codebook.members.count && next.members.count < GR_CODEWORDS;
         word++) {
        if (census->uses[word] >= LEAST_USES) {
            uses[gr_add_selectors(&next, best_for_its_users(census, prices, word))] +=
                census->counts[GR_STREAM_INDICES][word];
        }
    }
    gr_selector_set offered =
        gr_commonest_selectors(census->arena, census->fresh.items, census->fresh.count, 1, GR_CODEWORDS);
    for (uint32_t i = 0; i < offered.members.count && next.members.count < GR_CODEWORDS; i++) {
        uses[gr_add_selectors(&next, offered.members.items[i])] += LEAST_USES;
    }
    return next;
}

static void lay_out_codebook(gr_block_prices *prices) {
    for (uint32_t word = 0; word < GR_CODEWORDS; word++) {
        bool used = word < prices->codebook.members.count;
        gr_block_levels levels = gr_levels_of(prices->shape, used ? prices->codebook.members.items[word] : 0);
        float sum = 0.0f;
        float squares = 0.0f;
        for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
            prices->levels[i][word] = levels.of[i];
            sum += (float)levels.of[i];
            squares += (float)(levels.of[i] * levels.of[i]);
        }
        float spread = squares - sum * sum / GR_BC_PIXELS;
        prices->sums[word] = sum;
        prices->squares[word] = squares;
        prices->inverse_spreads[word] = spread > 0.0f ? 1.0f / spread : 0.0f;
    }
}

void gr_learn_prices(gr_arena *arena, const gr_block_census *census, gr_block_prices *prices) {
    uint32_t uses[GR_CODEWORDS] = {0};
    prices->codebook = next_codebook(arena, census, prices, uses);
    lay_out_codebook(prices);
    for (int stream = 0; stream < GR_STREAM_COUNT; stream++) {
        price_symbols(stream == GR_STREAM_INDICES ? uses : census->counts[stream], prices->bits[stream]);
    }
    prices->tint_bits = price_tints(census->counts[GR_STREAM_MODES]);
}
