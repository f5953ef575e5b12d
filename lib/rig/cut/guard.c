// Finds how much of a solid track is belt. Artists often make one block of the track and its fender:
//
//      ___________________________
//     /   . . . . . . . . . . .   \       guard
//    /__ .                     . __\      lips
//       \ - - - - eaves - - - - /
//        \_____________________/          belt
//
// What is like the ground run, in outline, width and colour, goes round. From the first place at each end
// that is not, all above is the guard, which stays on the hull as it is. The line between those two places is
// the eaves, and the top run goes on out of sight inside the guard.
#include "rig/cut/sections.h"

enum { ROOF_PROBES = 32, SHORTEST_FLIGHT = 4 };

static const float LOWEST_EAVES = 0.1f; // of the height

// Shares of the length: how much deeper than any cleat the hollow beneath a lip is, and how far within the
// guard the belt keeps.
static const float LIP = 0.01f;
static const float MARGIN = 0.005f;

// Shares of the side view that the differences must add up to: for a guard, and for no doubt of it.
static const float PLAIN_DIFFERENCE = 0.01f;
static const float SURE_DIFFERENCE = 0.05f;

// A hollow in the top run is only a sag if it is no steeper than this.
static const float STEEPEST_SAG = 0.45f;

// The cosine of the steepest part of the top run.
static const float TOP_RUN = 0.85f;

// The roof is measured this share of the width within each edge of the tread.
static const float EDGE_MARGIN = 0.03f;

static bool is_on_top(const gr_solid_section *at) { return at->along.x < -TOP_RUN; }

static bool only_sags(const gr_solid_sections *all) {
    bool gentle = all->smooth;
    for (int32_t i = 0; i < GR_SECTIONS; i++) {
        const gr_solid_section *at = gr_nth_section(all, i);
        gentle = gentle && (at->gap <= all->depth ||
                            (is_on_top(at) &&
                             fabsf(at->gap - gr_nth_section(all, i - 1)->gap) < STEEPEST_SAG * all->step &&
                             fabsf(at->gap - gr_nth_section(all, i + 1)->gap) < STEEPEST_SAG * all->step));
    }
    return gentle;
}

// How much of a section's width is unlike the ground run's.
static float edge_difference(const gr_solid_sections *all, const gr_solid_section *at) {
    float apart = gr_max(fabsf(at->left - all->left), fabsf(at->right - all->right));
    apart = at->left <= at->right && apart > all->edge ? apart : 0.0f;
    return all->two_tone && gr_is_repainted(all, at) ? gr_max(apart, all->right - all->left) : apart;
}

// Whether a ramp is still the belt's. A block widens up its ramps as it does up its sides: along a bevel, or
// all the way if they are flared. What is wider just beneath the surface is the guard above.
static bool is_belt(const gr_cutting *cutting, const gr_solid_sections *all, const gr_solid_section *at) {
    float height = gr_surface_of_section(at).y - cutting->bounds.min.y;
    float left = height < all->bevel ? all->bevel_left : all->left - all->flare.x * height;
    float right = height < all->bevel ? all->bevel_right : all->right + all->flare.y * height;
    bool too_wide = at->face_left < left - all->edge || at->face_right > right + all->edge;
    bool too_narrow = gr_max(at->left - all->left, all->right - at->right) > all->edge;
    return at->left > at->right || !(too_wide || too_narrow || (all->two_tone && gr_is_repainted(all, at)));
}

// As a share of the side view. Ends may taper or be rough, so only a lip counts there, and that is
// enough by itself.
static float total_difference(const gr_cutting *cutting, const gr_solid_sections *all) {
    bool sags = only_sags(all);
    bool lip = false;
    float area = 0.0f;
    for (const gr_solid_section *at = all->items; at < all->items + GR_SECTIONS; at++) {
        float deep = is_on_top(at) ? all->depth : all->depth + LIP * cutting->length;
        area += at->gap > deep && !sags ? all->step * at->gap : 0.0f;
        lip = lip || (at->gap > deep && !is_on_top(at) && !gr_is_on_ground(at));
        if (is_on_top(at) && gr_is_amidships(cutting, at)) {
            float overhang = at->outboard - all->outboard;
            area += all->step * gr_max(edge_difference(all, at), overhang > all->edge ? overhang : 0.0f);
        }
    }
    return area / (cutting->length * gr_aabb_size(cutting->bounds).y) + (lip ? PLAIN_DIFFERENCE : 0.0f);
}

