// The results of `grouser check`, as JSON, as JUnit XML and as a page.
#pragma once

#include "base/text.h"
#include "check/check.h"
#include "compile/files.h"

#include <jansson.h>

// A page holds the runs of this many vehicles, worst first, so that a fleet's stays small enough to open.
enum { GR_MAX_REPORTED_RUNS = 32 };

typedef struct gr_checked_input {
    const char *path;
    const char *kind; // "vehicle", "track", "prop", "scene", or "unknown" if it did not compile
    const char *note; // on how it was taken; may be NULL
    gr_verdict verdict;
    gr_strings portraits; // for the page: a model's name and then its SVG, by turns
} gr_checked_input;

typedef struct gr_check_report {
    gr_checked_input *inputs;
    uint32_t count;
    bool strict; // a warning fails
} gr_check_report;

bool gr_outcome_passes(const gr_check_report *report, gr_outcome outcome);
bool gr_input_passes(const gr_check_report *report, const gr_checked_input *input);
bool gr_report_passes(const gr_check_report *report);

// A result's value and limit with their unit, such as "2.5%" or "0.31 m". They have three digits, or as many
// more as it takes to show that a value is past its limit.
typedef struct gr_figures {
    const char *value, *limit;
} gr_figures;

gr_figures gr_format_figures(gr_arena *arena, const gr_check_result *result);

// What schemas/check.schema.json describes.
json_t *gr_check_json(const gr_check_report *report);

gr_text gr_check_junit(gr_arena *arena, const gr_check_report *report);

// One page that needs nothing else.
gr_text gr_check_page(gr_arena *arena, const gr_check_report *report);
