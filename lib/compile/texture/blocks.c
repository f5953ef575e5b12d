// BC1, BC3 and BC5 keep each block of 4 x 4 pixels as two end values and, for each pixel, a step between
// them.
#include "compile/texture/blocks.h"

#include "asset/texels.h"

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
