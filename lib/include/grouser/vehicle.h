// A tracked vehicle's suspension, drive and track chains.
//
// With grouser's physics, the hull is an ordinary dynamic body, and each step is
//
//     gr_vehicle_push(vehicle, physics, hull, dt);      springs and tracks push the hull
//     gr_physics_step(physics, dt, ...);
//     gr_vehicle_follow(vehicle, physics, hull, dt);    wheels and chains meet the ground where it now is
//
// With an engine's own physics, gr_vehicle_animate takes the place of all three. Neither way allocates.
// A rig with one track is no vehicle: it keeps its rest pose and pushes on nothing.
// A track or a wheel that does not exist reads as zero or the identity, and nothing is written for it.
#ifndef GROUSER_VEHICLE_H
#define GROUSER_VEHICLE_H

#include <grouser/physics.h>
#include <grouser/scene.h>

GR_BEGIN_DECLS

typedef struct gr_vehicle gr_vehicle;

typedef struct gr_vehicle_def {
    const gr_rig *rig; // must outlive the vehicle
    float scale;       // of the model
    gr_allocator allocator;
    // NULL, or a vehicle of the same rig that outlives this one. They share what is worked out from the rig,
    // so a fleet takes less memory and steps faster. They still move, and may be stepped, independently.
    const gr_vehicle *prototype;
} gr_vehicle_def;

static inline gr_vehicle_def gr_default_vehicle_def(void) {
    gr_vehicle_def def = {NULL, 1.0f, {NULL, NULL, NULL}, NULL};
    return def;
}

GR_API gr_status gr_vehicle_create(const gr_vehicle_def *def, gr_vehicle **vehicle, gr_error *error);
GR_API void gr_vehicle_destroy(gr_vehicle *vehicle);

// The rig's drive settings, with a default from its size in place of each zero.
GR_API gr_drive_settings gr_rig_drive_settings(const gr_rig *rig);

// Controls

// Values are clamped to their ranges. With no throttle and no brake, the vehicle coasts.
GR_API gr_status gr_vehicle_set_controls(gr_vehicle *vehicle, gr_drive controls, gr_error *error);
GR_API gr_drive gr_vehicle_controls(const gr_vehicle *vehicle);

// The chain is visual. Turn it off for a distant vehicle: its tracks then keep their last shape, and the
// hull and wheels move just as they would have.
GR_API void gr_vehicle_enable_chain(gr_vehicle *vehicle, bool enabled);

// Stepping with grouser's physics. `hull` is a dynamic body whose origin is the model's.
// If it is kinematic, as a networked vehicle is, its wheels and tracks just follow its motion and the ground.
// Both do next to nothing while it sleeps. A throttle wakes it, and so does a change in what it stands on.

GR_API gr_status gr_vehicle_push(gr_vehicle *vehicle, gr_physics *physics, gr_body_id hull, float dt,
                                 gr_error *error);
GR_API gr_status gr_vehicle_follow(gr_vehicle *vehicle, gr_physics *physics, gr_body_id hull, float dt,
                                   gr_error *error);

typedef struct gr_fleet_member {
    gr_vehicle *vehicle;
    gr_body_id hull;
} gr_fleet_member;

// The same two calls for each of many, in order, and up to the first that fails. With hundreds of vehicles
// these are quicker, since they fetch one's memory while they work on the one before.
GR_API gr_status gr_fleet_push(const gr_fleet_member *fleet, uint32_t count, gr_physics *physics, float dt,
                               gr_error *error);
GR_API gr_status gr_fleet_follow(const gr_fleet_member *fleet, uint32_t count, gr_physics *physics, float dt,
                                 gr_error *error);

// Stepping with an engine's own physics

// A ray from inside a track, straight down the hull. All in world space.
typedef struct gr_ground_ray {
    gr_vec3 origin, translation;
    float fraction; // of the translation, at the nearest hit; 1 if there is none
    gr_vec3 normal;
} gr_ground_ray;

// Casts rays at everything but the vehicle itself, and sets `fraction` and `normal` of those that hit.
typedef void gr_ground_function(void *user, gr_ground_ray *rays, uint32_t count);

typedef struct gr_vehicle_motion {
    gr_transform hull;         // from model space to the world
    const float *track_speeds; // m/s, one a track; NULL takes them from how the hull has moved
    gr_ground_function *cast;  // called once a track or tyre, and a few times more near an edge in the ground
    void *user;
} gr_vehicle_motion;

