// What a refused model's tracks may be, for the artist to confirm.
#pragma once

#include "rig/find/gear.h"

// Two regions about the soup's centre which give tracks if a rig file picks them, or NULL.
const gr_aabb *gr_offer_tracks(gr_arena *arena, const gr_soup *soup, const gr_gear *gear,
                               const gr_rig_hints *hints, bool upright);
