// What a simulation holds.
//
// Two bodies whose boxes overlap form a pair, and a pair that touches, or nearly does, has contacts. Bodies
// and pairs keep their indices for life, and a new one takes the lowest that is free. Everything that bears
// on results happens in an order that follows from those indices and the bodies' boxes. So they are all that
// a saved state needs of its history: trees, tables and lists can be rebuilt in any shape.
#pragma once

#include <grouser/physics.h>

#include "base/recycler.h"
#include "base/slot_table.h"
#include "collision/pairs/manifold.h"
#include "collision/trees/dynamic_tree.h"
#include "physics/solver/regions.h"

// Bodies whose masses differ by this much or more need help from the solver; see bracing.c and
// joint_direct.c.
#define GR_LOPSIDED_RATIO 30.0f

// Ends a list of pairs, contacts or bodies.
#define GR_END UINT32_MAX

typedef struct gr_body {
    // The solver loads these in fours.
    _Alignas(64) gr_vec3 center;
    float inverse_mass;
    gr_quat rotation;
    gr_quat principal; // the axes of inertia, in the world
    // 1 / sqrt(inertia) about each of those axes; ones if the body is not dynamic.
    gr_vec3 inverse_root_inertia;
    float reach; // from the centre to the farthest point

    gr_vec3 velocity;
    float thickness; // about the radius of a ball inside it
    gr_vec3 spin;
    float turn_reach; // how far its surface can move for each radian that it turns; 0 for a ball
    gr_aabb box;      // with room to move in
    uint8_t motion, shape_type;
    bool exists, awake;
    bool bounces : 1, jointed : 1;
    bool rolls;      // its hull stands for a solid of revolution
    bool was_braced; // in the last step; then `braced_mass` is what it was given
    bool braced;     // only while the solver runs: its inverse mass and inertia are less than its own

    uint32_t generation;
    uint32_t first_link;             // see gr_link
    uint32_t island, next_in_island; // while asleep: the lowest index in the island, and the next one up
    float still_time, first_still_speed;
    float rocking;    // about how often its motion has lately reversed; see solver/stillness.c
    gr_vec3 position; // of the shape's origin
    gr_vec3 force, torque;
    float box_room;    // how far it can still creep before its box must be looked at
    float braced_mass; // what it was given for the last step, or 0
    gr_quat local_principal;
    gr_vec3 own_inverse_root_inertia;
    gr_vec3 swing;   // how far it extends from each principal axis
    float thinnest;  // the thickness of its thinnest part
    gr_vec3 trail;   // how far it went in the last step, if it was fast
    gr_vec3 lean;    // its latest small turn, which its faces' contacts overlook; see solver/kernel_prepare.h
    gr_body_def def; // its mass is zero unless it is dynamic
} gr_body;

_Static_assert(sizeof(gr_body) <= 7 * GR_CACHE_LINE, "a large level's load time goes with this");

// If only one body is dynamic, it is B.
typedef struct gr_pair {
    _Alignas(64) uint32_t a;
    uint32_t b;
    uint32_t first_contact;
    bool exists, sensor, reports, touching; // the last is kept only if it reports events
    // B's centre and rotation as A saw them when the contacts were found, and how far B may stray from there
    // before they must be found again. The rotation is zero if B's bounding ball was clear, for then no turn
    // counts.
    gr_vec3 offset;
    gr_quat turn;
    float slack;
    gr_pair_cache cache;
    uint8_t kind; // of the first contact; these two spare a step from reading it
    bool several_contacts;
} gr_pair;

// A body's pairs form a list. Link 2 * i puts pair i in the list of its A, and 2 * i + 1 in that of its B.
typedef struct gr_link {
    uint32_t previous, next;
} gr_link;

// A copy of a pair's bodies, for the passes that need no more of it.
typedef struct gr_pair_ends {
    uint32_t a, b;
} gr_pair_ends;

typedef struct gr_contact_point {
    gr_vec3 anchor; // in B's frame, from its centre
    float plane;    // how far A's surface lies along the normal from A's centre
} gr_contact_point;

