// Looks over a glTF or GLB file before Assimp does.
#pragma once

#include "base/diagnostics.h"
#include "formats/files.h"

#define GR_GLB_MAGIC "glTF"

// Refuses broken JSON at its line and column, and geometry that Assimp would misread. Drops a byte order
// mark.
bool gr_screen_gltf(const char *path, gr_bytes *bytes, gr_diagnostics *diagnostics);
