// The solver's passes over joints, one joint to a lane. Define GR_LANES, include this, and make a
// gr_joint_kernel from GR_JOINT_KERNEL. Lanes never mix, so every width gives the same bits.
//
// It is the contacts' soft step, with three differences:
//
// - Jacobians turn with the bodies in every substep. Held for a step, they would let a fast hinge fly apart,
//   and a loaded chain whip.
// - A joint's locked rows are solved together, exactly. Its free rows see the response that is left then, so
//   a door's motor and spring work against its inertia about the hinge.
// - The push aims along the chord of the bodies' arcs, and the relaxation brings their velocity back to the
//   tangent. This is RATTLE (Andersen, 1983), and a spinning joint loses almost no energy by it.
#pragma once

#include "physics/constraints/joint_rows.h"

// A spring is explicit, which loses no energy, until k h^2 / m nears one over this. Then it is implicit.
#define IMPLICIT_SHARE 4.0f

#define BLOW_ERROR 0.01f // metres

GR_INLINE motion gather_motion(const void *velocities, const void *spins, size_t stride,
                               const joint_batch *lanes) {
    return (motion){
        gr_gather(velocities, stride, lanes->slots[0]).v, gr_gather(spins, stride, lanes->slots[0]).v,
        gr_gather(velocities, stride, lanes->slots[1]).v, gr_gather(spins, stride, lanes->slots[1]).v};
}

// `first` is a velocity or a shift in the first of an array of structs, and the angular part follows it.
__attribute__((noinline)) static void load_joint_motion(const gr_float4 *first, size_t stride,
                                                        const joint_batch *lanes, motion *now) {
    *now = gather_motion(first, first + 1, stride, lanes);
}

GR_INLINE void apply_wrench(const joint_batch *lanes, const wrench *impulse, const joint_layout *layout,
                            motion *now) {
    if (layout->moves[0]) {
        now->velocity_a = gr_wsub_scaled(now->velocity_a, impulse->force, lanes->inverse_masses[0]);
        now->spin_a = gr_wsub(now->spin_a, impulse->torque_a);
    }
    if (layout->moves[1]) {
        now->velocity_b = gr_wadd_scaled(now->velocity_b, impulse->force, lanes->inverse_masses[1]);
        now->spin_b = gr_wadd(now->spin_b, impulse->torque_b);
    }
}

// Makes `applied` the wrench of the rows' impulses, and gives how much that changed it.
static void renew_wrench(const joint_pass *run, joint_batch *lanes, wrench *change) {
    const joint_layout *layout = &run->layout;
    const gr_lanes *linear = &lanes->impulses[layout->first_linear];
    uint32_t linear_count = layout->count - layout->first_linear;
    gr_lanes none = {0.0f};
    wrench sum = {
        .force = {linear[0], linear_count > 1 ? linear[1] : none, linear_count > 2 ? linear[2] : none}};
    if (layout->framed) {
        sum.force = gr_wapply(&lanes->frame, sum.force);
    }
    for (uint32_t i = 0; i < layout->count; i++) {
        const joint_row *each = &lanes->rows[i];
        sum.torque_a = gr_wadd_scaled(sum.torque_a, each->turn_a, lanes->impulses[i]);
        sum.torque_b = gr_wadd_scaled(sum.torque_b, each->turn_b, lanes->impulses[i]);
    }
    *change =
        (wrench){gr_wsub(sum.force, lanes->applied.force), gr_wsub(sum.torque_a, lanes->applied.torque_a),
                 gr_wsub(sum.torque_b, lanes->applied.torque_b)};
    lanes->applied = sum;
}

