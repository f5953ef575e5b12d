// Grows the seeds of one view into loops.
#include "rig/find/loop.h"

static const float BURIED = 0.2f;     // with this share of the model beyond each side, a loop is on no ground
static const float OFF_GROUND = 0.3f; // in heights: nor is a solid with anything this far beyond each side
static const float CLUTTER = 0.3f;    // of the length of a known track
static const float SAME_CHAIN = 0.05f; // of its height
static const float BEND = 0.65f;       // of the length of a chain

enum { FEW_PIECES = 2000 }; // a pass over so many costs about what a seed's shadow does

gr_aabb gr_box_of_loops(gr_loops loops) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < loops.count; i++) {
        box = gr_aabb_union(box, loops.items[i]->box);
    }
    return box;
}

bool *gr_pieces_of_loops(gr_arena *arena, gr_loops loops) {
    bool *taken = gr_new(arena, bool, loops.items[0]->view->pieces->count);
    for (uint32_t i = 0; i < loops.count; i++) {
        gr_flag_pieces(loops.items[i]->pieces, taken);
        for (uint32_t k = 0; k < loops.items[i]->wheels.count; k++) {
            gr_flag_pieces(loops.items[i]->wheels.items[k].pieces, taken);
        }
    }
    return taken;
}

static bool is_buried(const gr_aspect *aspect, const gr_seed *seed) {
    gr_footing footing = gr_measure_footing(aspect, seed->box);
    return gr_min(footing.beyond[0].share, footing.beyond[1].share) > BURIED;
}

// Whether a seed has a track's shape and may be on the ground. The test that costs less comes first.
static bool screen(gr_arena *scratch, const gr_aspect *aspect, const gr_seed *seed, bool picked,
                   gr_loop *loop) {
    size_t triangles = 0;
    for (uint32_t i = 0; i < seed->pieces.count; i++) {
        triangles += aspect->view.pieces->items[seed->pieces.items[i]].triangle_count;
    }
    if (!picked && aspect->view.pieces->count < triangles + FEW_PIECES) {
        return !is_buried(aspect, seed) && gr_measure_loop(scratch, aspect, seed, loop);
    }
    return gr_measure_loop(scratch, aspect, seed, loop) && (picked || !is_buried(aspect, seed));
}

// Most solids are plates and boxes on the hull, and no cleats or wheels would make tracks of them.
static gr_loop *finish(gr_arena *arena, const gr_loop *measured, bool picked) {
    gr_loop *loop = gr_copy(arena, gr_loop, measured, 1);
    loop->seed.pieces.items = gr_copy(arena, uint32_t, loop->pieces.items, loop->pieces.count);
    loop->pieces = loop->seed.pieces;
    loop->footing = gr_measure_footing(loop->aspect, loop->box);
    if (picked || loop->form != GR_LOOP_SOLID ||
        gr_min(loop->footing.beyond[0].reach, loop->footing.beyond[1].reach) <= OFF_GROUND) {
        gr_grow_loop(arena, loop);
        loop->footing = gr_measure_footing(loop->aspect, loop->box);
    }
    return loop;
}

gr_loop *gr_grow_seed(gr_arena *arena, const gr_aspect *aspect, gr_seed seed) {
    seed.box = gr_box_of_pieces(&aspect->view, seed.pieces);
    gr_loop loop;
    return gr_smallest(gr_aabb_size(seed.box)) > 0.0f && gr_measure_loop(arena, aspect, &seed, &loop)
               ? finish(arena, &loop, true)
               : NULL;
}

gr_loop *gr_grow_strip(gr_arena *arena, const gr_aspect *aspect, gr_seed seed, const gr_loop *whole) {
    gr_loop loop = *whole;
    loop.aspect = aspect;
    loop.view = &aspect->view;
    loop.pieces = seed.pieces;
    loop.form = whole->form == GR_LOOP_SOLID ? GR_LOOP_OPEN : whole->form;
    loop.open_side =
        gr_aabb_center(gr_box_of_pieces(loop.view, seed.pieces)).y < gr_aabb_center(whole->box).y ? 1 : -1;
    memset(&loop.wheels, 0, sizeof loop.wheels);
    gr_loop *strip = finish(arena, &loop, true);
    strip->waist = whole->waist;
    return strip->wheels.count >= GR_ROW_OF_WHEELS ? strip : NULL;
}

