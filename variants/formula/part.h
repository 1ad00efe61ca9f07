/* What a compiled formula exports, and how the runtime calls it.
 *
 * A part is one loop that does the work of several steps of an expression's program. It takes its
 * arrays from the places where the interpreter would have left them, and leaves its results where
 * the interpreter would look, so parts and interpreted steps mix freely. */
#pragma once

#include <stdbool.h>

#include "elemtune/plugin.h"

/* Inputs count in the order in which steps first read them, so that the code holds for any order of
 * variables. The others are the program's cells and slots. */
typedef struct elt_part_call {
    char *const *outputs, *const *inputs, *const *others;
    bool prefetches;   /* the formula's own arrays */
    uint32_t streamed; /* bit k: output k is aligned, and its stores are to bypass the caches */
    elt_params (*params_of)(const struct elt_part_call *call, int step);
} elt_part_call;

/* Computes the elements from `at` towards `end`, and returns how far it got. */
typedef size_t elt_part_loop(const elt_part_call *call, size_t at, size_t end);

typedef struct {
    int first, end;          /* its steps */
    int unroll;              /* the vectors that `quick` takes at once, which are its stride */
    const size_t *lanes;     /* the elements of a vector */
    elt_part_loop *quick;    /* stops before a stride that has a rare lane, or is not whole */
    elt_part_loop *settling; /* gets to the end, one vector at a time, and never streams */
} elt_part;

/* One way to run the formula. */
typedef struct {
    const char *name;
    size_t from;           /* it serves runs of so many elements, and up to the next one's */
    const elt_part *parts; /* in order, and then a zeroed one; or NULL for the interpreter */
    bool prefetches, streams;
} elt_formula_variant;

/* For the source that lists them. */
#define DECLARE_PART(part, unroll)                          \
    extern elt_part_loop part##_x##unroll, part##_settling; \
    extern const size_t part##_lanes;
#define LIST_PART(part, unroll, first, end) \
    { first, end, unroll, &part##_lanes, part##_x##unroll, part##_settling }

/* The library has an array of those under this name. The last is zeroed. */
#define ELT_FORMULA_VARIANTS "elt_formula_variants"
