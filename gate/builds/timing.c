#include "gate/builds/timing.h"

#include <alloca.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "cells/arrays.h"
#include "gate/builds/formulas.h"
#include "measure/isolate.h"
#include "measure/sampling.h"
#include "measure/stats.h"
#include "runtime/registry/rules.h"
#include "support/list.h"
#include "support/memory.h"

/* Many short samples beat a few long ones. The timer's bias makes a change of 5% read as 4.9%. */
#define SAMPLE_NS 20e3

enum { PAGE = 4096, LINE = 64, SHORTEST_PINNED = 64 };
enum { SAMPLES_A_ROUND = 5, ROWS_WORTH_A_PROCESS = 64 };

typedef struct {
    const library *lib;
    elt_call call;
    void *typed; /* the same as a typed call, or NULL */
    const void *arrays[ELT_MAX_INPUTS + ELT_MAX_OUTPUTS];
    laid_out tensors;
    bound_formula formula;
} side;

typedef struct {
    bench_arrays arrays;
    input_case inputs;
} material;

typedef struct {
    const build *builds;
    row_list list;
    random_source random;
} contest;

static void repeat_call(void *state, size_t iterations) {
    const side *s = state;
    const elt_call call = s->call; /* at the same address for every side */
    __typeof__(s->lib->apply) apply = s->lib->apply;
    for (size_t i = 0; i < iterations; i++)
        apply(&call);
}

/* A typed call's arrays are its inputs and then its outputs. It ignores any arguments past them. */
static void repeat_typed(void *state, size_t iterations) {
    const side *s = state;
    const size_t n = s->call.n;
    const void *a = s->arrays[0], *b = s->arrays[1], *c = s->arrays[2], *d = s->arrays[3];
    elt_status (*typed)(size_t, const void *, const void *, const void *, const void *) = s->typed;
    for (size_t i = 0; i < iterations; i++)
        typed(n, a, b, c, d);
}

static void repeat_on_tensors(void *state, size_t iterations) {
    const side *s = state;
    for (size_t i = 0; i < iterations; i++)
        s->lib->apply_dlpack(&s->call, &s->tensors.in, NULL, &s->tensors.out, 0);
}

static void repeat_formula(void *state, size_t iterations) {
    const side *s = state;
    for (size_t i = 0; i < iterations; i++)
        formula_run(&s->formula);
}

static void provide(material *m, const build_row *row) {
    const size_t n = is_layout(row->inputs) ? 2 * row->n : row->n;
    const size_t capacity = PAGE + (n > IN_CACHE_SIZE ? n : IN_CACHE_SIZE);
    bench_arrays *w = &m->arrays;
    if (w->op == row->cell.op && w->dtype == row->cell.dtype && w->capacity >= capacity &&
        m->inputs == row->inputs)
        return;
    require_ok(arrays_prepare(w, row->cell.op, row->cell.dtype, capacity));
    arrays_distort(w, m->inputs = row->inputs);
}

static elt_arrays shifted(const bench_arrays *w, size_t bytes, const void *in_order[]) {
    elt_arrays x = w->x;
    for (uint32_t i = 0; i < w->signature.inputs; i++)
        *in_order++ = x.in[i] = (const char *)x.in[i] + bytes;
    for (uint32_t i = 0; i < w->signature.outputs; i++)
        *in_order++ = x.out[i] = (char *)x.out[i] + bytes;
    return x;
}

/* All sides work on the same arrays, `shift` bytes (under a page) into them. */
static shim_job ready_job(const build_row *row, const library *lib, material *m, size_t shift,
                          side *s) {
    provide(m, row);
    const bench_arrays *w = &m->arrays;
    if (row->formula) {
        *s = (side){0};
        const elt_arrays x = shifted(w, shift, s->arrays);
        s->formula = formula_bind(row, lib, &x);
        return (shim_job){.run = repeat_formula, .state = s, .iterations = row->iterations};
    }
    const bool is_plain =
        row->tier == ELT_TIER_ACCURATE && !w->x.params && !elt_is_reduction(row->cell.op);
    *s =
        (side){.lib = lib, row_aim(row, lib), is_plain ? library_typed_call(lib, row->cell) : NULL};
    const elt_arrays x = shifted(w, shift, s->arrays);
    call_set_arrays(&s->call, row->n, &x);
    row_apply(row, lib, &s->call);
    if (is_layout(row->inputs)) {
        lay_out(row->inputs, row->cell.dtype, &x, &s->tensors);
        return (shim_job){.run = repeat_on_tensors, .state = s, .iterations = row->iterations};
    }
    return (shim_job){
        .run = s->typed ? repeat_typed : repeat_call, .state = s, .iterations = row->iterations};
}

