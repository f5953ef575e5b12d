// Cuts wheels free of the arms, hulls and belts that they are welded to.
#pragma once

#include "rig/find/gear.h"

// Marks their triangles in the soup, so that another search has them as pieces. False if there are none.
bool gr_free_welded_wheels(gr_arena *arena, const gr_gear *gear, gr_soup *soup);
