/* The supervisor's child is the program's keeper. It inherits whatever the program leaves behind,
 * and is told when the command dies, even by SIGKILL. */
#include "measure/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure/fence.h"
#include "measure/shim.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/messages.h"

enum { TICK_MS = 50, TURN_US = 1000 };

/* Returns an errno, or 0. */
static int start(char *const *argv, char *const *environment, int output, int errors,
                 pid_t *program) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (output < 0)
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    else
        posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &none);
    const int cause = posix_spawn(program, argv[0], &files, &attributes, argv, environment);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

static int pin(pid_t process, int cpu) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    return sched_setaffinity(process, sizeof one, &one);
}

/* Moves the program and frees it at once, as its threads need the other CPUs. The keeper steps
 * aside first, or the program could displace it between the two. */
static void steer(pid_t program, int cpu) {
    cpu_set_t all, others;
    if (cpu < 0 || sched_getaffinity(0, sizeof all, &all) != 0 || CPU_COUNT(&all) < 2)
        return;
    others = all;
    CPU_CLR(cpu, &others);
    sched_setaffinity(0, sizeof others, &others);
    sched_getaffinity(program, sizeof all, &all); /* it may have pinned itself */
    if (CPU_ISSET(cpu, &all) && pin(program, cpu) == 0)
        sched_setaffinity(program, sizeof all, &all);
}

/* False if a signal asks the keeper to end. */
static bool tick(const sigset_t *awaited) {
    const int caught = sigtimedwait(awaited, NULL, &(struct timespec){0, TICK_MS * 1000000L});
    return caught <= 0 || caught == SIGCHLD;
}

/* The nanoseconds that the first thread has run, and waited for a CPU. */
typedef struct {
    double running, waiting;
} schedule;

static schedule schedule_of(pid_t process) {
    SCOPED char *path = format_text("/proc/%d/schedstat", process);
    FILE *file = fopen(path, "re");
    schedule s = {0, 0};
    if (file) {
        (void)!fscanf(file, "%lf %lf", &s.running, &s.waiting);
        fclose(file);
    }
    return s;
}

/* It is left for reap, which must read its schedule first. */
static bool has_ended(pid_t program) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)program, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static double as_ns(struct timeval t) { return 1e9 * (double)t.tv_sec + 1e3 * (double)t.tv_usec; }

/* Time that a virtual machine's host takes would pass for sleep. So a program that gave up its CPU
 * only to exit, and for the fence to pass its results, has none. */
static footprint reap(pid_t program, double lasted_ns, bool is_fenced, int *status) {
    const schedule first = schedule_of(program);
    struct rusage all = {0};
    wait4(program, status, 0, &all);
    return (footprint){
        first.running,
        all.ru_nvcsw > 1 + is_fenced ? fmax(lasted_ns - first.running - first.waiting, 0) : 0,
        fmax(as_ns(all.ru_utime) + as_ns(all.ru_stime) - first.running, 0),
        1024. * (double)all.ru_maxrss, first.waiting};
}

/* Those that left the program's process group have become our children. False if none is known. */
static bool kill_children(void) {
    FILE *list = fopen("/proc/thread-self/children", "r");
    bool any = false;
    for (pid_t pid; list && fscanf(list, "%d", &pid) == 1;)
        any |= kill(pid, SIGKILL) == 0;
    if (list)
        fclose(list);
    return any;
}

