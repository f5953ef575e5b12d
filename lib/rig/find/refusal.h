// Says why a model was not rigged, what was seen in it, and what a rig file could say.
#pragma once

#include "rig/find/gear.h"

// `offer` is from gr_offer_tracks.
void gr_explain_refusal(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                        const gr_running_gear *gear, const gr_rig_hints *hints, const gr_aabb *offer,
                        gr_location location, gr_diagnostics *diagnostics);

// A number to three or four figures of `scale`, without the noise of rounding.
const char *gr_round_length(gr_arena *arena, float value, float scale);

// What a rig file would write to pick the floor or plinth that the tracks stand on. NULL if there is none.
const char *gr_selector_of_floor(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                                 const gr_running_gear *gear);
