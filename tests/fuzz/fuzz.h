// What libFuzzer calls and offers.
#pragma once

#include "base/random.h"
#include "compile/files.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static inline void fuzz_require(bool promise) {
    if (!promise) {
        abort();
    }
}

// For binary formats, where moving bytes spoils all that follows: changes a few in place, or now and then
// starts afresh from a valid sample.
static inline size_t fuzz_mutate_in_place(uint8_t *data, size_t size, size_t max_size, unsigned int seed,
                                          gr_bytes sample) {
    enum { WINDOW = 12, AFRESH = 50, FREELY = 31 };
    if ((size < sample.size / 2 || seed % AFRESH == 0) && sample.size <= max_size) {
        memcpy(data, sample.data, sample.size);
        size = sample.size;
    }
    if (size <= WINDOW || seed % FREELY == 0) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    static const float extremes[] = {0, 1e-38f, 1e-9f, 1e-4f, -1, 1e4f, 9e6f, -9e6f, 1e9f, -1e9f, 3e38f};
    uint64_t dice = gr_mix_bits(seed);
    uint8_t *place = data + (dice >> 32) % (size - WINDOW);
    if (dice % 2) {
        memcpy(place, &extremes[dice / 2 % GR_COUNT(extremes)], sizeof(float));
    } else {
        LLVMFuzzerMutate(place, WINDOW, WINDOW);
    }
    return size;
}
