#include "verify/report.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "runtime/base/cpu.h"
#include "runtime/registry/rules.h"
#include "support/list.h"
#include "verify/misses.h"

static const char *op_name(const cell_report *cell) { return elt_op_info(cell->check.op)->name; }
static const char *dtype_name(const cell_report *cell) {
    return elt_dtype_info(cell->check.dtype)->name;
}

bool misses_as_expected(const cell_report *cell, size_t v) {
    const verification *t = &cell->check;
    return is_expected_miss(t->variants, cell->verdicts, t->count, v) &&
           !(t->serves && t->serves(t->variants[v]));
}

bool is_wrong(const cell_report *cell, size_t v) {
    return !cell->verdicts[v].passed && !misses_as_expected(cell, v);
}

/* Upward, so that no error is understated. */
static double for_print(double error) { return ceil(error * 1000) / 1000; }

/* Several variants as one: their worst error, the most inputs that any one saw, and their ISAs. */
typedef struct {
    verdict verdict;
    size_t variants, wrong;
    char isas[64];
} summary;

static void add_to_summary(summary *sum, const cell_report *cell, size_t v) {
    const verdict *more = &cell->verdicts[v];
    const uint64_t most =
        more->checked > sum->verdict.checked ? more->checked : sum->verdict.checked;
    if (sum->variants++ == 0)
        sum->verdict = *more;
    merge_verdict(&sum->verdict, more);
    sum->verdict.checked = most;
    sum->wrong += is_wrong(cell, v);

    const char *isa = elt_isa_name(cell->check.variants[v]->def.isa);
    const size_t length = strlen(sum->isas);
    if (!strstr(sum->isas, isa))
        snprintf(sum->isas + length, sizeof sum->isas - length, "%s%s", length ? "," : "", isa);
}

static summary summarize_algorithm(const cell_report *cell, size_t first) {
    summary sum = {0};
    for (size_t v = first; v < cell->check.count; v++)
        if (first_of_algorithm(&cell->check, v) == first)
            add_to_summary(&sum, cell, v);
    return sum;
}

/* ---- The table ---- */

void print_table_head(void) {
    printf("%-14s %-5s %-12s %-12s %10s %5s %9s  %-5s  %s\n", "op", "dtype", "algorithm", "ISAs",
           "inputs", "bound", "max ULP", "", "at");
}

static void print_failures(const cell_report *cell, const char *format) {
    for (size_t v = 0; v < cell->check.count; v++)
        if (is_wrong(cell, v))
            printf(format, dtype_name(cell), cell->check.variants[v]->def.name,
                   cell->verdicts[v].failure);
}

void print_table_rows(const cell_report *cell) {
    for (size_t v = 0; v < cell->check.count; v++) {
        const summary sum = summarize_algorithm(cell, v);
        if (sum.variants > 0)
            printf("%-14s %-5s %-12s %-12s %10" PRIu64 " %5g %9.4g  %-5s  %s\n", op_name(cell),
                   dtype_name(cell), cell->check.variants[v]->def.algorithm, sum.isas,
                   sum.verdict.checked, sum.verdict.bound, for_print(sum.verdict.max_error),
                   sum.wrong            ? "WRONG"
                   : sum.verdict.passed ? "ok"
                                        : "miss",
                   sum.verdict.worst_input);
    }
    print_failures(cell, "    %s %s: %s\n");
}

/* ---- JSON ---- */

static json_t *verdict_as_json(const cell_report *cell, size_t variant) {
    const elt_variant_def *def = &cell->check.variants[variant]->def;
    const verdict *v = &cell->verdicts[variant];
    return json_pack(
        "{ss ss ss ss sb so* sI sf so ss? ss?}", "op", op_name(cell), "dtype", dtype_name(cell),
        "variant", def->name, "algorithm", def->algorithm, "passed", v->passed, "expected_miss",
        misses_as_expected(cell, variant) ? json_true() : NULL, "inputs", (json_int_t)v->checked,
        "bound", v->bound, "max_ulp",
        isfinite(v->max_error) ? json_real(v->max_error) : json_null(), "worst_input",
        *v->worst_input ? v->worst_input : NULL, "failure", v->passed ? NULL : v->failure);
}

