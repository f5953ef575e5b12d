// FBX has Lambert and Phong materials. Maya and 3ds Max add their own shaders' values as more properties, and
// Blender keeps its own in Phong's.
#include "formats/fbx/fbx.h"

#include <strings.h>

// The specular exponent that Blender writes for a roughness of 0.
static const float BLENDER_SMOOTHEST = 100.0f;

// How many textures of a shader network are looked through for its image.
enum { LARGEST_NETWORK = 64 };

// A property, and one that multiplies it. The first that a material has counts.
typedef struct product {
    const char *value, *factor;
} product;

static const product colors[] = {{"Maya|baseColor", "Maya|base"},
                                 {"Maya|base_color", ""},
                                 {"3dsMax|Parameters|base_color", "3dsMax|Parameters|base_weight"},
                                 {"3dsMax|main|baseColor", ""},
                                 {"DiffuseColor", "DiffuseFactor"},
                                 {"Diffuse", ""},
                                 {0}};
static const product emissions[] = {{"Maya|emissionColor", "Maya|emission"},
                                    {"Maya|emissive", "Maya|emissive_intensity"},
                                    {"3dsMax|Parameters|emit_color", "3dsMax|Parameters|emission"},
                                    {"3dsMax|main|emit_color", ""},
                                    {"3dsMax|main|emissionColor", ""},
                                    {"EmissiveColor", "EmissiveFactor"},
                                    {"Emissive", ""},
                                    {0}};
static const product roughnesses[] = {{"Maya|specularRoughness", ""},      {"Maya|roughness", ""},
                                      {"3dsMax|Parameters|roughness", ""}, {"3dsMax|main|roughness", ""},
                                      {"3dsMax|main|glossiness", ""},      {0}};
static const product metals[] = {{"Maya|metalness", ""},
                                 {"Maya|metallic", ""},
                                 {"3dsMax|Parameters|metalness", ""},
                                 {"3dsMax|main|metalness", ""},
                                 {0}};

// The properties that take a texture, and any switch that turns it off. The first for a role counts.
enum { SHININESS = GR_MAP_ROLES, REFLECTION, NOT_OF_THE_SURFACE };
static const struct {
    const char *property;
    int role;
    const char *enabled;
} inputs[] = {
    {"Maya|baseColor", GR_MAP_COLOR, ""},
    {"Maya|TEX_color_map", GR_MAP_COLOR, "Maya|use_color_map"},
    {"3dsMax|Parameters|base_color_map", GR_MAP_COLOR, "3dsMax|Parameters|base_color_map_on"},
    {"3dsMax|main|base_color_map", GR_MAP_COLOR, ""},
    {"3dsMax|main|baseColorMap", GR_MAP_COLOR, ""},
    {"DiffuseColor", GR_MAP_COLOR, ""},
    {"Maya|opacity", GR_MAP_OPACITY, ""},
    {"3dsMax|Parameters|cutout_map", GR_MAP_OPACITY, "3dsMax|Parameters|cutout_map_on"},
    {"3dsMax|main|opacity_map", GR_MAP_OPACITY, ""},
    {"3dsMax|main|AlphaMap", GR_MAP_OPACITY, ""},
    {"TransparentColor", GR_MAP_OPACITY, ""},
    {"TransparencyFactor", GR_MAP_OPACITY, ""},
    {"Maya|normalCamera", GR_MAP_NORMAL, ""},
    {"Maya|TEX_normal_map", GR_MAP_NORMAL, "Maya|use_normal_map"},
    {"3dsMax|Parameters|bump_map", GR_MAP_NORMAL, "3dsMax|Parameters|bump_map_on"},
    {"3dsMax|main|norm_map", GR_MAP_NORMAL, ""},
    {"3dsMax|main|normalMap", GR_MAP_NORMAL, ""},
    {"NormalMap", GR_MAP_NORMAL, ""},
    {"Bump", GR_MAP_NORMAL, ""},
    {"Maya|specularRoughness", GR_MAP_ROUGHNESS, ""},
    {"Maya|TEX_roughness_map", GR_MAP_ROUGHNESS, "Maya|use_roughness_map"},
    {"3dsMax|Parameters|roughness_map", GR_MAP_ROUGHNESS, "3dsMax|Parameters|roughness_map_on"},
    {"3dsMax|main|roughness_map", GR_MAP_ROUGHNESS, ""},
    {"3dsMax|main|roughnessMap", GR_MAP_ROUGHNESS, ""},
    {"3dsMax|main|glossiness_map", GR_MAP_ROUGHNESS, ""},
    {"ShininessExponent", SHININESS, ""},
    {"Shininess", SHININESS, ""},
    {"Maya|metalness", GR_MAP_METAL, ""},
    {"Maya|TEX_metallic_map", GR_MAP_METAL, "Maya|use_metallic_map"},
    {"3dsMax|Parameters|metalness_map", GR_MAP_METAL, "3dsMax|Parameters|metalness_map_on"},
    {"3dsMax|main|metalness_map", GR_MAP_METAL, ""},
    {"3dsMax|main|metalnessMap", GR_MAP_METAL, ""},
    {"ReflectionFactor", REFLECTION, ""},
    {"Maya|TEX_ao_map", GR_MAP_OCCLUSION, "Maya|use_ao_map"},
    {"3dsMax|main|ao_map", GR_MAP_OCCLUSION, ""},
    {"3dsMax|main|ambientOcclusionMap", GR_MAP_OCCLUSION, ""},
    {"Maya|emissionColor", GR_MAP_EMISSION, ""},
    {"Maya|TEX_emissive_map", GR_MAP_EMISSION, "Maya|use_emissive_map"},
    {"3dsMax|Parameters|emit_color_map", GR_MAP_EMISSION, "3dsMax|Parameters|emit_color_map_on"},
    {"3dsMax|main|emit_color_map", GR_MAP_EMISSION, ""},
    {"3dsMax|main|emissionMap", GR_MAP_EMISSION, ""},
    {"EmissiveColor", GR_MAP_EMISSION, ""},
    {"EmissiveFactor", GR_MAP_EMISSION, ""},
    {"AmbientColor", NOT_OF_THE_SURFACE, ""},
    {"Maya|TEX_global_diffuse_cube", NOT_OF_THE_SURFACE, ""},
    {"Maya|TEX_global_specular_cube", NOT_OF_THE_SURFACE, ""},
    {"Maya|TEX_brdf_lut", NOT_OF_THE_SURFACE, ""},
};

