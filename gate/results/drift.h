/* How much of a slowdown between two separate runs the machine alone could have caused. All is
 * pure.
 *
 * A shared machine keeps one speed for seconds at a time, so a benchmark's repetitions can agree
 * closely and yet all be slow. The evidence for that is in the rest of the two files. */
#pragma once

#include "gate/results/matching.h"

/* All are changes, as in estimate.h. */
typedef struct {
    double swing;          /* between the repetitions of the least steady benchmarks */
    double waiting;        /* the slowdown in real time alone of those that waited most for a CPU */
    double unseen;         /* what a few benchmarks are too few to show */
    bool is_suite;         /* whether there are enough benchmarks for the rest */
    double shift, scatter; /* the mean and the deviation of the changes that keep together */
    size_t freedom;        /* of that deviation */
    double gain;           /* one of the largest speed-ups */
} drift;

/* `context` is that of the head's file. */
drift drift_measure(const result_pair *pairs, size_t count, const json_t *context);

/* The slowdown of this pair that the drift could explain. */
double drift_allowance(drift d, result_pair p);
