/* The supervisor's child is the program's keeper. It inherits whatever the program leaves behind,
 * and is told when the command dies, even by SIGKILL. */
#include "measure/spawn.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 50 };

/* Returns an errno, or 0. */
static int start(const spawned *c, pid_t *program) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, c->errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &none);
    return posix_spawn(program, c->argv[0], &files, &attributes, c->argv, environ);
}

/* Moves the program and frees it at once, as its threads need the other CPUs. The keeper steps
 * aside first, or the program could displace it between the two. */
static void steer(pid_t program, int cpu) {
    cpu_set_t all, one, others;
    if (cpu < 0 || sched_getaffinity(0, sizeof all, &all) != 0 || CPU_COUNT(&all) < 2)
        return;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    CPU_XOR(&others, &all, &one);
    sched_setaffinity(0, sizeof others, &others);
    sched_getaffinity(program, sizeof all, &all); /* it may have pinned itself */
    if (CPU_ISSET(cpu, &all) && sched_setaffinity(program, sizeof one, &one) == 0)
        sched_setaffinity(program, sizeof all, &all);
}

/* Tells the supervisor of any progress. False if a signal came before the program's end. */
static bool await(const spawned *c, pid_t program, const sigset_t *awaited, int *status) {
    isolation_watch(c);
    for (long seen = 0; waitpid(program, status, WNOHANG) == 0;) {
        const int caught = sigtimedwait(awaited, NULL, &(struct timespec){0, TICK_MS * 1000000L});
        if (caught > 0 && caught != SIGCHLD)
            return false;
        const long progress = c->progress(c->state);
        if (progress != seen)
            isolation_watch(c);
        seen = progress;
    }
    return true;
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

static void keep(void *job) {
    const spawned *c = job;
    sigset_t awaited;
    sigemptyset(&awaited);
    static const int signals[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaddset(&awaited, signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    isolation_end_by(SIGTERM);
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    pid_t program = 0;
    const int cause = start(c, &program);
    if (cause)
        isolation_fail("cannot be run: %s", strerror(cause));
    steer(program, c->cpu);
    int status = 0;
    const bool ended = await(c, program, &awaited, &status);
    kill(-program, SIGKILL);
    while (waitpid(-program, NULL, 0) > 0)
        continue;
    while (kill_children())
        wait(NULL);
    if (!ended)
        isolation_fail("was interrupted");
    if (WIFSIGNALED(status))
        isolation_fail("crashed (%s)", strsignal(WTERMSIG(status)));
    if (status != 0)
        isolation_fail("exited with %d", WEXITSTATUS(status));
}

bool spawn(spawned program, isolation_failure *failure) {
    const isolation_limits limits = {INFINITY, program.patience};
    return isolate(keep, &program, sizeof program, limits, failure) == ISOLATION_DONE;
}
