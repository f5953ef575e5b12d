// The hull, the turret and the gun. Their details are drawn at the sample's size and scaled with the tank.
#include "parts.h"

static const float SAMPLE_LENGTH = 5.5f;

enum { TURRET_CORNERS = 12, TURRET_RINGS = 4, MAX_PROFILE_POINTS = 20 };

// Heights are from the deck.
typedef struct body {
    tank_shop *shop;
    const tank_plan *plan;
    float scale, deck;
    float inside, outside; // of the tracks, at the sample's size
    float belly;           // below the deck, likewise
} body;

static gr_vec3 at(const body *b, float x, float y, float z) {
    return gr_v3(x * b->scale, b->deck + y * b->scale, z * b->scale);
}

static void box(const body *b, tank_material material, gr_vec3 center, gr_vec3 size, float taper) {
    b->shop->material = material;
    tank_add_box(b->shop, at(b, center.x, center.y, center.z), gr_scale(size, b->scale), taper);
}

static void rod(const body *b, tank_material material, gr_vec3 from, gr_vec3 to, float radius) {
    b->shop->material = material;
    tank_add_rod(b->shop, at(b, from.x, from.y, from.z), at(b, to.x, to.y, to.z), radius * b->scale,
                 radius > 0.06f ? b->shop->sides * 2 / 3 : 6);
}

static void lathe(const body *b, gr_vec3 origin, gr_vec3 axis, const gr_vec2 *profile, uint32_t count) {
    gr_vec2 scaled[MAX_PROFILE_POINTS];
    for (uint32_t i = 0; i < count; i++) {
        scaled[i] = gr_scale2(profile[i], b->scale);
    }
    b->shop->material = TANK_PAINT;
    tank_add_lathe(b->shop, at(b, origin.x, origin.y, origin.z), axis, scaled, count, b->shop->sides * 2 / 3);
}

// A solid through rectangles, from the bottom up. Each is (height, half width, front, back), about `x`.
static void stack(const body *b, float x, const gr_vec4 *levels, uint32_t count) {
    gr_vec3 rings[16];
    for (uint32_t i = 0; i < count; i++) {
        gr_vec4 level = levels[i];
        rings[4 * i] = at(b, x - level.y, level.x, level.z);
        rings[4 * i + 1] = at(b, x - level.y, level.x, level.w);
        rings[4 * i + 2] = at(b, x + level.y, level.x, level.w);
        rings[4 * i + 3] = at(b, x + level.y, level.x, level.z);
    }
    b->shop->material = TANK_PAINT;
    tank_add_loft(b->shop, rings, count, 4);
}

static void add_hull(const body *b) {
    float half = b->inside - 0.05f;
    float roof = gr_lerp(b->inside, b->outside, 0.15f);
    const gr_vec4 tub[] = {
        {-b->belly, half, -2.25f, 2.5f}, {-0.24f, half, -3.05f, 2.98f}, {0.0f, half, -2.6f, 3.0f}};
    const gr_vec4 upper[] = {{0.0f, roof + 0.2f, -2.6f, 3.0f}, {0.36f, roof, -1.62f, 2.86f}};
    stack(b, 0.0f, tub, GR_COUNT(tub));
    stack(b, 0.0f, upper, GR_COUNT(upper));

    box(b, TANK_PAINT, gr_v3(-0.45f, 0.385f, -1.33f), gr_v3(0.56f, 0.05f, 0.44f), 0.86f);
    for (int i = -1; i <= 1; i++) {
        box(b, TANK_STEEL, gr_v3(-0.45f + 0.2f * (float)i, 0.39f, -1.59f), gr_v3(0.15f, 0.07f, 0.07f), 0.8f);
    }
    for (int i = 0; i < 16; i++) {
        gr_vec3 slat = gr_v3(i % 2 ? 0.46f : -0.46f, 0.375f, 1.85f + 0.06f * (float)(i - i % 2));
        box(b, TANK_STEEL, slat, gr_v3(0.78f, 0.035f, 0.075f), 0.96f);
    }
    for (int i = 0; i < 3; i++) {
        gr_vec3 front = at(b, 0.3f * (float)i + 0.05f, 0.19f, -2.13f);
        b->shop->frame = gr_transform_at(front, gr_quat_from_axis_angle(gr_v3(1.0f, 0.0f, 0.0f), -0.352f));
        b->shop->material = TANK_STEEL;
        tank_add_box(b->shop, gr_splat(0.0f), gr_scale(gr_v3(0.26f, 0.06f, 0.5f), b->scale), 0.88f);
    }
    b->shop->frame = gr_transform_identity();
}

