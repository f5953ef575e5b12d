// A texture's transform is baked into the UVs, so that no renderer needs to know of it. Where two textures
// move one set of UVs differently, the second gets a set of its own.
#include "formats/import/texture.h"

#include "compile/path.h"

#include <assimp/GltfMaterial.h>
#include <stdlib.h>
#include <strings.h>

enum { GLTF_NEAREST = 9728 };

// How one image lies on the surface.
typedef struct mapping {
    gr_uv_change change;
    gr_sampler sampler;
    const char *dropped; // what else the source says of it, or NULL
} mapping;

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

// What an MTL statement said, or NULL. The tidy library gives its number in place of a path.
static const gr_obj_map *find_obj_map(const gr_material_reader *from, enum aiTextureType type) {
    const gr_obj_maps *maps = &from->importer->source.maps;
    const char *number = gr_material_text(from, AI_MATKEY_TEXTURE(type, 0));
    unsigned long index = strtoul(number, NULL, 10);
    return *number && index < maps->count ? &maps->items[index] : NULL;
}

static const char *read_path(const gr_material_reader *from, enum aiTextureType type, unsigned layer) {
    const gr_obj_map *map = layer ? NULL : find_obj_map(from, type);
    return map ? map->path : gr_material_text(from, AI_MATKEY_TEXTURE(type, layer));
}

static gr_image_source read_image(const gr_material_reader *from, enum aiTextureType type) {
    gr_importer *importer = from->importer;
    const struct aiScene *scene = importer->source.scene;
    const char *path = read_path(from, type, 0);
    if (type == aiTextureType_NONE || !*path) {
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
    image.name =
        gr_import_name(importer->arena, gr_path_name(gr_path_join(importer->scratch, ".", image.path)));
    return image;
}

static uint8_t read_wrap(const struct aiMaterial *source, const char *key, unsigned type, unsigned index) {
    int mode = gr_material_integer(source, key, type, index);
    return mode == aiTextureMapMode_Wrap     ? GR_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? GR_WRAP_MIRROR
                                             : GR_WRAP_CLAMP;
}

// glTF scales, turns and then shifts, with V down the image. Assimp hands that on as a turn about the
// image's middle, with V up; the first step is to undo what it did to the offset.
static void follow_gltf_transform(const struct aiUVTransform *given, gr_uv_change *change) {
    float cosine = gr_cos(-given->mRotation);
    float sine = gr_sin(-given->mRotation);
    gr_vec2 scale = {given->mScaling.x, given->mScaling.y};
    gr_vec2 offset = {given->mTranslation.x - 0.5f * scale.x * (1.0f - cosine + sine),
                      1.0f - scale.y - given->mTranslation.y + 0.5f * scale.y * (sine + cosine - 1.0f)};
    change->u = gr_v3(cosine * scale.x, -sine * scale.y, offset.x + sine * scale.y);
    change->v = gr_v3(sine * scale.x, cosine * scale.y, 1.0f - offset.y - cosine * scale.y);
}

static void scale_and_shift(gr_vec2 scale, gr_vec2 offset, gr_uv_change *change) {
    change->u = gr_v3(scale.x, 0.0f, offset.x);
    change->v = gr_v3(0.0f, scale.y, offset.y);
}

static mapping read_mapping(const gr_material_reader *from, enum aiTextureType type) {
    const struct aiMaterial *source = from->source;
    mapping found = {.change = gr_no_uv_change(0)};
    const gr_obj_map *map = find_obj_map(from, type);
    if (map) {
        scale_and_shift(map->scale, map->offset, &found.change);
        found.sampler.wrap_u = found.sampler.wrap_v = map->clamps ? GR_WRAP_CLAMP : GR_WRAP_REPEAT;
        found.dropped =
            map->dropped ? gr_arena_format(from->importer->scratch, "option %s", map->dropped) : NULL;
        return found;
    }
    found.sampler.wrap_u = read_wrap(source, AI_MATKEY_MAPPINGMODE_U(type, 0));
    found.sampler.wrap_v = read_wrap(source, AI_MATKEY_MAPPINGMODE_V(type, 0));
    found.sampler.nearest =
        gr_material_integer(source, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0)) == GLTF_NEAREST;
    int uv_set = gr_material_integer(source, AI_MATKEY_UVWSRC(type, 0));
    found.change.source = uv_set > 0 && uv_set < GR_MAX_UV_SETS ? (uint32_t)uv_set : 0;
    struct aiUVTransform given = {.mScaling = {1.0f, 1.0f}};
    aiGetMaterialUVTransform(source, AI_MATKEY_UVTRANSFORM(type, 0), &given);
    scale_and_shift(gr_v2(given.mScaling.x, given.mScaling.y),
                    gr_v2(given.mTranslation.x, given.mTranslation.y), &found.change);
    if (given.mRotation != 0.0f && from->importer->source.format == GR_FORMAT_GLTF) {
        follow_gltf_transform(&given, &found.change);
    } else if (given.mRotation != 0.0f) {
        found.dropped = "rotation";
    }
    if (uv_set >= GR_MAX_UV_SETS) {
        found.dropped = "UV set, which is past the fourth,";
    } else if (gr_material_number(source, AI_MATKEY_GLTF_TEXTURE_SCALE(type, 0), 1.0f) != 1.0f ||
               gr_material_number(source, AI_MATKEY_GLTF_TEXTURE_STRENGTH(type, 0), 1.0f) != 1.0f) {
        found.dropped = "strength";
    } else if (aiGetMaterialTextureCount(source, type) > 1 &&
               strcmp(read_path(from, type, 0), read_path(from, type, 1)) != 0) {
        found.dropped = "second layer";
    }
    return found;
}

