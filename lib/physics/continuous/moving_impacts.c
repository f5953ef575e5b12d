// Stops bodies that have gone into or through other moving ones.
//
// A body that stayed in its box can have met only those that it has pairs with, or one that left its own. The
// latter put their whole paths in the tree, and search it. Each keeps its earliest impact, whichever thread
// finds it. Moving a body gives it a new path, so those that were moved search again, until none is.
#include "physics/continuous/stops.h"

#include "physics/constraints/constraints.h"
#include "physics/contacts/pairs.h"

enum { MAX_ROUNDS = 24, PAIRS_PER_PIECE = 1024, BODIES_PER_PIECE = 32 };

static void note_impact(gr_impact_round *round, uint32_t index, uint64_t impact) {
    uint64_t *kept = &round->physics->impacts.items[index];
    uint64_t old = __atomic_load_n(kept, __ATOMIC_RELAXED);
    while (impact > old) {
        if (__atomic_compare_exchange_n(kept, &old, impact, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
            if (!old) {
                round->physics->solver->stops.items[atomic_fetch_add(&round->stopped, 1)].body = index;
            }
            return;
        }
    }
}

// How far the surfaces of two bodies may have moved against each other. Either order gives the same bits,
// since the tree's shape decides which comes first.
static float relative_travel(const gr_travel *a, const gr_travel *b) {
    return gr_distance(a->shift, b->shift) + (a->swing + b->swing);
}

// An overlap that is shallow for the bodies' thickness is left to contacts, unless it reaches the swept
// shape's centre. If their contacts are `in_doubt`, that is checked however short a way they went.
static void test_bodies(gr_impact_round *round, uint32_t a, uint32_t b, bool in_doubt) {
    const gr_physics *physics = round->physics;
    gr_encounter meeting;
    if (!gr_begin_encounter(physics, a, b, &meeting)) {
        return;
    }
    float travel = relative_travel(gr_travel_of(physics, a), gr_travel_of(physics, b));
    float harmless = GR_FAST_SHARE * (meeting.swept->thinnest + meeting.target->thinnest);
    if (meeting.target->motion == GR_KINEMATIC) {
        gr_lift_path(physics, meeting.swept, &meeting.swept_path);
    } else if (meeting.swept->motion == GR_KINEMATIC) {
        gr_lift_path(physics, meeting.target, &meeting.target_path);
    }
    bool by_core = false;
    float time = in_doubt || (1.0f - meeting.begin) * travel > harmless
                     ? gr_time_of_encounter(&meeting, harmless, &by_core)
                     : 1.0f;
    if (time < 1.0f) {
        if (!gr_carries(round, a, b)) {
            note_impact(round, a, gr_pack_impact(time, b, by_core));
        }
        if (!gr_carries(round, b, a)) {
            note_impact(round, b, gr_pack_impact(time, a, by_core));
        }
    }
}

// Contacts hold while a pair strays less than its slack, so most pairs need no sweep.
static void test_pairs(void *context, uint32_t begin, uint32_t end) {
    gr_impact_round *round = context;
    const gr_physics *physics = round->physics;
    for (uint32_t i = begin; i < end; i++) {
        const gr_pair_report *report = &physics->reports.items[i];
        const gr_travel *first = gr_travel_of(physics, report->a);
        const gr_travel *second = gr_travel_of(physics, report->b);
        // A fast kinematic body can drive another so deep that their contact points the wrong way.
        bool is_driven = report->kind & GR_KIND_ANCHORED && report->first_contact != GR_END &&
                         physics->solver->flags.items[gr_slot_of(physics, report->a)] & GR_FAST;
        if (!(report->traits & GR_BOTH_MOVABLE) ||
            (!is_driven &&
             relative_travel(first, second) <= GR_FAST_SHARE * (first->thinnest + second->thinnest))) {
            continue;
        }
        const gr_pair *pair = &physics->pairs.items[physics->pair_list.items[i]];
        const gr_body *a = &physics->bodies.items[report->a];
        const gr_body *b = &physics->bodies.items[report->b];
        float strayed = gr_pair_strayed(pair, b, gr_relative_pose(a, b));
        bool failed = a->shape_type < GR_SHAPE_COMPOUND && b->shape_type < GR_SHAPE_COMPOUND &&
                      !gr_contacts_have_held(physics, pair, b->center);
        if (failed || strayed > pair->slack + GR_FAST_SHARE * (a->thinnest + b->thinnest)) {
            test_bodies(round, report->a, report->b, failed);
        }
    }
}

typedef struct path_search {
    gr_impact_round *round;
    uint32_t index;
} path_search;

// Whether two balls that slide come within their radii of each other.
static bool pass_close(const gr_travel *a, const gr_travel *b) {
    gr_vec3 start = gr_sub(a->start_center, b->start_center);
    gr_vec3 way = gr_sub(a->shift, b->shift);
    float nearest = gr_clamp(-gr_dot(start, way) / (gr_length_squared(way) + FLT_MIN), 0.0f, 1.0f);
    float reach = a->reach + b->reach;
    return gr_length_squared(gr_add_scaled(start, way, nearest)) <= reach * reach;
}

// The first is a searcher.
static void consider_bodies(gr_impact_round *round, uint32_t index, uint32_t other) {
    const gr_physics *physics = round->physics;
    const gr_body *bodies = physics->bodies.items;
    if ((!gr_slot_of(physics, other) ||
         pass_close(gr_travel_of(physics, index), gr_travel_of(physics, other))) &&
        !bodies[other].def.sensor && gr_bodies_may_meet(&bodies[index], &bodies[other]) &&
        !(round->number == 0 && gr_pair_exists(physics, gr_pair_key(index, other))) &&
        !gr_constraints_keep_apart(physics, index, other)) {
        // A body that was moved has left its contacts behind.
        test_bodies(round, index, other, round->number > 0);
    }
}

// When both bodies search, only the one with the higher index tests them.
static bool consider_neighbour(void *context, uint32_t other) {
    const path_search *search = context;
    if (other < search->index || !gr_searches(search->round->physics, other)) {
        consider_bodies(search->round, search->index, other);
    }
    return true;
}

static void consider_pair(void *context, uint32_t a, uint32_t b) {
    gr_impact_round *round = context;
    if (gr_searches(round->physics, a)) {
        consider_bodies(round, a, b);
    } else if (gr_searches(round->physics, b)) {
        consider_bodies(round, b, a);
    }
}

static void search_all_paths(void *context, uint32_t begin, uint32_t end) {
    const gr_impact_round *round = context;
    gr_dynamic_tree_pairs(&round->physics->moving_tree, begin, end, consider_pair, context);
}

static gr_aabb box_of_path(const gr_travel *travel) {
    gr_vec3 end = gr_add(travel->start_center, travel->shift);
    return gr_aabb_grow(
        gr_aabb_between(gr_min3(travel->start_center, end), gr_max3(travel->start_center, end)),
        travel->reach);
}

static void search_paths(void *context, uint32_t begin, uint32_t end) {
    gr_impact_round *round = context;
    const gr_physics *physics = round->physics;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t index = physics->solver->searchers.items[i];
        path_search search = {round, index};
        gr_dynamic_tree_overlap(&physics->moving_tree, box_of_path(gr_travel_of(physics, index)),
                                consider_neighbour, &search);
    }
}

