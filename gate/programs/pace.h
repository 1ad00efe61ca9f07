/* What a benchmark's runs show of it: how long they take, and whether copies of it can run at once.
 * All is pure. */
#pragma once

#include "gate/results/result_file.h"
#include "measure/spawn.h"

/* Google Benchmark aims at AIM times a repetition's least time. With the shorter passes that lead
 * up to that, a run costs about COST_OF_RUN times the least. */
#define AIM 1.4
#define COST_OF_RUN 1.65

#define JOINT_NS 20e6 /* the least time of a joint run: many of the scheduler's slices */

#define NEGLIGIBLE 0.015 /* as a change */

/* The times are the least of any round apart, or those of the last joint one. */
typedef struct {
    double call_ns;       /* as from governing_time */
    double calls;         /* in a repetition */
    double repetition_ns; /* of a brief one, with its set-up and whatever else is not timed */
    double stretch; /* the time that passed for each timed one in a probe or a joint run; or 0 */
    double cpus;    /* that its long runs, and those beside them, will have; or 0 for one */
} pace;

/* The time of a call on the clock by which Google Benchmark ends a repetition. */
double governing_time(const benchmark_result *r);

/* The time of a call, less what others kept the program from running. */
double time_without_waiting(const benchmark_result *r, footprint took);

/* Whether waiting for a CPU left a brief repetition too few calls to time. */
bool was_cut_short(const benchmark_result *r, footprint took);

double brief_length(pace p);
double stretch_of(double length, double lasted_ns);

/* The largest least time with which a run surely ends within `longest_ns`. */
double safe_length(pace p, double longest_ns);

/* Whether it needed just one CPU and little memory, so that copies of it can run at once. */
bool only_computed(const benchmark_result *r, footprint took);

/* A joint round compares CPU time alone, as it cannot tell sleep that was timed from sleep that was
 * not. So the sides must have about as much of that, and of work in other threads. */
bool are_alike_in_company(footprint a, footprint b);

/* Whether a joint run is cheap enough; and the least time of a probe that might show so, or 0. */
bool can_afford_company(pace p);
double joint_probe_length(pace p);
