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
// the
//   change in velocity that it made, so the next one starts by making that change again, body by body.
#pragma once

#include "physics/state.h"

// A body's velocity, and how far it has gone in this step. All zero unless it is awake. Angular parts are
// about its principal axes, divided by its agility. The fourth floats are zero.
typedef struct gr_mover {
    gr_vec4 velocity, spin, shift, turn;
} gr_mover;

// What a body's velocity does by itself in each substep.
typedef struct gr_coasting {
    gr_vec4 velocity_gain, spin_gain;
    float velocity_kept, spin_kept; // by damping
    gr_vec4 velocity, spin;         // as this substep began, before any contact
} gr_coasting;

// Contacts are solved side by side with others of their kind. The low bits count the points, less one.
enum {
    GR_KIND_POINTS = 3,
    GR_KIND_ANCHORED = 4, // A is not dynamic
    GR_KIND_LIVELY = 8,   // it bounces, resists rolling, or is watched for events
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

typedef struct gr_softness {
    float bias_rate, mass_scale, impulse_scale;
} gr_softness;

// The passes over blocks, compiled for one SIMD width. Their context is the gr_physics.
typedef struct gr_kernel {
    uint32_t lanes;
    uint32_t (*batch_vectors)(uint32_t kind); // the room that one contact in each lane takes
    gr_range_function *prepare, *push, *relax, *finish, *bounce;
} gr_kernel;

// Those that this build lacks have no lanes.
extern const gr_kernel gr_kernel_scalar, gr_kernel_128, gr_kernel_avx2, gr_kernel_avx512;

// The last colour takes the contacts that fit no other, and runs them one at a time.
enum { GR_COLORS = 65 };

typedef struct gr_buckets {
    uint32_t sizes[GR_COLORS][GR_KINDS];
} gr_buckets;

typedef struct gr_cache_line {
    _Alignas(64) float floats[16];
} gr_cache_line;

typedef struct gr_solver {
    const gr_kernel *kernel;
    float substep;
    gr_softness softness[2]; // between dynamic bodies, and anchored

    // For each body.
    GR_ARRAY(gr_mover) movers;
    GR_ARRAY(uint64_t) colors_taken;

    GR_ARRAY(struct gr_colored_contact) colored;
    GR_ARRAY(gr_buckets) buckets; // for each region
    gr_indices order;
    GR_ARRAY(gr_block) blocks;
    gr_stage colors[GR_COLORS]; // ranges of blocks, with no function
    uint32_t color_count;
    bool bounces;
    GR_ARRAY(gr_cache_line) rows;

    GR_ARRAY(struct gr_support_group) support_groups; // those that stand on no dynamic body come first
    GR_ARRAY(gr_cache_line) support_rows;
    uint32_t independent_count;

    // For each of body_list.
    GR_ARRAY(gr_coasting) coasting;
    GR_ARRAY(uint8_t) outcomes;

    GR_ARRAY(gr_stage) stages;
} gr_solver;

typedef struct gr_colored_contact {
    uint32_t contact;
    uint8_t region, color, kind;
} gr_colored_contact;

// What became of a body in a step.
enum { GR_LEFT_ITS_BOX = 1, GR_READY_TO_SLEEP = 2 };

gr_solver *gr_create_solver(const gr_physics_def *def);
void gr_destroy_solver(const gr_allocator *allocator, gr_solver *solver);
bool gr_solver_reserve_bodies(const gr_allocator *allocator, gr_solver *solver, uint32_t count);

// Solves the contacts of `reports` and moves the bodies of `body_list`. If memory runs out, nothing has
// moved.
bool gr_solve(gr_physics *physics);

// coloring.c: sorts the contacts into blocks and colours.
bool gr_color_contacts(gr_physics *physics);

static inline uint8_t gr_contact_kind(const gr_contact *contact, bool anchored, bool reports) {
    bool lively = reports || contact->restitution > 0.0f || contact->rolling > 0.0f;
    return (uint8_t)((contact->point_count - 1) | (anchored ? GR_KIND_ANCHORED : 0) |
                     (lively ? GR_KIND_LIVELY : 0));
}

// integrate.c: the passes over `body_list`.
gr_range_function gr_begin_bodies, gr_advance_bodies, gr_restart_bodies, gr_finish_bodies;
