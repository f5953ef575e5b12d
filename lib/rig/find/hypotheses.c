// From loops to hypotheses about whole vehicles.
#include "rig/find/search.h"

#include "base/sets.h"

#include <stdlib.h>

enum { BRIDGE_STEPS = 32, MAX_PAIRS = 256, MAX_TRACKS = 16 };

static const float SAME_SIZE = 0.2f;    // of the length or height
static const float WIDEST_GAUGE = 2.5f; // track lengths
static const float OFF_GROUND = 0.05f;  // of the tracks' height
static const float HOPELESS = -10.0f;   // a score that more pairs could not save
static const float SCORE_STEP = 0.02f;

static gr_aabb core_of(gr_aabb box) {
    return gr_aabb_around(gr_aabb_center(box), gr_scale(gr_aabb_size(box), 0.35f));
}

static bool compete(const gr_loop *a, const gr_loop *b) {
    return gr_aabb_overlaps(core_of(a->box), b->box) || gr_aabb_overlaps(a->box, core_of(b->box));
}

static int longest_run(uint32_t bits) {
    int length = 0;
    for (; bits; bits &= bits << 1) {
        length++;
    }
    return length;
}

// Whether pieces cross the gap between two loops, leaving no void as wide as a track.
static bool is_bridged(const gr_loop *a, const gr_loop *b, int up) {
    gr_vec3 starts = gr_min3(a->box.max, b->box.max);
    gr_vec3 gaps = gr_sub(gr_max3(a->box.min, b->box.min), starts);
    int axis = gaps.x >= gaps.z ? 0 : 2;
    float gap = gr_component(gaps, axis);
    gr_vec3 size = gr_aabb_size(a->box);
    if (gap <= 0.5f * size.x || gap > WIDEST_GAUGE * size.z) {
        return gap <= 0.5f * size.x && gaps.y <= 0.0f;
    }
    gr_aabb both = gr_aabb_union(a->box, b->box);
    gr_aabb room = gr_pad_box(both, gr_v3(axis == 2 ? size.z : 0.0f, size.y, 0.0f));
    float ground = up > 0 ? both.min.y : both.max.y;
    uint64_t filled = 0;
    for (uint32_t i = 0; i < a->view->pieces->count; i++) {
        gr_aabb box = a->view->boxes[i];
        float height = up > 0 ? box.max.y - ground : ground - box.min.y;
        float from = (gr_component(box.min, axis) - gr_component(starts, axis)) / gap;
        float to = (gr_component(box.max, axis) - gr_component(starts, axis)) / gap;
        if (gr_aabb_overlaps(room, box) && height > 0.1f * size.y && to > 0.0f && from < 1.0f) {
            int first = (int)(gr_max(from, 0.0f) * BRIDGE_STEPS + 0.5f);
            int last = (int)(gr_min(to, 1.0f) * BRIDGE_STEPS + 0.5f);
            filled |= ((uint64_t)1 << last) - ((uint64_t)1 << first);
        }
    }
    return filled && gap * (float)longest_run(~(uint32_t)filled) <= size.x * BRIDGE_STEPS;
}

static bool are_abreast(const gr_loop *a, const gr_loop *b) {
    gr_vec3 size = gr_max3(gr_aabb_size(a->box), gr_aabb_size(b->box));
    gr_vec3 apart = gr_max3(gr_abs(gr_sub(a->box.min, b->box.min)), gr_abs(gr_sub(a->box.max, b->box.max)));
    return apart.z <= SAME_SIZE * size.z && apart.y <= 2.0f * SAME_SIZE * size.y &&
           gr_shared_width(a->box, b->box) <= 0.0f;
}

