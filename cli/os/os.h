// Everything that the program asks of the operating system.
#pragma once

#include "base/text.h"
#include "compile/files.h"

#include <stdio.h>

// disk.c

extern const gr_disk cli_disk;

// A record of reads from the real disk, with no root.
static inline gr_files cli_files(gr_arena *arena) { return (gr_files){.arena = arena, .disk = &cli_disk}; }

// All zero if it is missing.
gr_disk_entry cli_inspect(const char *path);
bool cli_exists(const char *path);
// Sets a file's time to now.
bool cli_touch(const char *path);
void cli_remove(const char *path);
// Whether the path, taken as a shell pattern, names some other file first.
bool cli_glob_finds_another(const char *path);

// whole_file.c

void cli_make_folders(gr_arena *arena, const char *folder);

// Makes the file's folder if need be. Returns 0 or an errno value, and on failure leaves what was there.
int cli_write_whole_file(gr_arena *arena, const char *path, const void *data, size_t size);

typedef struct cli_whole_file {
    const char *path;
    const void *data;
    size_t size;
} cli_whole_file;

// The same for files that belong together: none is replaced until all are written, and then they are in
// order. On failure, `*failed` is the path that it was at.
int cli_write_whole_files(gr_arena *arena, const cli_whole_file *files, uint32_t count, const char **failed);

// Whoever reads a file to change it holds this lock until it is written. It is on the file's folder, since a
// write replaces the file itself, and lasts as long as `arena`. Returns 0 or an errno value, which is
// EWOULDBLOCK if others held it for all of `seconds`.
int cli_lock_for_edit(gr_arena *arena, const char *path, double seconds);

// Writes to an open file until all is written. Returns 0 or an errno value.
int cli_write_all(int file, const void *bytes, size_t size);

// threads.c

// Starts `count` - 1 threads, which work beside the caller. With a count of one, or if the system gives no
// threads, the tasks are zeroed and all work stays on the calling thread.
gr_tasks cli_start_threads(uint32_t count);

void cli_stop_threads(gr_tasks *tasks);

// child.c

enum { CLI_MAX_CHILDREN = 256 };

// A copy of this process that sends back one answer through a pipe.
typedef struct cli_child {
    int process, pipe;
} cli_child;

// The child runs `work`, which writes to `pipe`, and exits with what that returns. It does not outlive its
// parent, and its stdout is stderr. Returns 0 or an errno value.
int cli_start_child(int (*work)(void *argument, int pipe), void *argument, cli_child *child);

// Waits a moment for any of them to send or to end, and says which have. A zeroed child is passed over.
void cli_await_children(const cli_child *children, uint32_t count, bool *ready);

// Adds what has come to `answer`. False at its end.
bool cli_receive_from_child(cli_child child, gr_text *answer);

typedef struct cli_child_end {
    bool killed;       // from outside, as when memory runs short
    const char *crash; // the name of any other signal that ended it, or NULL
    int status;        // if it exited
} cli_child_end;

// Waits for a child to end, or with `stop`, ends it.
cli_child_end cli_finish_child(cli_child child, bool stop);

// board.c

// Where children leave things for each other, by key. It is a file with no name, so nothing outlasts them. A
// NULL board, which is what a failure to open one gives, holds nothing and makes nobody wait.
typedef struct cli_board cli_board;

cli_board *cli_open_board(void);
void cli_close_board(cli_board *board);

// Waits until no other process has claimed the key, and claims it; or gives it up, as a process's end does.
void cli_claim_on_board(cli_board *board, gr_digest key, bool claim);

// The key must be claimed. Reading gives no bytes if there are none.
gr_bytes cli_read_from_board(cli_board *board, gr_arena *arena, gr_digest key);
void cli_write_to_board(cli_board *board, gr_digest key, gr_bytes bytes);

// system.c

void cli_set_up_process(void);

// For libraries that take their settings from nowhere else.
void cli_set_environment(const char *name, const char *value);
// Those that this process may use: a build farm or a container may give it only some.
uint32_t cli_count_cores(void);
const char *cli_program_path(void);
// Of the loaded shared library whose name starts so, or NULL.
const char *cli_library_path(const char *prefix);
bool cli_is_terminal(FILE *stream);
// Control characters and broken UTF-8 become \xNN.
const char *cli_escape_controls(gr_arena *arena, const char *text);
// In upper case, as Windows compares names. Bytes that are not UTF-8 stay as they are.
const char *cli_fold_case(gr_arena *arena, const char *text);
// Seconds from some fixed moment.
double cli_clock(void);
