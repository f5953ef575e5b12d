// A support is an implicit spring and damper along its normal, a hard stop behind that, and friction within
// an ellipse whose centre moves at the driven speed. In its rows, A is the ground and B the body that it
// carries. There are four lanes on every processor, so that which bodies share them cannot change a bit.
#include "physics/constraints/supports.h"

#define GR_LANES 4
#include "physics/solver/rows.h"

_Static_assert(GR_LANES == GR_SUPPORT_LANES, "a group fills the lanes");

// Within this of the stop, in metres, last step's load is taken to have rested on it.
#define NEAR_STOP 0.002f
// A wheel that finds itself past its stop, as on a kerb, lifts the body no faster than this, in m/s.
#define MAX_STOP_SPEED 1.0f

// No spring swings through more than this angle in a substep. One that asks to is held to that stiffness, and
// up to this many times as much acts as damping.
#define MAX_SPRING_ANGLE 0.6f
#define OVERDAMPING 8.0f

// A few iterations cannot pass a tank's weight through a tin plate, and a spring that is rated for the tank
// would shoot the plate away. So a support treats its ground as at least this share of the rider's mass. It
// moves the ground as it would one that heavy and of the same shape.
#define LIGHTEST_GROUND 0.05f

// An impulse, in N s, below which there is no grip.
#define MIN_GRIP 1e-15f

enum { FORWARD, SIDE, NORMAL, AXES };

typedef struct support_row {
    gr_lanes3 directions[AXES];
    row axes[AXES];
    gr_lanes stop_impulse; // the part of the normal's that is not the spring's
    gr_lanes first_compression, compression, max_compression;
    gr_lanes spring_rate, gap_rate; // impulse for each metre of compression, and of gap
    gr_lanes yielding, spring_mass; // of the spring and damper, integrated implicitly
    gr_lanes speed, least_drive, most_drive, max_load, grips[2];
    gr_lanes ground_inverse_mass, ground_share; // the share of an impulse that the ground takes
    uint32_t grounds[GR_LANES], ground_slots[GR_LANES];
    gr_support *supports[GR_LANES]; // NULL in the lane of a body that has fewer
    bool ground_moves, anchored;
} support_row;

const size_t gr_support_row_size = sizeof(support_row);

// A group, while its rows are solved.
typedef struct riders {
    const gr_solver *solver;
    const uint32_t *bodies, *slots;
    support_row *rows, *end;
    gr_lanes inverse_mass;
    motion now;
} riders;

GR_INLINE gr_lanes within(gr_lanes value, gr_lanes least, gr_lanes most) {
    return gr_lanes_max(gr_lanes_min(value, most), least);
}

GR_INLINE riders load_riders(const gr_physics *physics, uint32_t index) {
    const gr_solver *solver = physics->solver;
    const gr_supports *all = gr_supports_of(physics);
    const gr_support_group *group = &all->groups.items[index];
    uint32_t finished = all->groups.items[all->zone_groups[solver->first_zone].begin].first_row;
    support_row *rows = (support_row *)all->rows.items + (group->first_row - finished);
    return (riders){solver,
                    group->bodies,
                    group->slots,
                    rows,
                    rows + group->row_count,
                    GATHER(physics->bodies.items, center, group->bodies).w,
                    {.velocity_b = GATHER(solver->solver_bodies.items, velocity, group->slots).v,
                     .spin_b = GATHER(solver->solver_bodies.items, spin, group->slots).v}};
}

GR_INLINE void store_riders(const riders *group) {
    SCATTER(group->solver->solver_bodies.items, velocity, group->slots,
            (gr_lanes4){.v = group->now.velocity_b});
    SCATTER(group->solver->solver_bodies.items, spin, group->slots, (gr_lanes4){.v = group->now.spin_b});
}

GR_INLINE void load_ground(riders *group, const support_row *support) {
    if (support->ground_moves) {
        group->now.velocity_a = GATHER(group->solver->solver_bodies.items, velocity, support->ground_slots).v;
        group->now.spin_a = GATHER(group->solver->solver_bodies.items, spin, support->ground_slots).v;
    }
}

