// A wheel starts as a piece that is round from the side, lies in the track's lane and comes near the belt.
// The largest are tried first, so a hub or a bolt is never a wheel of its own. A wheel then takes whatever
// lies in its disc and is balanced about its axle, alone (a hub, a twin disc) or with its like (bolts,
// spokes, teeth). Suspension arms and brackets are not balanced, and stay on the hull.
#include "rig/find/loop.h"

#include "base/sets.h"

#include <stdlib.h>

enum { RIM_SECTORS = 64, MIN_TEETH = 6 };

// Of the loop's height:
static const float SMALLEST_RADIUS = 0.04f;
static const float LARGEST_RADIUS = 0.75f;
static const float MIN_REACH = 0.08f; // a wheel may be this far from the belt, or as far as its radius
// Of the loop's width:
static const float SIDE_ROOM = 0.3f;
// Of a wheel's radius:
static const float OFF_AXLE = 0.12f;
static const float HUB = 0.5f;
static const float RESTING_GAP = 0.2f;
static const float RIM_SLACK = 1.06f;
static const float TOOTH_REACH = 1.7f;
static const float TOOTH_DEPTH = 0.05f;
static const float SAME_ORBIT = 0.04f;

// How much like pieces may differ in area: first exact copies, which a track's teeth cannot hide among, then
// copies that an exporter has rounded.
static const float area_tolerances[] = {1.001f, 1.1f};

typedef struct round_piece {
    uint32_t piece;
    gr_disc disc;
    bool in_lane;
} round_piece;

// A piece within a wheel's disc.
typedef struct fitting {
    uint32_t piece, triangle_count;
    float area;
    uint32_t shape; // shared by like pieces
    gr_vec2 offset; // of its middle from the axle
    float orbit;    // the length of that
    float reach;    // of its farthest point from the axle
    bool flat;      // a card, which may well be a square with teeth painted on it
} fitting;

typedef GR_ARRAY(fitting) fittings;

typedef struct search {
    gr_arena *arena, *scratch;
    gr_loop *loop;
    const gr_side_view *view;
    const gr_shadow *belt;
    bool *taken;
    gr_piece_list nearby;
} search;

bool gr_is_wheel_sized(const gr_loop *loop, gr_disc disc) {
    float height = gr_aabb_size(loop->box).y;
    // Half a track may reach no higher than the axles.
    float whole = loop->form == GR_LOOP_OPEN ? 2.0f * height : height;
    return disc.radius >= SMALLEST_RADIUS * height && disc.radius <= LARGEST_RADIUS * whole;
}

// Where the hull hides the top run, artists let the wheels stand up through it.
static bool rests_on_a_run(const gr_loop *loop, gr_disc disc) {
    gr_vec2 heights = gr_profile_heights(&loop->profile, disc.center.x);
    float gap = gr_max(disc.center.y - heights.x, heights.y - disc.center.y) - disc.radius;
    return gap >= -SAME_ORBIT * disc.radius && gap <= RESTING_GAP * disc.radius;
}

static bool bears_on_belt(const search *s, gr_disc disc) {
    const gr_loop *loop = s->loop;
    float depth = gr_profile_depth(&loop->profile, disc.center);
    float reach = gr_max(disc.radius, MIN_REACH * gr_aabb_size(loop->box).y);
    if (loop->form == GR_LOOP_OPEN) {
        // Where the run is missing, wheels stand out of the outline.
        gr_vec2 heights = gr_profile_heights(&loop->profile, disc.center.x);
        float beyond = loop->open_side > 0 ? disc.center.y - heights.y : heights.x - disc.center.y;
        bool between_ends = disc.center.x > loop->box.min.z && disc.center.x < loop->box.max.z;
        if (between_ends && fabsf(beyond) <= disc.radius + reach) {
            return true;
        }
    }
    if (loop->form == GR_LOOP_CLOSED && depth > 0.0f && rests_on_a_run(loop, disc)) {
        return true;
    }
    float distance = loop->form == GR_LOOP_SOLID ? depth : gr_shadow_distance(s->belt, disc.center);
    return depth >= 0.6f * disc.radius && distance <= disc.radius + reach;
}

