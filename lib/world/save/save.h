// Saving and restoring a world.
//
// A state is one stream, which is written afresh each time, and tables of slots (base/slot_table.h) for what
// grows with the scene: entities, bodies, pairs, constraints and waiting actions. The stream has sections:
//
//     needs      the scene, packs, components and systems that a world must have
//     core       the clock, the tables of entities and of each pool's order, the inputs and the scene's store
//     physics
//     items      of each of an engine's components
//     systems    a section for each that has a `restore`
//
// Restoring changes the world in place, slot by slot, and cannot be undone half way. So a state from anywhere
// else is first restored into an empty world, the trial, which is checked as a whole and thrown away.
#pragma once

#include <grouser/world_state.h>

#include "world/state.h"

struct gr_world_state {
    gr_allocator allocator;
    gr_stream stream; // as it was written; its offset is 0 while the state holds nothing
    gr_slot_tables tables;
    uint64_t author; // the serial number of the world that saved it, or 0
};

// The state's stream, from its start.
gr_stream gr_open_state(const gr_world_state *state);

// state.c

gr_status gr_create_state(const gr_allocator *allocator, gr_world_state **created, gr_error *error);

// Rewrites the checksum that ends a state's bytes, so that tests can get changed ones past it.
void gr_seal_state(void *bytes, size_t size);

// needs.c

void gr_write_needs(const gr_world *world, gr_stream *stream);
gr_status gr_check_needs(const gr_world *world, gr_stream *needs, gr_error *error);

// These write or read a reference into the world's packs. A malformed one is read as some valid one.
void gr_stream_origin(const gr_world *world, gr_stream *stream, gr_origin *origin);
void gr_stream_source(const gr_world *world, gr_stream *stream, gr_origin *origin,
                      const gr_scene_entity **source);

// entities.c

// False if memory ran out.
bool gr_save_entities(gr_world *world, gr_stream *stream);

// A restore, in its order. Each takes the table of entities. The first tells systems of the entities that
// they are about to lose. The second lists those that differ in `world->restored`, and touches the bodies
// whose shapes are about to be replaced.
void gr_announce_losses(gr_world *world, const gr_slot_table *table);
bool gr_list_changed_entities(gr_world *world, const gr_slot_table *table);
gr_status gr_restore_entities(gr_world *world, const gr_slot_table *table, gr_error *error);

// Puts each pool in its saved order. It reads on from the table of entities.
gr_status gr_restore_orders(gr_world *world, gr_stream *stream, gr_error *error);

// Tells the systems of the entities in `world->restored`. `told_others` is set if any was not the world's
// own.
gr_status gr_announce_restored(gr_world *world, bool own_only, bool *told_others, gr_error *error);

// For the world's own systems

// A pool with no items, each of whose entities must have these components. False if memory ran out.
void gr_save_set(const gr_pool *set, gr_stream *stream);
gr_status gr_restore_set(const gr_world *world, gr_pool *set, gr_component_set needs, gr_stream *stream,
                         gr_error *error);
