// Rigid bodies: they fall, collide, sleep and answer queries. The same calls give the same bits on every
// machine, with any number of threads and at any SIMD width.
//
// A call that is given a stale id, or a non-finite or absurd value, fails and changes nothing. One that
// takes no gr_error can fail only so, as GR_ERROR_ARGUMENT, unless it says otherwise.
#ifndef GROUSER_PHYSICS_H
#define GROUSER_PHYSICS_H

#include <grouser/constraint.h>
#include <grouser/shape.h>

#include <string.h>

// Values past these are absurd.
#define GR_MAX_COORDINATE 1e6f // m
#define GR_MAX_SPEED 1e3f      // m/s and rad/s
#define GR_MIN_MASS 1e-6f      // kg
#define GR_MAX_MASS 1e12f
#define GR_MIN_STEP 1e-5f // s
#define GR_MAX_STEP 1.0f
#define GR_MAX_BODIES (1 << 22)
#define GR_MAX_CONSTRAINTS (1 << 22)
#define GR_MAX_SUPPORTS 1024 // on one body

GR_BEGIN_DECLS

typedef struct gr_physics gr_physics;

// Zeroed, it names no body. Indices are small and reused, so they suit a host's own arrays.
typedef struct gr_body_id {
    uint32_t index, generation;
} gr_body_id;

static inline bool gr_same_body(gr_body_id a, gr_body_id b) {
    return a.index == b.index && a.generation == b.generation;
}

// The simulation

typedef struct gr_physics_def {
    gr_vec3 gravity;
    uint32_t substeps;  // 1 to 64; twice as many make contacts four times as stiff
    uint32_t max_lanes; // the widest SIMD that the solver may use; 0 for the processor's widest
    bool sleep;
    bool continuous; // keeps fast bodies from passing through others, and through sensors unnoticed
    gr_allocator allocator;
    gr_tasks tasks;
    double (*clock)(void); // seconds, for gr_physics_profile; NULL times nothing
} gr_physics_def;

static inline gr_physics_def gr_default_physics_def(void) {
    gr_physics_def def;
    memset(&def, 0, sizeof def);
    def.gravity.y = -9.81f;
    def.substeps = 8;
    def.sleep = def.continuous = true;
    return def;
}

GR_API gr_status gr_physics_create(const gr_physics_def *def, gr_physics **physics, gr_error *error);
GR_API void gr_physics_destroy(gr_physics *physics);

// Advances by `dt` seconds. If memory runs out, no body has moved, and the step can be tried again.
GR_API gr_status gr_physics_step(gr_physics *physics, float dt, gr_error *error);

GR_API gr_vec3 gr_physics_gravity(const gr_physics *physics);
// Wakes every body.
GR_API gr_status gr_physics_set_gravity(gr_physics *physics, gr_vec3 gravity);

// The dynamic bodies that are not asleep.
GR_API uint32_t gr_physics_awake_count(const gr_physics *physics);

typedef struct gr_stage_time {
    const char *name;
    double seconds; // in the latest step, by the definition's `clock`
} gr_stage_time;

// Counts the stages of a step, in the order in which they run. False past the last.
GR_API bool gr_physics_profile(const gr_physics *physics, uint32_t index, gr_stage_time *time);

// Bodies

// What a body is, as opposed to where it is and how fast it goes.
typedef struct gr_body_def {
    gr_motion motion;
    gr_shape shape; // GR_SHAPE_NONE touches nothing; a dynamic body cannot be a mesh or a heightfield
    gr_mass mass;   // of a dynamic body; left zero, it comes from the shape and `density`
    float density;
    float friction;                        // a contact takes the geometric mean of the two
    float restitution;                     // 0 to 1; a contact takes the larger
    float rolling_resistance;              // torque over load and radius; a contact takes the larger
    float linear_damping, angular_damping; // per second
    float gravity_scale;
    uint32_t layers, mask; // two bodies meet if each one's mask shares a bit with the other's layers
    uint32_t group;        // bodies that share one, other than 0, never meet
    bool sensor;           // reports the moving bodies that enter and leave it, and pushes on nothing
    bool events;           // reports its contacts
    bool sleep;            // may fall asleep
    uint64_t user;
    // N s, or 0 for no limit. A contact with the body gives way for the rest of a step once it has taken this
    // impulse in that step, as a fence does. The body reports its contacts, whatever `events` says.
    float strength;
    // It gives way only to a body that closes at this speed or more, and if `yields_to` is not 0, has that
    // `user`.
    float yield_speed;
    uint64_t yields_to;
} gr_body_def;

