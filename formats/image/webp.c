// WebP, which glTF files for the web often hold.
#include "formats/image/decoders.h"

#include <webp/decode.h>

bool gr_is_webp(const uint8_t *data, size_t size) {
    return size >= 12 && !memcmp(data, "RIFF", 4) && !memcmp(data + 8, "WEBP", 4);
}

gr_status gr_decode_webp(gr_arena *arena, const uint8_t *data, size_t size, gr_image *image,
                         gr_error *error) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(data, size, &features) != VP8_STATUS_OK) {
        return gr_fail_damaged_image(error, "its header");
    }
    if (features.has_animation) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED, "it is an animated WebP image; save one frame of it");
    }
    GR_TRY(gr_check_image_size(features.width, features.height, error));
    *image = (gr_image){NULL, (uint32_t)features.width, (uint32_t)features.height};
    image->pixels = gr_new(arena, gr_rgba, gr_pixel_count(*image));
    return WebPDecodeRGBAInto(data, size, (uint8_t *)image->pixels, gr_pixel_count(*image) * sizeof(gr_rgba),
                              features.width * (int)sizeof(gr_rgba))
               ? GR_OK
               : gr_fail_damaged_image(error, "its pixels");
}
