// Names, numbers and bytes, as model files spell them.
#include "formats/import/reader.h"

#include "formats/encoding.h"
#include "formats/json.h"

#include <strings.h>

// A double holds the powers of ten up to this one exactly.
enum { EXACT_POWER = 22, WILD_EXPONENT = 1000 };

// Any digit after so many changes no float.
static const uint64_t FULL_MANTISSA = 1000000000000000000u;

const char *gr_utf8_name(gr_arena *arena, const char *name) {
    char *copy = gr_new(arena, char, strlen(name) + 1);
    json_t *text = gr_json_text(name);
    if (!text) {
        gr_arena_fail(arena);
    }
    memcpy(copy, json_string_value(text), GR_MIN(json_string_length(text), strlen(name)));
    json_decref(text);
    return copy;
}

bool gr_open_text(gr_model_reader *reader, const char *path, gr_bytes *text) {
    const char *wide = gr_wide_encoding(*text);
    bool decoded = !wide || gr_recode(reader->arena, wide, "UTF-8", text);
    while (text->size && gr_is_blank((char)text->data[text->size - 1])) {
        text->size--;
    }
    text->data[text->size] = 0;
    if (gr_starts_with(*text, "\xef\xbb\xbf")) {
        *text = (gr_bytes){text->data + 3, text->size - 3};
    }
    return (decoded && !memchr(text->data, 0, text->size)) ||
           gr_refuse_at(reader, gr_in_file(path), "it holds bytes that are not UTF-8 text; save it as UTF-8");
}

static double scale_by_ten(double value, int64_t exponent) {
    static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    for (; exponent > EXACT_POWER; exponent -= EXACT_POWER) {
        value *= powers[EXACT_POWER];
    }
    for (; exponent < -EXACT_POWER; exponent += EXACT_POWER) {
        value /= powers[EXACT_POWER];
    }
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

// strtod takes several times as long, most of the time of reading a text, and follows the locale.
const char *gr_parse_decimal(const char *text, bool comma_is_point, double *value) {
    const char *in = text + (*text == '-' || *text == '+');
    bool has_digits = gr_is_digit(*in);
    uint64_t mantissa = 0;
    int64_t exponent = 0;
    for (; gr_is_digit(*in); in++) {
        exponent += mantissa >= FULL_MANTISSA;
        mantissa = mantissa < FULL_MANTISSA ? 10 * mantissa + (uint64_t)(*in - '0') : mantissa;
    }
    if (*in == '.' || (*in == ',' && comma_is_point)) {
        for (has_digits |= gr_is_digit(*++in); gr_is_digit(*in); in++) {
            exponent -= mantissa < FULL_MANTISSA;
            mantissa = mantissa < FULL_MANTISSA ? 10 * mantissa + (uint64_t)(*in - '0') : mantissa;
        }
    }
    if (*in == 'e' || *in == 'E') {
        bool negative = *++in == '-';
        in += negative || *in == '+';
        has_digits &= gr_is_digit(*in);
        int64_t given = 0;
        for (; gr_is_digit(*in); in++) {
            given = GR_MIN(10 * given + (*in - '0'), (int64_t)WILD_EXPONENT);
        }
        exponent += negative ? -given : given;
    }
    *value = scale_by_ten(*text == '-' ? -(double)mantissa : (double)mantissa, exponent);
    return has_digits ? in : NULL;
}

const char *gr_parse_printed(const char *text, bool comma_is_point, double *value) {
    const char *end = gr_parse_decimal(text, comma_is_point, value);
    const char *word = text + (*text == '-' || *text == '+');
    // nan, inf, -nan(ind), 1.#IND and their kin
    if (end ? *end == '#' : !strncasecmp(word, "nan", 3) || !strncasecmp(word, "inf", 3)) {
        *value = (double)NAN;
        for (end = end ? end : word; !gr_is_blank(*end) && *end != ',' && *end != '}';) {
            end++;
        }
    }
    return end;
}

static int base64_digit(char c) {
    return c >= 'A' && c <= 'Z'   ? c - 'A'
           : c >= 'a' && c <= 'z' ? c - 'a' + 26
           : gr_is_digit(c)       ? c - '0' + 52
           : c == '+'             ? 62
           : c == '/'             ? 63
                                  : GR_NONE;
}

bool gr_decode_base64(const char *text, size_t size, gr_text *out) {
    uint8_t buffer[4096];
    size_t count = 0;
    uint32_t bits = 0;
    int held = 0;
    for (size_t i = 0; i < size; i++) {
        int digit = base64_digit(text[i]);
        if (digit == GR_NONE && text[i] != '=' && !gr_is_blank(text[i])) {
            return false;
        }
        if (digit == GR_NONE) {
            continue;
        }
        bits = (bits & 0xff) << 6 | (uint32_t)digit;
        held += 6;
        if (held >= 8) {
            held -= 8;
            buffer[count++] = (uint8_t)(bits >> held);
        }
        if (count == sizeof buffer) {
            gr_text_append(out, buffer, count);
            count = 0;
        }
    }
    gr_text_append(out, buffer, count);
    return true;
}
