#include "rig/find/gear.h"

#include "rig/reorient.h"

static const float BURIED = 0.2f;  // with this share of the model beyond each side, a loop is on no ground
static const float CLUTTER = 0.3f; // of the length of a sure track: anything shorter is passed over
static const float WHOLE_MODEL = 2.5f; // a model within this many track lengths has room for one vehicle only
static const float SAME_HEADING = 0.707f; // a cosine

enum { FEW_PIECES = 2000 }; // a pass over so many costs about what a seed's shadow does

typedef struct search {
    gr_arena *arena;
    const gr_rig_hints *hints;
    bool upright, picked;
    gr_loops loops;
    float sure_length; // of the longest sure track so far
    uint32_t wheeled;  // how many sure tracks have a row of wheels
} search;

static bool is_mostly_claimed(const gr_seed *seed, const bool *claimed) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < seed->pieces.count; i++) {
        count += claimed[seed->pieces.items[i]];
    }
    // Unlike pieces in a row add nothing once a track is known among them.
    return seed->kind >= GR_SEED_SEGMENTS ? count > 0 : 2 * count > seed->pieces.count;
}

static bool is_buried(gr_arena *arena, const gr_side_view *view, const gr_seed *seed) {
    gr_loop trial = {.view = view, .box = seed->box};
    gr_measure_stance(arena, &trial);
    return gr_min(trial.beyond[0].share, trial.beyond[1].share) > BURIED;
}

// Whether a seed has a track's shape and may be on the ground. The test that costs less comes first.
static bool screen(const search *s, gr_arena *scratch, const gr_side_view *view, const gr_seed *seed,
                   gr_loop *loop) {
    size_t triangles = 0;
    for (uint32_t i = 0; i < seed->pieces.count; i++) {
        triangles += view->pieces->items[seed->pieces.items[i]].triangle_count;
    }
    if (!s->picked && view->pieces->count < triangles + FEW_PIECES) {
        return !is_buried(scratch, view, seed) && gr_measure_loop(scratch, view, seed, false, loop);
    }
    return gr_measure_loop(scratch, view, seed, s->picked, loop) &&
           (s->picked || !is_buried(scratch, view, seed));
}

static void examine(search *s, gr_loop *loop) {
    // Most solids are plates and boxes on the hull, and no cleats or wheels would save them.
    gr_measure_stance(s->arena, loop);
    if (s->picked || loop->form != GR_LOOP_SOLID || gr_may_be_grounded(loop)) {
        gr_grow_loop(s->arena, loop);
        gr_measure_stance(s->arena, loop);
    } else {
        loop->pieces.items = gr_copy(s->arena, uint32_t, loop->pieces.items, loop->pieces.count);
    }
    gr_judge_loop(loop, s->upright, s->picked);
    if (loop->sure && !s->picked) {
        s->sure_length = gr_max(s->sure_length, gr_aabb_size(loop->box).z);
        s->wheeled += loop->form == GR_LOOP_CLOSED && loop->wheels.count >= GR_ROW_OF_WHEELS;
    }
}

// A row of pads or pins makes a loop before the plates that they sit on do. The whole replaces its part.
static void drop_parts_of(search *s, const gr_loop *whole, uint32_t first) {
    uint32_t kept = first;
    for (uint32_t i = first; i < s->loops.count; i++) {
        bool within = false;
        for (uint32_t k = 0; k < whole->pieces.count; k++) {
            within |= whole->pieces.items[k] == s->loops.items[i]->pieces.items[0];
        }
        s->loops.items[kept] = s->loops.items[i];
        kept += !within || s->loops.items[i]->pieces.count >= whole->pieces.count ||
                s->loops.items[i]->form < whole->form;
    }
    s->loops.count = kept;
}

static void search_view(search *s, const gr_pieces *pieces, gr_mat3 axes) {
    gr_arena *scratch = gr_arena_scratch(s->arena);
    gr_side_view *view = gr_new(s->arena, gr_side_view, 1);
    *view = gr_view_pieces(s->arena, pieces, axes);
    gr_seeds seeds = gr_find_seeds(scratch, view, s->picked ? GR_MARK_TRACK : GR_MARK_NONE);
    bool *claimed = gr_new(scratch, bool, pieces->count);
    uint32_t before = s->loops.count;
    for (uint32_t i = 0; i < seeds.count; i++) {
        const gr_seed *seed = &seeds.items[i];
        gr_loop loop;
        if (gr_aabb_size(seed->box).z < CLUTTER * s->sure_length || is_mostly_claimed(seed, claimed) ||
            !screen(s, scratch, view, seed, &loop)) {
            continue;
        }
        examine(s, &loop);
        if (!loop.objection && (loop.form == GR_LOOP_CLOSED || s->picked || loop.sure)) {
            gr_flag_pieces(loop.pieces, claimed);
            drop_parts_of(s, &loop, before);
        }
        gr_push(s->arena, &s->loops, gr_copy(s->arena, gr_loop, &loop, 1));
    }
    if (s->loops.count == before) {
        gr_arena_release(s->arena, view->points, pieces->point_count, sizeof *view->points);
    }
    gr_arena_destroy(scratch);
}

static bool agrees_with_hints(const search *s, gr_mat3 axes) {
    gr_vec3 forward = gr_normalize(s->hints->forward);
    gr_vec3 along = gr_mat3_apply(gr_turn_up(axes.y), axes.z);
    return (!s->upright || axes.y.y == 1.0f) &&
           (gr_length_squared(forward) == 0.0f || fabsf(gr_dot(along, forward)) >= SAME_HEADING);
}

static gr_running_gear search_pieces(search *s, const gr_soup *soup, bool part_by_part) {
    gr_pieces *pieces = gr_new(s->arena, gr_pieces, 1);
    *pieces = gr_find_pieces(s->arena, soup, part_by_part);
    gr_axes_list guesses = gr_guess_axes(s->arena, pieces);
    gr_vec3 forward = s->hints->forward;
    if (forward.x != 0.0f && forward.z != 0.0f) {
        gr_vec3 along = gr_normalize(gr_v3(forward.x, 0.0f, forward.z));
        gr_push(s->arena, &guesses, gr_axes_from(gr_v3(0.0f, 1.0f, 0.0f), along));
    }
    s->loops = (gr_loops){0};
    for (uint32_t i = 0; i < guesses.count; i++) {
        bool settled = s->wheeled >= 2 && soup->size <= WHOLE_MODEL * s->sure_length;
        if (settled && i > 0 && gr_dot(guesses.items[i].y, guesses.items[i - 1].y) == 0.0f) {
            break;
        }
        if (agrees_with_hints(s, guesses.items[i])) {
            search_view(s, pieces, guesses.items[i]);
        }
    }
    return gr_choose_gear(s->arena, s->loops, s->picked);
}

gr_running_gear gr_find_gear(gr_arena *arena, const gr_soup *soup, const gr_rig_hints *hints, bool upright) {
    search s = {.arena = arena, .hints = hints, .upright = upright, .picked = hints->tracks.count > 0};
    if (soup->triangle_count == 0) {
        return (gr_running_gear){0};
    }
    gr_running_gear gear = search_pieces(&s, soup, false);
    bool several_parts = soup->triangles[0].part != soup->triangles[soup->triangle_count - 1].part;
    if (gear.tracks.count == 0 && gear.vehicles.count == 0 && several_parts) {
        // Tracks that share their edges with the hull may still be meshes of their own.
        s.wheeled = 0;
        gr_running_gear parted = search_pieces(&s, soup, true);
        return parted.tracks.count > 0 ? parted : gear;
    }
    return gear;
}
