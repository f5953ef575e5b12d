// An occlusion horizon (Downs, Moller and Sequin, 2001), with a few screens in each sector of the compass.
//
// The directions in which rays from the eye meet a prism's footprint are a convex set. So if the rays along
// both edges of a sector meet it, all between them do, and none enters it later than both or leaves it much
// sooner.
#include "effects/occlusion/sight.h"

#include "base/common.h"

// An eye that is nearer than this to a thing, on the map, has no bearing to it that can be trusted.
static const float LEAST_DISTANCE = 0.02f;

// Few things are seen outside these slopes, so a screen gains nothing there.
static const float LOWEST = -0.1f, STEEPEST = 0.5f;

// The sector that a direction lies in, and how far through it.
static float bearing(gr_vec2 direction) {
    float share = direction.x / gr_max(fabsf(direction.x) + fabsf(direction.y), FLT_MIN);
    return 0.25f * GR_SIGHT_SECTORS * (direction.y >= 0.0f ? 1.0f - share : 3.0f + share);
}

// Sectors count on past a whole turn, and are taken modulo GR_SIGHT_SECTORS.
typedef struct sector_run {
    uint32_t first, last;
} sector_run;

// Every sector that a convex figure touches. Its corners are relative to the eye, which is outside it.
static sector_run sectors_of(const gr_vec2 corners[4]) {
    const float whole = GR_SIGHT_SECTORS;
    const float rounding = 0.01f;
    gr_vec2 first = corners[0];
    gr_vec2 last = corners[0];
    for (int i = 1; i < 4; i++) {
        first = gr_cross2(first, corners[i]) < 0.0f ? corners[i] : first;
        last = gr_cross2(last, corners[i]) > 0.0f ? corners[i] : last;
    }
    float from = bearing(first) + whole - rounding;
    float to = bearing(last) + whole + rounding;
    sector_run run = {(uint32_t)from, (uint32_t)(to < from ? to + whole : to)};
    return run;
}

static bool covers(gr_screen a, gr_screen b) {
    return a.distance <= b.distance && a.low <= b.low && a.high >= b.high;
}

// In a full sector, it takes the place of the lowest.
float gr_add_screen(gr_sight *sight, uint32_t sector, gr_screen screen) {
    gr_screen *screens = sight->screens[sector % GR_SIGHT_SECTORS];
    uint8_t *count = &sight->counts[sector % GR_SIGHT_SECTORS];
    float horizon = gr_max(screen.low, LOWEST);
    gr_screen *lowest = screens;
    gr_screen *covered = NULL;
    for (gr_screen *other = screens; other < screens + *count; other++) {
        if (covers(*other, screen)) {
            return 0.0f;
        }
        bool is_before = other->distance <= screen.distance && other->low <= 0.0f;
        horizon = is_before ? gr_max(horizon, other->high) : horizon;
        lowest = other->high < lowest->high ? other : lowest;
        covered = covers(screen, *other) ? other : covered;
    }
    if (covered) {
        *covered = screen;
    } else if (*count < GR_SECTOR_SCREENS) {
        screens[(*count)++] = screen;
    } else if (lowest->high < screen.high) {
        *lowest = screen;
    }
    return gr_max(gr_min(screen.high, STEEPEST) - horizon, 0.0f);
}

// The distances at which the ray along a sector's edge enters a footprint and leaves it. It misses unless the
// first is less. `eye` is in the footprint's frame.
static gr_vec2 pass_through(gr_map_rectangle footprint, gr_vec2 eye, uint32_t sector) {
    const float least = 1e-9f;
    gr_vec2 way = gr_turn_from_map(footprint.axis, gr_sector_edge(sector));
    gr_vec2 slowness = {1.0f / (fabsf(way.x) < least ? least : way.x),
                        1.0f / (fabsf(way.y) < least ? least : way.y)};
    gr_vec2 half = {copysignf(footprint.half.x, slowness.x), copysignf(footprint.half.y, slowness.y)};
    return gr_v2(gr_max((-half.x - eye.x) * slowness.x, (-half.y - eye.y) * slowness.y),
                 gr_min((half.x - eye.x) * slowness.x, (half.y - eye.y) * slowness.y));
}

// The eye must be outside it.
static sector_run sectors_of_footprint(gr_map_rectangle footprint, gr_vec2 eye) {
    gr_vec2 middle = gr_sub2(footprint.center, eye);
    gr_vec2 one = gr_turn_to_map(footprint.axis, footprint.half);
    gr_vec2 other = gr_turn_to_map(footprint.axis, gr_v2(footprint.half.x, -footprint.half.y));
    return sectors_of((const gr_vec2[]){gr_add2(middle, one), gr_add2(middle, other), gr_sub2(middle, one),
                                        gr_sub2(middle, other)});
}

// A hole, from the eye.
typedef struct gap {
    sector_run run;
    float nearest, farthest, bottom, top;
} gap;

