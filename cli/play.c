#include "cli/command.h"

const cli_command cli_play_command = {.name = "play"};
