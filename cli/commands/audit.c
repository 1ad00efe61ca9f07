#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/kernel/commands.h"
#include "cli/measuring.h"
#include "cli/options.h"
#include "measure/machine/load.h"
#include "measure/shim.h"
#include "runtime/base/settings.h"
#include "support/memory.h"
#include "tuner/search/audit.h"
#include "tuner/search/bands.h"
#include "tuner/store/layers.h"

enum { WORST_SHOWN = 10 };

typedef struct {
    entry_key key;
    audit_case found;
} finding;

typedef struct {
    selection cells;
    elt_tier tier;
    size_t sizes, seed;
    bool show_all;
    backend backend;
    isolation_limits limits;
    elt_layers tables; /* none, to audit the defaults */

    finding *findings;
    size_t count, entries, entries_skipped, entries_slow;
    bool faulty; /* the table names a variant that cannot serve */
} session;

static bool plan_to_audit(session *s, entry_key what, elt_plan *plan) {
    if (s->tables.count == 0)
        return elt_default_plan_on(s->backend.kind, what.op, what.dtype, what.tier, plan);
    const elt_table_entry *entry = layers_find(&s->tables, &s->backend, what);
    if (!entry ||
        elt_table_plan_on(s->backend.kind, what.op, what.dtype, what.tier, entry, plan) == ELT_OK)
        return entry;
    char text[KEY_TEXT_SIZE];
    cli_error("%s: %s", key_text(what, text), elt_last_error());
    s->faulty = true;
    return false;
}

static void audit_entry(session *s, entry_key key) {
    const uint64_t seed = (s->seed * ELT_MAX_OPS + (size_t)key.op) * ELT_MAX_DTYPES;
    audit job = {.backend = &s->backend, .sizes = s->sizes, .seed = seed + (size_t)key.dtype};
    if (!plan_to_audit(s, key, &job.plan))
        return;
    SCOPED variant_list *list = variants_gather(&s->backend, key);
    const isolation_end end = variants_examine(list, &s->backend, s->limits,
                                               (variants_task){audit_run, NULL, &job, sizeof job});
    for (size_t i = 0; i < band_count(&job.plan); i++)
        s->faulty |=
            !set_has(variants_passed(list), variant_index(list, job.plan.bands[i].variant));
    if (end != ISOLATION_DONE) {
        s->entries_skipped++;
        return;
    }
    double worst = 0;
    for (size_t i = 0; i < job.count; i++) {
        s->findings[s->count++] = (finding){key, job.cases[i]};
        worst = fmax(worst, job.cases[i].regret);
    }
    char text[KEY_TEXT_SIZE];
    fprintf(stderr, "[%zu] %-18s at most %.1f%% behind\n", ++s->entries, key_text(key, text),
            100 * worst);
    if (audit_finds_fault(job.cases, job.count)) {
        printf("Too slow: %s, by up to %.0f%%.\n", text, 100 * worst);
        s->entries_slow++;
    }
}

static int worst_first(const void *left, const void *right) {
    const double a = ((const finding *)left)->found.regret;
    const double b = ((const finding *)right)->found.regret;
    return (a < b) - (a > b);
}

static void print_cases(const session *s) {
    printf("%-18s %10s %7s  %-26s %s\n", "cell", "n", "regret", "chosen", "best");
    for (size_t i = 0; i < s->count; i++) {
        const audit_case *c = &s->findings[i].found;
        char text[KEY_TEXT_SIZE];
        if (s->show_all || (i < WORST_SHOWN && c->regret > 0))
            printf("%-18s %10zu %6.1f%%  %-26s %s%s\n", key_text(s->findings[i].key, text), c->n,
                   100 * c->regret, c->chosen->def.name,
                   (c->regret > 0 ? c->best : c->chosen)->def.name,
                   c->regret > 0 && c->best != c->best_alike ? " (other bits)" : "");
    }
}

static bool print_score(const session *s, bool alike) {
    SCOPED double *regrets = allocate(s->count, sizeof *regrets);
    for (size_t i = 0; i < s->count; i++)
        regrets[i] = alike ? s->findings[i].found.regret_alike : s->findings[i].found.regret;
    const audit_score score = audit_score_of(regrets, s->count);
    printf("Behind the best variant %-19s %.2f%% (geometric mean); %.1f%% of cases within 5%%.\n",
           alike ? "with the same bits:" : "of the tier:", 100 * score.mean, 100 * score.close);
    return score.good;
}

