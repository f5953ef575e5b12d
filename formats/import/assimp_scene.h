// Runs Assimp on a model, with every read going through gr_files.
#pragma once

#include "base/diagnostics.h"
#include "compile/files.h"
#include "formats/obj/map.h"

#include <assimp/scene.h>

typedef enum gr_model_format {
    GR_FORMAT_OBJ,
    GR_FORMAT_FBX,
    GR_FORMAT_COLLADA,
    GR_FORMAT_GLTF
} gr_model_format;

typedef struct gr_assimp_scene {
    const struct aiScene *scene;
    const char *path;
    gr_model_format format;
    gr_strings libraries; // an OBJ's MTL files
    gr_obj_maps maps;     // and the images that they name
    bool hides_wrapping;  // it clamps or mirrors some texture, in a way that Assimp does not read
} gr_assimp_scene;

// The scene is as Assimp read it, with no processing. It lives as long as the arena.
bool gr_load_assimp_scene(gr_arena *arena, gr_files *files, const char *path, gr_assimp_scene *source,
                          gr_diagnostics *diagnostics);
