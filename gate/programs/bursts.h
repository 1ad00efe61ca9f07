/* Long runs, and what they add to brief ones. All is pure.
 *
 * Work that comes in bursts, as from rehashing or flushing, is missing from most brief repetitions,
 * or from all if each begins anew. Only the total time of one long repetition counts it. */
#pragma once

#include "gate/programs/pace.h"
#include "gate/verdict/rounds.h"

/* What a repetition does untimed may be set-up, which costs a long run no more; or pauses, which
 * grow with it. Where that matters, this is the least time of a run that can tell; otherwise 0. */
double probe_length(pace p, double longest_ns);

/* Both sides must run for as long: some code takes hundreds of calls to reach its speed. This gives
 * the least time of each row's long runs, such that a first round of all takes `allowed_ns` at
 * most, and no process much over `longest_ns`. It is 0 where brief runs are as long already. */
void plan_long_runs(const pace *paces, size_t count, double allowed_ns, double longest_ns,
                    double *lengths);

/* The next length, after a run that made so many calls. One that fell just short of those that were
 * wanted, as the machine was slower than before, gets longer. */
double corrected_length(double length, double calls);

/* Whether a row is to be reported as its long runs saw it, rather than its brief ones. */
bool long_runs_overrule(const reading *brief, const reading *at_length, double threshold);

/* Whether it is slower, and more long runs are unlikely to overrule that. */
bool is_surely_slower(const reading *brief, const reading *at_length, double threshold);
