#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/kernel/commands.h"
#include "cli/options.h"
#include "measure/isolate.h"
#include "runtime/base/lock.h"
#include "runtime/gpu/gpu.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "tuner/backends/device.h"
#include "verify/guarded_check.h"
#include "verify/report.h"
#include "verify/vector_functions.h"

enum { DEFAULT_SAMPLES = 50000 };

typedef struct {
    selection cells;
    const char *variant;
    effort effort;
    guard guard;
    bool json, markdown;
} request;

static bool parse_seed(const char *option, const char *value, void *target) {
    char *end;
    errno = 0;
    *(uint64_t *)target = strtoull(value, &end, 10);
    if (*value >= '0' && *value <= '9' && !*end && errno == 0)
        return true;
    cli_error("%s needs a whole number from 0 to 2^64 - 1, not '%s'", option, value);
    return false;
}

static int usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/* For a terminal: one line that is rewritten. */
static void show_progress(const verification *t, double done) {
    fprintf(stderr, "\r%s %s: %.0f%%\033[K", elt_op_info(t->op)->name,
            elt_dtype_info(t->dtype)->name, 100 * done);
}

/* Only children do this, as a child cannot use CUDA once its parent has. */
static const elt_target *open_target(void) {
    elt_target *gpu;
    const device d = chosen_device();
    if (d.kind == ELT_DEVICE_CPU)
        return &elt_cpu;
    require_ok(elt_open_gpu(d.kind, d.index, &gpu));
    enter_chosen_gpu();
    return gpu;
}

static void open_device(void) { open_target(); }

static elt_venue chosen_venue;

static void find_venue(void *venue) { *(elt_venue *)venue = open_target()->venue; }

/* In any tier and at any length: by a table, a pin or the default. */
static bool serves(const elt_variant *v) {
    bool found = false;
    elt_plan plan;
    elt_lock();
    for (int tier = 0; tier < ELT_TIER_COUNT; tier++)
        if (elt_choose_plan(&chosen_venue, v->def.op, v->def.dtype, (elt_tier)tier, &plan))
            for (const elt_band *b = plan.bands; b <= elt_band_for(&plan, SIZE_MAX); b++)
                found |= b->variant == v;
    elt_unlock();
    return found;
}

/* What serves may not be what the user takes to serve. */
static void say_what_serves(const cell_report *report) {
    const verification *t = &report->check;
    const char *op = elt_op_info(t->op)->name, *dtype = elt_dtype_info(t->dtype)->name;
    bool is_passed_over = false;
    for (int tier = 0; tier < ELT_TIER_COUNT; tier++)
        is_passed_over |= elt_has_unusable_row(&chosen_venue, t->op, t->dtype, (elt_tier)tier);
    if (is_passed_over)
        cli_error("warning: %s %s: the table's row is passed over, and 'elemtune explain' says why",
                  op, dtype);
    for (size_t v = 0; v < t->count; v++)
        if (is_wrong(report, v) && serves(t->variants[v]))
            cli_error("%s %s: %s is wrong, and calls now run it", op, dtype,
                      t->variants[v]->def.name);
}

static bool is_chosen(const request *r, const elt_variant *v) {
    return runs_on_chosen_device(v) && (!r->variant || strcasestr(v->def.name, r->variant));
}

static cell_report plan_cell(const request *r, cell c) {
    size_t count = 0;
    ELT_FOR_EACH_VARIANT(v, c.op, c.dtype) count++;
    const elt_variant **variants =
        allocate(count + MAX_VECTOR_VARIANTS, sizeof(const elt_variant *));
    count = 0;
    ELT_FOR_EACH_VARIANT(v, c.op, c.dtype) {
        if (is_chosen(r, v))
            variants[count++] = v;
    }
    const elt_variant *of_loops[MAX_VECTOR_VARIANTS];
    for (size_t i = 0, n = vector_variants(c.op, c.dtype, r->effort.exhaustive, of_loops); i < n;
         i++)
        if (is_chosen(r, of_loops[i]))
            variants[count++] = of_loops[i];
    /* The loosest tier, so that each variant is held to its own promise. */
    const verification t = {c.op,
                            c.dtype,
                            ELT_TIER_FAST,
                            variants,
                            count,
                            &run_on_chosen_device,
                            .compare_bits = true,
                            .serves = serves};
    return (cell_report){t, allocate(count, sizeof(verdict))};
}

static void free_cell(cell_report *report) {
    free((void *)report->check.variants);
    free(report->verdicts);
}

static cell_report *plan_cells(const request *r, size_t *count) {
    size_t selected;
    const cell *cells = selected_cells(&r->cells, &selected);
    cell_report *reports = allocate(selected, sizeof *reports);
    *count = 0;
    for (size_t i = 0; i < selected; i++) {
        reports[*count] = plan_cell(r, cells[i]);
        if (reports[*count].check.count > 0)
            ++*count;
        else
            free_cell(&reports[*count]);
    }
    return reports;
}

