// Assimp's materials as metallic-roughness ones. Their images are noted here, and looked for later.
#include "formats/import/texture.h"

#include <assimp/GltfMaterial.h>

static const float DEFAULT_GREY = 0.8f;

// A Phong material with a specular colour darker than this has no highlight to keep.
static const float FAINTEST_SPECULAR = 0.01f;

static gr_vec4 read_color(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                          gr_vec4 fallback) {
    struct aiColor4D c;
    if (aiGetMaterialColor(source, key, type, index, &c) != aiReturn_SUCCESS ||
        !gr_finite(c.r + c.g + c.b + c.a)) {
        return fallback;
    }
    return (gr_vec4){gr_clamp(c.r, 0.0f, 1.0f), gr_clamp(c.g, 0.0f, 1.0f), gr_clamp(c.b, 0.0f, 1.0f),
                     gr_clamp(c.a, 0.0f, 1.0f)};
}

// The first of two kinds of texture that the material has, or else the second.
static enum aiTextureType either(const gr_material_reader *from, enum aiTextureType first,
                                 enum aiTextureType second) {
    return aiGetMaterialTextureCount(from->source, first) ? first : second;
}

static void set_plain_texture(const gr_material_reader *from, gr_texture_slot slot, enum aiTextureType type) {
    gr_import_texture(from, slot, (gr_texture_kinds){.image = type});
}

static void read_gltf(const gr_material_reader *from) {
    const struct aiMaterial *source = from->source;
    gr_material *material = from->material;
    // The older specular-glossiness extension comes through Assimp as a diffuse colour and a gloss.
    float gloss = gr_material_number(source, AI_MATKEY_GLOSSINESS_FACTOR, -1.0f);
    material->base_color = read_color(source, AI_MATKEY_COLOR_DIFFUSE, (gr_vec4){1.0f, 1.0f, 1.0f, 1.0f});
    material->metallic = gloss < 0.0f ? gr_material_number(source, AI_MATKEY_METALLIC_FACTOR, 1.0f) : 0.0f;
    material->roughness =
        gloss < 0.0f ? gr_material_number(source, AI_MATKEY_ROUGHNESS_FACTOR, 1.0f) : 1.0f - gloss;
    const char *mode = gr_material_text(from, AI_MATKEY_GLTF_ALPHAMODE);
    material->alpha_mode = !strcmp(mode, "MASK")    ? GR_ALPHA_MASK
                           : !strcmp(mode, "BLEND") ? GR_ALPHA_BLEND
                                                    : GR_ALPHA_OPAQUE;
    material->alpha_cutoff =
        gr_clamp(gr_material_number(source, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5f), 0.0f, 1.0f);
    // glTF's default for a mesh with no material is bare metal, which no artist means.
    if (source == from->importer->source.scene->mMaterials[from->importer->source.scene->mNumMaterials - 1] &&
        !*material->name) {
        material->metallic = 0.0f;
    }
    set_plain_texture(from, GR_SLOT_BASE_COLOR, aiTextureType_DIFFUSE);
    set_plain_texture(from, GR_SLOT_NORMAL, aiTextureType_NORMALS);
    set_plain_texture(from, GR_SLOT_METAL_ROUGHNESS, aiTextureType_METALNESS);
    set_plain_texture(from, GR_SLOT_OCCLUSION, aiTextureType_LIGHTMAP);
    set_plain_texture(from, GR_SLOT_EMISSION, aiTextureType_EMISSIVE);
}

// A Blinn-Phong lobe of exponent n is as wide as a microfacet one of alpha = sqrt(2 / (n + 2)) (Walter and
// others, 2007), and alpha is the square of roughness.
static float phong_roughness(const struct aiMaterial *source) {
    gr_vec4 specular = read_color(source, AI_MATKEY_COLOR_SPECULAR, (gr_vec4){0});
    float exponent = gr_max(gr_material_number(source, AI_MATKEY_SHININESS, 0.0f), 0.0f);
    bool shines = gr_largest(gr_v3(specular.x, specular.y, specular.z)) > FAINTEST_SPECULAR;
    return shines ? sqrtf(sqrtf(2.0f / (exponent + 2.0f))) : 1.0f;
}

