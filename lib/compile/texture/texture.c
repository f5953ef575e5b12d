// Chooses a texture's format and size, and encodes it unless the host has kept it.
#include "compile/texture/texture.h"

#include "compile/texture/astc.h"
#include "compile/texture/blocks.h"

// A smaller image is encoded sooner than it is looked up.
enum { WORTH_KEEPING = 64 * 64 };

// Up to this many pixels, an image may be a palette or a sprite, whose pixels must stay where they are.
enum { LARGEST_SPRITE = 128 * 128 };

static bool keeps_alpha(gr_image image, const gr_texture_order *order) {
    return order->kind == GR_TEXTURE_COLOR && gr_image_has_alpha(image);
}

static gr_texture_format bc_format(gr_image image, const gr_texture_order *order) {
    return order->kind == GR_TEXTURE_NORMALS ? GR_TEXTURE_BC5
           : keeps_alpha(image, order)       ? GR_TEXTURE_BC3
                                             : GR_TEXTURE_BC1;
}

// Alpha takes smaller blocks than colour alone does, and normals smaller still, as they take more of BC.
static gr_texture_format astc_format(gr_image image, const gr_texture_order *order) {
    static const gr_texture_format coarsest_first[] = {GR_TEXTURE_ASTC_8X8, GR_TEXTURE_ASTC_6X6,
                                                       GR_TEXTURE_ASTC_5X5, GR_TEXTURE_ASTC_4X4};
    size_t index = order->quality < 40 ? 0 : order->quality < 85 ? 1 : order->quality < 95 ? 2 : 3;
    index += order->kind == GR_TEXTURE_NORMALS ? 2 : keeps_alpha(image, order);
    return coarsest_first[GR_MIN(index, GR_COUNT(coarsest_first) - 1)];
}

static uint32_t in_whole_blocks(uint32_t side, uint32_t max_size) {
    return GR_MIN(side + GR_BC_SIDE - 1, max_size) / GR_BC_SIDE * GR_BC_SIDE;
}

// Direct3D and WebGPU take BC only in whole blocks. So an image of another size is stretched by a pixel or
// three, or if that would spoil it, left uncompressed. ASTC does the same, so that twins are alike.
static gr_texture plan_texture(gr_image image, const gr_texture_order *order, bool astc) {
    uint32_t longest = GR_MAX(GR_MAX(image.width, image.height), order->max_size);
    gr_texture texture = {.name = order->name,
                          .format = GR_TEXTURE_RGBA8,
                          .srgb = order->kind == GR_TEXTURE_COLOR,
                          .width = GR_MAX(image.width * order->max_size / longest, 1u),
                          .height = GR_MAX(image.height * order->max_size / longest, 1u)};
    bool may_stretch =
        longest > order->max_size || (!order->nearest && gr_pixel_count(image) > LARGEST_SPRITE);
    if (order->compress && (may_stretch || (texture.width | texture.height) % GR_BC_SIDE == 0)) {
        texture.format = astc ? astc_format(image, order) : bc_format(image, order);
        texture.width = in_whole_blocks(texture.width, order->max_size);
        texture.height = in_whole_blocks(texture.height, order->max_size);
    }
    for (; (texture.width | texture.height) >> texture.mip_count; texture.mip_count++) {
        texture.size += gr_mipmap_size(texture.format, gr_mipmap_side(texture.width, texture.mip_count),
                                       gr_mipmap_side(texture.height, texture.mip_count));
    }
    return texture;
}

static void destroy_coder(void *coder) { gr_astc_destroy(coder); }

static gr_astc_coder *astc_coder_for(gr_arena *arena, const gr_texture *texture, bool decodes_only) {
    gr_astc_coder *coder =
        gr_astc_create(gr_facts_of_format(texture->format).block_side, texture->srgb, decodes_only);
    if (!coder) {
        gr_arena_fail(arena);
    }
    gr_arena_defer(arena, destroy_coder, coder);
    return coder;
}

static void encode(gr_arena *arena, gr_image image, const gr_texture *texture, const gr_texture_order *order,
                   uint8_t *data) {
    const gr_image *mipmaps = gr_make_mipmaps(arena, image, texture, order);
    if (gr_is_bc(texture->format)) {
        gr_encode_blocks(arena, texture, mipmaps, (uint32_t)order->quality, order->cutoff > 0.0f, data);
        return;
    }
    gr_astc_coder *coder = gr_is_astc(texture->format) ? astc_coder_for(arena, texture, false) : NULL;
    for (const gr_image *mipmap = mipmaps; mipmap < mipmaps + texture->mip_count; mipmap++) {
        size_t size = gr_mipmap_size(texture->format, mipmap->width, mipmap->height);
        if (!coder) {
            memcpy(data, mipmap->pixels, size);
        } else if (!gr_astc_encode(coder, mipmap->pixels, mipmap->width, mipmap->height, data, size)) {
            gr_arena_fail(arena);
        }
        data += size;
    }
}

