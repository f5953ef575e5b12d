// Finds how much of a solid track is belt. Artists often make one block of the track and its fender:
//
//      ___________________________       What is like the ground run, in outline and in width, goes round.
//     /   . . . . . . . . . . .   \      From the first place at each end that is not, all above is the
//     guard,
//    /__ .                     . __\     which stays on the hull as it is. The line between those two places
//    is
//       \ - - - - eaves - - - - /        the eaves, and the top run goes on out of sight inside the guard.
//        \_____________________/
#include "rig/cut/stages.h"

enum { SECTIONS = 256, STRIDE = GR_STATIONS / SECTIONS, ROOF_PROBES = 32 };

// Shares of the height. A section's width is taken to three depths.
static const float SKIN = 0.07f; // of the tread
static const float RIM = 0.2f;   // of what a guard must hide
static const float FLANK = 0.4f; // of what may overhang the ground run
static const float LOWEST_EAVES = 0.1f;

// Shares of the length by which a section may lie deeper than the ground run's, and each edge stand off.
static const float SAME_DEPTH = 0.005f;
static const float SAME_EDGE = 0.008f;
static const float LIP = 0.01f; // and by which more the hollow beneath a lip does

// Shares of the side view that the differences must add up to: for a guard, and for no doubt of it.
static const float PLAIN_DIFFERENCE = 0.01f;
static const float SURE_DIFFERENCE = 0.05f;

// A hollow in the top run is only a sag if it is no steeper than this.
static const float STEEPEST_SAG = 0.45f;

// The runs are compared within this share of the length from the middle.
static const float AMIDSHIPS = 0.3f;

// Cosines of the steepest parts of the ground run and of the top run.
static const float GROUND_RUN = 0.95f;
static const float TOP_RUN = 0.85f;

// A ground run with less than this share of the width was left out, and nothing is compared with it.
static const float NARROWEST_TREAD = 0.15f;

// The roof is measured this share of the width within each edge of the tread.
static const float EDGE_MARGIN = 0.03f;

typedef struct section {
    gr_vec2 point, along; // on the convex hull
    float gap;            // from there to the surface
    float left, right;
    float outboard; // how far from the vehicle's middle it reaches, to a greater depth
} section;

static void measure_section(gr_slice ends, float skin, section *at) {
    at->gap = ends.count > 0 ? FLT_MAX : 0.0f;
    for (uint32_t i = 0; i < ends.count; i++) {
        at->gap = gr_min(at->gap, ends.items[i].y);
    }
    float floor = at->gap + skin;
    at->left = FLT_MAX;
    at->right = -FLT_MAX;
    for (uint32_t i = 0; i < ends.count; i++) {
        gr_vec2 end = ends.items[i];
        gr_vec2 other = ends.items[i ^ 1u];
        if (gr_min(end.y, other.y) < floor) {
            float x = end.y <= floor ? end.x : gr_lerp(end.x, other.x, (end.y - floor) / (end.y - other.y));
            at->left = gr_min(at->left, x);
            at->right = gr_max(at->right, x);
        }
    }
    at->gap = gr_max(at->gap, 0.0f);
}

static gr_vec2 surface_at(const section *at) {
    return gr_add_scaled2(at->point, gr_perp2(at->along), at->gap);
}

// The sections, and what they are compared with.
typedef struct sections {
    section items[SECTIONS];
    float step;
    int32_t ground;    // the one in the middle of the ground run
    float left, right; // as they usually are on that run
    float outboard;    // the most there
    float depth, edge; // what cleats and chance account for
    bool smooth;       // it has no cleats
} sections;

static const section *nth(const sections *all, int32_t index) {
    return &all->items[(uint32_t)index % SECTIONS];
}

static bool is_amidships(const gr_cutting *cutting, const section *at) {
    return fabsf(at->point.x - gr_aabb_center(cutting->bounds).z) < AMIDSHIPS * cutting->length;
}

