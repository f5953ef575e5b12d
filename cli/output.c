#include "cli/output.h"

#include "base/text.h"
#include "compile/path.h"
#include "formats/json.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const severity_names[] = {"note", "warning", "error"};

bool cli_replace_files(cli *context, const cli_whole_file *files, uint32_t count) {
    const char *failed = NULL;
    int failure = cli_write_whole_files(context->arena, files, count, &failed);
    return !failure || gr_report_error(&context->diagnostics, gr_in_file(failed), "cannot write it: %s",
                                       strerror(failure));
}

bool cli_replace_file(cli *context, const char *path, const void *data, size_t size) {
    return cli_replace_files(context, &(cli_whole_file){path, data, size}, 1);
}

// Each file that was read is looked at once, however many outputs are held against it.
static bool was_read(cli *context, const char *path) {
    const gr_files *files = &context->files;
    while (context->read_files.count < files->uses.count) {
        const gr_file_use *use = &files->uses.items[context->read_files.count];
        gr_disk_entry entry = use->kind == GR_USE_READ ? cli_inspect(use->path) : (gr_disk_entry){0};
        gr_push(context->arena, &context->read_files, (cli_file_identity){entry.device, entry.inode});
    }
    gr_disk_entry output = cli_inspect(path);
    for (uint32_t i = 0; output.is_file && i < context->read_files.count; i++) {
        const cli_file_identity *input = &context->read_files.items[i];
        if (input->device == output.device && input->inode == output.inode) {
            return true;
        }
    }
    return false;
}

static bool starts_with(gr_arena *arena, const char *path, const char *start) {
    gr_bytes head = {gr_new(arena, uint8_t, strlen(start)), strlen(start)};
    return cli_disk.read(path, head.size, head, NULL, NULL, NULL) == GR_OK &&
           !memcmp(head.data, start, head.size);
}

// A link's target is what would change, so its name counts.
static bool is_of_kind(gr_arena *arena, const cli_file_kind *kind, const char *path) {
    const char *target = cli_disk.real_path(arena, path);
    for (size_t i = 0; target && i < GR_COUNT(kind->extensions) && kind->extensions[i]; i++) {
        if (gr_path_has_extension(target, kind->extensions[i])) {
            return true;
        }
    }
    return kind->start && starts_with(arena, path, kind->start);
}

bool cli_names_folder(const char *path) {
    return cli_exists(path) ? cli_inspect(path).is_folder : !strchr(gr_path_name(path), '.');
}

bool cli_may_write(cli *context, const cli_file_kind *kind, const char *path) {
    if (was_read(context, path)) {
        return gr_report_error(&context->diagnostics, gr_in_file(path),
                               "this output is also an input; choose another name");
    }
    gr_disk_entry old = cli_inspect(path);
    return !old.is_file || old.size == 0 || is_of_kind(context->arena, kind, path) ||
           gr_report_error(&context->diagnostics, gr_in_file(path),
                           "this output would replace a file that is not %s; choose another name",
                           kind->noun);
}

bool cli_write_file(cli *context, const cli_file_kind *kind, const char *path, const void *data,
                    size_t size) {
    return cli_may_write(context, kind, path) && cli_replace_file(context, path, data, size);
}

void cli_print_json(cli *context, json_t *object) {
    size_t style = JSON_REAL_PRECISION(DBL_DIG) | (cli_is_terminal(stdout) ? JSON_INDENT(2) : 0);
    json_dumpf(object, stdout, style);
    putchar('\n');
    json_decref(object);
    context->printed_json = true;
}

json_t *cli_json_diagnostics(const gr_diagnostics *diagnostics) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const gr_diagnostic *item = &diagnostics->list.items[i];
        json_array_append_new(list, json_pack("{ss so si si so}", "severity", severity_names[item->severity],
                                              "file", gr_json_text(item->location.file), "line",
                                              (int)item->location.line, "column", (int)item->location.column,
                                              "message", gr_json_text(item->message)));
    }
    return list;
}

const char *cli_printable(cli *context, const char *text) {
    return cli_escape_controls(context->arena, text);
}

static const char *paint(FILE *stream, cli_color color) {
    static const char *const codes[] = {"\033[0m", "\033[1m", "\033[1;31m", "\033[1;32m", "\033[1;33m"};
    return cli_is_terminal(stream) && !getenv("NO_COLOR") ? codes[color] : "";
}

const char *cli_paint(cli_color color) { return paint(stdout, color); }

static const char *describe(cli *context, const gr_diagnostic *diagnostic, const char *color,
                            const char *plain) {
    gr_location at = diagnostic->location;
    gr_text line = {.arena = context->arena};
    gr_text_add(&line, at.file ? cli_printable(context, at.file) : "grouser");
    if (at.line) {
        gr_text_format(&line, ":%u:%u", at.line, GR_MAX(at.column, 1));
    }
    gr_text_format(&line, ": %s%s:%s %s", color, severity_names[diagnostic->severity], plain,
                   cli_printable(context, diagnostic->message));
    return line.data;
}

const char *cli_describe(cli *context, const gr_diagnostic *diagnostic) {
    return describe(context, diagnostic, "", "");
}

void cli_flush_diagnostics(cli *context) {
    static const cli_color colors[] = {CLI_BOLD, CLI_YELLOW, CLI_RED};
    const gr_diagnostics *diagnostics = &context->diagnostics;
    fflush(stdout);
    while (context->printed_diagnostics < diagnostics->list.count) {
        const gr_diagnostic *item = &diagnostics->list.items[context->printed_diagnostics++];
        fprintf(stderr, "%s\n",
                describe(context, item, paint(stderr, colors[item->severity]), paint(stderr, CLI_PLAIN)));
        if (context->printed_diagnostics == GR_MAX_DIAGNOSTICS) {
            fprintf(stderr, "grouser: note: only the first %d messages are shown\n", GR_MAX_DIAGNOSTICS);
        }
    }
}
