#include "rig/rigger.h"

#include "rig/assemble/share_out.h"
#include "rig/find/gear.h"
#include "rig/find/refusal.h"
#include "rig/reorient.h"
#include "rig/wheel_hints.h"

typedef struct job {
    gr_arena *arena, *scratch;
    gr_model *model;
    const gr_rig_request *request;
    gr_rig_findings *findings;
    gr_diagnostics *diagnostics;
    gr_soup soup;
    gr_running_gear gear;
    gr_layout layout;
} job;

uint32_t gr_modelled_wheels(const gr_track *track) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        count += track->wheels[i].modelled;
    }
    return count;
}

// The link model's triangles. Its materials follow the vehicle's.
static gr_cut_geometry adopt_link(job *j) {
    const gr_model *link = j->request->link;
    if (!link) {
        return (gr_cut_geometry){0};
    }
    const gr_lod *level = &link->lods[0];
    gr_cut_surface *surfaces = gr_new(j->scratch, gr_cut_surface, level->part_count);
    GR_ARRAY(gr_cut_triangle) triangles = {0};
    for (uint32_t i = 0; i < level->part_count; i++) {
        gr_mesh *mesh = gr_copy(j->scratch, gr_mesh, &link->meshes[level->parts[i].mesh], 1);
        mesh->material += j->model->material_count;
        surfaces[i] = (gr_cut_surface){mesh, level->parts[i].transform.rotation};
        for (uint32_t t = 0; t < mesh->triangle_count; t++) {
            gr_cut_triangle triangle = {.surface = i, .triangle = t};
            for (uint32_t k = 0; k < 3; k++) {
                triangle.corners[k] =
                    gr_transform_point(level->parts[i].transform, mesh->positions[mesh->indices[3 * t + k]]);
            }
            gr_push(j->scratch, &triangles, triangle);
        }
    }
    gr_material *materials = gr_new(j->arena, gr_material, j->model->material_count + link->material_count);
    memcpy(materials, j->model->materials, j->model->material_count * sizeof *materials);
    memcpy(materials + j->model->material_count, link->materials, link->material_count * sizeof *materials);
    j->model->materials = materials;
    j->model->material_count += link->material_count;
    return (gr_cut_geometry){surfaces, triangles.items, level->part_count, triangles.count};
}

static bool cut_track(job *j, const gr_shares *shares, const gr_wheel_edit *edit, gr_cut_geometry link) {
    const gr_laid_track *laid = &j->layout.tracks[edit->index];
    gr_wheel *wheels = gr_new(j->scratch, gr_wheel, laid->wheels.count);
    for (uint32_t i = 0; i < laid->wheels.count; i++) {
        wheels[i] = laid->wheels.items[i].wheel;
    }
    gr_cut_input input = {.name = laid->name,
                          .location = j->request->location,
                          .source = gr_track_geometry(j->scratch, shares, edit->index),
                          .kind = laid->loop->form == GR_LOOP_SOLID ? GR_TRACK_SOLID : GR_TRACK_BELT,
                          .paint = j->request->paint,
                          .wheels = wheels,
                          .wheel_count = laid->wheels.count,
                          .hints = j->request->hints,
                          .index = edit->index,
                          .count = edit->count,
                          .link = link};
    gr_cut_track *cut = &j->findings->cuts[edit->index];
    if (!gr_cut(j->arena, &input, cut, j->diagnostics)) {
        return false;
    }
    return gr_edit_cut_wheels(edit, laid, cut);
}

static bool wheel_hints_reach_tracks(const job *j) {
    const gr_rig_hints *hints = j->request->hints;
    bool ok = true;
    for (uint32_t h = 0; h < hints->wheels.count; h++) {
        const gr_wheel_hint *hint = &hints->wheels.items[h];
        bool found = false;
        for (uint32_t i = 0; i < j->layout.track_count; i++) {
            found |= hint->at && gr_wheel_hint_applies(hint, &j->layout.tracks[i], i, j->layout.track_count);
            for (uint32_t k = 0; k < j->layout.tracks[i].wheels.count; k++) {
                found |= j->layout.tracks[i].wheels.items[k].hint == (int32_t)h;
            }
        }
        if (!found) {
            ok = gr_report_error(j->diagnostics, hint->location,
                                 "this lies in no track; give a wheel's place, or pick its geometry");
        }
    }
    return ok;
}

static bool meets(const job *j, gr_expectation expected, const char *who, uint32_t count, const char *what) {
    return !expected.given || expected.count == count ||
           gr_report_error(j->diagnostics, expected.location,
                           "%s has %u %s, but %u are expected; mend the model, or change this count", who,
                           count, what, expected.count);
}

static bool meets_expectations(const job *j, const gr_rig *rig) {
    const gr_rig_hints *hints = j->request->hints;
    bool ok = meets(j, hints->expect.tracks, "the vehicle", rig->track_count, "tracks");
    for (uint32_t i = 0; i < rig->track_count; i++) {
        const char *name = j->layout.tracks[i].name;
        ok &= meets(j, hints->expect.wheels, name, gr_modelled_wheels(&rig->tracks[i]), "modelled wheels");
        ok &= meets(j, hints->expect.links, name, rig->tracks[i].link_count, "links");
    }
    return ok;
}

// Bakes in the up axis that was found, or with `align` the whole frame.
static void reorient(job *j, gr_rig *rig) {
    bool align = j->request->align;
    gr_mat3 turn = align ? gr_mat3_transpose(j->layout.axes) : gr_turn_up(j->findings->up);
    gr_vec3 origin = gr_mat3_apply(turn, rig->frame.position);
    gr_vec3 shift = align ? gr_neg(origin) : gr_splat(0.0f);
    if (align || j->findings->up.y != 1.0f) {
        gr_move_model(j->arena, j->model, turn, shift);
        j->findings->correction = gr_transform_at(shift, gr_quat_from_mat3(turn));
    }
    rig->frame = align ? gr_transform_identity()
                       : gr_transform_at(origin, gr_quat_from_mat3(gr_mat3_mul(turn, j->layout.axes)));
}

