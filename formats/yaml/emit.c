#include "formats/yaml/emit.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <strings.h>

// The length of a character that YAML cannot hold as it is, or 0: a C0 or C1 control, a line or paragraph
// separator, a byte order mark, U+FFFE or U+FFFF.
static size_t unprintable(const char *text, uint32_t *code) {
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] < 0xa0) {
        *code = bytes[1];
        return 2;
    }
    if (bytes[0] >> 4 == 0xe && bytes[1] >> 6 == 2 && bytes[2] >> 6 == 2) {
        *code = (bytes[0] & 0xfu) << 12 | (bytes[1] & 0x3fu) << 6 | (bytes[2] & 0x3fu);
        return *code == 0x2028 || *code == 0x2029 || *code == 0xfeff || *code >= 0xfffe ? 3 : 0;
    }
    *code = bytes[0];
    return iscntrl(bytes[0]) ? 1 : 0;
}

static const char *in_quotes(gr_arena *arena, const char *text) {
    gr_text out = {.arena = arena};
    gr_text_add(&out, "\"");
    while (*text) {
        uint32_t code;
        size_t length = unprintable(text, &code);
        if (length) {
            gr_text_format(&out, code > 0xff ? "\\u%04x" : "\\x%02x", code);
        } else {
            gr_text_format(&out, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
        }
        text += GR_MAX(length, 1);
    }
    gr_text_add(&out, "\"");
    return out.data;
}

static bool can_stand_plain(const char *text) {
    for (const char *letter = text; *letter; letter++) {
        bool inner_space = *letter == ' ' && letter != text && letter[1] && text[0] != '-';
        if (!(isalnum((uint8_t)*letter) || strchr("_./+-~", *letter) || inner_space ||
              (uint8_t)*letter > 0x7f) ||
            unprintable(letter, &(uint32_t){0})) {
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
