// grouser sim: runs a scene with no display, and says how it ended.
#include "base/text.h"
#include "cli/input.h"
#include "cli/input_feed.h"
#include "cli/options.h"
#include "cli/os/os.h"
#include "cli/output.h"
#include "cli/session.h"
#include "cli/soundtrack.h"
#include "formats/json.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_STEPS = 600, MAX_STEPS = 1000000000, MAX_ROWS = 20, MAX_TRACE_MEGABYTES = 1000 };

static const cli_option options[] = {
    {"steps", 0, "N", "run N steps of 1/60 s, unless a script finishes sooner (default: 600)"},
    {"json", 0, NULL, "print the final state as JSON"},
    {"scene", 0, "NAME", "start in this scene (default: the pack's first)"},
    {"input", 0, "FILE", "feed the scripts' input from a YAML file"},
    {"trace", 0, "FILE", "write each step's state as a line of JSON"},
    {"sound", 0, "FILE", "write what the camera hears, as a WAV file"},
    {"camera", 0, "NAME", "the camera that hears (default: the scene's first)"},
    {"save", 0, "FILE", "write the world's state after the last step"},
    {"restore", 0, "FILE", "start from a saved state; --steps counts from there"},
    {"profile", 0, NULL, "say where the steps' time went, by system"},
    {"seed", 0, "N", "add N to the scene's seed for math.random"},
    {"no-scripts", 0, NULL, "run the scene without its scripts"},
    {"script-instructions", 0, "N", "the most that one callback may run (default: 1000000)"},
    {"script-memory", 0, "MB", "the most that all the scripts may hold (default: 64)"},
    {0},
};

static const cli_file_kind trace_file = {"a trace", {".jsonl"}, "{\"step\":"};

static const cli_file_kind state_file = {"a saved state", {".gstate"}, "GSTATE\r\n"};

typedef struct simulation {
    cli_session session;
    cli_input_feed feed;
    const char *trace_path;
    gr_text trace;
    cli_soundtrack *soundtrack; // or NULL
    const char *save_path;
    uint32_t steps; // that this process has run
    double seconds; // spent in them
    uint64_t hash;
} simulation;

static bool refuse(const cli_session *session, const gr_error *error) {
    return gr_report_error(&session->context->diagnostics, gr_in_file(session->path), "%s", error->message);
}

// Running

static bool add_to_trace(simulation *run) {
    const cli_session *session = &run->session;
    gr_error error = {GR_ERROR_MEMORY, "out of memory"};
    json_t *line = json_pack("{sI so so so}", "step", (json_int_t)session->steps, "time",
                             gr_json_float((float)session->steps / 60.0f), "data",
                             cli_json_store(session->world, gr_no_entity(), &error), "entities",
                             cli_json_entities(session->world, true, &error));
    if (!line) {
        return refuse(session, &error);
    }
    gr_json_append(&run->trace, line, FLT_DECIMAL_DIG);
    gr_text_add(&run->trace, "\n");
    json_decref(line);
    return run->trace.size <= (size_t)MAX_TRACE_MEGABYTES * 1000000 ||
           gr_report_error(&session->context->diagnostics, gr_in_file(run->trace_path),
                           "the trace is past the limit of %d MB; run fewer steps", MAX_TRACE_MEGABYTES);
}

static bool run_steps(simulation *run, uint32_t steps) {
    cli_session *session = &run->session;
    bool ok = true;
    for (; ok && run->steps < steps && !session->finished; run->steps++) {
        if (run->soundtrack) {
            cli_record_step(run->soundtrack);
        }
        ok = cli_feed_input(&run->feed, session);
        double start = cli_clock();
        ok = ok && cli_session_step(session);
        run->seconds += cli_clock() - start;
        ok &= !run->trace_path || add_to_trace(run);
    }
    return ok;
}

// Saved states

static void destroy_state(void *state) { gr_world_state_destroy(state); }

