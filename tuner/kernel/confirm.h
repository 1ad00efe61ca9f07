/* Among many noisy times some winners are only lucky. So the fastest few on a shape race again, the
 * best is checked thoroughly, and it must then beat the default on samples that played no part in
 * choosing it. */
#pragma once

#include "tuner/kernel/journal.h"
#include "tuner/testbed/testbed.h"

/* The default's time over another's, with an interval that holds it at least 19 times in 20. */
typedef struct {
    double gain, low, high;
} gain_estimate;

/* From samples that were taken in pairs. It assumes nothing of their distribution. */
gain_estimate estimate_gain(const double *default_ns, const double *ns, size_t rounds);

/* Whether that is surely more than two copies of one function may differ by. */
bool is_worth_serving(gain_estimate e);

typedef struct {
    setting_id incumbent; /* given: what the table has so far, which joins the final race */
    bool is_settled;
    entrant winner;  /* which may be the default */
    verdict awkward; /* how it did at awkward shapes */
    gain_estimate gain;
    double default_ns;
} shape_outcome;

/* Settles as many of the journal's shapes as there is time for. */
isolation_end confirm_winners(testbed *t, journal *j, const shape_cost *costs,
                              shape_outcome *outcomes);

/* About how long that takes for a shape whose leader takes so long. */
double confirming_ns(shape_cost cost, double leader_ns);
