#include "cli/command.h"

const cli_command cli_info_command = {.name = "info"};
