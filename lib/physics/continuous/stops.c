// Moves the bodies that have had impacts with other moving ones.
//
// Two bodies that meet keep the relative pose of their impact for the rest of the step. One of them carries
// the other along, so that a bullet does not hold up a lorry; or if both are very fast, both stop there. A
// body between two others could be handed to and fro for ever, so later rounds only shorten paths.
#include "physics/continuous/stops.h"

#include "physics/bodies.h"
#include "physics/solver/integrate.h"
#include "physics/sort.h"

// The rounds from which dynamic bodies only hold each other back, and from which they go back to their
// starts.
enum { FIRST_STOPPING_ROUND = 3, FIRST_UNDOING_ROUND = 10 };

#define SAME_WAY 0.7f // a cosine

enum { STOPS_PER_PIECE = 32 };

// Its claim to go on as it was: its mass, or 0 if it went too far to take another body with it.
static float claim_to_carry(const gr_impact_round *round, uint32_t index) {
    const gr_body *body = &round->physics->bodies.items[index];
    if (body->motion != GR_DYNAMIC) {
        return INFINITY;
    }
    if (round->physics->solver->flags.items[gr_slot_of(round->physics, index)] & GR_DRIVEN) {
        return FLT_MAX;
    }
    bool went_far = gr_length(gr_travel_of(round->physics, index)->shift) > body->reach;
    return went_far || round->number >= FIRST_STOPPING_ROUND ? 0.0f : body->def.mass.mass;
}

// A gate would be carried off its hinge, and a link out of its chain. But a limb does not hold up a lorry.
static bool would_tear(const gr_physics *physics, uint32_t carrier, uint32_t load) {
    const gr_body *bodies = physics->bodies.items;
    return physics->solver->flags.items[gr_slot_of(physics, load)] & GR_GUIDED ||
           (bodies[load].jointed && bodies[carrier].jointed &&
            !gr_is_lopsided(&bodies[load], &bodies[carrier]));
}

bool gr_carries(const gr_impact_round *round, uint32_t index, uint32_t other) {
    float own = claim_to_carry(round, index);
    float others = claim_to_carry(round, other);
    if (own < FLT_MAX && would_tear(round->physics, index, other)) {
        return false;
    }
    if (own == FLT_MAX && others == FLT_MAX) {
        // Two that are driven into each other are left to contacts in the end, so neither is forced back
        // through.
        return index < other || round->number >= FIRST_UNDOING_ROUND;
    }
    if (own == 0.0f && others == 0.0f) {
        // Of two that go the same way, the one that went less far holds the other back.
        gr_vec3 shift = gr_travel_of(round->physics, index)->shift;
        gr_vec3 others_shift = gr_travel_of(round->physics, other)->shift;
        own = -gr_length(shift);
        others = -gr_length(others_shift);
        if (gr_dot(shift, others_shift) <= SAME_WAY * own * others || round->number >= FIRST_UNDOING_ROUND) {
            return false;
        }
    }
    return own > others || (own == others && index < other);
}

// Where a body that has an impact is to end the step.
static gr_transform pose_after_impact(const gr_impact_round *round, gr_stop *stop) {
    const gr_physics *physics = round->physics;
    uint32_t index = stop->body;
    const gr_body *body = &physics->bodies.items[index];
    uint32_t other;
    bool by_core;
    float time = gr_unpack_impact(physics->impacts.items[index], &other, &by_core);
    gr_encounter meeting;
    bool meets = gr_begin_encounter(physics, index, other, &meeting);
    assert(meets);
    (void)meets;
    bool is_carried = gr_carries(round, other, index);
    stop->driven = is_carried && claim_to_carry(round, other) >= FLT_MAX;
    bool undone = !is_carried && round->number >= FIRST_UNDOING_ROUND;
    stop->obstacle = other;
    stop->share = is_carried ? 1.0f : undone ? 0.0f : time;
    stop->jammed = undone || (time < GR_JAMMED_SHARE && (round->number == 0 ? by_core : !is_carried));
    stop->toward = stop->jammed && is_carried ? gr_encounter_normal(&meeting, time) : gr_splat(0.0f);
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
    const gr_impact_round *round = context;
    const gr_physics *physics = round->physics;
    for (gr_stop *stop = physics->solver->stops.items + begin; stop < physics->solver->stops.items + end;
         stop++) {
        gr_transform pose = pose_after_impact(round, stop);
        gr_path path = gr_path_of_body(physics, stop->body);
        path.end_center = gr_transform_point(pose, path.local_center);
        path.end_rotation = gr_quat_normalize(pose.rotation);
        gr_stop_at_static_bodies(physics, &physics->bodies.items[stop->body], &path, &(gr_vec3){0});
        stop->center = gr_max3(gr_min3(path.end_center, gr_splat(GR_MAX_CENTER)), gr_splat(-GR_MAX_CENTER));
        stop->rotation = path.end_rotation;
    }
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
                                                       .start_rotation = body->rotation,
                                                       .kept = 1.0f};
    return slot;
}

