// The running gear as a vehicle has it: in rig space, left to right, and each wheel with its role.
#pragma once

#include "rig/find/gear.h"
#include "rig/segment/segment.h"

typedef struct gr_laid_wheel {
    gr_wheel wheel;
    gr_piece_list pieces;
    int32_t hint; // the wheel hint that picked its geometry, or GR_NONE
    bool pinned;  // the rig file has said whether it travels
} gr_laid_wheel;

typedef struct gr_laid_track {
    const gr_loop *loop;
    const char *name; // "the left track"
    gr_aabb box;
    GR_ARRAY(gr_laid_wheel) wheels; // front to back
} gr_laid_track;

typedef struct gr_layout {
    const gr_side_view *view;
    const uint8_t *words; // in the name of each piece (names.h)
    gr_vec3 flips;        // 1 or -1: the view's axes along the rig's
    gr_vec3 origin;       // of rig space, in the view
    gr_mat3 axes;         // of rig space, in model space
    const char *forward_reason;
    gr_laid_track *tracks;
    uint32_t track_count;
} gr_layout;

// `forward` is the rig file's, or zero.
gr_layout gr_lay_out(gr_arena *arena, const gr_running_gear *gear, const uint8_t *words, gr_vec3 forward);

// Gives roles to a track's wheels, which are in the order of its loop's.
void gr_cast_wheels(const gr_layout *layout, gr_laid_track *track);

// From the view to rig space.
static inline gr_vec3 gr_in_rig(const gr_layout *layout, gr_vec3 point) {
    return gr_mul(gr_sub(point, layout->origin), layout->flips);
}
