// Segments the model, searches it for a vehicle, stands that up, and takes the rig that wins the contest
// between the best few hypotheses.
#include "rig/rigger.h"

#include "rig/contest.h"
#include "rig/reorient.h"

enum { MAX_OFFERS = 2 };

// Of the surface:
static const float SYMMETRIC = 0.75f;
static const float MORE_SYMMETRIC = 0.1f;

typedef struct job {
    gr_arena *arena, *scratch;
    const gr_rig_request *request;
    gr_rig_findings *findings;
    gr_diagnostics *diagnostics;
    gr_model model; // as it came, until it is stood up
    gr_soup soup;
    gr_pieces pieces;
    gr_search_input input;
    gr_search search;
} job;

uint32_t gr_modelled_wheels(const gr_track *track) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        count += track->wheels[i].modelled;
    }
    return count;
}

static void search(job *j) {
    j->search = gr_search_for_tracks(j->scratch, &j->input);
    j->findings->reasoning = (gr_reasoning){0};
    gr_tell_search(j->arena, &j->input, &j->search, &j->findings->reasoning);
    for (uint32_t i = 0; i < j->search.ranked.count; i++) {
        gr_tell_outcome(&j->findings->reasoning, i,
                        j->search.ranked.items[i]->evidence.score < 0.0f ? "less likely than no tracks"
                                                                         : "outscored");
    }
}

// The keys whose values hide tracks that would be found without them, or NULL.
static const char *misleading_keys(const job *j) {
    gr_rig_hints hints = *j->input.hints;
    bool forward = gr_length_squared(hints.forward) > 0.0f;
    hints.forward = gr_splat(0.0f);
    gr_search_input input = j->input;
    input.hints = &hints;
    if (forward && gr_search_for_tracks(j->scratch, &input).vehicles.count > 0) {
        return "'forward'";
    }
    input.upright = false;
    if (j->request->up_is_given && gr_search_for_tracks(j->scratch, &input).vehicles.count > 0) {
        return forward ? "'up' and 'forward'" : "'up'";
    }
    return NULL;
}

// Regions for `tracks` with which the model passes, or none.
static gr_selection find_offer(const job *j) {
    const gr_rig_judge *judge = &j->request->judge;
    gr_rig_hints hints = *j->input.hints;
    // A model that has been stood up is no longer in the space of a rig file's regions.
    bool wanted = judge->passes && j->input.upright == j->request->up_is_given && hints.tracks.count == 0 &&
                  j->search.vehicles.count == 0;
    for (uint32_t i = 0, tried = 0; wanted && i < j->search.ranked.count && tried < MAX_OFFERS; i++) {
        const gr_hypothesis *miss = j->search.ranked.items[i];
        hints.tracks =
            miss->evidence.score < 0.0f ? gr_regions_to_offer(j->scratch, &j->soup, miss) : (gr_selection){0};
        if (hints.tracks.count > 0 && judge->passes(judge->user, &hints)) {
            return hints.tracks;
        }
        tried += hints.tracks.count > 0;
    }
    return (gr_selection){0};
}

static gr_rig_outcome refuse(const job *j) {
    const gr_rig_request *request = j->request;
    if (request->may_be_prop && j->search.vehicles.count == 0 && !gr_find_odd_track(&j->search)) {
        gr_warn_of_near_miss(j->scratch, &j->input, &j->search, request->location, j->diagnostics);
        return GR_RIG_PROP;
    }
    bool missed = j->search.ranked.count == 0 || j->search.ranked.items[0]->evidence.score < 0.0f;
    const char *keys = missed ? misleading_keys(j) : NULL;
    if (keys) {
        gr_report_error(j->diagnostics, request->location,
                        "its tracks do not agree with the %s given; leave that out to have it found", keys);
    } else {
        gr_explain_refusal(j->scratch, &j->input, &j->search, find_offer(j), request->location,
                           j->diagnostics);
    }
    return GR_RIG_REFUSED;
}

static gr_vec3 *turn_points(gr_arena *arena, const gr_vec3 *points, uint32_t count, gr_mat3 turn) {
    gr_vec3 *turned = gr_new(arena, gr_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        turned[i] = gr_mat3_apply(turn, points[i]);
    }
    return turned;
}

