// The state of tidying one OBJ file, which its vertices and faces are copied through.
#pragma once

#include "formats/obj/repeats.h"
#include "formats/obj/tidy.h"

enum { GR_OBJ_POSITIONS, GR_OBJ_UVS, GR_OBJ_NORMALS, GR_OBJ_LISTS };
enum { GR_MAX_WHOLE_DIGITS = 18, GR_LONGEST_QUOTE = 40 };

// One of the lists that faces refer to. They may refer ahead, so the highest index is checked at the end.
typedef struct gr_obj_list {
    int64_t count, highest;
    gr_location highest_location;
    gr_obj_repeats repeats;
} gr_obj_list;

typedef struct gr_material_use {
    gr_slice name;
    gr_location location;
} gr_material_use;

// The latest triangles that were written one after another, with indices of the same kinds.
typedef struct gr_triangle_run {
    size_t starts[GR_TIDY_RUN_TRIANGLES], end; // in the geometry's text
    uint32_t count;
    unsigned form;
} gr_triangle_run;

typedef struct gr_tidier {
    gr_arena *arena;
    gr_files *files;
    gr_diagnostics *diagnostics;
    gr_obj_lines lines;
    gr_tidy_obj *tidy;
    char *out; // where the geometry's text goes on
    gr_obj_list lists[GR_OBJ_LISTS];
    int64_t colored; // kept vertices with a colour
    bool pad_colors; // make the others white
    gr_slice object, group, material;
    bool names_changed;
    gr_triangle_run run;
    GR_ARRAY(gr_material_use) material_uses;
    uint32_t warnings;
} gr_tidier;

static inline const char *gr_obj_list_name(int kind) {
    static const char *const names[GR_OBJ_LISTS] = {"vertex", "texture coordinate", "normal"};
    return names[kind];
}

static inline bool gr_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline int gr_quoted_size(gr_slice text) {
    return (int)GR_MIN(gr_slice_size(text), (size_t)GR_LONGEST_QUOTE);
}
static inline bool gr_is_spent(gr_slice text) { return text.start == text.end || *text.start == '#'; }

// Everything from here on writes at `out`, where the caller has made room for the whole statement.

static inline void gr_tidy_put_slice(gr_tidier *job, gr_slice text) {
    if (text.start) {
        memcpy(job->out, text.start, gr_slice_size(text));
        job->out += gr_slice_size(text);
    }
}

static inline void gr_tidy_put(gr_tidier *job, const char *text) {
    gr_tidy_put_slice(job, (gr_slice){text, text + strlen(text)});
}

void gr_tidy_put_group(gr_tidier *job);

// `rest` is what follows the keyword. False once an error has been reported.
bool gr_tidy_vertex(gr_tidier *job, int kind, gr_slice rest);
bool gr_tidy_face(gr_tidier *job, gr_slice rest);
