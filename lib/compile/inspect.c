// Holds a rig against its source, while that is at hand, and keeps what is found for `check`.
#include "compile/stages.h"

#include "check/catalog.h"
#include "geometry/mesh/mesh_edit.h"
#include "rig/segment/segment.h"

static gr_model copy_picked(gr_arena *arena, const gr_model *model, const gr_soup *soup) {
    const gr_lod *level = model->lods;
    gr_model copy = *model;
    copy.lods = gr_new(arena, gr_lod, 1);
    copy.lods->parts = gr_new(arena, gr_part, level->part_count);
    copy.meshes = gr_new(arena, gr_mesh, level->part_count);
    copy.mesh_count = 0;
    GR_ARRAY(uint32_t) indices = {0};
    for (uint32_t t = 0; t < soup->triangle_count; t++) {
        gr_part part = level->parts[soup->triangles[t].part];
        const gr_mesh *mesh = &model->meshes[part.mesh];
        for (uint32_t i = 0; i < 3; i++) {
            gr_push(arena, &indices, mesh->indices[3 * (size_t)soup->triangles[t].index + i]);
        }
        if (t + 1 == soup->triangle_count || soup->triangles[t + 1].part != soup->triangles[t].part) {
            part.mesh = copy.mesh_count++;
            copy.meshes[part.mesh] = gr_mesh_of_triangles(arena, mesh, indices.items, indices.count / 3);
            copy.lods->parts[copy.lods->part_count++] = part;
            indices.count = 0;
        }
    }
    return copy;
}

void gr_narrow_source(gr_compilation *job, const gr_soup *soup) {
    job->source = copy_picked(job->arena, &job->draft.model, soup);
}

void gr_keep_source(gr_compilation *job) {
    const gr_rig_hints *hints = job->settings->vehicle;
    const gr_model *model = &job->draft.model;
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_diagnostics unheard = {.arena = scratch}; // the rigger reports the same
    gr_soup soup;
    bool picks = (hints->select.count || hints->around.count || hints->omit.count) &&
                 gr_make_soup(scratch, model, hints, &soup, &unheard);
    job->source = picks ? copy_picked(job->arena, model, &soup) : *model;
    gr_arena_destroy(scratch);
}

static gr_comparison compare(const gr_compilation *job, const gr_model *rigged, gr_transform correction) {
    gr_model *limited = gr_copy(job->arena, gr_model, rigged, 1);
    limited->limits = job->settings->limits.items;
    limited->limit_count = job->settings->limits.count;
    gr_comparison comparison = {.source = &job->source,
                                .rigged = limited,
                                .correction = correction,
                                .paint = job->paint,
                                .front_is_given = gr_length_squared(job->settings->vehicle->forward) > 0.0f,
                                .gun_was_sought = job->joints_were_sought && !job->settings->no_gun,
                                .turret_was_sought = job->joints_were_sought && !job->settings->no_turret,
                                .link_is_given = job->settings->vehicle->link_source != NULL};
    for (uint32_t i = 0; i < job->reviews.count; i++) {
        if (job->reviews.items[i].rig == rigged->rig) {
            comparison.earlier = job->reviews.items[i].record;
        }
    }
    return comparison;
}

gr_inspection gr_inspect_candidate(gr_compilation *job, const gr_model *rigged, gr_transform correction) {
    gr_comparison comparison = compare(job, rigged, correction);
    gr_inspection inspection = gr_inspect_gear(job->arena, &comparison);
    gr_push(job->arena, &job->reviews, (gr_reviewed_rig){rigged->rig, inspection.record});
    return inspection;
}

// A track's quality counts the leftovers that are nearest to it.
static void count_leftovers(gr_rig *rig, gr_flaws flaws) {
    for (uint32_t i = 0; i < rig->track_count; i++) {
        rig->tracks[i].quality.leftovers = 0;
        rig->tracks[i].quality.leftover_position = gr_splat(0.0f);
    }
    for (const gr_flaw *flaw = flaws.items; flaw && flaw < flaws.items + flaws.count; flaw++) {
        gr_vec3 position = gr_untransform_point(rig->frame, flaw->position);
        gr_track *nearest = rig->tracks;
        for (gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
            nearest = fabsf(track->x - position.x) < fabsf(nearest->x - position.x) ? track : nearest;
        }
        if (strcmp(flaw->check, gr_check_kinds[GR_CHECK_LEFTOVERS].name) == 0) {
            nearest->quality.leftovers += (uint32_t)flaw->value;
            nearest->quality.leftover_position = position;
        }
    }
}

bool gr_inspect_model(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    gr_flaws flaws = {0};
    if (model->rig) {
        gr_comparison comparison = compare(job, model, job->correction);
        gr_inspection inspection = gr_inspect_rig(job->arena, &comparison);
        flaws = inspection.flaws;
        model->rig->confidence = inspection.sure;
        model->rig->tracks = inspection.tracks;
        count_leftovers(model->rig, flaws);
        for (uint32_t i = 0; i < inspection.doubts.count; i++) {
            gr_push(job->arena, &job->findings.doubts, inspection.doubts.items[i]);
        }
    } else {
        flaws = gr_inspect_joints(job->arena, model);
    }
    for (uint32_t i = 0; i < flaws.count; i++) {
        gr_push(job->arena, &job->flaws, flaws.items[i]);
    }
    model->inspected = true;
    return true;
}
