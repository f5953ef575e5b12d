// An arm is a long piece beside a wheel that has the axle in one end. Its pivot is in the other end, on the
// boss there if it has one. A beam that holds two axles is a bogie, and stays on the hull.
#include "rig/find/layout.h"

// Of the wheel's radius:
static const float AXLE_SLACK = 0.25f;
static const float SHORTEST_ARM = 0.7f;
static const float LONGEST_ARM = 5.0f;
static const float BOSS_SLACK = 0.4f;
// Of the arm's length from the axle:
static const float LONGEST_HEEL = 0.55f;
static const float THICKEST_ARM = 0.9f;
// The sine of the least that an arm leans from the vertical. A steeper one is a strut, and slides.
static const float LEAST_LEAN = 0.4f;

typedef struct arm_shape {
    gr_vec2 along; // from the axle, in the view
    float length, heel, thickness;
} arm_shape;

typedef struct search {
    gr_arena *arena, *scratch;
    gr_layout *layout;
    gr_laid_track *track;
    gr_piece_list nearby;
} search;

static gr_vec2 axle_in_view(const gr_layout *layout, const gr_wheel *wheel) {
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
    bool shaped = arm.length >= SHORTEST_ARM * radius && arm.length <= LONGEST_ARM * radius &&
                  arm.heel <= LONGEST_HEEL * arm.length && arm.thickness <= THICKEST_ARM * arm.length;
    return shaped && held <= (deepest >= 0.0f) && deepest >= -AXLE_SLACK * radius ? best : NULL;
}

static gr_vec2 find_pivot(const search *s, gr_vec2 axle, arm_shape arm, float radius) {
    const gr_aspect *aspect = s->layout->hypothesis->aspect;
    gr_vec2 end =
        gr_add_scaled2(axle, arm.along, arm.length - gr_min(0.5f * arm.thickness, 0.2f * arm.length));
    gr_vec2 pivot = end;
    float nearest = gr_min(BOSS_SLACK * radius, 0.3f * arm.length);
    for (uint32_t i = 0; i < s->nearby.count; i++) {
        gr_disc boss = aspect->discs[s->nearby.items[i]];
        if (boss.radius >= 0.25f * arm.thickness && gr_distance2(boss.center, end) < nearest) {
            nearest = gr_distance2(boss.center, end);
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
    for (uint32_t i = 0; i < s->nearby.count; i++) {
        uint32_t piece = s->nearby.items[i];
        if (picked ? view->pieces->items[piece].mark != GR_MARK_ARM
                   : gr_is_round(s->layout->hypothesis->aspect, piece)) {
            continue;
        }
        gr_profile profile;
        gr_make_profile(s->scratch, view, (gr_piece_list){&piece, .count = 1}, &profile);
        gr_laid_wheel *wheel = profile.count >= 3 ? wheel_of_arm(s, &profile, picked) : NULL;
        if (wheel) {
            add_to_arm(s, wheel, piece);
        }
    }
    for (uint32_t i = 0; i < s->track->wheels.count; i++) {
        if (s->track->wheels.items[i].arm.count > 0) {
            finish_arm(s, &s->track->wheels.items[i], picked);
        }
    }
}

void gr_find_arms(gr_arena *arena, gr_layout *layout, bool picked) {
    gr_arena *scratch = gr_arena_scratch(arena);
    for (uint32_t i = 0; i < layout->track_count; i++) {
        find_arms_of_track(&(search){arena, scratch, layout, .track = &layout->tracks[i]}, picked);
    }
    gr_arena_destroy(scratch);
}
