// Assimp's materials as metallic-roughness ones. Their images are noted here, and looked for later.
#include "formats/model/importer.h"

#include "formats/path.h"

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>
#include <stdlib.h>
#include <strings.h>

static const float default_grey = 0.8f;

// A Phong material with a specular colour darker than this has no highlight to keep.
static const float faintest_specular = 0.01f;

typedef struct reader {
    gr_importer *importer;
    const struct aiMaterial *source;
    gr_material *material;
} reader;

// The key is one of Assimp's macros, which stand for three arguments.
static float read_number(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                         float fallback) {
    float value;
    unsigned count = 1;
    bool given = aiGetMaterialFloatArray(source, key, type, index, &value, &count) == aiReturn_SUCCESS;
    return given && gr_finite(value) ? value : fallback;
}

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

static int read_integer(const struct aiMaterial *source, const char *key, unsigned type, unsigned index) {
    int value = 0;
    unsigned count = 1;
    return aiGetMaterialIntegerArray(source, key, type, index, &value, &count) == aiReturn_SUCCESS ? value
                                                                                                   : 0;
}

static const char *read_text(const reader *from, const char *key, unsigned type, unsigned index) {
    struct aiString text;
    bool given = aiGetMaterialString(from->source, key, type, index, &text) == aiReturn_SUCCESS;
    return given ? gr_arena_string(from->importer->scratch, text.data) : "";
}

static const char *file_name(const char *path) {
    const char *backslash = strrchr(path, '\\');
    return gr_path_name(backslash ? backslash + 1 : path);
}

// glTF refers to an embedded image as *N. FBX uses its path, or just its name.
static int32_t find_embedded(const struct aiScene *scene, const char *path) {
    if (*path == '*') {
        unsigned long index = strtoul(path + 1, NULL, 10);
        return index < scene->mNumTextures ? (int32_t)index : GR_NONE;
    }
    int32_t found = GR_NONE;
    for (uint32_t i = 0; i < scene->mNumTextures; i++) {
        const char *name = scene->mTextures[i]->mFilename.data;
        if (!strcmp(name, path) || (found == GR_NONE && !strcasecmp(file_name(name), file_name(path)))) {
            found = (int32_t)i;
        }
    }
    return found;
}

static gr_image_source read_image(const reader *from, enum aiTextureType type) {
    gr_importer *importer = from->importer;
    const struct aiScene *scene = importer->source.scene;
    const char *path = read_text(from, AI_MATKEY_TEXTURE(type, 0));
    if (!*path) {
        return (gr_image_source){0};
    }
    gr_image_source image = {.path = gr_arena_string(importer->arena, path), .model = importer->source.path};
    for (uint32_t i = 0; i < importer->source.libraries.count; i++) {
        gr_push(importer->arena, &image.folders,
                gr_path_folder(importer->arena, importer->source.libraries.items[i]));
    }
    int32_t index = find_embedded(scene, path);
    const struct aiTexture *texture = index == GR_NONE ? NULL : scene->mTextures[index];
    // With no height, the width is the size of an image file.
    if (texture && texture->pcData && texture->mWidth && !texture->mHeight) {
        if (!importer->embedded[index]) {
            importer->embedded[index] = gr_copy(importer->arena, uint8_t, texture->pcData, texture->mWidth);
        }
        image.data = importer->embedded[index];
        image.size = texture->mWidth;
        image.path = texture->mFilename.length ? gr_arena_string(importer->arena, texture->mFilename.data)
                                               : gr_arena_format(importer->arena, "image%d", index);
    }
    return image;
}

// The first of two kinds of texture that the material has, or else the second.
static enum aiTextureType either(const reader *from, enum aiTextureType first, enum aiTextureType second) {
    return aiGetMaterialTextureCount(from->source, first) ? first : second;
}

