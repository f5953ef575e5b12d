// Turrets and guns in the other ways that artists make them, on the bare hull. What turns is on the nodes
// `turret` and `gun`, even where it shares its edges with its neighbour.
#include "parts.h"

static const float SAMPLE_LENGTH = 5.5f;
static const float ROOF = 0.36f; // of the bare hull, above its deck

enum { CORNERS = 8 };

typedef struct bench {
    tank_shop *shop;
    float scale, deck;
} bench;

typedef struct ring {
    gr_vec3 points[CORNERS];
} ring;

static gr_vec3 at(const bench *b, float x, float y, float z) {
    return gr_v3(x * b->scale, b->deck + (ROOF + y) * b->scale, z * b->scale);
}

// A box with its corners cut off, counter-clockwise about u x v.
static ring make_ring(const bench *b, gr_vec3 center, gr_vec3 u, gr_vec3 v) {
    static const gr_vec2 corners[CORNERS] = {{0.0f, -1.0f}, {0.8f, -0.9f}, {1.0f, 0.0f},  {0.8f, 0.9f},
                                             {0.0f, 1.0f},  {-0.8f, 0.9f}, {-1.0f, 0.0f}, {-0.8f, -0.9f}};
    ring made;
    for (int i = 0; i < CORNERS; i++) {
        gr_vec3 point = gr_add_scaled(gr_add_scaled(center, u, corners[i].x), v, corners[i].y);
        made.points[i] = at(b, point.x, point.y, point.z);
    }
    return made;
}

static ring level(const bench *b, float y, float half_width, float half_length) {
    return make_ring(b, gr_v3(0.0f, y, 0.0f), gr_v3(half_width, 0.0f, 0.0f), gr_v3(0.0f, 0.0f, -half_length));
}

// Seen from the front.
static ring section(const bench *b, float z, float half_width, float half_height) {
    return make_ring(b, gr_v3(0.0f, 0.35f, z), gr_v3(-half_width, 0.0f, 0.0f),
                     gr_v3(0.0f, half_height, 0.0f));
}

// The faces from one ring to the next, or half of them.
static void band(const bench *b, ring from, ring to, int first, int end) {
    for (int i = first; i < end; i++) {
        int next = (i + 1) % CORNERS;
        tank_add_quad(b->shop, (gr_vec3[]){from.points[i], from.points[next], to.points[next], to.points[i]},
                      NULL);
    }
}

static void lid(const bench *b, ring edge, bool reversed) {
    const gr_vec3 *p = edge.points;
    for (int i = 0; i < 3; i++) {
        gr_vec3 corners[4] = {p[i], p[i + 1], p[6 - i], p[7 - i]};
        if (reversed) {
            GR_SWAP(gr_vec3, corners[1], corners[3]);
        }
        tank_add_quad(b->shop, corners, NULL);
    }
}

static void begin_turret(const bench *b) {
    tank_use_node(b->shop, "turret", (int32_t)b->shop->node, at(b, 0.0f, 0.0f, 0.0f));
}

static void begin_gun(const bench *b, gr_vec3 trunnions) {
    tank_use_node(b->shop, "gun", (int32_t)b->shop->node, trunnions);
}

static void add_barrel(const bench *b, float x, float y, float z, float rise) {
    tank_add_rod(b->shop, at(b, x, y - 0.05f * rise, z + 0.15f), at(b, x, y + rise, z - 2.8f),
                 0.08f * b->scale, 12);
}

static void add_plain_shell(const bench *b, float bottom, float top, float half_width, float half_length) {
    ring rings[] = {level(b, bottom, half_width, half_length),
                    level(b, top, 0.85f * half_width, 0.95f * half_length)};
    band(b, rings[0], rings[1], 0, CORNERS);
    lid(b, rings[0], true);
    lid(b, rings[1], false);
}

// The turret is drawn up out of a second deck.
static void add_welded_turret(const bench *b) {
    ring rings[] = {level(b, -0.3f, 1.0f, 2.4f), level(b, 0.2f, 1.0f, 2.3f), level(b, 0.2f, 0.8f, 1.0f),
                    level(b, 0.9f, 0.7f, 0.95f)};
    lid(b, rings[0], true);
    band(b, rings[0], rings[1], 0, CORNERS);
    band(b, rings[1], rings[2], 0, CORNERS);
    begin_turret(b);
    band(b, rings[2], rings[3], 0, CORNERS);
    lid(b, rings[3], false);
    begin_gun(b, at(b, 0.0f, 0.55f, -0.97f));
    add_barrel(b, 0.0f, 0.55f, -0.97f, 0.0f);
}