static void study_ground_run(const gr_cutting *cutting, sections *all) {
    float gaps[SECTIONS];
    float lefts[SECTIONS];
    float rights[SECTIONS];
    uint32_t count = 0;
    float middle = gr_aabb_center(cutting->bounds).z;
    for (int32_t i = 0; i < SECTIONS; i++) {
        const section *at = &all->items[i];
        if (at->along.x > GROUND_RUN && is_amidships(cutting, at) && at->left <= at->right) {
            all->ground = count == 0 || at->point.x < middle ? i : all->ground;
            all->outboard = gr_max(all->outboard, at->outboard);
            gaps[count] = at->gap;
            lefts[count] = at->left;
            rights[count++] = at->right;
        }
    }
    gr_median(gaps, count);
    all->left = gr_median(lefts, count);
    all->right = gr_median(rights, count);
    if (all->right - all->left < NARROWEST_TREAD * gr_aabb_size(cutting->bounds).x) {
        all->depth = all->edge = cutting->length;
        return;
    }
    all->smooth = gaps[count - 1] < 0.5f * SAME_DEPTH * cutting->length;
    all->depth = SAME_DEPTH * cutting->length + 2.0f * gaps[count - 1];
    all->edge =
        SAME_EDGE * cutting->length + gr_max(lefts[count - 1] - lefts[0], rights[count - 1] - rights[0]);
}

static sections *take_sections(const gr_cutting *cutting, const gr_contour *hull) {
    sections *all = gr_new(cutting->scratch, sections, 1);
    all->step = STRIDE * hull->step;
    gr_slice ends = {0};
    for (uint32_t i = 0; i < SECTIONS; i++) {
        section *at = &all->items[i];
        float place = ((float)i + 0.5f) * STRIDE;
        *at = (section){gr_loop_point(hull, place), .along = gr_loop_direction(hull, place, 1.0f)};
        ends = gr_slice_source(cutting, at->point, at->along, ends);
        measure_section(ends, FLANK * gr_aabb_size(cutting->bounds).y, at);
        at->outboard = gr_max(at->right, -at->left);
        measure_section(ends, SKIN * gr_aabb_size(cutting->bounds).y, at);
    }
    study_ground_run(cutting, all);
    return all;
}

static bool is_on_top(const section *at) { return at->along.x < -TOP_RUN; }

static bool only_sags(const sections *all) {
    bool gentle = all->smooth;
    for (int32_t i = 0; i < SECTIONS; i++) {
        const section *at = nth(all, i);
        gentle =
            gentle && (at->gap <= all->depth ||
                       (is_on_top(at) && fabsf(at->gap - nth(all, i - 1)->gap) < STEEPEST_SAG * all->step &&
                        fabsf(at->gap - nth(all, i + 1)->gap) < STEEPEST_SAG * all->step));
    }
    return gentle;
}

static float edge_difference(const sections *all, const section *at) {
    float apart = gr_max(fabsf(at->left - all->left), fabsf(at->right - all->right));
    return at->left <= at->right && apart > all->edge ? apart : 0.0f;
}

// As a share of the side view. Ends may taper or be rough, so only a lip counts there, and that is
// enough by itself.
static float total_difference(const gr_cutting *cutting, const sections *all) {
    bool sags = only_sags(all);
    bool lip = false;
    float area = 0.0f;
    for (const section *at = all->items; at < all->items + SECTIONS; at++) {
        float deep = is_on_top(at) ? all->depth : all->depth + LIP * cutting->length;
        area += at->gap > deep && !sags ? all->step * at->gap : 0.0f;
        lip = lip || (at->gap > deep && !is_on_top(at) && at->along.x < GROUND_RUN);
        if (is_on_top(at) && is_amidships(cutting, at)) {
            float overhang = at->outboard - all->outboard;
            area += all->step * gr_max(edge_difference(all, at), overhang > all->edge ? overhang : 0.0f);
        }
    }
    return area / (cutting->length * gr_aabb_size(cutting->bounds).y) + (lip ? PLAIN_DIFFERENCE : 0.0f);
}

