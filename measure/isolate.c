#include "measure/isolate.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure/process_clock.h"
#include "measure/shim.h"
#include "support/messages.h"

enum { POLL_MS = 25, MAX_POSTS = CPU_SETSIZE };

#define LEAST_PATIENCE 0.3 /* that a deadline can force; good candidates return far sooner */
#define SUSPICIOUS_SECONDS 0.1

/* What one thread of the child is doing. Each has a cache line to itself. */
typedef struct {
    _Alignas(64) _Atomic(const void *) running;
    atomic_uint heartbeat;
} post;

/* Memory that both processes see. */
typedef struct {
    post posts[MAX_POSTS];
    atomic_size_t posts_taken;
    atomic_int end_signal; /* or 0 for SIGKILL */
    isolation_failure failure;
    void (*work)(void *);
    _Alignas(64) char job[];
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

void isolation_watch(const void *running) {
    if (!child_board)
        return;
    if (!own_post)
        own_post = &child_board->posts[child_board->posts_taken++ % MAX_POSTS];
    own_post->running = running;
    own_post->heartbeat++;
}

void isolation_end_by(int signal_number) {
    child_board->end_signal = signal_number;
    prctl(PR_SET_PDEATHSIG, signal_number);
}

void isolation_blame(const void *culprit, const char *name, const char *format, ...) {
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
    cli_error("%s: %s", name, failure.reason);
    exit(EXIT_FINDING);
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
    const void *running;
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

typedef struct {
    pid_t pid; /* 0 if there is none */
    noticeboard *board;
    size_t board_bytes;
    int lifeline; /* this process's end of a pair of sockets: a byte starts a job, or ends one */
} child_process;

typedef enum { CHILD_STIRRED, CHILD_HUNG, CHILD_LATE } child_state;

/* Polls are counted rather than timed, so that a pause of both processes blames no candidate; the
 * process clock does the same for a pause of the child. */
static child_state wait_for(const child_process *c, isolation_limits limits, silence *longest) {
    silence threads[MAX_POSTS] = {{0}};
    process_clock clock = {.process = c->pid};
    while (poll(&(struct pollfd){.fd = c->lifeline, .events = POLLIN}, 1, POLL_MS) <= 0) {
        if (must_stop(limits))
            return CHILD_LATE;
        *longest = listen_to(c->board, threads, process_clock_advance(&clock, POLL_MS * 1e-3));
        if (longest->seconds > limits.patience)
            return CHILD_HUNG;
    }
    return CHILD_STIRRED;
}

/* NULL if there was none, or if threads were in different ones. */
static const void *only_one_running(const noticeboard *board) {
    const void *found = NULL;
    for (size_t i = 0; i < posts_in_use(board); i++) {
        const void *running = board->posts[i].running;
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
    failure->culprit = only_one_running(board);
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

/* Sends the signal, unless it is 0, and returns the status from waitpid. */
static int end_child(child_process *c, int signal_number) {
    int status = 0;
    kill(c->pid, signal_number);
    while (waitpid(c->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    c->pid = 0;
    return status;
}

static void dismiss(child_process *c) {
    if (c->pid)
        end_child(c, SIGKILL);
    if (c->board) {
        close(c->lifeline);
        munmap(c->board, c->board_bytes);
    }
    *c = (child_process){0};
}

static isolation_end supervise(child_process *c, isolation_limits limits,
                               isolation_failure *failure) {
    silence longest = {0};
    const child_state state = wait_for(c, limits, &longest);
    if (recv(c->lifeline, &(char){0}, 1, MSG_DONTWAIT) == 1)
        return ISOLATION_DONE;
    const int asked = c->board->end_signal;
    const int status = end_child(c, state == CHILD_STIRRED ? 0 : asked ? asked : SIGKILL);
    if (state == CHILD_STIRRED)
        explain_end(c->board, status, failure);
    else if (state == CHILD_HUNG)
        explain_hang(longest, limits.patience, failure);
    else if (!caught_signal && longest.seconds >= SUSPICIOUS_SECONDS)
        explain_suspicion(longest, failure);
    dismiss(c);
    return state == CHILD_LATE ? ISOLATION_STOPPED : ISOLATION_FAILED;
}

static void ring(const child_process *c) { send(c->lifeline, "", 1, MSG_NOSIGNAL); }

static _Noreturn void serve(const child_process *c, pid_t parent) {
    child_board = c->board;
    own_post = NULL;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (char bell; getppid() == parent && read(c->lifeline, &bell, 1) == 1; ring(c))
        c->board->work(c->board->job);
    _exit(EXIT_SUCCESS);
}

static child_process start_child(size_t job_bytes) {
    child_process c = {.board_bytes = sizeof(noticeboard) + job_bytes};
    c.board = mmap(NULL, c.board_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(NULL);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */
    const pid_t parent = getpid();
    int ends[2];
    if (c.board == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        (c.pid = fork()) < 0)
        exit(cli_error("cannot start a measuring process: %s", strerror(errno)));
    c.lifeline = ends[c.pid == 0];
    close(ends[c.pid != 0]);
    if (c.pid == 0)
        serve(&c, parent);
    return c;
}

static isolation_end run_in(child_process *c, void (*work)(void *), void *job, size_t bytes,
                            isolation_limits limits, isolation_failure *failure) {
    *failure = (isolation_failure){.reason = "interrupted"};
    if (must_stop(limits))
        return ISOLATION_STOPPED;
    if (!c->board || c->board_bytes < sizeof(noticeboard) + bytes) {
        dismiss(c);
        *c = start_child(2 * bytes); /* with room for larger jobs */
    }
    c->board->work = work;
    memcpy(c->board->job, job, bytes);
    ring(c);
    const isolation_end end = supervise(c, limits, failure);
    if (end == ISOLATION_DONE)
        memcpy(job, c->board->job, bytes);
    return end;
}

isolation_end isolate(void (*work)(void *), void *job, size_t bytes, isolation_limits limits,
                      isolation_failure *failure) {
    child_process c = {0};
    isolation_failure ignored;
    const isolation_end end = run_in(&c, work, job, bytes, limits, failure ? failure : &ignored);
    dismiss(&c);
    return end;
}

static bool keeps_child;
static child_process kept;

void isolation_keep_child(bool keeps) {
    if (!(keeps_child = keeps))
        dismiss(&kept);
}

void isolation_renew_child(void) { dismiss(&kept); }

isolation_end isolate_in_kept_child(void (*work)(void *), void *job, size_t bytes,
                                    isolation_limits limits, isolation_failure *failure) {
    return keeps_child ? run_in(&kept, work, job, bytes, limits, failure)
                       : isolate(work, job, bytes, limits, failure);
}
