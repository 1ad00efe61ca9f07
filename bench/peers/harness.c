/* What the peer benchmark needs in C: the shim, the list of ops, and loops that keep Python out
 * of native code's timings. harness.py is its only caller. */
#include <math.h>
#include <stdlib.h>

#include "bench/memory.h"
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

/* What Python knows of a shim_job, so that the shim is free to change. */
typedef struct {
    void (*run)(void *state, size_t iterations);
    void *state;
    size_t iterations;
} peers_job;

ELT_API bool peers_time(const peers_job *jobs, size_t job_count, const size_t *order, size_t count,
                        double *ns) {
    shim_job *timed = allocate(job_count, sizeof *timed);
    for (size_t i = 0; i < job_count; i++)
        timed[i] = (shim_job){.run = jobs[i].run,
                              .state = jobs[i].state,
                              .iterations = jobs[i].iterations,
                              .one_thread = true};
    const bool complete = shim_run(timed, order, count, ns);
    free(timed);
    return complete;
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
