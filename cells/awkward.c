#include "cells/awkward.h"

#include <math.h>

#include "runtime/arrays/cast.h"
#include "runtime/registry/rules.h"
#include "support/random.h"

const char *input_case_name(input_case c) {
    static const char *const names[INPUT_CASES] = {
        "usual",    "special values",   "large values", "every other",
        "reversed", "broadcast column", "transposed"};
    return names[c];
}

static void put_number(elt_dtype dtype, double x, void *to) {
    const bool is_complex = elt_dtype_info(dtype)->kind == ELT_KIND_COMPLEX;
    elt_cast(1, is_complex ? ELT_C128 : ELT_F64, &(elt_c128){x, x}, dtype, to);
}

static void distort(elt_dtype dtype, size_t n, input_case c, random_source *random, char *array) {
    const elt_dtype_def *def = elt_dtype_info(dtype);
    const double specials[] = {
        0, NAN, INFINITY, -INFINITY, ldexp(1, def->min_exponent), def->max_finite};
    for (size_t i = 0; i < n; i++, array += def->bytes) {
        if (c == LARGE_VALUES)
            put_number(dtype, random_between(random, -1, 1) * fmin(1e8, def->max_finite), array);
        else if (random_below(random, 10) == 0)
            put_number(dtype, specials[random_below(random, sizeof specials / sizeof *specials)],
                       array);
    }
}

void arrays_distort(bench_arrays *w, input_case c) {
    random_source random = {c};
    for (uint32_t i = 0; i < w->signature.inputs && (c == SPECIAL_VALUES || c == LARGE_VALUES); i++)
        if (elt_is_float(elt_dtype_info(w->signature.in[i])))
            distort(w->signature.in[i], w->capacity, c, &random, (char *)w->x.in[i]);
}

void lay_out(input_case c, elt_dtype dtype, const elt_arrays *x, laid_out *t) {
    enum { SIDE = 1 << LAYOUT_RANK / 2 };
    const size_t bytes = elt_dtype_info(dtype)->bytes;
    const int rank = c == TRANSPOSED_TWOS ? LAYOUT_RANK : c == BROADCAST_COLUMN ? 2 : 1;
    for (int i = 0; i < rank; i++) {
        t->shape[i] = rank == 1 ? LAYOUT_ELEMENTS : rank == 2 ? SIDE : 2;
        t->strides[i] = c == EVERY_OTHER        ? 2
                        : c == REVERSED         ? -1
                        : c == BROADCAST_COLUMN ? i == 0
                                                : 1 << i;
    }
    const DLTensor out = {x->out[0], {kDLCPU, 0}, rank, {kDLFloat, (uint8_t)(8 * bytes), 1},
                          t->shape,  NULL,        0};
    t->in = t->out = (DLManagedTensor){.dl_tensor = out};
    t->in.dl_tensor.data = (char *)x->in[0] + (c == REVERSED ? (LAYOUT_ELEMENTS - 1) * bytes : 0);
    t->in.dl_tensor.strides = t->strides;
}
