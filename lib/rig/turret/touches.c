// What stands on what. Artists push pieces into each other, or leave them a hair apart, so contact is a
// matter of sharing cells of a grid.
#include "rig/turret/stages.h"

#include "base/sets.h"
#include "geometry/track/contour.h"

#include <stdlib.h>

// Cells along the running gear, and along the whole grid at most.
static const float RESOLUTION = 128.0f;
static const float FINEST = 224.0f;

static const float LOWEST_DECK = 0.45f; // of the tracks' height
static const float REACH = 1.2f;        // beyond the tracks, in their length

// A shared cell counts for this many neighbouring ones, and a touch within a node for this many across nodes.
static const float SHARED_CELL = 3.0f;
static const float SAME_NODE = 6.0f;

enum { MOST_TENANTS = 12, SEEN_DEPTH = 2, GLIMPSE = 16, SUNK = 4, DECK_PROBES = 12 };

static void make_grid(gr_upperworks *works) {
    gr_aabb box = gr_aabb_around(gr_v3(0.0f, works->size.y, 0.0f), gr_scale(works->size, 0.5f));
    float length = gr_max(works->size.x, works->size.z);
    gr_aabb most = gr_aabb_grow(box, REACH * length);
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        box = gr_aabb_overlaps(most, works->view.boxes[i]) ? gr_aabb_union(box, works->view.boxes[i]) : box;
    }
    box = gr_aabb_between(gr_max3(box.min, most.min), gr_min3(box.max, most.max));
    works->cell = gr_max(length / RESOLUTION, gr_largest(gr_aabb_size(box)) / FINEST);
    box = gr_aabb_grow(box, 0.37f * works->cell);
    // The middle plane halves a cell, so the two sides are cut up alike.
    box.min.x = (floorf(box.min.x / works->cell - 0.5f) + 0.5f) * works->cell;
    box.min.y = LOWEST_DECK * works->size.y;
    works->voxels = gr_make_voxels(works->arena, (gr_framing){box, works->cell});
    works->first_tenants = gr_new(works->arena, uint32_t, gr_voxel_count(&works->voxels));
}

// Afterwards a cell's mark is the number of its tenants.
static void fill_cells(gr_upperworks *works) {
    gr_voxels *voxels = &works->voxels;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        const gr_piece *piece = &works->pieces.items[i];
        for (uint32_t t = 0; t < piece->triangle_count; t++) {
            gr_vec3 corners[3];
            gr_view_triangle(&works->view, piece->first_triangle + t, corners);
            if (gr_aabb_overlaps(voxels->framing.box, gr_triangle_box(corners))) {
                gr_fill_voxels(works->arena, voxels, corners, 1);
            }
        }
        for (uint32_t k = 0; k < voxels->filled.count; k++) {
            voxels->cells[voxels->filled.items[k]] = 0;
        }
        works->facts[i].cells = voxels->filled;
        voxels->filled = (gr_voxel_list){0};
    }
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        for (uint32_t k = 0; k < works->facts[i].cells.count; k++) {
            int32_t cell = works->facts[i].cells.items[k];
            if (voxels->cells[cell] < MOST_TENANTS) {
                voxels->cells[cell]++;
                gr_push(works->arena, &works->tenants, (gr_tenant){i, works->first_tenants[cell]});
                works->first_tenants[cell] = works->tenants.count;
            }
        }
    }
}

bool gr_cell_has(const gr_upperworks *works, int32_t cell, const bool *flags, bool wanted) {
    for (uint32_t at = cell == GR_NONE ? 0 : works->first_tenants[cell]; at;
         at = works->tenants.items[at - 1].next) {
        if (flags[works->tenants.items[at - 1].piece] == wanted) {
            return true;
        }
    }
    return false;
}

// The first and the last cell that is filled, on each line of the grid along each axis.
typedef struct sightlines {
    struct span {
        int32_t first, last;
    } * spans[3];
} sightlines;

