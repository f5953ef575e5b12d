// The block encoder, the split streams, and what a texture's size and mipmaps come to.
#include "asset/texels.h"
#include "base/random.h"
#include "compile/texture/texture.h"
#include "formats/pack/texture_section.h"
#include "formats/pack/write/builder.h"
#include "tests/support/test.h"

#include <stb_dxt.h>
#include <zstd.h>

static gr_image blank(gr_arena *arena, uint32_t width, uint32_t height) {
    return (gr_image){gr_new(arena, gr_rgba, (size_t)width * height), width, height};
}

// Shaded panels of a few paints, with grain.
static gr_image panels(gr_arena *arena, uint32_t side, uint64_t seed) {
    static const gr_vec3 paints[] = {{220, 170, 20}, {90, 90, 95}, {40, 110, 60}, {200, 200, 200}};
    gr_image image = blank(arena, side, side);
    gr_random random = {seed};
    for (uint32_t i = 0; i < gr_pixel_count(image); i++) {
        uint32_t x = i % side;
        uint32_t y = i / side;
        uint64_t panel = gr_mix_bits(seed + (x + y / 3) / 37 * 100 + y / 29);
        float light = 0.7f + 0.25f * gr_sin(0.05f * (float)x + 0.03f * (float)y) +
                      gr_random_between(&random, 0.0f, 0.015f * (float)(panel >> 8 & 3));
        gr_vec3 color = gr_scale(paints[panel % 4], light);
        image.pixels[i] = (gr_rgba){(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z, 255};
    }
    return image;
}

static gr_texture make(gr_arena *arena, gr_image image, gr_texture_order order) {
    order.max_size = order.max_size ? order.max_size : 2048;
    order.compress = true;
    return gr_make_texture(arena, &(gr_files){0}, image, &order);
}

static double decibels(gr_arena *arena, const gr_texture *texture, gr_image source) {
    const uint8_t *decoded = (const uint8_t *)gr_texture_image(arena, texture).pixels;
    double sum = 0.0;
    for (size_t i = 0; i < 4 * gr_pixel_count(source); i++) {
        double miss = decoded[i] - ((const uint8_t *)source.pixels)[i];
        sum += miss * miss;
    }
    return 10.0 * log10(255.0 * 255.0 * 3.0 * (double)gr_pixel_count(source) / sum);
}

static gr_texture encode_plainly(gr_arena *arena, gr_image image) {
    gr_texture texture = {.format = GR_TEXTURE_BC1,
                          .width = image.width,
                          .height = image.height,
                          .mip_count = 1,
                          .size = gr_pixel_count(image) / 2};
    uint8_t *data = gr_new(arena, uint8_t, texture.size);
    for (size_t block = 0; block < gr_pixel_count(image) / 16; block++) {
        gr_rgba pixels[16];
        for (size_t i = 0; i < 16; i++) {
            pixels[i] = image.pixels[(block / (image.width / 4) * 4 + i / 4) * image.width +
                                     block % (image.width / 4) * 4 + i % 4];
        }
        stb_compress_dxt_block(data + 8 * block, (const uint8_t *)pixels, 0, STB_DXT_HIGHQUAL);
    }
    texture.data = data;
    return texture;
}

static double stored_size(gr_arena *arena, gr_texture texture) {
    texture.mip_count = 1;
    gr_pack_builder builder = gr_start_pack(arena, false);
    gr_runs runs = gr_split_blocks(arena, &texture);
    int32_t index = gr_add_section(&builder, GR_TAG_SPLIT_TEXTURE, runs.items, runs.count);
    return (double)builder.sections.items[index].row.stored_size;
}

static void quality_is_held_against_a_plain_encoder(void **state) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        gr_image image = panels(*state, 32u << seed, seed);
        gr_texture plain = encode_plainly(*state, image);
        gr_texture least = make(*state, image, (gr_texture_order){.quality = 0});
        gr_texture usual = make(*state, image, (gr_texture_order){.quality = GR_NONE});
        gr_texture best = make(*state, image, (gr_texture_order){.quality = 100});
        double par = decibels(*state, &plain, image);
        assert_between(decibels(*state, &least, image) - par, -3.6, -1.0);
        assert_between(decibels(*state, &usual, image) - par, -0.13, 1.0);
        assert_between(decibels(*state, &best, image) - par, 0.05, 10.0);
        assert_true(stored_size(*state, least) < stored_size(*state, usual));
        assert_true(stored_size(*state, usual) < stored_size(*state, best));
        size_t room = ZSTD_compressBound(plain.size);
        size_t whole = ZSTD_compress(gr_new(*state, uint8_t, room), room, plain.data, plain.size, 7);
        assert_between(stored_size(*state, usual) / (double)whole, 0.1, seed == 3 ? 0.7 : 1.0);
    }
}

