/* How much of a slowdown between two separate runs the machine alone could have caused. All is
 * pure.
 *
 * A shared machine keeps one speed for seconds at a time, so a benchmark's repetitions can agree
 * closely and yet all be slow. The evidence for that is in the rest of the two files. */
#pragma once

#include "gate/results/matching.h"

/* All are changes, as in estimate.h. */
typedef struct {
    double swing;   /* between the repetitions of the least steady benchmarks */
    double waiting; /* the slowdown in real time alone of those that waited most for a CPU */
    bool is_suite;  /* whether there are enough benchmarks for the rest */
    double shift, scatter, extreme; /* the median change, its deviation, and one of the largest */
} drift;

drift drift_measure(const result_pair *pairs, size_t count);

/* The slowdown of this pair that the drift could explain. */
double drift_allowance(drift d, result_pair p);
