#include "cli/command.h"

const cli_command cli_pick_command = {.name = "pick"};
