#include <elf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/kernel/compare.h"
#include "cli/options.h"
#include "cli/reports.h"
#include "gate/builds/builds.h"
#include "gate/history/judging.h"
#include "gate/history/yardstick.h"
#include "gate/output/output.h"
#include "gate/programs/programs.h"
#include "gate/results/unpaired.h"
#include "support/file.h"
#include "support/list.h"
#include "support/memory.h"

typedef struct {
    void (*write)(FILE *to, const comparison *c);
    const char *path; /* "-" for standard output; NULL if it was not asked for */
} report;

enum { TEXT, MARKDOWN, JSON, JUNIT, REPORT_COUNT };

typedef struct {
    build_options paired;
    const char *base_plugins[MAX_PLUGINS + 1];
    double threshold_percent, timeout_seconds;
    bool run, cpu_time, same_machine;
    const char *history; /* a folder, or NULL */
    history past;
    char **arguments; /* for the programs */
    report reports[REPORT_COUNT];
} request;

static bool parse_base_plugin(const char *option, const char *value, void *target) {
    const char **paths = target;
    for (size_t i = 0; i < MAX_PLUGINS; i++)
        if (!paths[i])
            return parse_text(option, value, &paths[i]);
    cli_error("%s can be given at most %d times", option, MAX_PLUGINS);
    return false;
}

/* A folder stands for the library that was built or installed in it. */
static char *resolve(const request *r, const char *path) {
    return format_text("%s%s", path, !r->run && file_is_folder(path) ? "/lib/libelemtune.so" : "");
}

/* By name as well as by content, so that a damaged library is reported as one. */
static bool is_library(const char *path) {
    const char *suffix = strrchr(path, '.');
    if (suffix && strcmp(suffix, ".so") == 0)
        return true;
    struct stat info;
    FILE *file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char magic[SELFMAG];
    const bool elf = fread(magic, SELFMAG, 1, file) == 1 && memcmp(magic, ELFMAG, SELFMAG) == 0;
    fclose(file);
    return elf;
}

/* In elemtune's own files, the op and the dtype are parts of a name, between slashes. */
static bool is_selected(const char *name, const void *state) {
    const selection *s = state;
    bool op = !s->some_ops, dtype = !s->some_dtypes;
    char *const copy = format_text("%s", name), *rest = copy;
    for (const char *part; (part = strsep(&rest, "/"));) {
        op |= s->ops[elt_op_named(part)];
        dtype |= s->dtypes[elt_dtype_named(part)];
    }
    free(copy);
    return op && dtype;
}

static bool read_results(const char *path, const char *clock, result_file *file) {
    const bool ok = result_file_read(path, clock, file) == ELT_OK;
    if (!ok)
        cli_error("%s", elt_last_error());
    return ok;
}

static bool read_history(const request *r, const char *clock, const result_file *head,
                         const comparison *c, history *h) {
    bool ok = history_read_folder(h, r->history,
                                  (history_options){.clock = clock,
                                                    .same_machine = r->same_machine,
                                                    .without = run_identity(head, c->head)});
    FOR_EACH (const report, each, r->reports, REPORT_COUNT)
        ok = ok && report_spares_history(each->path, h);
    if (ok)
        history_judge(h, c->threshold);
    return ok;
}

/* Without a BASE, the history has one. */
static bool choose_base(const request *r, const result_file *head, comparison *c) {
    c->base = find_predecessor(&r->past, head, r->same_machine);
    if (!c->base) {
        cli_error("%s has no run from before %s; check its \"date\", or name a BASE", r->history,
                  c->head);
        return false;
    }
    comparison_note(c, format_text("BASE is %s.", c->base));
    return true;
}

static bool compare_files(request *r, const char *clock, name_filter filter, comparison *c) {
    result_file base = {0}, head = {0};
    const bool ok = (!c->base || read_results(c->base, clock, &base)) &&
                    read_results(c->head, clock, &head) &&
                    (!r->history || read_history(r, clock, &head, c, &r->past)) &&
                    (c->base || (choose_base(r, &head, c) && read_results(c->base, clock, &base)));
    if (ok) {
        const yardstick y = yardstick_of(&r->past, &base, &head, r->same_machine);
        if (r->history)
            complete_base(&y, &base, &head, c);
        compare_results(
            &base, &head,
            &(unpaired_options){r->same_machine, filter, r->history ? judge_by_history : NULL, &y},
            c);
    }
    result_file_free(&base);
    result_file_free(&head);
    return ok;
}

static bool run_programs(const request *r, const char *clock, name_filter filter, comparison *c) {
    const double budget = r->paired.budget_seconds;
    const double patience = r->timeout_seconds ? r->timeout_seconds : fmax(budget / 2, 10);
    return compare_programs(&(program_options){{c->base, r->arguments, clock, patience},
                                               {c->head, r->arguments, clock, patience},
                                               filter,
                                               budget},
                            c);
}

static bool compare(request *r, comparison *c) {
    const char *clock = r->cpu_time ? "cpu_time" : "real_time";
    const name_filter filter = {is_selected, &r->paired.chosen};
    if (r->run)
        return run_programs(r, clock, filter, c);
    if (c->base && is_kernel_description(c->base) && !r->history)
        return compare_kernels(r->paired.budget_seconds, c);
    if (!(c->base && is_library(c->base)) && !is_library(c->head))
        return compare_files(r, clock, filter, c);
    if (r->history) {
        cli_error("--history judges result files, not builds or programs");
        return false;
    }
    r->paired.builds[BASE] = (build){c->base, *r->base_plugins ? r->base_plugins : cli_plugins};
    r->paired.builds[HEAD] = (build){c->head, cli_plugins};
    const bool ok = compare_builds(&r->paired, c);
    if (!ok && !strstr(c->base, ".so") && !strstr(c->head, ".so"))
        cli_error("if these are Google Benchmark programs, pass --run");
    return ok;
}

