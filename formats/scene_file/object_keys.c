// Turns an object of a layout into the keys of an entity.
#include "formats/scene_file/builder.h"
#include "formats/scene_file/layout.h"

#include <stdlib.h>

typedef struct describer {
    gr_reader *reader;
    gr_location location;
    gr_yaml_nodes layers; // maps, each of which lies over those before it
} describer;

static const gr_yaml *scalar(const describer *self, const char *text, bool plain) {
    gr_yaml node = {.location = self->location, .text = text, .plain = plain, .foreign = true};
    return gr_copy(self->reader->arena, gr_yaml, &node, 1);
}

// Digits alone would be refused where they pass what a double holds exactly.
static const gr_yaml *number(const describer *self, double value) {
    const char *text = gr_arena_format(self->reader->arena, "%.15g", value);
    return scalar(self,
                  strtod(text, NULL) == value ? text : gr_arena_format(self->reader->arena, "%.16e", value),
                  true);
}

static const gr_yaml *single(const describer *self, float value) {
    return scalar(self, gr_arena_format(self->reader->arena, "%.9g", (double)value), true);
}

static const gr_yaml *collection(const describer *self, gr_yaml_kind kind, const gr_yaml *const *items,
                                 uint32_t count) {
    return gr_yaml_collection(self->reader->arena, self->location, kind, items, count);
}

static const gr_yaml *vector(const describer *self, gr_vec3 v) {
    return collection(self, GR_YAML_LIST,
                      (const gr_yaml *[]){single(self, v.x), single(self, v.y), single(self, v.z)}, 3);
}

static const gr_yaml *pair(const describer *self, const char *key, const gr_yaml *value) {
    return collection(self, GR_YAML_MAP, (const gr_yaml *[]){scalar(self, key, true), value}, 1);
}

static const gr_yaml *put(describer *self, const char *key, const gr_yaml *value) {
    gr_push(self->reader->arena, &self->layers, pair(self, key, value));
    return value;
}

static const gr_yaml *from_value(const describer *self, const gr_value *value, bool plain_text) {
    switch (value->type) {
    case GR_VALUE_NULL:
        return scalar(self, "null", true);
    case GR_VALUE_BOOL:
        return scalar(self, value->boolean ? "true" : "false", true);
    case GR_VALUE_NUMBER:
        return number(self, value->number);
    case GR_VALUE_STRING:
        return scalar(self, value->string, plain_text);
    default:
        break;
    }
    gr_yaml_nodes items = {0};
    for (uint32_t i = 0; i < value->count; i++) {
        if (value->type == GR_VALUE_MAP) {
            gr_push(self->reader->arena, &items, scalar(self, value->items[i].key, true));
        }
        gr_push(self->reader->arena, &items, from_value(self, &value->items[i], plain_text));
    }
    return collection(self, value->type == GR_VALUE_MAP ? GR_YAML_MAP : GR_YAML_LIST, items.items,
                      value->count);
}

// A copy that stands in the layout, and not at a line of some text in it.
static const gr_yaml *adopt(const describer *self, const gr_yaml *node) {
    if (node->kind == GR_YAML_SCALAR) {
        return scalar(self, node->text, node->plain);
    }
    gr_yaml_nodes items = {0};
    for (uint32_t i = 0; i < (node->kind == GR_YAML_MAP ? 2 : 1) * node->count; i++) {
        gr_push(self->reader->arena, &items, adopt(self, node->items[i]));
    }
    return collection(self, (gr_yaml_kind)node->kind, items.items, node->count);
}

// Few modellers have properties that hold maps or lists, so text may spell them. NULL after an error.
static const gr_yaml *from_text(const describer *self, const char *key, const char *text) {
    gr_arena *arena = self->reader->arena;
    if (text[0] != '{' && text[0] != '[' && !strstr(text, ": ")) {
        return scalar(self, text, true);
    }
    gr_diagnostics faults = {.arena = arena};
    const gr_yaml *root = gr_parse_yaml(arena, key, gr_bytes_of(arena, text), &faults);
    if (!faults.errors && root->weight <= 2 * strlen(text)) {
        return adopt(self, root);
    }
    gr_report_error(
        self->reader->diagnostics, self->location, "the property %s cannot be read as YAML: %s", key,
        faults.errors ? faults.list.items[0].message : "its aliases repeat too much; write it out");
    return NULL;
}

