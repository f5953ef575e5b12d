// A running scene. An entity is an id, a component is plain data in a dense array, and a system is code
// that is told when entities gain or lose the components that it needs.
//
// A world points into the assets that it is given, so they must outlive it, gr_assets struct and all. A
// function that is handed a stale id returns GR_ERROR_ARGUMENT, false or NULL. Pointers that a world hands
// out last until it is next changed or stepped.
#ifndef GROUSER_WORLD_H
#define GROUSER_WORLD_H

#include <grouser/physics.h>
#include <grouser/scene.h>
#include <grouser/vehicle.h>

#define GR_MAX_ENTITIES 4000000
#define GR_MAX_COMPONENTS 64
#define GR_MAX_PARENTS 256

GR_BEGIN_DECLS

typedef struct gr_world gr_world;

// Zeroed, it is no entity.
typedef struct gr_entity {
    uint32_t index, generation;
} gr_entity;

static inline gr_entity gr_no_entity(void) {
    gr_entity none = {0, 0};
    return none;
}

static inline bool gr_same_entity(gr_entity a, gr_entity b) {
    return a.index == b.index && a.generation == b.generation;
}

// Worlds

typedef struct gr_world_def {
    bool without_scripts; // run a scripted scene although no system takes its scripts
    bool all_contacts;    // report them all, not just those of entities with a script or actions
    bool without_chains;  // leave the tracks' chains at rest, as a server may
    gr_allocator allocator;
    gr_tasks tasks;
    double (*clock)(void); // seconds, from any thread, for gr_world_profile; NULL times nothing
    // For restoring bodies that the engine itself put in the world's physics, if they have hulls, compounds,
    // meshes or heightfields. With none, such a body must still exist, and keeps its shape.
    gr_shape_source *shapes;
    void *shapes_context;
} gr_world_def;

static inline gr_world_def gr_default_world_def(void) {
    gr_world_def def = {false, false, false, {NULL, NULL, NULL}, {NULL, 0, NULL}, NULL, NULL, NULL};
    return def;
}

GR_API gr_status gr_world_create(const gr_world_def *def, gr_world **created, gr_error *error);
GR_API void gr_world_destroy(gr_world *world);

// Makes the scene's entities, which take the indices that they have in it. Call it once, after adding
// components and systems and before spawning.
GR_API gr_status gr_world_start(gr_world *world, const gr_assets *assets, const gr_scene *scene,
                                gr_error *error);

// Lets the models and prefabs of another pack be spawned. Where names clash, the earlier pack wins, unless a
// spawn says which it means.
GR_API gr_status gr_world_add_assets(gr_world *world, const gr_assets *assets, gr_error *error);

// The same, with a name by which scripts can choose the pack. It must outlive the world. The assets that the
// world starts with can be named in this way too.
GR_API gr_status gr_world_add_pack(gr_world *world, const char *name, const gr_assets *assets,
                                   gr_error *error);

// The assets with that name, or NULL.
GR_API const gr_assets *gr_world_pack(const gr_world *world, const char *name);

// Runs every system once. After a failure the world can be read and destroyed, but not stepped
// until it is restored.
GR_API gr_status gr_world_step(gr_world *world, float dt, gr_error *error);

GR_API const gr_scene *gr_world_scene(const gr_world *world);
GR_API const gr_assets *gr_world_assets(const gr_world *world); // those that it was started with
GR_API gr_physics *gr_world_physics(const gr_world *world);
GR_API uint64_t gr_world_steps(const gr_world *world);
GR_API double gr_world_time(const gr_world *world);

// Covers all simulated state but the visual chain and levels of detail.
GR_API gr_status gr_world_hash(gr_world *world, uint64_t *hash, gr_error *error);

// Levels of detail go by the distance from here. Until it is set, the scene's first camera is the viewer;
// with none, everything is at its nearest level. Takes effect at once.
GR_API gr_status gr_world_set_viewer(gr_world *world, gr_vec3 position, gr_error *error);

// Named numbers for scripts and systems to read, such as "throttle". One that was never set is 0.
GR_API gr_status gr_world_set_input(gr_world *world, const char *name, float value, gr_error *error);
GR_API float gr_world_input(const gr_world *world, const char *name);

