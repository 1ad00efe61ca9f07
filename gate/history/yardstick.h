/* Judges the benchmarks of a new result file by the noise that a project's history shows.
 *
 * A benchmark has two bars over its level. Runs often stray as far as the first, and hardly ever
 * as far as the second. Each is the larger of what normal noise would reach in some benchmark of a
 * file, and of what the wildest benchmark of the history's own files has reached. */
#pragma once

#include "gate/history/history.h"
#include "gate/results/unpaired.h"

typedef struct {
    double often, hardly;
} bars;

typedef struct {
    const history *h; /* judged, and not sorted */
    size_t machine, files;
    double base_date;
    bars in_deviations, in_time; /* of the wildest benchmark of a file */
} yardstick;

/* The path of the newest file up to the date of `head`, or NULL. One from its kind of machine comes
 * first, and among those one that timed any of its benchmarks. */
const char *find_predecessor(const history *h, const result_file *head, bool same_machine);

yardstick yardstick_of(const history *h, const result_file *base, const result_file *head,
                       bool same_machine);

/* Where only `head` has a time, gives `base` the last one from the history, so that a filtered or
 * broken run hides no slowdown. `base` then borrows names from `head`. */
void complete_base(const yardstick *y, result_file *base, const result_file *head, comparison *c);

/* A pair_judge, whose state is a yardstick. It declines a benchmark that has too few runs. */
bool judge_by_history(result_pair p, size_t count, const void *state, comparison *c);
