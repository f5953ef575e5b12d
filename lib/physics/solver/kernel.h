// The solver's passes over contacts, one contact to a lane. Define GR_LANES, include this, and make a
// gr_kernel from GR_KERNEL. Lanes never mix, and spare ones repeat the last contact, so every width gives the
// same bits.
#pragma once

#include "physics/solver/kernel_prepare.h"

// A slower impact does not bounce, so that bouncing comes to an end.
#define MIN_BOUNCE_SPEED 1.0f

// One sweep over a face's points leaves it spinning, by a share of the change that the sweep made. So after a
// change of more than the first speed, in m/s, sweeps go on until the change is below the second.
#define IMPACT_SPEED 0.1f
#define SETTLED_SPEED 0.001f
enum { MAX_EXTRA_SWEEPS = 8 };

typedef enum sweep_kind { PUSH, RELAX, BOUNCE } sweep_kind;

// The impulse that would bring a point from this speed along the normal to the one that the sweep is after.
GR_INLINE gr_lanes wanted_impulse(const pass *run, batch *lanes, uint32_t index, gr_lanes speed,
                                  sweep_kind kind) {
    const point_row *point = &lanes->points[index];
    gr_lanes impulse = point->row.impulse;
    gr_lanes mass = point->row.mass;
    if (kind == BOUNCE) {
        const extended_rows *extended = extended_part(run, lanes);
        return impulse - mass * (speed - extended->restitution * extended->approach[index]);
    }
    // A gap may close within the substep and no more. An overlap is a spring when pushing, and otherwise
    // rigid.
    gr_lanes bias = gr_lanes_max(point->separation, gr_lanes_of(0.0f)) * run->rate;
    if (kind == PUSH) {
        gr_lane_mask apart = point->separation > 0.0f;
        gr_lanes spring =
            gr_lanes_max(point->separation * run->softness.bias_rate, gr_lanes_of(-GR_MAX_PUSH_SPEED));
        bias = gr_select(apart, bias, spring);
        mass = gr_select(apart, mass, mass * run->softness.mass_scale);
        impulse = gr_select(apart, impulse, impulse * (1.0f - run->softness.impulse_scale));
    }
    return impulse - mass * (speed + bias);
}

// Solves each point in turn; none can pull. The speed along the normal is carried from point to point, and
// reaches the bodies once. Returns how much the points changed that speed, regardless of sign.
GR_INLINE gr_lanes sweep_points(const pass *run, batch *lanes, motion *now, sweep_kind kind, bool anchored) {
    gr_lanes speed = gr_wdot(lanes->normal, gr_wsub(now->velocity_b, now->velocity_a));
    gr_lanes response = lanes->inverse_mass_a + lanes->inverse_mass_b;
    gr_lanes sum = {0.0f};
    gr_lanes unrest = {0.0f};
    for (uint32_t i = 0; i < run->point_count; i++) {
        row *point = &lanes->points[i].row;
        gr_lanes total = gr_lanes_max(wanted_impulse(run, lanes, i, speed + spin_speed(point, now), kind),
                                      gr_lanes_of(0.0f));
        gr_lanes change = total - point->impulse;
        point->impulse = total;
        speed += response * change;
        sum += change;
        unrest += gr_lanes_abs(change);
        apply_spin(point, change, now, anchored);
    }
    apply_force(lanes, gr_wscale(lanes->normal, sum), now, anchored);
    return unrest * response;
}

GR_INLINE motion select_motion(gr_lane_mask mask, const motion *yes, const motion *no) {
    return (motion){
        gr_wselect(mask, yes->velocity_a, no->velocity_a), gr_wselect(mask, yes->spin_a, no->spin_a),
        gr_wselect(mask, yes->velocity_b, no->velocity_b), gr_wselect(mask, yes->spin_b, no->spin_b)};
}

// Lanes that have settled must keep their very bits, or a result would depend on its neighbours.
__attribute__((noinline)) static void settle_points(const pass *run, batch *lanes, motion *now,
                                                    const gr_lane_mask *struck, sweep_kind kind,
                                                    bool anchored) {
    gr_lane_mask unsettled = *struck;
    for (int sweep = 0; sweep < MAX_EXTRA_SWEEPS && gr_lane_bits(unsettled); sweep++) {
        motion next = *now;
        gr_lanes before[GR_MANIFOLD_POINTS];
        for (uint32_t i = 0; i < run->point_count; i++) {
            before[i] = lanes->points[i].row.impulse;
        }
        gr_lanes change = sweep_points(run, lanes, &next, kind, anchored);
        for (uint32_t i = 0; i < run->point_count; i++) {
            lanes->points[i].row.impulse = gr_select(unsettled, lanes->points[i].row.impulse, before[i]);
        }
        *now = select_motion(unsettled, &next, now);
        unsettled &= change > SETTLED_SPEED;
    }
}

