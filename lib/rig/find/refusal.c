#include "rig/find/refusal.h"

#include "base/text.h"

enum { MOST_LISTED = 8 };

static const char PICK_TRACKS[] =
    "if it has tracks, pick them in a rig file: 'vehicle: {tracks: {node: NAME}}', or by 'material: NAME' or "
    "'region: [[x, y, z], [x, y, z]]'";

typedef struct refusal {
    gr_arena *arena;
    const gr_model *model;
    const gr_soup *soup;
} refusal;

const char *gr_round_length(gr_arena *arena, float value, float scale) {
    int decimals = 0;
    double unit = 1.0;
    while (unit > 1e-3 * (double)scale && decimals < 12) {
        unit /= 10.0;
        decimals++;
    }
    double rounded = fabs((double)value) < 0.5 * unit ? 0.0 : (double)value;
    char *text = gr_arena_format(arena, "%.*f", decimals, rounded);
    size_t end = strlen(text);
    while (decimals > 0 && text[end - 1] == '0') {
        end--;
    }
    text[end - (text[end - 1] == '.')] = '\0';
    return text;
}

static const char *point_text(const refusal *r, gr_vec3 offset, float scale) {
    gr_vec3 point = gr_add(offset, r->soup->center);
    return gr_arena_format(r->arena, "[%s, %s, %s]", gr_round_length(r->arena, point.x, scale),
                           gr_round_length(r->arena, point.y, scale),
                           gr_round_length(r->arena, point.z, scale));
}

static uint32_t node_of_piece(const refusal *r, const gr_pieces *pieces, uint32_t piece) {
    uint32_t triangle = pieces->triangles[pieces->items[piece].first_triangle].source;
    return r->model->lods[0].parts[r->soup->triangles[triangle].part].node;
}

static const char *describe_loop(const refusal *r, const gr_loop *loop) {
    gr_vec3 size = gr_aabb_size(loop->box);
    return gr_arena_format(r->arena, "%s %.3g m long, %.3g high and %.3g wide at %s, in node '%s'",
                           loop->form == GR_LOOP_SOLID ? "a solid" : "a loop", (double)size.z, (double)size.y,
                           (double)size.x,
                           point_text(r, gr_aabb_center(gr_box_in_model(loop->view, loop->box)), size.z),
                           r->model->nodes[node_of_piece(r, loop->view->pieces, loop->pieces.items[0])].name);
}

// The pieces that stand over a vehicle's tracks.
static gr_piece_list pieces_over(const refusal *r, gr_loops tracks) {
    const gr_side_view *view = tracks.items[0]->view;
    gr_aabb footprint = gr_box_of_loops(tracks);
    float length = gr_aabb_size(footprint).z;
    gr_aabb column = gr_pad_box(footprint, gr_v3(0.0f, 2.0f * length, 0.0f));
    gr_piece_list list = {0};
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        if (gr_aabb_overlaps(column, view->boxes[i]) &&
            gr_aabb_contains(gr_aabb_grow(column, length), view->boxes[i])) {
            gr_push(r->arena, &list, i);
        }
    }
    return list;
}

// The lowest node that has all the pieces beneath it. Parents come before their children.
static uint32_t common_node(const refusal *r, const gr_pieces *pieces, gr_piece_list list) {
    uint32_t common = node_of_piece(r, pieces, list.items[0]);
    for (uint32_t i = 1; i < list.count; i++) {
        uint32_t node = node_of_piece(r, pieces, list.items[i]);
        while (node != common) {
            uint32_t *later = node > common ? &node : &common;
            *later = (uint32_t)GR_MAX(r->model->nodes[*later].parent, 0);
        }
    }
    return common;
}

static bool is_beneath(const gr_model *model, uint32_t node, uint32_t ancestor) {
    while (node > ancestor) {
        node = (uint32_t)GR_MAX(model->nodes[node].parent, 0);
    }
    return node == ancestor;
}

// By its node, if it has one that the other vehicles are not in; or else by the room that it takes.
static const char *selector_of(const refusal *r, const gr_gear *gear, uint32_t index) {
    gr_loops tracks = gear->vehicles.items[index];
    const gr_side_view *view = tracks.items[0]->view;
    gr_piece_list pieces = pieces_over(r, tracks);
    uint32_t node = common_node(r, view->pieces, pieces);
    const char *name = r->model->nodes[node].name;
    bool usable = name[0] && !strpbrk(name, "\"\\*");
    for (uint32_t i = 0; i < gear->vehicles.count; i++) {
        uint32_t other = node_of_piece(r, view->pieces, gear->vehicles.items[i].items[0]->pieces.items[0]);
        usable &= i == index || !is_beneath(r->model, other, node);
    }
    if (usable) {
        return gr_arena_format(r->arena, "{node: \"%s\"}", name);
    }
    float length = gr_aabb_size(tracks.items[0]->box).z;
    gr_aabb room = gr_aabb_grow(gr_box_in_model(view, gr_box_of_pieces(view, pieces)), 0.05f * length);
    return gr_arena_format(r->arena, "{region: [%s, %s]}", point_text(r, room.min, 10.0f * length),
                           point_text(r, room.max, 10.0f * length));
}

static const char *list_vehicles(const refusal *r, const gr_gear *gear) {
    gr_text text = {.arena = r->arena};
    gr_text_format(&text,
                   "the model holds %u tracked vehicles; pick one in a rig file, under 'vehicle:', with ",
                   gear->vehicles.count);
    for (uint32_t i = 0; i < GR_MIN(gear->vehicles.count, (uint32_t)MOST_LISTED); i++) {
        gr_text_format(&text, "%s'select: %s'", i > 0 ? " or " : "", selector_of(r, gear, i));
    }
    return text.data;
}

void gr_explain_refusal(gr_arena *arena, const gr_model *model, const gr_soup *soup, const gr_gear *gear,
                        const gr_rig_hints *hints, gr_location location, gr_diagnostics *diagnostics) {
    refusal r = {arena, model, soup};
    const gr_loop *miss = gear->nearest_miss;
    if (gear->vehicles.count > 1) {
        gr_report_error(diagnostics, location, "%s", list_vehicles(&r, gear));
    } else if (hints->tracks.count > 0) {
        gr_report_error(diagnostics, hints->tracks.items[0].location,
                        "what 'tracks' picks does not go round an outline, seen from any side that 'up' and "
                        "'forward' allow; pick the whole of each track");
    } else if (gear->lopsided) {
        gr_report_error(
            diagnostics, location,
            "found one track (%s) but none on the other side of the body, where it may be missing or "
            "welded to the hull; pick the tracks in a rig file: 'vehicle: {tracks: {node: NAME}}'",
            describe_loop(&r, gear->lopsided));
    } else if (miss) {
        gr_report_error(
            diagnostics, location,
            "found no tracks: the nearest thing is %s, but %s, and tracks that are welded into the hull "
            "cannot be told from it; %s",
            describe_loop(&r, miss), miss->objection ? miss->objection : "it has no twin across the body",
            PICK_TRACKS);
    } else {
        gr_report_error(
            diagnostics, location,
            "found no tracks: no piece or row of pieces has a track's outline and proportions from any "
            "side; %s; if it is one link of a track, name it there as 'link: FILE'",
            PICK_TRACKS);
    }
}
