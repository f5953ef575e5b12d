// Reads an artist's model: OBJ, FBX, Collada or glTF.
#pragma once

#include "compile/source/source.h"

// The format goes by the file's extension. Assimp decodes a glTF's Draco meshes, and its last error is a
// global, so one thread of a process may read at a time.
gr_import_function gr_import_model;

// The same for bytes that are in the arena, with a NUL after them. They may be overwritten or released.
bool gr_import_bytes(gr_arena *arena, gr_files *files, const char *path, gr_bytes bytes, gr_source *source,
                     gr_diagnostics *diagnostics);

// Every format of model and image that grouser reads.
extern const gr_decoders gr_all_decoders;
