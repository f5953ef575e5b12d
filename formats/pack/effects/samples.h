// A pack stores each of a sound's samples as its difference from a guess.
#pragma once

#include <stddef.h>
#include <stdint.h>

// On the line through the two before it in its channel.
static inline int32_t gr_predict_sample(const int16_t *samples, size_t index, size_t channels) {
    return (index >= channels ? 2 * samples[index - channels] : 0) -
           (index >= 2 * channels ? samples[index - 2 * channels] : 0);
}