GR_INLINE gr_lanes total_load(const pass *run, const batch *lanes) {
    gr_lanes load = {0.0f};
    for (uint32_t i = 0; i < run->point_count; i++) {
        load += lanes->points[i].row.impulse;
    }
    return load;
}

// Scales back the impulses of the contacts that have more load than strength.
__attribute__((noinline)) static void give_way(const pass *run, batch *lanes, motion *now, sweep_kind kind,
                                               bool anchored) {
    gr_lanes load = total_load(run, lanes);
    gr_lanes strength = extended_part(run, lanes)->strength;
    gr_lane_mask yields = load > strength;
    gr_lanes kept = gr_select(yields, strength / (load + TINY), gr_lanes_of(1.0f));
    motion next = *now;
    for (uint32_t i = 0; i < run->point_count; i++) {
        row *point = &lanes->points[i].row;
        apply_spin(point, (kept - 1.0f) * point->impulse, &next, anchored);
        point->impulse *= kept;
    }
    apply_force(lanes, gr_wscale(lanes->normal, (kept - 1.0f) * load), &next, anchored);
    *now = select_motion(yields, &next, now);
    for (uint32_t bits = kind == PUSH ? 0 : gr_lane_bits(yields); bits; bits &= bits - 1) {
        run->contacts[lanes->contacts[__builtin_ctz(bits)]].yielded = true;
    }
}

GR_INLINE bool is_overloaded(const pass *run, batch *lanes) {
    return run->extended && gr_lane_bits(total_load(run, lanes) > extended_part(run, lanes)->strength);
}

GR_INLINE motion solve_points(const pass *run, batch *lanes, sweep_kind kind, bool anchored) {
    motion now = kind == BOUNCE || anchored ? shared_load_motion(run->solver_bodies, lanes)
                                            : load_motion(run->solver_bodies, lanes);
    gr_lane_mask struck = sweep_points(run, lanes, &now, kind, anchored) > IMPACT_SPEED;
    bool unsettled = run->point_count > 1 && gr_lane_bits(struck);
    if (!unsettled && !is_overloaded(run, lanes)) {
        return now;
    }
    // Copies, so that the usual path can keep its values in registers.
    motion settled = now;
    pass copy = *run;
    if (unsettled) {
        settle_points(&copy, lanes, &settled, &struck, kind, anchored);
    }
    if (is_overloaded(run, lanes)) {
        give_way(&copy, lanes, &settled, kind, anchored);
    }
    return settled;
}

GR_INLINE void finish_batch(const pass *run, const batch *lanes, const motion *now, bool anchored) {
    if (anchored) {
        motion copy = *now;
        shared_store_motion(run->solver_bodies, lanes, &copy, true);
    } else {
        store_motion(run->solver_bodies, lanes, now, false);
    }
}

GR_INLINE void push_batch(const pass *run, batch *lanes, bool anchored) {
    motion now = solve_points(run, lanes, PUSH, anchored);
    finish_batch(run, lanes, &now, anchored);
    if (run->extended) {
        extended_part(run, lanes)->pushed += total_load(run, lanes);
    }
}

// Sets two rows' impulses to (x, y), shortened to `limit`, and turns (x, y) into the change.
GR_INLINE void limit_pair(row rows[2], gr_lanes *x, gr_lanes *y, gr_lanes limit) {
    gr_lanes length = gr_lanes_sqrt(*x * *x + *y * *y);
    gr_lanes scale = gr_lanes_min(limit / (length + TINY), gr_lanes_of(1.0f));
    gr_lanes first = *x * scale;
    gr_lanes second = *y * scale;
    *x = first - rows[0].impulse;
    *y = second - rows[1].impulse;
    rows[0].impulse = first;
    rows[1].impulse = second;
}

GR_INLINE void resist_rolling(row rows[2], gr_lanes limit, motion *now, bool anchored) {
    gr_lanes x = rows[0].impulse - rows[0].mass * spin_speed(&rows[0], now);
    gr_lanes y = rows[1].impulse - rows[1].mass * spin_speed(&rows[1], now);
    limit_pair(rows, &x, &y, limit);
    apply_spin(&rows[0], x, now, anchored);
    apply_spin(&rows[1], y, now, anchored);
}

GR_INLINE void resist_twisting(row *twist, gr_lanes limit, motion *now, bool anchored) {
    gr_lanes wanted = twist->impulse - twist->mass * spin_speed(twist, now);
    gr_lanes total = gr_lanes_max(gr_lanes_min(wanted, limit), -limit);
    apply_spin(twist, total - twist->impulse, now, anchored);
    twist->impulse = total;
}

