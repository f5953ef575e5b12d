// The stage that hands a model to the rigger.
#include "formats/model/stages.h"

#include "formats/model/paint.h"
#include "geometry/mesh_edit.h"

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
