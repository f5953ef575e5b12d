// The sizes of a texture's mipmaps, and how its blocks decode.
//
// BC1, BC3 and BC5 keep each block of 4 by 4 pixels as one or two halves of 8 bytes. A half is two endpoints
// and, for each pixel, a selector that picks a step between them. A colour half has RGB565 endpoints and 4
// steps. A channel half, which holds BC3's alpha or either channel of BC5, has 8-bit endpoints and 8 steps.
#pragma once

#include <grouser/model.h>

enum { GR_BC_SIDE = 4, GR_BC_PIXELS = GR_BC_SIDE * GR_BC_SIDE, GR_BC_HALF_SIZE = 8 };

typedef struct gr_format_facts {
    const char *name;
    uint32_t block_side, block_size; // in pixels and in bytes
} gr_format_facts;

// All zero for a format that is not known.
gr_format_facts gr_facts_of_format(gr_texture_format format);

static inline bool gr_is_bc(gr_texture_format format) {
    return format >= GR_TEXTURE_BC1 && format <= GR_TEXTURE_BC5;
}

static inline bool gr_is_astc(gr_texture_format format) {
    return format >= GR_TEXTURE_ASTC_4X4 && format <= GR_TEXTURE_ASTC_8X8;
}

static inline uint32_t gr_mipmap_side(uint32_t side, uint32_t level) {
    return side >> level ? side >> level : 1;
}

// In bytes.
size_t gr_mipmap_size(gr_texture_format format, uint32_t width, uint32_t height);

static inline uint8_t gr_blend_levels(uint32_t from, uint32_t to, uint32_t step, uint32_t steps) {
    return (uint8_t)((from * (steps - step) + to * step + steps / 2) / steps);
}

static inline gr_rgba gr_from_565(uint32_t bits) {
    return (gr_rgba){gr_blend_levels(0, 255, bits >> 11, 31), gr_blend_levels(0, 255, bits >> 5 & 63, 63),
                     gr_blend_levels(0, 255, bits & 31, 31), 255};
}

static inline gr_vec3 gr_pixel_normal(gr_rgba pixel) {
    return gr_sub(gr_scale(gr_v3(pixel.r, pixel.g, pixel.b), 2.0f / 255.0f), gr_splat(1.0f));
}

static inline gr_rgba gr_normal_pixel(gr_vec3 normal) {
    gr_vec3 levels = gr_add_scaled(gr_splat(128.0f), normal, 127.49f);
    return (gr_rgba){(uint8_t)levels.x, (uint8_t)levels.y, (uint8_t)levels.z, 255};
}

// A pixel of a mipmap in RGBA8, BC1, BC3 or BC5. BC5 gains the Z of its normal.
gr_rgba gr_texel_at(gr_texture_format format, const uint8_t *data, uint32_t width, uint32_t x, uint32_t y);

// The same for every pixel, top row first.
void gr_decode_mipmap(gr_texture_format format, const uint8_t *data, uint32_t width, uint32_t height,
                      gr_rgba *pixels);