GR_INLINE void store_ground(const riders *group, const support_row *support) {
    if (!support->anchored) {
        SCATTER(group->solver->solver_bodies.items, velocity, support->ground_slots,
                (gr_lanes4){.v = group->now.velocity_a});
        SCATTER(group->solver->solver_bodies.items, spin, support->ground_slots,
                (gr_lanes4){.v = group->now.spin_a});
    }
}

GR_INLINE gr_lanes speed_along(const support_row *support, int axis, const motion *now) {
    if (!support->ground_moves) {
        return gr_wdot(support->directions[axis], now->velocity_b) +
               gr_wdot(support->axes[axis].turn_b, now->spin_b);
    }
    return gr_wdot(support->directions[axis], gr_wsub(now->velocity_b, now->velocity_a)) +
           spin_speed(&support->axes[axis], now);
}

GR_INLINE void set_impulse(support_row *support, int axis, gr_lanes impulse, riders *group) {
    motion *now = &group->now;
    gr_lanes change = impulse - support->axes[axis].impulse;
    support->axes[axis].impulse = impulse;
    apply_spin(&support->axes[axis], change, now, true);
    now->velocity_b =
        gr_wadd_scaled(now->velocity_b, support->directions[axis], change * group->inverse_mass);
    if (!support->anchored) {
        now->velocity_a =
            gr_wsub_scaled(now->velocity_a, support->directions[axis], change * support->ground_inverse_mass);
        now->spin_a = gr_wsub_scaled(now->spin_a, support->axes[axis].turn_a, change * support->ground_share);
    }
}

// Gives each lane its body's next support that is on the ground. A lane that has run out keeps the geometry
// of its last, with no strength.
static void take_supports(const gr_physics *physics, const uint32_t *bodies, uint32_t *cursors,
                          gr_support *taken, support_row *support) {
    support->ground_moves = false;
    support->anchored = true;
    for (int lane = 0; lane < GR_LANES; lane++) {
        const gr_support_links *body = &gr_supports_of(physics)->links.items[bodies[lane]];
        while (cursors[lane] < body->supports.count &&
               !body->supports.items[cursors[lane]].ground.generation) {
            cursors[lane]++;
        }
        gr_support *next =
            cursors[lane] < body->supports.count ? &body->supports.items[cursors[lane]++] : NULL;
        const gr_support *last = &taken[lane];
        taken[lane] = next ? *next
                           : (gr_support){last->ground, last->point, last->normal, last->forward,
                                          .max_compression = GR_MAX_COORDINATE};
        const gr_body *ground = &physics->bodies.items[taken[lane].ground.index];
        support->supports[lane] = next;
        support->grounds[lane] = taken[lane].ground.index;
        support->ground_slots[lane] = gr_slot_of(physics, support->grounds[lane]);
        support->ground_moves |= ground->awake;
        support->anchored &= ground->motion != GR_DYNAMIC;
    }
}

static const uint32_t each_lane[GR_LANES] = {0, 1, 2, 3};

// `both` has B's axes, and its offset is B's centre.
GR_INLINE void prepare_axes(const gr_physics *physics, const gr_support *taken, frames both,
                            support_row *support) {
    gr_lanes3 arm = gr_wsub(GATHER(taken, point, each_lane).v, both.offset);
    gr_lanes4 ground = GATHER(physics->bodies.items, center, support->grounds);
    support->ground_inverse_mass = gr_lanes_min(ground.w, both.response * (1.0f / LIGHTEST_GROUND));
    support->ground_share = support->ground_inverse_mass / gr_lanes_max(ground.w, gr_lanes_of(TINY));
    both.offset = gr_wsub(both.offset, ground.v);
    both.response += support->ground_inverse_mass;
    both.anchored = true;
    if (support->ground_moves) {
        both.axes_a = load_axes(physics->bodies.items, support->grounds);
    }
    support->directions[NORMAL] = GATHER(taken, normal, each_lane).v;
    support->directions[FORWARD] = GATHER(taken, forward, each_lane).v;
    support->directions[SIDE] = gr_wcross(support->directions[NORMAL], support->directions[FORWARD]);
    for (int axis = 0; axis < AXES; axis++) {
        set_linear_row(&support->axes[axis], &both, arm, support->directions[axis]);
        row *along = &support->axes[axis];
        along->impulse = gr_lanes_of(0.0f);
        if (!support->anchored) {
            along->mass /= 1.0f + along->mass * support->ground_share * gr_wdot(along->turn_a, along->turn_a);
        }
    }
    share_mass(support->axes);
}

