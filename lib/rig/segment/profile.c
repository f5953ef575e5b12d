#include "rig/segment/view.h"

static const float FLATNESS = 5e-4f;         // of its length: a smaller bulge is left out of a profile
static const float MIN_ROUNDNESS = 0.78f;    // between a pentagon's and a hexagon's
static const float REGULAR_PENTAGON = 0.72f; // a perfect one has 0.757
static const float MAX_OVALITY = 1.25f;

// Quickhull (Eddy 1977): adds the points of the hull that lie right of the line from a to b.
static void add_bulge(gr_profile *profile, gr_vec2 a, gr_vec2 b, gr_vec2 *points, uint32_t count,
                      float tolerance, uint32_t room) {
    gr_vec2 along = gr_normalize2(gr_sub2(b, a));
    gr_vec2 tip = a;
    float farthest = tolerance;
    uint32_t outside = 0;
    for (uint32_t i = 0; i < count; i++) {
        gr_vec2 point = points[i];
        float distance = gr_cross2(gr_sub2(point, a), along);
        if (distance > tolerance) {
            points[i] = points[outside];
            points[outside++] = point;
            tip = distance > farthest ? point : tip;
            farthest = gr_max(farthest, distance);
        }
    }
    if (outside > 0 && room > 0) {
        add_bulge(profile, a, tip, points, outside, tolerance, room / 2);
        profile->points[profile->count++] = tip;
        add_bulge(profile, tip, b, points, outside, tolerance, room / 2);
    }
}

void gr_profile_of_points(gr_vec2 *points, uint32_t count, gr_profile *profile) {
    gr_vec2 first = gr_v2(FLT_MAX, 0.0f);
    gr_vec2 last = gr_v2(-FLT_MAX, 0.0f);
    for (uint32_t i = 0; i < count; i++) {
        gr_vec2 point = points[i];
        first = point.x < first.x || (point.x == first.x && point.y < first.y) ? point : first;
        last = point.x > last.x || (point.x == last.x && point.y > last.y) ? point : last;
    }
    float tolerance = FLATNESS * gr_distance2(first, last);
    uint32_t room = GR_MAX_PROFILE_POINTS / 2 - 1;
    profile->count = 0;
    profile->points[profile->count++] = first;
    add_bulge(profile, first, last, points, count, tolerance, room);
    profile->points[profile->count++] = last;
    add_bulge(profile, last, first, points, count, tolerance, room);
}

void gr_make_profile(gr_arena *arena, const gr_side_view *view, gr_piece_list list, gr_profile *profile) {
    size_t total = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        total += view->pieces->items[list.items[i]].point_count;
    }
    gr_vec2 *points = gr_new(arena, gr_vec2, total);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const gr_piece *piece = &view->pieces->items[list.items[i]];
        for (uint32_t p = 0; p < piece->point_count; p++) {
            points[count++] = gr_to_side_view(view->points[piece->first_point + p]);
        }
    }
    gr_profile_of_points(points, count, profile);
    gr_arena_release(arena, points, total, sizeof *points);
}

gr_disc gr_profile_disc(const gr_profile *profile) {
    gr_vec2 origin = profile->points[0];
    gr_vec2 moment = {0};
    float area = 0.0f;
    for (uint32_t i = 1; i + 1 < profile->count; i++) {
        gr_vec2 a = gr_sub2(profile->points[i], origin);
        gr_vec2 b = gr_sub2(profile->points[i + 1], origin);
        float share = 0.5f * gr_cross2(a, b);
        moment = gr_add_scaled2(moment, gr_add2(a, b), share / 3.0f);
        area += share;
    }
    if (area <= FLT_MIN) {
        return (gr_disc){.center = gr_lerp2(origin, profile->points[1], 0.5f)};
    }
    gr_disc disc = {.center = gr_add_scaled2(origin, moment, 1.0f / area)};
    for (uint32_t i = 0; i < profile->count; i++) {
        disc.radius = gr_max(disc.radius, gr_distance2(profile->points[i], disc.center));
    }
    disc.roundness = area / (GR_PI * disc.radius * disc.radius);
    return disc;
}

gr_disc gr_piece_disc(gr_arena *arena, const gr_side_view *view, uint32_t piece) {
    gr_profile profile;
    gr_make_profile(arena, view, (gr_piece_list){.items = &piece, .count = 1}, &profile);
    return gr_profile_disc(&profile);
}

bool gr_piece_is_round(gr_arena *arena, const gr_side_view *view, uint32_t piece, gr_disc *disc) {
    gr_vec3 size = gr_aabb_size(view->boxes[piece]);
    if (size.y >= MAX_OVALITY * size.z || size.z >= MAX_OVALITY * size.y) {
        return false;
    }
    gr_profile profile;
    gr_make_profile(arena, view, (gr_piece_list){.items = &piece, .count = 1}, &profile);
    *disc = gr_profile_disc(&profile);
    return gr_disc_is_round(*disc) || (profile.count == 5 && disc->roundness >= REGULAR_PENTAGON);
}

bool gr_disc_is_round(gr_disc disc) { return disc.roundness >= MIN_ROUNDNESS; }

float gr_profile_perimeter(const gr_profile *profile) {
    float perimeter = 0.0f;
    for (uint32_t i = 0; i < profile->count; i++) {
        perimeter += gr_distance2(profile->points[i], gr_profile_point(profile, i + 1));
    }
    return perimeter;
}

float gr_profile_depth(const gr_profile *profile, gr_vec2 point) {
    float depth = FLT_MAX;
    for (uint32_t i = 0; i < profile->count; i++) {
        gr_vec2 along = gr_normalize2(gr_sub2(gr_profile_point(profile, i + 1), profile->points[i]));
        depth = gr_min(depth, gr_cross2(along, gr_sub2(point, profile->points[i])));
    }
    return depth;
}

gr_vec2 gr_profile_heights(const gr_profile *profile, float along) {
    float end = profile->points[0].x;
    for (uint32_t i = 1; i < profile->count; i++) {
        end = gr_max(end, profile->points[i].x);
    }
    along = gr_clamp(along, profile->points[0].x, end);
    gr_vec2 heights = gr_v2(FLT_MAX, -FLT_MAX);
    for (uint32_t i = 0; i < profile->count; i++) {
        gr_vec2 a = profile->points[i];
        gr_vec2 b = gr_profile_point(profile, i + 1);
        if (gr_min(a.x, b.x) <= along && along <= gr_max(a.x, b.x)) {
            float height = a.x == b.x ? a.y : gr_lerp(a.y, b.y, (along - a.x) / (b.x - a.x));
            heights = gr_v2(gr_min(heights.x, height), gr_max(heights.y, height));
        }
    }
    return heights;
}
