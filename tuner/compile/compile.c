#include "tuner/compile/compile.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure/machine/machine.h"
#include "measure/spawn.h"
#include "runtime/base/hash.h"
#include "support/file.h"
#include "support/memory.h"
#include "tuner/compile/cache.h"

#define COMPILER_PATIENCE 300.0
#define COMPILER_BYTES 512e6 /* of memory that we allow for each */

/* ---- Running ---- */

/* The files of one job, in the scratch folder. */
typedef struct {
    compile_job *job;
    char *source, *output, *log;
    const char **argv;
} draft;

static const char **full_command(const draft *d) {
    const char *const *command = d->job->command;
    size_t count = 0, place = 0;
    for (; command[count]; count++)
        place = strcmp(command[count], GENERATED_SOURCE) == 0 ? count : place;
    const char **argv = allocate(count + 4, sizeof *argv), **end = argv;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || i != place)
            *end++ = command[i];
        if (i == place && d->job->text)
            *end++ = d->source;
    }
    end[0] = "-o";
    end[1] = d->output;
    return argv;
}

static bool start_draft(draft *d, compile_job *job, const char *scratch, size_t number) {
    *d =
        (draft){.job = job,
                .source = format_text("%s/%zu%s", scratch, number, job->text ? job->extension : ""),
                .output = format_text("%s/%zu.out", scratch, number),
                .log = format_text("%s/%zu.log", scratch, number)};
    d->argv = full_command(d);
    return !job->text || file_write(d->source, job->text, strlen(job->text));
}

static char *describe_failure(const draft *d, int status) {
    char *said = file_read(d->log, NULL);
    char *error =
        status == SPAWN_HUNG ? format_text("the compiler took more than %g s", COMPILER_PATIENCE)
        : WIFSIGNALED(status)
            ? format_text("the compiler crashed (%s)", strsignal(WTERMSIG(status)))
            : format_text("the compiler exited with %d\n%s", WEXITSTATUS(status), said ? said : "");
    free(said);
    return error;
}

static bool finish_draft(draft *d, int status) {
    compile_job *job = d->job;
    if (status == 0)
        job->path = cache_add(job->key, d->output);
    else if (status != SPAWN_UNFINISHED)
        job->error = describe_failure(d, status);
    free(d->argv);
    free(d->log);
    free(d->output);
    free(d->source);
    return status != 0 || job->path;
}

static size_t compilers_at_once(void) {
    const machine *m = this_machine();
    return (size_t)fmax(1, fmin(m->cpus, m->memory_bytes / COMPILER_BYTES));
}

static isolation_end compile_missing(compile_job *jobs, size_t count, const char *scratch,
                                     double deadline) {
    draft *drafts = allocate(count, sizeof *drafts);
    batched *batch = allocate(count, sizeof *batch);
    size_t missing = 0;
    bool fine = true;
    for (size_t i = 0; fine && i < count; i++)
        if (!jobs[i].path) {
            draft *d = &drafts[missing];
            fine = start_draft(d, &jobs[i], scratch, i);
            batch[missing++] = (batched){(char *const *)d->argv, d->log, SPAWN_UNFINISHED};
        }
    const isolation_end end = fine ? spawn_batch(batch, missing, compilers_at_once(), scratch,
                                                 (isolation_limits){deadline, COMPILER_PATIENCE})
                                   : ISOLATION_FAILED;
    for (size_t i = 0; i < missing; i++)
        fine &= finish_draft(&drafts[i], batch[i].status);
    free(batch);
    free(drafts);
    return fine ? end : ISOLATION_FAILED;
}

isolation_end compile_all(compile_job *jobs, size_t count, double deadline) {
    bool all_cached = true;
    for (size_t i = 0; i < count; i++) {
        jobs[i].path = cache_find(jobs[i].key);
        jobs[i].error = NULL;
        all_cached &= jobs[i].path != NULL;
    }
    if (all_cached)
        return ISOLATION_DONE;
    char *scratch = cache_make_scratch();
    if (!scratch)
        return ISOLATION_FAILED;
    const isolation_end end = compile_missing(jobs, count, scratch, deadline);
    cache_remove_scratch(scratch);
    free(scratch);
    return end;
}

void compile_job_release(compile_job *job) {
    free(job->path);
    free(job->error);
    job->path = job->error = NULL;
}

char *compile_error_summary(const char *error) {
    const char *found = strstr(error, "undefined reference");
    found = found ? found : strstr(error, "error:");
    found = found ? found : error;
    return format_text("%.*s", (int)strcspn(found, "\n"), found);
}

/* ---- Finding ---- */

static char *if_runnable(char *path) {
    if (access(path, X_OK) == 0 && !file_is_folder(path))
        return path;
    free(path);
    return NULL;
}

char *find_compiler(const char *name) {
    if (strchr(name, '/'))
        return if_runnable(format_text("%s", name));
    char *found = NULL;
    for (const char *list = getenv("PATH"); !found && list && *(list += strspn(list, ":"));) {
        const size_t length = strcspn(list, ":");
        found = if_runnable(format_text("%.*s/%s", (int)length, list, name));
        list += length;
    }
    return found;
}

uint64_t compiler_hash(const char *compiler) {
    struct stat info = {0};
    stat(compiler, &info);
    const uint64_t path = elt_hash_bytes(0, compiler, strlen(compiler));
    return elt_hash_word(elt_hash_word(path, (uint64_t)info.st_size), (uint64_t)info.st_mtime);
}

const char *own_include_folder(void) {
    static char *installed;
    char *command = installed ? NULL : realpath("/proc/self/exe", NULL);
    if (command)
        installed = format_text("%s/" INCLUDE_FROM_BIN, dirname(command));
    free(command);
    char *header = format_text("%s/elemtune.h", installed ? installed : "");
    const bool is_installed = access(header, R_OK) == 0;
    free(header);
    return is_installed ? installed : SOURCE_INCLUDE;
}
