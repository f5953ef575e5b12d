#include "cli/command.h"

const cli_command cli_render_command = {.name = "render"};
