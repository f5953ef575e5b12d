// Plays a world's voices through OpenAL Soft: on the sound card, or into memory.
#pragma once

#include <grouser/sound.h>

#include "base/arena.h"

enum { CLI_MIX_RATE = 48000, CLI_MIX_CHANNELS = 2 };

typedef struct cli_mixer cli_mixer;

typedef enum cli_mixer_output { CLI_TO_SOUND_CARD, CLI_TO_MEMORY } cli_mixer_output;

// It closes with the arena. NULL if there is no such output. A process has one at a time.
cli_mixer *cli_open_mixer(gr_arena *arena, cli_mixer_output output);

// These become the voices that play, and any others fade out. Their samples are copied on first use.
void cli_mix_voices(cli_mixer *mixer, const gr_voice *voices, uint32_t count);

// Mixes the next frames of a mixer that plays into memory.
void cli_mix_frames(cli_mixer *mixer, int16_t *samples, uint32_t frames);

// Silences it and drops its copies, since their pack has been closed.
void cli_forget_sounds(cli_mixer *mixer);

bool cli_has_sounds(const gr_assets *assets);