static bool is_part_of_a_wheel(const search *s, gr_disc disc) {
    for (uint32_t i = 0; i < s->loop->wheels.count; i++) {
        gr_disc wheel = s->loop->wheels.items[i].disc;
        float apart = gr_distance2(wheel.center, disc.center);
        if (apart <= 2.0f * OFF_AXLE * wheel.radius || apart + 0.5f * disc.radius <= wheel.radius * 0.98f) {
            return true;
        }
    }
    return false;
}

static int compare_round_pieces(const void *left, const void *right) {
    const round_piece *a = left;
    const round_piece *b = right;
    if (a->in_lane != b->in_lane) {
        return GR_ORDER(b->in_lane, a->in_lane);
    }
    return a->disc.radius != b->disc.radius ? GR_ORDER(b->disc.radius, a->disc.radius)
                                            : GR_ORDER(a->piece, b->piece);
}

static void add_to_wheel(search *s, gr_loop_wheel *wheel, uint32_t piece) {
    s->taken[piece] = true;
    gr_push(s->arena, &wheel->pieces, piece);
    wheel->box = gr_aabb_union(wheel->box, s->view->boxes[piece]);
}

static gr_loop_wheel *start_wheel(search *s, gr_disc disc, uint32_t piece, int32_t hint) {
    gr_push(s->arena, &s->loop->wheels, (gr_loop_wheel){.disc = disc, .box = gr_aabb_empty(), .hint = hint});
    gr_loop_wheel *wheel = &s->loop->wheels.items[s->loop->wheels.count - 1];
    add_to_wheel(s, wheel, piece);
    return wheel;
}

// What one hint picks beside this track is one wheel wherever its pieces overlap, whatever their shape.
static void start_picked_wheels(search *s) {
    for (uint32_t i = 0; i < s->nearby.count; i++) {
        uint32_t piece = s->nearby.items[i];
        uint32_t mark = s->view->pieces->items[piece].mark;
        if (mark < GR_MARK_WHEEL || s->taken[piece]) {
            continue;
        }
        gr_loop_wheel *wheel = start_wheel(s, (gr_disc){0}, piece, (int32_t)(mark - GR_MARK_WHEEL));
        for (uint32_t before = 0; before != wheel->pieces.count;) {
            before = wheel->pieces.count;
            for (uint32_t k = i + 1; k < s->nearby.count; k++) {
                uint32_t other = s->nearby.items[k];
                gr_aabb across = gr_pad_box(wheel->box, gr_v3(gr_aabb_size(s->loop->box).x, 0.0f, 0.0f));
                if (!s->taken[other] && s->view->pieces->items[other].mark == mark &&
                    gr_aabb_overlaps(across, s->view->boxes[other])) {
                    add_to_wheel(s, wheel, other);
                }
            }
        }
        gr_profile profile;
        gr_make_profile(s->scratch, s->view, wheel->pieces, &profile);
        wheel->disc = gr_profile_disc(&profile);
        wheel->disc.radius = gr_max(wheel->disc.radius, SMALLEST_RADIUS * gr_aabb_size(s->loop->box).y);
    }
}

static void start_round_wheels(search *s) {
    GR_ARRAY(round_piece) rounds = {0};
    float width = gr_aabb_size(s->loop->box).x;
    float least = SMALLEST_RADIUS * gr_aabb_size(s->loop->box).y;
    for (uint32_t i = 0; i < s->nearby.count; i++) {
        round_piece found = {.piece = s->nearby.items[i]};
        gr_aabb box = s->view->boxes[found.piece];
        if (!s->taken[found.piece] && gr_aabb_size(box).y >= least &&
            gr_piece_is_round(s->scratch, s->view, found.piece, &found.disc) &&
            gr_is_wheel_sized(s->loop, found.disc) && bears_on_belt(s, found.disc)) {
            found.in_lane = gr_shared_width(box, s->loop->box) >= 0.4f * gr_min(gr_aabb_size(box).x, width);
            gr_push(s->scratch, &rounds, found);
        }
    }
    if (rounds.count == 0) {
        return;
    }
    qsort(rounds.items, rounds.count, sizeof *rounds.items, compare_round_pieces);
    // Discs beside the lane are wheels on the face of a solid track, but housings and hatches by a hollow
    // one.
    bool lane_only = (rounds.items[0].in_lane || s->loop->wheels.count > 0) && s->loop->form != GR_LOOP_SOLID;
    for (uint32_t i = 0; i < rounds.count && (rounds.items[i].in_lane || !lane_only); i++) {
        if (!is_part_of_a_wheel(s, rounds.items[i].disc)) {
            start_wheel(s, rounds.items[i].disc, rounds.items[i].piece, GR_NONE);
        }
    }
}

