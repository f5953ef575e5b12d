#include "cli/command.h"

const cli_command cli_build_command = {.name = "build"};
