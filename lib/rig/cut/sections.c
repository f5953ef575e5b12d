#include "rig/cut/sections.h"

// Shares of the height. A section's width is taken to four depths.
static const float FACE = 0.005f;
static const float SKIN = 0.07f; // of the tread
static const float RIM = 0.2f;   // of what a guard must hide
static const float FLANK = 0.4f; // of what may overhang the ground run

// Shares of the length by which a section may lie deeper than the ground run's, and each edge stand off.
static const float SAME_DEPTH = 0.005f;
static const float SAME_EDGE = 0.008f;

// The cosine of its steepest part.
static const float GROUND_RUN = 0.95f;

// Of the way from black to white.
static const float FLAT_COLOR = 0.02f;
static const float SAME_COLOR = 0.12f;

// The runs are compared within this share of the length from the middle.
static const float AMIDSHIPS = 0.3f;

// A ground run with less than this share of the width was left out, and nothing is compared with it.
static const float NARROWEST_TREAD = 0.15f;

// A bevel widens a section by between these multiples of its height. Less is a side, and more is a ledge.
static const float STEEPEST_BEVEL = 0.6f;
static const float FLATTEST_BEVEL = 10.0f;
enum { BEVEL_STEPS = 32 };

// Of what each edge may stand off. A side that leans in by more is the guard's.
static const float SLIGHTEST_WAIST = 0.25f;
static const float DEEPEST_WAIST = 1.5f;

static void measure_section(gr_slice slice, float skin, gr_solid_section *at) {
    at->gap = slice.count > 0 ? FLT_MAX : 0.0f;
    for (uint32_t i = 0; i < 2 * slice.count; i++) {
        at->gap = gr_min(at->gap, slice.items[i / 2].ends[i % 2].y);
    }
    float floor = at->gap + skin;
    at->left = FLT_MAX;
    at->right = -FLT_MAX;
    for (uint32_t i = 0; i < 2 * slice.count; i++) {
        gr_vec2 end = slice.items[i / 2].ends[i % 2];
        gr_vec2 other = slice.items[i / 2].ends[1 - i % 2];
        if (gr_min(end.y, other.y) < floor) {
            float x = end.y <= floor ? end.x : gr_lerp(end.x, other.x, (end.y - floor) / (end.y - other.y));
            at->left = gr_min(at->left, x);
            at->right = gr_max(at->right, x);
        }
    }
    at->gap = gr_max(at->gap, 0.0f);
}

// Those of the outermost face that lies across the middle of a section, at a few spots.
static gr_aabb colors_of(const gr_cutting *cutting, gr_slice slice, const gr_solid_section *at, float skin) {
    static const gr_vec3 spots[] = {
        {0.7f, 0.2f, 0.1f}, {0.1f, 0.7f, 0.2f}, {0.2f, 0.1f, 0.7f}, {0.3f, 0.3f, 0.4f}};
    const gr_cut_geometry *source = &cutting->input->source;
    const gr_cut_triangle *tread = NULL;
    float middle = 0.5f * (at->left + at->right);
    float least = at->gap + skin;
    for (uint32_t i = 0; i < slice.count; i++) {
        const gr_vec2 *edge = slice.items[i].ends;
        if ((edge[0].x < middle) != (edge[1].x < middle) && gr_min(edge[0].y, edge[1].y) < least) {
            least = gr_min(edge[0].y, edge[1].y);
            tread = &source->triangles[slice.items[i].triangle];
        }
    }
    gr_aabb colors = gr_aabb_empty();
    for (size_t i = 0; tread && i < GR_COUNT(spots); i++) {
        gr_spot spot = {source->surfaces[tread->surface].mesh, tread->triangle, spots[i]};
        colors = gr_aabb_add(colors, gr_spot_color(spot, cutting->input->paint));
    }
    return colors;
}

bool gr_is_on_ground(const gr_solid_section *at) { return at->along.x > GROUND_RUN; }

bool gr_is_amidships(const gr_cutting *cutting, const gr_solid_section *at) {
    return fabsf(at->point.x - gr_aabb_center(cutting->bounds).z) < AMIDSHIPS * cutting->length;
}

