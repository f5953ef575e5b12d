// Saving a whole world, and going back to it: for rollback, for a client that joins late, and for replays.
//
// A state holds all that is simulated, scripts included, and a world that is restored to it goes on with the
// same bits. It is good on any machine, with the same version of grouser and the very same packs. It is no
// format for saved games: another version refuses it.
#ifndef GROUSER_WORLD_STATE_H
#define GROUSER_WORLD_STATE_H

#include <grouser/world.h>

GR_BEGIN_DECLS

// It points into no world and no pack.
typedef struct gr_world_state gr_world_state;

// Makes `*state` if it is NULL, with the world's allocator, and otherwise overwrites it. Overwriting costs in
// proportion to what has changed since, and allocates only if the world has grown by a quarter.
// Call it between steps. After a failure, a state that existed holds nothing.
GR_API gr_status gr_world_save(gr_world *world, gr_world_state **state, gr_error *error);
GR_API void gr_world_state_destroy(gr_world_state *state);

// The world must have been started with the same scene, packs, saved components and saved systems. It may
// have been stepped any number of times, and may have failed. Ids come back as they were.
//
// A state that this world saved costs in proportion to what differs. Any other is first checked in full, and
// if it is refused the world is as it was. If memory runs out or an engine's callback fails, the world can
// only be destroyed.
GR_API gr_status gr_world_restore(gr_world *world, const gr_world_state *state, gr_error *error);

// As bytes, for a file or a network. Returns their size, and writes them if they fit. They compress well.
GR_API size_t gr_world_state_write(const gr_world_state *state, void *bytes, size_t capacity);

// The bytes need not be trusted, and are copied. `allocator` may be NULL.
GR_API gr_status gr_world_state_read(const void *bytes, size_t size, const gr_allocator *allocator,
                                     gr_world_state **state, gr_error *error);

// What a state needs. The texts last as long as it does, unless it is overwritten.

typedef struct gr_state_summary {
    const char *scene;
    uint64_t steps;
    uint32_t pack_count; // the first is the one that the world was started with
} gr_state_summary;

GR_API gr_state_summary gr_world_state_summary(const gr_world_state *state);

typedef struct gr_state_pack {
    const char *name;  // that gr_world_add_pack gave it; or else that of its first scene or model
    uint64_t checksum; // as in its gr_assets
} gr_state_pack;

// Zeroed past the last.
GR_API gr_state_pack gr_world_state_pack(const gr_world_state *state, uint32_t index);

GR_END_DECLS

#endif
