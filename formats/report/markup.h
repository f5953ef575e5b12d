// Users' text in XML and SVG.
#pragma once

#include "base/text.h"

// Adds text that stays text in an element or a quoted attribute. What XML cannot hold becomes "?".
void gr_add_markup_text(gr_text *markup, const char *text);
