// Joins the streams of asset/block_streams.h into blocks again.
#include "formats/pack/texture_section.h"

#include "asset/block_streams.h"

typedef struct joiner {
    gr_view streams[GR_STREAM_COUNT]; // what is left of each
    bool damaged;
} joiner;

static inline uint32_t next(joiner *j, gr_block_stream which) {
    gr_view *stream = &j->streams[which];
    if (stream->size == 0) {
        j->damaged = true;
        return 0;
    }
    stream->size--;
    return *stream->data++;
}

static inline uint32_t stepped_color(joiner *j, const gr_block_neighbors *near, uint32_t end, uint32_t first,
                                     bool tinted) {
    uint32_t step = next(j, GR_STREAM_FIRST_STEPS + end);
    uint32_t reference = gr_reference_of(near, end, first, step / GR_GREENS);
    uint32_t green = ((reference >> 5) + step) % GR_GREENS;
    uint32_t guess = gr_shade_to_green(reference, green);
    if (!tinted) {
        return guess;
    }
    uint32_t tint = next(j, GR_STREAM_TINTS);
    uint32_t red =
        tint == GR_WIDE_TINT ? next(j, GR_STREAM_TINTS) : (guess >> 11) + (tint >> 4) - GR_TINT_REACH;
    uint32_t blue = tint == GR_WIDE_TINT ? next(j, GR_STREAM_TINTS) : guess + (tint & 15) - GR_TINT_REACH;
    return (red & 31) << 11 | green << 5 | (blue & 31);
}

static inline void join_endpoints(joiner *j, gr_half_shape shape, const gr_block_neighbors *near,
                                  uint32_t source, uint32_t *ends) {
    for (uint32_t end = 0; end < 2; end++) {
        if (source < GR_ENDPOINTS_STEPPED) {
            ends[end] = source == GR_ENDPOINTS_LEFT ? near->left.ends[end] : near->above.ends[end];
        } else if (shape.is_color) {
            ends[end] = stepped_color(j, near, end, ends[0], (source - GR_ENDPOINTS_STEPPED) >> end & 1);
        } else {
            ends[end] = (gr_channel_reference(near, end) + next(j, GR_STREAM_FIRST_STEPS + end)) & UINT8_MAX;
        }
    }
}

static inline uint64_t fresh_selectors(joiner *j, gr_half_shape shape) {
    uint64_t selectors = 0;
    uint64_t row = 0;
    for (uint32_t y = 0; y < GR_BC_SIDE; y++) {
        for (uint32_t i = 0; i < gr_symbols_in_row(shape); i++) {
            uint32_t symbol = next(j, y ? GR_STREAM_LATER_ROWS : GR_STREAM_FIRST_ROWS);
            row ^= (symbol & ((1u << shape.symbol_bits) - 1)) << i * shape.symbol_bits;
        }
        selectors |= row << y * GR_BC_SIDE * shape.selector_bits;
    }
    return selectors;
}

static inline uint64_t join_selectors(joiner *j, gr_half_shape shape, const gr_block_neighbors *near,
                                      uint32_t source) {
    if (source < GR_SELECTORS_FRESH) {
        return source == GR_SELECTORS_LEFT ? near->left.selectors : near->above.selectors;
    }
    if (source == GR_SELECTORS_FRESH) {
        return fresh_selectors(j, shape);
    }
    const gr_view *codebook = &j->streams[GR_STREAM_CODEBOOK];
    size_t size = GR_BC_PIXELS * shape.selector_bits / 8;
    size_t start = size * ((source - GR_SELECTORS_LISTED) * GR_CODEBOOK_PAGE + next(j, GR_STREAM_INDICES));
    uint64_t selectors = 0;
    j->damaged |= start + size > codebook->size;
    for (size_t i = 0; !j->damaged && i < size; i++) {
        selectors |= (uint64_t)codebook->data[start + i] << 8 * i;
    }
    return selectors;
}

static void join_plane(joiner *j, const gr_block_plane *plane, uint8_t *at) {
    for (uint32_t y = 0; y < plane->rows && !j->damaged; y++) {
        for (uint32_t x = 0; x < plane->columns; x++, at += plane->stride) {
            gr_block_neighbors near = gr_neighbors_of(plane, at, x, y);
            uint32_t mode = next(j, GR_STREAM_MODES);
            gr_half_block half = {.selectors =
                                      join_selectors(j, plane->shape, &near, mode / GR_ENDPOINT_SOURCES)};
            join_endpoints(j, plane->shape, &near, mode % GR_ENDPOINT_SOURCES, half.ends);
            gr_store_half(plane->shape, half, at);
        }
    }
}

static gr_view take(joiner *j, gr_view *rest, size_t size) {
    j->damaged |= size > rest->size;
    gr_view taken = {rest->data, j->damaged ? 0 : size};
    *rest = (gr_view){rest->data + taken.size, rest->size - taken.size};
    return taken;
}

static bool join_halves(gr_view *rest, const gr_texture *texture, uint32_t half, uint8_t *into) {
    joiner j = {0};
    gr_view sizes = take(&j, rest, GR_STREAM_COUNT * sizeof(uint32_t));
    for (size_t i = 0; !j.damaged && i < GR_STREAM_COUNT; i++) {
        j.streams[i] = take(&j, rest, gr_u32_at(sizes.data, i * sizeof(uint32_t)));
    }
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        gr_block_plane plane = gr_plane_of(texture, half, level);
        join_plane(&j, &plane, into + plane.offset);
    }
    for (int i = GR_STREAM_MODES; i < GR_STREAM_COUNT; i++) {
        j.damaged |= j.streams[i].size > 0;
    }
    return !j.damaged;
}

bool gr_join_blocks(gr_view streams, const gr_texture *texture, uint8_t *into) {
    gr_texture_outline outline = gr_outline_of_texture(texture);
    if (streams.size < sizeof outline || memcmp(streams.data, &outline, sizeof outline) != 0) {
        return false;
    }
    gr_view rest = {streams.data + sizeof outline, streams.size - sizeof outline};
    bool valid = true;
    for (uint32_t half = 0; valid && half < gr_halves_in(texture->format); half++) {
        valid = join_halves(&rest, texture, half, into);
    }
    return valid && rest.size == 0;
}
