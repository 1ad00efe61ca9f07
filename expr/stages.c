#include "expr/stages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/arrays/cast.h"
#include "runtime/base/error.h"
#include "runtime/registry/rules.h"

enum { VALUES_OF_STAGE = ELT_MAX_INPUTS + 1 };

typedef struct {
    elt_syntax *syntax;
    elt_promotion rules;
    elt_expr *e;
    elt_variable variables[ELT_EXPR_MAX_VARIABLES];
    int count;
} stager;

/* ---- Values ---- */

/* An array is read by the steps of a block, and a single element by a uniform step of its own. */
static uint64_t variables_read(const elt_expr *e) {
    uint64_t reads = 0;
    for (int k = e->outputs; k < e->tensors; k++)
        reads |= (uint64_t)(e->operands[k].step >= 0) << (k - e->outputs);
    for (int at = 0; at < e->uniform_steps; at++) {
        const elt_node *node = &e->graph.nodes[e->steps[at].nodes[0]];
        reads |= (uint64_t)(node->kind == NODE_INPUT) << node->variable;
    }
    return reads;
}

static elt_status compile_term(const stager *s, int term, bool keeps_precision, elt_value *v) {
    elt_syntax part = *s->syntax;
    part.term_end = term + 1;
    part.results[0] = term;
    part.result_count = 1;
    part.keeps_precision = keeps_precision;
    if (!(v->program = calloc(1, sizeof *v->program)))
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    v->program->tier = s->e->tier;
    const elt_status status = elt_translate(&part, s->variables, s->count, s->rules, v->program);
    v->reads = status ? 0 : variables_read(v->program);
    v->type = v->program->graph.result_types[0];
    v->stored = v->program->operands[0].dtype;
    return status;
}

/* A reduction reads a plain array itself. */
static elt_status read_input(const stager *s, int index, elt_value *v) {
    const elt_term *term = &s->syntax->terms[index];
    for (int k = 0; k < s->count && term->kind == TERM_VARIABLE; k++) {
        const elt_variable *x = &s->variables[k];
        if (x->kind != ELT_VARIABLE_NUMBER &&
            elt_token_is(s->syntax->names[term->variable], x->name)) {
            *v = (elt_value){k,
                             NULL,
                             (uint64_t)1 << k,
                             {term->dtype ? term->dtype : x->dtype, x->kind},
                             x->dtype};
            return ELT_OK;
        }
    }
    return compile_term(s, index, true, v);
}

/* ---- Stages ---- */

/* As for an op, a dtype that borrows its arithmetic stays wide until it is a result, and what is
 * made of wide integers is worked on in f64. */
static elt_status choose_dtypes(const stager *s, elt_stage *stage) {
    const elt_op_def *def = elt_op_entry(stage->op);
    elt_type types[ELT_MAX_INPUTS];
    for (int i = 0; i < ELT_MAX_INPUTS; i++)
        types[i] = stage->inputs[elt_is_present(&stage->inputs[i]) ? i : 0].type;
    elt_dtype common = elt_common_dtype(s->rules, stage->op, types);
    const bool has_floats = elt_is_float(elt_dtype_entry(types[0].dtype));
    if (stage->op == ELT_OP_MEAN && !has_floats && s->rules.library != ELT_AS_IN_PYTORCH)
        common = ELT_F64;
    const elt_status status = elt_check_types(stage->op, types, common);
    if (status != ELT_OK)
        return status;

    const elt_dtype_def *format = elt_dtype_entry(common);
    stage->dtype = format->compute ? format->compute : common;
    for (uint32_t i = 0; i < def->inputs && !elt_is_weight(stage->op, i); i++)
        if (!elt_casts_safely(stage->inputs[i].stored, stage->dtype))
            stage->dtype = format->kind == ELT_KIND_COMPLEX ? ELT_C128 : ELT_F64;
    const bool is_one = !elt_gives_rows(stage->op) && stage->axes.are_all && !stage->axes.are_kept;
    stage->type = (elt_type){common, is_one ? ELT_VARIABLE_SCALAR : ELT_VARIABLE_ARRAY};

    const elt_type param = stage->param.type;
    if (elt_is_present(&stage->param) && (param.kind == ELT_VARIABLE_ARRAY ||
                                          elt_dtype_entry(param.dtype)->kind == ELT_KIND_COMPLEX))
        return elt_fail(ELT_ERROR_UNSUPPORTED, "%s: %s must be one real number", def->name,
                        def->param_names[0]);
    return ELT_OK;
}

