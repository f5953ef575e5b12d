// The action system: on a contact, a sensor, a timer, a switch or a break, it does what the scene file says.
//
// Every trigger puts a pending action on an agenda, even one with no delay. So effects happen in the order of
// their causes, and none disturbs the events while they are being read. A switch that an action sets is heard
// in the next step, so a ring of actions cannot hang a step.
#include <grouser/blast.h>
#include <grouser/cues.h>

#include "world/agenda.h"
#include "world/hash.h"
#include "world/systems/systems.h"

enum { MAX_PENDING_ACTIONS = 1 << 22 };

// An action that waits for its timer or its delay.
typedef struct pending_action {
    gr_entity owner, target;
    const gr_action *action;
    gr_origin origin;
    const gr_scene_entity *source; // that has the action
    bool timer;
} pending_action;

typedef struct action_system {
    const gr_allocator *allocator;
    gr_agenda agenda; // whose ids index `pending`
    GR_ARRAY(pending_action) pending;
    GR_ARRAY(uint32_t) free;
    double horizon; // all that was due before this has been done
} action_system;

// Makes sure that the last of `free` can be taken.
static gr_status reserve_id(action_system *system, gr_error *error) {
    uint32_t count = system->pending.count;
    if (system->free.count > 0) {
        return GR_OK;
    }
    if (count == MAX_PENDING_ACTIONS) {
        return gr_fail(error, GR_ERROR_LIMIT, "more than %d actions are waiting for their moment",
                       MAX_PENDING_ACTIONS);
    }
    // The list of free ids has room for them all, so that finishing an action cannot fail.
    if (!gr_array_reserve(system->allocator, &system->free, count + 1) ||
        !gr_array_push(system->allocator, &system->pending, (pending_action){0})) {
        return gr_fail_memory(error);
    }
    system->free.items[system->free.count++] = count;
    return GR_OK;
}

static gr_status schedule(action_system *system, pending_action pending, double due, gr_error *error) {
    GR_TRY(reserve_id(system, error));
    uint32_t id = system->free.items[system->free.count - 1];
    if (!gr_agenda_add(system->allocator, &system->agenda, id, due)) {
        return gr_fail_memory(error);
    }
    system->free.count--;
    system->pending.items[id] = pending;
    return GR_OK;
}

// A timer counts from when it was last due, so it does not drift. It fires at most once in a step.
static gr_status wind(action_system *system, pending_action timer, double from, gr_error *error) {
    double due = from + (double)timer.action->period;
    return schedule(system, timer, GR_MAX(due, system->horizon), error);
}

static gr_status attach_actions(action_system *system, gr_world *world, gr_entity entity,
                                const gr_entity *family, gr_error *error) {
    const gr_entity_record *record = gr_record_of(world, entity);
    uint32_t count = record->source->action_count;
    gr_actions *actions = gr_attach(world, entity, GR_COMPONENT_ACTIONS);
    if (actions) {
        *actions = (gr_actions){gr_allocate(&world->recycled, count, sizeof *actions->states), count};
    }
    if (!actions || !actions->states) {
        return gr_fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        const gr_action *action = &record->source->actions[i];
        actions->states[i].with = action->with >= 0 ? family[action->with] : gr_no_entity();
        actions->states[i].target = action->target >= 0 ? family[action->target] : entity;
        if (action->trigger == GR_ON_TIMER) {
            pending_action timer = {entity, gr_no_entity(), action, record->origin, record->source, true};
            GR_TRY(wind(system, timer, world->time, error));
        }
    }
    return GR_OK;
}

// A body is made before the actions know whom their `with` names.
static gr_status weaken(gr_world *world, gr_entity entity, gr_error *error) {
    const gr_body_link *link = gr_find_item(world, entity, GR_COMPONENT_BODY);
    gr_body_def def;
    if (!link || gr_body_definition(world->physics, link->id, &def) != GR_OK) {
        return GR_OK;
    }
    gr_body_def before = def;
    gr_weaken_body(world, entity, &def);
    return def.strength == before.strength ? GR_OK : gr_body_redefine(world->physics, link->id, &def, error);
}

static gr_status spawned(void *user, gr_world *world, const gr_family *family, gr_error *error) {
    for (uint32_t i = 0; i < family->count; i++) {
        if (gr_record_of(world, family->members[i])->source->action_count > 0) {
            GR_TRY(attach_actions(user, world, family->members[i], family->members, error));
            GR_TRY(weaken(world, family->members[i], error));
        }
    }
    return GR_OK;
}

static void release_actions(gr_world *world, gr_entity owner, void *item) {
    (void)owner;
    gr_actions *actions = item;
    gr_release(&world->recycled, actions->states, actions->count, sizeof *actions->states);
}

