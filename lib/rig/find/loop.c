// The shape of a seed. A track is a band, wrapped round a convex outline that is longer than it is high.
#include "rig/find/loop.h"

enum { SHADOW_ROWS = 24, RIM_SAMPLES = 64, CORE_SAMPLES = 9 };

static const float TREAD_TILT = 0.25f; // the sine of the most that a tread face leans sideways
static const float MIN_TREAD = 0.45f;  // less is a tube or a wire
static const float MIN_CLEAT_TREAD = 0.1f;
static const float DEEPEST_SAG = 0.3f;   // of the height
static const float CLOSED_COVER = 0.85f; // of the perimeter
static const float OPEN_COVER = 0.5f;
static const float ROUNDEST_TRACK = 0.8f; // rounder is a tyre
static const float SHARP_CORNER = 0.42f;  // the cosine of the turn
static const float LARGEST_LINK = 0.25f;  // of the loop's length
static const float DRUM_SLACK = 0.2f;     // of a box's height or width
static const float LARGEST_PIN = 0.14f;   // a radius, of the height
static const float MIN_CURL = 0.2f;       // of the height
static const float DEEPEST_LINK = 0.6f;   // likewise
static const float ON_OUTLINE = 0.1f;     // likewise

static void measure_surface(gr_loop *loop) {
    const gr_side_view *view = loop->view;
    float middle = gr_aabb_center(loop->box).z;
    gr_aabb ends[2] = {gr_aabb_empty(), gr_aabb_empty()};
    double tread = 0.0;
    for (uint32_t i = 0; i < loop->pieces.count; i++) {
        const gr_piece *piece = &view->pieces->items[loop->pieces.items[i]];
        for (uint32_t t = 0; t < piece->triangle_count; t++) {
            gr_vec3 at[3];
            gr_view_triangle(view, piece->first_triangle + t, at);
            gr_vec3 normal = gr_cross(gr_sub(at[1], at[0]), gr_sub(at[2], at[0]));
            float area = gr_length(normal);
            tread += fabsf(normal.x) < TREAD_TILT * area ? 0.5 * (double)area : 0.0;
        }
        for (uint32_t p = 0; p < piece->point_count; p++) {
            gr_vec3 point = view->points[piece->first_point + p];
            ends[point.z > middle] = gr_aabb_add(ends[point.z > middle], point);
        }
    }
    float width = gr_aabb_size(loop->box).x;
    loop->tread = (float)tread / (gr_profile_perimeter(&loop->profile) * width);
    loop->squareness = gr_max(gr_shared_width(ends[0], ends[1]), 0.0f) / width;
}

void gr_measure_corners(gr_loop *loop) {
    const gr_profile *profile = &loop->profile;
    gr_aabb box = loop->box;
    for (int top = 0; top < 2; top++) {
        for (int end = 0; end < 2; end++) {
            gr_vec2 corner = gr_v2(end ? box.max.z : box.min.z, top ? box.max.y : box.min.y);
            loop->corners[top][end] = -gr_profile_depth(profile, corner) / gr_aabb_size(box).y;
        }
    }
    loop->rounding = gr_min(gr_max(loop->corners[0][0], loop->corners[1][0]),
                            gr_max(loop->corners[0][1], loop->corners[1][1]));
    loop->smooth = true;
    for (uint32_t i = 0; i < profile->count; i++) {
        gr_vec2 at = gr_profile_point(profile, i + 1);
        gr_vec2 in = gr_normalize2(gr_sub2(at, profile->points[i]));
        gr_vec2 out = gr_normalize2(gr_sub2(gr_profile_point(profile, i + 2), at));
        loop->smooth &= gr_dot2(in, out) > SHARP_CORNER;
    }
}

