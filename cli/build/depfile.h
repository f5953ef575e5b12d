// The list of what a build depends on, in the form that Make and Ninja both read.
#pragma once

#include "cli/command.h"

// Lists every file that the context has read, and the folders where a missing one was sought.
bool cli_write_depfile(cli *context, const char *path, gr_strings outputs);
