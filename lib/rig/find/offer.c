// Pods that are welded into a hull, or plain boxes beside it, could as well be a sled's runners, so the
// rigger never takes them for tracks. But it can spare the artist the measuring: it guesses two regions,
// tries them as a rig file would, and offers them only if they work.
#include "rig/find/gear.h"

#include "base/sets.h"
#include "rig/segment/segment.h"

enum { COLUMNS = 256 };

static const float MARGIN = 0.001f;      // of a region's length
static const float ON_GROUND = 0.01f;    // of the model's height
static const float SHORTEST_SOLE = 0.3f; // of the model's length: less is a tyre's or a leg's
static const float SAME_SIZE = 0.1f;     // of a twin's height

typedef struct guesser {
    gr_arena *arena;
    const gr_soup *soup;
    gr_rig_hints hints;
    bool upright;
    gr_aabb *boxes; // of the triangles, about the soup's centre
    gr_aabb bounds;
} guesser;

// Pads the regions, and says whether they then give tracks in pairs.
static bool give_tracks(const guesser *g, gr_aabb regions[2]) {
    gr_arena *scratch = gr_arena_scratch(g->arena);
    gr_soup soup = *g->soup;
    soup.triangles = gr_copy(scratch, gr_soup_triangle, soup.triangles, soup.triangle_count);
    for (int side = 0; side < 2; side++) {
        regions[side] = gr_aabb_grow(regions[side], MARGIN * gr_largest(gr_aabb_size(regions[side])));
        for (uint32_t i = 0; i < soup.triangle_count; i++) {
            if (soup.triangles[i].mark == GR_MARK_NONE && gr_aabb_contains(regions[side], g->boxes[i])) {
                soup.triangles[i].mark = GR_MARK_TRACK;
            }
        }
    }
    uint32_t count = gr_find_gear(scratch, &soup, &g->hints, g->upright).tracks.count;
    gr_arena_destroy(scratch);
    return count > 0 && count % 2 == 0;
}

// A loop, and the only other piece of its size on its level.
static bool guess_twins(const gr_loop *loop, gr_aabb regions[2]) {
    const gr_side_view *view = loop->view;
    gr_vec3 size = gr_aabb_size(loop->box);
    uint32_t twins = 0;
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        gr_aabb box = view->boxes[i];
        float unlike = gr_largest(gr_abs(gr_sub(gr_aabb_size(box), size)));
        if (gr_max(unlike, fabsf(box.min.y - loop->box.min.y)) <= SAME_SIZE * size.y &&
            !gr_aabb_overlaps(box, loop->box)) {
            regions[1] = gr_box_in_model(view, box);
            twins++;
        }
    }
    regions[0] = gr_box_in_model(view, loop->box);
    return twins == 1;
}

static float extent(gr_aabb box, int axis) { return gr_component(gr_aabb_size(box), axis); }

static bool is_sole(const guesser *g, gr_aabb box, int up) {
    return gr_component(gr_sub(box.max, g->bounds.min), up) <= ON_GROUND * extent(g->bounds, up);
}

static int column_at(const guesser *g, gr_vec3 point, int axis) {
    float share = gr_component(gr_sub(point, g->bounds.min), axis) / extent(g->bounds, axis);
    return (int)gr_clamp(share * COLUMNS, 0.0f, COLUMNS - 1);
}

// The box of what lies flat on the ground on one side of the middle, if that is one long strip.
static bool find_sole(const guesser *g, int up, int across, int side, gr_aabb *sole) {
    int along = 3 - up - across;
    bool covered[COLUMNS] = {false};
    *sole = gr_aabb_empty();
    for (uint32_t i = 0; i < g->soup->triangle_count; i++) {
        gr_aabb box = g->boxes[i];
        if (is_sole(g, box, up) && (column_at(g, gr_aabb_center(box), across) >= COLUMNS / 2) == side) {
            *sole = gr_aabb_union(*sole, box);
            for (int k = column_at(g, box.min, along); k <= column_at(g, box.max, along); k++) {
                covered[k] = true;
            }
        }
    }
    int longest = 0;
    for (int k = 0, run = 0; k < COLUMNS; k++) {
        run = covered[k] ? run + 1 : 0;
        longest = GR_MAX(longest, run);
    }
    return (float)longest >= SHORTEST_SOLE * COLUMNS && extent(*sole, along) > extent(*sole, across);
}

