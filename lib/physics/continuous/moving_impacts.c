// Stops bodies that have gone into or through other moving ones.
//
// Two bodies that meet keep the relative pose of their impact for the rest of the step. One of them carries
// the other along, so that a bullet does not hold up a lorry; or if both are very fast, both stop there.
//
// A body that stayed in its box can have met only those that it has pairs with, or one that left its own. The
// latter put their whole paths in the tree, and search it. Each keeps its earliest impact, whichever thread
// finds it. Moving a body gives it a new path, so those that were moved search again, until none is. A body
// between two others could be handed to and fro for ever, so later rounds only shorten paths.
#include "physics/continuous/encounter.h"

#include "physics/bodies.h"
#include "physics/constraints/constraints.h"
#include "physics/contacts/pairs.h"
#include "physics/solver/solver.h"
#include "physics/sort.h"

#include <stdatomic.h>

// The rounds from which dynamic bodies only hold each other back, and from which they go back to their
// starts.
enum { FIRST_STOPPING_ROUND = 3, FIRST_UNDOING_ROUND = 10, MAX_ROUNDS = 24 };

#define SAME_WAY 0.7f // a cosine

enum { PAIRS_PER_PIECE = 1024, BODIES_PER_PIECE = 32 };

typedef struct impact_round {
    gr_physics *physics;
    int number;
    atomic_uint stopped; // how many bodies are in the solver's `stops`
} impact_round;

// An impact as one of its bodies keeps it. The earlier is the greater, and none is zero.
static uint64_t pack_impact(float time, uint32_t other, bool by_core) {
    uint32_t bits;
    memcpy(&bits, &time, sizeof bits);
    return ~((uint64_t)bits << 32 | other << 1 | by_core);
}

static float unpack_impact(uint64_t impact, uint32_t *other, bool *by_core) {
    uint32_t bits = (uint32_t)(~impact >> 32);
    float time;
    memcpy(&time, &bits, sizeof time);
    *other = (uint32_t)~impact >> 1;
    *by_core = ~impact & 1;
    return time;
}