static void lines_through(const gr_voxels *voxels, int32_t cell, int32_t lines[3], int32_t places[3]) {
    places[0] = cell % voxels->row;
    places[1] = cell % voxels->layer / voxels->row;
    places[2] = cell / voxels->layer;
    lines[0] = cell / voxels->row;
    lines[1] = places[2] * voxels->row + places[0];
    lines[2] = cell % voxels->layer;
}

static sightlines draw_sightlines(const gr_upperworks *works) {
    const gr_voxels *voxels = &works->voxels;
    const int32_t counts[3] = {voxels->layer / voxels->row * voxels->layers, voxels->row * voxels->layers,
                               voxels->layer};
    sightlines sight;
    for (int axis = 0; axis < 3; axis++) {
        sight.spans[axis] = gr_new(works->arena, struct span, (size_t)counts[axis]);
    }
    for (const gr_piece_facts *facts = works->facts; facts < works->facts + works->pieces.count; facts++) {
        for (uint32_t k = 0; k < facts->cells.count; k++) {
            int32_t lines[3];
            int32_t places[3];
            lines_through(voxels, facts->cells.items[k], lines, places);
            for (int axis = 0; axis < 3; axis++) {
                struct span *span = &sight.spans[axis][lines[axis]];
                span->first = span->last ? GR_MIN(span->first, places[axis]) : places[axis];
                span->last = GR_MAX(span->last, places[axis]);
            }
        }
    }
    return sight;
}

// A turret's basket goes down into the hull, but no eye sees it there.
static void look_from_outside(gr_upperworks *works) {
    sightlines sight = draw_sightlines(works);
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        gr_piece_facts *facts = &works->facts[i];
        gr_aabb box = works->view.boxes[i];
        facts->foot = box.max.y;
        for (uint32_t k = 0; k < facts->cells.count; k++) {
            int32_t lines[3];
            int32_t places[3];
            lines_through(&works->voxels, facts->cells.items[k], lines, places);
            bool seen = false;
            for (int axis = 0; axis < 3; axis++) {
                struct span span = sight.spans[axis][lines[axis]];
                seen |= places[axis] >= span.last - SEEN_DEPTH ||
                        (axis != 1 && places[axis] <= span.first + SEEN_DEPTH);
            }
            facts->seen += seen;
            facts->foot = seen ? gr_min(facts->foot, gr_voxel_center(&works->voxels, facts->cells.items[k]).y)
                               : facts->foot;
        }
        // A glimpse through a hatch does not count.
        facts->foot = GLIMPSE * facts->seen < facts->cells.count ? box.max.y : facts->foot;
        facts->foot = facts->foot < box.min.y + works->cell ? box.min.y : facts->foot;
    }
}

static void choose_hull(gr_upperworks *works) {
    float most = 0.0f;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        gr_aabb box = works->view.boxes[i];
        gr_vec3 size = gr_min3(gr_aabb_size(box), works->size);
        float claim = size.x * size.z * (works->facts[i].seen > 0 ? 1.0f : 0.3f) *
                      (box.min.y < 0.7f * works->size.y ? 2.0f : 1.0f);
        works->hull = claim > most ? i : works->hull;
        most = gr_max(most, claim);
    }
}

static int firmer_first(const void *a, const void *b) {
    const gr_piece_touch *left = a;
    const gr_piece_touch *right = b;
    return left->weight != right->weight ? GR_ORDER(right->weight, left->weight)
                                         : memcmp(left->pieces, right->pieces, sizeof left->pieces);
}

