// A vehicle's running gear, as the steps of lib/vehicle share it.
//
// Each track is solved in its own side view, in the rig's units. A tyre is solved as a track of one wheel
// that has no chain.
//
//   ground.c       rays give the ground's profile beneath the track
//   suspension.c   each wheel rides on that profile, and each stretch between two wheels may touch it
//   hull.h         those contacts become the solver's supports, which carry and drive the hull
//   chain_shape.c  the chain follows the wheels, and keeps out of them and of the ground
#pragma once

#include <grouser/vehicle.h>

#include "asset/rules.h"
#include "base/common.h"

// Springs are rated for this gravity, so a vehicle rides higher on the Moon, as a real one would.
#define GR_STANDARD_GRAVITY 9.81f

enum {
    GR_GAP_PROBES = 14,         // along a track's whole length, where it has no wheels
    GR_EDGE_PROBES = 24,        // that may be added in one step to locate edges
    GR_CHAIN_STEPS = 112,       // the most pieces that a chain's long edges are cut into
    GR_MAX_CHAIN_POINTS = 4096, // in a rig
    GR_MAX_BEARERS = 6,         // the bodies that a vehicle remembers that it stands on
    GR_FEW_SUPPORTS = 64,       // so many are made on the stack, which is sure to be in the cache
    GR_FEW_POINTS = 128,        // and so many points of a profile
    GR_FEW_NODES = 256,         // and of a chain
    GR_TRAIL_RUN = 8,           // triangles in a row lie together in memory, so one stands for them
    GR_BLOCKERS = 2,            // the wheels that one chain point is tested against
};

typedef struct gr_gear_wheel {
    gr_vec2 center;
    float chain_radius;
    float reach;          // from the centre to the outside of the track
    float up, down;       // its travel, as it is drawn
    float stop, droop;    // and as its spring has it: even a fixed wheel gives a little
    gr_vec2 arm;          // from the pivot to the centre; zero unless it swings
    uint32_t first_probe; // of a low wheel: the last that is ahead of all of it
    bool carries;         // it stands on flat ground at rest, on a loaded spring
} gr_gear_wheel;

typedef struct gr_wheel_motion {
    float offset, shift, angle; // up, back and forward roll
} gr_wheel_motion;

// Where a wheel, or the track between two, meets the ground.
typedef struct gr_gear_contact {
    gr_vec2 point;
    gr_vec3 normal;
    float depth; // a wheel's offset if its travel had no bounds; for a stretch, how far it is pushed in
    float room;  // how much deeper it can go, along the normal
    float load;
} gr_gear_contact;

typedef struct gr_ground_point {
    gr_vec2 position;
    gr_vec2 slope; // the rise for each unit along rig X, and along rig Z
    gr_body_id body;
    bool hit;
    bool at_edge; // added to locate an edge
} gr_ground_point;

// A point of the chain. An anchor follows a wheel; the others belong to a span.
typedef struct gr_chain_node {
    gr_vec2 rest;
    gr_vec2 outward; // the way that a wheel pushes it
    float along;     // 0 to 1 within its span
    float rise;      // when the span is taut
    float fall;      // when it is slack
    float give;      // of an anchor that stands proud of its wheel: how far the ground may push it up
    int32_t wheel;   // of an anchor, or GR_NONE
    int32_t blockers[GR_BLOCKERS];
    float radii[GR_BLOCKERS]; // that it keeps from each of those
} gr_chain_node;

// The nodes strictly between two anchors.
typedef struct gr_chain_span {
    uint32_t first, last; // the anchors
    float pull;           // its tension when the track drives forward: up to 1 for taut, -1 for slack
    float speed;
    bool drape;
    bool underside;
} gr_chain_span;

typedef struct gr_track_motion {
    float speed;          // m/s
    float effort;         // -1 to 1: which way, and how hard, the sprocket pulls
    float force, power;   // N forward and W, that it gave in the last step
    float advance;        // of the links along the chain, as a fraction of the loop
    float run;            // how far the track ran in the last step
    float steer, steered; // of a tyre: its angle to the left, and the last step's part of that
} gr_track_motion;

typedef struct gr_gear {
    const gr_track *track; // one of these is NULL
    const gr_tyre *tyre;
    float x, length; // its middle across the rig, and its size along it
    float side;      // whose controls it follows: 0 for the left, 1 for the right, 0.5 for both
    gr_track_motion *motion;

    gr_gear_wheel *wheels;
    gr_wheel_motion *wheel_motions;
    float *previous_offsets;
    uint32_t wheel_count;
    uint32_t *low_wheels; // those that the ground can touch, front to back
    uint32_t low_count;

    // Low wheel i has contact 2i, and the stretch behind it has 2i + 1.
    gr_gear_contact *contacts;
    gr_body_id *grounds;

    float *probes; // along rig Z, front to back
    uint32_t probe_count;
    float probe_top, probe_bottom;
    gr_ground_point *profile; // scratch, like `pushes` and `corners`; see step.c
    uint32_t profile_count;

    // The loop starts and ends with the same anchor, so these arrays hold one more than `node_count`.
    gr_chain_node *nodes;
    gr_vec2 *points, *previous_points;
    float *pushes;
    uint32_t *corners;
    uint32_t node_count;
    gr_chain_span *spans;
    float *tensions;
    uint32_t span_count;
    float chain_length, first_link; // at rest; the start of link 0 as a fraction of the loop
} gr_gear;

