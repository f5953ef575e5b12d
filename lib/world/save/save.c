// gr_world_save and gr_world_restore: the order of a state's sections, and of the work.
#include "world/save/save.h"

#include "physics/hosting.h"
#include "world/hierarchy.h"

static gr_status check_ready(const gr_world *world, gr_error *error) {
    if (!world->running || world->stepping || world->restoring) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "the world has not been started, is in a step, or was left half restored");
    }
    return GR_OK;
}

static void stream_clock(gr_world *world, gr_stream *stream) {
    gr_stream_long(stream, &world->steps);
    gr_stream_double(stream, &world->time);
    gr_stream_long(stream, &world->names_made);
    GR_STREAM_WORDS(stream, world->first_free);
}

static bool is_saved_by_engine(const gr_world *world, gr_component_id id) {
    return id >= GR_COMPONENT_BUILT_IN_COUNT && (world->saved_components & GR_SET(id));
}

// A callback that fails may leave no message.
static gr_status blame(gr_status status, const char *kind, const char *name, const gr_error *cause,
                       gr_error *error) {
    if (status == GR_OK) {
        return GR_OK;
    }
    return cause->message[0]
               ? gr_fail(error, status, "%s", cause->message)
               : gr_fail(error, status, "the %s '%s' failed on its part of the state", kind, name);
}

// Saving

static gr_status save_items(const gr_component_kind *kind, gr_stream *stream, gr_error *error) {
    const gr_pool *pool = &kind->pool;
    if (!kind->def.save) {
        gr_stream_write(stream, pool->items, (size_t)pool->owners.count * pool->item_size);
        return GR_OK;
    }
    gr_error cause = {0};
    for (uint32_t i = 0; i < pool->owners.count; i++) {
        gr_status status = kind->def.save(kind->def.user, gr_pool_at(pool, i), stream, &cause);
        GR_TRY(blame(status, "component", kind->def.name, &cause, error));
    }
    return GR_OK;
}

static gr_status save_core(gr_world *world, gr_stream *stream, gr_error *error) {
    size_t section = gr_begin_section(stream);
    gr_write_needs(world, stream);
    gr_end_section(stream, section);

    section = gr_begin_section(stream);
    if (!gr_save_entities(world, stream)) {
        return gr_fail_memory(error);
    }
    stream_clock(world, stream);
    gr_transfer_inputs(world, stream);
    gr_transfer_store(world, gr_no_entity(), &world->store, stream);
    gr_end_section(stream, section);

    section = gr_begin_section(stream);
    bool saved = gr_save_physics_changes(world->physics, stream);
    gr_end_section(stream, section);
    return saved ? GR_OK : gr_fail_memory(error);
}

static gr_status save_all(gr_world *world, gr_stream *stream, gr_error *error) {
    GR_TRY(save_core(world, stream, error));
    for (gr_component_id id = 0; id < world->component_count; id++) {
        if (is_saved_by_engine(world, id)) {
            size_t section = gr_begin_section(stream);
            GR_TRY(save_items(&world->components[id], stream, error));
            gr_end_section(stream, section);
        }
    }
    gr_error cause = {0};
    for (uint32_t i = 0; i < world->systems.count; i++) {
        const gr_system_def *system = &world->systems.items[i].def;
        if (system->restore) {
            size_t section = gr_begin_section(stream);
            GR_TRY(blame(system->save(system->user, world, stream, &cause), "system", system->name, &cause,
                         error));
            gr_end_section(stream, section);
        }
    }
    return stream->offset <= stream->size ? GR_OK : gr_fail_memory(error);
}

gr_status gr_world_save(gr_world *world, gr_world_state **state, gr_error *error) {
    GR_TRY(check_ready(world, error));
    if (world->failure.status != GR_OK) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the world has failed, so it cannot be saved: %.900s",
                       world->failure.message);
    }
    gr_world_state *target = *state;
    GR_TRY(target ? GR_OK : gr_create_state(world->allocator, &target, error));
    target->author = world->serial;
    target->stream.offset = target->tables.count = 0;
    gr_status status = save_all(world, &target->stream, error);
    if (status == GR_OK) {
        *state = target;
    } else if (*state) {
        target->stream.offset = target->tables.count = 0;
    } else {
        gr_world_state_destroy(target);
    }
    return status;
}

// Restoring

typedef struct restore_job {
    gr_world *world; // that is being written: the trial, or the target itself
    gr_world *target;
    gr_stream sections; // from the core on
    gr_error *error;
} restore_job;

// An engine may keep bodies of its own in the world's physics. Unless it supplies their shapes, each keeps
// the one that it has in the target.
static gr_shape find_shape(void *context, gr_body_id body, uint64_t user) {
    const restore_job *job = context;
    gr_entity entity = gr_owner_of_body(job->world, body, user);
    const gr_world *target = job->target;
    if (entity.generation != 0) {
        return ((const gr_form_state *)gr_item(job->world, entity, GR_COMPONENT_FORM))->collider.shape;
    }
    if (target->def.shapes) {
        return target->def.shapes(target->def.shapes_context, body, user);
    }
    gr_body_def def = gr_default_body_def();
    gr_body_definition(target->physics, body, &def);
    bool is_engines = def.user == user && gr_world_entity_of(target, body).generation == 0;
    return is_engines ? def.shape : (gr_shape){0};
}

static gr_status restore_items(const restore_job *job, const gr_component_kind *kind, gr_stream section) {
    const gr_pool *pool = &kind->pool;
    gr_error cause = {0};
    if (!kind->def.restore) {
        gr_stream_read(&section, pool->items, (size_t)pool->owners.count * pool->item_size);
    } else if (job->world != job->target) {
        return GR_OK;
    }
    for (uint32_t i = 0; kind->def.restore && i < pool->owners.count; i++) {
        gr_status status = kind->def.restore(kind->def.user, gr_pool_at(pool, i), &section, &cause);
        GR_TRY(blame(status, "component", kind->def.name, &cause, job->error));
    }
    return gr_stream_is_spent(&section) ? GR_OK : gr_refuse_saved(job->error, "a component");
}

