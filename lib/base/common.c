#include "base/common.h"

#include <stdarg.h>
#include <stdio.h>

const char *gr_version(void) { return GR_VERSION; }

void gr_set_error(gr_error *error, gr_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    // Formatting aside first lets a caller wrap the message that `error` already holds.
    gr_error fresh = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

gr_status gr_read_definition(void *full, const void *given, gr_error *error) {
    if (!given) {
        return GR_OK;
    }
    uint32_t known_size;
    uint32_t given_size;
    memcpy(&known_size, full, sizeof known_size);
    memcpy(&given_size, given, sizeof given_size);
    if (given_size <= sizeof given_size) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "the definition has no size; start from its default function");
    }
    if (given_size > known_size) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED,
                       "the definition is newer than grouser " GR_VERSION
                       "; link the library that matches the headers");
    }
    memcpy(full, given, given_size);
    memcpy(full, &known_size, sizeof known_size);
    return GR_OK;
}
