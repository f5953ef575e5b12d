// The state of `play`, and what the keyboard and the mouse do to it.
#pragma once

#include "cli/window/editor.h"
#include "cli/window/orbit.h"

#include <SDL.h>

// What waits for a yes, because it would drop unsaved edits.
typedef enum cli_question { CLI_ASKS_NOTHING, CLI_ASKS_TO_QUIT, CLI_ASKS_TO_REVERT } cli_question;

typedef struct cli_player {
    cli_stage stage;
    cli_editor editor;
    cli_orbit orbit;
    gr_renderer *renderer;
    gr_frame_def frame;
    uint32_t loads; // of the stage, when the renderer last forgot

    const char *vehicle; // the name of the one that the keys drive, or NULL
    bool steering;       // the keys, not the scene, have its controls
    bool following, paused, rewinding, editing, hides_keys, done;
    cli_question question;
    gr_vec2 pressed; // where the left button went down
} cli_player;

// Chooses a vehicle and a view for a scene that has just been started.
void cli_player_enter_scene(cli_player *player);

// Lets go of what the renderer holds of packs that have been closed. Call it before drawing or picking.
void cli_player_catch_up(cli_player *player);

void cli_player_handle(cli_player *player, const SDL_Event *event);

// One step, with the keys that are held.
void cli_player_step(cli_player *player);

// While the key for it is held, call this in place of stepping.
void cli_player_rewind(cli_player *player);

// The keys that work now.
const char *cli_player_keys(const cli_player *player);
