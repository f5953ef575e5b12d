// A glTF's materials, textures and images.
#include "formats/gltf/read/read.h"

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

// An extension that a metallic-roughness material cannot hold shows only if this number is outside this
// range.
static const struct {
    const char *name, *key;
    double fallback, least, most;
} extensions[] = {
    {"KHR_materials_anisotropy", "anisotropyStrength", 0, 0, 0},
    {"KHR_materials_clearcoat", "clearcoatFactor", 0, 0, 0},
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionFactor", 0, 0, 0},
    {"KHR_materials_iridescence", "iridescenceFactor", 0, 0, 0},
    {"KHR_materials_transmission", "transmissionFactor", 0, 0, 0},
    {"KHR_materials_sheen", "sheenColorFactor", 0, 0, 0},
    {"KHR_materials_unlit", "", 1, 0, 0},
    {"KHR_techniques_webgl", "", 1, 0, 0},
    {"KHR_technique_webgl", "", 1, 0, 0}, // its draft, whose shader is named by the material itself
    // Within these, what is not metal reflects from 0 to 8% head on, where ours reflects 4%.
    {"KHR_materials_ior", "ior", 1.5, 1, 1.8},
    {"KHR_materials_specular", "specularColorFactor", 1, 0, 2},
    // These are read, or show only with transmission, or leave the default material as it is.
    {"KHR_materials_emissive_strength", "", 0, 0, 0},
    {"KHR_materials_pbrSpecularGlossiness", "", 0, 0, 0},
    {"KHR_materials_dispersion", "", 0, 0, 0},
    {"KHR_materials_volume", "", 0, 0, 0},
    {"KHR_materials_variants", "", 0, 0, 0},
};

static int32_t find_extension(const char *name) {
    for (size_t i = 0; i < GR_COUNT(extensions); i++) {
        if (!strcmp(name, extensions[i].name)) {
            return (int32_t)i;
        }
    }
    return GR_NONE;
}

bool gr_is_gltf_material_extension(const char *name) { return find_extension(name) != GR_NONE; }

static bool shows(const char *name, const json_t *extension) {
    int32_t kind = find_extension(name);
    if (kind == GR_NONE) {
        return strstr(name, "KHR_materials_") == name;
    }
    const json_t *given = json_object_get(extension, extensions[kind].key);
    double value = given ? json_number_value(given) : extensions[kind].fallback;
    for (size_t i = 0; i < json_array_size(given); i++) {
        value = fmax(value, json_number_value(json_array_get(given, i)));
    }
    return value < extensions[kind].least || value > extensions[kind].most;
}

static void note_loss(const gr_gltf *gltf, gr_source_material *material, gr_warning warning, const char *what,
                      const char *remedy) {
    gr_arena *arena = gltf->reader->arena;
    const char *message =
        gr_arena_format(arena, "the %s of '%s' is left out; %s", what, material->values.name, remedy);
    gr_push(arena, &material->losses,
            (gr_source_loss){warning, gr_in_file(gltf->reader->source->path), message});
}

static gr_source_map read_image(const gr_gltf *gltf, const json_t *index) {
    const json_t *image = gr_gltf_item(gltf, "images", index);
    if (!image) {
        return (gr_source_map){0};
    }
    gr_bytes *bytes = &gltf->images[gr_gltf_index(index)];
    const char *uri = gr_gltf_text(gltf, image, "uri", "");
    if (!bytes->data && !gr_gltf_data_uri(gltf, uri, bytes)) {
        *bytes = gr_gltf_view(gltf, json_object_get(image, "bufferView"));
    }
    const char *name = gr_gltf_text(gltf, image, "name", "");
    name = *name ? name : gr_arena_format(gltf->reader->arena, "image%u", gr_gltf_index(index));
    gr_source_map map = gr_plain_map(gltf->reader, bytes->data ? name : uri);
    map.image.data = bytes->data;
    map.image.size = bytes->size;
    return map;
}

static uint8_t read_wrap(const gr_gltf *gltf, const json_t *sampler, const char *key) {
    uint32_t mode = gr_gltf_size(gltf, sampler, key, 0);
    return mode == CLAMP_TO_EDGE ? GR_WRAP_CLAMP : mode == MIRRORED_REPEAT ? GR_WRAP_MIRROR : GR_WRAP_REPEAT;
}