// Entities

typedef struct gr_spawn_def {
    const char *what; // the name of a prefab or a model; NULL makes an empty entity
    const char *name; // is copied; NULL makes one up, such as "crate#3"
    gr_entity parent;
    gr_transform transform;  // relative to the parent
    gr_motion motion;        // of a model; a prefab says its own
    const gr_assets *assets; // of the world's, the only ones to look in; NULL looks in them all
} gr_spawn_def;

static inline gr_spawn_def gr_default_spawn_def(void) {
    gr_spawn_def def = {NULL, NULL, {0, 0}, {{0, 0, 0}, {0, 0, 0, 1}}, GR_DYNAMIC, NULL};
    return def;
}

// `spawned`, which may be NULL, gets the entity or the prefab's root.
GR_API gr_status gr_world_spawn(gr_world *world, const gr_spawn_def *def, gr_entity *spawned,
                                gr_error *error);

// Its children go with it.
GR_API gr_status gr_entity_destroy(gr_world *world, gr_entity entity, gr_error *error);

GR_API bool gr_entity_exists(const gr_world *world, gr_entity entity);
GR_API gr_entity gr_world_find(const gr_world *world, const char *name);

// Walks all entities by index: `for (gr_entity e = gr_no_entity(); gr_world_next(world, &e);)`.
GR_API bool gr_world_next(const gr_world *world, gr_entity *entity);

// The entity that has this index now, if any.
GR_API gr_entity gr_world_entity_at(const gr_world *world, uint32_t index);

// All that a renderer or a tool asks about an entity.
typedef struct gr_entity_view {
    const char *name;
    gr_entity parent;
    const gr_scene_entity *source; // what it was made from: colour, camera, light, terrain; never NULL
    const gr_scene *scene;         // which holds the source's textures and scripts; NULL for a spawned model
    const char *state;             // of its switch, or ""
    const gr_model *model;         // in that state, or NULL
    const gr_shape *shape;         // its collider as it is now posed and scaled, or NULL
    gr_transform transform;        // to world space
    gr_vec3 scale;                 // of its model: the source's times `size`
    float size;                    // the uniform scale that it was given at run time
    gr_aabb bounds;                // in world space
    uint32_t lod;                  // into the model's levels
    float dirt, wetness;           // 0 to 1
    bool has_body;
    gr_body_id body;
    const gr_vehicle *vehicle; // or NULL; drive it with gr_entity_drive
    const gr_assets *assets;   // that it came from
} gr_entity_view;

GR_API bool gr_entity_inspect(const gr_world *world, gr_entity entity, gr_entity_view *view);
GR_API const char *gr_entity_name(const gr_world *world, gr_entity entity);

// Transforms. A dynamic or kinematic body goes its own way when physics moves its parent.

// To world space, `blend` of the way from the step before (0) to the latest (1). A stale id gives the
// identity.
GR_API gr_transform gr_entity_transform(const gr_world *world, gr_entity entity, float blend);

// Puts it there at once, in world space. All its children follow, dynamic ones too.
GR_API gr_status gr_entity_place(gr_world *world, gr_entity entity, gr_transform transform, gr_error *error);

// Moves and turns it in its own space.
GR_API gr_status gr_entity_move(gr_world *world, gr_entity entity, gr_transform by, gr_error *error);

// It stays where it is in the world. gr_no_entity() sets it free.
GR_API gr_status gr_entity_set_parent(gr_world *world, gr_entity entity, gr_entity parent, gr_error *error);

// Scales its model, collider and mass, from the size that it was built at. Children keep their own.
GR_API gr_status gr_entity_set_size(gr_world *world, gr_entity entity, float size, gr_error *error);

// Gives an entity that has a model or a collider another kind of body. It keeps its velocity, unless it
// becomes static. A kinematic vehicle goes where it is put, and its wheels and tracks follow the ground.
GR_API gr_status gr_entity_set_motion(gr_world *world, gr_entity entity, gr_motion motion, gr_error *error);