// Gives the solver bodies what the impulses have changed by.
static void apply_impulses(const joint_pass *run, joint_batch *lanes, motion *now) {
    wrench change;
    renew_wrench(run, lanes, &change);
    apply_wrench(lanes, &change, &run->layout, now);
    gr_solver_body *bodies = run->solver->solver_bodies.items;
    for (int side = 0; side < 2; side++) {
        if (run->layout.moves[side]) {
            const uint32_t *slots = lanes->slots[side];
            SCATTER(bodies, velocity, slots, (gr_lanes4){.v = side ? now->velocity_b : now->velocity_a});
            SCATTER(bodies, spin, slots, (gr_lanes4){.v = side ? now->spin_b : now->spin_a});
        }
    }
}

static void measure_speeds(const joint_pass *run, const joint_batch *lanes, const motion *now,
                           gr_lanes *speeds) {
    gr_lanes3 parting = gr_wsub(now->velocity_b, now->velocity_a);
    if (run->layout.framed) {
        parting = gr_wapply_transposed(&lanes->frame, parting);
    }
    for (uint32_t i = 0; i < run->layout.count; i++) {
        const joint_row *each = &lanes->rows[i];
        speeds[i] = gr_wdot(each->turn_b, now->spin_b) - gr_wdot(each->turn_a, now->spin_a);
    }
    gr_lanes *linear = &speeds[run->layout.first_linear];
    uint32_t linear_count = run->layout.count - run->layout.first_linear;
    linear[0] += parting.x;
    if (linear_count > 1) {
        linear[1] += parting.y;
    }
    if (linear_count > 2) {
        linear[2] += parting.z;
    }
}

// Moves the rows on to where `travel` has taken the bodies, and gives their speeds there.
static void turn_rows(const joint_pass *run, joint_batch *lanes, const motion *travel, const motion *now,
                      gr_lanes *speeds) {
    gr_lanes before[GR_JOINT_ROWS];
    measure_speeds(run, lanes, now, before);
    set_rows(run, lanes, travel);
    measure_speeds(run, lanes, now, speeds);
    for (uint32_t i = 0; i < run->layout.count; i++) {
        lanes->rows[i].drift = 0.5f * (speeds[i] - before[i]);
    }
    factorize(run, lanes);
    if (run->layout.driven) {
        total_drive(run, lanes);
    }
}

GR_INLINE gr_lanes clamp_lanes(gr_lanes value, gr_lanes most) {
    return gr_lanes_max(gr_lanes_min(value, most), -most);
}

// The free rows as they are once the locked ones have been solved: their speeds, and the response of each to
// each.
typedef struct free_rows {
    uint32_t count;
    gr_lanes speeds[GR_MAX_FREE_ROWS], responses[GR_MAX_FREE_ROWS][GR_MAX_FREE_ROWS];
    gr_lanes *impulses;
} free_rows;

GR_INLINE void push_free_row(free_rows *rows, uint32_t index, gr_lanes change) {
    rows->impulses[index] += change;
    for (uint32_t i = 0; i < rows->count; i++) {
        rows->speeds[i] += rows->responses[index][i] * change;
    }
}

// The impulse is -h (k x + c v), for the speed v that the row has after it. A frequency is that of the mass
// which the row has while the locked ones are rigid.
GR_INLINE gr_lanes spring_impulse(const joint_pass *run, const joint_drive *drive, gr_lanes stretch,
                                  gr_lanes rigid_mass, gr_lanes mass, gr_lanes free_speed) {
    float h = run->substep;
    gr_lanes stiffness = drive->stiffness + rigid_mass * drive->rate * drive->rate;
    gr_lanes implicit = gr_lanes_min(IMPLICIT_SHARE * h * h * stiffness / mass, gr_lanes_of(1.0f));
    gr_lanes damping =
        drive->damping + 2.0f * rigid_mass * drive->rate * drive->damping_ratio + implicit * stiffness * h;
    return -h * (stiffness * stretch + damping * free_speed) * (mass / (mass + h * damping));
}

// How an error is closed: at a rate, and with some of the impulse given up. Relaxation does neither.
typedef struct correction {
    float bias_rate;
    gr_lanes mass_scale;
} correction;

