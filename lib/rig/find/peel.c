// Peels a belt off each lane, as an artist would trace it from the side. The ground run has an inner face,
// which gives the belt's thickness. The belt is what lies that near to the outside of the silhouette, as high
// as the wheels reach, and the wheels are what lies within their circles, or else their hubcaps.
#include "rig/find/lane.h"

#include "base/polygon.h"

enum { ROWS = 96, LEVELS = 64 };

// Of the lane's length:
static const float HIGHEST_TRACK = 0.45f;
static const float THICKEST_BELT = 0.07f;
static const float END_ROOM = 0.15f; // past what is below the belly
// Of its length times its width:
static const float INNER_FACE = 0.12f;
static const float TOP_RUN = 0.25f;

// In belts:
static const float TREAD = 0.75f;
static const float SHELF = 3.0f;
static const float BAND = 1.35f;
static const float SCULPTED_BAND = 1.2f;
// In a wheel's radii:
static const float FINE_FACE = 0.35f;
static const float OFF_AXLE = 0.1f;
static const float NEAREST_REACH = 1.05f;
static const float FARTHEST_REACH = 1.3f;

static const float LEVEL = 0.7f;        // a cosine
static const float HIGHEST_RAMP = 1.6f; // of the road wheels' height
static const float TOP_OF_BEND = 0.7f;  // of its radius; higher up, a fender or a skirt may touch it
static const float MOST_OF_SIDES = 0.9f;

// The height by which level faces that look one way (-1 or 1) add up to a share of the lanes, counted up from
// `from`. 0 if they do not within the thickest belt.
static float find_surface(const gr_lanes *lanes, float from, float way, float share) {
    gr_vec3 size = gr_aabb_size(lanes->box);
    float areas[LEVELS] = {0.0f};
    float step = THICKEST_BELT * size.z / LEVELS;
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        const gr_lane_face *face = &lanes->faces.items[i];
        float level = (gr_triangle_middle(face->corners).y - from) / step;
        if (way * face->area.y > LEVEL * gr_length(face->area) && level >= 0.0f && level < LEVELS) {
            areas[(int)level] += way * face->area.y;
        }
    }
    float sum = 0.0f;
    for (int i = 0; i < LEVELS; i++) {
        sum += areas[i];
        if (sum >= share * lanes->footprint) {
            return from + (float)(i + 1) * step;
        }
    }
    return 0.0f;
}

static void find_air(gr_arena *arena, gr_lanes *lanes) {
    float length = gr_aabb_size(lanes->box).z;
    gr_aabb room = gr_pad_box(lanes->box, gr_v3(0.0f, 0.0f, END_ROOM * length));
    room.max.y = HIGHEST_TRACK * length;
    gr_shadow *gaps = &lanes->gaps;
    *gaps = gr_make_shadow(arena, room, ROWS);
    lanes->outside = gr_make_shadow(arena, room, ROWS);
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        if (!lanes->faces.items[i].on_wall) {
            gr_shade_triangle(gaps, lanes->faces.items[i].corners);
        }
    }
    for (int32_t column = 0; column < gaps->columns; column++) {
        bool outside = true;
        for (int32_t row = 0; row < gaps->rows; row++) {
            int32_t at = row * gaps->columns + column;
            bool air = gaps->distances[at] > 0.0f;
            bool low = gaps->origin.y + (float)(row + 1) * gaps->cell < lanes->box.max.y;
            outside = outside && air;
            lanes->outside.distances[at] = outside ? 0.0f : (float)gaps->columns;
            gaps->distances[at] = air && low ? 0.0f : (float)gaps->columns;
        }
    }
    gr_spread_shadow(gaps);
    gr_spread_shadow(&lanes->outside);
}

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

typedef struct band {
    float depth;        // from the outside
    gr_vec2 ends[2];    // how far and how high the belt goes, at the near end and the far one
    gr_disc bends[2];   // where it goes higher, round a raised wheel
    bool closed;        // it has a top run
    gr_profile outline; // of all that is no higher than that
} band;

// Of the lowest surface in a column of the grid; above the grid if it has none.
static float floor_at(const gr_shadow *outside, int32_t column) {
    int32_t row = 0;
    while (row < outside->rows && outside->distances[row * outside->columns + column] == 0.0f) {
        row++;
    }
    return outside->origin.y + (float)(row + 1) * outside->cell;
}

// Follows the belt up to where it ends (-1 or 1): it turns back, or runs into the level underside of the
// hull.
static gr_vec2 follow_ramp(const gr_lanes *lanes, int32_t end, float highest) {
    const gr_shadow *grid = &lanes->outside;
    int32_t shelf = (int32_t)(SHELF * lanes->belt / grid->cell) + 2;
    int32_t column = grid->columns / 2;
    for (; column > shelf && column + shelf + 1 < grid->columns; column += end) {
        float height = floor_at(grid, column);
        bool level = fabsf(floor_at(grid, column + end * shelf) - height) <= grid->cell;
        if (floor_at(grid, column + end) > highest || (level && height > SHELF * lanes->belt)) {
            break;
        }
    }
    return gr_v2(grid->origin.x + ((float)column + 0.5f + (float)end) * grid->cell, floor_at(grid, column));
}

