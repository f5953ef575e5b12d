// Triangles are stored in the order of their tree's leaves, and vertices in the order of their first use, so
// that what a ray needs lies together.
#include "asset/triangle_tree.h"

#include "asset/box_tree.h"
#include "asset/mesh_layout.h"

// Returns which triangle goes in each place.
static uint32_t *build_nodes(gr_arena *arena, gr_arena *scratch, const gr_vec3 *vertices,
                             const uint32_t *corners, gr_mesh_tree *tree) {
    uint32_t count = tree->triangle_count;
    gr_box4 *boxes = gr_arena_allocate_raw(scratch, count, sizeof *boxes);
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = gr_box4_empty();
        for (uint32_t k = 0; k < 3; k++) {
            gr_float4 p = gr_float4_of(vertices[corners[3 * i + k]]);
            boxes[i] = gr_box4_union(boxes[i], (gr_box4){p, p});
        }
    }
    uint32_t *order = gr_new(scratch, uint32_t, count);
    gr_mesh_node *nodes =
        gr_arena_allocate_raw(scratch, gr_most_tree_nodes(count, GR_MESH_LEAF_SIZE), sizeof *nodes);
    gr_box_tree built = gr_build_box_tree(&(gr_tree_items){boxes, order, count, GR_MESH_LEAF_SIZE}, nodes);
    gr_arena_release(scratch, boxes, count, sizeof *boxes);
    tree->nodes = gr_copy(arena, gr_mesh_node, nodes, built.node_count);
    tree->node_count = built.node_count;
    tree->bounds = built.bounds;
    tree->cell = built.cell;
    return order;
}

// Whether each box beneath a node holds its triangles, all of which it adds to `bounds`.
__attribute__((unused)) static bool boxes_fit(const gr_mesh_tree *mesh, const gr_mesh_node *node,
                                              gr_box4 *bounds) {
    bool fit = true;
    for (uint32_t slot = 0; slot < 4 && node->children[slot] != 0; slot++) {
        uint32_t first = gr_mesh_child_index(node->children[slot]);
        uint32_t count = gr_mesh_child_triangles(node->children[slot]);
        gr_box4 box = gr_box4_empty();
        fit &= count > 0 || boxes_fit(mesh, &mesh->nodes[first], &box);
        for (uint32_t i = 0; i < 3 * count; i++) {
            gr_float4 p = gr_float4_of(gr_mesh_vertex(mesh, first + i / 3, (int)(i % 3)));
            box = gr_box4_union(box, (gr_box4){p, p});
        }
        fit &= gr_tree_box_holds(&(gr_box_tree){.bounds = mesh->bounds, .cell = mesh->cell}, node, slot, box);
        *bounds = gr_box4_union(*bounds, box);
    }
    return fit;
}

gr_triangle_tree gr_build_triangle_tree(gr_arena *arena, gr_arena *scratch, const gr_vec3 *vertices,
                                        uint32_t vertex_count, const uint32_t *corners,
                                        uint32_t triangle_count) {
    assert(triangle_count > 0 && triangle_count <= GR_MAX_MESH_TRIANGLES);
    gr_mesh_triangle *triangles = gr_new(arena, gr_mesh_triangle, triangle_count);
    gr_mesh_tree *tree = gr_new(arena, gr_mesh_tree, 1);
    tree->triangles = triangles;
    tree->triangle_count = triangle_count;
    const uint32_t *order = build_nodes(arena, scratch, vertices, corners, tree);

    // A vertex that was stored too long ago for a triangle's short offsets is stored again.
    uint32_t *places = gr_new(scratch, uint32_t, vertex_count); // counted from 1
    GR_ARRAY(uint32_t) stored = {0};
    for (uint32_t i = 0; i < triangle_count; i++) {
        int32_t at[3];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t vertex = corners[3 * order[i] + k];
            if (places[vertex] == 0 || stored.count - places[vertex] > INT16_MAX - 3) {
                gr_push(scratch, &stored, vertex);
                places[vertex] = stored.count;
            }
            at[k] = (int32_t)places[vertex] - 1;
        }
        triangles[i] =
            (gr_mesh_triangle){(uint32_t)at[0], (int16_t)(at[1] - at[0]), (int16_t)(at[2] - at[0])};
    }
    gr_vec3 *kept = gr_new(arena, gr_vec3, stored.count);
    for (uint32_t i = 0; i < stored.count; i++) {
        kept[i] = vertices[stored.items[i]];
    }
    tree->vertices = kept;
    tree->vertex_count = stored.count;
    assert(boxes_fit(tree, tree->nodes, (gr_box4[]){gr_box4_empty()}));
    return (gr_triangle_tree){tree, order, stored.items};
}
