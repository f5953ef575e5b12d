// Everything that leaves the program: files, JSON, text and diagnostics.
#pragma once

#include "cli/command.h"
#include "cli/os/os.h"

#include <jansson.h>

// Writes a file whole or not at all, making its folder if need be. Refuses a file that this run has read,
// and a source file unless the command writes those. A failure is reported.
bool cli_write_file(cli *context, const char *path, const void *data, size_t size);

// The same for files that belong together: if one cannot be written, none changes.
bool cli_write_files(cli *context, const cli_whole_file *files, uint32_t count);

// Just that refusal, for a command that would rather know before it writes anything.
bool cli_may_write(cli *context, const char *path);

// The same for a file that the command means to edit, and so may have read.
bool cli_replace_file(cli *context, const char *path, const void *data, size_t size);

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

// depfile.c

// Lists every file that the context has read, and the folders where a missing one was sought.
bool cli_write_depfile(cli *context, const char *path, gr_strings outputs);
