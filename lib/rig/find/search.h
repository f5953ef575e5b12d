// Finds a vehicle's tracks by weighing hypotheses about the whole of it.
//
// The pieces are looked at from each side that the vehicle may have (aspect.h). In each view, single pieces
// and rows of pieces grow into loops (loop.h). A hypothesis says that some of those are the tracks, and which
// way is up. Every hypothesis is scored by the one table in evidence.c, against a score of 0 for "it has no
// tracks". The leaders get a closer look: their welded wheels are cut out, a track is trimmed to its twin,
// and their bodies are searched for a gun. If none beats 0, tracks are also sought in what is welded to the
// hull.
#pragma once

#include "rig/find/loop.h"
#include "rig/reasoning.h"
#include "rig/voxel/voxel.h"

// A score that leaves little doubt.
#define GR_CONVINCING 4.0f

// How the tracks came to be pieces of their own.
typedef enum gr_track_parting {
    GR_PARTED_BY_ARTIST,
    GR_PARTED_BY_MESH,
    GR_PARTED_BY_TOUCH,
    GR_PARTED_BY_LANE,
    GR_PARTED_BY_COLOR, // from a voxel model
} gr_track_parting;

typedef struct gr_hypothesis {
    const gr_aspect *aspect;
    gr_loops tracks;
    int up; // -1 or 1, along the view's Y
    gr_track_parting parting;
    bool picked;    // by the rig file
    bool peeled;    // only a belt was carved from the hull, and not a whole pod
    bool hubcaps;   // and only the outer faces of its wheels
    bool pods;      // belts of voxels were parted from blocks of their own colour
    bool stepped;   // it is whole pods of a voxel model
    uint32_t freed; // how many wheels were cut out of other pieces

    gr_aabb box;
    gr_footing footing;
    bool bridged; // a body joins its first two tracks
    bool studied; // it has had the closer look, and has `features`
    gr_body_features features;

    gr_tally evidence;
    const char *objection; // what counts most against it, or NULL
    float excused;         // its score, had the artist vouched for a plain shape
} gr_hypothesis;

typedef GR_ARRAY(gr_hypothesis *) gr_hypotheses;

// Whether it is the rigger's own idea where the hull ends and the tracks begin.
static inline bool gr_is_carved(const gr_hypothesis *h) { return h->parting >= GR_PARTED_BY_LANE; }

typedef struct gr_search_input {
    const gr_model *model;
    const gr_soup *soup;
    const gr_pieces *pieces;
    const gr_rig_hints *hints;
    bool upright;          // the model's +Y is known to be up
    gr_voxel_belts voxels; // that are marked as tracks, though no rig file picks them
} gr_search_input;

typedef struct gr_search {
    gr_hypotheses ranked;   // all of them, the best first
    gr_hypotheses vehicles; // the best for each vehicle that the model holds
    bool has_spare;         // a lone track lies apart from those
    const gr_aspect *side;  // the likeliest side view, even if there are no tracks; NULL if there is no model
} gr_search;

// search.c

gr_search gr_search_for_tracks(gr_arena *arena, const gr_search_input *input);

// hypotheses.c

// Adds what the loops of one view suggest: each alone, each pair, and each pair with those that go with it.
void gr_propose(gr_arena *arena, gr_loops loops, const gr_hypothesis *manner, bool upright,
                gr_hypotheses *hypotheses);

// A copy of `manner` with these tracks, measured and weighed.
gr_hypothesis *gr_suppose(gr_arena *arena, const gr_hypothesis *manner, gr_loops tracks);

// By score. Equals keep their order, so that rounding does not choose between views.
void gr_rank(gr_arena *arena, gr_hypotheses hypotheses);

// Whether `a` is another account of the vehicle in `b`, or of something on it.
bool gr_lies_on(const gr_hypothesis *a, const gr_hypothesis *b);

// In model space.
static inline gr_vec3 gr_up_of(const gr_hypothesis *h) {
    return gr_scale(h->aspect->view.axes.y, (float)h->up);
}

// evidence.c

// Fills in `evidence`, `objection` and `excused`.
void gr_weigh(gr_arena *arena, gr_hypothesis *hypothesis);

// The clue that says most for the up axis, in words; NULL if the tracks could lie either way up.
const char *gr_reason_for_up(const gr_hypothesis *hypothesis);

// Whether its only track lies to one side of a body.
bool gr_is_lopsided(const gr_hypothesis *hypothesis);

// refusal.c

// A closed belt round a row of wheels which lacks only its twin, or NULL.
const gr_loop *gr_find_odd_track(const gr_search *search);

// Warns that a model which is taken for a prop nearly passed for a vehicle, if it did.
void gr_warn_of_near_miss(gr_arena *arena, const gr_search_input *input, const gr_search *search,
                          gr_location location, gr_diagnostics *diagnostics);

// A box for each track, in model space, for a rig file to pick. It has none if the hypothesis is too poor.
gr_selection gr_regions_to_offer(gr_arena *arena, const gr_soup *soup, const gr_hypothesis *hypothesis);

// Says why a model was not rigged, what was seen in it, and what a rig file could say. `offer` may be empty.
void gr_explain_refusal(gr_arena *arena, const gr_search_input *input, const gr_search *search,
                        gr_selection offer, gr_location location, gr_diagnostics *diagnostics);

// extras.c: each marks what it finds as GR_MARK_EXTRA, unless the rig file picks that, and returns the name
// of a node of it, or NULL

// The floor or plinth that the tracks stand on, with its scenery.
const char *gr_mark_floor(gr_arena *arena, const gr_search_input *input, const gr_hypothesis *h,
                          gr_soup *soup);

// Meshes that are named for shadows or collisions, and lie within the rest.
const char *gr_mark_doubles(gr_arena *arena, const gr_model *model, gr_soup *soup);

// explain.c

// Tells what was seen, and the leading hypotheses, whose outcomes are left NULL.
void gr_tell_search(gr_arena *arena, const gr_search_input *input, const gr_search *search,
                    gr_reasoning *reasoning);
