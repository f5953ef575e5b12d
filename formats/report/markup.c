// Users' text in XML and SVG.
#include "formats/report/svg.h"

#include "formats/json.h"

void gr_add_markup_text(gr_text *markup, const char *text) {
    json_t *valid = gr_json_owned(markup->arena, gr_json_text(text)); // as UTF-8
    for (const char *at = json_string_value(valid); *at != '\0'; at++) {
        if (strchr("<>&\"'\t\n\r", *at)) {
            gr_text_format(markup, "&#%d;", *at);
        } else if (strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0) {
            gr_text_add(markup, "?"); // U+FFFE and U+FFFF
            at += 2;
        } else {
            gr_text_append(markup, (unsigned char)*at < ' ' ? "?" : at, 1);
        }
    }
}

void gr_add_base64(gr_text *text, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t bit = 0; bit < 8 * size; bit += 6) {
        unsigned pair = (unsigned)bytes[bit / 8] << 8 | (bit / 8 + 1 < size ? bytes[bit / 8 + 1] : 0u);
        gr_text_append(text, &digits[pair >> (10 - bit % 8) & 63], 1);
    }
}
