/* What the runtime costs a program, seen through the public calls alone.
 *
 *     runtime-costs start-up TABLE   the first call of a fresh process, with and without the table
 *     runtime-costs threads [TABLE]  calls that may use two threads, against calls that may not
 *     runtime-costs chains TABLE     two ops in a row, with the table's choices and without */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/costs/chains.h"
#include "cells/arrays.h"
#include "measure/isolate.h"
#include "measure/shim.h"
#include "measure/stats.h"
#include "measure/trial.h"
#include "support/messages.h"

enum { ROUNDS = 41, LARGEST = 1 << 22 };
#define SAMPLE_NS 100e3

static void time_first_call(void *ns) {
    float x = 1;
    const double start = shim_now();
    require_ok(elt_sin_f32(1, &x, &x));
    *(double *)ns = shim_now() - start;
}

/* This process has not started the runtime, so each child does it from nothing. */
static double start_a_process(const trial *t, size_t iterations) {
    (void)iterations;
    setenv("ELEMTUNE_TABLE", t->candidate, 1);
    setenv("ELEMTUNE_STRICT", "1", 1); /* a table that is refused would be quick */
    double ns = 0;
    isolation_failure failure;
    if (isolate(time_first_call, &ns, sizeof ns, NO_LIMITS, &failure) != ISOLATION_DONE)
        isolation_fail("%s", failure.reason);
    return ns;
}

static void show_start_up(const char *table) {
    double ns[2][ROUNDS];
    trial tables[] = {{"none", .iterations = 1}, {table, .iterations = 1}};
    sample_trials(&(runner){.run_timed = start_a_process}, tables, 2, ROUNDS, &ns[0][0]);
    const double without = stats_median(ns[0], ROUNDS), with = stats_median(ns[1], ROUNDS);
    printf("The first call takes %.2f ms without a table and %.2f ms with it: the table adds %.2f "
           "ms.\n",
           without * 1e-6, with * 1e-6, (with - without) * 1e-6);
}

static bench_arrays arrays;

/* It also lets the thread pool fall asleep. */
static void allow_threads(const trial *t) {
    require_ok(elt_set_threads(t->threads));
    for (const double start = shim_now(); shim_now() - start < COLD_PAUSE_NS;)
        continue;
}

static void call_sin(const trial *t, size_t iterations) {
    const size_t n = *(const size_t *)t->problem;
    for (size_t i = 0; i < iterations; i++)
        require_ok(elt_sin_f64(n, arrays.x.in[0], arrays.x.out[0]));
}

static void show_threads(const char *table) {
    require_ok(table ? elt_load_table(table) : elt_init());
    require_ok(arrays_prepare(&arrays, ELT_OP_SIN, ELT_F64, LARGEST));
    printf("%-12s %14s %14s %9s\n", "sin f64, n", "1 thread, ns", "2 threads, ns", "speed-up");
    for (size_t n = 16; n <= LARGEST; n *= 4) {
        trial pair[] = {{.problem = &n, .threads = 1}, {.problem = &n, .threads = 2}};
        double ns[2][ROUNDS];
        sample_trials(&(runner){SAMPLE_NS, call_sin, .warm_up = allow_threads}, pair, 2, ROUNDS,
                      &ns[0][0]);
        printf("%-12zu %14.0f %14.0f %8.2fx\n", n, stats_median(ns[0], ROUNDS),
               stats_median(ns[1], ROUNDS), stats_ratio_quantile(ns[0], ns[1], ROUNDS, 0.5));
    }
    arrays_free(&arrays);
}

int main(int argc, char **argv) {
    cli_command_name = "runtime-costs";
    if (argc == 3 && strcmp(argv[1], "start-up") == 0)
        show_start_up(argv[2]);
    else if ((argc == 2 || argc == 3) && strcmp(argv[1], "threads") == 0)
        show_threads(argv[2]);
    else if (argc == 3 && strcmp(argv[1], "chains") == 0)
        show_chains(argv[2]);
    else
        return cli_error("expected 'start-up TABLE', 'threads [TABLE]' or 'chains TABLE'");
    return 0;
}
