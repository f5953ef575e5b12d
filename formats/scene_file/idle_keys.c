// Keys that are sound in themselves, but do nothing on the entity that has them.
#include "formats/scene_file/builder.h"

// The keys are a list that ends with NULL, here and below.
static bool has_any(const gr_yaml *map, const char *const *keys) {
    while (*keys && !gr_yaml_find(map, *keys)) {
        keys++;
    }
    return *keys != NULL;
}

static void warn_of(gr_reader *reader, const gr_yaml *map, const char *const *keys, const char *why) {
    for (; *keys; keys++) {
        const gr_yaml *value = gr_yaml_find(map, *keys);
        if (value) {
            gr_report_warning(reader->diagnostics, value->location, "%s does nothing %s", *keys, why);
        }
    }
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void warn_of_shapeless(gr_reader *reader, const gr_yaml *node, const gr_scene_entity *entity) {
    const char *why = "without a shape or a model, and children do not inherit it; set it where the shape is";
    warn_of(reader, node, KEYS("scale", "visible", "friction", "restitution", "layers", "mask", "surface"),
            why);
    warn_of(reader, node, KEYS("color"), entity->light ? "here for a light; put it under 'light'" : why);
}

static void warn_of_light(gr_reader *reader, const gr_yaml *node, const gr_light *light) {
    if (light->type == GR_LIGHT_SUN) {
        warn_of(reader, node, KEYS("range"), "for a sun; add `type: point` or `type: spot`, or remove it");
    }
    if (light->type != GR_LIGHT_SPOT) {
        warn_of(reader, node, KEYS("angle"), "but for a spot; set `type: spot`, or remove it");
    }
}

void gr_warn_of_idle_keys(gr_reader *reader, const gr_yaml *node, const gr_scene_entity *entity) {
    // A shape that was taken back leaves its keys behind, and an engine's components may have a use for any.
    if (entity->form_count == 0 &&
        !has_any(node, KEYS("model", "box", "sphere", "capsule", "terrain", "states", "components"))) {
        warn_of_shapeless(reader, node, entity);
    }
    // An instance that changes its prefab's motion or kind of light cannot take back the other keys.
    if (gr_yaml_find(node, "prefab")) {
        return;
    }
    if (entity->body && entity->body->motion != GR_DYNAMIC) {
        warn_of(reader, gr_yaml_find(node, "body"),
                KEYS("mass", "linear_damping", "angular_damping", "gravity_scale"),
                "unless the body is dynamic; remove it, or the motion");
    }
    if (entity->action_count == 0 && !gr_yaml_find(node, "actions")) {
        warn_of(reader, node, KEYS("strength"),
                "unless an action switches or removes the entity on contact; add one");
    }
    if (entity->light) {
        warn_of_light(reader, gr_yaml_find(node, "light"), entity->light);
    }
}
