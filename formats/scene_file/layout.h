// The levels that a scene's `layout` names. Each object becomes a node as if it had been written in YAML, so
// prefabs, overrides and every entity key treat it as they treat any entity.
#pragma once

#include "compile/layout.h"
#include "formats/scene_file/expand.h"

typedef struct gr_layout_model {
    const char *name;
    const gr_yaml *settings;
    const gr_layout_piece *piece;
    const gr_placed_object *object; // the first that has it
    const char *fingerprint;        // of the level's files and settings, and of the piece
} gr_layout_model;

// The name by which one object knows its model.
typedef struct gr_model_alias {
    const char *name;
    uint32_t model;
} gr_model_alias;

// What all the scenes of a file have read. A level is parsed once, however many of them name it.
typedef struct gr_layouts {
    gr_name_map index, model_index;
    gr_name_map stems; // of the files, with which their models' names begin
    GR_ARRAY(gr_placed_objects) objects;
    GR_ARRAY(gr_layout_model) models;
    GR_ARRAY(gr_model_alias) aliases; // model_index has them all
} gr_layouts;

// layout.c. `node` is a path, or a map with a source. There are no objects after an error.
gr_placed_objects gr_read_layout(gr_reader *reader, gr_layouts *layouts, const gr_yaml *node);

// object_keys.c

// The object's transform, light, camera and properties as an entity's keys. `parent` may be NULL.
gr_placed_object gr_describe_object(gr_reader *reader, const char *path, const gr_layout_object *object,
                                    const char *name, const char *parent);

// Completes an object's node, once its prefab and overrides are in it.
const gr_yaml *gr_complete_object(gr_arena *arena, const gr_placed_object *object, const gr_yaml *node);

// A layout has no lines, so the diagnostics in it from `first` on get the object's name. It may be NULL.
void gr_blame_object(gr_diagnostics *diagnostics, uint32_t first, const gr_placed_object *object);
