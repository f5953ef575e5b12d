// An arm is a long piece beside a wheel that has the axle in one end. Its pivot is in the other end, on the
// boss there if it has one. A beam that holds two axles is a bogie, and stays on the hull.
//
// Some arms are a short bar between a hub and a boss. Brackets look much the same, so bars are taken only if
// most of a track's road wheels have one and nothing better.
#include "rig/find/layout.h"

// Of the wheel's radius:
static const float AXLE_SLACK = 0.25f;
static const float SHORTEST_ARM = 0.7f;
static const float LARGEST_HUB = 0.55f;
static const float SHORTEST_BAR = 0.5f;
static const float LONGEST_ARM = 5.0f;
static const float BOSS_SLACK = 0.4f;
// Of the arm's length from the axle:
static const float LONGEST_HEEL = 0.55f;
static const float THICKEST_ARM = 0.9f;
static const float KNOB = 1.2f;
// The sine of the least that an arm leans from the vertical. A steeper one is a strut, and slides.
static const float LEAST_LEAN = 0.4f;

typedef struct arm_shape {
    gr_vec2 along; // from the axle, in the view
    float length, heel, thickness;
} arm_shape;

typedef struct search {
    gr_arena *arena, *scratch;
    gr_rig_layout *layout;
    gr_laid_track *track;
    gr_piece_list nearby;
    bool bars; // are being sought
} search;

static gr_vec2 axle_in_view(const gr_rig_layout *layout, const gr_wheel *wheel) {
    return gr_to_side_view(gr_add(gr_mul(wheel->center, layout->flips), layout->origin));
}

static arm_shape measure_arm(const gr_profile *profile, gr_vec2 axle) {
    arm_shape arm = {.along = gr_normalize2(gr_sub2(gr_profile_disc(profile).center, axle))};
    gr_vec2 sides = gr_v2(FLT_MAX, -FLT_MAX);
    for (uint32_t i = 0; i < profile->count; i++) {
        gr_vec2 offset = gr_sub2(profile->points[i], axle);
        arm.length = gr_max(arm.length, gr_dot2(offset, arm.along));
        arm.heel = gr_max(arm.heel, -gr_dot2(offset, arm.along));
        sides = gr_v2(gr_min(sides.x, gr_cross2(offset, arm.along)),
                      gr_max(sides.y, gr_cross2(offset, arm.along)));
    }
    arm.thickness = sides.y - sides.x;
    return arm;
}

// The wheel whose arm a piece is, or NULL. What the rig file picks goes to the nearest axle, whatever its
// shape.
static gr_laid_wheel *wheel_of_arm(const search *s, const gr_profile *profile, bool picked) {
    gr_laid_wheel *best = NULL;
    float deepest = -FLT_MAX;
    uint32_t held = 0;
    for (uint32_t i = 0; i < s->track->wheels.count; i++) {
        gr_laid_wheel *each = &s->track->wheels.items[i];
        float depth = gr_profile_depth(profile, axle_in_view(s->layout, &each->wheel));
        held += depth >= 0.0f;
        if (each->wheel.travels && depth > deepest) {
            deepest = depth;
            best = each;
        }
    }
    if (!best || picked) {
        return best;
    }
    float radius = best->wheel.radius;
    arm_shape arm = measure_arm(profile, axle_in_view(s->layout, &best->wheel));
    bool shaped = arm.length >= (s->bars ? SHORTEST_BAR : SHORTEST_ARM) * radius &&
                  arm.length <= LONGEST_ARM * radius && arm.heel <= LONGEST_HEEL * arm.length &&
                  arm.thickness <= THICKEST_ARM * arm.length;
    bool reaches =
        deepest >= -AXLE_SLACK * radius || (s->bars && deepest >= -LARGEST_HUB * radius &&
                                            arm.thickness <= THICKEST_ARM * (arm.length + deepest));
    bool holds_another = held > (deepest >= 0.0f ? 1u : 0u);
    return shaped && reaches && !holds_another ? best : NULL;
}

// A boss is as high as it is long, and may be no more than a coarse knob.
static gr_disc boss_of(const gr_aspect *aspect, uint32_t piece) {
    gr_aabb box = aspect->view.boxes[piece];
    gr_vec3 size = gr_aabb_size(box);
    bool knob = !gr_is_round(aspect, piece) && gr_max(size.y, size.z) <= KNOB * gr_min(size.y, size.z);
    return knob ? (gr_disc){gr_to_side_view(gr_aabb_center(box)), .radius = 0.5f * size.y}
                : aspect->discs[piece];
}

static gr_vec2 find_pivot(const search *s, gr_vec2 axle, arm_shape arm, float radius) {
    const gr_aspect *aspect = s->layout->hypothesis->aspect;
    gr_vec2 tip = gr_add_scaled2(axle, arm.along, arm.length);
    gr_vec2 end = gr_add_scaled2(tip, arm.along, -gr_min(0.5f * arm.thickness, 0.2f * arm.length));
    gr_vec2 pivot = end;
    float nearest = FLT_MAX;
    for (uint32_t i = 0; i < s->nearby.count; i++) {
        gr_disc boss = s->bars ? boss_of(aspect, s->nearby.items[i]) : aspect->discs[s->nearby.items[i]];
        float distance = gr_distance2(boss.center, end);
        bool ends_in_it = s->bars && gr_distance2(boss.center, tip) <= KNOB * boss.radius &&
                          boss.radius <= arm.thickness &&
                          fabsf(gr_cross2(gr_sub2(boss.center, tip), arm.along)) <= 0.5f * boss.radius;
        if (boss.radius >= 0.25f * arm.thickness && distance < nearest &&
            (ends_in_it || distance < gr_min(BOSS_SLACK * radius, 0.3f * arm.length))) {
            nearest = distance;
            pivot = boss.center;
        }
    }
    return pivot;
}