// Returns the rim of the port in its face.
static ring add_ported_shell(const bench *b, float rear, float front, float half_width, float port) {
    ring rings[] = {section(b, rear, half_width, 0.36f), section(b, front, half_width, 0.36f),
                    section(b, front, port, port)};
    lid(b, rings[0], true);
    band(b, rings[0], rings[1], 0, CORNERS);
    band(b, rings[1], rings[2], 0, CORNERS);
    return rings[2];
}

// The barrel is drawn out of the turret's face.
static void add_welded_gun(const bench *b) {
    begin_turret(b);
    ring port = add_ported_shell(b, 1.0f, -1.0f, 0.8f, 0.1f);
    ring muzzle = section(b, -3.8f, 0.1f, 0.1f);
    begin_gun(b, at(b, 0.0f, 0.35f, -1.0f));
    band(b, port, muzzle, 0, CORNERS);
    lid(b, muzzle, false);
}

// Each half touches the deck more than it does the other.
static void add_halved_turret(const bench *b) {
    begin_turret(b);
    for (int side = -1; side <= 1; side += 2) {
        tank_add_box(b->shop, at(b, 0.42f * (float)side, 0.35f, 0.0f),
                     gr_scale(gr_v3(0.83f, 0.7f, 2.0f), b->scale), 1.0f);
    }
    tank_add_rod(b->shop, at(b, -0.5f, 0.7f, 0.8f), at(b, -0.5f, 2.0f, 0.8f), 0.01f * b->scale, 6);
    begin_gun(b, at(b, 0.0f, 0.35f, -1.0f));
    add_barrel(b, 0.0f, 0.35f, -1.0f, 0.0f);
}

static void add_twin_guns(const bench *b) {
    begin_turret(b);
    add_plain_shell(b, 0.0f, 0.8f, 0.9f, 1.0f);
    begin_gun(b, at(b, 0.0f, 0.4f, -0.95f));
    add_barrel(b, -0.3f, 0.4f, -0.95f, 0.7f);
    add_barrel(b, 0.3f, 0.4f, -0.95f, 0.7f);
}

// It stands on a second storey, which has a crate and an aerial beside it.
static void add_turned_turret(const bench *b) {
    tank_add_box(b->shop, at(b, 0.0f, 0.1f, 0.3f), gr_scale(gr_v3(2.0f, 0.2f, 3.4f), b->scale), 1.0f);
    tank_add_box(b->shop, at(b, 0.0f, 0.3f, 1.6f), gr_scale(gr_v3(0.8f, 0.2f, 0.5f), b->scale), 1.0f);
    tank_add_rod(b->shop, at(b, 0.9f, 0.2f, 1.8f), at(b, 0.9f, 2.0f, 1.8f), 0.01f * b->scale, 6);
    gr_quat turn = gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), 0.5f);
    begin_turret(b);
    b->shop->frame.rotation = turn;
    add_plain_shell(b, 0.2f, 0.9f, 0.8f, 0.95f);
    begin_gun(b, gr_rotate(turn, at(b, 0.0f, 0.6f, -0.92f)));
    add_barrel(b, 0.0f, 0.6f, -0.92f, 0.0f);
    b->shop->frame = gr_transform_identity();
}

static void add_necked_turret(const bench *b) {
    begin_turret(b);
    tank_add_box(b->shop, at(b, 0.0f, 0.04f, 0.0f), gr_scale(gr_v3(1.0f, 0.3f, 1.0f), b->scale), 1.0f);
    tank_add_box(b->shop, at(b, 0.0f, 0.5f, 0.35f), gr_scale(gr_v3(1.8f, 0.7f, 2.5f), b->scale), 1.0f);
    begin_gun(b, at(b, 0.0f, 0.5f, -0.9f));
    add_barrel(b, 0.0f, 0.5f, -0.9f, 0.0f);
}

static void add_casemate(const bench *b) {
    tank_add_box(b->shop, at(b, 0.0f, 0.3f, 0.5f), gr_scale(gr_v3(2.3f, 0.8f, 4.6f), b->scale), 1.0f);
    begin_gun(b, at(b, 0.0f, 0.35f, -1.8f));
    add_barrel(b, 0.0f, 0.35f, -1.8f, 0.0f);
}

static void add_bustled_turret(const bench *b) {
    begin_turret(b);
    ring rings[] = {level(b, 0.0f, 0.7f, 0.8f), level(b, 0.3f, 0.8f, 1.9f), level(b, 0.8f, 0.7f, 1.8f)};
    lid(b, rings[0], true);
    band(b, rings[0], rings[1], 0, CORNERS);
    band(b, rings[1], rings[2], 0, CORNERS);
    lid(b, rings[2], false);
    begin_gun(b, at(b, 0.0f, 0.5f, -1.85f));
    add_barrel(b, 0.0f, 0.5f, -1.85f, 0.0f);
}

