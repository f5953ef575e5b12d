// Houses, a church, and what stands between them. A ridge runs along Z.
#include "village.h"

static const float STOREY = 2.8f;
static const float FOOTING = 0.6f; // below the ground, so that a building may stand on a slope

static void add_box(tank_shop *shop, uint32_t material, gr_vec3 center, gr_vec3 size) {
    shop->material = material;
    tank_add_box(shop, center, size, 1.0f);
}

// A convex outline in X and Y, drawn out along Z.
static void add_prism(tank_shop *shop, uint32_t material, const gr_vec2 *outline, uint32_t count,
                      float length) {
    enum { MOST = 5 };
    gr_vec3 rings[2 * MOST];
    for (uint32_t i = 0; i < 2 * count; i++) {
        rings[i] = gr_v3(outline[i % count].x, outline[i % count].y, (i < count ? -0.5f : 0.5f) * length);
    }
    shop->material = material;
    tank_add_loft(shop, rings, 2, count);
}

// `size` is to the eaves. Returns the height of the ridge.
static float add_shell(tank_shop *shop, uint32_t material, gr_vec3 size) {
    const float pitch = 0.9f;
    float half = 0.5f * size.x;
    float ridge = size.y + pitch * half;
    const gr_vec2 gable[] = {
        {-half, -FOOTING}, {half, -FOOTING}, {half, size.y}, {0.0f, ridge}, {-half, size.y}};
    add_prism(shop, material, gable, GR_COUNT(gable), size.z);
    float eave = half + 0.5f;
    float low = ridge - pitch * eave;
    const gr_vec2 left[] = {{-eave, low}, {0.0f, ridge}, {0.0f, ridge + 0.22f}, {-eave, low + 0.22f}};
    const gr_vec2 right[] = {{0.0f, ridge}, {eave, low}, {eave, low + 0.22f}, {0.0f, ridge + 0.22f}};
    add_prism(shop, VILLAGE_TILES, left, 4, size.z + 0.8f);
    add_prism(shop, VILLAGE_TILES, right, 4, size.z + 0.8f);
    add_box(shop, VILLAGE_STONE, gr_v3(0.0f, 0.0f, 0.0f),
            gr_v3(size.x + 0.14f, 2.0f * FOOTING, size.z + 0.14f));
    return ridge;
}

// Makes a wall the plane Z = 0, seen from +Z. Side 0 is the front. Returns its width.
static float face_wall(tank_shop *shop, gr_vec3 size, int side) {
    gr_quat turn = gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), 0.5f * GR_PI * (float)(side + 1));
    shop->frame =
        gr_transform_at(gr_rotate(turn, gr_v3(0.0f, 0.0f, 0.5f * (side % 2 ? size.z : size.x))), turn);
    return side % 2 ? size.x : size.z;
}

static void add_window(tank_shop *shop, float x, float y, gr_vec2 size, bool shutters) {
    add_box(shop, VILLAGE_GLASS, gr_v3(x, y, 0.0f), gr_v3(size.x, size.y, 0.06f));
    add_box(shop, VILLAGE_PLASTER, gr_v3(x, y, 0.0f), gr_v3(0.06f, size.y, 0.1f));
    add_box(shop, VILLAGE_PLASTER, gr_v3(x, y + 0.15f * size.y, 0.0f), gr_v3(size.x, 0.05f, 0.09f));
    for (int i = 0; i < 2; i++) {
        float side = i ? 1.0f : -1.0f;
        add_box(shop, VILLAGE_TIMBER, gr_v3(x, y + side * (0.5f * size.y + 0.06f), 0.0f),
                gr_v3(size.x + 0.3f, 0.12f, 0.22f));
        if (shutters) {
            add_box(shop, VILLAGE_SHUTTERS, gr_v3(x + 0.75f * side * size.x, y, 0.0f),
                    gr_v3(0.48f * size.x, size.y, 0.14f));
        }
    }
}

