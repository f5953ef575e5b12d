// A small scene written out by hand, in which every system has something to do.
#pragma once

#include <grouser/world.h>

#include "base/arena.h"

// The scene's entities, by index.
enum { STAGE_GROUND, STAGE_TOWER, STAGE_TANK, STAGE_LAMP, STAGE_BALL, STAGE_ENTITIES };

// The model "tower" has the nodes base, turret, gun and muzzle, joints for the middle two, and levels of
// detail from 10 and 100 m. Its gun's box reaches from z = -1 to -3 at y = 2. The tank has a wreck for its
// second state, and carries the lamp. The ball bounces; when it lands, it spawns the prefab "spark" and sets
// `landed` in its own data. The tower and the ball have the engine component `fuel`.
gr_assets *stage_assets(gr_arena *arena);

// Destroyed with the arena. Not started.
gr_world *stage_world(gr_arena *arena, const gr_world_def *def);

void run_world(gr_world *world, uint32_t steps);
gr_entity_view view_of(const gr_world *world, gr_entity entity);