static inline gr_body_def gr_default_body_def(void) {
    gr_body_def def;
    memset(&def, 0, sizeof def);
    def.density = 1000.0f;
    def.friction = 0.6f;
    def.gravity_scale = 1.0f;
    def.layers = 1;
    def.mask = UINT32_MAX;
    def.sleep = true;
    return def;
}

// `transform` places the shape's origin. The body starts awake and at rest.
GR_API gr_status gr_body_create(gr_physics *physics, const gr_body_def *def, gr_transform transform,
                                gr_body_id *body, gr_error *error);
// Wakes whatever it held up.
GR_API gr_status gr_body_destroy(gr_physics *physics, gr_body_id body);
GR_API bool gr_body_exists(const gr_physics *physics, gr_body_id body);

// Fills in a definition that came from gr_default_body_def. A dynamic body's `mass` is the one in use.
GR_API gr_status gr_body_definition(const gr_physics *physics, gr_body_id body, gr_body_def *def);

// Changes the shape, motion or anything else, and keeps the id, transform and velocity.
GR_API gr_status gr_body_redefine(gr_physics *physics, gr_body_id body, const gr_body_def *def,
                                  gr_error *error);

// Call it after moving the children of a body's compound, or the pieces of its posed mesh. The body wakes,
// and keeps its mass and its contacts' forces.
GR_API gr_status gr_body_repose(gr_physics *physics, gr_body_id body, gr_error *error);

// For a stale id, these give zero or the identity.
GR_API uint64_t gr_body_user(const gr_physics *physics, gr_body_id body);
GR_API gr_transform gr_body_transform(const gr_physics *physics, gr_body_id body);
GR_API gr_vec3 gr_body_center(const gr_physics *physics, gr_body_id body);   // of mass, in the world
GR_API gr_vec3 gr_body_velocity(const gr_physics *physics, gr_body_id body); // of the centre of mass
GR_API gr_vec3 gr_body_angular_velocity(const gr_physics *physics, gr_body_id body);
GR_API gr_vec3 gr_body_velocity_at(const gr_physics *physics, gr_body_id body, gr_vec3 point);
// A static body is never awake, and a kinematic one is awake while it has a velocity.
GR_API bool gr_body_is_awake(const gr_physics *physics, gr_body_id body);
// A number that dynamic bodies share if they fell asleep together, or GR_NONE if the body is not asleep.
GR_API int32_t gr_body_island(const gr_physics *physics, gr_body_id body);

// These wake the body. Points and vectors are in the world's frame. Forces last for the next step.
// Forces and impulses do nothing to a body that is not dynamic, nor velocities to a static one.
GR_API gr_status gr_body_wake(gr_physics *physics, gr_body_id body);
GR_API gr_status gr_body_set_transform(gr_physics *physics, gr_body_id body, gr_transform transform);
GR_API gr_status gr_body_set_velocity(gr_physics *physics, gr_body_id body, gr_vec3 linear, gr_vec3 angular);
GR_API gr_status gr_body_add_force(gr_physics *physics, gr_body_id body, gr_vec3 force, gr_vec3 point);
GR_API gr_status gr_body_add_torque(gr_physics *physics, gr_body_id body, gr_vec3 torque);
GR_API gr_status gr_body_add_impulse(gr_physics *physics, gr_body_id body, gr_vec3 impulse, gr_vec3 point);
GR_API gr_status gr_body_add_angular_impulse(gr_physics *physics, gr_body_id body, gr_vec3 impulse);

// Constraints

// Zeroed, it names no constraint.
typedef struct gr_constraint_id {
    uint32_t index, generation;
} gr_constraint_id;

typedef struct gr_constraint_def {
    gr_constraint_type type;
    gr_body_id a, b;               // either may be zeroed, for the world
    gr_transform frame_a, frame_b; // in each body's own space
    // Limits on the position. A distance is a rod if they are equal, and a rope with only `upper`. A hinge
    // that has a limit or a spring counts whole turns.
    float lower, upper;
    float swing; // the widest angle between a ball's two X axes
    gr_constraint_motor motor;
    gr_constraint_spring spring;
    // N and N m, or 0 for never. Asked for more, on average over a step, it breaks in that step and is
    // destroyed.
    float break_force, break_torque;
    bool collide; // whether the two bodies still meet each other
    uint64_t user;
} gr_constraint_def;

static inline gr_constraint_def gr_default_constraint_def(void) {
    gr_constraint_def def;
    memset(&def, 0, sizeof def);
    def.frame_a = def.frame_b = gr_transform_identity();
    def.lower = -GR_NO_LIMIT;
    def.upper = def.swing = GR_NO_LIMIT;
    return def;
}

