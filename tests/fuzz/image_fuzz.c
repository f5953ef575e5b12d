// Reads the kinds of image that have a decoder of our own: DDS and PNM.
#include "formats/image/decoders.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gr_arena *arena = gr_arena_create(NULL);
    gr_image image;
    gr_error error;
    if ((gr_is_dds(data, size) || gr_is_pnm(data, size)) &&
        gr_decode_image(arena, data, size, &image, &error) == GR_OK) {
        // No format has more than two pixels to a byte.
        fuzz_require(image.pixels && gr_pixel_count(image) && gr_pixel_count(image) <= 2 * size);
    }
    gr_arena_destroy(arena);
    return 0;
}