// One side of a limit, whose impulse cannot be negative. A gap may close within the substep and no more.
GR_INLINE gr_lanes stop_impulse(const joint_pass *run, gr_lanes impulse, gr_lanes mass, gr_lanes speed,
                                gr_lanes gap, correction soft) {
    gr_lane_mask apart = gap > 0.0f;
    gr_lanes bias = gr_select(apart, gap * run->rate,
                              gr_lanes_max(gap * soft.bias_rate, gr_lanes_of(-GR_MAX_CLOSING_SPEED)));
    gr_lanes rigid = gr_lanes_max(impulse - mass * (speed + bias), gr_lanes_of(0.0f));
    return gr_select(apart, rigid, rigid * soft.mass_scale);
}

// `speeds` are the rows' own, and `reduced` what is left of them if the locked rows are rigid. Soft ones keep
// only a share of their impulse, which puts the free rows that far between the two cases.
static void reduce_free_rows(const joint_pass *run, joint_batch *lanes, const gr_lanes *speeds,
                             const gr_lanes *reduced, gr_lanes kept, free_rows *rows) {
    const joint_drive *drive = drive_of(run, lanes);
    uint32_t first = run->layout.locked;
    rows->count = run->layout.count - first;
    rows->impulses = &lanes->impulses[first];
    for (uint32_t i = 0; i < rows->count; i++) {
        gr_lanes unlocked = speeds[first + i];
        for (uint32_t j = 0; j < first; j++) {
            unlocked -= drive->couplings[i][j] * lanes->impulses[j];
        }
        rows->speeds[i] = kept * reduced[first + i] + (1.0f - kept) * unlocked;
        for (uint32_t j = 0; j <= i; j++) {
            rows->responses[i][j] = rows->responses[j][i] =
                kept * factors_of(run, lanes, first + i)[first + j] +
                (1.0f - kept) * drive->couplings[i][first + j];
        }
    }
}

static void solve_limit(const joint_pass *run, joint_limit *limit, gr_lanes speed, correction soft,
                        free_rows *rows) {
    gr_lanes response = gr_lanes_of(TINY);
    for (uint32_t i = 0; i < rows->count; i++) {
        speed += limit->direction[i] * rows->speeds[i];
        for (uint32_t j = 0; j < rows->count; j++) {
            response += limit->direction[i] * rows->responses[i][j] * limit->direction[j];
        }
    }
    gr_lanes mass = 1.0f / response;
    gr_lanes total = stop_impulse(run, limit->impulse, mass, speed, limit->position - limit->lower, soft) -
                     stop_impulse(run, -limit->impulse, mass, -speed, limit->upper - limit->position, soft);
    for (uint32_t i = 0; i < rows->count; i++) {
        push_free_row(rows, i, limit->direction[i] * (total - limit->impulse));
    }
    limit->impulse = total;
}

// A spring's push is real, so relaxation leaves it alone.
static void solve_drive(const joint_pass *run, joint_batch *lanes, free_rows *rows, correction soft,
                        bool pushing) {
    joint_drive *drive = drive_of(run, lanes);
    const joint_row *each = &lanes->rows[run->layout.locked];
    for (uint32_t i = 0; i < rows->count; i++) {
        gr_lanes mass = 1.0f / rows->responses[i][i];
        if (pushing) {
            gr_lanes free_speed = rows->speeds[i] - drive->springs[i] * rows->responses[i][i];
            gr_lanes spring =
                spring_impulse(run, drive, each[i].error,
                               1.0f / factors_of(run, lanes, run->layout.locked + i)[run->layout.locked + i],
                               mass, free_speed);
            push_free_row(rows, i, spring - drive->springs[i]);
            drive->springs[i] = spring;
        }
        gr_lanes slip = i + 1 == rows->count ? rows->speeds[i] - drive->speed : rows->speeds[i];
        gr_lanes motor = clamp_lanes(drive->motors[i] - mass * slip, drive->max_impulse);
        push_free_row(rows, i, motor - drive->motors[i]);
        drive->motors[i] = motor;
    }
    for (uint32_t i = 0; i < limit_count(run); i++) {
        solve_limit(run, &drive->limits[i], pushing && rows->count == 1 ? each->drift : gr_lanes_of(0.0f),
                    soft, rows);
    }
}

