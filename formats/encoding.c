#include "formats/encoding.h"

#include <iconv.h>

const char *gr_wide_encoding(gr_bytes text) {
    return text.size < 2                       ? NULL
           : !memcmp(text.data, "\xff\xfe", 2) ? "UTF-16LE"
           : !memcmp(text.data, "\xfe\xff", 2) ? "UTF-16BE"
                                               : NULL;
}

bool gr_recode(gr_arena *arena, const char *from, const char *to, gr_bytes *text) {
    size_t room = 2 * text->size;
    char *result = gr_new(arena, char, room + 1);
    char *in = (char *)text->data;
    char *out = result;
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1) {
        return false;
    }
    bool converted = iconv(converter, &in, &text->size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *text = (gr_bytes){(uint8_t *)result, (size_t)(out - result)};
    return converted;
}
