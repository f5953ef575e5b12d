// Part of joint_kernel.h: turns a batch's rows with its bodies, and factorises their response.
#pragma once

#include "physics/constraints/joint_batch.h"
#include "physics/solver/rows.h"

// The diagonal of K is raised by this share, which is more than rounding can take from a pivot.
#define REGULARIZATION 2e-6f

// The series for a rotation holds up to this angle, in radians.
#define MAX_SUBSTEP_TURN 3.0f

// What the batches of a block have in common.
typedef struct joint_pass {
    joint_layout layout;
    const gr_solver *solver;
    float substep, rate, elapsed;
} joint_pass;

GR_INLINE gr_lanes *factors_of(const joint_pass *run, joint_batch *lanes, uint32_t index) {
    return (gr_lanes *)&lanes->rows[run->layout.count] + first_factor(index);
}

GR_INLINE joint_drive *drive_of(const joint_pass *run, joint_batch *lanes) {
    return (joint_drive *)factors_of(run, lanes, run->layout.count);
}

GR_INLINE uint32_t limit_count(const joint_pass *run) {
    return run->layout.type == GR_CONSTRAINT_BALL ? 2 : 1;
}

// The rotation about a vector by its length, from five terms of each series.
GR_INLINE gr_lanes4 rotation_about(gr_lanes3 turn) {
    gr_lanes s = gr_lanes_min(gr_wdot(turn, turn), gr_lanes_of(MAX_SUBSTEP_TURN * MAX_SUBSTEP_TURN));
    gr_lanes sine =
        0.5f - s * (1.0f / 48.0f - s * (1.0f / 3840.0f - s * (1.0f / 645120.0f - s * (1.0f / 185794560.0f))));
    gr_lanes cosine =
        1.0f - s * (1.0f / 8.0f - s * (1.0f / 384.0f - s * (1.0f / 46080.0f - s * (1.0f / 10321920.0f))));
    return (gr_lanes4){gr_wscale(turn, sine), cosine};
}

// The angle of a quaternion whose vector part has this signed length, for w >= 0: four times an arctangent,
// by Abramowitz and Stegun's 4.4.49.
static gr_lanes angle_of(gr_lanes sine, gr_lanes w) {
    static const float terms[] = {-0.0161657367f, 0.0429096138f, -0.0752896400f, 0.1065626393f,
                                  -0.1420889944f, 0.1999355085f, -0.3333314528f, 1.0f};
    gr_lanes t = sine / (gr_lanes_sqrt(sine * sine + w * w) + w + TINY);
    gr_lanes sum = gr_lanes_of(0.0028662257f);
    for (size_t i = 0; i < GR_COUNT(terms); i++) {
        sum = sum * (t * t) + terms[i];
    }
    return 4.0f * t * sum;
}

GR_INLINE gr_lanes4 with_positive_w(gr_lanes4 q) {
    gr_lanes sign = gr_select(q.w < 0.0f, gr_lanes_of(-1.0f), gr_lanes_of(1.0f));
    return (gr_lanes4){gr_wscale(q.v, sign), q.w * sign};
}

GR_INLINE gr_lanes4 renormalized(gr_lanes4 q) {
    gr_lanes scale = 1.0f / gr_lanes_sqrt(gr_wdot(q.v, q.v) + q.w * q.w);
    return (gr_lanes4){gr_wscale(q.v, scale), q.w * scale};
}

// Where the joint's two halves now are.
typedef struct joint_pose {
    gr_lanes3 arms[2];
    gr_lanes3 gap; // from A's anchor to B's
} joint_pose;

// `travel` has the bodies' shifts and turns where a motion has speeds.
static void follow_bodies(joint_batch *lanes, const motion *travel, joint_pose *pose) {
    for (int i = 0; i < 2; i++) {
        joint_side *side = &lanes->sides[i];
        gr_lanes3 turn = i ? travel->spin_b : travel->spin_a;
        side->rotation = renormalized(
            gr_wquat_mul(rotation_about(gr_wapply(&side->axes, gr_wsub(turn, side->turn))), side->rotation));
        side->turn = turn;
        pose->arms[i] = gr_wrotate(side->rotation, side->arm);
    }
    gr_lanes3 offset = gr_wadd(lanes->offset, gr_wsub(travel->velocity_b, travel->velocity_a));
    pose->gap = gr_wadd(offset, gr_wsub(pose->arms[1], pose->arms[0]));
}

GR_INLINE void set_joint_row(const joint_batch *lanes, joint_row *each, gr_lanes3 torque_a,
                             gr_lanes3 torque_b) {
    each->turn_a = gr_wapply_transposed(&lanes->sides[0].axes, torque_a);
    each->turn_b = gr_wapply_transposed(&lanes->sides[1].axes, torque_b);
}

