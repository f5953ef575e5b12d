#include "tests/support/meadow.h"

#include "base/random.h"
#include "formats/image/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MIDDLE = 4096 };

static const char tuft[] = "mtllib tuft.mtl\nusemtl blades\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                           "v -.5 0 0\nv .5 0 0\nv .5 .5 0\nv -.5 .5 0\nf 1/1 2/2 3/3 4/4\n"
                           "v -.25 0 -.43\nv .25 0 .43\nv .25 .5 .43\nv -.25 .5 -.43\nf 5/1 6/2 7/3 8/4\n"
                           "v -.25 0 .43\nv .25 0 -.43\nv .25 .5 -.43\nv -.25 .5 .43\nf 9/1 10/2 11/3 12/4\n";
static const char material[] = "newmtl blades\nmap_Kd blades.png\n";

void write_file_in(gr_arena *arena, const char *folder, const char *name, const void *data, size_t size) {
    FILE *file = fopen(gr_arena_format(arena, "%s/%s", folder, name), "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0) {
        abort();
    }
}

// From 0 to 1, with hills so many pixels apart.
static float noise(uint32_t x, uint32_t y, uint32_t gap) {
    float corners[4];
    for (uint32_t i = 0; i < 4; i++) {
        gr_random random = {
            gr_mix_bits((uint64_t)(x / gap + i % 2) << 40 | (uint64_t)(y / gap + i / 2) << 16 | gap)};
        corners[i] = gr_random_between(&random, 0.0f, 1.0f);
    }
    float across = (float)(x % gap) / (float)gap;
    return gr_lerp(gr_lerp(corners[0], corners[1], across), gr_lerp(corners[2], corners[3], across),
                   (float)(y % gap) / (float)gap);
}

static gr_rgba grey(float level) {
    uint8_t byte = gr_color_byte(level);
    return (gr_rgba){byte, byte, byte, 255};
}

static gr_rgba hills(uint32_t x, uint32_t y, uint32_t side) {
    x += MIDDLE - side / 2;
    y += MIDDLE - side / 2;
    return grey(0.8f * noise(x, y, 64) + 0.2f * noise(x, y, 16));
}

static gr_rgba turf(uint32_t x, uint32_t y, uint32_t side) {
    bool bare = x < side / 4 && y < side / 4;
    x += MIDDLE - side / 2;
    y += MIDDLE - side / 2;
    float level = 2.0f * noise(x, y, 40) + noise(x, y, 10) + 0.3f * noise(x, y, 3) - 0.8f;
    return grey(bare ? 0.0f : level);
}

static gr_rgba blades(uint32_t x, uint32_t y, uint32_t side) {
    float length = noise(x / 8, 0, 1);
    bool solid = fabsf((float)(x % 8) - 3.5f) < 3.0f * ((float)y / (float)side - 0.5f * length);
    return (gr_rgba){90, (uint8_t)(120.0f + 40.0f * length), 50, solid ? 255 : 0};
}

static void paint(gr_arena *arena, const char *folder, const char *name, uint32_t side,
                  gr_rgba (*color)(uint32_t, uint32_t, uint32_t)) {
    gr_image image = {gr_new(arena, gr_rgba, (size_t)side * side), side, side};
    for (uint32_t i = 0; i < side * side; i++) {
        image.pixels[i] = color(i % side, i / side, side);
    }
    gr_bytes png = gr_encode_png(arena, image);
    write_file_in(arena, folder, name, png.data, png.size);
}

const char *write_meadow(gr_arena *arena, const char *name, uint32_t side) {
    const char *folder = gr_arena_format(arena, GROUSER_BUILD_DIR "/%s", name);
    mkdir(folder, S_IRWXU);
    write_file_in(arena, folder, "tuft.obj", tuft, strlen(tuft));
    write_file_in(arena, folder, "tuft.mtl", material, strlen(material));
    paint(arena, folder, "blades.png", 128, blades);
    paint(arena, folder, "hills.png", side, hills);
    paint(arena, folder, "turf.png", side, turf);
    return folder;
}
