// What a world is made of.
//
// Each entity has a record, and each kind of component a pool. Systems never call each other. One that
// changes a component announces it, and those that watch the component are called at once: when a switch sets
// the form, physics rebuilds the body and pose the joints. Nothing loops over all entities in a step. A
// system works from the bodies that moved, from events, or from an agenda.
//
// Whatever changes an entity must touch it, or a rollback will miss the change. Attaching, detaching and
// announcing do; code that writes to a component in any other way calls gr_touch_entity.
#pragma once

#include "base/recycler.h"
#include "base/slot_table.h"
#include "world/components.h"
#include "world/pool.h"

enum { GR_MAX_SYSTEMS = 64 };

// Where an entity's definition came from, and so what the indices in it refer to.
typedef struct gr_origin {
    const gr_assets *assets;
    const gr_scene *scene; // NULL for a spawned model
} gr_origin;

typedef struct gr_entity_record {
    uint32_t generation; // odd while the entity exists
    int32_t next;        // in its name's bucket, or in the list of free records
    uint32_t name_hash;
    bool complete; // until then, no system is told that it has gained the entity
    const char *name;
    gr_allocation name_copy; // unless the name lies in the assets
    const gr_scene_entity *source;
    gr_origin origin;
    gr_component_set components;
    uint64_t systems; // a bit for each that has gained it
} gr_entity_record;

typedef void gr_release_function(gr_world *world, gr_entity owner, void *item);

// Writes an item to its entity's saved record, or reads it back into the present item or a zeroed one. It
// announces nothing. Invalid input is GR_ERROR_INPUT or a malformed stream, and needs no message.
typedef gr_status gr_transfer_function(gr_world *world, gr_entity owner, void *item, gr_stream *stream);

// The order of a pool is saved in runs of this many places.
enum { GR_ORDER_RUN = 64 };

typedef struct gr_component_kind {
    gr_pool pool;
    gr_component_def def;
    gr_release_function *release;   // or NULL
    gr_transfer_function *transfer; // or NULL
    gr_stamps order;                // by run
} gr_component_kind;

typedef struct gr_system {
    gr_system_def def; // `user` is the state that the world keeps, if `state_size` is set
    bool built_in;
    gr_error result; // of `update`, when it runs beside others
    double seconds;
} gr_system;

typedef struct gr_added_pack {
    const char *name; // or NULL
    const gr_assets *assets;
} gr_added_pack;

typedef GR_ARRAY(gr_event) gr_events;

typedef struct gr_input {
    gr_allocation name;
    float value;
} gr_input;

// An entity that differs from the state that is being restored.
typedef struct gr_restored_entity {
    uint32_t index;
    bool stays;      // the same entity is there before and after
    bool keeps_form; // and has the same form, size and motion
} gr_restored_entity;

struct gr_world {
    gr_world_def def;
    const gr_allocator *allocator;
    gr_recycler recycler;
    gr_allocator recycled; // takes from that, for what entities own
    uint64_t serial;       // no other world of this process has the same
    gr_origin origin;
    GR_ARRAY(gr_added_pack) packs;
    gr_scene_entity blank_source; // of entities that no scene describes
    gr_physics *physics;
    uint64_t steps;
    double time;
    bool running; // it was started without failing
    bool stepping;
    bool restoring;  // this stays set if a restore fails
    bool rebuilding; // within a restore: entities come and go, but the physics restores their bodies itself
    gr_error failure;

    GR_ARRAY(gr_entity_record) records;
    GR_ARRAY(int32_t) buckets; // of names; the count is a power of two
    int32_t first_free;
    uint64_t names_made;
    gr_stamps stamps; // by entity index
    GR_ARRAY(gr_restored_entity) restored;

    gr_component_kind components[GR_MAX_COMPONENTS];
    uint32_t component_count;
    gr_component_set saved_components;
    GR_ARRAY(gr_system) systems;

    GR_ARRAY(gr_entity) moved; // by this step's physics
    gr_events events;          // as of the latest physics
    gr_events switches;        // since then
    GR_ARRAY(gr_input) inputs;
    gr_store store;
    gr_data_keeper keeper;
};

// Entities

static inline gr_entity_record *gr_record_of(const gr_world *world, gr_entity entity) {
    assert(entity.index < world->records.count);
    return &world->records.items[entity.index];
}

static inline gr_entity gr_entity_with_index(const gr_world *world, int32_t index) {
    return (gr_entity){(uint32_t)index, world->records.items[index].generation};
}

static inline void gr_touch_entity(const gr_world *world, uint32_t index) {
    gr_touch_slot(&world->stamps, index);
}

// Fails for a stale id.
gr_status gr_require_entity(const gr_world *world, gr_entity entity, gr_error *error);

// Makes room for the records and names of so many in all. False if memory ran out.
bool gr_reserve_entities(gr_world *world, uint32_t count);

