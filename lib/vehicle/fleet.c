// Steps many vehicles. Each has left the cache since its last step, so its memory is asked for ahead, in
// stages: first what says where its arrays lie, and later the arrays and the ground that it stood on.
#include "physics/constraints/supports.h"
#include "physics/state.h"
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
    }
    gr_prefetch(vehicle->rays, drawn_too ? vehicle->ray_count * sizeof *vehicle->rays : 0);
}

// A triangle says where its corners lie, so they are asked for a vehicle after it.
GR_PREFETCHER void prefetch_trail(const gr_ground_trail *trail, const gr_physics *physics, bool corners) {
    const gr_body *ground = gr_find_body(physics, trail->body);
    for (uint32_t i = 0; ground && ground->shape_type == GR_SHAPE_MESH && i < trail->count; i++) {
        const gr_mesh_tree *mesh = ground->def.shape.mesh;
        uint32_t last = mesh->triangle_count - 1;
        const gr_mesh_triangle *triangle = &mesh->triangles[GR_MIN(trail->triangles[i], last)];
        if (corners) {
            const gr_vec3 *first = &mesh->vertices[triangle->first];
            __builtin_prefetch(first);
            __builtin_prefetch(first + triangle->second);
            __builtin_prefetch(first + triangle->third);
        } else {
            uint32_t run = trail->triangles[i] / GR_TRAIL_RUN * GR_TRAIL_RUN;
            __builtin_prefetch(&mesh->triangles[GR_MIN(run, last)]);
            __builtin_prefetch(&mesh->triangles[GR_MIN(run + GR_TRAIL_RUN, last)]);
        }
    }
}

static gr_status step_each(const gr_fleet_member *fleet, uint32_t count, gr_physics *physics, float dt,
                           bool follows, gr_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (i + 3 < count) {
            prefetch_head(&fleet[i + 3], physics);
        }
        if (follows && i + 2 < count) {
            prefetch_trail(&fleet[i + 2].vehicle->trail, physics, false);
            prefetch_trail(&fleet[i + 1].vehicle->trail, physics, true);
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
