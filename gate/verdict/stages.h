/* The paired experiment: screen every row briefly, then measure the suspects again, harder.
 *
 * Each stage judges on its own fresh samples, so picking the suspects does not bias it, and it
 * need correct only for the number of rows that it has. The clock and the libraries are behind
 * `observer`, so tests can simulate them. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "gate/verdict/estimate.h"

enum { MOST_ROUNDS = 21 };
enum { BASE, HEAD, CONTROL, SIDE_COUNT };

/* One row in one process. The control is a second copy of the base. */
typedef struct {
    double base_ns;
    double head, control; /* changes from the base */
} observation;

/* From interleaved samples of each side. */
observation observation_of(const double *base, const double *head, const double *control,
                           size_t rounds);

typedef struct {
    /* Observes rows[i] into seen[i], in one fresh process, from `rounds` samples of each side. */
    bool (*observe)(void *state, const size_t *rows, size_t count, size_t rounds,
                    observation *seen);
    double (*now)(void); /* the clock of `start` and `deadline` */
    void *state;
    double start, deadline;
    FILE *progress; /* is told of each stage; may be NULL */
} observer;

/* A row as its last stage saw it. */
typedef struct {
    double base_ns;
    estimate head, control;
    judgement judged;
    bool control_differs;
    double visible; /* the least slowdown that would have been caught */
    size_t stages, processes;
} reading;

/* `threshold` is a change. False if an observation failed. */
bool stages_run(const observer *o, size_t count, double threshold, reading *readings);

/* The same where samples are so costly that a noisy machine could clear few rows in the budget.
 * Each stage passes on only those that lean towards a slowdown, so the last has time for them. */
bool stages_run_narrowing(const observer *o, size_t count, double threshold, reading *readings);