// Up to four points of B against planes of A that share a normal. As they are fixed in the bodies, a contact
// stays true for as long as these move little against each other. The solver loads the floats in fours.
typedef struct gr_contact {
    _Alignas(64) gr_vec3 normal; // in A's frame
    float radius; // the anchors of a ball or a capsule lie this far inside it, so that it can roll
    // The forces and torques on B at the end of the last step, in the world's frame.
    float loads[GR_MANIFOLD_POINTS];
    gr_vec3 slide;
    float twist;
    float friction;
    uint32_t a, b, next;
    gr_contact_point points[GR_MANIFOLD_POINTS];

    // The solver reads this last cache line only for an extended contact.
    gr_vec3 roll;
    float approach; // the speed at which it closed, or -1 if it never pushed
    float restitution, rolling;
    float gravity_scale; // B's, less A's
    float strength;      // the impulse that it can take in a step; 0 for any
    int32_t child_a, child_b;
    uint32_t point_count;
    uint8_t color; // in this step, unless it is its pair's first
    bool yielded;  // from the solver until the step's events are made
} gr_contact;

// The traits of a pair.
enum {
    GR_SEVERAL_CONTACTS = 1,
    GR_REPORTS_EVENTS = 2,
    GR_FRESH_CONTACTS = 4, // they were found in this step
    GR_AGAINST_STATIC = 8, // neither this nor the next holds for a sensor
    GR_BOTH_MOVABLE = 16,
    GR_LOPSIDED = 32, // one is GR_LOPSIDED_RATIO times heavier, or was braced in the last step
};

// What a body stands on in this step.
typedef struct gr_footholds {
    uint32_t footholds; // static and kinematic bodies that it has contacts with; a compound may count twice
    uint32_t static_report; // one more than the place in `reports` of a pair with a static body, or 0
} gr_footholds;

// What the narrow phase learned of an awake pair: all that the passes after it need to read.
typedef struct gr_pair_report {
    uint32_t a, b;
    uint32_t first_contact;
    uint8_t kind, color; // of the first contact
    uint8_t traits;
} gr_pair_report;

// Contacts that a worker found for a pair, where it could not put them in place of the old ones.
typedef struct gr_pair_update {
    uint32_t first, count; // in `fresh_contacts`
} gr_pair_update;

// The kinds of constraint; see constraints/constraints.h.
enum { GR_SUPPORTS, GR_BODY_JOINTS, GR_CONSTRAINT_KINDS };

// The tables of slots that are saved, in the order in which they are restored; see save/slots.c.
enum {
    GR_BODY_TABLE,
    GR_CONSTRAINT_TABLES, // one for each kind
    GR_PAIR_TABLE = GR_CONSTRAINT_TABLES + GR_CONSTRAINT_KINDS,
    GR_PHYSICS_TABLES,
};

// Two bodies that a constraint joins in this step. They wake and sleep together, and lie in one region or in
// two neighbouring ones. B is dynamic, and A may be B.
typedef struct gr_tie {
    uint32_t a, b;
    uint16_t weight;  // about its cost to the solver, where a body with its contacts costs 1
    bool keeps_awake; // as a running motor does
} gr_tie;

// The stages of a step that are timed; see step.c.
enum { GR_STEP_STAGES = 7 };

typedef GR_ARRAY(gr_contact_event) gr_contact_events;

struct gr_physics {
    gr_physics_def def;

    GR_ARRAY(gr_body) bodies;
    gr_index_set free_bodies, awake_bodies;
    gr_index_set new_boxes; // the bodies whose pairs have not been sought since their boxes changed
    uint32_t awake_dynamic_count;
    bool may_have_sensors;
    gr_dynamic_tree static_tree, moving_tree;
    struct gr_held_compound *recent_compounds[64]; // for new bodies to share
    gr_recycler recycler;                          // of those records and their trees

    GR_ARRAY(gr_pair) pairs;
    GR_ARRAY(gr_pair_ends) pair_ends;
    GR_ARRAY(gr_link) links;
    gr_index_set free_pairs, awake_pairs; // a pair is awake if either body is
    uint32_t reporting_pair_count;
    struct gr_pair_table {
        uint64_t *keys;
        uint32_t capacity;
    } pair_table;

    GR_ARRAY(gr_contact) contacts;
    uint32_t first_free_contact, contact_count;

    void *constraints[GR_CONSTRAINT_KINDS]; // each kind's own state

    gr_stamps stamps[GR_PHYSICS_TABLES];
    bool stamped; // since the last step

    gr_contact_events events, coming_events;
    GR_ARRAY(gr_body_move) moves; // one for each slot but the first
    gr_regions regions;
    double stage_seconds[GR_STEP_STAGES];

