#include "rig/find/search.h"

#include "base/text.h"

enum { MAX_LISTED = 8 };

// Few vehicles on tyres have more axles than this.
enum { MOST_TYRED_AXLES = 4 };

static const float WORTH_OFFERING = -1.5f; // a score, once a plain shape is excused
static const float NEAR_MISS = -5.0f;
static const float SAME_SIDE = 0.9f;       // a cosine
static const float MARGIN = 0.001f;        // of a region's length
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
static bool name_tells_it_apart(const refusal *r, gr_hypotheses vehicles, uint32_t index, uint32_t node) {
    bool apart = has_usable_name(r->model, node);
    for (uint32_t i = 0; i < vehicles.count; i++) {
        apart &= i == index || !is_beneath(r->model, node_of_vehicle(r, vehicles.items[i]->tracks), node);
    }
    return apart;
}

// A part of the vehicle: a track's node, or else the room that its tracks take.
static const char *selector_of(const refusal *r, gr_hypotheses vehicles, uint32_t index) {
    gr_loops tracks = vehicles.items[index]->tracks;
    uint32_t node = node_of_vehicle(r, tracks);
    // Exporters put a mesh in a nameless or numbered child of the node that the artist knows.
    int32_t parent = r->model->nodes[node].parent;
    if (parent != GR_NONE && name_tells_it_apart(r, vehicles, index, (uint32_t)parent)) {
        node = (uint32_t)parent;
    }
    if (name_tells_it_apart(r, vehicles, index, node)) {
        return gr_arena_format(r->arena, "{node: \"%s\"}", r->model->nodes[node].name);
    }
    float length = gr_aabb_size(tracks.items[0]->box).z;
    gr_aabb room =
        gr_aabb_grow(gr_box_in_model(tracks.items[0]->view, gr_box_of_loops(tracks)), 0.02f * length);
    return region_text(r, room, length);
}

static const char *list_vehicles(const refusal *r, gr_hypotheses vehicles) {
    gr_text text = {.arena = r->arena};
    gr_text_format(&text,
                   "the model holds %u tracked vehicles; pick one in a rig file, under 'vehicle:', with ",
                   vehicles.count);
    for (uint32_t i = 0; i < GR_MIN(vehicles.count, (uint32_t)MAX_LISTED); i++) {
        gr_text_format(&text, "%s'around: %s'", i > 0 ? " or " : "", selector_of(r, vehicles, i));
    }
    return text.data;
}

gr_selection gr_regions_to_offer(gr_arena *arena, const gr_soup *soup, const gr_hypothesis *hypothesis) {
    gr_selection regions = {0};
    bool worthy = hypothesis->tracks.count > 1 && hypothesis->excused >= WORTH_OFFERING;
    for (uint32_t i = 0; worthy && i < hypothesis->tracks.count; i++) {
        gr_aabb box = gr_box_in_model(&hypothesis->aspect->view, hypothesis->tracks.items[i]->box);
        box = gr_aabb_grow(box, MARGIN * gr_largest(gr_aabb_size(box)));
        box = gr_aabb_between(gr_add(box.min, soup->center), gr_add(box.max, soup->center));
        gr_push(arena, &regions, (gr_selector){.region = gr_copy(arena, gr_aabb, &box, 1)});
    }
    return regions;
}

static const char *advice_for(const refusal *r, gr_selection offer, const char *otherwise) {
    if (offer.count == 0) {
        return otherwise;
    }
    gr_text text = {.arena = r->arena};
    gr_text_add(&text,
                "if the parts that it stands on are its tracks, say so in a rig file: 'vehicle: {tracks: [");
    for (uint32_t i = 0; i < offer.count; i++) {
        gr_aabb box = *offer.items[i].region;
        box = gr_aabb_between(gr_sub(box.min, r->soup->center), gr_sub(box.max, r->soup->center));
        gr_text_format(&text, "%s%s", i > 0 ? ", " : "",
                       region_text(r, box, OFFER_PRECISION * gr_largest(gr_aabb_size(box))));
    }
    gr_text_add(&text, "]}'");
    return text.data;
}

