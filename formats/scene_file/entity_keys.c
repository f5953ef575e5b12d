// The keys of an entity.
#include "asset/defaults.h"
#include "formats/scene_file/builder.h"
#include "formats/scene_file/layout.h"

static const char *const motion_names[] = {"static", "kinematic", "dynamic", NULL};
const char *const gr_surface_names[] = {"plain", "mud", "water", NULL};
const char *const gr_light_names[] = {"sun", "point", "spot", NULL};

static const gr_scene_body default_body = {.motion = GR_DYNAMIC, .gravity_scale = 1.0f};

static bool read_spin(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_vec3 degrees = {0};
    bool ok = gr_read_vec3(reader, node, key, &degrees);
    *(gr_vec3 *)field = gr_scale(degrees, GR_DEGREE);
    return ok;
}

static bool refuse_in_body(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    (void)field;
    return gr_report_error(reader->diagnostics, node->location,
                           "%s is a key of the entity, not of its body; move it out", key->name);
}

static const gr_key body_keys[] = {
    GR_KEY(gr_scene_body, "motion", motion, gr_read_choice, .choices = motion_names),
    GR_KEY(gr_scene_body, "mass", mass, gr_read_float, .min = 1e-6),
    GR_KEY(gr_scene_body, "velocity", velocity, gr_read_vec3, .min = -1e3, .max = 1e3),
    GR_KEY(gr_scene_body, "angular_velocity", angular_velocity, read_spin, .min = -3e4, .max = 3e4),
    GR_KEY(gr_scene_body, "linear_damping", linear_damping, gr_read_float, .max = 1000),
    GR_KEY(gr_scene_body, "angular_damping", angular_damping, gr_read_float, .max = 1000),
    GR_KEY(gr_scene_body, "rolling_resistance", rolling_resistance, gr_read_float, .max = 1),
    GR_KEY(gr_scene_body, "gravity_scale", gravity_scale, gr_read_float, .min = -100, .max = 100),
    GR_WHOLE_KEY("friction", refuse_in_body),
    GR_WHOLE_KEY("restitution", refuse_in_body),
    {0},
};

// It is given the whole map, before any key is read, so that a side's own brake wins wherever it stands.
static bool read_both_brakes(gr_reader *reader, const gr_yaml *map, const gr_key *key, void *target) {
    (void)key;
    gr_drive *drive = target;
    const gr_yaml *node = gr_yaml_find(map, "brake");
    bool ok = !node || gr_read_float(reader, node, &(gr_key){.name = "brake", .max = 1}, &drive->left_brake);
    drive->right_brake = drive->left_brake;
    return ok;
}

static const gr_key drive_keys[] = {
    GR_KEY(gr_drive, "left", left, gr_read_float, .min = -1, .max = 1),
    GR_KEY(gr_drive, "right", right, gr_read_float, .min = -1, .max = 1),
    GR_WHOLE_KEY("", read_both_brakes),
    GR_WHOLE_KEY("brake", gr_read_elsewhere),
    GR_KEY(gr_drive, "left_brake", left_brake, gr_read_float, .max = 1),
    GR_KEY(gr_drive, "right_brake", right_brake, gr_read_float, .max = 1),
    {0},
};

static const gr_camera default_camera = {
    .field_of_view = GR_DEFAULT_FIELD_OF_VIEW, .near_plane = 0.1f, .far_plane = 2000.0f};

static const gr_key camera_keys[] = {
    GR_KEY(gr_camera, "fov", field_of_view, gr_read_degrees, .min = 1, .max = 170),
    GR_KEY(gr_camera, "near", near_plane, gr_read_float, .min = 1e-4, .max = 1e6),
    GR_KEY(gr_camera, "far", far_plane, gr_read_float, .min = 1e-3, .max = 1e7),
    {0},
};

static const gr_light default_light = {.type = GR_LIGHT_SUN,
                                       .color = {1.0f, 1.0f, 1.0f},
                                       .intensity = 1.0f,
                                       .range = 30.0f,
                                       .angle = 30.0f * GR_DEGREE};

static const gr_key light_keys[] = {
    GR_KEY(gr_light, "type", type, gr_read_choice, .choices = gr_light_names),
    GR_KEY(gr_light, "color", color, gr_read_color),
    GR_KEY(gr_light, "intensity", intensity, gr_read_float, .max = 1e6),
    GR_KEY(gr_light, "range", range, gr_read_float, .min = 1e-3, .max = 1e6),
    GR_KEY(gr_light, "angle", angle, gr_read_degrees, .min = 0.1, .max = 90),
    {0},
};