static const product *find_product(const gr_fbx_object *material, const product *choices) {
    while (choices->value && !gr_fbx_property(material, choices->value)) {
        choices++;
    }
    return choices->value ? choices : NULL;
}

static gr_vec3 evaluate(const gr_fbx_object *material, const product *given, float fallback) {
    return given ? gr_narrow(gr_dscale(gr_fbx_vector(material, given->value, (double)fallback),
                                       gr_fbx_scalar(material, given->factor, 1.0)))
                 : gr_splat(fallback);
}

// Its pieces are raw bytes in a binary file, and base64 in text.
static gr_bytes video_content(const gr_fbx *fbx, gr_fbx_object *video) {
    const gr_fbx_record *content = gr_fbx_child(video->record, "Content");
    gr_text bytes = {.arena = fbx->reader->arena};
    for (uint32_t i = 0; content && !video->content.size && i < content->values.count; i++) {
        const gr_fbx_value *piece = &content->values.items[i];
        if (piece->kind == GR_FBX_TEXT && fbx->file.binary) {
            gr_text_append(&bytes, piece->data, piece->size);
        } else if (piece->kind == GR_FBX_TEXT && !gr_decode_base64(piece->data, piece->size, &bytes)) {
            gr_refuse(fbx->reader, "the embedded image '%s' is damaged; export it again", video->name);
        }
    }
    video->content = bytes.size ? (gr_bytes){(uint8_t *)bytes.data, bytes.size} : video->content;
    return video->content;
}

// Its own video's, or that of another with the very same path. One with just the same name may be another
// image.
static gr_bytes find_embedded(const gr_fbx *fbx, const gr_fbx_object *texture) {
    gr_fbx_object *video = gr_fbx_source(texture, "Video", NULL);
    gr_bytes own = video ? video_content(fbx, video) : (gr_bytes){0};
    int32_t other = gr_name_map_find(&fbx->embedded, gr_fbx_file_key(fbx, video ? video : texture));
    return own.size || other == GR_NONE ? own : video_content(fbx, &fbx->objects[other]);
}

