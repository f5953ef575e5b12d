// grouser play: the scene in a window.
#include "cli/mixer.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/window/draw.h"
#include "cli/window/player.h"
#include "cli/window/shot.h"
#include "compile/path.h"

#include <stdio.h>

static const cli_option options[] = {
    {"size", 0, "WxH", "the window's size in pixels (default: 1280x720)"},
    {"scene", 0, "NAME", "the scene to start with (default: the input's first)"},
    {"quality", 0, "PRESET", "low, medium (default) or high"},
    {"edit", 0, NULL, "start in edit mode"},
    {"mute", 0, NULL, "play no sound"},
    {0},
};

static const double WATCH_SECONDS = 0.25;
// A slow machine falls behind rather than take ever more steps a frame.
static const double LONGEST_FRAME = 0.25;
static const double REWIND_SPEED = 2.0;

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext gl;
    gr_renderer *renderer;
} window;

static void close_window(void *object) {
    window *w = object;
    gr_renderer_destroy(w->renderer);
    SDL_GL_DeleteContext(w->gl);
    SDL_DestroyWindow(w->handle);
    SDL_Quit();
}

static bool has_display(void) {
    return SDL_Init(SDL_INIT_VIDEO) == 0 && strcmp(SDL_GetCurrentVideoDriver(), "offscreen") != 0 &&
           strcmp(SDL_GetCurrentVideoDriver(), "dummy") != 0;
}

static window *open_window(cli *context, const gr_frame_def *frame, gr_quality quality) {
    window *w = gr_new(context->arena, window, 1);
    gr_arena_defer(context->arena, close_window, w);
    // Ctrl-C in the terminal ends the program at once; only the window asks about unsaved edits.
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (!has_display()) {
        gr_report_error(&context->diagnostics, gr_in_file(NULL),
                        "there is no display to open a window on; grouser render needs none");
        return NULL;
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    const char *title = gr_arena_format(context->arena, "grouser - %s",
                                        cli_printable(context, gr_path_name(context->operands.items[0])));
    w->handle = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)frame->width,
                                 (int)frame->height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    w->gl = w->handle ? SDL_GL_CreateContext(w->handle) : NULL;
    if (!w->gl) {
        gr_report_error(&context->diagnostics, gr_in_file(NULL), "cannot open an OpenGL 3.3 window: %s",
                        SDL_GetError());
        return NULL;
    }
    SDL_GL_SetSwapInterval(1);
    gr_renderer_def def = gr_default_renderer_def();
    def.quality = quality;
    gr_error error;
    if (gr_renderer_create(&def, &w->renderer, &error) != GR_OK) {
        gr_report_error(&context->diagnostics, gr_in_file(NULL), "%s", error.message);
        return NULL;
    }
    return w;
}

static const char *status_line(gr_arena *arena, const cli_player *player) {
    static const char *const planes[CLI_PLANE_COUNT] = {"XZ", "XY", "YZ"};
    const cli_editor *editor = &player->editor;
    const gr_world *world = cli_stage_world(&player->stage);
    gr_text line = {.arena = arena};
    gr_text_format(&line, "%s%s   %s", gr_path_name(player->stage.path),
                   cli_editor_is_dirty(editor) ? " (unsaved)" : "", gr_world_scene(world)->name);
    if (player->editing) {
        gr_text_format(&line, "   editing in %s   %s%s", planes[editor->plane],
                       editor->selected ? editor->selected : "", editor->locked ? " (locked)" : "");
    } else {
        gr_text_format(&line, "   %.2f s%s   %s", gr_world_time(world), player->paused ? " (paused)" : "",
                       player->vehicle ? player->vehicle : "");
    }
    if (editor->message.size && player->question == CLI_ASKS_NOTHING) {
        gr_text_format(&line, "\n%s", editor->message.data);
    }
    return line.data;
}

static gr_status draw(cli_player *player, const window *w, gr_error *error) {
    gr_world *world = cli_stage_world(&player->stage);
    gr_frame_def *frame = &player->frame;
    int width;
    int height;
    SDL_GL_GetDrawableSize(w->handle, &width, &height);
    frame->width = (uint32_t)GR_MAX(width, 1);
    frame->height = (uint32_t)GR_MAX(height, 1);
    frame->selected = player->editing ? cli_editor_selection(&player->editor) : gr_no_entity();
    cli_orbit_aim(&player->orbit, world, frame);
    gr_world_set_viewer(world, frame->eye.position, NULL);
    cli_player_catch_up(player);
    GR_TRY(gr_render_frame(w->renderer, world, frame, error));

    gr_arena *scratch = gr_arena_scratch(player->stage.context->arena);
    const char *alert =
        player->question != CLI_ASKS_NOTHING ? player->editor.message.data : player->stage.problem;
    cli_draw_hud(scratch, w->renderer, frame,
                 (cli_hud){status_line(scratch, player), cli_player_keys(player), alert});
    gr_arena_destroy(scratch);
    SDL_GL_SwapWindow(w->handle);
    return GR_OK;
}

typedef struct speakers {
    cli_mixer *mixer; // NULL without a sound card
    bool settled;     // it has been asked for, or will not be
    uint32_t loads;   // of the stage, when the mixer last forgot
} speakers;

