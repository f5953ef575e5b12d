// Writes a flattened model as an OBJ file, its MTL file and its textures.
#pragma once

#include <grouser/model.h>

#include "compile/files.h"

typedef struct gr_named_file {
    const char *name; // with no folder
    gr_bytes bytes;
} gr_named_file;

typedef struct gr_obj_files {
    gr_bytes obj;
    GR_ARRAY(gr_named_file) companions; // to go beside it
    gr_strings losses; // what the format cannot hold, such as "the mirror wrapping of 'paint'"
} gr_obj_files;

// The companions' names start with `stem`, and hold nothing else that the model could choose but letters and
// digits.
gr_obj_files gr_write_obj(gr_arena *arena, const gr_model *model, const char *stem);