static void list_touches(gr_upperworks *works) {
    const int32_t steps[] = {
        0, 1, -1, works->voxels.row, -works->voxels.row, works->voxels.layer, -works->voxels.layer};
    float *weights = gr_new(works->arena, float, works->pieces.count);
    int32_t *tops = gr_new(works->arena, int32_t, works->pieces.count); // cells within a layer
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        uint32_t first = works->touches.count;
        for (size_t k = 0; k < works->facts[i].cells.count * GR_COUNT(steps); k++) {
            int32_t step = steps[k % GR_COUNT(steps)];
            int32_t cell = works->facts[i].cells.items[k / GR_COUNT(steps)];
            uint32_t at = works->first_tenants[cell + step];
            for (; at && works->tenants.items[at - 1].piece > i; at = works->tenants.items[at - 1].next) {
                uint32_t other = works->tenants.items[at - 1].piece;
                if (weights[other] == 0.0f) {
                    gr_push(works->arena, &works->touches, (gr_piece_touch){.pieces = {i, other}});
                }
                tops[other] = GR_MAX(tops[other], cell % works->voxels.layer);
                weights[other] += step == 0 ? SHARED_CELL : 1.0f;
            }
        }
        for (uint32_t k = first; k < works->touches.count; k++) {
            uint32_t other = works->touches.items[k].pieces[1];
            works->touches.items[k].weight =
                weights[other] * (works->facts[i].node == works->facts[other].node ? SAME_NODE : 1.0f);
            works->touches.items[k].top = gr_voxel_center(&works->voxels, tops[other]).y;
            weights[other] = 0.0f;
            tops[other] = 0;
        }
    }
    if (works->touches.count > 0) {
        qsort(works->touches.items, works->touches.count, sizeof(gr_piece_touch), firmer_first);
    }
}

// A dome may be a whole ball, whose lower half shows between the tracks or through an open hull.
static void find_waterlines(gr_upperworks *works) {
    bool *others = gr_new(works->arena, bool, works->pieces.count);
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        others[i] = works->facts[i].surface != works->facts[works->hull].surface;
    }
    const float *deck = gr_map_heights(works, others);
    gr_vec3 ways[DECK_PROBES];
    for (int k = 0; k < DECK_PROBES; k++) {
        ways[k] = gr_v3(gr_cos(2.0f * GR_PI * (float)k / DECK_PROBES), 0.0f,
                        gr_sin(2.0f * GR_PI * (float)k / DECK_PROBES));
    }
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        gr_piece_facts *facts = &works->facts[i];
        gr_aabb box = works->view.boxes[i];
        facts->waterline = facts->foot;
        float around[DECK_PROBES];
        for (int k = 0; k < DECK_PROBES; k++) {
            gr_vec3 offset = gr_mul(ways[k], gr_scale(gr_aabb_size(box), 0.55f));
            around[k] = gr_height_at(works, deck, gr_add(gr_aabb_center(box), offset));
        }
        gr_median(around, DECK_PROBES); // which sorts them
        float level = around[DECK_PROBES / 4];
        if (others[i] && level > facts->foot + SUNK * works->cell && level < box.max.y - SUNK * works->cell) {
            facts->waterline = level;
        }
    }
}

void gr_find_touches(gr_upperworks *works) {
    make_grid(works);
    fill_cells(works);
    look_from_outside(works);
    choose_hull(works);
    gr_find_tops(works);
    find_waterlines(works);
    list_touches(works);
}

// What is small, and touches nothing else that stays, would be left in the air.
static void take_in_hangers_on(const gr_upperworks *works, bool *turns) {
    uint32_t count = works->pieces.count;
    uint32_t *sets = gr_make_sets(works->arena, count);
    for (const gr_piece_touch *t = works->touches.items; t && t < works->touches.items + works->touches.count;
         t++) {
        if (!turns[t->pieces[0]] && !turns[t->pieces[1]]) {
            gr_join_sets(sets, t->pieces[0], t->pieces[1]);
        }
    }
    bool *hangs = gr_new(works->arena, bool, count);
    for (const gr_piece_touch *t = works->touches.items; t && t < works->touches.items + works->touches.count;
         t++) {
        hangs[gr_set_of(sets, t->pieces[0])] |= turns[t->pieces[1]];
        hangs[gr_set_of(sets, t->pieces[1])] |= turns[t->pieces[0]];
    }
    uint32_t *sizes = gr_new(works->arena, uint32_t, count);
    uint32_t turning = 0;
    for (uint32_t i = 0; i < count; i++) {
        *(turns[i] ? &turning : &sizes[gr_set_of(sets, i)]) += works->facts[i].cells.count;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t set = gr_set_of(sets, i);
        turns[i] |= hangs[set] && 4 * sizes[set] < turning && set != gr_set_of(sets, works->hull);
    }
}

