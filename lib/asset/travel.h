// How far wheels rise: the suspension and the rigger must agree on it.
#pragma once

#include <grouser/rig.h>

// For wheels with no travel of their own: what the rig gives, or a default from its tracks' size.
float gr_rig_travel_up(const gr_rig *rig);