static void add_door(tank_shop *shop, float x, float width, float height) {
    add_box(shop, VILLAGE_TIMBER, gr_v3(x, 0.5f * height, 0.0f), gr_v3(width + 0.3f, height + 0.3f, 0.2f));
    add_box(shop, VILLAGE_PLANKS, gr_v3(x, 0.5f * height, 0.0f), gr_v3(width, height, 0.26f));
}

// Posts between the windows of an upper storey, and beams above and below.
static void add_framing(tank_shop *shop, float width, int bays) {
    for (int i = 0; i <= bays; i++) {
        add_box(shop, VILLAGE_TIMBER,
                gr_v3((width - 0.16f) * ((float)i / (float)bays - 0.5f), 1.5f * STOREY, 0.0f),
                gr_v3(0.2f, STOREY, 0.08f));
    }
    for (int level = 1; level <= 2; level++) {
        add_box(shop, VILLAGE_TIMBER, gr_v3(0.0f, (float)level * STOREY - 0.1f, 0.0f),
                gr_v3(width + 0.1f, 0.22f, 0.12f));
    }
}

static void add_dwelling(tank_shop *shop, uint32_t material, gr_vec2 plan, int storeys) {
    const gr_vec2 window = {0.85f, 1.15f};
    gr_vec3 size = {plan.x, STOREY * (float)storeys + 0.3f, plan.y};
    float ridge = add_shell(shop, material, size);
    add_box(shop, VILLAGE_STONE, gr_v3(0.0f, ridge, 0.3f * plan.y), gr_v3(0.8f, 2.2f, 0.9f));
    for (int side = 0; side < 4; side++) {
        float width = face_wall(shop, size, side);
        int bays = (int)(width / 2.7f);
        for (int i = 0; i < bays * storeys; i++) {
            int storey = i / bays;
            float x = width * (((float)(i % bays) + 0.5f) / (float)bays - 0.5f);
            if (side == 0 && i == bays / 2) {
                add_door(shop, x, 1.0f, 2.1f);
            } else {
                add_window(shop, x, 1.6f + STOREY * (float)storey, window, true);
            }
        }
        if (side % 2) {
            add_window(shop, 0.0f, size.y + 1.1f, gr_scale2(window, 0.7f), false);
        }
        if (storeys > 1 && material == VILLAGE_PLASTER) {
            add_framing(shop, width, bays);
        }
    }
}

static void add_cottage(tank_shop *shop) { add_dwelling(shop, VILLAGE_PLASTER, gr_v2(7.0f, 10.0f), 1); }
static void add_house(tank_shop *shop) { add_dwelling(shop, VILLAGE_PLASTER, gr_v2(8.2f, 11.0f), 2); }
static void add_inn(tank_shop *shop) { add_dwelling(shop, VILLAGE_STONE, gr_v2(8.4f, 12.0f), 2); }

static void add_barn(tank_shop *shop) {
    const gr_vec3 size = {9.0f, 4.2f, 12.0f};
    add_shell(shop, VILLAGE_PLANKS, size);
    for (int side = 0; side < 4; side++) {
        face_wall(shop, size, side);
        add_door(shop, 0.0f, 3.4f, 3.2f);
    }
}

