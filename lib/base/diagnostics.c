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

static bool same_file(const gr_diagnostic *a, const gr_diagnostic *b) {
    return strcmp(a->location.file ? a->location.file : "", b->location.file ? b->location.file : "") == 0;
}

static uint64_t position_of(const gr_diagnostic *item) {
    return (uint64_t)item->location.line << 32 | item->location.column;
}

// An insertion sort, since the list is short.
void gr_tidy_diagnostics(gr_diagnostics *diagnostics) {
    gr_diagnostic *items = diagnostics->list.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        gr_diagnostic item = items[i];
        uint32_t place = kept;
        bool repeats = false;
        for (uint32_t other = kept; other-- > 0 && !repeats;) {
            if (same_file(&items[other], &item)) {
                place = position_of(&items[other]) > position_of(&item) ? other : place;
                repeats = position_of(&items[other]) == position_of(&item) &&
                          strcmp(items[other].message, item.message) == 0;
            }
        }
        if (!repeats) {
            memmove(&items[place + 1], &items[place], (kept++ - place) * sizeof item);
            items[place] = item;
        }
    }
    diagnostics->list.count = kept;
}

int32_t gr_find_or_report(const gr_name_map *known, const char *name, const char *what, gr_location location,
                          gr_diagnostics *diagnostics) {
    // Searching a large scene for the nearest name is slow, and helps only with the first errors.
    enum { ERRORS_WITH_ADVICE = 50 };
    int32_t index = gr_name_map_find(known, name);
    if (index != GR_NONE) {
        return index;
    }
    const char *nearest = diagnostics->errors < ERRORS_WITH_ADVICE ? gr_name_map_nearest(known, name) : NULL;
    if (nearest) {
        gr_report_error(diagnostics, location, "unknown %s '%s'; did you mean '%s'?", what, name, nearest);
    } else {
        gr_report_error(diagnostics, location, "unknown %s '%s'; define it, or remove this", what, name);
    }
    return GR_NONE;
}
