// Pixels to a texture with mipmaps, and back.
#pragma once

#include <grouser/model.h>

#include "compile/files.h"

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

// At the default, BC blocks have the error of a plain encoder's. At the best, no error is traded for size.
enum { GR_DEFAULT_QUALITY = 75, GR_BEST_QUALITY = 100 };

// What a build asks of all its textures. With neither kind, it has none.
typedef struct gr_texture_targets {
    bool bc, astc;
    uint32_t quality;
} gr_texture_targets;

static inline gr_texture_targets gr_targets_of(const gr_files *files) {
    return files->host.textures ? *files->host.textures
                                : (gr_texture_targets){.bc = true, .quality = GR_DEFAULT_QUALITY};
}

static inline bool gr_wants_textures(const gr_files *files) {
    return gr_targets_of(files).bc || gr_targets_of(files).astc;
}

typedef struct gr_texture_order {
    const char *name; // which is not copied
    gr_texture_kind kind;
    uint32_t max_size;
    int32_t quality; // GR_NONE takes the build's
    bool compress;
    bool nearest; // it is magnified with no blending
    float cutoff; // the alpha, from 0 to 1, below which it is cut out; 0 if it is not
} gr_texture_order;

// texture.c

// Shrinks the image, keeping its shape, until no side is over `max_size`, and adds every mipmap. For BC,
// normals are BC5, colours with alpha BC3 and the rest BC1. If the build wants both kinds, the ASTC one is
// its twin.
gr_texture gr_make_texture(gr_arena *arena, const gr_files *files, gr_image image,
                           const gr_texture_order *order);

// The same texture in RGBA8.
gr_texture gr_expand_texture(gr_arena *arena, const gr_texture *texture);

// The largest mipmap.
gr_image gr_texture_image(gr_arena *arena, const gr_texture *texture);

// mipmaps.c

gr_image gr_resize_image(gr_arena *arena, gr_image image, gr_texture_kind kind, uint32_t width,
                         uint32_t height);

bool gr_image_has_alpha(gr_image image);

// One image for each of the texture's mipmaps. The first may be `image` itself.
gr_image *gr_make_mipmaps(gr_arena *arena, gr_image image, const gr_texture *texture,
                          const gr_texture_order *order);