// A plate over the track that bends down at both ends.
static void add_fender(const body *b, float side) {
    static const gr_vec2 line[] = {
        {-3.3f, -0.2f}, {-3.02f, -0.02f}, {-2.7f, 0.02f}, {2.95f, 0.02f}, {3.27f, -0.14f}};
    float left = side < 0.0f ? -b->outside - 0.04f : b->inside - 0.05f;
    float right = left + b->outside - b->inside + 0.09f;
    gr_vec3 rings[4 * GR_COUNT(line)];
    for (uint32_t i = 0; i < GR_COUNT(line); i++) {
        rings[4 * i] = at(b, left, line[i].y - 0.045f, line[i].x);
        rings[4 * i + 1] = at(b, right, line[i].y - 0.045f, line[i].x);
        rings[4 * i + 2] = at(b, right, line[i].y, line[i].x);
        rings[4 * i + 3] = at(b, left, line[i].y, line[i].x);
    }
    b->shop->material = TANK_PAINT;
    tank_add_loft(b->shop, rings, GR_COUNT(line), 4);
}

static void add_side(const body *b, float side) {
    add_fender(b, side);
    float edge = side * (b->outside - 0.12f);
    box(b, TANK_PAINT, gr_v3(edge, 0.14f, -0.9f), gr_v3(0.26f, 0.24f, 1.1f), 0.95f);
    box(b, TANK_PAINT, gr_v3(edge, 0.12f, 0.45f), gr_v3(0.26f, 0.2f, 1.2f), 0.95f);
    rod(b, TANK_STEEL, gr_v3(edge, 0.12f, 1.55f), gr_v3(edge, 0.12f, 2.55f), 0.1f);
    rod(b, TANK_STEEL, gr_v3(edge, 0.12f, 2.55f), gr_v3(edge, 0.17f, 2.85f), 0.045f);

    float lamp = side * (b->inside + 0.12f);
    rod(b, TANK_PAINT, gr_v3(lamp, 0.11f, -2.56f), gr_v3(lamp, 0.11f, -2.72f), 0.09f);
    rod(b, TANK_LAMP, gr_v3(lamp, 0.11f, -2.7f), gr_v3(lamp, 0.11f, -2.735f), 0.07f);
    box(b, TANK_STEEL, gr_v3(side * 0.6f * b->inside, -0.27f, -3.05f), gr_v3(0.06f, 0.16f, 0.2f), 0.7f);
    rod(b, TANK_CANVAS, gr_v3(side * 0.08f, 0.16f, 3.16f), gr_v3(side * 0.88f, 0.16f, 3.16f), 0.22f);

    for (int i = 0; b->plan->skirts && i < 5; i++) {
        gr_vec3 center = gr_v3(side * (b->outside + 0.05f), -0.3f * b->belly, 1.16f * (float)(i - 2));
        box(b, TANK_PAINT, center, gr_v3(0.025f, 0.6f * b->belly, 1.13f), 1.0f);
    }
}

static void add_turret_shell(const body *b) {
    static const gr_vec2 plan[TURRET_CORNERS / 2] = {{0.36f, -1.2f}, {0.88f, -0.78f}, {1.08f, -0.1f},
                                                     {1.02f, 0.7f},  {0.8f, 1.5f},    {0.45f, 1.62f}};
    static const gr_vec3 levels[TURRET_RINGS] = {
        {0.86f, 0.42f, 0.8f}, {1.0f, 0.6f, 1.0f}, {0.84f, 1.03f, 0.86f}, {0.68f, 1.12f, 0.72f}};
    gr_vec3 rings[TURRET_RINGS * TURRET_CORNERS];
    for (uint32_t ring = 0; ring < TURRET_RINGS; ring++) {
        for (uint32_t i = 0; i < TURRET_CORNERS; i++) {
            bool left = i < TURRET_CORNERS / 2;
            gr_vec2 corner = plan[left ? i : TURRET_CORNERS - 1 - i];
            rings[ring * TURRET_CORNERS + i] = at(b, (left ? -corner.x : corner.x) * levels[ring].x,
                                                  levels[ring].y, corner.y * levels[ring].z);
        }
    }
    b->shop->material = TANK_PAINT;
    tank_add_loft(b->shop, rings, TURRET_RINGS, TURRET_CORNERS);
}

