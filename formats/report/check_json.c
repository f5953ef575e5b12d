#include "formats/report/check_report.h"

#include "formats/json.h"

bool gr_outcome_passes(const gr_check_report *report, gr_outcome outcome) {
    return outcome < (report->strict ? GR_WARN : GR_FAIL);
}

bool gr_input_passes(const gr_check_report *report, const gr_checked_input *input) {
    return gr_outcome_passes(report, gr_verdict_outcome(&input->verdict));
}

bool gr_report_passes(const gr_check_report *report) {
    bool passes = true;
    for (uint32_t i = 0; i < report->count; i++) {
        passes = passes && gr_input_passes(report, &report->inputs[i]);
    }
    return passes;
}

enum { FEWEST_DIGITS = 3, MOST_DIGITS = 9 };

static const char *format_figure(gr_arena *arena, const char *unit, float value, int digits) {
    if (!gr_finite(value)) {
        return "-";
    }
    const char *space = unit[0] == '\0' || unit[0] == '%' ? "" : " ";
    double scale = pow(10.0, digits + 1);
    double rounded = round((double)value * scale) / scale;
    return fabs(rounded) < 0.09995 * scale ? gr_arena_format(arena, "%.*g%s%s", digits, rounded, space, unit)
                                           : gr_arena_format(arena, "%.0f%s%s", rounded, space, unit);
}

gr_figures gr_format_figures(gr_arena *arena, const gr_check_result *result) {
    const char *unit = gr_check_kinds[result->check].unit;
    bool past = result->outcome >= GR_WARN && result->value != result->limit;
    for (int digits = FEWEST_DIGITS;; digits++) {
        gr_figures figures = {format_figure(arena, unit, result->value, digits),
                              format_figure(arena, unit, result->limit, digits)};
        if (!past || digits == MOST_DIGITS || strcmp(figures.value, figures.limit) != 0) {
            return figures;
        }
    }
}

static json_t *result_json(const gr_check_result *result) {
    const gr_check_kind *kind = &gr_check_kinds[result->check];
    return json_pack("{ss ss so so ss sb so so so so}", "name", kind->name, "status",
                     gr_outcome_name(result->outcome), "value",
                     result->outcome == GR_SKIPPED ? json_null() : gr_json_float(result->value), "limit",
                     gr_json_float(result->limit), "unit", kind->unit, "at_least", kind->at_least, "message",
                     gr_json_text(result->message), "subject", gr_json_text(result->subject), "time",
                     result->time < 0.0f ? json_null() : gr_json_float(result->time), "track",
                     result->track == GR_NONE ? json_null() : json_integer(result->track));
}

json_t *gr_check_json(const gr_check_report *report) {
    json_t *inputs = json_array();
    for (uint32_t i = 0; i < report->count; i++) {
        const gr_checked_input *input = &report->inputs[i];
        json_t *checks = json_array();
        for (uint32_t k = 0; k < input->verdict.results.count; k++) {
            json_array_append_new(checks, result_json(&input->verdict.results.items[k]));
        }
        json_array_append_new(inputs, json_pack("{so sb ss so so}", "input", gr_json_text(input->path),
                                                "passed", gr_input_passes(report, input), "kind", input->kind,
                                                "note", gr_json_text(input->note), "checks", checks));
    }
    return json_pack("{sb sb so}", "passed", gr_report_passes(report), "strict", report->strict, "inputs",
                     inputs);
}