void print_verdicts_as_json(const cell_report *cells, size_t count) {
    json_t *results = json_array();
    bool passed = true;
    FOR_EACH (const cell_report, cell, cells, count) {
        for (size_t v = 0; v < cell->check.count; v++) {
            json_array_append_new(results, verdict_as_json(cell, v));
            passed &= !is_wrong(cell, v);
        }
    }
    json_auto_t *document = json_pack("{sb so}", "passed", passed, "results", results);
    json_dumpf(document, stdout, JSON_INDENT(2));
    putchar('\n');
}

/* ---- Markdown ---- */

static const cell_report *find_cell(const cell_report *cells, size_t count, elt_op op,
                                    elt_dtype dtype) {
    FOR_EACH (const cell_report, cell, cells, count)
        if ((!op || cell->check.op == op) && (!dtype || cell->check.dtype == dtype))
            return cell;
    return NULL;
}

static summary summarize_tier(const cell_report *cell, bool fast) {
    summary sum = {0};
    for (size_t v = 0; cell && v < cell->check.count; v++)
        if (!(cell->check.variants[v]->def.flags & ELT_VARIANT_FAST) == !fast &&
            !misses_as_expected(cell, v))
            add_to_summary(&sum, cell, v);
    return sum;
}

static void print_entry(const cell_report *cell) {
    const summary accurate = summarize_tier(cell, false), fast = summarize_tier(cell, true);
    if (accurate.variants == 0)
        fputs(" -", stdout);
    else
        printf(accurate.verdict.passed ? " %.4g" : " **%.4g**",
               for_print(accurate.verdict.max_error));
    if (fast.variants > 0)
        printf(fast.verdict.passed ? " (%.4g)" : " (**%.4g**)", for_print(fast.verdict.max_error));
    fputs(" |", stdout);
}

static void print_matrix(const cell_report *cells, size_t count) {
    elt_dtype columns[ELT_MAX_DTYPES];
    size_t width = 0;
    for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++)
        if (find_cell(cells, count, ELT_OP_NONE, dtype))
            columns[width++] = dtype;

    fputs("| Op |", stdout);
    for (size_t c = 0; c < width; c++)
        printf(" `%s` |", elt_dtype_info(columns[c])->name);
    fputs("\n|---|", stdout);
    for (size_t c = 0; c < width; c++)
        fputs("--:|", stdout);
    for (elt_op op = 1; op < elt_op_end(); op++) {
        if (!find_cell(cells, count, op, ELT_DTYPE_NONE))
            continue;
        printf("\n| `%s` |", elt_op_info(op)->name);
        for (size_t c = 0; c < width; c++)
            print_entry(find_cell(cells, count, op, columns[c]));
    }
    putchar('\n');
}

static void print_worst_inputs(const cell_report *cells, size_t count) {
    puts("| Op | Dtype | ISAs | Inputs | Bound | Largest error | At "
         "|\n|---|---|---|--:|--:|--:|---|");
    FOR_EACH (const cell_report, cell, cells, count) {
        const summary sum = summarize_tier(cell, false);
        if (sum.verdict.max_error > 0.5)
            printf("| `%s` | `%s` | %s | %" PRIu64 " | %g | %.4g | `%s` |\n", op_name(cell),
                   dtype_name(cell), sum.isas, sum.verdict.checked, sum.verdict.bound,
                   for_print(sum.verdict.max_error), sum.verdict.worst_input);
    }
}

void print_verdicts_as_markdown(const cell_report *cells, size_t count) {
    puts("The largest error of any variant, in ULPs, with the fast tier's in brackets. A dash "
         "marks\n"
         "a cell without kernels of its own.\n");
    print_matrix(cells, count);
    puts("\nWhere results are not all correctly rounded, the input with the largest error:\n");
    print_worst_inputs(cells, count);
    FOR_EACH (const cell_report, cell, cells, count)
        print_failures(cell, "\n**Wrong:** `%s` `%s`: `%s`\n");
}
