// Makes decoded audio into the waveform that a pack stores.
#pragma once

#include <grouser/sound.h>

#include "base/arena.h"

// Frames of finite samples, with full scale at 1.
typedef struct gr_audio {
    uint32_t rate, channels, frames;
    float *samples;
} gr_audio;

// It works in place, so `audio` is spent. Only an ambient sound stays in stereo. Peaks past full scale turn
// the whole down, and a loop whose ends do not meet is cross-faded. Otherwise 16-bit samples stay as they
// are.
gr_waveform gr_make_waveform(gr_arena *arena, gr_audio audio, const gr_sound *sound);
