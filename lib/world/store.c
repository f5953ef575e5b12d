// A store is the scene file's own value until it changes. From then on it is a copy in one block.
#include "world/state.h"

static const gr_value empty_map = {.type = GR_VALUE_MAP};

static bool has_items(const gr_value *value) {
    return value->type == GR_VALUE_LIST || value->type == GR_VALUE_MAP;
}

const gr_value *gr_value_find(const gr_value *map, const char *key) {
    for (uint32_t i = 0; map && map->type == GR_VALUE_MAP && i < map->count; i++) {
        if (strcmp(map->items[i].key, key) == 0) {
            return &map->items[i];
        }
    }
    return NULL;
}

// Copying

typedef struct extent {
    size_t items, text;
} extent;

// False if the value is malformed or nests too deeply.
static bool measure(const gr_value *value, uint32_t depth, extent *total) {
    if (value->type == GR_VALUE_STRING && value->string) {
        total->text += strlen(value->string) + 1;
        return true;
    }
    if (!has_items(value)) {
        return value->type == GR_VALUE_NULL || value->type == GR_VALUE_BOOL ||
               (value->type == GR_VALUE_NUMBER && fabs(value->number) <= DBL_MAX);
    }
    total->items += value->count;
    for (uint32_t i = 0; i < value->count; i++) {
        const gr_value *item = &value->items[i];
        if (depth > GR_MAX_VALUE_DEPTH || (value->type == GR_VALUE_MAP && !item->key) ||
            !measure(item, depth + 1, total)) {
            return false;
        }
        total->text += value->type == GR_VALUE_MAP ? strlen(item->key) + 1 : 0;
    }
    return true;
}

typedef struct room {
    gr_value *items;
    char *text;
} room;

// False if memory ran out.
static bool make_room(const gr_world *world, extent total, gr_allocation *block, room *made) {
    if (!gr_allocate_block(world, block, total.items * sizeof(gr_value) + total.text + 1)) {
        return false;
    }
    *made = (room){block->memory, (char *)block->memory + total.items * sizeof(gr_value)};
    return true;
}

static const char *copy_text(room *into, const char *text) {
    size_t size = strlen(text) + 1;
    const char *copy = memcpy(into->text, text, size);
    into->text += size;
    return copy;
}

static gr_value copy_value(room *into, const gr_value *value) {
    gr_value copy = *value;
    copy.key = NULL;
    if (value->type == GR_VALUE_STRING) {
        copy.string = copy_text(into, value->string);
    } else if (has_items(value)) {
        copy.items = into->items;
        into->items += value->count;
        for (uint32_t i = 0; i < value->count; i++) {
            copy.items[i] = copy_value(into, &value->items[i]);
            copy.items[i].key = value->type == GR_VALUE_MAP ? copy_text(into, value->items[i].key) : NULL;
        }
    }
    return copy;
}

static gr_status refuse_value(gr_error *error) {
    return gr_fail(error, GR_ERROR_ARGUMENT,
                   "data must have finite numbers and keys in its maps, and nest at most %d deep",
                   GR_MAX_VALUE_DEPTH);
}

// Stores

static bool is_scene(gr_entity owner) { return owner.generation == 0; }

static const gr_value *current_data(const gr_world *world, gr_entity owner) {
    const gr_store *store = is_scene(owner) ? &world->store : gr_find_item(world, owner, GR_COMPONENT_DATA);
    if (store && store->value.type == GR_VALUE_MAP) {
        return &store->value;
    }
    const gr_value *given =
        is_scene(owner) ? &world->origin.scene->data : &gr_record_of(world, owner)->source->data;
    return given->type == GR_VALUE_MAP ? given : &empty_map;
}

// `map` may point into the store that it replaces.
static gr_status replace_data(gr_world *world, gr_entity owner, const gr_value *map, gr_error *error) {
    extent total = {0};
    if (!measure(map, 0, &total)) {
        return refuse_value(error);
    }
    gr_store fresh = {0};
    room into;
    if (!make_room(world, total, &fresh.block, &into)) {
        return gr_fail_memory(error);
    }
    fresh.value = copy_value(&into, map);

    gr_store *store = is_scene(owner) ? &world->store : gr_attach(world, owner, GR_COMPONENT_DATA);
    if (store) {
        GR_SWAP(gr_store, *store, fresh);
    }
    gr_release_block(world, &fresh.block);
    if (!store) {
        return gr_fail_memory(error);
    }
    return is_scene(owner) ? GR_OK : gr_announce(world, owner, GR_COMPONENT_DATA, error);
}

static gr_status check_owner(const gr_world *world, gr_entity owner, gr_error *error) {
    if (!world->origin.scene) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the world has not been started; call gr_world_start first");
    }
    return is_scene(owner) ? GR_OK : gr_require_entity(world, owner, error);
}

gr_status gr_world_data(gr_world *world, gr_entity owner, const gr_value **data, gr_error *error) {
    *data = &empty_map;
    GR_TRY(check_owner(world, owner, error));
    const gr_value *kept = NULL;
    if (world->keeper.read) {
        GR_TRY(world->keeper.read(world->keeper.user, owner, &kept, error));
    }
    if (kept) {
        GR_TRY(replace_data(world, owner, kept, error));
    }
    *data = current_data(world, owner);
    return GR_OK;
}