// Gives a kinematic entity the velocities that take it to `target` in so many seconds, so that it pushes and
// carries what it meets on the way. It keeps them until it is steered again. To jump, use gr_entity_place.
GR_API gr_status gr_entity_steer(gr_world *world, gr_entity entity, gr_transform target, float seconds,
                                 gr_error *error);

// Poses

// Turns a joint toward an angle in radians, within its limits and at its speed.
GR_API gr_status gr_entity_set_joint(gr_world *world, gr_entity entity, const char *joint, float angle,
                                     gr_error *error);
// The same at once, whatever its speed.
GR_API gr_status gr_entity_snap_joint(gr_world *world, gr_entity entity, const char *joint, float angle,
                                      gr_error *error);
GR_API gr_status gr_entity_joint(const gr_world *world, gr_entity entity, const char *joint, float *angle,
                                 gr_error *error);

// Turns a joint so that what faced forward at rest faces a point in the world, as nearly as it can.
GR_API gr_status gr_entity_aim_joint(gr_world *world, gr_entity entity, const char *joint, gr_vec3 point,
                                     gr_error *error);

// For each of the model's nodes, the motion from rest to its pose, in the unscaled model's space. NULL if
// the model has no joints. A part's vertex v is at transform * scale * poses[part.node] * part.transform * v.
GR_API const gr_transform *gr_entity_poses(const gr_world *world, gr_entity entity);

// Where a named node, such as a muzzle, is in the world.
GR_API gr_status gr_entity_node(const gr_world *world, gr_entity entity, const char *node,
                                gr_transform *transform, gr_error *error);

// Switches

// Takes effect at once. The entity keeps its id and its velocity.
GR_API gr_status gr_entity_set_state(gr_world *world, gr_entity entity, const char *state, gr_error *error);

// Vehicles

// A wreck or a kinematic vehicle takes the order and ignores it.
GR_API gr_status gr_entity_drive(gr_world *world, gr_entity entity, gr_drive drive, gr_error *error);

// Constraints

// Joins an entity to another, or to the world if `to` is no entity; the definition's own `to` is not read.
// One that rides on another is held by its carrier's body. The constraint lasts until it breaks, or either
// body is removed. Change, measure or destroy it with the gr_constraint functions and the world's physics.
// `made` may be NULL.
GR_API gr_status gr_entity_constrain(gr_world *world, gr_entity entity, gr_entity to,
                                     const gr_scene_constraint *constraint, gr_constraint_id *made,
                                     gr_error *error);

typedef struct gr_constraint_view {
    gr_constraint_id id;
    const char *name;
    gr_entity to;
    uint32_t next;
} gr_constraint_view;

// Walks those that were made for this entity, oldest first. Start with a zeroed view.
GR_API bool gr_entity_next_constraint(const gr_world *world, gr_entity entity, gr_constraint_view *view);

// Contacts and hits

GR_API gr_entity gr_world_entity_of(const gr_world *world, gr_body_id body);

// The part that lies behind a hit on the entity's collider, or "": a node, or running gear such as "track0"
// or "track1_wheel3". With no point to go by, it is the one that covers most of the hit's child.
GR_API const char *gr_entity_part_at(const gr_world *world, gr_entity entity, int32_t child, gr_vec3 point);
GR_API const char *gr_entity_part(const gr_world *world, gr_entity entity, int32_t child);

typedef struct gr_entity_hit {
    gr_entity entity;
    const char *part; // or ""
    gr_vec3 point, normal;
    float distance;
} gr_entity_hit;

// The first solid thing between two points, other than `ignored`. A miss leaves `hit` as it was.
GR_API bool gr_world_cast_ray(const gr_world *world, gr_vec3 from, gr_vec3 to, gr_entity ignored,
                              gr_entity_hit *hit);

typedef enum gr_event_type {
    GR_EVENT_CONTACT,
    GR_EVENT_SEPARATE,
    GR_EVENT_ENTER,
    GR_EVENT_LEAVE,
    GR_EVENT_SWITCH,
    GR_EVENT_BREAK, // of a's constraint to b, at `point`; there is no b for the world
} gr_event_type;

