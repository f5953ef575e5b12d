// Cuts one vehicle out of a model that holds more, given any part of it.
#include "rig/segment/segment.h"

#include "rig/segment/view.h"

static const float TOUCH = 0.02f;      // of the size of what was marked
static const float FLOOR_COVER = 0.9f; // of the whole model, in two directions
static const float FLOOR_THICKNESS = 0.02f;

// A floor touches everything, and belongs to nothing.
static bool is_floor(gr_aabb box, gr_aabb whole) {
    gr_vec3 size = gr_aabb_size(box);
    gr_vec3 least = gr_scale(gr_aabb_size(whole), FLOOR_COVER);
    return (size.x >= least.x) + (size.y >= least.y) + (size.z >= least.z) >= 2 &&
           gr_smallest(size) <= FLOOR_THICKNESS * gr_largest(size);
}

void gr_gather_touching(gr_arena *arena, const gr_side_view *view, float margin, gr_piece_list *reached,
                        gr_piece_list others) {
    for (uint32_t i = 0; i < reached->count; i++) {
        gr_aabb reach = gr_aabb_grow(view->boxes[reached->items[i]], margin);
        for (uint32_t k = others.count; k-- > 0;) {
            uint32_t other = others.items[k];
            if (gr_aabb_overlaps(reach, view->boxes[other])) {
                others.items[k] = others.items[--others.count];
                gr_push(arena, reached, other);
            }
        }
    }
}

void gr_spread_marks(gr_arena *arena, gr_soup *soup) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_pieces pieces = gr_find_pieces(scratch, soup);
    gr_side_view view = gr_view_pieces(scratch, &pieces, gr_mat3_diagonal(gr_splat(1.0f)));
    gr_piece_list reached = {0};
    gr_piece_list others = {0};
    for (uint32_t i = 0; i < pieces.count; i++) {
        gr_piece_list *list = pieces.items[i].mark == GR_MARK_NONE ? &others : &reached;
        gr_push(scratch, list, i);
    }
    gr_aabb marked = gr_box_of_pieces(&view, reached);
    gr_aabb whole = gr_aabb_union(marked, gr_box_of_pieces(&view, others));
    for (uint32_t k = others.count; k-- > 0;) {
        if (is_floor(view.boxes[others.items[k]], whole)) {
            others.items[k] = others.items[--others.count];
        }
    }
    gr_gather_touching(scratch, &view, TOUCH * gr_largest(gr_aabb_size(marked)), &reached, others);
    for (uint32_t i = 0; i < reached.count; i++) {
        gr_mark_piece(soup, &pieces, reached.items[i], GR_MARK_BODY);
    }
    gr_arena_destroy(scratch);
}
