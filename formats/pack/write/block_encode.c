// Splits a texture's blocks into the streams of asset/block_streams.h.
#include "formats/pack/write/builder.h"

#include "compile/texture/block_symbols.h"

// Rarer selectors take less room in full than in the codebook.
enum { WORTH_LISTING = 4 };

typedef void visit_function(void *context, gr_half_shape shape, const gr_half_block *half,
                            const gr_block_neighbors *near);

static inline void visit_halves(const gr_texture *texture, uint32_t half, visit_function *visit,
                                void *context) {
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        gr_block_plane plane = gr_plane_of(texture, half, level);
        const uint8_t *at = texture->data + plane.offset;
        for (uint32_t y = 0; y < plane.rows; y++) {
            for (uint32_t x = 0; x < plane.columns; x++, at += plane.stride) {
                gr_half_block own = gr_load_half(plane.shape, at);
                gr_block_neighbors near = gr_neighbors_of(&plane, at, x, y);
                visit(context, plane.shape, &own, &near);
            }
        }
    }
}

typedef struct splitter {
    gr_arena *arena;
    GR_ARRAY(uint64_t) new_selectors; // those that are not a neighbour's
    gr_selector_set codebook;
    GR_ARRAY(uint8_t) streams[GR_STREAM_COUNT];
} splitter;

static void note_selectors(void *context, gr_half_shape shape, const gr_half_block *half,
                           const gr_block_neighbors *near) {
    (void)shape;
    splitter *s = context;
    if (half->selectors != near->left.selectors && half->selectors != near->above.selectors) {
        gr_push(s->arena, &s->new_selectors, half->selectors);
    }
}

static void split_half(void *context, gr_half_shape shape, const gr_half_block *half,
                       const gr_block_neighbors *near) {
    splitter *s = context;
    gr_block_symbols symbols;
    gr_describe_half(shape, half, near, &s->codebook, &symbols);
    for (uint32_t i = 0; i < symbols.count; i++) {
        gr_push(s->arena, &s->streams[symbols.items[i].stream], symbols.items[i].byte);
    }
}

static void split_halves(gr_arena *arena, const gr_texture *texture, uint32_t half, gr_runs *runs) {
    splitter s = {.arena = arena};
    visit_halves(texture, half, note_selectors, &s);
    s.codebook = gr_commonest_selectors(arena, s.new_selectors.items, s.new_selectors.count, WORTH_LISTING,
                                        GR_CODEBOOK_PAGES * GR_CODEBOOK_PAGE);
    uint32_t bits = GR_BC_PIXELS * gr_plane_of(texture, half, 0).shape.selector_bits;
    for (uint32_t i = 0; i < s.codebook.members.count; i++) {
        for (uint32_t shift = 0; shift < bits; shift += 8) {
            gr_push(arena, &s.streams[GR_STREAM_CODEBOOK], (uint8_t)(s.codebook.members.items[i] >> shift));
        }
    }
    visit_halves(texture, half, split_half, &s);
    uint32_t *sizes = gr_new(arena, uint32_t, GR_STREAM_COUNT);
    gr_push(arena, runs, (gr_view){(const uint8_t *)sizes, GR_STREAM_COUNT * sizeof *sizes});
    for (int i = 0; i < GR_STREAM_COUNT; i++) {
        sizes[i] = s.streams[i].count;
        if (sizes[i]) {
            gr_push(arena, runs, (gr_view){s.streams[i].items, sizes[i]});
        }
    }
}

gr_runs gr_split_blocks(gr_arena *arena, const gr_texture *texture) {
    gr_runs runs = {0};
    gr_texture_outline outline = gr_outline_of_texture(texture);
    gr_push(arena, &runs,
            (gr_view){(const uint8_t *)gr_copy(arena, gr_texture_outline, &outline, 1), sizeof outline});
    for (uint32_t half = 0; half < gr_halves_in(texture->format); half++) {
        split_halves(arena, texture, half, &runs);
    }
    return runs;
}
