// JUnit XML, as build servers read it: a suite for each input, a case for each check.
#include "formats/report/check_report.h"

#include "formats/report/svg.h"

static void add_attribute(gr_text *xml, const char *name, const char *value) {
    gr_text_format(xml, " %s=\"", name);
    gr_add_markup_text(xml, value);
    gr_text_add(xml, "\"");
}

static void add_case(gr_text *xml, const gr_check_report *report, const gr_check_result *result) {
    gr_text_add(xml, "    <testcase");
    add_attribute(xml, "classname", result->subject);
    add_attribute(xml, "name", gr_check_kinds[result->check].name);
    gr_text_add(xml, ">");
    gr_figures numbers = gr_format_figures(xml->arena, result);
    const char *figures =
        gr_arena_format(xml->arena, "%s, limit %s: %s", numbers.value, numbers.limit, result->message);
    if (result->outcome == GR_SKIPPED) {
        gr_text_add(xml, "<skipped");
        add_attribute(xml, "message", result->message);
        gr_text_add(xml, "/>");
    } else if (!gr_outcome_passes(report, result->outcome)) {
        gr_text_add(xml, "<failure");
        add_attribute(xml, "type", gr_outcome_name(result->outcome));
        add_attribute(xml, "message", figures);
        gr_text_add(xml, ">"); // some servers show only the text
        gr_add_markup_text(xml, figures);
        gr_text_add(xml, "</failure>");
    } else {
        gr_text_format(xml, "<system-out>%s: ", gr_outcome_name(result->outcome));
        gr_add_markup_text(xml, figures);
        gr_text_add(xml, "</system-out>");
    }
    gr_text_add(xml, "</testcase>\n");
}

gr_text gr_check_junit(gr_arena *arena, const gr_check_report *report) {
    gr_text xml = {.arena = arena};
    gr_text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"grouser check\">\n");
    for (uint32_t i = 0; i < report->count; i++) {
        const gr_verdict *verdict = &report->inputs[i].verdict;
        uint32_t failures = 0;
        uint32_t skipped = 0;
        for (uint32_t k = 0; k < verdict->results.count; k++) {
            failures += !gr_outcome_passes(report, verdict->results.items[k].outcome);
            skipped += verdict->results.items[k].outcome == GR_SKIPPED;
        }
        gr_text_add(&xml, "  <testsuite");
        add_attribute(&xml, "name", report->inputs[i].path);
        gr_text_format(&xml, " tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\">\n",
                       verdict->results.count, failures, skipped);
        for (uint32_t k = 0; k < verdict->results.count; k++) {
            add_case(&xml, report, &verdict->results.items[k]);
        }
        gr_text_add(&xml, "  </testsuite>\n");
    }
    gr_text_add(&xml, "</testsuites>\n");
    return xml;
}
