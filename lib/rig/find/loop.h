// A loop is something that may be a track: a seed with the right outline, all that has joined it, and the
// evidence for and against it. Its measures are in its view's space.
#pragma once

#include "rig/find/seeds.h"
#include "rig/find/shadow.h"
#include "rig/segment/view.h"

// So many wheels inside a loop are no accident.
enum { GR_ROW_OF_WHEELS = 3 };

typedef enum gr_loop_form {
    GR_LOOP_CLOSED, // hollow, all the way round
    GR_LOOP_OPEN,   // hollow, with one run missing
    GR_LOOP_SOLID,
} gr_loop_form;

typedef struct gr_loop_wheel {
    gr_disc disc;
    gr_aabb box;
    gr_piece_list pieces;
    bool toothed;
    int32_t hint; // the wheel hint that picked its geometry, or GR_NONE
} gr_loop_wheel;

// What the rest of the model does beyond one of a loop's long sides.
typedef struct gr_overhang {
    float share;   // of the surface nearby
    float reach;   // of the farthest sizeable piece, in loop heights
    bool wheeled;  // wheels reach farthest there
    int32_t stand; // the piece that is a floor or a plinth there, or GR_NONE
} gr_overhang;

typedef struct gr_loop {
    const gr_side_view *view;
    gr_seed_kind seed;
    gr_piece_list pieces;
    gr_aabb box;
    gr_profile profile;

    gr_loop_form form;
    int open_side;       // -1 or 1: where an open loop's run is missing
    bool curls;          // an open loop turns back under itself at both ends, as no fender does
    bool smooth;         // it has no sharp corner
    float corners[2][2]; // how far the profile stays from its box's corners, in heights: [top?][far end?]
    float tread;         // its surface that lies across the view, over its perimeter times its width
    uint32_t cleats;     // bumps round its outline
    float squareness;    // 1 if both its ends are in the same lane; less if the view is askew

    gr_overhang beyond[2]; // below, above
    gr_vec3 body_center;   // of the surface nearby
    float alongside;       // the share of that surface which lies between its ends
    bool on_stand;         // a floor or a plinth is there, which those leave out
    float own_share;       // of the surface nearby

    GR_ARRAY(gr_loop_wheel) wheels;
    gr_piece_list leftovers; // small pieces in its path that stay behind

    // The verdict.
    int up; // -1 or 1
    const char *up_reason;
    const char *objection; // why it is no track; NULL if it may be one
    bool sure;             // it needs no partner
    float score;
} gr_loop;

typedef GR_ARRAY(gr_loop *) gr_loops;

// Fills in the seed's pieces and shape. False if that is nothing like a track's.
bool gr_measure_loop(gr_arena *arena, const gr_side_view *view, const gr_seed *seed, bool picked,
                     gr_loop *loop);

// Fills in what lies beyond the loop and around it.
void gr_measure_stance(gr_arena *arena, gr_loop *loop);

// Adds the rings, links, cleats and teeth that go round with the loop, and finds its wheels.
void gr_grow_loop(gr_arena *arena, gr_loop *loop);

// Adds the wheels that are among the pieces not yet taken, and takes theirs.
void gr_find_wheels(gr_arena *arena, gr_loop *loop, const gr_shadow *belt, bool *taken);

// Gives each wheel what lies embedded in it, once the track has taken the teeth that pass through it.
void gr_finish_wheels(gr_arena *arena, gr_loop *loop, bool *taken);

// Whether it is large enough, beside this loop, to be one of its wheels.
bool gr_is_wheel_sized(const gr_loop *loop, gr_disc disc);

// Whether, by its stance, one of its long sides may be the lowest thing about.
bool gr_may_be_grounded(const gr_loop *loop);

// Fills in the verdict. With `upright`, the view's +Y is known to be up. What is `picked` is taken on trust.
void gr_judge_loop(gr_loop *loop, bool upright, bool picked);

static inline const gr_overhang *gr_beyond(const gr_loop *loop, int side) { return &loop->beyond[side > 0]; }
