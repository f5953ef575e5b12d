// Assimp skips an OBJ line that it does not understand, and a skipped vertex shifts every index after it. So
// nothing reaches it unchecked: each statement is either written again plainly, left out because it draws no
// surface, or refused at its line and column.
#include "formats/obj/tidy.h"

#include "formats/obj/repeats.h"

enum { POSITIONS, UVS, NORMALS, LIST_COUNT };
enum { MAX_NUMBERS = 7, MAX_WHOLE_DIGITS = 18, LONGEST_QUOTE = 40, MAX_WARNINGS = 5 };

// One of the lists that faces refer to. They may refer ahead, so the highest index is checked at the end.
typedef struct list {
    int64_t count, highest;
    gr_location highest_location;
    gr_obj_repeats repeats;
} list;

typedef struct material_use {
    gr_slice name;
    gr_location location;
} material_use;

// The latest triangles that were written one after another, with indices of the same kinds.
typedef struct triangle_run {
    size_t starts[GR_TIDY_RUN_TRIANGLES], end; // in the geometry's text
    uint32_t count;
    unsigned form;
} triangle_run;

typedef struct tidier {
    gr_arena *arena;
    gr_files *files;
    gr_diagnostics *diagnostics;
    gr_obj_lines lines;
    gr_tidy_obj *tidy;
    char *out; // where the geometry's text goes on
    list lists[LIST_COUNT];
    int64_t colored; // kept vertices with a colour
    bool pad_colors; // make the others white
    gr_slice object, group, material;
    bool names_changed;
    triangle_run run;
    GR_ARRAY(material_use) material_uses;
    uint32_t warnings;
} tidier;

static const char *const list_names[LIST_COUNT] = {"vertex", "texture coordinate", "normal"};

static const char *const surfaceless_keywords[] = {
    "s",        "l",        "p",    "vp",     "cstype", "deg",        "bmat",      "step",  "curv", "curv2",
    "surf",     "parm",     "trim", "hole",   "scrv",   "sp",         "end",       "con",   "mg",   "bevel",
    "c_interp", "d_interp", "lod",  "usemap", "maplib", "shadow_obj", "trace_obj", "ctech", "stech"};

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static int quoted_size(gr_slice text) { return (int)GR_MIN(gr_slice_size(text), (size_t)LONGEST_QUOTE); }
static bool is_spent(gr_slice text) { return text.start == text.end || *text.start == '#'; }

// Makes room to write so many bytes at `out`.
static void reserve(tidier *job, size_t size) {
    gr_text *text = &job->tidy->geometry;
    text->size = (size_t)(job->out - text->data);
    if (text->size + size >= text->capacity) {
        size_t capacity = text->capacity + text->capacity / 4 + size;
        char *data = gr_arena_allocate_raw(job->arena, capacity, 1);
        memcpy(data, text->data, text->size);
        gr_arena_release(job->arena, text->data, text->capacity, 1);
        *text = (gr_text){job->arena, data, text->size, capacity};
        job->out = data + text->size;
    }
}

static void put_slice(tidier *job, gr_slice text) {
    if (text.start) {
        memcpy(job->out, text.start, gr_slice_size(text));
        job->out += gr_slice_size(text);
    }
}

static void put(tidier *job, const char *text) { put_slice(job, (gr_slice){text, text + strlen(text)}); }

static const char *copy_digits(const char *in, char **out) {
    char *to = *out;
    while (is_digit(*in)) {
        *to++ = *in++;
    }
    *out = to;
    return in;
}

// Copies the number at the head of the text. Its decimal mark may be a comma, and may come first or last.
static bool copy_number(tidier *job, gr_slice *text) {
    const char *in = text->start;
    char *out = job->out;
    *out++ = ' ';
    *out = '-';
    out += *in == '-';
    in += *in == '-' || *in == '+';
    const char *whole = in;
    in = copy_digits(in, &out);
    bool valid = in > whole && in - whole <= MAX_WHOLE_DIGITS;
    if (*in == '.' || *in == ',') {
        if (in == whole) {
            *out++ = '0';
            valid = is_digit(in[1]);
        }
        *out = '.';
        out += is_digit(in[1]);
        in = copy_digits(in + 1, &out);
    }
    if (*in == 'e' || *in == 'E') {
        *out++ = *in++;
        if (*in == '-' || *in == '+') {
            *out++ = *in++;
        }
        valid = valid && is_digit(*in);
        in = copy_digits(in, &out);
    }
    // A comment may follow at once, but 1.#INF and 1.#QNAN are how Windows prints what is not a number.
    if (!valid || !(gr_is_blank(*in) || (*in == '#' && in[-1] != '.'))) {
        gr_slice word = gr_take_word(text);
        return gr_report_error(job->diagnostics, gr_obj_location(&job->lines, word.start),
                               "'%.*s' is not a finite number; write one such as -1.5 or 2e-3, with spaces "
                               "between numbers",
                               quoted_size(word), word.start);
    }
    job->out = out;
    text->start = in;
    gr_skip_blanks(text);
    return true;
}

