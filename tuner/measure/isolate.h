/* Runs kernels in a child process, so that one that crashes or hangs costs only itself. */
#pragma once

#include <sys/uio.h>

#include "verify/verify.h"

#define DEFAULT_PATIENCE 5.0

typedef struct {
    double deadline; /* by shim_now; may be infinite */
    double patience; /* the seconds after which a kernel counts as hung */
} isolation_limits;

/* The same limits, but with so little patience that a hang leaves most of the time that remains. */
isolation_limits isolation_within_deadline(isolation_limits limits);

typedef enum {
    ISOLATION_DONE,
    ISOLATION_FAILED,
    ISOLATION_STOPPED /* by the deadline, or by a signal after isolation_catch_signals */
} isolation_end;

typedef struct {
    const elt_variant *culprit; /* NULL if no kernel is to blame, or several were running */
    bool hung;
    char reason[FAILURE_TEXT_SIZE];
} isolation_failure;

/* The verdict on a variant that failed in this way. */
verdict isolation_verdict(const isolation_failure *failure);

/* Calls work(argument) in a child. If it is done, what it left in `outputs` is copied to ours. If
 * it is stopped, `failure` names any kernel that the deadline found in a suspiciously long call. */
isolation_end isolate(void (*work)(void *), void *argument, const struct iovec *outputs,
                      size_t output_count, isolation_limits limits, isolation_failure *failure);

/* The same for a job that is both the argument and the output. After isolation_keep_child, one
 * child does every such job until one fails. It sees the job at another address, and all other
 * memory as it was when the child began, so the job may point only to what is older and never
 * changes. */
isolation_end isolate_job(void (*work)(void *), void *job, size_t bytes, isolation_limits limits,
                          isolation_failure *failure);
void isolation_keep_child(void);

/* Has SIGINT, SIGTERM and SIGHUP stop the work rather than the process, which may then save. */
void isolation_catch_signals(void);
int isolation_caught_signal(void); /* or 0 */

/* Says which kernel is about to run on this thread, or with NULL that none is. */
void isolation_watch(const elt_variant *running);

/* A runner that does so around each call of `inner`. */
variant_runner isolation_watched(const variant_runner *inner);

/* Ends the child as failed. Outside of one, says why and ends the command. */
_Noreturn void isolation_fail(const elt_variant *culprit, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