// The sound card is left alone until a scene has sounds.
static void sound_out(cli_player *player, speakers *s) {
    const gr_world *world = cli_stage_world(&player->stage);
    if (!s->settled && cli_has_sounds(gr_world_assets(world))) {
        s->settled = true;
        s->mixer = cli_open_mixer(player->stage.context->arena, CLI_TO_SOUND_CARD);
        if (!s->mixer) {
            cli_editor_say(&player->editor, "there is no sound card, so it plays in silence");
        }
    }
    if (!s->mixer) {
        return;
    }
    if (s->loads != player->stage.loads) {
        s->loads = player->stage.loads;
        cli_forget_sounds(s->mixer);
    }
    gr_voice voices[GR_MAX_VOICES];
    bool runs = !player->paused && !player->editing && !player->rewinding;
    cli_mix_voices(s->mixer, voices, runs ? gr_listen(world, player->frame.eye, voices) : 0);
}

static void reload_if_changed(cli_player *player) {
    if (cli_stage_files_changed(&player->stage)) {
        bool ok = cli_editor_refresh(&player->editor);
        cli_editor_say(&player->editor, "%s",
                       !ok                                    ? "not reloaded; the last good scene stays"
                       : cli_editor_is_dirty(&player->editor) ? "reloaded, keeping the unsaved edits"
                                                              : "reloaded");
    }
}

// Spends the time that has passed on steps, forward or back, and returns what is left over.
static double advance(cli_player *player, double owed) {
    const double step = (double)CLI_STEP_SECONDS;
    const double rewind = step * CLI_HISTORY_INTERVAL / REWIND_SPEED;
    while (player->rewinding && owed >= rewind) {
        cli_player_rewind(player);
        owed -= rewind;
    }
    while (!player->rewinding && !player->paused && !player->editing && owed >= step) {
        cli_player_step(player);
        owed -= step;
    }
    bool is_still = !player->rewinding && (player->paused || player->editing);
    player->frame.blend = is_still || player->rewinding ? 1.0f : (float)(owed / step);
    return is_still ? 0.0 : owed;
}

static gr_status play(cli_player *player, const window *w, gr_error *error) {
    double last = cli_clock();
    double watched = last;
    double owed = 0.0;
    speakers sound = {.settled = cli_flag(player->stage.context, "mute")};
    for (bool first = true; !player->done; first = false) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            cli_player_handle(player, &event);
        }
        double now = cli_clock();
        double seconds = GR_MIN(now - last, LONGEST_FRAME);
        last = now;
        if (now - watched > WATCH_SECONDS) {
            reload_if_changed(player);
            watched = now;
        }
        owed = advance(player, owed + seconds);
        if (player->following) {
            cli_orbit_follow(&player->orbit, cli_stage_world(&player->stage),
                             gr_world_find(cli_stage_world(&player->stage), player->vehicle),
                             player->frame.blend, (float)seconds);
        }
        GR_TRY(draw(player, w, error));
        if (first) {
            cli_editor_say(&player->editor, "%s %s", player->editing ? "editing" : "playing",
                           player->stage.path);
        }
        sound_out(player, &sound);
        // Where the driver does not wait for the display.
        SDL_Delay((Uint32)GR_MAX(1000.0 * (0.5 * (double)CLI_STEP_SECONDS - (cli_clock() - now)), 0.0));
    }
    return GR_OK;
}

static void say_where_vehicle_is(cli_player *player) {
    const gr_world *world = cli_stage_world(&player->stage);
    gr_entity_view view;
    if (player->vehicle && !player->editing &&
        gr_entity_inspect(world, gr_world_find(world, player->vehicle), &view)) {
        gr_vec3 at = view.transform.position;
        cli_editor_say(&player->editor, "%s ended at %.2f, %.2f, %.2f", view.name, (double)at.x, (double)at.y,
                       (double)at.z);
    }
}

static cli_exit run(cli *context) {
    cli_player *player = gr_new(context->arena, cli_player, 1);
    player->stage = (cli_stage){
        .context = context, .path = context->operands.items[0], .scene = cli_text(context, "scene")};
    player->editor = (cli_editor){.stage = &player->stage, .message.arena = context->arena};
    player->frame = gr_default_frame_def();
    player->frame.camera.field_of_view = CLI_FIELD_OF_VIEW;
    cli_read_size(context, &player->frame);
    gr_quality quality = (gr_quality)cli_choice(context, "quality", GR_QUALITY_MEDIUM, cli_quality_names);
    player->stage.effects = gr_default_effects_def();
    player->stage.effects.quality = quality;
    if (context->misused) {
        return CLI_USAGE;
    }
    if (!cli_editor_revert(&player->editor)) {
        return CLI_REFUSED;
    }
    player->editing = cli_flag(context, "edit");
    if (player->editing && player->editor.texts.count == 0) {
        return cli_misuse(context, "--edit needs a scene file");
    }
    const window *w = open_window(context, &player->frame, quality);
    if (!w) {
        return CLI_REFUSED;
    }
    player->renderer = w->renderer;
    cli_player_enter_scene(player);
    gr_error error;
    if (play(player, w, &error) != GR_OK) {
        gr_report_error(&context->diagnostics, gr_in_file(player->stage.path), "%s", error.message);
        return CLI_REFUSED;
    }
    say_where_vehicle_is(player);
    return CLI_DONE;
}

const cli_command cli_play_command = {
    .name = "play",
    .summary = "drive and edit a scene in a window",
    .usage = "INPUT [OPTIONS]",
    .about =
        "Runs the scene in a window, and reloads it when its files change. The keys are shown on screen.\n"
        "A bare vehicle starts on the proving ground.",
    .options = options,
    .compiles = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