static bool tidy_vertex(tidier *job, int kind, gr_slice rest) {
    static const char *const keywords[LIST_COUNT] = {"v", "vt", "vn"};
    static const char *const forms[LIST_COUNT] = {"x y z, or x y z r g b", "u v", "x y z"};
    static const unsigned allowed_counts[LIST_COUNT] = {1 << 3 | 1 << 4 | 1 << 6 | 1 << 7,
                                                        1 << 1 | 1 << 2 | 1 << 3, 1 << 3};
    job->lists[kind].count++;
    if (!gr_keep_obj_line(&job->lists[kind].repeats, rest)) {
        return true;
    }
    put(job, keywords[kind]);
    // A position's weight, a colour's alpha and a third texture coordinate are left out.
    char *kept_end = job->out;
    int count = 0;
    while (!is_spent(rest) && count <= MAX_NUMBERS) {
        if (!copy_number(job, &rest)) {
            return false;
        }
        count++;
        kept_end = (kind == UVS ? count <= 2 : count % 3 == 0) ? job->out : kept_end;
    }
    if (count == 0 || !(allowed_counts[kind] >> count & 1)) {
        return gr_report_error(job->diagnostics, gr_obj_location(&job->lines, job->lines.line_start),
                               "this %s has the wrong count of numbers; write %s", list_names[kind],
                               forms[kind]);
    }
    bool colored = count >= 6;
    job->out = kept_end;
    if (count == 1) {
        put(job, " 0");
    } else if (kind == POSITIONS && !colored && job->pad_colors) {
        put(job, " 1 1 1");
    }
    *job->out++ = '\n';
    job->colored += colored;
    return true;
}

static void report_index(tidier *job, int kind, const char *start) {
    gr_slice word = gr_take_word(&(gr_slice){start, job->lines.end});
    gr_report(job->diagnostics, GR_SEVERITY_ERROR, gr_obj_location(&job->lines, start),
              "'%.*s' is not the index of a %s; count from 1, or back from -1", quoted_size(word), start,
              list_names[kind]);
}

static char *put_index(char *out, uint32_t index) {
    for (uint64_t power = 1; power <= index; power *= 10) {
        out++;
    }
    for (char *digit = out; index; index /= 10) {
        *--digit = (char)('0' + index % 10);
    }
    return out;
}

// Copies one index of a corner, counted forward among the lines that were kept. NULL if it is wrong.
static inline const char *copy_index(tidier *job, int kind, const char *start) {
    bool backward = *start == '-';
    const char *in = start + (backward || *start == '+');
    char *out = job->out;
    while (*in == '0') {
        in++;
    }
    const char *digits = in;
    uint64_t value = 0;
    for (; is_digit(*in); in++) {
        value = value * 10 + (uint64_t)(*in - '0');
        *out++ = *in;
    }
    int64_t index = in - digits > MAX_WHOLE_DIGITS || value > UINT32_MAX ? UINT32_MAX : (int64_t)value;
    list *target = &job->lists[kind];
    if (index == 0 || (backward && index > target->count)) {
        report_index(job, kind, start);
        return NULL;
    }
    if (!backward && index > target->highest) {
        target->highest = index;
        target->highest_location = gr_obj_location(&job->lines, start);
    }
    uint32_t kept =
        gr_kept_obj_index(&target->repeats, (uint32_t)(backward ? target->count + 1 - index : index));
    job->out = kept == index ? out : put_index(job->out, kept);
    return in;
}

