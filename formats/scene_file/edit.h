// Edits of a scene file by its entities' names. `grouser scene` and `grouser play` both use these.
// Each reports why it refuses. None checks that the result is a valid scene: compile it for that.
// An entity that comes from an include, a layout or a prefab is edited under the scene's `overrides`.
#pragma once

#include "formats/yaml/splice.h"

typedef struct gr_scene_edit {
    gr_document document;
    const char *scene;     // one of the file's `scenes`, or NULL for its own entities
    const gr_files *files; // to read includes and layouts with; NULL leaves their entities unknown
    const struct gr_entity_list *whole; // all the scene's entities, as they were when first needed
} gr_scene_edit;

// The entity's override, or else the entity as it is written; NULL if the file itself has neither. Reports
// nothing.
const gr_yaml *gr_edit_find(const gr_scene_edit *edit, const char *name);

// `key` may be a path, such as body.mass. `value` is YAML in flow style; NULL removes the key.
// With no entity, the path starts at the scene.
bool gr_edit_set(gr_scene_edit *edit, const char *entity, const char *key, const char *value);

// An entity with nothing but its name.
bool gr_edit_add(gr_scene_edit *edit, const char *name);
bool gr_edit_duplicate(gr_scene_edit *edit, const char *name, const char *copy_name);
bool gr_edit_remove(gr_scene_edit *edit, const char *name);

// Renames an entity, or failing that a model or a prefab, and all that refers to it in this file.
bool gr_edit_rename(gr_scene_edit *edit, const char *old_name, const char *new_name);

// `stem`, with a number after it if an entity has that name already.
const char *gr_edit_free_name(gr_scene_edit *edit, const char *stem);
