// Sets of small integers, one bit each. They list their members in order, whatever order those came in,
// which is what lets a restored simulation repeat the original.
#pragma once

#include "base/memory.h"

typedef GR_ARRAY(uint32_t) gr_indices;

// Zeroed, it is empty.
typedef struct gr_index_set {
    GR_ARRAY(uint64_t) words;
    uint32_t count;
    uint32_t first_word, last_word; // no member lies outside these
} gr_index_set;

static inline bool gr_set_reserve(const gr_allocator *allocator, gr_index_set *set, uint32_t limit) {
    return gr_array_reserve(allocator, &set->words, limit / 64 + 1);
}

static inline bool gr_set_has(const gr_index_set *set, uint32_t index) {
    return set->words.items[index / 64] >> index % 64 & 1;
}

static inline void gr_set_add(gr_index_set *set, uint32_t index) {
    set->first_word = set->count ? GR_MIN(set->first_word, index / 64) : index / 64;
    set->last_word = set->count ? GR_MAX(set->last_word, index / 64) : index / 64;
    set->count += !gr_set_has(set, index);
    set->words.items[index / 64] |= (uint64_t)1 << index % 64;
}

static inline void gr_set_remove(gr_index_set *set, uint32_t index) {
    set->count -= gr_set_has(set, index);
    set->words.items[index / 64] &= ~((uint64_t)1 << index % 64);
}

static inline void gr_set_clear(gr_index_set *set) {
    for (uint32_t word = set->first_word; set->count && word <= set->last_word; word++) {
        set->words.items[word] = 0;
    }
    set->count = 0;
}

// The set must not be empty.
static inline uint32_t gr_set_lowest(gr_index_set *set) {
    while (!set->words.items[set->first_word]) {
        set->first_word++;
    }
    return set->first_word * 64 + (uint32_t)__builtin_ctzll(set->words.items[set->first_word]);
}

// The lowest member of both from `index` on, or UINT32_MAX.
static inline uint32_t gr_set_next_shared(const gr_index_set *a, const gr_index_set *b, uint32_t index) {
    index = GR_MAX(index, GR_MAX(a->first_word, b->first_word) * 64);
    uint32_t end = a->count && b->count ? GR_MIN(a->last_word, b->last_word) + 1 : 0;
    uint64_t wanted = UINT64_MAX << index % 64;
    for (uint32_t word = index / 64; word < end; word++, wanted = UINT64_MAX) {
        uint64_t shared = a->words.items[word] & b->words.items[word] & wanted;
        if (shared) {
            return word * 64 + (uint32_t)__builtin_ctzll(shared);
        }
    }
    return UINT32_MAX;
}

static inline uint32_t gr_set_next(const gr_index_set *set, uint32_t index) {
    return gr_set_next_shared(set, set, index);
}

// Also draws the set's bounds in. False if memory ran out.
static inline bool gr_set_list(const gr_allocator *allocator, gr_index_set *set, gr_indices *list) {
    if (!gr_array_reserve(allocator, list, set->count)) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t word = set->count ? gr_set_lowest(set) / 64 : 0; count < set->count; word++) {
        set->last_word = word;
        for (uint64_t bits = set->words.items[word]; bits; bits &= bits - 1) {
            list->items[count++] = word * 64 + (uint32_t)__builtin_ctzll(bits);
        }
    }
    list->count = count;
    return true;
}
