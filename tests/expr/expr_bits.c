/* Random expressions, in random blocks, threads and layouts, against single calls on whole arrays.
 * Given a number and a seed, it runs so many of them as compiled loops, each in a random way. */
#include <dlpack/dlpack.h>
#include <math.h>
#include <stdlib.h>

#include "elemtune/expr.h"
#include "runtime/arrays/cast.h"
#include "support/memory.h"
#include "support/random.h"
#include "tests/expr/with_loops.h"
#include "tests/runtime/support.h"

enum { TRIALS = 1500, VARIABLES = 4, MOST_VALUES = 200, MOST_OUTPUTS = 3, LONGEST_TEXT = 500 };

static int compiled_trials;
static random_source source = {17};
static size_t below(size_t limit) { return random_below(&source, limit); }
#define ONE_OF(...) ((const int[]){__VA_ARGS__})[below(sizeof((int[]){__VA_ARGS__}) / sizeof(int))]

static size_t bytes_of(elt_dtype dtype) { return elt_dtype_info(dtype)->bytes; }
static bool is_complex(elt_dtype dtype) { return dtype == ELT_C64 || dtype == ELT_C128; }
static elt_dtype widened(elt_dtype d) { return d == ELT_BF16 || d == ELT_F16 ? ELT_F32 : d; }

static elt_dtype promoted(elt_dtype a, elt_dtype b) {
    const bool is_double = a == ELT_F64 || a == ELT_C128 || b == ELT_F64 || b == ELT_C128;
    if (is_complex(a) || is_complex(b))
        return is_double ? ELT_C128 : ELT_C64;
    return a == b ? a : is_double ? ELT_F64 : ELT_F32;
}

/* ---- Values, computed by single calls ---- */

typedef struct {
    char *text;
    elt_dtype dtype; /* the data has it widened */
    void *data;
} value;

static struct {
    int64_t rows, columns;
    size_t n;
    elt_tier tier;
    value values[MOST_VALUES];
    int count;
} trial;

static value *new_value(char *text, elt_dtype dtype) {
    value *v = &trial.values[trial.count++];
    v->text = text;
    v->dtype = dtype;
    v->data = allocate(trial.n, bytes_of(widened(dtype)));
    return v;
}

static value *apply(char *text, elt_op op, elt_dtype dtype, const value *a, const value *b,
                    const value *c, const void *params) {
    value *result = new_value(text, dtype);
    elt_call call =
        make_call(op, trial.n, widened(a->dtype), a->data, widened(dtype), result->data);
    call.in[1] = b ? (elt_input){b->data, widened(b->dtype), 1} : call.in[0];
    call.third_in = c ? (elt_input){c->data, widened(c->dtype), 1} : call.in[0];
    call.params = params;
    call.tier = trial.tier;
    assert_ok(elt_apply(&call));
    return result;
}

/* The later values are likelier, which makes deep expressions. */
static value *pick(bool wants_bool, bool takes_complex) {
    for (int tries = 0;; tries++) {
        const size_t span = tries < 8 && trial.count > 6 && below(3) ? 3 : trial.count;
        value *v = &trial.values[trial.count - 1 - below(span)];
        if (v->text && (v->dtype == ELT_BOOL) == wants_bool && strlen(v->text) < LONGEST_TEXT &&
            (takes_complex || !is_complex(v->dtype)))
            return v;
    }
}

/* Another value, or a number in the dtype of the one that it meets. */
static value *partner_of(const value *v, bool takes_complex, char **text) {
    if (below(3)) {
        value *other = pick(false, takes_complex);
        *text = format_text("%s", other->text);
        return other;
    }
    const double number = ONE_OF(1, 3, -7, 10, 25) / 10.0;
    *text = format_text("(%.1f)", number);
    value *filled = new_value(NULL, v->dtype);
    const float single = (float)number;
    const bool is_double = v->dtype == ELT_F64 || v->dtype == ELT_C128;
    for (size_t i = 0; i < trial.n; i++)
        memcpy((char *)filled->data + i * bytes_of(widened(v->dtype)),
               is_double ? (const void *)&number : &single, is_double ? 8 : 4);
    return filled;
}

/* What a comparison with a number sees of a 16-bit value, and of that number. */
static value *rounded(const value *v) {
    value *result = new_value(NULL, v->dtype);
    void *narrow = allocate(trial.n, bytes_of(v->dtype));
    elt_cast(trial.n, widened(v->dtype), v->data, v->dtype, narrow);
    elt_cast(trial.n, v->dtype, narrow, widened(v->dtype), result->data);
    free(narrow);
    return result;
}

