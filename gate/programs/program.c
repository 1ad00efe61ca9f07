#include "gate/programs/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gate/programs/program_log.h"
#include "gate/verdict/evidence.h"
#include "measure/shim.h"
#include "support/escape.h"
#include "support/memory.h"
#include "support/messages.h"
#include "support/text_list.h"

enum { PAGE = 4096 };

typedef struct {
    int results, log, printed;
    char *results_path;
    text_list arguments, environment;
} launch;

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

static bool begins_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool user_gave(const program *p, const char *flag) {
    for (char *const *argument = p->arguments; *argument; argument++)
        if (begins_with(*argument, flag))
            return true;
    return false;
}

/* Address randomising moves whole pages, and some programs turn it off. The environment's size
 * moves the stack. */
static text_list environment_for(run_plan plan) {
    text_list list = {0};
    for (char **entry = environ; *entry; entry++)
        if (!plan.library_path || !begins_with(*entry, "LD_LIBRARY_PATH="))
            texts_add(&list, "%s", *entry);
    if (plan.library_path && *plan.library_path)
        texts_add(&list, "LD_LIBRARY_PATH=%s", plan.library_path);
    texts_add(&list, "ELEMTUNE_PADDING=%*s", (int)(plan.padding % PAGE), "");
    return list;
}

/* Our flags come last, where they override the user's. The length of one moves the heap, which gets
 * a copy of it. */
static text_list arguments_for(const program *p, run_plan plan, const char *results_path) {
    text_list list = {0};
    texts_add(&list, "%s", plan.path ? plan.path : p->path);
    for (char *const *argument = p->arguments; *argument; argument++)
        texts_add(&list, "%s", *argument);
    char slashes[PAGE - 64] = "";
    memset(slashes, '/', plan.padding / PAGE % sizeof slashes);
    texts_add(&list, "--benchmark_out=%s%s", slashes, results_path);
    texts_add(&list, "--benchmark_out_format=json");
    texts_add(&list, "--benchmark_enable_random_interleaving=false");
    texts_add(&list, LOG_FLAG);
    if (plan.filter)
        texts_add(&list, "--benchmark_filter=%s", plan.filter);
    const double brief_ns = plan.is_patient ? PATIENT_REPETITION_NS : BRIEF_REPETITION_NS;
    if (plan.is_long || !user_gave(p, "--benchmark_min_time=")) /* 1.7 refuses a unit */
        texts_add(&list, "--benchmark_min_time=%f",
                  1e-9 * (plan.least_ns ? plan.least_ns : brief_ns));
    if (plan.is_long || !user_gave(p, "--benchmark_repetitions="))
        texts_add(&list, "--benchmark_repetitions=%zu", plan.repetitions);
    return list;
}

/* The results are flushed after each benchmark. */
static long progress(const void *state) {
    const launch *l = state;
    log_trim(l->log);
    log_trim(l->printed);
    return (long)log_size(l->results);
}

static spawned prepare(const program *p, run_plan plan, launch *l) {
    l->results = log_open();
    l->log = log_open();
    l->printed = log_open();
    l->results_path = format_text("/proc/%d/fd/%d", getpid(), l->results);
    l->arguments = arguments_for(p, plan, l->results_path);
    l->environment = environment_for(plan);
    const double longer = plan.is_patient ? PATIENT_REPETITION_NS / BRIEF_REPETITION_NS : 1;
    return (spawned){l->arguments.at, l->environment.at, l->printed,
                     l->log,          plan.cpu,          .patience = longer * p->patience,
                     progress,        .state = l};
}

static void release(launch *l) {
    close(l->results);
    close(l->log);
    close(l->printed);
    free(l->results_path);
    texts_release(&l->arguments);
    texts_release(&l->environment);
}

/* Returns words that follow the program's name, or NULL if all is well. */
static const char *collect(const program *p, const spawned *process, program_outcome *ran) {
    const launch *l = process->state;
    ran->took = process->took;
    if (progress(l) == 0)
        return "ran no benchmark of Google Benchmark's";
    return result_file_read(l->results_path, p->clock, &ran->results) == ELT_OK
               ? NULL
               : "exited without complete results in JSON";
}

static void explain(const program *p, const char *failure, const char *filter, const launch *l) {
    SCOPED char *place = log_place(l->log), *words = log_last_words(l->log);
    const bool by_filter = !*place && filter;
    SCOPED char *message =
        format_text("%s %s%s%s%s%s", p->path, failure, by_filter ? " with the filter " : "",
                    by_filter ? filter : place, *words ? "; its last words: " : "", words);
    SCOPED char *safe = printable(message);
    cli_error("%s", safe);
}

bool program_run(const program *p, run_plan plan, program_outcome *ran) {
    *ran = (program_outcome){0};
    launch l;
    spawned process = prepare(p, plan, &l);
    isolation_failure end;
    SCOPED char *hung = format_text("hung for more than the --timeout of %g s", p->patience);
    const char *failure = spawn(&process, &end) ? collect(p, &process, ran)
                          : end.hung            ? hung
                                                : end.reason;
    if (failure)
        explain(p, failure, plan.filter, &l);
    release(&l);
    return !failure;
}

void program_run_together(const program *const *programs, const run_plan *plans, size_t count,
                          program_outcome *ran) {
    launch launches[MOST_SPAWNED];
    spawned processes[MOST_SPAWNED];
    for (size_t i = 0; i < count; i++) {
        processes[i] = prepare(programs[i], plans[i], &launches[i]);
        processes[i].patience *= SIDE_COUNT;
    }
    isolation_failure end;
    const bool have_ended = spawn_together(processes, count, &end);
    for (size_t i = 0; i < count; i++) {
        const int status = processes[i].status;
        const bool was_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
        ran[i] = (program_outcome){.was_barred = have_ended ? was_killed : !end.hung};
        if (have_ended && status == 0)
            collect(programs[i], &processes[i], &ran[i]);
        release(&launches[i]);
    }
}

double program_start_time(const program *p) {
    launch l;
    spawned process = prepare(p, (run_plan){.filter = "^$", .repetitions = 1, .cpu = -1}, &l);
    const double start = shim_now();
    spawn(&process, NULL); /* it may complain that nothing matches */
    const double ns = shim_now() - start;
    release(&l);
    return ns;
}
