// A wheel starts as a piece that is round from the side, lies in the track's lane and comes near the belt.
// The largest are tried first, so a hub or a bolt is never a wheel of its own.
#include "rig/find/loop.h"

#include "base/sets.h"

#include <stdlib.h>

// Of the loop's height:
static const float SMALLEST_RADIUS = 0.04f;
static const float LARGEST_RADIUS = 0.75f;
static const float SMALLEST_AFLOAT = 0.15f;
static const float MIN_REACH = 0.08f; // a wheel may be this far from the belt, or as far as its radius
// Of the loop's width:
static const float SIDE_ROOM = 0.3f;
// Of a wheel's radius:
static const float OFF_AXLE = 0.12f;
static const float RESTING_GAP = 0.2f;
static const float BOSS_SIZE = 0.6f;
static const float SUNKEN = 0.04f;
static const float SHALLOWEST = 0.6f; // its axle within the outline
static const float SAME_SIZE = 0.05f;

enum { WALL_PROBES = 16 };

typedef struct round_piece {
    uint32_t piece;
    gr_disc disc;
    bool in_lane;
} round_piece;

typedef struct search {
    gr_wheel_stock stock;
    gr_loop *loop;
    const gr_shadow *belt;
} search;

bool gr_is_wheel_sized(const gr_loop *loop, gr_disc disc) {
    float height = gr_aabb_size(loop->box).y;
    // Half a track may reach no higher than the axles.
    float whole = loop->form == GR_LOOP_OPEN ? 2.0f * height : height;
    return disc.radius >= SMALLEST_RADIUS * height && disc.radius <= LARGEST_RADIUS * whole;
}

// Where the hull hides the top run, artists let the wheels stand up through it.
static bool rests_on_a_run(const gr_loop *loop, gr_disc disc) {
    gr_vec2 heights = gr_profile_heights(&loop->profile, disc.center.x);
    float gap = gr_max(disc.center.y - heights.x, heights.y - disc.center.y) - disc.radius;
    return gap >= -SUNKEN * disc.radius && gap <= RESTING_GAP * disc.radius;
}

// Whether a disc is where a return roller would be, if the missing top run lay on the wheels found so far.
static bool carries_missing_run(const gr_loop *loop, gr_disc disc) {
    gr_vec2 tops = gr_v2(-FLT_MAX, -FLT_MAX); // before it, and beyond it
    for (uint32_t i = 0; i < loop->wheels.count; i++) {
        gr_disc wheel = loop->wheels.items[i].disc;
        float *top = wheel.center.x < disc.center.x ? &tops.x : &tops.y;
        *top = gr_max(*top, wheel.center.y + wheel.radius);
    }
    float top = disc.center.y + disc.radius;
    return top >= gr_min(tops.x, tops.y) - disc.radius && top <= gr_max(tops.x, tops.y) + disc.radius &&
           gr_min(tops.x, tops.y) > -FLT_MAX;
}

// How far from the belt a wheel's centre may be.
static float reach_of(const gr_loop *loop, gr_disc disc) {
    return disc.radius + gr_max(disc.radius, MIN_REACH * gr_aabb_size(loop->box).y);
}

// Where a run is missing, wheels stand out of the outline.
static bool fills_open_side(const gr_loop *loop, gr_disc disc) {
    gr_vec2 heights = gr_profile_heights(&loop->profile, disc.center.x);
    float beyond = loop->open_side > 0 ? disc.center.y - heights.y : heights.x - disc.center.y;
    bool between_ends = disc.center.x > loop->box.min.z && disc.center.x < loop->box.max.z;
    return between_ends && (fabsf(beyond) <= reach_of(loop, disc) ||
                            (loop->open_side > 0 && carries_missing_run(loop, disc)));
}

// A solid hides its wheels, but for a drum that stands out of its end.
static bool is_end_drum(const gr_loop *loop, gr_disc disc, float depth) {
    return fabsf(depth) <= BOSS_SIZE * disc.radius &&
           fabsf(disc.center.y - gr_aabb_center(loop->box).y) <= 0.5f * disc.radius;
}