// All but the systems' own parts. Leaves `rest` at those.
static gr_status restore_core(restore_job *job, gr_stream *rest) {
    gr_world *world = job->world;
    *rest = job->sections;
    gr_stream core = gr_read_section(rest);
    gr_stream physics = gr_read_section(rest);
    const gr_slot_table *entities = gr_stream_table(&core);
    if (entities->stamps.count > GR_MAX_ENTITIES) {
        return gr_refuse_saved(job->error, "a count of entities");
    }
    gr_announce_losses(world, entities);
    if (!gr_list_changed_entities(world, entities)) {
        return gr_fail_memory(job->error);
    }
    gr_clear_physics_changes(world->physics, physics);
    world->rebuilding = true;
    gr_status status = gr_restore_entities(world, entities, job->error);
    world->rebuilding = false;
    GR_TRY(status);
    GR_TRY(gr_restore_physics_changes(world->physics, physics, find_shape, job, job->error));
    GR_TRY(gr_restore_orders(world, &core, job->error));
    stream_clock(world, &core);
    status = gr_transfer_inputs(world, &core);
    status = status == GR_OK ? gr_transfer_store(world, gr_no_entity(), &world->store, &core) : status;
    if (status != GR_OK || !gr_stream_is_spent(&core)) {
        return status == GR_ERROR_MEMORY ? gr_fail_memory(job->error) : gr_refuse_saved(job->error, "data");
    }
    for (gr_component_id id = 0; id < world->component_count; id++) {
        GR_TRY(is_saved_by_engine(world, id)
                   ? restore_items(job, &world->components[id], gr_read_section(rest))
                   : GR_OK);
    }
    return GR_OK;
}

// In a trial, the world's own systems restore into the trial's, and the others only check.
static gr_status restore_systems(const restore_job *job, gr_stream rest) {
    gr_error cause = {0};
    for (uint32_t i = 0; i < job->target->systems.count; i++) {
        const gr_system *system = &job->target->systems.items[i];
        const gr_system_def *def = &system->def;
        if (!def->restore) {
            continue;
        }
        gr_stream section = gr_read_section(&rest);
        bool checks = job->world != job->target && !system->built_in;
        if (checks && !def->check) {
            continue;
        }
        void *user = system->built_in ? gr_world_system(job->world, def->name) : def->user;
        gr_status status = (checks ? def->check : def->restore)(user, job->world, &section, &cause);
        GR_TRY(blame(status, "system", def->name, &cause, job->error));
        if (!checks && !gr_stream_is_spent(&section)) {
            return gr_fail(job->error, GR_ERROR_INPUT, "the system '%s' cannot read its part of the state",
                           def->name);
        }
    }
    return gr_stream_is_spent(&rest) ? GR_OK : gr_refuse_saved(job->error, "a section");
}

// A world with the target's packs and saved components, its own systems alone, and nothing in it.
static gr_status create_trial(const gr_world *target, gr_world **created, gr_error *error) {
    GR_TRY(gr_world_create(&target->def, created, error));
    gr_world *trial = *created;
    for (uint32_t i = 0; i < target->packs.count; i++) {
        GR_TRY(gr_world_add_assets(trial, target->packs.items[i].assets, error));
    }
    for (gr_component_id id = 0; id < target->component_count; id++) {
        if (is_saved_by_engine(target, id)) {
            GR_TRY(gr_world_add_component(trial, &target->components[id].def, &(gr_component_id){0}, error));
        }
    }
    return gr_start_empty(trial, target->origin, error);
}

static gr_status run_trial(restore_job *job) {
    gr_stream rest;
    GR_TRY(restore_core(job, &rest));
    if (!gr_free_list_is_whole(job->world) || !gr_hierarchy_is_whole(job->world)) {
        return gr_refuse_saved(job->error, "links between entities");
    }
    return restore_systems(job, rest);
}

static gr_status try_state(restore_job job) {
    gr_status status = create_trial(job.target, &job.world, job.error);
    status = status == GR_OK ? run_trial(&job) : status;
    gr_world_destroy(job.world);
    return status;
}

// A system that hears of an entity may well change it, as it does when one is spawned. The state has the
// results of that already, so whatever such a callback did is undone by restoring once more.
static gr_status restore_target(restore_job *job) {
    gr_stream rest;
    bool told_others = false;
    GR_TRY(restore_core(job, &rest));
    GR_TRY(gr_announce_restored(job->world, false, &told_others, job->error));
    if (told_others) {
        GR_TRY(restore_core(job, &rest));
        GR_TRY(gr_announce_restored(job->world, true, &told_others, job->error));
    }
    return restore_systems(job, rest);
}

gr_status gr_world_restore(gr_world *world, const gr_world_state *state, gr_error *error) {
    GR_TRY(check_ready(world, error));
    if (!state || state->stream.offset == 0) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the state holds nothing; its last save may have failed");
    }
    restore_job job = {world, world, gr_open_state(state), error};
    gr_stream needs = gr_read_section(&job.sections);
    GR_TRY(gr_check_needs(world, &needs, error));
    GR_TRY(state->author == world->serial ? GR_OK : try_state(job));

    world->restoring = true;
    job.error = &world->failure;
    world->failure.status = restore_target(&job);
    world->restoring = world->failure.status != GR_OK;
    if (world->restoring && error) {
        *error = world->failure;
    }
    return world->failure.status;
}
