// Two boxes: all fifteen separating axes, from the nine cosines between their own (Gottschalk, Lin and
// Manocha, 1996). That is quick enough to need no cache.
#include "base/float4.h"
#include "collision/pairs/pairs.h"

// Edges nearer to parallel than this squared sine give no axis of their own.
static const float MIN_SQUARED_SINE = 1e-4f;

// B as A sees it. Lane j of a row is about B's axis j.
typedef struct view {
    gr_float4 cosines[3], spreads[3]; // row i is about A's axis i; the second without their signs
    gr_float4 half_a, half_b, offset;
} view;

static gr_vec3 box_axis(const gr_solid *box, uint32_t axis) {
    const gr_mat3 *axes = &box->frame.axes;
    return axis == 0 ? axes->x : axis == 1 ? axes->y : axes->z;
}

static view view_from(const gr_solid *a, const gr_solid *b) {
    view v = {.half_a = gr_float4_of(a->box.bounds.max),
              .half_b = gr_float4_of(b->box.bounds.max),
              .offset = gr_float4_of(gr_local_point(&a->frame, b->frame.origin))};
    gr_mat3 rows = gr_mat3_transpose(b->frame.axes);
    gr_vec3x4 axes_b = {gr_float4_of(rows.x), gr_float4_of(rows.y), gr_float4_of(rows.z)};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 3; i++) {
        v.cosines[i] = gr_dot4(axes_b, box_axis(a, i));
        v.spreads[i] = gr_abs4(v.cosines[i]);
    }
    return v;
}

static inline gr_parting best_face(gr_axis_kind kind, gr_float4 offsets, gr_float4 reach) {
    gr_float4 gaps = gr_abs4(offsets) - reach + (gr_float4){0.0f, 0.0f, 0.0f, -FLT_MAX};
    int axis = gr_largest_lane(gaps) % 3;
    uint32_t face = 2 * (uint32_t)axis + (offsets[axis] > 0.0f);
    return (gr_parting){.kind = kind, .index_a = face, .index_b = face ^ 1, .separation = gaps[axis]};
}

static gr_parting part_by_faces(const view *v) {
    gr_float4 b_along_a = {0};
    gr_float4 a_along_b = {0};
    gr_float4 offset_b = {0};
#pragma GCC unroll 4
    for (int i = 0; i < 3; i++) {
        gr_float4 reach = v->spreads[i] * v->half_b;
        b_along_a[i] = reach[0] + reach[1] + reach[2];
        a_along_b += v->spreads[i] * v->half_a[i];
        offset_b += v->cosines[i] * v->offset[i];
    }
    gr_parting of_a = best_face(GR_AXIS_FACE_A, v->offset, v->half_a + b_along_a);
    gr_parting of_b = best_face(GR_AXIS_FACE_B, offset_b, v->half_b + a_along_b);
    return of_b.separation > of_a.separation + GR_AXIS_BIAS ? of_b : of_a;
}

// Keeps the kind GR_AXIS_UNKNOWN unless a pair of edges parts the boxes by more than `to_beat`.
static gr_parting part_by_edges(const view *v, float to_beat) {
    gr_parting best = {.separation = to_beat};
    gr_float4 half_next = gr_next_lanes(v->half_b);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t j = (i + 1) % 3;
        uint32_t k = (i + 2) % 3;
        gr_float4 spread_next = gr_next_lanes(v->spreads[i]);
        gr_float4 gaps = gr_abs4(v->cosines[j] * v->offset[k] - v->cosines[k] * v->offset[j]) -
                         (v->spreads[k] * v->half_a[j] + v->spreads[j] * v->half_a[k]) -
                         (gr_next_lanes(spread_next) * half_next + spread_next * gr_next_lanes(half_next));
        gr_float4 squares = v->cosines[j] * v->cosines[j] + v->cosines[k] * v->cosines[k];
        // Signed squares compare as the gaps themselves would, and spare the roots.
        gr_int4 better = gaps * gr_abs4(gaps) > squares * (best.separation * fabsf(best.separation));
        for (uint32_t bits = gr_mask_bits(better & (squares > MIN_SQUARED_SINE)); bits; bits &= bits - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits);
            float gap = gaps[lane] / sqrtf(squares[lane]);
            if (gap > best.separation) {
                best = (gr_parting){.kind = GR_AXIS_EDGES, .index_a = i, .index_b = lane, .separation = gap};
            }
        }
    }
    return best;
}

static void collide_face(const gr_solid *reference, uint32_t face, const gr_solid *incident, float margin,
                         gr_manifold *manifold) {
    gr_polygon outline;
    gr_polygon patch;
    gr_solid_polygon(reference, face, &outline);
    gr_solid_polygon(incident, gr_box_face_toward(incident, gr_neg(outline.plane.normal)), &patch);
    gr_clip_manifold(&patch, 0.0f, &outline, outline.plane.normal, margin, manifold);
}

// Finds the edge along an axis that is farthest in a direction.
static void outermost_edge(const gr_solid *box, uint32_t axis, gr_vec3 direction, gr_vec3 *ends) {
    gr_vec3 local = gr_local_vector(&box->frame, direction);
    uint32_t vertex =
        (uint32_t)((local.x > 0.0f) | (local.y > 0.0f) << 1 | (local.z > 0.0f) << 2) | 1u << axis;
    ends[0] = gr_frame_point(&box->frame, box->box_vertices[vertex]);
    ends[1] = gr_frame_point(&box->frame, box->box_vertices[vertex ^ 1u << axis]);
}

void gr_collide_boxes(const gr_solid *a, const gr_solid *b, float margin, gr_manifold *manifold) {
    manifold->point_count = 0;
    view v = view_from(a, b);
    gr_parting face = part_by_faces(&v);
    if (face.separation > margin) {
        return;
    }
    gr_parting edges = part_by_edges(&v, face.separation + GR_AXIS_BIAS);
    if (edges.kind == GR_AXIS_EDGES && edges.separation > margin) {
        return;
    }

    bool crossed = edges.kind == GR_AXIS_EDGES;
    bool of_a = face.kind == GR_AXIS_FACE_A;
    bool flush = true;
    gr_vec3 normal = {0};
    if (crossed) {
        normal = gr_normalize(gr_cross(box_axis(a, edges.index_a), box_axis(b, edges.index_b)));
        normal = gr_dot(normal, gr_sub(b->frame.origin, a->frame.origin)) < 0.0f ? gr_neg(normal) : normal;
        flush = fabsf(gr_dot(normal, box_axis(of_a ? a : b, face.index_a / 2))) >= GR_COSINE_OF_FLUSH;
    }
    if (flush) {
        collide_face(of_a ? a : b, of_a ? face.index_a : face.index_b, of_a ? b : a, margin, manifold);
        manifold->normal = of_a ? manifold->normal : gr_neg(manifold->normal);
    }
    if (crossed && manifold->point_count == 0) {
        gr_vec3 on_a[2];
        gr_vec3 on_b[2];
        outermost_edge(a, edges.index_a, normal, on_a);
        outermost_edge(b, edges.index_b, gr_neg(normal), on_b);
        gr_edge_manifold(on_a[0], on_a[1], on_b[0], on_b[1], normal, margin, manifold);
    }
}
