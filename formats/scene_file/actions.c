// An entity's actions: one trigger and one effect each.
#include <grouser/blast.h>

#include "formats/scene_file/builder.h"

static const char *const trigger_names[] = {"contact", "enter", "leave", "timer", "switch", "break", NULL};
// In the order of gr_effect.
static const char *const effect_keys[] = {"switch", "set",       "impulse",        "spawn", "remove",
                                          "blast",  "particles", "stop_particles", "sound", "stop_sound"};

bool gr_read_entity_name(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    (void)key;
    const gr_scene_builder *builder = reader->context;
    int32_t *index = field;
    *index = gr_find_slot(reader, builder->layout, builder->slot, node);
    if (*index == GR_NONE && builder->in_prefab) {
        gr_report_note(reader->diagnostics, node->location, "a prefab can name only its own entities");
    }
    return *index != GR_NONE;
}

// In quotes, one of the three words means the entity of that name, if there is one.
static bool read_target(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    static const struct {
        const char *word;
        int32_t target;
    } words[] = {{"self", GR_TARGET_SELF}, {"other", GR_TARGET_OTHER}, {"scene", GR_TARGET_SCENE}};
    const gr_scene_builder *builder = reader->context;
    for (size_t i = 0; node->kind == GR_YAML_SCALAR && i < GR_COUNT(words); i++) {
        if (strcmp(node->text, words[i].word) == 0 &&
            (node->plain ||
             gr_slot_called(reader->arena, builder->layout, builder->slot, node->text) == GR_NONE)) {
            *(int32_t *)field = words[i].target;
            return true;
        }
    }
    return gr_read_entity_name(reader, node, key, field);
}

static bool read_prefab_name(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    (void)key;
    const gr_scene_builder *builder = reader->context;
    int32_t *index = field;
    *index = gr_look_up(reader, builder->prefabs, node, "prefab");
    return *index != GR_NONE;
}

static bool read_removal(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    (void)key, (void)field;
    return gr_yaml_is(node, "true") ||
           gr_report_error(reader->diagnostics, node->location,
                           "remove must be true; name what to remove under target");
}

static const gr_key blast_keys[] = {
    GR_KEY(gr_blast_def, "radius", radius, gr_read_float, .max = (double)GR_MAX_BLAST_RADIUS, .above = true),
    GR_KEY(gr_blast_def, "impulse", impulse, gr_read_float, .max = 1e9),
    GR_KEY(gr_blast_def, "speed", speed, gr_read_float, .min = 1, .max = 1e4),
    GR_KEY(gr_blast_def, "lift", lift, gr_read_float, .max = 10),
    {0},
};

// A name, or true for all.
static bool read_stopped_sound(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return gr_yaml_is_true(node) || gr_read_sound_name(reader, node, key, field);
}

static bool read_stopped_particles(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return gr_yaml_is_true(node) || gr_read_particles_name(reader, node, key, field);
}

static const gr_key action_keys[] = {
    GR_KEY(gr_action, "on", trigger, gr_read_choice, .choices = trigger_names, .required = true),
    GR_KEY(gr_action, "with", with, gr_read_entity_name),
    GR_KEY(gr_action, "min_speed", min_speed, gr_read_float, .max = 1e4),
    GR_KEY(gr_action, "every", period, gr_read_float, .min = 1e-3, .max = 1e6),
    GR_KEY(gr_action, "state", state, gr_read_text),
    GR_KEY(gr_action, "constraint", state, gr_read_text),
    GR_KEY(gr_action, "delay", delay, gr_read_float, .max = 1e6),
    GR_KEY(gr_action, "once", once, gr_read_bool),
    GR_KEY(gr_action, "target", target, read_target),
    GR_KEY(gr_action, "switch", to_state, gr_read_text),
    GR_KEY(gr_action, "set", values, gr_read_data),
    GR_KEY(gr_action, "impulse", vector, gr_read_vec3),
    GR_KEY(gr_action, "spawn", prefab, read_prefab_name),
    GR_KEY(gr_action, "at", vector, gr_read_vec3, .min = -1e6, .max = 1e6),
    GR_WHOLE_KEY("remove", read_removal),
    GR_KEY(gr_action, "blast", blast, gr_read_struct, .keys = blast_keys),
    GR_KEY(gr_action, "particles", cue, gr_read_particles_name),
    GR_KEY(gr_action, "stop_particles", cue, read_stopped_particles),
    GR_KEY(gr_action, "sound", cue, gr_read_sound_name),
    GR_KEY(gr_action, "stop_sound", cue, read_stopped_sound),
    GR_KEY(gr_action, "node", node, gr_read_text),
    GR_KEY(gr_action, "direction", direction, gr_read_vec3, .min = -1e6, .max = 1e6),
    {0},
};