// A joint to a body that is not dynamic stiffens once a blow parts it by more than BLOW_ERROR. Always that
// stiff, it would make a heavy load bounce on a light door.
GR_INLINE gr_lanes stiffened_mass_scale(const joint_pass *run, const joint_batch *lanes) {
    if ((run->layout.moves[0] && run->layout.moves[1]) || run->layout.locked < 3) {
        return lanes->mass_scale;
    }
    gr_lanes3 error = {lanes->rows[0].error, lanes->rows[1].error, lanes->rows[2].error};
    gr_lanes share =
        BLOW_ERROR * BLOW_ERROR / gr_lanes_max(gr_wdot(error, error), gr_lanes_of(BLOW_ERROR * BLOW_ERROR));
    return lanes->mass_scale + (1.0f - lanes->mass_scale) * (1.0f - gr_lanes_max(share, gr_lanes_of(0.25f)));
}

// Forward and back substitution, with the free rows solved in between. A soft constraint's impulse is the
// rigid one's times its mass scale.
static void solve_rows(const joint_pass *run, joint_batch *lanes, const gr_lanes *speeds, bool pushing) {
    const joint_layout *layout = &run->layout;
    const joint_row *rows = lanes->rows;
    correction soft = {pushing ? run->solver->joint_softness.bias_rate : 0.0f,
                       pushing ? stiffened_mass_scale(run, lanes) : gr_lanes_of(1.0f)};
    gr_lanes reduced[GR_JOINT_ROWS];
    gr_lanes changes[GR_JOINT_ROWS];
    for (uint32_t i = 0; i < layout->count; i++) {
        gr_lanes speed = speeds[i];
        if (pushing && i < layout->locked) {
            speed += rows[i].drift +
                     clamp_lanes(rows[i].error * soft.bias_rate, gr_lanes_of(GR_MAX_CLOSING_SPEED));
        }
        for (uint32_t j = 0; j < GR_MIN(i, layout->locked); j++) {
            speed -= factors_of(run, lanes, i)[j] * reduced[j];
        }
        reduced[i] = speed;
        changes[i] = -lanes->impulses[i];
    }
    if (layout->driven) {
        free_rows unlocked;
        reduce_free_rows(run, lanes, speeds, reduced, soft.mass_scale, &unlocked);
        solve_drive(run, lanes, &unlocked, soft, pushing);
    }
    for (uint32_t i = layout->count; i-- > 0;) {
        gr_lanes change =
            i < layout->locked ? -reduced[i] * factors_of(run, lanes, i)[i] : changes[i] + lanes->impulses[i];
        for (uint32_t j = i + 1; i < layout->locked && j < layout->count; j++) {
            change -= factors_of(run, lanes, j)[i] * changes[j];
        }
        changes[i] = change;
        if (i < layout->locked) {
            lanes->impulses[i] = (lanes->impulses[i] + change) * soft.mass_scale;
        }
    }
}