// A second deck with a step in it, which has an oblong hole at its top unless it is `closed`.
static void add_upper_deck(const bench *b, float half_width, float half_length, bool closed) {
    ring rings[] = {level(b, -0.9f, 1.25f, 2.9f), level(b, 0.05f, 1.25f, 2.9f), level(b, 0.05f, 1.0f, 1.7f),
                    level(b, 0.4f, 1.0f, 1.6f), level(b, 0.4f, half_width, half_length)};
    for (size_t i = 0; i + 1 < GR_COUNT(rings); i++) {
        band(b, rings[i], rings[i + 1], 0, CORNERS);
    }
    lid(b, rings[0], true);
    if (closed) {
        lid(b, rings[4], false);
    }
}

static void add_shielded_turret(const bench *b) {
    add_upper_deck(b, 0.5f, 0.5f, true);
    begin_turret(b);
    add_plain_shell(b, 0.4f, 1.2f, 0.65f, 0.65f);
    begin_gun(b, at(b, 0.0f, 0.85f, -0.62f));
    add_barrel(b, 0.0f, 0.85f, -0.62f, 0.0f);
    tank_add_box(b->shop, at(b, 0.0f, 0.85f, -1.5f), gr_scale(gr_v3(0.9f, 0.7f, 0.1f), b->scale), 1.0f);
}

static void add_turret_over_hole(const bench *b) {
    add_upper_deck(b, 0.6f, 1.1f, false);
    begin_turret(b);
    add_plain_shell(b, 0.4f, 1.1f, 0.75f, 1.2f);
    begin_gun(b, at(b, 0.0f, 0.75f, -1.17f));
    add_barrel(b, 0.0f, 0.75f, -1.17f, 0.0f);
}

static void add_sunken_turret(const bench *b) {
    add_upper_deck(b, 0.5f, 0.5f, true);
    begin_turret(b);
    add_plain_shell(b, -1.1f, 1.1f, 0.8f, 0.8f);
    begin_gun(b, at(b, 0.0f, 0.75f, -0.77f));
    add_barrel(b, 0.0f, 0.75f, -0.77f, 0.0f);
}

static void add_block(const bench *b, gr_vec3 center, gr_vec3 size) {
    tank_add_box(b->shop, at(b, center.x, center.y, center.z), gr_scale(size, b->scale), 1.0f);
}

static void add_railgun(const bench *b) {
    begin_turret(b);
    add_plain_shell(b, 0.0f, 0.8f, 0.9f, 1.0f);
    begin_gun(b, at(b, 0.0f, 0.45f, -0.97f));
    add_block(b, gr_v3(0.0f, 0.45f, -2.35f), gr_v3(0.5f, 0.2f, 3.0f));
}

static void add_sleeved_gun(const bench *b) {
    begin_turret(b);
    add_plain_shell(b, 0.0f, 1.1f, 1.0f, 1.0f);
    begin_gun(b, at(b, 0.0f, 0.65f, -0.97f));
    tank_add_rod(b->shop, at(b, 0.0f, 0.65f, -0.85f), at(b, 0.0f, 0.65f, -2.0f), 0.38f * b->scale, 12);
    tank_add_rod(b->shop, at(b, 0.0f, 0.65f, -1.9f), at(b, 0.0f, 0.65f, -5.0f), 0.21f * b->scale, 12);
}

static void add_gun_with_drum(const bench *b) {
    add_block(b, gr_v3(0.0f, 0.1f, 0.0f), gr_v3(1.9f, 0.2f, 2.2f));
    add_block(b, gr_v3(0.0f, -0.2f, -1.7f), gr_v3(1.9f, 0.2f, 1.4f));
    begin_turret(b);
    add_plain_shell(b, 0.2f, 0.9f, 0.8f, 0.9f);
    begin_gun(b, at(b, 0.0f, 0.5f, -0.88f));
    add_barrel(b, 0.0f, 0.5f, -0.88f, 0.0f);
    tank_add_rod(b->shop, at(b, 0.0f, 0.25f, -1.5f), at(b, 0.0f, 0.25f, -2.0f), 0.33f * b->scale, 12);
}

