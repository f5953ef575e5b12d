// From a model's settings to the finished model that a pack stores.
#pragma once

#include "formats/model/import.h"
#include "formats/scene/model_file.h"
#include "rig/rigger.h"

bool gr_compile_model(gr_arena *arena, gr_files *files, const gr_model_settings *settings, gr_model *model,
                      gr_diagnostics *diagnostics);

// The stages before rigging: imports the source, applies `up` and `scale`, and sets aside the meshes of
// distant levels and colliders. The model has one level, which holds just what is drawn from nearby.
bool gr_prepare_model(gr_arena *arena, gr_files *files, const gr_model_settings *settings, gr_model *model,
                      gr_diagnostics *diagnostics);

// The same and then the rigger, for settings that have `vehicle`.
bool gr_prepare_vehicle(gr_arena *arena, gr_files *files, const gr_model_settings *settings, gr_model *model,
                        gr_rig_findings *findings, gr_diagnostics *diagnostics);