// A joint takes no more in a step than its breaking force would give. One that is asked for more as a substep
// ends is left with a negative strength, and takes nothing from then on.
static void limit_to_strength(const joint_pass *run, joint_batch *lanes, bool pushing) {
    gr_lanes loads[2] = {{0.0f}, {0.0f}};
    for (uint32_t i = 0; i < run->layout.count; i++) {
        loads[i - run->layout.first_linear >= 3] += lanes->impulses[i] * lanes->impulses[i];
    }
    gr_lanes kept = gr_lanes_of(1.0f);
    for (int i = 0; i < 2; i++) {
        loads[i] = gr_lanes_sqrt(loads[i]);
        gr_lanes share = gr_lanes_max(lanes->strengths[i], gr_lanes_of(0.0f)) / (loads[i] + TINY);
        kept = gr_select(loads[i] > lanes->strengths[i], gr_lanes_min(kept, share), kept);
        lanes->strengths[i] -= pushing ? gr_lanes_of(0.0f) : loads[i];
    }
    for (uint32_t i = 0; i < run->layout.count; i++) {
        lanes->impulses[i] *= kept;
    }
    if (run->layout.driven) {
        joint_drive *drive = drive_of(run, lanes);
        for (uint32_t i = 0; i < GR_MAX_FREE_ROWS; i++) {
            drive->springs[i] *= kept;
            drive->motors[i] *= kept;
        }
        drive->limits[0].impulse *= kept;
        drive->limits[1].impulse *= kept;
    }
}

static void solve_and_apply(const joint_pass *run, joint_batch *lanes, motion *now, gr_lanes *speeds,
                            bool pushing) {
    solve_rows(run, lanes, speeds, pushing);
    if (gr_lane_bits(gr_lanes_min(lanes->strengths[0], lanes->strengths[1]) < FLT_MAX)) {
        limit_to_strength(run, lanes, pushing);
    }
    apply_impulses(run, lanes, now);
}

GR_INLINE motion scale_motion(const motion *speeds, float time) {
    gr_lanes t = gr_lanes_of(time);
    return (motion){gr_wscale(speeds->velocity_a, t), gr_wscale(speeds->spin_a, t),
                    gr_wscale(speeds->velocity_b, t), gr_wscale(speeds->spin_b, t)};
}

static void spread_lanes(float *to, const void *from, size_t stride, size_t size, uint32_t count) {
    uint32_t indices[GR_LANES];
    for (uint32_t i = 0; i < GR_LANES; i++) {
        indices[i] = GR_MIN(i, count - 1);
    }
    for (size_t done = 0; done < size; done += 4 * sizeof(float)) {
        *(gr_lanes4 *)(to + done / sizeof(float) * GR_LANES) =
            shared_gather((const char *)from + done, stride, indices);
    }
}

// Turns what was filled in for the two sides into the world.
static void orient_sides(joint_batch *lanes) {
    for (int i = 0; i < 2; i++) {
        joint_side *side = &lanes->sides[i];
        gr_lanes3x3 axes = gr_wmatrix_from_quat(side->given.principal);
        gr_lanes3 scale = side->given.inverse_root_inertia;
        side->axes =
            (gr_lanes3x3){gr_wscale(axes.x, scale.x), gr_wscale(axes.y, scale.y), gr_wscale(axes.z, scale.z)};
        side->arm = gr_wrotate(side->rotation, side->arm);
        lanes->frames[i] = renormalized(gr_wquat_mul(side->rotation, lanes->frames[i]));
        side->turn = gr_lanes3_of(gr_splat(0.0f));
        side->rotation = (gr_lanes4){side->turn, gr_lanes_of(1.0f)};
    }
}

// The rows are first set a substep back, for their drift. Other constraints have begun to warm start the
// solver bodies, so it takes the velocities from before that.
static void warm_start_batch(const joint_pass *run, joint_batch *lanes) {
    motion now;
    gr_lanes speeds[GR_JOINT_ROWS];
    orient_sides(lanes);
    load_joint_motion(&run->solver->coasting.items->velocity, sizeof(gr_coasting), lanes, &now);
    motion travel = scale_motion(&now, -run->substep);
    set_rows(run, lanes, &travel);
    turn_rows(run, lanes, &(motion){0}, &now, speeds);
    lanes->applied = lanes->pending = (wrench){0};
    load_joint_motion(&run->solver->solver_bodies.items->velocity, sizeof(gr_solver_body), lanes, &now);
    apply_impulses(run, lanes, &now);
}

