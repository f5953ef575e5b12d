// Text over the picture.
#pragma once

#include <grouser/render.h>

#include "base/arena.h"

// Each may be NULL, and may have several lines. Only ASCII is shown.
typedef struct cli_hud {
    const char *top, *bottom;
    const char *alert; // in red, below the top
} cli_hud;

void cli_draw_hud(gr_arena *arena, const gr_renderer *renderer, const gr_frame_def *frame, cli_hud hud);