// It scales, turns and then shifts.
static gr_uv_mapping read_mapping(const gr_gltf *gltf, const json_t *use) {
    const json_t *transform = gr_gltf_extension(use, "KHR_texture_transform");
    double scale[2] = {1.0, 1.0};
    double offset[2] = {0.0, 0.0};
    gr_gltf_numbers(gltf, transform, "scale", scale, 2);
    gr_gltf_numbers(gltf, transform, "offset", offset, 2);
    double angle = fmod(gr_gltf_number(gltf, transform, "rotation", 0.0), 2.0 * M_PI);
    double cosine = gr_cos_double(angle);
    double sine = gr_sin_double(angle);
    return (gr_uv_mapping){
        .set = gr_gltf_size(gltf, transform, "texCoord", gr_gltf_size(gltf, use, "texCoord", 0)),
        .u = gr_narrow((gr_dvec3){cosine * scale[0], sine * scale[1], offset[0]}),
        .v = gr_narrow((gr_dvec3){-sine * scale[0], cosine * scale[1], offset[1]})};
}

static gr_image_source *read_map(const gr_gltf *gltf, const json_t *object, const char *key,
                                 gr_source_material *material, gr_map_role role) {
    const json_t *use = json_object_get(object, key);
    const json_t *texture = gr_gltf_item(gltf, "textures", json_object_get(use, "index"));
    const json_t *image = json_object_get(texture, "source");
    image = image ? image : json_object_get(gr_gltf_extension(texture, "EXT_texture_webp"), "source");
    image = image ? image : json_object_get(gr_gltf_extension(texture, "MSFT_texture_dds"), "source");
    gr_source_map *map = &material->maps[role];
    *map = read_image(gltf, image);
    if (texture && !map->image.path) {
        const char *kind = json_object_iter_key(json_object_iter(json_object_get(texture, "extensions")));
        note_loss(gltf, material, GR_WARNING_MISSING_TEXTURES,
                  kind ? gr_arena_format(gltf->reader->arena, "%s (%s)", key, kind) : key,
                  "export it with a PNG or JPEG image");
    }
    const json_t *sampler = gr_gltf_item(gltf, "samplers", json_object_get(texture, "sampler"));
    map->sampler = (gr_sampler){read_wrap(gltf, sampler, "wrapS"), read_wrap(gltf, sampler, "wrapT"),
                                gr_gltf_size(gltf, sampler, "magFilter", 0) == NEAREST};
    map->mapping = read_mapping(gltf, use);
    return &map->image;
}

// With no `alpha`, it has three numbers.
static gr_vec3 read_color(const gr_gltf *gltf, const json_t *object, const char *key, double fallback,
                          float *alpha) {
    double channels[4] = {fallback, fallback, fallback, 1.0};
    gr_gltf_numbers(gltf, object, key, channels, json_array_size(json_object_get(object, key)) == 4 ? 4 : 3);
    if (alpha) {
        *alpha = gr_clamp((float)channels[3], 0.0f, 1.0f);
    }
    return gr_max3(gr_narrow((gr_dvec3){channels[0], channels[1], channels[2]}), gr_splat(0.0f));
}

static gr_metal_roughness read_metal_roughness(const gr_gltf *gltf, const json_t *given,
                                               gr_source_material *material, float *alpha) {
    read_map(gltf, given, "baseColorTexture", material, GR_MAP_COLOR);
    read_map(gltf, given, "metallicRoughnessTexture", material, GR_MAP_METAL_ROUGHNESS);
    return (gr_metal_roughness){gr_color_in_range(read_color(gltf, given, "baseColorFactor", 1.0, alpha)),
                                (float)gr_gltf_number(gltf, given, "metallicFactor", 1.0),
                                (float)gr_gltf_number(gltf, given, "roughnessFactor", 1.0)};
}

