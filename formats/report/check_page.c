// The report is check.html with its style, its script and the results as JSON put in. The script builds
// everything from that JSON, and sets users' text only as text.
#include "formats/report/check_report.h"

#include "check/driving/recording.h"
#include "formats/json.h"
#include "formats/report/svg.h"

extern const char gr_check_html[], gr_check_css[], gr_check_js[], gr_run_js[], gr_view_js[], gr_plot_js[],
    gr_player_js[];

// Enough for a thousandth of a track's height at the far end of the course.
enum { DIGITS = 6 };

static json_t *floats_json(const float *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list,
                              json_real(gr_finite(values[i]) ? round((double)values[i] * 1e5) / 1e5 : 0.0));
    }
    return list;
}

static json_t *point_json(gr_vec2 point) { return floats_json((const float[]){point.x, point.y}, 2); }

static json_t *points_json(const gr_vec2 *points, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_array_append_new(list, point_json(points[i]));
    }
    return list;
}

static json_t *base64_json(gr_arena *arena, const uint8_t *bytes, size_t size) {
    gr_text text = {.arena = arena};
    gr_add_base64(&text, bytes, size);
    return json_string(gr_text_string(&text));
}

static json_t *track_json(const gr_recorded_track *recorded) {
    const gr_track *track = &recorded->track;
    json_t *wheels = json_array();
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        const gr_wheel *wheel = &track->wheels[i];
        json_array_append_new(wheels, json_pack("{so sf sf sb sb sf sf so}", "center",
                                                point_json(gr_v2(wheel->center.z, wheel->center.y)), "radius",
                                                (double)wheel->radius, "chainRadius",
                                                (double)wheel->chain_radius, "modelled", wheel->modelled,
                                                "sprocket", wheel->role == GR_WHEEL_SPROCKET, "up",
                                                (double)recorded->wheels[i].travel_up, "down",
                                                (double)recorded->wheels[i].travel_down, "pivot",
                                                wheel->swings ? point_json(wheel->pivot) : json_null()));
    }
    return json_pack("{sf sf sf si so so}", "x", (double)track->x, "inner", (double)track->inner, "outer",
                     (double)track->outer, "links", (int)track->link_count, "wheels", wheels, "points",
                     points_json(recorded->rest_points, recorded->point_count));
}

static json_t *course_json(const gr_recording *recording) {
    json_t *pieces = json_array();
    for (uint32_t i = 0; i < recording->course.pieces.count; i++) {
        const gr_course_piece *piece = &recording->course.pieces.items[i];
        json_array_append_new(pieces, json_pack("{so so so sb sf sf}", "center", point_json(piece->center),
                                                "half", point_json(piece->half), "along",
                                                point_json(piece->along), "round", piece->round, "right",
                                                (double)piece->right, "bank", (double)piece->bank));
    }
    json_t *stages = json_array();
    for (int i = 0; i < GR_STAGE_COUNT; i++) {
        json_array_append_new(stages, json_pack("{ss sf sb}", "name", gr_stage_names[i], "time",
                                                (double)recording->stage_times[i], "twin",
                                                i >= GR_STAGE_HEAD_ON_RAM && i <= GR_STAGE_REAR_RAM));
    }
    return json_pack("{sf so so}", "length", (double)recording->course.length, "pieces", pieces, "stages",
                     stages);
}

static json_t *run_json(gr_arena *arena, const gr_recording *recording) {
    json_t *tracks = json_array();
    for (uint32_t i = 0; i < recording->track_count; i++) {
        json_array_append_new(tracks, track_json(&recording->tracks[i]));
    }
    json_t *tyres = json_array();
    for (const gr_tyre *tyre = recording->tyres; tyre < recording->tyres + recording->tyre_count; tyre++) {
        json_array_append_new(tyres, json_pack("{sf so sf}", "x", (double)tyre->center.x, "center",
                                               point_json(gr_v2(tyre->center.z, tyre->center.y)), "radius",
                                               (double)tyre->radius));
    }
    json_t *carryings = json_array();
    for (uint32_t i = 0; i < recording->carryings.count; i++) {
        gr_carrying carrying = recording->carryings.items[i];
        json_array_append_new(carryings,
                              json_pack("{sf ss?}", "time", (double)carrying.time, "why", carrying.why));
    }
    return json_pack("{so so sf so so so so sf sf si so sf so}", "tyres", tyres, "carryings", carryings,
                     "width", (double)gr_aabb_size(recording->course.bounds).x, "subject",
                     gr_json_text(recording->subject), "course", course_json(recording), "tracks", tracks,
                     "silhouette", points_json(recording->silhouette, recording->silhouette_count), "front",
                     (double)recording->front, "back", (double)recording->back, "frames",
                     (int)recording->frame_count, "values",
                     floats_json(recording->values.items, recording->values.count), "shiftUnit",
                     (double)recording->shift_unit, "shifts",
                     base64_json(arena, (const uint8_t *)recording->shifts.items, recording->shifts.count));
}

