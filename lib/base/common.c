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
