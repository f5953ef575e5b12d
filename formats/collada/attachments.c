// What a Collada node carries besides its meshes. A fault here is no reason to refuse those, so a number that
// cannot be read counts as absent.
#include "formats/collada/collada.h"

static float number_in(const char *text, float fallback) {
    double value;
    return gr_parse_decimal(text, true, &value) ? (float)value : fallback;
}

static float member(const gr_collada *collada, const xmlNode *parent, const char *name, float fallback) {
    return number_in(gr_xml_text(collada, gr_xml_child(parent, name)), fallback);
}

static const xmlNode *common_technique(const gr_collada *collada, const xmlNode *instance, const char *kind) {
    const xmlNode *element =
        instance ? gr_find_element(collada, kind, gr_xml_attribute(instance, "url")) : NULL;
    return gr_xml_descendant(element, "technique_common");
}

static const gr_source_camera *read_camera(const gr_collada *collada, const xmlNode *technique) {
    const xmlNode *perspective = gr_xml_child(technique, "perspective");
    const xmlNode *lens = perspective ? perspective : gr_xml_child(technique, "orthographic");
    float vertical = member(collada, lens, "yfov", 0.0f) * GR_DEGREE;
    if (vertical == 0.0f) {
        vertical = gr_vertical_view(member(collada, lens, "xfov", 0.0f) * GR_DEGREE,
                                    member(collada, lens, "aspect_ratio", 1.0f));
    }
    gr_source_camera camera = {
        .values = {vertical, member(collada, lens, "znear", 0.0f), member(collada, lens, "zfar", 0.0f)},
        .aim = gr_affine_identity()};
    return lens ? gr_copy(collada->reader->arena, gr_source_camera, &camera, 1) : NULL;
}

// Its colour holds its intensity, and its angle is across the whole cone. Ambient light is left out.
static const gr_source_light *read_light(const gr_collada *collada, const xmlNode *technique) {
    static const char *const kinds[] = {
        [GR_LIGHT_SUN] = "directional", [GR_LIGHT_POINT] = "point", [GR_LIGHT_SPOT] = "spot"};
    for (size_t type = 0; type < GR_COUNT(kinds); type++) {
        const xmlNode *given = gr_xml_child(technique, kinds[type]);
        if (!given) {
            continue;
        }
        gr_strings words = gr_xml_words(collada, gr_xml_child(given, "color"));
        gr_vec3 color = words.count < 3
                            ? gr_splat(1.0f)
                            : gr_v3(number_in(words.items[0], 1.0f), number_in(words.items[1], 1.0f),
                                    number_in(words.items[2], 1.0f));
        gr_source_light light = {
            .values = {.type = (gr_light_type)type,
                       .color = gr_color_in_range(color),
                       .intensity = gr_max(gr_largest(color), 1.0f),
                       .angle = member(collada, given, "falloff_angle", 180.0f) * GR_DEGREE / 2.0f},
            .aim = gr_affine_identity(),
            .in_watts = collada->by_blender};
        return gr_copy(collada->reader->arena, gr_source_light, &light, 1);
    }
    return NULL;
}

static gr_value read_value(const gr_collada *collada, const xmlNode *element) {
    const char *type = gr_xml_attribute(element, "type");
    const char *text = gr_xml_text(collada, element);
    double number;
    if (!strcmp(type, "bool")) {
        return (gr_value){.type = GR_VALUE_BOOL, .boolean = *text == '1' || (*text | ' ') == 't'};
    }
    const char *end = strcmp(type, "string") != 0 ? gr_parse_decimal(text, true, &number) : NULL;
    return end && !*end
               ? (gr_value){.type = GR_VALUE_NUMBER, .number = number}
               : (gr_value){.type = GR_VALUE_STRING, .string = gr_utf8_name(collada->reader->arena, text)};
}

// Maya's exporter writes each as a <param>, and 3ds Max's all as one text.
static gr_value read_properties(const gr_collada *collada, const xmlNode *element) {
    gr_arena *arena = collada->reader->arena;
    gr_property_list properties = {0};
    for (const xmlNode *extra = gr_xml_child(element, "extra"); extra; extra = gr_xml_sibling(extra)) {
        for (const xmlNode *technique = gr_xml_child(extra, "technique"); technique;
             technique = gr_xml_sibling(technique)) {
            for (const xmlNode *param = gr_xml_child(technique, "param"); param;
                 param = gr_xml_sibling(param)) {
                const char *name = gr_xml_attribute(param, "sid");
                gr_add_property(arena, &properties, *name ? name : gr_xml_attribute(param, "name"),
                                read_value(collada, param));
            }
            const xmlNode *text = gr_xml_child(technique, "user_properties");
            if (text) {
                gr_add_property(arena, &properties, "user_properties", read_value(collada, text));
            }
        }
    }
    return gr_properties_of(properties);
}

void gr_read_collada_attachments(const gr_collada *collada, const xmlNode *element, gr_source_node *node) {
    node->camera =
        read_camera(collada, common_technique(collada, gr_xml_child(element, "instance_camera"), "camera"));
    node->light =
        read_light(collada, common_technique(collada, gr_xml_child(element, "instance_light"), "light"));
    node->properties = read_properties(collada, element);
}
