// Entities in a saved state. Each index has a slot, whose record is a head that says what the entity is, and
// then each of the world's own components. Restoring one announces nothing until all are in place.
#include "physics/hosting.h"
#include "world/form.h"
#include "world/save/save.h"

typedef struct entity_head {
    uint32_t generation;
    int32_t next_free; // if the generation is even, this is all

    gr_origin origin;
    const gr_scene_entity *source;
    const gr_model *model; // that it was spawned from, if it has no scene
    const char *name;

    gr_component_set components; // of those that are saved
    float size;
    uint32_t form;
    gr_motion motion;
} entity_head;

static bool is_alive(const entity_head *head) { return head->generation % 2 == 1; }

static entity_head describe(const gr_world *world, uint32_t index) {
    const gr_entity_record *record = &world->records.items[index];
    gr_entity entity = {index, record->generation};
    entity_head head = {.generation = record->generation, .next_free = record->next};
    if (is_alive(&head)) {
        const gr_form_state *figure = gr_find_item(world, entity, GR_COMPONENT_FORM);
        const gr_switch *lever = gr_find_item(world, entity, GR_COMPONENT_SWITCH);
        head.origin = record->origin;
        head.source = record->source;
        head.model = figure && !record->origin.scene ? figure->model : NULL;
        head.name = record->name;
        head.components = record->components & world->saved_components;
        head.size = gr_placement_of(world, entity)->size;
        head.form = lever ? lever->state : record->source->first_form;
        head.motion = figure ? figure->motion : GR_STATIC;
    }
    return head;
}

// The bits are counted among the saved components, since worlds may differ in their others.
static void stream_components(const gr_world *world, gr_stream *stream, gr_component_set *set) {
    uint64_t packed = 0;
    uint64_t bit = 1;
    for (gr_component_set rest = world->saved_components; rest; rest &= rest - 1, bit <<= 1) {
        packed |= *set & rest & ~(rest - 1) ? bit : 0;
    }
    gr_stream_long(stream, &packed);
    *set = 0;
    for (gr_component_set rest = world->saved_components; rest; rest &= rest - 1, packed >>= 1) {
        *set |= packed & 1 ? rest & ~(rest - 1) : 0;
    }
}

static void stream_head(const gr_world *world, gr_stream *stream, entity_head *head) {
    gr_stream_word(stream, &head->generation);
    if (!is_alive(head)) {
        GR_STREAM_WORDS(stream, head->next_free);
        return;
    }
    gr_stream_source(world, stream, &head->origin, &head->source);
    if (!head->origin.scene) {
        const gr_assets *assets = head->origin.assets;
        uint32_t number = head->model ? (uint32_t)(head->model - assets->models) + 1 : 0;
        number = gr_stream_choice(stream, number, assets->model_count);
        head->model = number > 0 ? &assets->models[number - 1] : NULL;
    }
    if (gr_stream_choice(stream, head->name != head->source->name, 1)) {
        gr_stream_text(stream, &head->name);
    } else {
        head->name = head->source->name;
    }
    stream_components(world, stream, &head->components);
    GR_STREAM_FLOATS(stream, head->size);
    gr_stream_count(stream, &head->form, GR_MAX(head->source->form_count, 1) - 1);
    head->motion = (gr_motion)gr_stream_choice(stream, head->motion, GR_DYNAMIC);
}

static gr_status transfer_items(gr_world *world, gr_entity entity, gr_component_set set, gr_stream *stream) {
    for (gr_component_id id = 0; id < GR_COMPONENT_BUILT_IN_COUNT; id++) {
        gr_transfer_function *transfer = world->components[id].transfer;
        if (transfer && (set & GR_SET(id))) {
            GR_TRY(transfer(world, entity, gr_item(world, entity, id), stream));
        }
    }
    return GR_OK;
}

// Saving

static void write_entity(void *context, uint32_t index, gr_stream *stream) {
    gr_world *world = context;
    entity_head head = describe(world, index);
    stream_head(world, stream, &head);
    transfer_items(world, (gr_entity){index, head.generation}, head.components, stream);
}

static uint32_t count_runs(const gr_pool *pool) {
    return (pool->owners.count + GR_ORDER_RUN - 1) / GR_ORDER_RUN;
}

