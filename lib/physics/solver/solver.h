// Moves the awake bodies through one step.
//
// The method is the soft step of Erin Catto's Solver2D (2024): small substeps (Macklin et al., 2019), each
// with one pass that pushes overlaps apart through a damped spring, and one that takes that push's velocity
// away again. Friction acts at the centre of a contact, with a torque about its normal. Three things make it
// cheap:
//
// - Jacobians are fixed for the step, so a separation is linear in how far the bodies have moved.
// - Spins are scaled by the root of the inertia. One vector then serves a row both to measure a spin and to
//   change it, which halves what a row stores.
// - Only the first substep is warm started from the contacts. The impulses that a substep ends with sum to
//   the change in velocity that it made, so the next one starts by making that change again, body by body.
#pragma once

#include "physics/state.h"

// A body's velocity, and how far it has gone in this step. Angular parts are about its principal axes,
// divided by its inverse root inertia. The fourth floats are zero. Every zone reads a kinematic body's at
// its own pace, so `shift` and `turn` stay zero there, and a reader multiplies the velocity by the time.
typedef struct gr_solver_body {
    gr_float4 velocity, spin, shift, turn;
} gr_solver_body;

// What gravity, forces and damping do to a body's velocity in each substep.
typedef struct gr_coasting {
    gr_float4 velocity_gain, spin_gain; // their fourth floats are the shares that damping leaves
    gr_float4 velocity, spin;           // as this substep began, before any contact
} gr_coasting;

// The way that a body has gone in this step.
typedef struct gr_travel {
    _Alignas(64) gr_vec3 shift;
    float swing; // how far its turn can have moved its surface
    gr_vec3 start_center;
    float thinnest, reach;
    gr_quat start_rotation;
    float kept; // the share of its way that a jointed body was left
} gr_travel;

// Where a body must end the step, because of an impact.
typedef struct gr_stop {
    uint32_t body, obstacle;
    gr_vec3 center;
    gr_quat rotation;
    float share; // of its way, if it is only cut short
    bool driven, jammed;
    gr_vec3 toward; // the line along which it is jammed, or zero for every way
} gr_stop;

// Contacts are solved side by side with others of their kind. The low bits count the points, less one.
enum {
    GR_KIND_POINTS = 3,
    GR_KIND_ANCHORED = 4, // A is not dynamic
    GR_KIND_EXTENDED = 8, // it bounces, resists rolling, or is watched for events
    GR_KINDS = 16,
};

// Contacts of one kind that share no dynamic body.
typedef struct gr_block {
    uint32_t first, count; // in the solver's `order`
    uint32_t kind;
    uint32_t offset; // of its rows, in vectors
} gr_block;

// Overlaps come apart no faster than this, in m/s.
#define GR_MAX_PUSH_SPEED 3.0f

// The most that a body's `lean` can be, in radians.
#define GR_MAX_LEAN 0.005f

typedef struct gr_softness {
    float bias_rate, mass_scale, impulse_scale;
} gr_softness;

// The passes over blocks, compiled for one SIMD width.
typedef struct gr_kernel {
    uint32_t lanes;
    uint32_t (*batch_vectors)(uint32_t kind); // the room that one contact in each lane takes
    void (*prepare)(gr_physics *physics, gr_range blocks);
    void (*push)(gr_physics *physics, gr_range blocks);
    void (*relax)(gr_physics *physics, gr_range blocks, float elapsed);
    void (*store)(gr_physics *physics, gr_range blocks);
    void (*bounce)(gr_physics *physics, gr_range blocks);
} gr_kernel;

// Those that this build lacks have no lanes.
extern const gr_kernel gr_kernel_128, gr_kernel_avx2, gr_kernel_avx512;

// The last colour takes the contacts that fit no other, and runs them one at a time.
enum { GR_COLORS = 65 };

// A place in the solver's `order`, `blocks` and `rows`, or an amount of each.
typedef struct gr_room {
    uint32_t contacts, blocks;
    size_t vectors;
} gr_room;

