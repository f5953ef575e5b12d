// The options of every command that compiles its inputs.
#pragma once

#include "cli/command.h"

extern const cli_option cli_compile_options[];

// Fills in `context->build` and the root of `context->files`.
void cli_read_compile_options(cli *context);
