#include "tuner/measure/sweep_times.h"

#include <stdlib.h>

#include "cells/arrays.h"
#include "measure/stats.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"

enum { ROUNDS = 15, CPU_LENGTH = 2048, GPU_LENGTH = 1 << 22 };

/* On a CPU the arrays stay in the cache. On a GPU, a short call would time only the launch. */
static size_t length_on(const rig *r, contest s) {
    const size_t wanted = r->kind == ELT_DEVICE_CPU ? CPU_LENGTH : GPU_LENGTH;
    const size_t most = r->largest_bytes / arrays_element_bytes(s.op, s.dtype);
    return wanted < most ? wanted : most;
}

static bool has_sweep(const field *f) {
    for (size_t v = 0; v < f->count; v++)
        if (elt_is_swept(f->variants[v]))
            return true;
    return false;
}

void time_sweep(const field *f, const rig *r, sweep_times *times) {
    if (!has_sweep(f))
        return;
    times->n = length_on(r, f->contest);
    const op_problem problem = {.n = times->n};
    trial *trials = allocate(f->count, sizeof *trials);
    size_t count = 0;
    for (size_t v = 0; v < f->count; v++)
        if (f->verdicts[v].passed || (f->verdicts[v].only_misses && elt_is_swept(f->variants[v])))
            trials[count++] = variant_trial(f->variants[v], &problem);
    double *ns = allocate(count * ROUNDS, sizeof *ns);
    r->sample(trials, count, ROUNDS, ns);
    for (size_t i = 0; i < count; i++)
        times->ns[field_index(f, trials[i].candidate)] =
            stats_quantile(&ns[i * ROUNDS], ROUNDS, 0.25);
    free(ns);
    free(trials);
}
