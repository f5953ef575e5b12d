// Finds the points of a soup that are in the same place.
#pragma once

#include "rig/find/soup.h"

// For each point, the first that lies within a hair's breadth of it.
uint32_t *gr_weld_soup(gr_arena *arena, const gr_soup *soup);
