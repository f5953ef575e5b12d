// Cuts a surface into a few chunks whose hulls leave out most of its empty space.
#pragma once

#include "geometry/joined_surface.h"

// Splits the triangles labelled `label` into at most `most` chunks. The first keeps the label, and the others
// take new ones from `label_count` on. Returns the new count of labels.
uint32_t gr_split_into_chunks(const gr_joined_surface *surface, uint32_t *labels, uint32_t label,
                              uint32_t label_count, uint32_t most);
