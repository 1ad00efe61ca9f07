/* A program's steps, for people. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expr/blocks.h"
#include "expr/stages.h"
#include "runtime/arrays/cast.h"
#include "runtime/base/error.h"
#include "runtime/base/fp_mode.h"
#include "runtime/base/lock.h"
#include "runtime/dispatch/dispatch.h"
#include "runtime/reduce/panels.h"
#include "runtime/table/kernel_store.h"

typedef struct {
    const elt_expr *e;
    FILE *to;
    int *numbers; /* of the nodes that steps have computed, from 1 */
    int count;
    const elt_formula_variant *compiled; /* or NULL */
} listing;

static void print_constant(FILE *to, const elt_graph *graph, const elt_node *node) {
    elt_c128 z = {0, 0};
    if (node->dtype == ELT_NUMBER)
        z.re = elt_whole_to_double(&graph->large[node->constant[0]].whole);
    else
        elt_cast(1, node->dtype, node->constant, ELT_C128, &z);
    if (z.im == 0)
        fprintf(to, "%.9g", z.re);
    else
        fprintf(to, "(%.9g%+.9gj)", z.re, z.im);
}

static void print_value(const listing *l, int index) {
    const elt_node *node = &l->e->graph.nodes[index];
    if (node->kind == NODE_CONSTANT)
        print_constant(l->to, &l->e->graph, node);
    else if (node->kind == NODE_INPUT)
        fputs(l->e->operands[l->e->outputs + node->variable].name, l->to);
    else
        fprintf(l->to, "%%%d", l->numbers[index]);
}

static void print_call(const listing *l, const elt_node *node, elt_op op) {
    fprintf(l->to, " = %s(", elt_op_entry(op)->name);
    for (int k = 0; k < ELT_MAX_ARGUMENTS; k++) {
        if (k > 0 && node->arguments[k])
            fputs(", ", l->to);
        if (k >= ELT_MAX_INPUTS && node->arguments[k])
            fprintf(l->to, "%s=", elt_op_entry(op)->param_names[k - ELT_MAX_INPUTS]);
        if (node->arguments[k])
            print_value(l, node->arguments[k]);
    }
    fputc(')', l->to);
}

static void print_table(const listing *l, const elt_variant *v) {
    elt_plan plan;
    elt_lock();
    const bool serves = elt_choose_plan(&elt_cpu.venue, v->def.op, v->def.dtype, l->e->tier, &plan);
    elt_unlock();
    if (serves && plan.table)
        fprintf(l->to, ", by %s", plan.table);
}

static bool is_compiled(const listing *l, const elt_step *step) {
    const elt_part *part = l->compiled ? l->compiled->parts : &(const elt_part){0};
    while (part->quick && part->end <= step - l->e->steps)
        part++;
    return part->quick && part->first <= step - l->e->steps;
}

static void print_line(listing *l, const elt_step *step, const elt_variant *v, int first,
                       int second) {
    const elt_node *node = &l->e->graph.nodes[first];
    const char *variant = is_compiled(l, step) ? l->compiled->name
                          : v                  ? v->def.name
                          : step->chain        ? step->chain->name
                                               : "-";
    l->numbers[first] = ++l->count;
    fprintf(l->to, "%-24s %-5s %-5s %%%d", variant,
            node->dtype == ELT_NUMBER ? "whole" : elt_dtype_entry(node->dtype)->name,
            node->is_uniform ? "once" : "", l->count);
    if (second)
        fprintf(l->to, ", %%%d", l->numbers[second] = ++l->count);
    print_call(l, node, v ? v->def.op : node->op ? node->op : ELT_OP_CAST);
    if (v)
        print_table(l, v);
    fputc('\n', l->to);
}

static void print_steps(listing *l, const elt_binding *bindings) {
    for (int at = 0; at < l->e->step_count; at++) {
        const elt_step *step = &l->e->steps[at];
        const elt_binding b = bindings[at];
        if (l->e->graph.nodes[step->nodes[0]].kind == NODE_INPUT)
            continue;
        print_line(l, step, b.first, step->nodes[0], b.second ? 0 : step->nodes[1]);
        if (b.second)
            print_line(l, step, b.second, step->nodes[1], 0);
    }
    for (int i = 0; i < l->e->outputs; i++)
        fprintf(l->to, "%s%%%d", i ? ", " : "Gives ", l->numbers[l->e->graph.results[i]]);
}

/* The last note only says that nothing was found, unless the store is turned off. */
static void print_store_notes(FILE *to, const char *notes) {
    char store[PATH_MAX];
    const int length = (int)strcspn(notes, "\n");
    if (notes[length] && !notes[length + 1] && elt_store_for_table(NULL, store))
        fputs(" It is interpreted until 'elemtune tune' has seen it.", to);
    else
        fprintf(to, " It is interpreted: %.*s.", length, notes);
}

