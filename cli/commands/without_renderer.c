// The commands that draw, in a build that has no renderer.
#include "cli/command.h"

#ifndef GROUSER_RENDER

static cli_exit refuse(cli *context) {
    gr_report_error(&context->diagnostics, gr_in_file(NULL),
                    "this grouser has no renderer; build it with -DGROUSER_RENDER=ON");
    return CLI_REFUSED;
}

#define LEFT_OUT(command) \
    { \
        .name = (command), .summary = "left out of this build", .usage = "...", .max_operands = UINT32_MAX, \
        .run = refuse, .left_out = true \
    }

const cli_command cli_render_command = LEFT_OUT("render");
const cli_command cli_pick_command = LEFT_OUT("pick");
const cli_command cli_play_command = LEFT_OUT("play");

#endif