// What the solver has to do in a zone.
typedef struct gr_zone_plan {
    _Alignas(64) gr_room start;
    gr_room size;
    uint32_t held_end; // in `held_slots`
    bool bounces;
    uint64_t colors; // those in use, but for the last
    uint32_t buckets[GR_COLORS][GR_KINDS];
} gr_zone_plan;

// Rows up to these sizes can be expected to stay in a core's own cache, and in the one that cores share.
enum { GR_CORE_CACHE_BYTES = 512 << 10, GR_SHARED_CACHE_BYTES = 4 << 20 };

typedef struct gr_cache_line {
    _Alignas(64) float floats[16];
} gr_cache_line;

typedef struct gr_solver {
    const gr_kernel *kernel;
    uint32_t processor_lanes; // the widest SIMD that it has and the host allows
    float substep;
    gr_softness softness[2]; // between dynamic bodies, and anchored
    gr_softness joint_softness;

    // For each slot.
    GR_ARRAY(gr_solver_body) solver_bodies;
    GR_ARRAY(gr_coasting) coasting;
    GR_ARRAY(uint8_t) flags, held;
    gr_indices held_slots;
    GR_ARRAY(gr_float4) leans;
    GR_ARRAY(gr_travel) travels;
    GR_ARRAY(gr_quat) rotations;     // of a jointed body, in this step
    GR_ARRAY(uint64_t) colors_taken; // for insides, and then again for seams

    GR_ARRAY(gr_zone_plan) plans;
    gr_indices order;
    GR_ARRAY(gr_block) blocks;
    GR_ARRAY(gr_cache_line) rows;
    size_t row_bytes;    // with those of constraints
    uint32_t first_zone; // those before it are finished, so the room of their rows is free again
    bool bounces;

    GR_ARRAY(gr_parallel_for) stages;

    // See continuous/moving_impacts.c.
    gr_indices searchers;
    GR_ARRAY(gr_stop) stops;
} gr_solver;

// What became of a body in a step.
enum {
    GR_LEFT_ITS_BOX = 1,
    GR_READY_TO_SLEEP = 2,
    GR_JOINTED = 4,
    GR_GUIDED = 8, // a joint to a body that is not dynamic fixes its axis, and takes its gyroscopic torque
    GR_OVERFLOWED = 16,
    GR_FAST = 32,     // for its thinnest part
    GR_SEARCHES = 64, // its path leaves the box that its pairs were found with
    GR_DRIVEN = 128,  // a kinematic body carries it, or carries what carries it
};

gr_solver *gr_create_solver(const gr_physics_def *def);
void gr_destroy_solver(const gr_allocator *allocator, gr_solver *solver);

// Orders the contacts of `reports` and the constraints, and makes room for them. False if memory ran out.
bool gr_plan_solver(gr_physics *physics);

// Then solves them, and moves the awake bodies.
void gr_solve(gr_physics *physics);

// coloring.c: colours all contacts and makes room for their rows; then sorts one zone's into blocks.
bool gr_color_contacts(gr_physics *physics);
void gr_make_blocks(gr_physics *physics, uint32_t zone);

static inline uint8_t gr_contact_kind(const gr_contact *contact, bool anchored, bool reports) {
    bool extended = reports || contact->restitution > 0.0f || contact->rolling > 0.0f;
    return (uint8_t)((contact->point_count - 1) | (anchored ? GR_KIND_ANCHORED : 0) |
                     (extended ? GR_KIND_EXTENDED : 0));
}

// bracing.c: these last for the rest of the step. The second gives a body at least this moment about any
// axis.
void gr_brace_pressed_bodies(gr_physics *physics);
void gr_raise_inertia(gr_body *body, float moment);

// integrate.c and finish.c: the passes over slots.
gr_range_function gr_begin_bodies, gr_finish_bodies;

// Only the bodies that a contact or a constraint holds go through the substeps. The second moves the others,
// and lists those in `held_slots`, from the first of its slots to the place that it returns.
void gr_mark_held_bodies(const gr_physics *physics);
uint32_t gr_release_free_bodies(const gr_physics *physics, gr_range slots);
void gr_advance_bodies(const gr_solver *solver, gr_range held);
void gr_restart_bodies(const gr_solver *solver, gr_range held);
