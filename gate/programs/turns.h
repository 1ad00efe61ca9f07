/* Times benchmarks of two programs in random turns. These are the observers of two experiments:
 * brief runs, whose many rounds show a small steady slowdown; and long runs, which count cost that
 * comes in bursts. */
#pragma once

#include "gate/programs/bursts.h"
#include "gate/programs/copies.h"
#include "gate/programs/program.h"
#include "gate/results/matching.h"

typedef struct {
    result_pair pair;
    pace pace;
    double long_ns;    /* the least time of a long run; 0 if it needs none */
    double long_calls; /* the fewest that HEAD has made in one */
    size_t generation; /* of the copies that it last ran on */
    bool is_lost;      /* it cannot be timed, and has a finding that says why */
} timed_row;

typedef struct {
    const program *programs[2];
    copies *copies;
    timed_row *rows;
    timed_row **long_rows; /* shortest first */
    comparison *c;
    double start_up_ns;
    double turn_ns; /* what the budget allows a row in one brief process */
    size_t generation;
    random_source random;
} turns;

/* How many rows share a brief process. */
size_t brief_batch_size(const turns *t);

/* Learns the row's stretch from one run of HEAD. It explains a failure with cli_error. */
bool probe(turns *t, timed_row *r, double length);

/* The state is a `turns`. They explain a failure with cli_error. */
bool observe_briefly(void *state, observation *seen, size_t count);
bool observe_at_length(void *state, observation *seen, size_t count);
