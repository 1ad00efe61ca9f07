#include "tuner/backends/overhead.h"

#include "cells/arrays.h"

#define SAMPLE_NS 50e3

typedef struct {
    bench_arrays arrays;
    const elt_variant *variant;
    elt_call call;
} setup;

typedef void (*call_loop)(const void *state, size_t iterations);

/* Each loop holds its arguments in locals, as a caller's would. */
#define DEFINE_LOOP(name, T, call)                           \
    static void name(const void *state, size_t iterations) { \
        typedef T element __attribute__((unused));           \
        const setup s = *(const setup *)state;               \
        for (size_t i = 0; i < iterations; i++)              \
            call;                                            \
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

/* Here a candidate is a way to call, and the problem is the set-up. */
static void run(const trial *t, size_t calls) {
    (*(const call_loop *)t->candidate)(t->problem, calls);
}

void overhead_sample(trial *t, size_t rounds, double *ns) {
    setup s = {.variant = t->candidate};
    const elt_op op = s.variant->def.op;
    require_ok(elt_set_threads(1));
    require_ok(arrays_prepare(&s.arrays, op, s.variant->def.dtype, trial_length(t)));
    s.call = elt_call_on(op, &s.arrays.signature, trial_length(t), &s.arrays.x);
    s.call.params = s.arrays.signature.inputs ? NULL : s.arrays.x.params;
    require_ok(elt_apply(&s.call)); /* a call that is refused would be quick */

    const call_loop typed = typed_loops[s.arrays.op][s.arrays.dtype];
    const call_loop loops[PATH_COUNT] = {loop_direct, typed ? typed : loop_generic, loop_generic};
    const runner r = {SAMPLE_NS, .run = run};
    trial paths[PATH_COUNT] = {{&loops[PATH_DIRECT], &s, .threads = 1}};
    sample_trials(&r, paths, 1, 1, ns);
    t->iterations = paths->iterations; /* with equal counts the timer's bias cancels */
    for (size_t p = 0; p < PATH_COUNT; p++)
        paths[p] = (trial){&loops[p], &s, .threads = 1, .iterations = t->iterations};
    sample_trials(&r, paths, PATH_COUNT, rounds, ns);
    arrays_free(&s.arrays);
}
