/* The one description of the built-in ops. Ids, typed calls, checks, tuning and the bindings all
 * follow from it. */
#ifndef ELEMTUNE_OPS_H
#define ELEMTUNE_OPS_H

#include <float.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */

/* A row's position is its id, so new rows go at the end. Later releases add rows, with forms,
 * traits and bounds of their own, but no columns.
 *
 *   form     the operands, and the typed call's signature (below)
 *   traits   ELT_TRAIT_* of elemtune/plugin.h, or ALL(...) of several
 *   bounds   ELT_BOUNDS_* (below)
 *   range    where benchmark inputs lie
 *
 * The rows X are elementwise ops, and the rows R are reductions, which work on whole rows.
 */
#define ELT_OPS(X) ELT_ALL_OPS(X, ELT_SKIP_ROW)
#define ELT_REDUCTIONS(R) ELT_ALL_OPS(ELT_SKIP_ROW, R)
#define ELT_SKIP_ROW(...)

#define ELT_ALL_OPS(X, R) \
/*    id                 name               form     traits              bounds    range */ \
    X(ABS,               abs,               PART,    KEEPS_INTEGERS,     POLAR,    -10,  10) \
    X(ACOS,              acos,              MAP,     NONE,               TIGHT,    -1,   1) \
    X(ANGLE,             angle,             PART,    NONE,               POLAR,    -10,  10) \
    X(ASIN,              asin,              MAP,     NONE,               TIGHT,    -1,   1) \
    X(ATAN,              atan,              MAP,     NONE,               TIGHT,    -10,  10) \
    X(CONJ,              conj,              MAP,     KEEPS_INTEGERS,     EXACT,    -10,  10) \
    X(COS,               cos,               MAP,     NONE,               TIGHT,    -10,  10) \
    X(COS_BACKWARD,      cos_backward,      BINARY,  ERROR_BY_MAGNITUDE, GRADIENT, -10,  10) \
    X(COSH,              cosh,              MAP,     NONE,               TIGHT,    -10,  10) \
    X(ERFC,              erfc,              MAP,     REAL_ONLY,          TIGHT,    -4,   4) \
    X(EXP2,              exp2,              MAP,     ERROR_BY_MAGNITUDE, TIGHT,    -10,  10) \
    X(EXPM1,             expm1,             MAP,     ERROR_BY_MAGNITUDE, TIGHT,    -10,  10) \
    X(FILL,              fill,              FILL,    KEEPS_INTEGERS,     EXACT,    -10,  10) \
    X(IMAG,              imag,              PART,    KEEPS_INTEGERS,     EXACT,    -10,  10) \
    X(IMAG_BACKWARD,     imag_backward,     LIFT,    NONE,               EXACT,    -10,  10) \
    X(NAN_TO_NUM,        nan_to_num,        REPLACE, KEEPS_INTEGERS,     EXACT,    -10,  10) \
    X(REAL,              real,              PART,    KEEPS_INTEGERS,     EXACT,    -10,  10) \
    X(REAL_BACKWARD,     real_backward,     LIFT,    NONE,               EXACT,    -10,  10) \
    X(RSQRT,             rsqrt,             MAP,     NONE,               TIGHT,    0.01, 100) \
    X(SIN,               sin,               MAP,     NONE,               TIGHT,    -10,  10) \
    X(SINC,              sinc,              MAP,     ERROR_BY_MAGNITUDE, QUOTIENT, -10,  10) \
    X(SINH,              sinh,              MAP,     NONE,               TIGHT,    -10,  10) \
    X(TAN,               tan,               MAP,     NONE,               TIGHT,    -10,  10) \
    X(TANH,              tanh,              MAP,     NONE,               TIGHT,    -5,   5) \
    X(TANH_BACKWARD,     tanh_backward,     BINARY,  ERROR_BY_MAGNITUDE, GRADIENT, -1,   1) \
    X(EXP,               exp,               MAP,     NONE,               TIGHT,    -10,  10) \
    X(LOG,               log,               MAP,     NONE,               TIGHT,    0.01, 100) \
    X(POW,               pow,               BINARY,  ALL(REAL_ONLY, REFUSES_INTEGERS), FAITHFUL, 0.1,  10) \
    X(SINCOS,            sincos,            PAIR,    REAL_ONLY,          TIGHT,    -10,  10) \
    X(LEAKY_RELU,        leaky_relu,        SLOPED,  REAL_ONLY,          FAITHFUL, -10,  10) \
    X(LOG2,              log2,              MAP,     NONE,               TIGHT,    0.01, 100) \
    X(LOG10,             log10,             MAP,     NONE,               TIGHT,    0.01, 100) \
    X(LOG1P,             log1p,             MAP,     ERROR_BY_MAGNITUDE, TIGHT,    -0.9, 10) \
    X(SQRT,              sqrt,              MAP,     NONE,               ROUNDED,  0.01, 100) \
    X(ASINH,             asinh,             MAP,     NONE,               TIGHT,    -10,  10) \
    X(ACOSH,             acosh,             MAP,     NONE,               TIGHT,    1,    100) \
    X(ATANH,             atanh,             MAP,     NONE,               TIGHT,    -1,   1) \
    X(NEGATIVE,          negative,          MAP,     REFUSES_INTEGERS,   EXACT,    -10,  10) \
    X(SQUARE,            square,            MAP,     ALL(REFUSES_INTEGERS, ERROR_BY_MAGNITUDE), ROUNDED,  -10,  10) \
    X(RECIPROCAL,        reciprocal,        MAP,     ALL(REFUSES_INTEGERS, ERROR_BY_MAGNITUDE), ROUNDED,  0.1,  10) \
    X(CBRT,              cbrt,              MAP,     REAL_ONLY,          TIGHT,    -100, 100) \
    X(ERF,               erf,               MAP,     REAL_ONLY,          TIGHT,    -4,   4) \
    X(FLOOR,             floor,             MAP,     ALL(REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    X(CEIL,              ceil,              MAP,     ALL(REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    X(TRUNC,             trunc,             MAP,     ALL(REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    X(RINT,              rint,              MAP,     REAL_ONLY,          EXACT,    -10,  10) \
    X(SIGN,              sign,              MAP,     ALL(REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    X(SIGMOID,           sigmoid,           MAP,     REAL_ONLY,          QUOTIENT, -10,  10) \
    X(SOFTPLUS,          softplus,          MAP,     REAL_ONLY,          QUOTIENT, -10,  10) \
    X(SILU,              silu,              MAP,     REAL_ONLY,          QUOTIENT, -10,  10) \
    X(GELU,              gelu,              MAP,     REAL_ONLY,          GAUSSIAN, -5,   5) \
    X(GELU_TANH,         gelu_tanh,         MAP,     REAL_ONLY,          GAUSSIAN, -5,   5) \
    X(RELU,              relu,              MAP,     REAL_ONLY,          EXACT,    -10,  10) \
    X(ELU,               elu,               ELU,     REAL_ONLY,          COMPOUND, -10,  10) \
    X(SIGMOID_BACKWARD,  sigmoid_backward,  BINARY,  REAL_ONLY,          SLOPE,    -1,   1) \
    X(SOFTPLUS_BACKWARD, softplus_backward, BINARY,  REAL_ONLY,          SLOPE,    -10,  10) \
    X(SILU_BACKWARD,     silu_backward,     BINARY,  REAL_ONLY,          SLOPE,    -10,  10) \
    X(GELU_BACKWARD,     gelu_backward,     BINARY,  REAL_ONLY,          SLOPE,    -5,   5) \
    X(GELU_TANH_BACKWARD, gelu_tanh_backward, BINARY,  REAL_ONLY,          SLOPE,    -5,   5) \
    X(RELU_BACKWARD,     relu_backward,     BINARY,  REAL_ONLY,          EXACT,    -10,  10) \
    X(LEAKY_RELU_BACKWARD, leaky_relu_backward, SLOPED2, REAL_ONLY,          SLOPE,    -10,  10) \
    X(ELU_BACKWARD,      elu_backward,      ELU2,    REAL_ONLY,          SLOPE,    -10,  10) \
    X(ADD,               add,               BINARY,  REFUSES_INTEGERS,   EXACT,    -10,  10) \
    X(SUBTRACT,          subtract,          BINARY,  REFUSES_INTEGERS,   EXACT,    -10,  10) \
    X(MULTIPLY,          multiply,          BINARY,  ALL(REFUSES_INTEGERS, ERROR_BY_MAGNITUDE), ROUNDED,  -10,  10) \
    X(DIVIDE,            divide,            BINARY,  ERROR_BY_MAGNITUDE, ROUNDED,  0.1,  10) \
    X(ATAN2,             atan2,             BINARY,  REAL_ONLY,          FAITHFUL, -10,  10) \
    X(HYPOT,             hypot,             BINARY,  REAL_ONLY,          FAITHFUL, -10,  10) \
    X(MAXIMUM,           maximum,           BINARY,  ALL(REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    X(MINIMUM,           minimum,           BINARY,  ALL(REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    X(LOGADDEXP,         logaddexp,         BINARY,  REAL_ONLY,          COMPOUND, -10,  10) \
    X(CLIP,              clip,              TERNARY, ALL(REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    X(LESS,              less,              COMPARE, ALL(REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    X(LESS_EQUAL,        less_equal,        COMPARE, ALL(REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    X(GREATER,           greater,           COMPARE, ALL(REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    X(GREATER_EQUAL,     greater_equal,     COMPARE, ALL(REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    X(EQUAL,             equal,             COMPARE, REFUSES_INTEGERS,   EXACT,    -10,  10) \
    X(NOT_EQUAL,         not_equal,         COMPARE, REFUSES_INTEGERS,   EXACT,    -10,  10) \
    X(ISNAN,             isnan,             TEST,    NONE,               EXACT,    -10,  10) \
    X(ISFINITE,          isfinite,          TEST,    NONE,               EXACT,    -10,  10) \
    X(LOGICAL_AND,       logical_and,       BINARY,  ALL(BOOL_ONLY, KEEPS_INTEGERS), EXACT,    0,    1) \
    X(LOGICAL_OR,        logical_or,        BINARY,  ALL(BOOL_ONLY, KEEPS_INTEGERS), EXACT,    0,    1) \
    X(LOGICAL_NOT,       logical_not,       MAP,     ALL(BOOL_ONLY, KEEPS_INTEGERS), EXACT,    0,    1) \
    X(WHERE,             where,             SELECT,  REFUSES_INTEGERS,   EXACT,    -10,  10) \
    X(CIS,               cis,               LIFT,    REAL_ONLY,          FAITHFUL, -10,  10) \
    X(CAST,              cast,              MAP,     CHANGES_DTYPE,      EXACT,    -10,  10) \
    X(EXP10,             exp10,             MAP,     REAL_ONLY,          TIGHT,    -10,  10) \
    R(SUM,               sum,               TOTAL,   ALL(ON_ROWS, ONE_RESULT, REFUSES_INTEGERS), SUM,      -10,  10) \
    R(MEAN,              mean,              TOTAL,   ALL(ON_ROWS, ONE_RESULT), SUM,      -10,  10) \
    R(DOT,               dot,               TOTAL2,  ALL(ON_ROWS, ONE_RESULT, REFUSES_INTEGERS), SUM,      -10,  10) \
    R(MAX,               max,               TOTAL,   ALL(ON_ROWS, ONE_RESULT, NEEDS_ELEMENTS, REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    R(MIN,               min,               TOTAL,   ALL(ON_ROWS, ONE_RESULT, NEEDS_ELEMENTS, REAL_ONLY, REFUSES_INTEGERS), EXACT,    -10,  10) \
    R(LOGSUMEXP,         logsumexp,         TOTAL,   ALL(ON_ROWS, ONE_RESULT, REAL_ONLY), ROW,      -10,  10) \
    R(SOFTMAX,           softmax,           ROWS,    ALL(ON_ROWS, REAL_ONLY), SHARE,    -10,  10) \
    R(LOG_SOFTMAX,       log_softmax,       ROWS,    ALL(ON_ROWS, REAL_ONLY), ROW,      -10,  10) \
    R(RMS_NORM,          rms_norm,          WEIGHED, ALL(ON_ROWS, TAKES_WEIGHTS, REAL_ONLY), ROW,      -10,  10) \
    R(LAYER_NORM,        layer_norm,        AFFINE,  ALL(ON_ROWS, TAKES_WEIGHTS, REAL_ONLY), ROW,      -10,  10)

/* ---- Params ---- */

/* Each replacement is rounded once to the dtype; +-DBL_MAX stands for its largest finite value. */
typedef struct elt_nan_to_num_params {
    size_t size; /* sizeof(elt_nan_to_num_params) */
    double nan, posinf, neginf;
} elt_nan_to_num_params;
#define ELT_NAN_TO_NUM_PARAMS_INIT {sizeof(elt_nan_to_num_params), 0, DBL_MAX, -DBL_MAX}

/* The slope below zero is rounded once to f32, or not at all for f64. */
typedef struct elt_leaky_relu_params {
    size_t size; /* sizeof(elt_leaky_relu_params) */
    double slope;
} elt_leaky_relu_params;
#define ELT_LEAKY_RELU_PARAMS_INIT {sizeof(elt_leaky_relu_params), 0.01}

/* elu(x) is alpha expm1(x) below zero. alpha is rounded as the slope is. */
typedef struct elt_elu_params {
    size_t size; /* sizeof(elt_elu_params) */
    double alpha;
} elt_elu_params;
#define ELT_ELU_PARAMS_INIT {sizeof(elt_elu_params), 1}

/* The norms add eps to a row's mean square, or to its variance. It is rounded as the slope is. */
typedef struct elt_norm_params {
    size_t size; /* sizeof(elt_norm_params) */
    double eps;
} elt_norm_params;
#define ELT_NORM_PARAMS_INIT {sizeof(elt_norm_params), 1e-5}

/* ---- Forms ----
 *
 * In a typed call, T is the element of the dtype in its name, R is T's real part, and C is the
 * complex type that holds T. Null params stand for the defaults. */

#define ELT_FORM_MAP(T, R, C)     (size_t n, const T *x, T *y)
#define ELT_FORM_PART(T, R, C)    (size_t n, const T *x, R *y)
#define ELT_FORM_LIFT(T, R, C)    (size_t n, const T *x, C *y)
#define ELT_FORM_BINARY(T, R, C)  (size_t n, const T *a, const T *b, T *y)
#define ELT_FORM_PAIR(T, R, C)    (size_t n, const T *x, T *first, T *second)
#define ELT_FORM_FILL(T, R, C)    (size_t n, T value, T *y)
#define ELT_FORM_REPLACE(T, R, C) (size_t n, const T *x, T *y, const elt_nan_to_num_params *params)
#define ELT_FORM_SLOPED(T, R, C)  (size_t n, const T *x, T *y, const elt_leaky_relu_params *params)
#define ELT_FORM_SLOPED2(T, R, C) (size_t n, const T *a, const T *b, T *y, const elt_leaky_relu_params *params)
#define ELT_FORM_ELU(T, R, C)     (size_t n, const T *x, T *y, const elt_elu_params *params)
#define ELT_FORM_ELU2(T, R, C)    (size_t n, const T *a, const T *b, T *y, const elt_elu_params *params)
#define ELT_FORM_TERNARY(T, R, C) (size_t n, const T *a, const T *b, const T *c, T *y)
#define ELT_FORM_TEST(T, R, C)    (size_t n, const T *x, uint8_t *y)
#define ELT_FORM_COMPARE(T, R, C) (size_t n, const T *a, const T *b, uint8_t *y)
#define ELT_FORM_SELECT(T, R, C)  (size_t n, const uint8_t *condition, const T *a, const T *b, T *y)

/* Reductions take `rows` dense rows of n elements. A total gives one element for each row, and the
 * others a row. A weight and a bias have n elements, or are NULL. */
#define ELT_FORM_TOTAL(T, R, C)   (size_t rows, size_t n, const T *x, T *y)
#define ELT_FORM_TOTAL2(T, R, C)  (size_t rows, size_t n, const T *a, const T *b, T *y)
#define ELT_FORM_ROWS(T, R, C)    (size_t rows, size_t n, const T *x, T *y)
#define ELT_FORM_WEIGHED(T, R, C) (size_t rows, size_t n, const T *x, const T *weight, T *y, const elt_norm_params *params)
#define ELT_FORM_AFFINE(T, R, C)  (size_t rows, size_t n, const T *x, const T *weight, const T *bias, T *y, const elt_norm_params *params)

/* ---- The rest is for the library's own use, and may change with any release ---- */

/* The same forms, for macros to read. IN and OUT take an operand's index, its name and its
 * elt_dtype_rule. VALUE stands for one element that is passed by value. */
#define ELT_OPERANDS_MAP(IN, OUT, PARAMS, VALUE)     IN(0, x, CALL) OUT(0, y, CALL)
#define ELT_OPERANDS_PART(IN, OUT, PARAMS, VALUE)    IN(0, x, CALL) OUT(0, y, REAL)
#define ELT_OPERANDS_LIFT(IN, OUT, PARAMS, VALUE)    IN(0, x, CALL) OUT(0, y, COMPLEX)
#define ELT_OPERANDS_BINARY(IN, OUT, PARAMS, VALUE)  IN(0, a, CALL) IN(1, b, CALL) OUT(0, y, CALL)
#define ELT_OPERANDS_PAIR(IN, OUT, PARAMS, VALUE)    IN(0, x, CALL) OUT(0, first, CALL) OUT(1, second, CALL)
#define ELT_OPERANDS_FILL(IN, OUT, PARAMS, VALUE)    VALUE() OUT(0, y, CALL)
#define ELT_OPERANDS_REPLACE(IN, OUT, PARAMS, VALUE) IN(0, x, CALL) OUT(0, y, CALL) PARAMS()
#define ELT_OPERANDS_SLOPED(IN, OUT, PARAMS, VALUE)  IN(0, x, CALL) OUT(0, y, CALL) PARAMS()
#define ELT_OPERANDS_SLOPED2(IN, OUT, PARAMS, VALUE) IN(0, a, CALL) IN(1, b, CALL) OUT(0, y, CALL) PARAMS()
#define ELT_OPERANDS_ELU                             ELT_OPERANDS_SLOPED
#define ELT_OPERANDS_ELU2                            ELT_OPERANDS_SLOPED2
#define ELT_OPERANDS_TERNARY(IN, OUT, PARAMS, VALUE) IN(0, a, CALL) IN(1, b, CALL) IN(2, c, CALL) OUT(0, y, CALL)
#define ELT_OPERANDS_TEST(IN, OUT, PARAMS, VALUE)    IN(0, x, CALL) OUT(0, y, BOOL)
#define ELT_OPERANDS_COMPARE(IN, OUT, PARAMS, VALUE) IN(0, a, CALL) IN(1, b, CALL) OUT(0, y, BOOL)
#define ELT_OPERANDS_SELECT(IN, OUT, PARAMS, VALUE)  IN(0, condition, BOOL) IN(1, a, CALL) IN(2, b, CALL) OUT(0, y, CALL)
#define ELT_OPERANDS_TOTAL                           ELT_OPERANDS_MAP
#define ELT_OPERANDS_TOTAL2                          ELT_OPERANDS_BINARY
#define ELT_OPERANDS_ROWS                            ELT_OPERANDS_MAP
#define ELT_OPERANDS_WEIGHED(IN, OUT, PARAMS, VALUE) IN(0, x, CALL) IN(1, weight, CALL) OUT(0, y, CALL) PARAMS()
#define ELT_OPERANDS_AFFINE(IN, OUT, PARAMS, VALUE)  IN(0, x, CALL) IN(1, weight, CALL) IN(2, bias, CALL) OUT(0, y, CALL) PARAMS()

/* The largest errors in ULPs:   16-bit  real  c64   c128 */
#define ELT_BOUNDS_EXACT         0.5,    0.5,  0.5,  0.5
#define ELT_BOUNDS_POLAR         0.5,    0.5,  1,    1
#define ELT_BOUNDS_ROUNDED       0.5,    0.5,  2,    8
#define ELT_BOUNDS_TIGHT         0.5,    1,    2,    8
#define ELT_BOUNDS_FAITHFUL      1,      1,    2,    8
#define ELT_BOUNDS_QUOTIENT      0.5,    2,    2,    8
#define ELT_BOUNDS_GRADIENT      1,      3,    2,    8
#define ELT_BOUNDS_COMPOUND      1,      2,    2,    8
#define ELT_BOUNDS_GAUSSIAN      0.5,    4,    2,    8
#define ELT_BOUNDS_SLOPE         1,      4,    2,    8

/* Each reduction has its own measure of an ULP, and its f64 has the bound of c128. */
#define ELT_BOUNDS_SUM           1,      1,    1,    4
#define ELT_BOUNDS_ROW           1,      4,    4,    4
#define ELT_BOUNDS_SHARE         1,      6,    6,    6

/* What only some ops have:
 *
 *   RANGE(id, input, low, high)                  another benchmark range than the row's, for one input
 *   PARAMS(id, NAME, name, rounding, fields...)  the fields of elt_name_params, and their elt_rounding
 *   REVISION(id, number)                         counts the changes to its meaning or scalar formula
 */
#define ELT_OP_DETAILS(RANGE, PARAMS, REVISION) \
    PARAMS(NAN_TO_NUM, NAN_TO_NUM, nan_to_num, TO_DTYPE, "nan", "posinf", "neginf") \
    RANGE(POW, 1, -4, 4) \
    PARAMS(LEAKY_RELU, LEAKY_RELU, leaky_relu, TO_COMPUTE, "slope") \
    PARAMS(LEAKY_RELU_BACKWARD, LEAKY_RELU, leaky_relu, TO_COMPUTE, "slope") \
    PARAMS(ELU, ELU, elu, TO_COMPUTE, "alpha") \
    PARAMS(ELU_BACKWARD, ELU, elu, TO_COMPUTE, "alpha") \
    RANGE(SIGMOID_BACKWARD, 1, 0, 1) \
    RANGE(CLIP, 1, -6, -2) \
    RANGE(CLIP, 2, 2, 6) \
    PARAMS(RMS_NORM, NORM, norm, TO_COMPUTE, "eps") \
    PARAMS(LAYER_NORM, NORM, norm, TO_COMPUTE, "eps") \
    REVISION(EXP2, 1)

/* clang-format on */

#endif