typedef struct gr_vehicle_state {
    gr_drive controls;
    gr_drive applied;  // the controls of the last step
    gr_transform pose; // of rig space, when the ground was last sensed; zeroed before that
    uint32_t still;    // the hull sleeps, and the last two steps are drawn alike
} gr_vehicle_state;

// How the carrying wheels are spread, in rig X and Z.
typedef struct gr_footprint {
    gr_vec2 center, variance;
    float front, back;
    uint32_t count;
} gr_footprint;

// Triangles that the last rays met, and the body of the last. They are only a guess at the memory that the
// next rays will want, and bear on no result.
typedef struct gr_ground_trail {
    gr_body_id body;
    uint32_t count;
    uint32_t triangles[13];
} gr_ground_trail;

// One allocation holds this and all its arrays, but for the layout that a prototype lends. What is saved lies
// together: the bodies' ids, then the simulated floats, then the visual ones.
struct gr_vehicle {
    const gr_rig *rig;
    float scale;
    gr_drive_settings settings; // speeds and frequency at this scale; travel in the rig's units
    gr_footprint footprint;
    float track_middle; // of the tracks' length, along rig Z
    bool chain_enabled;

    gr_vehicle_state *state;
    gr_gear *gears; // the tracks, and then the tyres
    uint32_t gear_count;
    gr_ground_ray *rays;
    gr_support *supports; // scratch, if there are more than GR_FEW_SUPPORTS
    uint32_t ray_count, support_count;

    gr_body_id *bearers; // what it has borne on and not yet left; zeroed where there is room
    gr_vehicle_touch *touches;
    uint32_t touch_count;

    gr_ground_trail trail;

    size_t ids_at, floats_at, visual_at, size;
    gr_allocator allocator;
};

static inline bool gr_is_vehicle(const gr_rig *rig) { return rig->track_count > 1; }

static inline uint32_t gr_contact_count(const gr_gear *gear) {
    return gear->low_count > 0 ? 2 * gear->low_count - 1 : 0;
}

static inline gr_vec2 gr_wheel_center(const gr_gear *gear, uint32_t wheel) {
    gr_wheel_motion motion = gear->wheel_motions[wheel];
    return gr_add2(gear->wheels[wheel].center, gr_v2(motion.shift, motion.offset));
}

// How far back a wheel's arm takes it when it rises by `offset`.
static inline float gr_swing_shift(const gr_gear_wheel *wheel, float offset) {
    gr_vec2 arm = wheel->arm;
    float square = arm.x * arm.x - offset * (2.0f * arm.y + offset);
    return arm.x == 0.0f ? 0.0f : copysignf(sqrtf(gr_max(square, 0.0f)), arm.x) - arm.x;
}

// The most that a tyre steers.
static inline float gr_steering_lock(const gr_tyre *tyre) { return tyre->steers ? 35.0f * GR_DEGREE : 0.0f; }

// The way that it rolls, in rig space.
static inline gr_vec3 gr_tyre_heading(const gr_gear *gear) {
    return gr_v3(-gr_sin(gear->motion->steer), 0.0f, -gr_cos(gear->motion->steer));
}

// Casts rays, and names the body of each hit if it can.
typedef struct gr_ground_source {
    void (*cast)(const void *context, gr_ground_ray *rays, gr_body_id *bodies, uint32_t count);
    const void *context;
} gr_ground_source;

enum { GR_RAY_BATCH = 64 }; // a cast has from one ray to this many

// layout.c and chain_layout.c: these fill in arrays that are large enough.
void gr_lay_out_wheels(gr_gear *gear, const gr_rig *rig, const gr_stance *stance);
void gr_lay_out_probes(gr_gear *gear);
void gr_lay_out_chain(gr_gear *gear);

// The steps, for one track. `rays` has room for its probes.
void gr_sense_ground(const gr_vehicle *vehicle, gr_gear *gear, gr_ground_source source, gr_ground_ray *rays);
void gr_ride_ground(const gr_vehicle *vehicle, gr_gear *gear);
void gr_shape_chain(gr_gear *gear, float dt);

// step.c: for all tracks.
void gr_meet_ground(gr_vehicle *vehicle, gr_transform pose, gr_ground_source source);
void gr_set_track_speed(const gr_vehicle *vehicle, gr_gear *gear, float speed, float dt);
void gr_roll_tracks(gr_vehicle *vehicle, gr_transform pose, float dt);
float gr_turning_angle(const gr_vehicle *vehicle, const gr_tyre *tyre);
void gr_step_gear(gr_vehicle *vehicle, gr_transform pose, gr_ground_source source, float dt);
void gr_hold_gear(gr_vehicle *vehicle);
gr_status gr_check_time_step(float dt, gr_error *error);

// From rig space, once scaled, to the world.
static inline gr_transform gr_rig_pose(const gr_vehicle *vehicle, gr_transform hull) {
    gr_transform frame = vehicle->rig->frame;
    return gr_transform_mul(hull, gr_transform_at(gr_scale(frame.position, vehicle->scale), frame.rotation));
}
