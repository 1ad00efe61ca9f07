#include "tuner/measure/overhead.h"

#include "cells/arrays.h"
#include "measure/machine/machine.h"
#include "measure/sampling.h"
#include "tuner/measure/isolate.h"

#define SAMPLE_NS 50e3

typedef struct {
    bench_arrays arrays;
    const elt_variant *variant;
    elt_call call;
} setup;

typedef void (*call_loop)(void *state, size_t iterations);

/* Each loop holds its arguments in locals, as a caller's would. */
#define DEFINE_LOOP(name, T, call)                     \
    static void name(void *state, size_t iterations) { \
        typedef T element __attribute__((unused));     \
        const setup s = *(const setup *)state;         \
        for (size_t i = 0; i < iterations; i++)        \
            call;                                      \
    }

#define IN(index, name, rule) , s.arrays.x.in[index]
#define OUT(index, name, rule) , s.arrays.x.out[index]
#define PARAMS() , NULL
#define VALUE() , *(const element *)s.arrays.x.params

/* clang-format off */
#define EACH_DTYPE(X, ...) \
    X(BF16, bf16, elt_bf16, __VA_ARGS__) X(F16, f16, elt_f16, __VA_ARGS__) \
    X(F32, f32, float, __VA_ARGS__) X(F64, f64, double, __VA_ARGS__) \
    X(C64, c64, elt_c64, __VA_ARGS__) X(C128, c128, elt_c128, __VA_ARGS__)
/* clang-format on */

#define DEFINE_TYPED(DTYPE, dtype, T, ID, op, form) \
    DEFINE_LOOP(loop_##op##_##dtype, T,             \
                elt_##op##_##dtype(s.call.n ELT_OPERANDS_##form(IN, OUT, PARAMS, VALUE)))
#define LIST_TYPED(DTYPE, dtype, T, ID, op) [ELT_OP_##ID][ELT_##DTYPE] = loop_##op##_##dtype,
#define DEFINE_OP(ID, op, form, ...) EACH_DTYPE(DEFINE_TYPED, ID, op, form)
#define LIST_OP(ID, op, ...) EACH_DTYPE(LIST_TYPED, ID, op)

ELT_OPS(DEFINE_OP)
DEFINE_LOOP(loop_generic, void, elt_apply(&s.call))
DEFINE_LOOP(loop_direct, void, elt_run_variant(s.variant, s.call.n, &s.arrays.x))

static const call_loop typed_loops[ELT_MAX_OPS][ELT_MAX_DTYPES] = {ELT_OPS(LIST_OP)};

bool has_typed_call(elt_op op, elt_dtype dtype) { return typed_loops[op][dtype] != NULL; }

static elt_status set_up(setup *s, const trial *t) {
    const elt_variant_def *def = &t->variant->def;
    const elt_status status = arrays_prepare(&s->arrays, def->op, def->dtype, t->n);
    if (status != ELT_OK)
        return status;
    s->variant = t->variant;
    s->call = elt_call_on(def->op, &s->arrays.signature, t->n, &s->arrays.x);
    s->call.params = s->arrays.signature.inputs ? NULL : s->arrays.x.params;
    return elt_apply(&s->call); /* a call that is refused would be quick */
}

void overhead_sample(trial *t, size_t rounds, double *ns) {
    setup s = {0};
    if (elt_set_threads(1) != ELT_OK || set_up(&s, t) != ELT_OK)
        isolation_fail(NULL, "%s", elt_last_error());
    machine_pin(this_machine(), true);
    const call_loop typed = typed_loops[s.arrays.op][s.arrays.dtype];
    shim_job jobs[PATH_COUNT] = {[PATH_DIRECT] = {.run = loop_direct, .state = &s},
                                 [PATH_TYPED] = {.run = typed ? typed : loop_generic, .state = &s},
                                 [PATH_GENERIC] = {.run = loop_generic, .state = &s}};
    /* With equal counts the timer's bias cancels in the differences. */
    const bool calibrated = sampling_calibrate(&jobs[PATH_DIRECT], 1, SAMPLE_NS);
    t->iterations = jobs[PATH_DIRECT].iterations;
    jobs[PATH_TYPED].iterations = jobs[PATH_GENERIC].iterations = t->iterations;
    if (!calibrated || !sampling_interleave(jobs, PATH_COUNT, rounds, &(random_source){0}, ns))
        isolation_fail(NULL, SHIM_FAILURE);
    arrays_free(&s.arrays);
}
