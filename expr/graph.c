/* Each value has the dtype that single ops would give it (see promotion.h), but its node may be
 * more precise. A dtype that borrows its arithmetic, such as bf16, is widened as it is read and
 * narrowed only in a result; and what is made of integers of 32 or 64 bits is computed in f64.
 * Numbers stay whole, or in f64, until they meet an array. */
#include "expr/graph.h"

#include <math.h>
#include <stdlib.h>

#include "expr/nodes.h"
#include "runtime/arrays/cast.h"
#include "runtime/base/error.h"
#include "runtime/dispatch/dispatch.h"
#include "runtime/registry/rules.h"

/* A call may cast each of its arguments several times. */
enum { MOST_NODES_OF_TERM = 32, MOST_NODES_OF_RESULT = 4 };

typedef struct {
    int node; /* 0 for none */
    elt_type type;
} value;

static value fault(elt_builder *b, elt_status status) {
    b->status = status;
    return (value){0};
}

static bool is_float(elt_dtype dtype) { return elt_is_float(elt_dtype_entry(dtype)); }
static bool is_complex(elt_dtype dtype) { return elt_dtype_entry(dtype)->kind == ELT_KIND_COMPLEX; }
static bool is_number(value v) { return v.type.kind == ELT_VARIABLE_NUMBER; }
static bool is_condition(elt_op op, int i) { return elt_op_entry(op)->in[i].dtype == ELT_AS_BOOL; }
static int input_count(elt_op op) { return (int)elt_op_entry(op)->inputs; }

static elt_dtype widened(elt_dtype dtype) {
    return elt_dtype_entry(dtype)->compute ? elt_dtype_entry(dtype)->compute : dtype;
}

/* ---- Variables and numbers ---- */

static value as_array(elt_builder *b, int node, elt_type type) {
    return (value){elt_converted(b, node, widened(elt_node_at(b, node)->dtype)), type};
}

/* The node of a whole number has any integer dtype, or ELT_NUMBER. */
static value as_number(elt_builder *b, int node) {
    const elt_dtype given = elt_node_at(b, node)->dtype;
    if (given == ELT_NUMBER || !is_float(given))
        return (value){node, {given == ELT_BOOL ? ELT_BOOL : ELT_I64, ELT_VARIABLE_NUMBER}};
    const elt_dtype dtype = is_complex(given) ? ELT_C128 : ELT_F64;
    return (value){elt_converted(b, node, dtype), {dtype, ELT_VARIABLE_NUMBER}};
}

static value literal(elt_builder *b, const elt_term *term) {
    if (term->dtype == ELT_BOOL)
        return as_number(b, elt_add_constant(b, ELT_BOOL, &(uint8_t){term->number.re != 0}));
    if (term->dtype != ELT_I64)
        return as_number(b, elt_add_constant(b, term->dtype, &term->number));
    const elt_number x = {.whole = elt_read_whole(elt_token_at(term->at))};
    if (x.whole.is_too_large)
        return fault(b, elt_fail(ELT_ERROR_ARGUMENT, "the integer is too large for a float"));
    return as_number(b, elt_add_constant(b, ELT_NUMBER, &x));
}

static value variable(elt_builder *b, elt_token name, const elt_variable *variables, int count) {
    for (const elt_variable *v = variables; v < variables + count; v++) {
        if (!elt_token_is(name, v->name))
            continue;
        const int node =
            elt_add_node(b, (elt_node){NODE_INPUT, v->dtype, .variable = (int)(v - variables),
                                       .is_uniform = v->kind != ELT_VARIABLE_ARRAY});
        return v->kind == ELT_VARIABLE_NUMBER ? as_number(b, node)
                                              : as_array(b, node, (elt_type){v->dtype, v->kind});
    }
    return fault(b,
                 elt_fail(ELT_ERROR_UNKNOWN, "there is no variable '%.*s'", name.length, name.at));
}

