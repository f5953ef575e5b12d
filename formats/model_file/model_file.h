// Reads model files, and writes the kind that `grouser rig` makes.
#pragma once

#include "base/text.h"
#include "compile/settings.h"
#include "formats/yaml/keys.h"
#include "rig/rigger.h"

// model_keys.c

bool gr_is_yaml_path(const char *path);
bool gr_is_pack_path(const char *path);

// Whether a YAML file is a model file rather than a scene.
bool gr_is_model_file(const gr_yaml *root);

// A lone path stands for {source: path}.
const gr_yaml *gr_model_as_map(gr_arena *arena, const gr_yaml *node);

// `node` is a map of settings or just a source's path. Follows `extends`, and a source that is a model file.
bool gr_read_model_settings(gr_reader *reader, const gr_yaml *node, const char *name,
                            gr_model_settings *settings);

// rig_keys.c

extern const gr_key gr_vehicle_keys[];

// gr_rig_hints *: empty hints for `auto` or `true`, NULL for `none` or `false`, or what a map says.
gr_read_function gr_read_vehicle;

// gr_selection: a name, a selector or a list of those; or `auto`, which is none.
gr_read_function gr_read_selection;

// rig_file.c

// `source` is the path of the model, or of a model file to extend, as seen from the new file's folder.
void gr_write_rig_file(gr_text *text, const char *source, const gr_model_settings *settings,
                       const gr_rig *rig, const gr_rig_findings *findings);

// Whether gr_write_rig_file made this text, which may have been edited since.
bool gr_rig_file_was_written(const char *text);

// Whether the bytes are just as gr_write_rig_file left them.
bool gr_rig_file_is_untouched(gr_arena *arena, gr_bytes bytes);

// "-z" for an axis, else "[x, 0, z]".
const char *gr_forward_text(gr_arena *arena, gr_vec3 forward);

// gr_vec3: an axis by its name, such as -x, or any direction.
gr_read_function gr_read_axis;