GR_INLINE void resist_sliding(batch *lanes, gr_lanes limit, motion *now, bool anchored) {
    gr_lanes3 slip = gr_wsub(now->velocity_b, now->velocity_a);
    gr_lanes x = gr_wdot(slip, lanes->tangents[0]) + spin_speed(&lanes->slide[0], now);
    gr_lanes y = gr_wdot(slip, lanes->tangents[1]) + spin_speed(&lanes->slide[1], now);
    x = lanes->slide[0].impulse - lanes->slide[0].mass * x;
    y = lanes->slide[1].impulse - lanes->slide[1].mass * y;
    limit_pair(lanes->slide, &x, &y, limit);
    apply_spin(&lanes->slide[0], x, now, anchored);
    apply_spin(&lanes->slide[1], y, now, anchored);
    apply_force(lanes, gr_wadd_scaled(gr_wscale(lanes->tangents[0], x), lanes->tangents[1], y), now,
                anchored);
}

GR_INLINE void update_separations(const pass *run, batch *lanes, bool anchored) {
    const gr_solver_body *bodies = run->solver_bodies;
    motion moved;
    if (anchored) {
        gr_lanes elapsed = gr_lanes_of(run->elapsed);
        moved = (motion){gr_wscale(SHARED_GATHER(bodies, velocity, lanes->a).v, elapsed),
                         gr_wscale(SHARED_GATHER(bodies, spin, lanes->a).v, elapsed),
                         SHARED_GATHER(bodies, shift, lanes->b).v, SHARED_GATHER(bodies, turn, lanes->b).v};
    } else {
        moved = (motion){GATHER(bodies, shift, lanes->a).v, GATHER(bodies, turn, lanes->a).v,
                         GATHER(bodies, shift, lanes->b).v, GATHER(bodies, turn, lanes->b).v};
    }
    gr_lanes parted = gr_wdot(lanes->normal, gr_wsub(moved.velocity_b, moved.velocity_a));
    for (uint32_t i = 0; i < run->point_count; i++) {
        point_row *point = &lanes->points[i];
        point->separation = point->first_separation + parted + spin_speed(&point->row, &moved);
    }
}

// Rigid, and with no push. The separations that this finds also serve the next substep's push.
GR_INLINE void relax_batch(const pass *run, batch *lanes, bool anchored) {
    update_separations(run, lanes, anchored);
    motion now = solve_points(run, lanes, RELAX, anchored);
    gr_lanes load = {0.0f};
    gr_lanes leverage = {0.0f};
    for (uint32_t i = 0; i < run->point_count; i++) {
        const point_row *point = &lanes->points[i];
        load += point->row.impulse;
        leverage += point->row.impulse * point->lever;
    }

    gr_lanes twist_limit = lanes->friction * leverage;
    if (run->extended) {
        extended_rows *extended = extended_part(run, lanes);
        extended->pushed += load;
        extended->strength = gr_lanes_max(extended->strength - load, gr_lanes_of(0.0f));
        twist_limit += extended->rolling * load;
        resist_rolling(extended->roll, extended->rolling * load, &now, anchored);
    }
    if (run->twists) {
        resist_twisting(&lanes->twist, twist_limit, &now, anchored);
    }
    resist_sliding(lanes, lanes->friction * load, &now, anchored);
    finish_batch(run, lanes, &now, anchored);
}

GR_INLINE gr_lanes fastest_approach(const pass *run, const extended_rows *extended) {
    gr_lanes fastest = {0.0f};
    for (uint32_t i = 0; i < run->point_count; i++) {
        fastest = gr_lanes_max(fastest, extended->approach[i]);
    }
    return fastest;
}

GR_INLINE gr_lanes load_on(const pass *run, const batch *lanes, uint32_t point) {
    return point < run->point_count ? lanes->points[point].row.impulse * run->rate : gr_lanes_of(0.0f);
}

// Hands the forces back to the contacts.
GR_INLINE void store_batch(const pass *run, batch *lanes, bool anchored) {
    (void)anchored;
    prefetch_contacts(run, false);
    gr_lanes rate = gr_lanes_of(run->rate);
    gr_lanes4 loads = {{load_on(run, lanes, 0), load_on(run, lanes, 1), load_on(run, lanes, 2)},
                       load_on(run, lanes, 3)};
    SHARED_SCATTER(run->contacts, loads, lanes->contacts, &loads);
    gr_lanes4 slide = {gr_wscale(tangent_impulse(lanes, lanes->slide), rate), lanes->twist.impulse * rate};
    SHARED_SCATTER(run->contacts, slide, lanes->contacts, &slide);
    if (run->extended) {
        const extended_rows *extended = extended_part(run, lanes);
        gr_lanes4 roll = {
            gr_wscale(tangent_impulse(lanes, extended->roll), rate),
            gr_select(extended->pushed > 0.0f, fastest_approach(run, extended), gr_lanes_of(-1.0f))};
        SHARED_SCATTER(run->contacts, roll, lanes->contacts, &roll);
    }
}

