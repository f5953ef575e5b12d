// Lets the rigger look at a material's base colour, before the model's textures are made.
#pragma once

#include "formats/model/stages.h"
#include "rig/cut/cut.h"

// Each image is read when first asked for, into `arena`. One that cannot be read has no pixels; making the
// textures reports it later.
gr_paint_source gr_paint_of_draft(gr_arena *arena, gr_compilation *job);
