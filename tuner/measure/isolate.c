#include "tuner/measure/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure/shim.h"
#include "support/messages.h"
#include "support/process_clock.h"

enum { POLL_MS = 25, MAX_POSTS = CPU_SETSIZE };

#define LEAST_PATIENCE 0.3 /* that a deadline can force; good kernels return far sooner */
#define SUSPICIOUS_SECONDS 0.1

/* What one thread of the child is doing. Each has a cache line to itself. */
typedef struct {
    _Alignas(64) _Atomic(const elt_variant *) running;
    atomic_uint heartbeat;
} post;

/* Memory that both processes see. */
typedef struct {
    post posts[MAX_POSTS];
    atomic_size_t posts_taken;
    void (*work)(void *); /* for a child that is kept */
    _Atomic bool done;
    isolation_failure failure;
    _Alignas(64) char outputs[];
} noticeboard;

static noticeboard *child_board; /* NULL in the parent */
static _Thread_local post *own_post;
static volatile sig_atomic_t caught_signal;

static void note_signal(int number) { caught_signal = number; }

void isolation_catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], note_signal) == SIG_IGN)
            signal(numbers[i], SIG_IGN); /* as nohup asked */
}

int isolation_caught_signal(void) { return caught_signal; }

isolation_limits isolation_within_deadline(isolation_limits limits) {
    const double seconds_left = (limits.deadline - shim_now()) * 1e-9;
    limits.patience = fmin(limits.patience, fmax(seconds_left / 3, LEAST_PATIENCE));
    return limits;
}

verdict isolation_verdict(const isolation_failure *failure) {
    verdict v = {.passed = false, .max_ulp = INFINITY};
    memcpy(v.failure, failure->reason, sizeof v.failure);
    return v;
}

void isolation_watch(const elt_variant *running) {
    if (!child_board)
        return;
    if (!own_post)
        own_post = &child_board->posts[child_board->posts_taken++ % MAX_POSTS];
    own_post->running = running;
    own_post->heartbeat++;
}

static elt_status run_watched(void *state, const elt_variant *v, size_t n, const elt_arrays *x) {
    const variant_runner *inner = state;
    isolation_watch(v);
    const elt_status status = inner->run(inner->state, v, n, x);
    isolation_watch(NULL);
    return status;
}

variant_runner isolation_watched(const variant_runner *inner) {
    return (variant_runner){run_watched, (void *)inner, inner->keeps_places};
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
    own_post = NULL;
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

static size_t posts_in_use(const noticeboard *board) {
    const size_t taken = board->posts_taken;
    return taken < MAX_POSTS ? taken : MAX_POSTS;
}

/* How long a thread has been in one call. */
typedef struct {
    const elt_variant *running;
    unsigned heartbeat;
    double seconds;
} silence;

/* Adds `seconds` to the silence of each thread that has not moved on, and returns the longest. */
static silence listen_to(const noticeboard *board, silence *threads, double seconds) {
    silence longest = {0};
    for (size_t i = 0; i < posts_in_use(board); i++) {
        silence now = {board->posts[i].running, board->posts[i].heartbeat, 0};
        if (now.running && now.heartbeat == threads[i].heartbeat)
            now.seconds = threads[i].seconds + seconds;
        threads[i] = now;
        longest = now.seconds > longest.seconds ? now : longest;
    }
    return longest;
}

typedef enum { CHILD_ENDED, CHILD_HUNG, CHILD_LATE } child_state;

/* `lifeline` stirs when the child ends, or ends a job. Polls are counted rather than timed, so that
 * a pause of both processes blames no kernel; the process clock does the same for a pause of the
 * child. */
static child_state wait_for(pid_t child, const noticeboard *board, int lifeline,
                            isolation_limits limits, silence *longest) {
    silence threads[MAX_POSTS] = {{0}};
    process_clock clock = {.process = child};
    while (poll(&(struct pollfd){.fd = lifeline, .events = POLLIN}, 1, POLL_MS) <= 0) {
        if (must_stop(limits))
            return CHILD_LATE;
        *longest = listen_to(board, threads, process_clock_advance(&clock, POLL_MS * 1e-3));
        if (longest->seconds > limits.patience)
            return CHILD_HUNG;
    }
    return CHILD_ENDED;
}

/* NULL if there was none, or if threads were in different ones. */
static const elt_variant *only_kernel_running(const noticeboard *board) {
    const elt_variant *found = NULL;
    for (size_t i = 0; i < posts_in_use(board); i++) {
        const elt_variant *running = board->posts[i].running;
        if (found && running && running != found)
            return NULL;
        found = running ? running : found;
    }
    return found;
}

static void explain_end(const noticeboard *board, int status, isolation_failure *failure) {
    char *reason = failure->reason;
    const size_t size = sizeof failure->reason;
    *failure = board->failure;
    if (*reason)
        return;
    failure->culprit = only_kernel_running(board);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
        failure->culprit = NULL;
        snprintf(reason, size, "the measuring process was killed; if for memory, try --memory");
    } else if (WIFSIGNALED(status)) {
        snprintf(reason, size, "it crashed (%s)", strsignal(WTERMSIG(status)));
    } else {
        snprintf(reason, size, "it crashed (exit code %d)", WEXITSTATUS(status));
    }
}

