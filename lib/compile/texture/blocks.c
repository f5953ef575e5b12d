// BC1, BC3 and BC5 keep each block of 4 x 4 pixels as two end values and, for each pixel, a step between
// them.
#include "compile/texture/blocks.h"

#include "asset/block_channel.h"

#include <stb_dxt.h>

enum { SIDE = 4, PIXELS = SIDE * SIDE };

static size_t block_size(gr_texture_format format) { return gr_mipmap_size(format, SIDE, SIDE); }

// Where a block overhangs the image, it repeats the edge.
static gr_rgba *block_pixel(gr_image image, uint32_t left, uint32_t top, uint32_t index) {
    size_t row = GR_MIN(top + index / SIDE, image.height - 1);
    return &image.pixels[row * image.width + GR_MIN(left + index % SIDE, image.width - 1)];
}

static void encode_block(gr_texture_format format, const gr_rgba *pixels, uint8_t *data) {
    if (format != GR_TEXTURE_BC5) {
        stb_compress_dxt_block(data, (const uint8_t *)pixels, format == GR_TEXTURE_BC3, STB_DXT_HIGHQUAL);
        return;
    }
    uint8_t pairs[PIXELS][2];
    for (int i = 0; i < PIXELS; i++) {
        pairs[i][0] = pixels[i].r;
        pairs[i][1] = pixels[i].g;
    }
    stb_compress_bc5_block(data, (const uint8_t *)pairs);
}

void gr_encode_mipmap(gr_texture_format format, gr_image image, uint8_t *data) {
    if (format == GR_TEXTURE_RGBA8) {
        memcpy(data, image.pixels, gr_mipmap_size(format, image.width, image.height));
        return;
    }
    for (uint32_t top = 0; top < image.height; top += SIDE) {
        for (uint32_t left = 0; left < image.width; left += SIDE, data += block_size(format)) {
            gr_rgba pixels[PIXELS];
            for (uint32_t i = 0; i < PIXELS; i++) {
                pixels[i] = *block_pixel(image, left, top, i);
            }
            encode_block(format, pixels, data);
        }
    }
}

static gr_rgba blend_colors(gr_rgba from, gr_rgba to, uint32_t step, uint32_t steps) {
    return (gr_rgba){gr_blend_levels(from.r, to.r, step, steps), gr_blend_levels(from.g, to.g, step, steps),
                     gr_blend_levels(from.b, to.b, step, steps), 255};
}

static gr_rgba from_565(uint32_t bits) {
    return (gr_rgba){gr_blend_levels(0, 255, bits >> 11, 31), gr_blend_levels(0, 255, bits >> 5 & 63, 63),
                     gr_blend_levels(0, 255, bits & 31, 31), 255};
}

static gr_rgba decode_color(const uint8_t *data, uint32_t pixel, bool always_four) {
    uint32_t first = data[0] | (uint32_t)data[1] << 8;
    uint32_t second = data[2] | (uint32_t)data[3] << 8;
    uint32_t code = (uint32_t)data[4 + pixel / 4] >> 2 * (pixel % 4) & 3;
    if (code < 2) {
        return from_565(code ? second : first);
    }
    if (always_four || first > second) {
        return blend_colors(from_565(first), from_565(second), code - 1, 3);
    }
    return code == 2 ? blend_colors(from_565(first), from_565(second), 1, 2) : (gr_rgba){0, 0, 0, 255};
}

static gr_rgba decode_pixel(gr_texture_format format, const uint8_t *data, uint32_t pixel) {
    if (format == GR_TEXTURE_BC1) {
        return decode_color(data, pixel, false);
    }
    if (format == GR_TEXTURE_BC3) {
        gr_rgba color = decode_color(data + 8, pixel, true);
        color.a = gr_block_channel(data, pixel);
        return color;
    }
    gr_vec3 normal = gr_pixel_normal(
        (gr_rgba){.r = gr_block_channel(data, pixel), .g = gr_block_channel(data + 8, pixel)});
    normal.z = sqrtf(gr_max(1.0f - normal.x * normal.x - normal.y * normal.y, 0.0f));
    return gr_normal_pixel(normal);
}

void gr_decode_mipmap(gr_texture_format format, const uint8_t *data, gr_image image) {
    if (format == GR_TEXTURE_RGBA8) {
        memcpy(image.pixels, data, gr_mipmap_size(format, image.width, image.height));
        return;
    }
    for (uint32_t top = 0; top < image.height; top += SIDE) {
        for (uint32_t left = 0; left < image.width; left += SIDE, data += block_size(format)) {
            // Backwards, so that an edge pixel is written after those that overhang it.
            for (uint32_t i = PIXELS; i-- > 0;) {
                *block_pixel(image, left, top, i) = decode_pixel(format, data, i);
            }
        }
    }
}
