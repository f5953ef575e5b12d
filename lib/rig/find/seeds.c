// However a track is built, its parts lie in one lane: they start and end at the same places sideways. So
// pieces are sorted into lanes, and each lane is cut into clusters of neighbours.
#include "rig/find/loop.h"

#include "base/polygon.h"
#include "base/sets.h"

#include <stdlib.h>

enum {
    MIN_TRIANGLES = 6,
    MIN_PLANKS = 3,
    MIN_REPEATS = 10,
    MAX_SEEDS = 128,
    MAX_NEIGHBOURS = 64,
    MAX_IN_LANE = 16384
};

static const float SHORTEST_TRACK = 0.04f; // of the model's size
static const float MIN_ELONGATION = 1.15f;
static const float MAX_ELONGATION = 20.0f;
static const float NARROWEST_TRACK = 0.015f; // of its length
static const float WIDEST_TRACK = 0.6f;
static const float STOWAGE = 0.3f;         // of its height
static const float LANE_TOLERANCE = 0.06f; // of a piece's width
static const float WIDEST_GAP = 0.15f;     // within one picked track, of its length or height
static const float THICKEST_RUN = 0.25f;   // of its width
static const float SAME_AREA = 1.1f;       // a factor
static const float SIDES_OF_STRIP = 0.4f;  // of its area

// How far apart neighbours may be, in widths: first for a tight chain, then for cleats or a chain with gaps.
static const float reaches[] = {0.15f, 1.5f};

typedef struct member {
    uint32_t piece;
    uint32_t cluster;
    float key; // what they are being sorted by
} member;

typedef struct search {
    gr_arena *arena;
    const gr_aspect *aspect;
    const gr_side_view *view;
    gr_seed_kind kind;
    bool strips_only;
    bool by_area; // links are alike in their areas, and need not be in their triangles
    gr_seeds seeds;
} search;

static int compare_members(const void *left, const void *right) {
    const member *a = left;
    const member *b = right;
    if (a->cluster != b->cluster) {
        return GR_ORDER(a->cluster, b->cluster);
    }
    return a->key != b->key ? GR_ORDER(a->key, b->key) : GR_ORDER(a->piece, b->piece);
}

static bool has_track_proportions(const search *s, gr_aabb box) {
    gr_vec3 size = gr_aabb_size(box);
    if (s->kind == GR_SEED_PICKED) {
        return size.y > 0.0f && size.z >= size.y && size.x > 0.0f && size.x <= size.z;
    }
    return size.z > SHORTEST_TRACK * s->view->pieces->size && size.z >= MIN_ELONGATION * size.y &&
           size.z <= MAX_ELONGATION * size.y && size.x >= NARROWEST_TRACK * size.z &&
           size.x <= WIDEST_TRACK * size.z;
}

// Spare links that are stowed on a fender are in the track's lane too, but a run lies between them and the
// middle.
static bool is_stowed(const search *s, const member *members, uint32_t count, uint32_t index, gr_aabb all) {
    gr_aabb box = s->view->boxes[members[index].piece];
    gr_vec3 place = gr_aabb_center(box);
    float middle = gr_aabb_center(all).y;
    float height = gr_aabb_size(all).y;
    if (place.z - all.min.z < 0.5f * height || all.max.z - place.z < 0.5f * height) {
        return false;
    }
    uint32_t first = index - GR_MIN(index, (uint32_t)MAX_NEIGHBOURS);
    for (uint32_t i = first; i < count && i <= index + MAX_NEIGHBOURS; i++) {
        gr_aabb other = s->view->boxes[members[i].piece];
        float gap = place.y > middle ? box.min.y - other.max.y : other.min.y - box.max.y;
        if (gap > 0.0f && gap < STOWAGE * height && other.min.z < box.max.z && box.min.z < other.max.z &&
            fabsf(gr_aabb_center(other).z - place.z) < 0.75f * gr_aabb_size(box).z &&
            (gr_aabb_center(other).y > middle) == (place.y > middle)) {
            return true;
        }
    }
    return false;
}

static void offer(search *s, const member *members, uint32_t count) {
    gr_aabb all = gr_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        all = gr_aabb_union(all, s->view->boxes[members[i].piece]);
    }
    if (!has_track_proportions(s, all)) {
        return;
    }
    gr_seed seed = {.kind = s->kind, .loose = s->by_area};
    for (uint32_t i = 0; i < count; i++) {
        if (s->kind != GR_SEED_REPEATS || !is_stowed(s, members, count, i, all)) {
            gr_push(s->arena, &seed.pieces, members[i].piece);
        }
    }
    seed.box = gr_box_of_pieces(s->view, seed.pieces);
    gr_push(s->arena, &s->seeds, seed);
}