// One float of each lane's support.
#define LANES_OF(member) ((gr_lanes){taken[0].member, taken[1].member, taken[2].member, taken[3].member})

GR_INLINE void prepare_strength(const gr_support *taken, float h, support_row *support) {
    gr_lanes mass = support->axes[NORMAL].mass;
    gr_lanes asked_rate = LANES_OF(stiffness) * h;
    gr_lanes highest_rate = mass * (MAX_SPRING_ANGLE * MAX_SPRING_ANGLE / h);
    support->spring_rate = gr_lanes_min(asked_rate, highest_rate);
    support->gap_rate = LANES_OF(damping) + gr_lanes_min(asked_rate, OVERDAMPING * highest_rate);
    support->yielding = mass / (mass + support->gap_rate * h);
    support->spring_mass = support->gap_rate * h * support->yielding;

    support->compression = support->first_compression = LANES_OF(compression);
    support->max_compression = LANES_OF(max_compression);
    support->speed = LANES_OF(speed);
    gr_lanes drive = LANES_OF(max_drive) * h;
    gr_lanes brake = gr_select(LANES_OF(max_brake) > 0.0f, LANES_OF(max_brake) * h, drive);
    support->most_drive = gr_select(support->speed > 0.0f, drive, brake);
    support->least_drive = -gr_select(support->speed < 0.0f, drive, brake);
    support->max_load =
        gr_select(LANES_OF(max_load) > 0.0f, LANES_OF(max_load) * h, gr_lanes_of(GR_MAX_FORCE));
    support->grips[FORWARD] = LANES_OF(forward_friction);
    support->grips[SIDE] = LANES_OF(side_friction);

    gr_lanes beyond_spring = LANES_OF(load) * h - support->spring_rate * support->max_compression;
    gr_lane_mask on_stop =
        (support->compression > support->max_compression - NEAR_STOP) & (beyond_spring > 0.0f);
    support->stop_impulse = gr_select(on_stop, beyond_spring, gr_lanes_of(0.0f));
}

// Among many riders, supports have left the cache since they were set. Those of the next group are asked for
// a few at a time, so that they arrive while this one is prepared.
typedef struct lookahead {
    const char *supports[GR_LANES];
    size_t done, share; // bytes of each
} lookahead;

static lookahead look_ahead(const gr_physics *physics, uint32_t index) {
    const gr_supports *all = gr_supports_of(physics);
    const gr_support_group *next = &all->groups.items[GR_MIN(index + 1, all->groups.count - 1)];
    const gr_support_group *later = &all->groups.items[GR_MIN(index + 2, all->groups.count - 1)];
    lookahead ahead = {0};
    uint32_t fewest = GR_MAX_SUPPORTS;
    for (int lane = 0; lane < GR_LANES; lane++) {
        const gr_support_links *body = &all->links.items[next->bodies[lane]];
        ahead.supports[lane] = (const char *)body->supports.items;
        fewest = GR_MIN(fewest, body->supports.count);
        __builtin_prefetch(&all->links.items[later->bodies[lane]]);
    }
    ahead.share = fewest * sizeof(gr_support) / all->groups.items[index].row_count;
    return ahead;
}

GR_PREFETCHER void fetch_some(lookahead *ahead) {
    for (int lane = 0; lane < GR_LANES; lane++) {
        gr_prefetch(ahead->supports[lane] + ahead->done, ahead->share);
    }
    ahead->done += ahead->share;
}

