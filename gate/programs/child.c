/* A keeper process stands between the command and the program. It inherits whatever the program
 * leaves behind, and is told when the command dies, even by SIGKILL. */
#include "gate/programs/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/memory.h"

enum { TICK_MS = 50 };

/* Returns an errno, or 0. */
static int spawn(const child *c, pid_t *program) {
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

/* Ticks are counted rather than timed, so that a machine that was suspended blames no program. */
static child_end watch(const child *c, pid_t program, const sigset_t *awaited) {
    child_end end = {0};
    long seen = 0, silent_ticks = 0;
    while (waitpid(program, &end.status, WNOHANG) == 0) {
        const int caught = sigtimedwait(awaited, NULL, &(struct timespec){0, TICK_MS * 1000000L});
        if (caught == SIGCHLD)
            continue;
        const long progress = c->progress(c->state);
        silent_ticks = progress == seen ? silent_ticks + 1 : 0;
        seen = progress;
        if (caught > 0)
            return (child_end){.cannot_start = EINTR};
        if ((double)silent_ticks * TICK_MS > c->patience * 1000)
            return (child_end){.hung = true};
    }
    return end;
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

static child_end keep(const child *c, pid_t command) {
    sigset_t awaited;
    sigemptyset(&awaited);
    static const int signals[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaddset(&awaited, signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);

    pid_t program = 0;
    const int cause = getppid() == command ? spawn(c, &program) : ESRCH;
    if (cause)
        return (child_end){.cannot_start = cause};
    steer(program, c->cpu);
    const child_end end = watch(c, program, &awaited);
    kill(-program, SIGKILL);
    while (waitpid(-program, NULL, 0) > 0)
        continue;
    while (kill_children())
        wait(NULL);
    return end;
}

child_end child_run(const child *c) {
    int channel[2];
    if (pipe2(channel, O_CLOEXEC) != 0)
        return (child_end){.cannot_start = errno};
    const pid_t command = getpid(), keeper = fork();
    child_end end = {.cannot_start = keeper < 0 ? errno : EINTR};
    if (keeper == 0) {
        end = keep(c, command);
        _exit(write(channel[1], &end, sizeof end) < 0);
    }
    close(channel[1]);
    (void)!read(channel[0], &end, sizeof end);
    close(channel[0]);
    if (keeper > 0)
        waitpid(keeper, NULL, 0);
    return end;
}

char *child_failure(const child *c, child_end end) {
    if (end.cannot_start)
        return format_text("cannot be run: %s", strerror(end.cannot_start));
    if (end.hung)
        return format_text("hung for more than the --timeout of %g s", c->patience);
    if (WIFSIGNALED(end.status))
        return format_text("crashed (%s)", strsignal(WTERMSIG(end.status)));
    return end.status ? format_text("exited with %d", WEXITSTATUS(end.status)) : NULL;
}