// An entity with no components. The name is copied if `copy_name` is set.
gr_status gr_create_entity(gr_world *world, const char *name, bool copy_name, gr_entity *created,
                           gr_error *error);

// The same with a given id, whose record must be free. It leaves the list of free records to the caller, and
// fails with no message.
gr_status gr_revive_entity(gr_world *world, gr_entity entity, const char *name, bool copy_name);

// Whether that list holds each free record once.
bool gr_free_list_is_whole(const gr_world *world);

// Takes away its components and frees its record. It must have no relatives.
void gr_forget_entity(gr_world *world, gr_entity entity);

// Components. These trust their ids.

// For a system's `create`: describes one of the world's own components.
static inline void gr_define_component(gr_world *world, gr_component_id component, uint32_t item_size,
                                       gr_release_function *release, gr_transfer_function *transfer) {
    world->components[component] =
        (gr_component_kind){.pool.item_size = item_size, .release = release, .transfer = transfer};
}

// The item, or NULL.
static inline void *gr_find_item(const gr_world *world, gr_entity entity, gr_component_id component) {
    const gr_pool *pool = &world->components[component].pool;
    return gr_pool_has(pool, entity.index) ? gr_pool_item(pool, entity.index) : NULL;
}

// In a large scene, what moves is seldom in the cache. A loop over `moved` prefetches this many items ahead.
enum { GR_MOVES_AHEAD = 8 };

GR_PREFETCHER void gr_prefetch_moved(const gr_world *world, uint32_t i, gr_component_id component) {
    if (i + 2 * GR_MOVES_AHEAD < world->moved.count) {
        gr_pool_prefetch(&world->components[component].pool, world->moved.items[i + 2 * GR_MOVES_AHEAD].index,
                         world->moved.items[i + GR_MOVES_AHEAD].index);
    }
}

// The item of a component that the entity is known to have.
static inline void *gr_item(const gr_world *world, gr_entity entity, gr_component_id component) {
    return gr_pool_item(&world->components[component].pool, entity.index);
}

static inline gr_placement *gr_placement_of(const gr_world *world, gr_entity entity) {
    return gr_item(world, entity, GR_COMPONENT_TRANSFORM);
}

// NULL if the entity has no model.
static inline const gr_model *gr_model_of(const gr_world *world, gr_entity entity) {
    const gr_form_state *figure = gr_find_item(world, entity, GR_COMPONENT_FORM);
    return figure ? figure->model : NULL;
}

static inline gr_vec3 gr_scale_of(const gr_world *world, gr_entity entity) {
    return gr_scale(gr_record_of(world, entity)->source->scale, gr_placement_of(world, entity)->size);
}

// The item, zeroed if it is new, or NULL if memory ran out. Fill it in and then announce it.
void *gr_attach(gr_world *world, gr_entity entity, gr_component_id component);
void gr_detach(gr_world *world, gr_entity entity, gr_component_id component);

bool gr_allocate_block(const gr_world *world, gr_allocation *block, size_t size);
bool gr_copy_text(const gr_world *world, gr_allocation *block, const char *text);
void gr_release_block(const gr_world *world, gr_allocation *block);

// Systems

// Tells the systems that watch a component that it has changed, and any that now need the entity.
gr_status gr_announce(gr_world *world, gr_entity entity, gr_component_id component, gr_error *error);

// Tells each system that has come to need the entity.
gr_status gr_join_systems(gr_world *world, gr_entity entity, gr_error *error);

// Tells each system that needs more than the components that it will keep.
void gr_leave_systems(gr_world *world, gr_entity entity, gr_component_set kept);

gr_status gr_add_built_in_systems(gr_world *world, gr_error *error);
void gr_destroy_systems(gr_world *world);
gr_status gr_run_systems(gr_world *world, float dt, gr_error *error);

// world.c

// Fails with no message.
gr_status gr_transfer_inputs(gr_world *world, gr_stream *stream);

// systems/physics.c

// The entity that has this body, given the body's user value; or no entity.
gr_entity gr_owner_of_body(const gr_world *world, gr_body_id body, uint64_t user);

// spawn.c

// Gives the world its scene and its physics, but none of the scene's entities.
gr_status gr_start_empty(gr_world *world, gr_origin origin, gr_error *error);

// Attaches those of an engine's components that are in the set and that the entity's source has values for.
gr_status gr_load_components(gr_world *world, gr_entity entity, gr_component_set set, gr_error *error);

// The definition's `what` and `motion` are not read.
gr_status gr_spawn_prefab(gr_world *world, gr_origin origin, const gr_prefab *prefab, const gr_spawn_def *def,
                          gr_entity *spawned, gr_error *error);

// store.c

gr_release_function gr_release_store;
gr_transfer_function gr_transfer_store;
