#include "formats/report/markup.h"

#include "formats/json.h"

static void release_json(void *json) { json_decref(json); }

void gr_add_markup_text(gr_text *markup, const char *text) {
    json_t *valid = gr_json_text(text); // as UTF-8
    if (!valid) {
        gr_arena_fail(markup->arena);
    }
    gr_arena_defer(markup->arena, release_json, valid);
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
