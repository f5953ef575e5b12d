// The vehicle system: a moving body whose model has a rig gets suspension, drive and chains. It steps those
// that are awake, new or newly steered, and leaves the parked ones alone. A kinematic one goes where it is
// put, as by a network, and only its running gear is stepped.
#include "physics/hosting.h"
#include "world/systems/systems.h"

// A kinematic body sleeps as soon as it stops. Its chains go on for this many steps, to come to rest.
enum { SETTLING_STEPS = 30 };

typedef struct prototype {
    const gr_rig *rig;
    gr_vehicle *vehicle;
} prototype;

typedef struct vehicle_system {
    const gr_allocator *allocator;
    gr_pool driving;                // the vehicles to step
    GR_ARRAY(prototype) prototypes; // one for each rig that has been used
    bool has_kinematic;             // there has been such a vehicle
} vehicle_system;

static vehicle_system *system_of(const gr_world *world) {
    return gr_world_system(world, gr_vehicle_push_system.name);
}

static gr_status start_driving(vehicle_system *system, gr_entity entity, gr_error *error) {
    return gr_pool_add(system->allocator, &system->driving, entity) ? GR_OK : gr_fail_memory(error);
}

// Its rig is NULL if the entity is no vehicle.
static gr_vehicle_def describe_vehicle(const gr_world *world, gr_entity entity) {
    const gr_form_state *figure = gr_item(world, entity, GR_COMPONENT_FORM);
    gr_vehicle_def def = gr_default_vehicle_def();
    def.rig = figure->model && figure->motion != GR_STATIC ? figure->model->rig : NULL;
    def.scale = gr_largest(gr_abs(gr_scale_of(world, entity)));
    def.allocator = world->recycled;
    return def;
}

static gr_status create_vehicle(vehicle_system *system, gr_vehicle_def def, gr_vehicle **vehicle,
                                gr_error *error) {
    uint32_t i = 0;
    while (i < system->prototypes.count && system->prototypes.items[i].rig != def.rig) {
        i++;
    }
    if (i == system->prototypes.count) {
        if (!gr_array_reserve(system->allocator, &system->prototypes, i + 1)) {
            return gr_fail_memory(error);
        }
        gr_vehicle_def first = def;
        first.allocator = *system->allocator;
        GR_TRY(gr_vehicle_create(&first, &system->prototypes.items[i].vehicle, error));
        system->prototypes.items[system->prototypes.count++].rig = def.rig;
    }
    def.prototype = system->prototypes.items[i].vehicle;
    return gr_vehicle_create(&def, vehicle, error);
}

static bool is_kinematic(const gr_world *world, gr_entity entity) {
    return ((const gr_form_state *)gr_item(world, entity, GR_COMPONENT_FORM))->motion == GR_KINEMATIC;
}

static gr_status changed(void *user, gr_world *world, gr_entity entity, gr_component_id component,
                         gr_error *error) {
    (void)component;
    gr_vehicle_def def = describe_vehicle(world, entity);
    if (!def.rig) {
        gr_detach(world, entity, GR_COMPONENT_VEHICLE);
        return GR_OK;
    }
    ((vehicle_system *)user)->has_kinematic |= is_kinematic(world, entity);
    const gr_driver *old = gr_find_item(world, entity, GR_COMPONENT_VEHICLE);
    if (old && old->rig == def.rig && old->scale == def.scale) {
        return start_driving(user, entity, error);
    }

    // The scene's throttles apply only at the start. A wreck that becomes a vehicle again has none.
    const gr_entity_record *record = gr_record_of(world, entity);
    gr_drive controls = !record->complete && record->source->drive ? *record->source->drive : (gr_drive){0};
    controls = old ? gr_vehicle_controls(old->vehicle) : controls;
    gr_vehicle *vehicle;
    GR_TRY(create_vehicle(user, def, &vehicle, error));
    gr_driver *driver = gr_attach(world, entity, GR_COMPONENT_VEHICLE);
    if (!driver) {
        gr_vehicle_destroy(vehicle);
        return gr_fail_memory(error);
    }
    gr_vehicle_destroy(driver->vehicle);
    *driver = (gr_driver){vehicle, def.rig, def.scale, GR_NONE};
    GR_TRY(gr_vehicle_set_controls(vehicle, controls, error));
    GR_TRY(start_driving(user, entity, error));
    return gr_announce(world, entity, GR_COMPONENT_VEHICLE, error);
}