// The share of the profile's rim that the pieces follow. Notes on which side they do not.
static float measure_cover(gr_loop *loop, const gr_shadow *shadow) {
    const gr_profile *profile = &loop->profile;
    float perimeter = gr_profile_perimeter(profile);
    float reach = DEEPEST_SAG * gr_aabb_size(loop->box).y;
    float bare = 0.0f;
    float lean = 0.0f;
    for (uint32_t i = 0; i < profile->count; i++) {
        gr_vec2 a = profile->points[i];
        gr_vec2 b = gr_profile_point(profile, i + 1);
        float share = gr_distance2(a, b) / perimeter;
        int samples = (int)(share * RIM_SAMPLES) + 1;
        for (int k = 0; k < samples; k++) {
            if (gr_shadow_distance(shadow, gr_lerp2(a, b, ((float)k + 0.5f) / (float)samples)) > reach) {
                bare += share / (float)samples;
                lean += (a.x - b.x) / (float)samples;
            }
        }
    }
    loop->open_side = lean > 0.0f ? 1 : -1;
    return 1.0f - bare;
}

static bool is_hollow(const gr_loop *loop, const gr_shadow *shadow) {
    int filled = 0;
    for (int i = 0; i < CORE_SAMPLES; i++) {
        float along = gr_lerp(loop->box.min.z, loop->box.max.z, 0.2f + 0.6f * (float)i / (CORE_SAMPLES - 1));
        gr_vec2 heights = gr_profile_heights(&loop->profile, along);
        filled += gr_shadow_distance(shadow, gr_v2(along, 0.5f * (heights.x + heights.y))) == 0.0f;
    }
    return 3 * filled <= CORE_SAMPLES;
}

static bool curls_back(const gr_loop *loop) {
    float edge = loop->open_side > 0 ? loop->box.max.y : loop->box.min.y;
    float least = MIN_CURL * gr_aabb_size(loop->box).y;
    gr_vec2 near = gr_profile_heights(&loop->profile, loop->box.min.z);
    gr_vec2 far = gr_profile_heights(&loop->profile, loop->box.max.z);
    return fabsf(0.5f * (near.x + near.y) - edge) > least && fabsf(0.5f * (far.x + far.y) - edge) > least;
}

static bool measure_form(gr_arena *arena, gr_loop *loop) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_shadow shadow = gr_make_shadow(scratch, loop->box, SHADOW_ROWS);
    for (uint32_t i = 0; i < loop->pieces.count; i++) {
        gr_shade_piece(&shadow, loop->view, loop->pieces.items[i]);
    }
    gr_spread_shadow(&shadow);
    float cover = measure_cover(loop, &shadow);
    bool hollow = is_hollow(loop, &shadow);
    gr_arena_destroy(scratch);

    loop->form = !hollow ? GR_LOOP_SOLID : cover >= CLOSED_COVER ? GR_LOOP_CLOSED : GR_LOOP_OPEN;
    loop->curls = curls_back(loop);
    loop->tread /= gr_max(cover, OPEN_COVER);
    return cover >= (hollow ? OPEN_COVER : CLOSED_COVER);
}

static bool has_small_links(const gr_loop *loop) {
    float longest = 0.0f;
    for (uint32_t i = 0; i < loop->pieces.count; i++) {
        longest = gr_max(longest, gr_aabb_size(loop->view->boxes[loop->pieces.items[i]]).z);
    }
    return longest <= LARGEST_LINK * gr_aabb_size(loop->box).z;
}

// Road wheels and rollers lie in a ring too, where the track was never modelled.
static bool is_mostly_wheels(const gr_loop *loop) {
    uint32_t rounds = 0;
    float largest = 0.0f;
    for (uint32_t i = 0; i < loop->pieces.count; i++) {
        rounds += gr_is_round(loop->aspect, loop->pieces.items[i]);
        largest = gr_max(largest, loop->aspect->discs[loop->pieces.items[i]].radius);
    }
    return 2 * rounds > loop->pieces.count &&
           (rounds < GR_ROW_OF_CLEATS || largest > LARGEST_PIN * gr_aabb_size(loop->box).y);
}