// The two faces of a belt may be two seeds, which each grow to take the other. So may the pins and the pads
// of a chain, and then the account with more pieces stays.
static void add_loop(gr_arena *arena, gr_loops *loops, gr_loop *loop) {
    float slack = loop->seed.kind == GR_SEED_REPEATS ? SAME_CHAIN * gr_aabb_size(loop->box).y : 0.0f;
    for (uint32_t i = 0; i < loops->count; i++) {
        const gr_loop *other = loops->items[i];
        if ((slack > 0.0f || other->pieces.count == loop->pieces.count) &&
            other->seed.kind == loop->seed.kind && other->form == loop->form &&
            gr_aabb_contains(gr_aabb_grow(other->box, slack), loop->box) &&
            gr_aabb_contains(gr_aabb_grow(loop->box, slack), other->box)) {
            loops->items[i] = loop->pieces.count > other->pieces.count ? loop : loops->items[i];
            return;
        }
    }
    gr_push(arena, loops, loop);
}

// `claimed` has, for each piece, the length of the ring that it is known to be in.
static bool is_mostly_claimed(const gr_seed *seed, const float *claimed) {
    uint32_t count = 0;
    float longest = 0.0f;
    for (uint32_t i = 0; i < seed->pieces.count; i++) {
        count += claimed[seed->pieces.items[i]] > 0.0f;
        longest = gr_max(longest, claimed[seed->pieces.items[i]]);
    }
    if (seed->kind < GR_SEED_SEGMENTS && !seed->loose) {
        return 2 * count > seed->pieces.count;
    }
    // Unlike pieces in a row add nothing once a track is known among them, unless that is only the bend at
    // one end, whose links are of another make.
    return count > 0 && (seed->kind == GR_SEED_PICKED || longest > BEND * gr_aabb_size(seed->box).z);
}

// What closes a belt that has no top run may be that run, or a fender. Both accounts stay, for the judge.
static bool is_whole_without(const gr_loop *loop, const gr_loop *whole) {
    return whole->seed.kind == GR_SEED_SEGMENTS && loop->form == GR_LOOP_OPEN &&
           loop->wheels.count >= GR_ROW_OF_WHEELS;
}

// A row of pads or pins makes a loop before the plates that they sit on do. The whole replaces its part.
static void drop_parts_of(gr_loops *loops, const gr_loop *whole) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < loops->count; i++) {
        gr_loop *loop = loops->items[i];
        bool within = false;
        for (uint32_t k = 0; k < whole->pieces.count; k++) {
            within |= whole->pieces.items[k] == loop->pieces.items[0];
        }
        loops->items[kept] = loop;
        kept += !within || loop->pieces.count >= whole->pieces.count || loop->form < whole->form ||
                is_whole_without(loop, whole);
    }
    loops->count = kept;
}

gr_loops gr_find_loops(gr_arena *arena, const gr_aspect *aspect, bool picked, float known) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_seeds seeds = gr_find_seeds(scratch, aspect, picked ? GR_MARK_TRACK : GR_MARK_NONE);
    float *claimed = gr_new(scratch, float, aspect->view.pieces->count);
    gr_loops loops = {0};
    for (uint32_t i = 0; i < seeds.count; i++) {
        const gr_seed *seed = &seeds.items[i];
        gr_loop measured;
        if (gr_aabb_size(seed->box).z < CLUTTER * known || is_mostly_claimed(seed, claimed) ||
            !screen(scratch, aspect, seed, picked, &measured)) {
            continue;
        }
        gr_loop *loop = finish(arena, &measured, picked);
        if (picked || gr_is_whole_ring(loop)) {
            for (uint32_t k = 0; k < loop->pieces.count; k++) {
                claimed[loop->pieces.items[k]] = gr_aabb_size(loop->box).z;
            }
            drop_parts_of(&loops, loop);
        }
        if (!picked && gr_is_whole_ring(loop) && loop->wheels.count >= GR_ROW_OF_WHEELS) {
            known = gr_max(known, gr_aabb_size(loop->box).z);
        }
        add_loop(arena, &loops, loop);
    }
    gr_arena_destroy(scratch);
    return loops;
}