static const gr_action blank_action = {
    .with = GR_NONE, .state = "", .target = GR_TARGET_SELF, .to_state = "", .prefab = GR_NONE};

static void refuse_unless(gr_reader *reader, const gr_yaml *node, const char *key, bool fits,
                          const char *where) {
    const gr_yaml *value = gr_yaml_find(node, key);
    if (value && !fits) {
        gr_report_error(reader->diagnostics, value->location,
                        "this %s goes only with %s; change one or the other", key, where);
    }
}

static void settle_action(gr_reader *reader, const gr_yaml *node, gr_action *action) {
    uint32_t effects = 0;
    for (size_t i = 0; i < GR_COUNT(effect_keys); i++) {
        if (gr_yaml_find(node, effect_keys[i])) {
            action->effect = (gr_effect)i;
            effects++;
        }
    }
    if (effects != 1) {
        gr_report_error(
            reader->diagnostics, node->location,
            "an action needs exactly one of switch, set, impulse, spawn, remove, blast, particles, "
            "stop_particles, sound and stop_sound");
        return;
    }
    if (action->trigger == GR_ON_TIMER && action->period == 0.0f) {
        gr_report_error(reader->diagnostics, node->location, "a timer needs 'every'; give it in seconds");
    }
    bool has_other = action->trigger <= GR_ON_LEAVE || action->trigger == GR_ON_BREAK;
    refuse_unless(reader, node, "with", has_other, "contact, enter, leave or break");
    refuse_unless(reader, node, "target", has_other || action->target != GR_TARGET_OTHER,
                  "contact, enter, leave or break");
    refuse_unless(reader, node, "target",
                  action->target != GR_TARGET_SCENE || action->effect == GR_DO_SET ||
                      action->effect == GR_DO_SPAWN || action->effect >= GR_DO_BLAST,
                  "set, spawn, blast, particles or sound");
    refuse_unless(reader, node, "min_speed", action->trigger == GR_ON_CONTACT, "on: contact");
    refuse_unless(reader, node, "every", action->trigger == GR_ON_TIMER, "on: timer");
    refuse_unless(reader, node, "state", action->trigger == GR_ON_SWITCH, "on: switch");
    refuse_unless(reader, node, "constraint", action->trigger == GR_ON_BREAK, "on: break");
    bool starts =
        action->effect == GR_DO_BLAST || action->effect == GR_DO_PARTICLES || action->effect == GR_DO_SOUND;
    refuse_unless(reader, node, "at", starts || action->effect == GR_DO_SPAWN,
                  "spawn, blast, particles or sound");
    refuse_unless(reader, node, "node", action->effect >= GR_DO_BLAST && action->target != GR_TARGET_SCENE,
                  "blast, particles or sound on an entity");
    refuse_unless(reader, node, "direction", action->effect == GR_DO_PARTICLES, "particles");
}