static void add_church(tank_shop *shop) {
    const gr_vec3 nave = {10.0f, 7.5f, 20.0f};
    const gr_vec3 tower = {5.6f, 19.0f, 5.6f};
    const gr_vec3 foot = {0.0f, 0.0f, 12.0f};
    add_shell(shop, VILLAGE_STONE, nave);
    add_box(shop, VILLAGE_STONE, gr_v3(0.0f, 0.5f * tower.y - FOOTING, foot.z), tower);
    shop->material = VILLAGE_IRON;
    tank_add_box(shop, gr_v3(0.0f, tower.y - FOOTING + 5.0f, foot.z), gr_v3(6.3f, 10.0f, 6.3f), 0.02f);
    for (int side = 0; side < 4; side++) {
        face_wall(shop, nave, side);
        for (int i = 0; side % 2 == 0 && i < 4; i++) {
            add_window(shop, 4.4f * ((float)i - 1.5f), 4.2f, gr_v2(1.2f, 3.4f), false);
        }
        face_wall(shop, tower, side);
        shop->frame.position = gr_add(shop->frame.position, foot);
        add_window(shop, -0.9f, 15.6f, gr_v2(0.9f, 2.4f), false);
        add_window(shop, 0.9f, 15.6f, gr_v2(0.9f, 2.4f), false);
        add_box(shop, VILLAGE_PLASTER, gr_v3(0.0f, 13.2f, 0.0f), gr_v3(tower.x + 0.3f, 0.3f, 0.3f));
        if (side == 3) {
            add_door(shop, 0.0f, 2.0f, 3.2f);
        }
    }
}

// The wall and the fence are 6 m along Z.

static void add_wall(tank_shop *shop) {
    const gr_vec2 section[] = {
        {-0.3f, -FOOTING}, {0.3f, -FOOTING}, {0.25f, 1.2f}, {0.0f, 1.35f}, {-0.25f, 1.2f}};
    add_prism(shop, VILLAGE_STONE, section, GR_COUNT(section), 6.0f);
}

static void add_fence(tank_shop *shop) {
    for (int i = 0; i < 3; i++) {
        add_box(shop, VILLAGE_BARK, gr_v3(0.0f, 0.55f, 2.0f * (float)(i - 1)), gr_v3(0.14f, 1.5f, 0.14f));
        add_box(shop, VILLAGE_PLANKS, gr_v3(0.08f, 0.4f + 0.36f * (float)i, 0.0f), gr_v3(0.04f, 0.14f, 6.0f));
    }
}

static void add_crate(tank_shop *shop) {
    add_box(shop, VILLAGE_PLANKS, gr_v3(0.0f, 0.5f, 0.0f), gr_splat(0.94f));
    for (int i = 0; i < 4; i++) {
        float a = i & 1 ? 0.45f : -0.45f;
        float b = i & 2 ? 0.45f : -0.45f;
        add_box(shop, VILLAGE_TIMBER, gr_v3(a, 0.5f, b), gr_v3(0.1f, 1.0f, 0.1f));
        add_box(shop, VILLAGE_TIMBER, gr_v3(0.0f, 0.5f + a, b), gr_v3(0.8f, 0.1f, 0.1f));
        add_box(shop, VILLAGE_TIMBER, gr_v3(a, 0.5f + b, 0.0f), gr_v3(0.1f, 0.1f, 0.8f));
    }
}

static void add_barrel(tank_shop *shop) {
    static const gr_vec2 staves[] = {{0.0f, 0.0f},  {0.0f, 0.3f}, {0.3f, 0.38f},
                                     {0.7f, 0.38f}, {1.0f, 0.3f}, {1.0f, 0.0f}};
    shop->material = VILLAGE_PLANKS;
    tank_add_lathe(shop, gr_splat(0.0f), gr_v3(0.0f, 1.0f, 0.0f), staves, GR_COUNT(staves), 12);
    shop->material = VILLAGE_IRON;
    tank_add_rod(shop, gr_v3(0.0f, 0.27f, 0.0f), gr_v3(0.0f, 0.33f, 0.0f), 0.39f, 12);
    tank_add_rod(shop, gr_v3(0.0f, 0.67f, 0.0f), gr_v3(0.0f, 0.73f, 0.0f), 0.39f, 12);
}

const village_model village_buildings[] = {
    {"cottage", add_cottage}, {"house", add_house}, {"inn", add_inn},     {"barn", add_barn},
    {"church", add_church},   {"wall", add_wall},   {"fence", add_fence}, {"crate", add_crate},
    {"barrel", add_barrel},   {NULL, NULL}};