static void add_binary(void) {
    static const struct {
        const char *format;
        elt_op op;
        bool takes_complex, compares;
    } all[] = {{"(%s + %s)", ELT_OP_ADD, true, false},
               {"(%s - %s)", ELT_OP_SUBTRACT, true, false},
               {"(%s * %s)", ELT_OP_MULTIPLY, true, false},
               {"(%s / %s)", ELT_OP_DIVIDE, true, false},
               {"maximum(%s, %s)", ELT_OP_MAXIMUM, false, false},
               {"minimum(%s, %s)", ELT_OP_MINIMUM, false, false},
               {"arctan2(%s, %s)", ELT_OP_ATAN2, false, false},
               {"pow(%s, %s)", ELT_OP_POW, false, false},
               {"(%s < %s)", ELT_OP_LESS, false, true},
               {"(%s <= %s)", ELT_OP_LESS_EQUAL, false, true},
               {"(%s > %s)", ELT_OP_GREATER, false, true},
               {"(%s >= %s)", ELT_OP_GREATER_EQUAL, false, true},
               {"(%s == %s)", ELT_OP_EQUAL, true, true},
               {"(%s != %s)", ELT_OP_NOT_EQUAL, true, true}};
    const size_t k = below(below(2) ? 4 : COUNT_OF(all));
    char *text;
    value *a = pick(false, all[k].takes_complex), *b = partner_of(a, all[k].takes_complex, &text);
    const elt_dtype dtype = all[k].compares ? ELT_BOOL : promoted(a->dtype, b->dtype);
    const char *name = a->text;
    if (all[k].compares && !b->text) {
        a = rounded(a);
        b = rounded(b);
    }
    if (below(2))
        apply(format_text(all[k].format, name, text), all[k].op, dtype, a, b, NULL, NULL);
    else
        apply(format_text(all[k].format, text, name), all[k].op, dtype, b, a, NULL, NULL);
    free(text);
}

static void add_unary(void) {
    static const struct {
        const char *format;
        elt_op op;
    } all[] = {
        {"(-%s)", ELT_OP_NEGATIVE}, {"abs(%s)", ELT_OP_ABS},         {"(%s**2)", ELT_OP_SQUARE},
        {"(%s**0.5)", ELT_OP_SQRT}, {"(%s**-1)", ELT_OP_RECIPROCAL}, {"tanh(%s)", ELT_OP_TANH},
        {"exp(%s)", ELT_OP_EXP},    {"real(%s)", ELT_OP_REAL},       {"isnan(%s)", ELT_OP_ISNAN}};
    const size_t k = below(COUNT_OF(all));
    const value *x = pick(false, true);
    elt_dtype dtype;
    assert_ok(elt_result_dtype(all[k].op, x->dtype, &dtype));
    apply(format_text(all[k].format, x->text), all[k].op, dtype, x, NULL, NULL, NULL);
}

static void add_condition(void) {
    const value *a = pick(true, false), *b = pick(true, false);
    const elt_op op = ONE_OF(ELT_OP_LOGICAL_AND, ELT_OP_LOGICAL_OR, ELT_OP_LOGICAL_NOT);
    apply(op == ELT_OP_LOGICAL_NOT
              ? format_text("(~%s)", a->text)
              : format_text("(%s %c %s)", a->text, op == ELT_OP_LOGICAL_OR ? '|' : '&', b->text),
          op, ELT_BOOL, a, b, NULL, NULL);
}

static void add_where(void) {
    char *text;
    const value *condition = pick(true, false), *a = pick(false, true),
                *b = partner_of(a, true, &text);
    const bool swaps = below(2);
    apply(format_text("where(%s, %s, %s)", condition->text, swaps ? text : a->text,
                      swaps ? a->text : text),
          ELT_OP_WHERE, promoted(a->dtype, b->dtype), condition, swaps ? b : a, swaps ? a : b,
          NULL);
    free(text);
}

static void add_special(void) {
    const value *x = pick(false, false);
    const elt_leaky_relu_params params = {sizeof params, 0.3};
    if (below(3) == 0) {
        apply(format_text("leaky_relu(%s, slope=0.3)", x->text), ELT_OP_LEAKY_RELU, x->dtype, x,
              NULL, NULL, &params);
    } else if (below(2)) {
        apply(format_text("sin(%s)", x->text), ELT_OP_SIN, x->dtype, x, NULL, NULL, NULL);
        apply(format_text("cos(%s)", x->text), ELT_OP_COS, x->dtype, x, NULL, NULL, NULL);
    } else {
        const value *square = apply(NULL, ELT_OP_SQUARE, x->dtype, x, NULL, NULL, NULL);
        apply(format_text("(%s**3)", x->text), ELT_OP_MULTIPLY, x->dtype, square, x, NULL, NULL);
        apply(format_text("(%s**4)", x->text), ELT_OP_SQUARE, x->dtype, square, NULL, NULL, NULL);
    }
}