// It is not listed among the files that were read, so --save may replace it.
static const gr_world_state *read_state(cli *context, const char *path) {
    gr_files files = gr_files_like(&context->files, context->arena);
    gr_bytes bytes;
    gr_error error;
    gr_world_state *state = NULL;
    if (gr_read_file(&files, path, context->arena, &bytes, &error) != GR_OK ||
        gr_world_state_read(bytes.data, bytes.size, NULL, &state, &error) != GR_OK) {
        gr_report_error(&context->diagnostics, gr_in_file(path), "%s", error.message);
    }
    gr_arena_defer(context->arena, destroy_state, state);
    return state;
}

static bool write_state(cli *context, const simulation *run) {
    gr_world_state *state = cli_session_save(&run->session);
    if (!state) {
        return false;
    }
    gr_arena_defer(context->arena, destroy_state, state);
    size_t size = gr_world_state_write(state, NULL, 0);
    uint8_t *bytes = gr_new(context->arena, uint8_t, size);
    gr_world_state_write(state, bytes, size);
    return cli_write_file(context, &state_file, run->save_path, bytes, size);
}

// Reporting

static double step_milliseconds(const simulation *run) {
    return run->steps > 0 ? 1e3 * run->seconds / run->steps : 0.0;
}

static double row_milliseconds(const simulation *run, const struct cli_profile_row *row) {
    return 1e3 * row->seconds / run->steps;
}

static json_t *describe_profile(const simulation *run) {
    const cli_profile *profile = run->session.profile;
    json_t *systems = json_array();
    json_t *stages = NULL;
    for (const struct cli_profile_row *row = profile->rows; row < profile->rows + profile->count; row++) {
        json_t *item =
            json_pack("{ss so}", "name", row->name, "ms", gr_json_float((float)row_milliseconds(run, row)));
        json_array_append_new(row->is_stage ? stages : systems, item);
        if (!row->is_stage && row + 1 < profile->rows + profile->count && row[1].is_stage) {
            json_object_set_new(item, "stages", stages = json_array());
        }
    }
    return systems;
}

static void print_profile(const simulation *run) {
    const cli_profile *profile = run->session.profile;
    printf("  %s%-20s %9s %6s%s\n", cli_paint(CLI_BOLD), "system", "ms a step", "share",
           cli_paint(CLI_PLAIN));
    for (const struct cli_profile_row *row = profile->rows; row < profile->rows + profile->count; row++) {
        double milliseconds = row_milliseconds(run, row);
        printf(row->is_stage ? "    %-18s %9.4f %5.1f%%\n" : "  %-20s %9.4f %5.1f%%\n", row->name,
               milliseconds, 100.0 * milliseconds / step_milliseconds(run));
    }
}

static bool print_json(cli *context, const simulation *run) {
    const cli_session *session = &run->session;
    gr_world *world = session->world;
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, run->hash);
    gr_error error = {GR_ERROR_MEMORY, "out of memory"};
    json_t *object = json_pack(
        "{sI ss so sI so sb so so so so}", "steps", (json_int_t)session->steps, "hash", hash, "step_ms",
        gr_json_float((float)step_milliseconds(run)), "awake",
        (json_int_t)gr_physics_awake_count(gr_world_physics(world)), "scene",
        gr_json_text(gr_world_scene(world)->name), "finished", session->finished, "message",
        gr_json_text(session->message), "data", cli_json_store(world, gr_no_entity(), &error), "entities",
        cli_json_entities(world, false, &error), "diagnostics", cli_json_diagnostics(&context->diagnostics));
    if (!object) {
        return refuse(session, &error);
    }
    if (session->profile) {
        json_object_set_new(object, "profile", describe_profile(run));
    }
    cli_print_json(context, object);
    return true;
}

