// Quick proofs that a body in flight is clear of a surface, which spare it the search for contacts.
#include "collision/queries/queries.h"
#include "collision/queries/slides.h"

// Lengths are squared.
typedef struct clearance_search {
    const gr_mesh_node *nodes;
    gr_vec3x4 origin, cell; // from the point, a coordinate q lies at origin + q * cell
    float least_useful, nearest;
} clearance_search;

static void search_node(clearance_search *s, const gr_mesh_node *node) {
    gr_fetch_children(node, s->nodes, s->nodes, 0);
    gr_vec3x4 low = {gr_widen4(node->low[0]), gr_widen4(node->low[1]), gr_widen4(node->low[2])};
    gr_vec3x4 high = {gr_widen4(node->high[0]), gr_widen4(node->high[1]), gr_widen4(node->high[2])};
    low = gr_add_x4(s->origin, gr_mul_x4(low, s->cell));
    high = gr_add_x4(s->origin, gr_mul_x4(high, s->cell));
    gr_vec3x4 way = gr_min_x4(gr_max_x4(gr_splat_vector(gr_splat(0.0f)), low), high);
    gr_vec3x4 size = gr_sub_x4(high, low);
    gr_int4 children = (gr_int4)gr_load4(node->children);
    gr_float4 squares = gr_pick4(children != 0, gr_dot_x4(way, way), gr_splat4(INFINITY));
    // Little is gained by opening a box that is small for its distance.
    gr_int4 closed = ((children & 15) != 0) | (gr_dot_x4(size, size) < 4.0f * (squares - s->least_useful));
    s->nearest = gr_min(s->nearest, -gr_top4(gr_pick4(closed, -squares, gr_splat4(-INFINITY)))[0]);
    while (s->nearest > s->least_useful && gr_mask_bits(squares < s->nearest) != 0) {
        int lane = gr_largest_lane(-squares);
        squares[lane] = INFINITY;
        search_node(s, &s->nodes[gr_mesh_child_index(node->children[lane])]);
    }
}

float gr_mesh_clearance(const gr_mesh_tree *tree, gr_vec3 point, float least, float most) {
    gr_vec3 origin = gr_sub(tree->bounds.min, point);
    clearance_search s = {tree->nodes, gr_splat_vector(origin), gr_splat_vector(tree->cell), least * least,
                          most * most};
    search_node(&s, tree->nodes);
    float rounding = 1e-6f * (gr_largest(gr_abs(origin)) + gr_largest(gr_abs(point)) + most);
    return s.nearest > s.least_useful ? sqrtf(s.nearest) - rounding : 0.0f;
}

typedef struct hover {
    const gr_shape *surface, *shape;
    gr_transform at;
    gr_solid solid;
    gr_rounded_box box; // around it
    gr_probe probe;
    float least_useful, nearest;
} hover;

// A triangle is no nearer than its plane, nor than its bounds are to the solid's box.
static void hover_over_triangles(void *context, const gr_triangles *triangles) {
    hover *h = context;
    gr_vec3x4 corners[3];
    gr_localize_triangles(&h->box.frame, triangles, corners);
    gr_plane4 planes = gr_triangle_planes(triangles);
    gr_float4 gaps = gr_max4(gr_sqrt4(gr_squares_beyond(corners, h->box.half)) - h->box.radius,
                             gr_solid_starts(&h->solid, &planes.normal) - planes.offset);
    h->nearest = gr_min(h->nearest, -gr_top4(-gaps)[0]);
    h->probe.max_fraction = h->nearest > h->least_useful ? 0.0f : -1.0f;
}

static void hover_child(void *context, uint32_t child, const gr_subtrees *near) {
    hover *h = context;
    if (h->nearest > h->least_useful) {
        gr_aabb bounds;
        gr_solid_place_child(&h->solid, h->shape, child, &h->at);
        gr_solid_bounds(&h->solid, &h->box, &bounds);
        h->probe = gr_probe_of(bounds, h->nearest);
        h->probe.start = near;
        gr_visit_triangles(h->surface, &h->probe, hover_over_triangles, h);
    }
}

float gr_shape_clearance(const gr_shape *surface, const gr_shape *shape, gr_transform at, float least,
                         float most) {
    hover h;
    h.surface = surface;
    h.shape = shape;
    h.at = at;
    h.least_useful = least;
    h.nearest = most;
    gr_visit_near_children(shape, at, surface, most, hover_child, &h);
    float rounding = 2e-6f * (gr_largest(gr_abs(at.position)) + most);
    return h.nearest > least ? h.nearest - rounding : 0.0f;
}

typedef struct flight {
    gr_solid first, last;
    gr_slider slider; // holds the solid however it turns
    gr_probe probe;
    float margin;
    bool one_sided;
} flight;

static void pass_triangles(void *context, const gr_triangles *triangles) {
    flight *f = context;
    gr_plane4 planes = gr_triangle_planes(triangles);
    gr_float4 gaps =
        gr_min4(gr_solid_starts(&f->first, &planes.normal), gr_solid_starts(&f->last, &planes.normal));
    uint32_t near = gr_triangle_lanes(triangles) & ~gr_mask_bits(gaps - planes.offset > f->margin);
    gr_triangle_touches touches;
    if (near && (f->one_sided || near & gr_slide_at_triangles(&f->slider, triangles, 1.0f, &touches))) {
        f->probe.max_fraction = -1.0f;
    }
}

bool gr_passes_clear(const gr_shape *convex, const gr_path *path, float reach, float margin,
                     const gr_shape *surface) {
    flight f;
    gr_rounded_box box;
    gr_aabb bounds[2];
    gr_solid_place(&f.last, convex, gr_path_at(path, 1.0f));
    gr_solid_place(&f.first, convex, gr_path_at(path, 0.0f));
    gr_solid_bounds(&f.last, &box, &bounds[1]);
    gr_vec3 end = box.frame.origin;
    gr_solid_bounds(&f.first, &box, &bounds[0]);
    // A point's arc bulges from its chord.
    float cosine = gr_quat_dot(path->start_rotation, path->end_rotation);
    float turn = 2.0f * sqrtf(gr_max(1.0f - cosine * cosine, 0.0f) + 4.0f * FLT_EPSILON);
    f.margin = margin + 0.15f * turn * turn * reach;
    box.radius += f.margin + turn * gr_length(box.half);
    f.slider = gr_slider_of(&box, gr_sub(end, box.frame.origin));
    f.probe = gr_probe_of(gr_aabb_union(bounds[0], bounds[1]), f.margin);
    f.one_sided = surface->type == GR_SHAPE_HEIGHTFIELD;
    gr_visit_triangles(surface, &f.probe, pass_triangles, &f);
    return f.probe.max_fraction >= 0.0f;
}
