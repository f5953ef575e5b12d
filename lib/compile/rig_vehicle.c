// The stage that hands a model to the rigger.
#include "compile/stages.h"

#include "check/check.h"
#include "compile/path.h"
#include "geometry/bounds/bounds.h"
#include "geometry/mesh/mesh_edit.h"

// A vehicle's own collider or distant level may stand out from it by this share of its size.
static const float LOOSEST_FIT = 0.25f;

enum { TRIAL_TEXTURE_SIZE = 4 };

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

static gr_rig_review review(void *user, const gr_model *rigged, gr_transform correction) {
    gr_inspection seen = gr_inspect_candidate(user, rigged, correction);
    return (gr_rig_review){seen.sound, seen.failed, seen.blame,
                           seen.doubts.count > 0 ? seen.doubts.items[0] : NULL};
}

static void narrow(void *user, const gr_soup *soup) { gr_narrow_source(user, soup); }

// Compiles and checks the model as the user would, once the line was in a rig file. It must still look
// like its source.
static bool passes(void *user, const gr_rig_hints *hints) {
    const gr_compilation *job = user;
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_model_settings settings = *job->settings;
    settings.vehicle = gr_copy(scratch, gr_rig_hints, hints, 1);
    settings.textures.max_size = TRIAL_TEXTURE_SIZE;
    gr_diagnostics unheard = {.arena = scratch};
    gr_verdict verdict = {.arena = scratch};
    gr_model model;
    bool ok = gr_compile_model(scratch, job->files, job->decoders, &settings, &model, &unheard) &&
              model.rig && gr_check_model(&verdict, &model, NULL) == GR_OK;
    for (uint32_t i = 0; i < verdict.results.count; i++) {
        const gr_check_result *result = &verdict.results.items[i];
        ok &=
            result->outcome != GR_FAIL && (result->check != GR_CHECK_LIKENESS || result->outcome != GR_WARN);
    }
    gr_arena_destroy(scratch);
    return ok;
}

// Of the files whose front is plain, most face +Z. Those that lie along X face -X, except for Collada, which
// is mostly robots.
static gr_vec3 habit_of(const char *source) {
    return gr_v3(gr_path_has_extension(source, ".dae") ? 1.0f : -1.0f, 0.0f, 1.0f);
}

bool gr_rig_vehicle(gr_compilation *job) {
    const gr_model_settings *settings = job->settings;
    gr_model *model = &job->draft.model;
    gr_rig_findings *findings = &job->findings;
    gr_draft link = {0};
    if (!settings->vehicle) {
        return true;
    }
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
                              .may_be_prop = settings->may_be_prop,
                              .habit = habit_of(settings->source),
                              .judge = {review, passes, narrow, job}};
    gr_rig_outcome outcome = gr_rig_model(job->arena, model, &request, findings, job->diagnostics);
    if (outcome == GR_RIGGED) {
        job->correction = findings->correction;
        for (uint32_t i = 0; i < job->proxies.count; i++) {
            gr_move_mesh(&job->proxies.items[i].mesh, job->correction);
        }
        if (settings->vehicle->select.count || settings->vehicle->around.count ||
            settings->vehicle->omit.count || findings->left_floor) {
            trim_proxies(job);
        }
    }
    return outcome != GR_RIG_REFUSED;
}
