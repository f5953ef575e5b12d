// Rig files that do not record the front of their places were written when this was how the front was
// guessed. It is part of their format, so it must not be improved.
#include "rig/find/layout.h"

#include "base/sets.h"

// Of the tracks' length:
static const float SHORTEST_GUN = 0.15f;
static const float CLEAR_OVERHANG = 0.15f;
static const float GUN_SLIMNESS = 4.0f; // length over thickness

enum { CLEAR_MAJORITY = 3 }; // to one

// The way along the view's Z that a gun points, or 0. A gun is the longest slim piece above the middle of the
// tracks; failing that, whatever overhangs one end of them.
static int gun_heading(const gr_side_view *view, gr_aabb tracks) {
    gr_vec3 size = gr_aabb_size(tracks);
    gr_vec3 middle = gr_aabb_center(tracks);
    gr_aabb nearby = gr_pad_box(tracks, gr_v3(0.0f, size.z, size.z));
    gr_aabb upper = tracks;
    float longest = SHORTEST_GUN * size.z;
    float gun = 0.0f;
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        gr_aabb box = view->boxes[i];
        gr_vec3 extent = gr_aabb_size(box);
        gr_vec3 offset = gr_sub(gr_aabb_center(box), middle);
        if (offset.y < 0.5f * size.y || fabsf(offset.x) > 0.2f * size.x || !gr_aabb_overlaps(nearby, box)) {
            continue;
        }
        upper = gr_aabb_union(upper, box);
        float thickness = gr_max(extent.x, extent.y);
        if (extent.z > longest && extent.z >= GUN_SLIMNESS * thickness &&
            thickness < 2.0f * gr_min(extent.x, extent.y) && fabsf(offset.z) >= SHORTEST_GUN * size.z) {
            longest = extent.z;
            gun = offset.z;
        }
    }
    float overhang = (upper.max.z - tracks.max.z) - (tracks.min.z - upper.min.z);
    gun = gun == 0.0f && fabsf(overhang) >= CLEAR_OVERHANG * size.z ? overhang : gun;
    return GR_ORDER(gun, 0.0f);
}

// The way along the view's Z to which nearly all the pieces named for the front or the rear point, or 0. A
// name that spreads over both ends, such as the whole vehicle's, says nothing.
static int named_heading(const gr_side_view *view, const uint8_t *words, gr_aabb tracks) {
    int votes[2] = {0, 0};
    gr_aabb nearby = gr_aabb_grow(tracks, gr_aabb_size(tracks).z);
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        int end = ((words[i] & GR_WORD_FRONT) != 0) - ((words[i] & GR_WORD_REAR) != 0);
        float offset = (gr_aabb_center(view->boxes[i]).z - gr_aabb_center(tracks).z) / gr_aabb_size(tracks).z;
        if (end != 0 && gr_aabb_overlaps(nearby, view->boxes[i])) {
            votes[0] += (float)end * offset < CLEAR_OVERHANG;
            votes[1] += (float)end * offset > -CLEAR_OVERHANG;
        }
    }
    return (votes[1] > CLEAR_MAJORITY * votes[0]) - (votes[0] > CLEAR_MAJORITY * votes[1]);
}

gr_vec3 gr_unrecorded_front(const gr_hypothesis *hypothesis) {
    const gr_side_view *view = &hypothesis->aspect->view;
    int heading = gun_heading(view, hypothesis->box);
    heading = heading ? heading : named_heading(view, hypothesis->aspect->words, hypothesis->box);
    heading = heading ? heading : view->axes.z.x - view->axes.z.z > 0.0f ? 1 : -1;
    return gr_scale(view->axes.z, (float)heading);
}