// Either entity may have been destroyed since.
typedef struct gr_event {
    gr_event_type type;
    gr_entity a, b;              // enter and leave: a is the sensor; switch: there is no b
    gr_vec3 point, normal;       // contact: the normal points from a to b
    float speed;                 // contact: of approach
    const char *state;           // switch: the one that a entered; break: the constraint's name
    const char *part_a, *part_b; // contact: the parts that met, as gr_entity_part_at names them
} gr_event;

// What the latest step's physics found, and the switches since the one before it.
GR_API const gr_event *gr_world_events(const gr_world *world, uint32_t *count);

// Data stores. Each entity has one, and gr_no_entity() names the scene's.

// Always a map. It lasts until this store is next read or changed.
GR_API gr_status gr_world_data(gr_world *world, gr_entity owner, const gr_value **data, gr_error *error);

// Copies the value. A null one removes the key.
GR_API gr_status gr_world_set_data(gr_world *world, gr_entity owner, const char *key, const gr_value *value,
                                   gr_error *error);

// The item of a map with that key, or NULL.
GR_API const gr_value *gr_value_find(const gr_value *map, const char *key);

// A scripting language keeps the stores that its scripts use as its own tables, and the world asks for them.
typedef struct gr_data_keeper {
    // Leaves `*data` NULL if it does not keep this store. The world copies what it is given.
    gr_status (*read)(void *user, gr_entity owner, const gr_value **data, gr_error *error);
    gr_status (*write)(void *user, gr_entity owner, const char *key, const gr_value *value, gr_error *error);
    void *user;
} gr_data_keeper;

GR_API void gr_world_set_data_keeper(gr_world *world, gr_data_keeper keeper);

// Components

typedef uint32_t gr_component_id;
typedef uint64_t gr_component_set;
#define GR_SET(component) ((gr_component_set)1 << (component))

// The world's own, for systems to declare. Their data is reached through the functions above.
enum {
    GR_COMPONENT_TRANSFORM, // every entity has one
    GR_COMPONENT_FORM,      // a model, a collider or both
    GR_COMPONENT_SWITCH,
    GR_COMPONENT_POSE,
    GR_COMPONENT_BODY,
    GR_COMPONENT_VEHICLE,
    GR_COMPONENT_DIRT,
    GR_COMPONENT_LOD,
    GR_COMPONENT_ACTIONS,
    GR_COMPONENT_SCRIPT,
    GR_COMPONENT_DATA,
    GR_COMPONENT_CONSTRAINTS,
    // A later release may have more, so take your ids from gr_world_add_component.
    GR_COMPONENT_BUILT_IN_COUNT,
};

typedef struct gr_component_def {
    const char *name; // its key under an entity's `components` in the scene file; must outlive the world
    uint32_t item_size;
    // Fills in a zeroed item from the scene file's value. If NULL, the item stays zeroed.
    gr_status (*load)(void *user, const gr_value *value, void *item, gr_error *error);
    void *user;

    // A saved world holds each item's bytes. Items with pointers need these two instead. `restore` gets the
    // entity's present item, or a zeroed one.
    gr_status (*save)(void *user, const void *item, gr_stream *stream, gr_error *error);
    gr_status (*restore)(void *user, void *item, gr_stream *stream, gr_error *error);
    // It is no part of the simulation, as a handle for drawing is not. Saving and restoring leave it alone.
    bool unsaved;
} gr_component_def;

static inline gr_component_def gr_default_component_def(void) {
    gr_component_def def = {NULL, 0, NULL, NULL, NULL, NULL, false};
    return def;
}

GR_API gr_status gr_world_add_component(gr_world *world, const gr_component_def *def, gr_component_id *id,
                                        gr_error *error);

// These three are for an engine's own components. Attaching copies the item, over any that was there; it
// must not lie in the component's own array.
GR_API gr_status gr_entity_attach(gr_world *world, gr_entity entity, gr_component_id component,
                                  const void *item, gr_error *error);
GR_API gr_status gr_entity_detach(gr_world *world, gr_entity entity, gr_component_id component,
                                  gr_error *error);
