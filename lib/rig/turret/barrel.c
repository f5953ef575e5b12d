// A barrel is a row of tubes on one line, which comes out of something at one end and is free at the other.
// So are exhausts, spare rods and machine guns; the table tells the main gun from those.
#include "rig/turret/stages.h"

#include "base/sets.h"

#include <stdlib.h>

enum { MOST_TUBES = 40, RAYS = 8 };

static const float SHORTEST_TUBE = 0.05f; // of the running gear's length
static const float THICKEST_TUBE = 0.42f; // of its width
static const float THICKEST_LONG_TUBE = 0.55f;
static const float FLATTEST_TUBE = 2.0f;
static const float THICKEST_SLEEVE = 2.6f; // or muzzle brake, in the tube's thicknesses

// Sines.
static const float LOWEST_AIM = -0.3f;
static const float HIGHEST_AIM = 0.9f;

typedef struct tube {
    uint32_t piece;
    gr_vec3 direction;
    float length;
} tube;

typedef GR_ARRAY(tube) tube_list;

typedef struct candidate {
    const gr_upperworks *works;
    gr_barrel barrel;
    float rooted; // the share of the way round it that meets something
    float chafed; // the share of its length that lies against something
    bool blocked; // something is just ahead of its muzzle
} candidate;

static int longer_first(const void *a, const void *b) {
    const tube *left = a;
    const tube *right = b;
    return left->length != right->length ? GR_ORDER(right->length, left->length)
                                         : GR_ORDER(left->piece, right->piece);
}

static void add_tube(const gr_upperworks *works, uint32_t piece, gr_vec3 direction, tube_list *tubes) {
    if (fabsf(direction.y) > HIGHEST_AIM) {
        return;
    }
    gr_vec3 size = gr_aabb_size(gr_box_along(&works->pieces, piece, gr_axes_along(direction)));
    float thickness = gr_max(size.x, size.y);
    bool fits =
        size.z > SHORTEST_TUBE * works->size.z && size.z > 0.5f * thickness &&
        thickness < (size.z > 2.0f * thickness ? THICKEST_LONG_TUBE : THICKEST_TUBE) * works->size.x &&
        thickness < FLATTEST_TUBE * gr_min(size.x, size.y);
    // A gun with its mantlet or its breech is no tube, but its name will do.
    if (fits || (works->facts[piece].naming == GR_NAMED_GUN && size.z > 2.0f * thickness)) {
        gr_push(works->arena, tubes, (tube){piece, direction, size.z});
    }
}

// A lug or a slanted end bends the grain, so a level line or one dead ahead wins if it fits as tightly.
static gr_vec3 line_of_piece(const gr_upperworks *works, uint32_t piece) {
    gr_vec3 grain = gr_grain_of_piece(&works->pieces, piece);
    const gr_vec3 lines[] = {{0.0f, 0.0f, 1.0f}, {0.0f, grain.y, grain.z}, {grain.x, 0.0f, grain.z}, grain};
    gr_vec3 best = lines[0];
    float least = FLT_MAX;
    for (size_t i = 0; i < GR_COUNT(lines); i++) {
        gr_vec3 line = gr_normalize(lines[i]);
        if (gr_length2(gr_v2(line.x, line.z)) > 0.1f) {
            gr_vec3 size = gr_aabb_size(gr_box_along(&works->pieces, piece, gr_axes_along(line)));
            if (size.x * size.y < 0.88f * least) {
                best = line;
                least = size.x * size.y;
            }
        }
    }
    return best;
}

static tube_list list_tubes(const gr_upperworks *works) {
    tube_list tubes = {0};
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        gr_aabb box = works->view.boxes[i];
        if (works->facts[i].seen == 0 || gr_length(gr_aabb_size(box)) < SHORTEST_TUBE * works->size.z ||
            gr_aabb_center(box).y < 0.7f * works->size.y) {
            continue;
        }
        add_tube(works, i, line_of_piece(works, i), &tubes);
    }
    if (tubes.count > 0) {
        qsort(tubes.items, tubes.count, sizeof(tube), longer_first);
    }
    tubes.count = GR_MIN(tubes.count, (uint32_t)MOST_TUBES);
    return tubes;
}