static void add_turret(const body *b) {
    static const gr_vec2 cupola[] = {{0.0f, 0.0f},   {0.0f, 0.33f},  {0.15f, 0.31f}, {0.15f, 0.34f},
                                     {0.19f, 0.33f}, {0.25f, 0.18f}, {0.26f, 0.0f}};
    static const gr_vec2 hatch[] = {{0.0f, 0.0f}, {0.0f, 0.27f}, {0.06f, 0.26f}, {0.09f, 0.0f}};
    gr_vec3 up = gr_v3(0.0f, 1.0f, 0.0f);
    rod(b, TANK_STEEL, gr_v3(0.0f, 0.35f, 0.0f), gr_v3(0.0f, 0.44f, 0.0f), 0.84f);
    add_turret_shell(b);
    lathe(b, gr_v3(0.33f, 1.1f, 0.28f), up, cupola, GR_COUNT(cupola));
    lathe(b, gr_v3(-0.36f, 1.1f, 0.3f), up, hatch, GR_COUNT(hatch));
    box(b, TANK_PAINT, gr_v3(0.36f, 1.19f, -0.45f), gr_v3(0.3f, 0.17f, 0.28f), 0.88f);
    box(b, TANK_LAMP, gr_v3(0.36f, 1.2f, -0.585f), gr_v3(0.2f, 0.08f, 0.02f), 1.0f);
    rod(b, TANK_STEEL, gr_v3(0.33f, 1.3f, 0.02f), gr_v3(0.33f, 1.45f, -0.02f), 0.025f);
    box(b, TANK_STEEL, gr_v3(0.33f, 1.47f, 0.0f), gr_v3(0.07f, 0.09f, 0.36f), 0.9f);
    rod(b, TANK_STEEL, gr_v3(0.33f, 1.48f, -0.15f), gr_v3(0.33f, 1.52f, -0.72f), 0.017f);
    rod(b, TANK_STEEL, gr_v3(-0.45f, 1.1f, 0.95f), gr_v3(-0.45f, 1.24f, 0.96f), 0.035f);
    rod(b, TANK_STEEL, gr_v3(-0.45f, 1.2f, 0.96f), gr_v3(-0.45f, 2.1f, 1.1f), 0.008f);
    box(b, TANK_CANVAS, gr_v3(0.0f, 0.82f, 1.66f), gr_v3(0.95f, 0.36f, 0.36f), 0.9f);
    for (int i = 0; i < 8; i++) {
        float side = i < 4 ? -1.0f : 1.0f;
        float z = 0.1f + 0.13f * (float)(i % 4);
        rod(b, TANK_STEEL, gr_v3(side * 0.97f, 0.74f, z), gr_v3(side * 1.14f, 0.94f, z - 0.14f), 0.045f);
    }
}

static void add_gun(const body *b, gr_vec3 pivot) {
    static const gr_vec2 barrel[] = {{0.0f, 0.0f},    {0.0f, 0.19f},   {0.5f, 0.16f},   {0.62f, 0.1f},
                                     {1.75f, 0.085f}, {1.85f, 0.125f}, {2.3f, 0.125f},  {2.4f, 0.078f},
                                     {3.45f, 0.068f}, {3.47f, 0.105f}, {3.78f, 0.105f}, {3.8f, 0.055f},
                                     {3.5f, 0.055f},  {3.5f, 0.0f}};
    rod(b, TANK_CANVAS, gr_v3(-0.34f, pivot.y, pivot.z), gr_v3(0.34f, pivot.y, pivot.z), 0.25f);
    lathe(b, pivot, gr_v3(0.0f, 0.0f, -1.0f), barrel, GR_COUNT(barrel));
}

void tank_add_body(tank_shop *shop, const tank_plan *plan, float deck) {
    float scale = plan->length / SAMPLE_LENGTH;
    body b = {
        .shop = shop,
        .plan = plan,
        .scale = scale,
        .deck = deck,
        .inside = 0.5f * (plan->gauge - plan->track_width) / scale,
        .outside = 0.5f * (plan->gauge + plan->track_width) / scale,
        .belly = (deck - 1.25f * plan->wheel_radius) / scale,
    };
    tank_use_node(shop, "hull", 0, gr_splat(0.0f));
    add_hull(&b);
    add_side(&b, -1.0f);
    add_side(&b, 1.0f);
    if (plan->body == TANK_BARE_BODY) {
        return;
    }
    if (plan->turret != TURRET_SAMPLE) {
        tank_add_odd_turret(shop, plan, deck);
        return;
    }

    tank_use_node(shop, "turret", (int32_t)shop->node, at(&b, 0.0f, 0.36f, 0.0f));
    add_turret(&b);

    gr_vec3 pivot = gr_v3(0.0f, 0.76f, -1.05f);
    tank_use_node(shop, "gun", (int32_t)shop->node, at(&b, pivot.x, pivot.y, pivot.z));
    add_gun(&b, pivot);

    if (plan->stray) {
        tank_use_node(shop, "crate", 0, gr_splat(0.0f));
        box(&b, TANK_CANVAS, gr_v3(38.0f, -9.0f, 61.0f), gr_splat(1.0f), 1.0f);
    }
}
