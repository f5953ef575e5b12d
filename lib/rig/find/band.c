// Traces a belt from the side, as an artist would. The ground run has an inner face, which gives the belt's
// thickness. The belt is what lies that near to the outside of the silhouette, up to a top run if one shows,
// and else as far as it goes up each end.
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
static const float SCULPTED_BAND = 1.2f;
static const float BAND = 1.35f;
static const float GROOVE = 2.0f;
static const float SHELF = 3.0f;

static const float LEVEL = 0.7f;        // a cosine
static const float HIGHEST_RAMP = 1.6f; // of the road wheels' height
static const float TOP_OF_BEND = 0.7f;  // of its radius; higher up, a fender or a skirt may touch it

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

bool gr_survey_lanes(gr_arena *arena, gr_lanes *lanes) {
    lanes->belt = find_surface(lanes, 0.0f, 1.0f, INNER_FACE);
    if (lanes->belt == 0.0f || lanes->belt >= lanes->box.max.y) {
        return false;
    }
    find_air(arena, lanes);
    return true;
}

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
        bool level = fabsf(floor_at(grid, column + end * shelf) - height) < 1.5f * grid->cell;
        if (floor_at(grid, column + end) > highest || (level && height > SHELF * lanes->belt)) {
            break;
        }
    }
    return gr_v2(grid->origin.x + ((float)column + 0.5f + (float)end) * grid->cell, floor_at(grid, column));
}

// The largest circle beneath the top run that reaches as far toward one end (-1 or 1) as the outline does.
static gr_disc inscribe_bend(const gr_lanes *lanes, const gr_band *band, float end) {
    float cell = lanes->outside.cell;
    float top = band->ends[0].y;
    float middle = gr_aabb_center(lanes->box).z;
    float farthest = -FLT_MAX;
    gr_disc best = {0};
    for (int step = 1; (float)step * cell <= 0.5f * top; step++) {
        gr_disc disc = {gr_v2(middle, top - (float)(step + 1) * cell), (float)step * cell, 1.0f};
        while (fabsf(disc.center.x - middle) < gr_aabb_size(lanes->box).z &&
               gr_profile_depth(&band->outline, disc.center) >= disc.radius - cell &&
               gr_shadow_distance(&lanes->outside, disc.center) >= disc.radius) {
            disc.center.x += end * cell;
        }
        farthest = gr_max(farthest, end * disc.center.x + disc.radius);
        best = end * disc.center.x + disc.radius >= farthest - lanes->belt ? disc : best;
    }
    return best;
}

gr_band gr_trace_band(gr_arena *arena, const gr_lanes *lanes, const gr_rough_gear *gear, bool sculpted) {
    float road = gr_top_of(gear->wheels.items[0]);
    gr_band band = {.depth = BAND * lanes->belt + lanes->outside.cell};
    for (int i = 0; i < 2; i++) {
        band.ends[i] = follow_ramp(lanes, 2 * i - 1, HIGHEST_RAMP * road);
        band.ends[i].y = gr_max(band.ends[i].y, road);
        band.bends[i] = gear->bends[i];
    }
    float lowest = gr_max(road, gr_min(gr_top_of(band.bends[0]), gr_top_of(band.bends[1])) - lanes->belt);
    float inner = find_surface(lanes, lowest - lanes->belt, -1.0f, INNER_FACE);
    float outer = inner > 0.0f ? find_surface(lanes, inner, 1.0f, TOP_RUN) : 0.0f;
    if (outer > 0.0f && outer - inner <= band.depth) {
        band.closed = true;
        band.ends[0].y = band.ends[1].y =
            gr_max(inner + lanes->belt, outer + 0.5f * lanes->belt) + 0.5f * lanes->outside.cell;
        gr_vec2 *points = gr_new(arena, gr_vec2, (size_t)3 * lanes->faces.count);
        uint32_t count = 0;
        for (uint32_t i = 0; i < 3 * lanes->faces.count; i++) {
            points[count] = gr_to_side_view(lanes->faces.items[i / 3].corners[i % 3]);
            count += points[count].y <= band.ends[0].y;
        }
        gr_profile_of_points(points, count, &band.outline);
        for (int i = 0; i < 2; i++) {
            band.bends[i] = inscribe_bend(lanes, &band, i ? 1.0f : -1.0f);
        }
    }
    band.depth = sculpted ? SCULPTED_BAND * lanes->belt : band.depth;
    return band;
}

static float depth_of(const gr_lanes *lanes, const gr_band *band, gr_vec3 point) {
    float depth = gr_shadow_distance(&lanes->outside, gr_to_side_view(point));
    return band->closed ? gr_min(depth, gr_profile_depth(&band->outline, gr_to_side_view(point))) : depth;
}

static bool holds(const gr_lanes *lanes, const gr_band *band, gr_vec3 point, float deepest) {
    int end = point.z > gr_aabb_center(lanes->box).z;
    gr_disc bend = band->bends[end];
    if (!band->closed && bend.radius > 0.0f && point.y > bend.center.y) {
        float depth = bend.radius - gr_distance2(gr_to_side_view(point), bend.center);
        return (point.z > bend.center.x) == end && point.y <= bend.center.y + TOP_OF_BEND * bend.radius &&
               depth <= deepest && depth >= -lanes->belt;
    }
    return point.y <= band->ends[end].y && point.z >= band->ends[0].x && point.z <= band->ends[1].x &&
           depth_of(lanes, band, point) <= deepest;
}

// The grooves of a tread may be deeper than its edge is thick.
bool gr_is_in_band(const gr_lanes *lanes, const gr_band *band, const gr_lane_face *face) {
    gr_vec3 middle = gr_triangle_middle(face->corners);
    gr_vec3 before = gr_add_scaled(middle, gr_normalize(face->area), lanes->belt);
    bool tread = depth_of(lanes, band, before) < depth_of(lanes, band, middle) - 0.5f * lanes->belt;
    bool within = true;
    for (int i = 0; i < 6 && within; i++) {
        gr_vec3 point = gr_lerp3(face->corners[i / 2], face->corners[(i / 2 + 1) % 3], i % 2 ? 0.5f : 0.0f);
        within = holds(lanes, band, point, tread ? GROOVE * lanes->belt : band->depth);
    }
    return within;
}

bool gr_is_rim(const gr_lanes *lanes, const gr_band *band, const gr_lane_face *face, gr_disc wheel) {
    gr_vec3 middle = gr_triangle_middle(face->corners);
    gr_vec2 outward = gr_normalize2(gr_sub2(gr_to_side_view(middle), wheel.center));
    return gr_dot2(gr_to_side_view(face->area), outward) > 0.5f * gr_length(face->area) &&
           depth_of(lanes, band, middle) > TREAD * lanes->belt;
}
