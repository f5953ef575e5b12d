// What half-tracks, bulldozers, rhomboids and other vehicles have that the sample tank has not.
#include "parts.h"

#include "asset/chain.h"

enum { LUGS = 18, COARSE_SIDES = 8 };

static void add_tyre(tank_shop *shop, gr_vec3 center, float radius, float width) {
    gr_vec3 half = gr_v3(0.5f * width, 0.0f, 0.0f);
    shop->material = TANK_RUBBER;
    tank_add_rod(shop, gr_sub(center, half), gr_add(center, half), 0.92f * radius, shop->sides);
    for (uint32_t i = 0; i < LUGS; i++) {
        shop->frame = gr_transform_at(
            center, gr_quat_from_axis_angle(gr_v3(1.0f, 0.0f, 0.0f), 2.0f * GR_PI * (float)i / LUGS));
        tank_add_box(shop, gr_v3(0.0f, 0.95f * radius, 0.0f), gr_v3(width, 0.1f * radius, 0.2f * radius),
                     0.9f);
    }
    shop->frame = gr_transform_identity();
    shop->material = TANK_PAINT;
    tank_add_rod(shop, gr_add_scaled(center, half, -1.1f), gr_add_scaled(center, half, 1.1f), 0.5f * radius,
                 shop->sides / 2);
}

void tank_add_axle(tank_shop *shop, const tank_plan *plan, float z, float radius) {
    gr_vec3 ends[2] = {gr_v3(-0.5f * plan->gauge, radius, z), gr_v3(0.5f * plan->gauge, radius, z)};
    tank_use_node(shop, "tyres", 0, gr_splat(0.0f));
    add_tyre(shop, ends[0], radius, 0.8f * plan->track_width);
    add_tyre(shop, ends[1], radius, 0.8f * plan->track_width);
    tank_use_node(shop, "axles", 0, gr_splat(0.0f));
    shop->material = TANK_STEEL;
    tank_add_rod(shop, ends[0], ends[1], 0.15f * radius, COARSE_SIDES);
}

gr_vec3 tank_add_arm(tank_shop *shop, const tank_plan *plan, const tank_gear *gear,
                     const tank_circle *wheel) {
    const float rise = 0.45f;
    float length = 1.3f * wheel->radius;
    float x = gear->x - copysignf(0.48f * plan->track_width, gear->x);
    shop->material = TANK_STEEL;
    shop->frame = gr_transform_at(gr_from_side_view(wheel->center, x),
                                  gr_quat_from_axis_angle(gr_v3(1.0f, 0.0f, 0.0f), rise));
    gr_vec3 pivot = gr_v3(0.0f, 0.0f, -length);
    gr_vec3 half = gr_v3(0.08f * plan->track_width, 0.0f, 0.0f);
    tank_add_box(shop, gr_scale(pivot, 0.5f),
                 gr_v3(half.x, 0.3f * wheel->radius, length + 0.2f * wheel->radius), 1.0f);
    tank_add_rod(shop, gr_sub(pivot, half), gr_add(pivot, half), 0.25f * wheel->radius, COARSE_SIDES);
    pivot = gr_transform_point(shop->frame, pivot);
    shop->frame = gr_transform_identity();
    return pivot;
}

// Corner 0 of an octagon that has a flat side at each end, or a corner there if it is `pointed`.
static gr_vec3 on_octagon(const tank_circle *wheel, uint32_t corner, bool pointed, float x) {
    float angle = 2.0f * GR_PI * ((float)(corner % COARSE_SIDES) - (pointed ? 0.0f : 0.5f)) / COARSE_SIDES;
    return gr_from_side_view(
        gr_add_scaled2(wheel->center, gr_v2(gr_cos(angle), gr_sin(angle)), wheel->radius), x);
}

// A wall across the lane, which looks to the right of the way from `a` to `b` in the side view.
static void add_wall(tank_shop *shop, gr_vec3 a, gr_vec3 b, float width) {
    gr_vec3 across = gr_v3(width, 0.0f, 0.0f);
    tank_add_quad(shop, (gr_vec3[]){a, gr_add(a, across), gr_add(b, across), b}, NULL);
}

static void add_sides(tank_shop *shop, const gr_vec3 left[4], float width) {
    gr_vec3 right[4];
    for (int i = 0; i < 4; i++) {
        right[3 - i] = gr_add(left[i], gr_v3(width, 0.0f, 0.0f));
    }
    tank_add_quad(shop, left, NULL);
    tank_add_quad(shop, right, NULL);
}

void tank_add_welded_wheel(tank_shop *shop, const tank_plan *plan, const tank_gear *gear, uint32_t index) {
    const tank_circle *wheel = &gear->wheels[index];
    bool on_bar = plan->layout == TANK_CRAWLER;
    bool joins_before = on_bar && wheel[-1].role == GR_WHEEL_ROAD;
    bool joins_after = on_bar && wheel[1].role == GR_WHEEL_ROAD;
    float width = 0.6f * plan->track_width;
    float x = gear->x - 0.5f * width;
    gr_vec3 at[COARSE_SIDES + 1];
    for (uint32_t i = 0; i <= COARSE_SIDES; i++) {
        at[i] = on_octagon(wheel, i, !on_bar, x);
    }
    shop->material = TANK_STEEL;
    for (uint32_t i = 0; i < COARSE_SIDES; i++) {
        if (!(i == 0 && joins_after) && !(i == COARSE_SIDES / 2 && joins_before)) {
            add_wall(shop, at[i], at[i + 1], width);
        }
        if (i % 2 == 0) {
            add_sides(shop, (gr_vec3[]){gr_from_side_view(wheel->center, x), at[i], at[i + 1], at[i + 2]},
                      width);
        }
    }
    if (joins_after) {
        gr_vec3 bar[4] = {at[0], on_octagon(wheel + 1, 5, false, x), on_octagon(wheel + 1, 4, false, x),
                          at[1]};
        add_wall(shop, bar[0], bar[1], width);
        add_wall(shop, bar[2], bar[3], width);
        add_sides(shop, bar, width);
    }
}

