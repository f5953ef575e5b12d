// Runs jobs in processes of their own, several at once, so that a crash or a hang costs one diagnostic.
#pragma once

#include "cli/build/outcome.h"
#include "cli/command.h"

typedef struct cli_job {
    const char *path;    // of the model, for the progress bar and for a failure's message
    const void *subject; // for the work
    cli_outcome outcome; // when the jobs have run, in the context's arena
} cli_job;

// Runs in a copy of the process, under the arena's guard. Only what it puts in the outcome comes back;
// the outcome's diagnostics and files are ready to use.
typedef void cli_work(cli *context, const void *subject, cli_outcome *outcome);

// Skips a job whose outcome is marked as reused.
// Obeys the context's job count and time limit. The files that the jobs used are noted in the context too.
void cli_run_jobs(cli *context, cli_job *jobs, uint32_t count, cli_work *work);
