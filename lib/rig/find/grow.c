// What goes round with a track. Nearness is not enough: fenders, rollers and brackets touch a belt too. But
// they stay on one stretch of it, whereas a second ring goes all the way round, and so do cleats or teeth
// when those of one shape are taken together. So the pieces that lie in the band along the belt are grouped
// by shape, and a group joins if it is spread round the loop. That repeats, since teeth may touch only an
// inner ring that has just joined.
#include "rig/find/loop.h"

enum { SHADOW_ROWS = 64, STRETCHES = 16, GROWTH_ROUNDS = 4, MIN_FAMILY = 6 };
enum { LONGEST_GAP = 12 }; // in links, from each of its ends

// Of the loop's height:
static const float TOUCH = 0.025f;
static const float RING_GAP = 0.06f;
static const float SHALLOWEST_CLEAT = 0.015f;
static const float WIDEST_BAND = 0.3f;
static const float NARROWEST_BAND = 0.12f;
// Of the loop's width:
static const float SIDE_GAP = 0.12f;
static const float CARD_WIDTH = 0.02f;
// Of the stretches that the loop covers:
static const float ALL_ROUND = 0.7f;
static const float EACH_RUN = 0.25f;
static const float ONE_RUN = 0.5f;

static const float BAND_OF_HOLE = 0.7f;   // a plate that fills the loop reaches the middle of its hole
static const float PLATE = 0.7f;          // of the side of the loop's box
static const float LONGEST_LINK = 0.25f;  // of the loop's length
static const float LONGEST_TOOTH = 0.04f; // likewise
static const float RAMP = 0.15f;          // likewise: an end may be stepped, but has no waist
static const float SAME_AREA = 1.35f;     // links stretch where an artist has bent them round a wheel
static const float GAP_DEPTH = 0.3f;      // of a link's length
static const float PROUD = 1.04f;         // of a box's width

static const uint32_t LOWER_RUN = (1u << STRETCHES) - 1u;

// A piece in the band along the belt.
typedef struct neighbour {
    uint32_t piece;
    float nearest, farthest; // from the belt
    uint32_t stretches;      // a bit for each stretch of the lower run that it lies along, then of the upper
} neighbour;

typedef GR_ARRAY(neighbour) neighbours;

typedef struct growth {
    gr_arena *arena, *scratch;
    gr_loop *loop;
    gr_shadow belt;
    bool *taken;
    gr_aabb seed_box;
    float height, band;
    float midline[STRETCHES];
    uint32_t stretches; // that the loop covers
} growth;

static int stretch_at(const growth *g, float along) {
    float place = (along - g->seed_box.min.z) / gr_aabb_size(g->seed_box).z;
    return (int)gr_clamp(place * STRETCHES, 0.0f, STRETCHES - 1);
}

static uint32_t stretches_of(const growth *g, uint32_t piece) {
    const gr_piece *shape = &g->loop->view->pieces->items[piece];
    uint32_t stretches = 0;
    for (uint32_t t = 0; t < shape->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(g->loop->view, shape->first_triangle + t, at);
        int first = stretch_at(g, gr_min(at[0].z, gr_min(at[1].z, at[2].z)));
        int last = stretch_at(g, gr_max(at[0].z, gr_max(at[1].z, at[2].z)));
        bool upper = at[0].y + at[1].y + at[2].y > 1.5f * (g->midline[first] + g->midline[last]);
        stretches |= ((2u << last) - (1u << first)) << (upper ? STRETCHES : 0);
    }
    return stretches;
}

// Whether `stretches` hold a share of those that the loop covers among `run`.
static bool covers(const growth *g, uint32_t stretches, uint32_t run, float share) {
    uint32_t wanted = g->stretches & run;
    return (float)__builtin_popcount(stretches & wanted) >= share * (float)__builtin_popcount(wanted);
}

// A solid has no hole, so its belt is its outline.
static float distance_to_belt(const growth *g, gr_vec3 point) {
    float distance = gr_shadow_distance(&g->belt, gr_to_side_view(point));
    bool within = distance == 0.0f && g->loop->form == GR_LOOP_SOLID;
    return within ? gr_max(gr_profile_depth(&g->loop->profile, gr_to_side_view(point)), 0.0f) : distance;
}

// Whether a piece fills the loop from the side, as a wall or a block does.
static bool is_plate(const growth *g, const gr_piece *shape) {
    float sides[2] = {0.0f, 0.0f};
    for (uint32_t t = 0; t < shape->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(g->loop->view, shape->first_triangle + t, at);
        float area = gr_triangle_area(at).x;
        sides[area > 0.0f] += fabsf(area);
    }
    return gr_max(sides[0], sides[1]) > PLATE * g->height * gr_aabb_size(g->seed_box).z;
}