static int compare_sizes(const void *left, const void *right) {
    const fitting *a = left;
    const fitting *b = right;
    return a->triangle_count != b->triangle_count ? GR_ORDER(a->triangle_count, b->triangle_count)
                                                  : GR_ORDER(a->area, b->area);
}

static int compare_fittings(const void *left, const void *right) {
    const fitting *a = left;
    const fitting *b = right;
    if (a->shape != b->shape) {
        return GR_ORDER(a->shape, b->shape);
    }
    return a->orbit != b->orbit ? GR_ORDER(a->orbit, b->orbit) : GR_ORDER(a->piece, b->piece);
}

static void sort_by_shape_and_orbit(fittings list, float same_area) {
    qsort(list.items, list.count, sizeof *list.items, compare_sizes);
    for (uint32_t i = 1; i < list.count; i++) {
        const fitting *before = &list.items[i - 1];
        bool alike = list.items[i].triangle_count == before->triangle_count &&
                     list.items[i].area <= same_area * before->area;
        list.items[i].shape = before->shape + !alike;
    }
    qsort(list.items, list.count, sizeof *list.items, compare_fittings);
}

static fittings find_fittings(const search *s, gr_disc disc) {
    fittings list = {0};
    float limit = TOOTH_REACH * disc.radius;
    for (uint32_t i = 0; i < s->nearby.count; i++) {
        uint32_t piece = s->nearby.items[i];
        gr_aabb box = s->view->boxes[piece];
        if (s->taken[piece] || box.min.z < disc.center.x - limit || box.max.z > disc.center.x + limit) {
            continue;
        }
        const gr_piece *shape = &s->view->pieces->items[piece];
        fitting found = {.piece = piece,
                         .triangle_count = shape->triangle_count,
                         .area = shape->area,
                         .flat = gr_aabb_size(box).x <= 0.1f * SAME_ORBIT * disc.radius};
        for (uint32_t p = 0; p < shape->point_count; p++) {
            gr_vec2 point = gr_to_side_view(s->view->points[shape->first_point + p]);
            found.reach = gr_max(found.reach, gr_distance2(point, disc.center));
        }
        if (found.reach <= limit) {
            found.offset = gr_sub2(gr_piece_disc(s->scratch, s->view, piece).center, disc.center);
            found.orbit = gr_length2(found.offset);
            gr_push(s->scratch, &list, found);
        }
    }
    return list;
}

// Whether like fittings lie evenly round the axle. A track's teeth do not, even where they pass both over and
// under a wheel: doubling their angles shows that.
static bool is_balanced(const fitting *family, uint32_t count, float radius) {
    gr_vec2 sum = {0};
    gr_vec2 doubled = {0};
    for (uint32_t i = 0; i < count; i++) {
        gr_vec2 way = gr_normalize2(family[i].offset);
        sum = gr_add2(sum, family[i].offset);
        doubled = gr_add2(doubled, gr_v2(way.x * way.x - way.y * way.y, 2.0f * way.x * way.y));
    }
    return gr_length2(sum) <= OFF_AXLE * radius * (float)count &&
           (family->orbit < HUB * radius || gr_length2(doubled) <= 2.0f * OFF_AXLE * (float)count);
}

