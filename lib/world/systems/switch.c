// Switches. A change of state takes effect at once, so they have no part in the step.
#include "base/text.h"
#include "world/form.h"

gr_status gr_entity_set_state(gr_world *world, gr_entity entity, const char *state, gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    const gr_entity_record *record = gr_record_of(world, entity);
    gr_switch *lever = gr_find_item(world, entity, GR_COMPONENT_SWITCH);
    if (!lever || !state) {
        return gr_fail(error, GR_ERROR_NOT_FOUND, "'%s' has no switch; give it states", record->name);
    }
    const gr_form *forms = record->source->forms;
    gr_nearest nearest = {.wanted = state};
    uint32_t index = 0;
    while (index < record->source->form_count && strcmp(forms[index].name, state) != 0) {
        gr_nearest_offer(&nearest, forms[index++].name);
    }
    if (index == record->source->form_count) {
        return gr_fail(error, GR_ERROR_NOT_FOUND, "'%s' has no state '%s'; did you mean '%s'?", record->name,
                       state, nearest.best);
    }
    if (index == lever->state) {
        return GR_OK;
    }
    if (!gr_array_reserve(world->allocator, &world->switches, (size_t)world->switches.count + 1)) {
        return gr_fail_memory(error);
    }
    // Systems that hear of the new form see the new state.
    uint32_t before = lever->state;
    lever->state = index;
    gr_status status = gr_take_form(world, entity, index, error);
    if (status != GR_OK) {
        ((gr_switch *)gr_item(world, entity, GR_COMPONENT_SWITCH))->state = before;
        return status;
    }
    gr_event event = {
        .type = GR_EVENT_SWITCH, .a = entity, .state = forms[index].name, .part_a = "", .part_b = ""};
    return gr_array_push(world->allocator, &world->switches, event) ? GR_OK : gr_fail_memory(error);
}
