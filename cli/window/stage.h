// What `play` has loaded: the last input that compiled, running, and the files that it came from.
#pragma once

#include "cli/input.h"
#include "cli/window/history.h"

// Everything of one load lives in its context's arena.
typedef struct cli_production {
    cli context;
    cli_input *input;
    cli_session session;
    cli_history history;
} cli_production;

typedef struct cli_stage {
    cli *context;
    const char *path;
    const char *scene;          // the name of the one to run, or NULL for the first
    cli_production *production; // NULL until something has compiled
    uint32_t loads;             // how many have

    gr_arena *attempt;   // of the last load, good or bad; holds the next two
    const char *problem; // why it failed, or NULL
    GR_ARRAY(struct cli_watched_file) watched;
    gr_effects_def effects;
} cli_stage;

// Compiles the input, or `text` in its place, and runs it. On failure the last good one stays.
bool cli_stage_load(cli_stage *stage, gr_bytes text);

// Starts the running scene afresh, or with a `step` of 1, the input's next scene.
void cli_stage_restart(cli_stage *stage, uint32_t step);

// One step. False if a script failed or ended the run.
bool cli_stage_step(cli_stage *stage);

// Goes back a tenth of a second. False if the history goes no further.
bool cli_stage_rewind(cli_stage *stage);

// Whether any file that the last load read, or looked for, has changed since this last said so.
bool cli_stage_files_changed(cli_stage *stage);

static inline gr_world *cli_stage_world(const cli_stage *stage) { return stage->production->session.world; }
