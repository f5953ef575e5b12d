// Distances and overlaps: GJK between each child of one shape and each nearby piece of the other.
#include "asset/shapes.h"
#include "collision/queries/queries.h"
#include "collision/shapes/pieces.h"
#include "collision/shapes/solid.h"

typedef struct search {
    gr_solid solid;
    gr_probe probe;
    bool found;
    gr_shape_gap nearest;
} search;

static void measure_piece(void *context, const gr_convex_part *piece) {
    search *s = context;
    gr_core_gap gap = gr_gjk(&s->solid, &piece->solid);
    float distance = gr_max(gap.distance - s->solid.radius - piece->solid.radius, 0.0f);
    if (s->found ? distance >= s->nearest.distance : distance > s->nearest.distance) {
        return;
    }
    gr_vec3 on_b = gr_add_scaled(gap.point_b, gap.normal, -gr_min(piece->solid.radius, gap.distance));
    s->nearest = (gr_shape_gap){distance,     gr_add_scaled(on_b, gap.normal, -distance),
                                on_b,         gap.normal,
                                piece->child, piece->triangle};
    s->found = true;
    if (distance == 0.0f) {
        s->probe.max_fraction = -1.0f;
    }
}

bool gr_shape_distance(const gr_shape *a, const gr_transform *at_a, const gr_shape *b,
                       const gr_transform *at_b, float max_distance, gr_shape_gap *gap) {
    search s;
    s.found = false;
    s.nearest.distance = max_distance;
    gr_transform a_in_b = gr_transform_relative(*at_b, *at_a);
    for (uint32_t i = 0; i < gr_child_count(a) && !(s.found && s.nearest.distance == 0.0f); i++) {
        gr_compound_child child = gr_child_at(a, i);
        gr_transform at = gr_transform_mul(a_in_b, child.transform);
        gr_solid_place(&s.solid, &child.shape, at);
        s.probe = gr_probe_of(gr_shape_aabb(&child.shape, at),
                              gr_min(s.nearest.distance, 1e3f * GR_MAX_SHAPE_REACH));
        gr_visit_pieces(b, &s.probe, measure_piece, &s);
    }
    if (s.found && gap) {
        *gap = s.nearest;
        gap->point_a = gr_transform_point(*at_b, gap->point_a);
        gap->point_b = gr_transform_point(*at_b, gap->point_b);
        gap->normal = gr_rotate(at_b->rotation, gap->normal);
    }
    return s.found;
}

bool gr_shapes_overlap(const gr_shape *a, const gr_transform *at_a, const gr_shape *b,
                       const gr_transform *at_b, gr_shape_gap *gap) {
    return gr_shape_distance(a, at_a, b, at_b, 0.0f, gap);
}
