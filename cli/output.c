#include "cli/output.h"

#include "base/text.h"
#include "formats/json.h"
#include "formats/path.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

static const char *const severity_names[] = {"note", "warning", "error"};

static bool replace_files(cli *context, const cli_whole_file *files, uint32_t count) {
    const char *failed = NULL;
    int failure = cli_write_whole_files(context->arena, files, count, &failed);
    return !failure || gr_report_error(&context->diagnostics, gr_in_file(failed), "cannot write it: %s",
                                       strerror(failure));
}

bool cli_replace_file(cli *context, const char *path, const void *data, size_t size) {
    return replace_files(context, &(cli_whole_file){path, data, size}, 1);
}

// Each file that was read is looked at once, however many outputs are held against it.
static bool was_read(cli *context, const char *path) {
    const gr_files *files = &context->files;
    struct stat facts;
    while (context->read_files.count < files->uses.count) {
        const gr_file_use *use = &files->uses.items[context->read_files.count];
        bool found = use->kind == GR_USE_READ && stat(use->path, &facts) == 0;
        gr_push(context->arena, &context->read_files,
                found ? (cli_file_identity){facts.st_dev, facts.st_ino} : (cli_file_identity){0});
    }
    bool exists = stat(path, &facts) == 0;
    for (uint32_t i = 0; exists && i < context->read_files.count; i++) {
        const cli_file_identity *input = &context->read_files.items[i];
        if (input->device == facts.st_dev && input->inode == facts.st_ino) {
            return true;
        }
    }
    return false;
}

static bool is_source(const char *path) {
    static const char *const extensions[] = {".obj", ".mtl",  ".fbx", ".dae", ".zae", ".gltf",
                                             ".glb", ".yaml", ".yml", ".lua", ".png", ".jpeg",
                                             ".jpg", ".tga",  ".bmp", ".psd", ".gif"};
    bool named_so = false;
    for (size_t i = 0; i < GR_COUNT(extensions); i++) {
        named_so |= gr_path_has_extension(path, extensions[i]);
    }
    return named_so && access(path, F_OK) == 0;
}

bool cli_may_write(cli *context, const char *path) {
    if (was_read(context, path)) {
        return gr_report_error(&context->diagnostics, gr_in_file(path),
                               "this output is also an input; choose another name");
    }
    // A forgotten name, as in `check --report *.fbx`, must not cost the first model.
    return context->command->writes_sources || !is_source(path) ||
           gr_report_error(&context->diagnostics, gr_in_file(path),
                           "this output would replace a source file; choose another name");
}

bool cli_write_files(cli *context, const cli_whole_file *files, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!cli_may_write(context, files[i].path)) {
            return false;
        }
    }
    return replace_files(context, files, count);
}

bool cli_write_file(cli *context, const char *path, const void *data, size_t size) {
    return cli_write_files(context, &(cli_whole_file){path, data, size}, 1);
}

void cli_print_json(cli *context, json_t *object) {
    size_t style = JSON_REAL_PRECISION(DBL_DIG) | (isatty(STDOUT_FILENO) ? JSON_INDENT(2) : 0);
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

// Names are UTF-8 whatever the user's locale, so that is the locale to judge them in.
static locale_t utf8_locale(void) {
    static locale_t locale;
    if (!locale) {
        locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    }
    return locale;
}

const char *cli_printable(cli *context, const char *text) {
    gr_text safe = {.arena = context->arena};
    locale_t before = uselocale(utf8_locale());
    for (size_t left = strlen(text); left > 0;) {
        wchar_t letter = 0;
        size_t length = mbrtowc(&letter, text, left, &(mbstate_t){0});
        if (length > left || iswcntrl((wint_t)letter)) {
            length = 1;
            gr_text_format(&safe, "\\x%02x", (uint8_t)*text);
        } else {
            gr_text_append(&safe, text, length);
        }
        text += length;
        left -= length;
    }
    uselocale(before);
    return gr_text_string(&safe);
}

static const char *paint(int stream, cli_color color) {
    static const char *const codes[] = {"\033[0m", "\033[1m", "\033[1;31m", "\033[1;32m", "\033[1;33m"};
    return isatty(stream) && !getenv("NO_COLOR") ? codes[color] : "";
}

const char *cli_paint(cli_color color) { return paint(STDOUT_FILENO, color); }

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
                describe(context, item, paint(STDERR_FILENO, colors[item->severity]),
                         paint(STDERR_FILENO, CLI_PLAIN)));
        if (context->printed_diagnostics == GR_MAX_DIAGNOSTICS) {
            fprintf(stderr, "grouser: note: only the first %d messages are shown\n", GR_MAX_DIAGNOSTICS);
        }
    }
}

double cli_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