bool gr_read_actions(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_scene_entity *entity = field;
    if (!gr_yaml_is_null(node) && !gr_expect_kind(reader, node, GR_YAML_LIST, key->name)) {
        return false;
    }
    uint32_t errors = reader->diagnostics->errors;
    entity->actions = gr_new(reader->arena, gr_action, node->count);
    entity->action_count = node->count;
    for (uint32_t i = 0; i < node->count; i++) {
        entity->actions[i] = blank_action;
        entity->actions[i].blast = gr_default_blast_def();
        if (gr_read_keys(reader, node->items[i], action_keys, "an action", &entity->actions[i])) {
            settle_action(reader, node->items[i], &entity->actions[i]);
        }
    }
    return reader->diagnostics->errors == errors;
}

static void check_state(gr_reader *reader, const gr_scene_entity *entity, const gr_yaml *name) {
    const gr_scene_builder *builder = reader->context;
    gr_name_map states = {.arena = reader->arena};
    for (uint32_t i = 0; name && i < entity->form_count; i++) {
        if (entity->forms[i].name[0]) {
            gr_name_map_add(&states, entity->forms[i].name, i);
        }
    }
    if (name && (states.count > 0 || !builder->in_prefab)) {
        gr_look_up(reader, &states, name, "state");
    }
}

bool gr_may_be_dynamic(const gr_scene_entity *entity) {
    bool has_model = false;
    for (uint32_t i = 0; i < entity->form_count; i++) {
        has_model |= entity->forms[i].model != GR_NONE;
    }
    return entity->body ? entity->body->motion == GR_DYNAMIC : has_model;
}

static void warn_if_idle(gr_reader *reader, const gr_yaml *node, const gr_action *action,
                         const gr_scene_entity *owner, const gr_scene_entity *target) {
    const gr_yaml *trigger = gr_yaml_find(node, "on");
    if (trigger && gr_yaml_is(trigger, "contact") && owner->sensor) {
        gr_report_warning(reader->diagnostics, trigger->location,
                          "'%s' is a sensor, which makes no contacts; write on: enter", owner->name);
    }
    bool senses = action->trigger == GR_ON_ENTER || action->trigger == GR_ON_LEAVE;
    bool may_move = owner->body || owner->parent != GR_NONE || gr_may_be_dynamic(owner);
    if (trigger && action->trigger <= GR_ON_LEAVE && !owner->form_count) {
        gr_report_warning(reader->diagnostics, trigger->location,
                          "'%s' has no shape for anything to meet; give it one, such as a box", owner->name);
    } else if (trigger && senses && !owner->sensor && !may_move) {
        gr_report_warning(reader->diagnostics, trigger->location,
                          "'%s' is solid, so nothing can enter it; add `sensor: true`, or write on: contact",
                          owner->name);
    }
    if (action->effect == GR_DO_IMPULSE && target && !gr_may_be_dynamic(target)) {
        gr_report_warning(reader->diagnostics, node->location,
                          "an impulse cannot move '%s'; give it a dynamic body, or name another target",
                          target->name);
    }
}

void gr_check_actions(gr_reader *reader, const gr_scene_entity *entities, uint32_t owner) {
    const gr_scene_builder *builder = reader->context;
    const gr_scene_entity *entity = &entities[owner];
    for (uint32_t i = 0; i < entity->action_count; i++) {
        const gr_yaml *node = gr_yaml_find(builder->layout->slots.items[owner].node, "actions")->items[i];
        const gr_action *action = &entity->actions[i];
        const gr_scene_entity *target = action->target == GR_TARGET_SELF ? entity
                                        : action->target >= 0            ? &entities[action->target]
                                                                         : NULL;
        check_state(reader, entity, gr_yaml_find(node, "state"));
        gr_need_node(reader, target, gr_yaml_find(node, "node"));
        if (target) {
            check_state(reader, target, gr_yaml_find(node, "switch"));
        }
        if (!builder->in_prefab) {
            warn_if_idle(reader, node, action, entity, target);
        }
    }
}
