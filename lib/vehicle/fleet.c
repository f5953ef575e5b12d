// Steps many vehicles. Each has left the cache since its last step, so its memory is asked for ahead, in two
// stages: first what says where its arrays lie, and a vehicle later the arrays.
#include "physics/constraints/supports.h"
#include "vehicle/gear.h"

GR_PREFETCHER void prefetch_head(const gr_fleet_member *member, const gr_physics *physics) {
    gr_prefetch(member->vehicle, sizeof(gr_vehicle) + 2 * sizeof(gr_gear));
    gr_prefetch_rider(physics, member->hull.index);
}

GR_PREFETCHER void prefetch_state(const gr_fleet_member *member, const gr_physics *physics, bool drawn_too) {
    const gr_vehicle *vehicle = member->vehicle;
    uint32_t count = 0;
    const gr_support *supports = gr_body_supports(physics, member->hull, &count);
    gr_prefetch((const char *)vehicle + vehicle->ids_at, vehicle->visual_at - vehicle->ids_at);
    gr_prefetch(supports, count * sizeof *supports);
    for (uint32_t i = 0; drawn_too && i < vehicle->gear_count; i++) {
        const gr_gear *gear = &vehicle->gears[i];
        gr_prefetch(gear->previous_offsets, gear->wheel_count * sizeof(float));
        gr_prefetch(gear->points, gear->node_count * sizeof *gear->points);
        gr_prefetch(gear->previous_points, gear->node_count * sizeof *gear->points);
    }
    gr_prefetch(vehicle->rays, drawn_too ? vehicle->ray_count * sizeof *vehicle->rays : 0);
}

static gr_status step_each(const gr_fleet_member *fleet, uint32_t count, gr_physics *physics, float dt,
                           bool follows, gr_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (i + 2 < count) {
            prefetch_head(&fleet[i + 2], physics);
        }
        if (i + 1 < count) {
            prefetch_state(&fleet[i + 1], physics, follows);
        }
        GR_TRY((follows ? gr_vehicle_follow : gr_vehicle_push)(fleet[i].vehicle, physics, fleet[i].hull, dt,
                                                               error));
    }
    return GR_OK;
}

gr_status gr_fleet_push(const gr_fleet_member *fleet, uint32_t count, gr_physics *physics, float dt,
                        gr_error *error) {
    return step_each(fleet, count, physics, dt, false, error);
}

gr_status gr_fleet_follow(const gr_fleet_member *fleet, uint32_t count, gr_physics *physics, float dt,
                          gr_error *error) {
    return step_each(fleet, count, physics, dt, true, error);
}
