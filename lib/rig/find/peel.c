// Shares the faces of the lanes out between a belt (band.c) and its wheels. A wheel is what lies within its
// circle or, if it is sculpted, only its hubcap.
#include "rig/find/lane.h"

#include "base/polygon.h"

enum { LEVELS = 64 };

// In a wheel's radii:
static const float FINE_FACE = 0.35f;
static const float OFF_AXLE = 0.1f;
static const float NEAREST_REACH = 1.05f;
static const float FARTHEST_REACH = 1.3f;

static const float FLAT = 0.9999f; // a cosine
static const float MOST_OF_SIDES = 0.9f;

// The wheel whose circle holds the middle of a face, and how far out the face reaches, in its radii.
typedef struct seat {
    int32_t wheel;
    float reach;
} seat;

static seat seat_of(const gr_lanes *lanes, gr_discs wheels, const gr_lane_face *face) {
    gr_vec2 middle = gr_to_side_view(gr_triangle_middle(face->corners));
    seat best = {GR_NONE, FARTHEST_REACH};
    for (uint32_t i = 0; i < wheels.count; i++) {
        gr_disc wheel = wheels.items[i];
        float reach = 0.0f;
        for (int k = 0; k < 3; k++) {
            reach =
                gr_max(reach, gr_distance2(gr_to_side_view(face->corners[k]), wheel.center) / wheel.radius);
        }
        if (reach < best.reach && gr_distance2(middle, wheel.center) <= wheel.radius + lanes->outside.cell) {
            best = (seat){(int32_t)i, reach};
        }
    }
    return best;
}

// The reach that holds nearly all of the wheels' sides. It takes in a voxel wheel's corners, but not the
// shreds that join a sculpted wheel to its neighbours.
static float find_reach(const gr_lanes *lanes, const seat *seats) {
    float areas[LEVELS + 1] = {0.0f};
    float total = 0.0f;
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        float area = seats[i].wheel == GR_NONE ? 0.0f : fabsf(lanes->faces.items[i].area.x);
        areas[(int)(seats[i].reach / FARTHEST_REACH * LEVELS)] += area;
        total += area;
    }
    int level = 0;
    for (float sum = 0.0f; level < LEVELS && sum < MOST_OF_SIDES * total; level++) {
        sum += areas[level];
    }
    return gr_max((float)level * FARTHEST_REACH / LEVELS, NEAREST_REACH);
}

// From the outer side, a wheel reaches as far into the lane as it stays balanced. Past that it has run into
// the belly or another wheel.
static gr_triangle_list keep_balanced(gr_arena *arena, const gr_lanes *lanes, gr_triangle_list faces,
                                      gr_disc wheel) {
    gr_vec2 moments[LEVELS] = {{0}};
    float areas[LEVELS] = {0.0f};
    int *levels = gr_new(arena, int, faces.count);
    float edge = gr_max(-lanes->box.min.x, lanes->box.max.x);
    for (uint32_t i = 0; i < faces.count; i++) {
        const gr_lane_face *face = &lanes->faces.items[faces.items[i]];
        gr_vec3 middle = gr_triangle_middle(face->corners);
        int level = levels[i] = (int)gr_clamp((1.0f - fabsf(middle.x) / edge) * LEVELS, 0.0f, LEVELS - 1);
        moments[level] = gr_add_scaled2(moments[level], gr_sub2(gr_to_side_view(middle), wheel.center),
                                        gr_length(face->area));
        areas[level] += gr_length(face->area);
    }
    int deepest = LEVELS;
    for (int level = 1; level < LEVELS; level++) {
        moments[level] = gr_add2(moments[level], moments[level - 1]);
        areas[level] += areas[level - 1];
        bool balanced = gr_length2(moments[level]) <= OFF_AXLE * wheel.radius * areas[level];
        deepest = balanced && areas[level] >= GR_PI * wheel.radius * wheel.radius ? level : deepest;
    }
    gr_triangle_list kept = {0};
    for (uint32_t i = 0; i < faces.count; i++) {
        if (levels[i] <= deepest) {
            gr_push(arena, &kept, lanes->faces.items[faces.items[i]].triangle);
        }
    }
    return kept;
}

static void add_wheel(gr_arena *arena, gr_carved *carved, gr_triangle_list faces, gr_disc disc) {
    if (faces.count > 0) {
        gr_push(arena, &carved->wheels, faces);
        gr_push(arena, &carved->discs, disc);
    }
}

