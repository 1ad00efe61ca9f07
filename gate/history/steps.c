#include "gate/history/steps.h"

#include <math.h>

#include "gate/history/outliers.h"
#include "support/memory.h"

/* A place whose misfit is this much above the least is a twentieth as likely. */
#define PLAUSIBLE 6.0
#define TIE_BREAK 0.1

/* In squared deviations. A wild run says next to nothing about the level that it belongs to, so
 * past that distance the misfit grows only enough to break a tie. */
static double misfit(const trend *t, const piece *p, size_t index) {
    const double distance = fabs(t->log_ns[index] - piece_value(p, index)) / t->fit.noise;
    return distance < WILD ? distance * distance : WILD * WILD + 1 - WILD / distance;
}

/* What it costs to have the step after this run rather than before it. A run that is on its way
 * from one level to the other fits neither, but the change has begun. */
static double cost_of_passing(const trend *t, const piece *after, size_t index) {
    const double old = misfit(t, after - 1, index), new = misfit(t, after, index);
    const bool between = (t->log_ns[index] - after[-1].end) * (t->log_ns[index] - after->start) < 0;
    return between && fmin(old, new) > WILD * WILD ? TIE_BREAK : old - new;
}

static step place_step(const trend *t, const piece *after) {
    step s = {.at = after[-1].first + 1, .change = after->start - after[-1].end};
    double cost = 0, least = 0;
    for (size_t i = s.at; i < after->last; i++) {
        cost += cost_of_passing(t, after, i);
        if (cost < least) {
            least = cost;
            s.at = i + 1;
        }
    }
    s.earliest = s.latest = s.at;
    cost = 0;
    for (size_t i = after[-1].first + 1; i <= after->last; i++) {
        if (cost < least + PLAUSIBLE) {
            s.earliest = i < s.earliest ? i : s.earliest;
            s.latest = i > s.latest ? i : s.latest;
        }
        cost += cost_of_passing(t, after, i);
    }
    return s;
}

/* Where a drift begins or ends, the break may be misplaced, and a few runs' rise looks like a jump.
 * Between levels, the fit has already weighed the jump against the noise. */
static bool is_step(const trend *t, const piece *after, double threshold) {
    const double steepness = fmax(fabs(piece_slope(after)), fabs(piece_slope(after - 1)));
    const double sudden = fabs(after->start - after[-1].end) - 2 * steepness;
    const double error = t->fit.noise * sqrt(after->leverage + after[-1].leverage);
    return sudden > threshold && (steepness == 0 || sudden > WILD * error);
}

void find_steps(trend *t, double threshold) {
    t->steps = allocate(t->fit.count, sizeof *t->steps);
    for (const piece *p = t->fit.pieces + 1; p < t->fit.pieces + t->fit.count; p++)
        if (is_step(t, p, threshold))
            t->steps[t->step_count++] = place_step(t, p);
}