// Links may be so deep that the two runs meet. Unlike bricks or slices, each then has one side on a smooth
// outline, and ends near the middle.
static bool is_ring_of_wedges(const gr_loop *loop) {
    float height = gr_aabb_size(loop->box).y;
    bool ring = loop->seed.kind == GR_SEED_REPEATS && loop->pieces.count >= GR_ROW_OF_CLEATS && loop->smooth;
    for (uint32_t i = 0; ring && i < loop->pieces.count; i++) {
        const gr_piece *piece = &loop->view->pieces->items[loop->pieces.items[i]];
        float depth = FLT_MAX;
        for (uint32_t p = 0; p < piece->point_count; p++) {
            gr_vec2 point = gr_to_side_view(loop->view->points[piece->first_point + p]);
            depth = gr_min(depth, gr_profile_depth(&loop->profile, point));
        }
        ring = depth <= ON_OUTLINE * height &&
               gr_aabb_size(loop->view->boxes[loop->pieces.items[i]]).y <= DEEPEST_LINK * height;
    }
    return ring;
}

bool gr_measure_loop(gr_arena *arena, const gr_aspect *aspect, const gr_seed *seed, gr_loop *loop) {
    const gr_side_view *view = &aspect->view;
    bool picked = view->pieces->items[seed->pieces.items[0]].mark == GR_MARK_TRACK;
    *loop = (gr_loop){aspect, view, *seed, seed->pieces, .box = seed->box};
    if (seed->kind == GR_SEED_REPEATS && !picked && is_mostly_wheels(loop)) {
        return false;
    }
    gr_make_profile(arena, view, seed->pieces, &loop->profile);
    float roundness = gr_profile_disc(&loop->profile).roundness;
    if (roundness <= 0.0f || (roundness > ROUNDEST_TRACK && seed->kind != GR_SEED_PICKED)) {
        return false;
    }
    if (seed->kind == GR_SEED_REPEATS && !has_small_links(loop)) {
        loop->seed.kind = GR_SEED_SEGMENTS;
    }
    measure_surface(loop);
    float least_tread = picked || loop->seed.kind == GR_SEED_REPEATS ? MIN_CLEAT_TREAD : MIN_TREAD;
    if (loop->tread < OPEN_COVER * least_tread || !measure_form(arena, loop) || loop->tread < least_tread) {
        return false;
    }
    gr_measure_corners(loop);
    // Several pieces that fill an outline are a row of wheels or boxes, not a prism.
    return loop->form != GR_LOOP_SOLID || seed->kind == GR_SEED_PIECE || seed->kind == GR_SEED_PICKED ||
           is_ring_of_wedges(loop);
}

void gr_add_end_drums(gr_arena *arena, gr_loop *loop) {
    const gr_side_view *view = loop->view;
    gr_vec3 size = gr_aabb_size(loop->box);
    gr_piece_list list = {0};
    for (uint32_t i = 0; i < loop->pieces.count; i++) {
        gr_push(arena, &list, loop->pieces.items[i]);
    }
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        gr_disc disc = loop->aspect->discs[i];
        gr_vec3 offset = gr_abs(gr_sub(gr_aabb_center(view->boxes[i]), gr_aabb_center(loop->box)));
        if (view->pieces->items[i].mark <= GR_MARK_TRACK &&
            fabsf(2.0f * disc.radius - size.y) <= DRUM_SLACK * size.y &&
            fabsf(gr_aabb_size(view->boxes[i]).x - size.x) <= DRUM_SLACK * size.x &&
            offset.x <= DRUM_SLACK * size.x && offset.y <= DRUM_SLACK * size.y &&
            fabsf(offset.z - 0.5f * size.z) <= 2.0f * DRUM_SLACK * disc.radius) {
            gr_push(arena, &list, i);
        }
    }
    if (list.count > loop->pieces.count) {
        loop->pieces = list;
        loop->has_drums = true;
        loop->box = gr_box_of_pieces(view, list);
        gr_make_profile(arena, view, list, &loop->profile);
        gr_measure_corners(loop);
    }
}
