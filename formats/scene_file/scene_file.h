// A scene file, read and checked as far as it can be before its models are compiled.
#pragma once

#include "compile/link.h"
#include "formats/yaml/keys.h"

enum { GR_MAX_SCENE_ENTITIES = 2000000, GR_MAX_SCENES = 1024, GR_MAX_INCLUDES = 4096 };

// Follows includes, expands prefabs, and reads scripts and images. After an error, what could be read is
// there, so that linking can report its errors in the same run.
bool gr_read_scene_file(gr_reader *reader, const gr_yaml *root, gr_scene_file *file);
