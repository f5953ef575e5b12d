#include "cli/session.h"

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

// Every world of a session has the same systems.
static void add_times(cli_profile *profile, const gr_world *world) {
    gr_system_time time;
    for (uint32_t i = 0; i < CLI_PROFILE_ROWS && gr_world_profile(world, i, &time); i++) {
        profile->rows[i].name = time.name;
        profile->rows[i].seconds += time.seconds;
        profile->count = i + 1;
    }
}

bool cli_session_step(cli_session *session) {
    gr_error error;
    gr_status status = gr_world_step(session->world, CLI_STEP_SECONDS, &error);
    session->steps++;
    if (session->profile) {
        add_times(session->profile, session->world);
    }
    gr_script_requests requests = requests_of(session);
    session->finished = requests.finish;
    session->message = requests.finish ? requests.message : "";
    if (requests.failed) {
        return report_script(session, &requests);
    }
    if (status != GR_OK) {
        return report(session, &error);
    }
    return requests.finish || !requests.scene || enter_scene(session, requests.scene, requests.data);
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
