// The world's own systems. Each is a gr_system_def, as an engine's is, with its state private to its file:
// `state_size` has the world keep it, and gr_world_system finds it from a function of the API.
//
// To add one, write its file, name it here, and give it a row in the table in schedule.c.
#pragma once

#include "world/state.h"

extern const gr_system_def gr_pose_system;
extern const gr_system_def gr_vehicle_push_system;
extern const gr_system_def gr_physics_system;
extern const gr_system_def gr_transform_system;
extern const gr_system_def gr_vehicle_follow_system;
extern const gr_system_def gr_action_system;
extern const gr_system_def gr_dirt_system;
extern const gr_system_def gr_lod_system;