/* ---- Ops on numbers alone ---- */

static bool leaves_wholes_alone(elt_op op) {
    return op == ELT_OP_FLOOR || op == ELT_OP_CEIL || op == ELT_OP_TRUNC || op == ELT_OP_REAL ||
           op == ELT_OP_CONJ || op == ELT_OP_NAN_TO_NUM;
}

/* Where kernels on f64 would not give what Python does, or where an exponent such as 1 / 2 must be
 * known as it is compiled. Otherwise this gives no node. */
static value worked_out(elt_builder *b, elt_op op, const value *in) {
    int nodes[ELT_MAX_INPUTS] = {0}, floats = 0, bools = 0;
    bool is_constant = true;
    for (int i = 0; i < input_count(op); i++) {
        const elt_dtype dtype = in[i].type.dtype;
        if (!is_number(in[i]) || dtype == ELT_C128 || (is_condition(op, i) && dtype != ELT_BOOL))
            return (value){0};
        nodes[i] = in[i].node;
        floats += dtype == ELT_F64;
        bools += dtype == ELT_BOOL;
        is_constant &= elt_node_at(b, nodes[i])->kind == NODE_CONSTANT;
    }
    if (!elt_works_out(op))
        return !floats && leaves_wholes_alone(op) ? in[0] : (value){0};
    const bool chooses = op == ELT_OP_MAXIMUM || op == ELT_OP_MINIMUM || input_count(op) == 3;
    const bool gives_bool =
        elt_op_entry(op)->out[0] == ELT_AS_BOOL || (chooses && bools == input_count(op));
    const bool is_arithmetic =
        op == ELT_OP_NEGATIVE || op == ELT_OP_ADD || op == ELT_OP_SUBTRACT || op == ELT_OP_MULTIPLY;
    const bool takes_floats =
        gives_bool || (is_arithmetic && is_constant) || op == ELT_OP_DIVIDE ||
        (op == ELT_OP_POW && !elt_find_band(&elt_cpu, op, ELT_F64, b->tier, 1, &(elt_band){0}));
    if (floats && !takes_floats)
        return (value){0};
    const elt_dtype dtype = gives_bool                      ? ELT_BOOL
                            : floats || op == ELT_OP_DIVIDE ? ELT_F64
                                                            : ELT_NUMBER;
    return as_number(b, elt_add_number(b, op, nodes, dtype));
}

/* ---- The dtypes of a call ---- */

typedef struct {
    elt_op op;
    const value *in;
    elt_type types[ELT_MAX_INPUTS];
    elt_type common; /* its kind is the strongest of the inputs' */
} call;

static call call_of(const elt_builder *b, elt_op op, const value *in) {
    call c = {op, in, .common.kind = ELT_VARIABLE_NUMBER};
    for (int i = 0; i < input_count(op); i++) {
        c.types[i] = in[i].type;
        c.common.kind = in[i].type.kind < c.common.kind ? in[i].type.kind : c.common.kind;
    }
    const elt_promotion of_numbers = {ELT_AS_IN_C, ELT_F64};
    const bool are_numbers = c.common.kind == ELT_VARIABLE_NUMBER;
    c.common.dtype = elt_common_dtype(are_numbers ? of_numbers : b->rules, op, c.types);
    const bool chooses_numbers = op == ELT_OP_WHERE && is_number(in[1]) && is_number(in[2]);
    if (c.common.dtype == ELT_I64 &&
        (are_numbers || (chooses_numbers && b->rules.library == ELT_AS_IN_C)))
        c.common.dtype = ELT_F64;
    return c;
}

static bool gives_way(const elt_builder *b, const call *c, int i) {
    bool gives = is_number(c->in[i]) || is_condition(c->op, i);
    for (int k = 0; k < input_count(c->op); k++)
        gives |= is_float(c->types[k].dtype) &&
                 elt_is_weaker(b->rules, c->types[i].kind, c->types[k].kind);
    return gives;
}

