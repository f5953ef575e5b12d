#include "cli/rig_report.h"

#include "asset/chain.h"
#include "cli/output.h"
#include "formats/json.h"
#include "formats/model_file/model_file.h"
#include "rig/hints.h"
#include "rig/reorient.h"

#include <stdio.h>

static const double SURE = 0.7; // a lower confidence is shown as a warning

static json_t *describe_place(gr_vec2 place) {
    return json_pack("[oo]", gr_json_float(place.x), gr_json_float(place.y));
}

static json_t *describe_tyres(const gr_rig *rig) {
    json_t *tyres = json_array();
    for (uint32_t i = 0; i < rig->tyre_count; i++) {
        const gr_tyre *tyre = &rig->tyres[i];
        json_array_append_new(tyres, json_pack("{so so so so sb}", "center",
                                               gr_json_vec3(gr_transform_point(rig->frame, tyre->center)),
                                               "at", describe_place(gr_to_side_view(tyre->center)), "radius",
                                               gr_json_float(tyre->radius), "width",
                                               gr_json_float(tyre->width), "steers", tyre->steers));
    }
    return tyres;
}

static json_t *describe_wheel(const gr_rig *rig, const gr_wheel *wheel) {
    return json_pack("{ss so so so so sb sb so}", "role", gr_wheel_role_words[wheel->role], "center",
                     gr_json_vec3(gr_transform_point(rig->frame, wheel->center)), "at",
                     describe_place(gr_to_side_view(wheel->center)), "radius", gr_json_float(wheel->radius),
                     "width", gr_json_float(wheel->width), "modelled", wheel->modelled, "travels",
                     wheel->travels, "pivot", wheel->swings ? describe_place(wheel->pivot) : json_null());
}

static json_t *describe_distance(const gr_track *track, float distance) {
    return gr_was_compared_with_source(track) ? gr_json_float(distance) : json_null();
}

// The shortest link and the longest.
static json_t *describe_spacing(const gr_track *track) {
    float least = FLT_MAX;
    float most = 0.0f;
    for (uint32_t i = 0; i < track->link_count; i++) {
        least = gr_min(least, gr_link_length(track, i));
        most = gr_max(most, gr_link_length(track, i));
    }
    return json_pack("[oo]", gr_json_float(least * track->pitch), gr_json_float(most * track->pitch));
}

static json_t *describe_track(const gr_rig *rig, const gr_track *track) {
    json_t *wheels = json_array();
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        json_array_append_new(wheels, describe_wheel(rig, &track->wheels[i]));
    }
    json_t *points = json_array();
    for (uint32_t i = 0; i < track->point_count; i++) {
        gr_chain_point point = track->points[i];
        json_array_append_new(points,
                              json_pack("{s[oo] so}", "at", gr_json_float(point.position.x),
                                        gr_json_float(point.position.y), "wheel",
                                        point.wheel == GR_NONE ? json_null() : json_integer(point.wheel)));
    }
    const gr_track_quality *quality = &track->quality;
    json_t *figures =
        json_pack("{so so so so so si}", "to_source", describe_distance(track, quality->to_source),
                  "from_source", describe_distance(track, quality->from_source), "slip",
                  gr_json_float(quality->slip), "seam", gr_json_float(quality->seam), "uv_seam",
                  gr_json_float(quality->uv_seam), "leftovers", (int)quality->leftovers);
    return json_pack("{ss so si so so ss sb si so so so}", "kind", gr_track_kind_words[track->kind], "size",
                     gr_json_vec3(track->size), "links", (int)track->link_count, "pitch",
                     gr_json_float(track->pitch), "spacing", describe_spacing(track), "pitch_source",
                     gr_pitch_source_words[track->pitch_source], "bends", track->bends, "modelled_wheels",
                     (int)gr_modelled_wheels(track), "wheels", wheels, "points", points, "quality", figures);
}

