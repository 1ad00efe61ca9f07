/* Dtypes follow the rules of single calls, with two additions. A dtype that borrows its arithmetic,
 * such as bf16, is widened as it is read and narrowed only in a result. And numbers are weak, as in
 * NumPy 2: they stay in f64 until they meet an array. */
#include "expr/graph.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/api/check.h"
#include "runtime/arrays/cast.h"
#include "runtime/arrays/operands.h"
#include "runtime/base/error.h"
#include "runtime/dispatch/dispatch.h"
#include "runtime/registry/rules.h"

/* A call may cast each of its arguments and results. */
enum { MOST_NODES_OF_TERM = 16, MOST_NODES_OF_RESULT = 2 };

typedef struct {
    int node;        /* 0 after a fault */
    elt_dtype dtype; /* that single calls would give it; for a number, see as_number */
    bool is_number;
} value;

typedef struct {
    elt_graph *graph;
    elt_tier tier;
    elt_status status;
} builder;

static value fault(builder *b, elt_status status) {
    b->status = status;
    return (value){0};
}

/* ---- Nodes ---- */

/* It is added unless it is there. */
static int node_index(elt_graph *graph, elt_node node) {
    int newest = 0;
    for (int i = 0; i < ELT_MAX_ARGUMENTS; i++)
        newest = node.arguments[i] > newest ? node.arguments[i] : newest;
    for (int i = newest + 1; i < graph->end; i++)
        if (graph->nodes[i].arguments[0] == node.arguments[0] &&
            memcmp(&graph->nodes[i], &node, sizeof node) == 0)
            return i;
    graph->nodes[graph->end] = node;
    return graph->end++;
}

static const elt_node *node_at(const builder *b, int index) { return &b->graph->nodes[index]; }

static int constant(builder *b, elt_dtype from, const void *element, elt_dtype to) {
    elt_node node = {NODE_CONSTANT, to, .is_uniform = true};
    elt_c128 given, stored = {0, 0};
    memcpy(&given, element, elt_dtype_entry(from)->bytes);
    elt_cast(1, from, &given, to, &stored);
    memcpy(node.constant, &stored, sizeof stored);
    return node_index(b->graph, node);
}

static int real_constant(builder *b, double x) { return constant(b, ELT_F64, &x, ELT_F64); }

static bool is_kind(elt_dtype dtype, elt_kind kind) { return elt_dtype_entry(dtype)->kind == kind; }

static int converted(builder *b, int index, elt_dtype to) {
    const elt_node *from = node_at(b, index);
    if (from->dtype == to)
        return index;
    if (from->dtype == ELT_F64 && to == ELT_C64) /* no cast both rounds and changes the kind */
        return converted(b, converted(b, index, ELT_F32), to);
    if (from->kind == NODE_CONSTANT)
        return constant(b, from->dtype, from->constant, to);
    return node_index(
        b->graph, (elt_node){NODE_CAST, to, .arguments = {index}, .is_uniform = from->is_uniform});
}

static bool is_real_constant(const builder *b, value v, double *number) {
    const elt_node *node = node_at(b, v.node);
    memcpy(number, node->constant, sizeof *number);
    return v.is_number && node->kind == NODE_CONSTANT && node->dtype == ELT_F64;
}

/* ---- Values ---- */

static value as_array(builder *b, int node) {
    const elt_dtype dtype = node_at(b, node)->dtype, compute = elt_dtype_entry(dtype)->compute;
    return (value){converted(b, node, compute ? compute : dtype), dtype, false};
}

/* Its dtype is bool, f64, c128, or i64 for a whole number, whose node is of f64 too. */
static value as_number(builder *b, int node, elt_dtype given) {
    const elt_dtype dtype = is_kind(given, ELT_KIND_COMPLEX) ? ELT_C128
                            : is_kind(given, ELT_KIND_REAL)  ? ELT_F64
                            : given == ELT_BOOL              ? ELT_BOOL
                                                             : ELT_I64;
    return (value){converted(b, node, dtype == ELT_I64 ? ELT_F64 : dtype), dtype, true};
}