// Triggers

static gr_status fire(action_system *system, gr_world *world, gr_entity owner, const gr_action *action,
                      gr_entity other, gr_error *error) {
    const gr_entity_record *record = gr_record_of(world, owner);
    const gr_actions *actions = gr_item(world, owner, GR_COMPONENT_ACTIONS);
    gr_action_state *state = &actions->states[action - record->source->actions];
    bool has_other = action->trigger <= GR_ON_LEAVE || action->trigger == GR_ON_BREAK;
    if (state->spent || (action->with >= 0 && has_other && !gr_same_entity(state->with, other))) {
        return GR_OK;
    }
    gr_touch_entity(world, owner.index);
    state->spent = action->once;
    pending_action pending = {owner,          action->target == GR_TARGET_OTHER ? other : state->target,
                              action,         record->origin,
                              record->source, false};
    return schedule(system, pending, world->time + (double)action->delay, error);
}

static bool answers(const gr_action *action, const gr_event *event) {
    switch (event->type) {
    case GR_EVENT_CONTACT:
        return action->trigger == GR_ON_CONTACT && gr_max(event->speed, 0.0f) >= action->min_speed;
    case GR_EVENT_ENTER:
        return action->trigger == GR_ON_ENTER;
    case GR_EVENT_LEAVE:
        return action->trigger == GR_ON_LEAVE;
    case GR_EVENT_SWITCH:
    case GR_EVENT_BREAK:
        return action->trigger == (event->type == GR_EVENT_BREAK ? GR_ON_BREAK : GR_ON_SWITCH) &&
               (action->state[0] == '\0' || strcmp(action->state, event->state) == 0);
    default:
        return false;
    }
}

// Unless the owner is known to be `broken`, its strength holds back the actions that would break it.
static gr_status hear(action_system *system, gr_world *world, const gr_event *event, gr_entity owner,
                      gr_entity other, bool broken, gr_error *error) {
    if (!gr_entity_exists(world, owner)) {
        return GR_OK;
    }
    const gr_scene_entity *source = gr_record_of(world, owner)->source;
    for (uint32_t i = 0; i < source->action_count; i++) {
        bool holds = !broken && source->strength > 0.0f && gr_action_breaks(&source->actions[i]);
        if (!holds && answers(&source->actions[i], event)) {
            GR_TRY(fire(system, world, owner, &source->actions[i], other, error));
        }
    }
    return GR_OK;
}

gr_status gr_hear_blow(gr_world *world, gr_entity owner, float speed, gr_error *error) {
    gr_event contact = {.type = GR_EVENT_CONTACT, .speed = speed};
    return hear(gr_world_system(world, gr_action_system.name), world, &contact, owner, gr_no_entity(), true,
                error);
}

// Whatever gave way in the physics must break now, or the other body would pass through it.
static gr_status hear_yield(action_system *system, gr_world *world, gr_body_id body, gr_body_id other,
                            float speed, gr_error *error) {
    gr_entity owner = gr_world_entity_of(world, body);
    gr_body_def def = gr_default_body_def();
    gr_body_def other_def = def;
    gr_body_definition(world->physics, body, &def);
    gr_body_definition(world->physics, other, &other_def);
    bool weaker = def.strength > 0.0f && (other_def.strength == 0.0f || def.strength <= other_def.strength);
    if (!owner.generation || !weaker) {
        return GR_OK;
    }
    const gr_scene_entity *source = gr_record_of(world, owner)->source;
    for (uint32_t i = 0; i < source->action_count; i++) {
        const gr_action *action = &source->actions[i];
        if (gr_action_breaks(action) && action->min_speed <= gr_max(speed, def.yield_speed)) {
            GR_TRY(fire(system, world, owner, action, gr_world_entity_of(world, other), error));
        }
    }
    return GR_OK;
}

static gr_status hear_yields(action_system *system, gr_world *world, gr_error *error) {
    uint32_t count;
    const gr_contact_event *events = gr_physics_events(world->physics, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].type == GR_CONTACT_YIELD) {
            GR_TRY(hear_yield(system, world, events[i].a, events[i].b, events[i].approach_speed, error));
            GR_TRY(hear_yield(system, world, events[i].b, events[i].a, events[i].approach_speed, error));
        }
    }
    return GR_OK;
}

static gr_status ring(action_system *system, gr_world *world, pending_action timer, double due,
                      gr_error *error) {
    if (!gr_entity_exists(world, timer.owner) || gr_record_of(world, timer.owner)->source != timer.source) {
        return GR_OK;
    }
    if (!timer.action->once) {
        GR_TRY(wind(system, timer, due, error));
    }
    return fire(system, world, timer.owner, timer.action, gr_no_entity(), error);
}