static void read_phong(const gr_material_reader *from) {
    const struct aiMaterial *source = from->source;
    gr_material *material = from->material;
    gr_vec4 diffuse = read_color(source, AI_MATKEY_COLOR_DIFFUSE, material->base_color);
    material->base_color = read_color(source, AI_MATKEY_BASE_COLOR, diffuse);
    // Exporters disagree on which way transparency runs, and nobody means a surface to be invisible.
    float opacity = gr_material_number(source, AI_MATKEY_OPACITY, 1.0f);
    material->base_color.w = opacity > 0.0f && opacity < 1.0f ? opacity : 1.0f;
    material->alpha_mode = material->base_color.w < 1.0f ? GR_ALPHA_BLEND : GR_ALPHA_OPAQUE;

    enum aiTextureType color = either(from, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE);
    gr_import_texture(
        from, GR_SLOT_BASE_COLOR,
        (gr_texture_kinds){.image = color, .alpha = aiTextureType_OPACITY, .replaces_color = true});
    enum aiTextureType normal =
        either(from, aiTextureType_NORMAL_CAMERA, either(from, aiTextureType_NORMALS, aiTextureType_HEIGHT));
    gr_import_texture(from, GR_SLOT_NORMAL, (gr_texture_kinds){.image = normal, .may_be_heights = true});
    set_plain_texture(from, GR_SLOT_OCCLUSION, aiTextureType_AMBIENT_OCCLUSION);
    enum aiTextureType glow = either(from, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE);
    gr_import_texture(from, GR_SLOT_EMISSION, (gr_texture_kinds){.image = glow, .replaces_color = true});
    gr_import_texture(
        from, GR_SLOT_METAL_ROUGHNESS,
        (gr_texture_kinds){.green = aiTextureType_DIFFUSE_ROUGHNESS, .blue = aiTextureType_METALNESS});

    // Assimp makes up a roughness for a plain FBX material, which has no metalness.
    material->metallic = gr_material_number(source, AI_MATKEY_METALLIC_FACTOR, -1.0f);
    bool stated = from->importer->source.format == GR_FORMAT_OBJ || material->metallic >= 0.0f;
    float roughness = stated ? gr_material_number(source, AI_MATKEY_ROUGHNESS_FACTOR, -1.0f) : -1.0f;
    material->roughness = roughness >= 0.0f ? roughness : phong_roughness(source);
}

static gr_material convert_material(gr_importer *importer, const struct aiMaterial *source,
                                    gr_uv_plan *uv_plan) {
    gr_material material = {.name = "",
                            .base_color = {DEFAULT_GREY, DEFAULT_GREY, DEFAULT_GREY, 1.0f},
                            .roughness = 1.0f,
                            .alpha_cutoff = 0.5f};
    for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
        material.textures[slot] = GR_NONE;
    }
    if (!source) {
        return material;
    }
    gr_material_reader from = {importer, source, &material, uv_plan};
    material.name = gr_import_name(importer->arena, gr_material_text(&from, AI_MATKEY_NAME));
    material.double_sided = gr_material_integer(source, AI_MATKEY_TWOSIDED) & 0xff;
    gr_vec4 emission = read_color(source, AI_MATKEY_COLOR_EMISSIVE, (gr_vec4){0});
    material.emission = gr_v3(emission.x, emission.y, emission.z);
    if (importer->source.format == GR_FORMAT_GLTF) {
        read_gltf(&from);
    } else {
        read_phong(&from);
    }
    gr_report_unused_maps(&from);
    material.metallic = gr_clamp(material.metallic, 0.0f, 1.0f);
    material.roughness = gr_clamp(material.roughness, 0.0f, 1.0f);
    return material;
}

const gr_imported_material *gr_import_material(gr_importer *importer, uint32_t source_index) {
    const struct aiScene *scene = importer->source.scene;
    gr_imported_material *known = &importer->known_materials[GR_MIN(source_index, scene->mNumMaterials)];
    if (!known->converted) {
        const struct aiMaterial *source =
            source_index < scene->mNumMaterials ? scene->mMaterials[source_index] : NULL;
        *known = (gr_imported_material){.converted = true, .index = importer->materials.count};
        gr_material material = convert_material(importer, source, &known->uv_plan);
        gr_push(importer->arena, &importer->materials, material);
    }
    return known;
}