// The default definition for two bodies as they now stand, with both frames at a point of the world and X
// along `axis`. A distance is a rod from `point` on A to `point + axis` on B, with that length as its
// spring's target.
GR_API gr_constraint_def gr_constraint_def_at(const gr_physics *physics, gr_constraint_type type,
                                              gr_body_id a, gr_body_id b, gr_vec3 point, gr_vec3 axis);

// These wake its bodies, which then sleep together, though not while a motor runs short of its limit. A
// constraint does nothing while neither body is dynamic, and is destroyed with either of them.
GR_API gr_status gr_constraint_create(gr_physics *physics, const gr_constraint_def *def,
                                      gr_constraint_id *constraint, gr_error *error);
GR_API gr_status gr_constraint_destroy(gr_physics *physics, gr_constraint_id constraint);
// Changes anything but the type and the bodies.
GR_API gr_status gr_constraint_redefine(gr_physics *physics, gr_constraint_id constraint,
                                        const gr_constraint_def *def, gr_error *error);
// Setting the motor that it has already does nothing, so this may be called for every step.
GR_API gr_status gr_constraint_set_motor(gr_physics *physics, gr_constraint_id constraint,
                                         gr_constraint_motor motor);

GR_API bool gr_constraint_exists(const gr_physics *physics, gr_constraint_id constraint);
GR_API gr_status gr_constraint_definition(const gr_physics *physics, gr_constraint_id constraint,
                                          gr_constraint_def *def);
// Moves an id on to the next constraint. Start with a zeroed one. False after the last.
GR_API bool gr_physics_next_constraint(const gr_physics *physics, gr_constraint_id *constraint);

typedef struct gr_constraint_state {
    gr_transform frame_a, frame_b; // in the world
    float position, speed;
    float separation;    // m by which the origins have parted where they should not
    float force, torque; // their sizes as the last step ended, with those of the limits, motor and spring
} gr_constraint_state;

GR_API gr_status gr_constraint_measure(const gr_physics *physics, gr_constraint_id constraint,
                                       gr_constraint_state *state);

// Supports

// A sprung, driven contact that the caller finds and the solver resolves along with all the others: a wheel,
// a stretch of track or a foot. It is stable at any stiffness, and it pushes back on a dynamic `ground`.
typedef struct gr_support {
    gr_body_id ground; // zeroed, the support is in the air and does nothing
    gr_vec3 point;     // where it meets the ground
    gr_vec3 normal;    // unit, out of the ground
    gr_vec3 forward;   // unit, at right angles to the normal

    float compression;        // m along the normal; negative for a gap that may close during the step
    float max_compression;    // where it meets a hard stop
    float stiffness, damping; // N/m and N s/m

    float speed;     // friction drives the point along `forward` at this speed over the ground
    float max_drive; // N, the most that it may push or brake along `forward`
    float forward_friction, side_friction; // the axes of the friction ellipse, per unit of load

    // Results: the forces on the body as the step ended, in N. They are not read.
    float load, drive, side; // along the normal, `forward`, and cross(normal, forward)

    float max_load;  // N, the most that spring, damper and stop push with together; 0 for no limit
    float max_brake; // N; if not 0, `max_drive` limits only a push the way of `speed`, and this any other
} gr_support;

// Replaces a dynamic body's supports. Call it before every step in which the body is
// awake, with each wheel at the same index, since last step's forces are the solver's first guess.
// A body sleeps and wakes together with what it stands on, and is awake while any `speed` is not zero.
// The array is copied, so GR_ERROR_MEMORY is possible. More than GR_MAX_SUPPORTS is GR_ERROR_LIMIT.
GR_API gr_status gr_body_set_supports(gr_physics *physics, gr_body_id body, const gr_support *supports,
                                      uint32_t count);
// With their results. They last until the simulation is next changed.
GR_API const gr_support *gr_body_supports(const gr_physics *physics, gr_body_id body, uint32_t *count);

// What the last step did. The arrays last until the next step.

typedef struct gr_body_move {
    gr_body_id body;
    uint64_t user;
    gr_transform transform;
    bool fell_asleep;
} gr_body_move;

// Every body that was awake. Their order is the same in every run, but changes from step to step.
GR_API const gr_body_move *gr_physics_moves(const gr_physics *physics, uint32_t *count);

typedef enum gr_contact_event_type {
    GR_CONTACT_END,
    GR_CONTACT_BEGIN,
    GR_SENSOR_END,
    GR_SENSOR_BEGIN,
    GR_CONTACT_YIELD, // in each step in which a contact passes a body's `strength`; it follows any begin
} gr_contact_event_type;

