// Encodes a texture's blocks, at the lambda that its quality asks for.
//
// Quality is measured against a plain encoder, stb_dxt, so that it means the same for every image. A few
// rounds on a sample of the largest mipmap learn the prices, and close in on the lambda that gives the error
// allowed.
#include "compile/texture/blocks.h"

#include "base/random.h"
#include "compile/files.h"

#include <stb_dxt.h>

// A sample is squares of so many blocks a side, and about one block in SAMPLE_SHARE.
enum { TILE_SIDE = 6, SAMPLE_SHARE = 32, LEAST_TILES = 16, TRAINING_ROUNDS = 3 };

// Breaks ties in favour of fewer bits, and changes no error.
static const float LEAST_LAMBDA = 1.0f / 128;

// Blocks with the very same pixels are encoded once, so that zstd finds an image's repeats.
typedef struct distinct_block {
    gr_half_block plain, chosen;
    float plain_error, error;
    uint32_t copies;
    uint32_t pass; // in which it was chosen
} distinct_block;

// One half of the blocks of one mipmap.
typedef struct sheet {
    gr_block_plane plane;
    gr_image image;
    uint32_t channel; // of the image, unless the half is a colour
    uint8_t *data;
    uint32_t *kinds; // for each block, an index of `distinct`
    distinct_block *distinct;
    double plain_error;
    uint32_t pass;
} sheet;

typedef struct encoder {
    gr_arena *arena;
    gr_block_prices prices;
    float lambda;
    float usual_error; // the mean of a block in the plain encoding
} encoder;

// Where a block overhangs the image, it repeats the edge. What is not of this half is zero.
static void gather_pixels(const sheet *s, uint32_t column, uint32_t row, gr_rgba *pixels) {
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        size_t y = GR_MIN(row * GR_BC_SIDE + i / GR_BC_SIDE, s->image.height - 1);
        gr_rgba pixel = s->image.pixels[y * s->image.width +
                                        GR_MIN(column * GR_BC_SIDE + i % GR_BC_SIDE, s->image.width - 1)];
        pixel.a = s->plane.shape.is_color ? 0 : pixel.a;
        pixels[i] = s->plane.shape.is_color ? pixel : (gr_rgba){.r = ((const uint8_t *)&pixel)[s->channel]};
    }
}

static void widen(const gr_rgba *pixels, gr_block_texels *texels) {
    for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
        texels->at[i] =
            __builtin_convertvector((gr_int4){pixels[i].r, pixels[i].g, pixels[i].b, 0}, gr_float4);
    }
}

static gr_half_block encode_plainly(gr_half_shape shape, const gr_rgba *pixels) {
    uint8_t bytes[GR_BC_HALF_SIZE];
    if (shape.is_color) {
        stb_compress_dxt_block(bytes, (const uint8_t *)pixels, false, STB_DXT_HIGHQUAL);
    } else {
        uint8_t values[GR_BC_PIXELS];
        for (uint32_t i = 0; i < GR_BC_PIXELS; i++) {
            values[i] = pixels[i].r;
        }
        stb_compress_bc4_block(bytes, values);
    }
    gr_half_block half = gr_load_half(shape, bytes);
    half.selectors = half.ends[0] == half.ends[1] ? 0 : half.selectors;
    return half;
}

static uint8_t *place_of(const sheet *s, uint32_t x, uint32_t y) {
    return s->data + ((size_t)y * s->plane.columns + x) * s->plane.stride;
}