static bool bears_on_belt(const search *s, gr_disc disc) {
    const gr_loop *loop = s->loop;
    float depth = gr_profile_depth(&loop->profile, disc.center);
    if ((loop->form == GR_LOOP_OPEN && fills_open_side(loop, disc)) ||
        (loop->form == GR_LOOP_CLOSED && depth > 0.0f && rests_on_a_run(loop, disc)) ||
        (loop->form == GR_LOOP_SOLID && is_end_drum(loop, disc, depth))) {
        return true;
    }
    // A large one looks like a wheel even if it floats in the middle of the loop.
    bool large = disc.radius >= SMALLEST_AFLOAT * gr_aabb_size(loop->box).y;
    float distance = loop->form == GR_LOOP_SOLID ? depth : gr_shadow_distance(s->belt, disc.center);
    // Between two planks of a belt, a wheel stands out of their outline.
    bool in_gap = loop->seed.kind == GR_SEED_SEGMENTS && depth > 0.0f && distance >= SHALLOWEST * disc.radius;
    return (depth >= SHALLOWEST * disc.radius || in_gap) && (large || distance <= reach_of(loop, disc));
}

// The foot of a wheel, which rests on a run and is cut off where the track is.
static bool is_cut_road_wheel(const search *s, uint32_t piece, gr_disc *disc) {
    gr_aabb track = s->loop->box;
    gr_aabb box = s->loop->view->boxes[piece];
    float height = gr_aabb_size(track).y;
    if (gr_aabb_size(box).y < 0.5f * height || gr_aabb_size(box).y > height || box.min.z < track.min.z ||
        box.max.z > track.max.z || !gr_piece_is_cut_wheel(s->stock.scratch, s->loop->view, piece, disc)) {
        return false;
    }
    float gap = disc->center.y > gr_aabb_center(box).y ? box.min.y - track.min.y : track.max.y - box.max.y;
    return gap >= 0.0f && gap <= 0.5f * disc->radius;
}

static bool is_part_of_a_wheel(const search *s, gr_disc disc) {
    for (uint32_t i = 0; i < s->loop->wheels.count; i++) {
        gr_disc wheel = s->loop->wheels.items[i].disc;
        float apart = gr_distance2(wheel.center, disc.center);
        if (apart <= 2.0f * OFF_AXLE * wheel.radius || apart + 0.5f * disc.radius <= wheel.radius * 0.98f) {
            return true;
        }
    }
    return false;
}

// The boss that an arm or a damper turns on is round too. But it is small, lies to one side of the wheels at
// its height, and stays farther from the belt than they do.
static bool is_boss(const search *s, const round_piece *found) {
    const gr_loop *loop = s->loop;
    gr_aabb box = loop->view->boxes[found->piece];
    float gap = gr_profile_depth(&loop->profile, found->disc.center) - found->disc.radius;
    for (uint32_t i = 0; i < loop->wheels.count; i++) {
        const gr_found_wheel *wheel = &loop->wheels.items[i];
        gr_vec2 offset = gr_sub2(found->disc.center, wheel->disc.center);
        float middle = gr_aabb_center(wheel->box).x;
        if (found->disc.radius < BOSS_SIZE * wheel->disc.radius && fabsf(offset.y) < wheel->disc.radius &&
            (fabsf(offset.x) < 3.0f * wheel->disc.radius || gap > 2.0f * found->disc.radius) &&
            (box.max.x < middle || box.min.x > middle) &&
            gap > gr_profile_depth(&loop->profile, wheel->disc.center) - wheel->disc.radius +
                      0.5f * found->disc.radius) {
            return true;
        }
    }
    return false;
}

static int compare_round_pieces(const void *left, const void *right) {
    const round_piece *a = left;
    const round_piece *b = right;
    if (a->in_lane != b->in_lane) {
        return GR_ORDER(b->in_lane, a->in_lane);
    }
    return a->disc.radius != b->disc.radius ? GR_ORDER(b->disc.radius, a->disc.radius)
                                            : GR_ORDER(a->piece, b->piece);
}

