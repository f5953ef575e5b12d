// Ear clipping (Meisters, 1975): a convex corner whose triangle holds no other corner can be cut off, and
// every simple polygon has one. Only reflex corners can be in the way, so a convex polygon takes linear time.
#include "geometry/mesh/mesh.h"

#include "base/dvec3.h"

// Most faces are this small, and need no allocation.
enum { FEW_CORNERS = 16 };

typedef struct corner {
    double x, y;
    uint32_t previous, next;
    bool cut;
} corner;

typedef struct outline {
    corner *corners;
    uint32_t *reflex; // the corners that were not convex at the start
    uint32_t reflex_count;
} outline;

// Positive if a, b, c turn counter-clockwise.
static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const outline *polygon, uint32_t index) {
    const corner *at = &polygon->corners[index];
    return turn(&polygon->corners[at->previous], at, &polygon->corners[at->next]);
}

static bool coincide(const corner *a, const corner *b) { return a->x == b->x && a->y == b->y; }

// Views the polygon along the axis nearest its normal, from the side where it runs counter-clockwise.
static void flatten(const gr_vec3 *positions, const uint32_t *indices, uint32_t count, outline *polygon) {
    gr_dvec3 origin = gr_widen(positions[indices[0]]);
    gr_dvec3 normal = {0};
    for (uint32_t i = 1; i + 1 < count; i++) {
        normal = gr_dadd(normal, gr_dcross(gr_dsub(gr_widen(positions[indices[i]]), origin),
                                           gr_dsub(gr_widen(positions[indices[i + 1]]), origin)));
    }
    const double along[3] = {normal.x, normal.y, normal.z};
    int axis = fabs(along[1]) > fabs(along[0]);
    axis = fabs(along[2]) > fabs(along[axis]) ? 2 : axis;
    int right = (axis + (along[axis] < 0.0 ? 2 : 1)) % 3;
    for (uint32_t i = 0; i < count; i++) {
        polygon->corners[i] = (corner){.x = (double)gr_component(positions[indices[i]], right),
                                       .y = (double)gr_component(positions[indices[i]], 3 - axis - right),
                                       .previous = (i + count - 1) % count,
                                       .next = (i + 1) % count};
    }
    for (uint32_t i = 0; i < count; i++) {
        if (turn_at(polygon, i) <= 0.0) {
            polygon->reflex[polygon->reflex_count++] = i;
        }
    }
}

static bool is_ear(const outline *polygon, uint32_t index) {
    const corner *b = &polygon->corners[index];
    const corner *a = &polygon->corners[b->previous];
    const corner *c = &polygon->corners[b->next];
    if (turn(a, b, c) <= 0.0) {
        return coincide(a, b) || coincide(b, c) || coincide(a, c);
    }
    for (uint32_t i = 0; i < polygon->reflex_count; i++) {
        const corner *p = &polygon->corners[polygon->reflex[i]];
        if (!p->cut && turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0 && turn(c, a, p) >= 0.0 &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c)) {
            return false;
        }
    }
    return true;
}

void gr_triangulate_polygon(gr_arena *arena, const gr_vec3 *positions, const uint32_t *corners,
                            uint32_t count, uint32_t *triangles) {
    corner few_corners[FEW_CORNERS];
    uint32_t few_reflex[FEW_CORNERS];
    gr_arena *scratch = count > FEW_CORNERS ? gr_arena_scratch(arena) : NULL;
    outline polygon = {.corners = scratch ? gr_new(scratch, corner, count) : few_corners,
                       .reflex = scratch ? gr_new(scratch, uint32_t, count) : few_reflex};
    flatten(positions, corners, count, &polygon);

    // A polygon that crosses itself runs out of ears. What is left of it becomes a fan.
    bool tangled = false;
    uint32_t at = 1;
    for (uint32_t left = count; left >= 3; left--) {
        for (uint32_t tried = 0; left > 3 && !tangled && !is_ear(&polygon, at); tried++) {
            at = polygon.corners[at].next;
            tangled = tried == left;
        }
        corner *ear = &polygon.corners[at];
        *triangles++ = corners[ear->previous];
        *triangles++ = corners[at];
        *triangles++ = corners[ear->next];
        polygon.corners[ear->previous].next = ear->next;
        polygon.corners[ear->next].previous = ear->previous;
        ear->cut = true;
        at = ear->next;
    }
    gr_arena_destroy(scratch);
}