// Adds a share of the gap, but never much against the arm's own length: a hub would swing the gap round with
// it.
GR_INLINE gr_lanes3 stretch_arm(gr_lanes3 arm, gr_lanes3 gap, gr_lanes share) {
    gr_lanes most = 0.25f * gr_wdot(arm, arm) / (gr_wdot(gap, gap) + TINY);
    return gr_wadd_scaled(arm, gap, share * gr_lanes_min(most, gr_lanes_of(1.0f)));
}

static void set_linear_rows(const joint_pass *run, joint_batch *lanes, const joint_pose *pose) {
    const joint_layout *layout = &run->layout;
    gr_lanes zero = {0.0f};
    gr_lanes one = gr_lanes_of(1.0f);
    gr_lanes3 directions[3] = {{one, zero, zero}, {zero, one, zero}, {zero, zero, one}};
    // Where the anchors have parted, both bodies take the force at one point, or it would make a couple that
    // speeds up a spinning joint. The point is nearer to the heavier body's anchor.
    gr_lanes share = lanes->inverse_masses[0] / (lanes->inverse_masses[0] + lanes->inverse_masses[1]);
    gr_lanes3 arm_a = stretch_arm(pose->arms[0], pose->gap, share);
    gr_lanes3 arm_b = stretch_arm(pose->arms[1], pose->gap, share - 1.0f);
    if (layout->type == GR_CONSTRAINT_SLIDER) {
        memcpy(directions, &lanes->frame, sizeof directions);
        arm_a = gr_wadd(pose->arms[0], pose->gap);
        arm_b = pose->arms[1];
    } else if (layout->type == GR_CONSTRAINT_DISTANCE) {
        gr_lanes length = gr_lanes_sqrt(gr_wdot(pose->gap, pose->gap));
        directions[0] =
            gr_wselect(length > 1e-6f, gr_wscale(pose->gap, 1.0f / (length + TINY)), lanes->frame.z);
        lanes->frame.x = directions[0];
    }
    for (uint32_t i = 0; i < GR_MIN(3, layout->count - layout->first_linear); i++) {
        joint_row *each = &lanes->rows[layout->first_linear + i];
        set_joint_row(lanes, each, gr_wcross(arm_a, directions[i]), gr_wcross(arm_b, directions[i]));
        each->error = gr_wdot(pose->gap, directions[i]) - lanes->length;
    }
}

// The error of a hinge is how B's X axis leans, and that of a weld twice the vector of their quaternion.
static void set_angular_rows(const joint_pass *run, joint_batch *lanes, gr_lanes4 turn) {
    const joint_layout *layout = &run->layout;
    const gr_lanes3 axes[3] = {lanes->frame.x, lanes->frame.y, lanes->frame.z};
    gr_lanes errors[3] = {2.0f * turn.v.y, 2.0f * turn.v.z, 2.0f * turn.v.x};
    if (layout->type == GR_CONSTRAINT_HINGE) {
        gr_lanes3 lean = gr_wmatrix_from_quat(turn).x;
        errors[0] = -lean.z;
        errors[1] = lean.y;
    }
    uint32_t first = 3 - layout->first_linear;
    for (uint32_t i = 0; i < 3 && first + i < layout->count; i++) {
        set_joint_row(lanes, &lanes->rows[first + i], axes[i], axes[i]);
        lanes->rows[first + i].error = errors[i];
    }
}

// B's turn against A is a twist about X and then a swing of that axis. The spring winds by the whole turn.
static void measure_ball(joint_batch *lanes, joint_drive *drive, gr_lanes4 turn) {
    gr_lanes3 lean = gr_wmatrix_from_quat(turn).x;
    joint_limit *twist = &drive->limits[0];
    gr_lanes spread = 1.0f / gr_lanes_max(1.0f + lean.x, gr_lanes_of(0.01f));
    twist->position = angle_of(turn.v.x, turn.w);
    twist->direction[0] = lean.y * spread;
    twist->direction[1] = lean.z * spread;
    twist->direction[2] = gr_lanes_of(1.0f);

    joint_limit *swing = &drive->limits[1];
    gr_lanes scale = 1.0f / (gr_lanes_sqrt(lean.y * lean.y + lean.z * lean.z) + TINY);
    swing->position = angle_of(gr_lanes_sqrt(turn.v.y * turn.v.y + turn.v.z * turn.v.z),
                               gr_lanes_sqrt(turn.v.x * turn.v.x + turn.w * turn.w));
    swing->direction[0] = -lean.z * scale;
    swing->direction[1] = lean.y * scale;
    swing->direction[2] = gr_lanes_of(0.0f);

    gr_lanes4 undo = {.v.x = -drive->target_sine, .w = drive->target_cosine};
    gr_lanes4 wound = with_positive_w(gr_wquat_mul(turn, undo));
    gr_lanes sine = gr_lanes_sqrt(gr_wdot(wound.v, wound.v));
    gr_lanes3 error = gr_wscale(wound.v, angle_of(sine, wound.w) / (sine + TINY));
    lanes->rows[3].error = error.y;
    lanes->rows[4].error = error.z;
    lanes->rows[5].error = error.x;
}

