/* The variants that compete for one entry of a table. */
#pragma once

#include "cells/selection.h"
#include "measure/candidate_set.h"
#include "measure/isolate.h"
#include "support/messages.h"
#include "tuner/measure/rig.h"
#include "tuner/measure/stamp.h"

#define MAX_VARIANTS MAX_CANDIDATES
#define NO_VARIANT NO_CANDIDATE

/* One tier of one cell. */
typedef struct {
    elt_op op;
    elt_dtype dtype;
    elt_tier tier;
} contest;

enum { CONTEST_TEXT_SIZE = 2 * ELT_MAX_NAME + 16 };

/* "sin f32", and then the tier unless it is the accurate one. */
const char *contest_text(contest s, char text[CONTEST_TEXT_SIZE]);

typedef struct {
    contest contest;
    size_t count;
    const elt_variant *variants[MAX_CANDIDATES];
    verdict verdicts[MAX_CANDIDATES]; /* all pass until they are examined */
} field;

/* The variants that the rig runs and that serve the tier. Exits if there are over MAX_CANDIDATES.
 * Free the result. */
field *field_gather(const rig *r, contest s);

/* Exits as field_gather would for any of these cells, before any work is spent on the others. */
void field_require_room(const rig *r, const cell *cells, size_t count, elt_tier tier);

size_t field_index(const field *f, const elt_variant *variant); /* or NO_CANDIDATE */
candidate_set field_passed(const field *f);
size_t field_left_out(const field *f); /* the number that did not pass */
size_t field_faulty(const field *f);   /* the same, without the expected misses of sweeps */

/* Those that both promise and were seen to give the bits of variant `v`, itself among them. */
candidate_set field_same_bits(const field *f, size_t v);

/* Changes when a variant comes, goes, is revised or its plugin rebuilt, and when the check does. */
uint32_t field_stamp(const field *f);

typedef struct {
    void (*work)(const field *f, void *job); /* in the child; its changes to the job come back */
    void (*prepare)(void *job);              /* here, before each attempt; may be NULL */
    void *job;                               /* as an examination's */
    size_t job_size;
} field_task;

/* In a child process, verifies the variants and then does the task. A variant that crashes or hangs
 * is failed, and the rest start again. Each failure is reported on stderr. */
isolation_end field_examine(field *f, const rig *r, isolation_limits limits, field_task task);
