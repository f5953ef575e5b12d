// The flat sides of a solid track stay on the body while its tread becomes a belt.
#pragma once

#include <grouser/model.h>

#include "rig/find/layout.h"

typedef struct gr_side_plates {
    const gr_mesh *mesh;
    gr_transform from_rig; // to the mesh's space
    const gr_layout *layout;
    const gr_profile *outline; // of the solid, in the layout's view
} gr_side_plates;

// Cuts away what would show beneath the belt when the track's wheels rise as far as they can.
// `travel_up` is that of wheels with none of their own.
gr_mesh gr_trim_side_plates(gr_arena *arena, const gr_side_plates *plates, const gr_track *track,
                            float travel_up);
