// Writing records by their tables.
#pragma once

#include "base/text.h"
#include "formats/pack/records.h"

typedef GR_ARRAY(const gr_shape *) gr_surfaces;

// One section's bytes, in `arena`. Adds the mesh trees and heightfields that it meets to `surfaces`.
// A NULL text is written as an empty one.
gr_text gr_write_record(gr_arena *arena, const gr_record *record, const void *object, gr_surfaces *surfaces);
