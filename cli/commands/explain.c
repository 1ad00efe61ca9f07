#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/kernel/commands.h"
#include "cli/options.h"
#include "runtime/api/start.h"
#include "runtime/base/threads.h"
#include "runtime/dispatch/policy.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "tuner/backends/device.h"
#include "tuner/backends/dispatched.h"
#include "tuner/formulas/formula.h"

/* A path may be any bytes, but JSON must be UTF-8. */
static json_t *text_json(const char *text, size_t length) {
    json_t *json = json_stringn(text, length);
    if (json)
        return json;
    char plain[1024];
    length = length < sizeof plain ? length : sizeof plain;
    for (size_t i = 0; i < length; i++)
        plain[i] = (char)((unsigned char)text[i] < 0x80 ? text[i] : '?');
    return json_stringn(plain, length);
}

static json_t *notes_json(const char *notes) {
    json_t *lines = json_array();
    for (const char *at = notes ? notes : ""; *(at += strspn(at, "\n")); at += strcspn(at, "\n"))
        json_array_append_new(lines, text_json(at, strcspn(at, "\n")));
    return lines;
}

static json_t *tables_json(void) {
    const elt_layers *layers = elt_tables_in_use();
    json_t *paths = json_array();
    for (size_t i = 0; i < layers->count; i++)
        json_array_append_new(paths, text_json(layers->at[i].path, strlen(layers->at[i].path)));
    return paths;
}

static void print_json(entry_key key, size_t n, const elt_explanation *e, const char *why,
                       json_t *notes) {
    json_t *json = json_pack(
        "{sssssIsssssisssssoss?sososO}", "op", elt_op_info(key.op)->name, "dtype",
        elt_dtype_info(key.dtype)->name, "n", (json_int_t)n, "tier", elt_tier_name(key.tier),
        "variant", e->variant, "threads", e->threads, "source", e->source, "why", why, "table",
        e->table ? text_json(e->table, strlen(e->table)) : json_null(), "runner_up", e->runner_up,
        "margin", e->runner_up ? json_real(e->margin) : json_null(), "tables", tables_json(),
        "notes", notes);
    json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(json);
}

static void print_line(const char *label, const char *text) {
    char *copy = format_text("%s", text);
    printf("%-10s %s\n", label, make_plain(copy));
    free(copy);
}

static void print_text(const elt_explanation *e, const char *why, const json_t *notes) {
    printf("variant    %s\nthreads    %d\nsource     %s\n", e->variant, e->threads, e->source);
    print_line("why", why);
    if (e->runner_up && e->margin > 0)
        printf("runner-up  %s, %.1f%% slower over this band\n", e->runner_up, 100 * e->margin);
    else if (e->runner_up)
        printf("runner-up  %s, in a tie\n", e->runner_up);
    print_line("table", e->table ? e->table : "none; 'elemtune tune' makes one");
    const elt_layers *layers = elt_tables_in_use();
    for (size_t i = 0; layers->count > 1 && i < layers->count; i++)
        print_line(i == 0 ? "layers" : "", layers->at[i].path);
    for (size_t i = 0; i < json_array_size(notes); i++)
        print_line("note", json_string_value(json_array_get(notes, i)));
}

static bool is_formula(const char *text) {
    return elt_op_named(text) == ELT_OP_NONE && strpbrk(text, "()+-*/<>=&|~,");
}

static exit_code explain_formula(const char *text, entry_key key, size_t n, int32_t threads) {
    elt_expr *expr = NULL;
    char *steps = NULL;
    formula f;
    const bool fine = formula_of_arrays(text, key.dtype, key.tier, &f) == ELT_OK &&
                      formula_compile(&f, &expr) == ELT_OK &&
                      elt_expr_explain(expr, n, threads, &steps) == ELT_OK;
    formula_release(&f);
    for (char *rest = steps, *line; (line = strsep(&rest, "\n")) && *line;)
        puts(make_plain(line));
    free(steps);
    elt_expr_free(expr);
    return fine ? EXIT_FINE : cli_error("%s", elt_last_error());
}

/* The notes may say why no table serves. */
static exit_code fail_with_notes(elt_op op) {
    const char *table, *notes;
    cli_error("%s", elt_last_error());
    elt_describe_table(op, &table, &notes);
    return table && *notes ? cli_error("%.*s", (int)strlen(notes) - 1, notes) : EXIT_USAGE;
}

static exit_code run(int argc, char **argv) {
    entry_key key = {.tier = ELT_TIER_ACCURATE};
    size_t n = 0, threads = 0;
    bool as_json = false;
    const char *kernel = NULL;
    const cli_option options[] = {
        {"tier", "TIER", "accurate (the default), fast or reproducible", parse_tier, &key.tier},
        {"threads", "N", "the most that the caller allows (default: ELEMTUNE_THREADS, or 1)",
         parse_count, &threads},
        DEVICE_OPTION,
        KERNEL_OPTION(&kernel),
        {"json", NULL, "print JSON", parse_switch, &as_json},
        {0}};
    char **operands = cli_parse(argc, argv, options, 0, 3);
    if (kernel) {
        cli_refuse_with("--kernel", "tier threads");
        return operands[0] && !operands[1] ? explain_kernel(kernel, operands[0], as_json)
                                           : cli_error("expected one shape, such as 1024,768");
    }
    if (!operands[0] || !operands[1] || !operands[2])
        return cli_error("expected %s; see --help", cli_command->operands);
    if ((elt_find_op(operands[0], &key.op) != ELT_OK && !is_formula(operands[0])) ||
        elt_find_dtype(operands[1], &key.dtype) != ELT_OK)
        return cli_error("%s" UNKNOWN_NAME_HINT, elt_last_error());
    if (strcmp(operands[2], "0") != 0 && !parse_count("N", operands[2], &n))
        return EXIT_USAGE;

    const int32_t limit = threads < ELT_MAX_THREADS ? (int32_t)threads : ELT_MAX_THREADS;
    if (is_formula(operands[0]))
        return as_json || chosen_device().kind != ELT_DEVICE_CPU
                   ? cli_error("--json and --device are for single ops, not formulas")
                   : explain_formula(operands[0], key, n, limit);
    elt_explanation e;
    const char *why;
    if (explain_call(key, n, limit, &e, &why))
        return fail_with_notes(key.op);
    json_t *notes = notes_json(e.notes);
    if (as_json)
        print_json(key, n, &e, why, notes);
    else
        print_text(&e, why, notes);
    json_decref(notes);
    return EXIT_FINE;
}

const command explain_command = {
    "explain", "OP|FORMULA DTYPE N", "Say which variant a call of N elements runs, and why",
    "The table shown is the one that made the choice, or else the first in use.\n"
    "Notes name each table and row that was passed over, and the reason.\n"
    "With --kernel, the one operand is a shape, such as 1024,768.\n"
    "A formula, such as 'exp(-x * x)', gets a line for each step; its variables are arrays of "
    "DTYPE.",
    run};
