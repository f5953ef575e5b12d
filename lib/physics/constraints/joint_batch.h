// A batch of joints, one to a lane. Define GR_LANES before including this. All its members are vectors, so
// lane i of a wide batch is word for word a batch of one lane.
#pragma once

#include "physics/constraints/joints.h"

#include "base/lanes.h"

// One of the two bodies. It is filled in with its arm in its own space and its rotation in the world, and
// the kernel takes it from there.
typedef struct joint_side {
    union {
        struct {
            gr_lanes4 principal;
            gr_lanes3 inverse_root_inertia;
        } given;
        gr_lanes3x3 axes; // the principal ones, times the inverse root inertia
    };
    gr_lanes3 arm;      // from the centre to the anchor, as the step began
    gr_lanes3 turn;     // the solver body's, when `rotation` was last brought up to date
    gr_lanes4 rotation; // since the step began
} joint_side;

// A force on B, and the torques on each body in its solver body's units. A gets the opposite of both.
typedef struct wrench {
    gr_lanes3 force, torque_a, torque_b;
} wrench;

// A linear row's direction is an axis of the world, or of the batch's `frame` if the layout is `framed`.
typedef struct joint_row {
    gr_lanes3 turn_a, turn_b;
    gr_lanes error; // in a free row, how far its spring is stretched
    gr_lanes drift; // the speed that the row gains in half a substep, just by the bodies' turning
} joint_row;

// The bounds on an angle or a distance. In the terms of the free rows, `direction` is how it grows.
typedef struct joint_limit {
    gr_lanes lower, upper, impulse;
    gr_lanes position, direction[GR_MAX_FREE_ROWS];
} joint_limit;

// Only a driven variant has this.
typedef struct joint_drive {
    gr_lanes speed, max_impulse;                      // of the motor
    gr_lanes stiffness, damping, rate, damping_ratio; // of the spring; its rate is in rad/s
    gr_lanes target, target_sine, target_cosine;      // a ball's as a quaternion about X too
    gr_lanes whole_turn;                              // 2 pi if turns are counted, or else 0
    gr_lanes springs[GR_MAX_FREE_ROWS], motors[GR_MAX_FREE_ROWS];
    joint_limit limits[2];
    gr_lanes couplings[GR_MAX_FREE_ROWS][GR_JOINT_ROWS]; // the free rows of K, which the kernel makes
} joint_drive;

// From `frames` to `impulses` it is filled in from the joints, and the kernel makes the rest. A plain ball
// joint has no use for what comes before `sides`, nor a push for what comes before `slots`.
typedef struct joint_batch {
    gr_lanes3x3 frame;   // Y, Z and X of A's frame; the first is a distance joint's direction
    gr_lanes4 frames[2]; // the anchors', as the step began; filled in as the arms are
    joint_side sides[2];
    gr_lanes3 offset; // from A's centre to B's
    uint32_t slots[2][GR_LANES];
    gr_lanes inverse_masses[2];
    gr_lanes strengths[2]; // the linear and angular impulse that it can still take in this step
    gr_lanes length;       // of a rod
    gr_lanes mass_scale;   // of its soft rows
    gr_lanes impulses[GR_JOINT_ROWS];

    wrench applied;   // what the solver bodies have of the impulses
    wrench pending;   // what they lack of them, since the rows last turned
    joint_row rows[]; // and then the factors, and any drive
} joint_batch;

// Which rows a variant has. Those from `first_linear` are linear, up to three of them.
typedef struct joint_layout {
    uint32_t type, count, locked, first_linear;
    bool driven, framed, moves[2];
} joint_layout;

static inline joint_layout layout_of(uint32_t variant) {
    static const uint8_t locked_rows[] = {[GR_CONSTRAINT_BALL] = 3,
                                          [GR_CONSTRAINT_HINGE] = 5,
                                          [GR_CONSTRAINT_SLIDER] = 5,
                                          [GR_CONSTRAINT_FIXED] = 6,
                                          [GR_CONSTRAINT_DISTANCE] = 1};
    uint32_t type = variant & GR_JOINT_TYPE;
    bool driven = variant & GR_JOINT_DRIVEN;
    return (joint_layout){.type = type,
                          .count = type == GR_CONSTRAINT_DISTANCE ? 1
                                   : driven                       ? GR_JOINT_ROWS
                                                                  : locked_rows[type],
                          .locked = type == GR_CONSTRAINT_DISTANCE ? !driven : locked_rows[type],
                          .first_linear = type == GR_CONSTRAINT_SLIDER ? 3 : 0,
                          .driven = driven,
                          .framed = type == GR_CONSTRAINT_SLIDER || type == GR_CONSTRAINT_DISTANCE,
                          .moves = {variant & GR_JOINT_A_MOVES, variant & GR_JOINT_B_MOVES}};
}

// Where row i of the factors of K = L D L' begins; it ends at the diagonal. Under a locked row they are L, on
// its own diagonal 1 / D, and among the free rows the Schur complement: their response while the locked rows
// hold.
static inline uint32_t first_factor(uint32_t row) { return row * (row + 1) / 2; }

static inline size_t drive_offset(const joint_layout *layout) {
    return sizeof(joint_batch) + layout->count * sizeof(joint_row) +
           first_factor(layout->count) * sizeof(gr_lanes);
}

static inline uint32_t joint_vectors(const joint_layout *layout) {
    return (uint32_t)((drive_offset(layout) + (layout->driven ? sizeof(joint_drive) : 0)) / sizeof(gr_lanes));
}

// One joint's lane, for code that is not in lanes itself. Its floats lie `stride` apart.
typedef struct joint_lane {
    float *first;
    size_t stride;
    uint32_t copies;
} joint_lane;

static inline joint_lane lane_of(const gr_body_joints *joints, const gr_awake_joint *joint) {
    return (joint_lane){(float *)joints->batches.items + joint->lane, joints->kernel->lanes, joint->copies};
}

// `offset` is that of a member in a batch of one lane.
static inline float *lane_word(joint_lane lane, size_t offset) {
    return lane.first + offset / sizeof(float) * lane.stride;
}