static void study_ground_run(const gr_cutting *cutting, gr_solid_sections *all) {
    float gaps[GR_SECTIONS];
    float lefts[GR_SECTIONS];
    float rights[GR_SECTIONS];
    uint32_t count = 0;
    float middle = gr_aabb_center(cutting->bounds).z;
    all->colors = gr_aabb_empty();
    for (int32_t i = 0; i < GR_SECTIONS; i++) {
        const gr_solid_section *at = &all->items[i];
        if (gr_is_on_ground(at) && gr_is_amidships(cutting, at) && at->left <= at->right) {
            all->ground = count == 0 || at->point.x < middle ? i : all->ground;
            all->outboard = gr_max(all->outboard, at->outboard);
            all->colors = gr_aabb_union(all->colors, at->colors);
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

// Follows the ground run's edges up from the skin, until they are upright or meet a ledge.
static void find_bevel(const gr_cutting *cutting, gr_slice slice, gr_solid_sections *all) {
    float step = (FLANK - SKIN) * gr_aabb_size(cutting->bounds).y / BEVEL_STEPS;
    gr_solid_section below = *gr_nth_section(all, all->ground);
    all->bevel_left = all->left;
    all->bevel_right = all->right;
    for (int i = 0; i < BEVEL_STEPS && below.left <= below.right; i++) {
        gr_solid_section above = below;
        measure_section(slice, all->skin + (float)(i + 1) * step, &above);
        gr_vec2 lean = gr_v2((below.left - above.left) / step, (above.right - below.right) / step);
        if (lean.x + lean.y >= STEEPEST_BEVEL && lean.x + lean.y <= FLATTEST_BEVEL) {
            below = above;
            continue;
        }
        if (i > 0) {
            all->bevel = all->skin + (float)i * step;
            all->bevel_left = below.left;
            all->bevel_right = below.right;
        } else if (lean.x + lean.y < STEEPEST_BEVEL) {
            all->flare = lean;
        }
        return;
    }
}

// How far within the ground run's edges the sides are at a height above it.
static gr_vec2 inset_at(gr_slice slice, const gr_solid_sections *all, float height) {
    gr_vec2 inset = gr_v2(FLT_MAX, FLT_MAX);
    for (uint32_t i = 0; i < slice.count; i++) {
        gr_vec2 a = slice.items[i].ends[0];
        gr_vec2 b = slice.items[i].ends[1];
        if ((a.y < height) != (b.y < height)) {
            float x = gr_lerp(a.x, b.x, (height - a.y) / (b.y - a.y));
            inset = gr_v2(gr_min(inset.x, x - all->left), gr_min(inset.y, all->right - x));
        }
    }
    return inset;
}

// A side leans in if the ramps narrow with it. One that has a dish or a groove keeps its rim.
static bool is_waist(const gr_solid_sections *all, float side, float ramps) {
    return side > SLIGHTEST_WAIST * all->edge && side <= DEEPEST_WAIST * all->edge && ramps > 0.5f * side;
}

static gr_vec2 find_waist(const gr_cutting *cutting, gr_slice slice, const gr_solid_sections *all) {
    gr_vec2 ramps = gr_v2(0.0f, 0.0f);
    gr_vec2 sides = ramps;
    float flank = FLANK * gr_aabb_size(cutting->bounds).y;
    for (const gr_solid_section *at = all->items; at < all->items + GR_SECTIONS; at++) {
        if (at->point.y < cutting->bounds.min.y + flank && at->left <= at->right) {
            ramps = gr_v2(gr_max(ramps.x, at->left - all->left), gr_max(ramps.y, all->right - at->right));
        }
    }
    for (int i = 1; i <= BEVEL_STEPS; i++) {
        gr_vec2 inset = inset_at(slice, all, flank * (float)i / BEVEL_STEPS);
        sides = gr_v2(gr_max(sides.x, inset.x), gr_max(sides.y, inset.y));
    }
    return gr_v2(is_waist(all, sides.x, ramps.x) ? sides.x : 0.0f,
                 is_waist(all, sides.y, ramps.y) ? sides.y : 0.0f);
}

static bool has_ledge(const gr_cutting *cutting, gr_slice slice, const gr_solid_sections *all) {
    gr_solid_section flank = {0};
    measure_section(slice, FLANK * gr_aabb_size(cutting->bounds).y, &flank);
    return gr_max(all->bevel_left - flank.left, flank.right - all->bevel_right) > all->edge;
}

// Only a flat colour counts: a picture has shadows in it.
bool gr_is_repainted(const gr_solid_sections *all, const gr_solid_section *at) {
    bool flat = at->colors.min.x <= at->colors.max.x && gr_largest(gr_aabb_size(at->colors)) < FLAT_COLOR;
    return flat && all->colors.min.x <= all->colors.max.x &&
           !gr_aabb_overlaps(gr_aabb_grow(all->colors, SAME_COLOR), at->colors);
}

gr_solid_sections *gr_take_sections(const gr_cutting *cutting, const gr_contour *hull) {
    gr_solid_sections *all = gr_new(cutting->scratch, gr_solid_sections, 1);
    all->step = GR_SECTION_STRIDE * hull->step;
    all->skin = SKIN * gr_aabb_size(cutting->bounds).y;
    gr_slice slice = {0};
    for (uint32_t i = 0; i < GR_SECTIONS; i++) {
        gr_solid_section *at = &all->items[i];
        float place = ((float)i + 0.5f) * GR_SECTION_STRIDE;
        *at = (gr_solid_section){gr_loop_point(hull, place), .along = gr_loop_direction(hull, place, 1.0f)};
        slice = gr_slice_source(cutting, at->point, at->along, slice);
        measure_section(slice, FLANK * gr_aabb_size(cutting->bounds).y, at);
        at->outboard = gr_max(at->right, -at->left);
        measure_section(slice, FACE * gr_aabb_size(cutting->bounds).y, at);
        at->face_left = at->left;
        at->face_right = at->right;
        measure_section(slice, all->skin, at);
        at->colors = colors_of(cutting, slice, at, all->skin);
    }
    study_ground_run(cutting, all);
    const gr_solid_section *ground = gr_nth_section(all, all->ground);
    slice = gr_slice_source(cutting, ground->point, ground->along, slice);
    find_bevel(cutting, slice, all);
    all->waist = find_waist(cutting, slice, all);
    all->ledged = has_ledge(cutting, slice, all);
    // An underside that would never be seen may not have been painted at all.
    all->two_tone = true;
    for (const gr_solid_section *at = all->items; at < all->items + GR_SECTIONS; at++) {
        bool low = at->point.y < cutting->bounds.min.y + RIM * gr_aabb_size(cutting->bounds).y;
        all->two_tone = all->two_tone && !(low && gr_is_repainted(all, at));
    }
    return all;
}

gr_solid_section gr_section_of_rim(const gr_cutting *cutting, const gr_solid_sections *all, float deepest) {
    gr_solid_section rim = *gr_nth_section(all, all->ground);
    measure_section(gr_slice_source(cutting, rim.point, rim.along, (gr_slice){0}),
                    gr_min(deepest, gr_max(all->bevel, RIM * gr_aabb_size(cutting->bounds).y)), &rim);
    return rim;
}
