// A scene file, read and checked as far as it can be before its models are compiled.
#pragma once

#include <grouser/scene.h>

#include "formats/scene/model_file.h"
#include "formats/yaml/keys.h"

enum { GR_MAX_SCENE_ENTITIES = 2000000, GR_MAX_SCENES = 1024, GR_MAX_INCLUDES = 4096 };

// A place where an entity takes a model, which linking comes back to.
typedef struct gr_model_use {
    gr_scene_entity *entity;
    gr_form *form;
    const gr_yaml *node; // of the entity
} gr_model_use;

typedef struct gr_scene_draft {
    gr_scene scene; // its colliders are set when it is linked
    GR_ARRAY(gr_collider) colliders;
    GR_ARRAY(gr_model_use) uses;
    gr_strings script_paths; // beside the scene's scripts
} gr_scene_draft;

typedef struct gr_scene_file {
    GR_ARRAY(gr_model_settings) models; // `source` is NULL where the settings were refused
    GR_ARRAY(gr_scene_draft) scenes;    // the first is where a run starts
} gr_scene_file;

// Follows includes, expands prefabs, and reads scripts and images. After an error, what could be read is
// there, so that linking can report its errors in the same run.
bool gr_read_scene_file(gr_reader *reader, const gr_yaml *root, gr_scene_file *file);
