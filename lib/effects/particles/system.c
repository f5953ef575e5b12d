// The particle system's descriptor: its budgets, its step, and what a restore does to it.
#include "effects/particles/system.h"

#include "effects/attach.h"

static const char name[] = "particles";

// A restore that goes back no further is a rollback: what is in the air waits for the world to catch up.
enum { LONGEST_ROLLBACK = 60 };

static const gr_particle_budget budgets[] = {
    [GR_QUALITY_LOW] = {0.25f, 100.0f, 1 << 13},
    [GR_QUALITY_MEDIUM] = {0.5f, 200.0f, 1 << 16},
    [GR_QUALITY_HIGH] = {1.0f, 400.0f, GR_MAX_PARTICLES},
};

// Restores. Nothing is saved, so one shows only as a step that does not follow the last.

static void rewind_list(gr_emitters *list, uint64_t step, bool afresh) {
    for (uint32_t i = list->count; i-- > 0;) {
        gr_running_emitter *emitter = &list->items[i];
        if (isinf(emitter->end) ? !emitter->own && emitter->started_in > step : afresh) {
            *emitter = list->items[--list->count];
        } else if (afresh) {
            emitter->stopped_in = emitter->stopped_in > step ? 0 : emitter->stopped_in;
            emitter->done = -HUGE_VAL;
        } else if (emitter->stopped_in > step) {
            emitter->stopped_in = 0;
        }
    }
}

static void rewind_to(gr_particle_system *system, uint64_t step) {
    if (step == system->last_step) {
        return;
    }
    system->last_step = step;
    bool afresh = step > system->furthest_step || system->furthest_step - step > LONGEST_ROLLBACK;
    rewind_list(&system->loose, step, afresh);
    for (uint32_t i = 0; i < system->owners.owners.count; i++) {
        rewind_list(gr_pool_at(&system->owners, i), step, afresh);
    }
    if (afresh) {
        for (uint32_t i = 0; i < system->swarms.count; i++) {
            gr_array_release(system->allocator, &system->swarms.items[i].quads);
            system->swarms.items[i].count = 0;
        }
        system->count = system->played_count = 0;
        system->furthest_step = step;
        system->begun = false;
    }
}

gr_particle_system *gr_particles_of(const gr_world *world) {
    gr_particle_system *system = gr_world_system(world, name);
    if (system && world->running && !world->stepping && !world->restoring) {
        rewind_to(system, world->steps);
        system->begun = system->begun || gr_run_emitters(system, world);
    }
    return system;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    gr_particle_system *system = user;
    rewind_to(system, world->steps - 1);
    system->last_step = world->steps;
    uint32_t count;
    const gr_listed_cue *cues = gr_world_cues(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        GR_TRY(gr_hear_particle_cue(system, world, &cues[i], error));
    }
    if (world->steps <= system->furthest_step) {
        return GR_OK;
    }
    system->furthest_step = world->steps;
    system->begun = true;
    system->time += (double)dt;
    system->dt = dt;
    system->turn++;
    gr_move_particles(system, world);
    return gr_run_emitters(system, world) ? GR_OK : gr_fail_memory(error);
}

static void destroy(void *user) {
    gr_particle_system *system = user;
    for (uint32_t i = 0; i < system->swarms.count; i++) {
        gr_array_release(system->allocator, &system->swarms.items[i].quads);
        gr_array_release(system->allocator, &system->swarms.items[i].seeds);
        gr_array_release(system->allocator, &system->swarms.items[i].deaths);
    }
    gr_array_release(system->allocator, &system->swarms);
    gr_array_release(system->allocator, &system->loose);
    gr_pool_release(system->allocator, &system->owners);
    gr_pool_release(system->allocator, &system->near);
}

gr_status gr_add_particles(gr_world *world, const gr_effects_def *def, gr_error *error) {
    gr_particle_system state = {.allocator = world->allocator,
                                .budget = budgets[def->quality],
                                .owners.item_size = sizeof(gr_emitters)};
    gr_system_def system = {.name = name,
                            .phase = GR_PHASE_AFTER_PHYSICS,
                            .exclusive = true,
                            .needs = GR_SET(GR_COMPONENT_TRANSFORM),
                            .user = &state,
                            .state_size = sizeof state,
                            .gained = gr_start_own_emitters,
                            .lost = gr_drop_emitters,
                            .update = update,
                            .destroy = destroy};
    return gr_world_add_system(world, &system, error);
}
