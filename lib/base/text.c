#include "base/text.h"

#include <stdio.h>

static void make_room(gr_text *text, size_t extra) {
    size_t needed = text->size + extra + 1;
    if (text->data && needed <= text->capacity) {
        return;
    }
    size_t capacity = GR_MAX(needed, 2 * text->capacity + 64);
    char *data = gr_new(text->arena, char, capacity);
    if (text->data) {
        memcpy(data, text->data, text->size);
    }
    gr_arena_release(text->arena, text->data, text->capacity, 1);
    text->data = data;
    text->capacity = capacity;
}

void gr_text_append(gr_text *text, const void *bytes, size_t size) {
    make_room(text, size);
    if (size) {
        memcpy(text->data + text->size, bytes, size);
    }
    text->size += size;
    text->data[text->size] = '\0';
}

void gr_text_add(gr_text *text, const char *string) { gr_text_append(text, string, strlen(string)); }

void gr_text_format(gr_text *text, const char *format, ...) {
    for (size_t length = 0;;) {
        make_room(text, length);
        size_t room = text->capacity - text->size;
        va_list arguments;
        va_start(arguments, format);
        int printed = vsnprintf(text->data + text->size, room, format, arguments);
        va_end(arguments);
        length = (size_t)GR_MAX(printed, 0);
        if (length < room) {
            text->size += length;
            return;
        }
    }
}

static int fold_case(char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; }

// Levenshtein's distance, with a swap of neighbours as one edit and letter case ignored.
static uint32_t count_edits(const char *a, const char *b) {
    enum { COMPARED = 48 };
    uint32_t a_length = (uint32_t)GR_MIN(strlen(a), (size_t)COMPARED);
    uint32_t b_length = (uint32_t)GR_MIN(strlen(b), (size_t)COMPARED);
    uint32_t edits[COMPARED + 1][COMPARED + 1];
    for (uint32_t i = 0; i <= a_length; i++) {
        for (uint32_t j = 0; j <= b_length; j++) {
            uint32_t best = i + j;
            if (i > 0 && j > 0) {
                best = GR_MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
                best = GR_MIN(best, edits[i - 1][j - 1] + (fold_case(a[i - 1]) != fold_case(b[j - 1])));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = GR_MIN(best, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = best;
        }
    }
    return edits[a_length][b_length];
}

void gr_nearest_offer(gr_nearest *nearest, const char *candidate) {
    uint32_t edits = count_edits(nearest->wanted, candidate);
    if (!nearest->best || edits < nearest->edits) {
        nearest->best = candidate;
        nearest->edits = edits;
    }
}
