// From loops to vehicles. A loop that is not sure by itself needs a like partner across a body. Of loops that
// claim the same place, the best stays. Tracks with something between them are one vehicle's.
#include "rig/find/gear.h"

#include "base/sets.h"

#include <stdlib.h>

enum { BRIDGE_STEPS = 32 };

static const float SAME_SIZE = 0.2f;     // of the length or height
static const float WIDEST_GAUGE = 2.5f;  // track lengths
static const float MINOR = 0.35f;        // of the best score: such a vehicle is a toy on the deck
static const float OFF_GROUND = 0.05f;   // of the tracks' height
static const float SHORTEST_LONE = 0.3f; // of the model's size: less is a drive belt on some machine
static const float TIE = 1.002f;         // so that rounding does not choose between views

gr_aabb gr_box_of_loops(gr_loops loops) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < loops.count; i++) {
        box = gr_aabb_union(box, loops.items[i]->box);
    }
    return box;
}

gr_aabb gr_box_in_model(const gr_side_view *view, gr_aabb box) {
    return gr_aabb_transform(gr_transform_at(gr_splat(0.0f), gr_quat_from_mat3(view->axes)), box);
}

static gr_aabb core_of(gr_aabb box) {
    return gr_aabb_around(gr_aabb_center(box), gr_scale(gr_aabb_size(box), 0.35f));
}

