// Reading one channel of a compressed block of pixels.
#pragma once

#include <stdint.h>

static inline uint8_t gr_blend_levels(uint32_t from, uint32_t to, uint32_t step, uint32_t steps) {
    return (uint8_t)((from * (steps - step) + to * step + steps / 2) / steps);
}

// One of the 16 pixels in the 8 bytes that hold BC3's alpha, or either channel of BC5.
static inline uint8_t gr_block_channel(const uint8_t *data, uint32_t pixel) {
    const uint8_t *half = data + 2 + 3 * (pixel / 8);
    uint32_t code = (half[0] | (uint32_t)half[1] << 8 | (uint32_t)half[2] << 16) >> 3 * (pixel % 8) & 7;
    if (code < 2) {
        return data[code];
    }
    if (data[0] > data[1]) {
        return gr_blend_levels(data[0], data[1], code - 1, 7);
    }
    return code < 6 ? gr_blend_levels(data[0], data[1], code - 1, 5) : gr_blend_levels(0, 255, code - 6, 1);
}
