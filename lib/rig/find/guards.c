// Guards that have been taken for part of a track.
//
// A solid track may be one piece with the guard over it. The guard is wider: it is all that lies above the
// lowest place where the piece stands out from the lane that it has on the ground. A loose mudguard may pass
// for a stretch of belt, but the other track then shows where the belt runs.
#include "rig/find/loop.h"

#include "base/polygon.h"

enum { FEW_IN_MANY = 8 };

// Of the loop's height:
static const float FOOT = 0.25f;
static const float LOWEST_GUARD = 0.4f;
static const float TWIN_SLACK = 0.03f;
// Of the lane's width:
static const float EAVES = 0.03f;

static float height_of(const gr_loop *loop, int up, gr_vec3 point) {
    float share = (point.y - loop->box.min.y) / gr_aabb_size(loop->box).y;
    return up > 0 ? share : 1.0f - share;
}

// As a share of the height; more than 1 if it has no guard.
static float find_eaves(const gr_loop *loop, const gr_piece *piece, int up) {
    const gr_vec3 *points = loop->view->points + piece->first_point;
    gr_aabb lane = gr_aabb_empty();
    for (uint32_t i = 0; i < piece->point_count; i++) {
        lane = height_of(loop, up, points[i]) <= FOOT ? gr_aabb_add(lane, points[i]) : lane;
    }
    float slack = EAVES * gr_aabb_size(lane).x;
    // Only the outer side counts, since an axle may stand out of the other.
    bool right = gr_aabb_center(lane).x > loop->aspect->mirror;
    float lowest = 2.0f;
    for (uint32_t i = 0; i < piece->point_count; i++) {
        if (right ? points[i].x > lane.max.x + slack : points[i].x < lane.min.x - slack) {
            lowest = gr_min(lowest, height_of(loop, up, points[i]));
        }
    }
    return lowest;
}

gr_patches gr_find_guards(gr_arena *arena, gr_loops tracks, int up) {
    gr_patches guards = {0};
    for (uint32_t i = 0; i < tracks.count; i++) {
        const gr_loop *loop = tracks.items[i];
        const gr_piece *piece = &loop->view->pieces->items[loop->seed.pieces.items[0]];
        bool solid = loop->form == GR_LOOP_SOLID && loop->seed.kind == GR_SEED_PIECE;
        float eaves = solid ? find_eaves(loop, piece, up) : 0.0f;
        if (eaves < LOWEST_GUARD || eaves > 1.0f) {
            return (gr_patches){0};
        }
        gr_triangle_list guard = {0};
        for (uint32_t t = piece->first_triangle; t < piece->first_triangle + piece->triangle_count; t++) {
            gr_vec3 at[3];
            gr_view_triangle(loop->view, t, at);
            gr_aabb box = gr_triangle_box(at);
            if (height_of(loop, up, up > 0 ? box.min : box.max) >= eaves - EAVES) {
                gr_push(arena, &guard, t);
            }
        }
        if (guard.count > 0) {
            gr_push(arena, &guards, guard);
        }
    }
    return guards;
}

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