static void start_picked_wheels(search *s) {
    gr_vec3 size = gr_aabb_size(s->loop->box);
    for (uint32_t i = 0; i < s->stock.nearby.count; i++) {
        uint32_t piece = s->stock.nearby.items[i];
        uint32_t mark = s->loop->view->pieces->items[piece].mark;
        if (mark >= GR_MARK_WHEEL && mark < GR_MARK_TYRE && !s->stock.taken[piece]) {
            gr_found_wheel wheel = gr_start_picked_wheel(&s->stock, piece, size.x);
            wheel.disc.radius = gr_max(wheel.disc.radius, SMALLEST_RADIUS * size.y);
            gr_push(s->stock.arena, &s->loop->wheels, wheel);
        }
    }
}

// Whether a piece carries on a row of wheels: it is as large as one of them, as high, and in line with it.
static bool carries_on_a_row(const search *s, const round_piece *found) {
    for (uint32_t i = 0; i < s->loop->wheels.count; i++) {
        const gr_found_wheel *wheel = &s->loop->wheels.items[i];
        float radius = wheel->disc.radius;
        gr_aabb box = s->loop->view->boxes[found->piece];
        float widest = gr_max(gr_aabb_size(box).x, gr_aabb_size(wheel->box).x);
        if (fabsf(found->disc.radius - radius) <= SAME_SIZE * radius &&
            fabsf(found->disc.center.y - wheel->disc.center.y) <= OFF_AXLE * radius &&
            gr_shared_width(box, wheel->box) >= 0.5f * widest) {
            return true;
        }
    }
    return false;
}

// A row that is askew leads out of the lane, and its smallest wheel may look like a boss.
static void finish_rows(search *s, const round_piece *rounds, uint32_t count) {
    for (uint32_t before = 0; before != s->loop->wheels.count;) {
        before = s->loop->wheels.count;
        for (const round_piece *each = rounds; each < rounds + count; each++) {
            if (!s->stock.taken[each->piece] && carries_on_a_row(s, each) &&
                !is_part_of_a_wheel(s, each->disc)) {
                gr_push(s->stock.arena, &s->loop->wheels, gr_start_wheel(&s->stock, each->disc, each->piece));
            }
        }
    }
}

static void start_round_wheels(search *s) {
    GR_ARRAY(round_piece) rounds = {0};
    float width = gr_aabb_size(s->loop->box).x;
    for (uint32_t i = 0; i < s->stock.nearby.count; i++) {
        uint32_t piece = s->stock.nearby.items[i];
        round_piece found = {piece, .disc = s->loop->aspect->discs[piece]};
        gr_aabb box = s->loop->view->boxes[piece];
        if (s->stock.taken[piece] || s->loop->view->pieces->items[piece].mark >= GR_MARK_TYRE) {
            continue;
        }
        if ((gr_is_wheel_sized(s->loop, found.disc) && bears_on_belt(s, found.disc)) ||
            is_cut_road_wheel(s, piece, &found.disc)) {
            found.in_lane = gr_shared_width(box, s->loop->box) >= 0.4f * gr_min(gr_aabb_size(box).x, width);
            gr_push(s->stock.scratch, &rounds, found);
        }
    }
    if (rounds.count == 0) {
        return;
    }
    qsort(rounds.items, rounds.count, sizeof *rounds.items, compare_round_pieces);
    // Discs beside the lane are wheels on the face of a solid track, but housings and hatches by a hollow
    // one.
    bool lane_only = (rounds.items[0].in_lane || s->loop->wheels.count > 0) && s->loop->form != GR_LOOP_SOLID;
    for (uint32_t i = 0; i < rounds.count && (rounds.items[i].in_lane || !lane_only); i++) {
        if (!is_part_of_a_wheel(s, rounds.items[i].disc) && !is_boss(s, &rounds.items[i])) {
            gr_push(s->stock.arena, &s->loop->wheels,
                    gr_start_wheel(&s->stock, rounds.items[i].disc, rounds.items[i].piece));
        }
    }
    finish_rows(s, rounds.items, rounds.count);
}

