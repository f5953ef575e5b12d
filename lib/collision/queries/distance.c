// Distances: GJK between each child of one shape and each nearby piece of the other.
#include "asset/shapes.h"
#include "collision/queries/queries.h"
#include "collision/shapes/pieces.h"

typedef struct search {
    const gr_shape *target;
    gr_solid solid;
    gr_probe probe;
    bool found;
    gr_shape_gap nearest;
} search;

static void measure(search *s, const gr_solid *piece, int32_t child, int32_t triangle) {
    gr_core_gap gap = gr_gjk(&s->solid, piece);
    float distance = gr_max(gap.distance - s->solid.radius - piece->radius, 0.0f);
    if (s->found ? distance >= s->nearest.distance : distance > s->nearest.distance) {
        return;
    }
    gr_vec3 on_b = gr_add_scaled(gap.point_b, gap.normal, -gr_min(piece->radius, gap.distance));
    s->nearest = (gr_shape_gap){distance, gr_add_scaled(on_b, gap.normal, -distance), on_b, gap.normal, child,
                                triangle};
    s->found = true;
    if (distance == 0.0f) {
        s->probe.max_fraction = -1.0f;
    }
}

static void measure_triangles(void *context, const gr_triangles *triangles) {
    for (int lane = 0; lane < (int)triangles->count; lane++) {
        gr_solid triangle;
        gr_solid_in_lane(&triangle, triangles, lane);
        measure(context, &triangle, GR_NONE, (int32_t)triangles->indices[lane]);
    }
}

static void measure_child(void *context, uint32_t child) {
    search *s = context;
    gr_solid piece;
    gr_solid_place_child(&piece, s->target, child, NULL);
    measure(s, &piece, gr_child_name(s->target, child), GR_NONE);
}

bool gr_shape_distance(const gr_shape *a, const gr_transform *at_a, const gr_shape *b,
                       const gr_transform *at_b, float max_distance, gr_shape_gap *gap) {
    search s;
    s.target = b;
    s.found = false;
    s.nearest.distance = max_distance;
    gr_transform a_in_b = gr_transform_relative(*at_b, *at_a);
    for (uint32_t i = 0; i < gr_child_count(a) && !(s.found && s.nearest.distance == 0.0f); i++) {
        gr_rounded_box box;
        gr_aabb bounds;
        gr_solid_place_child(&s.solid, a, i, &a_in_b);
        gr_solid_bounds(&s.solid, &box, &bounds);
        s.probe = gr_probe_of(bounds, gr_min(s.nearest.distance, 1e3f * GR_MAX_SHAPE_REACH));
        if (gr_shape_is_surface(b)) {
            gr_visit_triangles(b, &s.probe, measure_triangles, &s);
        } else {
            gr_visit_children(b, &s.probe, measure_child, &s);
        }
    }
    if (s.found) {
        *gap = s.nearest;
        gap->point_a = gr_transform_point(*at_b, gap->point_a);
        gap->point_b = gr_transform_point(*at_b, gap->point_b);
        gap->normal = gr_rotate(at_b->rotation, gap->normal);
    }
    return s.found;
}