static gr_source_map read_file_texture(const gr_fbx *fbx, const gr_fbx_object *texture, const char *path) {
    gr_source_map map = gr_plain_map(fbx->reader, path);
    gr_bytes embedded = find_embedded(fbx, texture);
    map.image.data = embedded.data;
    map.image.size = embedded.size;
    gr_vec3 scale = gr_narrow(gr_fbx_vector(texture, "Scaling", 1.0));
    gr_vec3 offset = gr_narrow(gr_fbx_vector(texture, "Translation", 0.0));
    if (fbx->inverts_tiling && scale.x != 0.0f && scale.y != 0.0f) {
        scale = gr_v3(1.0f / scale.x, 1.0f / scale.y, 1.0f);
    }
    // Older exporters have these in place of the properties.
    const gr_fbx_record *tiles = gr_fbx_child(texture->record, "ModelUVScaling");
    const gr_fbx_record *shift = gr_fbx_child(texture->record, "ModelUVTranslation");
    if (scale.x == 1.0f && scale.y == 1.0f && offset.x == 0.0f && offset.y == 0.0f) {
        scale = gr_narrow((gr_dvec3){gr_fbx_number(tiles, 0, 1.0), gr_fbx_number(tiles, 1, 1.0), 1.0});
        offset = gr_narrow((gr_dvec3){gr_fbx_number(shift, 0, 0.0), gr_fbx_number(shift, 1, 0.0), 0.0});
    }
    gr_scale_and_shift_map(&map, gr_v2(scale.x, scale.y), gr_v2(offset.x, offset.y));
    if (gr_fbx_scalar(texture, "UVSwap", 0.0) != 0.0) {
        GR_SWAP(gr_vec3, map.mapping.u, map.mapping.v);
    }
    map.mapping.set_name = gr_fbx_text(gr_fbx_property(texture, "UVSet"), GR_FBX_PROPERTY_VALUE);
    map.sampler.wrap_u = gr_fbx_scalar(texture, "WrapModeU", 0.0) == 1.0 ? GR_WRAP_CLAMP : GR_WRAP_REPEAT;
    map.sampler.wrap_v = gr_fbx_scalar(texture, "WrapModeV", 0.0) == 1.0 ? GR_WRAP_CLAMP : GR_WRAP_REPEAT;
    // Exporters disagree on its unit, its direction and its centre.
    map.dropped = gr_dlength(gr_fbx_vector(texture, "Rotation", 0.0)) != 0.0 ? "rotation" : NULL;
    return map;
}

static bool is_texture(const gr_fbx_object *object) {
    return gr_fbx_is(object, "Texture", NULL) || gr_fbx_is(object, "LayeredTexture", NULL);
}

// A layered texture, or a node of 3ds Max's such as Normal Bump, has other textures as its sources. The first
// image among them stands for the whole.
static void gather_images(const gr_fbx *fbx, const gr_fbx_object *texture, gr_source_map *map, int *visits) {
    const gr_fbx_object *video = gr_fbx_source(texture, "Video", NULL);
    const char *path = gr_fbx_file_path(texture);
    path = *path || !video ? path : gr_fbx_file_path(video);
    if (*path && !map->image.path) {
        *map = read_file_texture(fbx, texture, path);
    } else if (*path && strcmp(path, map->image.path) != 0) {
        map->dropped = "second layer";
    }
    for (uint32_t i = 0; i < texture->sources.count && *visits < LARGEST_NETWORK; i++) {
        if (is_texture(texture->sources.items[i].object)) {
            ++*visits;
            gather_images(fbx, texture->sources.items[i].object, map, visits);
        }
    }
}

static gr_source_map read_map(const gr_fbx *fbx, const gr_fbx_object *material, const char *property) {
    gr_source_map map = {0};
    int visits = 0;
    for (uint32_t i = 0; i < material->sources.count; i++) {
        const gr_fbx_link *link = &material->sources.items[i];
        if (!strcasecmp(link->property, property) && is_texture(link->object)) {
            gather_images(fbx, link->object, &map, &visits);
        }
    }
    return map;
}

// Whether 3ds Max's roughness, and its map, are really glossiness.
static bool is_glossiness(const gr_fbx_object *material) {
    return gr_fbx_scalar(material, "3dsMax|Parameters|roughness_inv", 0.0) != 0.0 ||
           gr_fbx_scalar(material, "3dsMax|main|useGlossiness", 0.0) == 1.0;
}

