// What an FBX model carries besides its mesh.
#include "formats/fbx/fbx.h"

#include <strings.h>

// Which of a camera's properties gives its field of view.
enum { APERTURE_BOTH, APERTURE_HORIZONTAL, APERTURE_VERTICAL, APERTURE_FOCAL_LENGTH };

enum { GATE_FIT_HORIZONTAL = 2, PROJECTION_ORTHOGRAPHIC = 1, LIGHT_DIRECTIONAL = 1, LIGHT_SPOT = 2 };
enum { PROPERTY_TYPE = 1, PROPERTY_FLAGS = 3 };

// Film is measured in inches, and lenses in millimetres.
static const float MILLIMETRES_IN_AN_INCH = 25.4f;

static float scalar(const gr_fbx_object *object, const char *name, double fallback) {
    return (float)gr_fbx_scalar(object, name, fallback);
}

static float field_of_view(const gr_fbx_object *camera) {
    double mode = gr_fbx_scalar(camera, "ApertureMode", APERTURE_VERTICAL);
    float aspect = scalar(camera, "AspectWidth", 320.0) / scalar(camera, "AspectHeight", 200.0);
    if (mode == APERTURE_FOCAL_LENGTH) {
        float height = gr_fbx_scalar(camera, "GateFit", 0.0) == GATE_FIT_HORIZONTAL
                           ? scalar(camera, "FilmWidth", 0.816) / aspect
                           : scalar(camera, "FilmHeight", 0.612);
        return 2.0f * gr_atan2(height * MILLIMETRES_IN_AN_INCH / 2.0f, scalar(camera, "FocalLength", 35.0));
    }
    float angle = scalar(camera, mode == APERTURE_BOTH ? "FieldOfViewY" : "FieldOfView", 40.0) * GR_DEGREE;
    return mode == APERTURE_HORIZONTAL ? gr_vertical_view(angle, aspect) : angle;
}

// It looks along +X.
static const gr_source_camera *read_camera(gr_arena *arena, const gr_fbx_object *camera) {
    bool orthographic = gr_fbx_scalar(camera, "CameraProjectionType", 0.0) == PROJECTION_ORTHOGRAPHIC;
    gr_source_camera result = {.values = {orthographic ? 0.0f : field_of_view(camera),
                                          scalar(camera, "NearPlane", 0.0), scalar(camera, "FarPlane", 0.0)},
                               .aim = {.x.z = 1.0, .y.y = 1.0, .z.x = -1.0}};
    return gr_copy(arena, gr_source_camera, &result, 1);
}

// It shines along -Y. Its intensity is a percentage, and its angle is across the whole cone.
static const gr_source_light *read_light(gr_arena *arena, const gr_fbx_object *light, bool by_blender) {
    double type = gr_fbx_scalar(light, "LightType", 0.0);
    bool has_range = gr_fbx_scalar(light, "EnableFarAttenuation", 0.0) != 0.0;
    gr_source_light result = {.values = {.type = type == LIGHT_DIRECTIONAL ? GR_LIGHT_SUN
                                                 : type == LIGHT_SPOT      ? GR_LIGHT_SPOT
                                                                           : GR_LIGHT_POINT,
                                         .color = gr_narrow(gr_fbx_vector(light, "Color", 1.0)),
                                         .intensity = scalar(light, "Intensity", 100.0) / 100.0f,
                                         .range = has_range ? scalar(light, "FarAttenuationEnd", 0.0) : 0.0f,
                                         .angle = scalar(light, "OuterAngle", 45.0) * GR_DEGREE / 2.0f},
                              .aim = {.x.x = 1.0, .y.z = -1.0, .z.y = 1.0},
                              .in_watts = by_blender};
    return gr_copy(arena, gr_source_light, &result, 1);
}

// U marks a user's own, and H one that the modeller hides from them. Maya marks one of its own as a user's.
static bool is_custom(const gr_fbx_record *property) {
    const char *flags = gr_fbx_text(property, PROPERTY_FLAGS);
    return strchr(flags, 'U') && !strchr(flags, 'H') && property->values.count > GR_FBX_PROPERTY_VALUE &&
           strcmp(gr_fbx_text(property, 0), "currentUVSet") != 0;
}

static gr_value read_value(gr_arena *arena, const gr_fbx_record *property) {
    const gr_fbx_value *first = &property->values.items[GR_FBX_PROPERTY_VALUE];
    if (first->kind == GR_FBX_TEXT) {
        return (gr_value){.type = GR_VALUE_STRING, .string = gr_utf8_name(arena, first->data)};
    }
    const char *type = gr_fbx_text(property, PROPERTY_TYPE);
    if (!strcasecmp(type, "bool")) {
        return (gr_value){.type = GR_VALUE_BOOL, .boolean = first->number != 0.0};
    }
    // What follows a lone number is its range, or an enumeration's names.
    uint32_t count = property->values.count - GR_FBX_PROPERTY_VALUE;
    if (count == 1 || !(strstr(type, "Vector") || strstr(type, "Color"))) {
        return (gr_value){.type = GR_VALUE_NUMBER, .number = first->number};
    }
    gr_value list = {.type = GR_VALUE_LIST, .count = count, .items = gr_new(arena, gr_value, count)};
    for (uint32_t i = 0; i < count; i++) {
        list.items[i] = (gr_value){.type = GR_VALUE_NUMBER, .number = first[i].number};
    }
    return list;
}

void gr_read_fbx_attachments(const gr_fbx *fbx, const gr_fbx_object *model, gr_source_node *node) {
    gr_arena *arena = fbx->reader->arena;
    const gr_fbx_object *camera = gr_fbx_source(model, "NodeAttribute", "Camera");
    const gr_fbx_object *light = gr_fbx_source(model, "NodeAttribute", "Light");
    node->camera = camera ? read_camera(arena, camera) : NULL;
    if (light) {
        // Blender leaves out what a light's template says, but may write a camera's under that name.
        gr_fbx_object own = *light;
        own.defaults = fbx->by_blender ? NULL : own.defaults;
        node->light = read_light(arena, &own, fbx->by_blender);
    }
    gr_property_list properties = {0};
    for (const gr_fbx_record *property = gr_fbx_child(model->properties, "P"); property;
         property = gr_fbx_sibling(property)) {
        if (is_custom(property)) {
            gr_add_property(arena, &properties, gr_fbx_text(property, 0), read_value(arena, property));
        }
    }
    node->properties = gr_properties_of(properties);
}
