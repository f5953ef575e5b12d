// Trees, a bush and tufts. They are ordinary models: the compiler works out how they bend.
#include "village.h"

static const gr_vec3 up = {0.0f, 1.0f, 0.0f};

static gr_vec3 any_direction(gr_random *random) {
    float y = gr_random_between(random, -1.0f, 1.0f);
    float bearing = gr_random_between(random, 0.0f, 2.0f * GR_PI);
    float level = sqrtf(1.0f - y * y);
    return gr_v3(level * gr_cos(bearing), y, level * gr_sin(bearing));
}

// `right` and `top` lead from its middle to its edges.
static void add_card(tank_shop *shop, gr_vec3 middle, gr_vec3 right, gr_vec3 top) {
    static const gr_vec2 uvs[4] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    gr_vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] =
            gr_add_scaled(gr_add_scaled(middle, right, 2.0f * uvs[i].x - 1.0f), top, 1.0f - 2.0f * uvs[i].y);
    }
    tank_add_quad(shop, corners, uvs);
}

static void add_limb(tank_shop *shop, gr_vec3 from, gr_vec3 to, float thick, float thin) {
    float length = gr_distance(from, to);
    const gr_vec2 profile[] = {{0.0f, 0.0f},
                               {0.0f, thick},
                               {0.3f * length, gr_lerp(thick, thin, 0.5f)},
                               {length, thin},
                               {length, 0.0f}};
    shop->material = VILLAGE_BARK;
    tank_add_lathe(shop, from, gr_normalize(gr_sub(to, from)), profile, GR_COUNT(profile),
                   thick > 0.2f ? 8 : 4);
}

// Sprays on an ellipsoid, which face roughly outward.
static void add_clump(tank_shop *shop, gr_random *random, gr_vec3 middle, gr_vec3 radii, int count,
                      float size) {
    shop->material = VILLAGE_LEAVES;
    for (int i = 0; i < count; i++) {
        gr_vec3 outward = any_direction(random);
        gr_vec3 facing = gr_normalize(gr_add_scaled(outward, any_direction(random), 0.8f));
        gr_vec3 right = gr_normalize(gr_cross(any_direction(random), facing));
        add_card(shop, gr_add_scaled(middle, gr_mul(outward, radii), gr_random_between(random, 0.5f, 1.0f)),
                 gr_scale(right, size), gr_scale(gr_cross(facing, right), size));
    }
}

static void add_oak(tank_shop *shop) {
    enum { BOUGHS = 12 };
    gr_random *random = &(gr_random){1};
    const gr_vec3 crown = {0.2f, 7.6f, 0.1f};
    add_limb(shop, gr_v3(0.0f, -0.4f, 0.0f), crown, 0.5f, 0.12f);
    add_clump(shop, random, gr_add(crown, up), gr_splat(1.5f), 20, 1.1f);
    for (int i = 0; i < BOUGHS; i++) {
        float rank = (float)i / BOUGHS;
        float bearing = 2.4f * (float)i;
        float reach = (3.7f - 2.0f * rank * rank) * gr_random_between(random, 0.8f, 1.1f);
        gr_vec3 fork = gr_scale(crown, 0.34f + 0.5f * rank);
        gr_vec3 tip = gr_add(fork, gr_v3(reach * gr_cos(bearing), 1.7f, reach * gr_sin(bearing)));
        add_limb(shop, fork, tip, 0.17f - 0.08f * rank, 0.04f);
        add_clump(shop, random, tip, gr_v3(1.4f, 1.0f, 1.4f), 15, 1.05f);
    }
}

static void add_poplar(tank_shop *shop) {
    enum { TIERS = 9 };
    gr_random *random = &(gr_random){2};
    add_limb(shop, gr_v3(0.0f, -0.4f, 0.0f), gr_v3(0.0f, 14.0f, 0.0f), 0.34f, 0.05f);
    for (int i = 0; i < TIERS; i++) {
        float girth = 0.3f + 1.1f * gr_sin(GR_PI * (0.2f + 0.8f * (float)i / (TIERS - 1)));
        add_clump(shop, random, gr_scale(up, 3.2f + 1.4f * (float)i), gr_v3(girth, 1.1f, girth), 16, 0.9f);
    }
}

static void add_bush(tank_shop *shop) {
    add_clump(shop, &(gr_random){3}, gr_scale(up, 0.6f), gr_v3(0.9f, 0.55f, 0.9f), 26, 0.6f);
}

// Three cards that cross, and lean outward so as to be seen from above.
static void add_tuft(tank_shop *shop, float width, float height) {
    for (int i = 0; i < 3; i++) {
        gr_vec3 right = {gr_cos(2.1f * (float)i), 0.0f, gr_sin(2.1f * (float)i)};
        gr_vec3 top = gr_scale(gr_add_scaled(up, gr_cross(right, up), 0.3f), 0.5f * height);
        add_card(shop, top, gr_scale(right, 0.5f * width), top);
    }
}

static void add_grass(tank_shop *shop) {
    shop->material = VILLAGE_BLADES;
    add_tuft(shop, 0.9f, 0.5f);
}

static void add_flowers(tank_shop *shop) {
    shop->material = VILLAGE_FLOWERS;
    add_tuft(shop, 0.6f, 0.6f);
}

const village_model village_plants[] = {{"oak", add_oak},     {"poplar", add_poplar},   {"bush", add_bush},
                                        {"grass", add_grass}, {"flowers", add_flowers}, {NULL, NULL}};