static uint32_t least_members(const search *s) { return s->kind == GR_SEED_REPEATS ? MIN_REPEATS : 2; }

// Sweeps along the lane, whose members are sorted by where they start.
static void join_neighbours(const search *s, const member *lane, uint32_t count, float reach,
                            uint32_t *sets) {
    for (uint32_t i = 0; i < count; i++) {
        gr_aabb box = s->view->boxes[lane[i].piece];
        gr_vec3 size = gr_aabb_size(box);
        float link = s->kind == GR_SEED_REPEATS ? gr_largest(size) : size.x;
        box = gr_aabb_grow(box, reach * link);
        for (uint32_t k = i + 1; k < count && k <= i + MAX_NEIGHBOURS && lane[k].key <= box.max.z; k++) {
            if (gr_aabb_overlaps(box, s->view->boxes[lane[k].piece])) {
                gr_join_sets(sets, i, k);
            }
        }
    }
}

static void offer_clusters(search *s, member *lane, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        lane[i].key = s->view->boxes[lane[i].piece].min.z;
    }
    qsort(lane, count, sizeof *lane, compare_members);
    uint32_t *sets = gr_make_sets(s->arena, count);
    uint32_t *offered = gr_new(s->arena, uint32_t, count); // each cluster's size when it was last offered
    member *sorted = gr_new(s->arena, member, count);
    for (size_t r = 0; r < GR_COUNT(reaches); r++) {
        join_neighbours(s, lane, count, reaches[r], sets);
        for (uint32_t i = 0; i < count; i++) {
            sorted[i] = (member){.piece = lane[i].piece, .cluster = gr_set_of(sets, i), .key = lane[i].key};
        }
        qsort(sorted, count, sizeof *sorted, compare_members);
        for (uint32_t first = 0, end = 0; first < count; first = end) {
            uint32_t cluster = sorted[first].cluster;
            while (end < count && sorted[end].cluster == cluster) {
                end++;
            }
            uint32_t least = r == 0 ? least_members(s) : s->strips_only ? MIN_PLANKS : MIN_REPEATS;
            if (end - first >= least && end - first != offered[cluster]) {
                offered[cluster] = end - first;
                offer(s, sorted + first, end - first);
            }
        }
    }
}

// Links are alike in their triangles, unless each was simplified apart; or in their areas, unless bending
// them round a wheel has stretched them.
static void split_into_lanes(search *s, member *members, uint32_t count) {
    gr_traits *traits = gr_new(s->arena, gr_traits, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t piece = members[i].piece;
        gr_aabb box = s->view->boxes[piece];
        const gr_piece *shape = &s->view->pieces->items[piece];
        traits[i] = (gr_traits){piece,
                                s->kind == GR_SEED_REPEATS && !s->by_area ? shape->triangle_count : 0,
                                s->by_area ? shape->area : 0.0f,
                                {box.min.x, box.max.x},
                                LANE_TOLERANCE * gr_aabb_size(box).x};
    }
    gr_families lanes = gr_find_families(s->arena, traits, count, SAME_AREA);
    for (uint32_t i = 0; i < lanes.count; i++) {
        gr_piece_family lane = lanes.items[i];
        if (lane.count >= least_members(s) && lane.count <= MAX_IN_LANE) {
            for (uint32_t k = 0; k < lane.count; k++) {
                members[k] = (member){.piece = lane.members[k].item};
            }
            offer_clusters(s, members, lane.count);
        }
    }
}

// Whether what the rig file picks falls in two at a gap along an axis. Any gap sideways parts two tracks. So
// does a wide one in line; and one above the other, unless what lies beneath is as thin as a run.
static bool parts_tracks(int axis, float gap, gr_aabb before, gr_aabb all) {
    if (axis == 0) {
        return gap > 0.0f;
    }
    bool thin = axis == 1 && gr_aabb_size(before).y < THICKEST_RUN * gr_aabb_size(before).x;
    return gap > WIDEST_GAP * gr_component(gr_aabb_size(all), axis) && !thin;
}

static void split_at_gaps(search *s, member *members, uint32_t count, int axis) {
    gr_aabb all = gr_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        members[i].key = gr_component(s->view->boxes[members[i].piece].min, axis);
        all = gr_aabb_union(all, s->view->boxes[members[i].piece]);
    }
    qsort(members, count, sizeof *members, compare_members);
    uint32_t first = 0;
    gr_aabb group = gr_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        group = gr_aabb_union(group, s->view->boxes[members[i].piece]);
        if (i + 1 < count &&
            !parts_tracks(axis, members[i + 1].key - gr_component(group.max, axis), group, all)) {
            continue;
        }
        if (axis < 2) {
            split_at_gaps(s, members + first, i + 1 - first, axis + 1);
        } else {
            offer(s, members + first, i + 1 - first);
        }
        first = i + 1;
        group = gr_aabb_empty();
    }
}

