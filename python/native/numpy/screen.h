/* Finds the elements of a block for which NumPy's own loop might raise a floating-point flag or
 * follow a convention of its own. Only bits are compared, so the search itself raises no flag.
 *
 * Arrays are read in words of 64 bits. Each number in a word, or each part of a complex one, is a
 * lane, and every constant below is repeated in all lanes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "elemtune.h"

enum { SHORT_BYTES = 512 };

/* Contiguous arrays of the same size: the inputs, of which `b` may be NULL, and our results. */
typedef struct {
    const char *a, *b, *y;
    size_t bytes;
} screened;

typedef struct screen {
    /* Whether the inputs alone show that all is usual. It needs a `safety`, so one input. */
    bool (*is_safe)(const struct screen *s, const char *a, size_t bytes);

    /* A quick test. If it passes, `mark` would find nothing. */
    bool (*is_usual)(const struct screen *s, const screened *x);

    /* Writes a word of marks for each word of the arrays, and gives whether there are any. The
     * sign bit of a lane says that NumPy is to give its value and its flags. The next bit says
     * that our value stands, but NumPy may raise a flag that is not among those already `raised`.
     */
    bool (*mark)(const struct screen *s, const screened *x, int raised, uint64_t *marks);

    elt_dtype dtype;
    bool has_limit; /* on usual inputs; NumPy then gives the value of every unusual element */
    uint64_t signs, one, infinity, quiet_nan;
    uint64_t input_low, input_high, result_low, result_high; /* the usual magnitudes */
    int safety;                                              /* one of the SAFE_ traits, or 0 */
    uint64_t safe_low, safe_high;                            /* the magnitudes that it allows */
} screen;

/* The traits are those of candidates.h. */
screen make_screen(elt_op op, elt_dtype dtype, int traits);
