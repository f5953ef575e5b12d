// DirectDraw Surface: the largest mipmap of a flat texture. Its format is named by four letters, by bit
// masks, or by a DXGI number in a second header.
#include "formats/image/decoders.h"

#include "asset/texels.h"

// Offsets in the file.
enum {
    HEIGHT = 12,
    WIDTH = 16,
    PIXEL_FLAGS = 80,
    FOUR_CC = 84,
    BITS = 88,
    MASKS = 92,
    CAPS2 = 112,
    HEADER_SIZE = 128
};
enum { DXGI_FORMAT = 128, DIMENSION = 132, MISC_FLAGS = 136, ALPHA_MODE = 144, DX10_HEADER_SIZE = 148 };

enum { HAS_ALPHA = 0x1, ALPHA_ONLY = 0x2, HAS_FOUR_CC = 0x4, IS_RGB = 0x40, IS_LUMINANCE = 0x20000 };
enum { CUBE_OR_VOLUME = 0x200200, DX10_VOLUME = 4, DX10_CUBE = 0x4, DX10_PREMULTIPLIED = 2, DX10_OPAQUE = 3 };

typedef enum coding { MASKED, BC1, BC2, BC3, BC4, BC4_SIGNED, BC5, BC5_SIGNED, BC7 } coding;

typedef struct pixel_format {
    const char *letters; // its names, four letters each
    uint32_t first_dxgi, last_dxgi;
    coding coding;
    uint32_t bits; // of a pixel
    uint64_t masks[4];
} pixel_format;

static const pixel_format formats[] = {
    {"DXT1", 70, 72, BC1, 4, {0}},
    {"DXT2DXT3", 73, 75, BC2, 8, {0}},
    {"DXT4DXT5", 76, 78, BC3, 8, {0}},
    {"ATI1BC4U", 79, 80, BC4, 4, {0}},
    {"BC4S", 81, 81, BC4_SIGNED, 4, {0}},
    {"ATI2BC5U", 82, 83, BC5, 8, {0}},
    {"BC5S", 84, 84, BC5_SIGNED, 8, {0}},
    {"", 97, 99, BC7, 8, {0}},
    {"", 11, 11, MASKED, 64, {0xffff, 0xffff0000, 0xffff00000000, 0xffff000000000000}},
    {"", 23, 24, MASKED, 32, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}},
    {"", 27, 29, MASKED, 32, {0xff, 0xff00, 0xff0000, 0xff000000}},
    {"", 35, 35, MASKED, 32, {0xffff, 0xffff0000}},
    {"", 48, 49, MASKED, 16, {0xff, 0xff00}},
    {"", 56, 56, MASKED, 16, {0xffff, 0xffff, 0xffff}},
    {"", 60, 61, MASKED, 8, {0xff, 0xff, 0xff}},
    {"", 65, 65, MASKED, 8, {0xff, 0xff, 0xff, 0xff}},
    {"", 85, 85, MASKED, 16, {0xf800, 0x7e0, 0x1f}},
    {"", 86, 86, MASKED, 16, {0x7c00, 0x3e0, 0x1f, 0x8000}},
    {"", 87, 87, MASKED, 32, {0xff0000, 0xff00, 0xff, 0xff000000}},
    {"", 88, 88, MASKED, 32, {0xff0000, 0xff00, 0xff}},
    {"", 90, 91, MASKED, 32, {0xff0000, 0xff00, 0xff, 0xff000000}},
    {"", 92, 93, MASKED, 32, {0xff0000, 0xff00, 0xff}},
    {"", 115, 115, MASKED, 16, {0xf00, 0xf0, 0xf, 0xf000}},
};

// Direct3D 9's number for 16-bit RGBA stands in place of letters. DXGI's is 11.
enum { D3D_RGBA16 = 36, DXGI_RGBA16 = 11 };

bool gr_is_dds(const uint8_t *data, size_t size) { return size >= 4 && !memcmp(data, "DDS ", 4); }

static uint64_t bits_at(const uint8_t *at, size_t size) {
    uint64_t bits = 0;
    while (size--) {
        bits = bits << 8 | at[size];
    }
    return bits;
}

static uint32_t word_at(const uint8_t *data, size_t offset) { return (uint32_t)bits_at(data + offset, 4); }

// It has no bits if it is not known.
static pixel_format read_format(const uint8_t *data, bool dx10) {
    uint32_t flags = word_at(data, PIXEL_FLAGS);
    uint32_t dxgi = dx10                                   ? word_at(data, DXGI_FORMAT)
                    : word_at(data, FOUR_CC) == D3D_RGBA16 ? DXGI_RGBA16
                                                           : 0;
    for (const pixel_format *f = formats; flags & HAS_FOUR_CC && f < formats + GR_COUNT(formats); f++) {
        bool named = dxgi >= f->first_dxgi && dxgi <= f->last_dxgi;
        for (const char *letters = f->letters; *letters; letters += 4) {
            named |= !memcmp(letters, data + FOUR_CC, 4);
        }
        if (named) {
            return *f;
        }
    }
    uint32_t bits = word_at(data, BITS);
    bool masked =
        !(flags & HAS_FOUR_CC) && flags & (IS_RGB | IS_LUMINANCE | ALPHA_ONLY) && bits % 8 == 0 && bits <= 32;
    pixel_format format = {.coding = MASKED, .bits = masked ? bits : 0};
    for (size_t i = 0; i < 3; i++) {
        format.masks[i] = word_at(data, MASKS + 4 * (flags & IS_RGB ? i : flags & IS_LUMINANCE ? 0 : 3));
    }
    format.masks[3] = flags & (HAS_ALPHA | ALPHA_ONLY) ? word_at(data, MASKS + 12) : 0;
    return format;
}