/* ---- Tensors ---- */

typedef struct {
    char *memory;
    elt_dtype dtype;
    int64_t shape[2], strides[2];
    DLManagedTensor managed;
} tensor;

static char *element(const tensor *t, size_t i) {
    const int64_t offset =
        (int64_t)i / trial.columns * t->strides[0] + (int64_t)i % trial.columns * t->strides[1];
    return (char *)t->managed.dl_tensor.data + offset * (int64_t)bytes_of(t->dtype);
}

static void make_tensor(tensor *t, elt_dtype dtype, bool may_repeat, bool is_scalar) {
    const int64_t rows = trial.rows, columns = trial.columns, bytes = (int64_t)bytes_of(dtype);
    const int64_t layouts[][2] = {{1, rows}, {2 * columns, 2}, {-columns, -1}, {columns + 3, 1},
                                  {0, 1},    {1, 0},           {0, 0}};
    const int64_t *strides = is_scalar  ? layouts[6]
                             : below(3) ? (int64_t[]){columns, 1}
                                        : layouts[below(may_repeat ? 7 : 4)];
    *t = (tensor){allocate(2 * rows * (columns + 3) + 4, bytes),
                  dtype,
                  {rows, columns},
                  {strides[0], strides[1]},
                  .managed.deleter = NULL};
    const int64_t start =
        (strides[1] < 0 ? (int64_t)trial.n : (int64_t)below(3)) * bytes + (below(16) == 0);
    const uint8_t code = dtype == ELT_BF16   ? kDLBfloat
                         : dtype == ELT_BOOL ? 6
                         : is_complex(dtype) ? kDLComplex
                                             : kDLFloat;
    t->managed.dl_tensor = (DLTensor){t->memory + start,
                                      {kDLCPU, 0},
                                      is_scalar ? 0 : 2,
                                      {code, (uint8_t)(8 * bytes), 1},
                                      t->shape,
                                      t->strides,
                                      0};
}

static void add_variable(tensor *t, elt_variable *variable) {
    const elt_dtype dtype = variable->dtype;
    make_tensor(t, dtype, true, variable->kind == ELT_VARIABLE_SCALAR);
    for (size_t i = 0; i < trial.n; i++) {
        static const double awkward[] = {0, -0.0, INFINITY, NAN, 1, 1e-40};
        const elt_c128 z = {below(12) ? random_between(&source, -3, 3)
                                      : awkward[below(COUNT_OF(awkward))],
                            random_between(&source, -3, 3)};
        elt_c128 stored = {0, 0};
        if (dtype == ELT_BOOL)
            *(uint8_t *)&stored = (uint8_t)ONE_OF(0, 0, 1, 2);
        else
            elt_cast(1, is_complex(dtype) ? ELT_C128 : ELT_F64, &z, dtype, &stored);
        memcpy(element(t, i), &stored, bytes_of(dtype));
    }
    value *v = new_value(format_text("%s", variable->name), dtype);
    for (size_t i = 0; i < trial.n; i++) {
        elt_c128 stored;
        memcpy(&stored, element(t, i), bytes_of(dtype));
        elt_cast(1, dtype, &stored, widened(dtype), (char *)v->data + i * bytes_of(widened(dtype)));
    }
}

static bool same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void check(const tensor *out, const value *v, const char *text) {
    for (size_t i = 0; i < trial.n; i++) {
        elt_c128 narrowed, stored, wanted, got;
        elt_cast(1, widened(v->dtype), (char *)v->data + i * bytes_of(widened(v->dtype)), v->dtype,
                 &narrowed);
        elt_cast(1, v->dtype, &narrowed, ELT_C128, &wanted);
        memcpy(&stored, element(out, i), bytes_of(out->dtype));
        elt_cast(1, out->dtype, &stored, ELT_C128, &got);
        if (!same(wanted.re, got.re) || !same(wanted.im, got.im))
            fail_msg("%s, element %zu of %zu: %a%+ai, not %a%+ai", text, i, trial.n, got.re, got.im,
                     wanted.re, wanted.im);
    }
}

/* ---- One trial ---- */

static void use_blocks_of(int bytes) {
    char *table = table_with(""),
         *text = format_text("{\"expressions\": {\"block_bytes\": %d, \"threads_from\": 1}, %s",
                             bytes, table + 1);
    assert_ok(load_text(text));
    free(text);
}

static bool may_take(const tensor *in, const tensor *const *taken, elt_dtype dtype) {
    return in->dtype == dtype && in->strides[0] && in->strides[1] && in != taken[0] &&
           in != taken[1];
}

