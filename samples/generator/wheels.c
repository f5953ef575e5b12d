// Wheels are twin discs, with room between them for the guide teeth.
#include "parts.h"

enum { BOLTS = 6, SPROCKET_TEETH = 11, MAX_PROFILE_POINTS = 10 };

// A wheel's own space: the axis points away from the hull, and sizes are shares of the radius and track
// width.
typedef struct wheel_space {
    gr_vec3 center, axis;
    float width, radius;
} wheel_space;

static void turn(tank_shop *shop, wheel_space wheel, const gr_vec2 *profile, uint32_t count, uint32_t sides) {
    gr_vec2 scaled[MAX_PROFILE_POINTS];
    for (uint32_t i = 0; i < count; i++) {
        scaled[i] = gr_v2(profile[i].x * wheel.width, profile[i].y * wheel.radius);
    }
    tank_add_lathe(shop, wheel.center, wheel.axis, scaled, count, sides);
}

static gr_vec3 on_face(wheel_space wheel, float out, float radius, float angle) {
    gr_vec3 spoke = gr_v3(0.0f, gr_cos(angle), gr_sin(angle));
    return gr_add_scaled(gr_add_scaled(wheel.center, wheel.axis, out * wheel.width), spoke,
                         radius * wheel.radius);
}

static void add_hub(tank_shop *shop, wheel_space wheel) {
    static const gr_vec2 hub[] = {
        {-0.3f, 0.0f}, {-0.3f, 0.24f}, {0.34f, 0.24f}, {0.42f, 0.13f}, {0.42f, 0.0f}};
    shop->material = TANK_PAINT;
    turn(shop, wheel, hub, GR_COUNT(hub), shop->sides / 2);
    shop->material = TANK_STEEL;
    for (uint32_t i = 0; i < BOLTS; i++) {
        float angle = 2.0f * GR_PI * (float)i / BOLTS;
        tank_add_rod(shop, on_face(wheel, 0.2f, 0.37f, angle), on_face(wheel, 0.3f, 0.37f, angle),
                     0.045f * wheel.radius, 5);
    }
}

// A dished disc on each side of the teeth, with a tyre of the given material.
static void add_discs(tank_shop *shop, wheel_space wheel, tank_material rim) {
    static const gr_vec2 back[] = {{0.08f, 0.0f}, {0.08f, 0.84f}};
    static const gr_vec2 tyre[] = {{0.08f, 0.84f}, {0.1f, 1.0f}, {0.36f, 1.0f}, {0.39f, 0.84f}};
    static const gr_vec2 dish[] = {{0.39f, 0.84f}, {0.39f, 0.76f}, {0.25f, 0.58f}, {0.25f, 0.0f}};
    for (int disc = 0; disc < 2; disc++) {
        shop->material = rim;
        turn(shop, wheel, tyre, GR_COUNT(tyre), shop->sides);
        shop->material = TANK_PAINT;
        turn(shop, wheel, back, GR_COUNT(back), shop->sides);
        turn(shop, wheel, dish, GR_COUNT(dish), shop->sides);
        wheel.axis = gr_neg(wheel.axis);
    }
}

// A ring of teeth whose tips reach `tips` radii.
static void add_toothed_ring(tank_shop *shop, wheel_space wheel, float out, float tips) {
    const gr_vec2 ring[] = {{out - 0.04f, 0.0f},  {out - 0.04f, 0.8f},  {out + 0.04f, 0.8f},
                            {out + 0.04f, 0.62f}, {out - 0.02f, 0.55f}, {out - 0.02f, 0.0f}};
    turn(shop, wheel, ring, GR_COUNT(ring), shop->sides);
    for (uint32_t i = 0; i < SPROCKET_TEETH; i++) {
        gr_quat spin =
            gr_quat_from_axis_angle(gr_v3(1.0f, 0.0f, 0.0f), 2.0f * GR_PI * (float)i / SPROCKET_TEETH);
        shop->frame = gr_transform_at(on_face(wheel, out, 0.0f, 0.0f), spin);
        tank_add_box(shop, gr_v3(0.0f, 0.5f * (0.76f + tips) * wheel.radius, 0.0f),
                     gr_v3(0.075f * wheel.width, (tips - 0.76f) * wheel.radius, 0.32f * wheel.radius), 0.36f);
    }
    shop->frame = gr_transform_identity();
}

float tank_add_wheel(tank_shop *shop, const tank_plan *plan, const tank_gear *gear, uint32_t index) {
    static const gr_vec2 roller[] = {{0.07f, 0.0f}, {0.07f, 1.0f}, {0.28f, 1.0f},
                                     {0.28f, 0.6f}, {0.33f, 0.3f}, {0.33f, 0.0f}};
    const tank_circle *circle = &gear->wheels[index];
    float side = gear->x < 0.0f ? -1.0f : 1.0f;
    wheel_space wheel = {gr_v3(gear->x, circle->center.y, circle->center.x), gr_v3(side, 0.0f, 0.0f),
                         plan->track_width * (plan->track == GR_TRACK_SOLID ? 1.6f : 1.0f), circle->radius};
    if (circle->role == GR_WHEEL_ROLLER) {
        shop->material = TANK_RUBBER;
        turn(shop, wheel, roller, GR_COUNT(roller), shop->sides / 2 + 2);
        wheel.axis = gr_neg(wheel.axis);
        turn(shop, wheel, roller, GR_COUNT(roller), shop->sides / 2 + 2);
        return circle->radius;
    }
    if (circle->role == GR_WHEEL_SPROCKET) {
        float tips = 1.0f + gear->inner / circle->radius;
        shop->material = TANK_STEEL;
        add_toothed_ring(shop, wheel, 0.27f, tips);
        add_toothed_ring(shop, wheel, -0.27f, tips);
        add_hub(shop, wheel);
        return tips * circle->radius;
    }
    if (plan->interleaved && circle->role == GR_WHEEL_ROAD) {
        wheel.center.x += (index % 2 ? 0.26f : -0.26f) * side * wheel.width;
        wheel.width *= 0.48f;
    }
    add_discs(shop, wheel, circle->role == GR_WHEEL_ROAD ? TANK_RUBBER : TANK_STEEL);
    add_hub(shop, wheel);
    return circle->radius;
}
