#include "gate/programs/program.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gate/programs/program_log.h"
#include "measure/shim.h"
#include "measure/spawn.h"
#include "support/escape.h"
#include "support/memory.h"
#include "support/messages.h"

enum { MOST_FLAGS = 8, PAGE = 4096 };

/* Files in memory, so that nothing is left on a disk however the command ends. */
typedef struct {
    int results, log;
    char *results_path;
} outputs;

/* The filter is an extended regular expression of POSIX. Where the reader has spelt a byte as \xNN,
 * the name may have either that byte or that text. */
static void put_pattern(FILE *to, const char *name) {
    for (const char *at = name; *at; at++) {
        unsigned byte;
        int length = 0;
        if (sscanf(at, "\\x%2x%n", &byte, &length) == 1 && byte >= 0x80) {
            fprintf(to, "(%c|\\%.*s)", byte, length, at);
            at += length - 1;
        } else {
            fprintf(to, strchr(".[\\()*+?{|^$", *at) ? "\\%c" : "%c", *at);
        }
    }
}

char *program_filter(const char *const *names, size_t count) {
    char *filter;
    size_t size;
    FILE *to = open_memstream(&filter, &size);
    if (!to)
        exit(cli_error("out of memory"));
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "|" : "^(", to);
        put_pattern(to, names[i]);
    }
    fputs(")$", to);
    fclose(to);
    return filter;
}

static outputs open_outputs(void) {
    outputs o = {memfd_create("results", MFD_CLOEXEC), memfd_create("log", MFD_CLOEXEC), NULL};
    if (o.results < 0 || o.log < 0 || fcntl(o.log, F_SETFL, O_APPEND) != 0)
        exit(cli_error("cannot make a file in memory: %s", strerror(errno)));
    o.results_path = format_text("/proc/%d/fd/%d", getpid(), o.results);
    return o;
}

static void close_outputs(outputs o) {
    close(o.results);
    close(o.log);
    free(o.results_path);
}

/* The results are flushed after each benchmark. */
static long progress(const void *state) {
    const outputs *o = state;
    log_trim(o->log);
    return lseek(o->results, 0, SEEK_END);
}

static bool user_gave(const program *p, const char *flag) {
    for (char *const *argument = p->arguments; *argument; argument++)
        if (strncmp(*argument, flag, strlen(flag)) == 0)
            return true;
    return false;
}

/* Address randomising moves whole pages, and some programs turn it off. The environment's size
 * moves the stack; and a flag's length moves the heap, which gets a copy. Returns that flag. */
static char *pad(const char *results_path, uint64_t bits) {
    SCOPED char *spaces = format_text("%*s", (int)(bits % PAGE), "");
    setenv("ELEMTUNE_PADDING", spaces, 1);
    char slashes[PAGE - 64] = "";
    memset(slashes, '/', bits / PAGE % sizeof slashes);
    return format_text("--benchmark_out=%s%s", slashes, results_path);
}

/* Returns words that follow the program's name, or NULL if it exited with 0. Our flags come last,
 * where they override the user's. */
static char *execute(const program *p, run_plan plan, const outputs *o, double *asleep_ns) {
    size_t given = 0;
    while (p->arguments[given])
        given++;
    SCOPED char **argv = allocate(1 + given + MOST_FLAGS + 1, sizeof *argv);
    argv[0] = (char *)(plan.path ? plan.path : p->path);
    char **const flags = mempcpy(argv + 1, p->arguments, given * sizeof *argv), **flag = flags;
    *flag++ = pad(o->results_path, plan.padding);
    *flag++ = format_text("--benchmark_out_format=json");
    *flag++ = format_text("--benchmark_enable_random_interleaving=false");
    *flag++ = format_text(LOG_FLAG);
    if (plan.filter)
        *flag++ = format_text("--benchmark_filter=%s", plan.filter);
    if (plan.least_ns || !user_gave(p, "--benchmark_min_time=")) /* 1.7 refuses a unit */
        *flag++ =
            format_text("--benchmark_min_time=%f", 1e-9 * fmax(plan.least_ns, BRIEF_REPETITION_NS));
    if (plan.least_ns || !user_gave(p, "--benchmark_repetitions="))
        *flag++ = format_text("--benchmark_repetitions=%zu", plan.repetitions);

    isolation_failure failure;
    spawned process = {argv, o->log, plan.cpu, p->patience, progress, .state = o};
    const bool fine = spawn(&process, &failure);
    *asleep_ns = process.asleep_ns;
    while (flag > flags)
        free(*--flag);
    if (failure.hung)
        return format_text("hung for more than the --timeout of %g s", p->patience);
    return fine ? NULL : format_text("%s", failure.reason);
}

static void explain(const program *p, const char *failure, const char *filter, const outputs *o) {
    SCOPED char *place = log_place(o->log), *words = log_last_words(o->log);
    const bool by_filter = !*place && filter;
    SCOPED char *message =
        format_text("%s %s%s%s%s%s", p->path, failure, by_filter ? " with the filter " : "",
                    by_filter ? filter : place, *words ? "; its last words: " : "", words);
    SCOPED char *safe = printable(message);
    cli_error("%s", safe);
}

bool program_run(const program *p, run_plan plan, program_outcome *ran) {
    *ran = (program_outcome){0};
    const outputs o = open_outputs();
    SCOPED char *failure = execute(p, plan, &o, &ran->asleep_ns);
    if (!failure && progress(&o) == 0)
        failure = format_text("ran no benchmark of Google Benchmark's");
    if (!failure && result_file_read(o.results_path, p->clock, &ran->results) != ELT_OK)
        failure = format_text("exited without complete results in JSON");
    if (failure)
        explain(p, failure, plan.filter, &o);
    close_outputs(o);
    return !failure;
}

double program_start_time(const program *p) {
    const outputs o = open_outputs();
    const double start = shim_now();
    const run_plan nothing = {.filter = "^$", .repetitions = 1, .cpu = -1};
    free(execute(p, nothing, &o, &(double){0})); /* it may complain that nothing matches */
    const double ns = shim_now() - start;
    close_outputs(o);
    return ns;
}
