#include "cli/command.h"

const cli_command cli_sim_command = {.name = "sim"};