// False if the piece leaves the band. The middles of its edges count too, or a plate would pass for a ring.
static bool measure_neighbour(const growth *g, uint32_t piece, neighbour *found) {
    const gr_side_view *view = g->loop->view;
    const gr_piece *shape = &view->pieces->items[piece];
    *found = (neighbour){piece, .nearest = FLT_MAX};
    for (uint32_t p = 0; p < shape->point_count && found->farthest <= g->band; p++) {
        float distance = distance_to_belt(g, view->points[shape->first_point + p]);
        found->nearest = gr_min(found->nearest, distance);
        found->farthest = gr_max(found->farthest, distance);
    }
    bool large = gr_aabb_size(view->boxes[piece]).y > g->band;
    for (uint32_t t = 0; large && t < shape->triangle_count && found->farthest <= g->band; t++) {
        gr_vec3 at[3];
        gr_view_triangle(view, shape->first_triangle + t, at);
        for (int i = 0; i < 3; i++) {
            found->farthest =
                gr_max(found->farthest, distance_to_belt(g, gr_lerp3(at[i], at[(i + 1) % 3], 0.5f)));
        }
    }
    return found->farthest <= g->band && !(large && is_plate(g, shape));
}

static bool is_long(const growth *g, uint32_t piece) {
    return gr_aabb_size(g->loop->view->boxes[piece]).z > LONGEST_LINK * gr_aabb_size(g->seed_box).z;
}

// The free pieces that touch the belt. Beside the belt, a piece must follow it closely.
static neighbours find_neighbours(const growth *g) {
    const gr_loop *loop = g->loop;
    const gr_pieces *pieces = loop->view->pieces;
    float width = gr_aabb_size(loop->box).x;
    gr_aabb room = gr_pad_box(loop->box, gr_v3(1.5f * width, g->band, g->band));
    neighbours list = {0};
    for (uint32_t i = 0; i < pieces->count; i++) {
        gr_aabb box = loop->view->boxes[i];
        float shared = gr_shared_width(box, loop->box);
        neighbour found;
        if (g->taken[i] || pieces->items[i].mark > GR_MARK_TRACK || !gr_aabb_contains(room, box) ||
            shared < -SIDE_GAP * width || !measure_neighbour(g, i, &found)) {
            continue;
        }
        bool beside = shared < 0.0f || 3.0f * shared < gr_aabb_size(box).x;
        if (found.nearest <= (is_long(g, i) ? RING_GAP : TOUCH) * g->height &&
            (!beside || found.farthest <= NARROWEST_BAND * g->height)) {
            found.stretches = stretches_of(g, i);
            gr_push(g->scratch, &list, found);
        }
    }
    return list;
}

static void take(growth *g, uint32_t piece) {
    g->taken[piece] = true;
    gr_push(g->arena, &g->loop->pieces, piece);
    g->loop->box = gr_aabb_union(g->loop->box, g->loop->view->boxes[piece]);
    gr_shade_piece(&g->belt, g->loop->view, piece);
}

static bool is_inside(const growth *g, gr_aabb box) {
    return gr_profile_depth(&g->loop->profile, gr_to_side_view(gr_aabb_center(box))) >= 0.0f;
}

// A second ring, or an upright card of guide teeth, which may serve only one run. A round card is the face of
// a wheel, though all its corners may be near the belt.
static bool is_ring(const growth *g, const neighbour *n) {
    gr_aabb box = g->loop->view->boxes[n->piece];
    bool card =
        !gr_is_round(g->loop->aspect, n->piece) &&
        gr_aabb_size(box).x <= CARD_WIDTH * gr_aabb_size(g->loop->box).x &&
        gr_aabb_contains(gr_pad_box(g->loop->box, gr_v3(0.0f, g->belt.cell, g->belt.cell)), box) &&
        gr_shared_width(box, gr_aabb_grow(g->loop->box, -SIDE_GAP * gr_aabb_size(g->loop->box).x)) >= 0.0f;
    return covers(g, n->stretches, UINT32_MAX, card ? EACH_RUN : ALL_ROUND);
}

