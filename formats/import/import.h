// Reads an artist's model (OBJ, FBX, Collada or glTF) through Assimp. Assimp's log and last error are
// globals, so one thread of a process may import at a time.
#pragma once

#include "compile/draft.h"

gr_import_function gr_import_model;

// Every format of model and image that grouser reads.
extern const gr_decoders gr_all_decoders;
