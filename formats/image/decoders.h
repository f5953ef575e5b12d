// The kinds of image that stb_image does not read, or misreads.
#pragma once

#include "formats/image/image.h"

// image.c

gr_status gr_check_image_size(int64_t width, int64_t height, gr_error *error);
gr_status gr_fail_damaged_image(gr_error *error, const char *cause);

// pnm.c

// Grey or colour, with 65535 as the brightest, whatever the file's is.
typedef struct gr_pnm {
    uint16_t *samples;
    uint32_t width, height, channels;
} gr_pnm;

bool gr_is_pnm(const uint8_t *data, size_t size);
gr_status gr_decode_pnm(gr_arena *arena, const uint8_t *data, size_t size, gr_pnm *image, gr_error *error);

// dds.c

bool gr_is_dds(const uint8_t *data, size_t size);
gr_decode_function gr_decode_dds;

// webp.c

bool gr_is_webp(const uint8_t *data, size_t size);
gr_decode_function gr_decode_webp;

// bc7.c

// 16 bytes to 4 x 4 pixels.
void gr_decode_bc7_block(const uint8_t *block, gr_rgba *pixels);
