// Our own types as Jansson values.
#pragma once

#include <grouser/scene.h>

#include "base/text.h"

#include <jansson.h>

// Hands a new value to the arena, which releases it. NULL means that memory ran out.
json_t *gr_json_owned(gr_arena *arena, json_t *value);

// The shortest decimal that reads back as the same float. A non-finite number is null.
json_t *gr_json_float(float value);
json_t *gr_json_vec3(gr_vec3 value);
json_t *gr_json_quat(gr_quat value);

// Bytes that are not UTF-8, as a file's name may hold, become question marks. NULL is null.
json_t *gr_json_text(const char *text);

json_t *gr_json_value(const gr_value *value);

// Writes a value out on one line, with that many significant digits in its numbers.
void gr_json_append(gr_text *text, const json_t *value, int digits);
