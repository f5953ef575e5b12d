// Finds a vehicle's running gear from shape alone.
//
// The model is welded into pieces (pieces.h) and looked at from each side that it may have (view.h). In each
// view, single pieces and rows of pieces are tried as seeds (seeds.h). A seed with a track's outline is a
// loop (loop.h): it gathers its cleats and wheels, and is judged on what it has and how it stands. The best
// loop and those that belong with it are the tracks (vehicles.h).
#pragma once

#include "rig/find/loop.h"

typedef struct gr_running_gear {
    gr_loops tracks; // all in one view; none if the search failed
    int up;          // -1 or 1, along the view's Y
    const char *up_reason;
    gr_loops spares; // sure tracks that are no part of the vehicle

    // Why there are no tracks:
    GR_ARRAY(gr_loops) vehicles; // there are several
    const gr_loop *lopsided;     // the only track is on one side of its body
    const gr_loop *nearest_miss; // or NULL
} gr_running_gear;

// With `upright`, the model's +Y is known to be up.
gr_running_gear gr_find_gear(gr_arena *arena, const gr_soup *soup, const gr_rig_hints *hints, bool upright);

// Picks the tracks among the loops of all views.
gr_running_gear gr_choose_gear(gr_arena *arena, gr_loops loops, bool picked);

gr_aabb gr_box_of_loops(gr_loops loops);

// A box of a loop's view, relative to the soup's centre in model space.
gr_aabb gr_box_in_model(const gr_side_view *view, gr_aabb box);

// axes.c

typedef GR_ARRAY(gr_mat3) gr_axes_list;

// The ways that a vehicle may lie, the likeliest first: along the model's axes, and yawed as its edges are.
gr_axes_list gr_guess_axes(gr_arena *arena, const gr_pieces *pieces);

// offer.c

// Two regions about the soup's centre which give tracks if a rig file picks them, or NULL.
const gr_aabb *gr_offer_tracks(gr_arena *arena, const gr_soup *soup, const gr_running_gear *gear,
                               const gr_rig_hints *hints, bool upright);

// unweld.c

// Marks their triangles in the soup, so that another search has them as pieces. False if there are none.
bool gr_free_welded_wheels(gr_arena *arena, const gr_running_gear *gear, gr_soup *soup);
