// Our own types as Jansson values.
#pragma once

#include <grouser/scene.h>

#include <jansson.h>

// The shortest decimal that reads back as the same float. A non-finite number is null.
json_t *gr_json_float(float value);
json_t *gr_json_vec3(gr_vec3 value);
json_t *gr_json_quat(gr_quat value);

// Bytes that are not UTF-8, as a file's name may hold, become question marks. NULL is null.
json_t *gr_json_text(const char *text);

json_t *gr_json_value(const gr_value *value);