// Whether a section is the bottom of a hollow.
static bool is_crook(const gr_solid_sections *all, int32_t index) {
    float gap = gr_nth_section(all, index)->gap;
    return gap > all->depth && gap >= gr_nth_section(all, index - 1)->gap &&
           gap >= gr_nth_section(all, index + 1)->gap;
}

// The last section of the belt, going one way from the ground run. It reaches into the crook beneath a lip;
// but a whole flight of those is a slope made of voxels.
static int32_t find_eaves(const gr_cutting *cutting, const gr_solid_sections *all, int32_t way) {
    float lowest = cutting->bounds.min.y + LOWEST_EAVES * gr_aabb_size(cutting->bounds).y;
    int32_t top = all->ground;
    uint32_t crooks = 0;
    for (; !is_on_top(gr_nth_section(all, top + way)) && way * (top - all->ground) < GR_SECTIONS / 2;
         top += way) {
        crooks += is_crook(all, top);
    }
    for (int32_t last = all->ground; way * last < way * top; last += way) {
        const gr_solid_section *next = gr_nth_section(all, last + way);
        if (gr_surface_of_section(gr_nth_section(all, last)).y >= lowest &&
            (!is_belt(cutting, all, next) || (crooks < SHORTEST_FLIGHT && is_crook(all, last)))) {
            return last;
        }
    }
    return top - way;
}

// An upright line just beyond the sections from one to another. `way` is -1 for the front, and 1 for the
// rear.
static gr_solid_cap end_of_belt(const gr_solid_sections *all, const int32_t ends[2], float way) {
    float farthest = -FLT_MAX;
    for (int32_t i = ends[0]; i <= ends[1]; i++) {
        farthest = gr_max(farthest, way * gr_surface_of_section(gr_nth_section(all, i)).x);
    }
    return (gr_solid_cap){gr_v2(way * (farthest + gr_max(all->depth, all->step)), 0.0f), gr_v2(way, 0.0f)};
}

// The belt goes on up the end inside the guard, for as long as that is wide enough and has no crook.
static gr_vec2 find_shoulder(const gr_cutting *cutting, const gr_solid_sections *all, int32_t eaves,
                             int32_t way) {
    int32_t last = eaves;
    for (; way * (last - all->ground) < GR_SECTIONS / 2; last += way) {
        const gr_solid_section *next = gr_nth_section(all, last + way);
        if (next->along.x < 0.0f || gr_max(next->gap, gr_nth_section(all, last)->gap) > all->depth ||
            gr_max(next->left - all->left, all->right - next->right) > all->edge) {
            break;
        }
    }
    const gr_solid_section *at = gr_nth_section(all, last);
    gr_vec2 back_and_in = gr_add_scaled2(gr_perp2(at->along), at->along, (float)-way);
    return gr_add_scaled2(gr_surface_of_section(at), back_and_in,
                          last == eaves ? 0.0f : MARGIN * cutting->length);
}

