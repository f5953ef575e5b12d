// Whether a ball or a short capsule overlaps a mesh. Triggers and characters ask this most, and a sweep of no
// length would spend as long in setting out as this takes in all.
#include "collision/queries/queries.h"
#include "collision/queries/slides.h"

// A capsule overlaps whatever a ball touches on its way from one end to the other.
static bool touches_leaf(const gr_mesh_tree *mesh, const gr_slider *ball, uint32_t leaf) {
    uint32_t end = gr_mesh_child_index(leaf) + gr_mesh_child_triangles(leaf);
    for (uint32_t first = gr_mesh_child_index(leaf); first < end; first += 4) {
        gr_triangles triangles;
        gr_triangle_touches touches;
        gr_gather_triangles(mesh, first, end, &triangles);
        if (gr_slide_at_triangles(ball, &triangles, 1.0f, &touches)) {
            return true;
        }
    }
    return false;
}

// The lowest node or leaf that holds all that is near a box; or GR_NONE if nothing is.
static int64_t lowest_holder(const gr_mesh_tree *mesh, gr_float4 center, gr_float4 extent) {
    gr_float4 steps = 1.0f / (gr_float4){mesh->cell.x, mesh->cell.y, mesh->cell.z, 1.0f};
    gr_grid_box box = gr_grid_box_of((center - extent) * steps, (center + extent) * steps);
    uint32_t child = 0;
    do {
        const gr_mesh_node *node = &mesh->nodes[gr_mesh_child_index(child)];
        uint32_t near = gr_grid_overlaps(node, &box);
        if (near == 0 || (near & (near - 1)) != 0) {
            return near ? (int64_t)child : GR_NONE;
        }
        child = node->children[__builtin_ctz(near)];
    } while (gr_mesh_child_triangles(child) == 0);
    return child;
}

bool gr_round_overlaps_mesh(gr_vec3 start, gr_vec3 end, float radius, const gr_mesh_tree *mesh) {
    // From the middle, a coordinate q lies at origin + q * cell.
    gr_vec3 half_way = gr_scale(gr_sub(end, start), 0.5f);
    gr_vec3x4 origin = gr_splat_vector(gr_sub(mesh->bounds.min, gr_add(start, half_way)));
    gr_vec3x4 cell = gr_splat_vector(mesh->cell);
    gr_vec3x4 core = gr_splat_vector(gr_abs(half_way));
    float reach = radius + 1e-6f * (gr_largest(gr_abs(mesh->bounds.min)) +
                                    gr_largest(gr_abs(mesh->bounds.max)) + gr_largest(gr_abs(start)));
    gr_slider ball = {.is_ball = false};
    uint32_t stack[GR_MESH_STACK_SIZE + 4];
    int64_t top = lowest_holder(mesh, gr_float4_of(gr_sub(gr_add(start, half_way), mesh->bounds.min)),
                                gr_abs4(gr_float4_of(half_way)) + reach);
    stack[0] = (uint32_t)top;
    for (uint32_t pending = top != GR_NONE; pending > 0;) {
        uint32_t child = stack[--pending];
        if (gr_mesh_child_triangles(child) > 0) {
            if (!ball.is_ball) {
                ball = gr_slider_of(
                    &(gr_rounded_box){{gr_mat3_diagonal(gr_splat(1.0f)), start}, .radius = radius},
                    gr_sub(end, start));
            }
            if (touches_leaf(mesh, &ball, child)) {
                return true;
            }
            continue;
        }
        const gr_mesh_node *node = &mesh->nodes[gr_mesh_child_index(child)];
        gr_fetch_children(node, mesh->nodes, mesh->triangles, sizeof *mesh->triangles);
        gr_vec3x4 low = {gr_widen4(node->low[0]), gr_widen4(node->low[1]), gr_widen4(node->low[2])};
        gr_vec3x4 high = {gr_widen4(node->high[0]), gr_widen4(node->high[1]), gr_widen4(node->high[2])};
        low = gr_add_x4(origin, gr_mul_x4(low, cell));
        high = gr_add_x4(origin, gr_mul_x4(high, cell));
        gr_vec3x4 way = gr_min_x4(gr_max_x4(gr_splat_vector(gr_splat(0.0f)), gr_sub_x4(low, core)),
                                  gr_add_x4(high, core));
        gr_int4 near = (gr_dot_x4(way, way) <= reach * reach) & ((gr_int4)gr_load4(node->children) != 0);
        uint32_t met = gr_mask_bits(near);
        if (met == 0) {
            continue;
        }
        // The box whose middle is nearest comes first.
        gr_vec3x4 middle = gr_add_x4(low, high);
        int first = gr_largest_lane(gr_pick4(near, -gr_dot_x4(middle, middle), gr_splat4(-INFINITY)));
        met &= ~(1u << first);
        assert(pending <= GR_MESH_STACK_SIZE);
#pragma GCC unroll 4
        for (int slot = 0; slot < 4; slot++) {
            stack[pending] = node->children[slot];
            pending += met >> slot & 1;
        }
        stack[pending++] = node->children[first];
    }
    return false;
}
