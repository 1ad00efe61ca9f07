/* A harness's arrays for one shape, on which variants are checked and timed. This runs other
 * people's code, so it belongs in a measuring process, and fails by isolation_fail. */
#pragma once

#include "runtime/table/shape.h"
#include "tuner/testbed/array.h"

/* What a compiled harness offers, under HARNESS_SYMBOL. */
#define HARNESS_SYMBOL "elt_harness"
typedef struct {
    void (*call)(elt_trial *t, elt_function kernel, const size_t *size);
    const elt_function *reference; /* which is the default, if the kernel has no other */
} harness;

/* Comes first. It enters the GPU, and keeps what kernels print out of the command's own output. */
void start_running_kernels(void);

/* The address of a symbol in an object of the cache, which stays loaded. */
const void *load_built(uint64_t key, const char *symbol, const void *culprit);

/* A variant's function, in a copy of its object that lies elsewhere in memory. */
elt_function load_copy(uint64_t key, const void *culprit);

typedef struct {
    elt_function function;
    const void *culprit; /* who is blamed for it, as in isolation_watch */
} callee;

typedef struct problem problem;

/* Runs the reference, for which `culprit` is blamed, to learn what to expect. */
problem *problem_create(const harness *h, const void *culprit, const elt_shape *shape,
                        placement where, bool on_gpu);
void problem_destroy(problem *p);
size_t problem_bytes(const problem *p);

/* Makes one call, and gives its time. `fault` becomes NULL, or words that follow "it" and are to be
 * released with free. */
double problem_check(problem *p, callee variant, char **fault);

/* The nanoseconds of so many calls. */
double problem_time(problem *p, callee variant, size_t calls);