// Leaves the plain encoding in the data.
static void survey(gr_arena *arena, sheet *s) {
    s->kinds = gr_new(arena, uint32_t, (size_t)s->plane.columns * s->plane.rows);
    s->distinct = gr_new(arena, distinct_block, (size_t)s->plane.columns * s->plane.rows);
    gr_selector_set digests = {.arena = gr_arena_scratch(arena)};
    for (uint32_t y = 0; y < s->plane.rows; y++) {
        for (uint32_t x = 0; x < s->plane.columns; x++) {
            gr_rgba pixels[GR_BC_PIXELS];
            gather_pixels(s, x, y, pixels);
            uint32_t kind = s->kinds[y * s->plane.columns + x] =
                gr_add_selectors(&digests, gr_digest_of(pixels, sizeof pixels).low);
            distinct_block *block = &s->distinct[kind];
            if (block->copies++ == 0) {
                gr_block_texels texels;
                widen(pixels, &texels);
                block->plain = encode_plainly(s->plane.shape, pixels);
                block->plain_error = gr_block_error(s->plane.shape, &texels, &block->plain);
            }
            s->plain_error += (double)block->plain_error;
            gr_store_half(s->plane.shape, block->plain, place_of(s, x, y));
        }
    }
    gr_arena_destroy(digests.arena);
}

// An error shows most where the image is smooth. A block's copies share its bits, but each has its error.
static float lambda_for(const encoder *e, const distinct_block *block) {
    float masking =
        gr_clamp((block->plain_error + GR_BC_PIXELS) / (e->usual_error + GR_BC_PIXELS), 1.0f / 64, 4.0f);
    return gr_max(e->lambda * masking / (float)block->copies, LEAST_LAMBDA);
}

// Returns by how much its error exceeds the plain encoding's. `census` may be NULL.
static double encode_block(const encoder *e, sheet *s, uint32_t x, uint32_t y, gr_block_census *census) {
    distinct_block *block = &s->distinct[s->kinds[y * s->plane.columns + x]];
    if (block->pass != s->pass) {
        gr_rgba pixels[GR_BC_PIXELS];
        gr_block_texels texels;
        gather_pixels(s, x, y, pixels);
        widen(pixels, &texels);
        gr_block_neighbors near = gr_neighbors_of(&s->plane, place_of(s, x, y), x, y);
        block->chosen = gr_search_block(&e->prices, &texels, &near, block->plain, lambda_for(e, block));
        block->error = gr_block_error(s->plane.shape, &texels, &block->chosen);
        block->pass = s->pass;
        if (census) {
            gr_count_block(census, &e->prices, &texels, &block->chosen, &near);
        }
    }
    gr_store_half(s->plane.shape, block->chosen, place_of(s, x, y));
    return (double)(block->error - block->plain_error);
}

static double encode_row(const encoder *e, sheet *s, uint32_t y) {
    double excess = 0.0;
    for (uint32_t x = 0; x < s->plane.columns; x++) {
        excess += encode_block(e, s, x, y, NULL);
    }
    return excess;
}

// Returns the excess error that the whole sheet would have.
static double learn_from_sample(encoder *e, sheet *s) {
    gr_arena *scratch = gr_arena_scratch(e->arena);
    gr_block_census *census = gr_start_census(scratch);
    uint32_t across = (s->plane.columns + TILE_SIDE - 1) / TILE_SIDE;
    uint32_t tiles = across * ((s->plane.rows + TILE_SIDE - 1) / TILE_SIDE);
    uint32_t stride = GR_MAX(GR_MIN(tiles / LEAST_TILES, SAMPLE_SHARE), 1);
    gr_random random = {0};
    double excess = 0.0;
    double sampled = 0.0;
    s->pass++;
    for (uint32_t first = 0; first + stride <= tiles; first += stride) {
        uint32_t tile = first + gr_random_below(&random, stride);
        uint32_t left = tile % across * TILE_SIDE;
        uint32_t top = tile / across * TILE_SIDE;
        for (uint32_t y = top; y < GR_MIN(top + TILE_SIDE, s->plane.rows); y++) {
            for (uint32_t x = left; x < GR_MIN(left + TILE_SIDE, s->plane.columns); x++, sampled++) {
                excess += encode_block(e, s, x, y, census);
            }
        }
    }
    gr_learn_prices(e->arena, census, &e->prices);
    gr_arena_destroy(scratch);
    return excess / sampled * s->plane.columns * s->plane.rows;
}

