// The list of what a build depends on, in the form that Make and Ninja both read.
#include "cli/output.h"

#include "base/name_map.h"
#include "base/text.h"
#include "compile/path.h"

// No spelling of these is read as part of a name by both Make and Ninja.
static const char unwritable[] = "\n\r\t;|=\\*?";

// At the end of a name, Make takes these for an archive's member or for the rule's own text.
static bool ends_badly(const char *name) { return strchr("): ", name[strlen(name) - 1]) != NULL; }

// Make takes tank[1].png for tank1.png if that exists.
static bool matches_another(const char *name) { return strchr(name, '[') && cli_glob_finds_another(name); }

// What keeps a name out of a depfile, or NULL.
static const char *fault_of(const char *name, bool is_output) {
    if (strpbrk(name, unwritable)) {
        return "a name with a line break, a tab or any of ; | = \\ * ?";
    }
    if (is_output && strchr(name, '%')) {
        return "an output whose name has a %";
    }
    if (ends_badly(name)) {
        return "a file whose name ends in a space, ) or :";
    }
    return matches_another(name) ? "a name whose brackets match another file's name" : NULL;
}

static void spell_name(gr_text *text, const char *name) {
    for (; *name; name++) {
        gr_text_format(text, "%s%c", *name == '$' ? "$" : strchr(" #:", *name) ? "\\" : "", *name);
    }
}

static bool add_name(cli *context, gr_text *text, const char *name, bool is_output) {
    const char *fault = fault_of(name, is_output);
    spell_name(text, name);
    return !fault || gr_report_error(&context->diagnostics, gr_in_file(name),
                                     "a depfile cannot hold %s; rename it", fault);
}

// A file that appears changes its folder, and a folder that appears changes the one above it.
static const char *dependency_of(gr_arena *arena, gr_file_use use) {
    if (use.kind == GR_USE_READ) {
        return use.path;
    }
    if (use.kind == GR_USE_SOUGHT) {
        return NULL;
    }
    const char *folder = use.kind == GR_USE_LISTED ? use.path : gr_path_folder(arena, use.path);
    while (!cli_exists(folder) && strcmp(folder, ".") != 0 && strcmp(folder, "/") != 0) {
        folder = gr_path_folder(arena, folder);
    }
    return ends_badly(folder) ? gr_arena_format(arena, "%s/", folder) : folder;
}

// Under any other name, a depfile is known by the pack that its rule starts with.
bool cli_may_write_depfile(cli *context, const char *path, gr_strings outputs) {
    gr_text start = {.arena = context->arena};
    spell_name(&start, outputs.items[0]);
    gr_text_add(&start, outputs.count > 1 ? " " : ": \\\n");
    return cli_may_write(context, &(cli_file_kind){"a depfile", {".d", ".dep", ".deps"}, start.data}, path);
}

bool cli_write_depfile(cli *context, const char *path, gr_strings outputs) {
    gr_arena *arena = context->arena;
    gr_text rule = {.arena = arena};
    gr_text excuses = {.arena = arena}; // empty rules, so that a deleted file rebuilds and does not stop Make
    bool ok = true;
    for (uint32_t i = 0; i < outputs.count; i++) {
        ok &= add_name(context, &rule, outputs.items[i], true);
        gr_text_add(&rule, i + 1 < outputs.count ? " " : ":");
    }
    gr_name_map listed = {.arena = arena};
    for (uint32_t i = 0; i < context->files.uses.count; i++) {
        const char *name = dependency_of(arena, context->files.uses.items[i]);
        if (!name || gr_name_map_add(&listed, name, i) != GR_NONE) {
            continue;
        }
        gr_text_add(&rule, " \\\n  ");
        ok &= add_name(context, &rule, name, false);
        if (ok && !strchr(name, '%')) {
            add_name(context, &excuses, name, false);
            gr_text_add(&excuses, " :\n"); // without the space, a final & would make a group of targets
        }
    }
    gr_text_format(&rule, "\n%s", gr_text_string(&excuses));
    if (!ok || !cli_may_write_depfile(context, path, outputs) ||
        !cli_replace_file(context, path, rule.data, rule.size)) {
        return false;
    }
    // Writing has changed the outputs' folder, which may be on the list. They must not look older than it.
    for (uint32_t i = 0; i < outputs.count; i++) {
        cli_touch(outputs.items[i]);
    }
    return true;
}
