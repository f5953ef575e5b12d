#include "rig/find/layout.h"

#include "base/sets.h"
#include "rig/reorient.h"

#include <stdlib.h>

// Of the tracks' length:
static const float SHORTEST_GUN = 0.15f;
static const float CLEAR_OVERHANG = 0.15f;
static const float GUN_SLIMNESS = 4.0f; // length over thickness

enum { CLEAR_MAJORITY = 3 }; // to one

// The way along the view's Z that a gun points, or 0. A gun is the longest slim piece above the middle of the
// tracks; failing that, whatever overhangs one end of them.
static int gun_heading(const gr_running_gear *gear, gr_aabb tracks) {
    const gr_side_view *view = gear->tracks.items[0]->view;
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
        if (offset.y * (float)gear->up < 0.5f * size.y || fabsf(offset.x) > 0.2f * size.x ||
            !gr_aabb_overlaps(nearby, box)) {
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

static int choose_heading(const gr_running_gear *gear, const uint8_t *words, gr_vec3 given,
                          const char **reason) {
    gr_mat3 axes = gear->tracks.items[0]->view->axes;
    gr_vec3 along = gr_mat3_apply(gr_turn_up(gr_scale(axes.y, (float)gear->up)), axes.z);
    if (gr_length_squared(given) > 0.0f) {
        *reason = "given";
        return gr_dot(along, given) > 0.0f ? 1 : -1;
    }
    gr_aabb tracks = gr_box_of_loops(gear->tracks);
    int gun = gun_heading(gear, tracks);
    if (gun) {
        *reason = "a gun or an arm points that way";
        return gun;
    }
    int named = named_heading(gear->tracks.items[0]->view, words, tracks);
    if (named) {
        *reason = "the names of its parts say so";
        return named;
    }
    // Games mostly face -Z, and robots +X.
    *reason = "assumed, since nothing shows which end is the front";
    return along.x - along.z > 0.0f ? 1 : -1;
}

// Where a run is missing, the ground is a belt's thickness beneath the wheels.
static float ground_level(const gr_running_gear *gear) {
    float up = (float)gear->up;
    float lowest = FLT_MAX;
    for (uint32_t i = 0; i < gear->tracks.count; i++) {
        const gr_loop *loop = gear->tracks.items[i];
        lowest = gr_min(lowest, up > 0.0f ? loop->box.min.y : -loop->box.max.y);
        float thickness = FLT_MAX;
        float wheels = FLT_MAX;
        for (uint32_t k = 0; loop->form == GR_LOOP_OPEN && k < loop->wheels.count; k++) {
            gr_disc disc = loop->wheels.items[k].disc;
            float cover =
                gr_min(disc.center.x - loop->box.min.z, loop->box.max.z - disc.center.x) - disc.radius;
            thickness = gr_min(thickness, gr_clamp(cover, 0.0f, 0.5f * disc.radius));
            wheels = gr_min(wheels, up * disc.center.y - disc.radius);
        }
        if (loop->form == GR_LOOP_OPEN && loop->open_side != gear->up && loop->wheels.count > 0) {
            lowest = gr_min(lowest, wheels - thickness);
        }
    }
    return up * lowest;
}

static int compare_wheels(const void *left, const void *right) {
    gr_vec3 a = ((const gr_laid_wheel *)left)->wheel.center;
    gr_vec3 b = ((const gr_laid_wheel *)right)->wheel.center;
    return a.z != b.z ? GR_ORDER(a.z, b.z) : GR_ORDER(a.y, b.y);
}

static gr_laid_track lay_track(gr_arena *arena, const gr_layout *layout, const gr_loop *loop) {
    gr_vec3 a = gr_in_rig(layout, loop->box.min);
    gr_vec3 b = gr_in_rig(layout, loop->box.max);
    gr_laid_track track = {.loop = loop, .box = gr_aabb_between(gr_min3(a, b), gr_max3(a, b))};
    // An axle, or a cylinder through both sides, is not part of a wheel's width.
    gr_aabb lane = gr_aabb_grow(loop->box, 0.25f * gr_aabb_size(loop->box).x);
    for (uint32_t i = 0; i < loop->wheels.count; i++) {
        const gr_loop_wheel *found = &loop->wheels.items[i];
        gr_aabb limit = gr_aabb_size(found->box).x > gr_aabb_size(lane).x ? loop->box : lane;
        float left = gr_clamp(found->box.min.x, limit.min.x, limit.max.x);
        float right = gr_clamp(found->box.max.x, limit.min.x, limit.max.x);
        gr_vec3 center = gr_v3(0.5f * (left + right), found->disc.center.y, found->disc.center.x);
        gr_wheel wheel = {.modelled = true,
                          .center = gr_in_rig(layout, center),
                          .radius = found->disc.radius,
                          .width = gr_max(right - left, 0.02f * gr_aabb_size(loop->box).x)};
        gr_push(arena, &track.wheels, (gr_laid_wheel){wheel, found->pieces, .hint = found->hint});
    }
    if (track.wheels.count > 0) {
        gr_cast_wheels(layout, &track);
        qsort(track.wheels.items, track.wheels.count, sizeof(gr_laid_wheel), compare_wheels);
    }
    return track;
}

static bool comes_before(gr_aabb a, gr_aabb b) {
    bool in_line = gr_shared_width(a, b) > 0.5f * gr_min(gr_aabb_size(a).x, gr_aabb_size(b).x);
    return in_line ? a.min.z < b.min.z : a.min.x < b.min.x;
}

gr_layout gr_lay_out(gr_arena *arena, const gr_running_gear *gear, const uint8_t *words, gr_vec3 forward) {
    gr_layout layout = {
        .view = gear->tracks.items[0]->view, .words = words, .track_count = gear->tracks.count};
    float up = (float)gear->up;
    float back = (float)-choose_heading(gear, words, forward, &layout.forward_reason);
    layout.flips = gr_v3(up * back, up, back);
    layout.axes = gr_mat3_mul(layout.view->axes, gr_mat3_diagonal(layout.flips));
    layout.origin = gr_aabb_center(gr_box_of_loops(gear->tracks));
    layout.origin.y = ground_level(gear);

    gr_laid_track *tracks = layout.tracks = gr_new(arena, gr_laid_track, layout.track_count);
    for (uint32_t i = 0; i < layout.track_count; i++) {
        tracks[i] = lay_track(arena, &layout, gear->tracks.items[i]);
        for (uint32_t k = i; k > 0 && comes_before(tracks[k].box, tracks[k - 1].box); k--) {
            GR_SWAP(gr_laid_track, tracks[k], tracks[k - 1]);
        }
    }
    for (uint32_t i = 0; i < layout.track_count; i++) {
        const char *side = i == 0 ? "the left track" : "the right track";
        tracks[i].name = layout.track_count == 1   ? "the track"
                         : layout.track_count == 2 ? side
                                                   : gr_arena_format(arena, "track %u", i + 1);
    }
    return layout;
}
