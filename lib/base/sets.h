// Disjoint sets of indices, each named by its lowest member.
#pragma once

#include "base/arena.h"

static inline uint32_t *gr_make_sets(gr_arena *arena, uint32_t count) {
    uint32_t *sets = gr_new(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        sets[i] = i;
    }
    return sets;
}

static inline uint32_t gr_set_of(uint32_t *sets, uint32_t member) {
    while (sets[member] != member) {
        sets[member] = sets[sets[member]];
        member = sets[member];
    }
    return member;
}

static inline void gr_join_sets(uint32_t *sets, uint32_t a, uint32_t b) {
    a = gr_set_of(sets, a);
    b = gr_set_of(sets, b);
    sets[GR_MAX(a, b)] = GR_MIN(a, b);
}

// For qsort.
#define GR_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
