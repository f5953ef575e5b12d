#include "cli/window/player.h"

static const char driving_keys[] =
    "Arrows/WASD drive   Space brake   Tab next vehicle   F follow   Drag orbit   Wheel zoom\n"
    "P pause   N one step   Backspace rewind   R reset   C next scene   E edit   H hide keys   Esc quit\n"
    "1 boxes   2 spheres   3 hulls   4 contacts   5 islands   6 rays   7 chain   8 constraints";

static const char editing_keys[] =
    "Click select   Drag move   G plane   [ ] turn   - = scale   End drop   D duplicate   Del delete\n"
    "A add   Tab choose what   L lock   F focus   Ctrl+Z undo   Ctrl+S save   Ctrl+R revert   E play\n"
    "Right drag orbit   Middle drag pan   Wheel zoom   1-8 overlays   C next scene   H hide keys   Esc quit";

const char *cli_player_keys(const cli_player *player) {
    if (player->hides_keys) {
        return "H keys";
    }
    return player->editing ? editing_keys : driving_keys;
}

static gr_world *world_of(const cli_player *player) { return cli_stage_world(&player->stage); }

// The next vehicle after the present one. At the start, one that no script drives comes first.
static void choose_vehicle(cli_player *player) {
    const gr_world *world = world_of(player);
    gr_entity present = player->vehicle ? gr_world_find(world, player->vehicle) : gr_no_entity();
    gr_entity_view chosen = {0};
    gr_entity_view view;
    bool settled = false;
    for (gr_entity entity = gr_no_entity();
         !settled && gr_world_next(world, &entity) && gr_entity_inspect(world, entity, &view);) {
        settled =
            view.vehicle && (player->vehicle ? entity.index > present.index : view.source->script == GR_NONE);
        chosen = settled || (view.vehicle && !chosen.vehicle) ? view : chosen;
    }
    player->vehicle = chosen.vehicle ? gr_arena_string(player->stage.context->arena, chosen.name) : NULL;
    player->following = chosen.vehicle && !player->editing;
    player->steering = false;
    if (player->following) {
        cli_orbit_behind(&player->orbit, &chosen);
    }
}

void cli_player_enter_scene(cli_player *player) {
    player->vehicle = NULL;
    cli_orbit_reset(&player->orbit, world_of(player), player->frame);
    choose_vehicle(player);
}

void cli_player_catch_up(cli_player *player) {
    if (player->loads != player->stage.loads) {
        gr_renderer_forget(player->renderer);
        player->loads = player->stage.loads;
    }
}

static float held(SDL_Scancode letter, SDL_Scancode arrow) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    return keys[letter] || keys[arrow] ? 1.0f : 0.0f;
}

// Until a key is touched, the vehicle does what its scene says. After that it brakes when none is held.
void cli_player_step(cli_player *player) {
    gr_world *world = world_of(player);
    float throttle = held(SDL_SCANCODE_W, SDL_SCANCODE_UP) - held(SDL_SCANCODE_S, SDL_SCANCODE_DOWN);
    float steer = held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT);
    float brake = held(SDL_SCANCODE_SPACE, SDL_SCANCODE_SPACE);
    bool idle = throttle == 0.0f && steer == 0.0f;
    gr_world_set_input(world, "throttle", throttle, NULL);
    gr_world_set_input(world, "steer", steer, NULL);
    gr_world_set_input(world, "brake", brake, NULL);
    gr_world_set_input(world, "fire", held(SDL_SCANCODE_RETURN, SDL_SCANCODE_KP_ENTER), NULL);
    player->steering |= !idle || brake > 0.0f;
    if (player->vehicle && player->steering) {
        const float idle_brake = 0.5f;
        float power = 1.0f - brake;
        brake = gr_max(brake, idle ? idle_brake : 0.0f);
        gr_drive drive = {power * gr_clamp(throttle + steer, -1, 1),
                          power * gr_clamp(throttle - steer, -1, 1), brake, brake};
        gr_entity_drive(world, gr_world_find(world, player->vehicle), drive, NULL);
    }
    const gr_scene *before = gr_world_scene(world);
    if (!cli_stage_step(&player->stage)) {
        player->paused = true;
        cli_editor_say(&player->editor, "the run has ended; R starts it again, and Backspace rewinds");
    } else if (gr_world_scene(world_of(player)) != before) {
        cli_player_enter_scene(player);
    }
}