/* Only PyTorch has common dtypes that do not hold their inputs. */
static bool needs_doubles(const elt_builder *b, const call *c, bool for_integers_only) {
    bool needs = false;
    for (int i = 0; i < input_count(c->op); i++)
        needs |= !gives_way(b, c, i) && !(for_integers_only && is_float(c->types[i].dtype)) &&
                 !elt_casts_safely(elt_node_at(b, c->in[i].node)->dtype, widened(c->common.dtype));
    return needs && is_float(c->common.dtype);
}

/* Whether the op must see its inputs as the result of a formula would be: rounded to their dtype.
 * Otherwise h == 0.1 would never hold for f16, and isfinite would pass what then overflows. */
static bool looks_at_dtype(const elt_builder *b, const call *c) {
    const elt_op_def *def = elt_op_entry(c->op);
    if (def->out[0] != ELT_AS_BOOL)
        return elt_param_count(def) > 0 && def->param_rounding == ELT_ROUND_TO_DTYPE;
    bool are_alike = def->inputs > 1 && widened(c->common.dtype) != c->common.dtype;
    for (int i = 0; i < input_count(c->op); i++)
        are_alike &= c->types[i].dtype == c->common.dtype;
    return !are_alike && !needs_doubles(b, c, true);
}

static elt_dtype working_dtype(const elt_builder *b, const call *c) {
    const elt_dtype common = c->common.dtype, doubles = is_complex(common) ? ELT_C128 : ELT_F64;
    if (looks_at_dtype(b, c))
        return elt_op_entry(c->op)->out[0] == ELT_AS_BOOL ? widened(common) : common;
    return needs_doubles(b, c, false) && elt_first_variant(c->op, doubles) ? doubles
                                                                           : widened(common);
}

/* Python makes a float of a whole number first. ml_dtypes then rounds by way of f32. */
static int input_node(elt_builder *b, const call *c, int i, elt_dtype work) {
    const elt_dtype common = c->common.dtype;
    int node = c->in[i].node;
    if (is_condition(c->op, i))
        return node;
    if (is_number(c->in[i]) && c->types[i].dtype == ELT_I64 && is_float(work))
        node = elt_converted(b, node, ELT_F64);
    if (looks_at_dtype(b, c)) {
        if (b->rules.library == ELT_AS_IN_NUMPY && common == ELT_BF16)
            node = elt_converted(b, node, widened(common));
        node = elt_converted(b, node, common);
    }
    return elt_converted(b, node, work);
}

/* ---- Calls ---- */

static value result_of(elt_builder *b, const call *c, int node, int output) {
    const elt_type type = {elt_signature_of(c->op, c->common.dtype).out[output], c->common.kind};
    return type.kind == ELT_VARIABLE_NUMBER ? as_number(b, node) : as_array(b, node, type);
}

/* Arithmetic in narrower integers would have to wrap round as each library does. */
static bool is_integer_call(const call *c) {
    const elt_dtype common = c->common.dtype;
    const bool compares = elt_op_entry(c->op)->out[0] == ELT_AS_BOOL;
    const bool has_sign = c->op == ELT_OP_NEGATIVE || c->op == ELT_OP_SUBTRACT ||
                          c->op == ELT_OP_SQUARE || c->op == ELT_OP_SIGN;
    return elt_has_integer_loop(c->op) &&
           (c->op != ELT_OP_WHERE || c->types[0].dtype == ELT_BOOL) &&
           (compares ? elt_casts_safely(common, ELT_I64)
                     : common == ELT_I64 || (common == ELT_BOOL && !has_sign));
}

static value integer_call(elt_builder *b, const call *c) {
    elt_node node = {NODE_INTEGERS, elt_signature_of(c->op, c->common.dtype).out[0], .op = c->op};
    for (int i = 0; i < input_count(c->op); i++)
        node.arguments[i] =
            is_condition(c->op, i) ? c->in[i].node : elt_converted(b, c->in[i].node, ELT_I64);
    return result_of(b, c, elt_add_node(b, node), 0);
}