// The box of the half of a tube that is toward the muzzle, where no breech or mantlet can hide its line.
static gr_aabb box_of_front_half(const gr_upperworks *works, uint32_t piece, gr_mat3 axes) {
    gr_aabb whole = gr_box_along(&works->pieces, piece, axes);
    gr_aabb box = gr_aabb_empty();
    const gr_piece *own = &works->pieces.items[piece];
    for (uint32_t i = own->first_point; i < own->first_point + own->point_count; i++) {
        gr_vec3 point = gr_mat3_apply(gr_mat3_transpose(axes), works->pieces.points[i]);
        box = point.z > gr_aabb_center(whole).z ? gr_aabb_add(box, point) : box;
    }
    box.min.z = whole.min.z;
    return box;
}

// Takes in the sleeves, the further lengths and the muzzle brake. Returns the box of them all.
static gr_aabb join_row(const gr_upperworks *works, gr_barrel *barrel, gr_mat3 axes, gr_aabb own) {
    float thickness = gr_max(gr_aabb_size(own).x, gr_aabb_size(own).y);
    gr_vec3 middle = gr_aabb_center(own);
    GR_ARRAY(uint32_t) on_line = {0};
    GR_ARRAY(gr_aabb) boxes = {0};
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        gr_vec3 offset =
            gr_sub(gr_mat3_apply(gr_mat3_transpose(axes), gr_aabb_center(works->view.boxes[i])), middle);
        if (gr_length2(gr_v2(offset.x, offset.y)) < 0.5f * thickness) {
            gr_aabb box = gr_box_along(&works->pieces, i, axes);
            float girth = gr_max(gr_aabb_size(box).x, gr_aabb_size(box).y);
            bool brake = box.min.z > middle.z && gr_aabb_size(box).z < 0.5f * gr_aabb_size(own).z;
            if (girth < gr_min(THICKEST_SLEEVE * thickness,
                               gr_max(gr_min(1.3f * thickness, THICKEST_TUBE * works->size.x),
                                      (brake ? THICKEST_TUBE : 0.2f) * works->size.x))) {
                gr_push(works->arena, &on_line, i);
                gr_push(works->arena, &boxes, box);
            }
        }
    }
    gr_aabb row = own;
    for (float before = 0.0f; gr_aabb_size(row).z > before;) {
        before = gr_aabb_size(row).z;
        for (uint32_t i = 0; i < on_line.count; i++) {
            if (gr_aabb_overlaps(gr_aabb_grow(row, works->cell), boxes.items[i])) {
                barrel->pieces[on_line.items[i]] = true;
                row = gr_aabb_union(row, boxes.items[i]);
            }
        }
    }
    return row;
}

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

// A tank's shovel is too small to count.
static float is_on_plant(const candidate *c) {
    float seen[2] = {FLT_MIN, 0.0f};
    for (uint32_t i = 0; i < c->works->pieces.count; i++) {
        seen[c->works->facts[i].plant] += (float)c->works->facts[i].seen;
    }
    return gr_fade(seen[1] / seen[0], 0.015f, 0.04f);
}

static float is_blocked(const candidate *c) { return c->blocked; }
static float is_named(const candidate *c) {
    return c->works->facts[c->barrel.tube].naming == GR_NAMED_GUN || c->barrel.bone != GR_NONE ? 1.0f : 0.0f;
}
static float points_ahead(const candidate *c) {
    return gr_fade(-gr_normalize2(gr_v2(c->barrel.direction.x, c->barrel.direction.z)).y, 0.9f, 0.99f);
}
static float points_astern(const candidate *c) { return gr_fade(c->barrel.direction.z, 0.0f, 0.5f); }
static float is_fat(const candidate *c) { return gr_fade(c->barrel.radius / c->works->size.x, 0.09f, 0.16f); }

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

static float overhangs(const candidate *c) {
    return c->barrel.direction.z < -0.97f ? gr_fade(-c->barrel.muzzle.z / c->works->size.z, 0.48f, 0.6f)
                                          : 0.0f;
}

static float is_steep(const candidate *c) { return gr_fade(c->barrel.direction.y, 0.55f, HIGHEST_AIM); }
static float is_low(const candidate *c) {
    return gr_fade(gr_root_of_barrel(&c->barrel).y / c->works->size.y, 1.15f, 0.8f);
}
static float is_aside(const candidate *c) {
    float root = gr_root_of_barrel(&c->barrel).x / c->works->size.x;
    float breech = root - 0.4f * c->barrel.direction.x; // the turret may be modelled turned
    return root * breech < 0.0f ? 0.0f : gr_fade(gr_min(fabsf(root), fabsf(breech)), 0.12f, 0.4f);
}

