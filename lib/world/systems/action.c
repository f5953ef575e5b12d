// The action system: on a contact, a sensor, a timer or a switch, it does what the scene file says.
//
// Every trigger puts a pending action on an agenda, even one with no delay. So effects happen in the order of
// their causes, and none disturbs the events while they are being read. A switch that an action sets is heard
// in the next step, so a ring of actions cannot hang a step.
#include "world/hash.h"
#include "world/state.h"
#include "world/systems/systems.h"

enum { MAX_PENDING_ACTIONS = 1 << 22 };

static gr_status schedule(gr_world *world, gr_pending_action pending_action, double due, gr_error *error) {
    if (world->actions.free.count == 0) {
        uint32_t count = world->actions.pending_actions.count;
        if (count == MAX_PENDING_ACTIONS) {
            return gr_fail(error, GR_ERROR_LIMIT, "more than %d actions are waiting for their moment",
                           MAX_PENDING_ACTIONS);
        }
        // The list of free pending actions has room for them all, so that finishing one cannot fail.
        if (!gr_array_reserve(world->allocator, &world->actions.free, count + 1) ||
            !gr_array_push(world->allocator, &world->actions.pending_actions, pending_action)) {
            return gr_fail_memory(error);
        }
        world->actions.free.items[world->actions.free.count++] = count;
    }
    uint32_t id = world->actions.free.items[world->actions.free.count - 1];
    if (!gr_agenda_add(world->allocator, &world->actions.agenda, id, due)) {
        return gr_fail_memory(error);
    }
    world->actions.free.count--;
    world->actions.pending_actions.items[id] = pending_action;
    return GR_OK;
}

// A timer keeps its beat, but never rings in the step that winds it.
static gr_status wind(gr_world *world, gr_pending_action timer, double from, gr_error *error) {
    double due = from + (double)timer.action->period;
    return schedule(world, timer, GR_MAX(due, world->actions.horizon), error);
}

gr_status gr_attach_actions(gr_world *world, gr_entity entity, const gr_entity *family, gr_error *error) {
    const gr_entity_record *record = gr_record_of(world, entity);
    uint32_t count = record->source->action_count;
    gr_actions *actions = gr_attach(world, entity, GR_COMPONENT_ACTIONS);
    if (actions) {
        *actions = (gr_actions){gr_allocate(world->allocator, count, sizeof *actions->states), count};
    }
    if (!actions || !actions->states) {
        return gr_fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        const gr_action *action = &record->source->actions[i];
        actions->states[i].with = action->with >= 0 ? family[action->with] : gr_no_entity();
        actions->states[i].target = action->target >= 0 ? family[action->target] : entity;
        if (action->trigger == GR_ON_TIMER) {
            gr_pending_action timer = {entity, gr_no_entity(), action, record->origin, true};
            GR_TRY(wind(world, timer, world->time, error));
        }
    }
    return GR_OK;
}

void gr_release_actions(gr_world *world, gr_entity owner, void *item) {
    (void)owner;
    gr_actions *actions = item;
    gr_release(world->allocator, actions->states, actions->count, sizeof *actions->states);
}

// Triggers

static gr_status fire(gr_world *world, gr_entity owner, const gr_action *action, gr_entity other,
                      gr_error *error) {
    const gr_entity_record *record = gr_record_of(world, owner);
    const gr_actions *actions = gr_item(world, owner, GR_COMPONENT_ACTIONS);
    gr_action_state *state = &actions->states[action - record->source->actions];
    if (state->spent ||
        (action->with >= 0 && action->trigger <= GR_ON_LEAVE && !gr_same_entity(state->with, other))) {
        return GR_OK;
    }
    state->spent = action->once;
    gr_pending_action pending_action = {owner, action->target == GR_TARGET_OTHER ? other : state->target,
                                        action, record->origin, false};
    return schedule(world, pending_action, world->time + (double)action->delay, error);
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
        return action->trigger == GR_ON_SWITCH &&
               (action->state[0] == '\0' || strcmp(action->state, event->state) == 0);
    default:
        return false;
    }
}