static bool spares_inputs(const request *r, const comparison *c) {
    bool spared = true;
    FOR_EACH (const report, each, r->reports, REPORT_COUNT)
        spared = spared && (!c->base || report_spares(each->path, c->base)) &&
                 report_spares(each->path, c->head);
    return spared;
}

static bool write_report(report r, const comparison *c) {
    draft d;
    r.write(report_open(&d), c);
    return report_close(&d, r.path);
}

static exit_code conclude(const request *r, comparison *c) {
    comparison_finish(c);
    bool written = true;
    FOR_EACH (const report, each, r->reports, REPORT_COUNT)
        written &= !each->path || write_report(*each, c);
    return written ? gate_exit_code(comparison_gate(c)) : EXIT_USAGE;
}

static int count_after_dashes(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--") == 0)
            return argc - 1 - i;
    return 0;
}

static char **parse_request(int argc, char **argv, request *r) {
    const cli_option options[] = {
        {"run", NULL, "BASE and HEAD are Google Benchmark programs", parse_switch, &r->run},
        SELECTION_OPTIONS(&r->paired.chosen),
        {"threshold", "PERCENT", "the slowdown that fails; 3 by default", parse_percent,
         &r->threshold_percent},
        {"budget", "SECONDS", "builds, programs: finish within this time; 60 by default",
         parse_positive, &r->paired.budget_seconds},
        {"timeout", "SECONDS",
         "programs: a longer benchmark has hung; half the budget, 10 at least", parse_positive,
         &r->timeout_seconds},
        {"ulp-slack", "ULPS", "builds: how far an error may grow; 0.1 by default", parse_positive,
         &r->paired.ulp_slack},
        {"base-plugin", "FILE", "builds: what BASE loads instead of each --plugin",
         parse_base_plugin, r->base_plugins},
        {"cpu-time", NULL, "programs, files: compare CPU time, not real time", parse_switch,
         &r->cpu_time},
        {"same-machine", NULL, "files: ignore what they say of their machines", parse_switch,
         &r->same_machine},
        {"history", "FOLDER", "files: judge by the noise in these results; BASE may be left out",
         parse_text, &r->history},
        {"markdown", "FILE", "also write Markdown; - writes it instead of the table", parse_text,
         &r->reports[MARKDOWN].path},
        {"json", "FILE", "likewise JSON", parse_text, &r->reports[JSON].path},
        {"junit", "FILE", "likewise JUnit XML", parse_text, &r->reports[JUNIT].path},
        {0}};
    const int quoted = count_after_dashes(argc, argv);
    char **operands = cli_parse(argc, argv, options, 1, 2 + quoted);
    if (r->history && r->run)
        exit(cli_error("--history judges result files, and --run measures its own noise"));
    if (!operands[1] && !r->history)
        exit(cli_error("expected %s; see --help", cli_command->operands));
    r->arguments = operands + (operands[1] ? 2 : 1);
    if (*r->arguments && !r->run)
        exit(cli_error("unexpected argument '%s'; only --run passes any on", *r->arguments));
    int on_stdout = 0;
    for (int i = MARKDOWN; i < REPORT_COUNT; i++)
        on_stdout += report_is_stdout(r->reports[i].path);
    if (on_stdout > 1)
        exit(cli_error("only one report can go to standard output; name files for the others"));
    for (int i = MARKDOWN; i < REPORT_COUNT; i++)
        for (int k = MARKDOWN; k < i; k++)
            if (!reports_are_apart(r->reports[i].path, r->reports[k].path))
                exit(EXIT_USAGE);
    r->reports[TEXT].path = on_stdout ? NULL : "-";
    return operands;
}

static exit_code run(int argc, char **argv) {
    request r = {.paired = {.budget_seconds = 60, .ulp_slack = 0.1},
                 .threshold_percent = DEFAULT_THRESHOLD_PERCENT,
                 .reports = {[TEXT] = {write_text, NULL},
                             [MARKDOWN] = {write_markdown, NULL},
                             [JSON] = {write_json, NULL},
                             [JUNIT] = {write_junit, NULL}}};
    char **operands = parse_request(argc, argv, &r);
    char *base = operands[1] ? resolve(&r, operands[BASE]) : NULL;
    char *head = resolve(&r, operands[base ? HEAD : 0]);
    comparison c = {.base = base, .head = head, .threshold = log1p(r.threshold_percent / 100)};
    const exit_code code = spares_inputs(&r, &c) && compare(&r, &c) ? conclude(&r, &c) : EXIT_USAGE;
    comparison_free(&c);
    history_free(&r.past);
    free(base);
    free(head);
    return code;
}

const command compare_command = {
    "compare", "BASE HEAD [-- ARG...]",
    "Find regressions between two builds, programs or result files",
    "BASE and HEAD are both builds (libelemtune.so, or a folder that has it in lib/); or, with\n"
    "--run, programs built with Google Benchmark, which both get each ARG; or files in Google\n"
    "Benchmark's JSON. Builds and programs are timed in pairs, and show smaller changes. Exits "
    "with\n"
    "1 if something got slower, less accurate or newly reports an error, and 3 if it cannot tell.\n"
    "Two files named *.kernel are revisions of a kernel of your own, and are timed in pairs too.",
    run};
