// Joints between two bodies: the ball, hinge, slider, fixed and distance constraints of the public header.
#pragma once

#include "physics/constraints/constraints.h"
#include "physics/solver/solver.h"

// A joint has up to six rows. The first are locked, and the rest are free for its limits, motor and spring.
//
//     ball       3 linear, along the world's axes | 3 angular
//     hinge      3 linear, 2 angular              | 1 angular
//     slider     3 angular, 2 linear              | 1 linear
//     fixed      3 linear, 3 angular              |
//     distance   1 linear, from anchor to anchor, which is locked only in a rod
//
// Any three that are not along the world's axes are along Y, Z and X of A's frame, so X is the last to be
// freed.
enum { GR_JOINT_ROWS = 6, GR_MAX_FREE_ROWS = 3 };

// The forces and torques that a step ended with, which are the next step's first guess.
typedef struct gr_joint_loads {
    float rows[GR_JOINT_ROWS];
    float springs[GR_MAX_FREE_ROWS], motors[GR_MAX_FREE_ROWS]; // their shares of the free rows'
    float limits[2];                                           // along or about X, and of a ball's swing
} gr_joint_loads;

// Joints are solved side by side with others of their variant. The low bits are the type.
enum {
    GR_JOINT_TYPE = 7,
    GR_JOINT_DRIVEN = 8,   // it has a limit, a motor or a spring, and so its free rows are solved too
    GR_JOINT_A_MOVES = 16, // A is dynamic
    GR_JOINT_B_MOVES = 32,
    GR_JOINT_VARIANTS = 64,
};

typedef struct gr_body_joint {
    uint32_t bodies[2]; // A and B; GR_END for the world
    float masses[2];    // 0 for one that is not dynamic
    uint32_t generation;
    bool exists;
    bool broken;    // from the solver until the end of the step
    bool motorized; // it has a motor with a speed
    uint8_t variant;
    float position; // as the last step ended; a hinge's whole turns are counted from it
    gr_joint_loads loads;
    gr_constraint_def def;
} gr_body_joint;

// A joint in this step.
typedef struct gr_awake_joint {
    uint32_t index;
    uint32_t slots[2]; // 0 for a body that is not dynamic; the bodies themselves until slots are assigned
    float masses[2];
    uint32_t lane;  // where its first float lies in `batches`
    uint16_t key;   // its zone at first, and then its colour and variant
    uint8_t copies; // the lanes that it fills: the last of a block repeats in the spare ones
    uint8_t variant;
    bool direct; // see joint_direct.c
} gr_awake_joint;

// The share of its impulse that a joint yields in a substep, if it is solved directly.
#define GR_DIRECT_SOFTNESS 3e-4f

// An error closes no faster than this, in m/s or rad/s.
#define GR_MAX_CLOSING_SPEED 20.0f

// A joint that would reach back over more direct rows than this is left to the sweeps.
enum { GR_MAX_BAND = 48 };

// A locked row or a limit of a joint that is solved directly.
typedef struct gr_direct_row {
    uint32_t joint;        // in `by_zone`
    uint32_t index, parts; // the joint's rows that it is made of; a limit has all the free ones
    uint32_t limit;        // where its joint_limit lies in a batch of one lane, or 0
    uint32_t first;        // the first direct row that it may be coupled to
    uint32_t offset;       // of its factors, from that row's to its own
    uint32_t slots[2];     // 0 for a body that is not dynamic

    gr_vec3 direction, turns[2];
    float inverse_masses[2];
    float side;     // 1 if it is locked or at its lower limit, -1 at its upper one, and 0 if it is left out
    float softness; // the speed at which it yields, for each unit of impulse
    float change;
} gr_direct_row;

// Joints of one variant that share no dynamic body.
typedef struct gr_joint_block {
    uint32_t first, count; // in `order`
    uint32_t variant;
    uint32_t offset; // of its batches, in vectors
} gr_joint_block;

// The passes over blocks, compiled for one SIMD width.
typedef struct gr_joint_kernel {
    uint32_t lanes;
    // Puts `size` bytes, rounded up to four floats, from each of `count` structs into lanes. The last fills
    // any that are left.
    void (*spread)(float *to, const void *from, size_t stride, size_t size, uint32_t count);
    void (*warm_start)(const gr_physics *physics, uint32_t variant, float *batch);
    void (*push)(const gr_physics *physics, gr_range blocks);
    void (*relax)(const gr_physics *physics, gr_range blocks, float elapsed);
} gr_joint_kernel;

// Those that this build lacks have no lanes.
extern const gr_joint_kernel gr_joint_kernel_128, gr_joint_kernel_avx2, gr_joint_kernel_avx512;

