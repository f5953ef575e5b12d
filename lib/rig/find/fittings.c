// A wheel takes whatever lies in its disc and is balanced about its axle, alone (a hub, a twin disc) or with
// its like (bolts, spokes, teeth). Suspension arms and brackets are not balanced.
#include "rig/find/loop.h"

enum { RIM_SECTORS = 64, MIN_TEETH = 6 };

// Of a wheel's radius:
static const float OFF_AXLE = 0.12f;
static const float HUB = 0.5f;
static const float RIM_SLACK = 1.06f;
static const float TOOTH_REACH = 1.7f;
static const float CARD_REACH = 2.2f; // to its corners
static const float TOOTH_DEPTH = 0.05f;
static const float SAME_REACH = 0.15f; // of its teeth
static const float SAME_ORBIT = 0.04f;

// How alike the pieces of a family must be: first exact copies, which a track's teeth cannot hide among, then
// copies that an exporter has rounded, then a ring of things that were modelled one by one, and last one that
// was squashed.
typedef struct likeness {
    float same_area;
    bool same_triangles;
    uint32_t fewest;
    float same_orbit; // of the wheel's radius
} likeness;

static const likeness passes[] = {{1.001f, true, 1, 0.02f},
                                  {1.1f, true, 1, 0.02f},
                                  {1.4f, false, 4, 0.02f},
                                  {1.2f, true, MIN_TEETH, 0.12f}};

// A piece within a wheel's disc.
typedef struct fitting {
    uint32_t piece;
    gr_vec2 offset; // of its middle from the axle
    float reach;    // of its farthest point from the axle
    bool flat;      // a card, which may well be a square with teeth painted on it
} fitting;

typedef GR_ARRAY(fitting) fittings;

gr_wheel_stock gr_gather_stock(gr_arena *arena, const gr_side_view *view, gr_aabb room, bool *taken) {
    gr_wheel_stock stock = {arena, gr_arena_scratch(arena), .view = view};
    stock.taken = taken;
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        uint32_t mark = view->pieces->items[i].mark;
        if (!taken[i] && mark != GR_MARK_BODY && mark != GR_MARK_ARM &&
            gr_aabb_overlaps(room, view->boxes[i])) {
            gr_push(stock.scratch, &stock.nearby, i);
        }
    }
    return stock;
}

static void add_to_wheel(gr_wheel_stock *stock, gr_found_wheel *wheel, uint32_t piece) {
    stock->taken[piece] = true;
    gr_push(stock->arena, &wheel->pieces, piece);
    wheel->box = gr_aabb_union(wheel->box, stock->view->boxes[piece]);
}

gr_found_wheel gr_start_wheel(gr_wheel_stock *stock, gr_disc disc, uint32_t piece) {
    gr_found_wheel wheel = {.disc = disc, .box = gr_aabb_empty(), .hint = GR_NONE};
    add_to_wheel(stock, &wheel, piece);
    return wheel;
}

gr_found_wheel gr_start_picked_wheel(gr_wheel_stock *stock, uint32_t piece, float across) {
    const gr_side_view *view = stock->view;
    uint32_t mark = view->pieces->items[piece].mark;
    gr_found_wheel wheel = gr_start_wheel(stock, (gr_disc){0}, piece);
    wheel.hint = (int32_t)(mark - (mark >= GR_MARK_TYRE ? GR_MARK_TYRE : GR_MARK_WHEEL));
    for (uint32_t before = 0; before != wheel.pieces.count;) {
        before = wheel.pieces.count;
        for (uint32_t i = 0; i < stock->nearby.count; i++) {
            uint32_t other = stock->nearby.items[i];
            if (!stock->taken[other] && view->pieces->items[other].mark == mark &&
                gr_aabb_overlaps(gr_pad_box(wheel.box, gr_v3(across, 0.0f, 0.0f)), view->boxes[other])) {
                add_to_wheel(stock, &wheel, other);
            }
        }
    }
    gr_profile profile;
    gr_make_profile(stock->scratch, view, wheel.pieces, &profile);
    wheel.disc = gr_profile_disc(&profile);
    return wheel;
}

static fittings find_fittings(const gr_wheel_stock *stock, gr_disc disc) {
    fittings list = {0};
    for (uint32_t i = 0; i < stock->nearby.count; i++) {
        uint32_t piece = stock->nearby.items[i];
        gr_aabb box = stock->view->boxes[piece];
        bool flat = gr_aabb_size(box).x <= 0.1f * SAME_ORBIT * disc.radius;
        bool centred =
            gr_distance2(gr_to_side_view(gr_aabb_center(box)), disc.center) <= SAME_ORBIT * disc.radius;
        float limit = (flat && centred ? CARD_REACH : TOOTH_REACH) * disc.radius;
        if (stock->taken[piece] || box.min.z < disc.center.x - limit || box.max.z > disc.center.x + limit) {
            continue;
        }
        const gr_piece *shape = &stock->view->pieces->items[piece];
        fitting found = {.piece = piece, .flat = flat};
        for (uint32_t p = 0; p < shape->point_count; p++) {
            gr_vec2 point = gr_to_side_view(stock->view->points[shape->first_point + p]);
            found.reach = gr_max(found.reach, gr_distance2(point, disc.center));
        }
        if (found.reach <= limit) {
            found.offset = gr_sub2(gr_piece_disc(stock->scratch, stock->view, piece).center, disc.center);
            gr_push(stock->scratch, &list, found);
        }
    }
    return list;
}

