// WAV and Ogg files, through libsndfile.
#pragma once

#include "compile/files.h"
#include "compile/sound.h"

// The file's first bytes say what it is, whatever its name. The message does not repeat the path.
gr_status gr_decode_audio(gr_arena *arena, gr_bytes file, gr_audio *audio, gr_error *error);

// A 16-bit WAV file.
gr_bytes gr_encode_wav(gr_arena *arena, const gr_waveform *waveform);
