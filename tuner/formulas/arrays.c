#include "tuner/formulas/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr/run.h"
#include "runtime/arrays/cast.h"
#include "runtime/dispatch/policy.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "support/random.h"
#include "verify/subject.h"

enum { PERIOD = 4099 /* elements, after which ordinary inputs repeat */, PROBED = 256 };

static void draw(const formula_arrays *a, elt_dtype dtype, random_source *source, void *to) {
    const elt_c128 z = {random_between(source, a->low, a->high),
                        random_between(source, a->low, a->high)};
    const elt_dtype_def *def = elt_dtype_entry(dtype);
    const uint64_t whole =
        def->kind == ELT_KIND_BOOL ? random_below(source, 2) : 2 + random_below(source, 6);
    if (elt_is_float(def))
        elt_cast(1, def->kind == ELT_KIND_COMPLEX ? ELT_C128 : ELT_F64, &z, dtype, to);
    else
        memcpy(to, &whole, def->bytes); /* our machines are little-endian */
}

static void fill_first(const formula_arrays *a, size_t n, uint64_t seed) {
    const elt_expr *e = a->expr;
    for (int k = e->outputs; k < e->tensors; k++) {
        const size_t bytes = operand_bytes(e, k), count = e->operands[k].is_uniform ? 1 : n;
        random_source source = {seed * ELT_MAX_OPERANDS + (uint64_t)k};
        for (size_t i = 0; i < count && i < PERIOD; i++)
            draw(a, e->operands[k].dtype, &source, a->data[k] + i * bytes);
        for (size_t i = PERIOD; i < count; i += PERIOD)
            memcpy(a->data[k] + i * bytes, a->data[k],
                   (count - i < PERIOD ? count - i : PERIOD) * bytes);
    }
}

void formula_arrays_fill(const formula_arrays *a, uint64_t seed) {
    fill_first(a, a->capacity, seed);
}

static const double ranges[][2] = {{0.1, 0.9}, {1.1, 3}, {0.01, 0.1}, {10, 100}, {-0.9, -0.1}};

static void fill_from_range(formula_arrays *a, size_t n, size_t range) {
    a->low = ranges[range][0];
    a->high = ranges[range][1];
    fill_first(a, n, range);
}

static size_t finite_results(formula_arrays *a, size_t range) {
    fill_from_range(a, PROBED, range);
    if (formula_arrays_run(a, &(elt_formula_variant){0}, 0, PROBED) != ELT_OK)
        return 0;
    size_t count = 0;
    for (int k = 0; k < a->expr->outputs; k++) {
        elt_wide y[PROBED];
        read_elements(a->expr->operands[k].dtype, PROBED, a->data[k], y);
        for (size_t i = 0; i < PROBED; i++)
            count += isfinite(y[i].re + y[i].im) != 0;
    }
    return count;
}

formula_arrays formula_arrays_make(const elt_expr *e, size_t capacity) {
    formula_arrays a = {memcpy(allocate(1, sizeof *e), e, sizeof *e),
                        .capacity = capacity < PROBED ? PROBED : capacity};
    for (int k = 0; k < e->tensors; k++)
        a.data[k] = allocate(e->operands[k].is_uniform ? 1 : a.capacity, operand_bytes(e, k));
    size_t best = 0;
    for (size_t range = 1; range < sizeof ranges / sizeof *ranges; range++)
        best = finite_results(&a, range) > finite_results(&a, best) ? range : best;
    fill_from_range(&a, a.capacity, best);
    return a;
}

void formula_arrays_free(formula_arrays *a) {
    for (int k = 0; k < a->expr->tensors; k++)
        free(a->data[k]);
    free(a->expr);
}

elt_status formula_arrays_run(const formula_arrays *a, const elt_formula_variant *v, size_t first,
                              size_t n) {
    elt_expr *e = a->expr;
    const elt_formula_variant alone[2] = {*v};
    elt_output outputs[ELT_EXPR_MAX_OUTPUTS];
    elt_input inputs[ELT_EXPR_MAX_VARIABLES];
    for (int k = 0; k < e->tensors; k++) {
        char *start = a->data[k] + (e->operands[k].is_uniform ? 0 : first * operand_bytes(e, k));
        if (k < e->outputs)
            outputs[k] = (elt_output){start, e->operands[k].dtype, 1};
        else
            inputs[k - e->outputs] = (elt_input){start, e->operands[k].dtype, 1};
    }
    e->compiled = v->parts ? alone : NULL;
    const elt_status status = elt_expr_run_with(e, n, inputs, outputs, 1, elt_table_blocking());
    e->compiled = NULL;
    return status;
}
