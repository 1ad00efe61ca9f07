/* From text to a program: syntax, graph, order and places. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expr/compiled.h"
#include "expr/record.h"
#include "expr/stages.h"
#include "runtime/base/error.h"
#include "runtime/base/fp_mode.h"
#include "runtime/registry/registry.h"

static elt_status check_variable(const elt_variable *all, const elt_variable *v) {
    if (!v->name)
        return elt_fail(ELT_ERROR_ARGUMENT, "the name of variable %td is a null pointer", v - all);
    if (elt_check_dtype(v->dtype) != ELT_OK)
        return elt_fail(ELT_ERROR_UNKNOWN, "'%.60s': %s", v->name, elt_last_error());
    if ((unsigned)v->kind > ELT_VARIABLE_NUMBER)
        return elt_fail(ELT_ERROR_ARGUMENT, "'%.60s': %d is not one of elt_variable_kind", v->name,
                        (int)v->kind);
    for (const elt_variable *earlier = all; earlier < v; earlier++)
        if (strcmp(earlier->name, v->name) == 0)
            return elt_fail(ELT_ERROR_ARGUMENT, "two variables are named '%.60s'", v->name);
    return ELT_OK;
}

static elt_status check_arguments(const elt_variable *variables, size_t count, elt_tier tier) {
    if ((unsigned)tier >= ELT_TIER_COUNT)
        return elt_fail(ELT_ERROR_ARGUMENT, "tier %d is not one of elt_tier", (int)tier);
    if (count > ELT_EXPR_MAX_VARIABLES)
        return elt_fail(ELT_ERROR_ARGUMENT, "there are %zu variables, and the limit is %d", count,
                        ELT_EXPR_MAX_VARIABLES);
    if (count > 0 && !variables)
        return elt_fail(ELT_ERROR_ARGUMENT, "variables is a null pointer");
    elt_status status = ELT_OK;
    for (size_t i = 0; i < count && status == ELT_OK; i++)
        status = check_variable(variables, &variables[i]);
    return status;
}

static bool describe_operand(elt_expr *e, int k, const elt_variable *v) {
    elt_operand *operand = &e->operands[k];
    char role[80] = "output";
    if (v) {
        *operand = (elt_operand){v->dtype, v->kind != ELT_VARIABLE_ARRAY, strdup(v->name), -1};
        snprintf(role, sizeof role, "input '%.60s'", v->name);
    } else if (e->outputs > 1) {
        snprintf(role, sizeof role, "output %d", k + 1);
    }
    const size_t bytes = operand->is_uniform ? 0 : elt_dtype_entry(operand->dtype)->bytes;
    e->widest = bytes > e->widest ? bytes : e->widest;
    e->traffic += bytes;
    e->roles[k] = strdup(role);
    return e->roles[k] && (!v || operand->name);
}

elt_status elt_translate(elt_syntax *syntax, const elt_variable *variables, int count,
                         elt_promotion rules, elt_expr *e) {
    elt_status status = elt_make_stages(syntax, variables, count, rules, e);
    if (status == ELT_OK && !e->stages)
        status = elt_build_graph(syntax, variables, count, rules, e->tier, &e->graph);
    if (status != ELT_OK)
        return status;
    for (; e->outputs < e->graph.result_count; e->outputs++)
        e->operands[e->outputs].dtype = e->graph.nodes[e->graph.results[e->outputs]].dtype;
    e->tensors = e->outputs + count;
    bool has_memory = true;
    for (int k = 0; k < e->tensors; k++)
        has_memory &= describe_operand(e, k, k < e->outputs ? NULL : &variables[k - e->outputs]);
    has_memory = has_memory &&
                 (e->stages || (elt_order_steps(e) && elt_place_steps(e) && elt_find_compiled(e)));
    return has_memory ? ELT_OK : elt_fail(ELT_ERROR_MEMORY, "out of memory");
}

elt_status elt_expr_compile_as(elt_promotion rules, const char *text,
                               const elt_variable variables[], size_t variable_count, elt_tier tier,
                               elt_expr **expr) {
    if (!expr)
        return elt_fail(ELT_ERROR_ARGUMENT, "expr is a null pointer");
    *expr = NULL;
    elt_syntax syntax;
    elt_status status = elt_parse(text, &syntax);
    if (status != ELT_OK)
        return status;
    ELT_IN_DEFAULT_MODE();
    elt_expr *e = calloc(1, sizeof *e);
    if (!e) {
        free(syntax.terms);
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    }
    e->tier = tier;
    status = check_arguments(variables, variable_count, tier);
    if (status == ELT_OK)
        status = elt_translate(&syntax, variables, (int)variable_count, rules, e);
    free(syntax.terms);
    if (status == ELT_OK && elt_is_recording())
        e->tally = elt_formula_tally(text, variables, variable_count, rules, tier);
    const elt_value *v;
    for (int i = 0; status == ELT_OK && e->stages && (v = elt_value_at(e->stages, i)); i++)
        if (v->program)
            v->program->tally = e->tally;
    if (status == ELT_OK)
        *expr = e;
    else
        elt_expr_free(e);
    return status;
}

elt_status elt_expr_compile(const char *text, const elt_variable variables[], size_t variable_count,
                            elt_tier tier, elt_expr **expr) {
    const elt_promotion rules = {ELT_AS_IN_C, ELT_F64};
    return elt_expr_compile_as(rules, text, variables, variable_count, tier, expr);
}

elt_status elt_expr_result_dtype(const elt_expr *expr, size_t index, elt_dtype *dtype) {
    if (!expr || !dtype)
        return elt_fail(ELT_ERROR_ARGUMENT, "%s is a null pointer", expr ? "dtype" : "expr");
    if (index >= (size_t)expr->outputs)
        return elt_fail(ELT_ERROR_UNKNOWN, "the expression has only %d result%s", expr->outputs,
                        expr->outputs == 1 ? "" : "s");
    *dtype = expr->operands[index].dtype;
    return ELT_OK;
}

void elt_expr_free(elt_expr *expr) {
    if (!expr)
        return;
    for (int k = 0; k < expr->tensors; k++) {
        free(expr->operands[k].name);
        free(expr->roles[k]);
    }
    elt_free_stages(expr->stages);
    free(expr->graph.nodes);
    free(expr->graph.large);
    free(expr->steps);
    free(expr->links);
    free(expr->spreads);
    free(expr->cells);
    free(expr->first_bindings);
    free(expr);
}