static value literal(builder *b, const elt_term *term) {
    const uint8_t truth = term->number.re != 0;
    const elt_dtype dtype = term->dtype == ELT_I64 ? ELT_F64 : term->dtype;
    const void *element = dtype == ELT_BOOL ? (const void *)&truth : &term->number;
    return as_number(b, constant(b, dtype, element, dtype), term->dtype);
}

static value variable(builder *b, elt_token name, const elt_variable *variables, int count) {
    for (const elt_variable *v = variables; v < variables + count; v++) {
        if (!elt_token_is(name, v->name))
            continue;
        const int node =
            node_index(b->graph, (elt_node){NODE_INPUT, v->dtype, .variable = (int)(v - variables),
                                            .is_uniform = v->kind != ELT_VARIABLE_ARRAY});
        return v->kind == ELT_VARIABLE_NUMBER ? as_number(b, node, v->dtype) : as_array(b, node);
    }
    return fault(b,
                 elt_fail(ELT_ERROR_UNKNOWN, "there is no variable '%.*s'", name.length, name.at));
}

/* ---- Calls ---- */

/* The dtype that a number counts as, beside an array of dtype `beside` or none. */
static elt_dtype weak_dtype(elt_dtype number, elt_dtype beside) {
    if (beside && elt_is_float(elt_dtype_entry(beside)))
        return number == ELT_C128 ? ELT_C64 : beside;
    return number == ELT_I64 && !beside ? ELT_F64 : number;
}

/* The single call on the inputs' own dtypes, or on those that they are computed in. */
static elt_call call_on(const builder *b, elt_op op, const value *in, bool as_computed) {
    const elt_op_def *def = elt_op_entry(op);
    elt_call call = {.op = op, .out.dtype = ELT_F32};
    elt_dtype beside = ELT_DTYPE_NONE;
    for (uint32_t i = 0; i < def->inputs; i++) {
        const elt_dtype dtype =
            as_computed && !in[i].is_number ? node_at(b, in[i].node)->dtype : in[i].dtype;
        elt_input_of(&call, i)->dtype = dtype;
        if (!in[i].is_number && def->in[i].dtype == ELT_AS_CALL &&
            (!beside || elt_is_float(elt_dtype_entry(dtype))))
            beside = dtype;
    }
    for (uint32_t i = 0; i < def->inputs; i++)
        if (in[i].is_number && def->in[i].dtype == ELT_AS_CALL)
            elt_input_of(&call, i)->dtype = weak_dtype(in[i].dtype, beside);
    return call;
}

static elt_status find_kernel(const builder *b, elt_call *call, elt_dtype cast_to,
                              elt_dtype *dtype) {
    call->out.dtype = call->second_out.dtype = cast_to ? cast_to : ELT_F32;
    const elt_status status =
        cast_to ? elt_check_call(call, dtype) : elt_find_kernel_dtype(call, dtype);
    if (status != ELT_OK && elt_op_entry(call->op)->traits & ELT_TRAIT_BOOL_ONLY)
        return elt_fail(status, "%s; comparisons need parentheses, as in (a < b) & (b < c)",
                        elt_last_error());
    return status ? status : elt_find_band(&elt_cpu, call->op, *dtype, b->tier, 1, &(elt_band){0});
}

