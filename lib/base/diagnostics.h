// Errors and warnings, collected so that one run reports them all. Printing them is the host's job.
#pragma once

#include "base/arena.h"
#include "base/name_map.h"

// Lines and columns count from 1; 0 means unknown. A NULL file means no file in particular.
typedef struct gr_location {
    const char *file;
    uint32_t line, column;
} gr_location;

typedef enum gr_severity { GR_SEVERITY_NOTE, GR_SEVERITY_WARNING, GR_SEVERITY_ERROR } gr_severity;

typedef struct gr_diagnostic {
    gr_severity severity;
    gr_location location;
    const char *message; // "what is wrong; what to do"
} gr_diagnostic;

// Start with `gr_diagnostics diagnostics = {.arena = arena};`. Messages and file names are copied.
typedef struct gr_diagnostics {
    gr_arena *arena;
    GR_ARRAY(gr_diagnostic) list;
    uint32_t errors, warnings;
    uint32_t accepted; // a bit for each named warning that is not to be reported
} gr_diagnostics;

// The list stops growing here; the counts go on.
enum { GR_MAX_DIAGNOSTICS = 1000 };

static inline gr_location gr_in_file(const char *file) { return (gr_location){.file = file}; }

void gr_report(gr_diagnostics *diagnostics, gr_severity severity, gr_location location, const char *format,
               ...) GR_PRINTF(4);

// Orders each file's diagnostics by line, and drops repeats, as an error in a prefab has for each instance.
// Files keep the order in which they first came up.
void gr_tidy_diagnostics(gr_diagnostics *diagnostics);

// The name's index. If it is not known: GR_NONE, and an error that offers the nearest name.
int32_t gr_find_or_report(const gr_name_map *known, const char *name, const char *what, gr_location location,
                          gr_diagnostics *diagnostics);

// Yields false, so that a reader can `return gr_report_error(...)`.
#define gr_report_error(diagnostics, location, ...) \
    (gr_report(diagnostics, GR_SEVERITY_ERROR, location, __VA_ARGS__), gr_refused())
#define gr_report_warning(diagnostics, location, ...) \
    gr_report(diagnostics, GR_SEVERITY_WARNING, location, __VA_ARGS__)
#define gr_report_note(diagnostics, location, ...) \
    gr_report(diagnostics, GR_SEVERITY_NOTE, location, __VA_ARGS__)

// A call, unlike a bare `false`, may be discarded without a compiler's warning.
static inline bool gr_refused(void) { return false; }
