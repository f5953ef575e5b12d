// What a glTF node carries besides its mesh. A fault here is no reason to refuse the meshes, so a member of
// the wrong type counts as absent.
#include "formats/gltf/read/read.h"

static float member(const json_t *object, const char *key, float fallback) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? (float)json_number_value(value) : fallback;
}

static const json_t *referred(const json_t *list, const json_t *index) {
    double number = json_number_value(index);
    bool in_range = json_is_number(index) && number >= 0.0 && number < (double)json_array_size(list);
    return in_range ? json_array_get(list, (size_t)number) : NULL;
}

static bool has_type(const json_t *object, const char *type) {
    const char *stated = json_string_value(json_object_get(object, "type"));
    return stated && !strcmp(stated, type);
}

static gr_source_camera read_camera(const json_t *camera) {
    bool orthographic = has_type(camera, "orthographic");
    const json_t *lens = json_object_get(camera, orthographic ? "orthographic" : "perspective");
    return (gr_source_camera){
        .values = {member(lens, "yfov", 0.0f), member(lens, "znear", 0.0f), member(lens, "zfar", 0.0f)},
        .aim = gr_affine_identity()};
}

static gr_source_light read_light(const json_t *light) {
    float color[3] = {1.0f, 1.0f, 1.0f};
    for (size_t i = 0; i < GR_MIN(json_array_size(json_object_get(light, "color")), GR_COUNT(color)); i++) {
        color[i] = (float)json_number_value(json_array_get(json_object_get(light, "color"), i));
    }
    return (gr_source_light){
        .values = {.type = has_type(light, "directional") ? GR_LIGHT_SUN
                           : has_type(light, "spot")      ? GR_LIGHT_SPOT
                                                          : GR_LIGHT_POINT,
                   .color = gr_v3(color[0], color[1], color[2]),
                   .intensity = member(light, "intensity", 1.0f),
                   .range = member(light, "range", 0.0f),
                   .angle = member(json_object_get(light, "spot"), "outerConeAngle", GR_PI / 4.0f)},
        .aim = gr_affine_identity(),
        .photometric = true};
}

// Jansson bounds the depth.
static gr_value read_value(gr_arena *arena, json_t *given) {
    if (json_is_boolean(given)) {
        return (gr_value){.type = GR_VALUE_BOOL, .boolean = json_is_true(given)};
    }
    if (json_is_number(given)) {
        return (gr_value){.type = GR_VALUE_NUMBER, .number = json_number_value(given)};
    }
    if (json_is_string(given)) {
        return (gr_value){.type = GR_VALUE_STRING, .string = json_string_value(given)};
    }
    if (!json_is_array(given) && !json_is_object(given)) {
        return (gr_value){0};
    }
    gr_value value = {.type = json_is_array(given) ? GR_VALUE_LIST : GR_VALUE_MAP,
                      .items = gr_new(arena, gr_value, json_array_size(given) + json_object_size(given))};
    for (; value.count < json_array_size(given); value.count++) {
        value.items[value.count] = read_value(arena, json_array_get(given, value.count));
    }
    for (void *at = json_object_iter(given); at; at = json_object_iter_next(given, at)) {
        value.items[value.count] = read_value(arena, json_object_iter_value(at));
        value.items[value.count++].key = json_object_iter_key(at);
    }
    return value;
}

void gr_read_gltf_attachments(const gr_gltf *gltf, const json_t *given, gr_source_node *node) {
    gr_arena *arena = gltf->reader->arena;
    const json_t *camera = referred(json_object_get(gltf->root, "cameras"), json_object_get(given, "camera"));
    const json_t *light =
        referred(json_object_get(gr_gltf_extension(gltf->root, "KHR_lights_punctual"), "lights"),
                 json_object_get(gr_gltf_extension(given, "KHR_lights_punctual"), "light"));
    node->camera =
        camera ? gr_copy(arena, gr_source_camera, (gr_source_camera[]){read_camera(camera)}, 1) : NULL;
    node->light = light ? gr_copy(arena, gr_source_light, (gr_source_light[]){read_light(light)}, 1) : NULL;
    json_t *extras = json_object_get(given, "extras");
    node->properties = read_value(arena, json_is_object(extras) ? extras : NULL);
}
