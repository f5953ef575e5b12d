// What `grouser rig` says of a model. A worker makes it as JSON, and the text is printed from that.
#pragma once

#include "cli/command.h"
#include "rig/rigger.h"

#include <jansson.h>

json_t *cli_describe_rig(gr_arena *arena, const gr_rig *rig, const gr_rig_findings *findings);

// A row for each input, of objects that hold "input" and "vehicle". A lone input is shown in full.
void cli_print_rigs(cli *context, const json_t *inputs);

// rig_explain.c

json_t *cli_describe_reasoning(const gr_reasoning *reasoning);

// Of an object that holds "input", and may hold "explanation".
void cli_print_reasoning(cli *context, const json_t *input);