// " key=value" for each item.
static const char *describe_store(cli *context, gr_world *world, gr_entity owner) {
    gr_text text = {.arena = context->arena};
    const gr_value *data;
    gr_world_data(world, owner, &data, NULL);
    for (uint32_t i = 0; i < data->count; i++) {
        char shown[60];
        json_t *value = gr_json_value(&data->items[i]);
        size_t size =
            json_dumpb(value, shown, sizeof shown, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
        json_decref(value);
        bool fits = size <= sizeof shown;
        gr_text_format(&text, " %s=%.*s", data->items[i].key, fits ? (int)size : 3, fits ? shown : "...");
    }
    return cli_printable(context, gr_text_string(&text));
}

static void print_entity(cli *context, gr_world *world, gr_entity entity, const gr_entity_view *view) {
    gr_vec3 at = view->transform.position;
    float speed = gr_length(gr_body_velocity(gr_world_physics(world), view->body));
    const char *motion = gr_arena_format(context->arena, "%.2f m/s", (double)speed);
    printf("  %-16s %9.2f %8.2f %8.2f  %10s%s%s%s\n", cli_printable(context, view->name), (double)at.x,
           (double)at.y, (double)at.z, cli_is_asleep(world, view) ? "asleep" : motion,
           view->state[0] ? " " : "", cli_printable(context, view->state),
           describe_store(context, world, entity));
}

// Scenery is left out: only what can move or has changed its state gets a row.
static void print_summary(cli *context, const simulation *run) {
    const cli_session *session = &run->session;
    gr_world *world = session->world;
    printf("%s: %" PRIu64 " steps (%.2f s) at %.3f ms each; %u awake; hash %016" PRIx64 "\n",
           cli_printable(context, session->path), session->steps, (double)session->steps / 60.0,
           step_milliseconds(run), gr_physics_awake_count(gr_world_physics(world)), run->hash);
    uint32_t rows = 0;
    gr_entity_view view;
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        gr_entity_inspect(world, entity, &view);
        bool switched = view.state[0] && view.state != view.source->forms[view.source->first_form].name;
        if ((!switched && !cli_can_move(world, &view)) || rows++ >= MAX_ROWS) {
            continue;
        }
        if (rows == 1) {
            printf("  %s%-16s %9s %8s %8s%s\n", cli_paint(CLI_BOLD), "entity", "x", "y", "z",
                   cli_paint(CLI_PLAIN));
        }
        print_entity(context, world, entity, &view);
    }
    if (rows > MAX_ROWS) {
        printf("  and %u more; --json lists them all\n", rows - MAX_ROWS);
    }
    const char *data = describe_store(context, world, gr_no_entity());
    if (data[0]) {
        printf("scene data:%s\n", data);
    }
    if (session->finished && context->diagnostics.errors == 0) {
        printf("a script finished the run%s%s\n", session->message[0] ? ": " : "",
               cli_printable(context, session->message));
    }
}

// The state is shown after a failure too, since it helps to find the cause.
static bool conclude(cli *context, simulation *run) {
    if (run->trace_path && !cli_write_file(context, &trace_file, run->trace_path, gr_text_string(&run->trace),
                                           run->trace.size)) {
        return false;
    }
    if (run->soundtrack && !cli_write_soundtrack(run->soundtrack)) {
        return false;
    }
    gr_error error;
    if (gr_world_hash(run->session.world, &run->hash, &error) != GR_OK) {
        return context->diagnostics.errors == 0 && refuse(&run->session, &error);
    }
    if (cli_flag(context, "json")) {
        return print_json(context, run);
    }
    print_summary(context, run);
    if (run->session.profile) {
        print_profile(run);
    }
    return true;
}

static void stop(void *object) {
    cli_session *session = object;
    cli_session_stop(session);
    cli_stop_threads(&session->tasks);
}

static bool has_scripts(const gr_assets *assets) {
    bool any = false;
    for (uint32_t i = 0; i < assets->scene_count; i++) {
        any |= assets->scenes[i].script_count > 0;
    }
    return any;
}

// A state of another pack is left for the restore to refuse, which says why.
static const char *choose_scene(const cli *context, const gr_assets *assets, const gr_world_state *state) {
    const char *asked = cli_text(context, "scene");
    bool fits =
        state && assets->scene_count > 0 && gr_world_state_pack(state, 0).checksum == assets->checksum;
    return !asked && fits ? gr_world_state_summary(state).scene : asked;
}

