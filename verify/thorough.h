/* The thorough check of a cell, on as many threads as are wanted. */
#pragma once

#include "verify/checker.h"

typedef struct {
    size_t samples;
    uint64_t seed;
    bool exhaustive; /* also all 2^32 inputs, if the op is unary and on f32 */
    int threads;     /* with more than one, the runner must be safe from any thread */
    void (*progress)(const verification *t, double done); /* may be NULL */
} effort;

/* Special values, the samples, and every input where there are few. The verdicts do not depend on
 * the number of threads. Returns whether all passed. */
bool verify_thoroughly(const verification *t, const effort *e, verdict verdicts[]);

/* `usual`, or more for a sweep, whose quickest combination tends to lie nearest to the bound. */
size_t samples_for(const verification *t, size_t usual);
