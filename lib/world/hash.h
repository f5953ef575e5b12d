// Folds values into a hash, the same on every machine.
#pragma once

#include "base/random.h"

#include <string.h>

static inline uint64_t gr_fold(uint64_t hash, uint64_t bits) {
    return gr_mix_bits(hash + 0x9e3779b97f4a7c15u) ^ bits;
}

static inline uint64_t gr_fold_number(uint64_t hash, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return gr_fold(hash, bits);
}