gr_hypothesis *gr_suppose(gr_arena *arena, const gr_hypothesis *manner, gr_loops tracks) {
    gr_hypothesis *h = gr_copy(arena, gr_hypothesis, manner, 1);
    h->aspect = tracks.items[0]->aspect;
    h->tracks = (gr_loops){gr_copy(arena, gr_loop *, tracks.items, tracks.count), tracks.count, tracks.count};
    h->box = gr_box_of_loops(tracks);
    h->footing = tracks.count == 1 ? tracks.items[0]->footing : gr_measure_footing(h->aspect, h->box);
    h->bridged = tracks.count > 1 && is_bridged(tracks.items[0], tracks.items[1], h->up);
    gr_weigh(arena, h);
    return h;
}

typedef struct entrant {
    gr_hypothesis *hypothesis;
    float score;
    uint32_t place;
} entrant;

static int compare_entrants(const void *left, const void *right) {
    const entrant *a = left;
    const entrant *b = right;
    return a->score != b->score ? GR_ORDER(b->score, a->score) : GR_ORDER(a->place, b->place);
}

void gr_rank(gr_arena *arena, gr_hypotheses hypotheses) {
    entrant *entrants = gr_new(arena, entrant, hypotheses.count);
    for (uint32_t i = 0; i < hypotheses.count; i++) {
        entrants[i] =
            (entrant){hypotheses.items[i], roundf(hypotheses.items[i]->evidence.score / SCORE_STEP), i};
    }
    qsort(entrants, hypotheses.count, sizeof *entrants, compare_entrants);
    for (uint32_t i = 0; i < hypotheses.count; i++) {
        hypotheses.items[i] = entrants[i].hypothesis;
    }
    gr_arena_release(arena, entrants, hypotheses.count, sizeof *entrants);
}

bool gr_lies_on(const gr_hypothesis *a, const gr_hypothesis *b) {
    gr_aabb first = gr_box_in_model(&a->aspect->view, a->box);
    gr_aabb second = gr_box_in_model(&b->aspect->view, b->box);
    gr_vec3 headroom = gr_scale(gr_abs(gr_up_of(b)), gr_largest(gr_aabb_size(second)));
    return gr_aabb_overlaps(core_of(first), gr_pad_box(second, headroom));
}

static bool takes_place_of_any(const gr_loop *loop, gr_loops tracks) {
    bool taken = false;
    for (uint32_t i = 0; i < tracks.count; i++) {
        taken |= compete(loop, tracks.items[i]);
    }
    return taken;
}

// Whether a second pair may be the same vehicle's: its like, in line with it on the same ground; or flippers,
// which must convince by themselves. What lies between the tracks and off the ground is in the hull.
static bool goes_with(const gr_hypothesis *other, const gr_hypothesis *pair) {
    gr_vec3 size = gr_aabb_size(pair->box);
    float clearance = pair->up > 0 ? other->box.min.y - pair->box.min.y : pair->box.max.y - other->box.max.y;
    bool in_line = gr_min(other->box.max.z, pair->box.max.z) - gr_max(other->box.min.z, pair->box.min.z) <=
                   SAME_SIZE * size.z;
    bool alike = other->tracks.items[0]->form == pair->tracks.items[0]->form && other->bridged &&
                 fabsf(clearance) <= SAME_SIZE * size.y && other->excused >= pair->excused - GR_CONVINCING;
    bool in_hull = gr_aabb_contains(gr_pad_box(pair->box, gr_v3(0.0f, size.z, 0.0f)), other->box) &&
                   clearance > OFF_GROUND * size.y;
    bool flippers = other->evidence.score >= GR_CONVINCING && other->tracks.items[0]->form == GR_LOOP_CLOSED;
    return (in_line && alike) || (flippers && !in_hull);
}

