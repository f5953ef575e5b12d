#include "cli/command.h"

const cli_command cli_check_command = {.name = "check"};
