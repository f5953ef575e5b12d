#pragma once

#include <grouser/effects.h>

// Starts the first scene with effects and steps it, once for each allocation that can fail. Each run must end
// well or for lack of memory, and leak nothing. `before_step` may be NULL.
void starve_effects(const gr_assets *assets, void (*before_step)(const gr_world *world));
