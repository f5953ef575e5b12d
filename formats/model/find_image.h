// Looks for the file of an image that a material names.
#pragma once

#include "formats/model/import.h"

typedef struct gr_image_search {
    gr_strings found;   // more than one only if their contents differ
    gr_strings folders; // where it was sought
} gr_image_search;

// First by its path from the model. Then by its name alone: beside the model, in the folders where exporters
// put textures, and in `more_folders`. Last by its absolute path. Letter case is ignored throughout.
gr_image_search gr_find_image(gr_arena *arena, gr_files *files, const gr_image_source *image,
                              gr_strings more_folders);
