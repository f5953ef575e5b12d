// A wheel that is one piece with its arm is not round, but its rim still is: a closed band of faces that look
// away from an axle, which the wheel's flat sides part from everything else. So such bands are sought in each
// track's lane. The wheel is then what lies within the rim, as far to either side as the first face that
// leaves the circle, which is the arm's.
//
// A wheel that is one piece with its belt shares part of its rim with it, so there its flat sides give it
// away: they lie deeper in the loop than any belt does. Of the faces on the rim, the belt's look the other
// way.
#include "rig/find/gear.h"

#include "base/polygon.h"
#include "base/sets.h"

static const float RIM_TILT = 0.5f; // the sine of the most that a face of a rim leans sideways
// Of the loop's height:
static const float SMALLEST_RADIUS = 0.08f; // less may be a pivot or a bump stop
static const float WIDEST_GAP = 0.2f;       // between a rim and the outside of the track
static const float THICKEST_BELT = 0.12f;
// Of a rim's radius:
static const float RIM_SLACK = 1.02f;
static const float SUNKEN = 0.1f; // the most that it may stand out of the track
static const float RIM_DEPTH = 0.8f;
static const float OFF_AXLE = 0.12f;
static const float SAME_PLANE = 0.002f;
// Of the area of its cylinder:
static const float MIN_COVER = 0.6f;
static const float WHOLE_COVER = 0.9f;

enum { MIN_FACES = 12, MAX_WHEELS = 64 }; // each wheel costs a few passes over its piece

typedef struct patch {
    gr_triangle_list triangles;
    gr_aabb box;
    gr_disc disc;
} patch;

typedef GR_ARRAY(patch) patches;

typedef struct search {
    gr_arena *arena;
    gr_soup *soup;
    const gr_loop *loop;
    const gr_side_view *view;
    const gr_piece *piece;
} search;

static gr_aabb box_of(const gr_vec3 at[3]) {
    return gr_aabb_between(gr_min3(at[0], gr_min3(at[1], at[2])), gr_max3(at[0], gr_max3(at[1], at[2])));
}

static gr_vec2 middle_of(const gr_vec3 at[3]) { return gr_to_side_view(gr_triangle_middle(at)); }

static bool looks_sideways(const gr_vec3 at[3]) {
    return fabsf(gr_triangle_area(at).x) >= RIM_TILT * gr_length(gr_triangle_area(at));
}

static bool may_be_rim(const gr_loop *loop, const gr_vec3 at[3]) {
    return gr_aabb_contains(gr_aabb_grow(loop->box, 0.5f * gr_aabb_size(loop->box).x), box_of(at)) &&
           !looks_sideways(at);
}

static bool may_be_side(const gr_loop *loop, const gr_vec3 at[3]) {
    return looks_sideways(at) &&
           gr_profile_depth(&loop->profile, middle_of(at)) > THICKEST_BELT * gr_aabb_size(loop->box).y;
}

// Groups the piece's faces of one sort by what they touch.
static patches find_patches(const search *s, bool (*is_of_sort)(const gr_loop *, const gr_vec3 *)) {
    gr_triangle_list faces = {0};
    for (uint32_t t = s->piece->first_triangle; t < s->piece->first_triangle + s->piece->triangle_count;
         t++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, t, at);
        if (is_of_sort(s->loop, at)) {
            gr_push(s->arena, &faces, t);
        }
    }
    gr_patches found =
        gr_find_patches(s->arena, s->view->pieces, (uint32_t)(s->piece - s->view->pieces->items), faces);
    patches bands = {0};
    for (uint32_t i = 0; i < found.count; i++) {
        patch band = {found.items[i], .box = gr_aabb_empty()};
        for (uint32_t k = 0; k < band.triangles.count; k++) {
            gr_vec3 at[3];
            gr_view_triangle(s->view, band.triangles.items[k], at);
            band.box = gr_aabb_union(band.box, box_of(at));
        }
        gr_push(s->arena, &bands, band);
    }
    return bands;
}

// Fills in its disc.
static bool is_round(const search *s, patch *band) {
    gr_vec2 *points = gr_new(s->arena, gr_vec2, (size_t)3 * band->triangles.count);
    for (uint32_t i = 0; i < 3 * band->triangles.count; i++) {
        points[i] = gr_to_side_view(
            s->view->points[s->view->pieces->triangles[band->triangles.items[i / 3]].corners[i % 3]]);
    }
    gr_profile profile;
    gr_profile_of_points(points, 3 * band->triangles.count, &profile);
    band->disc = gr_profile_disc(&profile);
    return gr_disc_is_round(band->disc);
}

