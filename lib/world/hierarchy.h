// Parents, children and their transforms.
#pragma once

#include "world/state.h"

gr_status gr_check_transform(gr_transform transform, gr_error *error);

// Gives a new entity its place. `local` is relative to the parent, if there is one.
gr_status gr_attach_placement(gr_world *world, gr_entity entity, gr_entity parent, gr_transform local,
                              gr_error *error);

// Sets a world transform, and keeps the one that the step began with for blending.
static inline void gr_advance_placement(const gr_world *world, gr_entity entity, gr_transform to) {
    gr_placement *placement = gr_placement_of(world, entity);
    gr_touch_entity(world, entity.index);
    if (placement->moved_in != world->steps) {
        placement->moved_in = world->steps;
        placement->previous = placement->world;
    }
    placement->world = to;
}

// The nearest ancestor that roams, or no entity.
gr_entity gr_carrier_of(const gr_world *world, gr_entity entity);

// Brings along the descendants that do not roam, after the entity has moved.
gr_status gr_carry_children(gr_world *world, gr_entity entity, gr_error *error);

// Announces that the entity and all its descendants have moved, after a change in what carries them.
gr_status gr_refresh_carriers(gr_world *world, gr_entity entity, gr_error *error);

gr_transfer_function gr_transfer_placement;

// Whether all the links agree, and make trees that are not too deep.
bool gr_hierarchy_is_whole(const gr_world *world);