// Artists leave teeth out where wheels or the hull would hide them. Those that remain are along both runs and
// away from the ends, or else small, all along one run, and inside the belt or right across it.
static bool are_teeth(const growth *g, const neighbour *near, gr_piece_family family, uint32_t stretches) {
    uint32_t ends = 0x3u | 0x3u << (STRETCHES - 2);
    uint32_t runs[2] = {LOWER_RUN & ~ends, (LOWER_RUN & ~ends) << STRETCHES};
    if (covers(g, stretches, runs[0], EACH_RUN) && covers(g, stretches, runs[1], EACH_RUN)) {
        return family.count >= MIN_FAMILY;
    }
    gr_aabb lane = gr_pad_box(g->loop->box, gr_v3(SIDE_GAP * gr_aabb_size(g->loop->box).x, 0.0f, 0.0f));
    gr_aabb first = g->loop->view->boxes[near[family.members->item].piece];
    uint32_t abreast = 0;
    for (uint32_t i = 0; i < family.count; i++) {
        gr_aabb box = g->loop->view->boxes[near[family.members[i].item].piece];
        bool cleat = gr_shared_width(box, lane) >= ALL_ROUND * gr_aabb_size(g->loop->box).x &&
                     gr_shared_width(box, lane) >= gr_aabb_size(box).x;
        if (!(cleat || (gr_aabb_contains(lane, box) && is_inside(g, box))) ||
            gr_aabb_size(box).z > LONGEST_TOOTH * gr_aabb_size(lane).z) {
            return false;
        }
        abreast += gr_shared_width(box, first) >= 0.0f;
    }
    return abreast >= MIN_FAMILY &&
           (covers(g, stretches, runs[0], ONE_RUN) || covers(g, stretches, runs[1], ONE_RUN));
}

static bool goes_round(const growth *g, const neighbour *near, gr_piece_family family, bool wheels_known) {
    uint32_t stretches = 0;
    for (uint32_t i = 0; i < family.count; i++) {
        stretches |= near[family.members[i].item].stretches;
        if (is_long(g, near[family.members[i].item].piece)) {
            return false;
        }
    }
    uint32_t first = near[family.members->item].piece;
    if (gr_is_round(g->loop->aspect, first) && gr_is_wheel_sized(g->loop, g->loop->aspect->discs[first])) {
        return family.count >= 2 * STRETCHES && covers(g, stretches, UINT32_MAX, ALL_ROUND);
    }
    return wheels_known && are_teeth(g, near, family, stretches);
}

static bool take_what_goes_round(growth *g, neighbours list, bool wheels_known) {
    if (list.count == 0) {
        return false;
    }
    uint32_t before = g->loop->pieces.count;
    gr_traits *traits = gr_new(g->scratch, gr_traits, list.count);
    for (uint32_t i = 0; i < list.count; i++) {
        traits[i] = gr_traits_of_piece(g->loop->view->pieces, list.items[i].piece);
        traits[i].item = i;
    }
    gr_families families = gr_find_families(g->scratch, traits, list.count, SAME_AREA);
    for (uint32_t i = 0; i < families.count; i++) {
        bool together = goes_round(g, list.items, families.items[i], wheels_known);
        for (uint32_t k = 0; k < families.items[i].count; k++) {
            const neighbour *n = &list.items[families.items[i].members[k].item];
            if (together || is_ring(g, n)) {
                take(g, n->piece);
            }
        }
    }
    return g->loop->pieces.count > before;
}

static void remeasure(growth *g) {
    gr_spread_shadow(&g->belt);
    gr_make_profile(g->scratch, g->loop->view, g->loop->pieces, &g->loop->profile);
}

// Returns the neighbours that are left.
static neighbours grow(growth *g, bool wheels_known) {
    neighbours list = find_neighbours(g);
    for (int round = 0; round < GROWTH_ROUNDS && take_what_goes_round(g, list, wheels_known); round++) {
        remeasure(g);
        list = find_neighbours(g);
    }
    return list;
}

// A link of another make, such as a master link or one whose hidden faces were deleted. If it is outside the
// outline, it must meet the chain end on, which a spare link that lies along the chain does not.
static bool fills_a_gap(const growth *g, const neighbour *n) {
    const gr_side_view *view = g->loop->view;
    gr_aabb box = view->boxes[n->piece];
    float width = gr_aabb_size(g->seed_box).x;
    float length = gr_length2(gr_to_side_view(gr_aabb_size(box)));
    float usual = gr_length2(gr_to_side_view(gr_aabb_size(view->boxes[g->loop->seed.pieces.items[0]])));
    bool alike = length <= SAME_AREA * usual && usual <= SAME_AREA * length;
    bool within =
        is_inside(g, box) && gr_aabb_contains(gr_aabb_grow(g->loop->box, 0.5f * SIDE_GAP * width), box);
    bool end_on = distance_to_belt(g, gr_aabb_center(box)) - n->nearest >= GAP_DEPTH * length;
    return gr_shared_width(box, g->seed_box) >= (1.0f - SIDE_GAP) * gr_max(width, gr_aabb_size(box).x) &&
           !is_long(g, n->piece) && !gr_is_round(g->loop->aspect, n->piece) && (within || (alike && end_on));
}