static uint32_t end_of_run(const gr_pool *pool, uint32_t run) {
    return GR_MIN((run + 1) * GR_ORDER_RUN, pool->owners.count);
}

static void write_run(void *context, uint32_t run, gr_stream *stream) {
    const gr_pool *pool = context;
    for (uint32_t place = run * GR_ORDER_RUN; place < end_of_run(pool, run); place++) {
        gr_stream_word(stream, &pool->owners.items[place].index);
    }
}

bool gr_save_entities(gr_world *world, gr_stream *stream) {
    gr_live_slots entities = {world->allocator, &world->stamps, world->records.count,
                              write_entity,     world,          GR_USUAL_SPARE_BYTES};
    bool saved = gr_save_slots(stream->tables, gr_stream_table(stream), entities);
    for (gr_component_id id = 0; saved && id < world->component_count; id++) {
        gr_component_kind *kind = &world->components[id];
        gr_live_slots runs = {world->allocator, &kind->order, count_runs(&kind->pool),
                              write_run,        &kind->pool,  4 * sizeof(uint32_t[GR_ORDER_RUN])};
        saved = !(world->saved_components & GR_SET(id)) ||
                gr_save_slots(stream->tables, gr_stream_table(stream), runs);
    }
    return saved;
}

// Restoring

// A slot that the table lacks reads as free.
static entity_head read_head(const gr_world *world, const gr_slot_table *table, uint32_t index,
                             gr_stream *record) {
    entity_head head = {0};
    if (index < table->stamps.count) {
        *record = gr_read_slot(table, index);
        stream_head(world, record, &head);
    }
    return head;
}

// After a rollback, one id may have gone to two different entities.
static bool is_same_entity(const entity_head *a, const entity_head *b) {
    return is_alive(a) && a->generation == b->generation && a->source == b->source && a->model == b->model &&
           a->origin.assets == b->origin.assets && strcmp(a->name, b->name) == 0;
}

static bool is_same_form(const entity_head *a, const entity_head *b) {
    return a->size == b->size && a->form == b->form && a->motion == b->motion;
}

void gr_announce_losses(gr_world *world, const gr_slot_table *table) {
    GR_FOR_CHANGES(index, &world->stamps, table, world->records.count) {
        entity_head live = describe(world, index);
        entity_head saved = read_head(world, table, index, &(gr_stream){0});
        if (is_alive(&live)) {
            gr_component_set kept =
                is_same_entity(&live, &saved) ? saved.components | ~world->saved_components : 0;
            gr_leave_systems(world, (gr_entity){index, live.generation}, kept);
        }
    }
}

// A body points into its entity's figure, which is about to be replaced or posed anew.
static void touch_body(const gr_world *world, gr_entity entity, bool keeps_form) {
    const gr_body_link *link = gr_find_item(world, entity, GR_COMPONENT_BODY);
    const gr_form_state *figure = gr_find_item(world, entity, GR_COMPONENT_FORM);
    if (link && (!keeps_form || figure->copy.memory)) {
        gr_touch_body_id(world->physics, link->id);
    }
}

bool gr_list_changed_entities(gr_world *world, const gr_slot_table *table) {
    uint32_t count = GR_MAX(world->records.count, table->stamps.count);
    if (!gr_reserve_entities(world, count) ||
        !gr_array_reserve(world->allocator, &world->restored, world->records.capacity)) {
        return false;
    }
    world->restored.count = 0;
    GR_FOR_CHANGES(index, &world->stamps, table, count) {
        entity_head live = index < world->records.count ? describe(world, index) : (entity_head){0};
        entity_head saved = read_head(world, table, index, &(gr_stream){0});
        gr_restored_entity change = {.index = index, .stays = is_same_entity(&live, &saved)};
        change.keeps_form = change.stays && is_same_form(&live, &saved);
        if (is_alive(&live)) {
            touch_body(world, (gr_entity){index, live.generation}, change.keeps_form);
        }
        world->restored.items[world->restored.count++] = change;
    }
    return true;
}

