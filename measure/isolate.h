/* The one supervisor of processes. It runs work in a child, so that a candidate that crashes or
 * hangs costs only itself. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "elemtune.h"
#include "measure/verdict.h"

#define DEFAULT_PATIENCE 5.0
#define NO_LIMITS ((isolation_limits){INFINITY, INFINITY})

typedef struct {
    double deadline; /* by shim_now; may be infinite */
    double patience; /* the seconds after which a candidate counts as hung */
} isolation_limits;

/* The same limits, but with so little patience that a hang leaves most of the time that remains. */
isolation_limits isolation_within_deadline(isolation_limits limits);

typedef enum {
    ISOLATION_DONE,
    ISOLATION_FAILED,
    ISOLATION_STOPPED /* by the deadline, or by a signal after isolation_catch_signals */
} isolation_end;

typedef struct {
    const void *culprit; /* NULL if no candidate is to blame, or several were running */
    bool hung;
    char reason[FAILURE_TEXT_SIZE];
} isolation_failure;

/* Calls `work` on a copy of the job in a fresh child, and copies the job back if that is done. If
 * it is stopped, `failure` names any candidate that the deadline found in a suspiciously long call.
 * `failure` may be NULL. */
isolation_end isolate(void (*work)(void *), void *job, size_t bytes, isolation_limits limits,
                      isolation_failure *failure);

/* The same, but while isolation_keep_child is on, one child does every such job until one fails. It
 * sees memory as it was when it began, so the job may point only to what is older and never
 * changes. */
isolation_end isolate_in_kept_child(void (*work)(void *), void *job, size_t bytes,
                                    isolation_limits limits, isolation_failure *failure);
void isolation_keep_child(bool keeps);
void isolation_renew_child(void); /* so that the next job gets a fresh one */

/* Has SIGINT, SIGTERM and SIGHUP stop the work rather than the process, which may then save. */
void isolation_catch_signals(void);
int isolation_caught_signal(void); /* or 0 */

/* ---- For the work itself ---- */

/* Says which candidate is about to run on this thread, or with NULL that none is. */
void isolation_watch(const void *running);

/* For work that must clean up: from now on it is ended by this signal rather than by SIGKILL, also
 * when the supervisor dies. */
void isolation_end_by(int signal_number);

/* Ends the child as failed. Outside of one, says why and ends the command. */
_Noreturn void isolation_blame(const void *culprit, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define isolation_fail(...) isolation_blame(NULL, NULL, __VA_ARGS__)

/* For a call of the runtime that has no reason to fail. */
static inline void require_ok(elt_status status) {
    if (status != ELT_OK)
        isolation_fail("%s", elt_last_error());
}