static gr_metal_roughness read_specular_gloss(const gr_gltf *gltf, const json_t *given,
                                              gr_source_material *material, float *alpha) {
    gr_specular_gloss factors = {
        gr_color_in_range(read_color(gltf, given, "diffuseFactor", 1.0, alpha)),
        gr_color_in_range(read_color(gltf, given, "specularFactor", 1.0, NULL)),
        gr_clamp((float)gr_gltf_number(gltf, given, "glossinessFactor", 1.0), 0.0f, 1.0f)};
    bool colored = read_map(gltf, given, "diffuseTexture", material, GR_MAP_COLOR)->path;
    bool varies = read_map(gltf, given, "specularGlossinessTexture", material, GR_MAP_SPECULAR_GLOSS)->path;
    if (varies || (colored && !gr_is_dielectric(factors.specular))) {
        material->specular_gloss = gr_copy(gltf->reader->arena, gr_specular_gloss, &factors, 1);
    }
    return gr_from_specular_gloss(factors);
}

static gr_source_material convert(const gr_gltf *gltf, const json_t *given) {
    gr_source_material material =
        gr_plain_material(gltf->reader, gr_gltf_text(gltf, given, "name", ""), 1.0f);
    material.maps_replace_colors = material.may_be_heights = false;
    gr_material *values = &material.values;
    const json_t *older = gr_gltf_extension(given, "KHR_materials_pbrSpecularGlossiness");
    float alpha;
    gr_metal_roughness base =
        older ? read_specular_gloss(gltf, older, &material, &alpha)
              : read_metal_roughness(gltf, json_object_get(given, "pbrMetallicRoughness"), &material, &alpha);
    values->base_color = (gr_vec4){base.base_color.x, base.base_color.y, base.base_color.z, alpha};
    values->metallic = base.metallic;
    values->roughness = base.roughness;
    double strength = gr_gltf_number(gltf, gr_gltf_extension(given, "KHR_materials_emissive_strength"),
                                     "emissiveStrength", 1.0);
    values->emission =
        gr_scale(read_color(gltf, given, "emissiveFactor", 0.0, NULL), (float)fmax(strength, 0.0));
    const char *mode = gr_gltf_text(gltf, given, "alphaMode", "");
    values->alpha_mode = !strcmp(mode, "MASK")    ? GR_ALPHA_MASK
                         : !strcmp(mode, "BLEND") ? GR_ALPHA_BLEND
                                                  : GR_ALPHA_OPAQUE;
    values->alpha_cutoff = gr_clamp((float)gr_gltf_number(gltf, given, "alphaCutoff", 0.5), 0.0f, 1.0f);
    values->double_sided = json_is_true(json_object_get(given, "doubleSided"));

    read_map(gltf, given, "emissiveTexture", &material, GR_MAP_EMISSION);
    gr_image_source *normals = read_map(gltf, given, "normalTexture", &material, GR_MAP_NORMAL);
    normals->gain = (float)gr_gltf_number(gltf, json_object_get(given, "normalTexture"), "scale", 1.0);
    gr_image_source *occlusion = read_map(gltf, given, "occlusionTexture", &material, GR_MAP_OCCLUSION);
    occlusion->gain =
        (float)gr_gltf_number(gltf, json_object_get(given, "occlusionTexture"), "strength", 1.0);
    occlusion->bias = 1.0f - occlusion->gain;

    if (json_object_get(given, "technique")) {
        note_loss(gltf, &material, GR_WARNING_SHADING, "WebGL shader",
                  "export it as plain metallic-roughness");
    }
    json_t *all = json_object_get(given, "extensions");
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
        if (shows(json_object_iter_key(at), json_object_iter_value(at))) {
            note_loss(gltf, &material, GR_WARNING_SHADING, json_object_iter_key(at),
                      "export it as plain metallic-roughness");
        }
    }
    return material;
}

uint32_t gr_read_gltf_material(const gr_gltf *gltf, const json_t *index) {
    const json_t *given = gr_gltf_item(gltf, "materials", index);
    if (!given) {
        // glTF's own default is bare metal, which no artist means.
        return gr_default_material(gltf->reader, "", 1.0f);
    }
    uint32_t *number = &gltf->materials[gr_gltf_index(index)];
    if (!*number) {
        gr_source_material material = convert(gltf, given);
        *number = gr_add_source_material(gltf->reader, &material) + 1;
    }
    return *number - 1;
}
