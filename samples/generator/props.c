// What goes with the tank in the sample level: a trailer, its wheel, and a gate.
#include "parts.h"

#include <string.h>

enum { ROUND = 20, THIN = 8 }; // sides

// Its origin is the middle of its axle, and its eye is 3 m ahead and 0.3 m above.
static void add_trailer(tank_shop *shop) {
    const gr_vec3 eye = {0.0f, 0.3f, -3.0f};
    shop->material = TANK_PAINT;
    tank_add_box(shop, gr_v3(0.0f, 0.25f, -0.1f), gr_v3(1.8f, 0.1f, 2.6f), 1.0f);
    for (int i = 0; i < 2; i++) {
        float side = i ? 1.0f : -1.0f;
        shop->material = TANK_PAINT;
        tank_add_box(shop, gr_v3(0.87f * side, 0.55f, -0.1f), gr_v3(0.06f, 0.5f, 2.6f), 1.0f);
        tank_add_box(shop, gr_v3(0.0f, 0.55f, 1.27f * side - 0.1f), gr_v3(1.68f, 0.5f, 0.06f), 1.0f);
        tank_add_box(shop, gr_v3(1.1f * side, 0.6f, 0.0f), gr_v3(0.4f, 0.04f, 1.1f), 1.0f);
        shop->material = TANK_STEEL;
        tank_add_box(shop, gr_v3(0.7f * side, 0.1f, 0.0f), gr_v3(0.1f, 0.2f, 0.8f), 1.0f);
        tank_add_rod(shop, gr_v3(0.7f * side, 0.2f, -1.2f), gr_v3(0.0f, eye.y, eye.z + 0.3f), 0.05f, THIN);
    }
    tank_add_rod(shop, gr_v3(-1.0f, 0.0f, 0.0f), gr_v3(1.0f, 0.0f, 0.0f), 0.06f, THIN);
    tank_add_rod(shop, gr_v3(0.0f, eye.y, eye.z + 0.35f), eye, 0.06f, THIN);
    shop->material = TANK_CANVAS;
    tank_add_box(shop, gr_v3(0.0f, 0.8f, -0.1f), gr_v3(1.66f, 1.0f, 2.46f), 0.75f);
}

// About X, with a radius of half a metre.
static void add_trailer_wheel(tank_shop *shop) {
    static const gr_vec2 tyre[] = {{-0.08f, 0.0f}, {-0.08f, 0.3f}, {-0.14f, 0.34f}, {-0.14f, 0.44f},
                                   {-0.08f, 0.5f}, {0.08f, 0.5f},  {0.14f, 0.44f},  {0.14f, 0.34f},
                                   {0.08f, 0.3f},  {0.08f, 0.0f}};
    shop->material = TANK_RUBBER;
    tank_add_lathe(shop, gr_splat(0.0f), gr_v3(1.0f, 0.0f, 0.0f), tyre, GR_COUNT(tyre), ROUND);
    shop->material = TANK_PAINT;
    tank_add_rod(shop, gr_v3(-0.1f, 0.0f, 0.0f), gr_v3(0.1f, 0.0f, 0.0f), 0.29f, ROUND);
    shop->material = TANK_STEEL;
    tank_add_rod(shop, gr_v3(-0.16f, 0.0f, 0.0f), gr_v3(0.16f, 0.0f, 0.0f), 0.09f, 6);
}

// Five bars and a brace, 6 m along X from the hinge at its origin. It hangs clear of the ground.
static void add_gate(tank_shop *shop) {
    enum { BARS = 5 };
    const float length = 6.0f;
    const float low = 0.6f;
    const float high = 1.8f;
    shop->material = TANK_LAMP;
    for (int i = 0; i < BARS; i++) {
        float y = gr_lerp(low, high, (float)i / (BARS - 1));
        tank_add_rod(shop, gr_v3(0.0f, y, 0.0f), gr_v3(length, y, 0.0f), 0.04f, THIN);
    }
    tank_add_rod(shop, gr_v3(0.0f, high, 0.0f), gr_v3(length, low, 0.0f), 0.03f, THIN);
    for (int i = 0; i < 3; i++) {
        float x = 0.5f * length * (float)i;
        tank_add_rod(shop, gr_v3(x, low - 0.05f, 0.0f), gr_v3(x, high + 0.05f, 0.0f), 0.06f, THIN);
    }
}

static const struct {
    const char *name;
    void (*add)(tank_shop *shop);
} props[] = {{"trailer", add_trailer}, {"trailer-wheel", add_trailer_wheel}, {"gate", add_gate}};

const char *tank_prop_name(size_t index) { return index < GR_COUNT(props) ? props[index].name : NULL; }

gr_model tank_make_prop(gr_arena *arena, const char *name) {
    tank_shop shop = {
        .arena = arena, .frame = gr_transform_identity(), .yaw = gr_quat_identity(), .division = 1};
    tank_use_node(&shop, "prop", GR_NONE, gr_splat(0.0f));
    tank_use_node(&shop, name, 0, gr_splat(0.0f));
    for (size_t i = 0; i < GR_COUNT(props); i++) {
        if (strcmp(name, props[i].name) == 0) {
            props[i].add(&shop);
        }
    }
    gr_model model = tank_gather_model(arena, &shop);
    tank_plan plan = tank_sample_plan();
    tank_add_materials(arena, &plan, &model);
    return model;
}