static float is_twin(const candidate *c) {
    bool twin = gr_has_twin_across(c->works, c->barrel.tube);
    return twin ? points_ahead(c) * is_stout(c) * gr_fade(c->barrel.muzzle.y / c->works->size.y, 1.3f, 1.8f)
                : 0.0f;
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
    {3.0f, "it is named as a gun", is_named},
    {-3.0f, "it is named as part of an earth-mover", is_plant},
    {-1.5f, "the vehicle has an earth-mover's parts", is_on_plant},
    {2.0f, "it points ahead", points_ahead},
    {1.5f, "it is one of a stout pair, high up", is_twin},
    {-1.5f, "it points astern", points_astern},
    {1.0f, "it reaches out past the nose", overhangs},
    {1.5f, "it is round", is_round},
    {-2.0f, "it is very thick", is_fat},
    {-2.0f, "it is steep", is_steep},
    {-3.0f, "it is down among the tracks", is_low},
    {-3.0f, "it is off to one side", is_aside},
};

static gr_barrel try_tube(const gr_upperworks *works, uint32_t piece, gr_vec3 direction) {
    candidate c = {
        works, .barrel = {gr_new(works->arena, bool, works->pieces.count), piece, .direction = direction}};
    gr_mat3 axes = gr_axes_along(direction);
    gr_aabb own = box_of_front_half(works, piece, axes);
    c.barrel.pieces[piece] = true;
    gr_aabb row = join_row(works, &c.barrel, axes, own);
    c.barrel.muzzle = gr_mat3_apply(axes, gr_v3(gr_aabb_center(own).x, gr_aabb_center(own).y, row.max.z));
    c.barrel.radius = 0.25f * (gr_aabb_size(own).x + gr_aabb_size(own).y);
    c.barrel.whole_length = gr_aabb_size(row).z;
    feel_for_root(&c, axes);
    gr_vec3 root = gr_root_of_barrel(&c.barrel);
    gr_vec3 breech = gr_add_scaled(root, direction, -0.2f * works->size.z);
    c.barrel.bone = gr_find_bone(works, GR_NAMED_GUN,
                                 gr_aabb_grow(gr_aabb_between(gr_min3(root, breech), gr_max3(root, breech)),
                                              c.barrel.radius + works->cell));
    for (size_t i = 0; i < GR_COUNT(table); i++) {
        gr_add_clue(works->arena, &c.barrel.evidence, table[i].name, table[i].points * table[i].holds(&c));
    }
    return c.barrel;
}

// Twin guns are side by side, and elevate together.
static void join_twin(const gr_upperworks *works, gr_barrel *best, const gr_barrel *other) {
    gr_vec3 apart =
        gr_mat3_apply(gr_mat3_transpose(gr_axes_along(best->direction)), gr_sub(other->muzzle, best->muzzle));
    bool twin = gr_dot(best->direction, other->direction) > 0.999f && fabsf(apart.z) < 0.1f * best->length &&
                fabsf(other->radius - best->radius) < 0.1f * best->radius &&
                fabsf(apart.y) < 0.3f * best->length;
    for (uint32_t i = 0; twin && i < works->pieces.count; i++) {
        best->pieces[i] |= other->pieces[i];
    }
}

gr_barrel gr_find_barrel(const gr_upperworks *works) {
    tube_list tubes = list_tubes(works);
    GR_ARRAY(gr_barrel) tried = {0};
    gr_barrel best = {0};
    for (uint32_t i = 0; i < 2 * tubes.count; i++) {
        gr_vec3 direction = gr_scale(tubes.items[i / 2].direction, i % 2 ? -1.0f : 1.0f);
        if (direction.y > LOWEST_AIM) {
            gr_barrel barrel = try_tube(works, tubes.items[i / 2].piece, direction);
            best = !best.pieces || barrel.evidence.score > best.evidence.score ? barrel : best;
            gr_push(works->arena, &tried, barrel);
        }
    }
    for (uint32_t i = 0; i < tried.count; i++) {
        join_twin(works, &best, &tried.items[i]);
    }
    return best;
}
