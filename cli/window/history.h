// The last half minute of a run in `play`, for rewinding: a ring of saved states.
#pragma once

#include <grouser/world_state.h>

#include "cli/session.h"

enum { CLI_HISTORY_INTERVAL = 6, CLI_HISTORY_STATES = 300 }; // steps between two states, and how many

// Zeroed, it is empty.
typedef struct cli_history {
    gr_world_state *states[CLI_HISTORY_STATES];
    uint32_t capacity; // of the ring; less for a large world, and 0 until the first is saved
    uint32_t first, count;
    gr_error problem; // why the last save failed, if it did
} cli_history;

// Call it before each step. It starts afresh with each world.
void cli_history_record(cli_history *history, gr_world *world);

// Goes back to the latest state from before the world's present step. False if there is none.
bool cli_history_rewind(cli_history *history, cli_session *session);

// Takes a cli_history, and leaves it empty. Fit for gr_arena_defer.
void cli_history_clear(void *history);
