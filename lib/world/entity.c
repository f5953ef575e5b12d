// Entities' records and names.
#include "base/name_map.h"
#include "world/state.h"

bool gr_entity_exists(const gr_world *world, gr_entity entity) {
    return entity.generation % 2 == 1 && entity.index < world->records.count &&
           gr_record_of(world, entity)->generation == entity.generation;
}

gr_status gr_require_entity(const gr_world *world, gr_entity entity, gr_error *error) {
    if (!gr_entity_exists(world, entity)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the entity does not exist; it may have been removed");
    }
    return GR_OK;
}

gr_entity gr_world_entity_at(const gr_world *world, uint32_t index) {
    if (index >= world->records.count || world->records.items[index].generation % 2 == 0) {
        return gr_no_entity();
    }
    return gr_entity_with_index(world, (int32_t)index);
}

bool gr_world_next(const gr_world *world, gr_entity *entity) {
    for (uint32_t i = entity->generation ? entity->index + 1 : 0; i < world->records.count; i++) {
        *entity = gr_world_entity_at(world, i);
        if (entity->generation != 0) {
            return true;
        }
    }
    *entity = gr_no_entity();
    return false;
}

const char *gr_entity_name(const gr_world *world, gr_entity entity) {
    return gr_entity_exists(world, entity) ? gr_record_of(world, entity)->name : NULL;
}

// Names

static int32_t *bucket_of(const gr_world *world, uint32_t hash) {
    return &world->buckets.items[hash & (world->buckets.count - 1)];
}

gr_entity gr_world_find(const gr_world *world, const char *name) {
    if (!name || world->buckets.count == 0) {
        return gr_no_entity();
    }
    uint32_t hash = gr_hash_name(name);
    for (int32_t i = *bucket_of(world, hash); i != GR_NONE; i = world->records.items[i].next) {
        const gr_entity_record *record = &world->records.items[i];
        if (record->name_hash == hash && strcmp(record->name, name) == 0) {
            return gr_entity_with_index(world, i);
        }
    }
    return gr_no_entity();
}

static void enter_name(const gr_world *world, gr_entity entity) {
    gr_entity_record *record = gr_record_of(world, entity);
    int32_t *bucket = bucket_of(world, record->name_hash);
    record->next = *bucket;
    *bucket = (int32_t)entity.index;
}

static void withdraw_name(const gr_world *world, gr_entity entity) {
    gr_entity_record *record = gr_record_of(world, entity);
    int32_t *link = bucket_of(world, record->name_hash);
    while (*link != (int32_t)entity.index) {
        link = &world->records.items[*link].next;
    }
    *link = record->next;
    gr_release_block(world, &record->name_copy);
}

// Keeps at least a bucket for each record.
static bool reserve_names(gr_world *world, uint32_t record_count) {
    if (record_count <= world->buckets.count) {
        return true;
    }
    uint32_t count = 64;
    while (count < record_count) {
        count *= 2;
    }
    if (!gr_array_reserve(world->allocator, &world->buckets, count)) {
        return false;
    }
    world->buckets.count = count;
    for (uint32_t i = 0; i < count; i++) {
        world->buckets.items[i] = GR_NONE;
    }
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        enter_name(world, entity);
    }
    return true;
}

// Records

bool gr_reserve_entities(gr_world *world, uint32_t count) {
    return gr_array_reserve(world->allocator, &world->records, count) && reserve_names(world, count);
}

// False if memory ran out.
static bool fill_record(gr_world *world, gr_entity entity, const char *name, bool copy_name) {
    gr_allocation copy = {0};
    if (copy_name && !gr_copy_text(world, &copy, name)) {
        return false;
    }
    gr_entity_record *record = &world->records.items[entity.index];
    assert(record->generation % 2 == 0 && entity.generation % 2 == 1);
    *record = (gr_entity_record){.generation = entity.generation,
                                 .name = copy_name ? copy.memory : name,
                                 .name_copy = copy,
                                 .name_hash = gr_hash_name(name)};
    world->records.count = GR_MAX(world->records.count, entity.index + 1);
    gr_touch_entity(world, entity.index);
    enter_name(world, entity);
    return true;
}

gr_status gr_create_entity(gr_world *world, const char *name, bool copy_name, gr_entity *created,
                           gr_error *error) {
    if (gr_world_find(world, name).generation != 0) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "there is an entity named '%s' already; choose another name",
                       name);
    }
    if (world->first_free == GR_NONE && world->records.count == GR_MAX_ENTITIES) {
        return gr_fail(error, GR_ERROR_LIMIT, "a world holds at most %d entities", GR_MAX_ENTITIES);
    }
    if (!gr_reserve_entities(world, world->records.count + 1)) {
        return gr_fail_memory(error);
    }
    bool reuses = world->first_free != GR_NONE;
    uint32_t index = reuses ? (uint32_t)world->first_free : world->records.count;
    gr_entity entity = {index, world->records.items[index].generation + 1};
    int32_t next_free = reuses ? world->records.items[index].next : GR_NONE;
    if (!fill_record(world, entity, name, copy_name)) {
        return gr_fail_memory(error);
    }
    world->first_free = next_free;
    *created = entity;
    return GR_OK;
}

gr_status gr_revive_entity(gr_world *world, gr_entity entity, const char *name, bool copy_name) {
    if (gr_world_find(world, name).generation != 0) {
        return GR_ERROR_INPUT;
    }
    return fill_record(world, entity, name, copy_name) ? GR_OK : GR_ERROR_MEMORY;
}

bool gr_free_list_is_whole(const gr_world *world) {
    uint32_t left = world->records.count - world->components[GR_COMPONENT_TRANSFORM].pool.owners.count;
    for (int32_t i = world->first_free; i != GR_NONE; i = world->records.items[i].next) {
        if ((uint32_t)i >= world->records.count || world->records.items[i].generation % 2 == 1 ||
            left-- == 0) {
            return false;
        }
    }
    return left == 0;
}

void gr_forget_entity(gr_world *world, gr_entity entity) {
    // Last first, so that a body goes before the form whose shape it uses.
    for (gr_component_id component = world->component_count; component-- > 0;) {
        gr_detach(world, entity, component);
    }
    withdraw_name(world, entity);
    gr_entity_record *record = gr_record_of(world, entity);
    assert(record->generation % 2 == 1 && record->components == 0);
    gr_touch_entity(world, entity.index);
    record->generation++;
    record->next = world->first_free;
    world->first_free = (int32_t)entity.index;
}