// The area of a face as seen from outside the rim: negative if it looks at the axle.
static float outward_area(const gr_vec3 at[3], gr_disc disc) {
    return gr_dot2(gr_to_side_view(gr_triangle_area(at)), gr_normalize2(gr_sub2(middle_of(at), disc.center)));
}

static bool is_cylinder(const search *s, const patch *band) {
    float cover = 0.0f;
    for (uint32_t i = 0; i < band->triangles.count; i++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, band->triangles.items[i], at);
        cover += outward_area(at, band->disc);
    }
    return cover >= MIN_COVER * 2.0f * GR_PI * band->disc.radius * gr_aabb_size(band->box).x;
}

// Whether the belt would run on it, in a place where the track has no wheel yet.
static bool carries_belt(const gr_loop *loop, const patch *band) {
    gr_disc disc = band->disc;
    for (uint32_t i = 0; i < loop->wheels.count; i++) {
        gr_disc wheel = loop->wheels.items[i].disc;
        if (gr_distance2(wheel.center, disc.center) < gr_max(wheel.radius, disc.radius)) {
            return false;
        }
    }
    float height = gr_aabb_size(loop->box).y;
    float gap = gr_profile_depth(&loop->profile, disc.center) - disc.radius;
    return gr_shared_width(band->box, loop->box) >= 0.5f * gr_aabb_size(band->box).x &&
           disc.radius >= SMALLEST_RADIUS * height && gap >= -SUNKEN * disc.radius &&
           gap <= WIDEST_GAP * height;
}

static int corners_within(const gr_vec3 at[3], gr_disc disc) {
    int count = 0;
    for (int i = 0; i < 3; i++) {
        count += gr_distance2(gr_to_side_view(at[i]), disc.center) <= RIM_SLACK * disc.radius;
    }
    return count;
}

// How far along its axle the wheel reaches, to the left (x) and to the right (y). False if the arm joins it
// within the rim's own width, where the wheel could not turn.
static bool find_reach(const search *s, const patch *band, gr_vec2 *reach) {
    float slack = SAME_PLANE * band->disc.radius;
    float lane = gr_aabb_size(s->loop->box).x;
    *reach = gr_v2(band->box.min.x - lane, band->box.max.x + lane);
    for (uint32_t t = 0; t < s->piece->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, s->piece->first_triangle + t, at);
        gr_aabb box = box_of(at);
        if (corners_within(at, band->disc) % 3 == 0) {
            continue;
        }
        if (gr_shared_width(box, band->box) > slack) {
            return false;
        }
        if (box.min.x < band->box.min.x + slack) {
            reach->x = gr_max(reach->x, box.max.x);
        } else {
            reach->y = gr_min(reach->y, box.min.x);
        }
    }
    return true;
}

// A face that lies in the very plane where the arm starts is the arm's.
static bool is_within(const gr_vec3 at[3], gr_disc disc, gr_vec2 reach) {
    float slack = SAME_PLANE * disc.radius;
    gr_aabb box = box_of(at);
    return box.min.x >= reach.x - slack && box.max.x <= reach.y + slack && box.max.x > reach.x + slack &&
           box.min.x < reach.y - slack && corners_within(at, disc) == 3;
}

// Whether what lies there is even about the axle, as a hub is and a short crank is not.
static bool is_balanced(const search *s, gr_disc disc, gr_vec2 reach) {
    gr_vec2 moment = {0};
    float total = 0.0f;
    for (uint32_t t = 0; t < s->piece->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, s->piece->first_triangle + t, at);
        float area = is_within(at, disc, reach) ? gr_length(gr_triangle_area(at)) : 0.0f;
        moment = gr_add_scaled2(moment, gr_sub2(middle_of(at), disc.center), area);
        total += area;
    }
    return gr_length2(moment) <= OFF_AXLE * disc.radius * total;
}

static bool free_wheel(const search *s, const patch *band) {
    gr_vec2 reach;
    if (!find_reach(s, band, &reach)) {
        return false;
    }
    float beside = 2.0f * SAME_PLANE * band->disc.radius;
    if (!is_balanced(s, band->disc, gr_v2(reach.x, band->box.min.x))) {
        reach.x = band->box.min.x - beside;
    }
    if (!is_balanced(s, band->disc, gr_v2(band->box.max.x, reach.y))) {
        reach.y = band->box.max.x + beside;
    }
    for (uint32_t t = s->piece->first_triangle; t < s->piece->first_triangle + s->piece->triangle_count;
         t++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, t, at);
        if (is_within(at, band->disc, reach)) {
            s->soup->triangles[s->view->pieces->triangles[t].source].mark = GR_MARK_FREED;
        }
    }
    return true;
}

