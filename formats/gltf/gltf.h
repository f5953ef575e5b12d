// glTF 2.0, in and out.
#pragma once

#include <grouser/model.h>

#include "base/diagnostics.h"
#include "compile/files.h"

// screen.c

#define GR_GLB_MAGIC "glTF"

// Refuses broken JSON at its line and column, and geometry that Assimp would misread. Drops a byte order
// mark.
bool gr_screen_gltf(const char *path, gr_bytes *bytes, gr_diagnostics *diagnostics);

// write.c

// The model must have a triangle. Fails only if the file would be past the format's 4 GB.
gr_status gr_write_glb(gr_arena *arena, const gr_model *model, gr_bytes *glb, gr_error *error);