// The substeps have stopped the impact. This sends it back at its share of the speed that it came with.
GR_INLINE void bounce_batch(const pass *run, batch *lanes, bool anchored) {
    const extended_rows *extended = extended_part(run, lanes);
    gr_lane_mask bounces = (extended->restitution > 0.0f) & (extended->pushed > 0.0f);
    for (uint32_t i = 0; i < run->point_count; i++) {
        point_row *point = &lanes->points[i];
        gr_lane_mask arrived = point->separation * run->rate < extended->approach[i];
        gr_lane_mask hit = bounces & arrived & (extended->approach[i] > MIN_BOUNCE_SPEED);
        point->row.mass = gr_select(hit, point->row.mass, gr_lanes_of(0.0f));
        point->row.impulse = gr_lanes_of(0.0f);
    }
    motion now = solve_points(run, lanes, BOUNCE, anchored);
    shared_store_motion(run->solver_bodies, lanes, &now, anchored);
}

typedef void batch_function(const pass *run, batch *lanes, bool anchored);

// A pass that runs in every substep is worth compiling twice, so that each copy knows whether it is anchored.
typedef enum coverage { ALL_BLOCKS, ALL_BLOCKS_OFTEN, EXTENDED_BLOCKS } coverage;

// The processor's own guesses do not fetch rows soon enough when they come from beyond the core.
GR_INLINE void prefetch_rows(const gr_lanes *vectors, uint32_t kind, size_t first_byte) {
    enum { BATCHES_AHEAD = 2 };
    size_t size = batch_vectors(kind) * sizeof(gr_lanes);
    for (size_t offset = first_byte; offset < size; offset += sizeof(gr_cache_line)) {
        // Past the last row, this is only an address.
        uintptr_t address = (uintptr_t)vectors + BATCHES_AHEAD * size + offset;
        __builtin_prefetch((const void *)address); // NOLINT(performance-no-int-to-ptr)
    }
}

GR_INLINE void for_each_batch(gr_physics *physics, gr_range blocks, float elapsed, coverage covers,
                              batch_function *function) {
    for (uint32_t i = blocks.begin; i < blocks.end; i++) {
        const gr_block *block = &physics->solver->blocks.items[i];
        if (covers == EXTENDED_BLOCKS && !(block->kind & GR_KIND_EXTENDED)) {
            continue;
        }
        pass run = begin_pass(physics, block, &physics->solver->blocks.items[blocks.end - 1], elapsed);
        gr_lanes *vectors = (gr_lanes *)physics->solver->rows.items + block->offset;
        for (; run.first < run.end; run.first += GR_LANES, vectors += batch_vectors(block->kind)) {
            if (physics->solver->row_bytes > GR_CORE_CACHE_BYTES) {
                prefetch_rows(vectors, block->kind, function == push_batch ? offsetof(batch, a) : 0);
            }
            bool anchored = block->kind & GR_KIND_ANCHORED;
            if (covers == ALL_BLOCKS_OFTEN && !anchored && !GR_SMALL_LANES) {
                function(&run, (batch *)vectors, false);
            } else {
                function(&run, (batch *)vectors, anchored);
            }
        }
    }
}

static void prepare_blocks(gr_physics *physics, gr_range blocks) {
    for_each_batch(physics, blocks, 0.0f, ALL_BLOCKS, prepare_batch);
}

static void push_blocks(gr_physics *physics, gr_range blocks) {
    for_each_batch(physics, blocks, 0.0f, ALL_BLOCKS_OFTEN, push_batch);
}

static void relax_blocks(gr_physics *physics, gr_range blocks, float elapsed) {
    for_each_batch(physics, blocks, elapsed, ALL_BLOCKS_OFTEN, relax_batch);
}

static void store_blocks(gr_physics *physics, gr_range blocks) {
    for_each_batch(physics, blocks, 0.0f, ALL_BLOCKS, store_batch);
}

static void bounce_blocks(gr_physics *physics, gr_range blocks) {
    for_each_batch(physics, blocks, 0.0f, EXTENDED_BLOCKS, bounce_batch);
}

#define GR_KERNEL \
    { GR_LANES, batch_vectors, prepare_blocks, push_blocks, relax_blocks, store_blocks, bounce_blocks }