// Turns what has been read and segmented, and searches again with Y up. A copy of the job is left as it was.
static void turn_and_search(job *j, gr_mat3 turn) {
    j->findings->correction =
        gr_transform_mul(gr_transform_at(gr_splat(0.0f), gr_quat_from_mat3(turn)), j->findings->correction);
    gr_move_model(j->arena, &j->model, turn, gr_splat(0.0f));
    j->soup.center = gr_mat3_apply(turn, j->soup.center);
    j->soup.points = turn_points(j->scratch, j->soup.points, j->soup.point_count, turn);
    j->pieces.points = turn_points(j->scratch, j->pieces.points, j->pieces.point_count, turn);
    j->input.upright = true;
    search(j);
}

// Quarter turns lose no bits, so the rig is the one that a given up axis leads to.
static void stand_up(job *j) {
    gr_reasoning lying = j->findings->reasoning;
    turn_and_search(j, gr_turn_up(j->findings->up));
    j->findings->reasoning.observations = lying.observations;
    gr_push(j->arena, &j->findings->reasoning.observations,
            gr_arena_format(j->arena,
                            "%s scored best as up, so what follows is of the model once it was stood up",
                            gr_axis_name(j->findings->up)));
}

// Of the view in which one vehicle was found; -1 if none was.
static float symmetry_of(const gr_search *search) {
    return search->vehicles.count == 1 ? search->side->symmetry : -1.0f;
}

// A vehicle that leans has no mirror plane along its axes. It is set level if that gives it one.
static void set_level(job *j) {
    gr_vec3 up;
    if (j->request->up_is_given || j->search.vehicles.count > 1 || symmetry_of(&j->search) >= SYMMETRIC ||
        !gr_find_lean(j->scratch, &j->pieces, &up)) {
        return;
    }
    job leaning = *j;
    gr_rig_findings findings = *j->findings;
    turn_and_search(j, gr_mat3_from_quat(gr_quat_between(up, gr_v3(0.0f, 1.0f, 0.0f))));
    if (symmetry_of(&j->search) < gr_max(symmetry_of(&leaning.search), 0.0f) + MORE_SYMMETRIC) {
        *j = leaning;
        *j->findings = findings;
        return;
    }
    float degrees = gr_atan2(gr_length2(gr_v2(up.x, up.z)), up.y) * 180.0f / GR_PI;
    j->findings->up = leaning.search.vehicles.count == 1 ? findings.up : gr_v3(0.0f, 1.0f, 0.0f);
    j->findings->up_reason =
        gr_arena_format(j->arena, "it leaned by %.1f degrees, and was set level", (double)degrees);
}

static void report_left_out(const job *j, const char *what, const char *node) {
    gr_report_warning(j->diagnostics, j->request->location,
                      "%s, as in '%s', are left out; in a rig file, pick them under 'omit' to agree, or "
                      "under 'body' to keep them",
                      what, node);
    if (j->request->judge.narrow) {
        j->request->judge.narrow(j->request->judge.user, &j->soup);
    }
}

static void segment_and_search(job *j) {
    j->pieces = gr_find_pieces(j->scratch, &j->soup);
    search(j);
}

// Doubles would be taken for parts of the tracks, so they go first. They stay if there is no vehicle without
// them.
static bool find_without_doubles(job *j) {
    gr_soup whole = j->soup;
    j->soup.triangles = gr_copy(j->scratch, gr_soup_triangle, whole.triangles, whole.triangle_count);
    const char *node = gr_mark_doubles(j->scratch, &j->model, &j->soup);
    if (node) {
        gr_drop_marked(j->scratch, &j->soup, GR_MARK_EXTRA);
        segment_and_search(j);
    }
    if (!node || j->search.vehicles.count == 0) {
        j->soup = whole;
        return false;
    }
    report_left_out(j, "shadow or collision meshes", node);
    return true;
}

// The job stays as it was unless they make a vehicle.
static bool part_voxel_belts(job *j, gr_lattice *lattice) {
    job whole = *j;
    gr_reasoning reasoning = j->findings->reasoning;
    j->input.voxels = gr_pick_belts(j->scratch, lattice, j->input.upright);
    if (!j->input.voxels.found) {
        return false;
    }
    j->pieces = gr_skin_voxels(j->arena, j->scratch, lattice, &j->model, &j->soup);
    search(j);
    if (j->search.vehicles.count != 1) {
        *j = whole;
        j->findings->reasoning = reasoning;
    }
    return j->input.voxels.found;
}

