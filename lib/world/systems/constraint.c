// The constraint system: makes the constraints that scenes, prefabs and calls ask for, and tells of those
// that break.
//
// The constraints themselves are the physics', which solves and saves them, and destroys one with either of
// its bodies. An entity only lists their ids and names, so an entry may be stale.
#include "asset/constraints.h"
#include "world/hierarchy.h"
#include "world/systems/systems.h"

typedef struct constraint_name {
    char text[GR_MAX_CONSTRAINT_NAME + 1];
} constraint_name;

// One with no name is another entity's, which goes to this one and must end with it although the body stays.
typedef struct entry {
    gr_constraint_id id;
    gr_entity to;
    constraint_name name;
} entry;

// GR_COMPONENT_CONSTRAINTS
typedef struct entry_list {
    gr_allocation block;
    uint32_t count;
} entry_list;

typedef struct constraint_system {
    const gr_allocator *allocator;
    GR_ARRAY(constraint_name) broken; // for this step's events, which may outlast their entities
} constraint_system;

static entry *entries_of(const entry_list *list) { return list->block.memory; }

static const entry_list *find_list(const gr_world *world, gr_entity entity) {
    static const entry_list empty;
    const entry_list *list =
        gr_entity_exists(world, entity) ? gr_find_item(world, entity, GR_COMPONENT_CONSTRAINTS) : NULL;
    return list ? list : &empty;
}

static bool reserve_entries(const gr_world *world, entry_list *list, uint32_t count) {
    gr_allocation larger;
    if (count * sizeof(entry) <= list->block.size) {
        return true;
    }
    if (!gr_allocate_block(world, &larger, GR_MAX(count * sizeof(entry), 2 * list->block.size))) {
        return false;
    }
    if (list->count > 0) {
        memcpy(larger.memory, list->block.memory, list->count * sizeof(entry));
    }
    gr_release_block(world, &list->block);
    list->block = larger;
    return true;
}

static void drop_stale_entries(const gr_world *world, entry_list *list) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (gr_constraint_exists(world->physics, entries_of(list)[i].id)) {
            entries_of(list)[kept++] = entries_of(list)[i];
        }
    }
    list->count = kept;
}

static gr_status make_room(gr_world *world, gr_entity entity, gr_error *error) {
    entry_list *list = gr_attach(world, entity, GR_COMPONENT_CONSTRAINTS);
    if (!list) {
        return gr_fail_memory(error);
    }
    drop_stale_entries(world, list);
    if (list->count == GR_MAX_ENTITY_CONSTRAINTS) {
        return gr_fail(error, GR_ERROR_LIMIT, "'%s' may have at most %d; spread them over more entities",
                       gr_entity_name(world, entity), GR_MAX_ENTITY_CONSTRAINTS);
    }
    return reserve_entries(world, list, list->count + 1) ? GR_OK : gr_fail_memory(error);
}

static void add_entry(const gr_world *world, gr_entity entity, entry added) {
    entry_list *list = gr_item(world, entity, GR_COMPONENT_CONSTRAINTS);
    assert((list->count + 1) * sizeof added <= list->block.size);
    entries_of(list)[list->count++] = added;
}

static constraint_name copy_name(const char *text) {
    constraint_name name = {0};
    memcpy(name.text, text, GR_MIN(strlen(text), sizeof name.text - 1));
    return name;
}

// Making

// An entity that rides on another is held by its carrier's body. With no body, it is part of the world.
static gr_body_id body_for(const gr_world *world, gr_entity entity) {
    if (entity.generation == 0) {
        return (gr_body_id){0};
    }
    gr_entity carrier = gr_placement_of(world, entity)->roams ? entity : gr_carrier_of(world, entity);
    const gr_body_link *link = gr_find_item(world, carrier.generation ? carrier : entity, GR_COMPONENT_BODY);
    return link ? link->id : (gr_body_id){0};
}

// The entity is body B, so that the position is the entity's against the other's.
static gr_constraint_def describe(const gr_world *world, gr_entity entity, gr_entity to,
                                  const gr_scene_constraint *given) {
    gr_transform place = gr_entity_transform(world, entity, 1.0f);
    gr_vec3 point = gr_transform_point(place, given->anchor);
    gr_vec3 axis = gr_rotate(place.rotation, given->axis);
    bool is_distance = given->type == GR_CONSTRAINT_DISTANCE;
    if (is_distance) {
        gr_vec3 other_end = gr_transform_point(gr_entity_transform(world, to, 1.0f), given->to_anchor);
        axis = gr_sub(point, other_end);
        point = other_end;
    }
    gr_constraint_def def = gr_constraint_def_at(world->physics, given->type, body_for(world, to),
                                                 body_for(world, entity), point, axis);
    bool is_rod =
        is_distance && given->lower <= -GR_NO_LIMIT && given->upper >= GR_NO_LIMIT &&
        given->motor.max_force + given->spring.stiffness + given->spring.damping + given->spring.frequency ==
            0.0f;
    def.lower = is_rod ? def.lower : given->lower;
    def.upper = is_rod ? def.upper : given->upper;
    def.swing = given->swing;
    def.motor = given->motor;
    float at_rest = def.spring.target;
    def.spring = given->spring;
    def.spring.target = given->spring.target >= GR_NO_LIMIT ? at_rest : given->spring.target;
    def.break_force = given->break_force;
    def.break_torque = given->break_torque;
    def.collide = given->collide;
    def.user = gr_pack_entity(entity);
    return def;
}

