#include "formats/image/image.h"

#include "base/text.h"

#include <limits.h>
#include <stb_image.h>
#include <stb_image_write.h>

// Reads the header alone, so that an image past the limit is refused before it takes any memory.
static gr_status check_size(const uint8_t *data, size_t size, gr_error *error) {
    int width;
    int height;
    if (size > INT_MAX || !stbi_info_from_memory(data, (int)size, &width, &height, NULL)) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED,
                       "it is not a PNG, JPEG, TGA, BMP, PSD, GIF or PNM image of at most %d pixels a side; "
                       "save it as PNG",
                       GR_MAX_IMAGE_SIDE);
    }
    if (width > GR_MAX_IMAGE_SIDE || height > GR_MAX_IMAGE_SIDE || height < -GR_MAX_IMAGE_SIDE) {
        return gr_fail(error, GR_ERROR_LIMIT, "it is %d x %d pixels, and the limit is %d a side; shrink it",
                       width, height, GR_MAX_IMAGE_SIDE);
    }
    return GR_OK;
}

// Gives stb's pixels to the arena.
static gr_status adopt(gr_arena *arena, void *pixels, int width, int height, gr_error *error) {
    if (pixels) {
        gr_arena_defer(arena, stbi_image_free, pixels);
    }
    if (!pixels || width < 1 || height < 1) {
        return gr_fail(error, GR_ERROR_INPUT, "the image is damaged (%s); save it again",
                       pixels ? "no pixels" : stbi_failure_reason());
    }
    return GR_OK;
}

gr_status gr_decode_image(gr_arena *arena, const uint8_t *data, size_t size, gr_image *image,
                          gr_error *error) {
    GR_TRY(check_size(data, size, error));
    int width = 0;
    int height = 0;
    int channels;
    void *pixels = stbi_load_from_memory(data, (int)size, &width, &height, &channels, 4);
    *image = (gr_image){pixels, (uint32_t)width, (uint32_t)height};
    return adopt(arena, pixels, width, height, error);
}

gr_status gr_read_image(gr_arena *arena, gr_files *files, const char *path, gr_image *image,
                        gr_error *error) {
    gr_bytes bytes;
    GR_TRY(gr_read_file(files, path, arena, &bytes, error));
    return gr_decode_image(arena, bytes.data, bytes.size, image, error);
}

gr_status gr_read_heightmap(gr_arena *arena, gr_files *files, const char *path, gr_heightmap *map,
                            gr_error *error) {
    gr_bytes bytes;
    GR_TRY(gr_read_file(files, path, arena, &bytes, error));
    GR_TRY(check_size(bytes.data, bytes.size, error));
    // stb_image's versions disagree on the byte order of these.
    if (bytes.data[0] == 'P' && stbi_is_16_bit_from_memory(bytes.data, (int)bytes.size)) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED,
                       "a 16-bit PNM image cannot be read; save it as a 16-bit PNG");
    }
    int width = 0;
    int height = 0;
    int channels;
    uint16_t *heights = stbi_load_16_from_memory(bytes.data, (int)bytes.size, &width, &height, &channels, 1);
    *map = (gr_heightmap){heights, (uint32_t)width, (uint32_t)height};
    return adopt(arena, heights, width, height, error);
}

typedef struct png_output {
    gr_text text;
    const void *data;
    size_t size;
    gr_status status;
} png_output;

static gr_status append_piece(void *context) {
    png_output *output = context;
    gr_text_append(&output->text, output->data, output->size);
    return output->status;
}

// The guard lets stb free its buffer if the arena runs out.
static void take_piece(void *context, void *data, int size) {
    png_output *output = context;
    output->data = data;
    output->size = (size_t)size;
    output->status = gr_arena_guard(output->text.arena, append_piece, output, NULL);
}

gr_bytes gr_encode_png(gr_arena *arena, gr_image image) {
    png_output output = {.text = {.arena = arena}};
    if (!stbi_write_png_to_func(take_piece, &output, (int)image.width, (int)image.height, 4, image.pixels,
                                0) ||
        output.status != GR_OK) {
        gr_arena_fail(arena);
    }
    return (gr_bytes){(uint8_t *)output.text.data, output.text.size};
}
