/* Judges batches of results for the variants of one cell, and keeps their verdicts. One thread uses
 * a checker. A reference is computed once for all variants, and equal results are judged once. */
#pragma once

#include "support/random.h"
#include "verify/expectation.h"
#include "verify/verify.h"

/* The variants under test, and what they are held to. */
typedef struct {
    elt_op op;
    elt_dtype dtype;
    elt_tier tier;
    const elt_variant *const *variants;
    size_t count;
    const variant_runner *runner;
    bool compare_bits; /* fail a variant that differs from one with which it must agree */
    uint32_t output;   /* the one that is being judged */
    bool (*serves)(const elt_variant *v); /* whether calls now run it; may be NULL */
} verification;

typedef struct {
    const verification *check;
    subject subject;
    elt_params_copy params;
    verdict *verdicts;
    size_t capacity;
    void *inputs[ELT_MAX_INPUTS]; /* the batch: arrays of `capacity` elements, for the caller to
                                     fill */
    char **results;               /* one array for each variant */
    char *unjudged;               /* for the other output */
    struct slice *slice;
} checker;

/* Sets up passes, with the bound that each variant is held to. */
void start_verdicts(const verification *t, verdict verdicts[]);

/* Starts the verdicts too. */
checker *checker_new(const verification *t, size_t capacity, verdict verdicts[]);
void checker_free(checker *c);

/* Runs every variant on the first n inputs: in calls of odd lengths drawn from `source`, or in one
 * call if that is NULL. */
void checker_run(checker *c, size_t n, random_source *source);

/* Runs one variant, with the judged output going to `out`. False if the call failed. */
bool checker_call(checker *c, size_t variant, size_t n, elt_arrays x, void *out);

/* Fails a variant unless its result for input i has the bits of `other`, which came from `whom`. */
void checker_compare(checker *c, size_t variant, size_t i, const char *other, const char *whom);

/* Judges the first n results of every variant. */
void checker_judge(checker *c, size_t n);

/* Runs the first n inputs again, each in a call of its own, and fails a variant whose bits change.
 */
void checker_run_alone(checker *c, size_t n);

/* The largest estimated error that needs no second look, being neither a record nor near the bound.
 */
double checker_tolerance(const checker *c, size_t variant);

/* The first variant that must give the same bits as this one, which may be itself. */
size_t first_twin(const verification *t, size_t variant);

/* The first variant of the same algorithm, which may be itself. */
size_t first_of_algorithm(const verification *t, size_t variant);

/* Adds what `more` found to `total`. */
void merge_verdict(verdict *total, const verdict *more);

/* Fails a variant whose call on n elements did something else than compute them. */
void fail_call(verdict *v, size_t n, const char *what);