// Copies v, v/t, v//n or v/t/n. Returns a bit for each index that it has, or 0 if it is wrong.
static unsigned copy_corner(tidier *job, gr_slice *text) {
    *job->out++ = ' ';
    const char *in = copy_index(job, POSITIONS, text->start);
    unsigned form = 1;
    for (int kind = UVS; in && *in == '/' && kind < LIST_COUNT; kind++) {
        in++;
        if (*in != '/' && !gr_is_blank(*in)) {
            if (kind == NORMALS && form == 1) {
                *job->out++ = '/';
            }
            *job->out++ = '/';
            in = copy_index(job, kind, in);
            form |= 1u << kind;
        }
    }
    if (in && !gr_is_blank(*in) && *in != '#') {
        return gr_report_error(
            job->diagnostics, gr_obj_location(&job->lines, in),
            "this is not a face's corner; write v, v/t, v//n or v/t/n, with spaces between");
    }
    text->start = in ? in : text->end;
    gr_skip_blanks(text);
    return in ? form : 0;
}

static void put_group(tidier *job) {
    put(job, "g ");
    put_slice(job, job->object);
    *job->out++ = GR_TIDY_GROUP_MARK;
    put_slice(job, job->group);
    put(job, "\n");
}

// Takes the triangle that was just written at `start`, and joins the run's lines once it is full.
static void extend_run(tidier *job, const char *start, unsigned form) {
    char *text = job->tidy->geometry.data;
    triangle_run *run = &job->run;
    if (start != text + run->end || form != run->form) {
        run->count = 0;
    }
    run->starts[run->count++] = (size_t)(start - text);
    run->end = (size_t)(job->out - text);
    run->form = form;
    if (run->count == GR_TIDY_RUN_TRIANGLES) {
        while (--run->count) {
            memset(text + run->starts[run->count] - 1, ' ', strlen("\nf"));
        }
    }
}

static bool tidy_face(tidier *job, gr_slice rest) {
    if (job->names_changed) {
        put_group(job);
        put(job, "usemtl ");
        put_slice(job, job->material);
        put(job, job->material.start == job->material.end ? "DefaultMaterial\n" : "\n");
        job->names_changed = false;
    }
    const char *line = job->out;
    const char *last_corner = NULL;
    *job->out++ = 'f';
    unsigned first_form = 0;
    size_t count = 0;
    for (; !is_spent(rest); count++) {
        const char *start = rest.start;
        last_corner = job->out;
        unsigned form = copy_corner(job, &rest);
        if (!form) {
            return false;
        }
        if (count && form != first_form) {
            return gr_report_error(
                job->diagnostics, gr_obj_location(&job->lines, start),
                "this corner's indices are not of the same kinds as the first's; give all of "
                "a face's corners a texture coordinate or normal, or none");
        }
        first_form = form;
    }
    if (count >= GR_TIDY_RUN_CORNERS) {
        put_slice(job, (gr_slice){last_corner, job->out});
    }
    *job->out++ = '\n';
    if (count == 3) {
        extend_run(job, line, first_form);
    }
    return count >= 3 ||
           gr_report_error(job->diagnostics, gr_obj_location(&job->lines, job->lines.line_start),
                           "this face has fewer than three corners; is the file cut short?");
}

// What might be a mistyped vertex or face is an error, since leaving it out would change the model.
static bool skip_statement(tidier *job, gr_slice keyword) {
    for (size_t i = 0; i < GR_COUNT(surfaceless_keywords); i++) {
        if (gr_slice_is(keyword, surfaceless_keywords[i])) {
            return true;
        }
    }
    size_t letters = strspn(keyword.start, "vVtTnNfF");
    char after = keyword.start[letters];
    bool suspect = letters ? strchr("0123456789+-.,;:", after) || (after & 0x80)
                           : job->lists[POSITIONS].count && (after & 0x80);
    suspect |= gr_has_false_space(keyword);
    if (suspect || (!job->pad_colors && job->warnings++ < MAX_WARNINGS)) {
        gr_report(job->diagnostics, suspect ? GR_SEVERITY_ERROR : GR_SEVERITY_WARNING,
                  gr_obj_location(&job->lines, keyword.start), "'%.*s' is not an OBJ statement; %s",
                  quoted_size(keyword), keyword.start,
                  suspect ? "put plain spaces between a keyword and what follows"
                          : "the line is ignored, and # at its start would make it a comment");
    }
    return !suspect;
}