static uint8_t masked_level(uint64_t bits, uint64_t mask, uint8_t fallback) {
    if (!mask) {
        return fallback;
    }
    int shift = __builtin_ctzll(mask);
    return (uint8_t)((((bits & mask) >> shift) * 255 + (mask >> shift) / 2) / (mask >> shift));
}

static void decode_masked(const pixel_format *format, const uint8_t *data, gr_image image) {
    const uint64_t *masks = format->masks;
    for (size_t i = 0; i < gr_pixel_count(image); i++) {
        uint64_t bits = bits_at(data + i * (format->bits / 8), format->bits / 8);
        // Two channels are a normal's X and Y, so Z must not point into the surface.
        image.pixels[i] =
            (gr_rgba){masked_level(bits, masks[0], 0), masked_level(bits, masks[1], 0),
                      masked_level(bits, masks[2], masks[1] ? 255 : 0), masked_level(bits, masks[3], 255)};
    }
}

// A pack's textures are BC1 with no alpha, BC3 and BC5. The other formats are made of the same halves of
// blocks.
static void decode_block(coding kind, const uint8_t *block, gr_rgba *pixels) {
    bool one_channel = kind == BC4 || kind == BC4_SIGNED;
    uint8_t halves[16];
    memcpy(halves, block, 8);
    memcpy(halves + 8, kind == BC1 || one_channel ? block : block + 8, 8);
    for (size_t i = 0; (kind == BC4_SIGNED || kind == BC5_SIGNED) && i < 4; i++) {
        halves[i / 2 * 8 + i % 2] ^= 0x80;
    }
    gr_decode_mipmap(kind == BC1   ? GR_TEXTURE_BC1
                     : kind <= BC3 ? GR_TEXTURE_BC3
                                   : GR_TEXTURE_BC5,
                     halves, 4, 4, pixels);
    bool has_clear = kind == BC1 && bits_at(block, 2) <= bits_at(block + 2, 2);
    for (size_t i = 0; i < 16; i++) {
        if (has_clear && (block[4 + i / 4] >> (i % 4 * 2) & 3) == 3) {
            pixels[i].a = 0;
        } else if (kind == BC2) {
            pixels[i].a = (uint8_t)(17 * (block[i / 2] >> (i % 2 * 4) & 15));
        } else if (one_channel) {
            pixels[i].b = pixels[i].r;
        }
    }
}

static void decode_blocks(const pixel_format *format, const uint8_t *data, gr_image image) {
    for (uint32_t top = 0; top < image.height; top += 4) {
        for (uint32_t left = 0; left < image.width; left += 4, data += 2 * format->bits) {
            gr_rgba pixels[16];
            if (format->coding == BC7) {
                gr_decode_bc7_block(data, pixels);
            } else {
                decode_block(format->coding, data, pixels);
            }
            for (size_t y = 0; y < GR_MIN(image.height - top, 4u); y++) {
                memcpy(&image.pixels[(top + y) * image.width + left], &pixels[4 * y],
                       GR_MIN(image.width - left, 4u) * sizeof(gr_rgba));
            }
        }
    }
}

static uint8_t divided(uint8_t level, uint8_t alpha) {
    return alpha ? (uint8_t)GR_MIN((255 * level + alpha / 2) / alpha, 255) : level;
}

gr_status gr_decode_dds(gr_arena *arena, const uint8_t *data, size_t size, gr_image *image, gr_error *error) {
    bool dx10 = size >= HEADER_SIZE && !memcmp(data + FOUR_CC, "DX10", 4);
    size_t header_size = dx10 ? DX10_HEADER_SIZE : HEADER_SIZE;
    if (size < header_size) {
        return gr_fail_damaged_image(error, "it is cut short");
    }
    pixel_format format = read_format(data, dx10);
    bool flat = !(word_at(data, CAPS2) & CUBE_OR_VOLUME) &&
                !(dx10 && (word_at(data, DIMENSION) == DX10_VOLUME || word_at(data, MISC_FLAGS) & DX10_CUBE));
    if (!format.bits || !flat) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED,
                       "it is a DDS image %s; save it as a flat one in BC1 to BC5, BC7 or 8-bit RGBA",
                       flat ? "in BC6H, floats or another format that cannot be read"
                            : "of a cube or a volume");
    }
    *image = (gr_image){NULL, word_at(data, WIDTH), word_at(data, HEIGHT)};
    GR_TRY(gr_check_image_size(image->width, image->height, error));
    size_t step = format.coding == MASKED ? 1 : 4;
    size_t padded = (image->width + step - 1) / step * step * ((image->height + step - 1) / step * step);
    if (size - header_size < (uint64_t)padded * format.bits / 8) {
        return gr_fail_damaged_image(error, "it is cut short");
    }
    image->pixels = gr_new(arena, gr_rgba, gr_pixel_count(*image));
    (format.coding == MASKED ? decode_masked : decode_blocks)(&format, data + header_size, *image);
    uint32_t alpha_mode = dx10 ? word_at(data, ALPHA_MODE) & 7 : 0;
    bool premultiplied = alpha_mode == DX10_PREMULTIPLIED || !memcmp(data + FOUR_CC, "DXT2", 4) ||
                         !memcmp(data + FOUR_CC, "DXT4", 4);
    for (gr_rgba *p = image->pixels; p < image->pixels + gr_pixel_count(*image); p++) {
        *p = premultiplied ? (gr_rgba){divided(p->r, p->a), divided(p->g, p->a), divided(p->b, p->a), p->a}
                           : *p;
        p->a = alpha_mode == DX10_OPAQUE ? 255 : p->a;
    }
    return GR_OK;
}
