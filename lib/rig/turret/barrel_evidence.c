// The table that tells the main gun from exhausts, spare rods, machine guns, booms and hydraulic rams.
#include "rig/turret/stages.h"

enum { RAYS = 8 };

static const float TIP = 0.2f; // of the length that stands out

typedef struct candidate {
    const gr_upperworks *works;
    gr_barrel barrel;
    gr_vec3 size; // of its tube, along its line
    float rooted; // the share of the way round it that meets something
    float chafed; // the share of its length that lies against something
    bool blocked; // something is just ahead of its muzzle
} candidate;

// Rays go back from the muzzle, just outside the tube, until they meet something else.
static void feel_for_root(candidate *c, gr_mat3 axes) {
    const gr_upperworks *works = c->works;
    gr_barrel *barrel = &c->barrel;
    float step = 0.5f * works->cell;
    float reach = 1.15f * barrel->whole_length + 4.0f * works->cell;
    uint32_t met = 0;
    uint32_t chafing = 0;
    uint32_t steps = 0;
    for (; (float)steps * step < reach && 2 * __builtin_popcount(met) <= RAYS; steps++) {
        uint32_t now = 0;
        for (uint32_t ray = 0; ray < RAYS; ray++) {
            float angle = 2.0f * GR_PI * (float)ray / RAYS;
            float radius = barrel->radius + 0.5f * works->cell;
            gr_vec3 offset = gr_v3(radius * gr_cos(angle), radius * gr_sin(angle), -(float)steps * step);
            int32_t cell = gr_voxel_at(&works->voxels, gr_add(barrel->muzzle, gr_mat3_apply(axes, offset)));
            now |= (uint32_t)gr_cell_has(works, cell, barrel->pieces, false) << ray;
        }
        // What is clamped to the barrel near its muzzle is not its root.
        met |= (float)steps * step > 0.2f * barrel->whole_length ? now : 0;
        chafing += now != 0;
    }
    barrel->length = gr_min((float)steps * step, barrel->whole_length);
    bool welded = works->pieces.items[barrel->tube].mark == GR_MARK_FREED;
    c->rooted = welded ? 1.0f : (float)__builtin_popcount(met) / RAYS;
    c->chafed = (float)chafing / (float)steps;
    for (int i = 4; (float)i * step < 0.15f * works->size.z; i++) {
        int32_t cell =
            gr_voxel_at(&works->voxels, gr_add_scaled(barrel->muzzle, barrel->direction, (float)i * step));
        c->blocked |= gr_cell_has(works, cell, barrel->pieces, false);
    }
}

static float always(const candidate *c) { return c ? 1.0f : 0.0f; }
static float stands_out(const candidate *c) {
    return gr_fade(c->barrel.length / c->works->size.z, 0.03f, 0.22f);
}
static float is_long(const candidate *c) { return gr_fade(c->barrel.length / c->works->size.z, 0.15f, 0.9f); }
static float is_stout(const candidate *c) {
    return gr_fade(c->barrel.radius / c->works->size.x, 0.02f, 0.07f);
}
static float is_wire(const candidate *c) {
    return gr_fade(c->barrel.radius / c->works->size.x, 0.009f, 0.004f);
}
static float is_loose(const candidate *c) { return gr_fade(c->rooted, 0.6f, 0.1f); }
static float chafes(const candidate *c) { return gr_fade(c->chafed, 0.4f, 0.9f); }
static float is_plant(const candidate *c) { return c->works->facts[c->barrel.tube].plant; }

// How far below the tip of the barrel there reaches anything that touches it there.
static float drop_at_tip(const candidate *c) {
    const gr_upperworks *works = c->works;
    const gr_barrel *barrel = &c->barrel;
    gr_mat3 axes = gr_axes_along(barrel->direction);
    gr_vec3 muzzle = gr_mat3_apply(gr_mat3_transpose(axes), barrel->muzzle);
    bool *measured = gr_copy(works->arena, bool, barrel->pieces, works->pieces.count);
    float drop = 0.0f;
    for (int step = -1; (float)step * works->cell < TIP * barrel->length; step++) {
        for (int ray = 0; ray < 2 * RAYS; ray++) {
            float angle = 2.0f * GR_PI * (float)ray / RAYS;
            float radius = ray < RAYS ? barrel->radius + 0.5f * works->cell : 0.5f * barrel->radius;
            gr_vec3 offset =
                gr_v3(radius * gr_cos(angle), radius * gr_sin(angle), -(float)step * works->cell);
            int32_t cell = gr_voxel_at(&works->voxels, gr_mat3_apply(axes, gr_add(muzzle, offset)));
            for (uint32_t at = cell == GR_NONE ? 0 : works->first_tenants[cell]; at;
                 at = works->tenants.items[at - 1].next) {
                uint32_t piece = works->tenants.items[at - 1].piece;
                if (!measured[piece]) {
                    measured[piece] = true;
                    drop = gr_max(drop, muzzle.y - gr_box_along(&works->pieces, piece, axes).min.y);
                }
            }
        }
    }
    return drop;
}

