// A model may come on the floor that it was shown on, with scenery round it. Neither should drive along.
#include "rig/find/search.h"

static const float RESTING = 0.01f; // of the tracks' length

// For each piece, whether it touches the tracks, directly or through others that are not the floor's.
static bool *find_attached(gr_arena *arena, const gr_hypothesis *h, const bool *of_floor) {
    const gr_side_view *view = &h->aspect->view;
    bool *attached = gr_pieces_of_loops(arena, h->tracks);
    gr_piece_list reached = {0};
    gr_piece_list others = {0};
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        if (!of_floor[i]) {
            gr_piece_list *list = attached[i] ? &reached : &others;
            gr_push(arena, list, i);
        }
    }
    gr_gather_touching(arena, view, RESTING * gr_aabb_size(h->box).z, &reached, others);
    gr_flag_pieces(reached, attached);
    return attached;
}

const char *gr_leave_floor_out(gr_arena *arena, const gr_search_input *input, const gr_hypothesis *h,
                               gr_soup *soup) {
    assert(h->up == 1);
    const gr_side_view *view = &h->aspect->view;
    int32_t floor = gr_beyond(&h->footing, -1)->stand;
    if (floor == GR_NONE || view->pieces->items[floor].mark != GR_MARK_NONE) {
        return NULL;
    }
    const char *name =
        input->model->nodes[gr_node_of_piece(input->model, soup, view->pieces, (uint32_t)floor)].name;
    bool *of_floor = gr_new(arena, bool, view->pieces->count);
    float level = h->box.min.y;
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        gr_aabb box = view->boxes[i];
        of_floor[i] = box.min.y < gr_aabb_center(h->box).y && gr_is_stand(h->box, box);
        level = of_floor[i] ? gr_max(level, box.max.y) : level;
    }
    const bool *attached = find_attached(arena, h, of_floor);
    // What floats over the vehicle is its own, as a turret may be.
    gr_aabb above = gr_pad_box(h->box, gr_v3(0.0f, 1e30f, 0.5f * gr_aabb_size(h->box).z));
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        bool rests = view->boxes[i].min.y <= level + RESTING * gr_aabb_size(h->box).z;
        if (!attached[i] && view->pieces->items[i].mark == GR_MARK_NONE &&
            (rests || !gr_aabb_overlaps(above, view->boxes[i]))) {
            gr_mark_piece(soup, view->pieces, i, GR_MARK_SCENERY);
        }
    }
    gr_drop_marked(arena, soup, GR_MARK_SCENERY);
    return name;
}
