#include "gate/programs/bursts.h"

#include <math.h>

#define WANTED_CALLS 450 /* in the least time, which gives some 630 */

/* Cheap calls are made for a time instead: this part of a row's share, and no more than that. */
#define SHORTEST_SHARE (1. / 32)
#define SHORTEST_AT_MOST_NS 0.25e9

double probe_length(pace p, double longest_ns) {
    const double safe = safe_length(p, longest_ns);
    return safe < WANTED_CALLS * p.call_ns && safe / 8 > 2 * brief_length(p) ? safe / 8 : 0;
}

static double length_of(pace p, double shortest, double cap, double longest_ns) {
    const double wanted =
        fmin(fmax(WANTED_CALLS * p.call_ns, shortest), safe_length(p, longest_ns));
    const double length = wanted <= cap ? wanted : fmin(wanted / 10, cap);
    const bool completes = length >= WANTED_CALLS * p.call_ns && p.calls < 1.2 * WANTED_CALLS;
    return length > 2 * brief_length(p) || (completes && AIM * length > brief_length(p)) ? length
                                                                                         : 0;
}

double corrected_length(double length, double calls) {
    const bool is_near_miss = calls > 0.7 * WANTED_CALLS && calls < 1.15 * WANTED_CALLS;
    return is_near_miss ? length * AIM * WANTED_CALLS / calls : length;
}

/* If not all fit, the costliest get a tenth, which still shows frequent bursts. */
void plan_long_runs(const pace *paces, size_t count, double allowed_ns, double longest_ns,
                    double *lengths) {
    const double shortest = fmin(SHORTEST_SHARE * allowed_ns / (double)count, SHORTEST_AT_MOST_NS);
    double cap = longest_ns, total;
    do {
        total = 0;
        for (size_t i = 0; i < count; i++) {
            lengths[i] = length_of(paces[i], shortest, cap, longest_ns);
            total += 2 * COST_OF_RUN * lengths[i] / fmax(paces[i].cpus, 1);
        }
        cap *= 0.95;
    } while (total > 0 && total > allowed_ns);
}

/* Total time has the last word where it is sure: steady work may have taken the place of bursts.
 * But long runs are too few to leave a row unsure for their noise alone. */
bool long_runs_overrule(const reading *brief, const reading *at_length, double threshold) {
    if (!at_length->rounds)
        return false;
    if (at_length->is_cleared)
        return brief->judged == JUDGED_SLOWER || brief->judged == JUDGED_UNSURE;
    const double least = at_length->head.change - estimate_margin(at_length->head, SHOWN_RISK);
    return brief->judged != JUDGED_SLOWER &&
           (at_length->judged == JUDGED_SLOWER || least > threshold);
}

bool is_surely_slower(const reading *brief, const reading *at_length, double threshold) {
    return at_length->judged == JUDGED_SLOWER ||
           (brief->judged == JUDGED_SLOWER &&
            (!at_length->rounds || at_length->head.change > threshold));
}
