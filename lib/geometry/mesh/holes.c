// Joins a polygon's holes to its outline by bridges, each walked once in either direction, after Eberly,
// "Triangulation by Ear Clipping" (2002). Holes go from right to left. From a hole's rightmost corner a ray
// runs right to the nearest edge. The bridge ends at an end of that edge, or at a corner that hides that end.
//
// Edges are listed by horizontal bands, so that a ray and its triangle look at few of them.
#include "geometry/mesh/mesh.h"

#include <stdlib.h>

// A corner, and the edge that leaves it.
typedef struct corner {
    double x, y;
    uint32_t point, previous, next;
} corner;

typedef GR_ARRAY(uint32_t) band;

typedef struct bridger {
    gr_arena *arena;
    corner *corners;
    uint32_t count;
    band *bands; // of the edges joined so far. One that a bridge has replaced may still be listed
    uint32_t band_count;
    double bottom, height;
} bridger;

static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static uint32_t band_at(const bridger *self, double y) {
    double place = (y - self->bottom) / self->height * self->band_count;
    return place > 0.0 ? (uint32_t)GR_MIN(place, self->band_count - 1.0) : 0;
}

static void list_edge(bridger *self, uint32_t from) {
    uint32_t a = band_at(self, self->corners[from].y);
    uint32_t b = band_at(self, self->corners[self->corners[from].next].y);
    for (uint32_t i = GR_MIN(a, b); i <= GR_MAX(a, b); i++) {
        gr_push(self->arena, &self->bands[i], from);
    }
}

static void list_ring(bridger *self, uint32_t first) {
    uint32_t at = first;
    do {
        list_edge(self, at);
        at = self->corners[at].next;
    } while (at != first);
}

// Whether the polygon lies, at this corner, in the direction of `other`. Of corners that coincide, one does.
static bool opens_toward(const bridger *self, const corner *at, const corner *other) {
    const corner *before = &self->corners[at->previous];
    const corner *after = &self->corners[at->next];
    bool left_of_in = turn(before, at, other) >= 0.0;
    bool left_of_out = turn(at, after, other) >= 0.0;
    return turn(before, at, after) > 0.0 ? left_of_in && left_of_out : left_of_in || left_of_out;
}

// The right end of the nearest edge that faces the ray, and where the ray meets it. Corner 0 if there is
// none.
static uint32_t cast_ray(const bridger *self, const corner *from, corner *hit) {
    const band *crossed = &self->bands[band_at(self, from->y)];
    uint32_t end = 0;
    *hit = (corner){.x = HUGE_VAL, .y = from->y};
    for (uint32_t i = 0; i < crossed->count; i++) {
        const corner *a = &self->corners[crossed->items[i]];
        const corner *b = &self->corners[a->next];
        if (a->y <= from->y && from->y <= b->y && a->y < b->y) {
            double x = from->y == b->y ? b->x : a->x + (from->y - a->y) / (b->y - a->y) * (b->x - a->x);
            bool takes_first = from->y == a->y || (from->y != b->y && a->x > b->x);
            end = x >= from->x && x < hit->x ? (takes_first ? crossed->items[i] : a->next) : end;
            hit->x = x >= from->x ? GR_MIN(x, hit->x) : hit->x;
        }
    }
    return end;
}

// Of the corners in the triangle of the ray and that end, the one at the least angle to the ray is in sight.
static uint32_t find_bridge(const bridger *self, const corner *from) {
    corner hit;
    uint32_t best = cast_ray(self, from, &hit);
    const corner end = self->corners[best];
    double side = end.y < from->y ? -1.0 : 1.0;
    double best_slope = HUGE_VAL;
    for (uint32_t b = band_at(self, GR_MIN(from->y, end.y)); b <= band_at(self, GR_MAX(from->y, end.y));
         b++) {
        for (uint32_t i = 0; i < self->bands[b].count; i++) {
            const corner *p = &self->corners[self->bands[b].items[i]];
            if (p->x < from->x || p->x > GR_MAX(end.x, hit.x) || side * (p->y - from->y) < 0.0 ||
                side * turn(&hit, &end, p) < 0.0 || side * turn(&end, from, p) < 0.0 ||
                !opens_toward(self, p, from)) {
                continue;
            }
            double slope = p->y == from->y ? 0.0 : fabs(p->y - from->y) / (p->x - from->x);
            if (slope < best_slope ||
                (slope == best_slope &&
                 fabs(p->x - from->x) + fabs(p->y - from->y) <
                     fabs(self->corners[best].x - from->x) + fabs(self->corners[best].y - from->y))) {
                best_slope = slope;
                best = self->bands[b].items[i];
            }
        }
    }
    return best;
}

