/* Whether a table makes any program slower. Each chain is two ops taken at random, of which the
 * second reads the first's output. It runs in turns on the table's variants and on the default's.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/costs/chains.h"
#include "cells/arrays.h"
#include "measure/isolate.h"
#include "measure/stats.h"
#include "measure/trial.h"
#include "runtime/registry/rules.h"
#include "support/random.h"

enum { CHAINS = 200, LINKS = 2, ROUNDS = 15, RETRIALS = 2 };
#define SHORTEST 1e3
#define LONGEST 1e7
#define SAMPLE_NS 300e3
#define SLOWER 0.97

typedef enum { UNTUNED, TUNED, SIDES } side;

typedef struct {
    elt_dtype dtype;
    size_t n;
    elt_op ops[LINKS];
    const char *variants[SIDES][LINKS];
} chain;

static elt_op draw_op(elt_dtype dtype, random_source *random) {
    for (;;) {
        const elt_op op = 1 + (elt_op)random_below(random, (size_t)elt_op_end() - 1);
        const elt_signature s = elt_signature_of(op, dtype);
        const elt_variant *any = elt_variant_named(op, dtype, "scalar");
        if (any && s.inputs > 0 && s.outputs == 1 && s.in[0] == dtype && s.out[0] == dtype)
            return op;
    }
}

static chain draw_chain(size_t index, random_source *random) {
    static const elt_dtype dtypes[] = {ELT_F32, ELT_BF16, ELT_F64, ELT_C64,
                                       ELT_F32, ELT_F16,  ELT_F64, ELT_C128};
    chain c = {.dtype = dtypes[index % (sizeof dtypes / sizeof *dtypes)],
               .n = (size_t)(SHORTEST * pow(LONGEST / SHORTEST, (double)index / (CHAINS - 1)))};
    c.ops[0] = draw_op(c.dtype, random);
    do
        c.ops[1] = draw_op(c.dtype, random);
    while (c.ops[1] == c.ops[0]); /* an op has one pin */
    return c;
}

static void note_variants(chain *c, side which) {
    for (int i = 0; i < LINKS; i++) {
        const elt_signature s = elt_signature_of(c->ops[i], c->dtype);
        const elt_call call = elt_call_on(c->ops[i], &s, c->n, &(elt_arrays){0});
        elt_explanation found = {.size = sizeof found};
        require_ok(elt_explain(&call, &found));
        c->variants[which][i] = found.variant;
    }
}

/* A candidate is the variants of one side, and the problem is the calls. */
static void run(const trial *t, size_t iterations) {
    const elt_call *calls = t->problem;
    for (size_t i = 0; i < iterations * LINKS; i++)
        require_ok(elt_apply(&calls[i % LINKS]));
}

/* The first run leaves the caches as this side's own stores would. */
static void take_turn(const trial *t) {
    const elt_call *calls = t->problem;
    const char *const *variants = t->candidate;
    for (int i = 0; i < LINKS; i++)
        require_ok(elt_pin(calls[i].op, calls[i].in[0].dtype, variants[i]));
    run(t, 1);
}

typedef struct {
    double median, upper_quartile;
} gain;

static gain race_sides(const chain *c, const elt_call calls[LINKS]) {
    trial sides[SIDES] = {{c->variants[UNTUNED], calls, .threads = 1},
                          {c->variants[TUNED], calls, .threads = 1}};
    double ns[SIDES][ROUNDS];
    sample_trials(&(runner){SAMPLE_NS, run, .warm_up = take_turn}, sides, SIDES, ROUNDS, &ns[0][0]);
    return (gain){stats_ratio_quantile(ns[UNTUNED], ns[TUNED], ROUNDS, 0.5),
                  stats_ratio_quantile(ns[UNTUNED], ns[TUNED], ROUNDS, 0.75)};
}

/* Gives the first race's median. A chain is shown to be slower if it loses three rounds in four,
 * in each of three races. */
static double measure(const chain *c, bench_arrays arrays[LINKS], bool *slower) {
    elt_call calls[LINKS];
    for (int i = 0; i < LINKS; i++) {
        require_ok(arrays_prepare(&arrays[i], c->ops[i], c->dtype, c->n));
        if (i > 0)
            arrays[i].x.in[0] = arrays[i - 1].x.out[0];
        calls[i] = elt_call_on(c->ops[i], &arrays[i].signature, c->n, &arrays[i].x);
    }
    const gain first = race_sides(c, calls);
    *slower = first.upper_quartile < SLOWER;
    for (int i = 0; i < RETRIALS && *slower; i++)
        *slower = race_sides(c, calls).upper_quartile < SLOWER;
    return first.median;
}

static void show_chain(const chain *c, double ratio, bool slower) {
    printf("%-4s %8zu %5.2fx %-6s", elt_dtype_info(c->dtype)->name, c->n, ratio,
           slower ? "slower" : "");
    for (int i = 0; i < LINKS; i++) {
        const char *before = c->variants[UNTUNED][i], *after = c->variants[TUNED][i];
        printf(before == after ? "  %s" : "  %s (%s for %s)", elt_op_info(c->ops[i])->name, after,
               before);
    }
    putchar('\n');
}

void show_chains(const char *table) {
    static chain chains[CHAINS];
    setenv("ELEMTUNE_TABLE", "none", 1);
    require_ok(elt_init());
    require_ok(elt_set_threads(1));
    random_source random = {1};
    for (size_t i = 0; i < CHAINS; i++) {
        chains[i] = draw_chain(i, &random);
        note_variants(&chains[i], UNTUNED);
    }
    require_ok(elt_load_table(table));
    for (size_t i = 0; i < CHAINS; i++)
        note_variants(&chains[i], TUNED);

    bench_arrays arrays[LINKS] = {{0}};
    double ratios[CHAINS];
    size_t losers = 0;
    for (size_t i = 0; i < CHAINS; i++) {
        bool slower;
        ratios[i] = measure(&chains[i], arrays, &slower);
        losers += slower;
        show_chain(&chains[i], ratios[i], slower);
    }
    printf("%d chains run at %.2fx of their untuned speed in the geometric mean, from %.2fx to "
           "%.2fx. Shown to be under %.2fx: %zu.\n",
           CHAINS, stats_geometric_mean(ratios, CHAINS), stats_min(ratios, CHAINS),
           stats_quantile(ratios, CHAINS, 1), SLOWER, losers);
    for (int i = 0; i < LINKS; i++)
        arrays_free(&arrays[i]);
}
