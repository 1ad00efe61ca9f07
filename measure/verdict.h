/* What a check found of one candidate. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { INPUT_TEXT_SIZE = 192, FAILURE_TEXT_SIZE = 576 };

typedef struct {
    bool passed;
    bool only_misses; /* it failed by its error alone, and nothing else is wrong with it */
    double bound;     /* in the check's own unit */
    double max_error; /* the largest error; infinite for a result that is plainly wrong */
    uint64_t checked;
    uint64_t hash;                     /* of all results, with every NaN made the same */
    char worst_input[INPUT_TEXT_SIZE]; /* where that error was met */
    char failure[FAILURE_TEXT_SIZE];   /* a sentence, unless it passed */
} verdict;