// The path to write it to, or NULL.
static const char *ask_for_sound(cli *context, uint32_t steps) {
    const char *path = cli_text(context, "sound");
    if (!path && cli_text(context, "camera")) {
        cli_misuse(context, "--camera says where --sound is heard from; add that, or leave it out");
    } else if (path && steps > CLI_MAX_SOUNDTRACK_STEPS) {
        cli_misuse(context, "--sound has a limit of %d steps, which is half an hour; run fewer",
                   CLI_MAX_SOUNDTRACK_STEPS);
    }
    return path;
}

static cli_exit run_sim(cli *context) {
    simulation *run = gr_new(context->arena, simulation, 1);
    cli_session *session = &run->session;
    uint32_t steps = cli_count(context, "steps", DEFAULT_STEPS, 0, MAX_STEPS);
    session->context = context;
    session->path = context->operands.items[0];
    session->seed = cli_count(context, "seed", 0, 0, UINT32_MAX);
    session->without_scripts = cli_flag(context, "no-scripts");
    session->instructions = cli_count(context, "script-instructions", 0, 1000, UINT32_MAX);
    session->bytes = (size_t)cli_count(context, "script-memory", 0, 1, 1000) << 20;
    session->profile = cli_flag(context, "profile") ? gr_new(context->arena, cli_profile, 1) : NULL;
    run->trace_path = cli_text(context, "trace");
    run->trace.arena = context->arena;
    run->save_path = cli_text(context, "save");
    const char *sound_path = ask_for_sound(context, steps);
    const char *state_path = cli_text(context, "restore");
    if (state_path && cli_text(context, "seed")) {
        cli_misuse(context, "a saved state has its own random numbers; leave out --seed");
    }
    if (context->misused) {
        return CLI_USAGE;
    }

    const char *feed_path = cli_text(context, "input");
    bool fed = !feed_path || cli_read_input_feed(context, feed_path, &run->feed);
    const gr_world_state *state = state_path ? read_state(context, state_path) : NULL;
    const cli_input *input = cli_load_input(context, session->path, CLI_AS_PROP,
                                            GR_LOAD_COLLISION | (sound_path ? GR_LOAD_SOUNDS : 0));
    const gr_scene *scene =
        input ? cli_input_scene(context, input, choose_scene(context, &input->assets, state), true) : NULL;
    if (!fed || !scene || (state_path && !state) ||
        (run->save_path && !cli_may_write(context, &state_file, run->save_path)) ||
        (run->trace_path && !cli_may_write(context, &trace_file, run->trace_path))) {
        return CLI_REFUSED;
    }
    if (feed_path && (session->without_scripts || !has_scripts(&input->assets))) {
        gr_report_error(
            &context->diagnostics, gr_in_file(session->path),
            "only scripts read --input, and none will run; add a script, or set an entity's drive");
        return CLI_REFUSED;
    }
    session->assets = &input->assets;
    session->tasks = cli_start_threads(context->build.jobs);
    gr_arena_defer(context->arena, stop, session);
    if (!cli_session_start(session, scene) || (state && !cli_session_restore(session, state))) {
        return CLI_REFUSED;
    }
    run->soundtrack =
        sound_path ? cli_start_soundtrack(session, sound_path, cli_text(context, "camera")) : NULL;
    if (sound_path && !run->soundtrack) {
        return CLI_REFUSED;
    }
    bool ran = run_steps(run, steps) && (!run->save_path || write_state(context, run));
    return conclude(context, run) && ran ? CLI_DONE : CLI_REFUSED;
}

const cli_command cli_sim_command = {
    .name = "sim",
    .summary = "run a scene with no display, and say how it ended",
    .usage = "INPUT [--steps N] [--json]",
    .about = "Runs the scene and its scripts at 60 Hz. A lone model is stood on the ground.\n"
             "The status is 1 if a script fails, so a scene can be a test.",
    .options = options,
    .compiles = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run_sim,
};
