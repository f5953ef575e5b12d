#include "cli/window/history.h"

static const size_t MOST_BYTES = (size_t)200 << 20;

void cli_history_clear(void *history) {
    cli_history *cleared = history;
    for (uint32_t i = 0; i < CLI_HISTORY_STATES; i++) {
        gr_world_state_destroy(cleared->states[i]);
    }
    *cleared = (cli_history){0};
}

static gr_world_state **state_at(cli_history *history, uint32_t age_rank) {
    return &history->states[(history->first + age_rank) % GR_MAX(history->capacity, 1)];
}

static void forget_from(cli_history *history, uint64_t step) {
    while (history->count > 0 &&
           gr_world_state_summary(*state_at(history, history->count - 1)).steps >= step) {
        history->count--;
    }
}

void cli_history_record(cli_history *history, gr_world *world) {
    uint64_t steps = gr_world_steps(world);
    if (steps == 0) {
        cli_history_clear(history);
    }
    if (steps % CLI_HISTORY_INTERVAL != 0) {
        return;
    }
    forget_from(history, steps);
    if (history->count > 0 && history->count == history->capacity) {
        history->first = (history->first + 1) % history->capacity;
        history->count--;
    }
    gr_world_state **state = state_at(history, history->count);
    history->problem.status = gr_world_save(world, state, &history->problem);
    if (history->problem.status != GR_OK) {
        return;
    }
    history->count++;
    if (history->capacity == 0) {
        // In memory a state takes about twice what its bytes do.
        size_t fitting = MOST_BYTES / (2 * gr_world_state_write(*state, NULL, 0));
        history->capacity = (uint32_t)GR_MAX(GR_MIN(fitting, CLI_HISTORY_STATES), 1);
    }
}

bool cli_history_rewind(cli_history *history, cli_session *session) {
    forget_from(history, gr_world_steps(session->world));
    return history->count > 0 && cli_session_restore(session, *state_at(history, history->count - 1));
}
