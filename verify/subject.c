#include "verify/subject.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "runtime/arrays/cast.h"
#include "runtime/registry/rules.h"

enum { CAST_BLOCK = 256 };

static double round_trip(elt_dtype dtype, double x) {
    elt_c128 element;
    elt_wide number = {x, 0};
    write_elements(dtype, 1, &number, &element);
    read_elements(dtype, 1, &element, &number);
    return (double)number.re;
}

subject subject_of(elt_op op, elt_dtype dtype, uint32_t output, elt_params_copy *scratch) {
    subject s = {
        .op = op, .dtype = dtype, .output = output, .signature = elt_signature_of(op, dtype)};
    s.result_dtype = s.signature.out[output];
    s.def = elt_op_info(op);
    s.in = elt_dtype_info(dtype);
    s.out = elt_dtype_info(s.result_dtype);
    s.built_in = elt_is_builtin_op(op);
    s.overflowed = elt_is_float(s.out) ? round_trip(s.result_dtype, INFINITY) : INFINITY;
    s.params = s.def->inputs > 0 ? elt_kernel_params(op, dtype, NULL, scratch) : NULL;
    return s;
}

elt_arrays arguments_from(const subject *s, void *const arrays[], size_t first) {
    elt_arrays x = {.params = s->def->inputs ? s->params : operand_at(s, arrays, 0, first)};
    for (int k = 0; k < (int)s->def->inputs; k++)
        x.in[k] = operand_at(s, arrays, k, first);
    return x;
}

static long double power_of_two(int exponent) {
    if (exponent < DBL_MIN_EXP || exponent >= DBL_MAX_EXP)
        return scalbnl(1, exponent);
    double power; /* the same, several times as quickly */
    memcpy(&power, &(uint64_t){(uint64_t)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1)},
           sizeof power);
    return power;
}

/* As ilogbl. Rounding to double leaves the binade unless it gives a power of two. */
static int exponent_of(long double x) {
    const double rounded = fabs((double)x);
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    const bool is_power = bits << (64 - (DBL_MANT_DIG - 1)) == 0;
    return isnormal(rounded) && !is_power ? (int)(bits >> (DBL_MANT_DIG - 1)) - (DBL_MAX_EXP - 1)
                                          : ilogbl(x);
}

long double ulp_at(const elt_dtype_def *dtype, long double x) {
    const int exponent = isfinite(x) && x != 0 ? exponent_of(x) : dtype->min_exponent;
    return power_of_two((exponent > dtype->min_exponent ? exponent : dtype->min_exponent) + 1 -
                        dtype->precision);
}

static long double read_integer(const elt_dtype_def *def, const char *from) {
    const int unused_bits = 64 - 8 * (int)def->bytes;
    uint64_t bits = 0;
    memcpy(&bits, from, def->bytes);
    if (def->kind == ELT_KIND_SIGNED)
        return (long double)((int64_t)(bits << unused_bits) >> unused_bits);
    return (long double)bits;
}

static void read_block(elt_dtype dtype, size_t n, const char *from, elt_wide *to) {
    const elt_dtype_def *def = elt_dtype_info(dtype);
    double parts[2 * CAST_BLOCK];
    if (def->kind == ELT_KIND_COMPLEX) {
        elt_cast(n, dtype, from, ELT_C128, parts);
        for (size_t i = 0; i < n; i++)
            to[i] = (elt_wide){parts[2 * i], parts[2 * i + 1]};
    } else if (def->kind == ELT_KIND_REAL) {
        elt_cast(n, dtype, from, ELT_F64, parts);
        for (size_t i = 0; i < n; i++)
            to[i] = (elt_wide){parts[i], 0};
    } else {
        for (size_t i = 0; i < n; i++)
            to[i] = (elt_wide){read_integer(def, from + i * def->bytes), 0};
    }
}

void read_elements(elt_dtype dtype, size_t n, const void *from, elt_wide *to) {
    const size_t bytes = elt_dtype_info(dtype)->bytes;
    for (size_t i = 0; i < n; i += CAST_BLOCK)
        read_block(dtype, n - i < CAST_BLOCK ? n - i : CAST_BLOCK, (const char *)from + i * bytes,
                   to + i);
}

static void write_element(elt_dtype dtype, elt_wide x, void *to) {
    const elt_dtype_def *def = elt_dtype_info(dtype);
    if (dtype == ELT_BOOL) {
        *(uint8_t *)to = x.re != 0;
    } else if (dtype == ELT_F32 || dtype == ELT_C64) {
        memcpy(to, &(elt_c64){(float)x.re, (float)x.im}, def->bytes);
    } else if (dtype == ELT_F64 || dtype == ELT_C128) {
        memcpy(to, &(elt_c128){(double)x.re, (double)x.im}, def->bytes);
    } else {
        elt_c128 computed;
        write_element(def->compute, x, &computed);
        elt_cast(1, def->compute, &computed, dtype, to);
    }
}

static bool are_same_parts(long double x, long double y) {
    return isnan(x) ? isnan(y) : x == y && !signbit(x) == !signbit(y);
}

bool are_same_elements(elt_dtype dtype, const void *a, const void *b) {
    if (memcmp(a, b, elt_dtype_info(dtype)->bytes) == 0)
        return true;
    elt_wide x, y;
    read_elements(dtype, 1, a, &x);
    read_elements(dtype, 1, b, &y);
    return are_same_parts(x.re, y.re) && are_same_parts(x.im, y.im);
}

void write_elements(elt_dtype dtype, size_t n, const elt_wide *from, void *to) {
    const size_t bytes = elt_dtype_info(dtype)->bytes;
    for (size_t i = 0; i < n; i++)
        write_element(dtype, from[i], (char *)to + i * bytes);
}

void describe_number(const elt_dtype_def *dtype, elt_wide x, char text[NUMBER_TEXT_SIZE]) {
    if (dtype->kind == ELT_KIND_COMPLEX)
        snprintf(text, NUMBER_TEXT_SIZE, "%a%+ai", (double)x.re, (double)x.im);
    else if (dtype->kind == ELT_KIND_REAL)
        snprintf(text, NUMBER_TEXT_SIZE, "%a", (double)x.re);
    else
        snprintf(text, NUMBER_TEXT_SIZE, "%.0Lf", x.re);
}

void describe_operands(const subject *s, const operands *x, char *text, size_t size) {
    size_t used = 0;
    for (int k = 0; k < operand_count(s) && used < size; k++) {
        char number[NUMBER_TEXT_SIZE];
        describe_number(elt_dtype_info(operand_dtype(s, k)), x->in[k], number);
        used += (size_t)snprintf(text + used, size - used, "%s%s", k ? ", " : "", number);
    }
}