// A ram pushes a lever with its tip, and a boom holds an arm there. A muzzle holds nothing.
static float holds_something(const candidate *c) {
    return gr_fade((drop_at_tip(c) - 2.0f * c->barrel.radius) / c->works->size.z, 0.03f, 0.1f);
}

static float is_out_on_arm(const candidate *c) {
    return gr_fade((c->works->nose - gr_root_of_barrel(&c->barrel).z) / c->works->size.z, 0.1f, 0.3f);
}

static float is_behind_implement(const candidate *c) {
    return gr_has_implement(c->works) *
           gr_fade((c->barrel.muzzle.z - c->works->reach) / c->works->size.z, 0.0f, 0.15f);
}

static float is_blocked(const candidate *c) { return c->blocked; }
static float is_named(const candidate *c) {
    return c->works->facts[c->barrel.tube].naming == GR_NAMED_GUN || c->barrel.bone != GR_NONE ? 1.0f : 0.0f;
}
static float points_ahead(const candidate *c) {
    return gr_fade(-gr_normalize2(gr_v2(c->barrel.direction.x, c->barrel.direction.z)).y, 0.9f, 0.99f);
}

static float is_round(const candidate *c) {
    const gr_pieces *pieces = &c->works->pieces;
    const gr_piece *own = &pieces->items[c->barrel.tube];
    gr_mat3 axes = gr_axes_along(c->barrel.direction);
    gr_vec2 *section = gr_new(c->works->arena, gr_vec2, own->point_count);
    for (uint32_t i = 0; i < own->point_count; i++) {
        gr_vec3 point = pieces->points[own->first_point + i];
        section[i] = gr_v2(gr_dot(point, axes.x), gr_dot(point, axes.y));
    }
    gr_profile profile;
    gr_profile_of_points(section, own->point_count, &profile);
    return gr_fade(gr_profile_disc(&profile).roundness, 0.68f, 0.82f);
}

// A turret may be modelled turned. Its barrel then points straight out from the middle of the deck.
static float points_outward(const candidate *c) {
    const gr_barrel *barrel = &c->barrel;
    gr_vec3 root = gr_root_of_barrel(barrel);
    gr_vec3 aim = gr_normalize(gr_v3(barrel->direction.x, 0.0f, barrel->direction.z));
    float reach = fabsf(aim.x) > 0.1f ? root.x / aim.x : 0.25f * c->works->size.x;
    gr_vec3 ring = gr_add_scaled(root, aim, -gr_max(reach, 0.0f));
    float plain = aim.z > 0.9f ? is_round(c) : 1.0f - points_ahead(c); // an engine lies astern too
    return plain * gr_fade(fabsf(ring.x) / c->works->size.x, 0.06f, 0.02f) *
           gr_fade(fabsf(ring.z) / c->works->size.z, 0.4f, 0.25f) *
           gr_fade(gr_distance(ring, root) / c->works->size.x, 0.8f, 0.6f) *
           gr_fade(root.y / c->works->size.y, 1.1f, 1.4f) * gr_fade(barrel->direction.y, 0.4f, 0.25f);
}

static float points_astern(const candidate *c) { return gr_fade(c->barrel.direction.z, 0.0f, 0.5f); }
static float is_fat(const candidate *c) { return gr_fade(c->barrel.radius / c->works->size.x, 0.09f, 0.16f); }

static float is_flat(const candidate *c) {
    gr_vec3 size = c->size;
    return (1.0f - is_named(c)) *
           gr_fade(gr_max(size.x, size.y) / gr_max(gr_min(size.x, size.y), FLT_MIN), 1.8f, 2.2f);
}

