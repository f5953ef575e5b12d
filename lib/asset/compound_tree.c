// A compound's tree has a leaf for each child. Children keep their order, so a leaf names its child.
#include "asset/box_tree.h"
#include "asset/mesh_layout.h"
#include "asset/shapes.h"
#include "base/common.h"

gr_box4 gr_child_box(const gr_compound_child *child) {
    return gr_box4_of(gr_shape_aabb(&child->shape, child->transform));
}

gr_box_tree gr_build_compound_tree(const gr_compound *compound, gr_box4 *boxes, uint32_t *numbers,
                                   gr_mesh_node *nodes) {
    for (uint32_t i = 0; i < compound->child_count; i++) {
        boxes[i] = gr_child_box(&compound->children[i]);
    }
    gr_box_tree tree = gr_build_box_tree(&(gr_tree_items){boxes, numbers, compound->child_count, 1}, nodes);
    for (gr_mesh_node *node = nodes; node < nodes + tree.node_count; node++) {
        for (uint32_t *child = node->children; child < node->children + 4; child++) {
            if (gr_mesh_child_triangles(*child) > 0) {
                *child = gr_mesh_child(numbers[gr_mesh_child_index(*child)], 1);
            }
        }
    }
    assert(gr_compound_tree_fits(&(gr_compound){compound->children, compound->child_count, &tree}));
    return tree;
}

typedef struct census {
    const gr_compound *compound;
    uint32_t nodes, leaves;
    uint8_t seen[GR_MAX_COMPOUND_CHILDREN / 8];
} census;

// Nodes must come in the order of a depth-first walk, so that none is reached twice.
static bool count_subtree(census *c, uint32_t index, uint32_t depth) {
    if (index != c->nodes++ || index >= c->compound->tree->node_count || depth >= GR_MESH_MAX_DEPTH) {
        return false;
    }
    for (int slot = 0; slot < 4; slot++) {
        uint32_t child = c->compound->tree->nodes[index].children[slot];
        uint32_t target = gr_mesh_child_index(child);
        if (gr_mesh_child_triangles(child) > 0) {
            if (gr_mesh_child_triangles(child) > 1 || target >= c->compound->child_count ||
                c->seen[target / 8] >> target % 8 & 1) {
                return false;
            }
            c->seen[target / 8] |= (uint8_t)(1u << target % 8);
            c->leaves++;
        } else if (child != 0 && !count_subtree(c, target, depth + 1)) {
            return false;
        }
    }
    return true;
}

bool gr_compound_tree_is_whole(const gr_compound *compound) {
    const gr_box_tree *tree = compound->tree;
    census c = {.compound = compound};
    return tree->nodes && gr_smallest(tree->cell) > 1e-15f && count_subtree(&c, 0, 0) &&
           c.nodes == tree->node_count && c.leaves == compound->child_count;
}

// Adds all that lies beneath a node to `bounds`. False if one of the boxes on the way does not hold its part.
static bool subtree_fits(const gr_compound *compound, const gr_mesh_node *node, gr_box4 *bounds) {
    const gr_box_tree *tree = compound->tree;
    for (uint32_t slot = 0; slot < 4; slot++) {
        uint32_t child = node->children[slot];
        gr_box4 box = gr_box4_empty();
        if (child == 0) {
            continue;
        }
        if (gr_mesh_child_triangles(child) > 0) {
            box = gr_child_box(&compound->children[gr_mesh_child_index(child)]);
        } else if (!subtree_fits(compound, &tree->nodes[gr_mesh_child_index(child)], &box)) {
            return false;
        }
        if (!gr_tree_box_holds(tree, node, slot, box)) {
            return false;
        }
        *bounds = gr_box4_union(*bounds, box);
    }
    return true;
}

bool gr_compound_tree_fits(const gr_compound *compound) {
    gr_box4 bounds = gr_box4_empty();
    return gr_compound_tree_is_whole(compound) && subtree_fits(compound, compound->tree->nodes, &bounds);
}

// Adds a node's boxes to `low` and `high`, or those of its children down to a depth. Each of `rows` takes
// half steps of the grid to one of the world's axes.
static void add_turned_boxes(const gr_mesh_node *nodes, uint32_t index, uint32_t depth, const gr_mat3 *rows,
                             gr_vec3x4 *low, gr_vec3x4 *high) {
    const gr_mesh_node *node = &nodes[index];
    gr_int4 children = (gr_int4)gr_load4(node->children);
    gr_int4 opened = depth > 0 ? (children != 0) & ((children & 15) == 0) : (gr_int4){0};
    for (uint32_t slots = gr_mask_bits(opened); slots != 0; slots &= slots - 1) {
        add_turned_boxes(nodes, gr_mesh_child_index(node->children[__builtin_ctz(slots)]), depth - 1, rows,
                         low, high);
    }
    gr_vec3x4 least = {gr_widen4(node->low[0]), gr_widen4(node->low[1]), gr_widen4(node->low[2])};
    gr_vec3x4 most = {gr_widen4(node->high[0]), gr_widen4(node->high[1]), gr_widen4(node->high[2])};
    gr_vec3x4 middle = gr_add_x4(least, most);
    gr_vec3x4 size = gr_sub_x4(most, least);
    gr_float4 skipped = (gr_float4)((opened | (children == 0)) & (gr_int4)gr_splat4(FLT_MAX));
    gr_vec3x4 center = {gr_dot4(middle, rows->x), gr_dot4(middle, rows->y), gr_dot4(middle, rows->z)};
    gr_vec3x4 extent = {gr_dot4(size, gr_abs(rows->x)) - skipped, gr_dot4(size, gr_abs(rows->y)) - skipped,
                        gr_dot4(size, gr_abs(rows->z)) - skipped};
    *low = gr_min_x4(*low, gr_sub_x4(center, extent));
    *high = gr_max_x4(*high, gr_add_x4(center, extent));
}

gr_aabb gr_shape_roomy_aabb(const gr_shape *shape, gr_transform transform) {
    enum { FEW_CHILDREN = 4, DEPTH = 2 };
    const gr_box_tree *tree = gr_child_count(shape) > FEW_CHILDREN ? shape->compound->tree : NULL;
    if (!tree) {
        return gr_shape_aabb(shape, transform);
    }
    gr_mat3 axes = gr_mat3_from_quat(transform.rotation);
    gr_mat3 rows = gr_mat3_transpose(gr_mat3_mul(axes, gr_mat3_diagonal(gr_scale(tree->cell, 0.5f))));
    gr_vec3x4 low = gr_splat_vector(gr_splat(FLT_MAX));
    gr_vec3x4 high = gr_splat_vector(gr_splat(-FLT_MAX));
    add_turned_boxes(tree->nodes, 0, DEPTH, &rows, &low, &high);
    return gr_aabb_of_lanes(low, high, gr_add(gr_mat3_apply(axes, tree->bounds.min), transform.position));
}
