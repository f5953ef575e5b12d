// Finds an OBJ file's material libraries, and writes them again as one.
#include "compile/path.h"
#include "formats/obj/lines.h"
#include "formats/obj/tidy.h"

#include <stdlib.h>

// The statements that reach a material. Assimp tells them apart by a letter or two, and misreads others.
static const struct {
    const char *keyword;
    int numbers; // 0 if a name follows
} statements[] = {{"newmtl", 0}, {"Kd", 3}, {"Ks", 3}, {"Ke", 3}, {"Ns", 1},
                  {"d", 1},      {"Tr", 1}, {"Pr", 1}, {"Pm", 1}};

static const char *const map_keywords[] = {"map_Kd", "map_Ke",   "map_d",  "map_bump", "bump",
                                           "norm",   "map_Kn",   "map_Pr", "map_Pm",   "map_Ks",
                                           "map_Ns", "map_disp", "disp"};

// A colour that is given as one number is grey.
static bool tidy_numbers(const gr_obj_lines *lines, gr_slice rest, int count, gr_text *out,
                         gr_diagnostics *diagnostics) {
    gr_slice word = {rest.start, rest.start};
    for (int i = 0; i < count; i++) {
        if (rest.start < rest.end && *rest.start != '#') {
            word = gr_take_word(&rest);
        }
        size_t size = strspn(word.start, "0123456789+-.,eE");
        if (!size ||
            (size < gr_slice_size(word) && (word.start[size] != '#' || word.start[size - 1] == '.'))) {
            return gr_report_error(diagnostics, gr_obj_location(lines, word.start),
                                   "this is not a finite number; write one such as 0.5");
        }
        gr_text_format(out, " %.*s", (int)size, word.start);
    }
    return true;
}

// Exporters do write a little over 1, which loses nothing that shows.
static const double MIN_BYTE_COLOR = 2.0;

static void warn_of_byte_color(const gr_obj_lines *lines, gr_slice rest, gr_diagnostics *diagnostics) {
    while (rest.start < rest.end && *rest.start != '#') {
        gr_slice word = gr_take_word(&rest);
        if (strtod(word.start, NULL) >= MIN_BYTE_COLOR) {
            gr_report_warning(
                diagnostics, gr_obj_location(lines, word.start),
                "a colour runs from 0 to 1, so this is cut to 1; if it runs to 255, divide by that");
            return;
        }
    }
}

static bool tidy_statement(const gr_obj_lines *lines, gr_slice rest, bool in_material, gr_tidy_obj *tidy,
                           gr_diagnostics *diagnostics) {
    gr_text *out = &tidy->materials;
    gr_slice keyword = gr_take_word(&rest);
    if (gr_has_false_space(keyword)) {
        return gr_report_error(
            diagnostics, gr_obj_location(lines, keyword.start),
            "this is not an MTL statement; put plain spaces between a keyword and what follows");
    }
    if (gr_slice_is(keyword, "newmtl")) {
        gr_name_map_add(&tidy->defined, gr_arena_substring(out->arena, rest.start, gr_slice_size(rest)), 0);
    }
    // Assimp would crash on a value that belongs to no material, or give it to the last library's.
    if (!in_material) {
        gr_report_warning(diagnostics, gr_obj_location(lines, keyword.start),
                          "this line belongs to no material, and is ignored; put `newmtl NAME` before it");
        return true;
    }
    for (size_t i = 0; i < GR_COUNT(map_keywords); i++) {
        if (gr_slice_is(keyword, map_keywords[i])) {
            gr_text_format(out, "%s %u\n", map_keywords[i], tidy->maps.count);
            gr_push(out->arena, &tidy->maps, (gr_obj_map){0});
            return gr_read_obj_map(out->arena, lines, rest, &tidy->maps.items[tidy->maps.count - 1],
                                   diagnostics);
        }
    }
    if (gr_slice_is(keyword, "Kd")) {
        warn_of_byte_color(lines, rest, diagnostics);
    }
    for (size_t i = 0; i < GR_COUNT(statements); i++) {
        if (!gr_slice_is(keyword, statements[i].keyword)) {
            continue;
        }
        gr_text_add(out, statements[i].keyword);
        if (!statements[i].numbers) {
            gr_text_format(out, " %.*s", (int)gr_slice_size(rest), rest.start);
        } else if (!tidy_numbers(lines, rest, statements[i].numbers, out, diagnostics)) {
            return false;
        }
        gr_text_add(out, "\n");
    }
    if (gr_slice_is(keyword, "refl") || gr_slice_is(keyword, "map_refl") || gr_slice_is(keyword, "decal")) {
        gr_report_warning(
            diagnostics, gr_obj_location(lines, keyword.start),
            "this kind of map is left out; remove it, or write map_Pm if it shows what is metal");
    }
    return true;
}

