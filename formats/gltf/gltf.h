// Writes glTF 2.0. Its reader is in read/.
#pragma once

#include "base/text.h"
#include "compile/files.h"
#include "export/export.h"

#define GR_GLB_MAGIC "glTF"

// Pads the two chunks, and puts them into one file.
gr_bytes gr_join_glb(gr_arena *arena, gr_text *json, gr_text *binary);

// The model must have a triangle. Fails only if the file would be past the format's 4 GB.
gr_status gr_write_glb(gr_arena *arena, const gr_export *from, gr_bytes *glb, gr_error *error);