static void note_impact(impact_round *round, uint32_t index, uint64_t impact) {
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

static const gr_travel *travel_of(const gr_physics *physics, uint32_t index) {
    return &physics->solver->travels.items[gr_slot_of(physics, index)];
}

// How far the surfaces of two bodies may have moved against each other.
static float relative_travel(const gr_travel *a, const gr_travel *b) {
    return gr_distance(a->shift, b->shift) + a->swing + b->swing;
}

// Its claim to go on as it was: its mass, or 0 if it went too far to take another body with it.
static float claim_to_carry(const impact_round *round, uint32_t index) {
    const gr_body *body = &round->physics->bodies.items[index];
    if (body->motion != GR_DYNAMIC) {
        return INFINITY;
    }
    if (round->physics->solver->flags.items[gr_slot_of(round->physics, index)] & GR_DRIVEN) {
        return FLT_MAX;
    }
    bool went_far = gr_length(travel_of(round->physics, index)->shift) > body->reach;
    return went_far || round->number >= FIRST_STOPPING_ROUND ? 0.0f : body->def.mass.mass;
}

static bool carries(const impact_round *round, uint32_t index, uint32_t other) {
    float own = claim_to_carry(round, index);
    float others = claim_to_carry(round, other);
    if (own == FLT_MAX && others == FLT_MAX) {
        // Two that are driven into each other are left to contacts in the end, so neither is forced back
        // through.
        return index < other || round->number >= FIRST_UNDOING_ROUND;
    }
    if (own == 0.0f && others == 0.0f) {
        // Of two that go the same way, the one that went less far holds the other back.
        gr_vec3 shift = travel_of(round->physics, index)->shift;
        gr_vec3 others_shift = travel_of(round->physics, other)->shift;
        own = -gr_length(shift);
        others = -gr_length(others_shift);
        if (gr_dot(shift, others_shift) <= SAME_WAY * own * others || round->number >= FIRST_UNDOING_ROUND) {
            return false;
        }
    }
    return own > others || (own == others && index < other);
}

// An overlap that is shallow for the bodies' thickness is left to contacts, unless it reaches the swept
// shape's centre.
static void test_bodies(impact_round *round, uint32_t a, uint32_t b) {
    const gr_physics *physics = round->physics;
    gr_encounter meeting;
    if (!gr_begin_encounter(physics, a, b, &meeting)) {
        return;
    }
    float travel = relative_travel(travel_of(physics, a), travel_of(physics, b));
    float harmless = GR_FAST_SHARE * (meeting.swept->thinnest + meeting.target->thinnest);
    if (meeting.target->motion == GR_KINEMATIC) {
        gr_lift_path(physics, meeting.swept, &meeting.swept_path);
    } else if (meeting.swept->motion == GR_KINEMATIC) {
        gr_lift_path(physics, meeting.target, &meeting.target_path);
    }
    // A body that was moved has left its contacts behind, so any way that it goes counts.
    bool by_core = false;
    float time = round->number > 0 || (1.0f - meeting.begin) * travel > harmless
                     ? gr_time_of_encounter(&meeting, harmless, &by_core)
                     : 1.0f;
    if (time < 1.0f) {
        if (!carries(round, a, b)) {
            note_impact(round, a, pack_impact(time, b, by_core));
        }
        if (!carries(round, b, a)) {
            note_impact(round, b, pack_impact(time, a, by_core));
        }
    }
}

// Contacts hold while a pair strays less than its slack, so most pairs need no sweep.
static void test_pairs(void *context, uint32_t begin, uint32_t end) {
    impact_round *round = context;
    const gr_physics *physics = round->physics;
    for (uint32_t i = begin; i < end; i++) {
        const gr_pair_report *report = &physics->reports.items[i];
        const gr_travel *first = travel_of(physics, report->a);
        const gr_travel *second = travel_of(physics, report->b);
        if (!(report->traits & GR_BOTH_MOVABLE) ||
            relative_travel(first, second) <= GR_FAST_SHARE * (first->thinnest + second->thinnest)) {
            continue;
        }
        const gr_pair *pair = &physics->pairs.items[physics->pair_list.items[i]];
        const gr_body *a = &physics->bodies.items[report->a];
        const gr_body *b = &physics->bodies.items[report->b];
        float strayed = gr_pair_strayed(pair, b, gr_relative_pose(a, b));
        if (strayed > pair->slack + GR_FAST_SHARE * (a->thinnest + b->thinnest) ||
            (a->shape_type < GR_SHAPE_COMPOUND && b->shape_type < GR_SHAPE_COMPOUND &&
             !gr_contacts_have_held(physics, pair, b->center))) {
            test_bodies(round, report->a, report->b);
        }
    }
}

typedef struct path_search {
    impact_round *round;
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
static void consider_bodies(impact_round *round, uint32_t index, uint32_t other) {
    const gr_physics *physics = round->physics;
    const gr_body *bodies = physics->bodies.items;
    if ((!gr_slot_of(physics, other) || pass_close(travel_of(physics, index), travel_of(physics, other))) &&
        !bodies[other].def.sensor && gr_bodies_may_meet(&bodies[index], &bodies[other]) &&
        !(round->number == 0 && gr_pair_exists(physics, gr_pair_key(index, other))) &&
        !gr_constraints_keep_apart(physics, index, other)) {
        test_bodies(round, index, other);
    }
}

static bool searches(const gr_physics *physics, uint32_t index) {
    return physics->solver->flags.items[gr_slot_of(physics, index)] & GR_SEARCHES;
}

// When both bodies search, only the one with the higher index tests them.
static bool consider_neighbour(void *context, uint32_t other) {
    const path_search *search = context;
    if (other < search->index || !searches(search->round->physics, other)) {
        consider_bodies(search->round, search->index, other);
    }
    return true;
}

static void consider_pair(void *context, uint32_t a, uint32_t b) {
    impact_round *round = context;
    if (searches(round->physics, a)) {
        consider_bodies(round, a, b);
    } else if (searches(round->physics, b)) {
        consider_bodies(round, b, a);
    }
}

static void search_all_paths(void *context, uint32_t begin, uint32_t end) {
    const impact_round *round = context;
    gr_dynamic_tree_pairs(&round->physics->moving_tree, begin, end, consider_pair, context);
}

static gr_aabb box_of_path(const gr_travel *travel) {
    gr_vec3 end = gr_add(travel->start_center, travel->shift);
    return gr_aabb_grow(
        gr_aabb_between(gr_min3(travel->start_center, end), gr_max3(travel->start_center, end)),
        travel->reach);
}

static void search_paths(void *context, uint32_t begin, uint32_t end) {
    impact_round *round = context;
    const gr_physics *physics = round->physics;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t index = physics->solver->searchers.items[i];
        path_search search = {round, index};
        gr_dynamic_tree_overlap(&physics->moving_tree, box_of_path(travel_of(physics, index)),
                                consider_neighbour, &search);
    }
}

// Where a body that has an impact is to end the step.
static gr_transform pose_after_impact(const impact_round *round, gr_stop *stop) {
    const gr_physics *physics = round->physics;
    uint32_t index = stop->body;
    const gr_body *body = &physics->bodies.items[index];
    uint32_t other;
    bool by_core;
    float time = unpack_impact(physics->impacts.items[index], &other, &by_core);
    gr_encounter meeting;
    bool meets = gr_begin_encounter(physics, index, other, &meeting);
    assert(meets);
    (void)meets;
    bool is_carried = carries(round, other, index);
    stop->driven = is_carried && claim_to_carry(round, other) >= FLT_MAX;
    bool undone = !is_carried && round->number >= FIRST_UNDOING_ROUND;
    stop->obstacle = other;
    stop->jammed = undone || (time < GR_JAMMED_SHARE && (round->number == 0 ? by_core : !is_carried));
    if (undone) {
        return gr_path_at(body == meeting.swept ? &meeting.swept_path : &meeting.target_path, 0.0f);
    }
    if (body == meeting.swept) {
        return gr_transform_mul(gr_path_at(&meeting.target_path, is_carried ? 1.0f : time),
                                gr_encounter_pose(&meeting, time, by_core));
    }
    gr_transform pose = gr_path_at(&meeting.target_path, time);
    if (is_carried && meeting.swept->turn_reach > 0.0f) {
        return gr_transform_mul(gr_path_at(&meeting.swept_path, 1.0f),
                                gr_transform_inverse(gr_encounter_pose(&meeting, time, false)));
    }
    // A ball does not take what it carries around with it.
    if (is_carried) {
        gr_vec3 met = gr_transform_point(gr_transform_mul(pose, gr_encounter_pose(&meeting, time, false)),
                                         meeting.swept_path.local_center);
        pose.position = gr_add(pose.position, gr_sub(meeting.swept_path.end_center, met));
    }
    return pose;
}

static void plan_stops(void *context, uint32_t begin, uint32_t end) {
    const impact_round *round = context;
    const gr_physics *physics = round->physics;
    for (gr_stop *stop = physics->solver->stops.items + begin; stop < physics->solver->stops.items + end;
         stop++) {
        gr_transform pose = pose_after_impact(round, stop);
        gr_path path = gr_path_of_body(physics, stop->body);
        path.end_center = gr_transform_point(pose, path.local_center);
        path.end_rotation = gr_quat_normalize(pose.rotation);
        gr_stop_at_static_bodies(physics, &physics->bodies.items[stop->body], &path);
        stop->center = gr_max3(gr_min3(path.end_center, gr_splat(GR_MAX_CENTER)), gr_splat(-GR_MAX_CENTER));
        stop->rotation = path.end_rotation;
    }
}

static void add_searcher(gr_physics *physics, uint32_t index) {
    gr_solver *solver = physics->solver;
    solver->flags.items[gr_slot_of(physics, index)] |= GR_SEARCHES;
    solver->searchers.items[solver->searchers.count++] = index;
}

// A sleeper that is to be moved wakes, and takes a slot after all the others.
static uint32_t add_slot(gr_physics *physics, uint32_t index) {
    const gr_body *body = &physics->bodies.items[index];
    uint32_t slot = physics->regions.slot_bodies.count++;
    physics->regions.slot_bodies.items[slot] = index;
    physics->regions.body_slots.items[index] = (gr_body_slot){slot & 0xffffff, 0};
    physics->moves.items[physics->moves.count++] =
        (gr_body_move){.body = gr_id_of_body(physics, index), .user = body->def.user};
    physics->footings.items[slot] = (gr_footholds){0};
    physics->solver->flags.items[slot] = 0;
    physics->solver->travels.items[slot] = (gr_travel){.start_center = body->center,
                                                       .thinnest = body->thinnest,
                                                       .reach = body->reach,
                                                       .start_rotation = body->rotation};
    return slot;
}

// As a blow between the two would, which keeps their momentum.
static void ease_jam(gr_body *body, gr_body *obstacle) {
    float others_response = obstacle->awake ? obstacle->inverse_mass : 0.0f;
    gr_vec3 others =
        obstacle->motion == GR_DYNAMIC ? obstacle->velocity : gr_velocity_at(obstacle, body->center);
    gr_vec3 impulse = gr_scale(gr_sub(others, body->velocity),
                               (1.0f - GR_KEPT_IN_A_JAM) / (body->inverse_mass + others_response));
    body->velocity = gr_add_scaled(body->velocity, impulse, body->inverse_mass);
    obstacle->velocity = gr_add_scaled(obstacle->velocity, impulse, -others_response);
    body->spin = gr_scale(body->spin, GR_KEPT_IN_A_JAM);
}

static void make_stop(gr_physics *physics, const gr_stop *stop) {
    gr_solver *solver = physics->solver;
    gr_body *body = &physics->bodies.items[stop->body];
    uint32_t slot = gr_slot_of(physics, stop->body);
    gr_wake_body(physics, stop->body);
    slot = slot ? slot : add_slot(physics, stop->body);
    physics->impacts.items[stop->body] = 0;
    body->center = stop->center;
    body->rotation = stop->rotation;
    gr_follow_center(body);
    if (stop->jammed) {
        ease_jam(body, &physics->bodies.items[stop->obstacle]);
    }
    gr_renew_box(body, physics->dt);
    physics->moves.items[slot - 1].transform = gr_transform_of_body(body);
    gr_travel *travel = &solver->travels.items[slot];
    body->trail = travel->shift = gr_sub(body->center, travel->start_center);
    travel->swing = gr_chord_between(travel->start_rotation, body->rotation) * body->turn_reach;
    solver->flags.items[slot] = (uint8_t)((solver->flags.items[slot] & ~GR_READY_TO_SLEEP) | GR_LEFT_ITS_BOX |
                                          (stop->driven ? GR_DRIVEN : 0));
    add_searcher(physics, stop->body);
}

static gr_aabb searched_box(const void *physics, uint32_t index) {
    return box_of_path(travel_of(physics, index));
}

static bool stop_is_before(const gr_stop *a, const gr_stop *b) { return a->body < b->body; }
GR_DEFINE_SORT(sort_stops, gr_stop, stop_is_before)

// Leaves the bodies that it moved as the next round's searchers.
static void run_round(gr_physics *physics, int number) {
    gr_solver *solver = physics->solver;
    const gr_tasks *tasks = &physics->def.tasks;
    impact_round round = {.physics = physics, .number = number};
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
    uint32_t count = atomic_load(&round.stopped);
    assert(count <= physics->moving_tree.item_count);
    sort_stops(solver->stops.items, count);
    gr_run_range(tasks, plan_stops, count, BODIES_PER_PIECE, &round);
    for (uint32_t i = 0; i < count; i++) {
        make_stop(physics, &solver->stops.items[i]);
    }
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
    solver->searchers.count = 0;
    for (uint32_t slot = 1; slot < physics->regions.slot_bodies.count; slot++) {
        all_flags |= solver->flags.items[slot];
        if (solver->flags.items[slot] & GR_SEARCHES) {
            assert(solver->flags.items[slot] & GR_LEFT_ITS_BOX);
            add_searcher(physics, physics->regions.slot_bodies.items[slot]);
        }
    }
    if (!(all_flags & GR_FAST)) {
        return;
    }
    for (int round = 0; round == 0 || (round < MAX_ROUNDS && solver->searchers.count > 0); round++) {
        run_round(physics, round);
    }
}
