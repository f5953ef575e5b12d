// Ear clipping (Meisters, 1975): a convex corner whose triangle holds no other corner can be cut off, and
// every simple polygon has one. Three things keep a large one near linear time:
//
// - A cut changes only whether its two neighbours are ears, so only they are queued to be tried again.
// - Only reflex corners can be in the way. They are kept in a tree of boxes, and leave it as they turn
// convex.
// - The neighbours of a cut wait for the next round, so that triangles stay short and meet few boxes.
#include "geometry/mesh/mesh.h"

#include "base/dvec3.h"

#include <assert.h>
#include <stdlib.h>

// Most faces have no more corners than a leaf of the tree holds, and need no allocation.
enum { LEAF_SIZE = 16 };

// Up to this many corners, a convex polygon becomes a fan.
enum { LARGEST_FAN = 64 };

// Rounding, or corners that coincide, can hide an ear from the queue. All are then tried again, this many
// times.
enum { RESTARTS = 16 };

typedef struct corner {
    double x, y;
    uint32_t previous, next;
    uint32_t leaf; // of the tree, while it is reflex; else 0
    bool queued, waits;
} corner;

typedef struct box {
    double min_x, min_y, max_x, max_y;
} box;

typedef struct outline {
    corner *corners;
    uint32_t count;
    uint64_t *reflex; // a place on the Z-order curve above a corner's number, sorted
    uint32_t reflex_count;
    box *boxes; // box 1 is the root, box i has 2i and 2i + 1 beneath it, and the leaves start at `first_leaf`
    uint32_t first_leaf;
    uint32_t *queue; // a ring
    uint32_t head, queued;
} outline;