static void give_loops(elt_expr *expr) {
    formula_loops loops = loops_plan(expr);
    if (loops.way_count > 1)
        expr->compiled = compiled_in_way(&loops, 1 + below(loops.way_count - 1));
    loops_release(&loops);
}

static void run_and_check(const elt_variable *variables, const tensor *in) {
    const value *results[MOST_OUTPUTS] = {&trial.values[trial.count - 1]};
    const size_t count = compiled_trials ? MOST_OUTPUTS : 1 + below(2) * below(MOST_OUTPUTS);
    for (size_t k = 1; k < MOST_OUTPUTS; k++)
        results[k] = pick(below(5) == 0, true);
    char *text = format_text(count == 1   ? "%s"
                             : count == 2 ? "%s, %s"
                                          : "(%s, %s, %s)",
                             results[0]->text, results[1]->text, results[2]->text);
    elt_expr *expr;
    assert_ok(elt_expr_compile(text, variables, VARIABLES, trial.tier, &expr));
    if (compiled_trials)
        give_loops(expr);

    tensor fresh[MOST_OUTPUTS];
    const tensor *out[MOST_OUTPUTS] = {NULL};
    const DLManagedTensor *inputs[VARIABLES], *outputs[MOST_OUTPUTS];
    for (size_t k = 0; k < VARIABLES; k++)
        inputs[k] = &in[k].managed;
    for (size_t k = 0; k < count; k++) {
        elt_dtype dtype;
        assert_ok(elt_expr_result_dtype(expr, k, &dtype));
        assert_int_equal(dtype, results[k]->dtype);
        make_tensor(&fresh[k], below(8) ? dtype : ELT_C128, false, false);
        const tensor *input = &in[below(VARIABLES)];
        out[k] = may_take(input, out, dtype) ? input : &fresh[k];
        outputs[k] = &out[k]->managed;
    }
    assert_ok(elt_expr_run_tensors(expr, inputs, VARIABLES, outputs, count, 0, ONE_OF(1, 2)));
    for (size_t k = 0; k < count; k++) {
        check(out[k], results[k], text);
        free(fresh[k].memory);
    }
    elt_expr_free(expr);
    free(text);
}

static void run_trial(void) {
    trial.rows = ONE_OF(1, 1, 2, 9);
    trial.columns = !compiled_trials && below(40) ? ONE_OF(1, 3, 37, 64, 300) : 4500 / trial.rows;
    trial.n = (size_t)(trial.rows * trial.columns);
    trial.tier = ONE_OF(ELT_TIER_ACCURATE, ELT_TIER_FAST,
                        elt_get_settings()->widest_isa ? ELT_TIER_REPRODUCIBLE : ELT_TIER_FAST);
    use_blocks_of(ONE_OF(64, 200, 1024, 4096, 65536));

    const elt_dtype usual = ONE_OF(ELT_F32, ELT_F32, ELT_F64, ELT_F64, ELT_BF16, ELT_F16);
    elt_variable variables[VARIABLES] = {{"m", .dtype = ELT_BOOL},
                                         {"x", .dtype = usual},
                                         {"y", .dtype = usual},
                                         {"z", .dtype = usual}};
    variables[3].dtype =
        below(2) ? usual : ONE_OF(ELT_BF16, ELT_F16, ELT_F32, ELT_F64, ELT_C64, ELT_C128);
    variables[below(VARIABLES)].kind = below(3) ? ELT_VARIABLE_ARRAY : ELT_VARIABLE_SCALAR;
    tensor in[VARIABLES];
    for (size_t k = 0; k < VARIABLES; k++)
        add_variable(&in[k], &variables[k]);
    static void (*const adders[])(void) = {add_binary, add_binary,    add_binary,
                                           add_binary, add_unary,     add_unary,
                                           add_where,  add_condition, add_special};
    for (size_t steps = below(25); steps > 0; steps--)
        adders[below(COUNT_OF(adders))]();

    run_and_check(variables, in);
    for (size_t k = 0; k < VARIABLES; k++)
        free(in[k].memory);
    for (; trial.count > 0; trial.count--) {
        free(trial.values[trial.count - 1].text);
        free(trial.values[trial.count - 1].data);
    }
}

static void the_bits_are_those_of_single_calls(void **state) {
    (void)state;
    assert_ok(elt_init());
    for (int i = 0; i < (compiled_trials ? compiled_trials : TRIALS); i++)
        run_trial();
}

int main(int argc, char **argv) {
    if (argc > 2) {
        compiled_trials = (int)strtol(argv[1], NULL, 10);
        source.state = strtoull(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_bits_are_those_of_single_calls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
