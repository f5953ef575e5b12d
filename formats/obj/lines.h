// The statements of an OBJ or MTL file, however it was saved.
#pragma once

#include "base/diagnostics.h"
#include "compile/files.h"

typedef struct gr_slice {
    const char *start, *end;
} gr_slice;

typedef struct gr_obj_lines {
    const char *file;
    char *next, *end;
    const char *line_start;
    uint32_t line, continued; // the statement's first line, and how many more it took
} gr_obj_lines;

// Starts at the first line. UTF-16 is converted in `arena`. False if the bytes are not text.
bool gr_open_obj_lines(gr_arena *arena, const char *file, gr_bytes bytes, gr_obj_lines *lines,
                       gr_diagnostics *diagnostics);

// The next statement, without the blanks around it. Skips empty lines and comments, and joins continued lines
// by overwriting their breaks. False at the end of the file.
bool gr_next_obj_statement(gr_obj_lines *lines, gr_slice *statement);

static inline gr_location gr_obj_location(const gr_obj_lines *lines, const char *at) {
    return (gr_location){lines->file, lines->line, (uint32_t)(at - lines->line_start) + 1};
}

// Control characters count too: old editors end a file with one.
static inline bool gr_is_blank(char c) { return (unsigned char)c <= ' '; }

static inline void gr_skip_blanks(gr_slice *text) {
    while (text->start < text->end && gr_is_blank(*text->start)) {
        text->start++;
    }
}

// Takes the first word, and the blanks after it, off the text.
static inline gr_slice gr_take_word(gr_slice *text) {
    gr_slice word = {text->start, text->start};
    while (word.end < text->end && !gr_is_blank(*word.end)) {
        word.end++;
    }
    text->start = word.end;
    gr_skip_blanks(text);
    return word;
}

static inline size_t gr_slice_size(gr_slice text) { return (size_t)(text.end - text.start); }

// Whether a word holds a no-break space, as text from a web page does, and so is really several.
static inline bool gr_has_false_space(gr_slice word) { return memchr(word.start, 0xa0, gr_slice_size(word)); }

// Ignores letter case.
bool gr_slice_is(gr_slice text, const char *word);
