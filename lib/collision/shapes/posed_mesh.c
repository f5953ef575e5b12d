// A posed mesh has no tree of its own. For each piece, the probe is taken back into the shared tree's space,
// and the triangles that it finds there are brought out again.
#include "asset/shapes.h"
#include "collision/shapes/pieces.h"

typedef struct view {
    const gr_posed_mesh *posed;
    uint32_t piece;
    gr_frame outward; // from the mesh's space; its axes carry the scale
    gr_probe probe;   // in the mesh's space
    gr_rounded_box inner;
    const gr_probe *outer; // as it was given, whose max_fraction a visitor may lower
    gr_triangle_visitor *visit;
    void *context;
} view;

static gr_frame piece_frame(const gr_posed_mesh *posed, uint32_t piece) {
    gr_transform at = posed->pieces[piece].transform;
    return (gr_frame){gr_mat3_mul(gr_mat3_diagonal(posed->scale), gr_mat3_from_quat(at.rotation)),
                      gr_mul(at.position, posed->scale)};
}

// False if the probe cannot reach the piece.
static bool take_probe_in(view *v) {
    const gr_probe *outer = v->outer;
    const gr_mesh_piece *piece = &v->posed->pieces[v->piece];
    gr_vec3 shrink = gr_unscale(gr_splat(1.0f), v->posed->scale);
    gr_mat3 inward =
        gr_mat3_mul(gr_mat3_from_quat(gr_quat_inverse(piece->transform.rotation)), gr_mat3_diagonal(shrink));
    gr_mat3 spread = gr_mat3_columns(gr_abs(inward.x), gr_abs(inward.y), gr_abs(inward.z));
    gr_vec3 rounding = gr_scale(gr_add(gr_abs(outer->center), gr_abs(v->outward.origin)), 1e-6f);
    v->probe = (gr_probe){.center = gr_mat3_apply(inward, gr_sub(outer->center, v->outward.origin)),
                          .extent = gr_mat3_apply(spread, gr_add(outer->extent, rounding)),
                          .translation = gr_mat3_apply(inward, outer->translation),
                          .max_fraction = outer->max_fraction,
                          .any = outer->any};
    if (outer->inner && !gr_stretches(shrink)) {
        const gr_rounded_box *box = outer->inner;
        float factor = fabsf(shrink.x);
        v->inner = (gr_rounded_box){{gr_mat3_scale(gr_mat3_mul(inward, box->frame.axes), 1.0f / factor),
                                     gr_mat3_apply(inward, gr_sub(box->frame.origin, v->outward.origin))},
                                    gr_scale(box->half, factor),
                                    (box->radius + gr_length(rounding)) * factor};
        v->probe.inner = &v->inner;
    }
    gr_vec3 end = gr_add_scaled(v->probe.center, v->probe.translation, outer->max_fraction);
    return gr_aabb_overlaps(piece->bounds,
                            gr_aabb_between(gr_sub(gr_min3(v->probe.center, end), v->probe.extent),
                                            gr_add(gr_max3(v->probe.center, end), v->probe.extent)));
}

// Leaves only the piece's own triangles, with the first of them in every unused lane.
static void keep_own(const view *v, gr_triangles *triangles) {
    uint32_t kept = 0;
    uint32_t lanes[4] = {0};
    for (uint32_t lane = 0; lane < triangles->count; lane++) {
        assert(v->posed->piece_of_tag[v->posed->mesh->tags[triangles->indices[lane]]] <
               v->posed->piece_count);
        lanes[kept] = lane;
        kept += v->posed->piece_of_tag[v->posed->mesh->tags[triangles->indices[lane]]] == v->piece;
    }
    triangles->count = kept;
    for (uint32_t to = 0; kept > 0 && to < 4; to++) {
        uint32_t from = to < kept ? lanes[to] : 0;
        triangles->indices[to] = triangles->indices[from];
        for (gr_vec3x4 *corner = triangles->corners; corner < triangles->corners + 3; corner++) {
            corner->x[to] = corner->x[from];
            corner->y[to] = corner->y[from];
            corner->z[to] = corner->z[from];
        }
    }
}