static void measure_drive(const joint_pass *run, joint_batch *lanes, gr_lanes4 turn) {
    joint_drive *drive = drive_of(run, lanes);
    if (run->layout.type == GR_CONSTRAINT_BALL) {
        measure_ball(lanes, drive, turn);
        return;
    }
    joint_row *last = &lanes->rows[run->layout.count - 1];
    joint_limit *limit = &drive->limits[0];
    gr_lanes position = last->error;
    if (run->layout.type == GR_CONSTRAINT_HINGE) {
        const float rounder = 12582912.0f; // a float this large has no fraction
        position = angle_of(turn.v.x, turn.w);
        position += drive->whole_turn * ((limit->position - position) * (0.5f / GR_PI) + rounder - rounder);
    }
    limit->position = position;
    limit->direction[0] = gr_lanes_of(1.0f);
    last->error = position - drive->target;
}

static void set_rows(const joint_pass *run, joint_batch *lanes, const motion *travel) {
    joint_pose pose;
    follow_bodies(lanes, travel, &pose);
    if (run->layout.count != 3) {
        gr_lanes4 anchors[2];
        for (int i = 0; i < 2; i++) {
            anchors[i] = gr_wquat_mul(lanes->sides[i].rotation, lanes->frames[i]);
        }
        gr_lanes3x3 axes = gr_wmatrix_from_quat(anchors[0]);
        lanes->frame = (gr_lanes3x3){axes.y, axes.z, axes.x};
        gr_lanes4 to_a = {anchors[0].v, -anchors[0].w};
        gr_lanes4 turn = with_positive_w(gr_wquat_mul(to_a, anchors[1]));
        set_angular_rows(run, lanes, turn);
        set_linear_rows(run, lanes, &pose);
        if (run->layout.driven) {
            measure_drive(run, lanes, turn);
        }
    } else {
        set_linear_rows(run, lanes, &pose);
    }
}

// K = J M^-1 J', eliminated as far as the locked rows go. The linear rows' directions are orthonormal.
static void factorize(const joint_pass *run, joint_batch *lanes) {
    const joint_layout *layout = &run->layout;
    joint_row *rows = lanes->rows;
    gr_lanes inverse_mass = lanes->inverse_masses[0] + lanes->inverse_masses[1];
    for (uint32_t i = 0; i < layout->count; i++) {
        gr_lanes scaled[GR_JOINT_ROWS]; // L times D
        for (uint32_t j = 0; j <= i; j++) {
            gr_lanes k = layout->moves[0] ? gr_wdot(rows[i].turn_a, rows[j].turn_a) : gr_lanes_of(0.0f);
            k += layout->moves[1] ? gr_wdot(rows[i].turn_b, rows[j].turn_b) : gr_lanes_of(0.0f);
            if (j == i) {
                k = (i - layout->first_linear < 3 ? k + inverse_mass : k) * (1.0f + REGULARIZATION);
            }
            if (i >= layout->locked) {
                drive_of(run, lanes)->couplings[i - layout->locked][j] = k;
            }
            for (uint32_t m = 0; m < GR_MIN(j, layout->locked); m++) {
                k -= scaled[m] * factors_of(run, lanes, j)[m];
            }
            scaled[j] = k;
            if (j >= layout->locked) {
                factors_of(run, lanes, i)[j] = k;
            } else {
                factors_of(run, lanes, i)[j] = j == i ? 1.0f / k : k * factors_of(run, lanes, j)[j];
            }
        }
    }
}

// The free rows' impulses are sums over the spring, the motor and the limits, whose directions have changed.
static void total_drive(const joint_pass *run, joint_batch *lanes) {
    const joint_drive *drive = drive_of(run, lanes);
    for (uint32_t i = 0; i < run->layout.count - run->layout.locked; i++) {
        gr_lanes total = drive->springs[i] + drive->motors[i];
        for (uint32_t j = 0; j < limit_count(run); j++) {
            total += drive->limits[j].impulse * drive->limits[j].direction[i];
        }
        lanes->impulses[run->layout.locked + i] = total;
    }
}

// The locked rows along A's frame have turned with it. Their impulses keep their direction in the world, as a
// weight on a spinning axle does.
static void carry_impulses(const joint_pass *run, joint_batch *lanes, const gr_lanes3x3 *old_frame) {
    for (uint32_t first = run->layout.first_linear ? 0 : 3; first < run->layout.locked; first += 3) {
        gr_lanes *impulses = &lanes->impulses[first];
        bool all = first + 3 <= run->layout.locked;
        gr_lanes3 old = {impulses[0], impulses[1], all ? impulses[2] : gr_lanes_of(0.0f)};
        gr_lanes3 carried = gr_wapply_transposed(&lanes->frame, gr_wapply(old_frame, old));
        impulses[0] = carried.x;
        impulses[1] = carried.y;
        impulses[2] = all ? carried.z : impulses[2];
    }
}
