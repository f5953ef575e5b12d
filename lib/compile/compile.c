// Runs a model's stages. Each is a file in this folder and a row of the table.
#include "compile/stages.h"

typedef struct stage {
    const char *name;
    gr_stage_function *run;
    bool
        independent; // the next stage can run even if this one fails, so one run reports the mistakes of both
} stage;

static const stage stages[] = {
    {"import", gr_import_source, false},    {"proxies", gr_separate_proxies, false},
    {"rig", gr_rig_vehicle, false},         {"flaws", gr_find_flaws, false},
    {"levels", gr_add_levels, true},        {"nodes", gr_edit_nodes, true},
    {"joints", gr_add_joints, true},        {"materials", gr_finish_materials, false},
    {"snap", gr_snap_meshes, false},        {"bounds", gr_add_bounds, false},
    {"colliders", gr_add_colliders, false},
};

// From the first stage through `last`, or through all if that is NULL.
static bool run_stages(gr_compilation *job, gr_stage_function *last) {
    bool ok = true;
    for (const stage *s = stages; s < stages + GR_COUNT(stages); s++) {
        ok = s->run(job) && ok;
        if (s->run == last || (!ok && !s->independent)) {
            break;
        }
    }
    return ok;
}

bool gr_compile_model(gr_arena *arena, gr_files *files, const gr_decoders *decoders,
                      const gr_model_settings *settings, gr_model *model, gr_diagnostics *diagnostics) {
    gr_compilation job = {.arena = arena,
                          .files = files,
                          .decoders = decoders,
                          .diagnostics = diagnostics,
                          .settings = settings};
    if (!run_stages(&job, NULL)) {
        return false;
    }
    *model = job.draft.model;
    model->name = settings->name;
    model->flaws = job.flaws.items;
    model->flaw_count = job.flaws.count;
    model->limits = settings->limits.items;
    model->limit_count = settings->limits.count;
    return true;
}

bool gr_prepare_vehicle(gr_arena *arena, gr_files *files, const gr_decoders *decoders,
                        const gr_model_settings *settings, gr_model *model, gr_rig_findings *findings,
                        gr_diagnostics *diagnostics) {
    gr_compilation job = {.arena = arena,
                          .files = files,
                          .decoders = decoders,
                          .diagnostics = diagnostics,
                          .settings = settings};
    bool ok = run_stages(&job, gr_rig_vehicle);
    *model = job.draft.model;
    *findings = job.findings;
    return ok;
}
