// Writes a flattened model as binary glTF 2.0.
#pragma once

#include <grouser/model.h>

#include "formats/files.h"

// The model must have a triangle. Fails only if the file would be past the format's 4 GB.
gr_status gr_write_glb(gr_arena *arena, const gr_model *model, gr_bytes *glb, gr_error *error);
