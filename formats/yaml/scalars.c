// The readers of numbers, truth values, text, and the user's own data.
#include "formats/yaml/keys.h"

#include "base/text.h"
#include "compile/color.h"
#include "compile/path.h"

#include <grouser/scene.h>

#include <stdlib.h>

static const char *describe(gr_reader *reader, const gr_yaml *node) {
    if (node->kind != GR_YAML_SCALAR) {
        return node->kind == GR_YAML_LIST ? "a list" : "a map";
    }
    return node->text[0] ? gr_arena_format(reader->arena, "'%.60s'", node->text) : "nothing";
}

bool gr_expect_kind(gr_reader *reader, const gr_yaml *node, gr_yaml_kind kind, const char *name) {
    static const char *const wanted[] = {"text", "a list, such as [a, b]", "a map, such as {key: value}"};
    return node->kind == kind || gr_report_error(reader->diagnostics, node->location, "%s must be %s, not %s",
                                                 name, wanted[kind], describe(reader, node));
}

// Decimal, or hexadecimal after 0x. strtod alone would also take "nan" and "infinity".
static bool parse_number(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && strchr("+-.0123456789", text[0]) && isfinite(*value);
}

static bool has_decimal_comma(const char *text) {
    return strchr(text, ',') && !text[strspn(text, "+-,0123456789")] && strpbrk(text, "0123456789");
}

static bool has_leading_zero(const char *text) {
    const char *digits = text + (text[0] == '-' || text[0] == '+');
    return digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9';
}

static bool read_number(gr_reader *reader, const gr_yaml *node, const gr_key *key, double *value) {
    gr_diagnostics *diagnostics = reader->diagnostics;
    bool is_scalar = node->kind == GR_YAML_SCALAR;
    if (is_scalar && has_decimal_comma(node->text)) {
        return gr_report_error(diagnostics, node->location,
                               "%s has a comma in %s; write a decimal point, and no thousands separator",
                               key->name, describe(reader, node));
    }
    if (!is_scalar || !parse_number(node->text, value)) {
        return gr_report_error(diagnostics, node->location, "%s must be a finite number, not %s", key->name,
                               describe(reader, node));
    }
    if (!node->plain) {
        return gr_report_error(diagnostics, node->location,
                               "%s must be a number, not text; remove the quotes", key->name);
    }
    bool ranged = key->min != 0.0 || key->max != 0.0 || key->above;
    double min = ranged ? key->min : -GR_LARGEST_NUMBER;
    double max = key->max > key->min ? key->max : GR_LARGEST_NUMBER;
    // As a float, so that a number too small for one is not above zero.
    if (*value < min || *value > max || (key->above && (float)*value <= (float)min)) {
        return gr_report_error(diagnostics, node->location,
                               key->above ? "%s must be above %.10g and at most %.10g, not %s"
                                          : "%s must be from %.10g to %.10g, not %s",
                               key->name, min, max, node->text);
    }
    return true;
}

bool gr_read_float(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    double value = 0.0;
    if (!read_number(reader, node, key, &value)) {
        return false;
    }
    *(float *)field = (float)value;
    return true;
}

bool gr_read_degrees(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (!gr_read_float(reader, node, key, field)) {
        return false;
    }
    *(float *)field *= GR_DEGREE;
    return true;
}

bool gr_read_count(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_key counted = *key;
    counted.max = key->max > key->min ? key->max : UINT32_MAX;
    double value = 0.0;
    if (!read_number(reader, node, &counted, &value)) {
        return false;
    }
    if (value != floor(value)) {
        return gr_report_error(reader->diagnostics, node->location, "%s must be a whole number, not %s",
                               key->name, node->text);
    }
    if (has_leading_zero(node->text)) {
        return gr_report_error(reader->diagnostics, node->location,
                               "%s %s may be meant as binary or octal; write it in decimal with no leading "
                               "zero, or in hex after 0x",
                               key->name, node->text);
    }
    *(uint32_t *)field = (uint32_t)value;
    return true;
}

