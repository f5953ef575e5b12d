// Arm's astcenc, whose header is C++, as C.
#pragma once

#include <grouser/model.h>

GR_BEGIN_DECLS

typedef struct astcenc_context gr_astc_coder;

// Each of these fails only for lack of memory.
gr_astc_coder *gr_astc_create(uint32_t block_side, bool srgb, bool decodes_only);
void gr_astc_destroy(gr_astc_coder *coder);

bool gr_astc_encode(gr_astc_coder *coder, gr_rgba *pixels, uint32_t width, uint32_t height, uint8_t *data,
                    size_t size);

// A block that is not valid comes out magenta, as on a GPU.
bool gr_astc_decode(gr_astc_coder *coder, const uint8_t *data, size_t size, uint32_t width, uint32_t height,
                    gr_rgba *pixels);

GR_END_DECLS