void cli_player_rewind(cli_player *player) {
    if (cli_stage_rewind(&player->stage)) {
        return;
    }
    const gr_error *problem = &player->stage.production->history.problem;
    player->rewinding = false;
    cli_editor_say(&player->editor, "rewound to %.2f s, and can go no further%s%s",
                   gr_world_time(world_of(player)), problem->status == GR_OK ? "" : ": ",
                   problem->status == GR_OK ? "" : problem->message);
}

static void stop_rewinding(cli_player *player) {
    if (player->rewinding) {
        player->rewinding = false;
        cli_editor_say(&player->editor, "rewound to %.2f s", gr_world_time(world_of(player)));
    }
}

static void carry_out(cli_player *player, cli_question question) {
    player->question = CLI_ASKS_NOTHING;
    player->done = question == CLI_ASKS_TO_QUIT;
    if (question == CLI_ASKS_TO_REVERT && cli_editor_revert(&player->editor)) {
        cli_editor_say(&player->editor, "reloaded %s", player->stage.path);
    }
}

static void ask(cli_player *player, cli_question question) {
    if (cli_editor_is_dirty(&player->editor)) {
        player->question = question;
        cli_editor_say(&player->editor,
                       "there are unsaved edits: S saves them, Y drops them, any other key goes back");
    } else {
        carry_out(player, question);
    }
}

static void answer(cli_player *player, SDL_Keycode key) {
    if (key == SDLK_y || (key == SDLK_s && cli_editor_save(&player->editor))) {
        carry_out(player, player->question);
    } else if (key != SDLK_LCTRL && key != SDLK_RCTRL) {
        player->question = CLI_ASKS_NOTHING;
    }
}

// Editing shows the scene as its file has it, before any step.
static void toggle_editing(cli_player *player) {
    if (player->editor.texts.count == 0) {
        cli_editor_say(&player->editor, "only a scene file can be edited");
        return;
    }
    player->editing = !player->editing;
    player->editor.dragging = false;
    player->following = !player->editing && player->vehicle;
    cli_stage_restart(&player->stage, 0);
    cli_editor_say(&player->editor, player->editing ? "editing" : "playing");
}

static void press_editing_key(cli_player *player, SDL_Keycode key, bool shifted) {
    const float turn = 15.0f * GR_DEGREE;
    const float growth = 1.25f;
    cli_editor *editor = &player->editor;
    switch (key) {
    case SDLK_g:
        editor->plane = (cli_drag_plane)((editor->plane + 1) % CLI_PLANE_COUNT);
        editor->dragging = false;
        break;
    case SDLK_LEFTBRACKET:
    case SDLK_RIGHTBRACKET:
        cli_editor_turn(editor, key == SDLK_LEFTBRACKET ? turn : -turn);
        break;
    case SDLK_MINUS:
    case SDLK_EQUALS:
    case SDLK_PLUS:
        cli_editor_scale(editor, key == SDLK_MINUS ? 1.0f / growth : growth);
        break;
    case SDLK_a:
        cli_editor_add(editor, player->orbit.target);
        break;
    case SDLK_TAB:
        cli_editor_choose(editor, shifted ? -1 : 1);
        break;
    case SDLK_END:
        cli_editor_drop(editor);
        break;
    case SDLK_d:
        cli_editor_duplicate(editor);
        break;
    case SDLK_DELETE:
    case SDLK_BACKSPACE:
        cli_editor_delete(editor);
        break;
    case SDLK_l:
        editor->locked = !editor->locked && editor->selected;
        cli_editor_say(editor, editor->locked ? "locked" : "unlocked");
        break;
    case SDLK_f:
        cli_orbit_frame(&player->orbit, world_of(player), cli_editor_selection(editor), player->frame);
        break;
    default:
        break;
    }
}