static void assign_map(const gr_fbx *fbx, const gr_fbx_object *object, int role, gr_source_map map,
                       gr_source_material *material) {
    bool is_shininess = role == SHININESS && !fbx->by_blender;
    role = role == SHININESS ? GR_MAP_ROUGHNESS : role == REFLECTION && fbx->by_blender ? GR_MAP_METAL : role;
    if (role >= GR_MAP_ROLES || material->maps[role].image.path || !map.image.path) {
        return;
    }
    if (role == GR_MAP_ROUGHNESS && is_glossiness(object) && !is_shininess) {
        map.image.bias = 1.0f;
        map.image.gain = -1.0f;
    } else if (role == GR_MAP_NORMAL) {
        map.image.gain = (float)gr_fbx_scalar(object, "BumpFactor", 1.0);
    }
    material->maps[role] = map;
    if (is_shininess) {
        gr_set_shininess_map(material, map);
    }
}

static void read_maps(const gr_fbx *fbx, const gr_fbx_object *object, gr_source_material *material) {
    for (size_t i = 0; i < GR_COUNT(inputs); i++) {
        if (gr_fbx_scalar(object, inputs[i].enabled, 1.0) != 0.0) {
            assign_map(fbx, object, inputs[i].role, read_map(fbx, object, inputs[i].property), material);
        }
    }
    for (uint32_t i = 0; i < object->sources.count; i++) {
        const gr_fbx_link *link = &object->sources.items[i];
        bool shows = is_texture(link->object);
        for (size_t k = 0; shows && k < GR_COUNT(inputs); k++) {
            shows = strcasecmp(link->property, inputs[k].property) != 0 ||
                    (inputs[k].role != NOT_OF_THE_SURFACE &&
                     gr_fbx_scalar(object, inputs[k].enabled, 1.0) != 0.0);
        }
        gr_source_map map = {0};
        if (shows) {
            gather_images(fbx, link->object, &map, &(int){0});
        }
        gr_note_unused_map(fbx->reader, material, gr_in_file(fbx->reader->source->path), link->property,
                           &map);
    }
}

static void read_shine(const gr_fbx *fbx, const gr_fbx_object *object, gr_material *values) {
    const product *roughness = find_product(object, roughnesses);
    gr_fbx_object own = {.properties = object->properties};
    float exponent = (float)gr_fbx_scalar(&own, "Shininess", gr_fbx_scalar(object, "ShininessExponent", 0.0));
    exponent = (float)gr_fbx_scalar(&own, "ShininessExponent", (double)exponent);
    values->metallic = evaluate(object, find_product(object, metals), 0.0f).x;
    if (roughness) {
        float given = evaluate(object, roughness, 1.0f).x;
        values->roughness = is_glossiness(object) ? 1.0f - given : given;
    } else if (fbx->by_blender) {
        values->roughness = gr_blender_roughness(exponent, BLENDER_SMOOTHEST);
        values->metallic = (float)gr_fbx_scalar(object, "ReflectionFactor", 0.0);
    } else if (strcasecmp(gr_fbx_text(gr_fbx_child(object->record, "ShadingModel"), 0), "lambert") != 0) {
        values->roughness = gr_phong_roughness(
            evaluate(object, &(product){"SpecularColor", "SpecularFactor"}, 0.0f), exponent);
    }
}

uint32_t gr_read_fbx_material(const gr_fbx *fbx, gr_fbx_object *object) {
    if (object->made != GR_NONE) {
        return (uint32_t)object->made;
    }
    gr_source_material material = gr_plain_material(fbx->reader, object->name, GR_FBX_DEFAULT_GREY);
    read_shine(fbx, object, &material.values);
    read_maps(fbx, object, &material);
    gr_vec3 clear = evaluate(object, &(product){"TransparentColor", "TransparencyFactor"}, 0.0f);
    float opacity =
        (float)gr_fbx_scalar(object, "Opacity", (double)(1.0f - (clear.x + clear.y + clear.z) / 3.0f));
    gr_set_phong_color(&material, evaluate(object, find_product(object, colors), GR_FBX_DEFAULT_GREY),
                       material.maps[GR_MAP_OPACITY].image.path ? 1.0f : opacity);
    const product *emission = find_product(object, emissions);
    material.values.emission = gr_max3(evaluate(object, emission, 0.0f), gr_splat(0.0f));
    material.emission_strength =
        emission ? gr_max((float)gr_fbx_scalar(object, emission->factor, 1.0), 0.0f) : 1.0f;
    material.values.double_sided = gr_fbx_scalar(object, "3dsMax|main|DoubleSided", 0.0) != 0.0;
    object->made = (int32_t)gr_add_source_material(fbx->reader, &material);
    return (uint32_t)object->made;
}
