// Joins a scene file with its compiled models.
#pragma once

#include "formats/scene/scene_file.h"

// `models` stands beside the file's models; one that failed to compile is NULL. Checks what depends on them,
// bakes scales into colliders, and marks the models whose mesh tree some entity needs.
// Returns the file's scenes, which are fit for a pack if no error was reported.
gr_scene *gr_link_scenes(gr_arena *arena, gr_diagnostics *diagnostics, gr_scene_file *file,
                         const gr_model *const *models, bool *needs_mesh_tree);
