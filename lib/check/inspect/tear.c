// Where what turns was cut out of the surface that stays, the two edges must keep together.
#include "check/inspect/sweep.h"

#include "base/sets.h"

#include <stdlib.h>

// Of the radius of a seam. A hexagonal turret's opens by 0.13.
static const float WIDEST_TEAR = 0.2f;

// Of the width of what turns.
static const float SHORTEST_TEAR = 0.5f;

enum { SEAM_PROBES = 64 };

typedef struct shared_edge {
    uint64_t places;
    uint32_t from, to; // points of the figure
    uint8_t side;
} shared_edge;

typedef GR_ARRAY(shared_edge) edge_list;

static int compare_edges(const void *a, const void *b) {
    const shared_edge *left = a;
    const shared_edge *right = b;
    return left->places != right->places ? GR_ORDER(left->places, right->places)
                                         : GR_ORDER(left->side, right->side);
}

// The edges that just one turning triangle and one staying triangle have.
static edge_list find_seam(const gr_sweep *self, const uint32_t *places) {
    const gr_joined_surface *surface = &self->figure->surface;
    uint8_t *sides = gr_new(self->scratch, uint8_t, surface->positions.count);
    for (uint32_t i = 0; i < surface->indices.count; i++) {
        sides[places[surface->indices.items[i]]] |= gr_swept_side(self, i / 3);
    }
    edge_list edges = {0};
    for (uint32_t i = 0; i < surface->indices.count; i++) {
        uint32_t from = surface->indices.items[i];
        uint32_t to = surface->indices.items[i % 3 == 2 ? i - 2 : i + 1];
        if ((sides[places[from]] & sides[places[to]]) == (GR_STAYS | GR_TURNS)) {
            uint64_t key =
                (uint64_t)GR_MIN(places[from], places[to]) << 32 | GR_MAX(places[from], places[to]);
            gr_push(self->scratch, &edges, (shared_edge){key, from, to, gr_swept_side(self, i / 3)});
        }
    }
    if (edges.count > 0) {
        qsort(edges.items, edges.count, sizeof *edges.items, compare_edges);
    }
    edge_list seam = {0};
    for (uint32_t first = 0, end = 0; first < edges.count; first = end) {
        while (end < edges.count && edges.items[end].places == edges.items[first].places) {
            end++;
        }
        if (end - first == 2 && edges.items[first].side != edges.items[first + 1].side) {
            gr_push(self->scratch, &seam, edges.items[first]);
        }
    }
    return seam;
}

static float distance_to_seam(const gr_sweep *self, edge_list seam, gr_vec3 point) {
    const gr_vec3 *points = self->figure->surface.positions.items;
    float least = FLT_MAX;
    for (const shared_edge *edge = seam.items; edge < seam.items + seam.count; edge++) {
        gr_vec3 run = gr_sub(points[edge->to], points[edge->from]);
        gr_vec3 offset = gr_sub(point, points[edge->from]);
        float t = gr_clamp(gr_dot(offset, run) / gr_max(gr_length_squared(run), FLT_MIN), 0.0f, 1.0f);
        least = gr_min(least, gr_length_squared(gr_add_scaled(offset, run, -t)));
    }
    return sqrtf(least);
}

void gr_find_tear(const gr_sweep *self, const uint32_t *places) {
    edge_list seam = find_seam(self, places);
    gr_aabb box = gr_aabb_empty();
    float widest = 0.0f;
    gr_vec3 where = self->pivot;
    for (uint32_t i = 0; i < seam.count; i += seam.count / SEAM_PROBES + 1) {
        gr_vec3 point = self->figure->surface.positions.items[seam.items[i].from];
        box = gr_aabb_add(box, point);
        for (int pose = 0; pose < GR_SWEEP_POSES; pose++) {
            gr_quat turn = gr_quat_from_axis_angle(self->axis, self->angles[pose]);
            float gap = distance_to_seam(self, seam, gr_swept(turn, self->pivot, point));
            where = gap > widest ? point : where;
            widest = gr_max(widest, gap);
        }
    }
    float length = 0.0f;
    for (const shared_edge *edge = seam.items; edge && edge < seam.items + seam.count; edge++) {
        length += gr_distance(self->figure->surface.positions.items[edge->from],
                              self->figure->surface.positions.items[edge->to]);
    }
    if (length > SHORTEST_TEAR * self->width && widest > self->voxels.framing.pixel &&
        widest > WIDEST_TEAR * 0.5f * gr_largest(gr_aabb_size(box))) {
        gr_note_sweep(self, where, widest, "its surface tears from the rest",
                      "model it as a closed piece of its own, or pick all of it for the joint");
    }
}
