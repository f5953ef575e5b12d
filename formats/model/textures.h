// Makes a model's textures from its recipes.
#pragma once

#include "formats/model/stages.h"

// Afterwards the materials refer to the model's textures, of which equal ones are made once. An image that is
// missing is a warning and a flaw, and its material does without it.
bool gr_make_textures(gr_compilation *job);
