// Describes a half block by the symbols of asset/block_streams.h. The pack's writer stores them, and the
// encoder counts them to learn what each one costs.
#pragma once

#include "asset/block_streams.h"
#include "base/arena.h"

// Finds selectors among those that have been added. Zeroed but for its arena, it is empty.
typedef struct gr_selector_set {
    gr_arena *arena;
    GR_ARRAY(uint64_t) members;
    uint32_t *slots; // each a member's index plus one
    uint32_t capacity;
} gr_selector_set;

int32_t gr_find_selectors(const gr_selector_set *set, uint64_t selectors);

// Its index, whether or not it was there before.
uint32_t gr_add_selectors(gr_selector_set *set, uint64_t selectors);

// At most `most` of the selectors that occur at least `least` times in the list, commonest first.
gr_selector_set gr_commonest_selectors(gr_arena *arena, const uint64_t *list, uint32_t count, uint32_t least,
                                       uint32_t most);

typedef struct gr_block_symbols {
    struct gr_block_symbol {
        uint8_t stream, byte;
    } items[20];
    uint32_t count;
} gr_block_symbols;

// The first symbol is the mode.
void gr_describe_half(gr_half_shape shape, const gr_half_block *half, const gr_block_neighbors *near,
                      const gr_selector_set *codebook, gr_block_symbols *symbols);

// The reference from which a colour endpoint is likely to be cheapest.
uint32_t gr_nearest_reference(const gr_block_neighbors *near, uint32_t end, uint32_t first, uint32_t color);

// The byte for a colour's difference from what a step predicts.
static inline uint32_t gr_tint_symbol(int32_t red, int32_t blue) {
    uint32_t across = (uint32_t)(red + GR_TINT_REACH);
    uint32_t down = (uint32_t)(blue + GR_TINT_REACH);
    return across <= 2 * GR_TINT_REACH && down <= 2 * GR_TINT_REACH ? across << 4 | down : GR_WIDE_TINT;
}

static inline uint32_t gr_step_symbol(uint32_t which, uint32_t reference, uint32_t green) {
    return which * GR_GREENS + (green - (reference >> 5)) % GR_GREENS;
}