static void release_driver(gr_world *world, gr_entity owner, void *item) {
    const gr_body_link *body = gr_find_item(world, owner, GR_COMPONENT_BODY);
    if (body && world->physics && !world->rebuilding) {
        gr_body_set_supports(world->physics, body->id, NULL, 0);
    }
    gr_pool_remove(&system_of(world)->driving, owner.index);
    gr_vehicle_destroy(((gr_driver *)item)->vehicle);
}

gr_status gr_entity_drive(gr_world *world, gr_entity entity, gr_drive drive, gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    const gr_driver *driver = gr_find_item(world, entity, GR_COMPONENT_VEHICLE);
    if (driver) {
        gr_touch_entity(world, entity.index);
        GR_TRY(start_driving(system_of(world), entity, error));
        return gr_vehicle_set_controls(driver->vehicle, drive, error);
    }
    if (gr_find_item(world, entity, GR_COMPONENT_SWITCH)) {
        return GR_OK;
    }
    return gr_fail(error, GR_ERROR_ARGUMENT,
                   "'%s' is not a vehicle; it needs a model with `vehicle: auto` and a body that moves",
                   gr_entity_name(world, entity));
}

static bool draws_links(const gr_lod *lod) {
    for (uint32_t i = 0; i < lod->part_count; i++) {
        if (lod->parts[i].role == GR_PART_LINK) {
            return true;
        }
    }
    return false;
}

static void suit_chain_to_detail(const gr_world *world, gr_entity entity, gr_driver *driver) {
    const gr_detail *detail = gr_find_item(world, entity, GR_COMPONENT_LOD);
    int32_t level = detail ? (int32_t)detail->level : 0;
    if (level != driver->lod) {
        driver->lod = level;
        bool seen = level == 0 || draws_links(&gr_model_of(world, entity)->lods[level]);
        gr_vehicle_enable_chain(driver->vehicle, seen && !world->def.without_chains);
    }
}

typedef gr_status half_step(const gr_fleet_member *fleet, uint32_t count, gr_physics *physics, float dt,
                            gr_error *error);

static gr_status step_vehicles(vehicle_system *system, gr_world *world, half_step *step, float dt,
                               gr_error *error) {
    for (gr_body_id body = {0}; gr_next_awake_rider(world->physics, &body);) {
        gr_entity entity = gr_world_entity_of(world, body);
        if (entity.generation && gr_find_item(world, entity, GR_COMPONENT_VEHICLE)) {
            GR_TRY(start_driving(system, entity, error));
        }
    }
    gr_fleet_member batch[128];
    uint32_t count = 0;
    for (uint32_t i = 0; i < system->driving.owners.count; i++) {
        gr_entity entity = system->driving.owners.items[i];
        gr_driver *driver = gr_item(world, entity, GR_COMPONENT_VEHICLE);
        const gr_body_link *hull = gr_item(world, entity, GR_COMPONENT_BODY);
        gr_touch_entity(world, entity.index);
        suit_chain_to_detail(world, entity, driver);
        batch[count++] = (gr_fleet_member){driver->vehicle, hull->id};
        if (count == GR_COUNT(batch) || i + 1 == system->driving.owners.count) {
            GR_TRY(step(batch, count, world->physics, dt, error));
            count = 0;
        }
    }
    return GR_OK;
}

static gr_status push(void *user, gr_world *world, float dt, gr_error *error) {
    return step_vehicles(user, world, gr_fleet_push, dt, error);
}

// Then the physics has reported it.
static bool collider_touches(const gr_world *world, gr_entity entity, gr_body_id body) {
    enum { MOST_POINTS = 32 };
    gr_body_contact points[MOST_POINTS];
    const gr_body_link *hull = gr_item(world, entity, GR_COMPONENT_BODY);
    uint32_t count = gr_physics_contacts(world->physics, hull->id, points, MOST_POINTS);
    for (uint32_t i = 0; i < GR_MIN(count, MOST_POINTS); i++) {
        if (gr_same_body(points[i].a, body) || gr_same_body(points[i].b, body)) {
            return true;
        }
    }
    return false;
}