static size_t calls_per_sample(const build_row *row, const library *lib, material *w) {
    side s;
    shim_job job = ready_job(row, lib, w, 0, &s);
    sampling_calibrate(&job, SAMPLE_NS);
    formula_free(&s.formula);
    return job.iterations;
}

void calibrate_rows(const library libs[2], row_list list) {
    material w = {0};
    FOR_EACH (build_row, row, list.rows, list.count) {
        row->iterations = calls_per_sample(row, &libs[BASE], &w);
        while (row->pin && row->iterations == 1 && row->n > SHORTEST_PINNED) {
            row->n /= 2;
            row->iterations = calls_per_sample(row, &libs[BASE], &w);
        }
    }
    arrays_free(&w.arrays);
}

static void observe_row(const build_row *row, const library *libs, material *w,
                        random_source *random, observation *seen) {
    side sides[SIDE_COUNT];
    shim_job jobs[SIDE_COUNT];
    size_t order[SIDE_COUNT] = {BASE, HEAD, CONTROL};
    random_shuffle(random, order, SIDE_COUNT);
    const size_t shift = LINE * random_below(random, PAGE / LINE);
    FOR_EACH (size_t, i, order, SIDE_COUNT)
        jobs[*i] = ready_job(row, &libs[*i], w, shift, &sides[*i]);

    double ns[SIDE_COUNT][SAMPLES_A_ROUND];
    sampling_interleave(jobs, SIDE_COUNT, SAMPLES_A_ROUND, random, (double *)ns);
    seen->base_ns = stats_median(ns[BASE], SAMPLES_A_ROUND);
    seen->head = log(stats_ratio_quantile(ns[HEAD], ns[BASE], SAMPLES_A_ROUND, 0.5));
    seen->control = log(stats_ratio_quantile(ns[CONTROL], ns[BASE], SAMPLES_A_ROUND, 0.5));
    for (size_t i = 0; i < SIDE_COUNT; i++)
        formula_free(&sides[i].formula);
}

static void *volatile heap_gap;

/* Where code and data lie changes their speed by a few percent. Drawing the load order and the
 * gaps afresh in each process turns that from a bias into noise. The gaps are never released. */
static bool load_scattered(const build *builds, library *libs, random_source *random) {
    size_t order[SIDE_COUNT] = {BASE, HEAD, CONTROL};
    random_shuffle(random, order, SIDE_COUNT);
    FOR_EACH (size_t, i, order, SIDE_COUNT) {
        heap_gap = allocate(1 + random_below(random, PAGE), 1);
        (void)mmap(NULL, PAGE * (1 + random_below(random, 1 << 16)), PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (!library_open(&builds[*i == HEAD], &libs[*i]))
            return false;
    }
    return true;
}

typedef struct {
    const contest *contest;
    size_t count;
    random_source random;
    observation seen[];
} batch;

static void observe_batch(void *job) {
    batch *b = job;
    volatile char *stack_gap = alloca(1 + random_below(&b->random, PAGE));
    *stack_gap = 0;
    library libs[SIDE_COUNT];
    if (!load_scattered(b->contest->builds, libs, &b->random))
        isolation_fail("it could not load the builds");
    material w = {0};
    const build_row *rows = b->contest->list.rows;
    for (size_t i = 0; i < b->count; i++)
        observe_row(&rows[b->seen[i].row], libs, &w, &b->random, &b->seen[i]);
}

static bool observe(void *state, observation *seen, size_t count) {
    contest *k = state;
    const size_t bytes = sizeof(batch) + count * sizeof *seen;
    SCOPED batch *b = allocate(bytes, 1);
    *b = (batch){k, count, {random_bits(&k->random)}};
    memcpy(b->seen, seen, count * sizeof *seen);
    isolation_failure failure;
    const bool done = isolate(observe_batch, b, bytes, NO_LIMITS, &failure) == ISOLATION_DONE;
    if (!done)
        cli_error("a measuring process failed: %s", failure.reason);
    memcpy(seen, b->seen, count * sizeof *seen);
    return done;
}

bool time_rows(const build builds[2], row_list list, double threshold, double deadline,
               reading *readings) {
    /* Seeded by the clock: a fixed seed would repeat an unlucky layout in every run. */
    contest k = {builds, list, {(uint64_t)shim_now()}};
    const observer o = {observe, shim_now, &k, .together = ROWS_WORTH_A_PROCESS};
    experiment *e = experiment_new(o, list.count, threshold);
    fprintf(stderr, "Timing %zu rows\n", list.count);
    const bool ok = experiment_run(e, deadline - 0.03 * fmax(deadline - shim_now(), 0), 0);
    for (size_t i = 0; i < list.count; i++)
        readings[i] = experiment_read(e, i);
    experiment_free(e);
    return ok;
}