// Before version 3.5, Blender has 0 and 1 for false and true.
static const gr_yaml *from_property(const describer *self, const char *key, const gr_value *value) {
    bool is_truth = value->type == GR_VALUE_BOOL ||
                    (value->type == GR_VALUE_NUMBER && (value->number == 0.0 || value->number == 1.0));
    bool is_true = value->type == GR_VALUE_BOOL ? value->boolean : is_truth && value->number == 1.0;
    if (is_truth && (strcmp(key, "visible") == 0 || strcmp(key, "sensor") == 0)) {
        return scalar(self, is_true ? "true" : "false", true);
    }
    if (strcmp(key, "body") == 0 && is_truth) {
        return is_true ? collection(self, GR_YAML_MAP, NULL, 0) : scalar(self, "null", true);
    }
    if (value->type != GR_VALUE_STRING || strncmp(key, "data.", strlen("data.")) == 0) {
        return from_value(self, value, strncmp(key, "data", strlen("data")) != 0);
    }
    const gr_yaml *node = from_text(self, key, value->string);
    bool is_motion =
        node && strcmp(key, "body") == 0 && node->kind == GR_YAML_SCALAR && !gr_yaml_is_null(node);
    return is_motion ? pair(self, "motion", node) : node;
}

// A name such as body.mass is a path of keys.
static void put_property(describer *self, const gr_value *property) {
    gr_arena *arena = self->reader->arena;
    char *key = gr_arena_string(arena, property->key);
    if (!gr_is_entity_key(gr_arena_substring(arena, key, strcspn(key, ".")))) {
        put(self, "data", pair(self, key, from_value(self, property, false)));
        return;
    }
    const gr_yaml *value = from_property(self, key, property);
    for (char *dot; value && value->height < GR_MAX_YAML_DEPTH && (dot = strrchr(key, '.')); *dot = '\0') {
        value = pair(self, dot + 1, value);
    }
    if (value) {
        put(self, key, value);
    }
}

static void put_camera(describer *self, const gr_camera *camera) {
    put(self, "camera", collection(self, GR_YAML_MAP, NULL, 0));
    if (camera->field_of_view > 0.0f) {
        put(self, "camera",
            pair(self, "fov", single(self, gr_clamp(camera->field_of_view / GR_DEGREE, 1, 170))));
    }
    if (camera->near_plane > 0.0f) {
        put(self, "camera", pair(self, "near", single(self, gr_clamp(camera->near_plane, 1e-3f, 1e5f))));
    }
    if (camera->far_plane > camera->near_plane) {
        put(self, "camera", pair(self, "far", single(self, gr_clamp(camera->far_plane, 1e-2f, 1e7f))));
    }
}

static void put_light(describer *self, const gr_light *light) {
    gr_vec3 color = gr_color_in_range(light->color);
    put(self, "light", pair(self, "type", scalar(self, gr_light_names[light->type], true)));
    put(self, "light", pair(self, "color", vector(self, color)));
    put(self, "light", pair(self, "intensity", single(self, gr_clamp(light->intensity, 0.0f, 1e6f))));
    if (light->type != GR_LIGHT_SUN) {
        put(self, "light", pair(self, "range", single(self, gr_clamp(light->range, 1e-2f, 1e6f))));
    }
    if (light->type == GR_LIGHT_SPOT) {
        put(self, "light",
            pair(self, "angle", single(self, gr_clamp(light->angle / GR_DEGREE, 0.5f, 90.0f))));
    }
}

// By halves, so that many properties do not cost the square of their number.
static const gr_yaml *merge(gr_arena *arena, const gr_yaml *const *layers, uint32_t count) {
    return count == 1 ? layers[0]
                      : gr_yaml_overlay(arena, merge(arena, layers, count / 2),
                                        merge(arena, layers + count / 2, count - count / 2));
}