// The components that come with a source, and those that need others.
static bool has_possible_components(const entity_head *head) {
    const gr_scene_entity *source = head->source;
    const struct {
        gr_component_id component;
        bool present;
    } fixed[] = {{GR_COMPONENT_TRANSFORM, true},
                 {GR_COMPONENT_FORM, head->model || gr_has_form(source)},
                 {GR_COMPONENT_SWITCH, gr_has_switch(source)},
                 {GR_COMPONENT_ACTIONS, source->action_count > 0},
                 {GR_COMPONENT_SCRIPT, source->script != GR_NONE}};
    gr_component_set set = head->components;
    for (size_t i = 0; i < GR_COUNT(fixed); i++) {
        if (((set & GR_SET(fixed[i].component)) != 0) != fixed[i].present) {
            return false;
        }
    }
    gr_component_set formed =
        GR_SET(GR_COMPONENT_POSE) | GR_SET(GR_COMPONENT_BODY) | GR_SET(GR_COMPONENT_DIRT);
    return (!(set & formed) || (set & GR_SET(GR_COMPONENT_FORM))) &&
           (!(set & GR_SET(GR_COMPONENT_VEHICLE)) || (set & GR_SET(GR_COMPONENT_BODY)));
}

static gr_status match_components(gr_world *world, gr_entity entity, gr_component_set wanted) {
    gr_component_set differing = (gr_record_of(world, entity)->components & world->saved_components) ^ wanted;
    for (gr_component_id id = world->component_count; differing && id-- > 0;) {
        if (!(differing & GR_SET(id))) {
            continue;
        }
        if (!(wanted & GR_SET(id))) {
            gr_detach(world, entity, id);
        } else if (!gr_attach(world, entity, id)) {
            return GR_ERROR_MEMORY;
        }
    }
    return GR_OK;
}

static gr_status restore_entity(gr_world *world, const gr_slot_table *table, gr_restored_entity change) {
    gr_stream stream;
    entity_head head = read_head(world, table, change.index, &stream);
    gr_entity entity = {change.index, head.generation};
    gr_entity_record *record = gr_record_of(world, entity);
    if (!is_alive(&head)) {
        *record = (gr_entity_record){.generation = head.generation, .next = head.next_free};
        return gr_stream_is_spent(&stream) ? GR_OK : GR_ERROR_INPUT;
    }
    if (!gr_stream_require(&stream, has_possible_components(&head) && gr_is_possible_size(head.size))) {
        return GR_ERROR_INPUT;
    }
    if (!change.stays) {
        GR_TRY(gr_revive_entity(world, entity, head.name, head.name != head.source->name));
        record->origin = head.origin;
        record->source = head.source;
    }
    GR_TRY(match_components(world, entity, head.components));
    gr_placement_of(world, entity)->size = head.size;
    if (!change.keeps_form && (head.components & GR_SET(GR_COMPONENT_FORM))) {
        GR_TRY(gr_restore_form(world, entity, head.model, head.form, head.motion));
    }
    GR_TRY(transfer_items(world, entity, head.components, &stream));
    return gr_stream_is_spent(&stream) ? GR_OK : GR_ERROR_INPUT;
}

gr_status gr_restore_entities(gr_world *world, const gr_slot_table *table, gr_error *error) {
    const gr_restored_entity *changes = world->restored.items;
    // First all that go, so that their names and their memory are free.
    for (uint32_t i = 0; i < world->restored.count; i++) {
        gr_entity entity = gr_world_entity_at(world, changes[i].index);
        if (entity.generation != 0 && !changes[i].stays) {
            gr_forget_entity(world, entity);
        }
    }
    world->records.count = table->stamps.count;
    for (uint32_t i = 0; i < world->restored.count; i++) {
        if (changes[i].index >= world->records.count) {
            world->records.items[changes[i].index] = (gr_entity_record){0};
            continue;
        }
        gr_status status = restore_entity(world, table, changes[i]);
        if (status != GR_OK) {
            return status == GR_ERROR_MEMORY ? gr_fail_memory(error) : gr_refuse_saved(error, "an entity");
        }
    }
    return gr_adopt_stamps(world->allocator, &world->stamps, table) ? GR_OK : gr_fail_memory(error);
}

