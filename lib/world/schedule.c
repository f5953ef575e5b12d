// Which systems an entity belongs to, and the order in which systems run.
#include "world/systems/systems.h"

// Within a phase, they run in this order.
static const gr_system_def *const built_in_systems[] = {
    &gr_pose_system,           // joints turn
    &gr_vehicle_push_system,   // springs and tracks push the hull
    &gr_physics_system,        // bodies move
    &gr_constraint_system,     // those that broke are reported
    &gr_transform_system,      // children follow
    &gr_vehicle_follow_system, // wheels and chains meet the ground
    &gr_action_system,         // events and timers take effect
    &gr_blast_system,          // fronts spread and push
    &gr_cue_system,            // particles and sounds are listed
    &gr_dirt_system,           // vehicles cake, wash and dry
    &gr_lod_system,            // models change their level of detail
    &gr_exact_system,          // exact rays learn where models have gone
};

static void destroy_system(const gr_world *world, const gr_system_def *system) {
    if (system->destroy) {
        system->destroy(system->user);
    }
    if (system->state_size > 0) {
        gr_release(world->allocator, system->user, system->state_size, 1);
    }
}

static gr_status allocate_state(gr_world *world, gr_system_def *system, gr_error *error) {
    if (system->state_size > 0) {
        void *state = gr_allocate(world->allocator, system->state_size, 1);
        if (!state) {
            return gr_fail_memory(error);
        }
        system->user = system->user ? memcpy(state, system->user, system->state_size) : state;
    }
    return GR_OK;
}

static gr_status append_system(gr_world *world, gr_system system, gr_error *error) {
    if (world->systems.count == GR_MAX_SYSTEMS) {
        return gr_fail(error, GR_ERROR_LIMIT, "a world has at most %d systems", GR_MAX_SYSTEMS);
    }
    if (!gr_array_push(world->allocator, &world->systems, system)) {
        return gr_fail_memory(error);
    }
    gr_system *systems = world->systems.items;
    for (uint32_t i = world->systems.count - 1; i > 0 && systems[i - 1].def.phase > systems[i].def.phase;
         i--) {
        GR_SWAP(gr_system, systems[i - 1], systems[i]);
    }
    return GR_OK;
}

static gr_status add_system(gr_world *world, gr_system system, gr_error *error) {
    GR_TRY(allocate_state(world, &system.def, error));
    gr_status status = system.def.create ? system.def.create(system.def.user, world, error) : GR_OK;
    status = status == GR_OK ? append_system(world, system, error) : status;
    // With neither, nothing has been made, and `user` is still the caller's.
    if (status != GR_OK && (system.def.create || system.def.state_size > 0)) {
        destroy_system(world, &system.def);
    }
    return status;
}

gr_status gr_add_built_in_systems(gr_world *world, gr_error *error) {
    for (size_t i = 0; i < GR_COUNT(built_in_systems); i++) {
        GR_TRY(add_system(world, (gr_system){.def = *built_in_systems[i], .built_in = true}, error));
    }
    return GR_OK;
}

gr_status gr_world_add_system(gr_world *world, const gr_system_def *def, gr_error *error) {
    gr_system system = {.def = def ? *def : gr_default_system_def()};
    if (world->physics) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the world has started; add systems before gr_world_start");
    }
    if ((uint32_t)system.def.phase > GR_PHASE_AFTER_PHYSICS) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the system's phase is not a gr_phase");
    }
    if (!system.def.save != !system.def.restore) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "a system needs both `save` and `restore`, or neither");
    }
    system.def.name = system.def.name ? system.def.name : "";
    system.def.watches = system.def.changed ? system.def.watches : 0;
    return add_system(world, system, error);
}

void gr_destroy_systems(gr_world *world) {
    for (uint32_t i = 0; i < world->systems.count; i++) {
        destroy_system(world, &world->systems.items[i].def);
    }
    gr_array_release(world->allocator, &world->systems);
}

void *gr_world_system(const gr_world *world, const char *name) {
    for (uint32_t i = 0; i < world->systems.count && name; i++) {
        if (strcmp(world->systems.items[i].def.name, name) == 0) {
            return world->systems.items[i].def.user;
        }
    }
    return NULL;
}

// Membership