    // The rest is room for a step to work in.
    float dt;
    gr_indices body_list, pair_list, new_box_list;
    GR_ARRAY(gr_tie) ties;
    GR_ARRAY(uint64_t) found_pairs;
    GR_ARRAY(gr_pair_report) reports; // these three have one for each of pair_list
    GR_ARRAY(uint8_t) changes;
    GR_ARRAY(struct gr_pair_update) updates;
    GR_ARRAY(gr_contact) fresh_contacts;
    GR_ARRAY(gr_footholds) footings; // for each slot
    gr_indices seam_suspects;
    gr_indices island_roots;
    GR_ARRAY(uint64_t) impacts; // for each body; see continuous/moving_impacts.c
    struct gr_solver *solver;
};

// A call that changes a body and may leave it asleep or static must say so, or a rollback will miss it.
static inline void gr_touch_body(const gr_physics *physics, uint32_t index) {
    gr_touch_slot(&physics->stamps[GR_BODY_TABLE], index);
}

// NULL if the id is stale.
static inline gr_body *gr_find_body(const gr_physics *physics, gr_body_id id) {
    gr_body *body = id.index < physics->bodies.count ? &physics->bodies.items[id.index] : NULL;
    return body && body->exists && body->generation == id.generation ? body : NULL;
}

static inline gr_body_id gr_id_of_body(const gr_physics *physics, uint32_t index) {
    return (gr_body_id){index, physics->bodies.items[index].generation};
}

static inline gr_transform gr_transform_of_body(const gr_body *body) {
    return gr_transform_at(body->position, body->rotation);
}

static inline gr_vec3 gr_velocity_at(const gr_body *body, gr_vec3 point) {
    return gr_add(body->velocity, gr_cross(body->spin, gr_sub(point, body->center)));
}

static inline bool gr_is_asleep(const gr_body *body) { return body->motion == GR_DYNAMIC && !body->awake; }

static inline bool gr_is_lopsided(const gr_body *a, const gr_body *b) {
    float least = gr_min(a->inverse_mass, b->inverse_mass);
    return least > 0.0f && gr_max(a->inverse_mass, b->inverse_mass) > GR_LOPSIDED_RATIO * least;
}

static inline bool gr_is_round(const gr_body *body) {
    return body->shape_type == GR_SHAPE_SPHERE || body->shape_type == GR_SHAPE_CAPSULE;
}

// The body at the far end of a link.
static inline uint32_t gr_linked_body(const gr_physics *physics, uint32_t link) {
    gr_pair_ends ends = physics->pair_ends.items[link / 2];
    return link % 2 ? ends.a : ends.b;
}

static inline uint32_t gr_slot_of(const gr_physics *physics, uint32_t index) {
    return physics->regions.body_slots.items[index].slot;
}

static inline bool gr_reports_contacts(const gr_body_def *def) { return def->events || def->strength > 0.0f; }

// About a body's radius. A sheet or a needle counts as thicker than it is, or contacts would come too late
// for it.
static inline float gr_body_girth(const gr_body *body) { return gr_max(body->thickness, 0.1f * body->reach); }

// How far ahead a body's contacts may be sought, in metres. Stopping a jointed body short would pull it from
// the others, so it must see what it will hit at up to 30 m/s.
static inline float gr_lookahead(const gr_body *body) {
    return gr_max(2.0f * gr_body_girth(body), body->jointed ? 0.5f : 0.0f);
}

// Contacts are made across a gap this wide, in metres, so that the solver sees them coming.
static inline float gr_contact_margin(const gr_body *body) {
    return gr_clamp(0.2f * gr_body_girth(body), 0.002f, 0.02f);
}

// How far a turn takes a point at a radius of one, at most.
static inline float gr_chord_between(gr_quat from, gr_quat to) {
    return 2.0f * gr_length(gr_quat_vector(gr_quat_mul(gr_quat_inverse(from), to)));
}

// False for NaN too.
static inline bool gr_in_range(float value, float low, float high) { return value >= low && value <= high; }

static inline bool gr_is_within(gr_vec3 v, float limit) {
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit;
}

static inline bool gr_is_sane_transform(gr_transform transform) {
    return gr_is_within(transform.position, GR_MAX_COORDINATE) && gr_quat_is_unit(transform.rotation);
}

// Bodies stop here. It leaves room for a centre of mass that is far from its shape's origin.
#define GR_MAX_CENTER (4.0f * GR_MAX_COORDINATE)
#define GR_MAX_ACCELERATION 1e6f
#define GR_MAX_FORCE (GR_MAX_ACCELERATION * GR_MAX_MASS)