static const box empty_box = {HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

// Positive if a, b, c turn counter-clockwise.
static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool is_convex(const outline *polygon, const corner *at) {
    return turn(&polygon->corners[at->previous], at, &polygon->corners[at->next]) > 0.0;
}

static bool coincide(const corner *a, const corner *b) { return a->x == b->x && a->y == b->y; }

static box join(box a, box b) {
    return (box){GR_MIN(a.min_x, b.min_x), GR_MIN(a.min_y, b.min_y), GR_MAX(a.max_x, b.max_x),
                 GR_MAX(a.max_y, b.max_y)};
}

static box box_of(const corner *at) { return (box){at->x, at->y, at->x, at->y}; }

gr_polygon_view gr_view_polygon(const gr_vec3 *positions, const uint32_t *corners, uint32_t count) {
    gr_dvec3 origin = gr_widen(positions[corners[0]]);
    gr_dvec3 normal = {0};
    for (uint32_t i = 1; i + 1 < count; i++) {
        normal = gr_dadd(normal, gr_dcross(gr_dsub(gr_widen(positions[corners[i]]), origin),
                                           gr_dsub(gr_widen(positions[corners[i + 1]]), origin)));
    }
    const double along[3] = {normal.x, normal.y, normal.z};
    int axis = fabs(along[1]) > fabs(along[0]);
    axis = fabs(along[2]) > fabs(along[axis]) ? 2 : axis;
    int right = (axis + (along[axis] < 0.0 ? 2 : 1)) % 3;
    return (gr_polygon_view){right, 3 - axis - right};
}

// Spreads the 16 bits of a share of a span over the even bits of 32.
static uint64_t spread_bits(double offset, double span) {
    double share = offset / span;
    uint64_t bits = share > 0.0 && share <= 1.0 ? (uint64_t)(share * 65535.0) : 0;
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

// The leaf's corners, whether or not they are still reflex, run from the result to `end` of the sorted list.
static uint32_t leaf_range(const outline *polygon, uint32_t leaf, uint32_t *end) {
    uint32_t first = (leaf - polygon->first_leaf) * LEAF_SIZE;
    *end = GR_MIN(first + LEAF_SIZE, polygon->reflex_count);
    return first;
}

static void fit_box(outline *polygon, uint32_t node) {
    bool is_leaf = node >= polygon->first_leaf;
    box fitted = is_leaf ? empty_box : join(polygon->boxes[2 * node], polygon->boxes[2 * node + 1]);
    for (uint32_t end = 0, i = is_leaf ? leaf_range(polygon, node, &end) : 0; i < end; i++) {
        const corner *at = &polygon->corners[(uint32_t)polygon->reflex[i]];
        fitted = at->leaf ? join(fitted, box_of(at)) : fitted;
    }
    polygon->boxes[node] = fitted;
}

static void build_tree(outline *polygon) {
    box all = empty_box;
    for (uint32_t i = 0; i < polygon->count; i++) {
        all = join(all, box_of(&polygon->corners[i]));
    }
    for (uint32_t i = 0; i < polygon->count; i++) {
        const corner *at = &polygon->corners[i];
        if (!is_convex(polygon, at)) {
            uint64_t place = spread_bits(at->x - all.min_x, all.max_x - all.min_x) |
                             spread_bits(at->y - all.min_y, all.max_y - all.min_y) << 1;
            polygon->reflex[polygon->reflex_count++] = place << 32 | i;
        }
    }
    for (polygon->first_leaf = 1; polygon->first_leaf * LEAF_SIZE < polygon->reflex_count;) {
        polygon->first_leaf *= 2;
    }
    if (polygon->first_leaf > 1) {
        qsort(polygon->reflex, polygon->reflex_count, sizeof *polygon->reflex, compare_keys);
    }
    for (uint32_t i = 0; i < polygon->reflex_count; i++) {
        polygon->corners[(uint32_t)polygon->reflex[i]].leaf = polygon->first_leaf + i / LEAF_SIZE;
    }
    for (uint32_t node = 2 * polygon->first_leaf - 1; node; node--) {
        fit_box(polygon, node);
    }
}

static void leave_tree(outline *polygon, corner *at) {
    uint32_t node = at->leaf;
    for (at->leaf = 0; node; node /= 2) {
        fit_box(polygon, node);
    }
}

// Whether all of the box lies to the right of the line from a to b.
static bool is_beyond(const box *bounds, const corner *a, const corner *b) {
    corner nearest = {.x = b->y > a->y ? bounds->min_x : bounds->max_x,
                      .y = b->x > a->x ? bounds->max_y : bounds->min_y};
    return turn(a, b, &nearest) < 0.0;
}

typedef struct ear {
    const corner *a, *b, *c;
    box bounds;
} ear;

static bool is_blocked(const outline *polygon, const ear *tried, uint32_t node) {
    const box *bounds = &polygon->boxes[node];
    const corner *a = tried->a;
    const corner *b = tried->b;
    const corner *c = tried->c;
    if (bounds->min_x > tried->bounds.max_x || bounds->max_x < tried->bounds.min_x ||
        bounds->min_y > tried->bounds.max_y || bounds->max_y < tried->bounds.min_y ||
        is_beyond(bounds, a, b) || is_beyond(bounds, b, c) || is_beyond(bounds, c, a)) {
        return false;
    }
    if (node < polygon->first_leaf) {
        return is_blocked(polygon, tried, 2 * node) || is_blocked(polygon, tried, 2 * node + 1);
    }
    for (uint32_t end, i = leaf_range(polygon, node, &end); i < end; i++) {
        const corner *p = &polygon->corners[(uint32_t)polygon->reflex[i]];
        if (p->leaf && turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0 && turn(c, a, p) >= 0.0 &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c)) {
            return true;
        }
    }
    return false;
}

static bool is_ear(const outline *polygon, const corner *b) {
    const corner *a = &polygon->corners[b->previous];
    const corner *c = &polygon->corners[b->next];
    if (!is_convex(polygon, b)) {
        return coincide(a, b) || coincide(b, c) || coincide(a, c);
    }
    return !is_blocked(polygon, &(ear){a, b, c, join(box_of(a), join(box_of(b), box_of(c)))}, 1);
}

static void enqueue(outline *polygon, uint32_t index) {
    if (!polygon->corners[index].queued) {
        assert(polygon->queued < polygon->count);
        polygon->corners[index].queued = true;
        polygon->queue[(polygon->head + polygon->queued++) % polygon->count] = index;
    }
}

// The next ear in the queue, or GR_NONE if it runs out.
static int32_t next_ear(outline *polygon) {
    while (polygon->queued) {
        uint32_t index = polygon->queue[polygon->head];
        corner *at = &polygon->corners[index];
        polygon->head = (polygon->head + 1) % polygon->count;
        polygon->queued--;
        at->queued = false;
        if (at->waits) {
            at->waits = false;
            enqueue(polygon, index);
        } else if (is_ear(polygon, at)) {
            return (int32_t)index;
        }
    }
    return GR_NONE;
}

static void cut(outline *polygon, corner *at) {
    polygon->corners[at->previous].next = at->next;
    polygon->corners[at->next].previous = at->previous;
    leave_tree(polygon, at);
    const uint32_t neighbours[] = {at->next, at->previous};
    for (size_t i = 0; i < GR_COUNT(neighbours); i++) {
        corner *neighbour = &polygon->corners[neighbours[i]];
        if (is_convex(polygon, neighbour)) {
            leave_tree(polygon, neighbour);
        }
        neighbour->waits = neighbour->queued && polygon->count > LARGEST_FAN;
        enqueue(polygon, neighbours[i]);
    }
}

static void clip_ears(outline *polygon, uint32_t *triangles) {
    uint32_t at = 1;
    uint32_t restarts = 0;
    for (uint32_t left = polygon->count; left >= 3; left--) {
        int32_t found = left > 3 && restarts <= RESTARTS ? next_ear(polygon) : GR_NONE;
        if (found == GR_NONE && left > 3 && restarts++ < RESTARTS) {
            for (uint32_t i = 0, index = at; i < left; i++, index = polygon->corners[index].next) {
                enqueue(polygon, index);
            }
            found = next_ear(polygon);
            // A polygon that crosses itself runs out of ears. What is left of it becomes a fan.
            restarts = found == GR_NONE ? RESTARTS + 1 : restarts;
        }
        at = found == GR_NONE ? at : (uint32_t)found;
        corner *tip = &polygon->corners[at];
        *triangles++ = tip->previous;
        *triangles++ = at;
        *triangles++ = at = tip->next;
        cut(polygon, tip);
    }
}

void gr_triangulate_polygon(gr_arena *arena, const gr_vec3 *positions, const uint32_t *corners,
                            uint32_t count, uint32_t *triangles) {
    if (count == 3) {
        memcpy(triangles, (const uint32_t[]){0, 1, 2}, 3 * sizeof *triangles);
        return;
    }
    struct {
        corner corners[LEAF_SIZE];
        uint64_t reflex[LEAF_SIZE];
        box boxes[2];
        uint32_t queue[LEAF_SIZE];
    } few;
    gr_arena *scratch = count > LEAF_SIZE ? gr_arena_scratch(arena) : NULL;
    outline polygon = {.corners = scratch ? gr_new(scratch, corner, count) : few.corners,
                       .count = count,
                       .reflex = scratch ? gr_new(scratch, uint64_t, count) : few.reflex,
                       .boxes = scratch ? gr_new(scratch, box, 4 * (count / LEAF_SIZE + 1)) : few.boxes,
                       .queue = scratch ? gr_new(scratch, uint32_t, count) : few.queue};
    gr_polygon_view view = gr_view_polygon(positions, corners, count);
    for (uint32_t i = 0; i < count; i++) {
        polygon.corners[i] = (corner){.x = (double)gr_component(positions[corners[i]], view.right),
                                      .y = (double)gr_component(positions[corners[i]], view.up),
                                      .previous = i ? i - 1 : count - 1,
                                      .next = i + 1 < count ? i + 1 : 0};
    }
    build_tree(&polygon);
    clip_ears(&polygon, triangles);
    gr_arena_destroy(scratch);
}