bool gr_read_floats(gr_reader *reader, const gr_yaml *node, const gr_key *key, float *values,
                    uint32_t count) {
    if (node->kind != GR_YAML_LIST) {
        return gr_report_error(reader->diagnostics, node->location,
                               "%s must be a list of %u numbers in [brackets], not %s", key->name, count,
                               describe(reader, node));
    }
    if (node->count != count) {
        return gr_report_error(reader->diagnostics, node->location, "%s needs %u numbers, not %u; %s",
                               key->name, count, node->count,
                               node->count > count ? "a decimal comma must be written as a point"
                                                   : "put commas between them");
    }
    bool ok = true;
    for (uint32_t i = 0; i < count; i++) {
        ok &= gr_read_float(reader, node->items[i], key, &values[i]);
    }
    return ok;
}

bool gr_read_vec2(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    float values[2] = {0};
    return gr_read_floats(reader, node, key, values, 2) && memcpy(field, values, sizeof values);
}

bool gr_read_vec3(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    float values[3] = {0};
    return gr_read_floats(reader, node, key, values, 3) && memcpy(field, values, sizeof values);
}

bool gr_read_size(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    float all = 0.0f;
    if (node->kind != GR_YAML_SCALAR) {
        return gr_read_vec3(reader, node, key, field);
    }
    if (!gr_read_float(reader, node, key, &all)) {
        return false;
    }
    *(gr_vec3 *)field = gr_splat(all);
    return true;
}

static float linear_from_srgb(unsigned long byte) {
    return gr_linear_from_srgb((double)(byte & 0xff) / 255.0);
}

bool gr_read_color(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (node->kind != GR_YAML_SCALAR) {
        gr_key channel = {.name = key->name, .max = key->max > 0.0 ? key->max : 1.0};
        return gr_read_vec3(reader, node, &channel, field);
    }
    if (node->text[0] != '#' || strlen(node->text) != 7 ||
        strspn(node->text + 1, "0123456789abcdefABCDEF") != 6) {
        return gr_report_error(reader->diagnostics, node->location,
                               "%s must be [r, g, b] or \"#rrggbb\" in quotes, not %s", key->name,
                               describe(reader, node));
    }
    unsigned long rgb = strtoul(node->text + 1, NULL, 16);
    *(gr_vec3 *)field = gr_v3(linear_from_srgb(rgb >> 16), linear_from_srgb(rgb >> 8), linear_from_srgb(rgb));
    return true;
}

// YAML 1.1's other words for true and false.
static bool means_yes(const gr_yaml *node) { return gr_yaml_is(node, "yes") || gr_yaml_is(node, "on"); }
static bool means_no(const gr_yaml *node) { return gr_yaml_is(node, "no") || gr_yaml_is(node, "off"); }

bool gr_yaml_is_true(const gr_yaml *node) { return gr_yaml_is(node, "true") || means_yes(node); }

bool gr_read_bool(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    bool yes = gr_yaml_is_true(node);
    if (!yes && !gr_yaml_is(node, "false") && !means_no(node)) {
        return gr_report_error(reader->diagnostics, node->location, "%s must be true or false, not %s",
                               key->name, describe(reader, node));
    }
    *(bool *)field = yes;
    return true;
}

bool gr_read_flag(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    bool value = false;
    if (!gr_read_bool(reader, node, key, &value)) {
        return false;
    }
    *(int32_t *)field = value;
    return true;
}

bool gr_read_text(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (!gr_expect_kind(reader, node, GR_YAML_SCALAR, key->name)) {
        return false;
    }
    if (!node->text[0]) {
        return gr_report_error(reader->diagnostics, node->location,
                               "%s is empty; give it a value, or remove it", key->name);
    }
    *(const char **)field = node->text;
    return true;
}

bool gr_read_path(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    const char *path = NULL;
    if (!gr_read_text(reader, node, key, &path)) {
        return false;
    }
    path = gr_path_join(reader->arena, gr_path_folder(reader->arena, node->location.file), path);
    gr_error error;
    if (node->foreign && gr_admit_named_path(reader->files, node->location.file, path, &error) != GR_OK) {
        return gr_report_error(reader->diagnostics, node->location, "%s: %s", path, error.message);
    }
    *(const char **)field = path;
    return true;
}