// One for a pair of bodies, however many points they touch at. In an end event, a body may be gone.
typedef struct gr_contact_event {
    gr_contact_event_type type;
    gr_body_id a, b; // in a sensor event, `a` is the sensor
    uint64_t user_a, user_b;

    // In begin and yield events only:
    int32_t child_a, child_b; // of a compound, or GR_NONE
    gr_vec3 point, normal;    // from a to b
    float approach_speed;     // along the normal, before the step
} gr_contact_event;

// In order of the bodies' ids.
GR_API const gr_contact_event *gr_physics_events(const gr_physics *physics, uint32_t *count);

typedef struct gr_constraint_break {
    gr_constraint_id constraint; // now stale
    gr_body_id a, b;
    uint64_t user;
    gr_vec3 point; // the origin of B's frame
} gr_constraint_break;

// The constraints that broke, in order of their ids.
GR_API const gr_constraint_break *gr_physics_breaks(const gr_physics *physics, uint32_t *count);

typedef struct gr_body_contact {
    gr_body_id a, b;
    int32_t child_a, child_b;
    gr_vec3 point, normal; // from a to b
    float separation;      // negative where they overlap
    float force;           // N along the normal
} gr_body_contact;

// The points at which a body touches others, or those of all bodies if `body` is zeroed. Returns how many
// there are, and writes the first `capacity`.
GR_API uint32_t gr_physics_contacts(const gr_physics *physics, gr_body_id body, gr_body_contact *contacts,
                                    uint32_t capacity);

// Queries. One with a non-finite or absurd value finds nothing. The first after many bodies were added takes
// the time to sort them, unless a step came between.

// Zeroed or NULL, it admits every body but sensors.
typedef struct gr_query_filter {
    uint32_t mask;     // admits the bodies with one of these layers; 0 admits all
    gr_body_id ignore; // and all of its group
    bool sensors;
} gr_query_filter;

// From `origin` to `origin + translation`.
typedef struct gr_physics_ray {
    gr_vec3 origin, translation;
} gr_physics_ray;

typedef struct gr_body_hit {
    gr_body_id body; // zeroed for a miss
    int32_t child;   // a compound's child, a mesh's or heightfield's triangle, or GR_NONE
    float fraction;  // of the translation; 1 for a miss
    gr_vec3 point, normal;
} gr_body_hit;

// Finds the closest hit.
GR_API bool gr_physics_cast_ray(const gr_physics *physics, gr_physics_ray ray, const gr_query_filter *filter,
                                gr_body_hit *hit);
// Stops at any hit, as a line of sight needs.
GR_API bool gr_physics_ray_is_blocked(const gr_physics *physics, gr_physics_ray ray,
                                      const gr_query_filter *filter);
// The closest hit of each ray; returns how many hit. Neighbours in the array that are near each other in
// space, such as a vehicle's, share one search for bodies.
GR_API uint32_t gr_physics_cast_rays(const gr_physics *physics, const gr_physics_ray *rays, uint32_t count,
                                     const gr_query_filter *filter, gr_body_hit *hits);

// Moves a shape that is not a mesh or a heightfield along a line, and finds the first body that it meets.
GR_API bool gr_physics_sweep(const gr_physics *physics, const gr_shape *shape, gr_transform start,
                             gr_vec3 translation, const gr_query_filter *filter, gr_body_hit *hit);

// Returns how many bodies such a shape overlaps, and writes the `capacity` of lowest index, in order.
GR_API uint32_t gr_physics_overlap(const gr_physics *physics, const gr_shape *shape, gr_transform transform,
                                   const gr_query_filter *filter, gr_body_id *bodies, uint32_t capacity);

// Saving

// Covers all that gr_physics_save writes.
GR_API uint64_t gr_physics_hash(const gr_physics *physics);

// Returns the size of the state, and writes it if it fits. Hulls, compounds, meshes and heightfields belong
// to the host, so they are left out.
GR_API size_t gr_physics_save(const gr_physics *physics, void *bytes, size_t capacity);

// Gives back the hull, compound, mesh or heightfield of the body that was saved with this id and user value.
typedef gr_shape gr_shape_source(void *context, gr_body_id body, uint64_t user);

// Replaces the whole state, ids included, and keeps the allocator, tasks and clock. The bytes need not be
// trusted: on failure nothing changes. With no `source`, each such shape is taken from the body that now has
// the id.
GR_API gr_status gr_physics_restore(gr_physics *physics, const void *bytes, size_t size,
                                    gr_shape_source *source, void *context, gr_error *error);

GR_END_DECLS

#endif