static bool free_from_arms(const search *s) {
    patches bands = find_patches(s, may_be_rim);
    uint32_t freed = 0;
    for (uint32_t i = 0; i < bands.count && freed < MAX_WHEELS; i++) {
        patch *band = &bands.items[i];
        freed += band->triangles.count >= MIN_FACES && is_round(s, band) && is_cylinder(s, band) &&
                 carries_belt(s->loop, band) && free_wheel(s, band);
    }
    return freed > 0;
}

// Only a wheel with a whole rim of its own can turn, and only if the belt has a face of its own against it.
// `facing` is -1 for a piece that is inside out.
static bool free_wheel_of_belt(const search *s, gr_disc disc, float facing) {
    gr_piece_list faces = {0};
    gr_aabb box = gr_aabb_empty();
    float cover = 0.0f;
    bool lined = false;
    for (uint32_t t = s->piece->first_triangle; t < s->piece->first_triangle + s->piece->triangle_count;
         t++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, t, at);
        if (corners_within(at, disc) < 3) {
            continue;
        }
        bool on_rim =
            !looks_sideways(at) && gr_distance2(middle_of(at), disc.center) > RIM_DEPTH * disc.radius;
        if (on_rim && facing * outward_area(at, disc) < 0.0f) {
            lined = true;
            continue;
        }
        cover += on_rim ? facing * outward_area(at, disc) : 0.0f;
        box = on_rim ? gr_aabb_union(box, box_of(at)) : box;
        gr_push(s->arena, &faces, t);
    }
    if (!lined || cover <= 0.0f || cover < WHOLE_COVER * 2.0f * GR_PI * disc.radius * gr_aabb_size(box).x) {
        return false;
    }
    for (uint32_t i = 0; i < faces.count; i++) {
        s->soup->triangles[s->view->pieces->triangles[faces.items[i]].source].mark = GR_MARK_FREED;
    }
    return true;
}

static bool free_from_belt(const search *s) {
    patches sides = find_patches(s, may_be_side);
    uint32_t tried = 0;
    bool any = false;
    for (uint32_t i = 0; i < sides.count && tried < MAX_WHEELS; i++) {
        patch *side = &sides.items[i];
        if (is_round(s, side) && carries_belt(s->loop, side)) {
            any |= free_wheel_of_belt(s, side->disc, 1.0f) || free_wheel_of_belt(s, side->disc, -1.0f);
            tried++;
        }
    }
    return any;
}

static bool *pieces_of_gear(gr_arena *arena, const gr_running_gear *gear) {
    bool *taken = gr_new(arena, bool, gear->tracks.items[0]->view->pieces->count);
    for (uint32_t i = 0; i < gear->tracks.count; i++) {
        const gr_loop *loop = gear->tracks.items[i];
        gr_flag_pieces(loop->pieces, taken);
        for (uint32_t k = 0; k < loop->wheels.count; k++) {
            gr_flag_pieces(loop->wheels.items[k].pieces, taken);
        }
    }
    return taken;
}

static bool free_wheels_of_track(gr_arena *arena, const gr_loop *loop, const bool *taken, gr_soup *soup) {
    const gr_side_view *view = loop->view;
    bool any = false;
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        const gr_piece *piece = &view->pieces->items[i];
        if (!taken[i] && piece->mark <= GR_MARK_TRACK && piece->triangle_count > MIN_FACES &&
            gr_aabb_overlaps(loop->box, view->boxes[i])) {
            any |= free_from_arms(&(search){arena, soup, loop, view, piece});
        }
    }
    if (loop->seed == GR_SEED_PIECE) {
        any |=
            free_from_belt(&(search){arena, soup, loop, view, &view->pieces->items[loop->pieces.items[0]]});
    }
    return any;
}

bool gr_free_welded_wheels(gr_arena *arena, const gr_running_gear *gear, gr_soup *soup) {
    gr_arena *scratch = gr_arena_scratch(arena);
    const bool *taken = pieces_of_gear(scratch, gear);
    bool any = false;
    for (uint32_t i = 0; i < gear->tracks.count; i++) {
        // A wheel that left the side of a solid track would leave a hole in it.
        if (gear->tracks.items[i]->form != GR_LOOP_SOLID) {
            any |= free_wheels_of_track(scratch, gear->tracks.items[i], taken, soup);
        }
    }
    gr_arena_destroy(scratch);
    return any;
}