// A mantlet would lend its bore to the barrel that goes through it.
static float is_sleeve(const candidate *c) {
    return gr_fade(c->size.z / c->barrel.whole_length, 0.4f, 0.2f) * is_stout(c);
}

static float overhangs(const candidate *c) {
    return c->barrel.direction.z < -0.97f ? gr_fade(-c->barrel.muzzle.z / c->works->size.z, 0.48f, 0.6f)
                                          : 0.0f;
}

static float is_steep(const candidate *c) { return gr_fade(c->barrel.direction.y, 0.55f, 0.9f); }
// A gun in the nose may be, but then it reaches out past that.
static float is_low(const candidate *c) {
    return gr_fade(gr_root_of_barrel(&c->barrel).y / c->works->size.y, 1.15f, 0.8f) *
           (1.0f - 0.5f * overhangs(c) * is_round(c));
}

// Twin guns may be on the two cheeks of a turret.
static float is_aside(const candidate *c) {
    gr_vec3 root = gr_root_of_barrel(&c->barrel);
    float across = root.x / c->works->size.x;
    float breech = across - 0.4f * c->barrel.direction.x; // the turret may be modelled turned
    float aside = across * breech < 0.0f ? 0.0f : gr_fade(gr_min(fabsf(across), fabsf(breech)), 0.12f, 0.4f);
    float high = gr_fade(root.y / c->works->size.y, 1.3f, 1.8f);
    float twin =
        aside * high > 0.0f && gr_has_twin_across(c->works, c->barrel.tube) ? high * points_ahead(c) : 0.0f;
    return aside * (1.0f - gr_max(points_outward(c), twin));
}

static const struct {
    float points;
    const char *name;
    float (*holds)(const candidate *c);
} table[] = {
    {-5.0f, "most tubes are not guns", always},
    {4.0f, "it stands well out", stands_out},
    {3.0f, "it is long", is_long},
    {1.5f, "it has a large bore", is_stout},
    {-4.0f, "it is as thin as a wire", is_wire},
    {-4.0f, "it comes out of nothing", is_loose},
    {-4.0f, "it lies against something", chafes},
    {-4.0f, "its muzzle is blocked", is_blocked},
    {-7.0f, "its tip is joined to something, as a ram's or a boom's is", holds_something},
    {-4.0f, "it is mounted far past the nose", is_out_on_arm},
    {-3.0f, "a bucket or a blade reaches past its muzzle", is_behind_implement},
    {3.0f, "it is named as a gun", is_named},
    {-3.0f, "it is named as part of an earth-mover", is_plant},
    {2.0f, "it points ahead", points_ahead},
    {2.0f, "it points straight out from the middle of the deck", points_outward},
    {-1.5f, "it points astern", points_astern},
    {1.0f, "it reaches out past the nose", overhangs},
    {1.5f, "it is round", is_round},
    {-2.0f, "it is very thick", is_fat},
    {-1.5f, "it is only a sleeve on a longer tube", is_sleeve},
    {-1.5f, "it is flat", is_flat},
    {-2.0f, "it is steep", is_steep},
    {-3.0f, "it is down among the tracks", is_low},
    {-3.0f, "it is off to one side", is_aside},
};

void gr_weigh_barrel(const gr_upperworks *works, gr_barrel *barrel) {
    gr_mat3 axes = gr_axes_along(barrel->direction);
    candidate c = {works, *barrel, .size = gr_aabb_size(gr_box_along(&works->pieces, barrel->tube, axes))};
    feel_for_root(&c, axes);
    gr_vec3 root = gr_root_of_barrel(&c.barrel);
    gr_vec3 breech = gr_add_scaled(root, barrel->direction, -0.2f * works->size.z);
    gr_aabb mounting = gr_aabb_between(gr_min3(root, breech), gr_max3(root, breech));
    c.barrel.bone = gr_find_bone(works, GR_NAMED_GUN, gr_aabb_grow(mounting, barrel->radius + works->cell));
    for (size_t i = 0; i < GR_COUNT(table); i++) {
        gr_add_clue(works->arena, &c.barrel.evidence, table[i].name, table[i].points * table[i].holds(&c));
    }
    *barrel = c.barrel;
}