// Each swap touches a later run, or this one.
static bool restore_run(gr_component_kind *kind, uint32_t run, gr_stream record) {
    gr_pool *pool = &kind->pool;
    for (uint32_t place = run * GR_ORDER_RUN; place < end_of_run(pool, run); place++) {
        uint32_t index = gr_stream_choice(&record, 0, UINT32_MAX);
        if (!gr_pool_has(pool, index) || gr_pool_place(pool, index) < place) {
            return false;
        }
        gr_touch_slot(&kind->order, gr_pool_place(pool, index) / GR_ORDER_RUN);
        gr_pool_swap(pool, place, gr_pool_place(pool, index));
    }
    return gr_stream_is_spent(&record);
}

gr_status gr_restore_orders(gr_world *world, gr_stream *stream, gr_error *error) {
    for (gr_component_id id = 0; id < world->component_count; id++) {
        if (!(world->saved_components & GR_SET(id))) {
            continue;
        }
        gr_component_kind *kind = &world->components[id];
        const gr_slot_table *table = gr_stream_table(stream);
        bool valid = table->stamps.count == count_runs(&kind->pool);
        GR_FOR_CHANGES(run, &kind->order, table, valid ? table->stamps.count : 0) {
            valid = restore_run(kind, run, gr_read_slot(table, run));
        }
        if (!valid) {
            return gr_refuse_saved(error, "an order of entities");
        }
        if (!gr_adopt_stamps(world->allocator, &kind->order, table)) {
            return gr_fail_memory(error);
        }
    }
    return GR_OK;
}

// Telling systems. Those of the world's own that restore their part have no need to hear.

static gr_status tell_watchers(gr_world *world, gr_entity entity, gr_component_set changed, bool own_only,
                               bool *told_others, gr_error *error) {
    for (const gr_system *system = world->systems.items; system < world->systems.items + world->systems.count;
         system++) {
        if (system->built_in ? system->def.restore != NULL : own_only) {
            continue;
        }
        for (gr_component_set rest = system->def.watches & changed; rest; rest &= rest - 1) {
            *told_others |= !system->built_in;
            GR_TRY(system->def.changed(system->def.user, world, entity,
                                       (gr_component_id)__builtin_ctzll(rest), error));
        }
    }
    return GR_OK;
}

gr_status gr_announce_restored(gr_world *world, bool own_only, bool *told_others, gr_error *error) {
    for (uint32_t i = 0; i < world->restored.count; i++) {
        gr_restored_entity change = world->restored.items[i];
        gr_entity entity = gr_world_entity_at(world, change.index);
        if (entity.generation == 0) {
            continue;
        }
        gr_entity_record *record = gr_record_of(world, entity);
        GR_TRY(change.stays ? GR_OK : gr_load_components(world, entity, ~world->saved_components, error));
        gr_component_set changed = record->components & ~(change.keeps_form ? GR_SET(GR_COMPONENT_FORM) : 0);
        GR_TRY(tell_watchers(world, entity, changed, own_only, told_others, error));
        uint64_t before = record->systems;
        record->complete = true;
        GR_TRY(own_only ? GR_OK : gr_join_systems(world, entity, error));
        *told_others |= record->systems != before;
    }
    return GR_OK;
}

// Sets

void gr_save_set(const gr_pool *set, gr_stream *stream) {
    gr_stream_length(stream, set->owners.count, sizeof(gr_entity));
    gr_stream_write(stream, set->owners.items, set->owners.count * sizeof(gr_entity));
}

gr_status gr_restore_set(const gr_world *world, gr_pool *set, gr_component_set needs, gr_stream *stream,
                         gr_error *error) {
    while (set->owners.count > 0) {
        gr_pool_remove(set, set->owners.items[set->owners.count - 1].index);
    }
    for (uint32_t count = gr_stream_length(stream, 0, sizeof(gr_entity)); count > 0; count--) {
        gr_entity entity;
        GR_STREAM_WORDS(stream, entity);
        if (!gr_entity_exists(world, entity) || (needs & ~gr_record_of(world, entity)->components)) {
            return gr_refuse_saved(error, "a list of entities");
        }
        if (!gr_pool_add(world->allocator, set, entity)) {
            return gr_fail_memory(error);
        }
    }
    return GR_OK;
}
