// Cues start and stop particles and sounds, by name. The world only lists them, for <grouser/effects.h> or an
// engine to act on. They are neither hashed nor saved, so a server that has no effects runs the same.
#ifndef GROUSER_CUES_H
#define GROUSER_CUES_H

#include <grouser/world.h>

#define GR_MAX_CUES 65536 // in a step; any more are dropped

GR_BEGIN_DECLS

typedef enum gr_cue_type {
    GR_CUE_PARTICLES,
    GR_CUE_STOP_PARTICLES,
    GR_CUE_SOUND,
    GR_CUE_STOP_SOUND,
} gr_cue_type;

typedef struct gr_cue {
    gr_cue_type type;
    const char *name;      // to stop, NULL or "" means all of the entity's
    gr_entity entity;      // that it follows, or none
    const char *node;      // of that entity's model; NULL or "" for none
    gr_vec3 at, direction; // in the space of the node, the entity or else the world; a direction may be zero
    const gr_scene *scene; // where the name is looked up first; NULL takes the entity's, or else the world's
} gr_cue;

// The texts are copied. It fails for a stale entity or an unknown node, but not for an unknown name.
GR_API gr_status gr_world_cue(gr_world *world, const gr_cue *cue, gr_error *error);

typedef struct gr_listed_cue {
    gr_cue cue;         // no pointer is NULL, but its entity may have been destroyed since
    gr_transform space; // of the node or the entity, as it was cued; the identity for neither
} gr_listed_cue;

// Those of the latest step's scripts and actions, after any that were given since the step before.
GR_API const gr_listed_cue *gr_world_cues(const gr_world *world, uint32_t *count);

GR_END_DECLS

#endif