json_t *cli_describe_rig(gr_arena *arena, const gr_rig *rig, const gr_rig_findings *findings) {
    json_t *tracks = json_array();
    for (uint32_t i = 0; i < rig->track_count; i++) {
        json_array_append_new(tracks, describe_track(rig, &rig->tracks[i]));
    }
    json_t *doubts = json_array();
    for (uint32_t i = 0; i < findings->doubts.count; i++) {
        json_array_append_new(doubts, json_string(findings->doubts.items[i]));
    }
    json_t *joints = json_array();
    for (uint32_t i = 0; i < findings->joints.count; i++) {
        json_array_append_new(joints, gr_json_text(findings->joints.items[i].name));
    }
    gr_vec3 forward = gr_rotate(rig->frame.rotation, gr_v3(0.0f, 0.0f, -1.0f));
    return json_pack("{ss ss so ss ss so so sb so so so}", "up", gr_axis_name(findings->up), "up_reason",
                     findings->up_reason, "forward", gr_json_vec3(forward), "heading",
                     gr_forward_text(arena, findings->forward), "forward_reason", findings->forward_reason,
                     "confidence", gr_json_float(rig->confidence), "doubts", doubts, "rigid", findings->rigid,
                     "tracks", tracks, "tyres", describe_tyres(rig), "joints", joints);
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static double number_of(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static double item_of(const json_t *object, const char *key, size_t index) {
    return json_number_value(json_array_get(json_object_get(object, key), index));
}

// "6", or "6/7" if the first and last tracks differ.
static const char *count_text(cli *context, const json_t *tracks, const char *key) {
    double first = number_of(json_array_get(tracks, 0), key);
    double last = number_of(json_array_get(tracks, json_array_size(tracks) - 1), key);
    return first == last ? gr_arena_format(context->arena, "%.0f", first)
                         : gr_arena_format(context->arena, "%.0f/%.0f", first, last);
}

static void print_row(cli *context, const json_t *input) {
    const json_t *vehicle = json_object_get(input, "vehicle");
    const char *name = cli_printable(context, text_of(input, "input"));
    if (!json_is_object(vehicle)) {
        printf("%s%-74s%s  %s\n", cli_paint(CLI_RED), "refused", cli_paint(CLI_PLAIN), name);
        return;
    }
    const json_t *tracks = json_object_get(vehicle, "tracks");
    const json_t *first = json_array_get(tracks, 0);
    double confidence = number_of(vehicle, "confidence");
    const char *size = gr_arena_format(context->arena, "%.3g x %.3g x %.3g", item_of(first, "size", 0),
                                       item_of(first, "size", 1), item_of(first, "size", 2));
    printf("%s%3.0f%%%s  %6zu  %-6s  %-22s  %6s  %7s  %-7s  %-2s  %s\n",
           cli_paint(confidence < SURE ? CLI_YELLOW : CLI_GREEN), 100.0 * confidence, cli_paint(CLI_PLAIN),
           json_array_size(tracks), text_of(first, "kind"), size,
           count_text(context, tracks, "modelled_wheels"), count_text(context, tracks, "links"),
           text_of(first, "pitch_source"), text_of(vehicle, "up"), name);
}

static void print_track(const json_t *track, size_t index, size_t count) {
    const json_t *quality = json_object_get(track, "quality");
    double error = fmax(number_of(quality, "to_source"), number_of(quality, "from_source"));
    if (count == 2) {
        printf("\n%s track", index == 0 ? "left" : "right");
    } else {
        printf("\ntrack %zu", index + 1);
    }
    printf(": %.0f %s links of %.3g m", number_of(track, "links"),
           json_is_true(json_object_get(track, "bends")) ? "bending" : "rigid", number_of(track, "pitch"));
    if (item_of(track, "spacing", 0) < item_of(track, "spacing", 1)) {
        printf(" (%.3g to %.3g, as modelled)", item_of(track, "spacing", 0), item_of(track, "spacing", 1));
    }
    if (json_is_null(json_object_get(quality, "to_source"))) {
        printf("; a link model is not compared with the source");
    } else {
        printf("; it strays from the source by %.2f%% of its length",
               100.0 * error / item_of(track, "size", 0));
    }
    printf("\n");
    const json_t *wheels = json_object_get(track, "wheels");
    for (size_t i = 0; i < json_array_size(wheels); i++) {
        const json_t *wheel = json_array_get(wheels, i);
        printf("  %-8s  at [%7.3f, %6.3f]  radius %.3f%s%s%s\n", text_of(wheel, "role"),
               item_of(wheel, "at", 0), item_of(wheel, "at", 1), number_of(wheel, "radius"),
               json_is_true(json_object_get(wheel, "travels")) ? "  travels" : "",
               json_is_array(json_object_get(wheel, "pivot")) ? "  on an arm" : "",
               json_is_true(json_object_get(wheel, "modelled")) ? "" : "  (a support, not modelled)");
    }
}

static void print_details(const json_t *vehicle) {
    printf("\nup: %s (%s)\nforward: %s (%s)\n", text_of(vehicle, "up"), text_of(vehicle, "up_reason"),
           text_of(vehicle, "heading"), text_of(vehicle, "forward_reason"));
    printf("places_from: %s (for a rig file that uses the places below)\n", text_of(vehicle, "heading"));
    if (json_is_true(json_object_get(vehicle, "rigid"))) {
        printf("rigid: true (its wheels have no springs)\n");
    }
    const json_t *joints = json_object_get(vehicle, "joints");
    for (size_t i = 0; i < json_array_size(joints); i++) {
        printf("%s%s%s", i == 0 ? "joints: " : ", ", json_string_value(json_array_get(joints, i)),
               i + 1 == json_array_size(joints) ? "\n" : "");
    }
    const json_t *doubts = json_object_get(vehicle, "doubts");
    for (size_t i = 0; i < json_array_size(doubts); i++) {
        printf("doubt: %s\n", json_string_value(json_array_get(doubts, i)));
    }
    const json_t *tracks = json_object_get(vehicle, "tracks");
    for (size_t i = 0; i < json_array_size(tracks); i++) {
        print_track(json_array_get(tracks, i), i, json_array_size(tracks));
    }
    const json_t *tyres = json_object_get(vehicle, "tyres");
    for (size_t i = 0; i < json_array_size(tyres); i++) {
        const json_t *tyre = json_array_get(tyres, i);
        printf("%s  tyre      at [%7.3f, %6.3f]  radius %.3f%s\n", i == 0 ? "\ntyres, from the left:\n" : "",
               item_of(tyre, "at", 0), item_of(tyre, "at", 1), number_of(tyre, "radius"),
               json_is_true(json_object_get(tyre, "steers")) ? "  steers" : "");
    }
}

void cli_print_rigs(cli *context, const json_t *inputs) {
    size_t count = json_array_size(inputs);
    const json_t *first = json_object_get(json_array_get(inputs, 0), "vehicle");
    if (count == 1 && !json_is_object(first)) {
        return;
    }
    printf("%ssure  tracks  kind    size in metres          wheels    links  pitch    up  model%s\n",
           cli_paint(CLI_BOLD), cli_paint(CLI_PLAIN));
    for (size_t i = 0; i < count; i++) {
        print_row(context, json_array_get(inputs, i));
    }
    if (count == 1) {
        print_details(first);
    }
}