static elt_status check_call(const elt_builder *b, const call *c, elt_dtype work) {
    const elt_op_def *def = elt_op_entry(c->op);
    const elt_status status = elt_check_types(c->op, c->types, work);
    if (status != ELT_OK && def->traits & ELT_TRAIT_BOOL_ONLY)
        return elt_fail(status, "%s; comparisons need parentheses, as in (a < b) & (b < c)",
                        elt_last_error());
    for (int i = 0; i < ELT_MAX_PARAMS && status == ELT_OK; i++) {
        const value param = c->in[ELT_MAX_INPUTS + i];
        if (param.node && (param.type.kind == ELT_VARIABLE_ARRAY || is_complex(param.type.dtype)))
            return elt_fail(ELT_ERROR_UNSUPPORTED, "%s: %s must be one real number", def->name,
                            def->param_names[i]);
    }
    return status ? status : elt_find_band(&elt_cpu, c->op, work, b->tier, 1, &(elt_band){0});
}

/* A second output goes to `second`. */
static value apply(elt_builder *b, elt_op op, const value *in, value *second) {
    const value number = b->status ? (value){0} : worked_out(b, op, in);
    if (number.node || b->status != ELT_OK)
        return number;
    const call c = call_of(b, op, in);
    if (is_integer_call(&c))
        return integer_call(b, &c);
    const elt_dtype work = working_dtype(b, &c);
    if ((b->status = check_call(b, &c, work)) != ELT_OK)
        return (value){0};

    const elt_signature s = elt_signature_of(op, work);
    elt_node node = {NODE_CALL, s.out[0], op, .kernel_dtype = work};
    for (int i = 0; i < ELT_MAX_ARGUMENTS; i++)
        if (in[i].node)
            node.arguments[i] = i < ELT_MAX_INPUTS ? input_node(b, &c, i, work)
                                                   : elt_converted(b, in[i].node, ELT_F64);
    const int index = elt_add_node(b, node);
    if (s.outputs == 2)
        *second = result_of(
            b, &c, elt_add_node(b, (elt_node){NODE_SECOND, s.out[1], .arguments = {index}}), 1);
    return result_of(b, &c, index, 0);
}

static value cast(elt_builder *b, value x, elt_dtype to) {
    const bool is_real_number = is_number(x) && x.type.dtype != ELT_C128;
    const int node = is_real_number ? elt_converted(b, x.node, ELT_F64) : x.node;
    const elt_type from = {elt_node_at(b, node)->dtype, ELT_VARIABLE_ARRAY};
    elt_call_plan plan;
    if (b->status ||
        (b->status = elt_plan_call(b->rules, ELT_OP_CAST, &from, &to, &plan)) != ELT_OK)
        return (value){0};
    return as_array(b, elt_converted(b, node, to),
                    (elt_type){to, is_number(x) ? ELT_VARIABLE_SCALAR : x.type.kind});
}

static value operate(elt_builder *b, elt_op op, value x, value y) {
    return apply(b, op, (value[ELT_MAX_ARGUMENTS]){x, y}, &(value){0});
}

/* NaN unless it is a real number that stands in the text. */
static double known_exponent(const elt_builder *b, value y) {
    const elt_node *node = elt_node_at(b, y.node);
    double exponent = NAN;
    elt_c128 given;
    if (is_number(y) && node->kind == NODE_CONSTANT &&
        (node->dtype == ELT_F64 || node->dtype == ELT_I64))
        elt_cast(1, node->dtype, elt_copy_constant(b->graph, node, &given), ELT_F64, &exponent);
    return exponent;
}