const gr_loop *gr_find_odd_track(const gr_search *search) {
    for (uint32_t i = 0; i < search->ranked.count; i++) {
        const gr_hypothesis *h = search->ranked.items[i];
        const gr_loop *loop = h->tracks.items[0];
        if (gr_is_lopsided(h) && gr_is_whole_ring(loop) && loop->wheels.count >= GR_ROW_OF_WHEELS &&
            !gr_beyond(&h->footing, -h->up)->wheeled && gr_beyond(&h->footing, -h->up)->reach < 0.1f) {
            return loop;
        }
    }
    return NULL;
}

static uint32_t count_axles(const gr_search *search) {
    return search->side ? gr_count_paired_axles(search->side) : 0;
}

// Where wheels show which side is which, what was seen from other sides is beside the point.
static const gr_hypothesis *nearest_miss(const gr_search *search, bool wheeled) {
    for (uint32_t i = 0; wheeled && i < search->ranked.count; i++) {
        const gr_hypothesis *h = search->ranked.items[i];
        if (fabsf(gr_dot(h->aspect->view.axes.x, search->side->view.axes.x)) > SAME_SIDE) {
            return h;
        }
    }
    return search->ranked.items[0];
}

static const char *describe_miss(const refusal *r, const gr_search *search) {
    uint32_t axles = count_axles(search);
    const char *seen =
        axles > 1 ? gr_arena_format(r->arena, "it has %u axles, but no track goes round them; ", axles) : "";
    if (search->ranked.count == 0) {
        return gr_arena_format(
            r->arena, "%sno piece or row of pieces has a track's outline and proportions from any side",
            seen);
    }
    const gr_hypothesis *miss = nearest_miss(search, axles > 1);
    const char *objection =
        miss->objection ? miss->objection : "it has no wheels or links, and does not rise at both ends";
    return gr_arena_format(
        r->arena, "%sthe nearest thing is %s, but %s", seen, describe_loop(r, miss->tracks.items[0]),
        miss->evidence.score >= 0.0f ? "it cannot be cut from the hull without harm" : objection);
}

static bool has_near_miss(const gr_search *search) {
    const gr_hypothesis *miss = search->ranked.count > 0 ? search->ranked.items[0] : NULL;
    if (!miss || miss->tracks.count < 2 || miss->evidence.score < NEAR_MISS) {
        return false;
    }
    bool named = miss->aspect->words[miss->tracks.items[0]->pieces.items[0]] & GR_WORD_TRACK;
    return named || miss->features.armed || miss->evidence.score >= 0.0f;
}

// Tracks that are welded to the hull, or in shreds, leave nothing like a track. Their wheels still show.
void gr_warn_of_near_miss(gr_arena *arena, const gr_search_input *input, const gr_search *search,
                          gr_location location, gr_diagnostics *diagnostics) {
    if (has_near_miss(search) || count_axles(search) > MOST_TYRED_AXLES) {
        refusal r = {arena, input->model, input->soup};
        gr_report_warning(
            diagnostics, location,
            "it is taken for a prop, though it may have tracks: %s; grouser rig says what to write",
            describe_miss(&r, search));
    }
}

void gr_explain_refusal(gr_arena *arena, const gr_search_input *input, const gr_search *search,
                        gr_selection offer, gr_location location, gr_diagnostics *diagnostics) {
    refusal r = {arena, input->model, input->soup};
    const gr_rig_hints *hints = input->hints;
    const gr_loop *odd = gr_find_odd_track(search);
    if (search->vehicles.count > 1) {
        gr_report_error(diagnostics, location, "%s", list_vehicles(&r, search->vehicles));
    } else if (hints->tracks.count > 0) {
        gr_report_error(diagnostics, hints->tracks.items[0].location,
                        "what 'tracks' picks does not go round an outline, seen from any side that 'up' and "
                        "'forward' allow; pick the whole of each track");
    } else if (odd) {
        gr_report_error(
            diagnostics, location,
            "found one track (%s) but none on the other side of the body, where it may be missing or "
            "welded to the hull; %s",
            describe_loop(&r, odd),
            advice_for(&r, offer, "pick the tracks in a rig file: 'vehicle: {tracks: {node: NAME}}'"));
    } else if (hints->select.count > 0) {
        gr_report_error(diagnostics, hints->select.items[0].location,
                        "found no tracks in what 'select' picks; list all of the vehicle's nodes, or write "
                        "'around' in its place, which brings along what touches them");
    } else {
        gr_report_error(diagnostics, location, "found no tracks; %s; %s", describe_miss(&r, search),
                        advice_for(&r, offer, pick_tracks));
    }
}
