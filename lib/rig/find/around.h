// Cuts one vehicle out of a model that holds more, given any part of it.
#pragma once

#include "rig/find/soup.h"

// Spreads the soup's marks to whatever touches the marked triangles, directly or through other pieces.
void gr_spread_marks(gr_arena *arena, gr_soup *soup);