static value power(elt_builder *b, value x, value y) {
    const value none = {0}, in[ELT_MAX_ARGUMENTS] = {x, y};
    const double exponent = known_exponent(b, y);
    const bool is_small = exponent == 2 || exponent == 3 || exponent == 4;
    if ((is_number(x) && x.type.dtype != ELT_C128) ||
        !(is_small || exponent == 0.5 || exponent == -1))
        return operate(b, ELT_OP_POW, x, y);
    const call c = call_of(b, ELT_OP_POW, in);
    if (is_float(c.common.dtype))
        x = (value){input_node(b, &c, 0, working_dtype(b, &c)), c.common};
    if (!is_small)
        return operate(b, exponent == -1 ? ELT_OP_RECIPROCAL : ELT_OP_SQRT, x, none);
    const value square = operate(b, ELT_OP_SQUARE, x, none);
    return exponent == 2   ? square
           : exponent == 3 ? operate(b, ELT_OP_MULTIPLY, square, x)
                           : operate(b, ELT_OP_SQUARE, square, none);
}

/* ---- The whole ---- */

/* Each result is written by a step of its own. */
static void add_result(elt_builder *b, value v, bool keeps_precision) {
    elt_graph *graph = b->graph;
    const bool becomes_float = is_number(v) && v.type.dtype == ELT_I64 &&
                               (b->rules.library == ELT_AS_IN_C || keeps_precision);
    const int index = keeps_precision && !is_number(v)
                          ? v.node
                          : elt_converted(b, v.node, becomes_float ? ELT_F64 : v.type.dtype);
    graph->result_types[graph->result_count] = v.type;
    const elt_node *node = elt_node_at(b, index);
    bool needs_copy = node->is_uniform || node->kind == NODE_INPUT;
    for (int i = 0; i < graph->result_count; i++)
        needs_copy |= graph->results[i] == index;
    const elt_node copy = {node->is_uniform ? NODE_SPREAD : NODE_CAST, node->dtype,
                           .arguments = {index}, .copy = 1 + graph->result_count};
    graph->results[graph->result_count++] = needs_copy ? elt_add_node(b, copy) : index;
}

static void add_term(elt_builder *b, const elt_syntax *syntax, int index,
                     const elt_variable *variables, int count, value *values) {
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
    else if (term->kind == TERM_CALL && term->op == ELT_OP_CAST)
        values[index] = cast(b, in[0], term->dtype);
    else if (term->kind == TERM_CALL) /* its TERM_SECOND comes next */
        values[index] = apply(b, term->op, in, &values[index + 1]);
    if (term->kind == TERM_VARIABLE && term->dtype)
        values[index].type.dtype = term->dtype;
    if (b->status != ELT_OK)
        elt_fail_at(b->status, syntax->text, term->at);
}

elt_status elt_build_graph(const elt_syntax *syntax, const elt_variable *variables, int count,
                           elt_promotion rules, elt_tier tier, elt_graph *graph) {
    const size_t room =
        syntax->term_end * MOST_NODES_OF_TERM + syntax->result_count * MOST_NODES_OF_RESULT;
    *graph =
        (elt_graph){malloc(room * sizeof *graph->nodes), .end = 1,
                    .number_rules = {rules.library != ELT_AS_IN_C, tier == ELT_TIER_REPRODUCIBLE}};
    value *values = calloc(syntax->term_end + 1, sizeof *values);
    elt_builder b = {graph, rules, tier, ELT_OK};
    if (graph->nodes && values)
        graph->nodes[0] = (elt_node){NODE_CONSTANT, .is_uniform = true};
    else
        b.status = ELT_ERROR_MEMORY;
    for (int i = 1; i < syntax->term_end && b.status == ELT_OK; i++)
        add_term(&b, syntax, i, variables, count, values);
    for (int i = 0; i < syntax->result_count && b.status == ELT_OK; i++)
        add_result(&b, values[syntax->results[i]], syntax->keeps_precision);
    free(values);
    return b.status == ELT_ERROR_MEMORY ? elt_fail(b.status, "out of memory") : b.status;
}