// Returns which triangles they have.
static bool *add_hubcaps(gr_arena *arena, const gr_lanes *lanes, const gr_rough_gear *gear, const gr_band *b,
                         gr_carved *carved) {
    bool *taken = gr_new(arena, bool, lanes->pieces->triangle_count);
    gr_discs wheels = {0};
    for (uint32_t i = 0; i < gear->wheels.count; i++) {
        gr_push(arena, &wheels, gear->wheels.items[i]);
    }
    for (int i = 0; i < 2; i++) {
        gr_push(arena, &wheels, (gr_disc){b->bends[i].center, b->bends[i].radius - lanes->belt, 1.0f});
    }
    for (uint32_t i = 0; i < gear->rollers.count; i++) {
        gr_push(arena, &wheels, gear->rollers.items[i]);
    }
    for (uint32_t i = 0; i < wheels.count; i++) {
        gr_disc wheel = wheels.items[i];
        gr_disc discs[2] = {wheel, wheel};
        gr_triangle_list caps[2] = {{0}};
        for (int side = 0; side < 2 && wheel.radius > lanes->belt; side++) {
            caps[side] = gr_find_hubcap(arena, lanes, side, taken, &discs[side]);
        }
        // What is level on one side alone is so by chance.
        for (int side = 0; side < 2 && caps[0].count > 0 && caps[1].count > 0; side++) {
            add_wheel(arena, carved, caps[side], discs[side]);
            for (uint32_t k = 0; k < caps[side].count; k++) {
                taken[caps[side].items[k]] = true;
            }
        }
    }
    return taken;
}

// Whether most of the wheels' sides are small or uneven faces, unlike those of a boolean or of merged voxels.
static bool is_sculpted(const gr_lanes *lanes, const seat *seats, float radius) {
    float surplus = 0.0f;
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        const gr_lane_face *face = &lanes->faces.items[i];
        bool small = gr_largest(gr_aabb_size(face->box)) <= FINE_FACE * radius;
        bool flat = fabsf(face->area.x) >= FLAT * gr_length(face->area);
        surplus += seats[i].wheel == GR_NONE ? 0.0f : copysignf(face->area.x, small || !flat ? 1.0f : -1.0f);
    }
    return surplus > 0.0f;
}

static gr_carved share_out(gr_arena *arena, const gr_lanes *lanes, const gr_rough_gear *gear) {
    gr_discs wheels = gear->wheels;
    seat *seats = gr_new(arena, seat, lanes->faces.count);
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        seats[i] = seat_of(lanes, wheels, &lanes->faces.items[i]);
    }
    gr_carved carved = {.hubcaps = is_sculpted(lanes, seats, wheels.items[0].radius)};
    gr_band b = gr_trace_band(arena, lanes, gear, carved.hubcaps);
    const bool *capped = carved.hubcaps ? add_hubcaps(arena, lanes, gear, &b, &carved) : NULL;
    float reach = find_reach(lanes, seats);
    gr_triangle_list belts[2] = {{0}};
    gr_triangle_list *of_wheels = gr_new(arena, gr_triangle_list, (size_t)2 * wheels.count);
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        const gr_lane_face *face = &lanes->faces.items[i];
        int32_t wheel = seats[i].reach <= reach ? seats[i].wheel : GR_NONE;
        if (!(capped && capped[face->triangle]) && gr_is_in_band(lanes, &b, face) &&
            (wheel == GR_NONE || !gr_is_rim(lanes, &b, face, wheels.items[wheel]))) {
            gr_push(arena, &belts[face->side], face->triangle);
        } else if (wheel != GR_NONE && !carved.hubcaps) {
            gr_push(arena, &of_wheels[2 * wheel + face->side], i);
        }
    }
    if (belts[0].count == 0 || belts[1].count == 0) {
        return (gr_carved){0};
    }
    gr_push(arena, &carved.tracks, belts[0]);
    gr_push(arena, &carved.tracks, belts[1]);
    for (uint32_t i = 0; i < 2 * wheels.count; i++) {
        gr_disc wheel = wheels.items[i / 2];
        add_wheel(arena, &carved, keep_balanced(arena, lanes, of_wheels[i], wheel), wheel);
    }
    return carved;
}

gr_carved gr_peel_lanes(gr_arena *arena, gr_lanes *lanes) {
    gr_rough_gear gear =
        gr_survey_lanes(arena, lanes) ? gr_find_rough_gear(arena, lanes) : (gr_rough_gear){0};
    return gear.wheels.count > 0 ? share_out(arena, lanes, &gear) : (gr_carved){0};
}