static band measure_band(gr_arena *arena, const gr_lanes *lanes, const gr_rough_gear *gear) {
    float road = gear->wheels.items[0].center.y + gear->wheels.items[0].radius;
    band b = {.depth = BAND * lanes->belt + lanes->outside.cell};
    for (int i = 0; i < 2; i++) {
        b.ends[i] = follow_ramp(lanes, 2 * i - 1, HIGHEST_RAMP * road);
        b.ends[i].y = gr_max(b.ends[i].y, road);
        b.bends[i] = gear->bends[i];
    }
    float inner = find_surface(lanes, road - lanes->belt, -1.0f, INNER_FACE);
    float outer = inner > 0.0f ? find_surface(lanes, inner, 1.0f, TOP_RUN) : 0.0f;
    if (outer > 0.0f && outer - inner <= b.depth) {
        b.closed = true;
        b.ends[0].y = b.ends[1].y = inner + lanes->belt + 0.5f * lanes->outside.cell;
        gr_vec2 *points = gr_new(arena, gr_vec2, (size_t)3 * lanes->faces.count);
        uint32_t count = 0;
        for (uint32_t i = 0; i < 3 * lanes->faces.count; i++) {
            points[count] = gr_to_side_view(lanes->faces.items[i / 3].corners[i % 3]);
            count += points[count].y <= b.ends[0].y;
        }
        gr_profile_of_points(points, count, &b.outline);
    }
    return b;
}

static float depth_of(const gr_lanes *lanes, const band *b, gr_vec3 point) {
    float depth = gr_shadow_distance(&lanes->outside, gr_to_side_view(point));
    return b->closed ? gr_min(depth, gr_profile_depth(&b->outline, gr_to_side_view(point))) : depth;
}

static bool holds(const gr_lanes *lanes, const band *b, gr_vec3 point) {
    int end = point.z > gr_aabb_center(lanes->box).z;
    gr_disc bend = b->bends[end];
    if (!b->closed && bend.radius > 0.0f && point.y > bend.center.y) {
        float depth = bend.radius - gr_distance2(gr_to_side_view(point), bend.center);
        return (point.z > bend.center.x) == end && point.y <= bend.center.y + TOP_OF_BEND * bend.radius &&
               depth <= b->depth && depth >= -lanes->belt;
    }
    return point.y <= b->ends[end].y && point.z >= b->ends[0].x && point.z <= b->ends[1].x &&
           depth_of(lanes, b, point) <= b->depth;
}

static bool is_in_band(const gr_lanes *lanes, const band *b, const gr_lane_face *face) {
    bool within = true;
    for (int i = 0; i < 6 && within; i++) {
        within = holds(lanes, b,
                       gr_lerp3(face->corners[i / 2], face->corners[(i / 2 + 1) % 3], i % 2 ? 0.5f : 0.0f));
    }
    return within;
}

// Where a wheel and the belt meet, the wheel has what looks away from its axle and is not the tread.
static bool is_rim(const gr_lanes *lanes, const band *b, const gr_lane_face *face, gr_disc wheel) {
    gr_vec3 middle = gr_triangle_middle(face->corners);
    gr_vec2 outward = gr_normalize2(gr_sub2(gr_to_side_view(middle), wheel.center));
    return gr_dot2(gr_to_side_view(face->area), outward) > 0.5f * gr_length(face->area) &&
           depth_of(lanes, b, middle) > TREAD * lanes->belt;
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
static bool *add_hubcaps(gr_arena *arena, const gr_lanes *lanes, const gr_rough_gear *gear,
                         gr_carved *carved) {
    bool *taken = gr_new(arena, bool, lanes->pieces->triangle_count);
    for (uint32_t i = 0; i < gear->wheels.count + 2; i++) {
        gr_disc wheel = i < 2 ? gear->bends[i] : gear->wheels.items[i - 2];
        wheel.radius -= i < 2 ? lanes->belt : 0.0f;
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

// Whether most of the wheels' sides are small faces, unlike those of voxels or of a boolean.
static bool is_sculpted(const gr_lanes *lanes, const seat *seats, float radius) {
    float surplus = 0.0f;
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        const gr_lane_face *face = &lanes->faces.items[i];
        bool small = gr_largest(gr_aabb_size(gr_triangle_box(face->corners))) <= FINE_FACE * radius;
        surplus += seats[i].wheel == GR_NONE ? 0.0f : copysignf(face->area.x, small ? 1.0f : -1.0f);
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
    band b = measure_band(arena, lanes, gear);
    b.depth = carved.hubcaps ? SCULPTED_BAND * lanes->belt : b.depth;
    const bool *capped = carved.hubcaps ? add_hubcaps(arena, lanes, gear, &carved) : NULL;
    float reach = find_reach(lanes, seats);
    gr_triangle_list belts[2] = {{0}};
    gr_triangle_list *of_wheels = gr_new(arena, gr_triangle_list, (size_t)2 * wheels.count);
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        const gr_lane_face *face = &lanes->faces.items[i];
        int32_t wheel = seats[i].reach <= reach ? seats[i].wheel : GR_NONE;
        if (!(capped && capped[face->triangle]) && is_in_band(lanes, &b, face) &&
            (wheel == GR_NONE || !is_rim(lanes, &b, face, wheels.items[wheel]))) {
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
    lanes->belt = find_surface(lanes, 0.0f, 1.0f, INNER_FACE);
    if (lanes->belt == 0.0f || lanes->belt >= lanes->box.max.y) {
        return (gr_carved){0};
    }
    find_air(arena, lanes);
    gr_rough_gear gear = gr_find_rough_gear(arena, lanes);
    return gear.wheels.count > 0 ? share_out(arena, lanes, &gear) : (gr_carved){0};
}