static elt_status set_arguments(builder *b, elt_node *call, const value *in) {
    const elt_op_def *def = elt_op_entry(call->op);
    const elt_signature s = elt_signature_of(call->op, call->kernel_dtype);
    for (int i = 0; i < ELT_MAX_ARGUMENTS; i++) {
        if (!in[i].node)
            continue;
        const elt_node *given = node_at(b, in[i].node);
        const elt_dtype wanted = i < ELT_MAX_INPUTS ? s.in[i] : ELT_F64;
        if (i >= ELT_MAX_INPUTS && (!given->is_uniform || is_kind(given->dtype, ELT_KIND_COMPLEX)))
            return elt_fail(ELT_ERROR_UNSUPPORTED, "%s: %s must be one real number", def->name,
                            def->param_names[i - ELT_MAX_INPUTS]);
        if (given->dtype == ELT_F64 && !elt_is_float(elt_dtype_entry(wanted)))
            return elt_fail(ELT_ERROR_UNSUPPORTED, "%s on integers takes no numbers", def->name);
        call->is_uniform &= given->is_uniform;
        call->arguments[i] = converted(b, in[i].node, wanted);
    }
    return ELT_OK;
}

/* Exponents such as -1 and 1 / 2 must be known as they are compiled. */
static int folded(builder *b, elt_op op, const value *in) {
    double x, y = 0;
    if (!is_real_constant(b, in[0], &x) || (in[1].node && !is_real_constant(b, in[1], &y)))
        return 0;
    switch (op) {
    case ELT_OP_NEGATIVE:
        return real_constant(b, -x);
    case ELT_OP_ADD:
        return real_constant(b, x + y);
    case ELT_OP_SUBTRACT:
        return real_constant(b, x - y);
    case ELT_OP_MULTIPLY:
        return real_constant(b, x * y);
    case ELT_OP_DIVIDE:
        return real_constant(b, x / y);
    default:
        return 0;
    }
}

static value result_of(builder *b, elt_op op, const value *in, int node, int output) {
    const elt_op_def *def = elt_op_entry(op);
    const elt_dtype computed = node_at(b, node)->dtype;
    bool is_number = true, is_widened = false;
    bool is_whole = def->traits & (ELT_TRAIT_KEEPS_INTEGERS | ELT_TRAIT_REFUSES_INTEGERS);
    for (uint32_t i = 0; i < def->inputs; i++) {
        is_number &= in[i].is_number;
        is_whole &= !elt_is_float(elt_dtype_entry(in[i].dtype));
        is_widened |= elt_dtype_entry(in[i].dtype)->compute != ELT_DTYPE_NONE;
    }
    if (is_number)
        return as_number(b, node, is_whole && computed == ELT_F64 ? ELT_I64 : computed);
    const elt_call narrow = call_on(b, op, in, false);
    elt_dtype dtype;
    is_widened = is_widened && elt_find_kernel_dtype(&narrow, &dtype) == ELT_OK;
    return (value){node, is_widened ? elt_signature_of(op, dtype).out[output] : computed, false};
}

/* A second output goes to `second`. */
static value call(builder *b, elt_op op, const value *in, elt_dtype cast_to, value *second) {
    if (b->status != ELT_OK)
        return (value){0};
    int index = folded(b, op, in);
    if (index)
        return result_of(b, op, in, index, 0);

    elt_call single = call_on(b, op, in, true);
    elt_node node = {NODE_CALL, .op = op, .is_uniform = true};
    elt_status status = find_kernel(b, &single, cast_to, &node.kernel_dtype);
    if (status != ELT_OK || (status = set_arguments(b, &node, in)) != ELT_OK)
        return fault(b, status);
    const elt_signature s = elt_signature_of(op, node.kernel_dtype);
    node.dtype = s.out[0];
    index = op == ELT_OP_CAST ? node.arguments[0] : node_index(b->graph, node);
    if (s.outputs == 2) {
        const elt_node other = {NODE_SECOND, s.out[1], .arguments = {index},
                                .is_uniform = node.is_uniform};
        *second = result_of(b, op, in, node_index(b->graph, other), 1);
    }
    return cast_to ? as_array(b, converted(b, index, cast_to)) : result_of(b, op, in, index, 0);
}

