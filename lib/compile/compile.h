// From a model's settings to the finished model that a pack stores.
#pragma once

#include "compile/draft.h"
#include "compile/settings.h"
#include "rig/rigger.h"

bool gr_compile_model(gr_arena *arena, gr_files *files, const gr_decoders *decoders,
                      const gr_model_settings *settings, gr_model *model, gr_diagnostics *diagnostics);

// Just the first stages, for settings that have `vehicle`: imports the source, applies `up` and `scale`, sets
// aside the meshes of distant levels and colliders, and rigs it. The model has one level.
bool gr_prepare_vehicle(gr_arena *arena, gr_files *files, const gr_decoders *decoders,
                        const gr_model_settings *settings, gr_model *model, gr_rig_findings *findings,
                        gr_diagnostics *diagnostics);
