// What a camera hears of a session, step by step, for `sim --sound`.
#pragma once

#include "cli/mixer.h"
#include "cli/session.h"

enum { CLI_MAX_SOUNDTRACK_STEPS = 30 * 60 * 60 };

typedef struct cli_soundtrack cli_soundtrack;

// For a session that has started. `camera` is an entity's name, or NULL for each scene's first camera.
// NULL after an error, which is reported.
cli_soundtrack *cli_start_soundtrack(const cli_session *session, const char *path, const char *camera);

// Adds the time from now to the end of the coming step.
void cli_record_step(cli_soundtrack *track);

// A failure is reported.
bool cli_write_soundtrack(const cli_soundtrack *track);
