// YAML on one line, in flow style, fit to stand anywhere in a file.
#pragma once

#include "base/text.h"
#include "formats/yaml/tree.h"

#include <grouser/math.h>

// Any text, in quotes if it could be taken for something else.
const char *gr_yaml_quoted(gr_arena *arena, const char *text);

// Rounded to six digits, and to zero below a millionth.
const char *gr_yaml_vector(gr_arena *arena, gr_vec3 vector);

// A whole tree. Aliases are written out.
const char *gr_yaml_flow(gr_arena *arena, const gr_yaml *node);
