// What comes with a vehicle and is no part of it: the floor that it was shown on, the scenery there, and the
// coarse doubles of its parts that a game casts shadows or collides with.
#include "rig/find/search.h"

static const float RESTING = 0.01f;     // of the tracks' length
static const float LOOSE_FIT = 0.05f;   // of the model's size
static const float MOST_DOUBLES = 0.6f; // of the triangles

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

const char *gr_mark_floor(gr_arena *arena, const gr_search_input *input, const gr_hypothesis *h,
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
            gr_mark_piece(soup, view->pieces, i, GR_MARK_EXTRA);
        }
    }
    return name;
}

static bool is_named_a_double(const char *name) {
    return gr_name_has_word(name, "shadow") || gr_name_has_word(name, "collider") ||
           gr_name_has_word(name, "collision");
}

const char *gr_mark_doubles(gr_arena *arena, const gr_model *model, gr_soup *soup) {
    bool *named = gr_new(arena, bool, model->node_count);
    for (uint32_t i = 0; i < model->node_count; i++) {
        named[i] = is_named_a_double(model->nodes[i].name);
    }
    GR_ARRAY(gr_soup_triangle *) doubles = {0};
    gr_aabb boxes[2] = {gr_aabb_empty(), gr_aabb_empty()}; // of the rest, and of the doubles
    for (gr_soup_triangle *t = soup->triangles; t < soup->triangles + soup->triangle_count; t++) {
        bool is_double = t->mark == GR_MARK_NONE && named[model->lods[0].parts[t->part].node];
        boxes[is_double] = gr_aabb_union(boxes[is_double], gr_soup_triangle_box(soup, t));
        if (is_double) {
            gr_push(arena, &doubles, t);
        }
    }
    // The vehicle may itself be called Shadow.
    if (doubles.count == 0 || (float)doubles.count > MOST_DOUBLES * (float)soup->triangle_count ||
        !gr_aabb_contains(gr_aabb_grow(boxes[0], LOOSE_FIT * soup->size), boxes[1])) {
        return NULL;
    }
    for (uint32_t i = 0; i < doubles.count; i++) {
        doubles.items[i]->mark = GR_MARK_EXTRA;
    }
    return model->nodes[model->lods[0].parts[doubles.items[0]->part].node].name;
}
