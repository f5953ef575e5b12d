// Knows a barrel, a wheel or a bottle by its outline, and turns a hull for it as on a lathe.
//
// Points are round about an axis if they reach equally far in every direction that makes the same angle with
// it.
#include "geometry/collider.h"

#include "base/common.h"

enum { LEAST_SIDES = 16, MOST_SIDES = 32, MOST_RINGS = 4, BEARINGS = 23 };

// As shares of the radius: how far a polygon of 16 sides is from its circle, and how far a ring may stand
// out.
static const float ROUNDNESS = 0.021f;
static const float LOOSEST_FIT = 0.08f;

typedef struct lathe {
    const gr_vec3 *points;
    size_t count;
    gr_vec3 center, axis, across, sideways;
} lathe;

static gr_vec3 spoke(const lathe *l, float angle) {
    return gr_add_scaled(gr_scale(l->across, gr_cos(angle)), l->sideways, gr_sin(angle));
}

static float reach_along(const lathe *l, gr_vec3 direction) {
    float reach = -FLT_MAX;
    for (size_t i = 0; i < l->count; i++) {
        reach = gr_max(reach, gr_dot(gr_sub(l->points[i], l->center), direction));
    }
    return reach;
}

// The count of bearings is prime, so that they do not fall in step with a polygon's corners.
static bool is_round(const lathe *l) {
    static const float slopes[] = {0.0f, 0.7f, -0.7f, 3.0f, -3.0f};
    float tolerance = ROUNDNESS * reach_along(l, l->across);
    for (size_t i = 0; i < GR_COUNT(slopes); i++) {
        float least = FLT_MAX;
        float most = -FLT_MAX;
        for (int k = 0; k < BEARINGS; k++) {
            gr_vec3 direction =
                gr_add_scaled(spoke(l, 2.0f * GR_PI * (float)k / BEARINGS), l->axis, slopes[i]);
            float reach = reach_along(l, gr_normalize(direction));
            least = gr_min(least, reach);
            most = gr_max(most, reach);
            if (!(most - least < tolerance)) {
                return false;
            }
        }
    }
    return true;
}

// Points as they lie along the axis, and out from it.
typedef struct profile {
    gr_vec2 *points;
    size_t count;
} profile;

static gr_vec2 farthest_of(profile p, gr_vec2 direction) {
    gr_vec2 best = p.points[0];
    for (size_t i = 1; i < p.count; i++) {
        best = gr_dot2(gr_sub2(p.points[i], best), direction) > 0.0f ? p.points[i] : best;
    }
    return best;
}

// Writes the rings from the widest band to the far end, and returns how many. Where the profile narrows there
// are two, on its tangent halfway along, which is the line that wastes least.
static uint32_t find_shoulder(profile p, gr_vec2 *rings) {
    enum { HALVINGS = 20 };
    float radius = farthest_of(p, gr_v2(0.0f, 1.0f)).y;
    float end = farthest_of(p, gr_v2(1.0f, 0.0f)).x;
    float band_end = -FLT_MAX;
    for (size_t i = 0; i < p.count; i++) {
        band_end =
            p.points[i].y > (1.0f - 0.1f * ROUNDNESS) * radius ? gr_max(band_end, p.points[i].x) : band_end;
    }
    rings[0] = gr_v2(end, radius);
    if (end - band_end < ROUNDNESS * radius) {
        return 1;
    }
    float angle = 0.25f * GR_PI;
    float step = angle;
    for (int i = 0; i < HALVINGS; i++) {
        step *= 0.5f;
        angle +=
            farthest_of(p, gr_v2(gr_sin(angle), gr_cos(angle))).x > 0.5f * (band_end + end) ? -step : step;
    }
    gr_vec2 normal = {gr_sin(angle), gr_cos(angle)};
    float offset = gr_dot2(farthest_of(p, normal), normal);
    rings[0].x = gr_clamp((offset - radius * normal.y) / normal.x, band_end, end);
    rings[1] = gr_v2(end, gr_clamp((offset - end * normal.x) / normal.y, 0.0f, radius));
    return 2;
}

// Whether no ring stands far out from the profile.
static bool fits(profile p, const gr_vec2 *rings, uint32_t count) {
    enum { DIRECTIONS = 12 };
    for (int k = 1; k < DIRECTIONS; k++) {
        float angle = 0.5f * GR_PI * (float)k / DIRECTIONS;
        gr_vec2 direction = {gr_sin(angle), gr_cos(angle)};
        float reach = gr_dot2(farthest_of(p, direction), direction);
        for (uint32_t i = 0; i < count; i++) {
            if (gr_dot2(rings[i], direction) > reach + LOOSEST_FIT * rings[0].y) {
                return false;
            }
        }
    }
    return true;
}

// Returns their count, or 0 if they fit badly. Both ends are treated alike, so that a barrel rolls straight.
static uint32_t find_rings(gr_arena *arena, const lathe *l, gr_vec2 *rings) {
    gr_arena *scratch = gr_arena_scratch(arena);
    profile p = {gr_new(scratch, gr_vec2, l->count), l->count};
    uint32_t count = 0;
    bool fit = true;
    for (int end = 0; end < 2; end++) {
        float sign = end ? -1.0f : 1.0f;
        for (size_t i = 0; i < l->count; i++) {
            gr_vec3 offset = gr_sub(l->points[i], l->center);
            p.points[i] = gr_v2(sign * gr_dot(offset, l->axis),
                                gr_length2(gr_v2(gr_dot(offset, l->across), gr_dot(offset, l->sideways))));
        }
        uint32_t added = find_shoulder(p, rings + count);
        fit &= fits(p, rings + count, added);
        for (; added > 0; added--) {
            rings[count++].x *= sign;
        }
    }
    gr_arena_destroy(scratch);
    return fit ? count : 0;
}

static const gr_hull *turn_hull(gr_arena *arena, const lathe *l, uint32_t budget) {
    gr_vec2 rings[MOST_RINGS];
    uint32_t count = find_rings(arena, l, rings);
    if (count == 0 || count * LEAST_SIDES > budget) {
        return NULL;
    }
    gr_vec3 corners[MOST_RINGS * MOST_SIDES];
    // A multiple of four leaves a flat side to lie on along each axis of the box.
    uint32_t sides = GR_MIN(budget / count, MOST_SIDES) / 4 * 4;
    float half_turn = GR_PI / (float)sides;
    for (uint32_t i = 0; i < count * sides; i++) {
        gr_vec2 ring = rings[i / sides];
        corners[i] =
            gr_add_scaled(gr_add_scaled(l->center, l->axis, ring.x),
                          spoke(l, half_turn * (float)(2 * (i % sides) + 1)), ring.y / gr_cos(half_turn));
    }
    gr_hull *hull = gr_copy(arena, gr_hull, gr_make_hull(arena, corners, count * sides, budget), 1);
    hull->axis = l->axis;
    return hull;
}

const gr_hull *gr_make_round_hull(gr_arena *arena, const gr_vec3 *points, size_t count, gr_obb box,
                                  uint32_t budget) {
    gr_mat3 frame = gr_mat3_from_quat(box.rotation);
    const gr_vec3 axes[5] = {frame.x, frame.y, frame.z, frame.x, frame.y};
    lathe found = {0};
    uint32_t round_axes = 0;
    for (int i = 0; i < 3; i++) {
        lathe l = {points, count, box.center, axes[i], axes[i + 1], axes[i + 2]};
        if (is_round(&l)) {
            found = l;
            round_axes++;
        }
    }
    // A ball is round about them all, and would roll well about only one.
    return round_axes == 1 ? turn_hull(arena, &found, budget) : NULL;
}
