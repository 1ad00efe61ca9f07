/* How much a time changed, and how sure that is. A change is log(head / base). All is pure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double change;
    double error;   /* its standard error */
    size_t freedom; /* the degrees of freedom of that; 0 if the error is unknown */
} estimate;

/* One side of an unpaired comparison. */
typedef struct {
    double mean, deviation;
    size_t count;
} summary;

typedef enum { JUDGED_SAME, JUDGED_FASTER, JUDGED_SLOWER, JUDGED_UNSURE } judgement;

/* The chance left on each side of the 95% intervals that reports show. */
#define SHOWN_RISK 0.025

/* The t that Student's distribution exceeds with a chance of `risk`, which is below 1/2. */
double student_quantile(double risk, size_t freedom);

/* From independent changes: their 20% trimmed mean, with Tukey and McLaughlin's error. */
estimate estimate_paired(const double *changes, size_t count);
size_t paired_freedom(size_t count);

/* Of one or more samples, trimmed likewise, so that an interrupted repetition does no harm. */
summary trimmed_summary(const double *x, size_t count);

/* Welch's estimate. A side with one repetition is taken to be as noisy as the other. */
estimate estimate_unpaired(summary base, summary head);

/* The deviation that `x` would have without its outliers, from its median absolute deviation. */
double robust_deviation(const double *x, size_t count);

/* How far the truth may lie to one side, but for a chance of `risk`. Infinite if unknown. */
double estimate_margin(estimate e, double risk);

/* A change counts if it is past `threshold` and, but for `risk`, surely past `at_least`. A slowdown
 * that is only the first is unsure. */
judgement estimate_judge(estimate e, double threshold, double at_least, double risk);

/* Whether the interval that reports show reaches so far past the threshold that the row cannot be
 * said to have passed. */
bool estimate_is_vague(estimate e, double threshold);

/* The least true slowdown that would nearly always be judged slower, at this noise. */
double estimate_visible(estimate e, double threshold, double at_least, double risk);