static void close_chain(growth *g) {
    for (uint32_t round = 0, before = 0; round < LONGEST_GAP && g->loop->pieces.count > before; round++) {
        before = g->loop->pieces.count;
        neighbours list = find_neighbours(g);
        for (uint32_t i = 0; i < list.count; i++) {
            if (fills_a_gap(g, &list.items[i])) {
                take(g, list.items[i].piece);
            }
        }
        if (g->loop->pieces.count > before) {
            remeasure(g);
        }
    }
}

// A lone block across the lower run, flush with both its edges. A fender or a flap would be at an end.
static bool is_stray_cleat(const growth *g, const neighbour *n) {
    gr_aabb box = g->loop->view->boxes[n->piece];
    gr_vec3 size = gr_aabb_size(g->loop->box);
    uint32_t ends = 1u | 1u << (STRETCHES - 1);
    return (n->stretches & ~(LOWER_RUN & ~ends)) == 0 && n->farthest <= NARROWEST_BAND * g->height &&
           gr_aabb_size(box).z <= LONGEST_TOOTH * size.z && !gr_is_round(g->loop->aspect, n->piece) &&
           gr_shared_width(box, g->loop->box) >= (1.0f - CARD_WIDTH) * gr_max(size.x, gr_aabb_size(box).x);
}

// What is left lies in the belt itself (a sliver of a cracked surface) or on it, or was picked by the rig
// file.
static void take_odd_pieces(growth *g, neighbours list) {
    const gr_loop *loop = g->loop;
    gr_aabb lane = gr_aabb_grow(loop->box, 0.5f * SIDE_GAP * gr_aabb_size(loop->box).x);
    for (uint32_t i = 0; i < list.count; i++) {
        const neighbour *n = &list.items[i];
        bool in_belt = gr_aabb_contains(lane, loop->view->boxes[n->piece]) &&
                       n->farthest <= 1.5f * g->belt.cell && loop->form != GR_LOOP_SOLID;
        in_belt |= loop->form != GR_LOOP_SOLID && is_stray_cleat(g, n);
        if (!g->taken[n->piece] && (in_belt || loop->view->pieces->items[n->piece].mark == GR_MARK_TRACK)) {
            take(g, n->piece);
        }
    }
}

// A solid's outline shell, or its double; or the plates that close the sides of a trough.
static void take_twins(growth *g) {
    const gr_pieces *pieces = g->loop->view->pieces;
    gr_vec3 slack = gr_scale(gr_aabb_size(g->seed_box), SIDE_GAP);
    slack.z = slack.y;
    bool trough = g->loop->form == GR_LOOP_OPEN;
    gr_vec3 short_by = gr_v3(trough ? gr_aabb_size(g->seed_box).x + slack.x : slack.x, slack.y, slack.z);
    for (uint32_t i = 0; i < pieces->count; i++) {
        gr_aabb box = g->loop->view->boxes[i];
        if (!g->taken[i] && pieces->items[i].mark <= GR_MARK_TRACK &&
            gr_aabb_contains(gr_pad_box(g->seed_box, slack), box) &&
            gr_aabb_contains(gr_pad_box(box, short_by), g->seed_box)) {
            take(g, i);
            g->loop->walled = trough;
        }
    }
}

// A drum that stands out of the side of its box gives the track its outline, and is a wheel as well.
static void release_proud_drums(growth *g) {
    const gr_loop *loop = g->loop;
    float width = gr_aabb_size(loop->view->boxes[loop->pieces.items[0]]).x;
    for (uint32_t i = 1; loop->has_drums && i < loop->pieces.count; i++) {
        uint32_t piece = loop->pieces.items[i];
        g->taken[piece] =
            !gr_is_round(loop->aspect, piece) || gr_aabb_size(loop->view->boxes[piece]).x < PROUD * width;
    }
}

