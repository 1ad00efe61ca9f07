#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cells/arrays.h"
#include "cli/kernel/commands.h"
#include "cli/measuring.h"
#include "cli/options.h"
#include "measure/machine/load.h"
#include "measure/machine/machine.h"
#include "measure/results.h"
#include "measure/stats.h"
#include "runtime/base/threads.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"
#include "tuner/backends/dispatched.h"
#include "tuner/backends/overhead.h"
#include "tuner/store/measurements.h"

enum { MAX_SIZES = 64, MAX_REPETITIONS = 10000 };

typedef struct {
    size_t count, n[MAX_SIZES];
} size_list;

typedef struct {
    selection cells;
    size_list sizes;
    elt_tier tier;
    size_t repetitions, threads;
    bool dispatch, as_json;
    const char *output;

    backend backend;
    variant_list **checked; /* for each cell; NULL where all is built in */
    json_t *results;        /* NULL if nobody wants them */
    double *ns;
    double *typed_costs; /* of dispatch, for each line that was printed */
    size_t typed_count;
} benchmark;

static bool parse_sizes(const char *option, const char *value, void *target) {
    size_list *sizes = target;
    char *copy = format_text("%s", value), *rest = copy;
    bool fine = true;
    while (fine && rest && sizes->count < MAX_SIZES)
        fine = parse_count(option, strsep(&rest, ","), &sizes->n[sizes->count++]);
    if (fine && rest)
        cli_error("%s takes at most %d sizes", option, MAX_SIZES);
    fine = fine && !rest;
    free(copy);
    return fine;
}

static const double *samples_of(const benchmark *b, size_t i) { return b->ns + i * b->repetitions; }

static double median_of(const benchmark *b, size_t i) {
    return stats_median(samples_of(b, i), b->repetitions);
}

static void record(const benchmark *b, const trial *t, const char *path, size_t i) {
    if (b->results)
        results_add_variant(b->results, t, trial_length(t), path, "", samples_of(b, i),
                            b->repetitions);
}

#define MISS_FORMAT "misses the bound of %g ULP: off by %.4g"

static void record_checked(const benchmark *b, const variant_list *list, const trial *t, size_t v) {
    const json_t *rows = json_object_get(b->results, "benchmarks");
    const size_t first = json_array_size(rows);
    record(b, t, list->variants[v]->def.name, v);
    for (size_t i = first; !list->verdicts[v].passed && i < json_array_size(rows); i++)
        json_object_set_new(
            json_array_get(rows, i), "label",
            json_sprintf(MISS_FORMAT, list->verdicts[v].bound, list->verdicts[v].max_error));
}

static void print_start(entry_key key, const trial *t, bool marked) {
    printf("%-14s %-6s %10zu %c %-26s", elt_op_info(key.op)->name, elt_dtype_info(key.dtype)->name,
           trial_length(t), marked ? '*' : ' ', ((const elt_variant *)t->candidate)->def.name);
}

static size_t first_scalar(const variant_list *list) {
    for (size_t v = 0; v < list->count; v++)
        if (list->variants[v]->def.isa == ELT_ISA_SCALAR)
            return v;
    return NO_CANDIDATE;
}

static void print_variants(const benchmark *b, const variant_list *list, const trial *trials) {
    const entry_key key = list->key;
    const elt_variant *dispatched = dispatched_variant(key, trial_length(trials));
    const size_t scalar = first_scalar(list);
    for (size_t v = 0; v < list->count; v++) {
        const double ns = median_of(b, v) / (double)trial_length(trials);
        print_start(key, &trials[v], list->variants[v] == dispatched);
        printf(" %10.3f %8.1f", ns, (double)arrays_element_bytes(key.op, key.dtype) / ns);
        if (scalar != NO_CANDIDATE)
            printf(" %9.1fx", median_of(b, scalar) / median_of(b, v));
        if (!list->verdicts[v].passed)
            printf("  " MISS_FORMAT, list->verdicts[v].bound, list->verdicts[v].max_error);
        putchar('\n');
    }
}

