// What the benchmarks share.
#pragma once

#include <grouser/base.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// Seconds of this thread's processor time.
static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// The same of all threads.
static inline double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static inline void require_ok(gr_status status, const gr_error *error) {
    if (status != GR_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(2);
    }
}