/* Gives the signals to wait for. */
static sigset_t become_keeper(void) {
    sigset_t awaited;
    sigemptyset(&awaited);
    static const int signals[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaddset(&awaited, signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    isolation_end_by(SIGTERM);
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return awaited;
}

static void end_group(pid_t program) {
    kill(-program, SIGKILL);
    while (waitpid(-program, NULL, 0) > 0)
        continue;
}

typedef struct {
    spawned programs[MOST_SPAWNED];
    size_t count;
    bool is_together;
} company;

typedef struct {
    pid_t pid; /* 0 unless it is running */
    double begun;
} member;

/* Programs that share a CPU take turns more often if a thread keeps waking on it. */
static _Noreturn void *keep_waking(void *unused) {
    (void)unused;
    for (;;)
        usleep(TURN_US);
}

/* What the keeper starts from now on is held to that CPU. Returns an errno, or 0. */
static int settle_on(int cpu) {
    pthread_t waker;
    return pin(0, cpu) == 0 ? pthread_create(&waker, NULL, keep_waking, NULL) : errno;
}

/* Returns an errno, or 0. */
static int start_all(const company *c, member *members) {
    int cause = c->is_together ? fence_in() : 0;
    for (size_t i = 0; i < c->count && !cause; i++) {
        const spawned *p = &c->programs[i];
        if (c->is_together && (i == 0 || p->cpu != p[-1].cpu) && (cause = settle_on(p->cpu)))
            break;
        members[i].begun = shim_now();
        cause = start(p->argv, p->environment, p->output, p->errors, &members[i].pid);
    }
    if (!c->is_together && !cause)
        steer(members->pid, c->programs->cpu);
    return cause;
}

/* Tells the supervisor of any progress. False if a signal came before the programs' end. */
static bool await(company *c, member *members, const sigset_t *awaited) {
    isolation_watch(c);
    long seen = 0;
    for (size_t left = c->count; left > 0;) {
        const double waited = schedule_of(getpid()).waiting;
        if (!tick(awaited))
            return false;
        long progress = 0;
        for (size_t i = 0; i < c->count; i++) {
            member *m = &members[i];
            progress += c->programs[i].progress(c->programs[i].state);
            if (!m->pid || !has_ended(m->pid))
                continue;
            const double now = shim_now(), late = schedule_of(getpid()).waiting - waited;
            c->programs[i].took =
                reap(m->pid, now - m->begun - late, c->is_together, &c->programs[i].status);
            end_group(m->pid);
            m->pid = 0;
            left--;
        }
        if (progress != seen)
            isolation_watch(c);
        seen = progress;
    }
    return true;
}

static void keep(void *job) {
    company *c = job;
    const sigset_t awaited = become_keeper();
    member members[MOST_SPAWNED] = {{0}};
    const int cause = start_all(c, members);
    const bool ended = !cause && await(c, members, &awaited);
    FOR_EACH (const member, m, members, c->count)
        if (m->pid)
            end_group(m->pid);
    while (kill_children())
        wait(NULL);
    if (cause)
        isolation_fail("cannot be run: %s", strerror(cause));
    if (!ended)
        isolation_fail("was interrupted");
    const int status = c->is_together ? 0 : c->programs->status;
    if (WIFSIGNALED(status))
        isolation_fail("crashed (%s)", strsignal(WTERMSIG(status)));
    if (status != 0)
        isolation_fail("exited with %d", WEXITSTATUS(status));
}

static bool run(spawned *programs, company c, isolation_failure *failure) {
    const isolation_limits limits = {INFINITY, programs->patience};
    memcpy(c.programs, programs, c.count * sizeof *programs);
    const bool ok = isolate(keep, &c, sizeof c, limits, failure) == ISOLATION_DONE;
    memcpy(programs, c.programs, c.count * sizeof *programs);
    return ok;
}

bool spawn(spawned *program, isolation_failure *failure) {
    return run(program, (company){.count = 1}, failure);
}

bool spawn_together(spawned *programs, size_t count, isolation_failure *failure) {
    return run(programs, (company){.count = count, .is_together = true}, failure);
}

/* ---- Batches ---- */

typedef struct {
    batched *programs; /* in shared memory, so that a batch that is stopped keeps what it has */
    size_t count, at_once;
    const char *scratch;
    double patience;
} batch;

typedef struct {
    batched *program; /* NULL while the slot is free */
    pid_t pid;
    double seconds; /* in ticks, so that a pause of the whole job blames nobody */
} slot;

static int fill(slot *s, batched *program) {
    *s = (slot){0};
    const int log = open(program->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const int cause = log < 0 ? errno : start(program->argv, environ, log, log, &s->pid);
    if (log >= 0)
        close(log);
    s->program = cause ? NULL : program;
    return cause;
}

/* Frees the slot if its program has ended, or is to end. */
static void look_after(slot *s, double waited, double patience) {
    if (waitpid(s->pid, &s->program->status, WNOHANG) == 0) {
        if ((s->seconds += fmin(waited, TICK_MS * 1e-3)) <= patience)
            return;
        s->program->status = SPAWN_HUNG;
    }
    end_group(s->pid);
    s->program = NULL;
}

static void keep_batch(void *job) {
    const batch *b = job;
    const sigset_t awaited = become_keeper();
    setenv("TMPDIR", b->scratch, 1);
    slot *slots = allocate(b->at_once, sizeof *slots);
    size_t started = 0, running;
    int cause = 0;
    double before = shim_now();
    do {
        const double waited = (shim_now() - before) * 1e-9;
        before = shim_now();
        running = 0;
        FOR_EACH (slot, s, slots, b->at_once) {
            if (s->program)
                look_after(s, waited, b->patience);
            if (!s->program && !cause && started < b->count)
                cause = fill(s, &b->programs[started++]);
            running += s->program != NULL;
        }
    } while (running > 0 && tick(&awaited));
    FOR_EACH (slot, s, slots, b->at_once)
        if (s->program)
            end_group(s->pid);
    free(slots);
    if (cause)
        isolation_fail("cannot run %s: %s", b->programs[started - 1].argv[0], strerror(cause));
    if (running > 0)
        isolation_fail("interrupted");
}

isolation_end spawn_batch(batched *programs, size_t count, size_t at_once, const char *scratch,
                          isolation_limits limits) {
    const size_t bytes = count * sizeof *programs;
    batched *shared =
        mmap(NULL, bytes + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        exit(cli_error("out of memory"));
    for (size_t i = 0; i < count; i++)
        shared[i] = (batched){programs[i].argv, programs[i].log, SPAWN_UNFINISHED};
    batch b = {shared, count, at_once, scratch, limits.patience};
    isolation_failure failure;
    const isolation_end end = isolate(keep_batch, &b, sizeof b, limits, &failure);
    if (end == ISOLATION_FAILED)
        cli_error("%s", failure.reason);
    memcpy(programs, shared, bytes);
    munmap(shared, bytes + 1);
    return end;
}
