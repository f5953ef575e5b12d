// The dirt system: a vehicle gathers dirt as its tracks churn mud, is washed in water, and then dries.
// Mud or water is either the ground that its wheels stand on, or a sensor that it is in. A parked vehicle
// that has finished washing or drying is left alone, until it moves or a sensor reaches or leaves it.
#include "world/systems/systems.h"

static const float LENGTHS_TO_CAKE = 4.0f; // of track that must run through mud to go from clean to caked
static const float SECONDS_TO_WASH = 3.0f;
static const float SECONDS_TO_SOAK = 0.5f;
static const float SECONDS_TO_DRY = 20.0f;
static const float THINNEST_BOX = 1e-3f;

enum { MAX_NEIGHBOURS = 64 };

// Steps between two looks at what a vehicle is in.
enum { LOOK_INTERVAL = 6 };

typedef struct dirt_system {
    const gr_allocator *allocator;
    gr_pool weathering; // the entities whose dirt or wetness may change
    bool has_surfaces;  // some body is mud or water, or has been
} dirt_system;

static gr_surface surface_of(const gr_world *world, gr_entity entity) {
    return gr_entity_exists(world, entity) ? gr_record_of(world, entity)->source->surface : GR_SURFACE_PLAIN;
}

// Water outweighs mud, and mud plain ground, as they are ordered in gr_surface.
static gr_surface wetter(gr_surface a, gr_surface b) { return GR_MAX(a, b); }

// Tests the vehicle's bounds, since its collider stops short of the ground and would miss a shallow puddle.
static gr_surface find_puddle(const gr_world *world, gr_entity entity, gr_body_id hull) {
    gr_aabb bounds = ((const gr_form_state *)gr_item(world, entity, GR_COMPONENT_FORM))->bounds;
    gr_vec3 half_extents = gr_max3(gr_scale(gr_aabb_size(bounds), 0.5f), gr_splat(THINNEST_BOX));
    gr_shape box = {.type = GR_SHAPE_BOX, .box = {gr_aabb_center(bounds), half_extents, gr_quat_identity()}};
    gr_query_filter filter = {.ignore = hull, .sensors = true};
    gr_body_id bodies[MAX_NEIGHBOURS];
    uint32_t count = gr_physics_overlap(world->physics, &box, gr_placement_of(world, entity)->world, &filter,
                                        bodies, MAX_NEIGHBOURS);
    gr_surface found = GR_SURFACE_PLAIN;
    for (uint32_t i = 0; i < GR_MIN(count, MAX_NEIGHBOURS); i++) {
        gr_entity other = gr_world_entity_of(world, bodies[i]);
        if (gr_entity_exists(world, other) && gr_record_of(world, other)->source->sensor) {
            found = wetter(found, surface_of(world, other));
        }
    }
    return found;
}

static gr_surface find_ground(const gr_world *world, const gr_driver *driver) {
    gr_surface found = GR_SURFACE_PLAIN;
    gr_body_id last = {0};
    for (uint32_t t = 0; driver && t < driver->rig->track_count; t++) {
        for (uint32_t w = 0; w < driver->rig->tracks[t].wheel_count; w++) {
            gr_wheel_state wheel = gr_vehicle_wheel_state(driver->vehicle, t, w);
            if (wheel.touching && !gr_same_body(wheel.body, last)) {
                last = wheel.body;
                found = wetter(found, surface_of(world, gr_world_entity_of(world, last)));
            }
        }
    }
    return found;
}

// Track lengths a second, of the faster track.
static float churn(const gr_driver *driver) {
    float fastest = 0.0f;
    for (uint32_t t = 0; driver && t < driver->rig->track_count; t++) {
        float length = driver->rig->tracks[t].size.x * driver->scale;
        fastest = gr_max(fabsf(gr_vehicle_track_speed(driver->vehicle, t)) / length, fastest);
    }
    return fastest;
}

static void weather(const gr_driver *driver, gr_dirt_state *state, float dt) {
    if (state->surface == GR_SURFACE_WATER) {
        state->dirt = gr_max(state->dirt - dt / SECONDS_TO_WASH, 0.0f);
        state->wetness = gr_min(state->wetness + dt / SECONDS_TO_SOAK, 1.0f);
        return;
    }
    if (state->surface == GR_SURFACE_MUD) {
        state->dirt = gr_min(state->dirt + churn(driver) * dt / LENGTHS_TO_CAKE, 1.0f);
    }
    state->wetness = gr_max(state->wetness - dt / SECONDS_TO_DRY, 0.0f);
}

