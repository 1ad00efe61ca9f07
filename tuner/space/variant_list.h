/* The variants that compete for one entry of a table. */
#pragma once

#include "cells/selection.h"
#include "measure/candidate_set.h"
#include "measure/isolate.h"
#include "support/messages.h"
#include "tuner/backends/backend.h"
#include "tuner/space/stamp.h"

typedef struct {
    entry_key key;
    size_t count;
    const elt_variant *variants[MAX_CANDIDATES];
    verdict verdicts[MAX_CANDIDATES]; /* all pass until they are examined */
} variant_list;

/* The variants that the backend runs and that serve the tier. Exits if there are over
 * MAX_CANDIDATES. Free the result. */
variant_list *variants_gather(const backend *b, entry_key key);

/* Exits as variants_gather would for any of these cells, before any work is spent on the others. */
void variants_require_room(const backend *b, const cell *cells, size_t count, elt_tier tier);

size_t variant_index(const variant_list *list, const elt_variant *variant); /* or NO_CANDIDATE */
candidate_set variants_passed(const variant_list *list);

/* How many did not pass; and the same without the expected misses of sweeps. */
size_t variants_left_out(const variant_list *list);
size_t variants_faulty(const variant_list *list);

/* Those that both promise and were seen to give the bits of variant `v`, itself among them. */
candidate_set variants_same_bits(const variant_list *list, size_t v);

/* Changes when a variant comes, goes, is revised or its plugin rebuilt, and when the check does. */
uint32_t variants_stamp(const variant_list *list);

/* As in an examination. */
typedef struct {
    void (*work)(const variant_list *list, void *job); /* may be NULL */
    void (*prepare)(void *job);
    void *job;
    size_t job_size;
} variants_task;

/* In a child process, verifies the variants and then does the task. A variant that crashes or hangs
 * is failed, and the rest start again. Each failure is reported on stderr. */
isolation_end variants_examine(variant_list *list, const backend *b, isolation_limits limits,
                               variants_task task);

/* Verifies them likewise, and keeps those that pass or only miss their bound. */
void variants_keep_runnable(variant_list *list, const backend *b, isolation_limits limits);