static bool same_change(gr_uv_change a, gr_uv_change b) {
    return a.source == b.source && gr_distance(a.u, b.u) == 0.0f && gr_distance(a.v, b.v) == 0.0f;
}

// Whether any mesh of the material has this set of UVs in the source.
static bool source_has_set(const gr_material_reader *from, uint32_t set) {
    const struct aiScene *scene = from->importer->source.scene;
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        if (mesh->mTextureCoords[set] && mesh->mMaterialIndex < scene->mNumMaterials &&
            scene->mMaterials[mesh->mMaterialIndex] == from->source) {
            return true;
        }
    }
    return false;
}

// The set that holds the UVs with this change, or GR_NONE if all are taken.
static int32_t claim_uv_set(const gr_material_reader *from, gr_uv_change change) {
    gr_uv_plan *plan = from->uv_plan;
    for (int32_t set = 0; set < GR_MAX_UV_SETS; set++) {
        if (plan->claimed[set] && same_change(plan->changes[set], change)) {
            return set;
        }
    }
    uint32_t set = change.source;
    if (plan->claimed[set]) {
        for (set = 1; set < GR_MAX_UV_SETS && (plan->claimed[set] || source_has_set(from, set));) {
            set++;
        }
    }
    if (set == GR_MAX_UV_SETS) {
        return GR_NONE;
    }
    plan->claimed[set] = true;
    plan->changes[set] = change;
    return (int32_t)set;
}

static void note_loss(const gr_material_reader *from, gr_texture_recipe *recipe, const char *path,
                      const char *what) {
    gr_arena *arena = from->importer->arena;
    gr_push(arena, &recipe->losses,
            gr_arena_format(
                arena, "the texture '%s' of '%s' has its %s dropped; bake that into the image or the UVs",
                file_name(path), from->material->name, what));
}

void gr_import_texture(const gr_material_reader *from, gr_texture_slot slot, gr_texture_kinds kinds) {
    gr_texture_recipe recipe = {.replaces_color = kinds.replaces_color,
                                .may_be_heights = kinds.may_be_heights,
                                .model = from->importer->source.path};
    const enum aiTextureType types[] = {kinds.image, kinds.green, kinds.blue, kinds.alpha};
    gr_image_source *images[] = {&recipe.image, &recipe.green, &recipe.blue, &recipe.alpha};
    const char *first_path = NULL;
    mapping first = {0};
    for (size_t i = 0; i < GR_COUNT(types); i++) {
        *images[i] = read_image(from, types[i]);
        if (!images[i]->path) {
            continue;
        }
        mapping own = read_mapping(from, types[i]);
        if (!first_path) {
            first_path = images[i]->path;
            first = own;
        } else if (!same_change(own.change, first.change)) {
            own.dropped = "own scale, offset or UV set"; // as it becomes a channel of the first image
        }
        if (own.dropped) {
            note_loss(from, &recipe, images[i]->path, own.dropped);
        }
    }
    if (!first_path) {
        return;
    }
    int32_t uv_set = claim_uv_set(from, first.change);
    if (uv_set == GR_NONE) {
        note_loss(from, &recipe, first_path, "own scale and offset, for which no UV set is left,");
    }
    from->material->uv_sets[slot] = (uint8_t)(uv_set == GR_NONE ? first.change.source : (uint32_t)uv_set);
    from->material->samplers[slot] = first.sampler;
    from->material->textures[slot] = (int32_t)from->importer->draft->recipes.count;
    gr_push(from->importer->arena, &from->importer->draft->recipes, recipe);
}

void gr_report_unused_maps(const gr_material_reader *from) {
    static const struct {
        enum aiTextureType type;
        const char *name, *remedy;
    } kinds[] = {{aiTextureType_SPECULAR, "specular", "a metal_roughness_texture"},
                 {aiTextureType_SHININESS, "shininess", "a metal_roughness_texture"},
                 {aiTextureType_REFLECTION, "reflection", "a metal_roughness_texture"},
                 {aiTextureType_DISPLACEMENT, "displacement", "a normal_texture"}};
    for (size_t i = 0; i < GR_COUNT(kinds); i++) {
        const char *path = read_image(from, kinds[i].type).path;
        if (path) {
            gr_report_warning(from->importer->diagnostics, gr_in_file(from->importer->source.path),
                              "the %s map '%s' is left out; remove it, and give %s in its place",
                              kinds[i].name, file_name(path), kinds[i].remedy);
        }
    }
}
