#include "tuner/measure/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/shim.h"
#include "tuner/cli.h"

enum { POLL_MS = 25 };

/* Memory that both processes see. */
typedef struct {
    _Atomic(const elt_variant *) running;
    atomic_uint heartbeat;
    bool done;
    isolation_failure failure;
    char outputs[];
} noticeboard;

static noticeboard *child_board; /* NULL in the parent */
static volatile sig_atomic_t caught_signal;

static void note_signal(int number) { caught_signal = number; }

void isolation_catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], note_signal) == SIG_IGN)
            signal(numbers[i], SIG_IGN); /* as nohup asked */
}

int isolation_caught_signal(void) { return caught_signal; }

void isolation_watch(const elt_variant *running) {
    if (child_board) {
        child_board->running = running;
        child_board->heartbeat++;
    }
}

void isolation_fail(const elt_variant *culprit, const char *format, ...) {
    isolation_failure failure = {.culprit = culprit};
    va_list args;
    va_start(args, format);
    vsnprintf(failure.reason, sizeof failure.reason, format, args);
    va_end(args);
    if (child_board) {
        child_board->failure = failure;
        _exit(EXIT_FAILURE);
    }
    if (!culprit)
        exit(cli_error("%s", failure.reason));
    cli_error("%s: %s", culprit->def.name, failure.reason);
    exit(EXIT_FINDING);
}

static void become_child(noticeboard *board, pid_t parent) {
    child_board = board;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
}

static void copy_outputs(noticeboard *board, const struct iovec *outputs, size_t count) {
    char *shared = board->outputs;
    for (size_t i = 0; i < count; shared += outputs[i++].iov_len) {
        if (child_board)
            memcpy(shared, outputs[i].iov_base, outputs[i].iov_len);
        else
            memcpy(outputs[i].iov_base, shared, outputs[i].iov_len);
    }
}

static bool must_stop(isolation_limits limits) {
    return caught_signal || shim_now() >= limits.deadline;
}

typedef enum { CHILD_ENDED, CHILD_HUNG, CHILD_LATE } child_state;

/* `lifeline` closes when the child ends. Polls are counted rather than timed, so that a run that
 * was suspended blames no kernel. */
static child_state wait_for(const noticeboard *board, int lifeline, isolation_limits limits) {
    unsigned heartbeat = 0, silent_polls = 0;
    while (poll(&(struct pollfd){.fd = lifeline}, 1, POLL_MS) <= 0) {
        if (must_stop(limits))
            return CHILD_LATE;
        silent_polls = board->running && board->heartbeat == heartbeat ? silent_polls + 1 : 0;
        heartbeat = board->heartbeat;
        if (silent_polls * (POLL_MS * 1e-3) > limits.patience)
            return CHILD_HUNG;
    }
    return CHILD_ENDED;
}

static void explain_end(const noticeboard *board, child_state state, int status, double patience,
                        isolation_failure *failure) {
    char *reason = failure->reason;
    const size_t size = sizeof failure->reason;
    *failure = board->failure;
    if (*reason)
        return;
    failure->culprit = board->running;
    if (state == CHILD_HUNG) {
        snprintf(reason, size, "it hung for more than %g s", patience);
    } else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
        failure->culprit = NULL;
        snprintf(reason, size, "the measuring process was killed; if for memory, try --memory");
    } else if (WIFSIGNALED(status)) {
        snprintf(reason, size, "it crashed (%s)", strsignal(WTERMSIG(status)));
    } else {
        snprintf(reason, size, "it crashed (exit code %d)", WEXITSTATUS(status));
    }
}

static isolation_end supervise(pid_t child, const noticeboard *board, int lifeline,
                               isolation_limits limits, isolation_failure *failure) {
    const child_state state = wait_for(board, lifeline, limits);
    if (state != CHILD_ENDED)
        kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (board->done)
        return ISOLATION_DONE;
    if (state == CHILD_LATE)
        return ISOLATION_STOPPED;
    explain_end(board, state, status, limits.patience, failure);
    return ISOLATION_FAILED;
}

static _Noreturn void cannot_start(void) {
    exit(cli_error("cannot start a measuring process: %s", strerror(errno)));
}

isolation_end isolate(void (*work)(void *), void *argument, const struct iovec *outputs,
                      size_t output_count, isolation_limits limits, isolation_failure *failure) {
    if (must_stop(limits))
        return ISOLATION_STOPPED;
    size_t bytes = sizeof(noticeboard);
    for (size_t i = 0; i < output_count; i++)
        bytes += outputs[i].iov_len;
    noticeboard *board =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int lifeline[2];
    if (board == MAP_FAILED || pipe2(lifeline, O_CLOEXEC) != 0)
        cannot_start();

    fflush(NULL);
    const pid_t parent = getpid(), child = fork();
    if (child < 0)
        cannot_start();
    if (child == 0) {
        become_child(board, parent);
        work(argument);
        copy_outputs(board, outputs, output_count);
        board->done = true;
        _exit(EXIT_SUCCESS);
    }
    close(lifeline[1]);
    const isolation_end end = supervise(child, board, lifeline[0], limits, failure);
    if (end == ISOLATION_DONE)
        copy_outputs(board, outputs, output_count);
    close(lifeline[0]);
    munmap(board, bytes);
    return end;
}
