#include "formats/image/decoders.h"

#include "base/text.h"

#include <limits.h>
#include <stb_image.h>
#include <stb_image_write.h>

enum { TGA_DESCRIPTOR_AT = 17, TGA_ALPHA_BITS = 0x0f, TGA_RIGHT_TO_LEFT = 0x10 };

gr_status gr_check_image_size(int64_t width, int64_t height, gr_error *error) {
    if (width > GR_MAX_IMAGE_SIDE || height > GR_MAX_IMAGE_SIDE) {
        return gr_fail(error, GR_ERROR_LIMIT,
                       "it is %lld x %lld pixels, and the limit is %d a side; shrink it", (long long)width,
                       (long long)height, GR_MAX_IMAGE_SIDE);
    }
    return width < 1 || height < 1 ? gr_fail_damaged_image(error, "no pixels") : GR_OK;
}

gr_status gr_fail_damaged_image(gr_error *error, const char *cause) {
    return gr_fail(error, GR_ERROR_INPUT, "the image is damaged (%s); save it again", cause);
}

// stb_image takes what a file lacks for zeros. Reading through these shows whether it asked for more.
typedef struct stream {
    const uint8_t *data;
    size_t size, at;
    bool ran_out;
} stream;

// It fills a buffer of this size ahead of its needs.
enum { STB_BUFFER_SIZE = 128 };

static int read_stream(void *user, char *buffer, int wanted) {
    stream *self = user;
    size_t size = GR_MIN((size_t)wanted, self->size - self->at);
    self->ran_out |= size < (size_t)wanted && (size == 0 || wanted != STB_BUFFER_SIZE);
    memcpy(buffer, self->data + self->at, size);
    self->at += size;
    return (int)size;
}

static void skip_stream(void *user, int count) {
    stream *self = user;
    self->at = GR_MIN(self->at + (size_t)count, self->size);
}

static int is_at_end(void *user) { return ((stream *)user)->at == ((stream *)user)->size; }

// A TGA file has no signature. Its second byte is 0 or 1, which is so of no other kind that stb_image reads.
static bool is_tga(const uint8_t *data, size_t size) { return size > TGA_DESCRIPTOR_AT && data[1] <= 1; }

static void mirror_rows(uint8_t *pixels, size_t width, size_t height, size_t pixel_size) {
    for (uint8_t *row = pixels; row < pixels + width * height * pixel_size; row += width * pixel_size) {
        for (size_t i = 0; i < width / 2 * pixel_size; i++) {
            GR_SWAP(uint8_t, row[i], row[(width - 1 - i / pixel_size) * pixel_size + i % pixel_size]);
        }
    }
}

// As 16-bit grey, or 8-bit RGBA. The header is read first, so that an image past the limit takes no memory.
static gr_status decode_with_stb(gr_arena *arena, const uint8_t *data, size_t size, bool as_heights,
                                 gr_image *image, gr_error *error) {
    int width;
    int height;
    bool is_malformed_pnm = size && data[0] == 'P';
    if (size > INT_MAX || is_malformed_pnm ||
        !stbi_info_from_memory(data, (int)size, &width, &height, NULL)) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED,
                       "it is not a PNG, JPEG, TGA, BMP, DDS, WebP, PSD, GIF, PGM or PPM image of at most %d "
                       "pixels a side; "
                       "save it as PNG",
                       GR_MAX_IMAGE_SIDE);
    }
    GR_TRY(gr_check_image_size(width, height < 0 ? -(int64_t)height : height, error));
    const stbi_io_callbacks callbacks = {read_stream, skip_stream, is_at_end};
    stream file = {data, size, 0, false};
    int channels;
    void *pixels = as_heights
                       ? (void *)stbi_load_16_from_callbacks(&callbacks, &file, &width, &height, &channels, 1)
                       : stbi_load_from_callbacks(&callbacks, &file, &width, &height, &channels, 4);
    if (!pixels) {
        return gr_fail_damaged_image(error, stbi_failure_reason());
    }
    gr_arena_defer(arena, stbi_image_free, pixels);
    *image = (gr_image){pixels, (uint32_t)width, (uint32_t)height};
    if (is_tga(data, size) && data[TGA_DESCRIPTOR_AT] & TGA_RIGHT_TO_LEFT) {
        mirror_rows(pixels, image->width, image->height, as_heights ? sizeof(uint16_t) : sizeof(gr_rgba));
    }
    // A PNG's pixels are whole if they inflate, even with its last chunk cut off.
    return file.ran_out && data[1] != 'P' ? gr_fail_damaged_image(error, "it is cut short") : GR_OK;
}

// A TGA that declares no alpha may still have a fourth byte. Some tools use it all the same, and others zero
// it.
static void fill_unused_alpha(gr_image image) {
    for (size_t i = 0; i < gr_pixel_count(image); i++) {
        if (image.pixels[i].a) {
            return;
        }
    }
    for (size_t i = 0; i < gr_pixel_count(image); i++) {
        image.pixels[i].a = 255;
    }
}

static gr_image narrow_pnm(gr_arena *arena, const gr_pnm *pnm) {
    gr_image image = {gr_new(arena, gr_rgba, (size_t)pnm->width * pnm->height), pnm->width, pnm->height};
    for (size_t i = 0; i < gr_pixel_count(image); i++) {
        uint8_t levels[3];
        for (size_t c = 0; c < 3; c++) {
            levels[c] = (uint8_t)((pnm->samples[i * pnm->channels + c % pnm->channels] + 128) / 257);
        }
        image.pixels[i] = (gr_rgba){levels[0], levels[1], levels[2], 255};
    }
    return image;
}

gr_status gr_decode_image(gr_arena *arena, const uint8_t *data, size_t size, gr_image *image,
                          gr_error *error) {
    if (gr_is_dds(data, size)) {
        return gr_decode_dds(arena, data, size, image, error);
    }
    if (gr_is_webp(data, size)) {
        return gr_decode_webp(arena, data, size, image, error);
    }
    if (gr_is_pnm(data, size)) {
        gr_pnm pnm;
        GR_TRY(gr_decode_pnm(arena, data, size, &pnm, error));
        *image = narrow_pnm(arena, &pnm);
        return GR_OK;
    }
    GR_TRY(decode_with_stb(arena, data, size, false, image, error));
    if (is_tga(data, size) && !(data[TGA_DESCRIPTOR_AT] & TGA_ALPHA_BITS)) {
        fill_unused_alpha(*image);
    }
    return GR_OK;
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
    if (gr_is_dds(bytes.data, bytes.size) || gr_is_webp(bytes.data, bytes.size)) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED,
                       "a DDS or WebP image is read only as a texture; save it as a 16-bit PNG");
    }
    if (gr_is_pnm(bytes.data, bytes.size)) {
        gr_pnm pnm;
        GR_TRY(gr_decode_pnm(arena, bytes.data, bytes.size, &pnm, error));
        *map = (gr_heightmap){pnm.samples, pnm.width, pnm.height};
        // With the weights that stb_image gives to the other kinds.
        for (size_t i = 0; pnm.channels == 3 && i < (size_t)pnm.width * pnm.height; i++) {
            const uint16_t *color = &pnm.samples[3 * i];
            map->heights[i] = (uint16_t)((77 * color[0] + 150 * color[1] + 29 * color[2]) >> 8);
        }
        return GR_OK;
    }
    gr_image grey;
    GR_TRY(decode_with_stb(arena, bytes.data, bytes.size, true, &grey, error));
    *map = (gr_heightmap){(void *)grey.pixels, grey.width, grey.height};
    return GR_OK;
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
