#include "cli/command.h"

const cli_command cli_query_command = {.name = "query"};
