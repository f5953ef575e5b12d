// How scenes are stored.
#include "formats/pack/rows.h"

static const gr_record value_record, keyed_value_record;

// The last row is only for the items of a map.
static const gr_field value_rows[] = {
    {ENUM(gr_value, type, GR_VALUE_MAP)},
    {FLAG(gr_value, boolean), .when = GR_VALUE_BOOL},
    {NUMBERS(gr_value, number, GR_FIELD_DOUBLE), .when = GR_VALUE_NUMBER},
    {TEXT(gr_value, string), .when = GR_VALUE_STRING},
    {LIST(gr_value, items, count, value_record), .when = GR_VALUE_LIST},
    {LIST(gr_value, items, count, keyed_value_record), .when = GR_VALUE_MAP},
    {TEXT(gr_value, key)},
};
static const gr_record keyed_value_record = {RECORD_OF(gr_value, value_rows), .nests = true};
static const gr_record value_record = {value_rows, GR_COUNT(value_rows) - 1, sizeof(gr_value), true, NULL};

static gr_status finish_store(void *object, gr_error *error) {
    const gr_value *value = object;
    bool fits = value->type == GR_VALUE_NULL || value->type == GR_VALUE_MAP;
    return fits ? GR_OK : gr_fail(error, GR_ERROR_INPUT, "it is neither a map nor null");
}
static const gr_record store_record = {value_rows, GR_COUNT(value_rows) - 1, sizeof(gr_value), true,
                                       finish_store};

static const gr_field form_rows[] = {
    {TEXT(gr_form, name)},
    {INDEX_OR_NONE(gr_form, model, MODELS)},
    {INDEX_OR_NONE(gr_form, collider, COLLIDERS)},
};
static const gr_record form_record = {RECORD_OF(gr_form, form_rows)};

static const gr_field body_rows[] = {
    {ENUM(gr_scene_body, motion, GR_DYNAMIC)},
    {AMOUNT(gr_scene_body, mass)},
    {MODEST(gr_scene_body, velocity)},
    {MODEST(gr_scene_body, angular_velocity)},
    {MODEST_AMOUNT(gr_scene_body, linear_damping)},
    {MODEST_AMOUNT(gr_scene_body, angular_damping)},
    {MODEST_AMOUNT(gr_scene_body, rolling_resistance)},
    {MODEST(gr_scene_body, gravity_scale)},
};
static const gr_record body_record = {RECORD_OF(gr_scene_body, body_rows)};

static const gr_field drive_rows[] = {
    {FLOATS(gr_drive, left, -1, 1)},
    {FLOATS(gr_drive, right, -1, 1)},
    {SHARE(gr_drive, left_brake)},
    {SHARE(gr_drive, right_brake)},
};
static const gr_record drive_record = {RECORD_OF(gr_drive, drive_rows)};

static const gr_field camera_rows[] = {
    {FLOATS(gr_camera, field_of_view, 0, GR_PI)},
    {AMOUNT(gr_camera, near_plane)},
    {AMOUNT(gr_camera, far_plane)},
};
static const gr_record camera_record = {RECORD_OF(gr_camera, camera_rows)};

static const gr_field light_rows[] = {
    {ENUM(gr_light, type, GR_LIGHT_SPOT)},
    {AMOUNT(gr_light, color)},
    {AMOUNT(gr_light, intensity)},
    {AMOUNT(gr_light, range)},
    {AMOUNT(gr_light, angle)},
};
static const gr_record light_record = {RECORD_OF(gr_light, light_rows)};

static const gr_field blend_rows[] = {
    {INDEX_OR_NONE(gr_terrain_blend, map, TEXTURES)},
    {INDEX_OR_NONE(gr_terrain_blend, textures, TEXTURES)},
    {FLOATS(gr_terrain_blend, tiles, 1e-9, 1e9)},
};
static const gr_record blend_record = {RECORD_OF(gr_terrain_blend, blend_rows)};

static const gr_field terrain_rows[] = {
    {INDEX_OR_NONE(gr_terrain, texture, TEXTURES)},
    {FLOATS(gr_terrain, tile, 1e-9, 1e9)},
    {OPTIONAL(gr_terrain, blend, blend_record), .later = true},
};
static const gr_record terrain_record = {RECORD_OF(gr_terrain, terrain_rows)};

