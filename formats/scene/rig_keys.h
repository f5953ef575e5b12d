// The keys under a model's `vehicle:`.
#pragma once

#include "formats/yaml/keys.h"

extern const gr_key gr_vehicle_keys[];

// gr_rig_hints *: empty hints for `auto` or `true`, NULL for `none` or `false`, or what a map says.
gr_read_function gr_read_vehicle;