/* The term becomes the stage's variable. */
static elt_status add_stage(stager *s, elt_term *term) {
    elt_syntax *syntax = s->syntax;
    if (s->count == ELT_EXPR_MAX_VARIABLES || syntax->name_count == ELT_EXPR_MAX_VARIABLES)
        return elt_fail_at(elt_fail(ELT_ERROR_ARGUMENT,
                                    "there are more than %d variables and reductions",
                                    ELT_EXPR_MAX_VARIABLES),
                           syntax->text, term->at);
    elt_stage *stage = &s->e->stages->at[s->e->stages->count++];
    stage->op = term->op;
    stage->axes = term->axes;
    elt_status status = ELT_OK;
    for (int i = 0; i < ELT_MAX_INPUTS && status == ELT_OK; i++)
        if (term->arguments[i])
            status = read_input(s, term->arguments[i], &stage->inputs[i]);
    if (status == ELT_OK && term->arguments[ELT_MAX_INPUTS])
        status = compile_term(s, term->arguments[ELT_MAX_INPUTS], true, &stage->param);
    if (status != ELT_OK)
        return status;
    if ((status = choose_dtypes(s, stage)) != ELT_OK)
        return elt_fail_at(status, syntax->text, term->at);

    const int length = snprintf(stage->name, sizeof stage->name, "%s#%d",
                                elt_op_entry(stage->op)->name, s->e->stages->count);
    s->variables[s->count++] = (elt_variable){stage->name, stage->dtype, stage->type.kind};
    syntax->names[syntax->name_count] = (elt_token){TOKEN_NAME, stage->name, length};
    *term = (elt_term){TERM_VARIABLE, term->at, .dtype = stage->type.dtype,
                       .variable = syntax->name_count++};
    return ELT_OK;
}

elt_status elt_make_stages(elt_syntax *syntax, const elt_variable *variables, int count,
                           elt_promotion rules, elt_expr *e) {
    int reductions = 0, last = 0;
    for (int i = 1; i < syntax->term_end; i++)
        if (syntax->terms[i].kind == TERM_REDUCTION) {
            reductions++;
            last = i;
        }
    if (reductions == 0)
        return ELT_OK;
    if (!(e->stages = calloc(1, sizeof *e->stages + reductions * sizeof *e->stages->at)))
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    e->stages->variables = count;
    e->stages->ends_in_stage = syntax->result_count == 1 && syntax->results[0] == last;

    stager s = {syntax, rules, e, .count = count};
    for (int k = 0; k < count; k++)
        s.variables[k] = variables[k];
    elt_status status = ELT_OK;
    for (int i = 1; i <= last && status == ELT_OK; i++)
        if (syntax->terms[i].kind == TERM_REDUCTION)
            status = add_stage(&s, &syntax->terms[i]);
    for (; e->outputs < syntax->result_count && status == ELT_OK; e->outputs++) {
        elt_value *result = &e->stages->results[e->outputs];
        status = compile_term(&s, syntax->results[e->outputs], false, result);
        e->operands[e->outputs].dtype = result->stored;
    }
    return status;
}

elt_value *elt_value_at(elt_stages *stages, int index) {
    const int result = index - stages->count * VALUES_OF_STAGE, place = index % VALUES_OF_STAGE;
    if (result >= 0)
        return result < ELT_EXPR_MAX_OUTPUTS ? &stages->results[result] : NULL;
    elt_stage *stage = &stages->at[index / VALUES_OF_STAGE];
    return place < ELT_MAX_INPUTS ? &stage->inputs[place] : &stage->param;
}

void elt_free_stages(elt_stages *stages) {
    const elt_value *v;
    for (int i = 0; stages && (v = elt_value_at(stages, i)); i++)
        elt_expr_free(v->program);
    free(stages);
}
