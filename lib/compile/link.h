// The scene linker: joins a scene file with its compiled models.
#pragma once

#include <grouser/scene.h>

#include "compile/settings.h"

typedef struct gr_pair_location {
    gr_location key, value;
} gr_pair_location;

// A place where an entity takes a model, which linking comes back to.
typedef struct gr_model_use {
    gr_scene_entity *entity;
    gr_form *form;
    gr_location body, drive, scale, animation; // of those keys, or else of the entity
    const gr_pair_location *pose;              // beside the entity's
    bool has_stand_ins_scale;                  // from an object of a layout, which a vehicle does not take
} gr_model_use;

// An entity that names a bone of its parent's model.
typedef struct gr_rider_use {
    const gr_scene_entity *entity, *parent;
    gr_location bone;
} gr_rider_use;

// What an effect or an action asks of an entity's model, in any of its states.
typedef struct gr_model_need {
    const gr_scene_entity *entity;
    const char *node; // or NULL: that it is a vehicle
    gr_location location;
} gr_model_need;

// A layer of foliage, whose defaults follow from its model. Those that were not given are negative.
typedef struct gr_foliage_use {
    struct gr_foliage_layer *layer;
    gr_location location;
    int32_t shadows;
} gr_foliage_use;

typedef struct gr_scene_draft {
    gr_scene scene; // its colliders are set when it is linked
    GR_ARRAY(gr_collider) colliders;
    GR_ARRAY(gr_model_use) uses;
    GR_ARRAY(gr_rider_use) riders;
    GR_ARRAY(gr_model_need) needs;
    GR_ARRAY(gr_foliage_use) foliage;
    gr_location occlusion;                 // of that key, if it asks for any
    gr_strings script_paths;               // beside the scene's scripts
    const struct gr_entity_list *expanded; // its entities as the reader put them together, for an editor
} gr_scene_draft;

typedef struct gr_scene_file {
    GR_ARRAY(gr_model_settings) models; // `source` is NULL where the settings were refused
    GR_ARRAY(gr_scene_draft) scenes;    // the first is where a run starts
} gr_scene_file;

// `models` stands beside the file's models; one that failed to compile is NULL. Checks what depends on them,
// bakes scales into colliders, and marks the models whose mesh tree some entity needs.
// Returns the file's scenes, which are fit for a pack if no error was reported.
gr_scene *gr_link_scenes(gr_arena *arena, gr_diagnostics *diagnostics, gr_scene_file *file,
                         const gr_model *const *models, bool *needs_mesh_tree);
