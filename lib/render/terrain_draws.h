// A terrain's chunks as draws.
#pragma once

#include "render/draw_list.h"

// Adds a copy of `draw` for each chunk, at the detail that its distance from the eye calls for.
void gr_list_terrain(gr_arena *arena, gr_pointer_map *meshes, const gr_heightfield *field,
                     gr_transform transform, const gr_frame_def *frame, gr_draw draw, gr_draw_list *list);
