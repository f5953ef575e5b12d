#include "cli/build/workers.h"

#include "base/text.h"
#include "cli/os/os.h"
#include "cli/output.h"
#include "compile/path.h"

#include <stdio.h>

enum { OUT_OF_MEMORY_EXIT = 3 };

typedef struct worker {
    cli_job *job; // NULL while it is idle
    cli_child child;
    double deadline;
    gr_text received;
} worker;

typedef struct assignment {
    cli *context;
    const cli_job *job;
    cli_work *work;
    int pipe;
} assignment;

static gr_status work_and_answer(void *argument) {
    const assignment *task = argument;
    gr_arena *arena = task->context->arena;
    cli_outcome outcome = {.diagnostics.arena = arena, .files = gr_files_like(&task->context->files, arena)};
    task->context->timings = (cli_timings){0};
    task->context->encoded_textures = 0;
    task->work(task->context, task->job->subject, &outcome);
    outcome.timings = task->context->timings;
    outcome.encoded_textures = task->context->encoded_textures;
    gr_bytes answer = cli_encode_outcome(arena, &outcome);
    cli_write_all(task->pipe, answer.data, answer.size);
    return GR_OK;
}

static int be_worker(void *argument, int pipe) {
    assignment *task = argument;
    task->pipe = pipe;
    return gr_arena_guard(task->context->arena, work_and_answer, task, NULL) == GR_OK ? 0
                                                                                      : OUT_OF_MEMORY_EXIT;
}

static void start(cli *context, worker *w, cli_job *job, cli_work *work) {
    job->outcome = (cli_outcome){.diagnostics.arena = context->arena, .files = cli_files(context->arena)};
    cli_child child;
    int failure =
        cli_start_child(be_worker, &(assignment){.context = context, .job = job, .work = work}, &child);
    if (failure) {
        gr_report_error(&job->outcome.diagnostics, gr_in_file(job->path),
                        "cannot start a worker: %s; try a lower -j", strerror(failure));
    } else {
        *w = (worker){
            job, child, cli_clock() + context->build.time_limit, {.arena = gr_arena_scratch(context->arena)}};
    }
}

static void report_failure(const cli *context, cli_job *job, cli_child_end end, bool timed_out) {
    gr_diagnostics *diagnostics = &job->outcome.diagnostics;
    gr_location location = gr_in_file(job->path);
    if (timed_out) {
        gr_report_error(diagnostics, location,
                        "it took longer than the time limit of %g s; check the file, or raise --time-limit",
                        context->build.time_limit);
    } else if (end.killed) {
        gr_report_error(diagnostics, location,
                        "its worker was killed, perhaps for lack of memory; try again with a lower -j");
    } else if (end.crash) {
        gr_report_error(diagnostics, location,
                        "its worker crashed (%s); the file may be damaged, so export it again", end.crash);
    } else if (end.status == OUT_OF_MEMORY_EXIT) {
        gr_report_error(diagnostics, location, "out of memory; simplify the model");
    } else {
        gr_report_error(diagnostics, location,
                        "its worker ended with status %d and no result; export the file again", end.status);
    }
}

static void finish(cli *context, worker *w, bool timed_out) {
    cli_child_end end = cli_finish_child(w->child, timed_out);
    gr_bytes answer = {gr_copy(context->arena, uint8_t, w->received.data, w->received.size),
                       w->received.size};
    gr_arena_destroy(w->received.arena);
    if (!cli_decode_outcome(context->arena, answer, &w->job->outcome)) {
        report_failure(context, w->job, end, timed_out);
    }
    for (uint32_t i = 0; i < w->job->outcome.timings.rows.count; i++) {
        cli_add_timing(context->arena, &context->timings, w->job->outcome.timings.rows.items[i]);
    }
    context->encoded_textures += w->job->outcome.encoded_textures;
    *w = (worker){0};
}

// Waits a moment for answers. Returns how many workers are still busy.
static uint32_t collect(cli *context, worker *workers, uint32_t count) {
    cli_child children[CLI_MAX_CHILDREN] = {0};
    bool ready[CLI_MAX_CHILDREN];
    for (uint32_t i = 0; i < count; i++) {
        children[i] = workers[i].child;
    }
    cli_await_children(children, count, ready);
    uint32_t busy = 0;
    for (uint32_t i = 0; i < count; i++) {
        worker *w = &workers[i];
        if (w->job && ready[i] && !cli_receive_from_child(w->child, &w->received)) {
            finish(context, w, false);
        } else if (w->job && !ready[i] && cli_clock() > w->deadline) {
            finish(context, w, true);
        }
        busy += w->job != NULL;
    }
    return busy;
}

static void show_progress(cli *context, uint32_t done, uint32_t count, const char *path) {
    static const char full[] = "########################";
    int width = (int)strlen(full);
    int filled = (int)((uint64_t)width * done / count);
    const char *name = cli_printable(context, gr_path_name(path));
    fprintf(stderr, "\r\033[K[%-*.*s] %u/%u %.40s", width, filled, full, done, count, name);
}

void cli_run_jobs(cli *context, cli_job *jobs, uint32_t count, cli_work *work) {
    GR_ARRAY(cli_job *) due = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!jobs[i].outcome.reused) {
            gr_push(context->arena, &due, &jobs[i]);
        }
    }
    uint32_t worker_count = GR_MIN(GR_MAX(context->build.jobs, 1), due.count);
    worker *workers = gr_new(context->arena, worker, worker_count);
    bool on_terminal = due.count > 0 && cli_is_terminal(stderr);
    fflush(stdout);
    context->board = due.count > 1 ? cli_open_board() : NULL;
    for (uint32_t started = 0, busy = 0; started < due.count || busy > 0;) {
        for (uint32_t i = 0; i < worker_count && started < due.count; i++) {
            if (!workers[i].job) {
                if (on_terminal) {
                    show_progress(context, started - busy, due.count, due.items[started]->path);
                }
                start(context, &workers[i], due.items[started++], work);
                busy += workers[i].job != NULL;
            }
        }
        busy = collect(context, workers, worker_count);
    }
    cli_close_board(context->board);
    context->board = NULL;
    if (on_terminal) {
        fputs("\r\033[K", stderr);
    }
    for (uint32_t i = 0; i < count; i++) {
        const gr_files *used = &jobs[i].outcome.files;
        for (uint32_t use = 0; use < used->uses.count; use++) {
            gr_note_use(&context->files, used->uses.items[use]);
        }
    }
}
