/* For the harness of a kernel of your own, which tells the tuner how to call it:
 *
 *     void NAME_trial(elt_trial *trial, __typeof__(NAME) *kernel, const size_t *size) {
 *         const float *in = elt_trial_input(trial, ELT_F32, size[0], -1, 1);
 *         float *out = elt_trial_output(trial, ELT_F32, size[0], 1e-6);
 *         while (elt_trial_next(trial))
 *             kernel(in, out, size[0]);
 *     }
 *
 * The tuner calls the harness many times, and for one shape it must always ask for the same arrays.
 * They belong to the tuner, and lie on the GPU if the kernel is for one. Counts are of elements.
 * Only the loop is timed. A harness links against nothing. */
#ifndef ELEMTUNE_TRIAL_H
#define ELEMTUNE_TRIAL_H

#include "elemtune.h"

/* ---- Between these calls and the tuner ---- */

typedef enum elt_array_role {
    ELT_ARRAY_INPUT,
    ELT_ARRAY_OUTPUT,
    ELT_ARRAY_INOUT,
    ELT_ARRAY_SCRATCH
} elt_array_role;

typedef struct elt_array_request {
    elt_array_role role;
    elt_dtype dtype;
    size_t count;
    double low, high, tolerance;
    const void *data;
} elt_array_request;

typedef struct elt_trial {
    size_t calls_left, alignment;
    void *(*provide)(struct elt_trial *t, const elt_array_request *request);
    int (*step)(struct elt_trial *t);
} elt_trial;

#ifdef __cplusplus
/* It becomes any pointer, as a void * does in C. */
extern "C++" {
struct elt_trial_array {
    void *data;
    template <class T> operator T *() const { return static_cast<T *>(data); }
};
}
#else
typedef void *elt_trial_array;
#endif

static inline elt_trial_array elt_trial_ask(elt_trial *t, elt_array_role role, elt_dtype dtype,
                                            size_t count, double low, double high, double tolerance,
                                            const void *data) {
    const elt_array_request request = {role, dtype, count, low, high, tolerance, data};
    elt_trial_array array = {t->provide(t, &request)};
    return array;
}

/* ---- Arrays ---- */

/* Numbers that are uniform from `low` to `high`, both included. The kernel may only read them. The
 * harness may change them before its loop. */
static inline elt_trial_array elt_trial_input(elt_trial *t, elt_dtype dtype, size_t count,
                                              double low, double high) {
    return elt_trial_ask(t, ELT_ARRAY_INPUT, dtype, count, low, high, 0, NULL);
}

/* It starts as poison. Each element must then match the default's, or the reference's, to within
 * the tolerance times the largest magnitude in that array. */
static inline elt_trial_array elt_trial_output(elt_trial *t, elt_dtype dtype, size_t count,
                                               double tolerance) {
    return elt_trial_ask(t, ELT_ARRAY_OUTPUT, dtype, count, 0, 0, tolerance, NULL);
}

/* An array that is updated in place. It is restored before each call, and checked as an output. */
static inline elt_trial_array elt_trial_inout(elt_trial *t, elt_dtype dtype, size_t count,
                                              double low, double high, double tolerance) {
    return elt_trial_ask(t, ELT_ARRAY_INOUT, dtype, count, low, high, tolerance, NULL);
}

/* The same two, but as copies of what the harness has put into host memory of its own. */
static inline elt_trial_array elt_trial_input_from(elt_trial *t, elt_dtype dtype, size_t count,
                                                   const void *data) {
    return elt_trial_ask(t, ELT_ARRAY_INPUT, dtype, count, 0, 0, 0, data);
}

static inline elt_trial_array elt_trial_inout_from(elt_trial *t, elt_dtype dtype, size_t count,
                                                   const void *data, double tolerance) {
    return elt_trial_ask(t, ELT_ARRAY_INOUT, dtype, count, 0, 0, tolerance, data);
}

/* Working memory. It starts as poison, and what the kernel leaves in it does not matter. */
static inline elt_trial_array elt_trial_scratch(elt_trial *t, elt_dtype dtype, size_t count) {
    return elt_trial_ask(t, ELT_ARRAY_SCRATCH, dtype, count, 0, 0, 0, NULL);
}

/* Promises that your program aligns the arrays that follow to so many bytes: a power of two, up to
 * 4096. Without it, a kernel for the CPU must take any address that suits the dtype. */
static inline void elt_trial_align(elt_trial *t, size_t bytes) { t->alignment = bytes; }

/* ---- The loop ---- */

/* Whether to call the kernel once more. */
static inline int elt_trial_next(elt_trial *t) {
    if (t->calls_left == 0)
        return t->step(t);
    t->calls_left--;
    return 1;
}

#endif
