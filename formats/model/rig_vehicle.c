// The stage that hands a model to the rigger.
#include "formats/model/stages.h"

#include "formats/model/paint.h"
#include "geometry/bounds.h"
#include "geometry/mesh_edit.h"

// Colliders and levels that do not touch the selected vehicle belong to the other things in its file.
static void drop_foreign_asides(gr_compilation *job) {
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_joined_surface surface = gr_join_parts(scratch, &job->draft.model, GR_ROLES_ALL);
    gr_aabb vehicle = gr_bounding_aabb(surface.positions.items, surface.positions.count);
    gr_arena_destroy(scratch);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < job->asides.count; i++) {
        gr_aside aside = job->asides.items[i];
        if (gr_aabb_overlaps(vehicle, gr_bounding_aabb(aside.mesh.positions, aside.mesh.vertex_count))) {
            job->asides.items[kept++] = aside;
        }
    }
    job->asides.count = kept;
}

bool gr_rig_vehicle(gr_compilation *job, gr_rig_findings *findings) {
    const gr_model_settings *settings = job->settings;
    gr_model *model = &job->draft.model;
    gr_draft link = {0};
    if (settings->vehicle->link_source &&
        !gr_import_like_source(job, settings->vehicle->link_source, &link)) {
        return false;
    }
    gr_adopt_recipes(job, &link);
    gr_arena *pictures = gr_arena_scratch(job->arena);
    gr_rig_request request = {.hints = settings->vehicle,
                              .link = settings->vehicle->link_source ? &link.model : NULL,
                              .paint = gr_paint_of_draft(pictures, job),
                              .location = settings->location,
                              .up_is_given = settings->up != GR_AXIS_UNSET,
                              .align = settings->align,
                              .may_be_prop = settings->may_be_prop};
    gr_rig_outcome outcome = gr_rig_model(job->arena, model, &request, findings, job->diagnostics);
    gr_arena_destroy(pictures);
    if (outcome == GR_RIGGED) {
        job->correction = findings->correction;
        for (uint32_t i = 0; i < job->asides.count; i++) {
            gr_move_mesh(&job->asides.items[i].mesh, job->correction);
        }
        if (settings->vehicle->select.count) {
            drop_foreign_asides(job);
        }
    }
    return outcome != GR_RIG_REFUSED;
}

bool gr_prepare_vehicle(gr_arena *arena, gr_files *files, const gr_model_settings *settings, gr_model *model,
                        gr_rig_findings *findings, gr_diagnostics *diagnostics) {
    gr_compilation job = {.arena = arena, .files = files, .diagnostics = diagnostics, .settings = settings};
    bool ok = gr_prepare_draft(&job) && gr_rig_vehicle(&job, findings);
    *model = job.draft.model;
    return ok;
}
