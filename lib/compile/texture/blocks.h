// One mipmap's pixels in a texture's format, and back.
#pragma once

#include "asset/mipmaps.h"
#include "compile/texture/texture.h"

void gr_encode_mipmap(gr_texture_format format, gr_image image, uint8_t *data);

// Fills in the pixels of an image whose size is set.
void gr_decode_mipmap(gr_texture_format format, const uint8_t *data, gr_image image);

static inline gr_vec3 gr_pixel_normal(gr_rgba pixel) {
    return gr_sub(gr_scale(gr_v3(pixel.r, pixel.g, pixel.b), 2.0f / 255.0f), gr_splat(1.0f));
}

static inline gr_rgba gr_normal_pixel(gr_vec3 normal) {
    gr_vec3 levels = gr_add_scaled(gr_splat(128.0f), normal, 127.49f);
    return (gr_rgba){(uint8_t)levels.x, (uint8_t)levels.y, (uint8_t)levels.z, 255};
}
