// Image files (PNG, JPEG, TGA, BMP, DDS, WebP, PSD, GIF and PNM) as pixels, top row first.
#pragma once

#include "compile/draft.h"

enum { GR_MAX_IMAGE_SIDE = 16384 };

// Grey levels from 0 to 65535. An 8-bit file's 255 becomes 65535.
typedef struct gr_heightmap {
    uint16_t *heights;
    uint32_t width, height;
} gr_heightmap;

// The messages do not name the file.
gr_status gr_decode_image(gr_arena *arena, const uint8_t *data, size_t size, gr_image *image,
                          gr_error *error);
gr_status gr_read_image(gr_arena *arena, gr_files *files, const char *path, gr_image *image, gr_error *error);
gr_status gr_read_heightmap(gr_arena *arena, gr_files *files, const char *path, gr_heightmap *map,
                            gr_error *error);

// The bytes of a PNG file.
gr_bytes gr_encode_png(gr_arena *arena, gr_image image);