static gr_aabb searched_box(const void *physics, uint32_t index) {
    return box_of_path(gr_travel_of(physics, index));
}

// Leaves the bodies that it moved as the next round's searchers.
static void run_round(gr_physics *physics, int number) {
    gr_solver *solver = physics->solver;
    const gr_tasks *tasks = &physics->def.tasks;
    gr_impact_round round = {.physics = physics, .number = number};
    gr_dynamic_tree_move_many(&physics->moving_tree, solver->searchers.items, solver->searchers.count,
                              searched_box, physics);
    gr_run_range(tasks, test_pairs, number == 0 ? physics->reports.count : 0, PAIRS_PER_PIECE, &round);
    if (gr_prefers_all_pairs(&physics->moving_tree, solver->searchers.count)) {
        gr_run_range(tasks, search_all_paths, physics->moving_tree.nodes.count, BODIES_PER_PIECE, &round);
    } else {
        gr_run_range(tasks, search_paths, solver->searchers.count, BODIES_PER_PIECE, &round);
    }
    while (solver->searchers.count > 0) {
        uint32_t index = solver->searchers.items[--solver->searchers.count];
        solver->flags.items[gr_slot_of(physics, index)] &= (uint8_t)~GR_SEARCHES;
    }
    gr_make_stops(&round);
}

bool gr_reserve_impacts(gr_physics *physics) {
    const gr_allocator *allocator = &physics->def.allocator;
    // Any sleeper may need a slot.
    uint32_t slots = physics->regions.slot_bodies.count + physics->moving_tree.item_count;
    gr_solver *solver = physics->solver;
    return gr_array_reserve(allocator, &solver->travels, slots) &&
           gr_array_reserve(allocator, &solver->flags, slots) &&
           gr_array_reserve(allocator, &solver->searchers, slots) &&
           gr_array_reserve(allocator, &solver->stops, slots) &&
           gr_array_reserve(allocator, &physics->regions.slot_bodies, slots) &&
           gr_array_reserve(allocator, &physics->footings, slots) &&
           gr_array_reserve(allocator, &physics->new_box_list, slots) &&
           gr_array_reserve(allocator, &physics->moves, slots);
}

void gr_stop_at_moving_bodies(gr_physics *physics) {
    gr_solver *solver = physics->solver;
    uint8_t all_flags = 0;
    bool cuts_linkage = false;
    solver->searchers.count = 0;
    for (uint32_t slot = 1; slot < physics->regions.slot_bodies.count; slot++) {
        all_flags |= solver->flags.items[slot];
        cuts_linkage |= solver->flags.items[slot] & GR_JOINTED && solver->travels.items[slot].kept < 1.0f;
        if (solver->flags.items[slot] & GR_SEARCHES) {
            assert(solver->flags.items[slot] & GR_LEFT_ITS_BOX);
            gr_add_searcher(physics, physics->regions.slot_bodies.items[slot]);
        }
    }
    if (!(all_flags & GR_FAST)) {
        return;
    }
    if (cuts_linkage) {
        gr_stop_linkages(physics);
    }
    for (int round = 0; round == 0 || (round < MAX_ROUNDS && solver->searchers.count > 0); round++) {
        run_round(physics, round);
    }
}
