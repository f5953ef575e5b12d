// The solver has dozens of short stages, too many to hand to the engine one by one. So all the workers
// walk the list of stages inside one task. Each has a share of every stage, which keeps the same data in the
// same core's cache, and then takes what is left of the others' shares. A worker only ever waits for pieces
// that another is running, so the engine may start the workers late, or one after the other.
#include "physics/jobs.h"

#include "base/common.h"

#include <stdatomic.h>

enum { MAX_WORKERS = 32 };

typedef struct counter {
    _Alignas(GR_CACHE_LINE) atomic_uint value;
} counter;

// Pieces are counted from the first stage on.
typedef struct job {
    const gr_parallel_for *stages;
    uint32_t stage_count, workers;
    void *context;
    counter finished;
    counter claimed[MAX_WORKERS]; // from each share
} job;

static uint32_t piece_count(const gr_parallel_for *stage) {
    return (stage->end - stage->begin + stage->grain - 1) / stage->grain;
}

static void relax_processor(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

// Runs what is unclaimed of one share of a stage, and returns how many pieces that was. `*earlier` counts the
// share's pieces in the stages before, and then in this one too.
static uint32_t run_share(job *shared, const gr_parallel_for *stage, uint32_t share, uint32_t *earlier) {
    uint32_t pieces = piece_count(stage);
    uint32_t first = (pieces * share + shared->workers - 1) / shared->workers;
    uint32_t last = (pieces * (share + 1) + shared->workers - 1) / shared->workers;
    uint32_t limit = *earlier + last - first;
    uint32_t done = 0;
    atomic_uint *claimed = &shared->claimed[share].value;
    for (unsigned next = atomic_load(claimed); next < limit;) {
        if (atomic_compare_exchange_weak(claimed, &next, next + 1)) {
            uint32_t begin = stage->begin + (first + next - *earlier) * stage->grain;
            stage->function(shared->context, begin, GR_MIN(begin + stage->grain, stage->end));
            done++;
            next++;
        }
    }
    *earlier = limit;
    return done;
}

static void work(void *context, uint32_t worker) {
    job *shared = context;
    uint32_t earlier[MAX_WORKERS] = {0};
    uint32_t pieces_before = 0;
    for (uint32_t i = 0; i < shared->stage_count && worker < shared->workers; i++) {
        while (atomic_load(&shared->finished.value) < pieces_before) {
            relax_processor();
        }
        uint32_t done = 0;
        for (uint32_t turn = 0; turn < shared->workers; turn++) {
            uint32_t share = (worker + turn) % shared->workers;
            done += run_share(shared, &shared->stages[i], share, &earlier[share]);
        }
        if (done) {
            atomic_fetch_add(&shared->finished.value, done);
        }
        pieces_before += piece_count(&shared->stages[i]);
    }
}

static bool is_worth_sharing(const gr_parallel_for *stages, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (piece_count(&stages[i]) > 1) {
            return true;
        }
    }
    return false;
}

void gr_run_stages(const gr_tasks *tasks, const gr_parallel_for *stages, uint32_t count, void *context) {
    if (gr_has_threads(tasks) && is_worth_sharing(stages, count)) {
        job shared = {.stages = stages,
                      .stage_count = count,
                      .workers = GR_MIN(tasks->workers, MAX_WORKERS),
                      .context = context};
        tasks->run(tasks->user, work, &shared);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        stages[i].function(context, stages[i].begin, stages[i].end);
    }
}