void gr_prepare_supports(const gr_physics *physics, uint32_t zone) {
    gr_range groups = gr_supports_of(physics)->zone_groups[zone];
    float h = physics->solver->substep;
    for (uint32_t i = groups.begin; i < groups.end; i++) {
        lookahead next = look_ahead(physics, i);
        riders group = load_riders(physics, i);
        frames both = {.axes_b = load_axes(physics->bodies.items, group.bodies),
                       .offset = GATHER(physics->bodies.items, center, group.bodies).v,
                       .response = group.inverse_mass};
        uint32_t cursors[GR_LANES] = {0};
        gr_support taken[GR_LANES] = {0};
        for (support_row *support = group.rows; support < group.end; support++) {
            fetch_some(&next);
            take_supports(physics, group.bodies, cursors, taken, support);
            prepare_axes(physics, taken, both, support);
            prepare_strength(taken, h, support);
            load_ground(&group, support);
            set_impulse(support, NORMAL, LANES_OF(load) * h, &group);
            set_impulse(support, FORWARD,
                        within(LANES_OF(drive) * h, support->least_drive, support->most_drive), &group);
            set_impulse(support, SIDE, LANES_OF(side) * h, &group);
            store_ground(&group, support);
        }
        store_riders(&group);
    }
}

// The stop is a contact like any other.
GR_INLINE void solve_stop(support_row *support, gr_lanes spring, gr_lanes speed, gr_softness soft,
                          float rate) {
    gr_lanes room = support->max_compression - support->compression;
    gr_lanes push = gr_lanes_max(room * soft.bias_rate, gr_lanes_of(-MAX_STOP_SPEED));
    gr_lanes mass = support->axes[NORMAL].mass;
    gr_lanes apart = support->stop_impulse - mass * (speed + room * rate);
    gr_lanes pressed =
        support->stop_impulse * (1.0f - soft.impulse_scale) - mass * soft.mass_scale * (speed + push);
    support->stop_impulse = gr_lanes_max(
        gr_lanes_min(gr_select(room > 0.0f, apart, pressed), support->max_load - spring), gr_lanes_of(0.0f));
}

GR_INLINE void push_normal(support_row *support, float rate, riders *group) {
    const row *normal = &support->axes[NORMAL];
    // Across a gap, neither spring nor damper acts until the gap has closed.
    gr_lanes stored =
        gr_select(support->compression > 0.0f,
                  support->spring_rate * gr_lanes_min(support->compression, support->max_compression),
                  support->gap_rate * support->compression);
    gr_lanes before = normal->impulse - support->stop_impulse;
    gr_lanes speed = speed_along(support, NORMAL, &group->now);
    gr_lanes spring = gr_lanes_max(
        before + (stored - before) * support->yielding - support->spring_mass * speed, gr_lanes_of(0.0f));
    spring = gr_lanes_min(spring, support->max_load);
    speed += (spring - before) / normal->mass;
    gr_lanes closing =
        (support->compression - support->max_compression) * rate - gr_lanes_min(speed, gr_lanes_of(0.0f));
    if (gr_lane_bits((support->stop_impulse > 0.0f) | (closing > 0.0f))) {
        solve_stop(support, spring, speed, group->solver->softness[1], rate);
    }
    set_impulse(support, NORMAL, spring + support->stop_impulse, group);
}

void gr_push_supports(const gr_physics *physics, uint32_t zone) {
    gr_range groups = gr_supports_of(physics)->zone_groups[zone];
    for (uint32_t i = groups.begin; i < groups.end; i++) {
        riders group = load_riders(physics, i);
        float rate = 1.0f / group.solver->substep;
        for (support_row *support = group.rows; support < group.end; support++) {
            load_ground(&group, support);
            push_normal(support, rate, &group);
            store_ground(&group, support);
        }
        store_riders(&group);
    }
}

// A spring's push is real, so only the stop's is taken away again.
GR_INLINE void relax_normal(support_row *support, float rate, riders *group) {
    gr_lane_mask stopped = support->stop_impulse > 0.0f;
    if (gr_lane_bits(stopped)) {
        gr_lanes spring =
            gr_lanes_max(support->axes[NORMAL].impulse - support->stop_impulse, gr_lanes_of(0.0f));
        solve_stop(support, spring, speed_along(support, NORMAL, &group->now),
                   (gr_softness){0.0f, 1.0f, 0.0f}, rate);
        support->stop_impulse = gr_select(stopped, support->stop_impulse, gr_lanes_of(0.0f));
        set_impulse(support, NORMAL, spring + support->stop_impulse, group);
    }
}