// Effects

static gr_status set_values(gr_world *world, gr_entity target, const gr_value *values, gr_error *error) {
    for (uint32_t i = 0; values->type == GR_VALUE_MAP && i < values->count; i++) {
        GR_TRY(gr_world_set_data(world, target, values->items[i].key, &values->items[i], error));
    }
    return GR_OK;
}

static gr_status push(const gr_world *world, gr_entity target, gr_vec3 impulse, gr_error *error) {
    const gr_body_link *body = gr_find_item(world, target, GR_COMPONENT_BODY);
    if (body && gr_body_add_impulse(world->physics, body->id, impulse,
                                    gr_body_center(world->physics, body->id)) != GR_OK) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "its impulse is too great for the mass of '%s'",
                       gr_entity_name(world, target));
    }
    return GR_OK;
}

static gr_status spawn(gr_world *world, const pending_action *pending, gr_entity target, gr_error *error) {
    gr_spawn_def def = gr_default_spawn_def();
    def.transform = gr_entity_transform(world, target, 1.0f);
    def.transform.position = gr_transform_point(def.transform, pending->action->vector);
    const gr_prefab *prefab = &pending->origin.scene->prefabs[pending->action->prefab];
    return gr_spawn_prefab(world, pending->origin, prefab, &def, NULL, error);
}

// A blast or a cue. If the target lacks the node in its present state, as a wreck may, its own space is used.
static gr_status set_off(gr_world *world, const pending_action *pending, gr_entity target, gr_error *error) {
    const gr_action *action = pending->action;
    gr_transform space = gr_entity_transform(world, target, 1.0f);
    bool has_node =
        action->node && *action->node && gr_entity_node(world, target, action->node, &space, NULL) == GR_OK;
    if (action->effect == GR_DO_BLAST) {
        return gr_world_blast(world, gr_transform_point(space, action->vector), &action->blast, target,
                              error);
    }
    gr_cue cue = {(gr_cue_type)(action->effect - GR_DO_PARTICLES),
                  action->cue,
                  target,
                  has_node ? action->node : NULL,
                  action->vector,
                  action->direction,
                  pending->origin.scene};
    return gr_world_cue(world, &cue, error);
}

// It happens although its owner may be gone by now, but not if its target is.
static gr_status take_effect(gr_world *world, const pending_action *pending, gr_error *error) {
    const gr_action *action = pending->action;
    gr_entity target = action->target == GR_TARGET_SCENE ? gr_no_entity() : pending->target;
    bool suits_scene =
        action->effect == GR_DO_SET || action->effect == GR_DO_SPAWN || action->effect >= GR_DO_BLAST;
    if (action->target == GR_TARGET_SCENE ? !suits_scene : !gr_entity_exists(world, target)) {
        return GR_OK;
    }
    switch (action->effect) {
    case GR_DO_SWITCH: {
        // With `target: other`, an entity that lacks the state is passed over.
        gr_status status = gr_entity_set_state(world, target, action->to_state, error);
        return status == GR_ERROR_NOT_FOUND && action->target == GR_TARGET_OTHER ? GR_OK : status;
    }
    case GR_DO_SET:
        return set_values(world, target, &action->values, error);
    case GR_DO_IMPULSE:
        return push(world, target, action->vector, error);
    case GR_DO_SPAWN:
        return spawn(world, pending, target, error);
    case GR_DO_REMOVE:
        return gr_entity_destroy(world, target, error);
    default:
        return set_off(world, pending, target, error);
    }
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    action_system *system = user;
    for (uint32_t i = 0; i < world->events.count; i++) {
        const gr_event *event = &world->events.items[i];
        GR_TRY(hear(system, world, event, event->a, event->b, false, error));
        GR_TRY(hear(system, world, event, event->b, event->a, false, error));
    }
    GR_TRY(hear_yields(system, world, error));
    // Each pending action is run in the step that ends nearest to its moment.
    system->horizon = world->time + 0.5 * (double)dt;
    for (const gr_appointment *next; (next = gr_agenda_next(&system->agenda, system->horizon));) {
        gr_appointment now = *next;
        pending_action pending = system->pending.items[now.id];
        gr_agenda_remove(&system->agenda, now.id);
        system->free.items[system->free.count++] = now.id;
        gr_status status = pending.timer ? ring(system, world, pending, now.due, error)
                                         : take_effect(world, &pending, error);
        const char *owner = gr_entity_name(world, pending.owner);
        if (status != GR_OK) {
            return owner ? gr_fail(error, status, "an action of '%s' failed: %s", owner, error->message)
                         : status;
        }
    }
    return GR_OK;
}

