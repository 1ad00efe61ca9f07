/* Checks candidates in a child process and then works with those that pass. One that crashes or
 * hangs, in the check or in the work, gets a verdict like any other wrong one, and the rest start
 * again. */
#pragma once

#include "measure/candidate_set.h"
#include "measure/isolate.h"

typedef struct {
    size_t count;
    const void *const *candidates;
    verdict *verdicts; /* those that pass are the ones still to be examined */
} candidate_list;

/* The child gets copies of the context and the job, as from isolate_in_kept_child. */
typedef struct {
    /* Gives a verdict on each of the list, which holds only those that have not failed. */
    void (*check)(candidate_list list, const void *context);
    /* Follows if any passed, and gets the whole list. It may be NULL. */
    void (*work)(candidate_list list, const void *context, void *job);
    void (*prepare)(void *job); /* here, before each attempt; may be NULL */
    const void *context;
    void *job; /* the work's changes to it come back */
    size_t context_bytes, job_bytes;
    bool on_threads; /* candidates run at the same time, so a crash need not be the runner's own */
} examination;

/* It has failed if none is left, or if there is nobody to blame for `failure`. */
isolation_end examine(candidate_list list, const examination *e, isolation_limits limits,
                      isolation_failure *failure);

/* Gives this verdict to each that has passed so far, or to the failure's culprit if it has one.
 * False if there is no such candidate. */
bool fail_candidates(candidate_list list, const isolation_failure *failure);

/* Tells on stderr how an examination ended, and who is left out and why, but for the `excused`. */
void report_examination(const char *title, candidate_list list, candidate_set excused,
                        const char *(*name_of)(const void *candidate), isolation_end end,
                        const isolation_failure *failure);
