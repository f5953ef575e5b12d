#include "rig/assemble/build.h"

#include "rig/assemble/share_out.h"
#include "rig/reorient.h"
#include "rig/wheel_hints.h"

static const float SQUARE_TO_IT = 0.3f; // a cosine

typedef struct job {
    gr_arena *arena, *scratch;
    const gr_search_input *input;
    const gr_rig_request *request;
    gr_model *model;
    gr_rig_findings *findings;
    gr_diagnostics *diagnostics;
    const gr_rig_hints *hints; // with places measured from the layout's front
    gr_cut_way way;
    gr_rig_layout layout;
} job;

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
    uint32_t twin = edit->count - 1 - edit->index;
    gr_cut_input input = {.name = laid->name,
                          .location = j->request->location,
                          .source = gr_track_geometry(j->scratch, shares, edit->index),
                          .kind = laid->loop->form == GR_LOOP_SOLID || laid->loop->walled ? GR_TRACK_SOLID
                                                                                          : GR_TRACK_BELT,
                          .paint = j->request->paint,
                          .box = laid->box,
                          .roof = gr_roof_of_body(shares),
                          .way = j->way,
                          .sculpted = j->layout.hypothesis->hubcaps,
                          .grain = j->input->voxels.grain,
                          .pitch = j->input->voxels.pitch,
                          .wheels = wheels,
                          .wheel_count = laid->wheels.count,
                          .hints = j->hints,
                          .index = edit->index,
                          .count = edit->count,
                          .twin = twin < edit->index ? &j->findings->cuts[twin].track : NULL,
                          .link = link};
    gr_cut_track *cut = &j->findings->cuts[edit->index];
    if (!gr_cut(j->arena, &input, cut, j->diagnostics)) {
        return false;
    }
    for (uint32_t i = 0; j->findings->rigid && i < cut->track.wheel_count; i++) {
        cut->track.wheels[i].travels = false;
    }
    return gr_edit_cut_wheels(edit, laid, cut);
}

