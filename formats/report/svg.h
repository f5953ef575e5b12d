// Pictures and text as XML.
#pragma once

#include "base/text.h"
#include "check/inspect/inspect.h"
#include "rig/cut/cut.h"

enum { GR_SVG_WIDTH = 1280, GR_SVG_MARGIN = 24 };

// markup.c

// Adds text that stays text in an element or a quoted attribute. What XML cannot hold becomes "?".
void gr_add_markup_text(gr_text *markup, const char *text);

// With no padding, which browsers do not need.
void gr_add_base64(gr_text *text, const uint8_t *bytes, size_t size);

// portraits.c

// Opens a picture, with its background and the styles of text.
void gr_begin_svg(gr_text *svg, float height, const char *more_style);

// Draws the source beside the rig from `top` down, with each fault marked. Returns where that ends.
float gr_add_portraits(gr_text *svg, const gr_comparison *comparison, float top);

// The same as a picture of its own.
void gr_write_portraits(gr_text *svg, const gr_comparison *comparison);

// preview.c

// Draws the portraits, unless `comparison` is NULL, and then each track from the side: the source's outline,
// the contour, the wheels by role, the chain's points and the cut link. The tracks run left to right.
void gr_write_preview(gr_text *svg, const char *title, const gr_comparison *comparison,
                      const gr_cut_track *tracks, uint32_t track_count);
