#include "rig/find/refusal.h"

#include "base/text.h"
#include "rig/segment/segment.h"

enum { MAX_LISTED = 8 };

static const float OFFER_PRECISION = 0.1f; // an offered region fits closely, so it gets one more digit

static const char pick_tracks[] =
    "if its tracks are welded into the hull, pick them in a rig file with 'vehicle: {tracks: {node: NAME}}', "
    "or by 'material: NAME' or 'region: [[x, y, z], [x, y, z]]'; if it is one link of a track, name it in a "
    "vehicle's rig file with 'link: FILE'";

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

// A box about the soup's centre, as a selector.
static const char *region_text(const refusal *r, gr_aabb box, float scale) {
    return gr_arena_format(r->arena, "{region: [%s, %s]}", point_text(r, box.min, scale),
                           point_text(r, box.max, scale));
}

static const char *describe_loop(const refusal *r, const gr_loop *loop) {
    gr_vec3 size = gr_aabb_size(loop->box);
    return gr_arena_format(
        r->arena, "%s %.3g m long, %.3g high and %.3g wide at %s, in node '%s'",
        loop->form == GR_LOOP_SOLID ? "a solid" : "a loop", (double)size.z, (double)size.y, (double)size.x,
        point_text(r, gr_aabb_center(gr_box_in_model(loop->view, loop->box)), size.z),
        r->model->nodes[gr_node_of_piece(r->model, r->soup, loop->view->pieces, loop->pieces.items[0])].name);
}

static bool is_beneath(const gr_model *model, uint32_t node, uint32_t ancestor) {
    while (node > ancestor) {
        node = (uint32_t)GR_MAX(model->nodes[node].parent, 0);
    }
    return node == ancestor;
}

static uint32_t node_of_vehicle(const refusal *r, gr_loops tracks) {
    return gr_node_of_piece(r->model, r->soup, tracks.items[0]->view->pieces,
                            tracks.items[0]->pieces.items[0]);
}

static bool has_usable_name(const gr_model *model, uint32_t node) {
    const char *name = model->nodes[node].name;
    bool usable = name[0] && !strpbrk(name, "\"\\*");
    for (uint32_t i = 0; i < model->node_count; i++) {
        usable &= i == node || strcmp(model->nodes[i].name, name) != 0;
    }
    return usable;
}

// Whether the name of a vehicle's node picks that node alone, and no other vehicle with it.
static bool name_tells_it_apart(const refusal *r, const gr_running_gear *gear, uint32_t index,
                                uint32_t node) {
    bool apart = has_usable_name(r->model, node);
    for (uint32_t i = 0; i < gear->vehicles.count; i++) {
        apart &= i == index || !is_beneath(r->model, node_of_vehicle(r, gear->vehicles.items[i]), node);
    }
    return apart;
}

// A part of the vehicle: a track's node, or else the room that its tracks take.
static const char *selector_of(const refusal *r, const gr_running_gear *gear, uint32_t index) {
    gr_loops tracks = gear->vehicles.items[index];
    uint32_t node = node_of_vehicle(r, tracks);
    // Exporters put a mesh in a nameless or numbered child of the node that the artist knows.
    int32_t parent = r->model->nodes[node].parent;
    if (parent != GR_NONE && name_tells_it_apart(r, gear, index, (uint32_t)parent)) {
        node = (uint32_t)parent;
    }
    if (name_tells_it_apart(r, gear, index, node)) {
        return gr_arena_format(r->arena, "{node: \"%s\"}", r->model->nodes[node].name);
    }
    float length = gr_aabb_size(tracks.items[0]->box).z;
    gr_aabb room =
        gr_aabb_grow(gr_box_in_model(tracks.items[0]->view, gr_box_of_loops(tracks)), 0.02f * length);
    return region_text(r, room, length);
}

static const char *list_vehicles(const refusal *r, const gr_running_gear *gear) {
    gr_text text = {.arena = r->arena};
    gr_text_format(&text,
                   "the model holds %u tracked vehicles; pick one in a rig file, under 'vehicle:', with ",
                   gear->vehicles.count);
    for (uint32_t i = 0; i < GR_MIN(gear->vehicles.count, (uint32_t)MAX_LISTED); i++) {
        gr_text_format(&text, "%s'around: %s'", i > 0 ? " or " : "", selector_of(r, gear, i));
    }
    return text.data;
}

static const char *advice_for(const refusal *r, const gr_aabb *offer) {
    if (!offer) {
        return pick_tracks;
    }
    float scale = OFFER_PRECISION * gr_largest(gr_aabb_size(offer[0]));
    return gr_arena_format(r->arena,
                           "if the two parts that it stands on are its tracks, say so in a rig file: "
                           "'vehicle: {tracks: [%s, %s]}'",
                           region_text(r, offer[0], scale), region_text(r, offer[1], scale));
}

void gr_explain_refusal(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                        const gr_running_gear *gear, const gr_rig_hints *hints, const gr_aabb *offer,
                        gr_location location, gr_diagnostics *diagnostics) {
    refusal r = {arena, model, soup};
    const gr_loop *miss = gear->nearest_miss;
    if (gear->vehicles.count > 1) {
        gr_report_error(diagnostics, location, "%s", list_vehicles(&r, gear));
    } else if (hints->tracks.count > 0) {
        gr_report_error(diagnostics, hints->tracks.items[0].location,
                        "what 'tracks' picks does not go round an outline, seen from any side that 'up' and "
                        "'forward' allow; pick the whole of each track");
    } else if (hints->select.count > 0 && !gear->lopsided) {
        gr_report_error(diagnostics, hints->select.items[0].location,
                        "found no tracks in what 'select' picks; list all of the vehicle's nodes, or write "
                        "'around' in its place, which brings along what touches them");
    } else if (gear->lopsided) {
        gr_report_error(
            diagnostics, location,
            "found one track (%s) but none on the other side of the body, where it may be missing or "
            "welded to the hull; %s",
            describe_loop(&r, gear->lopsided),
            offer ? advice_for(&r, offer)
                  : "pick the tracks in a rig file: 'vehicle: {tracks: {node: NAME}}'");
    } else if (miss) {
        gr_report_error(diagnostics, location, "found no tracks; the nearest thing is %s, but %s; %s",
                        describe_loop(&r, miss),
                        miss->objection ? miss->objection : "it has no twin across the body",
                        advice_for(&r, offer));
    } else {
        gr_report_error(diagnostics, location,
                        "found no tracks; no piece or row of pieces has a track's outline and proportions "
                        "from any side; %s",
                        advice_for(&r, offer));
    }
}

const char *gr_selector_of_floor(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                                 const gr_running_gear *gear) {
    const gr_side_view *view = gear->tracks.items[0]->view;
    int32_t floor = gr_beyond(gear->tracks.items[0], -gear->up)->stand;
    if (floor == GR_NONE) {
        return NULL;
    }
    uint32_t node = gr_node_of_piece(model, soup, view->pieces, (uint32_t)floor);
    uint32_t triangles = 0;
    for (uint32_t i = 0; i < model->lods[0].part_count; i++) {
        const gr_part *part = &model->lods[0].parts[i];
        triangles += is_beneath(model, part->node, node) ? model->meshes[part->mesh].triangle_count : 0;
    }
    if (has_usable_name(model, node) && triangles == view->pieces->items[floor].triangle_count) {
        return gr_arena_format(arena, "{node: \"%s\"}", model->nodes[node].name);
    }
    return "SELECTION";
}