static exit_code conclude(session *s) {
    if (s->count == 0) {
        cli_error("nothing was audited: %s",
                  s->entries_skipped ? "no entry was finished" : "no selected entry is usable");
        return s->faulty ? EXIT_FINDING : EXIT_INCONCLUSIVE;
    }
    qsort(s->findings, s->count, sizeof *s->findings, worst_first);
    print_cases(s);
    printf("\nCases: %zu. Entries: %zu. Entries not finished: %zu.\n", s->count, s->entries,
           s->entries_skipped);
    const bool good = print_score(s, false) && s->entries_slow == 0;
    print_score(s, true);
    if (s->faulty)
        puts("The table names variants that cannot serve. Run 'elemtune tune --fresh'.");
    else if (!good)
        printf("%s. If the machine has changed or was busy, try 'elemtune tune --fresh'.\n",
               s->entries_slow ? "Some entries are too slow" : "Most cases are over 10% behind");
    return s->faulty || !good ? EXIT_FINDING : s->entries_skipped ? EXIT_INCONCLUSIVE : EXIT_FINE;
}

/* The given table, else those that programs would load. */
static bool open_table(session *s, const char *path) {
    if (!layers_read(path, &s->tables))
        return false;
    for (size_t i = 0; i < s->tables.count; i++)
        fprintf(stderr, "%s %s\n", i == 0 ? "Auditing" : "and beneath it", s->tables.at[i].path);
    if (s->tables.count == 0)
        fputs("Auditing the built-in defaults, as no table is in use\n", stderr);
    if (!path ||
        elt_table_matches(&s->tables.at[0].table, &elt_get_settings()->fingerprint) == ELT_OK)
        return true;
    cli_error("%s: %s", path, elt_last_error());
    return false;
}

static exit_code audit_table(session *s, const char *path) {
    size_t count;
    const cell *cells = selected_cells(&s->cells, &count);
    variants_require_room(&s->backend, cells, count, s->tier);
    if (!open_table(s, path))
        return EXIT_USAGE;
    s->findings = allocate(count * s->sizes, sizeof *s->findings);
    const load_reading load = load_read();
    for (size_t i = 0; i < count; i++)
        audit_entry(s, (entry_key){cells[i].op, cells[i].dtype, s->tier});
    load_warn_if_busy(load, "audit again when it is quiet");
    return conclude(s);
}

static exit_code run(int argc, char **argv) {
    const double start = shim_now();
    session s = {.sizes = 10, .seed = 1};
    measure_options measuring = {0};
    const char *kernel = NULL;
    const cli_option options[] = {
        SELECTION_OPTIONS(&s.cells),
        {"tier", "TIER", "the entries of this tier (default: accurate)", parse_tier, &s.tier},
        {"sizes", "N", "how many sizes to try in each entry (default: 10)", parse_count, &s.sizes},
        {"seed", "N", "picks the sizes (default: 1)", parse_count, &s.seed},
        {"all", NULL, "show every case, not just the worst", parse_switch, &s.show_all},
        KERNEL_OPTION(&kernel),
        MEASURE_OPTIONS(&measuring),
        {0}};
    const char *path = *cli_parse(argc, argv, options, 0, 1);
    if (s.sizes > MAX_AUDIT_SIZES)
        return cli_error("--sizes may be at most %d; for more, vary --seed", MAX_AUDIT_SIZES);
    if (kernel) {
        cli_refuse_with("--kernel", "op dtype tier memory");
        return audit_kernel(kernel, path, s.sizes, s.seed, kernel_limits(&measuring, start));
    }
    s.backend = measure_backend(&measuring);
    s.limits = measure_limits(&measuring, start);
    const exit_code code = audit_table(&s, path);
    free(s.findings);
    elt_layers_free(&s.tables);
    return code;
}

const command audit_command = {
    "audit", "[TABLE]", "Measure how far a table's choices lie behind the best variant",
    "Takes fresh samples on one thread, at random sizes that the tuner does not try. Without a\n"
    "TABLE it audits those in use. Exits with 1 if an entry is over 50% behind, on a long array\n"
    "or in most of its cases, or if most of all cases are over 10% behind.\n"
    "With --kernel, a variant that serves must be right, and not over 10% slower than the default\n"
    "at a shape that was measured.",
    run};
