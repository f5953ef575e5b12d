// A picture of what the rigger made of each track, as SVG.
#pragma once

#include "base/text.h"
#include "rig/cut/cut.h"

// Draws each track from the side: the source's outline, the contour, the wheels by role, the chain's points
// and the cut link. The tracks run left to right.
void gr_write_preview(gr_text *svg, const char *title, const gr_cut_track *tracks, uint32_t track_count);