static const gr_key animation_keys[] = {
    GR_KEY(gr_animation, "clip", clip, gr_read_text, .required = true),
    GR_KEY(gr_animation, "loop", loop, gr_read_bool),
    GR_KEY(gr_animation, "speed", speed, gr_read_float, .min = -1000, .max = 1000),
    GR_KEY(gr_animation, "time", time, gr_read_float, .max = 1e6),
    GR_KEY(gr_animation, "fade", fade, gr_read_float, .max = 1e6),
    {0},
};

// A clip's name will do for the map, and `null` takes back what a prefab gave.
static bool read_animation(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (gr_yaml_is_null(node)) {
        return true;
    }
    gr_animation *animation = *(gr_animation **)field = gr_new(reader->arena, gr_animation, 1);
    *animation = gr_default_animation();
    return node->kind == GR_YAML_MAP ? gr_read_keys(reader, node, key->keys, "an animation", animation)
                                     : gr_read_text(reader, node, key, (void *)&animation->clip);
}

static bool read_bone(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return gr_yaml_is_null(node) || gr_read_text(reader, node, key, field);
}

typedef struct entity_fields {
    gr_scene_entity entity; // first, so that a reader of the whole struct may take it for that
    gr_form_fields form;
    const gr_yaml *states, *state, *look_at, *foliage;
} entity_fields;

static bool read_rotation(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_vec3 angles = {0};
    if (gr_yaml_is_null(node)) {
        return true;
    }
    if (node->kind == GR_YAML_LIST && node->count == 4) {
        return gr_report_error(reader->diagnostics, node->location,
                               "rotation needs 3 numbers, not 4; give degrees about X, Y and Z");
    }
    bool ok = read_spin(reader, node, key, &angles);
    *(gr_quat *)field = gr_quat_from_euler(angles);
    return ok;
}

// `null` takes back what a prefab gave; `{}` or nothing gives the defaults.
static bool read_component(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return (gr_yaml_is_null(node) && node->text[0]) || gr_read_optional(reader, node, key, field);
}

static bool read_pose(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *target) {
    gr_scene_entity *entity = target;
    if (!gr_expect_kind(reader, node, GR_YAML_MAP, key->name)) {
        return false;
    }
    entity->pose = gr_new(reader->arena, gr_named_number, node->count);
    entity->pose_count = node->count;
    bool ok = true;
    for (uint32_t i = 0; i < node->count; i++) {
        entity->pose[i].name = gr_yaml_key(node, i)->text;
        ok &= gr_read_degrees(reader, gr_yaml_value(node, i), key, &entity->pose[i].value);
    }
    return ok;
}

static bool read_children(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    (void)field;
    return gr_yaml_is_null(node) || gr_expect_kind(reader, node, GR_YAML_LIST, key->name);
}

// A negative factor mirrors.
static bool read_scale(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    const float least = 1e-4f;
    gr_vec3 scale;
    if (!gr_read_size(reader, node, key, &scale)) {
        return false;
    }
    if (gr_smallest(gr_abs(scale)) < least) {
        return gr_report_error(reader->diagnostics, node->location,
                               "scale must be at least %g from zero on each axis", (double)least);
    }
    *(gr_vec3 *)field = scale;
    return true;
}

