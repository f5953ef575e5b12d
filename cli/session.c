#include "cli/session.h"

#include <grouser/animation.h>
#include <grouser/script.h>

#include "cli/os/os.h"
#include "cli/output.h"
#include "compile/path.h"

#include <stdio.h>

static bool report(const cli_session *session, const gr_error *error) {
    return gr_report_error(&session->context->diagnostics, gr_in_file(session->path), "%s", error->message);
}

#ifdef GROUSER_SCRIPT

// A script may print for hours, so each line's memory is given back.
static void print_line(void *user, const char *line) {
    cli context = *(cli *)user;
    context.arena = gr_arena_scratch(context.arena);
    fprintf(stderr, "%s\n", cli_printable(&context, line));
    gr_arena_destroy(context.arena);
}

static gr_status attach_scripts(const cli_session *session, gr_world *world, gr_scripts **scripts,
                                gr_error *error) {
    gr_scripts_def def = gr_default_scripts_def();
    def.instructions = session->instructions ? session->instructions : def.instructions;
    def.bytes = session->bytes ? session->bytes : def.bytes;
    def.seed = session->seed;
    def.print = print_line;
    def.user = session->context;
    return gr_scripts_attach(world, &def, scripts, error);
}

static gr_script_requests requests_of(const cli_session *session) {
    return session->scripts ? *gr_scripts_requests(session->scripts) : (gr_script_requests){0};
}

#else

static gr_status attach_scripts(const cli_session *session, gr_world *world, gr_scripts **scripts,
                                gr_error *error) {
    (void)session, (void)world, (void)scripts;
    return gr_fail(error, GR_ERROR_UNSUPPORTED,
                   "the scene has scripts, and this grouser was built without Lua");
}

static gr_script_requests requests_of(const cli_session *session) {
    (void)session;
    return (gr_script_requests){0};
}

#endif

// Starts a scene with `data`, a map or null, laid over its own.
static bool enter_scene(cli_session *session, const gr_scene *scene, gr_value data) {
    gr_world_def def = gr_default_world_def();
    def.without_scripts = session->without_scripts;
    def.without_chains = session->without_chains;
    def.tasks = session->tasks;
    def.clock = session->profile ? cli_clock : NULL;
    bool scripted = false;
    for (uint32_t i = 0; i < session->assets->scene_count; i++) {
        scripted |= session->assets->scenes[i].script_count > 0;
    }
    gr_world *world;
    gr_scripts *scripts = NULL;
    gr_error error;
    gr_status status = gr_world_create(&def, &world, &error);
    if (status == GR_OK && gr_assets_are_animated(session->assets)) {
        status = gr_animation_attach(world, &error);
    }
    status = status == GR_OK ? gr_effects_attach(world, session->effects, &error) : status;
    if (status == GR_OK && scripted && !session->without_scripts) {
        status = attach_scripts(session, world, &scripts, &error);
    }
    status = status == GR_OK ? gr_world_start(world, session->assets, scene, &error) : status;
    for (uint32_t i = 0; i < data.count && status == GR_OK; i++) {
        status = gr_world_set_data(world, gr_no_entity(), data.items[i].key, &data.items[i], &error);
    }
    if (status != GR_OK) {
        gr_world_destroy(world);
        return report(session, &error);
    }
    cli_session_stop(session);
    session->world = world;
    session->scripts = scripts;
    session->finished = false;
    session->message = "";
    return true;
}

bool cli_session_start(cli_session *session, const gr_scene *scene) {
    return enter_scene(session, scene, (gr_value){0});
}

// A script's name is its path from the scene file. A pack has left that folder behind.
static bool report_script(const cli_session *session, const gr_script_requests *requests) {
    gr_arena *arena = session->context->arena;
    const char *path = gr_path_has_extension(session->path, ".gpack")
                           ? requests->script
                           : gr_path_join(arena, gr_path_folder(arena, session->path), requests->script);
    return gr_report_error(&session->context->diagnostics, ((gr_location){path, requests->line, 0}), "%s",
                           requests->message);
}

static void add_time(cli_profile *profile, const char *name, double seconds, bool is_stage) {
    if (profile->count < CLI_PROFILE_ROWS) {
        struct cli_profile_row *row = &profile->rows[profile->count++];
        *row = (struct cli_profile_row){name, row->seconds + seconds, is_stage};
    }
}

// Every world of a session has the same systems.
static void add_times(cli_profile *profile, const gr_world *world) {
    profile->count = 0;
    gr_system_time system;
    for (uint32_t i = 0; gr_world_profile(world, i, &system); i++) {
        add_time(profile, system.name, system.seconds, false);
        gr_stage_time stage;
        bool is_physics = strcmp(system.name, "physics") == 0;
        for (uint32_t j = 0; is_physics && gr_physics_profile(gr_world_physics(world), j, &stage); j++) {
            add_time(profile, stage.name, stage.seconds, true);
        }
    }
}

// Follows a step or a restore, and does what the scripts have asked.
static bool follow_up(cli_session *session, gr_status status, const gr_error *error) {
    gr_script_requests requests = requests_of(session);
    session->finished = requests.finish;
    session->message = requests.finish ? requests.message : "";
    if (requests.failed) {
        return report_script(session, &requests);
    }
    if (status != GR_OK) {
        return report(session, error);
    }
    return requests.finish || !requests.scene || enter_scene(session, requests.scene, requests.data);
}

bool cli_session_step(cli_session *session) {
    gr_error error;
    gr_status status = gr_world_step(session->world, CLI_STEP_SECONDS, &error);
    session->steps++;
    if (session->profile) {
        add_times(session->profile, session->world);
    }
    return follow_up(session, status, &error);
}

// A world counts only its own steps. Those of earlier scenes go with it as two inputs, so that the file is
// still a state that an engine can restore.
static const char *const earlier_steps[2] = {"grouser: earlier steps, low", "grouser: earlier steps, high"};
enum { BITS_IN_AN_INPUT = 24 };

gr_world_state *cli_session_save(const cli_session *session) {
    gr_error error;
    gr_status status = GR_OK;
    uint64_t rest = session->steps - gr_world_steps(session->world);
    for (size_t i = 0; i < GR_COUNT(earlier_steps) && rest > 0 && status == GR_OK;
         i++, rest >>= BITS_IN_AN_INPUT) {
        status = gr_world_set_input(session->world, earlier_steps[i],
                                    (float)(rest % (1u << BITS_IN_AN_INPUT)), &error);
    }
    gr_world_state *state = NULL;
    if (status != GR_OK || gr_world_save(session->world, &state, &error) != GR_OK) {
        report(session, &error);
    }
    return state;
}

bool cli_session_restore(cli_session *session, const gr_world_state *state) {
    gr_error error;
    if (gr_world_restore(session->world, state, &error) != GR_OK) {
        return report(session, &error);
    }
    session->steps = gr_world_steps(session->world);
    for (size_t i = 0; i < GR_COUNT(earlier_steps); i++) {
        float part = gr_clamp(gr_world_input(session->world, earlier_steps[i]), 0.0f, 1u << BITS_IN_AN_INPUT);
        session->steps += (uint64_t)part << BITS_IN_AN_INPUT * i;
    }
    return follow_up(session, GR_OK, &error);
}

bool cli_session_run(cli_session *session, uint32_t steps) {
    for (uint32_t i = 0; i < steps && !session->finished; i++) {
        if (!cli_session_step(session)) {
            return false;
        }
    }
    return true;
}

void cli_session_stop(void *session) {
    cli_session *stopped = session;
    gr_world_destroy(stopped->world);
    stopped->world = NULL;
    stopped->scripts = NULL;
}
