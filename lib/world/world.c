// A world's life: creating, stepping and destroying it.
#include "world/form.h"
#include "world/hierarchy.h"

#include <stdatomic.h>

enum { MAX_INPUTS = 1024 };

// The components that no one system owns. Each system defines its own as it is created.
static void define_shared_components(gr_world *world) {
    world->component_count = GR_COMPONENT_BUILT_IN_COUNT;
    // A level of detail depends on the viewer, and so is each host's own.
    world->saved_components = (GR_SET(GR_COMPONENT_BUILT_IN_COUNT) - 1) & ~GR_SET(GR_COMPONENT_LOD);
    gr_define_component(world, GR_COMPONENT_TRANSFORM, sizeof(gr_placement), NULL, gr_transfer_placement);
    gr_define_component(world, GR_COMPONENT_FORM, sizeof(gr_form_state), gr_release_figure, NULL);
    gr_define_component(world, GR_COMPONENT_SWITCH, sizeof(gr_switch), NULL, NULL);
    gr_define_component(world, GR_COMPONENT_SCRIPT, 1, NULL, NULL); // a tag: the source names the script
    gr_define_component(world, GR_COMPONENT_DATA, sizeof(gr_store), gr_release_store, gr_transfer_store);
}

static void *take_recycled(void *user, size_t size, size_t alignment) {
    gr_world *world = user;
    assert(alignment < GR_CACHE_LINE);
    (void)alignment;
    return gr_take_block(world->allocator, &world->recycler, size);
}

static void return_recycled(void *user, void *memory, size_t size) {
    gr_world *world = user;
    gr_return_block(world->allocator, &world->recycler, memory, size);
}

gr_status gr_world_create(const gr_world_def *def, gr_world **created, gr_error *error) {
    *created = NULL;
    gr_world_def full = def ? *def : gr_default_world_def();
    gr_world *world = gr_allocate(&full.allocator, 1, sizeof *world);
    if (!world) {
        return gr_fail_memory(error);
    }
    world->def = full;
    world->allocator = &world->def.allocator;
    world->recycled = (gr_allocator){take_recycled, return_recycled, world};
    static atomic_uintptr_t worlds_made;
    world->serial = atomic_fetch_add(&worlds_made, 1) + 1;
    world->first_free = GR_NONE;
    define_shared_components(world);
    gr_status status = gr_add_built_in_systems(world, error);
    if (status != GR_OK) {
        gr_world_destroy(world);
        return status;
    }
    *created = world;
    return GR_OK;
}

static void release_entities(gr_world *world) {
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        gr_leave_systems(world, entity, 0);
    }
    // All the bodies go at once, which is much quicker than one by one.
    gr_physics_destroy(world->physics);
    world->physics = NULL;
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        gr_forget_entity(world, entity);
    }
    for (gr_component_id i = 0; i < world->component_count; i++) {
        gr_pool_release(world->allocator, &world->components[i].pool);
        gr_array_release(world->allocator, &world->components[i].order);
    }
    gr_array_release(world->allocator, &world->stamps);
    gr_array_release(world->allocator, &world->restored);
    gr_array_release(world->allocator, &world->records);
    gr_array_release(world->allocator, &world->buckets);
}

void gr_world_destroy(gr_world *world) {
    if (!world) {
        return;
    }
    release_entities(world);
    gr_destroy_systems(world);
    for (uint32_t i = 0; i < world->inputs.count; i++) {
        gr_release_block(world, &world->inputs.items[i].name);
    }
    gr_release_block(world, &world->store.block);

    gr_allocator allocator = world->def.allocator;
    gr_array_release(&allocator, &world->packs);
    gr_array_release(&allocator, &world->moved);
    gr_array_release(&allocator, &world->events);
    gr_array_release(&allocator, &world->switches);
    gr_array_release(&allocator, &world->inputs);
    gr_empty_recycler(&allocator, &world->recycler);
    gr_release(&allocator, world, 1, sizeof *world);
}

gr_status gr_world_step(gr_world *world, float dt, gr_error *error) {
    if (world->failure.status == GR_OK) {
        if (!world->physics || world->stepping || world->restoring) {
            return gr_fail(error, GR_ERROR_ARGUMENT,
                           "the world has not been started, or is in a step already");
        }
        if (!(dt >= GR_MIN_STEP && dt <= GR_MAX_STEP)) {
            return gr_fail(error, GR_ERROR_ARGUMENT, "a step must last from %g to %g seconds",
                           (double)GR_MIN_STEP, (double)GR_MAX_STEP);
        }
        world->stepping = true;
        world->steps++;
        world->time += (double)dt;
        world->failure.status = gr_run_systems(world, dt, &world->failure);
        world->stepping = false;
    }
    if (world->failure.status != GR_OK && error) {
        *error = world->failure;
    }
    return world->failure.status;
}

const gr_scene *gr_world_scene(const gr_world *world) { return world->origin.scene; }
const gr_assets *gr_world_assets(const gr_world *world) { return world->origin.assets; }
gr_physics *gr_world_physics(const gr_world *world) { return world->physics; }
uint64_t gr_world_steps(const gr_world *world) { return world->steps; }
double gr_world_time(const gr_world *world) { return world->time; }

const gr_event *gr_world_events(const gr_world *world, uint32_t *count) {
    *count = world->events.count;
    return world->events.items;
}

// Input

static gr_input *find_input(const gr_world *world, const char *name) {
    for (uint32_t i = 0; i < world->inputs.count && name; i++) {
        if (strcmp(world->inputs.items[i].name.memory, name) == 0) {
            return &world->inputs.items[i];
        }
    }
    return NULL;
}

gr_status gr_world_set_input(gr_world *world, const char *name, float value, gr_error *error) {
    if (!name || !gr_finite(value)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "an input needs a name and a finite value");
    }
    gr_input *known = find_input(world, name);
    if (known) {
        known->value = value;
        return GR_OK;
    }
    if (world->inputs.count == MAX_INPUTS) {
        return gr_fail(error, GR_ERROR_LIMIT, "a world has at most %d inputs", MAX_INPUTS);
    }
    gr_input input = {.value = value};
    if (!gr_array_reserve(world->allocator, &world->inputs, world->inputs.count + 1) ||
        !gr_copy_text(world, &input.name, name)) {
        return gr_fail_memory(error);
    }
    world->inputs.items[world->inputs.count++] = input;
    return GR_OK;
}

float gr_world_input(const gr_world *world, const char *name) {
    const gr_input *input = find_input(world, name);
    return input ? input->value : 0.0f;
}

gr_status gr_transfer_inputs(gr_world *world, gr_stream *stream) {
    uint32_t count = gr_stream_choice(stream, world->inputs.count, MAX_INPUTS);
    if (!gr_array_reserve(world->allocator, &world->inputs, count)) {
        return GR_ERROR_MEMORY;
    }
    while (world->inputs.count > count) {
        gr_release_block(world, &world->inputs.items[--world->inputs.count].name);
    }
    world->inputs.count = count;
    for (uint32_t i = 0; i < count; i++) {
        gr_input *input = &world->inputs.items[i];
        const char *name = input->name.memory;
        gr_stream_text(stream, &name);
        GR_STREAM_FLOATS(stream, input->value);
        if (stream->input) {
            gr_release_block(world, &input->name);
            if (!gr_copy_text(world, &input->name, name)) {
                return GR_ERROR_MEMORY;
            }
        }
    }
    return GR_OK;
}
