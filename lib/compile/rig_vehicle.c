// The stage that hands a model to the rigger.
#include "compile/stages.h"

#include "geometry/bounds/bounds.h"
#include "geometry/mesh/mesh_edit.h"
#include "rig/reorient.h"

// A vehicle's own collider or distant level may stand out from it by this share of its size.
static const float LOOSEST_FIT = 0.25f;

// The connected pieces of a mesh that lie on the vehicle.
static gr_mesh pieces_on(gr_arena *arena, const gr_mesh *mesh, gr_aabb vehicle) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_joined_surface surface = {.arena = scratch};
    gr_add_to_surface(&surface, mesh, gr_transform_identity(), 0);
    uint32_t *labels = gr_new(scratch, uint32_t, mesh->triangle_count);
    uint32_t count =
        gr_label_surface_pieces(scratch, &surface, gr_number_surface_places(scratch, &surface), labels);
    gr_aabb *boxes = gr_new(scratch, gr_aabb, count);
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = gr_aabb_empty();
    }
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        boxes[labels[i / 3]] = gr_aabb_add(boxes[labels[i / 3]], mesh->positions[mesh->indices[i]]);
    }
    float size = gr_largest(gr_aabb_size(vehicle));
    GR_ARRAY(uint32_t) indices = {0};
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        gr_aabb box = boxes[labels[i / 3]];
        gr_aabb core = gr_aabb_around(gr_aabb_center(box), gr_scale(gr_aabb_size(box), LOOSEST_FIT));
        if (gr_aabb_overlaps(vehicle, core) &&
            gr_aabb_contains(gr_aabb_grow(vehicle, LOOSEST_FIT * size), box)) {
            gr_push(scratch, &indices, mesh->indices[i]);
        }
    }
    gr_mesh kept = gr_mesh_of_triangles(arena, mesh, indices.items, indices.count / 3);
    gr_arena_destroy(scratch);
    return kept;
}

// What lies off the picked vehicle, of colliders and levels, belongs to the other things in its file.
static void trim_proxies(gr_compilation *job) {
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_joined_surface surface = gr_join_parts(scratch, &job->draft.model, GR_ROLES_ALL);
    gr_aabb vehicle = gr_bounding_aabb(surface.positions.items, surface.positions.count);
    gr_arena_destroy(scratch);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < job->proxies.count; i++) {
        gr_proxy proxy = job->proxies.items[i];
        proxy.mesh = pieces_on(job->arena, &proxy.mesh, vehicle);
        if (proxy.mesh.triangle_count > 0) {
            job->proxies.items[kept++] = proxy;
        }
    }
    job->proxies.count = kept;
}

static bool rig_draft(gr_compilation *job, gr_rig_findings *findings) {
    const gr_model_settings *settings = job->settings;
    gr_model *model = &job->draft.model;
    gr_draft link = {0};
    if (settings->vehicle->link_source &&
        !gr_import_like_source(job, settings->vehicle->link_source, &link)) {
        return false;
    }
    gr_adopt_recipes(job, &link);
    gr_keep_source(job);
    job->paint = gr_paint_of_draft(job);
    gr_rig_request request = {.hints = settings->vehicle,
                              .link = settings->vehicle->link_source ? &link.model : NULL,
                              .paint = job->paint,
                              .location = settings->location,
                              .up_is_given = settings->up != GR_AXIS_UNSET,
                              .align = settings->align,
                              .may_be_prop = settings->may_be_prop};
    gr_rig_outcome outcome = gr_rig_model(job->arena, model, &request, findings, job->diagnostics);
    if (outcome == GR_RIGGED) {
        job->correction = findings->correction;
        for (uint32_t i = 0; i < job->proxies.count; i++) {
            gr_move_mesh(&job->proxies.items[i].mesh, job->correction);
        }
        if (settings->vehicle->select.count || settings->vehicle->around.count ||
            settings->vehicle->omit.count) {
            trim_proxies(job);
        }
    }
    return outcome != GR_RIG_REFUSED;
}

// Starts over with the up axis that was found, so that the result has the same bits as if it had been given.
static bool rig_upright(gr_compilation *job, gr_rig_findings *findings) {
    gr_rig_findings lying = *findings;
    gr_model_settings *settings = gr_copy(job->arena, gr_model_settings, job->settings, 1);
    settings->up = gr_axis_along(lying.up);
    settings->vehicle = gr_turn_hints(job->arena, settings->vehicle, gr_turn_up(lying.up));
    *job = (gr_compilation){.arena = job->arena,
                            .files = job->files,
                            .decoders = job->decoders,
                            .diagnostics = job->diagnostics,
                            .settings = settings};
    gr_diagnostics said = *job->diagnostics;
    if (!gr_import_source(job) || !gr_separate_proxies(job) || !rig_draft(job, findings)) {
        return false;
    }
    // Every warning has come a second time.
    job->diagnostics->list.count = said.list.count;
    job->diagnostics->warnings = said.warnings;
    findings->up = lying.up;
    findings->up_reason = lying.up_reason;
    return true;
}

bool gr_rig_vehicle(gr_compilation *job) {
    gr_rig_findings findings = {0};
    bool ok = !job->settings->vehicle ||
              (rig_draft(job, &findings) &&
               (!job->draft.model.rig || findings.up.y == 1.0f || rig_upright(job, &findings)));
    job->findings = findings;
    return ok;
}
