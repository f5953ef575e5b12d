// What one track of a pair shows about the other. A loose mudguard may pass for a stretch of belt, but the
// twin then shows where the belt runs.
#include "rig/find/loop.h"

#include "base/polygon.h"

static const float TWIN_SLACK = 0.03f; // of the height
static const float MOST_ODD = 0.2f;    // of a track's surface

static bool stands_out_of(const gr_loop *twin, const gr_piece *piece) {
    float depth = FLT_MAX;
    for (uint32_t p = piece->first_point; p < piece->first_point + piece->point_count; p++) {
        depth = gr_min(depth, gr_profile_depth(&twin->profile, gr_to_side_view(twin->view->points[p])));
    }
    return depth < -TWIN_SLACK * gr_aabb_size(twin->box).y;
}

gr_patches gr_find_one_sided(gr_arena *arena, gr_loop *const pair[2]) {
    gr_patches odd = {0};
    for (int side = 0; side < 2; side++) {
        uint32_t before = odd.count;
        float areas[2] = {0.0f, 0.0f}; // within the twin's outline, and not
        for (uint32_t i = 0; i < pair[side]->pieces.count; i++) {
            const gr_piece *piece = &pair[side]->view->pieces->items[pair[side]->pieces.items[i]];
            bool stands_out = stands_out_of(pair[!side], piece);
            areas[stands_out] += piece->area;
            if (stands_out) {
                gr_push(arena, &odd, gr_triangles_of_piece(arena, piece));
            }
        }
        odd.count = areas[1] <= MOST_ODD * (areas[0] + areas[1]) ? odd.count : before;
    }
    return odd;
}
