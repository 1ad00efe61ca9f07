/* What a comparison found, whether of two builds, two programs or two result files. */
#pragma once

#include <stdbool.h>

#include "gate/verdict/rounds.h"

/* Worst first. */
typedef enum {
    OUTCOME_ERROR, /* a benchmark newly reports one */
    OUTCOME_LESS_ACCURATE,
    OUTCOME_SLOWER,
    OUTCOME_UNSURE,
    OUTCOME_UNUSED_SLOWER, /* a variant that nothing is dispatched to */
    OUTCOME_REMOVED,
    OUTCOME_SKIPPED,
    OUTCOME_WINNER_CHANGED,
    OUTCOME_ADDED,
    OUTCOME_FASTER,
    OUTCOME_SAME
} outcome;
enum { OUTCOME_COUNT = OUTCOME_SAME + 1 };

typedef enum { GATE_PASSED, GATE_FAILED, GATE_INCONCLUSIVE } gate;

typedef struct {
    char *name, *detail; /* any bytes: output.h makes them safe */
    outcome kind;
    bool timed; /* whether the rest is set */
    double base_ns;
    estimate change;
    double visible; /* the least slowdown that would have been caught, as a change */
} finding;

typedef struct {
    const char *base, *head; /* paths */
    double threshold;        /* as a change: log(1.03) for 3% */
    bool incomparable;       /* a note says why */
    finding *findings;
    size_t finding_count;
    char **notes;
    size_t note_count;
} comparison;

/* These two take over the strings, which come from format_text. `detail` may be NULL. The finding
 * stays where it is until the next is added. */
finding *comparison_add(comparison *c, outcome kind, char *name, char *detail);
void comparison_note(comparison *c, char *note);

void finding_set_time(finding *f, double base_ns, estimate change, double visible);

/* For a paired experiment: a row's detail if its control differs, or NULL; and, after the
 * findings, the notes. */
char *describe_control(const reading *r);
void note_rounds(const reading *readings, size_t count, comparison *c);

/* Sorts the findings, worst first, and notes how small a slowdown would have been seen. */
void comparison_finish(comparison *c);
void comparison_free(comparison *c);

gate comparison_gate(const comparison *c);
size_t comparison_count(const comparison *c, outcome kind);

outcome outcome_of(judgement judged);
gate outcome_gate(outcome kind);
const char *outcome_name(outcome kind);
const char *gate_name(gate g);

/* A change as people read it: 5 for 5% slower. */
double as_percent(double change);

/* A change in a report: +5.0%, from 11 times as slow 11x, and at last over 9999x. */
typedef struct {
    char text[16];
} change_text;
change_text show_change(double change);
change_text show_size(double change); /* without the plus sign */
