// How a pack stores BC blocks: what the encoder, the pack's writer and its reader agree on.
//
// Blocks as a GPU reads them mix endpoints with selectors, and compress badly. So each half of a block (see
// texels.h) is described by the halves to its left and above it, in whole bytes, and like bytes are gathered
// into streams, for zstd to give each stream a Huffman code of its own. Any block can be stored, exactly.
// grouser-pack(5) has the details.
#pragma once

#include "asset/texels.h"
#include "base/common.h"

typedef enum gr_block_stream {
    GR_STREAM_CODEBOOK,     // the selectors that recur, as they lie in a block
    GR_STREAM_MODES,        // one for each half
    GR_STREAM_FIRST_STEPS,  // from a reference to the first endpoint: its green, or its one channel
    GR_STREAM_SECOND_STEPS, // and to the second
    GR_STREAM_TINTS,        // what a step mispredicts of red and blue
    GR_STREAM_INDICES,      // within a page of the codebook
    GR_STREAM_FIRST_ROWS,   // of fresh selectors
    GR_STREAM_LATER_ROWS,   // each XOR the row above it
    GR_STREAM_COUNT,
} gr_block_stream;

// A mode is a source of endpoints, plus GR_ENDPOINT_SOURCES times a source of selectors.
enum {
    GR_ENDPOINTS_LEFT,
    GR_ENDPOINTS_ABOVE,
    GR_ENDPOINTS_STEPPED, // plus 1 if the first has a tint, and 2 if the second has
    GR_ENDPOINT_SOURCES = GR_ENDPOINTS_STEPPED + 4,
};

enum {
    GR_CODEBOOK_PAGE = 256,
    GR_CODEBOOK_PAGES = 16,
    GR_SELECTORS_LEFT = 0,
    GR_SELECTORS_ABOVE,
    GR_SELECTORS_FRESH,
    GR_SELECTORS_LISTED, // plus the page
    GR_SELECTOR_SOURCES = GR_SELECTORS_LISTED + GR_CODEBOOK_PAGES,
};

// A tint's byte holds two differences from -7 to 7. This one says that two whole bytes follow.
enum { GR_TINT_REACH = 7, GR_WIDE_TINT = 255 };

enum { GR_REFERENCE_COUNT = 4, GR_GREENS = 64 };

typedef struct gr_half_block {
    uint32_t ends[2];
    uint64_t selectors;
} gr_half_block;

// The sizes of a half's parts.
typedef struct gr_half_shape {
    bool is_color;
    uint32_t end_bits, selector_bits;
    uint32_t symbol_bits; // fresh selectors are stored so many bits to a byte
} gr_half_shape;

static const gr_half_shape gr_color_half = {true, 16, 2, 8};
static const gr_half_shape gr_channel_half = {false, 8, 3, 6};

// The same half of every block of one mipmap.
typedef struct gr_block_plane {
    gr_half_shape shape;
    size_t offset, stride; // in the texture's data, in bytes
    uint32_t columns, rows;
} gr_block_plane;

static inline uint32_t gr_halves_in(gr_texture_format format) { return format == GR_TEXTURE_BC1 ? 1 : 2; }

static inline gr_block_plane gr_plane_of(const gr_texture *texture, uint32_t half, uint32_t level) {
    bool is_color = texture->format == GR_TEXTURE_BC1 || (texture->format == GR_TEXTURE_BC3 && half == 1);
    gr_block_plane plane = {.shape = is_color ? gr_color_half : gr_channel_half,
                            .offset = (size_t)half * GR_BC_HALF_SIZE,
                            .stride = (size_t)gr_halves_in(texture->format) * GR_BC_HALF_SIZE};
    for (uint32_t i = 0; i <= level; i++) {
        plane.offset += plane.stride * plane.columns * plane.rows;
        plane.columns = (gr_mipmap_side(texture->width, i) + GR_BC_SIDE - 1) / GR_BC_SIDE;
        plane.rows = (gr_mipmap_side(texture->height, i) + GR_BC_SIDE - 1) / GR_BC_SIDE;
    }
    return plane;
}

static inline gr_half_block gr_load_half(gr_half_shape shape, const uint8_t *bytes) {
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    uint64_t mask = ((uint64_t)1 << shape.end_bits) - 1;
    return (gr_half_block){{(uint32_t)(bits & mask), (uint32_t)(bits >> shape.end_bits & mask)},
                           bits >> 2 * shape.end_bits};
}

static inline void gr_store_half(gr_half_shape shape, gr_half_block half, uint8_t *bytes) {
    uint64_t bits =
        half.ends[0] | (uint64_t)half.ends[1] << shape.end_bits | half.selectors << 2 * shape.end_bits;
    memcpy(bytes, &bits, sizeof bits);
}

typedef struct gr_block_neighbors {
    gr_half_block left, above;
} gr_block_neighbors;

// At an edge, the one neighbour stands for both. `at` is the half's own place.
static inline gr_block_neighbors gr_neighbors_of(const gr_block_plane *plane, const uint8_t *at, uint32_t x,
                                                 uint32_t y) {
    if (x == 0 && y == 0) {
        return (gr_block_neighbors){0};
    }
    size_t row = plane->stride * plane->columns;
    return (gr_block_neighbors){gr_load_half(plane->shape, at - (x ? plane->stride : row)),
                                gr_load_half(plane->shape, at - (y ? row : plane->stride))};
}

// The colours that an endpoint may step from. Those of the second include the first.
static inline uint32_t gr_reference_of(const gr_block_neighbors *near, uint32_t end, uint32_t first,
                                       uint32_t which) {
    const uint32_t references[2][GR_REFERENCE_COUNT] = {
        {near->left.ends[0], near->above.ends[0], near->left.ends[1], near->above.ends[1]},
        {near->left.ends[1], near->above.ends[1], first, near->left.ends[0]}};
    return references[end][which];
}

// A channel's endpoint always steps from the mean of its neighbours'.
static inline uint32_t gr_channel_reference(const gr_block_neighbors *near, uint32_t end) {
    return (near->left.ends[end] + near->above.ends[end] + 1) / 2;
}

// The reference lit more or less brightly, until it has that green. The offsets keep the hue of a dark colour
// from being trusted too far.
static inline uint32_t gr_shade_to_green(uint32_t reference, uint32_t green) {
    uint32_t was = (reference >> 5 & 63) + 4;
    uint32_t red = (((reference >> 11) + 2) * (green + 4) + was / 2) / was;
    uint32_t blue = (((reference & 31) + 2) * (green + 4) + was / 2) / was;
    return (GR_MIN(GR_MAX(red, 2), 33) - 2) << 11 | green << 5 | (GR_MIN(GR_MAX(blue, 2), 33) - 2);
}

// Fresh selectors as they are stored.
static inline uint64_t gr_xor_rows(gr_half_shape shape, uint64_t selectors) {
    uint32_t row = GR_BC_SIDE * shape.selector_bits;
    return (selectors ^ selectors << row) & (((uint64_t)1 << GR_BC_SIDE * row) - 1);
}

static inline uint32_t gr_symbols_in_row(gr_half_shape shape) { return shape.is_color ? 1 : 2; }
