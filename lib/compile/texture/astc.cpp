#include "compile/texture/astc.h"

#include <astcenc.h>

static const astcenc_swizzle as_it_is = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

gr_astc_coder *gr_astc_create(uint32_t block_side, bool srgb, bool decodes_only) {
    astcenc_config config;
    astcenc_context *context = nullptr;
    unsigned flags = decodes_only ? ASTCENC_FLG_DECOMPRESS_ONLY : ASTCENC_FLG_SELF_DECOMPRESS_ONLY;
    bool made = astcenc_config_init(srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, block_side, block_side, 1,
                                    ASTCENC_PRE_FAST, flags, &config) == ASTCENC_SUCCESS &&
                astcenc_context_alloc(&config, 1, &context) == ASTCENC_SUCCESS;
    return made ? context : nullptr;
}

void gr_astc_destroy(gr_astc_coder *coder) { astcenc_context_free(coder); }

bool gr_astc_encode(gr_astc_coder *coder, gr_rgba *pixels, uint32_t width, uint32_t height, uint8_t *data,
                    size_t size) {
    void *slice = pixels;
    astcenc_image image = {width, height, 1, ASTCENC_TYPE_U8, &slice};
    return astcenc_compress_image(coder, &image, &as_it_is, data, size, 0) == ASTCENC_SUCCESS &&
           astcenc_compress_reset(coder) == ASTCENC_SUCCESS;
}

bool gr_astc_decode(gr_astc_coder *coder, const uint8_t *data, size_t size, uint32_t width, uint32_t height,
                    gr_rgba *pixels) {
    void *slice = pixels;
    astcenc_image image = {width, height, 1, ASTCENC_TYPE_U8, &slice};
    return astcenc_decompress_image(coder, data, size, &image, &as_it_is, 0) == ASTCENC_SUCCESS &&
           astcenc_decompress_reset(coder) == ASTCENC_SUCCESS;
}
