// Everything that leaves the program: files, JSON, text and diagnostics.
#pragma once

#include "cli/command.h"
#include "cli/os/os.h"

#include <jansson.h>

// What a command writes. An output replaces only an empty file, or one that its extension or its first bytes
// show to be of the same kind. So a forgotten name, as in `check --report *.gpack`, costs nothing.
typedef struct cli_file_kind {
    const char *noun;          // "a pack"
    const char *extensions[3]; // with their dots
    const char *start;         // of every such file that grouser writes, or NULL
} cli_file_kind;

// Writes a file whole or not at all, making its folder if need be. Refuses a file that this run has read,
// or that is of another kind. A failure is reported.
bool cli_write_file(cli *context, const cli_file_kind *kind, const char *path, const void *data, size_t size);

// Just that refusal, for a command that would rather know before it does the work.
bool cli_may_write(cli *context, const cli_file_kind *kind, const char *path);

// The same with no refusal, for a file that the command means to edit.
bool cli_replace_file(cli *context, const char *path, const void *data, size_t size);

// The same for files that belong together: if one cannot be written, none changes.
bool cli_replace_files(cli *context, const cli_whole_file *files, uint32_t count);

// Whether an output's path means a folder: it is one, or it is missing and has no extension.
bool cli_names_folder(const char *path);

// Prints the command's one JSON object, and frees it.
void cli_print_json(cli *context, json_t *object);

// The list that JSON output has under "diagnostics". A command that is refused before it prints any JSON
// gets an object with that key alone.
json_t *cli_json_diagnostics(const gr_diagnostics *diagnostics);

// "file:line:column: error: message", safe to print.
const char *cli_describe(cli *context, const gr_diagnostic *diagnostic);

// A user's text with control characters and broken UTF-8 escaped, so that it stays text on a terminal.
const char *cli_printable(cli *context, const char *text);

// Prints the diagnostics that have gathered since the last call.
void cli_flush_diagnostics(cli *context);

typedef enum cli_color { CLI_PLAIN, CLI_BOLD, CLI_RED, CLI_GREEN, CLI_YELLOW } cli_color;

// The escape code of a colour if stdout is a terminal, else "".
const char *cli_paint(cli_color color);

// companions.c

// Writes `file` and the MTL and PNG files that go with it, all or none. The user did not name those, so each
// is sealed with a digest of itself, and replaces only a file whose seal is unbroken.
bool cli_write_with_companions(cli *context, const cli_file_kind *kind, cli_whole_file file,
                               const cli_whole_file *companions, uint32_t count);

// build/depfile.c

// Whether cli_write_depfile may replace what is at `path`.
bool cli_may_write_depfile(cli *context, const char *path, gr_strings outputs);

// Lists every file that the context has read, and the folders where a missing one was sought.
bool cli_write_depfile(cli *context, const char *path, gr_strings outputs);