// All that is joined to a sole without leaving its lane. A wall at the lane's edge may be the hull's, so it
// does not count.
static gr_aabb foot_above(const guesser *g, const uint32_t *welded, gr_aabb sole, int up, int across) {
    float slack = MARGIN * gr_largest(gr_aabb_size(sole));
    uint32_t *sets = gr_make_sets(g->arena, g->soup->point_count);
    gr_piece_list within = {0};
    for (uint32_t i = 0; i < g->soup->triangle_count; i++) {
        const uint32_t *corners = g->soup->triangles[i].corners;
        if (gr_component(gr_sub(sole.min, g->boxes[i].min), across) <= slack &&
            gr_component(gr_sub(g->boxes[i].max, sole.max), across) <= slack) {
            gr_join_sets(sets, welded[corners[0]], welded[corners[1]]);
            gr_join_sets(sets, welded[corners[0]], welded[corners[2]]);
            gr_push(g->arena, &within, i);
        }
    }
    bool *grounded = gr_new(g->arena, bool, g->soup->point_count);
    gr_aabb foot = sole;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < within.count; i++) {
            gr_aabb box = g->boxes[within.items[i]];
            bool *joined = &grounded[gr_set_of(sets, welded[g->soup->triangles[within.items[i]].corners[0]])];
            *joined = *joined || is_sole(g, box, up);
            foot = *joined && extent(box, across) > slack ? gr_aabb_union(foot, box) : foot;
        }
    }
    return foot;
}

// Two long feet with a gap between them.
static bool guess_feet(const guesser *g, int up, int across, gr_aabb regions[2]) {
    if (!(gr_smallest(gr_aabb_size(g->bounds)) > 0.0f) || !find_sole(g, up, across, 0, &regions[0]) ||
        !find_sole(g, up, across, 1, &regions[1]) ||
        gr_component(gr_sub(regions[1].min, regions[0].max), across) < 0.5f * extent(regions[0], across)) {
        return false;
    }
    const uint32_t *welded = gr_weld_soup(g->arena, g->soup);
    for (int side = 0; side < 2; side++) {
        regions[side] = foot_above(g, welded, regions[side], up, across);
    }
    return true;
}

const gr_aabb *gr_offer_tracks(gr_arena *arena, const gr_soup *soup, const gr_running_gear *gear,
                               const gr_rig_hints *hints, bool upright) {
    const gr_loop *miss = gear->lopsided ? gear->lopsided : gear->nearest_miss;
    if (hints->tracks.count > 0 || gear->vehicles.count > 0 ||
        (miss && (miss->beyond[0].wheeled || miss->beyond[1].wheeled))) {
        return NULL;
    }
    guesser g = {arena, soup, *hints, upright, gr_new(arena, gr_aabb, soup->triangle_count), gr_aabb_empty()};
    gr_push(arena, &g.hints.tracks, (gr_selector){0});
    for (uint32_t i = 0; i < soup->triangle_count; i++) {
        gr_aabb box = gr_soup_triangle_box(soup, &soup->triangles[i]);
        g.boxes[i] = gr_aabb_between(gr_sub(box.min, soup->center), gr_sub(box.max, soup->center));
        g.bounds = gr_aabb_union(g.bounds, g.boxes[i]);
    }
    gr_aabb *regions = gr_new(arena, gr_aabb, 2);
    if (miss && gr_may_be_grounded(miss) && guess_twins(miss, regions) && give_tracks(&g, regions)) {
        return regions;
    }
    // Files are Y up or, by mistake, Z up.
    for (int up = 1; up <= (upright ? 1 : 2); up++) {
        for (int across = 0; across < 3; across++) {
            if (across != up && guess_feet(&g, up, across, regions) && give_tracks(&g, regions)) {
                return regions;
            }
        }
    }
    return NULL;
}
