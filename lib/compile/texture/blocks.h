// A rate-distortion encoder for BC1, BC3 and BC5.
//
// The best fit for a block is rarely worth its bits. For each half block, this takes the endpoints and
// selectors with the least `error + lambda * bits`, where bits are those of the pack's own streams
// (asset/block_streams.h). The aim is that of bc7enc_rdo (Geldreich, 2021), but that imitates an LZ
// compressor, and must try each block against hundreds before it. Here the prices of symbols and a codebook
// of selectors are learnt from a sample of the image, as in entropy-constrained vector quantisation (Chou,
// Lookabaugh and Gray, 1989), and one dot product tells how well a codeword suits a block.
#pragma once

#include "base/float4.h"
#include "compile/texture/block_symbols.h"
#include "compile/texture/texture.h"

// blocks.c

// Fills in the data of a texture whose format and sizes are set. With `exact_alpha`, BC3's alpha is fitted as
// well as it can be, whatever the quality.
void gr_encode_blocks(gr_arena *arena, const gr_texture *texture, const gr_image *mipmaps, uint32_t quality,
                      bool exact_alpha, uint8_t *data);

// What the files of the encoder share

enum { GR_CODEWORDS = 256, GR_MOST_LEVELS = 8 };

// A level counts steps from the first endpoint to the second. It is a selector, in order.
typedef struct gr_block_levels {
    uint8_t of[GR_BC_PIXELS];
} gr_block_levels;

static inline uint32_t gr_last_level(gr_half_shape shape) { return (1u << shape.selector_bits) - 1; }

static inline uint32_t gr_selector_of_level(gr_half_shape shape, uint32_t level) {
    return level == 0 ? 0 : level == gr_last_level(shape) ? 1 : level + 1;
}

static inline uint64_t gr_selectors_of(gr_half_shape shape, const gr_block_levels *levels) {
    uint64_t selectors = 0;
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        selectors |= (uint64_t)gr_selector_of_level(shape, levels->of[i]) << i * shape.selector_bits;
    }
    return selectors;
}

static inline gr_block_levels gr_levels_of(gr_half_shape shape, uint64_t selectors) {
    gr_block_levels levels;
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++, selectors >>= shape.selector_bits) {
        uint32_t selector = (uint32_t)selectors & gr_last_level(shape);
        levels.of[i] = (uint8_t)(selector == 0 ? 0 : selector == 1 ? gr_last_level(shape) : selector - 1);
    }
    return levels;
}

// A colour has three lanes and a channel one, from 0 to 255. The other lanes are zero.
typedef struct gr_block_texels {
    gr_float4 at[GR_BC_PIXELS];
} gr_block_texels;

static inline float gr_texel_dot(gr_float4 a, gr_float4 b) {
    gr_float4 products = a * b;
    return products[0] + products[1] + products[2];
}

static inline gr_float4 gr_endpoint_value(gr_half_shape shape, uint32_t end) {
    gr_rgba color = gr_from_565(end);
    return shape.is_color ? (gr_float4){color.r, color.g, color.b, 0} : (gr_float4){(float)end, 0, 0, 0};
}

// The value of each level, rounded as a decoder rounds it.
static inline void gr_fill_palette(gr_half_shape shape, const uint32_t *ends, gr_float4 *palette) {
    gr_float4 first = gr_endpoint_value(shape, ends[0]);
    gr_float4 step = (gr_endpoint_value(shape, ends[1]) - first) * (1.0f / (float)gr_last_level(shape));
    for (uint32_t level = 0; level <= gr_last_level(shape); level++) {
        palette[level] = __builtin_convertvector(
            __builtin_convertvector(first + step * (float)level + 0.5f, gr_int4), gr_float4);
    }
}

// The sum of squared differences.
float gr_block_error(gr_half_shape shape, const gr_block_texels *texels, const gr_half_block *half);

// block_prices.c

// What the search knows of the whole image.
typedef struct gr_block_prices {
    gr_half_shape shape;
    float bits[GR_STREAM_COUNT][256]; // of each symbol
    float tint_bits;                  // that a mode takes to say that an endpoint has a tint
    gr_selector_set codebook;
    // Of each codeword, side by side for the vector unit:
    int16_t levels[GR_BC_PIXELS][GR_CODEWORDS];
    float sums[GR_CODEWORDS], squares[GR_CODEWORDS]; // of its levels
    float inverse_spreads[GR_CODEWORDS]; // of their squared distances from their mean; 0 if it is flat
} gr_block_prices;

// What the blocks of a sample have shown.
typedef struct gr_block_census gr_block_census;

gr_block_census *gr_start_census(gr_arena *arena);
void gr_count_block(gr_block_census *census, const gr_block_prices *prices, const gr_block_texels *texels,
                    const gr_half_block *half, const gr_block_neighbors *near);

// Prices the symbols by their counts, moves each codeword to suit the blocks that chose it, and puts new ones
// in place of those that too few chose. The new codebook is in `arena`.
void gr_learn_prices(gr_arena *arena, const gr_block_census *census, gr_block_prices *prices);

// block_search.c

// `start` is some fair encoding. With a `lambda` of 0, the result is no worse.
gr_half_block gr_search_block(const gr_block_prices *prices, const gr_block_texels *texels,
                              const gr_block_neighbors *near, gr_half_block start, float lambda);
