/* What the peer benchmark needs in C: the shim, the ops' descriptions, and loops that keep Python
 * out of native code's timings. harness.py is its only caller. */
#include <stdlib.h>

#include "measure/shim.h"
#include "runtime/registry/signature.h"
#include "support/memory.h"

/* What Python knows of an elt_op_def. */
typedef struct {
    const char *name;
    uint32_t inputs, params;
    bool by_magnitude, changes_dtype, bool_only;
    double low[ELT_MAX_INPUTS], high[ELT_MAX_INPUTS], defaults[ELT_MAX_PARAMS];
} peers_op;

/* False past the last built-in op. */
ELT_API bool peers_describe(elt_op op, peers_op *row) {
    (void)elt_init(); /* a table's faults do not touch the descriptions */
    const elt_op_def *def = elt_op_info(op);
    if (!def || !elt_is_builtin_op(op) || def->traits & ELT_TRAIT_ON_ROWS) /* which have a case */
        return false;
    *row = (peers_op){.name = def->name,
                      .inputs = def->inputs,
                      .params = elt_param_count(def),
                      .by_magnitude = def->traits & ELT_TRAIT_ERROR_BY_MAGNITUDE,
                      .changes_dtype = def->traits & ELT_TRAIT_CHANGES_DTYPE,
                      .bool_only = def->traits & ELT_TRAIT_BOOL_ONLY};
    for (uint32_t i = 0; i < row->inputs; i++) {
        row->low[i] = def->in[i].low;
        row->high[i] = def->in[i].high;
    }
    for (uint32_t i = 0; i < row->params; i++)
        row->defaults[i] = ((const elt_params *)def->default_params)->values[i];
    return true;
}

/* False if the op has no kernel for the dtype. */
ELT_API bool peers_signature(elt_op op, elt_dtype dtype, elt_signature *signature) {
    *signature = elt_signature_of(op, dtype);
    return elt_first_variant(op, dtype) != NULL;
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

/* Any function of up to six integers or pointers: 64-bit ABIs pass those in registers, where
 * spare ones do no harm. */
typedef struct {
    void (*function)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);
    uintptr_t args[6];
} peers_call;

static void make(const peers_call *call) {
    const uintptr_t *a = call->args;
    call->function(a[0], a[1], a[2], a[3], a[4], a[5]);
}

ELT_API void peers_repeat(void *state, size_t iterations) {
    const peers_call call = *(const peers_call *)state;
    for (size_t i = 0; i < iterations; i++)
        make(&call);
}

ELT_API void peers_both(const peers_call *first, const peers_call *second) {
    make(first);
    make(second);
}

/* For the references that NumPy lacks. */
ELT_API void peers_map_long_double(size_t n, long double *x, long double (*f)(long double)) {
    for (size_t i = 0; i < n; i++)
        x[i] = f(x[i]);
}

/* libm, libmvec and SLEEF take one number or one register, and leave the loop to their caller. The
 * names end in the numbers of inputs and of outputs. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `unit` is a type */
#define DEFINE_MAPS(name, unit, ...)                                                             \
    typedef struct {                                                                             \
        unit first, second;                                                                      \
    } name##_pair;                                                                               \
    ELT_API __attribute__((__VA_ARGS__)) void name##_1_1(size_t n, const unit *x, unit *y,       \
                                                         unit (*f)(unit)) {                      \
        for (size_t i = 0; i < n; i++)                                                           \
            y[i] = f(x[i]);                                                                      \
    }                                                                                            \
    ELT_API __attribute__((__VA_ARGS__)) void name##_2_1(size_t n, const unit *a, const unit *b, \
                                                         unit *y, unit (*f)(unit, unit)) {       \
        for (size_t i = 0; i < n; i++)                                                           \
            y[i] = f(a[i], b[i]);                                                                \
    }                                                                                            \
    ELT_API __attribute__((__VA_ARGS__)) void name##_1_2(size_t n, const unit *x, unit *first,   \
                                                         unit *second, name##_pair (*f)(unit)) { \
        for (size_t i = 0; i < n; i++) {                                                         \
            const name##_pair y = f(x[i]);                                                       \
            first[i] = y.first;                                                                  \
            second[i] = y.second;                                                                \
        }                                                                                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_MAPS(peers_map_f32, float, )
DEFINE_MAPS(peers_map_f64, double, )

#ifdef __x86_64__
/* The arrays are aligned and padded to whole registers, so these peers never pay for a tail. */
typedef float ymm __attribute__((vector_size(32)));
typedef float zmm __attribute__((vector_size(64)));
DEFINE_MAPS(peers_map_avx2, ymm, target("avx2"))
DEFINE_MAPS(peers_map_avx512, zmm, target("avx512f"))
#endif