// A machine gun stands on its top, and reaches far ahead.
static void add_rack(const bench *b) {
    begin_turret(b);
    add_block(b, gr_v3(0.0f, 0.45f, 0.0f), gr_v3(1.7f, 0.9f, 0.9f));
    add_block(b, gr_v3(0.0f, 1.05f, -0.7f), gr_v3(0.3f, 0.3f, 2.0f));
    begin_gun(b, at(b, 0.0f, 0.5f, 0.0f));
    for (int i = 0; i < 4; i++) {
        float x = i & 1 ? 0.9f : -0.9f;
        float y = i & 2 ? 0.75f : 0.25f;
        tank_add_rod(b->shop, at(b, x, y, 1.0f), at(b, x, y, -3.6f), 0.12f * b->scale, 12);
    }
}

static void add_tall_turret(const bench *b) {
    add_block(b, gr_v3(0.0f, -0.2f, 0.0f), gr_v3(2.6f, 1.0f, 5.6f));
    begin_turret(b);
    add_plain_shell(b, 0.3f, 2.5f, 1.2f, 2.4f);
    begin_gun(b, at(b, 0.0f, 1.0f, -2.36f));
    add_barrel(b, 0.0f, 1.0f, -2.36f, 0.0f);
}

static void add_turned_howitzer(const bench *b) {
    gr_quat turn = gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), 0.5f);
    begin_turret(b);
    b->shop->frame.rotation = turn;
    add_block(b, gr_v3(0.0f, 0.45f, 0.0f), gr_v3(2.2f, 0.9f, 2.4f));
    begin_gun(b, gr_rotate(turn, at(b, 0.0f, 0.5f, -1.2f)));
    add_block(b, gr_v3(0.0f, 0.5f, -1.7f), gr_v3(0.25f, 0.25f, 1.2f));
    b->shop->frame = gr_transform_identity();
}

// A parapet on the deck comes up to its mantlet, and touches more of that than the turret does.
static void add_turret_behind_parapet(const bench *b) {
    add_block(b, gr_v3(0.0f, -0.25f, -1.75f), gr_v3(1.5f, 0.8f, 1.4f));
    begin_turret(b);
    add_plain_shell(b, 0.0f, 0.9f, 0.9f, 1.0f);
    begin_gun(b, at(b, 0.0f, 0.45f, -0.98f));
    add_block(b, gr_v3(0.0f, 0.45f, -1.22f), gr_v3(1.1f, 0.6f, 0.5f));
    add_barrel(b, 0.0f, 0.45f, -1.45f, 0.0f);
}

static void add_stubby_gun(const bench *b) {
    begin_turret(b);
    add_plain_shell(b, 0.0f, 1.1f, 0.9f, 1.0f);
    begin_gun(b, at(b, 0.0f, 0.55f, -0.97f));
    tank_add_rod(b->shop, at(b, 0.0f, 0.55f, -0.9f), at(b, 0.0f, 0.55f, -1.35f), 0.25f * b->scale, 12);
}

// A ram comes out of the cab as a gun would, and tips a lever that goes down to the bucket.
static void add_loader(const bench *b) {
    add_plain_shell(b, 0.0f, 1.5f, 0.8f, 0.9f);
    tank_add_rod(b->shop, at(b, 0.0f, 0.6f, -0.7f), at(b, 0.0f, 0.6f, -3.3f), 0.1f * b->scale, 12);
    tank_add_rod(b->shop, at(b, 0.0f, 0.75f, -3.2f), at(b, 0.0f, -1.1f, -3.9f), 0.12f * b->scale, 4);
    add_block(b, gr_v3(0.0f, -1.1f, -4.2f), gr_v3(3.0f, 0.8f, 0.7f));
}

static void add_turret_among_rails(const bench *b) {
    for (int i = 0; i < 48; i++) {
        float x = (i % 2 ? 1.0f : -1.0f) * (0.9f + 0.002f * (float)i);
        tank_add_rod(b->shop, at(b, x, 0.0f, -0.5f), at(b, x, 0.0f, 1.5f), 0.015f * b->scale, 4);
    }
    begin_turret(b);
    add_plain_shell(b, 0.0f, 1.0f, 0.6f, 0.6f);
    begin_gun(b, at(b, 0.0f, 0.55f, -0.58f));
    tank_add_rod(b->shop, at(b, 0.0f, 0.55f, -0.5f), at(b, 0.0f, 0.55f, -1.7f), 0.08f * b->scale, 12);
}

static ring circle(const bench *b, float y, float radius) {
    ring made;
    for (int i = 0; i < CORNERS; i++) {
        float angle = 2.0f * GR_PI * (float)i / CORNERS;
        made.points[i] = at(b, radius * gr_sin(angle), y, radius * gr_cos(angle));
    }
    return made;
}

