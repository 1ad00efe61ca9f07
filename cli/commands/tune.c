#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/kernel/commands.h"
#include "cli/measuring.h"
#include "cli/options.h"
#include "measure/machine/machine.h"
#include "measure/shim.h"
#include "runtime/api/start.h"
#include "runtime/base/lock.h"
#include "runtime/base/settings.h"
#include "runtime/dispatch/policy.h"
#include "runtime/registry/rules.h"
#include "runtime/table/locate.h"
#include "support/file.h"
#include "support/list.h"
#include "tuner/formulas/library.h"
#include "tuner/store/layers.h"
#include "tuner/store/table_file.h"
#include "tuner/tune/formulas.h"
#include "tuner/tune/kernel.h"
#include "tuner/tune/run.h"

#define KERNEL_BUDGET 120.0 /* seconds, unless --budget or --trials is given */
#define OPS_SHARE 0.25      /* of the budget for a workload that has formulas */

static bool parse_shard(const char *option, const char *value, void *target) {
    char *slash, *end = NULL;
    const long index = strtol(value, &slash, 10);
    const long count = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    *(shard *)target = (shard){(size_t)index, (size_t)count};
    if (index >= 1 && index <= count && !*end)
        return true;
    cli_error("%s needs I/N with I from 1 to N, such as 2/8, not '%s'", option, value);
    return false;
}

static bool parse_one_tier(const char *option, const char *value, void *target) {
    tune_request *request = target;
    request->one_tier = true;
    return parse_tier(option, value, &request->tier);
}

/* NULL after saying why. Only a name that says it is a folder is made one. */
static char *output_path(const char *given) {
    char home[PATH_MAX];
    if (!given && !elt_user_table_folder(home, sizeof home)) {
        cli_error("neither XDG_DATA_HOME nor HOME is set; say where to write with --output");
        return NULL;
    }
    if (given && !file_is_folder(given) && given[strlen(given) - 1] != '/')
        return format_text("%s", given);
    const char *folder = given ? given : home;
    return file_make_folder(folder) ? table_path_in(folder, &elt_get_settings()->fingerprint)
                                    : NULL;
}

static void show_machine(const backend *b) {
    const machine *m = this_machine();
    const elt_fingerprint *f = &elt_get_settings()->fingerprint;
    const int32_t threads = backend_most_threads(b);
    fprintf(stderr,
            "%s (%s): cores %d, kinds of core %d, NUMA nodes %d. Trying up to %d thread%s and "
            "%zu MiB of arrays.\n",
            f->name, f->isa, m->cores, m->core_kinds, m->numa_nodes, threads,
            threads > 1 ? "s" : "", b->largest_bytes >> 20);
    if (threads > 1)
        fputs("A call uses the table's threads only if its program allows them.\n", stderr);
    if (b->kind != ELT_DEVICE_CPU)
        fprintf(stderr, "The entries are for %s.\n", b->device);
}

static void say_how_to_use(const char *path, bool chosen_by_user) {
    const char *variable = elt_get_settings()->table;
    if (variable) {
        if (!chosen_by_user)
            fprintf(stderr, "ELEMTUNE_TABLE is set, and comes before this table.\n");
        return;
    }
    elt_layers now;
    elt_notes ignored = {0};
    elt_lock();
    elt_locate_tables(&now, &ignored);
    elt_unlock();
    const size_t ours = layers_position(&now, path);
    if (ours == now.count && chosen_by_user)
        fprintf(stderr, "Programs use this table if ELEMTUNE_TABLE is %s\n", path);
    for (size_t i = 0; ours < now.count && i < now.count; i++)
        if (i != ours)
            fprintf(stderr,
                    i < ours ? "Programs look first in %s\n"
                             : "For entries that this table lacks, programs look in %s\n",
                    now.at[i].path);
    elt_layers_free(&now);
}

/* ---- Formulas ---- */

typedef struct {
    const char **texts;
    size_t count;
} formula_texts;

static bool parse_formula(const char *option, const char *value, void *target) {
    formula_texts *given = target;
    given->texts = make_room(given->texts, given->count, sizeof *given->texts);
    return parse_text(option, value, &given->texts[given->count++]);
}

/* A formula's loops have the algorithms that programs will get from their tables. */
static void use_tables_of_programs(const char *output, bool is_given) {
    elt_layers now;
    elt_lock();
    elt_locate_tables(&now, &(elt_notes){0});
    const bool is_elsewhere = is_given && layers_position(&now, output) == now.count;
    elt_adopt_tables(&now);
    elt_unlock();
    if (is_elsewhere)
        elt_load_table(output); /* without it, those stay */
}

static exit_code tune_texts(const tune_request *request, formula_texts given) {
    if (request->workload || request->cells.some_ops || request->shard.count > 1 ||
        request->backend.kind != ELT_DEVICE_CPU)
        return cli_error("--formula goes with none of --workload, --op, --shard and --device");
    if (!request->cells.some_dtypes)
        return cli_error("--formula needs the dtype of its arrays, as in --dtype f32");
    formula *formulas = NULL;
    size_t count = 0;
    exit_code code = EXIT_FINE;
    for (size_t i = 0; i < given.count; i++)
        for (elt_dtype dtype = 1; dtype < elt_dtype_end() && code == EXIT_FINE; dtype++) {
            if (!request->cells.dtypes[dtype])
                continue;
            formulas = make_room(formulas, count, sizeof *formulas);
            if (formula_of_arrays(given.texts[i], dtype, request->tier, &formulas[count++]))
                code = cli_error("%s", elt_last_error());
        }
    if (code == EXIT_FINE)
        code = tune_formulas(request, formulas, count);
    while (count > 0)
        formula_release(&formulas[--count]);
    free(formulas);
    return code;
}