// Writes the map's items with one of them set, added or removed, and returns their count.
static uint32_t merge_item(const gr_value *map, gr_value item, gr_value *items) {
    uint32_t count = 0;
    bool pending = item.type != GR_VALUE_NULL;
    for (uint32_t i = 0; i < map->count; i++) {
        if (strcmp(map->items[i].key, item.key) != 0) {
            items[count++] = map->items[i];
        } else if (pending) {
            items[count++] = item;
            pending = false;
        }
    }
    if (pending) {
        items[count++] = item;
    }
    return count;
}

gr_status gr_world_set_data(gr_world *world, gr_entity owner, const char *key, const gr_value *value,
                            gr_error *error) {
    GR_TRY(check_owner(world, owner, error));
    gr_value item = value ? *value : (gr_value){0};
    item.key = key;
    if (!key || !measure(&item, 1, &(extent){0})) {
        return refuse_value(error);
    }
    if (world->keeper.write) {
        GR_TRY(world->keeper.write(world->keeper.user, owner, key, &item, error));
    }
    const gr_value *old = current_data(world, owner);
    size_t capacity = (size_t)old->count + 1;
    gr_value map = {.type = GR_VALUE_MAP, .items = gr_allocate(world->allocator, capacity, sizeof(gr_value))};
    if (!map.items) {
        return gr_fail_memory(error);
    }
    map.count = merge_item(old, item, map.items);
    gr_status status = replace_data(world, owner, &map, error);
    gr_release(world->allocator, map.items, capacity, sizeof(gr_value));
    return status;
}

void gr_world_set_data_keeper(gr_world *world, gr_data_keeper keeper) { world->keeper = keeper; }

void gr_release_store(gr_world *world, gr_entity owner, void *item) {
    (void)owner;
    gr_release_block(world, &((gr_store *)item)->block);
}

// Saving

static void write_value(gr_stream *stream, gr_value value) {
    gr_stream_choice(stream, value.type, GR_VALUE_MAP);
    if (value.type == GR_VALUE_BOOL) {
        gr_stream_flag(stream, &value.boolean);
    } else if (value.type == GR_VALUE_NUMBER) {
        gr_stream_double(stream, &value.number);
    } else if (value.type == GR_VALUE_STRING) {
        gr_stream_text(stream, &value.string);
    } else if (has_items(&value)) {
        gr_stream_word(stream, &value.count);
    }
    for (uint32_t i = 0; has_items(&value) && i < value.count; i++) {
        if (value.type == GR_VALUE_MAP) {
            gr_stream_text(stream, &(const char *){value.items[i].key});
        }
        write_value(stream, value.items[i]);
    }
}

// `left` is what remains of the room.
static const char *read_text(gr_stream *stream, room *into, extent *left) {
    const char *text = "";
    gr_stream_text(stream, &text);
    size_t size = strlen(text) + 1;
    if (!gr_stream_require(stream, size <= left->text)) {
        return "";
    }
    left->text -= size;
    return copy_text(into, text);
}

static gr_value read_value(gr_stream *stream, uint32_t depth, room *into, extent *left) {
    gr_value value = {.type = (gr_value_type)gr_stream_choice(stream, 0, GR_VALUE_MAP)};
    if (value.type == GR_VALUE_BOOL) {
        gr_stream_flag(stream, &value.boolean);
    } else if (value.type == GR_VALUE_NUMBER) {
        gr_stream_double(stream, &value.number);
    } else if (value.type == GR_VALUE_STRING) {
        value.string = read_text(stream, into, left);
    } else if (has_items(&value)) {
        gr_stream_count(stream, &value.count, depth > GR_MAX_VALUE_DEPTH ? 0 : (uint32_t)left->items);
        value.items = into->items;
        into->items += value.count;
        left->items -= value.count;
        for (uint32_t i = 0; i < value.count; i++) {
            const char *key = value.type == GR_VALUE_MAP ? read_text(stream, into, left) : NULL;
            value.items[i] = read_value(stream, depth + 1, into, left);
            value.items[i].key = key;
        }
    }
    return value;
}

// The scene's store is null until it changes.
gr_status gr_transfer_store(gr_world *world, gr_entity owner, void *item, gr_stream *stream) {
    (void)owner;
    gr_store *store = item;
    extent total = {0};
    if (!stream->input) {
        measure(&store->value, 0, &total);
    }
    total.items = gr_stream_length(stream, (uint32_t)total.items, sizeof(uint32_t));
    total.text = gr_stream_length(stream, (uint32_t)total.text, 1);
    if (!stream->input) {
        write_value(stream, store->value);
        return GR_OK;
    }
    gr_release_block(world, &store->block);
    store->value = (gr_value){0};
    room into;
    if (!make_room(world, total, &store->block, &into)) {
        return GR_ERROR_MEMORY;
    }
    store->value = read_value(stream, 0, &into, &total);
    return GR_OK;
}