GR_API gr_status gr_vehicle_animate(gr_vehicle *vehicle, const gr_vehicle_motion *motion, float dt,
                                    gr_error *error);

// Drawing. `blend` runs from 0, the step before the last, to 1, the last. Tracks and wheels are counted as
// in the rig. Everything is in the rig's own units: apply the scale and the hull's transform afterwards.

// Takes a wheel's geometry from its rest pose to its pose now, both in model space.
GR_API gr_transform gr_vehicle_wheel_transform(const gr_vehicle *vehicle, uint32_t track, uint32_t wheel,
                                               float blend);

// The same for any part of the model: a wheel, its arm or a tyre. For the other roles it is the identity.
GR_API gr_transform gr_vehicle_part_transform(const gr_vehicle *vehicle, const gr_part *part, float blend);

// The chain as a closed polygon in the side view: the rig's points, and more along its long edges.
GR_API uint32_t gr_vehicle_chain_point_count(const gr_vehicle *vehicle, uint32_t track);
GR_API void gr_vehicle_chain_points(const gr_vehicle *vehicle, uint32_t track, float blend, gr_vec2 *points);

// The wheel that one of those points follows, or GR_NONE if it is free.
GR_API int32_t gr_vehicle_chain_point_wheel(const gr_vehicle *vehicle, uint32_t track, uint32_t point);

// What a vertex shader needs: `segments` points along each link of the chain, in the side view,
// the first at the start of link 0. They advance as the track runs.
GR_API void gr_vehicle_chain_samples(const gr_vehicle *vehicle, uint32_t track, float blend,
                                     gr_vec2 *samples);

// Writes link_count transforms from link space to model space, given those samples.
GR_API void gr_vehicle_link_transforms(const gr_vehicle *vehicle, uint32_t track, const gr_vec2 *samples,
                                       gr_transform *links);

// Readings, as of the last step

typedef struct gr_wheel_state {
    float offset;                 // above its place at rest
    float travel_up, travel_down; // the bounds of the offset; both 0 for a fixed wheel
    float angle;                  // radians, growing as it rolls forward
    bool touching;
    float load;      // newtons
    gr_body_id body; // that it touches
    float shift;     // behind its place at rest, for a wheel that swings on an arm
    float steer;     // radians to the left, for a tyre
} gr_wheel_state;

GR_API gr_wheel_state gr_vehicle_wheel_state(const gr_vehicle *vehicle, uint32_t track, uint32_t wheel);
GR_API gr_wheel_state gr_vehicle_tyre_state(const gr_vehicle *vehicle, uint32_t tyre);

// A body that the tracks or tyres have begun to bear on. The physics reports only what a collider touches.
typedef struct gr_vehicle_touch {
    gr_body_id body;
    gr_vec3 point, normal; // in the world, and out of the body
    float speed;           // of the hull over it
} gr_vehicle_touch;

// Those of the last gr_vehicle_follow. A body is not named again until the vehicle has left it.
GR_API const gr_vehicle_touch *gr_vehicle_touches(const gr_vehicle *vehicle, uint32_t *count);

// Metres a second; positive drives forward.
GR_API float gr_vehicle_track_speed(const gr_vehicle *vehicle, uint32_t track);

// Newtons that it pushed the hull forward with. 0 unless gr_vehicle_push drives it.
GR_API float gr_vehicle_track_force(const gr_vehicle *vehicle, uint32_t track);

// The rays that the last step began with, for debug drawing. They last until the next step.
GR_API const gr_ground_ray *gr_vehicle_rays(const gr_vehicle *vehicle, uint32_t *count);

// Saving

// Covers all that the simulation depends on, and so leaves out the chains.
GR_API uint64_t gr_vehicle_hash(const gr_vehicle *vehicle);

// Returns the size of the state, and writes it if it fits. It includes the controls.
GR_API size_t gr_vehicle_save(const gr_vehicle *vehicle, void *bytes, size_t capacity);

// Into a vehicle of the same rig and scale, which continues with the same bits. On failure nothing changes.
GR_API gr_status gr_vehicle_restore(gr_vehicle *vehicle, const void *bytes, size_t size, gr_error *error);

GR_END_DECLS

#endif
