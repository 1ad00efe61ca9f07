/* The paired experiment. It times all rows once, and then gives each further round to those that
 * are likeliest to hide a slowdown, until all are decided or the time is up. The clock and the code
 * under test are behind `observer`, so tests can simulate them. */
#pragma once

#include "gate/verdict/evidence.h"

typedef struct {
    /* Fills each observation, on fresh copies of the sides. They come in the order of their rows.
     */
    bool (*observe)(void *state, observation *seen, size_t count);
    double (*now)(void); /* in nanoseconds */
    void *state;
    size_t together;  /* so many rows cost little more than one */
    bool is_optional; /* otherwise every row gets its first rounds, even late */
} observer;

typedef struct experiment experiment;

/* `threshold` is a change. */
experiment *experiment_new(observer o, size_t count, double threshold);
void experiment_free(experiment *e);

/* A clear suspect gets enough rounds for a verdict, even late. It can be called again, to go on. It
 * leaves for then the rows whose urgency is under `least`: that is about how far their slowdown is
 * expected to pass the threshold. False if an observation failed. */
bool experiment_run(experiment *e, double deadline, double least);

/* A row that another experiment has found slower gets more rounds only while this one disagrees. */
void experiment_concede(experiment *e, size_t index, bool is_slower);

typedef struct {
    size_t rounds; /* if there were none, or the row was lost, the rest is not set */
    double base_ns;
    estimate head, control;
    judgement judged;
    bool control_differs;
    bool is_cleared; /* surely within the threshold */
    double visible;  /* the least slowdown that would have been caught */
} reading;

reading experiment_read(const experiment *e, size_t index);
