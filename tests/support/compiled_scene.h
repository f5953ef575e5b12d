// Scene files for tests and benchmarks in C, compiled by the program as a user would.
#pragma once

#include <grouser/pack.h>

#include "base/arena.h"

// The folder of the built samples, where the level has its tank beside it.
const char *samples_folder(gr_arena *arena);

// Compiles a scene file with this text and loads it for simulating. Paths in it must be absolute. It aborts
// if that fails.
const gr_assets *compile_scene(gr_arena *arena, const char *text);
const gr_assets *compile_scene_with(gr_arena *arena, const char *text, uint32_t sections);

// tests/script/busy/busy.yaml, in which every system has something to do.
const gr_assets *compile_busy_scene(gr_arena *arena);

// Besides the GR_LOAD_* bits, for compile_scene_with.
enum { WITH_EXACT = 1 << 8 };