// The path, drawn in toward its middle.
static void ring_of(const tank_gear *gear, float share, float x, gr_vec3 *ring) {
    for (uint32_t i = 0; i < gear->path.count; i++) {
        ring[i] = gr_from_side_view(gr_lerp2(gr_v2(0.0f, 0.55f * gear->top), gear->path.items[i], share), x);
    }
}

void tank_add_welded_hull(tank_shop *shop, const tank_plan *plan, const tank_gear *gear) {
    float inside = 0.5f * (plan->gauge - plan->track_width);
    float outside = inside + plan->track_width;
    const gr_vec2 sections[] = {{1.0f, outside}, {1.0f, inside},  {0.6f, inside},
                                {0.6f, -inside}, {1.0f, -inside}, {1.0f, -outside}};
    gr_vec3 *rings = gr_new(shop->arena, gr_vec3, GR_COUNT(sections) * gear->path.count);
    for (size_t i = 0; i < GR_COUNT(sections); i++) {
        ring_of(gear, sections[i].x, sections[i].y, rings + i * gear->path.count);
    }
    shop->material = TANK_PAINT;
    tank_add_loft(shop, rings, GR_COUNT(sections), gear->path.count);
}

static void slab(tank_shop *shop, gr_vec3 low, gr_vec3 high, float taper) {
    shop->material = TANK_PAINT;
    tank_add_box(shop, gr_lerp3(low, high, 0.5f), gr_abs(gr_sub(high, low)), taper);
}

static void add_dozer(tank_shop *shop, const tank_plan *plan, float deck, float inside) {
    float length = plan->length;
    float outside = inside + plan->track_width + 0.1f * deck;
    slab(shop, gr_v3(-inside, 0.4f * deck, -0.5f * length), gr_v3(inside, 1.8f * deck, 0.5f * length), 1.0f);
    slab(shop, gr_v3(-inside, 1.8f * deck, -0.2f * length), gr_v3(inside, 3.0f * deck, 0.2f * length), 0.85f);
    slab(shop, gr_v3(-outside, 0.1f * deck, -0.8f * length), gr_v3(outside, 1.1f * deck, -0.76f * length),
         1.0f);
    for (int side = -1; side <= 1; side += 2) {
        float x = 0.5f * (float)side * plan->gauge;
        slab(shop, gr_v3(x - 0.3f * plan->track_width, 0.35f * deck, -0.36f * length),
             gr_v3(x + 0.3f * plan->track_width, 0.6f * deck, 0.36f * length), 1.0f);
        tank_add_rod(shop, gr_v3(0.4f * x, 0.6f * deck, -0.45f * length),
                     gr_v3(0.4f * x, 0.6f * deck, -0.78f * length), 0.08f * deck, COARSE_SIDES);
    }
}

// The tracks go round all of the hull, and the guns are in sponsons.
static void add_landship(tank_shop *shop, const tank_plan *plan, float deck, float inside) {
    float length = plan->length;
    slab(shop, gr_v3(-inside, 0.15f * deck, -0.3f * length), gr_v3(inside, 0.85f * deck, 0.3f * length),
         1.0f);
    for (int side = -1; side <= 1; side += 2) {
        float x = (float)side * (0.5f * plan->gauge + 0.45f * plan->track_width);
        float out = (float)side * 0.1f * length;
        slab(shop, gr_v3(x, 0.3f * deck, -0.15f * length), gr_v3(x + out, 0.7f * deck, 0.1f * length), 0.9f);
        tank_add_rod(shop, gr_v3(x + 0.5f * out, 0.5f * deck, -0.1f * length),
                     gr_v3(x + 0.5f * out, 0.5f * deck, -0.4f * length), 0.01f * length, COARSE_SIDES);
    }
}

void tank_add_odd_body(tank_shop *shop, const tank_plan *plan, float deck) {
    float length = plan->length;
    float inside = 0.5f * (plan->gauge - 1.1f * plan->track_width);
    tank_use_node(shop, "body", 0, gr_splat(0.0f));
    if (plan->body == TANK_DOZER_BODY) {
        add_dozer(shop, plan, deck, inside);
    } else if (plan->body == TANK_LANDSHIP_BODY) {
        add_landship(shop, plan, deck, inside);
    } else if (plan->body == TANK_LORRY_BODY) {
        slab(shop, gr_v3(-inside, 0.5f * deck, -0.95f * length), gr_v3(inside, 1.9f * deck, 0.55f * length),
             1.0f);
    } else {
        slab(shop, gr_v3(-inside, 0.4f * deck, -0.5f * length), gr_v3(inside, 1.2f * deck, 0.5f * length),
             1.0f);
        slab(shop, gr_v3(-inside, 1.2f * deck, -0.2f * length), gr_v3(inside, 2.2f * deck, 0.2f * length),
             0.8f);
        tank_add_rod(shop, gr_v3(0.0f, 1.6f * deck, -0.1f * length),
                     gr_v3(0.0f, 1.6f * deck + 0.15f * length, -0.36f * length), 0.04f * length,
                     COARSE_SIDES);
    }
}
