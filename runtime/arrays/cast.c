#include "runtime/arrays/cast.h"

#include <string.h>

#include "runtime/convert/hops.h"
#include "runtime/registry/rules.h"

bool elt_casts_safely(elt_dtype from, elt_dtype to) {
    if (from == to)
        return true;
    const elt_dtype_def *source = elt_dtype_entry(from), *target = elt_dtype_entry(to);
    const bool precise_enough = target->precision >= source->precision;
    if (!elt_is_float(target))
        return !elt_is_float(source) && precise_enough &&
               (source->kind != ELT_KIND_SIGNED || target->kind == ELT_KIND_SIGNED);
    if (target->max_finite < source->max_finite)
        return false;
    if (!elt_is_float(source))
        return precise_enough || target->precision == DBL_MANT_DIG;
    return precise_enough && target->min_exponent <= source->min_exponent &&
           (source->kind == ELT_KIND_REAL || target->kind == ELT_KIND_COMPLEX);
}

static __attribute__((noinline)) void cast_by_way_of(elt_hop first, size_t n, elt_dtype from,
                                                     const char *in, elt_dtype to, char *out) {
    _Alignas(64) char halfway[512];
    const size_t in_bytes = elt_dtype_entry(from)->bytes, out_bytes = elt_dtype_entry(to)->bytes;
    const size_t block = sizeof halfway / elt_dtype_entry(first.result)->bytes;
    for (size_t done = 0; done < n; done += block) {
        const size_t count = n - done < block ? n - done : block;
        first.convert(count, in + done * in_bytes, halfway);
        elt_cast(count, first.result, halfway, to, out + done * out_bytes);
    }
}

void elt_cast(size_t n, elt_dtype from, const void *in, elt_dtype to, void *out) {
    if (from == to) {
        memmove(out, in, n * elt_dtype_entry(from)->bytes);
        return;
    }
    const elt_hop first = elt_first_hop(from, elt_dtype_entry(from), to, elt_dtype_entry(to));
    if (first.result == to)
        first.convert(n, in, out);
    else
        cast_by_way_of(first, n, from, in, to, out);
}
