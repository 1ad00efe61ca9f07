#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cells/arrays.h"
#include "measure/machine/machine.h"
#include "measure/sampling.h"
#include "runtime/arrays/cast.h"
#include "runtime/arrays/job.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "tuner/measure/isolate.h"
#include "tuner/measure/rig.h"

#define SAMPLE_NS 30e3
enum {
    LEAST_CAPACITY = 1 << 16,
    ONE_CALL_BYTES = 4 << 20, /* a call on this much is a long enough sample for any kernel */
    CACHE_LINE = 64,
    READ_BACK_FROM_BYTES = 1024, /* on less, the read would be all overhead */
    SPOT_LENGTH = 251,
    SPOT_COUNT = 8
};

static bench_arrays arrays;
static random_source shuffler;

static void provide_arrays(const trial *t) {
    const elt_variant_def *def = &t->variant->def;
    if (arrays.op == def->op && arrays.dtype == def->dtype && arrays.capacity >= t->n)
        return;
    const size_t capacity = t->n > LEAST_CAPACITY ? t->n : LEAST_CAPACITY;
    if (arrays_prepare(&arrays, def->op, def->dtype, capacity) != ELT_OK)
        isolation_fail(NULL, "%s", elt_last_error());
}

static size_t footprint(const trial *t) {
    return t->n * arrays_element_bytes(arrays.op, arrays.dtype);
}

/* One byte of each line is the quickest reader there can be, so it hides none of the wait. */
static void read_outputs(size_t n) {
    for (uint32_t i = 0; i < arrays.signature.outputs; i++) {
        const volatile char *out = arrays.x.out[i];
        const size_t bytes = n * arrays.signature.out_bytes[i];
        _Pragma("GCC unroll 4") for (size_t at = 0; at < bytes; at += CACHE_LINE)(void) out[at];
    }
}

static void call(const trial *t, int32_t threads, size_t times) {
    const elt_arrays x = arrays.x;
    const elt_variant *v = t->variant;
    const size_t n = t->n;
    unsigned failed = 0;
    if (threads > 1)
        for (size_t i = 0; i < times; i++)
            failed |= elt_run_threaded(v, threads, n, &x);
    else if (t->read_back && n * arrays.signature.out_bytes[0] >= READ_BACK_FROM_BYTES)
        for (size_t i = 0; i < times; i++) {
            failed |= elt_run_variant(v, n, &x);
            read_outputs(n);
        }
    else
        for (size_t i = 0; i < times; i++)
            failed |= elt_run_variant(v, n, &x);
    if (failed)
        isolation_fail(v, "it returned an error for %zu elements", n);
}

static void run_trial(void *state, size_t iterations) {
    const trial *t = state;
    call(t, t->threads, iterations);
}

/* A rival may have left the arrays out of the cache, or the wide vector units asleep. Before a
 * cold call small arrays are in the caller's cache alone, as they would be in a real program. */
static void warm_up(void *state) {
    const trial *t = state;
    const double start = shim_now();
    isolation_watch(t->variant);
    if (footprint(t) <= this_machine()->largest_bytes / 2)
        call(t, t->cold && footprint(t) < ONE_CALL_BYTES ? 1 : t->threads, t->iterations / 4 + 1);
    while (t->cold && shim_now() - start < COLD_PAUSE_NS)
        continue;
}

static void pin(bool wanted) {
    static bool pinned;
    if (pinned != wanted)
        machine_pin(this_machine(), pinned = wanted);
}

static bool make_job(trial *t, shim_job *job) {
    if (t->cold || footprint(t) >= ONE_CALL_BYTES)
        t->iterations = 1;
    else if (t->iterations == 0 && t->guessed_ns > 0)
        t->iterations = (size_t)ceil(SAMPLE_NS / t->guessed_ns);
    *job = (shim_job){.run = run_trial,
                      .state = t,
                      .iterations = t->iterations,
                      .one_thread = t->threads == 1 && !t->cold};
    isolation_watch(t->variant);
    const bool calibrated = job->iterations > 0 || sampling_calibrate(job, 1, SAMPLE_NS);
    t->iterations = job->iterations;
    job->prepare = warm_up;
    return calibrated;
}

static void sample(trial *trials, size_t count, size_t rounds, double *ns) {
    bool threaded = false, complete = true;
    for (size_t i = 0; i < count; i++)
        threaded |= trials[i].threads > 1;
    pin(!threaded); /* the pool's threads inherit our affinity */
    for (size_t i = 0; i < count; i++)
        provide_arrays(&trials[i]);

    shim_job *jobs = allocate(count, sizeof *jobs);
    for (size_t i = 0; i < count; i++)
        complete &= make_job(&trials[i], &jobs[i]);
    if (!complete || !sampling_interleave(jobs, count, rounds, &shuffler, ns))
        isolation_fail(NULL, SHIM_FAILURE);
    isolation_watch(NULL);
    free(jobs);
}

/* Compares a few stretches of one output, from the first element to the last. */
static bool output_agrees(const trial *t, uint32_t output) {
    const size_t length = t->n < SPOT_LENGTH ? t->n : SPOT_LENGTH;
    const size_t bytes = length * arrays.signature.out_bytes[output];
    _Alignas(64) unsigned char expected[SPOT_COUNT][(SPOT_LENGTH + 1) * ELT_MAX_ELEMENT_BYTES];
    unsigned char *spots[SPOT_COUNT];
    for (size_t s = 0; s < SPOT_COUNT; s++) {
        const size_t first = (t->n - length) * s / (SPOT_COUNT - 1);
        elt_arrays spot = elt_arrays_from(&arrays.signature, &arrays.x, first);
        spots[s] = spot.out[output];
        spot.out[output] = expected[s];
        elt_run_variant(t->variant, length, &spot);
        for (size_t i = 0; i < bytes; i++)
            spots[s][i] = ~expected[s][i]; /* so that a kernel that writes nothing is caught */
    }
    call(t, 1, 1);
    bool agrees = true;
    for (size_t s = 0; s < SPOT_COUNT; s++)
        agrees &= memcmp(spots[s], expected[s], bytes) == 0;
    return agrees;
}

static bool agrees_with_short_calls(const trial *t) {
    provide_arrays(t);
    isolation_watch(t->variant);
    bool agrees = true;
    for (uint32_t output = 0; output < arrays.signature.outputs; output++)
        agrees &= output_agrees(t, output);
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

static void do_nothing(void *state, size_t iterations) { (void)state, (void)iterations; }

/* Google Benchmark surveys the machine on first use, which each child would otherwise repeat. */
static void start_library(void) {
    double ns;
    if (!shim_run(&(shim_job){.run = do_nothing, .iterations = 1}, &(size_t){0}, 1, &ns))
        isolation_fail(NULL, SHIM_FAILURE);
}

rig cpu_rig(size_t largest_bytes) {
    const machine *m = this_machine();
    start_library();
    return (rig){.device = "cpu",
                 .largest_bytes = largest_bytes ? largest_bytes : m->largest_bytes,
                 .thread_counts = m->thread_counts,
                 .copy = &plain_copy,
                 .runner = &run_directly,
                 .runs = elt_variant_runs_here,
                 .default_plan = elt_default_plan,
                 .sample = sample,
                 .agrees_with_short_calls = agrees_with_short_calls};
}
