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
#include "measure/sampling.h"
#include "measure/stats.h"
#include "support/messages.h"

enum { ROUNDS = 41, LARGEST = 1 << 22 };
#define SAMPLE_NS 100e3
#define PAUSE_NS 300e3 /* lets the thread pool fall asleep */

static void alternate(const shim_job pair[2], double ns[2][ROUNDS]) {
    sampling_interleave(pair, 2, ROUNDS, &(random_source){0}, &ns[0][0]);
}

static void time_first_call(void *ns) {
    float x = 1;
    const double start = shim_now();
    require_ok(elt_sin_f32(1, &x, &x));
    *(double *)ns = shim_now() - start;
}

/* This process has not started the runtime, so each child does it from nothing. */
static double start_a_process(void *table, size_t iterations) {
    (void)iterations;
    setenv("ELEMTUNE_TABLE", table, 1);
    setenv("ELEMTUNE_STRICT", "1", 1); /* a table that is refused would be quick */
    double ns = 0;
    isolation_failure failure;
    if (isolate(time_first_call, &ns, sizeof ns, NO_LIMITS, &failure) != ISOLATION_DONE)
        isolation_fail("%s", failure.reason);
    return ns;
}

static void show_start_up(char *table) {
    double ns[2][ROUNDS];
    alternate((shim_job[]){{.run_timed = start_a_process, .state = "none", .iterations = 1},
                           {.run_timed = start_a_process, .state = table, .iterations = 1}},
              ns);
    const double without = stats_median(ns[0], ROUNDS), with = stats_median(ns[1], ROUNDS);
    printf("The first call takes %.2f ms without a table and %.2f ms with it: the table adds %.2f "
           "ms.\n",
           without * 1e-6, with * 1e-6, (with - without) * 1e-6);
}

typedef struct {
    const bench_arrays *arrays;
    size_t n;
    int32_t threads;
} caller;

static void allow_threads(void *state) {
    require_ok(elt_set_threads(((const caller *)state)->threads));
    for (const double start = shim_now(); shim_now() - start < PAUSE_NS;)
        continue;
}

static void call_sin(void *state, size_t iterations) {
    const caller *c = state;
    for (size_t i = 0; i < iterations; i++)
        require_ok(elt_sin_f64(c->n, c->arrays->x.in[0], c->arrays->x.out[0]));
}

static void show_threads(const char *table) {
    bench_arrays arrays = {0};
    require_ok(table ? elt_load_table(table) : elt_init());
    require_ok(arrays_prepare(&arrays, ELT_OP_SIN, ELT_F64, LARGEST));
    printf("%-12s %14s %14s %9s\n", "sin f64, n", "1 thread, ns", "2 threads, ns", "speed-up");
    for (size_t n = 16; n <= LARGEST; n *= 4) {
        caller one = {&arrays, n, 1}, two = {&arrays, n, 2};
        shim_job pair[2] = {{.run = call_sin, .prepare = allow_threads, .state = &one}};
        sampling_calibrate(pair, SAMPLE_NS);
        pair[1] = pair[0];
        pair[1].state = &two;
        double ns[2][ROUNDS];
        alternate(pair, ns);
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