#define ENTITY_KEY(name, field, ...) GR_KEY(entity_fields, name, entity.field, __VA_ARGS__)
#define KEPT_KEY(name, field) GR_KEY(entity_fields, name, field, gr_read_node)
static const gr_key entity_keys[] = {
    GR_WHOLE_KEY("name", gr_read_elsewhere),
    GR_WHOLE_KEY("prefab", gr_read_elsewhere),
    GR_WHOLE_KEY("parent", gr_read_elsewhere),
    GR_WHOLE_KEY("children", read_children),
    ENTITY_KEY("position", transform.position, gr_read_vec3, .min = -1e6, .max = 1e6),
    ENTITY_KEY("rotation", transform.rotation, read_rotation, .min = -36000, .max = 36000),
    KEPT_KEY("look_at", look_at),
    ENTITY_KEY("scale", scale, read_scale, .min = -1e4, .max = 1e4),
    KEPT_KEY("model", form.model),
    KEPT_KEY("box", form.box),
    KEPT_KEY("sphere", form.sphere),
    KEPT_KEY("capsule", form.capsule),
    KEPT_KEY("terrain", form.terrain),
    KEPT_KEY("foliage", foliage),
    KEPT_KEY("collider", form.collider),
    KEPT_KEY("states", states),
    KEPT_KEY("state", state),
    ENTITY_KEY("color", color, gr_read_color),
    ENTITY_KEY("visible", visible, gr_read_bool),
    ENTITY_KEY("sensor", sensor, gr_read_bool),
    ENTITY_KEY("surface", surface, gr_read_choice, .choices = gr_surface_names),
    ENTITY_KEY("friction", friction, gr_read_float, .max = 100),
    ENTITY_KEY("restitution", restitution, gr_read_float, .max = 1),
    ENTITY_KEY("strength", strength, gr_read_float, .max = 1e9),
    ENTITY_KEY("layers", layers, gr_read_count),
    ENTITY_KEY("mask", mask, gr_read_count),
    ENTITY_KEY("body", body, read_component, .keys = body_keys, .item_size = sizeof default_body,
               .defaults = &default_body),
    ENTITY_KEY("drive", drive, read_component, .keys = drive_keys, .item_size = sizeof(gr_drive)),
    ENTITY_KEY("camera", camera, read_component, .keys = camera_keys, .item_size = sizeof default_camera,
               .defaults = &default_camera),
    ENTITY_KEY("light", light, read_component, .keys = light_keys, .item_size = sizeof default_light,
               .defaults = &default_light),
    GR_WHOLE_KEY("pose", read_pose, .min = -360, .max = 360),
    ENTITY_KEY("animation", animation, read_animation, .keys = animation_keys),
    ENTITY_KEY("bone", bone, read_bone),
    GR_WHOLE_KEY("wind", gr_read_wind_volume),
    GR_WHOLE_KEY("particles", gr_read_emitters),
    GR_WHOLE_KEY("sound", gr_read_speakers),
    GR_WHOLE_KEY("actions", gr_read_actions),
    GR_WHOLE_KEY("constraints", gr_read_elsewhere),
    ENTITY_KEY("script", script, gr_read_script),
    ENTITY_KEY("data", data, gr_read_data),
    ENTITY_KEY("components", components, gr_read_data),
    {0},
};

bool gr_is_entity_key(const char *name) {
    const gr_key *key = entity_keys;
    while (key->name && strcmp(key->name, name) != 0) {
        key++;
    }
    return key->name != NULL;
}

static void look_at(gr_reader *reader, const gr_yaml *entity_node, const gr_yaml *node,
                    gr_transform *transform) {
    gr_vec3 point = {0};
    const gr_yaml *rotation = gr_yaml_find(entity_node, "rotation");
    if (!gr_read_vec3(reader, node, &(gr_key){.name = "look_at"}, &point)) {
        return;
    }
    if (rotation && !gr_yaml_is_null(rotation)) {
        gr_report_error(reader->diagnostics, node->location,
                        "look_at and rotation both turn the entity; keep one");
    } else if (gr_length_squared(gr_sub(point, transform->position)) <= FLT_MIN) {
        gr_report_error(reader->diagnostics, node->location,
                        "look_at is the entity's own position; choose another point");
    } else {
        transform->rotation = gr_quat_look(gr_sub(point, transform->position), gr_v3(0, 1, 0));
    }
}

static void refuse_key(gr_reader *reader, const char *key, const char *problem) {
    const gr_scene_builder *builder = reader->context;
    gr_report_error(reader->diagnostics, gr_yaml_find(builder->slot->node, key)->location, "'%s' %s",
                    builder->slot->name, problem);
}

// Refuses keys that need a shape or a model where there is none. A prefab may leave that to its instances.
static void check_needs(gr_reader *reader, const entity_fields *fields, gr_scene_entity *entity) {
    const gr_scene_builder *builder = reader->context;
    bool has_model = fields->form.model || fields->states;
    if (entity->camera && entity->camera->near_plane >= entity->camera->far_plane) {
        refuse_key(reader, "camera", "has its near plane beyond its far one; swap them");
    }
    if (builder->in_prefab) {
        entity->body = entity->form_count ? entity->body : NULL;
        return;
    }
    if (entity->body && entity->body->motion == GR_DYNAMIC && entity->form_count == 0) {
        refuse_key(reader, "body", "has a body but no shape; add a model, box, sphere or capsule");
    }
    if (entity->body && entity->body->motion == GR_STATIC &&
        gr_length_squared(entity->body->velocity) + gr_length_squared(entity->body->angular_velocity) >
            0.0f) {
        refuse_key(reader, "body", "is static, so it can have no velocity; make its motion kinematic");
    }
    if (entity->sensor && entity->form_count == 0) {
        refuse_key(reader, "sensor", "is a sensor with no shape; add a model, box, sphere or capsule");
    }
    if (entity->drive && !has_model) {
        refuse_key(reader, "drive",
                   "is not a vehicle, so it cannot drive; give it a model that has `vehicle: auto`");
    }
    if (entity->pose_count && !has_model) {
        refuse_key(reader, "pose", "has no model to pose; give it one that has joints");
    }
    if (entity->animation && !has_model) {
        refuse_key(reader, "animation", "has no model to animate; give it one that has clips");
    }
    gr_warn_of_idle_keys(reader, builder->slot->node, entity);
}