// As a blow between the two would, which keeps their momentum.
static void ease_jam(gr_body *body, gr_body *obstacle, gr_vec3 toward) {
    float others_response = obstacle->awake ? obstacle->inverse_mass : 0.0f;
    gr_vec3 others =
        obstacle->motion == GR_DYNAMIC ? obstacle->velocity : gr_velocity_at(obstacle, body->center);
    gr_vec3 impulse = gr_scale(gr_sub(limit_length(others, GR_MAX_SPEED), body->velocity),
                               (1.0f - GR_KEPT_IN_A_JAM) / (body->inverse_mass + others_response));
    if (!gr_is_within(toward, 0.0f)) {
        impulse = gr_scale(toward, gr_dot(impulse, toward));
    }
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
        ease_jam(body, &physics->bodies.items[stop->obstacle], stop->toward);
    }
    physics->moves.items[slot - 1].transform = gr_transform_of_body(body);
    gr_travel *travel = &solver->travels.items[slot];
    travel->kept *= stop->share;
    body->trail = travel->shift = gr_sub(body->center, travel->start_center);
    travel->swing = gr_chord_between(travel->start_rotation, body->rotation) * body->turn_reach;
    solver->flags.items[slot] &= (uint8_t)~GR_READY_TO_SLEEP;
    solver->flags.items[slot] |= stop->driven ? GR_DRIVEN : 0;
    if (body->shape_type == GR_SHAPE_NONE) {
        return;
    }
    gr_renew_box(body, physics->dt);
    solver->flags.items[slot] |= GR_LEFT_ITS_BOX;
    if (!body->def.sensor && !gr_searches(physics, stop->body)) {
        gr_add_searcher(physics, stop->body);
    }
}

// A linkage whose joints were made in order takes one sweep each way.
void gr_stop_linkages(gr_physics *physics) {
    enum { MAX_SWEEPS = 8 };
    gr_travel *travels = physics->solver->travels.items;
    const gr_body *bodies = physics->bodies.items;
    uint32_t count = physics->ties.count;
    bool changed = true;
    for (int sweep = 0; sweep < MAX_SWEEPS && changed; sweep++) {
        changed = false;
        for (uint32_t i = 0; i < count; i++) {
            const gr_tie *tie = &physics->ties.items[sweep % 2 ? count - 1 - i : i];
            uint32_t ends[] = {tie->a, tie->b};
            float kept[] = {gr_travel_of(physics, tie->a)->kept, gr_travel_of(physics, tie->b)->kept};
            int later = kept[1] > kept[0];
            if (kept[0] != kept[1] && bodies[tie->a].motion == GR_DYNAMIC && bodies[tie->a].jointed &&
                bodies[tie->b].jointed) {
                gr_path path = gr_path_of_body(physics, ends[later]);
                float share = kept[!later] / kept[later];
                make_stop(physics, &(gr_stop){.body = ends[later],
                                              .share = 1.0f,
                                              .center = gr_lerp3(path.start_center, path.end_center, share),
                                              .rotation = gr_quat_nlerp(path.start_rotation,
                                                                        path.end_rotation, share)});
                travels[gr_slot_of(physics, ends[later])].kept = kept[!later];
                changed = true;
            }
        }
    }
}

static bool stop_is_before(const gr_stop *a, const gr_stop *b) { return a->body < b->body; }
GR_DEFINE_SORT(sort_stops, gr_stop, stop_is_before)

void gr_make_stops(gr_impact_round *round) {
    gr_physics *physics = round->physics;
    gr_solver *solver = physics->solver;
    uint32_t count = atomic_load(&round->stopped);
    assert(count <= physics->moving_tree.item_count);
    sort_stops(solver->stops.items, count);
    gr_run_range(&physics->def.tasks, plan_stops, count, STOPS_PER_PIECE, round);
    bool cuts_linkage = false;
    for (const gr_stop *stop = solver->stops.items; stop < solver->stops.items + count; stop++) {
        make_stop(physics, stop);
        cuts_linkage |= stop->share < 1.0f && physics->bodies.items[stop->body].jointed;
    }
    if (cuts_linkage) {
        gr_stop_linkages(physics);
    }
}