static void add_turret_with_deep_collar(const bench *b) {
    gr_vec3 across = gr_v3(0.8f, 0.0f, 0.0f);
    gr_vec3 along = gr_v3(0.0f, 0.0f, -1.2f);
    ring rings[] = {circle(b, -0.8f, 0.55f), circle(b, 0.0f, 0.55f),
                    make_ring(b, gr_v3(0.0f, 0.0f, -0.3f), across, along),
                    make_ring(b, gr_v3(0.0f, 0.7f, -0.3f), across, along)};
    add_block(b, gr_v3(0.0f, -0.5f, 0.0f), gr_v3(2.8f, 1.0f, 6.2f));
    begin_turret(b);
    lid(b, rings[0], true);
    for (size_t i = 0; i + 1 < GR_COUNT(rings); i++) {
        band(b, rings[i], rings[i + 1], 0, CORNERS);
    }
    lid(b, rings[3], false);
    begin_gun(b, at(b, 0.0f, 0.4f, -1.5f));
    add_barrel(b, 0.0f, 0.4f, -1.5f, 0.0f);
}

// Two faces of the barrel are split along their length.
static void add_gun_with_t_junctions(const bench *b) {
    begin_turret(b);
    ring port = add_ported_shell(b, 1.0f, -1.0f, 0.8f, 0.1f);
    ring muzzle = section(b, -3.8f, 0.1f, 0.1f);
    begin_gun(b, at(b, 0.0f, 0.35f, -1.0f));
    for (int i = 0; i < CORNERS; i += CORNERS / 2) {
        gr_vec3 near = gr_lerp3(port.points[i], port.points[i + 1], 0.5f);
        gr_vec3 far = gr_lerp3(muzzle.points[i], muzzle.points[i + 1], 0.5f);
        tank_add_quad(b->shop, (gr_vec3[]){port.points[i], near, far, muzzle.points[i]}, NULL);
        tank_add_quad(b->shop, (gr_vec3[]){near, port.points[i + 1], muzzle.points[i + 1], far}, NULL);
        band(b, port, muzzle, i + 1, i + CORNERS / 2);
    }
    lid(b, muzzle, false);
}

static void add_tapered_gun(const bench *b) {
    ring port = add_ported_shell(b, 2.8f, -1.8f, 1.15f, 0.3f);
    ring tail = section(b, 2.8f, 1.15f, 0.36f);
    tank_add_quad(
        b->shop,
        (gr_vec3[]){tail.points[0], at(b, 1.0f, -0.2f, -3.7f), at(b, -1.0f, -0.2f, -3.7f), tail.points[1]},
        NULL);
    ring muzzle = section(b, -4.6f, 0.08f, 0.08f);
    begin_gun(b, at(b, 0.0f, 0.35f, -1.8f));
    band(b, port, muzzle, 0, CORNERS);
    lid(b, muzzle, false);
}

void tank_add_odd_turret(tank_shop *shop, const tank_plan *plan, float deck) {
    static void (*const makers[TURRET_STYLES])(const bench *b) = {
        [TURRET_WELDED] = add_welded_turret,
        [TURRET_WELDED_GUN] = add_welded_gun,
        [TURRET_HALVED] = add_halved_turret,
        [TURRET_TWIN_GUNS] = add_twin_guns,
        [TURRET_TURNED] = add_turned_turret,
        [TURRET_NECKED] = add_necked_turret,
        [TURRET_CASEMATE] = add_casemate,
        [TURRET_BUSTLED] = add_bustled_turret,
        [TURRET_SHIELDED] = add_shielded_turret,
        [TURRET_OVER_HOLE] = add_turret_over_hole,
        [TURRET_SUNKEN] = add_sunken_turret,
        [TURRET_RAILGUN] = add_railgun,
        [TURRET_SLEEVED] = add_sleeved_gun,
        [TURRET_DRUM] = add_gun_with_drum,
        [TURRET_RACK] = add_rack,
        [TURRET_TALL] = add_tall_turret,
        [TURRET_TURNED_HOWITZER] = add_turned_howitzer,
        [TURRET_LOADER] = add_loader,
        [TURRET_PARAPET] = add_turret_behind_parapet,
        [TURRET_STUBBY] = add_stubby_gun,
        [TURRET_AMONG_RAILS] = add_turret_among_rails,
        [TURRET_DEEP_COLLAR] = add_turret_with_deep_collar,
        [TURRET_T_JUNCTIONS] = add_gun_with_t_junctions,
        [TURRET_TAPERED] = add_tapered_gun,
    };
    shop->material = TANK_PAINT;
    makers[plan->turret](&(bench){shop, plan->length / SAMPLE_LENGTH, deck});
}
