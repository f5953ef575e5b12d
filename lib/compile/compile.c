#include "compile/stages.h"

#include "geometry/bounds/bounds.h"

// Bounds and colliders are made of the geometry as the pack will hold it, so it is rounded first.
static bool add_bounds_and_colliders(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    gr_snap_model(job->arena, model, job->settings->precision);

    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_joined_surface surface = gr_join_parts(scratch, model, GR_ROLES_ALL);
    gr_bounds bounds = gr_make_bounds(job->arena, surface.positions.items, surface.positions.count,
                                      job->settings->hull_vertices);
    model->triangle_count = surface.nodes.count;
    model->aabb = bounds.aabb;
    model->sphere = bounds.sphere;
    model->obb = bounds.obb;
    model->hull = bounds.hull;
    bool ok = gr_add_colliders(job, &surface);
    gr_arena_destroy(scratch);
    return ok;
}

bool gr_compile_model(gr_arena *arena, gr_files *files, const gr_decoders *decoders,
                      const gr_model_settings *settings, gr_model *model, gr_diagnostics *diagnostics) {
    gr_compilation job = {.arena = arena,
                          .files = files,
                          .decoders = decoders,
                          .diagnostics = diagnostics,
                          .settings = settings};
    gr_rig_findings findings = {0};
    if (!gr_prepare_draft(&job) || (settings->vehicle && !gr_rig_vehicle(&job, &findings))) {
        return false;
    }
    gr_find_flaws(&job);
    // These do not depend on each other's success, so one run reports the mistakes of all.
    bool ok = gr_add_levels(&job);
    ok = gr_edit_nodes(&job) && ok;
    ok = gr_add_joints(&job) && ok;
    ok = gr_finish_materials(&job) && ok;
    if (!ok || !add_bounds_and_colliders(&job)) {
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