static void read_entity(gr_reader *reader, const gr_slot *slot, gr_scene_entity *entity) {
    entity_fields fields = {.entity = gr_blank_entity(slot->name), .form.name = ""};
    gr_read_keys(reader, slot->node, entity_keys, "an entity", &fields);
    *entity = fields.entity;
    entity->parent = slot->parent;
    if (fields.look_at && !gr_yaml_is_null(fields.look_at)) {
        look_at(reader, slot->node, fields.look_at, &entity->transform);
    }
    // A sensor is unseen unless it says otherwise, or is a pool of something.
    if (entity->sensor && entity->surface == GR_SURFACE_PLAIN && !fields.form.model &&
        !gr_yaml_find(slot->node, "visible")) {
        entity->visible = false;
    }
    gr_read_forms(reader, &fields.form, fields.states, fields.state, entity);
    gr_read_foliage(reader, fields.foliage, entity);
    check_needs(reader, &fields, entity);
}

// The linker checks that the parent's model has the bone.
static void note_rider(gr_reader *reader, gr_scene_entity *entities, uint32_t index) {
    gr_scene_builder *builder = reader->context;
    const gr_scene_entity *entity = &entities[index];
    builder->slot = &builder->layout->slots.items[index];
    if (entity->body && entity->body->motion == GR_DYNAMIC) {
        refuse_key(reader, "bone", "is dynamic, so it cannot ride on a bone; remove its body");
    } else if (entity->parent != GR_NONE) {
        gr_push(reader->arena, &builder->draft->riders,
                (gr_rider_use){entity, &entities[entity->parent],
                               gr_yaml_find(builder->slot->node, "bone")->location});
    } else if (!builder->in_prefab) {
        refuse_key(reader, "bone", "has no parent whose bone to ride on; give it one");
    }
}

static void need(gr_reader *reader, const gr_scene_entity *entity, const gr_yaml *place, const char *node) {
    const gr_scene_builder *builder = reader->context;
    if (entity && place && (entity->form_count > 0 || !builder->in_prefab)) {
        gr_push(reader->arena, &builder->draft->needs, (gr_model_need){entity, node, place->location});
    }
}

void gr_need_node(gr_reader *reader, const gr_scene_entity *entity, const gr_yaml *name) {
    if (name && name->kind == GR_YAML_SCALAR) {
        need(reader, entity, name, name->text);
    }
}

void gr_need_vehicle(gr_reader *reader, const gr_scene_entity *entity, const gr_yaml *place) {
    need(reader, entity, place, NULL);
}

gr_scene_entity *gr_read_entities(gr_reader *reader, const gr_entity_list *layout) {
    gr_scene_builder *builder = reader->context;
    gr_scene_entity *entities = gr_new(reader->arena, gr_scene_entity, layout->slots.count);
    builder->layout = layout;
    for (uint32_t i = 0; i < layout->slots.count; i++) {
        builder->slot = &layout->slots.items[i];
        uint32_t first = reader->diagnostics->list.count;
        read_entity(reader, builder->slot, &entities[i]);
        gr_blame_object(reader->diagnostics, first, builder->slot->object);
    }
    for (uint32_t i = 0; i < layout->slots.count; i++) {
        uint32_t first = reader->diagnostics->list.count;
        gr_read_own_constraints(reader, entities, i);
        gr_check_actions(reader, entities, i);
        gr_note_emitter_needs(reader, layout->slots.items[i].node, &entities[i]);
        gr_note_speaker_needs(reader, layout->slots.items[i].node, &entities[i]);
        if (entities[i].bone) {
            note_rider(reader, entities, i);
        }
        gr_blame_object(reader->diagnostics, first, layout->slots.items[i].object);
    }
    return entities;
}
