// The world's own systems, and what the rest of the world needs in order to make and end entities.
#pragma once

#include "world/state.h"

// In the order in which they run.
extern const gr_system gr_pose_system, gr_vehicle_push_system, gr_physics_system, gr_transform_system,
    gr_vehicle_follow_system, gr_action_system, gr_dirt_system, gr_lod_system;

gr_release_function gr_release_pose, gr_release_body, gr_release_driver, gr_release_dirt, gr_release_detail,
    gr_release_actions;

// Binds the source's actions and starts their timers. `family` holds the entities that their indices count.
gr_status gr_attach_actions(gr_world *world, gr_entity entity, const gr_entity *family, gr_error *error);

uint64_t gr_hash_pending_actions(const gr_world *world);
