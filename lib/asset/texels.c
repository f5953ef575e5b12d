#include "asset/texels.h"

#include "base/common.h"

gr_format_facts gr_facts_of_format(gr_texture_format format) {
    static const gr_format_facts formats[] = {
        [GR_TEXTURE_RGBA8] = {"rgba8", 1, 4},       [GR_TEXTURE_BC1] = {"bc1", 4, 8},
        [GR_TEXTURE_BC3] = {"bc3", 4, 16},          [GR_TEXTURE_BC5] = {"bc5", 4, 16},
        [GR_TEXTURE_ASTC_4X4] = {"astc4x4", 4, 16}, [GR_TEXTURE_ASTC_5X5] = {"astc5x5", 5, 16},
        [GR_TEXTURE_ASTC_6X6] = {"astc6x6", 6, 16}, [GR_TEXTURE_ASTC_8X8] = {"astc8x8", 8, 16},
    };
    return (size_t)format < GR_COUNT(formats) ? formats[format] : (gr_format_facts){0};
}

size_t gr_mipmap_size(gr_texture_format format, uint32_t width, uint32_t height) {
    gr_format_facts facts = gr_facts_of_format(format);
    uint32_t side = GR_MAX(facts.block_side, 1);
    return (size_t)((width + side - 1) / side) * ((height + side - 1) / side) * facts.block_size;
}

static uint8_t channel_at(const uint8_t *half, uint32_t pixel) {
    const uint8_t *rows = half + 2 + 3 * (pixel / 8);
    uint32_t code = (rows[0] | (uint32_t)rows[1] << 8 | (uint32_t)rows[2] << 16) >> 3 * (pixel % 8) & 7;
    if (code < 2) {
        return half[code];
    }
    if (half[0] > half[1]) {
        return gr_blend_levels(half[0], half[1], code - 1, 7);
    }
    return code < 6 ? gr_blend_levels(half[0], half[1], code - 1, 5) : gr_blend_levels(0, 255, code - 6, 1);
}

static gr_rgba blend_colors(gr_rgba from, gr_rgba to, uint32_t step, uint32_t steps) {
    return (gr_rgba){gr_blend_levels(from.r, to.r, step, steps), gr_blend_levels(from.g, to.g, step, steps),
                     gr_blend_levels(from.b, to.b, step, steps), 255};
}

static gr_rgba color_at(const uint8_t *half, uint32_t pixel, bool always_four) {
    uint32_t first = half[0] | (uint32_t)half[1] << 8;
    uint32_t second = half[2] | (uint32_t)half[3] << 8;
    uint32_t code = (uint32_t)half[4 + pixel / 4] >> 2 * (pixel % 4) & 3;
    if (code < 2) {
        return gr_from_565(code ? second : first);
    }
    if (always_four || first > second) {
        return blend_colors(gr_from_565(first), gr_from_565(second), code - 1, 3);
    }
    return code == 2 ? blend_colors(gr_from_565(first), gr_from_565(second), 1, 2) : (gr_rgba){0, 0, 0, 255};
}

gr_rgba gr_texel_at(gr_texture_format format, const uint8_t *data, uint32_t width, uint32_t x, uint32_t y) {
    if (format == GR_TEXTURE_RGBA8) {
        return ((const gr_rgba *)data)[(size_t)y * width + x];
    }
    size_t index = (size_t)(y / GR_BC_SIDE) * ((width + GR_BC_SIDE - 1) / GR_BC_SIDE) + x / GR_BC_SIDE;
    uint32_t pixel = y % GR_BC_SIDE * GR_BC_SIDE + x % GR_BC_SIDE;
    if (format == GR_TEXTURE_BC1) {
        return color_at(data + index * GR_BC_HALF_SIZE, pixel, false);
    }
    const uint8_t *first = data + 2 * index * GR_BC_HALF_SIZE;
    const uint8_t *second = first + GR_BC_HALF_SIZE;
    if (format == GR_TEXTURE_BC3) {
        gr_rgba color = color_at(second, pixel, true);
        color.a = channel_at(first, pixel);
        return color;
    }
    assert(format == GR_TEXTURE_BC5);
    gr_rgba slope = {.r = channel_at(first, pixel), .g = channel_at(second, pixel), .a = 255};
    gr_vec3 normal = gr_pixel_normal(slope);
    normal.z = sqrtf(gr_max(1.0f - normal.x * normal.x - normal.y * normal.y, 0.0f));
    slope.b = gr_normal_pixel(normal).b;
    return slope;
}

void gr_decode_mipmap(gr_texture_format format, const uint8_t *data, uint32_t width, uint32_t height,
                      gr_rgba *pixels) {
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            *pixels++ = gr_texel_at(format, data, width, x, y);
        }
    }
}