// Tracks that the artist did not keep apart may be belts of voxels. If not, a pod whose ends are in steps is
// still not carved: only a sliver of it would go round, and the judge could not tell.
static void consider_voxels(job *j) {
    const gr_hypothesis *h = j->search.vehicles.count > 0 ? j->search.ranked.items[0] : NULL;
    gr_lattice lattice;
    if ((h && h->parting == GR_PARTED_BY_ARTIST) || j->request->hints->tracks.count > 0 ||
        !gr_read_lattice(j->scratch, &j->model, &j->soup, j->request->paint, &lattice) ||
        part_voxel_belts(j, &lattice)) {
        return;
    }
    for (uint32_t i = 0; i < j->search.ranked.count; i++) {
        gr_hypothesis *pods = j->search.ranked.items[i];
        pods->stepped = pods->parting == GR_PARTED_BY_LANE && !pods->peeled;
    }
}

static void leave_floor_out(job *j) {
    const char *node = gr_mark_floor(j->scratch, &j->input, j->search.ranked.items[0], &j->soup);
    if (node) {
        j->findings->left_floor = true;
        gr_drop_marked(j->scratch, &j->soup, GR_MARK_EXTRA);
        report_left_out(j, "a floor and its scenery", node);
        segment_and_search(j);
    }
}

// A guess does not overrule the file in silence.
static void note_up(job *j) {
    const gr_hypothesis *best = j->search.ranked.items[0];
    const char *reason = j->input.upright ? "given" : gr_reason_for_up(best);
    j->findings->up = gr_nearest_axis(gr_up_of(best));
    j->findings->up_reason = reason ? reason : "assumed, since the tracks could lie either way up";
    if (!reason && j->findings->up.y != 1.0f) {
        gr_report_warning(j->diagnostics, j->request->location,
                          "it is turned so that its %s is up, which is a guess; look at it with grouser rig "
                          "--preview, and set `up` in a rig file",
                          gr_axis_name(j->findings->up));
    }
}

// Whether the search found one vehicle. It then stands on +Y.
static bool find_vehicle(job *j) {
    j->input = (gr_search_input){&j->model, &j->soup, &j->pieces, j->request->hints,
                                 .upright = j->request->up_is_given};
    if (!find_without_doubles(j)) {
        segment_and_search(j);
    }
    consider_voxels(j);
    if (j->search.vehicles.count == 1) {
        note_up(j);
    }
    if (j->search.vehicles.count == 1 && j->findings->up.y != 1.0f) {
        stand_up(j);
    }
    set_level(j);
    if (j->search.vehicles.count == 1 && j->search.ranked.items[0]->up == 1 && !j->input.voxels.found) {
        leave_floor_out(j);
    }
    return j->search.vehicles.count == 1;
}

static gr_rig_outcome rig_model(job *j, gr_model *model) {
    if (!gr_make_soup(j->scratch, model, j->request->hints, &j->soup, j->diagnostics)) {
        return GR_RIG_REFUSED;
    }
    if (!find_vehicle(j)) {
        return refuse(j);
    }
    gr_contender chosen = gr_hold_contest(
        &(gr_contest){j->arena, j->scratch, j->request, &j->input, j->search.ranked, j->findings});
    if (chosen.harmful) {
        j->search.vehicles.count = 0;
        return refuse(j);
    }
    for (uint32_t i = 0; i < chosen.diagnostics.list.count; i++) {
        const gr_diagnostic *said = &chosen.diagnostics.list.items[i];
        gr_report(j->diagnostics, said->severity, said->location, "%s", said->message);
    }
    gr_tell_outcome(&j->findings->reasoning, chosen.rank, "chosen");
    if (!chosen.built) {
        return GR_RIG_REFUSED;
    }
    *j->findings = chosen.findings;
    if (j->search.has_spare) {
        gr_push(j->arena, &j->findings->doubts, "another track lies apart from the vehicle, and stays rigid");
    }
    *model = chosen.model;
    return GR_RIGGED;
}

gr_rig_outcome gr_rig_model(gr_arena *arena, gr_model *model, const gr_rig_request *request,
                            gr_rig_findings *findings, gr_diagnostics *diagnostics) {
    *findings = (gr_rig_findings){.correction = gr_transform_identity()};
    job j = {arena, gr_arena_scratch(arena), request, findings, diagnostics, .model = *model};
    gr_rig_outcome outcome = rig_model(&j, model);
    gr_arena_destroy(j.scratch);
    return outcome;
}
