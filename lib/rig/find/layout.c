#include "rig/find/layout.h"

#include "base/sets.h"

#include <stdlib.h>

// Where a run is missing, the ground is a belt's thickness beneath the wheels.
static float ground_level(gr_loops tracks) {
    float lowest = FLT_MAX;
    for (uint32_t i = 0; i < tracks.count; i++) {
        const gr_loop *loop = tracks.items[i];
        lowest = gr_min(lowest, loop->box.min.y);
        float thickness = FLT_MAX;
        float wheels = FLT_MAX;
        for (uint32_t k = 0; loop->form == GR_LOOP_OPEN && k < loop->wheels.count; k++) {
            gr_disc disc = loop->wheels.items[k].disc;
            float cover =
                gr_min(disc.center.x - loop->box.min.z, loop->box.max.z - disc.center.x) - disc.radius;
            thickness = gr_min(thickness, gr_clamp(cover, 0.0f, 0.5f * disc.radius));
            wheels = gr_min(wheels, disc.center.y - disc.radius);
        }
        if (loop->form == GR_LOOP_OPEN && loop->open_side < 0 && loop->wheels.count > 0) {
            lowest = gr_min(lowest, wheels - thickness);
        }
    }
    return lowest;
}

static int compare_wheels(const void *left, const void *right) {
    gr_vec3 a = ((const gr_laid_wheel *)left)->wheel.center;
    gr_vec3 b = ((const gr_laid_wheel *)right)->wheel.center;
    return a.z != b.z ? GR_ORDER(a.z, b.z) : GR_ORDER(a.y, b.y);
}

// What the rig file picks is taken as it is.
static gr_vec2 whole_half_of(gr_arena *arena, const gr_rig_layout *layout, const gr_found_wheel *wheel) {
    bool cut_off =
        wheel->hint == GR_NONE && wheel->box.max.y < wheel->disc.center.y + 0.5f * wheel->disc.radius;
    // A peeled wheel lacks some rim wherever the belt or the hull touched it, so that tells nothing.
    if (cut_off || layout->hypothesis->peeled) {
        return gr_v2(0.0f, cut_off ? -1.0f : 0.0f);
    }
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_triangle_list faces = {0};
    for (uint32_t i = 0; wheel->hint == GR_NONE && i < wheel->pieces.count; i++) {
        const gr_piece *piece = &layout->view->pieces->items[wheel->pieces.items[i]];
        for (uint32_t t = 0; t < piece->triangle_count; t++) {
            gr_push(scratch, &faces, piece->first_triangle + t);
        }
    }
    gr_vec2 side = gr_find_whole_half(layout->view, faces, wheel->disc.center);
    gr_arena_destroy(scratch);
    return gr_v2(side.x * layout->flips.z, side.y);
}

static gr_laid_track lay_track(gr_arena *arena, const gr_rig_layout *layout, const gr_loop *loop) {
    gr_vec3 a = gr_in_rig(layout, loop->box.min);
    gr_vec3 b = gr_in_rig(layout, loop->box.max);
    gr_laid_track track = {.loop = loop, .box = gr_aabb_between(gr_min3(a, b), gr_max3(a, b))};
    // An axle, or a cylinder through both sides, is not part of a wheel's width.
    gr_aabb lane = gr_aabb_grow(loop->box, 0.25f * gr_aabb_size(loop->box).x);
    for (uint32_t i = 0; i < loop->wheels.count; i++) {
        const gr_found_wheel *found = &loop->wheels.items[i];
        gr_aabb limit = gr_aabb_size(found->box).x > gr_aabb_size(lane).x ? loop->box : lane;
        float left = gr_clamp(found->box.min.x, limit.min.x, limit.max.x);
        float right = gr_clamp(found->box.max.x, limit.min.x, limit.max.x);
        gr_vec3 center = gr_v3(0.5f * (left + right), found->disc.center.y, found->disc.center.x);
        gr_wheel wheel = {.modelled = true,
                          .center = gr_in_rig(layout, center),
                          .radius = found->disc.radius,
                          .width = gr_max(right - left, 0.02f * gr_aabb_size(loop->box).x)};
        gr_push(arena, &track.wheels,
                (gr_laid_wheel){wheel, found->pieces, .whole_half = whole_half_of(arena, layout, found),
                                .hint = found->hint});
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

static int compare_tyres(const void *left, const void *right) {
    gr_vec3 a = ((const gr_laid_tyre *)left)->tyre.center;
    gr_vec3 b = ((const gr_laid_tyre *)right)->tyre.center;
    return (a.x < 0.0f) != (b.x < 0.0f) || a.z == b.z ? GR_ORDER(a.x, b.x) : GR_ORDER(a.z, b.z);
}

// Those ahead of the tracks steer.
static void lay_tyres(gr_arena *arena, gr_rig_layout *layout, gr_found_wheels found) {
    for (uint32_t i = 0; i < found.count; i++) {
        const gr_found_wheel *each = &found.items[i];
        gr_tyre tyre = {gr_in_rig(layout, gr_from_side_view(each->disc.center, gr_aabb_center(each->box).x)),
                        each->disc.radius,
                        .width = gr_max(gr_aabb_size(each->box).x, 0.1f * each->disc.radius)};
        tyre.steers = tyre.center.z < -0.5f * gr_aabb_size(layout->hypothesis->box).z;
        gr_push(arena, &layout->tyres, (gr_laid_tyre){tyre, each->pieces, each->hint});
    }
    if (found.count > 0) {
        qsort(layout->tyres.items, found.count, sizeof *layout->tyres.items, compare_tyres);
    }
}

// 1 if the front is at the view's +Z, and -1 if not.
static float choose_front(gr_arena *arena, gr_rig_layout *layout, gr_found_wheels tyres, gr_vec3 given,
                          gr_front_priors priors) {
    if (gr_length_squared(given) > 0.0f) {
        layout->forward_reason = "given";
        return gr_dot(layout->view->axes.z, given) > 0.0f ? 1.0f : -1.0f;
    }
    layout->front = gr_weigh_front(arena, layout->hypothesis, tyres, priors, &layout->forward_reason);
    float end = layout->front.score >= 0.0f ? 1.0f : -1.0f;
    layout->front.score *= end;
    for (uint32_t i = 0; i < layout->front.clues.count; i++) {
        layout->front.clues.items[i].points *= end;
    }
    return end;
}

gr_rig_layout gr_lay_out(gr_arena *arena, const gr_hypothesis *hypothesis, gr_vec3 forward,
                         gr_front_priors priors) {
    assert(hypothesis->up == 1 && hypothesis->studied);
    gr_rig_layout layout = {hypothesis, &hypothesis->aspect->view, .track_count = hypothesis->tracks.count,
                            .taken = gr_pieces_of_loops(arena, hypothesis->tracks)};
    layout.origin = gr_aabb_center(hypothesis->box);
    layout.origin.y = ground_level(hypothesis->tracks);
    gr_found_wheels tyres = gr_find_tyres(arena, hypothesis, layout.origin.y, layout.taken);
    float back = -choose_front(arena, &layout, tyres, forward, priors);
    layout.flips = gr_v3(back, 1.0f, back);
    layout.axes = gr_mat3_mul(layout.view->axes, gr_mat3_diagonal(layout.flips));
    lay_tyres(arena, &layout, tyres);

    gr_laid_track *tracks = layout.tracks = gr_new(arena, gr_laid_track, layout.track_count);
    for (uint32_t i = 0; i < layout.track_count; i++) {
        tracks[i] = lay_track(arena, &layout, hypothesis->tracks.items[i]);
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
