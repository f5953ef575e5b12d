// How sure the rigger is of a rig.
#pragma once

#include "rig/find/layout.h"
#include "rig/rigger.h"

// Starts from 1, and takes a share off for each doubt, which it adds to the findings. `floor`
// is a selector for what the vehicle stands on, or NULL.
float gr_weigh_doubts(gr_arena *arena, const gr_running_gear *gear, const gr_layout *layout,
                      const gr_rig *rig, const gr_rig_hints *hints, const char *floor,
                      gr_rig_findings *findings);
