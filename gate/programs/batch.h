/* One round of some rows that share their processes, on fresh copies of the sides. */
#pragma once

#include "gate/programs/bursts.h"
#include "gate/programs/copies.h"
#include "gate/programs/joint_record.h"
#include "gate/programs/program.h"
#include "gate/results/matching.h"

typedef struct {
    result_pair pair;
    pace pace;
    double long_ns;        /* the least time of a long run; 0 if it needs none */
    double long_calls;     /* the fewest that HEAD has made in one */
    size_t generation;     /* of the copies that it last ran on */
    bool only_computes;    /* on all sides, in its last round apart */
    bool has_faltered;     /* HEAD alone gave it no time in a joint round */
    int strikes;           /* against it, in joint rounds */
    joint_record joint[2]; /* of its brief rounds, and of its long ones */
    bool is_lost;          /* it cannot be timed, and has a finding that says why */
} timed_row;

typedef struct {
    const program *programs[2];
    copies *copies;
    timed_row *rows;
    timed_row **long_rows; /* shortest first */
    comparison *c;
    double start_up_ns;
    double turn_ns; /* what the budget allows a row in one brief process */
    size_t lanes;   /* the joint rounds that can run at once, each on a core of its own */
    double joint_cpu_ns, joint_real_ns; /* of those that filled all lanes */
    size_t generation;
    random_source random;
} turns;

/* A joint round that goes wrong ends a row's company. One in which it seems to do more than
 * compute, or its sides slept differently, counts half, as the system may have kept it waiting. */
enum { STRIKES_OUT = 2 };

enum { LARGEST_BATCH = 64, MOST_LANES = MOST_SPAWNED / SIDE_COUNT };

typedef struct {
    timed_row *rows[LARGEST_BATCH];
    observation *seen[LARGEST_BATCH];
    size_t count;
    run_plan plan;                        /* the caller sets its length and repetitions */
    double ns[LARGEST_BATCH][SIDE_COUNT]; /* NaN where a copy gave no time */
    bool is_joint;                        /* it has had a joint round that counts */
    bool is_uneven;    /* one side of a joint round ran on well after another had ended */
    bool is_cut_short; /* a side of a brief round made too few calls */
    bool is_on_second_try;
} batch;

/* The sides run one after another. It explains a failure with cli_error. */
bool play_apart(turns *t, batch *b);

/* The sides of each batch run at once, in slices of one CPU, and so meet the same noise. There is
 * room for `lanes` batches. One where that goes wrong is not `is_joint`, and must be played apart.
 * It fails, and says why, if an original crashes or hangs in a run of that length. */
bool play_jointly(turns *t, batch *const *batches, size_t count);
