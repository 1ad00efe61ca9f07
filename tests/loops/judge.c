/* Usage: judge [exact [upward|downward]]
 * Runs the loops that it is linked with, at many lengths and alignments, and compares each result
 * with the library's: it must be within 1 ULP, or with `exact` have the reproducible tier's bits.
 */
#include <elemtune.h>
#include <fenv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loops.h"

#define STRING(text) #text
#define MAY_BE_MISSING(OP, name, ...) \
    _Pragma(STRING(weak map_##name##f)) _Pragma(STRING(weak map_##name))
VECTOR_FUNCTIONS(MAY_BE_MISSING)
MAY_BE_MISSING(POW, root, )

enum { N = 256, WHOLE_VECTORS = 64 };
typedef union {
    float f32[N];
    double f64[N];
} array;

typedef struct {
    const char *name;
    elt_op op;
    int inputs, outputs;
    LOOP((*f32), float);
    LOOP((*f64), double);
} loop;

#define MAP 1, 1
#define BINARY 2, 1
#define PAIR 1, 2
#define ROW(OP, name, form, ...) {#name, ELT_OP_##OP, form, map_##name##f, map_##name},
static const loop loops[] = {VECTOR_FUNCTIONS(ROW) ROW(POW, root, BINARY, )};

static bool is_exact;
static int rounding = FE_TONEAREST;

static void *at(array *x, elt_dtype dtype, int i) {
    return dtype == ELT_F32 ? (void *)&x->f32[i] : (void *)&x->f64[i];
}

/* Ordinary numbers, among which each vector or two has an odd one. */
static void draw(array *x, elt_dtype dtype, unsigned seed) {
    const double least = dtype == ELT_F32 ? FLT_MIN : DBL_MIN,
                 most = dtype == ELT_F32 ? FLT_MAX : DBL_MAX;
    const double odd[] = {0.0,
                          -0.0,
                          1,
                          9.7 * least,
                          -1e4 * least,
                          most,
                          1e30,
                          __builtin_inf(),
                          -__builtin_inf(),
                          __builtin_nan("")};
    for (int i = 0; i < N; i++) {
        const double usual = (rand_r(&seed) / (double)RAND_MAX - 0.3) * (i % 2 ? 1.4 : 9);
        const double value = i % 11 == 3 ? odd[i / 11 % 10] : usual;
        if (dtype == ELT_F32)
            x->f32[i] = (float)value;
        else
            x->f64[i] = value;
    }
}

static bool agree(elt_dtype dtype, const void *got, const void *wanted) {
    const size_t bytes = dtype == ELT_F32 ? 4 : 8;
    const uint64_t sign = (uint64_t)1 << (8 * bytes - 1);
    const uint64_t infinity = dtype == ELT_F32 ? 0x7f800000 : 0x7ff0000000000000;
    uint64_t a = 0, b = 0;
    memcpy(&a, got, bytes);
    memcpy(&b, wanted, bytes);
    return a == b || ((a & ~sign) > infinity && (b & ~sign) > infinity) ||
           (!is_exact && a - b + 1 <= 2);
}

static bool check(const loop *l, elt_dtype dtype) {
    array a, b, wanted[2], got[2];
    draw(&a, dtype, 1);
    draw(&b, dtype, 2);
    for (int i = 0; i < N && l->f32 == map_rootf; i++)
        dtype == ELT_F32 ? (b.f32[i] = 0.5f) : (b.f64[i] = 0.5);
    elt_call call = ELT_CALL_INIT;
    call.op = l->op;
    call.n = N;
    call.tier = is_exact ? ELT_TIER_REPRODUCIBLE : ELT_TIER_ACCURATE;
    for (int k = 0; k < l->inputs; k++)
        call.in[k] = (elt_input){k ? &b : &a, dtype, 1};
    call.out = (elt_output){&wanted[0], dtype, 1};
    if (l->outputs == 2)
        call.second_out = (elt_output){&wanted[1], dtype, 1};
    if (elt_apply(&call) != ELT_OK)
        return printf("%s\n", elt_last_error()), false;

    /* Under libmvec a loop's remainder is libm's, so only whole vectors are ours. */
    for (int n = is_exact ? 1 : WHOLE_VECTORS; n <= N; n += is_exact ? 1 + n / 40 : WHOLE_VECTORS) {
        const int first = n * 7 % (N - n + 1);
        memset(got, 0x55, sizeof got);
        fesetround(rounding);
        if (dtype == ELT_F32)
            l->f32(n, a.f32 + first, b.f32 + first, got[0].f32 + first, got[1].f32 + first);
        else
            l->f64(n, a.f64 + first, b.f64 + first, got[0].f64 + first, got[1].f64 + first);
        fesetround(FE_TONEAREST);
        for (int k = 0; k < l->outputs; k++)
            for (int i = first; i < first + n; i++)
                if (!agree(dtype, at(&got[k], dtype, i), at(&wanted[k], dtype, i)))
                    return printf("%s differs at element %d of %d\n", l->name, i - first, n), false;
    }
    return true;
}

int main(int argc, char **argv) {
    is_exact = argc > 1 && strcmp(argv[1], "exact") == 0;
    if (argc > 2)
        rounding = strcmp(argv[2], "upward") == 0 ? FE_UPWARD : FE_DOWNWARD;
    int checked = 0, wrong = 0;
    for (const loop *l = loops; l < loops + sizeof loops / sizeof *loops; l++) {
        if (!l->f32 || (!is_exact && l->f32 == map_rootf))
            continue;
        wrong += !check(l, ELT_F32) + !check(l, ELT_F64);
        checked += 2;
    }
    printf("%d loops, %d wrong\n", checked, wrong);
    return wrong != 0;
}
