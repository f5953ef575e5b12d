// Loading one model or scene. All of this needs the arena's guard.
#pragma once

#include "formats/pack/container.h"

// Besides the GR_LOAD_* bits: decode and check meshes and textures, and keep nothing of them.
enum { GR_LOAD_TRIAL = 1 << 16 };

gr_status gr_load_model(gr_pack *pack, uint32_t index, uint32_t sections, gr_error *error);

// All the models must be loaded first.
gr_status gr_load_scene(gr_pack *pack, uint32_t index, uint32_t sections, gr_error *error);
