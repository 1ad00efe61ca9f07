#include <string.h>

#include "cells/arrays.h"
#include "measure/machine/machine.h"
#include "runtime/arrays/cast.h"
#include "runtime/arrays/job.h"
#include "runtime/reduce/reduction.h"
#include "runtime/registry/rules.h"
#include "support/list.h"
#include "tuner/backends/backend.h"
#include "tuner/backends/device.h"

#define SAMPLE_NS 30e3
enum {
    LEAST_CAPACITY = 1 << 16,
    ONE_CALL_BYTES = 4 << 20,    /* a call on this much is a long enough sample for any kernel */
    READ_BACK_FROM_BYTES = 1024, /* on less, the read would be all overhead */
    ROWS_ELEMENTS = 8192,
    SPOT_LENGTH = 251,
    SPOT_COUNT = 8
};

static bench_arrays arrays;

static void provide_arrays(const elt_variant *v, size_t n) {
    const elt_variant_def *def = &v->def;
    enter_chosen_gpu(); /* for variants that offload */
    if (arrays.op == def->op && arrays.dtype == def->dtype && arrays.capacity >= n)
        return;
    const size_t capacity = n > LEAST_CAPACITY ? n : LEAST_CAPACITY;
    require_ok(arrays_prepare(&arrays, def->op, def->dtype, capacity));
}

static size_t footprint(const trial *t) {
    return trial_length(t) * arrays_element_bytes(arrays.op, arrays.dtype);
}

static void read_outputs(size_t n) {
    for (uint32_t i = 0; i < arrays.signature.outputs; i++)
        read_every_line(arrays.x.out[i], n * arrays.signature.out_bytes[i]);
}

/* A program reduces many short rows in a call, so here a row counts as one. */
static unsigned reduce(const elt_variant *v, size_t n, int32_t threads, size_t times) {
    const size_t most = n < ROWS_ELEMENTS ? ROWS_ELEMENTS / n : 1;
    unsigned failed = 0;
    for (size_t rows; times > 0; times -= rows) {
        rows = times < most ? times : most;
        failed |= elt_reduce_rows(v, threads, rows, n, &arrays.x);
    }
    return failed;
}

static void call(const elt_variant *v, op_problem p, int32_t threads, size_t times) {
    const elt_arrays x = arrays.x;
    const size_t n = p.n;
    unsigned failed = 0;
    if (elt_is_reduction(v->def.op))
        failed = reduce(v, n, threads, times);
    else if (threads > 1)
        for (size_t i = 0; i < times; i++)
            failed |= elt_run_threaded(v, threads, n, &x);
    else if (p.read_back && n * arrays.signature.out_bytes[0] >= READ_BACK_FROM_BYTES)
        for (size_t i = 0; i < times; i++) {
            failed |= elt_run_variant(v, n, &x);
            read_outputs(n);
        }
    else
        for (size_t i = 0; i < times; i++)
            failed |= elt_run_variant(v, n, &x);
    if (failed)
        blame_variant(v, "it returned an error for %zu elements", n);
}

static void run(const trial *t, size_t calls) {
    call(t->candidate, *(const op_problem *)t->problem, t->threads, calls);
}

/* A rival may have left the arrays out of the cache, or the wide vector units asleep. Before a
 * cold call small arrays are in the caller's cache alone, as they would be in a real program. */
static void warm_up(const trial *t) {
    trial warming = *t;
    if (t->cold && footprint(t) < ONE_CALL_BYTES)
        warming.threads = 1;
    if (footprint(t) <= this_machine()->largest_bytes / 2)
        run(&warming, t->iterations / 4 + 1);
}

static void sample(trial *trials, size_t count, size_t rounds, double *ns) {
    FOR_EACH (trial, t, trials, count) {
        provide_arrays(t->candidate, trial_length(t));
        if (footprint(t) >= ONE_CALL_BYTES)
            t->iterations = 1;
    }
    sample_trials(&(runner){SAMPLE_NS, run, .warm_up = warm_up}, trials, count, rounds, ns);
}

/* Compares a few stretches of one output, from the first element to the last. */
static bool output_agrees(const elt_variant *v, size_t n, uint32_t output) {
    const size_t length = n < SPOT_LENGTH ? n : SPOT_LENGTH;
    const size_t bytes = length * arrays.signature.out_bytes[output];
    _Alignas(64) unsigned char expected[SPOT_COUNT][(SPOT_LENGTH + 1) * ELT_MAX_ELEMENT_BYTES];
    unsigned char *spots[SPOT_COUNT];
    for (size_t s = 0; s < SPOT_COUNT; s++) {
        const size_t first = (n - length) * s / (SPOT_COUNT - 1);
        elt_arrays spot = elt_arrays_from(&arrays.signature, &arrays.x, first);
        spots[s] = spot.out[output];
        spot.out[output] = expected[s];
        elt_run_variant(v, length, &spot);
        for (size_t i = 0; i < bytes; i++)
            spots[s][i] = ~expected[s][i]; /* so that a kernel that writes nothing is caught */
    }
    call(v, (op_problem){.n = n}, 1, 1);
    bool agrees = true;
    for (size_t s = 0; s < SPOT_COUNT; s++)
        agrees &= memcmp(spots[s], expected[s], bytes) == 0;
    return agrees;
}

/* No short call gives a part of a reduction, whose variants are all built in. */
static bool agrees_with_short_calls(const elt_variant *v, size_t n) {
    if (elt_is_reduction(v->def.op))
        return true;
    provide_arrays(v, n);
    isolation_watch(v);
    bool agrees = true;
    for (uint32_t output = 0; output < arrays.signature.outputs; output++)
        agrees &= output_agrees(v, n, output);
    isolation_watch(NULL);
    return agrees;
}

static elt_status copy_floats(size_t n, const void *a, const void *b, void *out, const void *params,
                              const elt_context *context) {
    (void)b, (void)params, (void)context;
    memcpy(out, a, n * sizeof(float));
    return ELT_OK;
}

/* It needs a cell for its arrays, and conj of a real number is a copy. */
static const elt_variant plain_copy = {
    .def = {.op = ELT_OP_CONJ, .dtype = ELT_F32, .name = "memcpy", .kernel = copy_floats}};

backend cpu_backend(size_t largest_bytes) {
    const machine *m = this_machine();
    start_sampling();
    return (backend){.device = "cpu",
                     .largest_bytes = largest_bytes ? largest_bytes : m->largest_bytes,
                     .thread_counts = m->thread_counts,
                     .copy = &plain_copy,
                     .runner = &run_directly,
                     .sample = sample,
                     .agrees_with_short_calls = agrees_with_short_calls};
}
