// Goes down a compound's tree and another shape's together.
//
// Each box of the compound keeps a list of what is near it in the other tree. On the way down, that list is
// narrowed, and its nodes are opened until none is larger than the box. An empty list ends a branch.
#include "asset/shapes.h"
#include "collision/trees/walk.h"

enum { MAX_NEAR = GR_COUNT(((gr_subtrees *)0)->children) };

// Some of the children of some nodes: each entry is a node's index times 16, plus a bit for each child.
typedef struct frontier {
    uint32_t count;
    uint32_t entries[MAX_NEAR / 4];
} frontier;

typedef struct pair_walk {
    const gr_mesh_node *nodes, *other_nodes; // the second is NULL if the other shape has only bounds
    // From half steps of the compound's grid to steps of the other's: the axes, and those without their
    // signs.
    gr_float4 axes[3], spreads[3], origin, margin;
    gr_float4 size, cell; // of the other's grid
    gr_near_child_visitor *visit;
    void *context;
} pair_walk;

// Adds the children of a node that overlap a box, or theirs if they are larger than `limit`. False if there
// is no room.
static bool add_near(const pair_walk *w, uint32_t index, uint32_t slots, const gr_grid_box *box, float limit,
                     frontier *near) {
    const gr_mesh_node *node = &w->other_nodes[index];
    slots &= gr_grid_overlaps(node, box);
    if (slots == 0) {
        return true;
    }
    gr_float4 sizes = (gr_widen4(node->high[0]) - gr_widen4(node->low[0])) * w->cell[0] +
                      (gr_widen4(node->high[1]) - gr_widen4(node->low[1])) * w->cell[1] +
                      (gr_widen4(node->high[2]) - gr_widen4(node->low[2])) * w->cell[2];
    uint32_t large = slots & gr_mask_bits((sizes > limit) & (((gr_int4)gr_load4(node->children) & 15) == 0));
    if (slots != large) {
        if (near->count == GR_COUNT(near->entries)) {
            return false;
        }
        near->entries[near->count++] = index << 4 | (slots & ~large);
    }
    for (; large != 0; large &= large - 1) {
        if (!add_near(w, gr_mesh_child_index(node->children[__builtin_ctz(large)]), 15, box, limit, near)) {
            return false;
        }
    }
    return true;
}

// A list that would be too long stays as it was.
static void narrow(const pair_walk *w, const frontier *wide, const gr_grid_box *box, float limit,
                   frontier *near) {
    assert(wide->count > 0 && wide->count <= GR_COUNT(wide->entries));
    near->count = 0;
    for (uint32_t i = 0; i < wide->count; i++) {
        if (!add_near(w, wide->entries[i] >> 4, wide->entries[i] & 15, box, limit, near)) {
            *near = *wide;
            return;
        }
    }
}

static void visit_leaf(const pair_walk *w, uint32_t child, const frontier *near) {
    gr_subtrees start;
    start.count = 0;
    for (uint32_t i = 0; i < near->count; i++) {
        for (uint32_t slots = near->entries[i] & 15; slots != 0; slots &= slots - 1) {
            assert(start.count < MAX_NEAR);
            start.children[start.count++] =
                w->other_nodes[near->entries[i] >> 4].children[__builtin_ctz(slots)];
        }
    }
    w->visit(w->context, child, w->other_nodes ? &start : NULL);
}

static void visit_node(const pair_walk *w, const gr_mesh_node *node, const frontier *wide) {
    for (uint32_t slot = 0; slot < 4; slot++) {
        uint32_t child = node->children[slot];
        gr_float4 center = w->origin;
        gr_float4 extent = w->margin;
#pragma GCC unroll 4
        for (int axis = 0; axis < 3; axis++) {
            center += w->axes[axis] * (float)(node->high[axis][slot] + node->low[axis][slot]);
            extent += w->spreads[axis] * (float)(node->high[axis][slot] - node->low[axis][slot]);
        }
        if (child == 0 || gr_mask_bits((center + extent < 0.0f) | (center - extent > w->size)) != 0) {
            continue;
        }
        frontier near;
        near.count = 0;
        if (w->other_nodes) {
            gr_grid_box box = gr_grid_box_of(center - extent, center + extent);
            gr_float4 size = extent * w->cell;
            narrow(w, wide, &box, 1.5f * (size[0] + size[1] + size[2]), &near);
            if (near.count == 0) {
                continue;
            }
        }
        if (gr_mesh_child_triangles(child) > 0) {
            visit_leaf(w, gr_mesh_child_index(child), &near);
        } else {
            visit_node(w, &w->nodes[gr_mesh_child_index(child)], &near);
        }
    }
}

// A shape with no tree gets one of no nodes.
static gr_box_tree tree_of(const gr_shape *shape) {
    if (shape->type == GR_SHAPE_COMPOUND && shape->compound->tree) {
        return *shape->compound->tree;
    }
    return shape->type == GR_SHAPE_MESH
               ? gr_tree_of_mesh(shape->mesh)
               : (gr_box_tree){.bounds = gr_shape_aabb(shape, gr_transform_identity()),
                               .cell = gr_splat(1.0f)};
}

void gr_visit_near_children(const gr_shape *compound, gr_transform at, const gr_shape *other, float margin,
                            gr_near_child_visitor *visit, void *context) {
    // Up to this many children are quicker to try one by one.
    enum { FEW = 2 };
    const gr_box_tree *own = gr_child_count(compound) > FEW ? compound->compound->tree : NULL;
    if (!own) {
        for (uint32_t i = 0; i < gr_child_count(compound); i++) {
            visit(context, i, NULL);
        }
        return;
    }
    assert(own->node_count > 0 && margin >= 0.0f);
    gr_box_tree far = tree_of(other);
    gr_frame frame = gr_frame_of(at);
    gr_float4 origin = gr_float4_of(gr_frame_point(&frame, own->bounds.min));
    gr_float4 cell = {far.cell.x, far.cell.y, far.cell.z, 1.0f};
    gr_float4 steps = 1.0f / cell;
    float scale = gr_largest(gr_abs(at.position)) + gr_largest(gr_abs(own->bounds.min)) +
                  gr_largest(gr_aabb_size(own->bounds)) + gr_largest(gr_abs(far.bounds.min));
    pair_walk w = {.nodes = own->nodes,
                   .other_nodes = far.nodes,
                   .axes = {gr_float4_of(frame.axes.x) * (0.5f * own->cell.x) * steps,
                            gr_float4_of(frame.axes.y) * (0.5f * own->cell.y) * steps,
                            gr_float4_of(frame.axes.z) * (0.5f * own->cell.z) * steps},
                   .origin = (origin - gr_float4_of(far.bounds.min)) * steps,
                   .margin = (margin + 2e-6f * scale) * steps,
                   .size = gr_float4_of(gr_aabb_size(far.bounds)) * steps,
                   .cell = cell,
                   .visit = visit,
                   .context = context};
    for (int axis = 0; axis < 3; axis++) {
        w.spreads[axis] = gr_abs4(w.axes[axis]);
    }
    visit_node(&w, own->nodes, &(frontier){1, {15}});
}
