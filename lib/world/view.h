#pragma once

#include <grouser/hits.h>

// gr_world_cast_ray, with a filter.
bool gr_cast_at_colliders(const gr_world *world, gr_vec3 from, gr_vec3 to, const gr_hit_filter *admitted,
                          gr_entity_hit *hit);
