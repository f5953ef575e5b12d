// Takes the body into rig space, parts it into pieces, and learns what the later stages ask of each.
#include "rig/turret/stages.h"

enum { DECK_POINTS = 4 };

static gr_vec3 size_of_gear(const gr_rig *rig) {
    gr_aabb box = gr_aabb_empty();
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        for (uint32_t i = 0; i < track->point_count; i++) {
            gr_vec3 half = gr_v3(0.5f * track->size.z, track->outer, track->outer);
            box = gr_aabb_union(box,
                                gr_aabb_around(gr_from_side_view(track->points[i].position, track->x), half));
        }
    }
    for (uint32_t i = 0; i < rig->tyre_count; i++) {
        box = gr_aabb_add(box, rig->tyres[i].center);
    }
    return gr_aabb_size(box);
}

static void list_bones(gr_upperworks *works) {
    const gr_model *model = works->model;
    bool *meshed = gr_new(works->arena, bool, model->node_count);
    for (uint32_t i = 0; i < model->lods->part_count; i++) {
        meshed[model->lods->parts[i].node] = true;
    }
    for (uint32_t n = model->node_count; n-- > 1;) {
        meshed[model->nodes[n].parent] |= meshed[n];
    }
    for (uint32_t n = 1; n < model->node_count; n++) {
        // Beneath a mesh that has the name too, it is only a marker on that.
        int32_t parent = model->nodes[n].parent;
        if (!meshed[n] && works->namings[n] != GR_NAMED_NOTHING &&
            works->namings[n] != works->namings[parent]) {
            gr_push(works->arena, &works->bones, n);
        }
    }
}

// The piece of each triangle of the soup.
static uint32_t *number_triangles(gr_arena *arena, const gr_pieces *pieces, uint32_t count) {
    uint32_t *numbers = gr_new(arena, uint32_t, count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        for (uint32_t t = 0; t < pieces->items[i].triangle_count; t++) {
            numbers[pieces->triangles[pieces->items[i].first_triangle + t].source] = i;
        }
    }
    return numbers;
}

// A toy may be a round turret that stands straight on its tracks.
static bool lacks_hull(const gr_soup *soup, gr_vec3 gear) {
    gr_aabb foot = gr_aabb_empty();
    for (uint32_t i = 0; i < 3 * soup->triangle_count; i++) {
        gr_vec3 point = soup->points[soup->triangles[i / 3].corners[i % 3]];
        foot = point.y < 1.1f * gear.y && fabsf(point.z) < 0.5f * gear.z ? gr_aabb_add(foot, point) : foot;
    }
    gr_vec3 size = gr_aabb_size(foot);
    return size.x > 0.4f * gear.x && foot.min.y > 0.85f * gear.y &&
           size.z < gr_min(1.25f * size.x, 0.9f * gear.z);
}

// A plate over the tracks then stands for the hull. The soup has room for it.
static void add_deck(gr_soup *soup, gr_vec3 gear) {
    uint32_t first = soup->point_count;
    for (int i = 0; i < DECK_POINTS; i++) {
        soup->points[soup->point_count++] =
            gr_mul(gear, gr_v3(i & 1 ? 0.5f : -0.5f, 0.95f, i & 2 ? 0.5f : -0.5f));
    }
    soup->triangles[soup->triangle_count++] = (gr_soup_triangle){.corners = {first, first + 2, first + 1}};
    soup->triangles[soup->triangle_count++] =
        (gr_soup_triangle){.corners = {first + 1, first + 2, first + 3}};
}

static gr_soup to_rig(const gr_upperworks *works, const gr_soup *body) {
    const gr_model *model = works->model;
    gr_soup soup = {gr_new(works->arena, gr_vec3, (size_t)body->point_count + DECK_POINTS),
                    gr_new(works->arena, gr_soup_triangle, (size_t)body->triangle_count + 2),
                    body->point_count, body->triangle_count, .size = works->size.z};
    for (uint32_t i = 0; i < soup.point_count; i++) {
        soup.points[i] = gr_untransform_point(model->rig->frame, body->points[i]);
    }
    for (uint32_t i = 0; i < soup.triangle_count; i++) {
        soup.triangles[i] = body->triangles[i];
        // So what is named apart is never one piece.
        soup.triangles[i].mark = works->namings[model->lods->parts[soup.triangles[i].part].node];
    }
    if (lacks_hull(&soup, works->size)) {
        add_deck(&soup, works->size);
    }
    return soup;
}

static void measure_reach(gr_upperworks *works) {
    works->reach = works->nose = gr_min(works->view.boxes[works->hull].min.z, -0.5f * works->size.z);
    gr_aabb lane = gr_aabb_between(gr_v3(-0.1f * works->size.x, -FLT_MAX, -FLT_MAX),
                                   gr_v3(0.1f * works->size.x, works->size.y, FLT_MAX));
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        if (works->facts[i].seen > 0 && gr_aabb_overlaps(lane, works->view.boxes[i])) {
            works->reach = gr_min(works->reach, works->view.boxes[i].min.z);
        }
    }
}

gr_upperworks gr_survey_upperworks(gr_arena *arena, const gr_model *model, const gr_soup *body) {
    gr_upperworks works = {arena, model, .size = size_of_gear(model->rig)};
    const gr_naming *namings = works.namings = gr_name_upperworks(arena, model);
    list_bones(&works);
    gr_soup soup = to_rig(&works, body);
    gr_pieces uncut = gr_find_pieces(arena, &soup);
    const uint32_t *surfaces = number_triangles(arena, &uncut, soup.triangle_count);
    works.pieces = gr_unweld_upperworks(arena, uncut, works.size);
    // The view keeps this pointer, and `works` is returned by value.
    works.view =
        gr_view_pieces(arena, gr_copy(arena, gr_pieces, &works.pieces, 1), gr_mat3_diagonal(gr_splat(1.0f)));
    works.facts = gr_new(arena, gr_piece_facts, works.pieces.count);
    const uint8_t *words = gr_words_of_pieces(arena, model, &soup, &works.pieces);
    for (uint32_t i = 0; i < works.pieces.count; i++) {
        uint32_t source = works.pieces.triangles[works.pieces.items[i].first_triangle].source;
        works.facts[i].surface = surfaces[source];
        works.facts[i].node =
            source < body->triangle_count ? gr_node_of_piece(model, &soup, &works.pieces, i) : 0;
        works.facts[i].naming = namings[works.facts[i].node];
        works.facts[i].plant =
            (words[i] & GR_WORD_PLANT) || gr_is_named_as_implement(model->nodes[works.facts[i].node].name);
    }
    gr_find_touches(&works);
    measure_reach(&works);
    // A name that covers the hull too, such as "gun carrier", is no evidence.
    gr_naming shared = works.facts[works.hull].naming;
    for (uint32_t i = 0; i < works.pieces.count; i++) {
        works.facts[i].naming = works.facts[i].naming == shared ? GR_NAMED_NOTHING : works.facts[i].naming;
    }
    return works;
}