static gr_status constrain(gr_world *world, gr_entity entity, gr_entity to, const gr_scene_constraint *given,
                           gr_constraint_id *made, gr_error *error) {
    const char *fault = gr_constraint_fault(given);
    if (fault) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "%s", fault);
    }
    gr_constraint_def def = describe(world, entity, to, given);
    if (gr_same_body(def.a, def.b)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "its two sides move as one; give the entity its own body");
    }
    bool is_bodiless = to.generation != 0 && !gr_same_entity(gr_world_entity_of(world, def.a), to);
    GR_TRY(make_room(world, entity, error));
    GR_TRY(is_bodiless ? make_room(world, to, error) : GR_OK);
    GR_TRY(gr_constraint_create(world->physics, &def, made, error));
    const char *name = given->name && given->name[0] ? given->name : gr_constraint_type_names[given->type];
    add_entry(world, entity, (entry){*made, to, copy_name(name)});
    if (is_bodiless) {
        add_entry(world, to, (entry){.id = *made});
    }
    return gr_announce(world, entity, GR_COMPONENT_CONSTRAINTS, error);
}

gr_status gr_entity_constrain(gr_world *world, gr_entity entity, gr_entity to,
                              const gr_scene_constraint *constraint, gr_constraint_id *made,
                              gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    GR_TRY(to.generation ? gr_require_entity(world, to, error) : GR_OK);
    gr_scene_constraint given = constraint ? *constraint : gr_default_scene_constraint();
    gr_error cause;
    gr_status status = constrain(world, entity, to, &given, made ? made : &(gr_constraint_id){0}, &cause);
    return status == GR_OK ? GR_OK
                           : gr_fail(error, status, "a constraint of '%s' cannot be made: %.800s",
                                     gr_entity_name(world, entity), cause.message);
}

static gr_status spawned(void *user, gr_world *world, const gr_family *family, gr_error *error) {
    (void)user;
    for (uint32_t i = 0; i < family->count; i++) {
        const gr_scene_entity *source = gr_record_of(world, family->members[i])->source;
        for (uint32_t j = 0; j < source->constraint_count; j++) {
            const gr_scene_constraint *given = &source->constraints[j];
            gr_entity to = given->to == GR_NONE ? gr_no_entity() : family->members[given->to];
            GR_TRY(gr_entity_constrain(world, family->members[i], to, given, NULL, error));
        }
    }
    return GR_OK;
}

bool gr_entity_next_constraint(const gr_world *world, gr_entity entity, gr_constraint_view *view) {
    const entry_list *list = find_list(world, entity);
    for (uint32_t i = view->next; i < list->count; i++) {
        const entry *found = &entries_of(list)[i];
        if (found->name.text[0] && gr_constraint_exists(world->physics, found->id)) {
            *view = (gr_constraint_view){found->id, found->name.text, found->to, i + 1};
            return true;
        }
    }
    return false;
}

static void release_list(gr_world *world, gr_entity owner, void *item) {
    (void)owner;
    entry_list *list = item;
    for (uint32_t i = 0; world->physics && !world->rebuilding && i < list->count; i++) {
        gr_constraint_destroy(world->physics, entries_of(list)[i].id);
    }
    gr_release_block(world, &list->block);
}

// The step

// NULL for a constraint that the engine made in the physics itself.
static const entry *find_entry(const entry_list *list, gr_constraint_id id) {
    for (uint32_t i = 0; i < list->count; i++) {
        const entry *found = &entries_of(list)[i];
        if (found->id.index == id.index && found->id.generation == id.generation) {
            return found;
        }
    }
    return NULL;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    (void)dt;
    constraint_system *system = user;
    uint32_t count;
    const gr_constraint_break *breaks = gr_physics_breaks(world->physics, &count);
    if (!gr_array_reserve(system->allocator, &system->broken, count) ||
        !gr_array_reserve(world->allocator, &world->events, (size_t)world->events.count + count)) {
        return gr_fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        gr_entity owner = gr_unpack_entity(breaks[i].user);
        const entry *found = find_entry(find_list(world, owner), breaks[i].constraint);
        if (found) {
            system->broken.items[i] = found->name;
            world->events.items[world->events.count++] = (gr_event){.type = GR_EVENT_BREAK,
                                                                    .a = owner,
                                                                    .b = found->to,
                                                                    .point = breaks[i].point,
                                                                    .state = system->broken.items[i].text,
                                                                    .part_a = "",
                                                                    .part_b = ""};
        }
    }
    return GR_OK;
}

// Saving

static gr_status transfer_list(gr_world *world, gr_entity owner, void *item, gr_stream *stream) {
    (void)owner;
    entry_list *list = item;
    uint32_t count = gr_stream_choice(stream, list->count, GR_MAX_ENTITY_CONSTRAINTS);
    if (!reserve_entries(world, list, count)) {
        return GR_ERROR_MEMORY;
    }
    list->count = count;
    for (uint32_t i = 0; i < count; i++) {
        entry *each = &entries_of(list)[i];
        const char *name = each->name.text;
        GR_STREAM_WORDS(stream, each->id);
        GR_STREAM_WORDS(stream, each->to);
        gr_stream_text(stream, &name);
        each->name = copy_name(name);
    }
    return GR_OK;
}

static gr_status create(void *user, gr_world *world, gr_error *error) {
    (void)error;
    ((constraint_system *)user)->allocator = world->allocator;
    gr_define_component(world, GR_COMPONENT_CONSTRAINTS, sizeof(entry_list), release_list, transfer_list);
    return GR_OK;
}

static void destroy(void *user) {
    constraint_system *system = user;
    gr_array_release(system->allocator, &system->broken);
}

const gr_system_def gr_constraint_system = {
    .name = "constraint",
    .phase = GR_PHASE_AFTER_PHYSICS,
    .exclusive = true,
    .state_size = sizeof(constraint_system),
    .create = create,
    .spawned = spawned,
    .update = update,
    .destroy = destroy,
};
