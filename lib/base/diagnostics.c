#include "base/diagnostics.h"

void gr_report(gr_diagnostics *diagnostics, gr_severity severity, gr_location location, const char *format,
               ...) {
    diagnostics->errors += severity == GR_SEVERITY_ERROR;
    diagnostics->warnings += severity == GR_SEVERITY_WARNING;
    bool first_error = severity == GR_SEVERITY_ERROR && diagnostics->errors == 1;
    if (diagnostics->list.count >= GR_MAX_DIAGNOSTICS && !first_error) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *message = gr_arena_vformat(diagnostics->arena, format, arguments);
    va_end(arguments);
    if (location.file) {
        location.file = gr_arena_string(diagnostics->arena, location.file);
    }
    gr_push(diagnostics->arena, &diagnostics->list, (gr_diagnostic){severity, location, message});
}