static void explain_hang(silence longest, double patience, isolation_failure *failure) {
    *failure = (isolation_failure){.culprit = longest.running, .hung = true};
    snprintf(failure->reason, sizeof failure->reason, "it hung for more than %.3g s", patience);
}

static void explain_suspicion(silence longest, isolation_failure *failure) {
    failure->culprit = longest.running;
    snprintf(failure->reason, sizeof failure->reason,
             "one call had taken %.1f s when the budget ran out; if no run gets past it, give a "
             "longer --budget",
             longest.seconds);
}

typedef struct {
    pid_t pid; /* 0 once it has ended */
    noticeboard *board;
    size_t board_bytes;
    int lifeline; /* this process's end of a pair of sockets */
} child_process;

static isolation_end supervise(child_process *c, isolation_limits limits,
                               isolation_failure *failure) {
    const noticeboard *board = c->board;
    const pid_t child = c->pid;
    silence longest = {0};
    const child_state state = wait_for(child, board, c->lifeline, limits, &longest);
    if (state == CHILD_ENDED && recv(c->lifeline, &(char){0}, 1, MSG_DONTWAIT) == 1)
        return ISOLATION_DONE;
    c->pid = 0;
    if (state != CHILD_ENDED)
        kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (board->done)
        return ISOLATION_DONE;
    if (state == CHILD_ENDED)
        explain_end(board, status, failure);
    else if (state == CHILD_HUNG)
        explain_hang(longest, limits.patience, failure);
    else if (!caught_signal && longest.seconds >= SUSPICIOUS_SECONDS)
        explain_suspicion(longest, failure);
    return state == CHILD_LATE ? ISOLATION_STOPPED : ISOLATION_FAILED;
}

static _Noreturn void cannot_start(void) {
    exit(cli_error("cannot start a measuring process: %s", strerror(errno)));
}

/* It returns twice, as fork does. */
static child_process start_child(size_t output_bytes) {
    child_process c = {.board_bytes = sizeof(noticeboard) + output_bytes};
    c.board = mmap(NULL, c.board_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2];
    if (c.board == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        cannot_start();
    fflush(NULL);
    const pid_t parent = getpid();
    if ((c.pid = fork()) < 0)
        cannot_start();
    if (c.pid == 0)
        become_child(c.board, parent);
    c.lifeline = ends[c.pid == 0];
    close(ends[c.pid != 0]);
    return c;
}

static void dismiss(child_process *c) {
    if (c->pid && kill(c->pid, SIGKILL) == 0)
        waitpid(c->pid, NULL, 0);
    close(c->lifeline);
    munmap(c->board, c->board_bytes);
    *c = (child_process){0};
}

isolation_end isolate(void (*work)(void *), void *argument, const struct iovec *outputs,
                      size_t output_count, isolation_limits limits, isolation_failure *failure) {
    failure->culprit = NULL;
    if (must_stop(limits))
        return ISOLATION_STOPPED;
    size_t bytes = 0;
    for (size_t i = 0; i < output_count; i++)
        bytes += outputs[i].iov_len;
    child_process c = start_child(bytes);
    if (c.pid == 0) {
        work(argument);
        copy_outputs(c.board, outputs, output_count);
        c.board->done = true;
        _exit(EXIT_SUCCESS);
    }
    const isolation_end end = supervise(&c, limits, failure);
    if (end == ISOLATION_DONE)
        copy_outputs(c.board, outputs, output_count);
    dismiss(&c);
    return end;
}

/* ---- A child that is kept ---- */

static bool keeps_child;

void isolation_keep_child(void) { keeps_child = true; }

static bool ring(const child_process *c) { return send(c->lifeline, "", 1, MSG_NOSIGNAL) == 1; }

static _Noreturn void serve(const child_process *c) {
    for (char bell; read(c->lifeline, &bell, 1) == 1; ring(c))
        c->board->work(c->board->outputs);
    _exit(EXIT_SUCCESS);
}

isolation_end isolate_job(void (*work)(void *), void *job, size_t bytes, isolation_limits limits,
                          isolation_failure *failure) {
    static child_process kept;
    if (!keeps_child || must_stop(limits))
        return isolate(work, job, &(struct iovec){job, bytes}, 1, limits, failure);
    if (kept.pid && kept.board_bytes < sizeof(noticeboard) + bytes)
        dismiss(&kept);
    if (!kept.pid && (kept = start_child(2 * bytes)).pid == 0)
        serve(&kept);
    kept.board->work = work;
    memcpy(kept.board->outputs, job, bytes);
    ring(&kept);
    const isolation_end end = supervise(&kept, limits, failure);
    if (end == ISOLATION_DONE)
        memcpy(job, kept.board->outputs, bytes);
    if (!kept.pid)
        dismiss(&kept);
    return end;
}
