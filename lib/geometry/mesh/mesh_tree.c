// Triangles are stored in the order of their tree's leaves, and vertices in the order of their first use, so
// that what a ray needs lies together.
#include "geometry/collider.h"

#include "asset/box_tree.h"
#include "asset/mesh_layout.h"
#include "geometry/mesh/mesh_join.h"

typedef struct builder {
    gr_arena *scratch;
    gr_mesh_tree *tree;
    uint32_t *order; // which triangle goes in each place
} builder;

static void build_nodes(gr_arena *arena, builder *b, const gr_vec3 *vertices, const uint32_t *corners) {
    gr_mesh_tree *tree = b->tree;
    uint32_t count = tree->triangle_count;
    gr_box4 *boxes = gr_arena_allocate_raw(b->scratch, count, sizeof *boxes);
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = gr_box4_empty();
        for (uint32_t k = 0; k < 3; k++) {
            gr_float4 p = gr_float4_of(vertices[corners[3 * i + k]]);
            boxes[i] = gr_box4_union(boxes[i], (gr_box4){p, p});
        }
    }
    b->order = gr_new(b->scratch, uint32_t, count);
    gr_mesh_node *nodes =
        gr_arena_allocate_raw(b->scratch, gr_most_tree_nodes(count, GR_MESH_LEAF_SIZE), sizeof *nodes);
    gr_box_tree built = gr_build_box_tree(&(gr_tree_items){boxes, b->order, count, GR_MESH_LEAF_SIZE}, nodes);
    gr_arena_release(b->scratch, boxes, count, sizeof *boxes);
    tree->nodes = gr_copy(arena, gr_mesh_node, nodes, built.node_count);
    tree->node_count = built.node_count;
    tree->bounds = built.bounds;
    tree->cell = built.cell;
}

// A vertex that was stored too long ago for a triangle's short offsets is stored again.
static void store_triangles(gr_arena *arena, const builder *b, const gr_vec3 *vertices, uint32_t vertex_count,
                            const uint32_t *corners) {
    gr_mesh_tree *tree = b->tree;
    gr_mesh_triangle *triangles = gr_new(arena, gr_mesh_triangle, tree->triangle_count);
    uint32_t *places = gr_new(b->scratch, uint32_t, vertex_count); // counted from 1
    GR_ARRAY(gr_vec3) stored = {0};
    for (uint32_t i = 0; i < tree->triangle_count; i++) {
        int32_t at[3];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t vertex = corners[3 * b->order[i] + k];
            if (places[vertex] == 0 || stored.count - places[vertex] > INT16_MAX - 3) {
                gr_push(b->scratch, &stored, vertices[vertex]);
                places[vertex] = stored.count;
            }
            at[k] = (int32_t)places[vertex] - 1;
        }
        triangles[i] =
            (gr_mesh_triangle){(uint32_t)at[0], (int16_t)(at[1] - at[0]), (int16_t)(at[2] - at[0])};
    }
    tree->triangles = triangles;
    tree->vertices = gr_copy(arena, gr_vec3, stored.items, stored.count);
    tree->vertex_count = stored.count;
}

gr_mesh_tree *gr_build_mesh_tree(gr_arena *arena, const gr_vec3 *vertices, uint32_t vertex_count,
                                 const uint32_t *indices, const uint32_t *tags, uint32_t triangle_count) {
    if (triangle_count > GR_MAX_MESH_TRIANGLES) {
        return NULL;
    }
    builder b = {.scratch = gr_arena_scratch(arena)};
    gr_joined_mesh mesh = gr_join_mesh(b.scratch, vertices, vertex_count, indices, triangle_count);
    if (mesh.triangle_count > 0) {
        b.tree = gr_new(arena, gr_mesh_tree, 1);
        b.tree->triangle_count = mesh.triangle_count;
        build_nodes(arena, &b, vertices, mesh.corners);
        store_triangles(arena, &b, vertices, vertex_count, mesh.corners);
        uint16_t *bends = gr_new(arena, uint16_t, mesh.triangle_count);
        uint32_t *kept_tags = tags ? gr_new(arena, uint32_t, mesh.triangle_count) : NULL;
        for (uint32_t i = 0; i < mesh.triangle_count; i++) {
            bends[i] = mesh.bends[b.order[i]];
            if (tags) {
                kept_tags[i] = tags[mesh.sources[b.order[i]]];
            }
        }
        b.tree->bends = bends;
        b.tree->tags = kept_tags;
    }
    gr_arena_destroy(b.scratch);
    return b.tree;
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