bool gr_read_paths(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_strings *paths = field;
    bool is_list = node->kind == GR_YAML_LIST;
    bool ok = true;
    *paths = (gr_strings){0};
    for (uint32_t i = 0; i < (is_list ? node->count : 1); i++) {
        const char *path = NULL;
        if (gr_read_path(reader, is_list ? node->items[i] : node, key, &path)) {
            gr_push(reader->arena, paths, path);
        } else {
            ok = false;
        }
    }
    return ok;
}

bool gr_read_choice(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (!gr_expect_kind(reader, node, GR_YAML_SCALAR, key->name)) {
        return false;
    }
    for (int32_t i = 0; key->choices[i]; i++) {
        if (key->choices[i][0] && gr_yaml_is(node, key->choices[i])) {
            memcpy(field, &i, sizeof i);
            return true;
        }
    }
    gr_nearest nearest = {.wanted = node->text};
    gr_text all = {.arena = reader->arena};
    for (const char *const *choice = key->choices; *choice; choice++) {
        if (**choice) {
            gr_nearest_offer(&nearest, *choice);
            gr_text_format(&all, "%s%s", all.size ? ", " : "", *choice);
        }
    }
    return gr_report_error(reader->diagnostics, node->location,
                           "%s must be one of %s, not %s; did you mean '%s'?", key->name,
                           gr_text_string(&all), describe(reader, node), nearest.best ? nearest.best : "");
}

static const double FIRST_INEXACT_INTEGER = 0x1p53;

static gr_value scalar_value(gr_reader *reader, const gr_yaml *node) {
    const char *text = node->text;
    gr_value string = {.type = GR_VALUE_STRING, .string = text};
    double number;
    if (!node->plain) {
        return string;
    }
    if (gr_yaml_is_null(node)) {
        return (gr_value){0};
    }
    if (gr_yaml_is(node, "true") || gr_yaml_is(node, "false")) {
        return (gr_value){.type = GR_VALUE_BOOL, .boolean = gr_yaml_is(node, "true")};
    }
    const char *digits = text + (text[0] == '-' || text[0] == '+');
    bool padded = has_leading_zero(text);
    if (!padded && parse_number(text, &number)) {
        if (fabs(number) >= FIRST_INEXACT_INTEGER && !digits[strspn(digits, "0123456789")]) {
            gr_report_error(reader->diagnostics, node->location,
                            "%s has more digits than a number can hold; quote it to keep them", text);
        }
        return (gr_value){.type = GR_VALUE_NUMBER, .number = number};
    }
    if (has_decimal_comma(text)) {
        gr_report_error(reader->diagnostics, node->location,
                        "%s may have a decimal comma; write a point for a number, or quotes for text", text);
    } else if (padded || means_yes(node) || means_no(node)) {
        gr_report_warning(reader->diagnostics, node->location, "%s is kept as text; quote it, or write %s",
                          text, padded ? "the number without its leading zero" : "true or false");
    }
    return string;
}

static gr_value read_value(gr_reader *reader, const gr_yaml *node) {
    if (node->kind == GR_YAML_SCALAR) {
        return scalar_value(reader, node);
    }
    bool is_map = node->kind == GR_YAML_MAP;
    gr_value *items = gr_new(reader->arena, gr_value, node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        items[i] = read_value(reader, is_map ? gr_yaml_value(node, i) : node->items[i]);
        items[i].key = is_map ? gr_yaml_key(node, i)->text : NULL;
    }
    return (gr_value){.type = is_map ? GR_VALUE_MAP : GR_VALUE_LIST, .count = node->count, .items = items};
}

bool gr_read_data(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (!gr_yaml_is_null(node) && !gr_expect_kind(reader, node, GR_YAML_MAP, key->name)) {
        return false;
    }
    if (node->height >= GR_MAX_VALUE_DEPTH) {
        return gr_report_error(reader->diagnostics, node->location,
                               "%s is nested past the limit of %d levels; flatten it", key->name,
                               GR_MAX_VALUE_DEPTH);
    }
    uint32_t errors = reader->diagnostics->errors;
    *(gr_value *)field = read_value(reader, node);
    return reader->diagnostics->errors == errors;
}
