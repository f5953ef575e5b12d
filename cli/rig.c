#include "cli/command.h"

const cli_command cli_rig_command = {.name = "rig"};