// The last section of the belt, going one way from the ground run. A hollow is the crook beneath a lip, and
// the belt reaches to the bottom of it.
static int32_t find_eaves(const gr_cutting *cutting, const sections *all, int32_t way) {
    float lowest = cutting->bounds.min.y + LOWEST_EAVES * gr_aabb_size(cutting->bounds).y;
    int32_t last = all->ground;
    for (; !is_on_top(nth(all, last + way)) && way * (last - all->ground) < SECTIONS / 2; last += way) {
        const section *at = nth(all, last);
        const section *next = nth(all, last + way);
        if (surface_at(at).y >= lowest &&
            (edge_difference(all, next) > 0.0f || (at->gap > all->depth && next->gap < at->gap))) {
            break;
        }
    }
    return is_on_top(nth(all, last + way)) ? last - way : last;
}

// An upright line just beyond the sections from one to another. `way` is -1 for the front, and 1 for the
// rear.
static gr_solid_cap end_of_belt(const sections *all, const int32_t ends[2], float way) {
    float farthest = -FLT_MAX;
    for (int32_t i = ends[0]; i <= ends[1]; i++) {
        farthest = gr_max(farthest, way * surface_at(nth(all, i)).x);
    }
    return (gr_solid_cap){gr_v2(way * (farthest + gr_max(all->depth, all->step)), 0.0f), gr_v2(way, 0.0f)};
}

// The belt goes on up the end inside the guard, for as long as that is wide enough and has no crook.
static gr_vec2 find_shoulder(const gr_cutting *cutting, const sections *all, int32_t eaves, int32_t way) {
    int32_t last = eaves;
    for (; way * (last - all->ground) < SECTIONS / 2; last += way) {
        const section *next = nth(all, last + way);
        if (next->along.x < 0.0f || gr_max(next->gap, nth(all, last)->gap) > all->depth ||
            gr_max(next->left - all->left, all->right - next->right) > all->edge) {
            break;
        }
    }
    const section *at = nth(all, last);
    return gr_add_scaled2(surface_at(at), gr_perp2(at->along),
                          last == eaves ? 0.0f : SAME_DEPTH * cutting->length);
}

// How high above its plane a slice covers all from `left` to `right`. Depths are heights here.
static float roof_of(gr_slice ends, float left, float right) {
    float roof = FLT_MAX;
    for (int probe = 0; probe < 3; probe++) {
        float x = gr_lerp(left, right, gr_lerp(EDGE_MARGIN, 1.0f - EDGE_MARGIN, 0.5f * (float)probe));
        float highest = 0.0f;
        for (uint32_t i = 0; i < ends.count; i += 2) {
            gr_vec2 a = ends.items[i];
            gr_vec2 b = ends.items[i + 1];
            if ((a.x < x) != (b.x < x)) {
                highest = gr_max(highest, gr_lerp(a.y, b.y, (x - a.x) / (b.x - a.x)));
            }
        }
        roof = gr_min(roof, highest);
    }
    return roof;
}

// Lowers heights to a straight line through the deepest dip between two others. False if there is no dip.
static bool level_a_dip(float heights[ROOF_PROBES + 1], float slack) {
    float deepest = slack;
    int dip = 0;
    float slope = 0.0f;
    for (int first = 0; first < ROOF_PROBES; first++) {
        for (int last = first + 2; last <= ROOF_PROBES; last++) {
            float rise = (heights[last] - heights[first]) / (float)(last - first);
            for (int i = first + 1; i < last; i++) {
                float depth = heights[first] + rise * (float)(i - first) - heights[i];
                if (depth > deepest) {
                    deepest = depth;
                    dip = i;
                    slope = rise;
                }
            }
        }
    }
    // The line must clear both ends.
    float height = heights[dip];
    slope = dip ? gr_clamp(slope, -height / (float)(ROOF_PROBES - dip), height / (float)dip) : 0.0f;
    for (int i = 0; dip && i <= ROOF_PROBES; i++) {
        heights[i] = gr_min(heights[i], height + slope * (float)(i - dip));
    }
    return dip > 0;
}