static bool build_rig(job *j) {
    const gr_rig_hints *hints = j->request->hints;
    uint32_t count = j->layout.track_count;
    bool ok = wheel_hints_reach_tracks(j);
    gr_wheel_edit *edits = gr_new(j->scratch, gr_wheel_edit, count);
    for (uint32_t i = 0; i < count; i++) {
        edits[i] = (gr_wheel_edit){j->scratch, hints, j->diagnostics, .index = i, .count = count};
        gr_edit_found_wheels(&edits[i], &j->layout.tracks[i]);
    }
    gr_shares shares = gr_share_out(j->scratch, j->model, &j->soup, &j->layout);
    gr_cut_geometry link = adopt_link(j);
    gr_rig *rig = gr_new(j->arena, gr_rig, 1);
    *rig = (gr_rig){shares.frame, gr_new(j->arena, gr_track, count), count, .drive = hints->drive};
    j->findings->cuts = gr_new(j->arena, gr_cut_track, count);
    for (uint32_t i = 0; i < count; i++) {
        ok &= cut_track(j, &shares, &edits[i], link);
        rig->tracks[i] = j->findings->cuts[i].track;
    }
    if (!ok || !meets_expectations(j, rig)) {
        return false;
    }
    const char *floor = gr_selector_of_floor(j->scratch, j->model, &j->soup, &j->gear);
    if (floor) {
        gr_push(
            j->arena, &j->findings->doubts,
            gr_arena_format(j->arena,
                            "it stands on a floor, which would drive along with it; leave that out in a rig "
                            "file: 'vehicle: {omit: %s}'",
                            floor));
    }
    gr_make_parts(j->arena, &shares, j->findings->cuts, j->model);
    reorient(j, rig);
    j->model->rig = rig;
    return true;
}

// The keys whose values hide tracks that would be found without them, or NULL.
static const char *misleading_keys(const job *j) {
    bool up = j->request->up_is_given;
    gr_rig_hints hints = *j->request->hints;
    bool forward = gr_length_squared(hints.forward) > 0.0f;
    hints.forward = gr_splat(0.0f);
    if (forward && gr_find_gear(j->scratch, &j->soup, &hints, up).tracks.count > 0) {
        return "'forward'";
    }
    if (up && gr_find_gear(j->scratch, &j->soup, &hints, false).tracks.count > 0) {
        return forward ? "'up' and 'forward'" : "'up'";
    }
    return NULL;
}

static void refuse(const job *j) {
    const gr_rig_request *request = j->request;
    const char *keys = j->gear.vehicles.count == 0 ? misleading_keys(j) : NULL;
    if (keys) {
        gr_report_error(j->diagnostics, request->location,
                        "its tracks do not agree with the %s given; leave that out to have it found", keys);
    } else {
        const gr_aabb *offer =
            gr_offer_tracks(j->scratch, &j->soup, &j->gear, request->hints, request->up_is_given);
        gr_explain_refusal(j->scratch, j->model, &j->soup, &j->gear, request->hints, offer, request->location,
                           j->diagnostics);
    }
}

// Wheels that are welded to something can only be sought once the tracks are known.
static void seek_welded_wheels(job *j) {
    if (gr_free_welded_wheels(j->scratch, &j->gear, &j->soup)) {
        gr_running_gear again =
            gr_find_gear(j->scratch, &j->soup, j->request->hints, j->request->up_is_given);
        j->gear = again.tracks.count == j->gear.tracks.count ? again : j->gear;
    }
}

static gr_rig_outcome rig_model(job *j) {
    const gr_rig_request *request = j->request;
    if (!gr_make_soup(j->scratch, j->model, request->hints, &j->soup, j->diagnostics)) {
        return GR_RIG_REFUSED;
    }
    j->gear = gr_find_gear(j->scratch, &j->soup, request->hints, request->up_is_given);
    if (j->gear.tracks.count == 0) {
        if (request->may_be_prop && j->gear.vehicles.count == 0 && !j->gear.lopsided) {
            return GR_RIG_PROP;
        }
        refuse(j);
        return GR_RIG_REFUSED;
    }
    seek_welded_wheels(j);
    const uint8_t *words =
        gr_words_of_pieces(j->scratch, j->model, &j->soup, j->gear.tracks.items[0]->view->pieces);
    j->layout = gr_lay_out(j->scratch, &j->gear, words, request->hints->forward);
    j->findings->up = gr_nearest_axis(j->layout.axes.y);
    j->findings->up_reason = j->gear.up_reason;
    j->findings->forward = gr_neg(gr_mat3_apply(gr_turn_up(j->findings->up), j->layout.axes.z));
    j->findings->forward_reason = j->layout.forward_reason;
    return build_rig(j) ? GR_RIGGED : GR_RIG_REFUSED;
}

gr_rig_outcome gr_rig_model(gr_arena *arena, gr_model *model, const gr_rig_request *request,
                            gr_rig_findings *findings, gr_diagnostics *diagnostics) {
    *findings = (gr_rig_findings){.correction = gr_transform_identity()};
    job j = {arena, gr_arena_scratch(arena), model, request, findings, .diagnostics = diagnostics};
    gr_rig_outcome outcome = rig_model(&j);
    gr_arena_destroy(j.scratch);
    return outcome;
}