// As the file names it, or else beside the OBJ file. In any letter case.
static gr_strings seek_library(gr_arena *arena, gr_files *files, const char *obj, const char *name) {
    const char *folder = gr_path_folder(arena, obj);
    const char *path = gr_path_join(arena, folder, name);
    gr_strings found = gr_seek_file(files, path);
    return found.count || !strpbrk(name, "/\\")
               ? found
               : gr_seek_file(files, gr_path_join(arena, folder, gr_path_name(path)));
}

// People rename an OBJ file and its library together, and leave the old name inside.
static gr_strings seek_namesake(gr_arena *arena, gr_files *files, gr_location location, const char *missing,
                                gr_diagnostics *diagnostics) {
    const char *name = gr_arena_format(arena, "%s.mtl", gr_path_stem(arena, location.file));
    gr_strings found = seek_library(arena, files, location.file, name);
    gr_report_warning(
        diagnostics, location, "the material library '%s' is missing, so %s; put it in %s", missing,
        found.count ? gr_arena_format(arena, "%s stands in for it", name) : "its materials are plain grey",
        gr_path_folder(arena, location.file));
    return found;
}

static bool add_library(gr_files *files, gr_location location, gr_strings found, gr_tidy_obj *tidy,
                        gr_diagnostics *diagnostics) {
    gr_arena *arena = tidy->materials.arena;
    if (found.count > 1) {
        return gr_report_error(diagnostics, location,
                               "both %s and %s could be this material library; remove one", found.items[0],
                               found.items[1]);
    }
    const char *path = found.items[0];
    for (uint32_t i = 0; i < tidy->libraries.count; i++) {
        if (!strcmp(tidy->libraries.items[i], path)) {
            return true;
        }
    }
    gr_push(arena, &tidy->libraries, path);
    gr_bytes bytes;
    gr_error error;
    gr_obj_lines lines;
    if (gr_read_named_file(files, location.file, path, arena, &bytes, &error) != GR_OK) {
        return gr_report_error(diagnostics, gr_in_file(path), "%s", error.message);
    }
    if (!gr_open_obj_lines(arena, path, bytes, &lines, diagnostics)) {
        return false;
    }
    bool in_material = false;
    for (gr_slice statement; gr_next_obj_statement(&lines, &statement);) {
        gr_slice rest = statement;
        in_material |= gr_slice_is(gr_take_word(&rest), "newmtl");
        if (!tidy_statement(&lines, statement, in_material, tidy, diagnostics)) {
            return false;
        }
    }
    return true;
}

bool gr_tidy_libraries(gr_files *files, gr_location location, const char *names, gr_tidy_obj *tidy,
                       gr_diagnostics *diagnostics) {
    gr_arena *arena = tidy->materials.arena;
    gr_slice rest = {names, names + strlen(names)};
    // A name may hold spaces, so each runs up to the word that ends in .mtl.
    while (rest.start < rest.end && *rest.start != '#') {
        const char *start = rest.start;
        const char *name;
        do {
            const char *end = gr_take_word(&rest).end;
            bool quoted = *start == '"' && end - start > 1 && end[-1] == '"';
            name = gr_arena_substring(arena, start + quoted, (size_t)(end - start - 2 * quoted));
        } while (rest.start < rest.end && !gr_path_has_extension(name, ".mtl"));

        gr_strings found = seek_library(arena, files, location.file, name);
        found = found.count ? found : seek_namesake(arena, files, location, name, diagnostics);
        if (found.count && !add_library(files, location, found, tidy, diagnostics)) {
            return false;
        }
    }
    return true;
}
