// Runs a scene for a command: a world, its scripts, and their moves from one scene to another.
#pragma once

#include <grouser/effects.h>
#include <grouser/world_state.h>

#include "cli/command.h"

#include <jansson.h>

#define CLI_STEP_SECONDS (1.0f / 60.0f)

enum { CLI_PROFILE_ROWS = 80 };

// Where the steps' time went: a row for each of the world's systems, and after the physics' one for
// each of its stages.
typedef struct cli_profile {
    struct cli_profile_row {
        const char *name;
        double seconds;
        bool is_stage;
    } rows[CLI_PROFILE_ROWS];
    uint32_t count;
} cli_profile;

// Fill in the first group, zero the rest, and start it.
typedef struct cli_session {
    cli *context;
    const char *path; // of the input, for diagnostics
    const gr_assets *assets;
    gr_tasks tasks;
    uint32_t seed; // added to the scene's
    bool without_scripts, without_chains;
    const gr_effects_def *effects; // or NULL for the defaults
    cli_profile *profile;          // to add each step's times to, or NULL
    uint64_t instructions;         // the scripts' budgets; 0 takes the default
    size_t bytes;

    gr_world *world; // another after each change of scene
    struct gr_scripts *scripts;
    uint64_t steps;      // in all scenes
    bool finished;       // a script has ended the run
    const char *message; // that it gave, or ""
} cli_session;

// Starts the scene, in place of any that was running. A failure is reported, and leaves that one as it was.
bool cli_session_start(cli_session *session, const gr_scene *scene);

// One step, then any change of scene. False if it failed or a script finished with failure; that is reported.
bool cli_session_step(cli_session *session);

// Steps that many times, or until a script finishes the run.
bool cli_session_run(cli_session *session, uint32_t steps);

// The state also holds how many steps earlier scenes took. NULL if it cannot be saved; that is reported.
gr_world_state *cli_session_save(const cli_session *session);

// The session must be in the state's scene. A failure is reported.
bool cli_session_restore(cli_session *session, const gr_world_state *state);

// Takes a cli_session, started or not. Fit for gr_arena_defer.
void cli_session_stop(void *session);

// world_json.c

// Every entity with its store, or only those that can move, without. NULL if a store cannot be read.
json_t *cli_json_entities(gr_world *world, bool moving_only, gr_error *error);

// Of an entity or of the scene. NULL if it cannot be read.
json_t *cli_json_store(gr_world *world, gr_entity owner, gr_error *error);

bool cli_is_asleep(const gr_world *world, const gr_entity_view *view);
bool cli_can_move(const gr_world *world, const gr_entity_view *view);