gr_placed_object gr_describe_object(gr_reader *reader, const char *path, const gr_layout_object *object,
                                    const char *name, const char *parent) {
    describer self = {reader, gr_in_file(path), {0}};
    uint32_t first_diagnostic = reader->diagnostics->list.count;
    gr_placed_object placed = {.name = name,
                               .unseen = object->hidden || object->only_collides,
                               .intangible = object->hidden && !object->only_collides};
    put(&self, "name", scalar(&self, name, false));
    if (parent) {
        put(&self, "parent", scalar(&self, parent, false));
    }
    put(&self, "position", vector(&self, object->transform.position));
    placed.rotation =
        put(&self, "rotation",
            vector(&self, gr_scale(gr_quat_to_euler(object->transform.rotation), 1.0f / GR_DEGREE)));
    if (gr_smallest(object->scale) != 1.0f || gr_largest(object->scale) != 1.0f) {
        placed.scale = put(&self, "scale", vector(&self, object->scale));
    }
    if (object->camera) {
        put_camera(&self, object->camera);
    }
    if (object->light) {
        put_light(&self, object->light);
    }
    for (uint32_t i = 0; i < object->properties.count; i++) {
        const gr_value *property = &object->properties.items[i];
        // Older versions of Blender keep their properties' tooltips in _RNA_UI.
        if (strcmp(property->key, "name") != 0 && strcmp(property->key, "_RNA_UI") != 0) {
            put_property(&self, property);
        }
    }
    placed.node = merge(reader->arena, self.layers.items, self.layers.count);
    const gr_yaml *collider = gr_yaml_find(placed.node, "collider");
    if (object->piece != GR_NONE && collider && collider->kind == GR_YAML_SCALAR &&
        !gr_yaml_is(collider, "none")) {
        placed.collider = collider;
        placed.node = gr_yaml_without(reader->arena, placed.node, "collider");
    }
    gr_blame_object(reader->diagnostics, first_diagnostic, &placed);
    return placed;
}

static bool has_form(const gr_yaml *node) {
    static const char *const keys[] = {"model", "box", "sphere", "capsule", "terrain", "states"};
    bool found = false;
    for (size_t i = 0; i < GR_COUNT(keys); i++) {
        const gr_yaml *value = gr_yaml_find(node, keys[i]);
        found |= value && (i == 0 || !gr_yaml_is_null(value));
    }
    return found;
}

// The mesh is only a stand-in where anything else gives the entity a shape.
const gr_yaml *gr_complete_object(gr_arena *arena, const gr_placed_object *object, const gr_yaml *node) {
    const describer self = {.reader = &(gr_reader){.arena = arena}, .location = object->node->location};
    const gr_yaml *look_at = gr_yaml_find(node, "look_at");
    if (look_at && !gr_yaml_is_null(look_at) && gr_yaml_find(node, "rotation") == object->rotation) {
        node = gr_yaml_without(arena, node, "rotation");
    }
    if (has_form(node)) {
        return node;
    }
    if (!object->model) {
        return gr_yaml_find(node, "scale") == object->scale ? gr_yaml_without(arena, node, "scale") : node;
    }
    node = gr_yaml_with(arena, node, "model", scalar(&self, object->model, false));
    bool has_use = object->collider || gr_yaml_find(node, "collider") || gr_yaml_find(node, "sensor") ||
                   gr_yaml_find(node, "body") || gr_yaml_find(node, "visible");
    if (object->intangible && !has_use) {
        node = gr_yaml_with(arena, node, "collider", scalar(&self, "none", true));
    }
    // A mesh that is a sensor is a volume, unless it is mud or water.
    const gr_yaml *sensor = gr_yaml_find(node, "sensor");
    bool is_volume = sensor && gr_yaml_is_true(sensor) && !gr_yaml_find(node, "surface");
    if ((object->unseen || is_volume) && !gr_yaml_find(node, "visible")) {
        node = gr_yaml_with(arena, node, "visible", scalar(&self, "false", true));
    }
    return node;
}

void gr_blame_object(gr_diagnostics *diagnostics, uint32_t first, const gr_placed_object *object) {
    for (uint32_t i = first; object && i < diagnostics->list.count; i++) {
        gr_diagnostic *item = &diagnostics->list.items[i];
        if (!item->location.line) {
            item->message =
                gr_arena_format(diagnostics->arena, "object '%s': %s", object->name, item->message);
        }
    }
}
