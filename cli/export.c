#include "cli/command.h"

const cli_command cli_export_command = {.name = "export"};
