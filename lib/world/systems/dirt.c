// The dirt system: a vehicle gathers dirt as its tracks churn mud, is washed in water, and then dries.
// Mud or water is either the ground that its wheels stand on, or a sensor that it is in.
#include "world/systems/systems.h"

static const float lengths_to_cake = 4.0f; // of track that must run through mud to go from clean to caked
static const float seconds_to_wash = 3.0f;
static const float seconds_to_soak = 0.5f;
static const float seconds_to_dry = 20.0f;

static gr_surface surface_of(const gr_world *world, gr_entity entity) {
    return gr_entity_exists(world, entity) ? gr_record_of(world, entity)->source->surface : GR_SURFACE_PLAIN;
}

static void note_crossing(const gr_world *world, const gr_event *event) {
    gr_grime *grime =
        gr_entity_exists(world, event->b) ? gr_find_item(world, event->b, GR_COMPONENT_DIRT) : NULL;
    if (!grime) {
        return;
    }
    for (uint32_t i = grime->puddle_count; i-- > 0;) {
        if (gr_same_entity(grime->puddles[i], event->a)) {
            grime->puddles[i] = grime->puddles[--grime->puddle_count];
        }
    }
    if (event->type == GR_EVENT_ENTER && surface_of(world, event->a) != GR_SURFACE_PLAIN &&
        grime->puddle_count < GR_MAX_PUDDLES) {
        grime->puddles[grime->puddle_count++] = event->a;
    }
}

// Water outweighs mud, and mud plain ground, as they are ordered in gr_surface.
static gr_surface find_surface(const gr_world *world, const gr_grime *grime, const gr_driver *driver) {
    gr_surface found = GR_SURFACE_PLAIN;
    for (uint32_t i = 0; i < grime->puddle_count; i++) {
        found = GR_MAX(found, surface_of(world, grime->puddles[i]));
    }
    gr_body_id last = {0};
    for (uint32_t t = 0; driver && t < driver->rig->track_count; t++) {
        for (uint32_t w = 0; w < driver->rig->tracks[t].wheel_count; w++) {
            gr_wheel_state wheel = gr_vehicle_wheel_state(driver->vehicle, t, w);
            if (wheel.touching && !gr_same_body(wheel.body, last)) {
                last = wheel.body;
                gr_surface ground = surface_of(world, gr_world_entity_of(world, last));
                found = GR_MAX(found, ground);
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

static void weather(const gr_world *world, gr_entity entity, gr_grime *grime, float dt) {
    const gr_driver *driver = gr_find_item(world, entity, GR_COMPONENT_VEHICLE);
    gr_surface surface = find_surface(world, grime, driver);
    if (surface == GR_SURFACE_WATER) {
        grime->dirt = gr_max(grime->dirt - dt / seconds_to_wash, 0.0f);
        grime->wetness = gr_min(grime->wetness + dt / seconds_to_soak, 1.0f);
        return;
    }
    if (surface == GR_SURFACE_MUD) {
        grime->dirt = gr_min(grime->dirt + churn(driver) * dt / lengths_to_cake, 1.0f);
    }
    grime->wetness = gr_max(grime->wetness - dt / seconds_to_dry, 0.0f);
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    (void)user, (void)error;
    if (!world->has_surfaces) {
        return GR_OK;
    }
    for (uint32_t i = 0; i < world->events.count; i++) {
        const gr_event *event = &world->events.items[i];
        if (event->type == GR_EVENT_ENTER || event->type == GR_EVENT_LEAVE) {
            note_crossing(world, event);
        }
    }
    const gr_pool *pool = &world->components[GR_COMPONENT_DIRT].pool;
    for (uint32_t i = 0; i < pool->owners.count; i++) {
        weather(world, pool->owners.items[i], gr_pool_at(pool, i), dt);
    }
    return GR_OK;
}

// A wreck keeps the dirt that it had as a vehicle.
static gr_status changed(gr_world *world, gr_entity entity, gr_component_id component, gr_error *error) {
    world->has_surfaces |= surface_of(world, entity) != GR_SURFACE_PLAIN;
    if (component == GR_COMPONENT_VEHICLE && !gr_attach(world, entity, GR_COMPONENT_DIRT)) {
        return gr_fail_memory(error);
    }
    return GR_OK;
}

const gr_system gr_dirt_system = {
    .def = {.name = "dirt",
            .phase = GR_PHASE_AFTER_PHYSICS,
            .reads = GR_SET(GR_COMPONENT_VEHICLE) | GR_SET(GR_COMPONENT_BODY),
            .writes = GR_SET(GR_COMPONENT_DIRT),
            .update = update},
    .watches = GR_SET(GR_COMPONENT_VEHICLE) | GR_SET(GR_COMPONENT_BODY),
    .changed = changed,
};
