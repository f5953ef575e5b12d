// The transform system: children follow the parents that physics has moved.
#include "world/hierarchy.h"
#include "world/systems/systems.h"

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    (void)user, (void)dt;
    for (uint32_t i = 0; i < world->moved.count; i++) {
        gr_prefetch_moved(world, i, GR_COMPONENT_TRANSFORM);
        GR_TRY(gr_carry_children(world, world->moved.items[i], error));
    }
    return GR_OK;
}

const gr_system_def gr_transform_system = {
    .name = "transform",
    .phase = GR_PHASE_AFTER_PHYSICS,
    .exclusive = true,
    .update = update,
};
