// Reading a command's options. A bad value is reported, sets `misused` and gives the fallback, so a command
// reads all its options and then returns CLI_USAGE if `misused` is set.
#pragma once

#include "cli/command.h"

// The options that every command has.
extern const cli_option cli_help_options[];

// Fills in the context from what follows the command's name. A word such as -1.5 is an operand.
void cli_parse_arguments(cli *context, int count, char **arguments);

bool cli_flag(const cli *context, const char *name);

// The last value given, or NULL.
const char *cli_text(const cli *context, const char *name);

// Every value of an option that may be repeated.
gr_strings cli_texts(const cli *context, const char *name);

double cli_number(cli *context, const char *name, double fallback, double min, double max);
uint32_t cli_count(cli *context, const char *name, uint32_t fallback, uint32_t min, uint32_t max);

// The value's index among `choices`, which end with NULL.
int cli_choice(cli *context, const char *name, int fallback, const char *const *choices);

// Written as X,Y,Z.
gr_vec3 cli_vector(cli *context, const char *name, gr_vec3 fallback);

// The same conversions for any text. `what` names it in the message.
double cli_parse_number(cli *context, const char *what, const char *text, double min, double max);
int cli_parse_choice(cli *context, const char *what, const char *text, int fallback,
                     const char *const *choices);
gr_vec3 cli_parse_vector(cli *context, const char *what, const char *text);

// Says what is wrong with the command line. Sets `misused` and returns CLI_USAGE.
cli_exit cli_misuse(cli *context, const char *format, ...) GR_PRINTF(2);

// help.c

void cli_print_overview(const cli_command *const *commands, size_t count);
void cli_print_help(const cli_command *command);

// options.c

extern const cli_option cli_compile_options[];

// Fills in `context->build` and the root of `context->files`.
void cli_read_compile_options(cli *context);
