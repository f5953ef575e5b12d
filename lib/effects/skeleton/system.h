// The animation system's state.
//
// A clip that is playing is a start time and a speed, so a step does nothing for it: its pose is a function
// of the world's time, and is worked out only when something asks. Renderers ask for what they draw. A step
// asks only for the carriers of riders, and only while they move.
#pragma once

#include "effects/skeleton/matrix.h"
#include "world/state.h"

enum { GR_MAX_PLAYS = 2 * GR_ANIMATION_LAYERS };

typedef struct gr_play {
    double start; // by the world's time
    int32_t clip; // or GR_NONE, while a layer fades out
    uint32_t layer;
    float time, speed, fade;
    bool loop;
} gr_play;

// An entity that has played something.
typedef struct gr_animator {
    const gr_skeleton *skeleton;
    double until; // its pose is the same at all times from this one on
    uint32_t count;
    gr_play plays[GR_MAX_PLAYS]; // by layer; within one, each fades in over those before it
} gr_animator;

// A bone, or with none a node.
typedef struct gr_mount {
    const gr_model *model;
    int32_t bone, node;
} gr_mount;

typedef struct gr_rider {
    gr_entity carrier;
    gr_mount mount;
    gr_transform offset;
    bool settled; // it has come to rest with its carrier's pose
} gr_rider;

// All that a pose depends on.
typedef struct gr_moment {
    const gr_skeleton *skeleton;
    size_t count;
    struct gr_clip_moment {
        int32_t clip;
        uint32_t layer;
        float time, share;
    } clips[GR_MAX_PLAYS];
} gr_moment;

typedef struct gr_kept_skinning {
    gr_moment moment;
    GR_ARRAY(gr_bone_matrix) matrices;
} gr_kept_skinning;

typedef struct gr_animation_system {
    const gr_allocator *allocator;
    gr_pool animators, riders;
    float dt; // of the latest step

    // Not part of the simulation:
    gr_moment placed; // that `bones` is of
    GR_ARRAY(gr_bone_matrix) bones;
    GR_ARRAY(gr_bone_pose) poses;
    GR_ARRAY(gr_kept_skinning) kept;
} gr_animation_system;

// system.c

// NULL if the world has none.
gr_animation_system *gr_animation_of(const gr_world *world);

// Fails if the world has none, or the entity's id is stale.
gr_status gr_require_animation(const gr_world *world, gr_entity entity, gr_animation_system **system,
                               gr_error *error);

static inline gr_animator *gr_animator_of(const gr_animation_system *system, gr_entity entity) {
    return gr_pool_has(&system->animators, entity.index) ? gr_pool_item(&system->animators, entity.index)
                                                         : NULL;
}

// play.c

// With a `rate`, the times of clips that are running are rounded to so many a second.
gr_moment gr_moment_of(const gr_animator *animator, double time, float rate);

// After an entity's model has changed, it plays on with the clips of the same names.
void gr_carry_over_clips(gr_animation_system *system, const gr_world *world, gr_entity entity);

// evaluate.c

// Each bone in model space, until the next call. NULL if memory ran out.
const gr_bone_matrix *gr_bones_at(gr_animation_system *system, const gr_moment *moment);

// The same for an entity as it is now. NULL too if it has never played anything.
const gr_bone_matrix *gr_entity_bones(const gr_world *world, gr_entity entity);

// ride.c

// False once it has taken another parent, though it stays in the pool until the next step.
static inline bool gr_is_riding(const gr_world *world, gr_entity entity, const gr_rider *rider) {
    return gr_entity_exists(world, rider->carrier) &&
           gr_placement_of(world, entity)->parent == (int32_t)rider->carrier.index;
}

gr_status gr_move_riders(gr_animation_system *system, gr_world *world, float dt, gr_error *error);

// After an entity's model has changed, its riders take the bones of the same names, or get off.
void gr_carry_over_riders(gr_animation_system *system, const gr_world *world, gr_entity carrier);
