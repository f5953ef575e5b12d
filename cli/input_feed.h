// Input for a scene's scripts, from a YAML file that maps a step to the inputs that change at it.
#pragma once

#include "cli/session.h"

typedef struct cli_input_change {
    uint32_t step;
    const char *name;
    float value;
} cli_input_change;

// Zeroed, it feeds nothing.
typedef struct cli_input_feed {
    GR_ARRAY(cli_input_change) changes;
    uint32_t fed;
} cli_input_feed;

bool cli_read_input_feed(cli *context, const char *path, cli_input_feed *feed);

// Sets the inputs for the session's next step. Those of an earlier scene still hold in a later one.
bool cli_feed_input(cli_input_feed *feed, const cli_session *session);
