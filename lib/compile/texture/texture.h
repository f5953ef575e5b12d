// Pixels to a texture with mipmaps, and back.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

// Top row first.
typedef struct gr_image {
    gr_rgba *pixels;
    uint32_t width, height;
} gr_image;

static inline size_t gr_pixel_count(gr_image image) { return (size_t)image.width * image.height; }

typedef enum gr_texture_kind {
    GR_TEXTURE_COLOR,   // sRGB, with alpha
    GR_TEXTURE_DATA,    // linear channels that have nothing to do with each other
    GR_TEXTURE_NORMALS, // unit vectors in tangent space
} gr_texture_kind;

// Shrinks the image, keeping its shape, until no side is over `max_size`, and adds every mipmap. Compressed,
// normals are BC5, colours with alpha BC3 and the rest BC1. The name is not copied.
gr_texture gr_make_texture(gr_arena *arena, const char *name, gr_image image, gr_texture_kind kind,
                           uint32_t max_size, bool compress);

gr_image gr_resize_image(gr_arena *arena, gr_image image, gr_texture_kind kind, uint32_t width,
                         uint32_t height);

bool gr_image_has_alpha(gr_image image);

// The largest mipmap.
gr_image gr_texture_image(gr_arena *arena, const gr_texture *texture);