// A maximum spanning forest (Kruskal) that never joins what turns to what stays.
bool *gr_settle_allegiance(const gr_upperworks *works, gr_allegiance *sides, gr_aabb nearby) {
    uint32_t count = works->pieces.count;
    uint32_t *sets = gr_make_sets(works->arena, count);
    gr_aabb *boxes = gr_copy(works->arena, gr_aabb, works->view.boxes, count);
    for (uint32_t i = 0; i < works->touches.count; i++) {
        uint32_t a = gr_set_of(sets, works->touches.items[i].pieces[0]);
        uint32_t b = gr_set_of(sets, works->touches.items[i].pieces[1]);
        if (sides[a] == GR_UNDECIDED || sides[b] == GR_UNDECIDED) {
            sides[a] = sides[b] = GR_MAX(sides[a], sides[b]);
            boxes[a] = boxes[b] = gr_aabb_union(boxes[a], boxes[b]);
            gr_join_sets(sets, a, b);
        }
    }
    bool *turns = gr_new(works->arena, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t set = gr_set_of(sets, i);
        gr_vec3 middle = gr_aabb_center(boxes[set]);
        turns[i] = sides[set] == GR_UNDECIDED ? gr_aabb_contains(nearby, gr_aabb_between(middle, middle))
                                              : sides[set] == GR_TURNS;
    }
    take_in_hangers_on(works, turns);
    return turns;
}

// Whether a flagged piece is in the cell, or in one that shares a face with it.
static bool is_beside(const gr_upperworks *works, int32_t cell, const bool *flags) {
    const int32_t steps[] = {
        0, 1, -1, works->voxels.row, -works->voxels.row, works->voxels.layer, -works->voxels.layer};
    for (size_t i = 0; i < GR_COUNT(steps); i++) {
        if (gr_cell_has(works, cell + steps[i], flags, true)) {
            return true;
        }
    }
    return false;
}

// Many bearings are tried, so a piece's border is kept once it is found.
static gr_voxel_list border_of(const gr_upperworks *works, uint32_t piece, bool *all) {
    gr_piece_facts *facts = &works->facts[piece];
    all[piece] = false;
    for (uint32_t k = 0; !facts->has_border && k < facts->cells.count; k++) {
        if (is_beside(works, facts->cells.items[k], all)) {
            gr_push(works->arena, &facts->border, facts->cells.items[k]);
        }
    }
    all[piece] = facts->has_border = true;
    return facts->border;
}

gr_bearing gr_find_bearing(const gr_upperworks *works, const bool *turns, const bool *among) {
    bool *others = gr_new(works->arena, bool, works->pieces.count);
    bool *all = gr_new(works->arena, bool, works->pieces.count);
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        others[i] = !turns[i] && (!among || among[i]);
        all[i] = true;
    }
    gr_bearing bearing = {0};
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        gr_voxel_list border = turns[i] ? border_of(works, i, all) : (gr_voxel_list){0};
        for (uint32_t k = 0; k < border.count; k++) {
            if (is_beside(works, border.items[k], others)) {
                gr_push(works->arena, &bearing, gr_voxel_center(&works->voxels, border.items[k]));
            }
        }
    }
    return bearing;
}

bool gr_has_twin_across(const gr_upperworks *works, uint32_t piece) {
    gr_aabb own = works->view.boxes[piece];
    gr_aabb image =
        gr_aabb_between(gr_v3(-own.max.x, own.min.y, own.min.z), gr_v3(-own.min.x, own.max.y, own.max.z));
    for (uint32_t i = 0; gr_max(own.min.x, -own.max.x) > 2.0f * works->cell && i < works->pieces.count; i++) {
        gr_aabb box = works->view.boxes[i];
        if (gr_distance(box.min, image.min) + gr_distance(box.max, image.max) < 4.0f * works->cell) {
            return true;
        }
    }
    return false;
}