// Takes the fittings if they are balanced and within the rim, or are teeth on it.
static void take_family(search *s, gr_loop_wheel *wheel, const fitting *family, uint32_t count,
                        float radius) {
    float reach = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        reach = gr_max(reach, family[i].reach);
    }
    bool teeth = count >= MIN_TEETH && reach > radius && fabsf(family->orbit - radius) < HUB * radius;
    bool card = family->flat && family->orbit <= SAME_ORBIT * radius;
    if (is_balanced(family, count, radius) && (teeth || card || reach <= RIM_SLACK * radius)) {
        wheel->toothed |= teeth;
        wheel->disc.radius = teeth ? gr_max(wheel->disc.radius, reach) : wheel->disc.radius;
        for (uint32_t i = 0; i < count; i++) {
            add_to_wheel(s, wheel, family[i].piece);
        }
    }
}

static void take_balanced(search *s, gr_loop_wheel *wheel, float same_area) {
    float radius = wheel->disc.radius;
    fittings list = find_fittings(s, wheel->disc);
    if (list.count == 0) {
        return;
    }
    sort_by_shape_and_orbit(list, same_area);
    for (uint32_t first = 0, end = 0; first < list.count; first = end) {
        const fitting *family = &list.items[first];
        while (end < list.count && list.items[end].shape == family->shape &&
               list.items[end].orbit - family->orbit <= SAME_ORBIT * radius) {
            end++;
        }
        take_family(s, wheel, family, end - first, radius);
    }
}

// A valve or a shard of a cracked surface: it lies within one of the wheel's own pieces.
static void take_embedded(search *s, gr_loop_wheel *wheel) {
    gr_aabb body = gr_aabb_grow(s->view->boxes[wheel->pieces.items[0]], SAME_ORBIT * wheel->disc.radius);
    fittings list = find_fittings(s, wheel->disc);
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.items[i].reach <= wheel->disc.radius &&
            gr_aabb_contains(body, s->view->boxes[list.items[i].piece])) {
            add_to_wheel(s, wheel, list.items[i].piece);
        }
    }
}

// Whether the rim dips and rises again many times.
static bool has_teeth(const search *s, const gr_loop_wheel *wheel) {
    const gr_piece *shape = &s->view->pieces->items[wheel->pieces.items[0]];
    float rim[RIM_SECTORS] = {0};
    for (uint32_t t = 0; t < shape->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, shape->first_triangle + t, at);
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

static search start_search(gr_arena *arena, gr_loop *loop, bool *taken) {
    search s = {.arena = arena, .scratch = gr_arena_scratch(arena), .loop = loop, .view = loop->view};
    s.taken = taken;
    gr_vec3 size = gr_aabb_size(loop->box);
    gr_aabb room = gr_pad_box(loop->box, gr_v3(SIDE_ROOM * size.x, 0.5f * size.y, 0.0f));
    for (uint32_t i = 0; i < s.view->pieces->count; i++) {
        if (!taken[i] && s.view->pieces->items[i].mark != GR_MARK_BODY &&
            gr_aabb_overlaps(room, s.view->boxes[i])) {
            gr_push(s.scratch, &s.nearby, i);
        }
    }
    return s;
}

void gr_find_wheels(gr_arena *arena, gr_loop *loop, const gr_shadow *belt, bool *taken) {
    search s = start_search(arena, loop, taken);
    s.belt = belt;
    uint32_t known = loop->wheels.count;
    start_picked_wheels(&s);
    start_round_wheels(&s);
    for (uint32_t i = known; i < loop->wheels.count; i++) {
        loop->wheels.items[i].toothed = has_teeth(&s, &loop->wheels.items[i]);
        for (size_t k = 0; k < GR_COUNT(area_tolerances); k++) {
            take_balanced(&s, &loop->wheels.items[i], area_tolerances[k]);
        }
    }
    gr_arena_destroy(s.scratch);
}

void gr_finish_wheels(gr_arena *arena, gr_loop *loop, bool *taken) {
    search s = start_search(arena, loop, taken);
    for (uint32_t i = 0; i < loop->wheels.count; i++) {
        take_embedded(&s, &loop->wheels.items[i]);
    }
    gr_arena_destroy(s.scratch);
}
