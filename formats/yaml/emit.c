#include "formats/yaml/emit.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <strings.h>

// YAML also breaks lines at U+0085, U+2028 and U+2029. Returns the length of such a character, or 0.
static size_t wide_break(const char *text, const char **escape) {
    static const char *const breaks[][2] = {
        {"\xc2\x85", "\\N"}, {"\xe2\x80\xa8", "\\L"}, {"\xe2\x80\xa9", "\\P"}};
    for (size_t i = 0; i < GR_COUNT(breaks); i++) {
        if (strncmp(text, breaks[i][0], strlen(breaks[i][0])) == 0) {
            *escape = breaks[i][1];
            return strlen(breaks[i][0]);
        }
    }
    return 0;
}

static const char *in_quotes(gr_arena *arena, const char *text) {
    gr_text out = {.arena = arena};
    gr_text_add(&out, "\"");
    while (*text) {
        const char *escape = NULL;
        size_t length = wide_break(text, &escape);
        if (length) {
            gr_text_add(&out, escape);
        } else if (iscntrl((uint8_t)*text)) {
            gr_text_format(&out, "\\x%02x", *text);
        } else {
            gr_text_format(&out, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
        }
        text += GR_MAX(length, 1);
    }
    gr_text_add(&out, "\"");
    return out.data;
}

static bool can_stand_plain(const char *text) {
    const char *escape = NULL;
    for (const char *letter = text; *letter; letter++) {
        bool inner_space = *letter == ' ' && letter != text && letter[1] && text[0] != '-';
        if (!(isalnum((uint8_t)*letter) || strchr("_./+-~", *letter) || inner_space ||
              (uint8_t)*letter > 0x7f) ||
            wide_break(letter, &escape)) {
            return false;
        }
    }
    return text[0] && strcmp(text, "-") != 0;
}

const char *gr_yaml_quoted(gr_arena *arena, const char *text) {
    static const char *const words[] = {"~",  "null", "true", "false", "yes",   "no",
                                        "on", "off",  "self", "other", "scene", "none"};
    char *end;
    (void)strtod(text, &end);
    bool plain = can_stand_plain(text) && *end;
    for (size_t i = 0; i < GR_COUNT(words); i++) {
        plain &= strcasecmp(text, words[i]) != 0;
    }
    return plain ? text : in_quotes(arena, text);
}

// Six digits hide the noise of arithmetic. Far from the origin it takes more to keep the millimetres.
static const char *spell_number(gr_arena *arena, float value) {
    const float negligible = 1e-6f;
    const float tolerance = 1e-4f;
    for (int digits = FLT_DIG;; digits++) {
        const char *text =
            gr_arena_format(arena, "%.*g", digits, fabsf(value) < negligible ? 0.0 : (double)value);
        if (digits == FLT_DECIMAL_DIG || fabsf(strtof(text, NULL) - value) <= tolerance) {
            return text;
        }
    }
}

const char *gr_yaml_vector(gr_arena *arena, gr_vec3 vector) {
    return gr_arena_format(arena, "[%s, %s, %s]", spell_number(arena, vector.x),
                           spell_number(arena, vector.y), spell_number(arena, vector.z));
}

static void add_node(gr_text *out, const gr_yaml *node) {
    if (node->kind == GR_YAML_SCALAR) {
        const char *text = node->plain && !node->text[0] ? "null" : node->text;
        gr_text_add(out, node->plain && can_stand_plain(text) ? text : in_quotes(out->arena, text));
        return;
    }
    bool is_map = node->kind == GR_YAML_MAP;
    gr_text_add(out, is_map ? "{" : "[");
    for (uint32_t i = 0; i < (is_map ? 2 : 1) * node->count; i++) {
        gr_text_add(out, i == 0 ? "" : is_map && i % 2 ? ": " : ", ");
        add_node(out, node->items[i]);
    }
    gr_text_add(out, is_map ? "}" : "]");
}

const char *gr_yaml_flow(gr_arena *arena, const gr_yaml *node) {
    gr_text out = {.arena = arena};
    add_node(&out, node);
    return out.data;
}