static gr_status finish_action(void *object, gr_error *error) {
    const gr_action *action = object;
    bool fits = action->effect != GR_DO_SPAWN || action->prefab != GR_NONE;
    return fits ? GR_OK : gr_fail(error, GR_ERROR_INPUT, "it spawns no prefab");
}

static const gr_field action_rows[] = {
    {ENUM(gr_action, trigger, GR_ON_BREAK)},
    {INDEX_OR_NONE(gr_action, with, ENTITIES)},
    {AMOUNT(gr_action, min_speed)},
    {MODEST_AMOUNT(gr_action, period)},
    {TEXT(gr_action, state)},
    {MODEST_AMOUNT(gr_action, delay)},
    {FLAG(gr_action, once)},
    {ENUM(gr_action, effect, GR_DO_STOP_SOUND)},
    {INDEX(gr_action, target, ENTITIES), .min = GR_TARGET_SCENE},
    {TEXT(gr_action, to_state)},
    {RECORD(gr_action, values, store_record)},
    {FINITE(gr_action, vector)},
    {INDEX_OR_NONE(gr_action, prefab, PREFABS)},
    {MODEST_AMOUNT(gr_action, blast), .later = true},
    {TEXT(gr_action, cue), .later = true},
    {TEXT(gr_action, node), .later = true},
    {MODEST(gr_action, direction), .later = true},
};
static const gr_record action_record = {RECORD_OF(gr_action, action_rows), .finish = finish_action};

static const gr_field constraint_rows[] = {
    {TEXT(gr_scene_constraint, name)},
    {ENUM(gr_scene_constraint, type, GR_CONSTRAINT_DISTANCE)},
    {INDEX_OR_NONE(gr_scene_constraint, to, ENTITIES)},
    {MODEST(gr_scene_constraint, anchor)},
    {MODEST(gr_scene_constraint, axis)},
    {MODEST(gr_scene_constraint, to_anchor)},
    {MODEST(gr_scene_constraint, lower)},
    {MODEST(gr_scene_constraint, upper)},
    {MODEST_AMOUNT(gr_scene_constraint, swing)},
    {MODEST(gr_scene_constraint, motor)},
    {MODEST(gr_scene_constraint, spring)},
    {MODEST_AMOUNT(gr_scene_constraint, break_force)},
    {MODEST_AMOUNT(gr_scene_constraint, break_torque)},
    {FLAG(gr_scene_constraint, collide)},
};
static const gr_record constraint_record = {RECORD_OF(gr_scene_constraint, constraint_rows)};

static const gr_field animation_rows[] = {
    {TEXT(gr_animation, clip)},
    {MODEST_AMOUNT(gr_animation, time)},
    {MODEST(gr_animation, speed)},
    {MODEST_AMOUNT(gr_animation, fade)},
    {INTEGER(gr_animation, layer, 0, GR_ANIMATION_LAYERS - 1)},
    {FLAG(gr_animation, loop)},
};
static const gr_record animation_record = {RECORD_OF(gr_animation, animation_rows)};

static gr_status finish_entity(void *object, gr_error *error) {
    const gr_scene_entity *entity = object;
    if (entity->form_count > 0 && gr_smallest(gr_abs(entity->scale)) < 1e-5f) {
        return gr_fail(error, GR_ERROR_INPUT, "its scale is zero, or nearly");
    }
    bool fits = entity->first_form < GR_MAX(entity->form_count, 1);
    return fits ? GR_OK : gr_fail(error, GR_ERROR_INPUT, "it starts in a form that it lacks");
}