static value operate(builder *b, elt_op op, value x, value y) {
    return call(b, op, (value[ELT_MAX_ARGUMENTS]){x, y}, ELT_DTYPE_NONE, &(value){0});
}

static value power(builder *b, value x, value y) {
    const value none = {0};
    double exponent;
    if (!is_real_constant(b, y, &exponent))
        return operate(b, ELT_OP_POW, x, y);
    if (y.dtype == ELT_F64 && !x.is_number && !elt_is_float(elt_dtype_entry(x.dtype)))
        x = as_array(b, converted(b, x.node, ELT_F64)); /* as pow would */
    if (exponent == 0.5 || exponent == -1)
        return operate(b, exponent == -1 ? ELT_OP_RECIPROCAL : ELT_OP_SQRT, x, none);
    if (exponent != 2 && exponent != 3 && exponent != 4)
        return operate(b, ELT_OP_POW, x, y);
    const value square = operate(b, ELT_OP_SQUARE, x, none);
    return exponent == 2   ? square
           : exponent == 3 ? operate(b, ELT_OP_MULTIPLY, square, x)
                           : operate(b, ELT_OP_SQUARE, square, none);
}

/* ---- The whole ---- */

/* Each result is written by a step of its own. */
static void add_result(builder *b, value v) {
    elt_graph *graph = b->graph;
    const int index = v.is_number ? v.node : converted(b, v.node, v.dtype);
    const elt_node *node = node_at(b, index);
    bool needs_copy = node->is_uniform || node->kind == NODE_INPUT;
    for (int i = 0; i < graph->result_count; i++)
        needs_copy |= graph->results[i] == index;
    const elt_node copy = {node->is_uniform ? NODE_SPREAD : NODE_CAST, node->dtype,
                           .arguments = {index}, .copy = 1 + graph->result_count};
    graph->results[graph->result_count++] = needs_copy ? node_index(graph, copy) : index;
}

static void add_term(builder *b, const elt_syntax *syntax, int index, const elt_variable *variables,
                     int count, value *values) {
    const elt_term *term = &syntax->terms[index];
    value in[ELT_MAX_ARGUMENTS];
    for (int i = 0; i < ELT_MAX_ARGUMENTS; i++)
        in[i] = values[term->arguments[i]];
    if (term->kind == TERM_NUMBER)
        values[index] = literal(b, term);
    else if (term->kind == TERM_VARIABLE)
        values[index] = variable(b, syntax->names[term->variable], variables, count);
    else if (term->kind == TERM_POWER)
        values[index] = power(b, in[0], in[1]);
    else if (term->kind == TERM_CALL) /* its TERM_SECOND comes next */
        values[index] = call(b, term->op, in, term->dtype, &values[index + 1]);
    if (b->status != ELT_OK)
        elt_fail_at(b->status, syntax->text, term->at);
}

elt_status elt_build_graph(const elt_syntax *syntax, const elt_variable *variables, int count,
                           elt_tier tier, elt_graph *graph) {
    const size_t room =
        syntax->term_end * MOST_NODES_OF_TERM + syntax->result_count * MOST_NODES_OF_RESULT;
    *graph = (elt_graph){malloc(room * sizeof *graph->nodes), .end = 1};
    value *values = calloc(syntax->term_end + 1, sizeof *values);
    builder b = {graph, tier, ELT_OK};
    if (graph->nodes && values)
        graph->nodes[0] = (elt_node){NODE_CONSTANT, .is_uniform = true};
    else
        b.status = ELT_ERROR_MEMORY;
    for (int i = 1; i < syntax->term_end && b.status == ELT_OK; i++)
        add_term(&b, syntax, i, variables, count, values);
    for (int i = 0; i < syntax->result_count && b.status == ELT_OK; i++)
        add_result(&b, values[syntax->results[i]]);
    free(values);
    return b.status == ELT_ERROR_MEMORY ? elt_fail(b.status, "out of memory") : b.status;
}
