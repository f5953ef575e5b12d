// Lines and points that show what the simulation sees.
#pragma once

#include "render/renderer.h"

// The frame's overlays, and the outline of its selection.
void gr_draw_overlays(const gr_pass *pass, const gr_mat4 *view);