// The substep began with the last one's change in velocity, which was along the rows as they were.
static void push_joint_batch(const joint_pass *run, joint_batch *lanes) {
    motion now;
    gr_lanes speeds[GR_JOINT_ROWS];
    load_joint_motion(&run->solver->solver_bodies.items->velocity, sizeof(gr_solver_body), lanes, &now);
    apply_wrench(lanes, &lanes->pending, &run->layout, &now);
    measure_speeds(run, lanes, &now, speeds);
    solve_and_apply(run, lanes, &now, speeds, true);
}

static void relax_joint_batch(const joint_pass *run, joint_batch *lanes) {
    motion now;
    motion travel;
    load_joint_motion(&run->solver->solver_bodies.items->velocity, sizeof(gr_solver_body), lanes, &now);
    load_joint_motion(&run->solver->solver_bodies.items->shift, sizeof(gr_solver_body), lanes, &travel);
    if (!run->layout.moves[0]) {
        travel.velocity_a = gr_wscale(now.velocity_a, gr_lanes_of(run->elapsed));
        travel.spin_a = gr_wscale(now.spin_a, gr_lanes_of(run->elapsed));
    } else if (!run->layout.moves[1]) {
        travel.velocity_b = gr_wscale(now.velocity_b, gr_lanes_of(run->elapsed));
        travel.spin_b = gr_wscale(now.spin_b, gr_lanes_of(run->elapsed));
    }
    gr_lanes speeds[GR_JOINT_ROWS];
    gr_lanes3x3 old_frame;
    if (run->layout.locked > 3) {
        old_frame = lanes->frame;
    }
    turn_rows(run, lanes, &travel, &now, speeds);
    if (run->layout.locked > 3) {
        carry_impulses(run, lanes, &old_frame);
    }
    renew_wrench(run, lanes, &lanes->pending);
    solve_and_apply(run, lanes, &now, speeds, false);
}

static void for_each_joint_batch(const gr_physics *physics, gr_range blocks, float elapsed,
                                 void (*function)(const joint_pass *run, joint_batch *lanes)) {
    const gr_body_joints *joints = gr_joints_of(physics);
    float substep = physics->solver->substep;
    for (uint32_t i = blocks.begin; i < blocks.end; i++) {
        const gr_joint_block *block = &joints->blocks.items[i];
        joint_pass run = {layout_of(block->variant), physics->solver, substep, 1.0f / substep, elapsed};
        gr_lanes *vectors = (gr_lanes *)joints->batches.items + block->offset;
        for (uint32_t done = 0; done < block->count;
             done += GR_LANES, vectors += joint_vectors(&run.layout)) {
            if (physics->solver->row_bytes > GR_CORE_CACHE_BYTES && done + GR_LANES < block->count) {
                size_t skipped = run.layout.framed              ? 0
                                 : function == push_joint_batch ? offsetof(joint_batch, slots)
                                 : run.layout.count == 3        ? offsetof(joint_batch, sides)
                                                                : 0;
                size_t size = joint_vectors(&run.layout) * sizeof *vectors;
                for (size_t offset = skipped; offset < size; offset += GR_CACHE_LINE) {
                    __builtin_prefetch((const char *)vectors + size + offset, 1, 2);
                }
            }
            function(&run, (joint_batch *)vectors);
        }
    }
}

static void warm_start_joints(const gr_physics *physics, uint32_t variant, float *batch) {
    float substep = physics->solver->substep;
    warm_start_batch(&(joint_pass){layout_of(variant), physics->solver, substep, 1.0f / substep, 0.0f},
                     (joint_batch *)batch);
}

static void push_joints(const gr_physics *physics, gr_range blocks) {
    for_each_joint_batch(physics, blocks, 0.0f, push_joint_batch);
}

static void relax_joints(const gr_physics *physics, gr_range blocks, float elapsed) {
    for_each_joint_batch(physics, blocks, elapsed, relax_joint_batch);
}

#define GR_JOINT_KERNEL \
    { GR_LANES, spread_lanes, warm_start_joints, push_joints, relax_joints }
