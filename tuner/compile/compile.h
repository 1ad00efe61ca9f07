/* Runs a compiler on demand, on all CPUs, and keeps what it makes in the user's cache. It returns
 * only when every compiler has ended, so none of them disturbs a timing. */
#pragma once

#include <stdint.h>

#include "measure/isolate.h"

typedef struct {
    /* A hash of all that goes into the code. What the cache has under it is not made again. */
    uint64_t key;
    /* The compiler, as find_compiler gave it, and its arguments; then NULL. No shell sees them. */
    const char *const *command;
    /* A source to write out, or NULL. Its file takes the place of any argument that is
     * GENERATED_SOURCE, or else comes right after the compiler. */
    const char *text, *extension; /* as in ".c" */

    /* The outcome: at most one of these, and neither if the job was stopped. */
    char *path;  /* of the output in the cache */
    char *error; /* how the compiler ended, and then, from the second line on, all that it said */
} compile_job;

#define GENERATED_SOURCE "<generated source>"

/* Adds "-o FILE" to each command. It has failed, and said why, if the cache cannot be written or a
 * compiler cannot be started. The deadline is by shim_now, and may be infinite. */
isolation_end compile_all(compile_job *jobs, size_t count, double deadline);
void compile_job_release(compile_job *job);

/* Of a job's error, the line that says most. Release it with free. */
char *compile_error_summary(const char *error);

/* The program that `name` is or that PATH has under it, to release with free; or NULL. */
char *find_compiler(const char *name);

/* For keys: it changes when the compiler is replaced. */
uint64_t compiler_hash(const char *compiler);

/* The folder that holds the elemtune.h of this command. */
const char *own_include_folder(void);