static bool compete(const gr_loop *a, const gr_loop *b) {
    if (a->view != b->view) {
        return false;
    }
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
static bool is_bridged(const gr_loop *a, const gr_loop *b) {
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
    float ground = a->up > 0 ? both.min.y : both.max.y;
    uint64_t filled = 0;
    for (uint32_t i = 0; i < a->view->pieces->count; i++) {
        gr_aabb box = a->view->boxes[i];
        float height = a->up > 0 ? box.max.y - ground : ground - box.min.y;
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
    return a->view == b->view && a->up == b->up && apart.z <= SAME_SIZE * size.z &&
           apart.y <= 2.0f * SAME_SIZE * size.y && gr_shared_width(a->box, b->box) <= 0.0f;
}

static bool are_partners(const gr_loop *a, const gr_loop *b) {
    float widths[2] = {gr_aabb_size(a->box).x, gr_aabb_size(b->box).x};
    float widest = gr_max(widths[0], widths[1]);
    return are_abreast(a, b) && 1.5f * gr_min(widths[0], widths[1]) >= widest &&
           -gr_shared_width(a->box, b->box) >= 0.5f * widest &&
           (is_bridged(a, b) || (a->form != GR_LOOP_SOLID && b->form != GR_LOOP_SOLID && !a->on_stand));
}

static bool has_partner(const gr_loop *loop, gr_loops loops) {
    for (uint32_t i = 0; i < loops.count; i++) {
        if (!loops.items[i]->objection && are_partners(loop, loops.items[i])) {
            return true;
        }
    }
    return false;
}

// The loops that may be tracks, best first, without those whose place a better one has.
static gr_loops rank_tracks(gr_arena *arena, gr_loops loops) {
    gr_loops ranked = {0};
    for (uint32_t i = 0; i < loops.count; i++) {
        gr_loop *loop = loops.items[i];
        if (!loop->objection && (loop->sure || has_partner(loop, loops))) {
            gr_push(arena, &ranked, loop);
            for (uint32_t k = ranked.count - 1; k > 0 && loop->score > TIE * ranked.items[k - 1]->score;
                 k--) {
                GR_SWAP(gr_loop *, ranked.items[k], ranked.items[k - 1]);
            }
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ranked.count; i++) {
        bool beaten = false;
        for (uint32_t k = 0; k < kept; k++) {
            beaten |= compete(ranked.items[k], ranked.items[i]);
        }
        ranked.items[kept] = ranked.items[i];
        kept += !beaten;
    }
    ranked.count = kept;
    return ranked;
}

// Between the tracks and off the ground: the hull's belly round its torsion bars, or a drive belt.
static bool is_in_hull(const gr_loop *loop, gr_loops vehicle) {
    gr_aabb tracks = gr_box_of_loops(vehicle);
    gr_vec3 place = gr_aabb_center(loop->box);
    float clearance =
        vehicle.items[0]->up > 0 ? loop->box.min.y - tracks.min.y : tracks.max.y - loop->box.max.y;
    return place.x > tracks.min.x && place.x < tracks.max.x && loop->box.min.z >= tracks.min.z &&
           loop->box.max.z <= tracks.max.z && clearance > OFF_GROUND * gr_aabb_size(tracks).y;
}

// Beside surer tracks, a loop with less to show is a skirt, a sponson or the hull. The other side's track may
// well be a poorer copy, though.
static bool belongs_with(const gr_loop *loop, gr_loops vehicle) {
    const gr_loop *best = vehicle.items[0];
    if (loop->up != best->up && !loop->sure) {
        return false;
    }
    if (vehicle.count == 1 && are_partners(loop, best)) {
        return true;
    }
    bool its_equal = loop->form == best->form && (loop->wheels.count >= 2) == (best->wheels.count >= 2);
    return loop->sure || (its_equal && (loop->form != GR_LOOP_SOLID || !are_abreast(loop, best)));
}

static gr_loops gather_vehicle(gr_arena *arena, gr_loops ranked, uint32_t first, bool *placed, bool picked) {
    bool *attached = gr_new(arena, bool, ranked.count);
    gr_loops members = {0};
    gr_push(arena, &members, ranked.items[first]);
    placed[first] = true;
    for (uint32_t m = 0; m < members.count; m++) {
        for (uint32_t i = first + 1; i < ranked.count; i++) {
            gr_loop *loop = ranked.items[i];
            if (!placed[i] && loop->view == members.items[m]->view &&
                (picked || is_bridged(members.items[m], loop))) {
                placed[i] = attached[i] = true;
                gr_push(arena, &members, loop);
            }
        }
    }
    gr_loops vehicle = {0};
    gr_push(arena, &vehicle, ranked.items[first]);
    for (uint32_t i = first + 1; i < ranked.count; i++) {
        if (attached[i] && (picked || !is_in_hull(ranked.items[i], vehicle)) &&
            belongs_with(ranked.items[i], vehicle)) {
            gr_push(arena, &vehicle, ranked.items[i]);
        }
    }
    // Two tracks with no body yet are still a pair.
    for (uint32_t i = first + 1; i < ranked.count && vehicle.count == 1; i++) {
        if (!placed[i] && are_abreast(ranked.items[first], ranked.items[i])) {
            placed[i] = true;
            gr_push(arena, &vehicle, ranked.items[i]);
        }
    }
    return vehicle;
}

// Another view of the same vehicle, or something on it.
static bool lies_on(gr_loops a, gr_loops b) {
    gr_aabb first = gr_box_in_model(a.items[0]->view, gr_box_of_loops(a));
    gr_aabb second = gr_box_in_model(b.items[0]->view, gr_box_of_loops(b));
    gr_vec3 headroom = gr_scale(gr_abs(b.items[0]->view->axes.y), gr_largest(gr_aabb_size(second)));
    return gr_aabb_overlaps(core_of(first), gr_pad_box(second, headroom));
}

static bool is_dwarfed(const gr_loop *loop) {
    return gr_aabb_size(loop->box).z < SHORTEST_LONE * loop->view->pieces->size;
}

static bool is_lopsided(const gr_loop *loop) {
    gr_vec3 size = gr_aabb_size(loop->box);
    return fabsf(loop->body_center.x - gr_aabb_center(loop->box).x) > gr_max(size.x, 0.1f * size.z);
}

// One open loop over all the wheels is a deck or a belly, unless it is made of links.
static bool stands_alone(const gr_loop *loop, bool picked) {
    return loop->sure && (picked || loop->form != GR_LOOP_OPEN || loop->seed == GR_SEED_REPEATS);
}

static float nearness(const gr_loop *loop) {
    return gr_may_be_grounded(loop) ? loop->score : MINOR * loop->score;
}

static const gr_loop *nearest_miss(gr_loops loops) {
    const gr_loop *best = NULL;
    for (uint32_t i = 0; i < loops.count; i++) {
        if (!best || nearness(loops.items[i]) > TIE * nearness(best)) {
            best = loops.items[i];
        }
    }
    return best;
}

gr_running_gear gr_choose_gear(gr_arena *arena, gr_loops loops, bool picked) {
    gr_running_gear gear = {.nearest_miss = nearest_miss(loops)};
    gr_loops ranked = rank_tracks(arena, loops);
    bool *placed = gr_new(arena, bool, ranked.count);
    gr_loops lone = {0};
    for (uint32_t i = 0; i < ranked.count && !(picked && i > 0); i++) {
        if (placed[i]) {
            continue;
        }
        gr_loops vehicle = gather_vehicle(arena, ranked, i, placed, picked);
        bool apart = gear.vehicles.count == 0 ||
                     ranked.items[i]->score >= MINOR * gear.vehicles.items[0].items[0]->score;
        for (uint32_t k = 0; k < gear.vehicles.count; k++) {
            apart &= !lies_on(vehicle, gear.vehicles.items[k]);
        }
        if (apart && vehicle.count > 1) {
            gr_push(arena, &gear.vehicles, vehicle);
        } else if (apart && stands_alone(vehicle.items[0], picked)) {
            gr_push(arena, &lone, vehicle.items[0]);
        }
    }
    if (gear.vehicles.count > 1) {
        return gear;
    }
    if (gear.vehicles.count == 1) {
        gear.tracks = gear.vehicles.items[0];
        for (uint32_t i = 0; i < lone.count; i++) {
            if (!lies_on((gr_loops){.items = &lone.items[i], .count = 1}, gear.tracks)) {
                gr_push(arena, &gear.spares, lone.items[i]);
            }
        }
    } else if (lone.count > 0 && !picked && is_dwarfed(lone.items[0])) {
        gear.nearest_miss = lone.items[0];
    } else if (lone.count > 0 && !picked && is_lopsided(lone.items[0])) {
        gear.lopsided = lone.items[0];
    } else if (lone.count > 0) {
        gr_push(arena, &gear.tracks, lone.items[0]);
    }
    gear.vehicles.count = 0;
    if (gear.tracks.count > 0) {
        gear.up = gear.tracks.items[0]->up;
        gear.up_reason = gear.tracks.items[0]->up_reason;
    }
    return gear;
}