// The impulse is scaled back to the ellipse, which keeps it against the slip. Then the drive's limits cut its
// forward part, and the side gets whatever grip that frees.
GR_INLINE void solve_friction(support_row *support, riders *group) {
    gr_lanes wanted[2];
    gr_lanes grips[2];
    gr_lanes per_grip[2];
    gr_lanes demand = {0.0f};
    for (int axis = FORWARD; axis <= SIDE; axis++) {
        grips[axis] = support->grips[axis] * support->axes[NORMAL].impulse;
        per_grip[axis] = 1.0f / gr_lanes_max(grips[axis], gr_lanes_of(MIN_GRIP));
        gr_lanes slip = speed_along(support, axis, &group->now);
        slip = axis == FORWARD ? slip - support->speed : slip;
        gr_lanes impulse = support->axes[axis].impulse - support->axes[axis].mass * slip;
        wanted[axis] = gr_select(grips[axis] > MIN_GRIP, impulse, gr_lanes_of(0.0f));
        gr_lanes share = wanted[axis] * per_grip[axis];
        demand += share * share;
    }
    gr_lanes forward = within(wanted[FORWARD], support->least_drive, support->most_drive);
    gr_lanes side = wanted[SIDE];
    gr_lane_mask slides = demand > 1.0f;
    if (gr_lane_bits(slides)) {
        gr_lanes scaled = wanted[FORWARD] / gr_lanes_sqrt(gr_lanes_max(demand, gr_lanes_of(1.0f)));
        forward = within(scaled, support->least_drive, support->most_drive);
        gr_lanes used = forward * per_grip[FORWARD];
        gr_lanes spare = grips[SIDE] * gr_lanes_sqrt(gr_lanes_max(1.0f - used * used, gr_lanes_of(0.0f)));
        side = gr_select(slides, within(side, -spare, spare), side);
    }
    set_impulse(support, FORWARD, forward, group);
    set_impulse(support, SIDE, side, group);
}

void gr_relax_supports(const gr_physics *physics, uint32_t zone, float elapsed) {
    gr_range groups = gr_supports_of(physics)->zone_groups[zone];
    for (uint32_t i = groups.begin; i < groups.end; i++) {
        riders group = load_riders(physics, i);
        const gr_solver_body *solver_bodies = group.solver->solver_bodies.items;
        float rate = 1.0f / group.solver->substep;
        motion moved = {.velocity_b = GATHER(solver_bodies, shift, group.slots).v,
                        .spin_b = GATHER(solver_bodies, turn, group.slots).v};
        for (support_row *support = group.rows; support < group.end; support++) {
            if (support->ground_moves) {
                load_travel_of_a(solver_bodies, support->ground_slots, support->anchored, elapsed, &moved);
            }
            support->compression = support->first_compression - speed_along(support, NORMAL, &moved);
            load_ground(&group, support);
            relax_normal(support, rate, &group);
            solve_friction(support, &group);
            store_ground(&group, support);
        }
        store_riders(&group);
    }
}

void gr_store_supports(const gr_physics *physics, uint32_t zone) {
    gr_range groups = gr_supports_of(physics)->zone_groups[zone];
    for (uint32_t i = groups.begin; i < groups.end; i++) {
        riders group = load_riders(physics, i);
        float rate = 1.0f / group.solver->substep;
        for (const support_row *support = group.rows; support < group.end; support++) {
            for (int lane = 0; lane < GR_LANES; lane++) {
                gr_support *result = support->supports[lane];
                if (result) {
                    result->load = support->axes[NORMAL].impulse[lane] * rate;
                    result->drive = support->axes[FORWARD].impulse[lane] * rate;
                    result->side = support->axes[SIDE].impulse[lane] * rate;
                }
            }
        }
    }
}