static uint64_t hash_pending(void *user, const gr_world *world) {
    (void)world;
    const action_system *system = user;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < system->agenda.heap.count; i++) {
        const gr_appointment *entry = &system->agenda.heap.items[i];
        const pending_action *pending = &system->pending.items[entry->id];
        hash =
            gr_fold(gr_fold(gr_fold_number(hash, entry->due), pending->owner.index), pending->target.index);
    }
    return hash;
}

// Saving. Each place in the agenda's heap is a slot.

static gr_status transfer_actions(gr_world *world, gr_entity owner, void *item, gr_stream *stream) {
    gr_actions *actions = item;
    if (!actions->states) {
        uint32_t count = gr_record_of(world, owner)->source->action_count;
        *actions = (gr_actions){gr_allocate(&world->recycled, count, sizeof *actions->states), count};
    }
    for (uint32_t i = 0; actions->states && i < actions->count; i++) {
        GR_STREAM_WORDS(stream, actions->states[i].with);
        GR_STREAM_WORDS(stream, actions->states[i].target);
        gr_stream_flag(stream, &actions->states[i].spent);
    }
    return actions->states ? GR_OK : GR_ERROR_MEMORY;
}

static void stream_pending(const gr_world *world, gr_stream *stream, gr_appointment *entry,
                           pending_action *pending) {
    gr_stream_double(stream, &entry->due);
    gr_stream_long(stream, &entry->order);
    GR_STREAM_WORDS(stream, pending->owner);
    GR_STREAM_WORDS(stream, pending->target);
    gr_stream_flag(stream, &pending->timer);
    gr_stream_source(world, stream, &pending->origin, &pending->source);
    uint32_t number = stream->input ? 0 : (uint32_t)(pending->action - pending->source->actions);
    gr_stream_word(stream, &number);
    if (gr_stream_require(stream, number < pending->source->action_count)) {
        pending->action = &pending->source->actions[number];
    }
}

static void write_place(void *context, uint32_t place, gr_stream *stream) {
    action_system *system = gr_world_system(context, gr_action_system.name);
    gr_appointment *entry = &system->agenda.heap.items[place];
    stream_pending(context, stream, entry, &system->pending.items[entry->id]);
}

static gr_status save(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    action_system *system = user;
    gr_agenda *agenda = &system->agenda;
    gr_stream_double(stream, &system->horizon);
    gr_stream_long(stream, &agenda->next_order);
    gr_live_slots places = {system->allocator, &agenda->stamps, agenda->heap.count,
                            write_place,       world,           GR_USUAL_SPARE_BYTES};
    return gr_save_slots(stream->tables, gr_stream_table(stream), places) ? GR_OK : gr_fail_memory(error);
}

static gr_status restore(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    action_system *system = user;
    gr_agenda *agenda = &system->agenda;
    gr_stream_double(stream, &system->horizon);
    gr_stream_long(stream, &agenda->next_order);
    const gr_slot_table *table = gr_stream_table(stream);
    GR_FOR_CHANGES(place, &agenda->stamps, table, agenda->heap.count) {
        system->free.items[system->free.count++] = gr_agenda_vacate(agenda, place);
    }
    agenda->heap.count = GR_MIN(agenda->heap.count, table->stamps.count);
    GR_FOR_CHANGES(place, &agenda->stamps, table, table->stamps.count) {
        GR_TRY(reserve_id(system, error));
        gr_appointment entry = {.id = system->free.items[--system->free.count]};
        gr_stream record = gr_read_slot(table, place);
        stream_pending(world, &record, &entry, &system->pending.items[entry.id]);
        if (!gr_stream_is_spent(&record)) {
            return gr_refuse_saved(error, "an action");
        }
        if (!gr_agenda_fill(system->allocator, agenda, place, entry)) {
            return gr_fail_memory(error);
        }
    }
    return gr_adopt_stamps(system->allocator, &agenda->stamps, table) ? GR_OK : gr_fail_memory(error);
}

static gr_status create(void *user, gr_world *world, gr_error *error) {
    (void)error;
    ((action_system *)user)->allocator = world->allocator;
    gr_define_component(world, GR_COMPONENT_ACTIONS, sizeof(gr_actions), release_actions, transfer_actions);
    return GR_OK;
}

static void destroy(void *user) {
    action_system *system = user;
    gr_agenda_release(system->allocator, &system->agenda);
    gr_array_release(system->allocator, &system->pending);
    gr_array_release(system->allocator, &system->free);
}

const gr_system_def gr_action_system = {
    .name = "action",
    .phase = GR_PHASE_AFTER_PHYSICS,
    .exclusive = true,
    .state_size = sizeof(action_system),
    .create = create,
    .spawned = spawned,
    .update = update,
    .hash = hash_pending,
    .save = save,
    .restore = restore,
    .destroy = destroy,
};
