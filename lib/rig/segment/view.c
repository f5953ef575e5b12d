#include "rig/segment/view.h"

gr_side_view gr_view_pieces(gr_arena *arena, const gr_pieces *pieces, gr_mat3 axes) {
    gr_side_view view = {.axes = axes,
                         .pieces = pieces,
                         .points = gr_new(arena, gr_vec3, pieces->point_count),
                         .boxes = gr_new(arena, gr_aabb, pieces->count)};
    gr_mat3 into_view = gr_mat3_transpose(axes);
    for (uint32_t i = 0; i < pieces->count; i++) {
        const gr_piece *piece = &pieces->items[i];
        gr_aabb box = gr_aabb_empty();
        for (uint32_t p = piece->first_point; p < piece->first_point + piece->point_count; p++) {
            view.points[p] = gr_mat3_apply(into_view, pieces->points[p]);
            box = gr_aabb_add(box, view.points[p]);
        }
        view.boxes[i] = box;
    }
    return view;
}

gr_aabb gr_box_of_pieces(const gr_side_view *view, gr_piece_list list) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < list.count; i++) {
        box = gr_aabb_union(box, view->boxes[list.items[i]]);
    }
    return box;
}