static void bench_list(benchmark *b, const variant_list *list, size_t n) {
    const op_problem problem = {.n = n};
    trial trials[MAX_CANDIDATES];
    for (size_t v = 0; v < list->count; v++)
        trials[v] = (trial){list->variants[v], &problem, .threads = (int32_t)b->threads};
    b->backend.sample(trials, list->count, b->repetitions, b->ns);
    for (size_t v = 0; v < list->count; v++)
        record_checked(b, list, &trials[v], v);
    if (!b->as_json)
        print_variants(b, list, trials);
}

static void bench_variants(benchmark *b, entry_key key, const variant_list *checked) {
    variant_list *own = checked ? NULL : variants_gather(&b->backend, key);
    const variant_list *list = checked ? checked : own;
    for (size_t i = 0; list->count > 0 && i < b->sizes.count; i++)
        bench_list(b, list, b->sizes.n[i]);
    free(own);
}

/* The variants that are right or only miss their bound, or NULL if none is a plugin's. */
static variant_list *check_plugins(const benchmark *b, entry_key key) {
    variant_list *list = variants_gather(&b->backend, key);
    for (size_t v = 0; v < list->count; v++) {
        if (list->variants[v]->plugin) {
            variants_keep_runnable(list, &b->backend,
                                   (isolation_limits){INFINITY, DEFAULT_PATIENCE});
            return list;
        }
    }
    free(list);
    return NULL;
}

static void bench_dispatch(benchmark *b, entry_key key, size_t n) {
    trial t = variant_trial(dispatched_variant(key, n), &(op_problem){.n = n});
    if (!t.candidate)
        return;
    overhead_sample(&t, b->repetitions, b->ns);
    const bool typed = has_typed_call(key.op, key.dtype);
    record(b, &t, "direct", PATH_DIRECT);
    if (typed)
        record(b, &t, "typed", PATH_TYPED);
    record(b, &t, "generic", PATH_GENERIC);
    if (b->as_json)
        return;
    const double direct = median_of(b, PATH_DIRECT), cost = median_of(b, PATH_TYPED) - direct;
    if (typed)
        b->typed_costs[b->typed_count++] = cost;
    print_start(key, &t, false);
    printf(" %10.2f", direct);
    printf(typed ? " %+10.2f" : "          -", cost);
    printf(" %+10.2f\n", median_of(b, PATH_GENERIC) - direct);
}

static void bench_all(benchmark *b, const cell *cells, size_t count) {
    const load_reading load = load_read();
    if (!b->as_json)
        printf("%-14s %-6s %10s   %-26s %s\n", "op", "dtype", "n", "variant",
               b->dispatch ? " direct ns   typed ns generic ns" : "ns/element     GB/s  vs scalar");
    for (size_t c = 0; c < count; c++) {
        const entry_key key = {cells[c].op, cells[c].dtype, b->tier};
        for (size_t i = 0; b->dispatch && i < b->sizes.count; i++)
            bench_dispatch(b, key, b->sizes.n[i]);
        if (!b->dispatch)
            bench_variants(b, key, b->checked[c]);
        free(b->checked[c]);
        fflush(stdout);
        if (!b->output)
            cli_end_if_unread();
    }
    if (b->typed_count > 1)
        printf("\nA typed call adds %.2f ns (median), and at most %.2f ns.\n",
               stats_median(b->typed_costs, b->typed_count),
               stats_quantile(b->typed_costs, b->typed_count, 1));
    load_warn_if_busy(load, "trust only ratios within one op");
}

static bool fits_in_memory(const size_list *sizes, const cell *cells, size_t count) {
    const double limit = this_machine()->memory_bytes / 2;
    for (size_t c = 0; c < count; c++) {
        const double bytes = (double)arrays_element_bytes(cells[c].op, cells[c].dtype);
        for (size_t i = 0; i < sizes->count; i++) {
            if ((double)sizes->n[i] * bytes > limit) {
                cli_error("--size %zu needs over half of the memory that this process may use",
                          sizes->n[i]);
                return false;
            }
        }
    }
    return true;
}