static void check_cell(const request *r, cell_report *report, size_t position, size_t count) {
    const verification *t = &report->check;
    if (!r->effort.progress && (r->effort.exhaustive || r->effort.samples > DEFAULT_SAMPLES))
        fprintf(stderr, "[%zu/%zu] %s %s\n", position, count, elt_op_info(t->op)->name,
                elt_dtype_info(t->dtype)->name);
    effort e = r->effort;
    e.samples = e.samples ? e.samples : samples_for(t, DEFAULT_SAMPLES);
    verify_guarded(t, &e, &r->guard, report->verdicts);
    if (r->effort.progress)
        fputs("\r\033[K", stderr);
}

static exit_code check_cells(const request *r, cell_report *cells, size_t count) {
    const bool table = !r->json && !r->markdown;
    size_t variants = 0, wrong = 0, misses = 0;
    if (table)
        print_table_head();
    for (size_t i = 0; i < count; i++) {
        fflush(stdout);
        cli_end_if_unread();
        check_cell(r, &cells[i], i + 1, count);
        for (size_t v = 0; v < cells[i].check.count; v++) {
            wrong += is_wrong(&cells[i], v);
            misses += misses_as_expected(&cells[i], v);
        }
        variants += cells[i].check.count;
        if (table)
            print_table_rows(&cells[i]);
        fflush(stdout);
        say_what_serves(&cells[i]);
    }
    if (r->json)
        print_verdicts_as_json(cells, count);
    else if (r->markdown)
        print_verdicts_as_markdown(cells, count);
    else
        printf("\nVariants checked: %zu. Wrong: %zu.\n", variants, wrong);
    if (table && misses > 0)
        printf("Combinations of a sweep that miss the bound, which is no fault: %zu.\n", misses);
    return wrong ? EXIT_FINDING : EXIT_FINE;
}

static exit_code run(int argc, char **argv) {
    request r = {.effort = {.threads = usable_cores(),
                            .progress = isatty(STDERR_FILENO) ? show_progress : NULL},
                 .guard = {0, open_device}};
    const char *kernel = NULL;
    size_t trials = 0;
    const cli_option options[] = {
        SELECTION_OPTIONS(&r.cells),
        DEVICE_OPTION,
        KERNEL_OPTION(&kernel),
        {"trials", "N", "with --kernel: check this many settings (64)", parse_count, &trials},
        {"variant", "TEXT", "only variants whose names contain this", parse_text, &r.variant},
        {"samples", "N", "random inputs for each op and dtype (50000; a sweep 262144)", parse_count,
         &r.effort.samples},
        {"seed", "N", "draw other samples (0)", parse_seed, &r.effort.seed},
        {"exhaustive", NULL, "also all 2^32 inputs of each unary f32 op", parse_switch,
         &r.effort.exhaustive},
        {"hang-after", "SECONDS", "give up on a kernel that runs this long (5)", parse_positive,
         &r.guard.patience},
        {"json", NULL, "print JSON, with an object for each variant", parse_switch, &r.json},
        {"markdown", NULL, "print the support matrix with the largest errors", parse_switch,
         &r.markdown},
        {0}};
    const char *table = *cli_parse(argc, argv, options, 0, 1);
    if (kernel) {
        cli_refuse_with("--kernel", "op dtype samples seed exhaustive markdown");
        return verify_kernel(kernel, table, r.variant, trials, r.guard.patience, r.json);
    }
    cli_refuse_with("ops, but with --kernel", "trials");
    r.guard.patience = r.guard.patience > 0 ? r.guard.patience : DEFAULT_PATIENCE;
    if (r.json && r.markdown)
        return cli_error("--json and --markdown exclude each other; give one");
    if (table && elt_load_table(table) != ELT_OK)
        return cli_error("%s", elt_last_error());
    isolation_failure failure;
    if (isolate(find_venue, &chosen_venue, sizeof chosen_venue, NO_LIMITS, &failure) !=
        ISOLATION_DONE)
        return cli_error("%s", failure.reason);

    size_t count;
    cell_report *cells = plan_cells(&r, &count);
    const exit_code code =
        count > 0 ? check_cells(&r, cells, count)
                  : cli_error("no selected variant runs on this machine; see 'elemtune list'");
    for (size_t i = 0; i < count; i++)
        free_cell(&cells[i]);
    free(cells);
    return code;
}

const command verify_command = {
    "verify", "[TABLE]", "Check every variant's results against MPFR and MPC",
    "Inputs are special values and samples of all magnitudes and of "
    "the hard regions. Unary ops on\n"
    "16-bit dtypes always get every input. Variants of one algorithm "
    "must also give the same bits.\n"
    "The vector functions of loops are checked too, as the variants mvec-* and loops-*.\n"
    "All cores are used. The exit code is 1 if a variant is wrong, crashes or hangs.\n"
    "A combination of a sweep that only misses the bound does not count, if another passes\n"
    "and it does not serve. TABLE stands in for the tables in use.\n"
    "With --kernel, it checks the default, what serves and other settings against the reference.",
    run};
