#include "compile/texture/texture.h"

#include "compile/texture/blocks.h"

#include <stb_image_resize.h>

enum { CHANNELS = 4, ALPHA_CHANNEL = 3 };

static gr_image new_image(gr_arena *arena, uint32_t width, uint32_t height) {
    return (gr_image){gr_new(arena, gr_rgba, (size_t)width * height), width, height};
}

bool gr_image_has_alpha(gr_image image) {
    for (size_t i = 0; i < gr_pixel_count(image); i++) {
        if (image.pixels[i].a != 255) {
            return true;
        }
    }
    return false;
}

// Colours are averaged as light, weighted by their alpha. Normals are made unit again afterwards.
gr_image gr_resize_image(gr_arena *arena, gr_image image, gr_texture_kind kind, uint32_t width,
                         uint32_t height) {
    gr_image resized = new_image(arena, width, height);
    bool color = kind == GR_TEXTURE_COLOR;
    if (!stbir_resize_uint8_generic((const uint8_t *)image.pixels, (int)image.width, (int)image.height, 0,
                                    (uint8_t *)resized.pixels, (int)width, (int)height, 0, CHANNELS,
                                    color ? ALPHA_CHANNEL : STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP,
                                    width > image.width ? STBIR_FILTER_TRIANGLE : STBIR_FILTER_BOX,
                                    color ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, NULL)) {
        gr_arena_fail(arena);
    }
    for (size_t i = 0; kind == GR_TEXTURE_NORMALS && i < gr_pixel_count(resized); i++) {
        resized.pixels[i] = gr_normal_pixel(gr_normalize(gr_pixel_normal(resized.pixels[i])));
    }
    return resized;
}

static gr_texture_format choose_format(gr_image image, gr_texture_kind kind, bool compress) {
    if (!compress) {
        return GR_TEXTURE_RGBA8;
    }
    if (kind == GR_TEXTURE_NORMALS) {
        return GR_TEXTURE_BC5;
    }
    return kind == GR_TEXTURE_COLOR && gr_image_has_alpha(image) ? GR_TEXTURE_BC3 : GR_TEXTURE_BC1;
}

gr_texture gr_make_texture(gr_arena *arena, const char *name, gr_image image, gr_texture_kind kind,
                           uint32_t max_size, bool compress) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_texture texture = {
        .name = name, .format = choose_format(image, kind, compress), .srgb = kind == GR_TEXTURE_COLOR};
    uint32_t longest = GR_MAX(image.width, image.height);
    if (longest > max_size) {
        image = gr_resize_image(scratch, image, kind, GR_MAX(image.width * max_size / longest, 1u),
                                GR_MAX(image.height * max_size / longest, 1u));
    }
    texture.width = image.width;
    texture.height = image.height;
    for (; (texture.width | texture.height) >> texture.mip_count; texture.mip_count++) {
        texture.size += gr_mipmap_size(texture.format, gr_mipmap_side(texture.width, texture.mip_count),
                                       gr_mipmap_side(texture.height, texture.mip_count));
    }
    uint8_t *data = gr_new(arena, uint8_t, texture.size);
    texture.data = data;
    for (uint32_t level = 0; level < texture.mip_count; level++) {
        if (level) {
            image = gr_resize_image(scratch, image, kind, gr_mipmap_side(image.width, 1),
                                    gr_mipmap_side(image.height, 1));
        }
        gr_encode_mipmap(texture.format, image, data);
        data += gr_mipmap_size(texture.format, image.width, image.height);
    }
    gr_arena_destroy(scratch);
    return texture;
}

gr_image gr_texture_image(gr_arena *arena, const gr_texture *texture) {
    gr_image image = new_image(arena, texture->width, texture->height);
    gr_decode_mipmap(texture->format, texture->data, image.width, image.height, image.pixels);
    return image;
}