// A stretch of belt has far more tread than side, unlike a frame or a row of wheels in the same lane.
static bool is_strip(const gr_side_view *view, uint32_t piece) {
    const gr_piece *shape = &view->pieces->items[piece];
    float sides = 0.0f;
    for (uint32_t t = 0; t < shape->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(view, shape->first_triangle + t, at);
        sides += fabsf(gr_triangle_area(at).x);
    }
    return sides <= SIDES_OF_STRIP * shape->area;
}

static bool may_be_member(const search *s, uint32_t piece) {
    gr_vec3 size = gr_aabb_size(s->view->boxes[piece]);
    if (s->kind == GR_SEED_PICKED) {
        return true;
    }
    if (size.x < NARROWEST_TRACK * gr_max(size.z, SHORTEST_TRACK * s->view->pieces->size)) {
        return false;
    }
    return s->kind != GR_SEED_SEGMENTS ||
           (!gr_is_round(s->aspect, piece) && (!s->strips_only || is_strip(s->view, piece)));
}

static uint32_t list_members(const search *s, uint32_t mark, member *members) {
    const gr_pieces *pieces = s->view->pieces;
    uint32_t count = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        if (pieces->items[i].mark == mark && may_be_member(s, i)) {
            members[count++] = (member){.piece = i};
        }
    }
    return count;
}

static int compare_seeds(const void *left, const void *right) {
    const gr_seed *a = left;
    const gr_seed *b = right;
    gr_seed_kind rank_a = GR_MAX(a->kind, GR_SEED_REPEATS);
    gr_seed_kind rank_b = GR_MAX(b->kind, GR_SEED_REPEATS);
    float length_a = gr_aabb_size(a->box).z;
    float length_b = gr_aabb_size(b->box).z;
    if (rank_a != rank_b) {
        return GR_ORDER(rank_a, rank_b);
    }
    if (a->loose != b->loose) {
        return GR_ORDER(a->loose, b->loose);
    }
    if (length_a != length_b) {
        return GR_ORDER(length_b, length_a);
    }
    return a->pieces.count != b->pieces.count ? GR_ORDER(a->pieces.count, b->pieces.count)
                                              : GR_ORDER(a->pieces.items[0], b->pieces.items[0]);
}

gr_seeds gr_find_seeds(gr_arena *arena, const gr_aspect *aspect, uint32_t mark) {
    const gr_side_view *view = &aspect->view;
    search s = {.arena = arena, .aspect = aspect, .view = view, .kind = GR_SEED_PIECE};
    member *members = gr_new(arena, member, view->pieces->count);
    uint32_t count = list_members(&s, mark, members);
    for (uint32_t i = 0; i < count; i++) {
        if (view->pieces->items[members[i].piece].triangle_count >= MIN_TRIANGLES) {
            offer(&s, &members[i], 1);
        }
    }
    for (s.kind = GR_SEED_REPEATS; s.kind <= GR_SEED_SEGMENTS; s.kind++) {
        split_into_lanes(&s, members, list_members(&s, mark, members));
    }
    s.kind = GR_SEED_REPEATS;
    s.by_area = true;
    split_into_lanes(&s, members, list_members(&s, mark, members));
    s.by_area = false;
    s.kind = GR_SEED_SEGMENTS;
    s.strips_only = true;
    split_into_lanes(&s, members, list_members(&s, mark, members));
    if (mark == GR_MARK_TRACK) {
        s.kind = GR_SEED_PICKED;
        split_at_gaps(&s, members, list_members(&s, mark, members), 0);
    }
    if (s.seeds.count > 0) {
        qsort(s.seeds.items, s.seeds.count, sizeof(gr_seed), compare_seeds);
    }
    // Each seed costs a pass over all the pieces, and the short ones of a crowded model are clutter.
    uint32_t kept = 0;
    uint32_t of_kind[GR_SEED_PICKED + 1] = {0};
    for (uint32_t i = 0; i < s.seeds.count; i++) {
        bool again = kept > 0 && s.seeds.items[kept - 1].kind == s.seeds.items[i].kind &&
                     compare_seeds(&s.seeds.items[kept - 1], &s.seeds.items[i]) == 0;
        s.seeds.items[kept] = s.seeds.items[i];
        kept += !again && of_kind[s.seeds.items[i].kind]++ < MAX_SEEDS;
    }
    s.seeds.count = kept;
    return s.seeds;
}
