#include "compile/texture/block_symbols.h"

#include "base/random.h"

#include <stdlib.h>

static uint32_t *slot_for(const gr_selector_set *set, uint64_t selectors) {
    for (uint32_t i = (uint32_t)gr_mix_bits(selectors);; i++) {
        uint32_t *slot = &set->slots[i & (set->capacity - 1)];
        if (!*slot || set->members.items[*slot - 1] == selectors) {
            return slot;
        }
    }
}

int32_t gr_find_selectors(const gr_selector_set *set, uint64_t selectors) {
    return set->capacity ? (int32_t)*slot_for(set, selectors) - 1 : GR_NONE;
}

uint32_t gr_add_selectors(gr_selector_set *set, uint64_t selectors) {
    if (2 * set->members.count >= set->capacity) {
        gr_arena_release(set->arena, set->slots, set->capacity, sizeof *set->slots);
        set->capacity = GR_MAX(4 * set->capacity, 1024);
        set->slots = gr_new(set->arena, uint32_t, set->capacity);
        for (uint32_t i = 0; i < set->members.count; i++) {
            *slot_for(set, set->members.items[i]) = i + 1;
        }
    }
    uint32_t *slot = slot_for(set, selectors);
    if (!*slot) {
        gr_push(set->arena, &set->members, selectors);
        *slot = set->members.count;
    }
    return *slot - 1;
}

typedef struct tally {
    uint32_t uses, member;
} tally;

static int commonest_first(const void *left, const void *right) {
    const tally *a = left;
    const tally *b = right;
    return a->uses != b->uses ? (a->uses < b->uses ? 1 : -1)
                              : (a->member > b->member) - (a->member < b->member);
}

gr_selector_set gr_commonest_selectors(gr_arena *arena, const uint64_t *list, uint32_t count, uint32_t least,
                                       uint32_t most) {
    gr_selector_set all = {.arena = gr_arena_scratch(arena)};
    tally *tallies = gr_new(all.arena, tally, count);
    for (uint32_t i = 0; i < count; i++) {
        tallies[gr_add_selectors(&all, list[i])].uses++;
    }
    uint32_t common = 0;
    for (uint32_t i = 0; i < all.members.count; i++) {
        if (tallies[i].uses >= least) {
            tallies[common++] = (tally){tallies[i].uses, i};
        }
    }
    qsort(tallies, common, sizeof *tallies, commonest_first);
    gr_selector_set chosen = {.arena = arena};
    for (uint32_t i = 0; i < GR_MIN(common, most); i++) {
        gr_add_selectors(&chosen, all.members.items[tallies[i].member]);
    }
    gr_arena_destroy(all.arena);
    return chosen;
}

static int32_t red_of(uint32_t color) { return (int32_t)(color >> 11); }
static int32_t green_of(uint32_t color) { return (int32_t)(color >> 5 & 63); }
static int32_t blue_of(uint32_t color) { return (int32_t)(color & 31); }

// Roughly the bits of a difference.
static uint32_t length_of(int32_t difference) {
    return 31 - (uint32_t)__builtin_clz(2 * (uint32_t)abs(difference) + 1);
}

uint32_t gr_nearest_reference(const gr_block_neighbors *near, uint32_t end, uint32_t first, uint32_t color) {
    uint32_t best = UINT32_MAX;
    for (uint32_t which = 0; which < GR_REFERENCE_COUNT; which++) {
        uint32_t reference = gr_reference_of(near, end, first, which);
        uint32_t guess = gr_shade_to_green(reference, (uint32_t)green_of(color));
        uint32_t tint = length_of(red_of(color) - red_of(guess)) + length_of(blue_of(color) - blue_of(guess));
        uint32_t cost =
            2 * length_of(green_of(color) - green_of(reference)) + 3 * tint + (tint ? 2 : 0) + which / 2;
        best = GR_MIN(best, cost * GR_REFERENCE_COUNT + which);
    }
    return best % GR_REFERENCE_COUNT;
}