static void press_driving_key(cli_player *player, SDL_Keycode key) {
    switch (key) {
    case SDLK_p:
        player->paused = !player->paused;
        break;
    case SDLK_n:
        player->paused = true;
        cli_player_step(player);
        break;
    case SDLK_BACKSPACE:
        player->rewinding = true;
        cli_player_rewind(player);
        break;
    case SDLK_r:
        cli_stage_restart(&player->stage, 0);
        player->steering = false;
        cli_editor_say(&player->editor, "reset");
        break;
    case SDLK_TAB:
        choose_vehicle(player);
        break;
    case SDLK_f:
        player->following = !player->following && player->vehicle;
        break;
    default:
        break;
    }
}

static void press_control_key(cli_player *player, SDL_Keycode key) {
    if (key == SDLK_s) {
        cli_editor_save(&player->editor);
    } else if (key == SDLK_z) {
        cli_editor_undo(&player->editor);
    } else if (key == SDLK_r) {
        ask(player, CLI_ASKS_TO_REVERT);
    }
}

static void press_key(cli_player *player, SDL_Keysym key) {
    if (player->question != CLI_ASKS_NOTHING) {
        answer(player, key.sym);
    } else if (key.mod & KMOD_CTRL) {
        press_control_key(player, key.sym);
    } else if (key.sym == SDLK_ESCAPE) {
        ask(player, CLI_ASKS_TO_QUIT);
    } else if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_8) {
        player->frame.overlays ^= 1u << (key.scancode - SDL_SCANCODE_1);
    } else if (key.sym == SDLK_h) {
        player->hides_keys = !player->hides_keys;
    } else if (key.sym == SDLK_e) {
        toggle_editing(player);
    } else if (key.sym == SDLK_c) {
        cli_stage_restart(&player->stage, 1);
        cli_player_enter_scene(player);
        cli_editor_say(&player->editor, "scene %s", gr_world_scene(world_of(player))->name);
    } else if (player->editing) {
        press_editing_key(player, key.sym, key.mod & KMOD_SHIFT);
    } else {
        press_driving_key(player, key.sym);
    }
}

static void click(cli_player *player, int x, int y) {
    gr_pick pick = {0};
    cli_player_catch_up(player);
    gr_render_pick(player->renderer, world_of(player), &player->frame, (uint32_t)x, (uint32_t)y, &pick, NULL);
    player->pressed = gr_v2((float)x, (float)y);
    cli_editor_press(&player->editor, pick.entity, &player->frame, player->pressed);
}

static void move_mouse(cli_player *player, const SDL_MouseMotionEvent *motion) {
    const float shaky_pixels = 3.0f;
    gr_vec2 pixel = gr_v2((float)motion->x, (float)motion->y);
    if (motion->state & SDL_BUTTON_LMASK && player->editing) {
        if (player->editor.dragged || gr_distance2(pixel, player->pressed) > shaky_pixels) {
            cli_editor_drag(&player->editor, &player->frame, pixel);
        }
    } else if (motion->state & (SDL_BUTTON_LMASK | SDL_BUTTON_RMASK)) {
        cli_orbit_turn(&player->orbit, (float)motion->xrel, (float)motion->yrel);
    } else if (motion->state & SDL_BUTTON_MMASK) {
        player->following = false;
        cli_orbit_pan(&player->orbit, &player->frame, (float)motion->xrel, (float)motion->yrel);
    }
}

void cli_player_handle(cli_player *player, const SDL_Event *event) {
    bool is_left = (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) &&
                   event->button.button == SDL_BUTTON_LEFT;
    if (event->type == SDL_QUIT) {
        ask(player, CLI_ASKS_TO_QUIT);
    } else if (event->type == SDL_KEYDOWN && (!event->key.repeat || event->key.keysym.sym == SDLK_n)) {
        press_key(player, event->key.keysym);
    } else if (event->type == SDL_KEYUP && event->key.keysym.sym == SDLK_BACKSPACE) {
        stop_rewinding(player);
    } else if (event->type == SDL_MOUSEMOTION) {
        move_mouse(player, &event->motion);
    } else if (event->type == SDL_MOUSEWHEEL) {
        cli_orbit_zoom(&player->orbit, (float)event->wheel.y);
    } else if (is_left && player->editing && event->type == SDL_MOUSEBUTTONDOWN) {
        click(player, event->button.x, event->button.y);
    } else if (is_left && player->editing) {
        cli_editor_release(&player->editor);
    }
}
