#include "cli/window/stage.h"

#include "cli/output.h"

struct cli_watched_file {
    const char *path;
    gr_disk_entry stamp;
};

static void watch(cli_stage *stage, const char *path) {
    gr_push(stage->attempt, &stage->watched,
            (struct cli_watched_file){gr_arena_string(stage->attempt, path), cli_inspect(path)});
}

bool cli_stage_files_changed(cli_stage *stage) {
    bool changed = false;
    for (uint32_t i = 0; i < stage->watched.count; i++) {
        struct cli_watched_file *file = &stage->watched.items[i];
        gr_disk_entry now = cli_inspect(file->path);
        changed |= now.modified != file->stamp.modified || now.size != file->stamp.size ||
                   now.inode != file->stamp.inode;
        file->stamp = now;
    }
    return changed;
}

// Prints what is new, and keeps the first error of it for the screen.
static void take_diagnostics(cli_stage *stage, cli *from) {
    for (uint32_t i = from->diagnostics.list.count; i-- > from->printed_diagnostics;) {
        const gr_diagnostic *item = &from->diagnostics.list.items[i];
        if (item->severity == GR_SEVERITY_ERROR) {
            stage->problem = gr_arena_string(stage->attempt, cli_describe(from, item));
        }
    }
    cli_flush_diagnostics(from);
}

static const gr_scene *choose_scene(cli_production *production, const char *name) {
    const gr_assets *assets = &production->input->assets;
    const gr_rig *rig = assets->scene_count == 0 && assets->model_count > 0 ? assets->models[0].rig : NULL;
    if (rig && rig->track_count > 1 && !name) {
        return cli_course_scene(&production->context, production->input);
    }
    return cli_input_scene(&production->context, production->input, name, true);
}

static bool produce(const cli_stage *stage, cli_production *production, gr_bytes text) {
    cli *context = &production->context;
    const char *path = stage->path;
    production->input = text.data ? cli_compile_text(context, path, text)
                                  : cli_compile_inputs(context, (gr_strings){&path, 1, 1}, CLI_AS_EITHER);
    if (!cli_open_input(context, production->input, GR_LOAD_ALL, context->arena)) {
        return false;
    }
    const gr_scene *scene = choose_scene(production, stage->scene);
    production->session = (cli_session){
        .context = context, .path = path, .assets = &production->input->assets, .effects = &stage->effects};
    gr_arena_defer(context->arena, cli_session_stop, &production->session);
    gr_arena_defer(context->arena, cli_history_clear, &production->history);
    return scene && cli_session_start(&production->session, scene);
}

bool cli_stage_load(cli_stage *stage, gr_bytes text) {
    gr_arena *arena = gr_arena_scratch(stage->context->arena);
    cli_production *production = gr_new(arena, cli_production, 1);
    cli *context = &production->context;
    *context = (cli){.arena = arena,
                     .command = stage->context->command,
                     .diagnostics.arena = arena,
                     .files = gr_files_like(&stage->context->files, arena),
                     .build = stage->context->build};
    gr_arena_destroy(stage->attempt);
    stage->attempt = gr_arena_scratch(stage->context->arena);
    stage->problem = NULL;
    memset(&stage->watched, 0, sizeof stage->watched);
    watch(stage, stage->path);

    bool ok = produce(stage, production, text);
    for (uint32_t i = 0; i < context->files.uses.count; i++) {
        watch(stage, context->files.uses.items[i].path);
    }
    take_diagnostics(stage, context);
    if (ok) {
        GR_SWAP(cli_production *, stage->production, production);
        stage->loads++;
    }
    gr_arena_destroy(production ? production->context.arena : NULL);
    return ok;
}

static void note_scene(cli_stage *stage) {
    const char *name = gr_world_scene(cli_stage_world(stage))->name;
    if (stage->production->input->assets.scene_count > 0 &&
        (!stage->scene || strcmp(stage->scene, name) != 0)) {
        stage->scene = gr_arena_string(stage->context->arena, name);
    }
}

void cli_stage_restart(cli_stage *stage, uint32_t step) {
    cli_production *production = stage->production;
    const gr_assets *assets = &production->input->assets;
    const gr_scene *scene = gr_world_scene(production->session.world);
    if (assets->scene_count > 0) {
        scene = &assets->scenes[((uint32_t)(scene - assets->scenes) + step) % assets->scene_count];
    }
    production->session.finished = false;
    cli_session_start(&production->session, scene);
    take_diagnostics(stage, &production->context);
    note_scene(stage);
}

bool cli_stage_step(cli_stage *stage) {
    cli_production *production = stage->production;
    if (production->session.finished) {
        return false;
    }
    cli_history_record(&production->history, production->session.world);
    production->session.finished |= !cli_session_step(&production->session);
    take_diagnostics(stage, &production->context);
    note_scene(stage);
    return !production->session.finished;
}

bool cli_stage_rewind(cli_stage *stage) {
    cli_production *production = stage->production;
    bool rewound = cli_history_rewind(&production->history, &production->session);
    take_diagnostics(stage, &production->context);
    return rewound;
}
