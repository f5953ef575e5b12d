// Constraints. An entity lists its own, and the scene may list more, each naming the entity that it is for.
#include "asset/constraints.h"

#include "formats/model_file/model_file.h"
#include "formats/scene_file/builder.h"

static const gr_key motor_keys[] = {
    GR_KEY(gr_constraint_motor, "speed", speed, gr_read_float, .min = -3e4, .max = 3e4),
    GR_KEY(gr_constraint_motor, "max_force", max_force, gr_read_float, .max = 1e9),
    {0},
};

static const gr_key spring_keys[] = {
    GR_KEY(gr_constraint_spring, "target", target, gr_read_float, .min = -1e6, .max = 1e6),
    GR_KEY(gr_constraint_spring, "stiffness", stiffness, gr_read_float, .max = 1e9),
    GR_KEY(gr_constraint_spring, "damping", damping, gr_read_float, .max = 1e9),
    GR_KEY(gr_constraint_spring, "frequency", frequency, gr_read_float, .max = 1e6),
    GR_KEY(gr_constraint_spring, "damping_ratio", damping_ratio, gr_read_float, .max = 1e6),
    {0},
};

// In quotes, "parent" means the entity of that name, if there is one.
static bool read_other(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    const gr_scene_builder *builder = reader->context;
    if (gr_yaml_is_null(node)) {
        return true;
    }
    if (!gr_yaml_is(node, "parent") || (!node->plain && gr_slot_called(reader->arena, builder->layout,
                                                                       builder->slot, "parent") != GR_NONE)) {
        return gr_read_entity_name(reader, node, key, field);
    }
    *(int32_t *)field = builder->slot->parent;
    return builder->slot->parent != GR_NONE ||
           gr_report_error(reader->diagnostics, node->location,
                           "'%s' has no parent; name an entity, or leave out 'to' for the world",
                           builder->slot->name);
}

#define CONSTRAINT_KEY(name, ...) GR_KEY(gr_scene_constraint, name, __VA_ARGS__)
// The first is only for the scene's own list.
static const gr_key constraint_keys[] = {
    GR_WHOLE_KEY("entity", gr_read_elsewhere, .required = true),
    CONSTRAINT_KEY("type", type, gr_read_choice, .choices = gr_constraint_type_names, .required = true),
    CONSTRAINT_KEY("name", name, gr_read_text),
    CONSTRAINT_KEY("to", to, read_other),
    CONSTRAINT_KEY("anchor", anchor, gr_read_vec3, .min = -1e6, .max = 1e6),
    CONSTRAINT_KEY("axis", axis, gr_read_axis),
    CONSTRAINT_KEY("to_anchor", to_anchor, gr_read_vec3, .min = -1e6, .max = 1e6),
    CONSTRAINT_KEY("min", lower, gr_read_float, .min = -1e6, .max = 1e6),
    CONSTRAINT_KEY("max", upper, gr_read_float, .min = -1e6, .max = 1e6),
    CONSTRAINT_KEY("swing", swing, gr_read_float, .max = 180),
    CONSTRAINT_KEY("motor", motor, gr_read_struct, .keys = motor_keys),
    CONSTRAINT_KEY("spring", spring, gr_read_struct, .keys = spring_keys),
    CONSTRAINT_KEY("break_force", break_force, gr_read_float, .max = 1e9),
    CONSTRAINT_KEY("break_torque", break_torque, gr_read_float, .max = 1e9),
    CONSTRAINT_KEY("collide", collide, gr_read_bool),
    {0},
};

// The nearest of the entity and its ancestors that may move, or GR_NONE. A model may be a vehicle.
static int32_t find_moving_root(const gr_scene_entity *entities, int32_t index) {
    while (index != GR_NONE && !gr_may_be_dynamic(&entities[index]) &&
           !(entities[index].body && entities[index].body->motion == GR_KINEMATIC)) {
        index = entities[index].parent;
    }
    return index;
}

static void append(gr_arena *arena, gr_scene_entity *entity, gr_scene_constraint constraint) {
    uint32_t count = entity->constraint_count++;
    // Its room doubles at each power of two.
    if ((count & (count - 1)) == 0) {
        gr_scene_constraint *larger = gr_new(arena, gr_scene_constraint, GR_MAX(2 * count, 1));
        for (uint32_t i = 0; i < count; i++) {
            larger[i] = entity->constraints[i];
        }
        entity->constraints = larger;
    }
    entity->constraints[count] = constraint;
}

static void read_constraint(gr_reader *reader, const gr_yaml *node, const gr_key *keys,
                            gr_scene_entity *entities, int32_t owner) {
    gr_scene_builder *builder = reader->context;
    builder->slot = &builder->layout->slots.items[owner];
    gr_scene_constraint constraint = gr_default_scene_constraint();
    if (!gr_read_keys(reader, node, keys, "a constraint", &constraint)) {
        return;
    }
    gr_constraint_from_degrees(&constraint);
    const char *fault = gr_constraint_fault(&constraint);
    if (constraint.to == owner) {
        fault = "it joins the entity to itself; name another under 'to'";
    } else if (!builder->in_prefab &&
               find_moving_root(entities, owner) == find_moving_root(entities, constraint.to)) {
        fault = "neither side can move against the other; give the entity a body";
    } else if (entities[owner].constraint_count == GR_MAX_ENTITY_CONSTRAINTS) {
        fault = gr_arena_format(reader->arena, "an entity has at most %d; give it to the other one",
                                GR_MAX_ENTITY_CONSTRAINTS);
    }
    if (fault) {
        gr_report_error(reader->diagnostics, node->location, "a constraint of '%s' cannot be made: %s",
                        entities[owner].name, fault);
    } else {
        append(reader->arena, &entities[owner], constraint);
    }
}

static uint32_t count_items(gr_reader *reader, const gr_yaml *list) {
    return list && !gr_yaml_is_null(list) && gr_expect_kind(reader, list, GR_YAML_LIST, "constraints")
               ? list->count
               : 0;
}

void gr_read_own_constraints(gr_reader *reader, gr_scene_entity *entities, uint32_t owner) {
    const gr_scene_builder *builder = reader->context;
    const gr_yaml *list = gr_yaml_find(builder->layout->slots.items[owner].node, "constraints");
    for (uint32_t i = 0, count = count_items(reader, list); i < count; i++) {
        read_constraint(reader, list->items[i], constraint_keys + 1, entities, (int32_t)owner);
    }
}

void gr_read_listed_constraints(gr_reader *reader, const gr_yaml *list, gr_scene_entity *entities) {
    const gr_scene_builder *builder = reader->context;
    for (uint32_t i = 0, count = count_items(reader, list); i < count; i++) {
        const gr_yaml *node = list->items[i];
        const gr_yaml *name = gr_yaml_find(node, "entity");
        if (!name) {
            gr_report_error(reader->diagnostics, node->location,
                            "a constraint needs 'entity', as in {type: hinge, entity: door, to: post}");
            continue;
        }
        int32_t owner = gr_look_up(reader, &builder->layout->index, name, "entity");
        if (owner != GR_NONE) {
            read_constraint(reader, node, constraint_keys, entities, owner);
        }
    }
}