static exit_code measure_and_write(benchmark *b) {
    size_t count;
    const cell *cells = selected_cells(&b->cells, &count);
    if (!fits_in_memory(&b->sizes, cells, count) || (b->output && !file_check_writable(b->output)))
        return EXIT_USAGE;
    b->backend = measure_backend(&(measure_options){0});
    if (!b->dispatch)
        variants_require_room(&b->backend, cells, count, b->tier);
    b->results = b->as_json || b->output ? results_new() : NULL;
    b->ns = allocate(MAX_CANDIDATES * b->repetitions, sizeof *b->ns);
    b->typed_costs = allocate(count * b->sizes.count, sizeof *b->typed_costs);
    /* All checks come first, as a child cannot use CUDA once its parent has. */
    b->checked = allocate(count, sizeof(variant_list *));
    for (size_t c = 0; !b->dispatch && c < count; c++)
        b->checked[c] = check_plugins(b, (entry_key){cells[c].op, cells[c].dtype, b->tier});
    bench_all(b, cells, count);
    free(b->checked);
    if (b->as_json)
        json_write_lines(b->results, stdout);
    const bool written = !b->output || file_replace(b->output, NULL, b->results);
    json_decref(b->results);
    free(b->typed_costs);
    free(b->ns);
    return written ? EXIT_FINE : EXIT_USAGE;
}

static exit_code run(int argc, char **argv) {
    benchmark b = {.threads = 1};
    const char *kernel = NULL;
    const cli_option options[] = {
        SELECTION_OPTIONS(&b.cells),
        DEVICE_OPTION,
        KERNEL_OPTION(&kernel),
        {"size", "N,M", "elements in a call (default: 2048, or 16 with --dispatch)", parse_sizes,
         &b.sizes},
        {"tier", "TIER", "the variants that serve this tier (default: accurate)", parse_tier,
         &b.tier},
        {"threads", "N", "spread each call over this many (default: 1)", parse_count, &b.threads},
        {"repetitions", "N", "samples of each (default: 15, or 101 with --dispatch)", parse_count,
         &b.repetitions},
        {"dispatch", NULL, "show what the public calls add to a direct call of the kernel",
         parse_switch, &b.dispatch},
        {"json", NULL, "print Google Benchmark's JSON instead", parse_switch, &b.as_json},
        {"output", "FILE", "also write that JSON here", parse_text, &b.output},
        {0}};
    cli_parse(argc, argv, options, 0, 0);
    if (b.repetitions > MAX_REPETITIONS || b.threads > ELT_MAX_THREADS)
        return cli_error("--repetitions may be at most %d, and --threads %d", MAX_REPETITIONS,
                         ELT_MAX_THREADS);
    if (b.dispatch && (b.threads > 1 || b.tier != ELT_TIER_ACCURATE))
        return cli_error("--dispatch times typed calls on one thread; drop --threads and --tier");
    if (chosen_device().kind != ELT_DEVICE_CPU && (b.dispatch || b.threads > 1))
        return cli_error("--dispatch and --threads are for the CPU alone; drop them or --device");
    if (b.repetitions == 0)
        b.repetitions = b.dispatch ? 101 : 15;
    if (kernel) {
        cli_refuse_with("--kernel", "op dtype tier threads dispatch");
        return bench_kernel(kernel, b.sizes.n, b.sizes.count, b.repetitions, b.as_json, b.output);
    }
    if (b.sizes.count == 0)
        b.sizes = (size_list){1, {b.dispatch ? 16 : 2048}};
    return measure_and_write(&b);
}

const command bench_command = {
    "bench", "", "Time the variants side by side",
    "Times are medians of interleaved samples. GB/s counts bytes read and written, and * marks\n"
    "the variant that a call would run. A plugin's variants are checked first: those that miss\n"
    "their bound are marked, and those with other faults are left out.\n"
    "With --kernel, it times the default and what serves, on its shapes or on that of --size.",
    run};
