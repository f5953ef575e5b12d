#include "formats/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release_json(void *value) { json_decref(value); }

json_t *gr_json_owned(gr_arena *arena, json_t *value) {
    if (!value) {
        gr_arena_fail(arena);
    }
    gr_arena_defer(arena, release_json, value);
    return value;
}

json_t *gr_json_float(float value) {
    if (!gr_finite(value)) {
        return json_null();
    }
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        if (strtof(text, NULL) == value) {
            break;
        }
    }
    // Adding zero turns -0 into 0.
    return json_real(strtod(text, NULL) + 0.0);
}

json_t *gr_json_vec3(gr_vec3 value) {
    return json_pack("[ooo]", gr_json_float(value.x), gr_json_float(value.y), gr_json_float(value.z));
}

json_t *gr_json_quat(gr_quat value) {
    json_t *array = gr_json_vec3(gr_quat_vector(value));
    json_array_append_new(array, gr_json_float(value.w));
    return array;
}

json_t *gr_json_text(const char *text) {
    if (!text) {
        return json_null();
    }
    json_t *string = json_string(text);
    if (string) {
        return string;
    }
    char *ascii = strdup(text);
    for (char *letter = ascii; letter && *letter; letter++) {
        if ((uint8_t)*letter > 0x7f) {
            *letter = '?';
        }
    }
    string = json_string(ascii);
    free(ascii);
    return string;
}

static json_t *json_number(double number) {
    const double exact_integers = 0x1p53;
    if (fabs(number) <= exact_integers && number == floor(number)) {
        return json_integer((json_int_t)number);
    }
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *gr_json_value(const gr_value *value) {
    json_t *container;
    switch (value->type) {
    case GR_VALUE_BOOL:
        return json_boolean(value->boolean);
    case GR_VALUE_NUMBER:
        return json_number(value->number);
    case GR_VALUE_STRING:
        return gr_json_text(value->string);
    case GR_VALUE_LIST:
        container = json_array();
        for (uint32_t i = 0; i < value->count; i++) {
            json_array_append_new(container, gr_json_value(&value->items[i]));
        }
        return container;
    case GR_VALUE_MAP:
        container = json_object();
        for (uint32_t i = 0; i < value->count; i++) {
            json_t *key = gr_json_text(value->items[i].key);
            json_object_set_new(container, json_string_value(key), gr_json_value(&value->items[i]));
            json_decref(key);
        }
        return container;
    default:
        return json_null();
    }
}

static int append_piece(const char *piece, size_t size, void *text) {
    gr_text_append(text, piece, size);
    return 0;
}

void gr_json_append(gr_text *text, const json_t *value, int digits) {
    if (json_dump_callback(value, append_piece, text, JSON_COMPACT | JSON_REAL_PRECISION((size_t)digits)) !=
        0) {
        gr_arena_fail(text->arena);
    }
}
