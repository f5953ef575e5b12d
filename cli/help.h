// What --help prints, made from the commands' own tables.
#pragma once

#include "cli/command.h"

void cli_print_overview(const cli_command *const *commands, size_t count);
void cli_print_help(const cli_command *command);