typedef struct gr_body_joints {
    GR_ARRAY(gr_body_joint) items;
    GR_ARRAY(gr_link) links; // joint i is link 2 * i in the list of its A, and 2 * i + 1 in that of its B
    gr_index_set free;
    gr_index_set jointed_bodies;
    gr_indices first_links; // by body; meaningful only for those in `jointed_bodies`
    GR_ARRAY(gr_constraint_break) breaks;

    // For this step.
    const gr_joint_kernel *kernel;
    gr_index_set awake;
    gr_indices awake_list;
    GR_ARRAY(gr_awake_joint) unsorted, by_zone;
    gr_indices order; // places in `by_zone`, block by block
    bool any_broken[GR_MAX_ZONES];
    GR_ARRAY(uint32_t) colors_taken; // by slot
    GR_ARRAY(gr_joint_block) blocks;
    gr_range zone_blocks[GR_MAX_ZONES];
    GR_ARRAY(gr_cache_line) batches;

    GR_ARRAY(struct gr_linkage_node) nodes; // by slot
    GR_ARRAY(gr_direct_row) direct_rows;
    gr_range zone_rows[GR_MAX_ZONES];
    GR_ARRAY(float) factors;
} gr_body_joints;

static inline gr_body_joints *gr_joints_of(const gr_physics *physics) {
    return physics->constraints[GR_BODY_JOINTS];
}

static inline uint32_t gr_first_joint_link(const gr_body_joints *joints, uint32_t body) {
    bool has_any =
        body / 64 < joints->jointed_bodies.words.capacity && gr_set_has(&joints->jointed_bodies, body);
    return has_any ? joints->first_links.items[body] : GR_END;
}

static inline gr_link *gr_joint_link(const gr_body_joints *joints, uint32_t link) {
    return &joints->links.items[link];
}

// NULL if the id is stale.
static inline gr_body_joint *gr_find_joint(const gr_physics *physics, gr_constraint_id id) {
    const gr_body_joints *joints = gr_joints_of(physics);
    gr_body_joint *joint = id.index < joints->items.count ? &joints->items.items[id.index] : NULL;
    return joint && joint->exists && joint->generation == id.generation ? joint : NULL;
}

// The world stands in as a static body at the origin.
static inline const gr_body *gr_jointed_body(const gr_physics *physics, const gr_body_joint *joint,
                                             int side) {
    static const gr_body world = {.rotation.w = 1.0f, .principal.w = 1.0f};
    return joint->bodies[side] == GR_END ? &world : &physics->bodies.items[joint->bodies[side]];
}

static inline bool gr_has_limits(const gr_constraint_def *def) {
    return def->lower > -GR_NO_LIMIT || def->upper < GR_NO_LIMIT || def->swing < GR_NO_LIMIT;
}

static inline bool gr_has_spring(const gr_constraint_def *def) {
    return def->spring.stiffness > 0.0f || def->spring.damping > 0.0f || def->spring.frequency > 0.0f;
}

// Otherwise an angle stays within half a turn of zero, and keeps its precision however long a wheel spins.
static inline bool gr_counts_turns(const gr_constraint_def *def) {
    return def->type == GR_CONSTRAINT_HINGE &&
           (gr_has_limits(def) || def->spring.stiffness > 0.0f || def->spring.frequency > 0.0f);
}

// The size of its force or of its torque.
static inline float gr_joint_load(const gr_body_joint *joint, bool angular) {
    const float *rows = joint->loads.rows + (angular != (joint->def.type == GR_CONSTRAINT_SLIDER) ? 3 : 0);
    return gr_length(gr_v3(rows[0], rows[1], rows[2]));
}

static inline void gr_touch_joint(const gr_physics *physics, uint32_t index) {
    gr_touch_slot(&physics->stamps[GR_CONSTRAINT_TABLES + GR_BODY_JOINTS], index);
}

// joints.c

// Checks a definition against the simulation's bodies, and brings its numbers into their usual form.
gr_status gr_complete_constraint_def(const gr_physics *physics, gr_constraint_def *def, gr_error *error);

// Makes room for a joint at `index` between any of the bodies that there now are.
bool gr_reserve_joint(gr_physics *physics, uint32_t index);

// Puts a joint that has a valid `def` in the lists of its bodies, and takes it out again. They wake nothing.
void gr_link_joint(gr_physics *physics, uint32_t index);
void gr_unlink_joint(gr_physics *physics, uint32_t index);

void gr_destroy_joint(gr_physics *physics, uint32_t index);

// Follows any change to the joint's definition or to the motion of its bodies.
void gr_classify_joint(const gr_physics *physics, gr_body_joint *joint);

// joint_plan.c
bool gr_list_joint_ties(gr_physics *physics);
bool gr_plan_joints(gr_physics *physics);

// joint_lanes.c: moves joints into their lanes and warm starts them, and takes the results back.
uint32_t gr_joint_batch_vectors(uint32_t variant);
void gr_prepare_joints(const gr_physics *physics, uint32_t zone);
void gr_store_joints(const gr_physics *physics, uint32_t zone);

// joint_linkages.c. Planning returns false if memory ran out; `members` are the zone's in `by_zone`.
bool gr_plan_direct_rows(gr_physics *physics, uint32_t zone, gr_range members);
void gr_brace_light_links(gr_physics *physics);
void gr_release_direct_rows(const gr_allocator *allocator, gr_body_joints *joints);

// joint_direct.c
void gr_factorize_direct_rows(const gr_physics *physics, uint32_t zone);
void gr_solve_direct_rows(const gr_physics *physics, uint32_t zone, bool pushing);
