// The range that a pack keeps a skeleton's numbers in, far from overflow.
#pragma once

#include <grouser/math.h>

#include <stddef.h>

// `size` is in bytes.
static inline bool gr_are_modest(const void *floats, size_t size) {
    bool modest = true;
    for (size_t i = 0; i < size / sizeof(float); i++) {
        modest &= fabsf(((const float *)floats)[i]) <= 1e9f;
    }
    return modest;
}