static bool wheel_hints_reach_tracks(const job *j) {
    const gr_rig_hints *hints = j->hints;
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

// 0.1 counted links and wheels in other ways, so a count that it wrote may differ though the model does not.
static bool meets_or_predates(const job *j, gr_expectation expected, const char *who, uint32_t count,
                              const char *what) {
    if (!expected.written || !gr_places_may_be_stale(j->hints) || expected.count == count) {
        return meets(j, expected, who, count, what);
    }
    gr_report_warning(
        j->diagnostics, expected.location,
        "%s has %u %s, but grouser 0.1 found %u; if the model is unchanged, correct this count, and "
        "add 'places_from: %s' so that a wrong one fails the build again",
        who, count, what, expected.count,
        gr_axis_name(j->findings->places_reversed ? gr_neg(j->findings->forward) : j->findings->forward));
    return true;
}

static bool meets_expectations(const job *j, const gr_rig *rig) {
    const gr_rig_hints *hints = j->hints;
    bool ok = meets(j, hints->expect.tracks, "the vehicle", rig->track_count, "tracks");
    for (uint32_t i = 0; i < rig->track_count; i++) {
        const char *name = j->layout.tracks[i].name;
        ok &= meets_or_predates(j, hints->expect.wheels, name, gr_modelled_wheels(&rig->tracks[i]),
                                "modelled wheels");
        ok &= meets_or_predates(j, hints->expect.links, name, rig->tracks[i].link_count, "links");
    }
    return ok;
}

// A rig file that speaks of springs has them.
static bool asks_for_springs(const gr_rig_hints *hints) {
    const gr_drive_settings *drive = &hints->drive;
    bool asks = hints->arms.count > 0 ||
                drive->travel_up + drive->travel_down + drive->frequency + drive->damping > 0.0f;
    for (uint32_t i = 0; i < hints->wheels.count; i++) {
        const gr_wheel_hint *hint = &hints->wheels.items[i];
        asks |= hint->travels == GR_CHOICE_YES || hint->travel_up + hint->travel_down > 0.0f || hint->pivot;
    }
    return asks;
}

static void choose_suspension(job *j) {
    if (j->hints->rigid != GR_CHOICE_UNSET || asks_for_springs(j->hints)) {
        j->findings->rigid = j->hints->rigid == GR_CHOICE_YES;
    } else {
        j->findings->reasoning.rigid = gr_weigh_rigidity(j->arena, &j->layout);
        j->findings->rigid = j->findings->reasoning.rigid.score > 0.0f;
    }
    if (!j->findings->rigid && !j->hints->no_arms) {
        gr_find_arms(j->scratch, &j->layout, j->hints->arms.count > 0);
    }
}

// Zero if the hints have no places.
static gr_vec3 front_of_places(const gr_rig_hints *hints, const gr_hypothesis *hypothesis) {
    if (!gr_hints_have_places(hints)) {
        return gr_splat(0.0f);
    }
    gr_vec3 given = gr_length_squared(hints->places_from) > 0.0f ? hints->places_from : hints->forward;
    return gr_length_squared(given) > 0.0f ? gr_normalize(given) : gr_unrecorded_front(hypothesis);
}

static bool settle_places(job *j, gr_vec3 front) {
    const gr_rig_hints *hints = j->hints;
    j->findings->places_reversed = gr_dot(front, j->findings->forward) < 0.0f;
    j->hints = j->findings->places_reversed ? gr_reverse_hints(j->scratch, hints) : hints;
    return fabsf(gr_dot(front, j->findings->forward)) >= SQUARE_TO_IT * gr_length(front) ||
           gr_report_error(
               j->diagnostics, hints->location,
               "'places_from' lies across the vehicle, which faces %s; if the model has been turned, "
               "give the way that the same end faces now",
               gr_axis_name(j->findings->forward));
}

// Messages give places as the vehicle has them, so a file that has them the other way round must be told.
static void note_reversed_places(const job *j, bool ok) {
    const char *front = gr_axis_name(j->findings->forward);
    const char *back = gr_axis_name(gr_neg(j->findings->forward));
    if (gr_length_squared(j->hints->places_from) == 0.0f) {
        gr_report_note(
            j->diagnostics, j->hints->location,
            "the vehicle faces %s, but places and sides in this file are measured as if it faced %s, "
            "which is what grouser used to guess; write 'places_from: %s' to keep that, or "
            "'places_from: %s' if they are as grouser rig now prints them",
            front, back, back, front);
    } else if (!ok) {
        gr_report_note(j->diagnostics, j->hints->location,
                       "these messages measure from the front, %s, and this file from %s; so its sides are "
                       "swapped in them, and the first number of each place has the other sign",
                       front, back);
    }
}

static void add_tyres(const job *j, gr_rig *rig) {
    rig->tyre_count = j->layout.tyres.count;
    rig->tyres = rig->tyre_count > 0 ? gr_new(j->arena, gr_tyre, rig->tyre_count) : NULL;
    for (uint32_t i = 0; i < rig->tyre_count; i++) {
        rig->tyres[i] = j->layout.tyres.items[i].tyre;
    }
}

// Makes rig space the model's.
static void align(job *j, gr_rig *rig) {
    gr_mat3 turn = gr_mat3_transpose(j->layout.axes);
    gr_vec3 shift = gr_neg(gr_mat3_apply(turn, rig->frame.position));
    gr_move_model(j->arena, j->model, turn, shift);
    j->findings->correction = gr_transform_at(shift, gr_quat_from_mat3(turn));
    rig->frame = gr_transform_identity();
}

static bool build_rig(job *j) {
    uint32_t count = j->layout.track_count;
    bool ok = wheel_hints_reach_tracks(j);
    ok &= gr_edit_tyres(j->scratch, j->hints->tyres, &j->layout, j->diagnostics);
    gr_wheel_edit *edits = gr_new(j->scratch, gr_wheel_edit, count);
    for (uint32_t i = 0; i < count; i++) {
        edits[i] = (gr_wheel_edit){j->scratch, j->hints, j->diagnostics, .index = i, .count = count};
        gr_edit_found_wheels(&edits[i], &j->layout.tracks[i]);
    }
    choose_suspension(j);
    gr_shares shares = gr_share_out(j->scratch, j->input->model, j->input->soup, &j->layout);
    gr_cut_geometry link = adopt_link(j);
    gr_rig *rig = gr_new(j->arena, gr_rig, 1);
    *rig = (gr_rig){shares.frame, gr_new(j->arena, gr_track, count), count, .drive = j->hints->drive};
    add_tyres(j, rig);
    j->findings->cuts = gr_new(j->arena, gr_cut_track, count);
    for (uint32_t i = 0; i < count; i++) {
        ok &= cut_track(j, &shares, &edits[i], link);
        rig->tracks[i] = j->findings->cuts[i].track;
    }
    if (!ok || !meets_expectations(j, rig)) {
        return false;
    }
    if (!j->findings->rigid && j->hints->drive.travel_up == 0.0f) {
        gr_keep_under_fenders(&shares, rig);
    }
    gr_make_parts(j->arena, &shares, j->findings->cuts, j->model);
    if (j->request->align) {
        align(j, rig);
    }
    j->model->rig = rig;
    return true;
}

bool gr_build_rig(gr_arena *arena, const gr_search_input *input, const gr_rig_request *request,
                  const gr_hypothesis *hypothesis, gr_cut_way way, gr_model *model, gr_rig_findings *findings,
                  gr_diagnostics *diagnostics) {
    job j = {arena,       gr_arena_scratch(arena), input,     request, model, findings,
             diagnostics, .hints = input->hints,   .way = way};
    gr_front_priors priors = {request->habit, front_of_places(j.hints, hypothesis)};
    j.layout = gr_lay_out(arena, hypothesis, j.hints->forward, priors);
    findings->forward = gr_neg(j.layout.axes.z);
    findings->forward_reason = j.layout.forward_reason;
    findings->reasoning.front = j.layout.front;
    bool ok = settle_places(&j, priors.places) && build_rig(&j);
    if (findings->places_reversed) {
        note_reversed_places(&j, ok);
    }
    gr_arena_destroy(j.scratch);
    return ok;
}
