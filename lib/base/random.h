// Seeded pseudo-random numbers: SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once

#include <grouser/math.h>

// The state is the seed: `gr_random random = {7};`.
typedef struct gr_random {
    uint64_t state;
} gr_random;

// Spreads every bit of a value over all the bits of the result.
static inline uint64_t gr_mix_bits(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

static inline uint64_t gr_random_bits(gr_random *random) {
    random->state += 0x9e3779b97f4a7c15u;
    return gr_mix_bits(random->state);
}

static inline uint32_t gr_random_below(gr_random *random, uint32_t limit) {
    return (uint32_t)((gr_random_bits(random) >> 32) * limit >> 32);
}

static inline float gr_random_between(gr_random *random, float low, float high) {
    return gr_lerp(low, high, (float)(gr_random_bits(random) >> 40) * 0x1p-24f);
}
