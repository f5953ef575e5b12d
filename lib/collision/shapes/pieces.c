#include "collision/shapes/pieces.h"

#include "asset/shapes.h"
#include "collision/trees/mesh_walk.h"

bool gr_probe_meets(const gr_probe *probe, gr_aabb box, float *enter, float *leave) {
    gr_vec3 low = gr_sub(box.min, probe->extent);
    gr_vec3 high = gr_add(box.max, probe->extent);
    *enter = 0.0f;
    *leave = probe->max_fraction;
    gr_narrow_range(probe->center.x, probe->translation.x, low.x, high.x, enter, leave);
    gr_narrow_range(probe->center.y, probe->translation.y, low.y, high.y, enter, leave);
    gr_narrow_range(probe->center.z, probe->translation.z, low.z, high.z, enter, leave);
    return *enter <= *leave;
}

static void visit_mesh(const gr_mesh_tree *tree, const gr_probe *probe, gr_piece_visitor *visit,
                       void *context) {
    gr_convex_part piece;
    piece.child = GR_NONE;
    gr_mesh_walk walk;
    gr_mesh_walk_start(&walk, tree, probe);
    for (uint32_t leaf; (leaf = gr_mesh_walk_next(&walk, probe->max_fraction)) != 0;) {
        for (uint32_t i = 0; i < gr_mesh_child_triangles(leaf); i++) {
            uint32_t triangle = gr_mesh_child_index(leaf) + i;
            gr_vec3 a = gr_mesh_vertex(tree, triangle, 0);
            gr_vec3 b = gr_mesh_vertex(tree, triangle, 1);
            gr_vec3 c = gr_mesh_vertex(tree, triangle, 2);
            float enter;
            float leave;
            if (gr_probe_meets(probe, gr_aabb_add(gr_aabb_add(gr_aabb_between(a, a), b), c), &enter,
                               &leave)) {
                gr_solid_triangle(&piece.solid, a, b, c);
                piece.triangle = (int32_t)triangle;
                visit(context, &piece);
            }
        }
    }
}

static void visit_child(const gr_shape *shape, uint32_t index, gr_piece_visitor *visit, void *context) {
    gr_compound_child child = gr_child_at(shape, index);
    gr_convex_part piece;
    gr_solid_place(&piece.solid, &child.shape, child.transform);
    piece.child = shape->type == GR_SHAPE_COMPOUND ? (int32_t)index : GR_NONE;
    piece.triangle = GR_NONE;
    visit(context, &piece);
}

static void visit_children(const gr_shape *shape, const gr_probe *probe, gr_piece_visitor *visit,
                           void *context) {
    const gr_box_tree *tree = shape->type == GR_SHAPE_COMPOUND ? shape->compound->tree : NULL;
    if (!tree) {
        for (uint32_t i = 0; i < gr_child_count(shape) && probe->max_fraction >= 0.0f; i++) {
            visit_child(shape, i, visit, context);
        }
        return;
    }
    gr_mesh_walk walk;
    gr_mesh_walk_start(&walk,
                       &(gr_mesh_tree){.nodes = tree->nodes,
                                       .triangles = (const void *)tree->nodes,
                                       .bounds = tree->bounds,
                                       .cell = tree->cell},
                       probe);
    for (uint32_t leaf; (leaf = gr_mesh_walk_next(&walk, probe->max_fraction)) != 0;) {
        visit_child(shape, gr_mesh_child_index(leaf), visit, context);
    }
}

void gr_visit_pieces(const gr_shape *shape, const gr_probe *probe, gr_piece_visitor *visit, void *context) {
    if (shape->type == GR_SHAPE_MESH) {
        visit_mesh(shape->mesh, probe, visit, context);
    } else if (shape->type == GR_SHAPE_HEIGHTFIELD) {
        gr_visit_heightfield(shape->heightfield, probe, visit, context);
    } else {
        visit_children(shape, probe, visit, context);
    }
}
