// Makes the trees of mesh and compound colliders.
#include "geometry/collider.h"

#include "asset/box_tree.h"
#include "asset/triangle_tree.h"
#include "geometry/mesh/mesh_join.h"

gr_mesh_tree *gr_build_mesh_tree(gr_arena *arena, const gr_vec3 *vertices, uint32_t vertex_count,
                                 const uint32_t *indices, const uint32_t *tags, uint32_t triangle_count) {
    if (triangle_count > GR_MAX_MESH_TRIANGLES) {
        return NULL;
    }
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_joined_mesh mesh = gr_join_mesh(scratch, vertices, vertex_count, indices, triangle_count);
    gr_mesh_tree *tree = NULL;
    if (mesh.triangle_count > 0) {
        gr_triangle_tree built =
            gr_build_triangle_tree(arena, scratch, vertices, vertex_count, mesh.corners, mesh.triangle_count);
        uint16_t *bends = gr_new(arena, uint16_t, mesh.triangle_count);
        uint32_t *kept_tags = tags ? gr_new(arena, uint32_t, mesh.triangle_count) : NULL;
        for (uint32_t i = 0; i < mesh.triangle_count; i++) {
            bends[i] = mesh.bends[built.triangle_sources[i]];
            if (tags) {
                kept_tags[i] = tags[mesh.sources[built.triangle_sources[i]]];
            }
        }
        tree = built.tree;
        tree->bends = bends;
        tree->tags = kept_tags;
    }
    gr_arena_destroy(scratch);
    return tree;
}

gr_shape gr_make_compound(gr_arena *arena, const gr_compound_child *children, uint32_t count) {
    gr_compound *compound = gr_copy(arena, gr_compound, (&(gr_compound){children, count, NULL}), 1);
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_box_tree tree =
        gr_build_compound_tree(compound, gr_new(scratch, gr_box4, count), gr_new(scratch, uint32_t, count),
                               gr_new(scratch, gr_mesh_node, gr_most_tree_nodes(count, 1)));
    tree.nodes = gr_copy(arena, gr_mesh_node, tree.nodes, tree.node_count);
    compound->tree = gr_copy(arena, gr_box_tree, &tree, 1);
    gr_arena_destroy(scratch);
    return (gr_shape){.type = GR_SHAPE_COMPOUND, .compound = compound};
}
