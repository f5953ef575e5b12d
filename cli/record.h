// Runs a scene, or drives a lone vehicle over the proving ground, and keeps the run as animation.
#pragma once

#include "cli/input.h"
#include "export/export.h"

// `scene_name` may be NULL. A failure is reported.
bool cli_record_run(cli *context, const cli_input *input, const char *scene_name, uint32_t steps,
                    gr_export *run);
