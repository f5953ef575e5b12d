// Assimp skips an OBJ line that it does not understand, and a skipped vertex shifts every index after it. So
// nothing reaches it unchecked: each statement is either written again plainly, left out because it draws no
// surface, or refused at its line and column.
#include "formats/obj/tidy.h"

#include "formats/obj/tidier.h"

enum { MAX_WARNINGS = 5 };

static const char *const surfaceless_keywords[] = {
    "s",        "l",        "p",    "vp",     "cstype", "deg",        "bmat",      "step",  "curv", "curv2",
    "surf",     "parm",     "trim", "hole",   "scrv",   "sp",         "end",       "con",   "mg",   "bevel",
    "c_interp", "d_interp", "lod",  "usemap", "maplib", "shadow_obj", "trace_obj", "ctech", "stech"};

// Makes room to write so many bytes at `out`.
static void reserve(gr_tidier *job, size_t size) {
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

// What might be a mistyped vertex or face is an error, since leaving it out would change the model.
static bool skip_statement(gr_tidier *job, gr_slice keyword) {
    for (size_t i = 0; i < GR_COUNT(surfaceless_keywords); i++) {
        if (gr_slice_is(keyword, surfaceless_keywords[i])) {
            return true;
        }
    }
    size_t letters = strspn(keyword.start, "vVtTnNfF");
    char after = keyword.start[letters];
    bool suspect = letters ? strchr("0123456789+-.,;:", after) || (after & 0x80)
                           : job->lists[GR_OBJ_POSITIONS].count && (after & 0x80);
    suspect |= gr_has_false_space(keyword);
    if (suspect || (!job->pad_colors && job->warnings++ < MAX_WARNINGS)) {
        gr_report(job->diagnostics, suspect ? GR_SEVERITY_ERROR : GR_SEVERITY_WARNING,
                  gr_obj_location(&job->lines, keyword.start), "'%.*s' is not an OBJ statement; %s",
                  gr_quoted_size(keyword), keyword.start,
                  suspect ? "put plain spaces between a keyword and what follows"
                          : "the line is ignored, and # at its start would make it a comment");
    }
    return !suspect;
}

static bool tidy_other(gr_tidier *job, gr_slice keyword, gr_slice rest) {
    if (gr_slice_is(keyword, "o")) {
        job->object = rest;
        job->group = (gr_slice){0};
        gr_tidy_put_group(job);
    } else if (gr_slice_is(keyword, "g")) {
        job->group = rest;
    } else if (gr_slice_is(keyword, "usemtl")) {
        job->material = rest;
        gr_push(job->arena, &job->material_uses,
                (gr_material_use){rest, gr_obj_location(&job->lines, rest.start)});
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

static bool tidy_statement(gr_tidier *job, gr_slice statement) {
    // " -1" may grow to ten digits, and a face may bring the names before it.
    reserve(job, 4 * gr_slice_size(statement) + gr_slice_size(job->object) + gr_slice_size(job->group) +
                     gr_slice_size(job->material) + sizeof "g \nusemtl DefaultMaterial\n 1 1 1");
    gr_slice keyword = gr_take_word(&statement);
    size_t size = gr_slice_size(keyword);
    int first = keyword.start[0] | ' ';
    int last = keyword.end[-1] | ' ';
    if (first == 'f' && size == 1) {
        return gr_tidy_face(job, statement);
    }
    if (first == 'v' && size == 1) {
        return gr_tidy_vertex(job, GR_OBJ_POSITIONS, statement);
    }
    if (first == 'v' && size == 2 && (last == 't' || last == 'n')) {
        return gr_tidy_vertex(job, last == 't' ? GR_OBJ_UVS : GR_OBJ_NORMALS, statement);
    }
    return tidy_other(job, keyword, statement);
}

static bool tidy_statements(gr_tidier *job) {
    gr_arena *scratch = gr_arena_scratch(job->arena);
    job->out = job->tidy->geometry.data;
    job->names_changed = true;
    for (int kind = 0; kind < GR_OBJ_LISTS; kind++) {
        job->lists[kind].repeats.arena = scratch;
    }
    gr_tidy_put(job, "mtllib " GR_TIDY_LIBRARY "\n");
    for (gr_slice statement; gr_next_obj_statement(&job->lines, &statement);) {
        if (!tidy_statement(job, statement)) {
            return false;
        }
    }
    gr_arena_destroy(scratch);
    reserve(job, 0);
    *job->out = '\0';
    for (int kind = 0; kind < GR_OBJ_LISTS; kind++) {
        const gr_obj_list *target = &job->lists[kind];
        if (target->highest > target->count) {
            return gr_report_error(job->diagnostics, target->highest_location,
                                   "%s index %lld is out of range, since the file has %lld; export it again",
                                   gr_obj_list_name(kind), (long long)target->highest,
                                   (long long)target->count);
        }
    }
    return true;
}

// Without any library, materials are mere names, which a model file may fill in.
static void warn_of_undefined_materials(gr_tidier *job) {
    gr_name_map_add(&job->tidy->defined, "(null)", 0); // Blender's word for none
    for (uint32_t i = 0; job->tidy->libraries.count && i < job->material_uses.count; i++) {
        gr_material_use use = job->material_uses.items[i];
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
    gr_tidier start = {.arena = arena, .files = files, .diagnostics = diagnostics, .tidy = tidy};
    if (!gr_open_obj_lines(arena, path, bytes, &start.lines, diagnostics)) {
        return false;
    }
    gr_tidier job = start;
    if (!tidy_statements(&job)) {
        return false;
    }
    warn_of_undefined_materials(&job);
    // Assimp keeps colours in a list of their own, which must match the vertices one for one.
    start.pad_colors = job.colored && job.colored < job.lists[GR_OBJ_POSITIONS].repeats.kept;
    return !start.pad_colors || tidy_statements(&start);
}
