// The C library's qsort may allocate, which a step must not.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Defines `static void name(type *items, uint32_t count)`, a Shell sort whose gaps shrink by 2.25 each round.
#define GR_DEFINE_SORT(name, type, is_before) \
    static void name(type items[], uint32_t count) { \
        uint32_t gap = 1; \
        while (gap < count / 3) { \
            gap = gap * 9 / 4 + 2; \
        } \
        for (; gap > 0; gap = gap > 1 ? (gap * 4 - 4) / 9 + (gap * 4 < 13) : 0) { \
            for (uint32_t i = gap; i < count; i++) { \
                type item = items[i]; \
                uint32_t j = i; \
                for (; j >= gap && is_before(&item, &items[j - gap]); j -= gap) { \
                    items[j] = items[j - gap]; \
                } \
                items[j] = item; \
            } \
        } \
    }