static void add_to_arm(search *s, gr_laid_wheel *wheel, uint32_t piece) {
    s->layout->taken[piece] = true;
    gr_push(s->arena, &wheel->arm, piece);
}

// Finds its pivot, and takes the bolts and caps that lie on it.
static void finish_arm(search *s, gr_laid_wheel *wheel, bool picked) {
    const gr_side_view *view = s->layout->view;
    gr_profile profile;
    gr_make_profile(s->scratch, view, wheel->arm, &profile);
    gr_vec2 axle = axle_in_view(s->layout, &wheel->wheel);
    arm_shape arm = measure_arm(&profile, axle);
    if (!wheel->wheel.swings && fabsf(arm.along.x) >= LEAST_LEAN) {
        gr_vec2 pivot = find_pivot(s, axle, arm, wheel->wheel.radius);
        wheel->wheel.swings = true;
        wheel->wheel.pivot = gr_to_side_view(gr_in_rig(s->layout, gr_from_side_view(pivot, 0.0f)));
    }
    gr_aabb room = gr_aabb_grow(gr_box_of_pieces(view, wheel->arm), 0.25f * arm.thickness);
    for (uint32_t i = 0; !picked && i < s->nearby.count; i++) {
        uint32_t piece = s->nearby.items[i];
        gr_vec2 middle = gr_to_side_view(gr_aabb_center(view->boxes[piece]));
        if (!s->layout->taken[piece] && gr_aabb_contains(room, view->boxes[piece]) &&
            gr_profile_depth(&profile, middle) >= 0.0f &&
            gr_dot2(gr_sub2(middle, axle), arm.along) < arm.length - arm.thickness) {
            add_to_arm(s, wheel, piece);
        }
    }
}

// Notes the wheel, if any, whose arm each piece nearby is. True if a row of wheels have one, and most do.
static bool match_arms(const search *s, bool picked, gr_laid_wheel **owners) {
    const gr_side_view *view = s->layout->view;
    bool *has_arm = gr_new(s->scratch, bool, s->track->wheels.count);
    for (uint32_t i = 0; i < s->nearby.count; i++) {
        uint32_t piece = s->nearby.items[i];
        if (picked ? view->pieces->items[piece].mark != GR_MARK_ARM
                   : gr_is_round(s->layout->hypothesis->aspect, piece)) {
            continue;
        }
        gr_profile profile;
        gr_make_profile(s->scratch, view, (gr_piece_list){&piece, .count = 1}, &profile);
        owners[i] = profile.count >= 3 ? wheel_of_arm(s, &profile, picked) : NULL;
        if (owners[i]) {
            has_arm[owners[i] - s->track->wheels.items] = true;
        }
    }
    uint32_t with = 0;
    uint32_t without = 0;
    for (uint32_t i = 0; i < s->track->wheels.count; i++) {
        with += has_arm[i];
        without += !has_arm[i] && s->track->wheels.items[i].wheel.travels;
    }
    return with > GR_ROW_OF_WHEELS && with > without;
}

static void find_arms_of_track(search *s, bool picked) {
    const gr_side_view *view = s->layout->view;
    gr_aabb box = s->track->loop->box;
    gr_vec3 size = gr_aabb_size(box);
    float gauge = gr_aabb_size(s->layout->hypothesis->box).x;
    gr_aabb room = gr_pad_box(box, gr_v3(gr_max(0.5f * size.x, gr_min(1.5f * size.x, 0.5f * gauge - size.x)),
                                         0.5f * size.y, 0.5f * size.y));
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        if (!s->layout->taken[i] && view->pieces->items[i].mark != GR_MARK_BODY &&
            gr_aabb_contains(room, view->boxes[i])) {
            gr_push(s->scratch, &s->nearby, i);
        }
    }
    gr_laid_wheel **owners = gr_new(s->scratch, gr_laid_wheel *, s->nearby.count);
    if (!match_arms(s, picked, owners) && !picked) {
        gr_laid_wheel **of_bars = gr_new(s->scratch, gr_laid_wheel *, s->nearby.count);
        s->bars = true;
        s->bars = match_arms(s, false, of_bars);
        owners = s->bars ? of_bars : owners;
    }
    // Where only an end wheel seems to have an arm, that is the cover of its tensioner.
    bool wanted = picked;
    for (uint32_t i = 0; i < s->nearby.count; i++) {
        wanted |= owners[i] && owners[i]->wheel.role == GR_WHEEL_ROAD;
    }
    for (uint32_t i = 0; wanted && i < s->nearby.count; i++) {
        if (owners[i]) {
            add_to_arm(s, owners[i], s->nearby.items[i]);
        }
    }
    for (uint32_t i = 0; i < s->track->wheels.count; i++) {
        if (s->track->wheels.items[i].arm.count > 0) {
            finish_arm(s, &s->track->wheels.items[i], picked);
        }
    }
}

void gr_find_arms(gr_arena *arena, gr_rig_layout *layout, bool picked) {
    gr_arena *scratch = gr_arena_scratch(arena);
    for (uint32_t i = 0; i < layout->track_count; i++) {
        find_arms_of_track(&(search){arena, scratch, layout, .track = &layout->tracks[i]}, picked);
    }
    gr_arena_destroy(scratch);
}
