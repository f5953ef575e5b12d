// Drawing outside the renderer: with no display, and text over the picture.
#pragma once

#include <grouser/render.h>

#include "base/arena.h"
#include "cli/command.h"
#include "formats/image/image.h"

// headless.c

// Makes an EGL context current until the context's arena ends. NULL if there is no GL, and that is reported.
gr_renderer *cli_start_headless(cli *context, gr_quality quality);

// Draws a frame and reads it back.
gr_status cli_draw_image(gr_arena *arena, gr_renderer *renderer, const gr_world *world, gr_frame_def frame,
                         gr_image *image, gr_error *error);

// hud.c

// Each may be NULL, and may have several lines. Only ASCII is shown.
typedef struct cli_hud {
    const char *top, *bottom;
    const char *alert; // in red, below the top
} cli_hud;

void cli_draw_hud(gr_arena *arena, const gr_renderer *renderer, const gr_frame_def *frame, cli_hud hud);