static void a_repeating_image_costs_little_more_than_one_tile(void **state) {
    gr_image tile = panels(*state, 64, 5);
    gr_image image = blank(*state, 512, 512);
    for (size_t i = 0; i < gr_pixel_count(image); i++) {
        image.pixels[i] = tile.pixels[i / 512 % 64 * 64 + i % 64];
    }
    gr_texture_order order = {.quality = 100};
    assert_between(stored_size(*state, make(*state, image, order)) /
                       stored_size(*state, make(*state, tile, order)),
                   0.5, 4.0);
}

static void a_solid_colour_is_kept_within_a_level(void **state) {
    gr_random random = {4};
    for (int trial = 0; trial < 50; trial++) {
        uint64_t bits = gr_random_bits(&random);
        gr_image image = blank(*state, 8, 8);
        for (size_t i = 0; i < gr_pixel_count(image); i++) {
            memcpy(&image.pixels[i], &bits, sizeof(gr_rgba));
        }
        gr_texture texture = make(*state, image, (gr_texture_order){.quality = GR_BEST_QUALITY});
        gr_rgba got = gr_texture_image(*state, &texture).pixels[63];
        assert_near(got.r, image.pixels->r, 1);
        assert_near(got.g, image.pixels->g, 1);
        assert_near(got.b, image.pixels->b, 1);
        assert_int_equal(got.a, image.pixels->a);
    }
}

// Bytes of few values make neighbours alike, and so reach every mode.
static void any_blocks_come_back_from_their_streams(void **state) {
    gr_random random = {9};
    for (uint32_t trial = 0; trial < 60; trial++) {
        gr_texture texture = {.format = GR_TEXTURE_BC1 + trial % 3,
                              .width = 4 + gr_random_below(&random, 200),
                              .height = 1 + gr_random_below(&random, 90),
                              .mip_count = 3};
        for (uint32_t level = 0; level < texture.mip_count; level++) {
            texture.size += gr_mipmap_size(texture.format, gr_mipmap_side(texture.width, level),
                                           gr_mipmap_side(texture.height, level));
        }
        uint8_t *data = gr_new(*state, uint8_t, texture.size);
        for (size_t i = 0; i < texture.size; i++) {
            data[i] = (uint8_t)(gr_random_below(&random, 2u << trial % 8) * 37);
        }
        texture.data = data;
        gr_runs runs = gr_split_blocks(*state, &texture);
        gr_text joined = {.arena = *state};
        for (uint32_t i = 0; i < runs.count; i++) {
            gr_text_append(&joined, runs.items[i].data, runs.items[i].size);
        }
        uint8_t *again = gr_new(*state, uint8_t, texture.size);
        assert_true(gr_join_blocks((gr_view){(uint8_t *)joined.data, joined.size}, &texture, again));
        assert_memory_equal(again, data, texture.size);
        assert_false(gr_join_blocks((gr_view){(uint8_t *)joined.data, joined.size - 1}, &texture, again));
        texture.height++;
        assert_false(gr_join_blocks((gr_view){(uint8_t *)joined.data, joined.size}, &texture, again));
    }
}