GR_API void *gr_entity_component(const gr_world *world, gr_entity entity, gr_component_id component);

// The dense array of all items, and beside it their owners. The world's own components give only owners.
GR_API void *gr_world_components(const gr_world *world, gr_component_id component, const gr_entity **owners,
                                 uint32_t *count);

// Systems

typedef enum gr_phase { GR_PHASE_SCRIPTS, GR_PHASE_BEFORE_PHYSICS, GR_PHASE_AFTER_PHYSICS } gr_phase;

// Entities that were made together, from a scene or from one of its prefabs.
typedef struct gr_family {
    const gr_scene *scene;    // NULL for a spawned model or an empty entity
    const gr_prefab *prefab;  // NULL unless it was spawned from one
    const gr_entity *members; // in the order of their sources, so the sources' indices apply
    uint32_t count;
} gr_family;

// Any callback may be NULL. Only `update` may make or destroy entities.
typedef struct gr_system_def {
    const char *name;       // for messages; must outlive the world
    gr_phase phase;         // within one, the world's own systems run first, then others as they were added
    gr_component_set needs; // an entity is the system's concern while it has all of these
    // What `update` touches. Neighbours that do not conflict run at once on the engine's threads.
    gr_component_set reads, writes;
    // It runs alone, on the stepping thread. Only such a system may call functions that change the world.
    bool exclusive;
    gr_status (*gained)(void *user, gr_world *world, gr_entity entity, gr_error *error);
    void (*lost)(void *user, gr_world *world, gr_entity entity); // its components are still there
    gr_status (*update)(void *user, gr_world *world, float dt, gr_error *error);
    void (*destroy)(void *user); // with the world
    void *user;

    // If this is not 0, the world keeps that many bytes for the system and passes them in place of `user`.
    // They start as a copy of what `user` points to, or zeroed if that is NULL.
    size_t state_size;
    // As the system is added; it may add components. If it fails, `destroy` is called at once.
    gr_status (*create)(void *user, gr_world *world, gr_error *error);
    // The members have their components, and no system has gained them yet. A failure destroys them all.
    gr_status (*spawned)(void *user, gr_world *world, const gr_family *family, gr_error *error);
    // One of `watches` was attached, or changed by a call. Bodies that physics moves are not reported.
    gr_component_set watches;
    gr_status (*changed)(void *user, gr_world *world, gr_entity entity, gr_component_id component,
                         gr_error *error);
    // Of what the system simulates, for gr_world_hash. Return 0 while there is nothing.
    uint64_t (*hash)(void *user, const gr_world *world);

    // Its part of a saved world; give both or neither. A restore first calls `lost`, `changed` and `gained`
    // for the entities that differ, and undoes whatever those did to the world. Then it calls `restore`,
    // which must read just what `save` wrote, and change only the system's own state.
    gr_status (*save)(void *user, gr_world *world, gr_stream *stream, gr_error *error);
    gr_status (*restore)(void *user, gr_world *world, gr_stream *stream, gr_error *error);
    // May refuse a state from another world before anything changes. `trial` is a world in that state, with
    // only its own systems; an engine's components may have other ids there.
    gr_status (*check)(void *user, gr_world *trial, gr_stream *stream, gr_error *error);
} gr_system_def;

static inline gr_system_def gr_default_system_def(void) {
    gr_system_def def;
    memset(&def, 0, sizeof def);
    def.phase = GR_PHASE_BEFORE_PHYSICS;
    return def;
}

// Before gr_world_start.
GR_API gr_status gr_world_add_system(gr_world *world, const gr_system_def *def, gr_error *error);

// What the callbacks of the first system with this name get as `user`, or NULL if there is no such system.
GR_API void *gr_world_system(const gr_world *world, const char *name);

typedef struct gr_system_time {
    const char *name;
    double seconds; // in the latest step, by the world's `clock`
} gr_system_time;

// Counts the systems that have an `update`, in the order in which they run. False past the last.
GR_API bool gr_world_profile(const gr_world *world, uint32_t index, gr_system_time *time);

GR_END_DECLS

#endif
