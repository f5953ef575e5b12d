#include "collision/shapes/pieces.h"

#include "asset/shapes.h"

void gr_visit_children(const gr_shape *shape, const gr_probe *probe, gr_child_visitor *visit, void *context) {
    const gr_box_tree *tree = shape->type == GR_SHAPE_COMPOUND ? shape->compound->tree : NULL;
    if (!tree) {
        for (uint32_t i = 0; i < gr_child_count(shape) && probe->max_fraction >= 0.0f; i++) {
            visit(context, i);
        }
        return;
    }
    gr_walk walk;
    gr_walk_start(&walk, tree, shape->compound->children, sizeof(gr_compound_child), probe);
    for (uint32_t leaf; (leaf = gr_walk_next(&walk, probe->max_fraction)) != 0;) {
        assert(gr_mesh_child_triangles(leaf) == 1 &&
               gr_mesh_child_index(leaf) < shape->compound->child_count);
        visit(context, gr_mesh_child_index(leaf));
    }
}

// All that is near a probe which stands still will be wanted. Gathering much of it before any is visited lets
// the waits for memory overlap.
static void visit_all_near(const gr_mesh_tree *mesh, gr_walk *walk, const gr_probe *probe,
                           gr_triangle_visitor *visit, void *context) {
    enum { LEAVES = 8 };
    uint32_t leaves[LEAVES];
    gr_triangles batches[LEAVES * GR_MESH_LEAF_SIZE / 4];
    for (uint32_t found = LEAVES; found == LEAVES;) {
        for (found = 0; found < LEAVES && (leaves[found] = gr_walk_next(walk, probe->max_fraction)) != 0;
             found++) {
            __builtin_prefetch(&mesh->bends[gr_mesh_child_index(leaves[found])]);
        }
        uint32_t count = 0;
        for (const uint32_t *leaf = leaves; leaf < leaves + found; leaf++) {
            uint32_t end = gr_mesh_child_index(*leaf) + gr_mesh_child_triangles(*leaf);
            for (uint32_t first = gr_mesh_child_index(*leaf); first < end; first += 4) {
                gr_gather_triangles(mesh, first, end, &batches[count++]);
            }
        }
        for (uint32_t i = 0; i < count && probe->max_fraction >= 0.0f; i++) {
            visit(context, &batches[i]);
        }
    }
}

void gr_visit_triangles(const gr_shape *surface, const gr_probe *probe, gr_triangle_visitor *visit,
                        void *context) {
    if (surface->type == GR_SHAPE_HEIGHTFIELD) {
        gr_visit_heightfield(surface->heightfield, probe, visit, context);
        return;
    }
    if (surface->type == GR_SHAPE_POSED_MESH) {
        gr_visit_posed_mesh(surface->posed_mesh, probe, visit, context);
        return;
    }
    const gr_mesh_tree *mesh = surface->mesh;
    gr_box_tree tree = gr_tree_of_mesh(mesh);
    gr_walk walk;
    gr_walk_start(&walk, &tree, mesh->triangles, sizeof *mesh->triangles, probe);
    if (!walk.moves && !probe->any) {
        visit_all_near(mesh, &walk, probe, visit, context);
        return;
    }
    for (uint32_t leaf; (leaf = gr_walk_next(&walk, probe->max_fraction)) != 0;) {
        uint32_t end = gr_mesh_child_index(leaf) + gr_mesh_child_triangles(leaf);
        for (uint32_t first = gr_mesh_child_index(leaf); first < end && probe->max_fraction >= 0.0f;
             first += 4) {
            gr_triangles triangles;
            gr_gather_triangles(mesh, first, end, &triangles);
            visit(context, &triangles);
        }
    }
}

void gr_localize_triangles(const gr_frame *frame, const gr_triangles *triangles, gr_vec3x4 *corners) {
    gr_vec3x4 origin = gr_splat_vector(frame->origin);
    gr_vec3x4 x = gr_splat_vector(frame->axes.x);
    gr_vec3x4 y = gr_splat_vector(frame->axes.y);
    gr_vec3x4 z = gr_splat_vector(frame->axes.z);
#pragma GCC unroll 4
    for (int k = 0; k < 3; k++) {
        gr_vec3x4 offset = gr_sub_x4(triangles->corners[k], origin);
        corners[k] = (gr_vec3x4){gr_dot_x4(offset, x), gr_dot_x4(offset, y), gr_dot_x4(offset, z)};
    }
}

uint32_t gr_surface_bends(const gr_shape *surface, uint32_t triangle) {
    if (surface->type == GR_SHAPE_MESH) {
        return surface->mesh->bends[triangle];
    }
    return surface->type == GR_SHAPE_HEIGHTFIELD ? gr_heightfield_bends(surface->heightfield, triangle)
                                                 : gr_posed_mesh_bends(surface->posed_mesh, triangle);
}
