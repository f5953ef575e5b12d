// Runs a model's stages. Each is a file in this folder and a row of the table.
#include "compile/stages.h"

enum {
    INDEPENDENT = 1, // the next stage can run even if this one fails, so one run reports the mistakes of both
    PACK_ONLY = 2,   // a look at the rig does not need it
};

typedef struct stage {
    const char *name;
    gr_stage_function *run;
    unsigned traits;
} stage;

static const stage stages[] = {
    {"import", gr_import_source, 0},
    {"proxies", gr_separate_proxies, 0},
    {"rig", gr_rig_vehicle, 0},
    {"flaws", gr_find_flaws, PACK_ONLY},
    {"armour file", gr_read_armour, PACK_ONLY},
    {"turret", gr_group_joints, 0},
    {"levels", gr_add_levels, INDEPENDENT | PACK_ONLY},
    {"skeleton", gr_settle_skeleton, INDEPENDENT | PACK_ONLY},
    {"nodes", gr_edit_nodes, INDEPENDENT},
    {"joints", gr_add_joints, INDEPENDENT},
    {"inspect", gr_inspect_model, INDEPENDENT},
    {"armour", gr_add_armour, PACK_ONLY},
    {"plant", gr_make_plant, PACK_ONLY},
    {"materials", gr_finish_materials, PACK_ONLY},
    {"billboard", gr_add_billboard, PACK_ONLY},
    {"snap", gr_snap_meshes, PACK_ONLY},
    {"bones", gr_finish_skeleton, PACK_ONLY},
    {"bounds", gr_add_bounds, PACK_ONLY},
    {"colliders", gr_add_colliders, PACK_ONLY},
    {"part maps", gr_add_part_maps, PACK_ONLY},
};

// Runs all the stages but those with a trait.
static bool run_stages(gr_compilation *job, unsigned skipped, gr_model *model) {
    uint32_t accepted = job->diagnostics->accepted;
    job->diagnostics->accepted = job->settings->accepted;
    bool ok = true;
    for (const stage *s = stages; s < stages + GR_COUNT(stages); s++) {
        if (s->traits & skipped) {
            continue;
        }
        ok = s->run(job) && ok;
        gr_end_stage(job->files, s->name);
        if (!ok && !(s->traits & INDEPENDENT)) {
            break;
        }
    }
    job->diagnostics->accepted = accepted;
    *model = job->draft.model;
    model->name = job->settings->name;
    model->flaws = job->flaws.items;
    model->flaw_count = job->flaws.count;
    model->limits = job->settings->limits.items;
    model->limit_count = job->settings->limits.count;
    return ok;
}

bool gr_compile_model(gr_arena *arena, gr_files *files, const gr_decoders *decoders,
                      const gr_model_settings *settings, gr_model *model, gr_diagnostics *diagnostics) {
    gr_compilation job = {.arena = arena,
                          .files = files,
                          .decoders = decoders,
                          .diagnostics = diagnostics,
                          .settings = settings};
    return run_stages(&job, 0, model);
}

bool gr_prepare_vehicle(gr_arena *arena, gr_files *files, const gr_decoders *decoders,
                        const gr_model_settings *settings, gr_prepared_vehicle *vehicle,
                        gr_diagnostics *diagnostics) {
    gr_compilation job = {.arena = arena,
                          .files = files,
                          .decoders = decoders,
                          .diagnostics = diagnostics,
                          .settings = settings};
    bool ok = run_stages(&job, PACK_ONLY, &vehicle->model);
    vehicle->source = job.source;
    vehicle->findings = job.findings;
    return ok;
}