// How often the belt comes up to its convex outline and falls away again. The poorer run counts for both,
// since a comb or a boot has teeth along one side only.
static uint32_t count_cleats(const growth *g) {
    const gr_profile *profile = &g->loop->profile;
    uint32_t cleats[2] = {0, 0};
    bool touching = true;
    for (uint32_t i = 0; i < profile->count; i++) {
        gr_vec2 a = profile->points[i];
        gr_vec2 b = gr_profile_point(profile, i + 1);
        int steps = (int)(gr_distance2(a, b) / g->belt.cell) + 1;
        for (int k = 0; k < steps; k++) {
            float gap = gr_shadow_distance(&g->belt, gr_lerp2(a, b, (float)k / (float)steps));
            bool falls = touching && gap > gr_max(SHALLOWEST_CLEAT * g->height, g->belt.cell);
            cleats[a.x > b.x] += falls;
            touching = gap == 0.0f || (touching && !falls);
        }
    }
    return 2 * GR_MIN(cleats[0], cleats[1]);
}

static float measure_waist(const growth *g) {
    float waist = 0.0f;
    for (int i = 0; i < SHADOW_ROWS; i++) {
        float share = gr_lerp(RAMP, 1.0f - RAMP, ((float)i + 0.5f) / SHADOW_ROWS);
        float along = gr_lerp(g->loop->box.min.z, g->loop->box.max.z, share);
        gr_vec2 heights = gr_profile_heights(&g->loop->profile, along);
        waist = gr_max(waist, gr_min(gr_shadow_distance(&g->belt, gr_v2(along, heights.x)),
                                     gr_shadow_distance(&g->belt, gr_v2(along, heights.y))));
    }
    return waist / g->height;
}

static void start_growth(growth *g) {
    gr_loop *loop = g->loop;
    gr_piece_list seed = loop->pieces;
    float hole = 0.0f;
    loop->pieces = (gr_piece_list){0};
    for (uint32_t i = 0; i < seed.count; i++) {
        take(g, seed.items[i]);
    }
    gr_spread_shadow(&g->belt);
    for (int i = 0; i < STRETCHES; i++) {
        float along = gr_lerp(loop->box.min.z, loop->box.max.z, ((float)i + 0.5f) / STRETCHES);
        gr_vec2 heights = gr_profile_heights(&loop->profile, along);
        g->midline[i] = 0.5f * (heights.x + heights.y);
        hole = gr_max(hole, distance_to_belt(g, gr_v3(0.0f, g->midline[i], along)));
    }
    g->band = gr_clamp(BAND_OF_HOLE * hole, NARROWEST_BAND * g->height, WIDEST_BAND * g->height);
    for (uint32_t i = 0; i < seed.count; i++) {
        g->stretches |= stretches_of(g, seed.items[i]);
    }
}

void gr_grow_loop(gr_arena *arena, gr_loop *loop) {
    if (loop->form == GR_LOOP_SOLID) {
        gr_add_end_drums(arena, loop);
    }
    gr_arena *scratch = gr_arena_scratch(arena);
    growth g = {.arena = arena,
                .scratch = scratch,
                .loop = loop,
                .belt = gr_make_shadow(scratch, loop->box, SHADOW_ROWS),
                .taken = gr_new(scratch, bool, loop->view->pieces->count),
                .seed_box = loop->box,
                .height = gr_aabb_size(loop->box).y};
    start_growth(&g);
    if (loop->form == GR_LOOP_SOLID) {
        take_twins(&g);
    } else if (loop->seed.kind == GR_SEED_REPEATS) {
        close_chain(&g);
    }
    // Rings and pins come before the wheels, which bear on them. Teeth come after, so that a sprocket keeps
    // its own.
    grow(&g, false);
    release_proud_drums(&g);
    gr_find_wheels(arena, loop, &g.belt, g.taken);
    uint32_t rings = loop->pieces.count;
    neighbours rest = grow(&g, true);
    if (loop->pieces.count > rings) {
        // A bulldozer's rollers run on the rails that have just joined.
        gr_find_wheels(arena, loop, &g.belt, g.taken);
    }
    gr_finish_wheels(arena, loop, g.taken);
    take_odd_pieces(&g, rest);
    if (loop->form == GR_LOOP_OPEN && loop->wheels.count == 0) {
        take_twins(&g);
    }
    loop->walled |= gr_wheels_left_holes(loop, &g.belt);
    loop->cleats = count_cleats(&g);
    loop->waist = measure_waist(&g);
    loop->parted =
        loop->seed.kind == GR_SEED_SEGMENTS && loop->seed.pieces.count < MIN_FAMILY &&
        !gr_shadow_encloses(scratch, &g.belt, gr_to_side_view(gr_aabb_center(loop->box)), TOUCH * g.height);
    gr_arena_destroy(scratch);
}