static void bc_comes_only_in_whole_blocks(void **state) {
    static const struct {
        uint32_t width, height, max_size;
        bool nearest;
        gr_texture_format format;
        uint32_t stored_width, stored_height;
    } cases[] = {
        {250, 101, 2048, false, GR_TEXTURE_BC1, 252, 104}, {250, 101, 2048, true, GR_TEXTURE_RGBA8, 250, 101},
        {10, 1, 2048, false, GR_TEXTURE_RGBA8, 10, 1},     {300, 7, 102, false, GR_TEXTURE_BC1, 100, 4},
        {1, 3000, 2048, false, GR_TEXTURE_BC1, 4, 2048},   {3000, 2, 2048, false, GR_TEXTURE_BC1, 2048, 4}};
    for (size_t i = 0; i < GR_COUNT(cases); i++) {
        gr_image image = blank(*state, cases[i].width, cases[i].height);
        memset(image.pixels, 255, gr_pixel_count(image) * sizeof(gr_rgba));
        gr_texture texture = make(
            *state, image, (gr_texture_order){.max_size = cases[i].max_size, .nearest = cases[i].nearest});
        assert_int_equal(texture.format, cases[i].format);
        assert_int_equal(texture.width, cases[i].stored_width);
        assert_int_equal(texture.height, cases[i].stored_height);
    }
}

static double share_that_passes(const gr_rgba *pixels, uint32_t side, float cutoff) {
    uint32_t passed = 0;
    for (uint32_t i = 0; i < 4 * side * side; i++) {
        uint32_t x = i / 4 % side;
        uint32_t y = i / 4 / side;
        float alphas[2];
        for (uint32_t row = 0; row < 2; row++) {
            const gr_rgba *line = &pixels[(size_t)(y + row) % side * side];
            alphas[row] = gr_lerp(line[x].a, line[(x + 1) % side].a, i & 1 ? 0.75f : 0.25f);
        }
        passed += gr_lerp(alphas[0], alphas[1], i & 2 ? 0.75f : 0.25f) >= 255.0f * cutoff;
    }
    return passed / (4.0 * side * side);
}

// Scattered leaves, a fine fence that averages to one alpha, and a sieve that would close.
static void a_cut_out_keeps_its_coverage(void **state) {
    static const float cutoffs[] = {0.5f, 0.5f, 0.5f, 0.8f};
    for (uint32_t kind = 0; kind < GR_COUNT(cutoffs); kind++) {
        gr_image image = panels(*state, 256, 1);
        for (uint32_t i = 0; i < gr_pixel_count(image); i++) {
            uint32_t x = i % 256;
            bool leaf = gr_mix_bits(x / 3 + i / 256 / 3 * 1000) % 5 == 0;
            image.pixels[i].a = (kind == 1 ? x % 8 < 2 : kind == 2 ? !leaf : leaf) ? 255 : 0;
        }
        gr_texture texture =
            make(*state, image, (gr_texture_order){.cutoff = cutoffs[kind], .max_size = 128});
        const gr_rgba *pixels = (const gr_rgba *)gr_expand_texture(*state, &texture).data;
        for (uint32_t side = 128; side >= 8; pixels += (size_t)side * side, side /= 2) {
            assert_near(share_that_passes(pixels, side, cutoffs[kind]),
                        share_that_passes(image.pixels, 256, cutoffs[kind]), 0.07);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(quality_is_held_against_a_plain_encoder),
                                       arena_test(a_repeating_image_costs_little_more_than_one_tile),
                                       arena_test(a_solid_colour_is_kept_within_a_level),
                                       arena_test(any_blocks_come_back_from_their_streams),
                                       arena_test(bc_comes_only_in_whole_blocks),
                                       arena_test(a_cut_out_keeps_its_coverage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
