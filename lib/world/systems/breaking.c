// Things that break. An action can switch or remove an entity only after the physics has stepped, and by then
// a solid fence would have stopped the tank that hit it. So the body is told beforehand what will break it,
// and gives way to that within the step.
#include "world/systems/systems.h"

// N s. A strength of 0 would mean that it never gives way.
static const float NO_STRENGTH = 1e-6f;

bool gr_action_breaks(const gr_action *action) {
    return action->trigger == GR_ON_CONTACT && action->target == GR_TARGET_SELF && action->delay == 0.0f &&
           (action->effect == GR_DO_SWITCH || action->effect == GR_DO_REMOVE);
}

// A body has room for one rule. The first choice is the action that any entity sets off at the lowest speed.
static bool is_wider(const gr_action *action, const gr_action *than) {
    return !than || (action->with < 0 && than->with >= 0) ||
           ((action->with < 0) == (than->with < 0) && action->min_speed < than->min_speed);
}

void gr_weaken_body(const gr_world *world, gr_entity entity, gr_body_def *def) {
    const gr_scene_entity *source = gr_record_of(world, entity)->source;
    const gr_actions *actions = gr_find_item(world, entity, GR_COMPONENT_ACTIONS);
    const gr_switch *lever = gr_find_item(world, entity, GR_COMPONENT_SWITCH);
    // A dynamic body gives way by moving. One that is removed as it hits, as a shell is, must still strike.
    if (!actions || (def->motion == GR_DYNAMIC && source->strength == 0.0f)) {
        return;
    }
    const gr_action *widest = NULL;
    for (uint32_t i = 0; i < source->action_count; i++) {
        const gr_action *action = &source->actions[i];
        bool changes = action->effect == GR_DO_REMOVE ||
                       (lever && strcmp(action->to_state, source->forms[lever->state].name) != 0);
        if (gr_action_breaks(action) && !actions->states[i].spent && changes && is_wider(action, widest)) {
            widest = action;
        }
    }
    if (widest) {
        def->strength = gr_max(source->strength, NO_STRENGTH);
        def->yield_speed = widest->min_speed;
        def->yields_to =
            widest->with < 0 ? 0 : gr_pack_entity(actions->states[widest - source->actions].with);
    }
}
