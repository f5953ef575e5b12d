// A step hands out several jobs within a millisecond, and waking a thread takes longer than some of them. So
// an idle thread spins for a moment before it sleeps. Shares go to whichever thread asks first, so a job
// never waits for a thread that the system has not yet run.
#include "cli/os/os.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MAX_THREADS = 64, YIELDS_BEFORE_SLEEP = 2000 };

typedef struct thread_pool {
    pthread_t threads[MAX_THREADS];
    uint32_t thread_count;
    pthread_mutex_t mutex;
    pthread_cond_t work_arrived;
    gr_task_function *function;
    void *context;
    atomic_uint unclaimed, unfinished;
    atomic_bool stopping;
} thread_pool;

static void do_shares(thread_pool *pool) {
    unsigned left = atomic_load(&pool->unclaimed);
    while (left > 0) {
        if (atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) {
            pool->function(pool->context, pool->thread_count + 1 - left);
            atomic_fetch_sub(&pool->unfinished, 1);
            left = atomic_load(&pool->unclaimed);
        }
    }
}

static bool is_wanted(thread_pool *pool) {
    return atomic_load(&pool->unclaimed) > 0 || atomic_load(&pool->stopping);
}

static void wait_until_wanted(thread_pool *pool) {
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (is_wanted(pool)) {
            return;
        }
        sched_yield();
    }
    pthread_mutex_lock(&pool->mutex);
    while (!is_wanted(pool)) {
        pthread_cond_wait(&pool->work_arrived, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
}

static void wake_threads(thread_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(&pool->work_arrived);
    pthread_mutex_unlock(&pool->mutex);
}

static void *serve(void *user) {
    thread_pool *pool = user;
    while (!atomic_load(&pool->stopping)) {
        wait_until_wanted(pool);
        do_shares(pool);
    }
    return NULL;
}

static void run(void *user, gr_task_function *function, void *context) {
    thread_pool *pool = user;
    pool->function = function;
    pool->context = context;
    atomic_store(&pool->unfinished, pool->thread_count + 1);
    atomic_store(&pool->unclaimed, pool->thread_count + 1);
    wake_threads(pool);
    do_shares(pool);
    while (atomic_load(&pool->unfinished) > 0) {
        sched_yield();
    }
}

gr_tasks cli_start_threads(uint32_t count) {
    thread_pool *pool = count > 1 ? calloc(1, sizeof *pool) : NULL;
    if (!pool) {
        return (gr_tasks){0};
    }
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->work_arrived, NULL);
    while (pool->thread_count + 1 < count && pool->thread_count + 1 < MAX_THREADS &&
           pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) == 0) {
        pool->thread_count++;
    }
    gr_tasks tasks = {.run = run, .workers = pool->thread_count + 1, .user = pool};
    if (pool->thread_count == 0) {
        cli_stop_threads(&tasks);
    }
    return tasks;
}

void cli_stop_threads(gr_tasks *tasks) {
    thread_pool *pool = tasks->user;
    if (!pool) {
        return;
    }
    atomic_store(&pool->stopping, true);
    wake_threads(pool);
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i], NULL);
    }
    pthread_cond_destroy(&pool->work_arrived);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
    *tasks = (gr_tasks){0};
}
