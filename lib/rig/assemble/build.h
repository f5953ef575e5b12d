// From a hypothesis to a rigged model: lays out the gear, applies the rig file, cuts the tracks and makes the
// parts.
#pragma once

#include "rig/find/search.h"
#include "rig/rigger.h"

// `model` starts as a copy of the input's, which stands on +Y, and nothing that it points to is changed.
// Fills in the findings but for the up axis and the search's own reasoning. False after reporting errors.
bool gr_build_rig(gr_arena *arena, const gr_search_input *input, const gr_rig_request *request,
                  const gr_hypothesis *hypothesis, gr_cut_way way, gr_model *model, gr_rig_findings *findings,
                  gr_diagnostics *diagnostics);
