// Attaching and detaching components, the world's own and an engine's.
#include "world/state.h"

enum { MAX_ITEM_SIZE = 1 << 16 };

bool gr_allocate_block(const gr_world *world, gr_allocation *block, size_t size) {
    block->memory = gr_allocate(&world->recycled, size, 1);
    block->size = block->memory ? size : 0;
    return block->memory != NULL;
}

bool gr_copy_text(const gr_world *world, gr_allocation *block, const char *text) {
    if (!gr_allocate_block(world, block, strlen(text) + 1)) {
        return false;
    }
    memcpy(block->memory, text, block->size);
    return true;
}

void gr_release_block(const gr_world *world, gr_allocation *block) {
    gr_release(&world->recycled, block->memory, block->size, 1);
    *block = (gr_allocation){0};
}

void *gr_attach(gr_world *world, gr_entity entity, gr_component_id component) {
    gr_component_kind *kind = &world->components[component];
    uint32_t count = kind->pool.owners.count;
    if (!gr_pool_add(world->allocator, &kind->pool, entity)) {
        return NULL;
    }
    if (kind->pool.owners.count != count) {
        gr_touch_slot(&kind->order, count / GR_ORDER_RUN);
    }
    gr_touch_entity(world, entity.index);
    gr_record_of(world, entity)->components |= GR_SET(component);
    return gr_item(world, entity, component);
}

void gr_detach(gr_world *world, gr_entity entity, gr_component_id component) {
    gr_entity_record *record = gr_record_of(world, entity);
    if (!(record->components & GR_SET(component))) {
        return;
    }
    gr_leave_systems(world, entity, record->components & ~GR_SET(component));
    gr_component_kind *kind = &world->components[component];
    if (kind->release) {
        kind->release(world, entity, gr_item(world, entity, component));
    }
    gr_touch_entity(world, entity.index);
    gr_touch_slot(&kind->order, gr_pool_place(&kind->pool, entity.index) / GR_ORDER_RUN);
    gr_touch_slot(&kind->order, (kind->pool.owners.count - 1) / GR_ORDER_RUN);
    gr_pool_remove(&kind->pool, entity.index);
    record->components &= ~GR_SET(component);
}

// An engine's own

static bool is_engines(const gr_world *world, gr_component_id component) {
    return component >= GR_COMPONENT_BUILT_IN_COUNT && component < world->component_count;
}

static gr_status check_access(const gr_world *world, gr_entity entity, gr_component_id component,
                              gr_error *error) {
    if (!is_engines(world, component)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "component %u did not come from gr_world_add_component",
                       component);
    }
    return gr_require_entity(world, entity, error);
}

gr_status gr_world_add_component(gr_world *world, const gr_component_def *def, gr_component_id *id,
                                 gr_error *error) {
    gr_component_def full = def ? *def : gr_default_component_def();
    if (!full.name || full.item_size > MAX_ITEM_SIZE) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "a component needs a name, and items of at most %d bytes",
                       MAX_ITEM_SIZE);
    }
    if (!full.save != !full.restore) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "the component '%s' needs both `save` and `restore`, or neither", full.name);
    }
    for (gr_component_id i = GR_COMPONENT_BUILT_IN_COUNT; i < world->component_count; i++) {
        if (strcmp(world->components[i].def.name, full.name) == 0) {
            return gr_fail(error, GR_ERROR_ARGUMENT, "there is a component named '%s' already", full.name);
        }
    }
    if (world->component_count == GR_MAX_COMPONENTS) {
        return gr_fail(error, GR_ERROR_LIMIT, "a world has at most %d kinds of component", GR_MAX_COMPONENTS);
    }
    *id = world->component_count++;
    world->saved_components |= full.unsaved ? 0 : GR_SET(*id);
    // A tag takes a byte, so that its item has an address.
    world->components[*id] = (gr_component_kind){.pool.item_size = GR_MAX(full.item_size, 1), .def = full};
    return GR_OK;
}

gr_status gr_entity_attach(gr_world *world, gr_entity entity, gr_component_id component, const void *item,
                           gr_error *error) {
    GR_TRY(check_access(world, entity, component, error));
    void *attached = gr_attach(world, entity, component);
    if (!attached) {
        return gr_fail_memory(error);
    }
    if (item) {
        memmove(attached, item, world->components[component].def.item_size);
    }
    return gr_announce(world, entity, component, error);
}

gr_status gr_entity_detach(gr_world *world, gr_entity entity, gr_component_id component, gr_error *error) {
    GR_TRY(check_access(world, entity, component, error));
    gr_detach(world, entity, component);
    return GR_OK;
}

void *gr_entity_component(const gr_world *world, gr_entity entity, gr_component_id component) {
    return check_access(world, entity, component, NULL) == GR_OK ? gr_find_item(world, entity, component)
                                                                 : NULL;
}

void *gr_world_components(const gr_world *world, gr_component_id component, const gr_entity **owners,
                          uint32_t *count) {
    const gr_pool *pool = component < world->component_count ? &world->components[component].pool : NULL;
    if (owners) {
        *owners = pool ? pool->owners.items : NULL;
    }
    *count = pool ? pool->owners.count : 0;
    return is_engines(world, component) ? world->components[component].pool.items : NULL;
}