// Returns whether it needs another visit.
static bool visit(const gr_world *world, gr_entity entity, float dt) {
    gr_dirt_state *state = gr_item(world, entity, GR_COMPONENT_DIRT);
    const gr_driver *driver = gr_find_item(world, entity, GR_COMPONENT_VEHICLE);
    const gr_body_link *hull = gr_find_item(world, entity, GR_COMPONENT_BODY);
    if ((world->steps + entity.index) % LOOK_INTERVAL == 0 && state->stirred) {
        state->surface = hull ? wetter(find_ground(world, driver), find_puddle(world, entity, hull->id))
                              : GR_SURFACE_PLAIN;
        state->stirred = false;
    }
    gr_touch_entity(world, entity.index);
    gr_dirt_state before = *state;
    weather(driver, state, dt);
    return state->stirred || state->dirt != before.dirt || state->wetness != before.wetness;
}

// Has its surface looked up again. False if memory ran out.
static bool stir(dirt_system *system, const gr_world *world, gr_entity entity) {
    gr_dirt_state *state = gr_find_item(world, entity, GR_COMPONENT_DIRT);
    if (!state || !gr_entity_exists(world, entity)) {
        return true;
    }
    gr_touch_entity(world, entity.index);
    state->stirred = true;
    return gr_pool_add(world->allocator, &system->weathering, entity);
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    dirt_system *system = user;
    if (!system->has_surfaces) {
        return GR_OK;
    }
    bool listed = true;
    for (uint32_t i = 0; i < world->moved.count; i++) {
        listed &= stir(system, world, world->moved.items[i]);
    }
    for (uint32_t i = 0; i < world->events.count; i++) {
        const gr_event *event = &world->events.items[i];
        listed &=
            (event->type != GR_EVENT_ENTER && event->type != GR_EVENT_LEAVE) || stir(system, world, event->b);
    }
    for (uint32_t i = system->weathering.owners.count; i-- > 0;) {
        gr_entity entity = system->weathering.owners.items[i];
        if (!visit(world, entity, dt)) {
            gr_pool_remove(&system->weathering, entity.index);
        }
    }
    return listed ? GR_OK : gr_fail_memory(error);
}

// A wreck keeps the dirt that it had as a vehicle.
static gr_status changed(void *user, gr_world *world, gr_entity entity, gr_component_id component,
                         gr_error *error) {
    dirt_system *system = user;
    system->has_surfaces |= surface_of(world, entity) != GR_SURFACE_PLAIN;
    bool attached = component != GR_COMPONENT_VEHICLE || gr_attach(world, entity, GR_COMPONENT_DIRT);
    return attached && stir(system, world, entity) ? GR_OK : gr_fail_memory(error);
}

static void release_dirt(gr_world *world, gr_entity owner, void *item) {
    (void)item;
    dirt_system *system = gr_world_system(world, gr_dirt_system.name);
    gr_pool_remove(&system->weathering, owner.index);
}

static gr_status transfer_dirt(gr_world *world, gr_entity owner, void *item, gr_stream *stream) {
    (void)world, (void)owner;
    gr_dirt_state *state = item;
    GR_STREAM_FLOATS(stream, state->dirt);
    GR_STREAM_FLOATS(stream, state->wetness);
    state->surface = (gr_surface)gr_stream_choice(stream, state->surface, GR_SURFACE_WATER);
    gr_stream_flag(stream, &state->stirred);
    return GR_OK;
}

static gr_status save(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)world, (void)error;
    dirt_system *system = user;
    gr_stream_flag(stream, &system->has_surfaces);
    gr_save_set(&system->weathering, stream);
    return GR_OK;
}

static gr_status restore(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    dirt_system *system = user;
    gr_stream_flag(stream, &system->has_surfaces);
    return gr_restore_set(world, &system->weathering, GR_SET(GR_COMPONENT_DIRT), stream, error);
}

static gr_status create(void *user, gr_world *world, gr_error *error) {
    (void)error;
    ((dirt_system *)user)->allocator = world->allocator;
    gr_define_component(world, GR_COMPONENT_DIRT, sizeof(gr_dirt_state), release_dirt, transfer_dirt);
    return GR_OK;
}

static void destroy(void *user) {
    dirt_system *system = user;
    gr_pool_release(system->allocator, &system->weathering);
}

const gr_system_def gr_dirt_system = {
    .name = "dirt",
    .phase = GR_PHASE_AFTER_PHYSICS,
    .exclusive = true, // since it allocates
    .watches = GR_SET(GR_COMPONENT_VEHICLE) | GR_SET(GR_COMPONENT_BODY),
    .state_size = sizeof(dirt_system),
    .create = create,
    .changed = changed,
    .update = update,
    .save = save,
    .restore = restore,
    .destroy = destroy,
};