// outer -> inner -> round the hole -> inner's copy -> outer's copy -> on round the polygon
static void add_bridge(bridger *self, uint32_t inner) {
    corner *corners = self->corners;
    uint32_t outer = find_bridge(self, &corners[inner]);
    list_ring(self, inner);
    uint32_t inner_copy = self->count++;
    uint32_t outer_copy = self->count++;
    corners[inner_copy] = corners[inner];
    corners[outer_copy] = corners[outer];
    const uint32_t links[][2] = {{corners[inner].previous, inner_copy},
                                 {inner_copy, outer_copy},
                                 {outer_copy, corners[outer].next},
                                 {outer, inner}};
    for (size_t i = 0; i < GR_COUNT(links); i++) {
        corners[links[i][0]].next = links[i][1];
        corners[links[i][1]].previous = links[i][0];
        list_edge(self, links[i][0]);
    }
}

// Links a run of corners into a ring, clockwise if it is a hole. Returns its rightmost.
static corner link_ring(corner *corners, uint32_t first, uint32_t size, bool is_hole) {
    double area = 0.0;
    uint32_t rightmost = first;
    for (uint32_t i = first + 1; i < first + size; i++) {
        area += turn(&corners[first], &corners[i - 1], &corners[i]);
        rightmost = corners[i].x > corners[rightmost].x ? i : rightmost;
    }
    uint32_t step = is_hole && area > 0.0 ? size - 1 : 1;
    for (uint32_t i = 0; i < size; i++) {
        corners[first + i].next = first + (i + step) % size;
        corners[first + i].previous = first + (i + size - step) % size;
    }
    return corners[rightmost];
}

static int from_the_right(const void *first, const void *second) {
    const corner *a = first;
    const corner *b = second;
    return a->x > b->x   ? -1
           : a->x < b->x ? 1
           : a->y < b->y ? -1
           : a->y > b->y ? 1
                         : (a->point > b->point) - (a->point < b->point);
}

uint32_t *gr_bridge_holes(gr_arena *arena, const gr_vec3 *points, const uint32_t *ring_sizes,
                          uint32_t ring_count) {
    gr_arena *scratch = gr_arena_scratch(arena);
    bridger self = {.arena = scratch, .bottom = HUGE_VAL};
    for (uint32_t ring = 0; ring < ring_count; ring++) {
        self.count += ring_sizes[ring];
    }
    uint32_t total = self.count + 2 * (ring_count - 1);
    uint32_t *order = gr_new(arena, uint32_t, total);
    for (uint32_t i = 0; i < total; i++) {
        order[i] = i;
    }
    gr_polygon_view view = gr_view_polygon(points, order, ring_sizes[0]);
    self.corners = gr_new(scratch, corner, total);
    double top = -HUGE_VAL;
    for (uint32_t i = 0; i < self.count; i++) {
        self.corners[i] = (corner){(double)gr_component(points[i], view.right),
                                   (double)gr_component(points[i], view.up), i, 0, 0};
        self.bottom = GR_MIN(self.bottom, self.corners[i].y);
        top = GR_MAX(top, self.corners[i].y);
    }
    self.height = top - self.bottom;
    self.band_count = (uint32_t)sqrt(total);
    self.bands = gr_new(scratch, band, self.band_count);
    corner *rightmost = gr_new(scratch, corner, ring_count);
    for (uint32_t ring = 0, first = 0; ring < ring_count; first += ring_sizes[ring++]) {
        rightmost[ring] = link_ring(self.corners, first, ring_sizes[ring], ring > 0);
    }
    qsort(rightmost + 1, ring_count - 1, sizeof *rightmost, from_the_right);
    list_ring(&self, 0);
    for (uint32_t ring = 1; ring < ring_count; ring++) {
        add_bridge(&self, rightmost[ring].point);
    }
    for (uint32_t i = 0, at = 0; i < total; i++, at = self.corners[at].next) {
        order[i] = self.corners[at].point;
    }
    gr_arena_destroy(scratch);
    return order;
}
