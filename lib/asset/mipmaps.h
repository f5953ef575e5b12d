// The sizes of a texture's mipmaps.
#pragma once

#include <grouser/model.h>

static inline uint32_t gr_mipmap_side(uint32_t side, uint32_t level) {
    return side >> level ? side >> level : 1;
}

// In bytes. The compressed formats hold blocks of 4 by 4 pixels.
static inline size_t gr_mipmap_size(gr_texture_format format, uint32_t width, uint32_t height) {
    if (format == GR_TEXTURE_RGBA8) {
        return (size_t)width * height * sizeof(gr_rgba);
    }
    return (size_t)((width + 3) / 4) * ((height + 3) / 4) * (format == GR_TEXTURE_BC1 ? 8 : 16);
}
