// From a model's settings to the finished model that a pack stores.
#pragma once

#include "compile/draft.h"
#include "compile/settings.h"
#include "rig/rigger.h"

bool gr_compile_model(gr_arena *arena, gr_files *files, const gr_decoders *decoders,
                      const gr_model_settings *settings, gr_model *model, gr_diagnostics *diagnostics);

typedef struct gr_prepared_vehicle {
    gr_model model;
    gr_model source; // as it was before, less what its rig file leaves out
    gr_rig_findings findings;
} gr_prepared_vehicle;

// Just the stages that make and inspect the rig and the joints, for settings that have `vehicle`. The model
// has one level, and no textures, bounds or colliders.
bool gr_prepare_vehicle(gr_arena *arena, gr_files *files, const gr_decoders *decoders,
                        const gr_model_settings *settings, gr_prepared_vehicle *vehicle,
                        gr_diagnostics *diagnostics);

// For gr_files. An image that several models use alike is then decoded and encoded once.
struct gr_made_textures *gr_share_made_textures(gr_arena *arena);
