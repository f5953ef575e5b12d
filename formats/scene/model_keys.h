// Reads a model file, or one of a scene's models.
#pragma once

#include "formats/scene/model_file.h"
#include "formats/yaml/keys.h"

bool gr_is_yaml_path(const char *path);
bool gr_is_pack_path(const char *path);

// Whether a YAML file is a model file rather than a scene.
bool gr_is_model_file(const gr_yaml *root);

// `node` is a map of settings or just a source's path. Follows `extends`, and a source that is a model file.
bool gr_read_model_settings(gr_reader *reader, const gr_yaml *node, const char *name,
                            gr_model_settings *settings);