static const gr_field entity_rows[] = {
    {TEXT(gr_scene_entity, name)},
    {INDEX_OR_NONE(gr_scene_entity, parent, ENTITIES)},
    {MODEST(gr_scene_entity, transform.position)},
    {ROTATION(gr_scene_entity, transform.rotation)},
    {MODEST(gr_scene_entity, scale)},
    {LIST(gr_scene_entity, forms, form_count, form_record)},
    {INTEGER(gr_scene_entity, first_form, 0, GR_MAX_PACK_ITEMS)},
    {AMOUNT(gr_scene_entity, color)},
    {FLAG(gr_scene_entity, visible)},
    {FLAG(gr_scene_entity, sensor)},
    {ENUM(gr_scene_entity, surface, GR_SURFACE_WATER)},
    {MODEST_AMOUNT(gr_scene_entity, friction)},
    {MODEST_AMOUNT(gr_scene_entity, restitution)},
    {BITS(gr_scene_entity, layers)},
    {BITS(gr_scene_entity, mask)},
    {OPTIONAL(gr_scene_entity, body, body_record)},
    {OPTIONAL(gr_scene_entity, drive, drive_record)},
    {OPTIONAL(gr_scene_entity, camera, camera_record)},
    {OPTIONAL(gr_scene_entity, light, light_record)},
    {OPTIONAL(gr_scene_entity, terrain, terrain_record)},
    {LIST(gr_scene_entity, pose, pose_count, gr_named_number_record)},
    {LIST(gr_scene_entity, actions, action_count, action_record)},
    {INDEX_OR_NONE(gr_scene_entity, script, SCRIPTS)},
    {RECORD(gr_scene_entity, data, store_record)},
    {RECORD(gr_scene_entity, components, store_record)},
    {MODEST_AMOUNT(gr_scene_entity, strength), .later = true},
    {LIST(gr_scene_entity, constraints, constraint_count, constraint_record), .later = true},
    {OPTIONAL(gr_scene_entity, animation, animation_record), .later = true},
    {TEXT(gr_scene_entity, bone), .later = true},
    {EFFECTS(gr_scene_entity, ENTITY)},
};
static const gr_record entity_record = {RECORD_OF(gr_scene_entity, entity_rows), .finish = finish_entity};

static gr_status check_parents(const gr_scene_entity *entities, uint32_t count, gr_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (entities[i].parent >= (int32_t)i) {
            return gr_fail(error, GR_ERROR_INPUT, "entity %u does not come after its parent", i);
        }
    }
    return GR_OK;
}

static gr_status finish_prefab(void *object, gr_error *error) {
    const gr_prefab *prefab = object;
    return check_parents(prefab->entities, prefab->entity_count, error);
}

static const gr_field prefab_rows[] = {
    {TEXT(gr_prefab, name)},
    {LIST(gr_prefab, entities, entity_count, entity_record), .min = 1, .scope = GR_SCOPE_ENTITIES},
};
static const gr_record prefab_record = {RECORD_OF(gr_prefab, prefab_rows), .finish = finish_prefab};

static const gr_field script_rows[] = {{TEXT(gr_script_source, name)}, {TEXT(gr_script_source, text)}};
static const gr_record script_record = {RECORD_OF(gr_script_source, script_rows)};

static gr_status finish_scene(void *object, gr_error *error) {
    const gr_scene *scene = object;
    return check_parents(scene->entities, scene->entity_count, error);
}

static const gr_field scene_rows[] = {
    {MODEST(gr_scene, gravity)},
    {FLAG(gr_scene, sleep)},
    {BITS(gr_scene, seed)},
    {RECORD(gr_scene, data, store_record)},
    {AMOUNT(gr_scene, ambient)},
    {LIST(gr_scene, textures, texture_count, gr_texture_record), .scope = GR_SCOPE_TEXTURES},
    {INDEX_OR_NONE(gr_scene, skybox, TEXTURES)},
    {LIST(gr_scene, scripts, script_count, script_record), .scope = GR_SCOPE_SCRIPTS},
    {LIST(gr_scene, prefabs, prefab_count, prefab_record), .scope = GR_SCOPE_PREFABS},
    {LIST(gr_scene, entities, entity_count, entity_record), .scope = GR_SCOPE_ENTITIES},
    {EFFECTS(gr_scene, SCENE)},
};
const gr_record gr_scene_record = {RECORD_OF(gr_scene, scene_rows), .finish = finish_scene};

static const gr_field scene_colliders_rows[] = {
    {LIST(gr_scene, colliders, collider_count, gr_collider_record), .scope = GR_SCOPE_COLLIDERS},
};
const gr_record gr_scene_colliders_record = {RECORD_OF(gr_scene, scene_colliders_rows)};