// The excess error that a quality allows. `least` is that of the best fit, and so not above zero.
static double excess_allowed(uint32_t quality, double plain_error, double least) {
    if (quality > GR_DEFAULT_QUALITY) {
        return least * (quality - GR_DEFAULT_QUALITY) / (GR_BEST_QUALITY - GR_DEFAULT_QUALITY);
    }
    double below = (double)(GR_DEFAULT_QUALITY - quality) / GR_DEFAULT_QUALITY;
    return plain_error * 0.6 * below * (1.0 + below); // 3.4 dB at 0
}

// Error grows about in step with lambda. `share` is the growth that is wanted over the growth that there was.
static void steer(encoder *e, double share) {
    const float greatest_change = 4.0f;
    const float greatest_lambda = 4.0f * e->usual_error;
    e->lambda =
        gr_min(e->lambda * gr_clamp((float)share, 1.0f / greatest_change, greatest_change), greatest_lambda);
}

static double plain_error_of_row(const sheet *s, uint32_t y) {
    double sum = 0.0;
    for (uint32_t x = 0; x < s->plane.columns; x++) {
        sum += (double)s->distinct[s->kinds[y * s->plane.columns + x]].plain_error;
    }
    return sum;
}

// A sample misleads a little, so lambda leans against what the rows so far have spent too much or too little.
// Returns the excess error.
static double encode_on_budget(encoder *e, sheet *s, double allowed, double least) {
    const float lambda = e->lambda;
    double excess = 0.0;
    double done = 0.0; // as a share of the plain error
    s->pass++;
    for (uint32_t y = 0; y < s->plane.rows; y++) {
        double to_come = GR_MAX((allowed - least) * (1.0 - done), 1.0);
        e->lambda = lambda * gr_clamp((float)(1.0 + 2.0 * (allowed * done - excess) / to_come), 0.4f, 1.6f);
        excess += encode_row(e, s, y);
        done += plain_error_of_row(s, y) / GR_MAX(s->plain_error, 1.0);
    }
    e->lambda = lambda;
    return excess;
}

static void encode_largest(encoder *e, sheet *s, uint32_t quality) {
    const double tolerance = 0.03;   // 0.13 dB
    const double usual_saving = 4.0; // bits of a block, for a first guess
    double blocks = (double)s->plane.columns * s->plane.rows;
    e->usual_error = (float)(s->plain_error / blocks);
    double least = learn_from_sample(e, s);
    double allowed = excess_allowed(quality, s->plain_error, least);
    e->lambda = (float)((allowed - least) / blocks / usual_saving);
    for (int round = 1; round < TRAINING_ROUNDS; round++) {
        double growth = learn_from_sample(e, s) - least;
        steer(e, (allowed - least) / GR_MAX(growth, 1.0));
    }
    double limit = allowed + tolerance * (s->plain_error + allowed);
    while (encode_on_budget(e, s, allowed, least) > limit && e->lambda > LEAST_LAMBDA) {
        steer(e, 0.5);
    }
}

static void encode_smaller(const encoder *e, sheet *s) {
    s->pass++;
    for (uint32_t y = 0; y < s->plane.rows; y++) {
        encode_row(e, s, y);
    }
}

void gr_encode_blocks(gr_arena *arena, const gr_texture *texture, const gr_image *mipmaps, uint32_t quality,
                      bool exact_alpha, uint8_t *data) {
    enum { ALPHA = 3 };
    for (uint32_t half = 0; half < gr_halves_in(texture->format); half++) {
        bool is_alpha = texture->format == GR_TEXTURE_BC3 && half == 0;
        encoder *e = gr_new(arena, encoder, 1);
        e->arena = gr_arena_scratch(arena);
        e->prices.shape = gr_plane_of(texture, half, 0).shape;
        for (uint32_t level = 0; level < texture->mip_count; level++) {
            sheet s = {.plane = gr_plane_of(texture, half, level),
                       .image = mipmaps[level],
                       .channel = is_alpha ? ALPHA : half};
            s.data = data + s.plane.offset;
            survey(e->arena, &s);
            if (level == 0) {
                encode_largest(e, &s, is_alpha && exact_alpha ? GR_BEST_QUALITY : quality);
            } else {
                encode_smaller(e, &s);
            }
        }
        gr_arena_destroy(e->arena);
    }
}
