// Resizes images, and makes a texture's mipmaps.
#include "compile/texture/texture.h"

#include "asset/texels.h"
#include "base/random.h"

#include <stb_image_resize.h>

enum { CHANNELS = 4, ALPHA_CHANNEL = 3 };

// A stretch of a few pixels must not blur the image. Each side has its own filter, since one may shrink as
// the other grows, and stb asserts if the triangle shrinks by some ratios.
static stbir_filter filter_for(uint32_t from, uint32_t to) {
    return to <= from ? STBIR_FILTER_BOX : to < 2 * from ? STBIR_FILTER_CATMULLROM : STBIR_FILTER_TRIANGLE;
}

static gr_image new_image(gr_arena *arena, uint32_t width, uint32_t height) {
    return (gr_image){gr_new(arena, gr_rgba, (size_t)width * height), width, height};
}

bool gr_image_has_alpha(gr_image image) {
    for (size_t i = 0; i < gr_pixel_count(image); i++) {
        if (image.pixels[i].a != 255) {
            return true;
        }
    }
    return false;
}

// Colours are averaged as light, weighted by their alpha. Normals are made unit again afterwards.
gr_image gr_resize_image(gr_arena *arena, gr_image image, gr_texture_kind kind, uint32_t width,
                         uint32_t height) {
    gr_image resized = new_image(arena, width, height);
    bool color = kind == GR_TEXTURE_COLOR;
    if (!stbir_resize(image.pixels, (int)image.width, (int)image.height, 0, resized.pixels, (int)width,
                      (int)height, 0, STBIR_TYPE_UINT8, CHANNELS,
                      color ? ALPHA_CHANNEL : STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_EDGE_CLAMP,
                      filter_for(image.width, width), filter_for(image.height, height),
                      color ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, NULL)) {
        gr_arena_fail(arena);
    }
    for (size_t i = 0; kind == GR_TEXTURE_NORMALS && i < gr_pixel_count(resized); i++) {
        resized.pixels[i] = gr_normal_pixel(gr_normalize(gr_pixel_normal(resized.pixels[i])));
    }
    return resized;
}

// Cut-outs
//
// Averaging makes a twig's alpha fall below the cutoff, and the twig vanishes with distance. So each mipmap's
// alpha is scaled until as much of it passes as passes of the source (Castano, "Computing Alpha Mipmaps",
// 2010).

// The share of the image that passes, as a GPU sees it: blended between pixels. Large images are sampled.
static double coverage_of(gr_image image, float cutoff) {
    const uint32_t points = (uint32_t)GR_MIN(GR_MAX(4 * gr_pixel_count(image), 1024), 32768);
    gr_random random = {0};
    uint32_t passed = 0;
    for (uint32_t i = 0; i < points; i++) {
        uint64_t pixel = (i * (uint64_t)gr_pixel_count(image) +
                          gr_random_below(&random, (uint32_t)gr_pixel_count(image))) /
                         points;
        uint32_t x = (uint32_t)(pixel % image.width);
        size_t y = (size_t)(pixel / image.width);
        const gr_rgba *upper = &image.pixels[y * image.width];
        const gr_rgba *lower = &image.pixels[(y + 1) % image.height * image.width];
        uint32_t next = (x + 1) % image.width;
        float across = gr_random_between(&random, 0.0f, 1.0f);
        passed +=
            gr_lerp(gr_lerp(upper[x].a, upper[next].a, across), gr_lerp(lower[x].a, lower[next].a, across),
                    gr_random_between(&random, 0.0f, 1.0f)) >= 255.0f * cutoff;
    }
    return (double)passed / points;
}

// A fence's fine mesh averages to one alpha all over, of which no scale lets a part pass. So each pixel's
// scale differs a little. An opaque pixel stays so.
static void scale_alpha(gr_image from, float scale, gr_image to) {
    const float unevenness = 0.15f;
    gr_random random = {0};
    for (size_t i = 0; i < gr_pixel_count(from); i++) {
        float alpha = (float)from.pixels[i].a * scale *
                      gr_random_between(&random, 1.0f - unevenness, 1.0f + unevenness);
        to.pixels[i].a = from.pixels[i].a == 255 ? 255 : (uint8_t)gr_min(alpha + 0.5f, 255.0f);
    }
}

static gr_image with_coverage(gr_arena *arena, gr_image image, float cutoff, double wanted) {
    const double near_enough = 0.01; // of what is wanted
    const int most_trials = 12;
    double best_miss = fabs(coverage_of(image, cutoff) - wanted);
    float best = 0.0f;
    gr_image scaled = {gr_copy(arena, gr_rgba, image.pixels, gr_pixel_count(image)), image.width,
                       image.height};
    float least = 1.0f / 64;
    float most = 64.0f;
    for (int trial = 0; trial < most_trials && best_miss > near_enough * wanted; trial++) {
        float scale = sqrtf(least * most);
        scale_alpha(image, scale, scaled);
        double miss = coverage_of(scaled, cutoff) - wanted;
        *(miss < 0.0 ? &least : &most) = scale;
        if (fabs(miss) < best_miss) {
            best_miss = fabs(miss);
            best = scale;
        }
    }
    scale_alpha(image, best, scaled);
    return best > 0.0f ? scaled : image;
}

gr_image *gr_make_mipmaps(gr_arena *arena, gr_image image, const gr_texture *texture,
                          const gr_texture_order *order) {
    gr_image *mipmaps = gr_new(arena, gr_image, texture->mip_count);
    double coverage = order->cutoff > 0.0f ? coverage_of(image, order->cutoff) : 0.0;
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        uint32_t width = gr_mipmap_side(texture->width, level);
        uint32_t height = gr_mipmap_side(texture->height, level);
        if (width == image.width && height == image.height) {
            mipmaps[level] = image;
            continue;
        }
        image = gr_resize_image(arena, image, order->kind, width, height);
        mipmaps[level] = order->cutoff > 0.0f ? with_coverage(arena, image, order->cutoff, coverage) : image;
    }
    return mipmaps;
}