static gr_status hear(gr_world *world, const gr_event *event, gr_entity owner, gr_entity other,
                      gr_error *error) {
    if (!gr_entity_exists(world, owner)) {
        return GR_OK;
    }
    const gr_scene_entity *source = gr_record_of(world, owner)->source;
    for (uint32_t i = 0; i < source->action_count; i++) {
        if (answers(&source->actions[i], event)) {
            GR_TRY(fire(world, owner, &source->actions[i], other, error));
        }
    }
    return GR_OK;
}

static gr_status ring(gr_world *world, gr_pending_action timer, double due, gr_error *error) {
    if (!gr_entity_exists(world, timer.owner)) {
        return GR_OK;
    }
    if (!timer.action->once) {
        GR_TRY(wind(world, timer, due, error));
    }
    return fire(world, timer.owner, timer.action, gr_no_entity(), error);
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

static gr_status spawn(gr_world *world, const gr_pending_action *pending_action, gr_entity target,
                       gr_error *error) {
    gr_spawn_def def = gr_default_spawn_def();
    def.transform = gr_entity_transform(world, target, 1.0f);
    def.transform.position = gr_transform_point(def.transform, pending_action->action->vector);
    const gr_prefab *prefab = &pending_action->origin.scene->prefabs[pending_action->action->prefab];
    return gr_spawn_prefab(world, pending_action->origin, prefab, &def, NULL, error);
}

// It happens although its owner may be gone by now, but not if its target is.
static gr_status take_effect(gr_world *world, const gr_pending_action *pending_action, gr_error *error) {
    const gr_action *action = pending_action->action;
    gr_entity target = action->target == GR_TARGET_SCENE ? gr_no_entity() : pending_action->target;
    bool suits_scene = action->effect == GR_DO_SET || action->effect == GR_DO_SPAWN;
    if (action->target == GR_TARGET_SCENE ? !suits_scene : !gr_entity_exists(world, target)) {
        return GR_OK;
    }
    switch (action->effect) {
    case GR_DO_SWITCH: {
        // Whatever comes along is the target, and not all of it has that state.
        gr_status status = gr_entity_set_state(world, target, action->to_state, error);
        return status == GR_ERROR_NOT_FOUND && action->target == GR_TARGET_OTHER ? GR_OK : status;
    }
    case GR_DO_SET:
        return set_values(world, target, &action->values, error);
    case GR_DO_IMPULSE:
        return push(world, target, action->vector, error);
    case GR_DO_SPAWN:
        return spawn(world, pending_action, target, error);
    case GR_DO_REMOVE:
        return gr_entity_destroy(world, target, error);
    default:
        return GR_OK;
    }
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    (void)user;
    for (uint32_t i = 0; i < world->events.count; i++) {
        const gr_event *event = &world->events.items[i];
        GR_TRY(hear(world, event, event->a, event->b, error));
        GR_TRY(hear(world, event, event->b, event->a, error));
    }
    // Each pending action is run in the step that ends nearest to its moment.
    world->actions.horizon = world->time + 0.5 * (double)dt;
    for (const gr_appointment *next;
         (next = gr_agenda_next(&world->actions.agenda, world->actions.horizon));) {
        gr_appointment now = *next;
        gr_pending_action pending_action = world->actions.pending_actions.items[now.id];
        gr_agenda_remove(&world->actions.agenda, now.id);
        world->actions.free.items[world->actions.free.count++] = now.id;
        gr_status status = pending_action.timer ? ring(world, pending_action, now.due, error)
                                                : take_effect(world, &pending_action, error);
        const char *owner = gr_entity_name(world, pending_action.owner);
        if (status != GR_OK) {
            return owner ? gr_fail(error, status, "an action of '%s' failed: %s", owner, error->message)
                         : status;
        }
    }
    return GR_OK;
}

uint64_t gr_hash_pending_actions(const gr_world *world) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < world->actions.agenda.heap.count; i++) {
        const gr_appointment *entry = &world->actions.agenda.heap.items[i];
        const gr_pending_action *pending_action = &world->actions.pending_actions.items[entry->id];
        hash = gr_fold(gr_fold(gr_fold_number(hash, entry->due), pending_action->owner.index),
                       pending_action->target.index);
    }
    return hash;
}

const gr_system gr_action_system = {
    .def = {.name = "action", .phase = GR_PHASE_AFTER_PHYSICS, .exclusive = true, .update = update},
};
