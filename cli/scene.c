#include "cli/command.h"

const cli_command cli_scene_command = {.name = "scene"};
