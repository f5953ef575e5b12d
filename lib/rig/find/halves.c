// Artists leave out the side of a wheel that a guard or a beam hides. It would show once the wheel turned, so
// such a wheel is made again from the half of it that is whole.
#include "rig/find/loop.h"

#include "base/polygon.h"

enum { SECTORS = 3, LEAST_CORNERS = 4 }; // of the whole half

static const float RIM_TILT = 0.9f;    // the sine of the most that a face of the rim leans sideways
static const float POORER_HALF = 0.7f; // of the whole half's rim
static const float EVEN = 0.5f;        // a sector's rim, of the fullest one's

static const float NOTCH_DEPTH = 0.6f; // of the radius

// Of a cut wheel's radius:
static const float LEAST_LEFT = 0.75f;
static const float MOST_LEFT = 1.7f;
static const float OFF_CIRCLE = 0.2f;

bool gr_piece_is_cut_wheel(gr_arena *arena, const gr_side_view *view, uint32_t piece, gr_disc *disc) {
    gr_aabb box = view->boxes[piece];
    float radius = 0.5f * gr_aabb_size(box).z;
    float height = gr_aabb_size(box).y;
    if (height <= LEAST_LEFT * radius || height > MOST_LEFT * radius) {
        return false;
    }
    gr_profile profile;
    gr_make_profile(arena, view, (gr_piece_list){.items = &piece, .count = 1}, &profile);
    float rise = gr_min(radius, height);
    for (int side = 0; side < 2 && profile.count >= LEAST_CORNERS; side++) {
        gr_vec2 axle = gr_v2(gr_aabb_center(box).z, side ? box.max.y - rise : box.min.y + rise);
        float near = FLT_MAX;
        float far = 0.0f;
        for (uint32_t i = 0; i < 2 * profile.count; i++) {
            gr_vec2 point =
                gr_lerp2(profile.points[i / 2], gr_profile_point(&profile, i / 2 + 1), i % 2 ? 0.5f : 0.0f);
            bool on_cut = fabsf(point.y - (side ? box.min.y : box.max.y)) < OFF_CIRCLE * radius;
            near = on_cut ? near : gr_min(near, gr_distance2(point, axle));
            far = gr_max(far, gr_distance2(point, axle));
        }
        if (far - near <= OFF_CIRCLE * far) {
            *disc = (gr_disc){axle, far, .roundness = near / far};
            return true;
        }
    }
    return false;
}

static float rim_area(const gr_side_view *view, uint32_t triangle, gr_vec2 axle, gr_vec2 *way) {
    gr_vec3 at[3];
    gr_view_triangle(view, triangle, at);
    gr_vec3 area = gr_triangle_area(at);
    *way = gr_normalize2(gr_sub2(gr_to_side_view(gr_triangle_middle(at)), axle));
    return fabsf(area.x) < RIM_TILT * gr_length(area) ? gr_length(area) : 0.0f;
}

// The way opposite to the one wide notch in a wheel's outline, or zero.
static gr_vec2 away_from_notch(const gr_side_view *view, gr_triangle_list wheel, gr_vec2 axle) {
    gr_vec3 at[3];
    float radius = 0.0f;
    for (uint32_t i = 0; i < 3 * wheel.count; i++) {
        gr_view_triangle(view, wheel.items[i / 3], at);
        radius = gr_max(radius, gr_distance2(gr_to_side_view(at[i % 3]), axle));
    }
    uint64_t covered = 0;
    for (uint32_t i = 0; i < 3 * wheel.count; i++) {
        gr_view_triangle(view, wheel.items[i / 3], at);
        gr_vec2 from = gr_sub2(gr_to_side_view(at[i % 3]), axle);
        gr_vec2 to = gr_sub2(gr_to_side_view(at[(i + 1) % 3]), axle);
        covered |= gr_min(gr_length2(from), gr_length2(to)) >= NOTCH_DEPTH * radius
                       ? gr_sectors_between(from, to)
                       : 0;
    }
    int bare = GR_SECTORS - __builtin_popcountll(covered);
    uint64_t starts = ~covered & (covered << 1 | covered >> (GR_SECTORS - 1));
    if (__builtin_popcountll(starts) != 1 || bare < GR_SECTORS / 8 || bare > GR_SECTORS / 2) {
        return (gr_vec2){0};
    }
    float angle = ((float)__builtin_ctzll(starts) + 0.5f * (float)bare) * 2.0f * GR_PI / GR_SECTORS;
    return gr_v2(-gr_cos(angle), -gr_sin(angle));
}

gr_vec2 gr_find_whole_half(const gr_side_view *view, gr_triangle_list wheel, gr_vec2 axle) {
    gr_vec2 moment = {0};
    gr_vec2 way;
    for (uint32_t i = 0; i < wheel.count; i++) {
        float area = rim_area(view, wheel.items[i], axle, &way);
        moment = gr_add_scaled2(moment, way, area);
    }
    gr_vec2 side = gr_normalize2(moment);
    float sectors[SECTORS] = {0.0f};
    float poorer = 0.0f;
    for (uint32_t i = 0; i < wheel.count; i++) {
        float area = rim_area(view, wheel.items[i], axle, &way);
        float sine = gr_cross2(side, way);
        *(gr_dot2(side, way) > 0.0f ? &sectors[(sine > -0.5f) + (sine > 0.5f)] : &poorer) += area;
    }
    // A crank or a bracket makes a wheel lopsided too, but it fills one sector only.
    gr_vec3 rim = gr_v3(sectors[0], sectors[1], sectors[2]);
    bool half = poorer < POORER_HALF * (rim.x + rim.y + rim.z) && gr_smallest(rim) >= EVEN * gr_largest(rim);
    return half ? side : away_from_notch(view, wheel, axle);
}