static void print_why_interpreted(const listing *l, const elt_binding *bindings) {
    const elt_expr *e = l->e;
    const int changed = e->compiled ? elt_changed_step(e, bindings) : -1;
    elt_notes notes = {0};
    if (changed >= 0)
        fprintf(l->to,
                " It is interpreted: the algorithm of %s is no longer the one that was tuned for.",
                elt_op_entry(e->graph.nodes[e->steps[changed].nodes[0]].op)->name);
    else if (e->compiled)
        fputs(" It is interpreted: the tuner found nothing faster for this length.", l->to);
    else if (elt_stored_variants(e, &notes))
        fputs(" It is interpreted: it was tuned only after this program first used it.", l->to);
    else
        print_store_notes(l->to, notes.text);
}

static elt_status finish_text(FILE *to, char **text, elt_status status) {
    if (to && (ferror(to) | fclose(to) || !*text))
        status = ELT_ERROR_MEMORY;
    if (status == ELT_OK)
        return ELT_OK;
    free(*text);
    *text = NULL;
    return status == ELT_ERROR_MEMORY ? elt_fail(status, "out of memory") : status;
}

static elt_status print_program(FILE *to, const elt_expr *program, size_t n, int32_t threads) {
    char *text = NULL;
    const elt_status status = elt_expr_explain(program, n, threads, &text);
    if (status == ELT_OK)
        fputs(text, to);
    free(text);
    return status;
}

static elt_status print_stage(FILE *to, const elt_expr *e, const elt_stage *stage, size_t n) {
    const elt_operand *variables = e->stages->results[0].program->operands + 1;
    const size_t panel = elt_panel_length(stage->dtype);
    elt_band band;
    elt_status status = elt_find_band(&elt_cpu, stage->op, stage->dtype, e->tier, n, &band);
    for (const elt_value *v = stage->inputs; v < stage->inputs + ELT_MAX_INPUTS; v++)
        if (v->program && status == ELT_OK)
            status = print_program(to, v->program, n < panel ? n : panel, 1);
    if (status != ELT_OK)
        return status;
    fprintf(to, "%-24s %-5s %-5s %s = %s(", band.variant->def.name,
            elt_dtype_entry(stage->dtype)->name, "rows", stage->name,
            elt_op_entry(stage->op)->name);
    for (const elt_value *v = stage->inputs; v < stage->inputs + ELT_MAX_INPUTS; v++)
        if (elt_is_present(v))
            fprintf(to, "%s%s", v == stage->inputs ? "" : ", ",
                    v->program ? "what is given above" : variables[v->variable].name);
    fputs(")\n", to);
    return ELT_OK;
}

/* n stands for the length of a row. */
static elt_status explain_stages(const elt_expr *e, size_t n, int32_t threads, char **text) {
    size_t length;
    *text = NULL;
    FILE *to = open_memstream(text, &length);
    elt_status status = to ? ELT_OK : ELT_ERROR_MEMORY;
    for (int i = 0; i < e->stages->count && status == ELT_OK; i++)
        status = print_stage(to, e, &e->stages->at[i], n);
    for (int k = 0; k < e->outputs && !e->stages->ends_in_stage && status == ELT_OK; k++)
        status = print_program(to, e->stages->results[k].program, n, threads);
    return finish_text(to, text, status);
}

elt_status elt_expr_explain(const elt_expr *expr, size_t n, int32_t threads, char **text) {
    if (!expr || !text)
        return elt_fail(ELT_ERROR_ARGUMENT, "%s is a null pointer", expr ? "text" : "expr");
    if (threads < 0)
        return elt_fail(ELT_ERROR_ARGUMENT, "threads must be 0 or more, not %d", threads);
    if (expr->stages)
        return explain_stages(expr, n, threads, text);
    ELT_IN_DEFAULT_MODE();
    const elt_blocking blocking = elt_table_blocking();
    threads = elt_block_threads(expr, blocking, n, threads);

    size_t length;
    *text = NULL;
    elt_binding *bindings = malloc(expr->step_count * sizeof *bindings);
    listing l = {expr, open_memstream(text, &length), calloc(expr->graph.end, sizeof *l.numbers), 0,
                 NULL};
    elt_status status = bindings && l.to && l.numbers ? elt_bind_blocks(expr, blocking, n, bindings)
                                                      : ELT_ERROR_MEMORY;
    if (status == ELT_OK) {
        l.compiled = elt_compiled_variant(expr, bindings, n);
        const size_t block = elt_block_length(expr, l.compiled, blocking, n);
        print_steps(&l, bindings);
        fprintf(l.to, ", in blocks of %zu elements on %d thread%s.", block, threads,
                threads == 1 ? "" : "s");
        if (!l.compiled)
            print_why_interpreted(&l, bindings);
        fputc('\n', l.to);
    }
    free(bindings);
    free(l.numbers);
    return finish_text(l.to, text, status);
}