/* Shards would each have another table, and so other algorithms. */
static bool has_formulas_to_tune(const tune_request *r) {
    return r->workload && r->workload->formula_count > 0 && !r->cells.some_ops &&
           r->shard.count == 1 && r->backend.kind == ELT_DEVICE_CPU;
}

/* The ops come first, as they settle the algorithms, but formulas have far more to gain. */
static exit_code tune_ops_and_formulas(const tune_request *request, bool output_is_given) {
    const bool has_formulas = has_formulas_to_tune(request);
    tune_request of_ops = *request;
    if (has_formulas && formula_compiler())
        of_ops.limits.deadline = shim_now() + OPS_SHARE * (request->limits.deadline - shim_now());
    show_machine(&request->backend);
    const bool has_ops = !has_formulas || request->workload->has_calls;
    const exit_code code = has_ops ? tune(&of_ops) : EXIT_FINE;
    if (has_ops && code == EXIT_FINE)
        say_how_to_use(request->output, output_is_given);
    if (!has_formulas || code == EXIT_USAGE || isolation_caught_signal())
        return code;
    fflush(stdout);
    use_tables_of_programs(request->output, output_is_given);
    const exit_code formulas_code =
        tune_formulas(request, request->workload->formulas, request->workload->formula_count);
    return code == EXIT_FINDING ? code : formulas_code;
}

/* ---- A user's kernel ---- */

static exit_code tune_own_kernel(tune_request *request, kernel_request kernel,
                                 measure_options measuring, const char *output) {
    if (measuring.budget == 0 && kernel.trials == 0)
        measuring.budget = KERNEL_BUDGET;
    SCOPED char *path = output_path(output);
    request->output = path;
    request->limits = kernel_limits(&measuring, kernel.start);
    const exit_code code = path ? tune_kernel(request, kernel) : EXIT_USAGE;
    fflush(stdout);
    if (code <= EXIT_FINDING && access(path, F_OK) == 0)
        say_how_to_use(path, output);
    return code;
}

/* ---- The command ---- */

/* Ending by the signal tells a shell or a batch system what happened. */
static exit_code end_with(exit_code code) {
    if (isolation_caught_signal()) {
        fflush(stdout);
        signal(isolation_caught_signal(), SIG_DFL);
        raise(isolation_caught_signal());
    }
    return code;
}

static exit_code run(int argc, char **argv) {
    const double start = shim_now();
    tune_request request = {.shard = {1, 1}};
    measure_options measuring = {0};
    const char *output = NULL, *workload = NULL;
    formula_texts formulas = {0};
    kernel_request kernel = {.start = start};
    const cli_option options[] = {
        SELECTION_OPTIONS(&request.cells),
        {"tier", "TIER", "only this tier (default: accurate, and fast where it has kernels)",
         parse_one_tier, &request},
        {"output", "FILE", "the table, or a folder for it (default: where the library looks)",
         parse_text, &output},
        {"fresh", NULL, "also measure entries that are up to date", parse_switch, &request.fresh},
        {"workload", "FILE", "tune for the calls, formulas or shapes that ELEMTUNE_RECORD recorded",
         parse_text, &workload},
        {"formula", "TEXT", "compile this formula, on arrays of each --dtype; may be repeated",
         parse_formula, &formulas},
        KERNEL_OPTION(&kernel.description),
        {"trials", "N", "with --kernel: try at most this many more settings", parse_count,
         &kernel.trials},
        {"shard", "I/N", "do only the I-th of N parts of the work", parse_shard, &request.shard},
        MEASURE_OPTIONS(&measuring),
        {0}};
    cli_parse(argc, argv, options, 0, 0);
    if (kernel.trials && !kernel.description)
        return cli_error("--trials goes with --kernel");
    if (kernel.description) {
        cli_refuse_with("--kernel", "op dtype tier formula memory");
        kernel.workload = workload;
        isolation_catch_signals();
        return end_with(tune_own_kernel(&request, kernel, measuring, output));
    }
    request.backend = measure_backend(&measuring);
    request.limits = measure_limits(&measuring, start);

    recording *recorded =
        workload ? recording_read(workload, elt_device_name(request.backend.kind)) : NULL;
    SCOPED char *path = workload && !recorded ? NULL : output_path(output);
    exit_code code = EXIT_USAGE;
    if (path) {
        request.workload = recorded;
        request.output = path;
        request.layers = output || elt_get_settings()->table ? NULL : elt_tables_in_use();
        isolation_catch_signals();
        if (formulas.count > 0 && output)
            use_tables_of_programs(path, true);
        code = formulas.count > 0 ? tune_texts(&request, formulas)
                                  : tune_ops_and_formulas(&request, output);
    }
    free(formulas.texts);
    recording_free(recorded);
    return end_with(code);
}

const command tune_command = {
    "tune", "", "Check and measure the variants, and write this machine's table",
    "Entries that are missing, or whose kernels have changed, are measured, the most valuable\n"
    "first; the others stay. So after an interruption or an upgrade, just run it again.\n"
    "Formulas are compiled by $CC, or else cc, and go into the kernel store.\n"
    "With --kernel it searches that kernel's settings, for 120 s unless --budget or --trials is "
    "given.\n"
    "Exits with 1 if a variant was wrong, crashed or hung; it is left out of the table.\n"
    "A combination of a sweep that only misses the bound does not count, if another passes.",
    run};
