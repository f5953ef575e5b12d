#include "asset/texels.h"
#include "compile/texture/texture.h"
#include "formats/image/image.h"
#include "tests/support/test.h"

// Columns take the two colours in turn.
static gr_image stripes(gr_arena *arena, uint32_t width, uint32_t height, gr_rgba even, gr_rgba odd) {
    gr_image image = {gr_new(arena, gr_rgba, (size_t)width * height), width, height};
    for (size_t i = 0; i < gr_pixel_count(image); i++) {
        image.pixels[i] = i % width % 2 ? odd : even;
    }
    return image;
}

static gr_texture make(gr_arena *arena, gr_image image, gr_texture_kind kind, bool compress) {
    gr_texture_order order = {
        .name = "", .kind = kind, .max_size = 64, .quality = GR_NONE, .compress = compress};
    return gr_make_texture(arena, &(gr_files){0}, image, &order);
}

static gr_rgba smallest_mipmap(gr_arena *arena, gr_texture_kind kind, gr_rgba even, gr_rgba odd) {
    gr_texture texture = make(arena, stripes(arena, 8, 4, even, odd), kind, false);
    assert_int_equal(texture.mip_count, 4);
    assert_int_equal(texture.size, 4 * (32 + 8 + 2 + 1));
    gr_rgba pixel;
    memcpy(&pixel, texture.data + texture.size - sizeof pixel, sizeof pixel);
    return pixel;
}

static void mipmaps_average_light_data_and_directions(void **state) {
    gr_rgba black = {0, 0, 0, 255};
    gr_rgba white = {255, 255, 255, 255};
    assert_near(smallest_mipmap(*state, GR_TEXTURE_COLOR, black, white).g, 188, 1);
    assert_near(smallest_mipmap(*state, GR_TEXTURE_DATA, black, white).g, 128, 1);
    gr_rgba faded = smallest_mipmap(*state, GR_TEXTURE_COLOR, (gr_rgba){0}, white);
    assert_int_equal(faded.g, 255);
    assert_near(faded.a, 128, 1);
    gr_rgba normal = smallest_mipmap(*state, GR_TEXTURE_NORMALS, gr_normal_pixel(gr_v3(0.8f, 0.0f, 0.6f)),
                                     gr_normal_pixel(gr_v3(-0.8f, 0.0f, 0.6f)));
    assert_near3(gr_pixel_normal(normal), gr_v3(0.0f, 0.0f, 1.0f), 0.02);
}

static void check_round_trip(gr_arena *arena, gr_image image, gr_texture_kind kind,
                             gr_texture_format format) {
    gr_texture texture = make(arena, image, kind, true);
    assert_int_equal(texture.format, format);
    const uint8_t *decoded = (const uint8_t *)gr_texture_image(arena, &texture).pixels;
    for (size_t i = 0; i < sizeof(gr_rgba) * gr_pixel_count(image); i++) {
        assert_near(decoded[i], ((const uint8_t *)image.pixels)[i], 12);
    }
}

static void compressed_ramps_come_back(void **state) {
    gr_image image = stripes(*state, 12, 8, (gr_rgba){0}, (gr_rgba){0});
    for (uint32_t i = 0; i < gr_pixel_count(image); i++) {
        uint8_t level = (uint8_t)(12 * (i % 12) + 5 * (i / 12));
        image.pixels[i] = (gr_rgba){level, (uint8_t)(level / 2), 40, 255};
    }
    check_round_trip(*state, image, GR_TEXTURE_COLOR, GR_TEXTURE_BC1);
    for (uint32_t i = 0; i < gr_pixel_count(image); i++) {
        image.pixels[i].a = (uint8_t)(30 * (i / 12));
    }
    check_round_trip(*state, image, GR_TEXTURE_COLOR, GR_TEXTURE_BC3);
    for (uint32_t i = 0; i < gr_pixel_count(image); i++) {
        uint32_t row = i / 12;
        image.pixels[i] =
            gr_normal_pixel(gr_normalize(gr_v3(0.1f * (float)(i % 12), -0.2f * (float)row, 1.0f)));
    }
    check_round_trip(*state, image, GR_TEXTURE_NORMALS, GR_TEXTURE_BC5);
}

static void the_size_cap_keeps_the_shape(void **state) {
    gr_texture texture =
        make(*state, stripes(*state, 200, 50, (gr_rgba){0}, (gr_rgba){0}), GR_TEXTURE_DATA, true);
    assert_int_equal(texture.width, 64);
    assert_int_equal(texture.height, 16);
    assert_int_equal(texture.mip_count, 7);
}

static void images_that_cannot_be_used_say_why(void **state) {
    gr_image image = stripes(*state, 3, 2, (gr_rgba){1, 2, 3, 4}, (gr_rgba){5, 6, 7, 8});
    gr_bytes png = gr_encode_png(*state, image);
    gr_image decoded;
    gr_error error;
    assert_ok(gr_decode_image(*state, png.data, png.size, &decoded, &error));
    assert_memory_equal(decoded.pixels, image.pixels, 6 * sizeof(gr_rgba));
    assert_int_equal(gr_decode_image(*state, png.data, png.size - 30, &decoded, &error), GR_ERROR_INPUT);
    assert_int_equal(gr_decode_image(*state, (const uint8_t *)"RIFF|", 5, &decoded, &error),
                     GR_ERROR_UNSUPPORTED);

    png = gr_encode_png(*state, stripes(*state, GR_MAX_IMAGE_SIDE + 1, 1, (gr_rgba){0}, (gr_rgba){0}));
    assert_int_equal(gr_decode_image(*state, png.data, png.size, &decoded, &error), GR_ERROR_LIMIT);
    assert_contains(error.message, "16384");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(mipmaps_average_light_data_and_directions), arena_test(compressed_ramps_come_back),
        arena_test(the_size_cap_keeps_the_shape), arena_test(images_that_cannot_be_used_say_why)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