static bool tidy_other(tidier *job, gr_slice keyword, gr_slice rest) {
    if (gr_slice_is(keyword, "o")) {
        job->object = rest;
        job->group = (gr_slice){0};
        put_group(job);
    } else if (gr_slice_is(keyword, "g")) {
        job->group = rest;
    } else if (gr_slice_is(keyword, "usemtl")) {
        job->material = rest;
        gr_push(job->arena, &job->material_uses,
                (material_use){rest, gr_obj_location(&job->lines, rest.start)});
    } else if (gr_slice_is(keyword, "mtllib")) {
        return job->pad_colors ||
               gr_tidy_libraries(job->files, gr_obj_location(&job->lines, rest.start),
                                 gr_arena_substring(job->arena, rest.start, gr_slice_size(rest)), job->tidy,
                                 job->diagnostics);
    } else {
        return skip_statement(job, keyword);
    }
    job->names_changed = true;
    return true;
}

static bool tidy_statement(tidier *job, gr_slice statement) {
    // " -1" may grow to ten digits, and a face may bring the names before it.
    reserve(job, 4 * gr_slice_size(statement) + gr_slice_size(job->object) + gr_slice_size(job->group) +
                     gr_slice_size(job->material) + sizeof "g \nusemtl DefaultMaterial\n 1 1 1");
    gr_slice keyword = gr_take_word(&statement);
    size_t size = gr_slice_size(keyword);
    int first = keyword.start[0] | ' ';
    int last = keyword.end[-1] | ' ';
    if (first == 'f' && size == 1) {
        return tidy_face(job, statement);
    }
    if (first == 'v' && size == 1) {
        return tidy_vertex(job, POSITIONS, statement);
    }
    if (first == 'v' && size == 2 && (last == 't' || last == 'n')) {
        return tidy_vertex(job, last == 't' ? UVS : NORMALS, statement);
    }
    return tidy_other(job, keyword, statement);
}

static bool tidy_statements(tidier *job) {
    gr_arena *scratch = gr_arena_scratch(job->arena);
    job->out = job->tidy->geometry.data;
    job->names_changed = true;
    for (int kind = 0; kind < LIST_COUNT; kind++) {
        job->lists[kind].repeats.arena = scratch;
    }
    put(job, "mtllib " GR_TIDY_LIBRARY "\n");
    for (gr_slice statement; gr_next_obj_statement(&job->lines, &statement);) {
        if (!tidy_statement(job, statement)) {
            return false;
        }
    }
    gr_arena_destroy(scratch);
    reserve(job, 0);
    *job->out = '\0';
    for (int kind = 0; kind < LIST_COUNT; kind++) {
        const list *target = &job->lists[kind];
        if (target->highest > target->count) {
            return gr_report_error(job->diagnostics, target->highest_location,
                                   "%s index %lld is out of range, since the file has %lld; export it again",
                                   list_names[kind], (long long)target->highest, (long long)target->count);
        }
    }
    return true;
}

// Without any library, materials are mere names, which a model file may fill in.
static void warn_of_undefined_materials(tidier *job) {
    gr_name_map_add(&job->tidy->defined, "(null)", 0); // Blender's word for none
    for (uint32_t i = 0; job->tidy->libraries.count && i < job->material_uses.count; i++) {
        material_use use = job->material_uses.items[i];
        const char *name = gr_arena_substring(job->arena, use.name.start, gr_slice_size(use.name));
        if (*name && gr_name_map_add(&job->tidy->defined, name, 0) == GR_NONE) {
            gr_report_warning(job->diagnostics, use.location,
                              "the material '%s' is not in %s, so it is plain grey; export both files again",
                              name, job->tidy->libraries.items[0]);
        }
    }
}

bool gr_tidy_obj_file(gr_arena *arena, gr_files *files, const char *path, gr_bytes bytes, gr_tidy_obj *tidy,
                      gr_diagnostics *diagnostics) {
    size_t capacity = bytes.size + 4096;
    *tidy = (gr_tidy_obj){.geometry = {arena, gr_arena_allocate_raw(arena, capacity, 1), 0, capacity},
                          .materials = {.arena = arena},
                          .defined = {.arena = arena}};
    gr_text_add(&tidy->materials, "# Assimp takes an empty library for a missing one.\n");
    tidier start = {.arena = arena, .files = files, .diagnostics = diagnostics, .tidy = tidy};
    if (!gr_open_obj_lines(arena, path, bytes, &start.lines, diagnostics)) {
        return false;
    }
    tidier job = start;
    if (!tidy_statements(&job)) {
        return false;
    }
    warn_of_undefined_materials(&job);
    // Assimp keeps colours in a list of their own, which must match the vertices one for one.
    start.pad_colors = job.colored && job.colored < job.lists[POSITIONS].repeats.kept;
    return !start.pad_colors || tidy_statements(&start);
}
