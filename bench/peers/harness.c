/* What the peer benchmark needs in C: the shim, the list of ops, and loops that keep Python out
 * of native code's timings. harness.py is its only caller. */
#include <math.h>

#include "bench/shim.h"
#include "elemtune.h"

typedef struct {
    const char *name, *form, *traits;
    double low, high;
} peers_op;

#define ROW(ID, name, form, traits, bounds, low, high) {#name, #form, #traits, low, high},
static const peers_op ops[] = {ELT_OPS(ROW)};

/* NULL past the last. */
ELT_API const peers_op *peers_op_at(size_t index) {
    return index < sizeof ops / sizeof *ops ? &ops[index] : NULL;
}

ELT_API bool peers_time(const shim_job *jobs, const size_t *order, size_t count, double *ns) {
    return shim_run(jobs, order, count, ns);
}

/* Any function of up to four integers or pointers: 64-bit ABIs pass those in registers, where
 * spare ones do no harm. */
typedef struct {
    void (*function)(uintptr_t, uintptr_t, uintptr_t, uintptr_t);
    uintptr_t args[4];
} peers_call;

ELT_API void peers_repeat(void *state, size_t iterations) {
    const peers_call call = *(const peers_call *)state;
    for (size_t i = 0; i < iterations; i++)
        call.function(call.args[0], call.args[1], call.args[2], call.args[3]);
}

/* NumPy has no erfc to serve as the reference. */
ELT_API void peers_erfc(size_t n, long double *x) {
    for (size_t i = 0; i < n; i++)
        x[i] = erfcl(x[i]);
}

/* libm, libmvec and SLEEF take one number or one register, and leave the loop to their caller. */
#define DEFINE_MAP(name, unit, ...)                                                      \
    ELT_API __attribute__((__VA_ARGS__)) void name(size_t bytes, const char *x, char *y, \
                                                   unit (*f)(unit)) {                    \
        for (size_t at = 0; at < bytes; at += sizeof(unit))                              \
            *(unit *)(y + at) = f(*(const unit *)(x + at));                              \
    }

DEFINE_MAP(peers_map_f32, float, )
DEFINE_MAP(peers_map_f64, double, )

#ifdef __x86_64__
/* The arrays are aligned and padded to whole registers, so these peers never pay for a tail. */
typedef float ymm __attribute__((vector_size(32)));
typedef float zmm __attribute__((vector_size(64)));
DEFINE_MAP(peers_map_avx2, ymm, target("avx2"))
DEFINE_MAP(peers_map_avx512, zmm, target("avx512f"))
#endif
