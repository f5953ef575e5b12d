// A renderer that needs no display and no GPU.
#pragma once

#include <grouser/render.h>

#include "cli/command.h"
#include "formats/image/image.h"

// Makes an EGL context current until the context's arena ends. NULL if there is no GL, and that is reported.
gr_renderer *cli_start_headless(cli *context, gr_quality quality);

// Draws a frame and reads it back.
gr_status cli_draw_image(gr_arena *arena, gr_renderer *renderer, const gr_world *world, gr_frame_def frame,
                         gr_image *image, gr_error *error);
