// Shares work out among the engine's threads.
#pragma once

#include <grouser/base.h>

typedef struct gr_range {
    uint32_t begin, end;
} gr_range;

typedef void gr_range_function(void *context, uint32_t begin, uint32_t end);

// Items that do not depend on each other. A thread takes `grain` of them at a time.
typedef struct gr_parallel_for {
    gr_range_function *function;
    uint32_t begin, end, grain;
} gr_parallel_for;

static inline bool gr_has_threads(const gr_tasks *tasks) { return tasks->run && tasks->workers > 1; }

// Each stage ends before the next begins.
void gr_run_stages(const gr_tasks *tasks, const gr_parallel_for *stages, uint32_t count, void *context);

static inline void gr_run_range(const gr_tasks *tasks, gr_range_function *function, uint32_t count,
                                uint32_t grain, void *context) {
    gr_run_stages(tasks, &(gr_parallel_for){function, 0, count, grain}, 1, context);
}