static gap gap_of(const gr_hole *hole, gr_vec3 eye) {
    float nearest = gr_distance_to_footprint(hole->footprint, gr_on_map(eye));
    sector_run all = {0, GR_SIGHT_SECTORS};
    return (gap){nearest > LEAST_DISTANCE ? sectors_of_footprint(hole->footprint, gr_on_map(eye)) : all,
                 gr_max(nearest, FLT_EPSILON), nearest + 2.0f * gr_length2(hole->footprint.half),
                 hole->bottom - eye.y, hole->top - eye.y};
}

// Where rays may pass through a hole on their way to the screen, it keeps the side toward the horizon.
static gr_screen beside_gap(gr_screen screen, uint32_t sector, const gap *g) {
    if (g->nearest > screen.distance ||
        (sector - g->run.first) % GR_SIGHT_SECTORS > g->run.last - g->run.first) {
        return screen;
    }
    float farthest = gr_min(g->farthest, screen.distance);
    float low = g->bottom / (g->bottom < 0.0f ? g->nearest : farthest);
    float high = g->top / (g->top > 0.0f ? g->nearest : farthest);
    if (low < screen.high && high > screen.low) {
        bool is_below = high < 0.0f;
        screen.low = is_below ? high : screen.low;
        screen.high = is_below ? screen.high : low;
    }
    return screen;
}

float gr_add_prism(gr_sight *sight, const gr_prism *prism, const gr_hole *holes) {
    const float chord = 0.9999f; // of a sector's arc, as a share of its radius
    gr_map_rectangle footprint = prism->footprint;
    if (!(gr_distance_to_footprint(footprint, gr_on_map(sight->eye)) > LEAST_DISTANCE)) {
        return 0.0f;
    }
    gap gaps[GR_MAX_OCCLUDER_HOLES];
    assert(prism->hole_count <= GR_COUNT(gaps));
    for (uint32_t i = 0; i < prism->hole_count; i++) {
        gaps[i] = gap_of(&holes[prism->first_hole + i], sight->eye);
    }
    sector_run run = sectors_of_footprint(footprint, gr_on_map(sight->eye));
    gr_vec2 eye = gr_turn_from_map(footprint.axis, gr_sub2(gr_on_map(sight->eye), footprint.center));
    float bottom = prism->bottom - sight->eye.y;
    float top = prism->top - sight->eye.y;
    float gain = 0.0f;
    gr_vec2 after = pass_through(footprint, eye, run.first + 1);
    for (uint32_t sector = run.first + 1; sector < run.last; sector++) {
        gr_vec2 before = after;
        after = pass_through(footprint, eye, sector + 1);
        // Each ray is within the footprint somewhere between these.
        float farthest = gr_max(before.x, after.x);
        float nearest = gr_min(farthest, chord * gr_min(before.y, after.y));
        bool grounded = farthest <= prism->grounded_within;
        if (before.x < before.y && after.x < after.y && nearest > 0.0f &&
            (grounded || sight->eye.y > prism->lowest_eye)) {
            gr_screen screen = {farthest, grounded ? -FLT_MAX : bottom / (bottom < 0.0f ? farthest : nearest),
                                top / (top > 0.0f ? farthest : nearest)};
            for (uint32_t i = 0; i < prism->hole_count; i++) {
                screen = beside_gap(screen, sector, &gaps[i]);
            }
            gain += screen.low < screen.high ? gr_add_screen(sight, sector, screen) : 0.0f;
        }
    }
    return gain;
}

static bool sector_hides(const gr_sight *sight, uint32_t sector, gr_screen thing) {
    for (uint32_t i = 0; i < sight->counts[sector]; i++) {
        if (covers(sight->screens[sector][i], thing)) {
            return true;
        }
    }
    return false;
}

bool gr_sight_hides(const gr_sight *sight, gr_aabb box) {
    gr_vec3 low = gr_sub(box.min, sight->eye);
    gr_vec3 high = gr_sub(box.max, sight->eye);
    float nearest = gr_length2(gr_on_map(gr_max3(gr_max3(low, gr_neg(high)), gr_splat(0.0f))));
    float farthest = gr_length2(gr_on_map(gr_max3(gr_neg(low), high)));
    if (!gr_finite3(low) || !gr_finite3(high) || gr_smallest(gr_aabb_size(box)) < 0.0f ||
        nearest <= LEAST_DISTANCE || !gr_finite(farthest * farthest)) {
        return false;
    }
    gr_screen thing = {nearest, low.y / (low.y < 0.0f ? nearest : farthest),
                       high.y / (high.y > 0.0f ? nearest : farthest)};
    sector_run run =
        sectors_of((const gr_vec2[]){{low.x, low.z}, {low.x, high.z}, {high.x, high.z}, {high.x, low.z}});
    for (uint32_t sector = run.first; sector <= run.last; sector++) {
        if (!sector_hides(sight, sector % GR_SIGHT_SECTORS, thing)) {
            return false;
        }
    }
    return true;
}