// Tracks run over a mine or a low wall that the collider clears. Its actions hear of that as a contact.
static gr_status report_touches(gr_world *world, gr_entity entity, gr_error *error) {
    uint32_t count;
    const gr_driver *driver = gr_item(world, entity, GR_COMPONENT_VEHICLE);
    const gr_vehicle_touch *touches = gr_vehicle_touches(driver->vehicle, &count);
    for (const gr_vehicle_touch *touch = touches; touch < touches + count; touch++) {
        gr_entity other = gr_world_entity_of(world, touch->body);
        if (!other.generation || !gr_find_item(world, other, GR_COMPONENT_ACTIONS) ||
            collider_touches(world, entity, touch->body)) {
            continue;
        }
        gr_event event = {
            GR_EVENT_CONTACT, other, entity, touch->point, touch->normal, touch->speed, "", "", ""};
        if (!gr_array_push(world->allocator, &world->events, event)) {
            return gr_fail_memory(error);
        }
    }
    return GR_OK;
}

static gr_status follow(void *user, gr_world *world, float dt, gr_error *error) {
    (void)user;
    vehicle_system *system = system_of(world);
    for (uint32_t i = 0; system->has_kinematic && i < world->moved.count; i++) {
        gr_entity entity = world->moved.items[i];
        if (gr_find_item(world, entity, GR_COMPONENT_VEHICLE) && is_kinematic(world, entity)) {
            GR_TRY(start_driving(system, entity, error));
        }
    }
    GR_TRY(step_vehicles(system, world, gr_fleet_follow, dt, error));
    for (uint32_t i = system->driving.owners.count; i-- > 0;) {
        gr_entity entity = system->driving.owners.items[i];
        const gr_body_link *hull = gr_item(world, entity, GR_COMPONENT_BODY);
        GR_TRY(report_touches(world, entity, error));
        bool settling = is_kinematic(world, entity) &&
                        world->steps - gr_placement_of(world, entity)->moved_in < SETTLING_STEPS;
        if (!settling && !gr_body_is_awake(world->physics, hull->id)) {
            gr_pool_remove(&system->driving, entity.index);
        }
    }
    return GR_OK;
}

static gr_status transfer_driver(gr_world *world, gr_entity owner, void *item, gr_stream *stream) {
    gr_driver *driver = item;
    gr_vehicle_def def = describe_vehicle(world, owner);
    if (!def.rig) {
        return GR_ERROR_INPUT;
    }
    if (driver->rig != def.rig || driver->scale != def.scale) {
        gr_vehicle_destroy(driver->vehicle);
        *driver = (gr_driver){NULL, def.rig, def.scale, GR_NONE};
        GR_TRY(create_vehicle(system_of(world), def, &driver->vehicle, NULL));
    }
    size_t size = gr_vehicle_save(driver->vehicle, NULL, 0);
    if (!stream->input) {
        gr_vehicle_save(driver->vehicle, gr_stream_claim(stream, size), size);
        return GR_OK;
    }
    const uint8_t *bytes = gr_stream_view(stream, size);
    return bytes ? gr_vehicle_restore(driver->vehicle, bytes, size, NULL) : GR_ERROR_INPUT;
}

static gr_status save(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)world, (void)error;
    vehicle_system *system = user;
    gr_stream_flag(stream, &system->has_kinematic);
    gr_save_set(&system->driving, stream);
    return GR_OK;
}

static gr_status restore(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    vehicle_system *system = user;
    gr_stream_flag(stream, &system->has_kinematic);
    return gr_restore_set(world, &system->driving, GR_SET(GR_COMPONENT_VEHICLE), stream, error);
}

static gr_status create(void *user, gr_world *world, gr_error *error) {
    (void)error;
    ((vehicle_system *)user)->allocator = world->allocator;
    gr_define_component(world, GR_COMPONENT_VEHICLE, sizeof(gr_driver), release_driver, transfer_driver);
    return GR_OK;
}

static void destroy(void *user) {
    vehicle_system *system = user;
    gr_pool_release(system->allocator, &system->driving);
    for (uint32_t i = 0; i < system->prototypes.count; i++) {
        gr_vehicle_destroy(system->prototypes.items[i].vehicle);
    }
    gr_array_release(system->allocator, &system->prototypes);
}

// It opens the last phase, so that no engine's system comes between it and the physics.
const gr_system_def gr_vehicle_push_system = {
    .name = "vehicle push",
    .phase = GR_PHASE_AFTER_PHYSICS,
    .exclusive = true,
    .watches = GR_SET(GR_COMPONENT_BODY),
    .state_size = sizeof(vehicle_system),
    .create = create,
    .changed = changed,
    .update = push,
    .save = save,
    .restore = restore,
    .destroy = destroy,
};

const gr_system_def gr_vehicle_follow_system = {
    .name = "vehicle follow",
    .phase = GR_PHASE_AFTER_PHYSICS,
    .exclusive = true,
    .update = follow,
};