// In a train of gears, some wheels bear only on the others.
static void start_inner_wheels(search *s) {
    const gr_loop *loop = s->loop;
    for (uint32_t i = 0; loop->wheels.count >= GR_ROW_OF_WHEELS && i < s->stock.nearby.count; i++) {
        round_piece found = {s->stock.nearby.items[i], .disc = loop->aspect->discs[s->stock.nearby.items[i]]};
        if (s->stock.taken[found.piece] || loop->view->pieces->items[found.piece].mark > GR_MARK_FREED ||
            !gr_is_wheel_sized(loop, found.disc) ||
            gr_profile_depth(&loop->profile, found.disc.center) < found.disc.radius ||
            is_part_of_a_wheel(s, found.disc)) {
            continue;
        }
        gr_aabb box = loop->view->boxes[found.piece];
        bool meshes = false;
        for (uint32_t k = 0; k < loop->wheels.count; k++) {
            const gr_found_wheel *wheel = &loop->wheels.items[k];
            float widest = gr_max(gr_aabb_size(box).x, gr_aabb_size(wheel->box).x);
            meshes |= found.disc.radius >= 0.4f * wheel->disc.radius &&
                      gr_shared_width(box, wheel->box) >= 0.5f * widest &&
                      gr_distance2(found.disc.center, wheel->disc.center) <=
                          (1.0f + RESTING_GAP) * (found.disc.radius + wheel->disc.radius);
        }
        if (meshes && !is_boss(s, &found)) {
            gr_push(s->stock.arena, &s->loop->wheels, gr_start_wheel(&s->stock, found.disc, found.piece));
        }
    }
}

static gr_wheel_stock stock_for(gr_arena *arena, const gr_loop *loop, bool *taken) {
    gr_vec3 size = gr_aabb_size(loop->box);
    float beyond = loop->form == GR_LOOP_OPEN ? 1.0f : 0.5f;
    return gr_gather_stock(arena, loop->view,
                           gr_pad_box(loop->box, gr_v3(SIDE_ROOM * size.x, beyond * size.y, 0.0f)), taken);
}

void gr_find_wheels(gr_arena *arena, gr_loop *loop, const gr_shadow *belt, bool *taken) {
    search s = {stock_for(arena, loop, taken), loop, belt};
    uint32_t known = loop->wheels.count;
    start_picked_wheels(&s);
    start_round_wheels(&s);
    if (loop->form == GR_LOOP_OPEN) {
        start_round_wheels(&s); // the end wheels now show where the missing run goes
    }
    start_inner_wheels(&s);
    for (uint32_t i = known; i < loop->wheels.count; i++) {
        gr_take_fittings(&s.stock, &loop->wheels.items[i]);
    }
    gr_arena_destroy(s.stock.scratch);
}

bool gr_wheels_left_holes(const gr_loop *loop, const gr_shadow *belt) {
    bool holed = loop->form == GR_LOOP_CLOSED && loop->wheels.count >= 2;
    for (uint32_t i = 0; holed && i < loop->wheels.count; i++) {
        const gr_found_wheel *wheel = &loop->wheels.items[i];
        holed = loop->view->pieces->items[wheel->pieces.items[0]].mark == GR_MARK_FREED;
        // Just beyond its rim, toward the middle of the track.
        float along = wheel->disc.center.x + copysignf(wheel->disc.radius + belt->cell,
                                                       gr_aabb_center(loop->box).z - wheel->disc.center.x);
        gr_vec2 heights = gr_profile_heights(&loop->profile, along);
        for (int k = 1; holed && k < WALL_PROBES; k++) {
            float y = gr_lerp(heights.x, heights.y, (float)k / WALL_PROBES);
            holed = gr_shadow_distance(belt, gr_v2(along, y)) == 0.0f;
        }
    }
    return holed;
}

void gr_finish_wheels(gr_arena *arena, gr_loop *loop, bool *taken) {
    gr_wheel_stock stock = stock_for(arena, loop, taken);
    for (uint32_t i = 0; i < loop->wheels.count; i++) {
        gr_take_embedded(&stock, &loop->wheels.items[i]);
    }
    gr_arena_destroy(stock.scratch);
}