static void bring_out(void *context, const gr_triangles *found) {
    view *v = context;
    gr_triangles triangles = *found;
    if (v->posed->piece_of_tag) {
        keep_own(v, &triangles);
    }
    if (triangles.count == 0) {
        return;
    }
    gr_mat3 rows = gr_mat3_transpose(v->outward.axes);
    for (gr_vec3x4 *p = triangles.corners; p < triangles.corners + 3; p++) {
        *p = gr_add_x4((gr_vec3x4){gr_dot4(*p, rows.x), gr_dot4(*p, rows.y), gr_dot4(*p, rows.z)},
                       gr_splat_vector(v->outward.origin));
    }
    if (gr_mirrors(v->posed->scale)) {
        GR_SWAP(gr_vec3x4, triangles.corners[1], triangles.corners[2]);
    }
    v->visit(v->context, &triangles);
    v->probe.max_fraction = v->outer->max_fraction;
}

void gr_visit_posed_mesh(const gr_posed_mesh *posed, const gr_probe *probe, gr_triangle_visitor *visit,
                         void *context) {
    view v = {.posed = posed, .outer = probe, .visit = visit, .context = context};
    for (; v.piece < posed->piece_count && probe->max_fraction >= 0.0f; v.piece++) {
        v.outward = piece_frame(posed, v.piece);
        if (take_probe_in(&v)) {
            gr_visit_triangles(&(gr_shape){.type = GR_SHAPE_MESH, .mesh = posed->mesh}, &v.probe, bring_out,
                               &v);
        }
    }
}

// A stretch keeps ridges and valleys, but not their angles. So a point of the neighbour is rebuilt from the
// bend, and the bend is measured again once the stretch has moved it.
static uint32_t stretch_bend(const gr_posed_mesh *posed, uint32_t triangle, int edge, uint32_t bend) {
    const gr_mesh_tree *mesh = posed->mesh;
    gr_vec3 start = gr_mesh_vertex(mesh, triangle, edge);
    gr_vec3 along = gr_sub(gr_mesh_vertex(mesh, triangle, (edge + 1) % 3), start);
    gr_vec3 own = gr_sub(gr_mesh_vertex(mesh, triangle, (edge + 2) % 3), start);
    gr_vec3 normal = gr_normalize(gr_cross(along, own));
    // Just within its level, so that it stays there if the stretch does not bear on it.
    float half_sine = 0.99f * gr_bend_half_sine(bend & GR_BEND_LEVELS);
    float cosine = 1.0f - 2.0f * half_sine * half_sine;
    float rise = (bend & GR_BEND_VALLEY ? 1.0f : -1.0f) * sqrtf(1.0f - cosine * cosine);
    gr_vec3 far = gr_add_scaled(gr_scale(gr_normalize(gr_cross(along, normal)), cosine), normal, rise);

    gr_mat3 axes =
        piece_frame(posed, posed->piece_of_tag ? posed->piece_of_tag[mesh->tags[triangle]] : 0).axes;
    along = gr_mat3_apply(axes, gr_mirrors(posed->scale) ? gr_neg(along) : along);
    return gr_measure_bend(gr_splat(0.0f), along, gr_mat3_apply(axes, own), gr_mat3_apply(axes, far));
}

uint32_t gr_posed_mesh_bends(const gr_posed_mesh *posed, uint32_t triangle) {
    uint32_t bends = 0;
    for (int edge = 0; edge < 3; edge++) {
        uint32_t bend =
            (uint32_t)posed->mesh->bends[triangle] >> GR_BEND_BITS * edge & (GR_BEND_VALLEY | GR_BEND_LEVELS);
        if ((bend & GR_BEND_LEVELS) != 0 && gr_stretches(posed->scale)) {
            bend = stretch_bend(posed, triangle, edge, bend);
        }
        bends |= bend << GR_BEND_BITS * (gr_mirrors(posed->scale) ? 2 - edge : edge);
    }
    return bends;
}
