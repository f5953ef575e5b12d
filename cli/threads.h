// The threads behind -j.
#pragma once

#include <grouser/base.h>

// Starts `count` - 1 threads, which work beside the caller. With a count of one, or if the system gives no
// threads, the tasks are zeroed and all work stays on the calling thread.
gr_tasks cli_start_threads(uint32_t count);

void cli_stop_threads(gr_tasks *tasks);