// A convex run from one shoulder to the other, as high as the guard hides it.
static void hide_top_run(const gr_cutting *cutting, section belt, gr_vec2 front, gr_vec2 rear,
                         gr_vec2 run[ROOF_PROBES + 1]) {
    gr_vec2 along = gr_normalize2(gr_sub2(rear, front));
    float margin = SAME_DEPTH * cutting->length;
    float heights[ROOF_PROBES + 1] = {0.0f};
    gr_slice ends = {0};
    for (int i = 1; i < ROOF_PROBES; i++) {
        ends = gr_slice_source(cutting, gr_lerp2(front, rear, (float)i / ROOF_PROBES), along, ends);
        heights[i] = gr_max(roof_of(ends, belt.left, belt.right) - margin, 0.0f);
    }
    for (int pass = 0; pass < ROOF_PROBES && level_a_dip(heights, 0.25f * margin); pass++) {
    }
    for (int i = 0; i <= ROOF_PROBES; i++) {
        run[i] = gr_add_scaled2(gr_lerp2(front, rear, (float)i / ROOF_PROBES), gr_perp2(along), heights[i]);
    }
}

// The hull, but along the surface where that sags.
static gr_outline sagging_outline(const gr_cutting *cutting, const sections *all, const gr_contour *hull) {
    gr_outline outline = {gr_copy(cutting->scratch, gr_vec2, hull->points, GR_STATIONS), GR_STATIONS};
    for (int32_t i = 0; i < GR_STATIONS; i++) {
        float place = (float)i / STRIDE - 0.5f;
        const section *at = nth(all, (int32_t)floorf(place));
        const section *next = nth(all, (int32_t)floorf(place) + 1);
        float gap = is_on_top(at) ? gr_lerp(at->gap, next->gap, place - floorf(place)) : 0.0f;
        outline.points[i] = gr_add_scaled2(outline.points[i], gr_perp2(at->along), gap);
    }
    return outline;
}

gr_solid_shape gr_find_solid_shape(const gr_cutting *cutting) {
    gr_outline hull = gr_hull_of_source(cutting);
    const gr_contour *loop = gr_make_loop(cutting->scratch, hull, 1);
    const sections *all = take_sections(cutting, loop);
    float difference = total_difference(cutting, all);
    gr_cut_way way = cutting->input->way;
    gr_solid_shape shape = {.cleated = !all->smooth,
                            .doubtful = difference > 0.0f && difference < SURE_DIFFERENCE};
    shape.guarded = way != GR_CUT_WHOLE && difference > (way == GR_CUT_GUARDED ? 0.0f : PLAIN_DIFFERENCE);
    if (!shape.guarded) {
        bool sags = false;
        for (const section *at = all->items; at < all->items + SECTIONS; at++) {
            sags = sags || at->gap > all->depth;
        }
        shape.outline = sags && only_sags(all) ? sagging_outline(cutting, all, loop) : hull;
        return shape;
    }
    int32_t ends[2] = {find_eaves(cutting, all, -1), find_eaves(cutting, all, 1)};
    gr_vec2 front = surface_at(nth(all, ends[0]));
    gr_vec2 rear = surface_at(nth(all, ends[1]));
    shape.caps[0] = (gr_solid_cap){front, gr_perp2(gr_normalize2(gr_sub2(rear, front)))};
    shape.caps[1] = end_of_belt(all, ends, -1.0f);
    shape.caps[2] = end_of_belt(all, ends, 1.0f);
    shape.headroom = gr_min(front.y, rear.y) - cutting->bounds.min.y;
    section belt = *nth(all, all->ground);
    measure_section(gr_slice_source(cutting, belt.point, belt.along, (gr_slice){0}),
                    gr_min(shape.headroom, RIM * gr_aabb_size(cutting->bounds).y), &belt);
    // What juts out inboard is a bracket to the hull, which the guard need not cover.
    belt.left = belt.left > 0.0f ? all->left : belt.left;
    belt.right = belt.right < 0.0f ? all->right : belt.right;
    gr_vec2 corners[ROOF_PROBES + 3] = {front, rear};
    hide_top_run(cutting, belt, find_shoulder(cutting, all, ends[0], -1),
                 find_shoulder(cutting, all, ends[1], 1), &corners[2]);
    shape.outline = gr_hull_beneath(cutting, &shape, corners, GR_COUNT(corners));
    shape.left = all->left;
    shape.right = all->right;
    return shape;
}
