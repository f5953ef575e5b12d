// The running gear as a vehicle has it: in rig space, left to right, and each wheel with its role and its
// arm. The hypothesis must have the view's +Y up.
#pragma once

#include "rig/find/search.h"

enum { GR_MOST_TYRES_FOUND = 32 };

typedef struct gr_laid_wheel {
    gr_wheel wheel;
    gr_piece_list pieces, arm;
    gr_vec2 whole_half; // in rig space, as gr_find_whole_half gives it
    int32_t hint;       // the wheel hint that picked its geometry, or GR_NONE
    bool pinned;        // the rig file has said whether it travels
} gr_laid_wheel;

typedef struct gr_laid_track {
    const gr_loop *loop;
    const char *name; // "the left track"
    gr_aabb box;
    GR_ARRAY(gr_laid_wheel) wheels; // front to back
} gr_laid_track;

typedef struct gr_laid_tyre {
    gr_tyre tyre;
    gr_piece_list pieces;
    int32_t hint;
} gr_laid_tyre;

typedef struct gr_rig_layout {
    const gr_hypothesis *hypothesis;
    const gr_side_view *view;
    gr_vec3 flips;  // 1 or -1: the view's axes along the rig's
    gr_vec3 origin; // of rig space, in the view
    gr_mat3 axes;   // of rig space, in model space
    gr_laid_track *tracks;
    uint32_t track_count;
    GR_ARRAY(gr_laid_tyre) tyres; // left to right, then front to back
    bool *taken;                  // for each piece, whether it is of the running gear

    gr_tally front; // for the end that was chosen; empty if that was given
    const char *forward_reason;
} gr_rig_layout;

// From the view to rig space.
static inline gr_vec3 gr_in_rig(const gr_rig_layout *layout, gr_vec3 point) {
    return gr_mul(gr_sub(point, layout->origin), layout->flips);
}

// layout.c

// What suggests a front besides the model. Both are in model space.
typedef struct gr_front_priors {
    gr_vec3 habit;  // as gr_rig_request has it
    gr_vec3 places; // the front that the rig file's places are measured from; zero if it has none
} gr_front_priors;

// `forward` is the rig file's, or zero.
gr_rig_layout gr_lay_out(gr_arena *arena, const gr_hypothesis *hypothesis, gr_vec3 forward,
                         gr_front_priors priors);

// tyres.c

typedef GR_ARRAY(gr_found_wheel) gr_found_wheels;

// The wheels outside the tracks that stand on the ground, which is a height in the view, and those that the
// rig file picks. A piece that holds the tyres of both sides is in two of them.
gr_found_wheels gr_find_tyres(gr_arena *arena, const gr_hypothesis *hypothesis, float ground, bool *taken);

// front.c

// The score is positive if the front is at the view's +Z. `reason` names what says most for that end.
gr_tally gr_weigh_front(gr_arena *arena, const gr_hypothesis *hypothesis, gr_found_wheels tyres,
                        gr_front_priors priors, const char **reason);

// unrecorded_front.c

// In model space: the front that a rig file's places are measured from if it has neither `places_from` nor
// `forward`.
gr_vec3 gr_unrecorded_front(const gr_hypothesis *hypothesis);

// roles.c

// Gives roles to a track's wheels, which are in the order of its loop's.
void gr_cast_wheels(const gr_rig_layout *layout, gr_laid_track *track);

// arms.c

// Gives the wheels that travel their arms and pivots. With `picked`, only what the rig file picks is an arm.
void gr_find_arms(gr_arena *arena, gr_rig_layout *layout, bool picked);

// undercarriage.c

// The score is positive if the wheels are bolted to a frame, as an excavator's are, and have no springs.
gr_tally gr_weigh_rigidity(gr_arena *arena, const gr_rig_layout *layout);
