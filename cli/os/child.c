// Child processes.
#include "cli/os/os.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { POLL_MILLISECONDS = 100 };

int cli_start_child(int (*work)(void *argument, int pipe), void *argument, cli_child *child) {
    int ends[2];
    if (pipe(ends) != 0) {
        return errno;
    }
    pid_t parent = getpid();
    pid_t process = fork();
    if (process == 0) {
        close(ends[0]);
#ifdef __linux__
        // However the parent ends, even by SIGKILL.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
#ifdef __GLIBC__
        // Each stage frees its scratch, and the next takes as much again. Keeping it spares the page faults.
        mallopt(M_MMAP_THRESHOLD, 8 << 20);
        mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
        // Nothing that a library prints may land among the results.
        dup2(STDERR_FILENO, STDOUT_FILENO);
        _exit(getppid() == parent ? work(argument, ends[1]) : 0);
    }
    int failure = process < 0 ? errno : 0;
    close(ends[1]);
    if (failure) {
        close(ends[0]);
    } else {
        *child = (cli_child){process, ends[0]};
    }
    return failure;
}

void cli_await_children(const cli_child *children, uint32_t count, bool *ready) {
    struct pollfd pipes[CLI_MAX_CHILDREN];
    for (uint32_t i = 0; i < count; i++) {
        pipes[i] = (struct pollfd){.fd = children[i].process ? children[i].pipe : -1, .events = POLLIN};
    }
    poll(pipes, count, POLL_MILLISECONDS);
    for (uint32_t i = 0; i < count; i++) {
        ready[i] = pipes[i].revents != 0;
    }
}

bool cli_receive_from_child(cli_child child, gr_text *answer) {
    char chunk[1 << 16];
    ssize_t size = read(child.pipe, chunk, sizeof chunk);
    if (size > 0) {
        gr_text_append(answer, chunk, (size_t)size);
    }
    return size > 0 || (size < 0 && errno == EINTR);
}

cli_child_end cli_finish_child(cli_child child, bool stop) {
    if (stop) {
        kill(child.process, SIGKILL);
    }
    close(child.pipe);
    int status = 0;
    while (waitpid(child.process, &status, 0) < 0 && errno == EINTR) {
    }
    if (!WIFSIGNALED(status)) {
        return (cli_child_end){.status = WEXITSTATUS(status)};
    }
    bool killed = WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM;
    return (cli_child_end){.killed = killed, .crash = killed ? NULL : strsignal(WTERMSIG(status))};
}