gr_status gr_join_systems(gr_world *world, gr_entity entity, gr_error *error) {
    gr_entity_record *record = gr_record_of(world, entity);
    for (uint32_t i = 0; i < world->systems.count && record->complete; i++) {
        const gr_system_def *system = &world->systems.items[i].def;
        if (system->needs == 0 || (system->needs & ~record->components) || (record->systems & GR_SET(i))) {
            continue;
        }
        record->systems |= GR_SET(i);
        gr_status status = system->gained ? system->gained(system->user, world, entity, error) : GR_OK;
        if (status != GR_OK) {
            record->systems &= ~GR_SET(i);
            return status;
        }
    }
    return GR_OK;
}

void gr_leave_systems(gr_world *world, gr_entity entity, gr_component_set kept) {
    gr_entity_record *record = gr_record_of(world, entity);
    for (uint32_t i = 0; i < world->systems.count && record->systems != 0; i++) {
        const gr_system_def *system = &world->systems.items[i].def;
        if ((record->systems & GR_SET(i)) && (system->needs & ~kept)) {
            record->systems &= ~GR_SET(i);
            if (system->lost) {
                system->lost(system->user, world, entity);
            }
        }
    }
}

gr_status gr_announce(gr_world *world, gr_entity entity, gr_component_id component, gr_error *error) {
    gr_touch_entity(world, entity.index);
    for (uint32_t i = 0; i < world->systems.count; i++) {
        const gr_system_def *system = &world->systems.items[i].def;
        if (system->watches & GR_SET(component)) {
            GR_TRY(system->changed(system->user, world, entity, component, error));
        }
    }
    return gr_join_systems(world, entity, error);
}

// Running

// Neighbouring systems that can run at once.
typedef struct wave {
    gr_world *world;
    float dt;
    gr_system *systems;
    uint32_t count, workers;
} wave;

static uint32_t count_independent(const gr_system *systems, uint32_t available) {
    gr_component_set reads = 0;
    gr_component_set writes = 0;
    for (uint32_t i = 0; i < available; i++) {
        const gr_system_def *next = &systems[i].def;
        if (next->exclusive || (next->writes & (reads | writes)) || (next->reads & writes)) {
            return GR_MAX(i, 1);
        }
        reads |= next->reads;
        writes |= next->writes;
    }
    return available;
}

static void run_share(void *context, uint32_t worker) {
    const wave *running = context;
    double (*clock)(void) = running->world->def.clock;
    for (uint32_t i = worker; i < running->count; i += running->workers) {
        gr_system *system = &running->systems[i];
        if (system->def.update) {
            double start = clock ? clock() : 0.0;
            system->result.status =
                system->def.update(system->def.user, running->world, running->dt, &system->result);
            system->seconds = clock ? clock() - start : 0.0;
        }
    }
}

static gr_status run_wave(wave *running, gr_error *error) {
    const gr_tasks *tasks = &running->world->def.tasks;
    // The world's own systems are too quick to be worth waking a thread for.
    uint32_t engines = 0;
    for (uint32_t i = 0; i < running->count; i++) {
        engines += !running->systems[i].built_in;
    }
    if (engines > 1 && tasks->run && tasks->workers > 1) {
        running->workers = tasks->workers;
        tasks->run(tasks->user, run_share, running);
    } else {
        run_share(running, 0);
    }
    for (uint32_t i = 0; i < running->count; i++) {
        const gr_system *system = &running->systems[i];
        if (system->result.status != GR_OK && system->result.message[0] == '\0') {
            return gr_fail(error, system->result.status, "the system '%s' failed", system->def.name);
        }
        if (system->result.status != GR_OK) {
            return gr_fail(error, system->result.status, "%s", system->result.message);
        }
    }
    return GR_OK;
}

gr_status gr_run_systems(gr_world *world, float dt, gr_error *error) {
    for (uint32_t first = 0; first < world->systems.count;) {
        gr_system *systems = &world->systems.items[first];
        wave running = {world, dt, systems, count_independent(systems, world->systems.count - first), 1};
        GR_TRY(run_wave(&running, error));
        first += running.count;
    }
    return GR_OK;
}

bool gr_world_profile(const gr_world *world, uint32_t index, gr_system_time *time) {
    for (uint32_t i = 0; i < world->systems.count; i++) {
        const gr_system *system = &world->systems.items[i];
        if (system->def.update && index-- == 0) {
            *time = (gr_system_time){system->def.name, system->seconds};
            return true;
        }
    }
    return false;
}
