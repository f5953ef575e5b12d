// Pictures and text as XML.
#pragma once

#include "base/text.h"
#include "rig/cut/cut.h"

// markup.c

// Adds text that stays text in an element or a quoted attribute. What XML cannot hold becomes "?".
void gr_add_markup_text(gr_text *markup, const char *text);

// preview.c

// Draws each track from the side: the source's outline, the contour, the wheels by role, the chain's points
// and the cut link. The tracks run left to right.
void gr_write_preview(gr_text *svg, const char *title, const gr_cut_track *tracks, uint32_t track_count);