static void set_texture(const reader *from, gr_texture_slot slot, enum aiTextureType type,
                        gr_texture_recipe recipe) {
    gr_draft *draft = from->importer->draft;
    if (recipe.image.path || recipe.green.path || recipe.blue.path || recipe.alpha.path) {
        int uv_set = read_integer(from->source, AI_MATKEY_UVWSRC(type, 0));
        from->material->uv_sets[slot] = uv_set > 0 && uv_set < GR_MAX_UV_SETS ? (uint8_t)uv_set : 0;
        from->material->textures[slot] = (int32_t)draft->recipes.count;
        gr_push(from->importer->arena, &draft->recipes, recipe);
    }
}

static void set_plain_texture(const reader *from, gr_texture_slot slot, enum aiTextureType type) {
    set_texture(from, slot, type, (gr_texture_recipe){.image = read_image(from, type)});
}

static void read_gltf(const reader *from) {
    const struct aiMaterial *source = from->source;
    gr_material *material = from->material;
    // The older specular-glossiness extension comes through Assimp as a diffuse colour and a gloss.
    float gloss = read_number(source, AI_MATKEY_GLOSSINESS_FACTOR, -1.0f);
    material->base_color = read_color(source, AI_MATKEY_COLOR_DIFFUSE, (gr_vec4){1.0f, 1.0f, 1.0f, 1.0f});
    material->metallic = gloss < 0.0f ? read_number(source, AI_MATKEY_METALLIC_FACTOR, 1.0f) : 0.0f;
    material->roughness = gloss < 0.0f ? read_number(source, AI_MATKEY_ROUGHNESS_FACTOR, 1.0f) : 1.0f - gloss;
    const char *mode = read_text(from, AI_MATKEY_GLTF_ALPHAMODE);
    material->alpha_mode = !strcmp(mode, "MASK")    ? GR_ALPHA_MASK
                           : !strcmp(mode, "BLEND") ? GR_ALPHA_BLEND
                                                    : GR_ALPHA_OPAQUE;
    material->alpha_cutoff = gr_clamp(read_number(source, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5f), 0.0f, 1.0f);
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
    float exponent = gr_max(read_number(source, AI_MATKEY_SHININESS, 0.0f), 0.0f);
    bool shines = gr_largest(gr_v3(specular.x, specular.y, specular.z)) > faintest_specular;
    return shines ? sqrtf(sqrtf(2.0f / (exponent + 2.0f))) : 1.0f;
}

static void read_phong(const reader *from) {
    const struct aiMaterial *source = from->source;
    gr_material *material = from->material;
    gr_vec4 diffuse = read_color(source, AI_MATKEY_COLOR_DIFFUSE, material->base_color);
    material->base_color = read_color(source, AI_MATKEY_BASE_COLOR, diffuse);
    // Exporters disagree on which way transparency runs, and nobody means a surface to be invisible.
    float opacity = read_number(source, AI_MATKEY_OPACITY, 1.0f);
    material->base_color.w = opacity > 0.0f && opacity < 1.0f ? opacity : 1.0f;
    material->alpha_mode = material->base_color.w < 1.0f ? GR_ALPHA_BLEND : GR_ALPHA_OPAQUE;

    enum aiTextureType color = either(from, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE);
    set_texture(from, GR_SLOT_BASE_COLOR, color,
                (gr_texture_recipe){.image = read_image(from, color),
                                    .alpha = read_image(from, aiTextureType_OPACITY),
                                    .replaces_color = true});
    enum aiTextureType normal =
        either(from, aiTextureType_NORMAL_CAMERA, either(from, aiTextureType_NORMALS, aiTextureType_HEIGHT));
    set_texture(from, GR_SLOT_NORMAL, normal,
                (gr_texture_recipe){.image = read_image(from, normal), .may_be_heights = true});
    set_plain_texture(from, GR_SLOT_OCCLUSION, aiTextureType_AMBIENT_OCCLUSION);
    enum aiTextureType glow = either(from, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE);
    set_texture(from, GR_SLOT_EMISSION, glow,
                (gr_texture_recipe){.image = read_image(from, glow), .replaces_color = true});
    set_texture(from, GR_SLOT_METAL_ROUGHNESS,
                either(from, aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_METALNESS),
                (gr_texture_recipe){.green = read_image(from, aiTextureType_DIFFUSE_ROUGHNESS),
                                    .blue = read_image(from, aiTextureType_METALNESS)});

    // Assimp makes up a roughness for a plain FBX material, which has no metalness.
    material->metallic = read_number(source, AI_MATKEY_METALLIC_FACTOR, -1.0f);
    bool stated = from->importer->source.format == GR_FORMAT_OBJ || material->metallic >= 0.0f;
    float roughness = stated ? read_number(source, AI_MATKEY_ROUGHNESS_FACTOR, -1.0f) : -1.0f;
    material->roughness = roughness >= 0.0f ? roughness : phong_roughness(source);
}

