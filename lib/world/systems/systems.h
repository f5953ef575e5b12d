// The world's own systems. Each is a gr_system_def, as an engine's is, with its state private to its file:
// `state_size` has the world keep it, and gr_world_system finds it from a function of the API.
//
// What it simulates must be saved: by its component's `transfer` if it is an entity's, or else by its `save`.
// One that has a `restore` hears nothing from a restore but that call.
//
// To add one, write its file, name it here, and give it a row in the table in schedule.c.
#pragma once

#include "world/save/save.h"

extern const gr_system_def gr_pose_system;
extern const gr_system_def gr_vehicle_push_system;
extern const gr_system_def gr_physics_system;
extern const gr_system_def gr_constraint_system;
extern const gr_system_def gr_transform_system;
extern const gr_system_def gr_vehicle_follow_system;
extern const gr_system_def gr_action_system;
extern const gr_system_def gr_blast_system;
extern const gr_system_def gr_cue_system;
extern const gr_system_def gr_dirt_system;
extern const gr_system_def gr_lod_system;
extern const gr_system_def gr_exact_system;

// An entity as its body's `user`.
static inline uint64_t gr_pack_entity(gr_entity entity) {
    return (uint64_t)entity.generation << 32 | entity.index;
}

static inline gr_entity gr_unpack_entity(uint64_t user) {
    return (gr_entity){(uint32_t)user, (uint32_t)(user >> 32)};
}

static inline bool gr_is_in_range(gr_vec3 point) {
    return gr_finite3(point) && gr_largest(gr_abs(point)) <= GR_MAX_COORDINATE;
}

// lod.c

// NULL while there is none.
const gr_vec3 *gr_viewer_of(const gr_world *world);

// action.c

// Sets off the contact actions of an entity that a blow from no other entity has broken.
gr_status gr_hear_blow(gr_world *world, gr_entity owner, float speed, gr_error *error);

// breaking.c

// Whether an action switches or removes its own entity in the step of a contact.
bool gr_action_breaks(const gr_action *action);

// Sets how an entity's body gives way, from the actions that can break it as it is now.
void gr_weaken_body(const gr_world *world, gr_entity entity, gr_body_def *def);
