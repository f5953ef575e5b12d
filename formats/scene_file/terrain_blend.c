// A terrain's further textures, and the map that blends them.
#include "compile/texture/texture.h"
#include "formats/scene_file/builder.h"

typedef struct tiled_texture {
    int32_t texture;
    float tile;
} tiled_texture;

static const gr_key texture_keys[] = {
    GR_KEY(tiled_texture, "texture", texture, gr_read_scene_texture, .required = true),
    GR_KEY(tiled_texture, "tile", tile, gr_read_float, .min = 1e-3, .max = 1e6),
    {0},
};

// A path will do for the map, and null leaves its channel unused.
static void read_texture(gr_reader *reader, const gr_yaml *node, tiled_texture *read) {
    if (node->kind == GR_YAML_MAP) {
        gr_read_keys(reader, node, texture_keys, "a terrain's texture", read);
    } else if (!gr_yaml_is_null(node)) {
        gr_read_scene_texture(reader, node, &texture_keys[0], &read->texture);
    }
}

// An image with no alpha reads as opaque, and the fourth texture would then show everywhere.
static void check_alpha(gr_reader *reader, const gr_terrain_blend *blend, gr_location fourth) {
    const gr_scene_builder *builder = reader->context;
    if (blend->map == GR_NONE || blend->textures[GR_MAX_TERRAIN_TEXTURES - 1] == GR_NONE) {
        return;
    }
    gr_arena *scratch = gr_arena_scratch(reader->arena);
    if (!gr_image_has_alpha(gr_texture_image(scratch, &builder->textures.items[blend->map]))) {
        gr_report_error(reader->diagnostics, fourth,
                        "the blend image has no alpha to weigh a fourth texture; give it one, or make this "
                        "the terrain's texture");
    }
    gr_arena_destroy(scratch);
}

gr_terrain_blend *gr_read_terrain_blend(gr_reader *reader, const gr_yaml *map, const gr_yaml *textures,
                                        float tile) {
    map = map && !gr_yaml_is_null(map) ? map : NULL;
    textures = textures && !gr_yaml_is_null(textures) ? textures : NULL;
    if (!map != !textures) {
        gr_report_error(
            reader->diagnostics, (map ? map : textures)->location, "%s",
            map ? "blend has nothing to weigh; list textures for its red, green, blue and alpha"
                : "these textures need an image that weighs them; add blend, or give one as texture");
    }
    if (!map || !textures || !gr_expect_kind(reader, textures, GR_YAML_LIST, "textures")) {
        return NULL;
    }
    if (textures->count > GR_MAX_TERRAIN_TEXTURES) {
        gr_report_error(
            reader->diagnostics, textures->items[GR_MAX_TERRAIN_TEXTURES]->location,
            "this is past the limit of %d blended textures, one for each channel; give one as texture",
            GR_MAX_TERRAIN_TEXTURES);
        return NULL;
    }
    gr_terrain_blend *blend = gr_new(reader->arena, gr_terrain_blend, 1);
    blend->map = GR_NONE;
    gr_read_weight_texture(reader, map, &(gr_key){.name = "blend"}, &blend->map);
    for (uint32_t i = 0; i < GR_MAX_TERRAIN_TEXTURES; i++) {
        tiled_texture read = {GR_NONE, tile};
        if (i < textures->count) {
            read_texture(reader, textures->items[i], &read);
        }
        blend->textures[i] = read.texture;
        blend->tiles[i] = read.tile;
    }
    if (textures->count == GR_MAX_TERRAIN_TEXTURES) {
        check_alpha(reader, blend, textures->items[GR_MAX_TERRAIN_TEXTURES - 1]->location);
    }
    return blend;
}