// How high above its plane a slice hides a tread whose edges lie `bevel` lower. Depths are heights here.
static float roof_of(gr_slice slice, gr_solid_section belt, float bevel) {
    float roof = FLT_MAX;
    for (int probe = 0; probe < 3; probe++) {
        float x =
            gr_lerp(belt.left, belt.right, gr_lerp(EDGE_MARGIN, 1.0f - EDGE_MARGIN, 0.5f * (float)probe));
        float highest = 0.0f;
        for (uint32_t i = 0; i < slice.count; i++) {
            gr_vec2 a = slice.items[i].ends[0];
            gr_vec2 b = slice.items[i].ends[1];
            if ((a.x < x) != (b.x < x)) {
                highest = gr_max(highest, gr_lerp(a.y, b.y, (x - a.x) / (b.x - a.x)));
            }
        }
        roof = gr_min(roof, probe == 1 ? highest : highest + bevel);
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
static void hide_top_run(const gr_cutting *cutting, gr_solid_section belt, float bevel, gr_vec2 front,
                         gr_vec2 rear, gr_vec2 run[ROOF_PROBES + 1]) {
    gr_vec2 along = gr_normalize2(gr_sub2(rear, front));
    float margin = MARGIN * cutting->length;
    front = gr_add_scaled2(front, along, margin);
    rear = gr_add_scaled2(rear, along, -margin);
    float heights[ROOF_PROBES + 1];
    gr_slice slice = {0};
    for (int i = 0; i <= ROOF_PROBES; i++) {
        slice = gr_slice_source(cutting, gr_lerp2(front, rear, (float)i / ROOF_PROBES), along, slice);
        heights[i] = gr_max(roof_of(slice, belt, bevel) - margin, 0.0f);
    }
    for (int pass = 0; pass < ROOF_PROBES && level_a_dip(heights, 0.25f * margin); pass++) {
    }
    for (int i = 0; i <= ROOF_PROBES; i++) {
        run[i] = gr_add_scaled2(gr_lerp2(front, rear, (float)i / ROOF_PROBES), gr_perp2(along), heights[i]);
    }
}

// The hull, but along the surface where that sags.
static gr_outline sagging_outline(const gr_cutting *cutting, const gr_solid_sections *all,
                                  const gr_contour *hull) {
    gr_outline outline = {gr_copy(cutting->scratch, gr_vec2, hull->points, GR_STATIONS), GR_STATIONS};
    for (int32_t i = 0; i < GR_STATIONS; i++) {
        float place = (float)i / GR_SECTION_STRIDE - 0.5f;
        const gr_solid_section *at = gr_nth_section(all, (int32_t)floorf(place));
        const gr_solid_section *next = gr_nth_section(all, (int32_t)floorf(place) + 1);
        float gap = is_on_top(at) ? gr_lerp(at->gap, next->gap, place - floorf(place)) : 0.0f;
        outline.points[i] = gr_add_scaled2(outline.points[i], gr_perp2(at->along), gap);
    }
    return outline;
}

gr_solid_shape gr_find_solid_shape(const gr_cutting *cutting) {
    gr_outline hull = gr_hull_of_source(cutting);
    const gr_contour *loop = gr_make_loop(cutting->scratch, hull, 1);
    const gr_solid_sections *all = gr_take_sections(cutting, loop);
    float difference = total_difference(cutting, all);
    gr_cut_way way = cutting->input->way;
    gr_solid_shape shape = {.left = all->bevel_left,
                            .right = all->bevel_right,
                            .bevel = all->bevel,
                            .cleated = !all->smooth,
                            .ledged = all->ledged,
                            .doubtful = difference > 0.0f && difference < SURE_DIFFERENCE};
    shape.guarded = way != GR_CUT_WHOLE && difference > (way == GR_CUT_GUARDED ? 0.0f : PLAIN_DIFFERENCE);
    if (!shape.guarded) {
        bool sags = false;
        for (const gr_solid_section *at = all->items; at < all->items + GR_SECTIONS; at++) {
            sags = sags || at->gap > all->depth;
        }
        shape.outline = sags && only_sags(all) ? sagging_outline(cutting, all, loop) : hull;
        return shape;
    }
    int32_t ends[2] = {find_eaves(cutting, all, -1), find_eaves(cutting, all, 1)};
    gr_vec2 front = gr_surface_of_section(gr_nth_section(all, ends[0]));
    gr_vec2 rear = gr_surface_of_section(gr_nth_section(all, ends[1]));
    shape.caps[0] = (gr_solid_cap){front, gr_perp2(gr_normalize2(gr_sub2(rear, front)))};
    shape.caps[1] = end_of_belt(all, ends, -1.0f);
    shape.caps[2] = end_of_belt(all, ends, 1.0f);
    shape.headroom = gr_min(front.y, rear.y) - cutting->bounds.min.y;
    gr_solid_section belt = gr_section_of_rim(cutting, all, shape.headroom);
    // What juts out inboard is a bracket to the hull, which the guard need not cover.
    belt.left = belt.left > 0.0f ? all->left : belt.left;
    belt.right = belt.right < 0.0f ? all->right : belt.right;
    gr_vec2 corners[ROOF_PROBES + 3] = {front, rear};
    hide_top_run(cutting, belt, all->bevel, find_shoulder(cutting, all, ends[0], -1),
                 find_shoulder(cutting, all, ends[1], 1), &corners[2]);
    shape.outline = gr_hull_beneath(cutting, &shape, corners, GR_COUNT(corners));
    shape.waist = all->waist;
    shape.flared = gr_max(all->flare.x, all->flare.y) * shape.headroom > 0.5f * all->edge ||
                   shape.waist.x + shape.waist.y > 0.0f;
    return shape;
}