static gr_material convert_material(gr_importer *importer, const struct aiMaterial *source) {
    gr_material material = {.name = "",
                            .base_color = {default_grey, default_grey, default_grey, 1.0f},
                            .roughness = 1.0f,
                            .alpha_cutoff = 0.5f};
    for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
        material.textures[slot] = GR_NONE;
    }
    if (!source) {
        return material;
    }
    reader from = {importer, source, &material};
    material.name = gr_import_name(importer->arena, read_text(&from, AI_MATKEY_NAME));
    material.double_sided = read_integer(source, AI_MATKEY_TWOSIDED) & 0xff;
    gr_vec4 emission = read_color(source, AI_MATKEY_COLOR_EMISSIVE, (gr_vec4){0});
    material.emission = gr_v3(emission.x, emission.y, emission.z);
    if (importer->source.format == GR_FORMAT_GLTF) {
        read_gltf(&from);
    } else {
        read_phong(&from);
    }
    material.metallic = gr_clamp(material.metallic, 0.0f, 1.0f);
    material.roughness = gr_clamp(material.roughness, 0.0f, 1.0f);
    return material;
}

uint32_t gr_import_material(gr_importer *importer, uint32_t source_index) {
    const struct aiScene *scene = importer->source.scene;
    uint32_t *number = &importer->material_numbers[GR_MIN(source_index, scene->mNumMaterials)];
    if (!*number) {
        gr_material material = convert_material(
            importer, source_index < scene->mNumMaterials ? scene->mMaterials[source_index] : NULL);
        gr_push(importer->arena, &importer->materials, material);
        *number = importer->materials.count;
    }
    return *number - 1;
}

gr_uv_change gr_import_uv_change(const gr_importer *importer, uint32_t source_index, int uv_set) {
    static const enum aiTextureType types[] = {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE,
                                               aiTextureType_NORMALS,    aiTextureType_METALNESS,
                                               aiTextureType_EMISSIVE,   aiTextureType_LIGHTMAP};
    const struct aiScene *scene = importer->source.scene;
    for (size_t i = 0; source_index < scene->mNumMaterials && i < GR_COUNT(types); i++) {
        const struct aiMaterial *source = scene->mMaterials[source_index];
        if (!aiGetMaterialTextureCount(source, types[i]) ||
            read_integer(source, AI_MATKEY_UVWSRC(types[i], 0)) != uv_set) {
            continue;
        }
        struct aiUVTransform given;
        if (aiGetMaterialUVTransform(source, AI_MATKEY_UVTRANSFORM(types[i], 0), &given) !=
            aiReturn_SUCCESS) {
            break;
        }
        if (given.mRotation != 0.0f) {
            gr_report_warning(importer->diagnostics, gr_in_file(importer->source.path),
                              "a texture's rotation is dropped; apply it to the UVs in the modeller");
        }
        return (gr_uv_change){{given.mScaling.x, given.mScaling.y},
                              {given.mTranslation.x, given.mTranslation.y}};
    }
    return (gr_uv_change){.scale = {1.0f, 1.0f}};
}