// Of all that the texture's data follows from.
static gr_digest key_of(gr_arena *arena, gr_image image, const gr_texture *texture,
                        const gr_texture_order *order) {
    gr_digest pixels = gr_digest_of(image.pixels, gr_pixel_count(image) * sizeof *image.pixels);
    const char *rest =
        gr_arena_format(arena, "%u %u %d %u %u %d %d %a", image.width, image.height, texture->format,
                        texture->width, texture->height, order->kind, order->quality, (double)order->cutoff);
    const gr_digest both[] = {pixels, gr_digest_of(rest, strlen(rest))};
    return gr_digest_of(both, sizeof both);
}

static gr_texture make_one(gr_arena *arena, const gr_build_host *host, gr_image image,
                           const gr_texture_order *order, bool astc) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_texture texture = plan_texture(image, order, astc);
    gr_bytes data = {gr_new(arena, uint8_t, texture.size), texture.size};
    texture.data = data.data;
    bool keeps = host->recall && texture.format != GR_TEXTURE_RGBA8 && gr_pixel_count(image) >= WORTH_KEEPING;
    gr_digest key = keeps ? key_of(scratch, image, &texture, order) : (gr_digest){0};
    if (!keeps || !host->recall(host->user, key, data)) {
        encode(scratch, image, &texture, order, data.data);
        if (keeps) {
            host->keep(host->user, key, data);
        }
    }
    gr_arena_destroy(scratch);
    return texture;
}

gr_texture gr_make_texture(gr_arena *arena, const gr_files *files, gr_image image,
                           const gr_texture_order *order) {
    gr_texture_targets targets = gr_targets_of(files);
    assert(gr_wants_textures(files));
    gr_texture_order full = *order;
    full.quality = order->quality == GR_NONE ? (int32_t)targets.quality : order->quality;
    full.cutoff =
        order->cutoff > 0.0f && order->cutoff <= 1.0f && keeps_alpha(image, order) ? order->cutoff : 0.0f;
    gr_texture texture = make_one(arena, &files->host, image, &full, !targets.bc);
    if (targets.astc && gr_is_bc(texture.format)) {
        gr_texture twin = make_one(arena, &files->host, image, &full, true);
        texture.twin = gr_copy(arena, gr_texture, &twin, 1);
    }
    return texture;
}

static gr_rgba *decode(gr_arena *arena, const gr_texture *texture, uint32_t mip_count, size_t *size) {
    *size = 0;
    for (uint32_t level = 0; level < mip_count; level++) {
        *size += gr_mipmap_size(GR_TEXTURE_RGBA8, gr_mipmap_side(texture->width, level),
                                gr_mipmap_side(texture->height, level));
    }
    gr_rgba *all = gr_new(arena, gr_rgba, *size / sizeof *all);
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_astc_coder *coder = gr_is_astc(texture->format) ? astc_coder_for(scratch, texture, true) : NULL;
    const uint8_t *data = texture->data;
    gr_rgba *pixels = all;
    for (uint32_t level = 0; level < mip_count; level++) {
        uint32_t width = gr_mipmap_side(texture->width, level);
        uint32_t height = gr_mipmap_side(texture->height, level);
        size_t stored = gr_mipmap_size(texture->format, width, height);
        if (!coder) {
            gr_decode_mipmap(texture->format, data, width, height, pixels);
        } else if (!gr_astc_decode(coder, data, stored, width, height, pixels)) {
            gr_arena_fail(arena);
        }
        data += stored;
        pixels += (size_t)width * height;
    }
    gr_arena_destroy(scratch);
    return all;
}

gr_texture gr_expand_texture(gr_arena *arena, const gr_texture *texture) {
    gr_texture plain = *texture;
    plain.format = GR_TEXTURE_RGBA8;
    plain.data = (const uint8_t *)decode(arena, texture, texture->mip_count, &plain.size);
    return plain;
}

gr_image gr_texture_image(gr_arena *arena, const gr_texture *texture) {
    return (gr_image){decode(arena, texture, 1, &(size_t){0}), texture->width, texture->height};
}