static gr_loops gather_tracks(gr_arena *arena, const gr_hypothesis *pair, gr_hypotheses pairs) {
    gr_loops tracks = {0};
    gr_push(arena, &tracks, pair->tracks.items[0]);
    gr_push(arena, &tracks, pair->tracks.items[1]);
    for (uint32_t i = 0; i < pairs.count && tracks.count < MAX_TRACKS; i++) {
        gr_loop *const *others = pairs.items[i]->tracks.items;
        if (!goes_with(pairs.items[i], pair) || takes_place_of_any(others[0], tracks) ||
            takes_place_of_any(others[1], tracks)) {
            continue;
        }
        bool joined[2] = {false, false};
        for (uint32_t k = 0; k < 2 * tracks.count; k++) {
            joined[k % 2] = joined[k % 2] || is_bridged(tracks.items[k / 2], others[k % 2], pair->up);
        }
        if (joined[0] && joined[1]) {
            gr_push(arena, &tracks, others[0]);
            gr_push(arena, &tracks, others[1]);
        }
    }
    return tracks;
}

// Each of a vehicle's pairs gathers the others.
static bool is_proposed(gr_hypotheses hypotheses, uint32_t first, gr_loops tracks) {
    for (uint32_t i = first; tracks.count > 2 && i < hypotheses.count; i++) {
        gr_loops others = hypotheses.items[i]->tracks;
        uint32_t shared = 0;
        for (uint32_t k = 0; k < tracks.count * others.count; k++) {
            shared += tracks.items[k % tracks.count] == others.items[k / tracks.count];
        }
        if (shared == tracks.count) {
            return true;
        }
    }
    return false;
}

static void propose_pairs(gr_arena *arena, gr_hypotheses singles, gr_hypotheses *hypotheses) {
    gr_hypotheses pairs = {0};
    for (uint32_t i = 1; i < singles.count; i++) {
        for (uint32_t k = 0; k < i && pairs.count < MAX_PAIRS; k++) {
            gr_loop *two[2] = {singles.items[k]->tracks.items[0], singles.items[i]->tracks.items[0]};
            if (are_abreast(two[0], two[1])) {
                gr_push(arena, &pairs, gr_suppose(arena, singles.items[k], (gr_loops){two, .count = 2}));
            }
        }
    }
    gr_rank(arena, pairs);
    uint32_t first = hypotheses->count;
    for (uint32_t i = 0; i < pairs.count; i++) {
        gr_hypothesis *pair = pairs.items[i];
        gr_loops tracks = pair->excused > HOPELESS ? gather_tracks(arena, pair, pairs) : pair->tracks;
        if (!is_proposed(*hypotheses, first, tracks)) {
            gr_push(arena, hypotheses, tracks.count > 2 ? gr_suppose(arena, pair, tracks) : pair);
        }
    }
}

// All that the rig file picks is one vehicle's. Of loops that claim the same place, the best stays.
static void propose_picked(gr_arena *arena, gr_hypotheses singles, gr_hypotheses *hypotheses) {
    gr_loops tracks = {0};
    for (uint32_t i = 0; i < singles.count; i++) {
        if (!takes_place_of_any(singles.items[i]->tracks.items[0], tracks)) {
            gr_push(arena, &tracks, singles.items[i]->tracks.items[0]);
        }
    }
    if (tracks.count > 0) {
        gr_push(arena, hypotheses, gr_suppose(arena, singles.items[0], tracks));
    }
}

void gr_propose(gr_arena *arena, gr_loops loops, const gr_hypothesis *manner, bool upright,
                gr_hypotheses *hypotheses) {
    gr_hypothesis way = *manner;
    for (way.up = 1; loops.count > 0 && way.up >= (upright ? 1 : -1); way.up -= 2) {
        gr_hypotheses singles = {0};
        for (uint32_t i = 0; i < loops.count; i++) {
            gr_push(arena, &singles, gr_suppose(arena, &way, (gr_loops){&loops.items[i], .count = 1}));
        }
        gr_rank(arena, singles);
        if (way.picked) {
            propose_picked(arena, singles, hypotheses);
            continue;
        }
        propose_pairs(arena, singles, hypotheses);
        for (uint32_t i = 0; i < singles.count; i++) {
            gr_push(arena, hypotheses, singles.items[i]);
        }
    }
}
