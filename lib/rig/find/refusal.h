// Says why a model was not rigged, what was seen in it, and what a rig file could say.
#pragma once

#include "rig/find/gear.h"

void gr_explain_refusal(gr_arena *arena, const gr_model *model, const gr_soup *soup, const gr_gear *gear,
                        const gr_rig_hints *hints, gr_location location, gr_diagnostics *diagnostics);

// A number to three or four figures of `scale`, without the noise of rounding.
const char *gr_round_length(gr_arena *arena, float value, float scale);