static void add_runs(gr_arena *arena, const gr_check_report *report, json_t *inputs) {
    uint32_t room = GR_MAX_REPORTED_RUNS;
    for (int outcome = GR_FAIL; outcome >= GR_PASS; outcome--) {
        for (uint32_t i = 0; i < report->count; i++) {
            const gr_verdict *verdict = &report->inputs[i].verdict;
            if ((int)gr_verdict_outcome(verdict) != outcome) {
                continue;
            }
            json_t *runs = json_array();
            for (uint32_t k = 0; k < verdict->recordings.count && room > 0; k++, room--) {
                json_array_append_new(runs, run_json(arena, verdict->recordings.items[k]));
            }
            json_object_set_new(json_array_get(inputs, i), "runs", runs);
        }
    }
}

static void add_portraits(const gr_check_report *report, json_t *inputs) {
    for (uint32_t i = 0; i < report->count; i++) {
        gr_strings texts = report->inputs[i].portraits;
        json_t *list = json_array();
        for (uint32_t k = 0; k + 1 < texts.count; k += 2) {
            json_array_append_new(list, json_pack("{so ss}", "subject", gr_json_text(texts.items[k]), "svg",
                                                  texts.items[k + 1]));
        }
        json_object_set_new(json_array_get(inputs, i), "portraits", list);
    }
}

// The page shows a check's figures as the shell does.
static void add_figures(gr_arena *arena, const gr_check_report *report, json_t *inputs) {
    for (uint32_t i = 0; i < report->count; i++) {
        const gr_verdict *verdict = &report->inputs[i].verdict;
        json_t *checks = json_object_get(json_array_get(inputs, i), "checks");
        for (uint32_t k = 0; k < verdict->results.count; k++) {
            const gr_check_result *result = &verdict->results.items[k];
            gr_figures figures = gr_format_figures(arena, result);
            const char *bound = gr_arena_format(
                arena, "at %s %s", gr_check_kinds[result->check].at_least ? "least" : "most", figures.limit);
            json_object_update_new(json_array_get(checks, k),
                                   json_pack("{ss ss}", "figure",
                                             result->outcome == GR_SKIPPED ? "" : figures.value, "bound",
                                             bound));
        }
    }
}

// Within a script element, only "<" can end the JSON early, and JSON has that only inside strings.
static int add_json_piece(const char *piece, size_t size, void *page) {
    for (const char *bracket; (bracket = memchr(piece, '<', size));) {
        gr_text_append(page, piece, (size_t)(bracket - piece));
        gr_text_add(page, "\\u003c");
        size -= (size_t)(bracket + 1 - piece);
        piece = bracket + 1;
    }
    gr_text_append(page, piece, size);
    return 0;
}

// Copies the template up to a marker, and returns what follows that.
static const char *copy_up_to(gr_text *page, const char *template, const char *marker) {
    const char *found = strstr(template, marker);
    gr_text_append(page, template, (size_t)(found - template));
    return found + strlen(marker);
}

gr_text gr_check_page(gr_arena *arena, const gr_check_report *report) {
    json_t *results = gr_json_owned(arena, gr_check_json(report));
    add_runs(arena, report, json_object_get(results, "inputs"));
    add_figures(arena, report, json_object_get(results, "inputs"));
    add_portraits(report, json_object_get(results, "inputs"));

    gr_text page = {.arena = arena};
    const char *rest = copy_up_to(&page, gr_check_html, "@STYLE@");
    gr_text_add(&page, gr_check_css);
    rest = copy_up_to(&page, rest, "@RESULTS@");
    if (json_dump_callback(results, add_json_piece, &page, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS)) != 0) {
        gr_arena_fail(arena);
    }
    rest = copy_up_to(&page, rest, "@SCRIPT@");
    const char *const scripts[] = {gr_run_js, gr_view_js, gr_plot_js, gr_player_js, gr_check_js};
    for (size_t i = 0; i < GR_COUNT(scripts); i++) {
        gr_text_add(&page, scripts[i]);
    }
    gr_text_add(&page, rest);
    return page;
}
