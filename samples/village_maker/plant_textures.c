// Cut-outs of leaves and of grass, drawn a stroke at a time.
#include "village.h"

enum { SIDE = 256 };

static gr_rgba rgba_of(gr_vec3 color, uint8_t alpha) {
    color = gr_scale(gr_min3(color, gr_splat(1.0f)), 255.0f);
    return (gr_rgba){(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z, alpha};
}

// What is cut away has a colour too, since filtering mixes it in.
static gr_rgba *new_sheet(gr_arena *arena, gr_vec3 color) {
    gr_rgba *pixels = gr_new(arena, gr_rgba, SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        pixels[i] = rgba_of(color, 0);
    }
    return pixels;
}

static void dab(gr_rgba *pixels, gr_vec2 at, float radius, gr_vec3 color) {
    int right = GR_MIN((int)((at.x + radius) * SIDE), SIDE - 1);
    int bottom = GR_MIN((int)((at.y + radius) * SIDE), SIDE - 1);
    for (int y = GR_MAX((int)((at.y - radius) * SIDE), 0); y <= bottom; y++) {
        for (int x = GR_MAX((int)((at.x - radius) * SIDE), 0); x <= right; x++) {
            if (gr_distance2(gr_v2(((float)x + 0.5f) / SIDE, ((float)y + 0.5f) / SIDE), at) <= radius) {
                pixels[y * SIDE + x] = rgba_of(color, 255);
            }
        }
    }
}

static gr_texture texture_of(const char *name, const gr_rgba *pixels) {
    return (gr_texture){.name = name, .width = SIDE, .height = SIDE, .data = (const uint8_t *)pixels};
}

static gr_vec2 heading(float angle) { return gr_v2(gr_cos(angle), gr_sin(angle)); }

// A spray of them. Those drawn first lie deeper, and are darker.
gr_texture village_leaves(gr_arena *arena) {
    enum { LEAVES = 230, DABS = 16 };
    gr_random random = {1};
    gr_rgba *pixels = new_sheet(arena, gr_v3(0.26f, 0.33f, 0.15f));
    for (int leaf = 0; leaf < LEAVES; leaf++) {
        float bearing = gr_random_between(&random, 0.0f, 2.0f * GR_PI);
        float reach =
            (0.33f + 0.06f * gr_sin(5.0f * bearing)) * sqrtf(gr_random_between(&random, 0.0f, 1.0f));
        gr_vec2 stalk = gr_add_scaled2(gr_v2(0.5f, 0.5f), heading(bearing), reach);
        gr_vec2 along = gr_scale2(heading(bearing + gr_random_between(&random, -1.2f, 1.2f)), 0.085f);
        float light = 0.6f * (float)leaf / LEAVES + gr_random_between(&random, 0.0f, 0.4f);
        gr_vec3 color = gr_lerp3(gr_v3(0.15f, 0.22f, 0.1f), gr_v3(0.38f, 0.44f, 0.2f), light);
        for (int i = 0; i <= DABS; i++) {
            float t = (float)i / DABS;
            dab(pixels, gr_add_scaled2(stalk, along, t), 0.022f * gr_sin(GR_PI * t), color);
        }
    }
    return texture_of("leaves", pixels);
}

// A tuft, which stands on the bottom edge.
gr_texture village_blades(gr_arena *arena, bool flowers) {
    enum { DABS = 200 };
    static const gr_vec3 petals[] = {{0.85f, 0.14f, 0.09f}, {0.95f, 0.94f, 0.86f}, {0.93f, 0.8f, 0.2f}};
    gr_random random = {2};
    gr_rgba *pixels = new_sheet(arena, gr_v3(0.4f, 0.44f, 0.22f));
    for (int blade = 0; blade < (flowers ? 7 : 64); blade++) {
        float foot = gr_random_between(&random, 0.16f, 0.84f);
        float height = gr_random_between(&random, flowers ? 0.6f : 0.35f, 0.94f);
        float lean = 0.2f * (foot - 0.5f) + gr_random_between(&random, -0.16f, 0.16f);
        lean = gr_clamp(foot + lean, 0.04f, 0.96f) - foot;
        gr_vec3 tip = gr_lerp3(gr_v3(0.35f, 0.44f, 0.19f), gr_v3(0.62f, 0.58f, 0.33f),
                               gr_random_between(&random, 0.0f, 1.0f));
        gr_vec2 at = {0};
        for (int i = 0; i <= DABS; i++) {
            float t = (float)i / DABS;
            at = gr_v2(foot + lean * t * t, 1.0f - height * t);
            dab(pixels, at, flowers ? 0.004f : 0.002f + 0.008f * (1.0f - t * t),
                gr_lerp3(gr_v3(0.3f, 0.35f, 0.16f), tip, t));
        }
        for (int petal = 0; flowers && petal < 5; petal++) {
            dab(pixels, gr_add_scaled2(at, heading(0.4f * GR_PI * (float)petal), 0.018f), 0.018f,
                petals[blade % 3]);
        }
    }
    return texture_of(flowers ? "flowers" : "blades", pixels);
}