static void add(gr_block_symbols *symbols, gr_block_stream stream, uint64_t byte) {
    assert(symbols->count < GR_COUNT(symbols->items));
    symbols->items[symbols->count++] = (struct gr_block_symbol){(uint8_t)stream, (uint8_t)byte};
}

// Returns whether it has a tint.
static bool describe_color(const gr_half_block *half, const gr_block_neighbors *near, uint32_t end,
                           gr_block_symbols *symbols) {
    uint32_t color = half->ends[end];
    uint32_t which = gr_nearest_reference(near, end, half->ends[0], color);
    uint32_t reference = gr_reference_of(near, end, half->ends[0], which);
    uint32_t guess = gr_shade_to_green(reference, (uint32_t)green_of(color));
    add(symbols, GR_STREAM_FIRST_STEPS + end, gr_step_symbol(which, reference, (uint32_t)green_of(color)));
    uint32_t tint = gr_tint_symbol(red_of(color) - red_of(guess), blue_of(color) - blue_of(guess));
    if (guess != color) {
        add(symbols, GR_STREAM_TINTS, tint);
    }
    if (tint == GR_WIDE_TINT) {
        add(symbols, GR_STREAM_TINTS, (uint32_t)red_of(color));
        add(symbols, GR_STREAM_TINTS, (uint32_t)blue_of(color));
    }
    return guess != color;
}

static uint32_t describe_endpoints(gr_half_shape shape, const gr_half_block *half,
                                   const gr_block_neighbors *near, gr_block_symbols *symbols) {
    if (memcmp(half->ends, near->left.ends, sizeof half->ends) == 0) {
        return GR_ENDPOINTS_LEFT;
    }
    if (memcmp(half->ends, near->above.ends, sizeof half->ends) == 0) {
        return GR_ENDPOINTS_ABOVE;
    }
    uint32_t source = GR_ENDPOINTS_STEPPED;
    for (uint32_t end = 0; end < 2; end++) {
        if (shape.is_color) {
            source += (uint32_t)describe_color(half, near, end, symbols) << end;
        } else {
            add(symbols, GR_STREAM_FIRST_STEPS + end, half->ends[end] - gr_channel_reference(near, end));
        }
    }
    return source;
}

static uint32_t describe_selectors(gr_half_shape shape, uint64_t selectors, const gr_block_neighbors *near,
                                   const gr_selector_set *codebook, gr_block_symbols *symbols) {
    if (selectors == near->left.selectors || selectors == near->above.selectors) {
        return selectors == near->left.selectors ? GR_SELECTORS_LEFT : GR_SELECTORS_ABOVE;
    }
    int32_t index = gr_find_selectors(codebook, selectors);
    if (index != GR_NONE) {
        add(symbols, GR_STREAM_INDICES, (uint32_t)index % GR_CODEBOOK_PAGE);
        return GR_SELECTORS_LISTED + (uint32_t)index / GR_CODEBOOK_PAGE;
    }
    uint64_t rows = gr_xor_rows(shape, selectors);
    for (uint32_t i = 0; i < GR_BC_SIDE * gr_symbols_in_row(shape); i++, rows >>= shape.symbol_bits) {
        add(symbols, i < gr_symbols_in_row(shape) ? GR_STREAM_FIRST_ROWS : GR_STREAM_LATER_ROWS,
            rows & ((1u << shape.symbol_bits) - 1));
    }
    return GR_SELECTORS_FRESH;
}

void gr_describe_half(gr_half_shape shape, const gr_half_block *half, const gr_block_neighbors *near,
                      const gr_selector_set *codebook, gr_block_symbols *symbols) {
    symbols->count = 1;
    uint32_t mode = describe_endpoints(shape, half, near, symbols);
    mode += GR_ENDPOINT_SOURCES * describe_selectors(shape, half->selectors, near, codebook, symbols);
    symbols->items[0] = (struct gr_block_symbol){GR_STREAM_MODES, (uint8_t)mode};
}
