// Guards that have been taken for part of a track.
//
// A loose mudguard may pass for a stretch of belt, but the other track then shows where the belt runs.
#include "rig/find/loop.h"

#include "base/polygon.h"

enum { FEW_IN_MANY = 8 };

static const float TWIN_SLACK = 0.03f; // of the loop's height

static bool stands_out_of(const gr_loop *twin, const gr_piece *piece) {
    float depth = FLT_MAX;
    for (uint32_t p = piece->first_point; p < piece->first_point + piece->point_count; p++) {
        depth = gr_min(depth, gr_profile_depth(&twin->profile, gr_to_side_view(twin->view->points[p])));
    }
    return depth < -TWIN_SLACK * gr_aabb_size(twin->box).y;
}

gr_patches gr_find_one_sided(gr_arena *arena, gr_loop *const pair[2]) {
    gr_patches odd = {0};
    for (int side = 0; side < 2 && odd.count == 0; side++) {
        gr_piece_list list = pair[side]->pieces;
        for (uint32_t i = 0; i < list.count; i++) {
            const gr_piece *piece = &pair[side]->view->pieces->items[list.items[i]];
            if (!stands_out_of(pair[!side], piece)) {
                continue;
            }
            gr_triangle_list whole = {0};
            for (uint32_t t = 0; t < piece->triangle_count; t++) {
                gr_push(arena, &whole, piece->first_triangle + t);
            }
            gr_push(arena, &odd, whole);
        }
        odd.count = FEW_IN_MANY * odd.count <= list.count ? odd.count : 0;
    }
    return odd;
}
