// What the readers of OBJ and MTL files share.
#pragma once

#include "formats/import/reader.h"

// lines.c: the statements of a file, however it was saved.

typedef struct gr_slice {
    const char *start, *end;
} gr_slice;

typedef struct gr_obj_lines {
    gr_model_reader *reader;
    const char *file;
    char *next, *end;
    const char *line_start;
    uint32_t line, continued; // the statement's first line, and how many more it took
} gr_obj_lines;

// Starts at the first line. False if the bytes are not text.
bool gr_open_obj_lines(gr_model_reader *reader, const char *file, gr_bytes bytes, gr_obj_lines *lines);

// The next statement or comment, without the blanks around it. Joins continued lines by overwriting their
// breaks. False at the end of the file, or once the model has been refused.
bool gr_next_obj_statement(gr_obj_lines *lines, gr_slice *statement);

static inline gr_location gr_obj_location(const gr_obj_lines *lines, const char *at) {
    return (gr_location){lines->file, lines->line, (uint32_t)(at - lines->line_start) + 1};
}

#define gr_refuse_obj(lines, at, ...) gr_refuse_at((lines)->reader, gr_obj_location(lines, at), __VA_ARGS__)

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

// Takes a number off the text, if it starts with one. Its decimal mark may be a comma.
bool gr_take_number(gr_slice *text, float *number);

// The same, but anything else is an error.
bool gr_expect_number(const gr_obj_lines *lines, gr_slice *text, float *number);

static inline size_t gr_slice_size(gr_slice text) { return (size_t)(text.end - text.start); }
static inline bool gr_is_spent(gr_slice text) { return text.start == text.end || *text.start == '#'; }

static inline const char *gr_slice_string(gr_arena *arena, gr_slice text) {
    return gr_arena_substring(arena, text.start, gr_slice_size(text));
}

// How much of it a message quotes.
static inline int gr_quoted_size(gr_slice text) { return (int)GR_MIN(gr_slice_size(text), (size_t)40); }

// Whether a word holds a no-break space, as text from a web page does, and so is really several.
static inline bool gr_has_false_space(gr_slice word) { return memchr(word.start, 0xa0, gr_slice_size(word)); }

// Ignores letter case.
bool gr_slice_is(gr_slice text, const char *word);

// map.c

// A statement that names an image, such as `map_Kd -s 2 2 -clamp on bricks.png`. `rest` follows the keyword.
gr_source_map gr_read_obj_map(const gr_obj_lines *lines, gr_slice rest, bool holds_normals);

// library.c

#define GR_OBJ_DEFAULT_NAME "DefaultMaterial"
#define GR_OBJ_DEFAULT_GREY 0.6f

typedef struct gr_obj_libraries {
    gr_strings paths;
    gr_name_map materials; // into the source's
} gr_obj_libraries;

void gr_read_obj_library(gr_model_reader *reader, const char *path, gr_bytes bytes,
                         gr_obj_libraries *libraries);

// Adds the libraries that an `mtllib` statement names. One that is missing is a warning.
void gr_read_obj_libraries(const gr_obj_lines *obj, gr_slice names, gr_obj_libraries *libraries);