// Whether like fittings lie evenly round the axle. A track's teeth do not, even where they pass both over and
// under a wheel: doubling their angles shows that.
static bool is_balanced(fittings list, gr_piece_family family, float radius) {
    gr_vec2 sum = {0};
    gr_vec2 doubled = {0};
    for (uint32_t i = 0; i < family.count; i++) {
        gr_vec2 offset = list.items[family.members[i].item].offset;
        gr_vec2 way = gr_normalize2(offset);
        sum = gr_add2(sum, offset);
        doubled = gr_add2(doubled, gr_v2(way.x * way.x - way.y * way.y, 2.0f * way.x * way.y));
    }
    float count = (float)family.count;
    return gr_length2(sum) <= OFF_AXLE * radius * count &&
           (family.members->measures[0] < HUB * radius || gr_length2(doubled) <= 2.0f * OFF_AXLE * count);
}

// Takes the fittings if they are balanced and within the rim, or are teeth on it.
static void take_family(gr_wheel_stock *stock, gr_found_wheel *wheel, fittings list, gr_piece_family family,
                        float radius) {
    float reach = 0.0f;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < family.count; i++) {
        reach = gr_max(reach, list.items[family.members[i].item].reach);
        least = gr_min(least, list.items[family.members[i].item].reach);
    }
    float orbit = family.members->measures[0];
    bool teeth = family.count >= MIN_TEETH && reach > radius && fabsf(orbit - radius) < HUB * radius &&
                 reach - least <= SAME_REACH * radius;
    bool card = list.items[family.members->item].flat && orbit <= SAME_ORBIT * radius;
    if (is_balanced(list, family, radius) && (teeth || card || reach <= RIM_SLACK * radius)) {
        wheel->toothed |= teeth;
        wheel->disc.radius = teeth ? gr_max(wheel->disc.radius, reach) : wheel->disc.radius;
        for (uint32_t i = 0; i < family.count; i++) {
            add_to_wheel(stock, wheel, list.items[family.members[i].item].piece);
        }
    }
}

static void take_balanced(gr_wheel_stock *stock, gr_found_wheel *wheel, likeness pass) {
    float radius = wheel->disc.radius;
    fittings list = find_fittings(stock, wheel->disc);
    if (list.count == 0) {
        return;
    }
    gr_traits *traits = gr_new(stock->scratch, gr_traits, list.count);
    for (uint32_t i = 0; i < list.count; i++) {
        const gr_piece *shape = &stock->view->pieces->items[list.items[i].piece];
        traits[i] = (gr_traits){i,
                                pass.same_triangles ? shape->triangle_count : 0,
                                shape->area,
                                {gr_length2(list.items[i].offset)},
                                pass.same_orbit * radius};
    }
    gr_families families = gr_find_families(stock->scratch, traits, list.count, pass.same_area);
    for (uint32_t i = 0; i < families.count; i++) {
        if (families.items[i].count >= pass.fewest) {
            take_family(stock, wheel, list, families.items[i], radius);
        }
    }
}

void gr_take_embedded(gr_wheel_stock *stock, gr_found_wheel *wheel) {
    gr_aabb body = gr_aabb_grow(stock->view->boxes[wheel->pieces.items[0]], SAME_ORBIT * wheel->disc.radius);
    fittings list = find_fittings(stock, wheel->disc);
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.items[i].reach <= wheel->disc.radius &&
            gr_aabb_contains(body, stock->view->boxes[list.items[i].piece])) {
            add_to_wheel(stock, wheel, list.items[i].piece);
        }
    }
}

// Whether the rim dips and rises again many times.
static bool has_teeth(const gr_wheel_stock *stock, const gr_found_wheel *wheel) {
    const gr_piece *shape = &stock->view->pieces->items[wheel->pieces.items[0]];
    float rim[RIM_SECTORS] = {0};
    for (uint32_t t = 0; t < shape->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(stock->view, shape->first_triangle + t, at);
        for (int i = 0; i < 6; i++) {
            gr_vec3 point = gr_lerp3(at[i / 2], at[(i / 2 + 1) % 3], i % 2 ? 0.5f : 0.0f);
            gr_vec2 offset = gr_sub2(gr_to_side_view(point), wheel->disc.center);
            float distance = gr_length2(offset);
            if (distance > 0.7f * wheel->disc.radius) {
                // A stand-in for the angle that grows with it, from 0 to 4.
                float slant = offset.y / (fabsf(offset.x) + fabsf(offset.y));
                float turn = offset.x > 0.0f ? 1.0f + slant : 3.0f - slant;
                int sector = (int)(turn * 0.25f * RIM_SECTORS) % RIM_SECTORS;
                rim[sector] = gr_max(rim[sector], distance);
            }
        }
    }
    // A coarse wheel dips at each flat too, but never outside its own convex outline.
    int dips = 0;
    bool low = false;
    float floor = wheel->disc.radius * (1.5f * sqrtf(wheel->disc.roundness) - 0.5f - TOOTH_DEPTH);
    for (int i = 0; i < RIM_SECTORS; i++) {
        if (rim[i] > 0.0f) {
            dips += !low && rim[i] < floor;
            low = rim[i] < floor;
        }
    }
    return dips >= MIN_TEETH && wheel->disc.roundness > 0.9f;
}

void gr_take_fittings(gr_wheel_stock *stock, gr_found_wheel *wheel) {
    wheel->toothed = has_teeth(stock, wheel);
    for (size_t i = 0; i < GR_COUNT(passes); i++) {
        take_balanced(stock, wheel, passes[i]);
    }
}
