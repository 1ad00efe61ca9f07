#include "gate/verdict/evidence.h"

#include <math.h>

#include "measure/stats.h"
#include "support/list.h"
#include "support/memory.h"

enum {
    ROUNDS_WITH_SCOUT = 3,
    FEWEST_TO_TRIM = 5,
    ROUNDS_ON_THEIR_OWN = 8,
    WORTH_OF_USUAL_NOISE = 4 /* degrees of freedom */
};

/* The bold one nearly doubles in each calm round. The other survives wild rounds. */
static const struct { double capital, stake; } gamblers[GAMBLERS] = {{0.75, 0.95}, {0.25, 0.5}};

double scatter_of(const observation *all, size_t count, bool is_joint, size_t fewest) {
    SCOPED double *changes = allocate(count, sizeof *changes);
    size_t timed = 0;
    FOR_EACH (const observation, seen, all, count)
        if (!isnan(seen->head) && seen->is_joint == is_joint)
            changes[timed++] = seen->head;
    return timed < fewest ? 0 : robust_deviation(changes, timed);
}

static void append(double **values, size_t count, double value) {
    *values = make_room(*values, count, sizeof value);
    (*values)[count] = value;
}

static size_t rounds_counted(const evidence *e) {
    return e->rounds - (e->rounds > ROUNDS_WITH_SCOUT);
}

double evidence_noise(const evidence *e) {
    return e->change.error * sqrt((double)rounds_counted(e));
}

/* Any odd function of the change is a fair bet. This one wins fastest if the noise is normal, and
 * the slowdown is what it has seemed so far. */
static void bet(evidence *e, double change, double threshold) {
    const double noise = fmax(evidence_noise(e), 1e-6);
    const double outcome = tanh(change * fmax(e->change.change, threshold) / (noise * noise));
    for (size_t i = 0; i < GAMBLERS; i++)
        e->winnings[i] += log1p(gamblers[i].stake * outcome);
}

/* A few rounds can agree by chance. */
static estimate steadied(estimate own, double usual, size_t rounds) {
    const size_t freedom = own.freedom + WORTH_OF_USUAL_NOISE;
    const double squares = (double)own.freedom * own.error * own.error +
                           WORTH_OF_USUAL_NOISE * usual * usual / (double)rounds;
    return (estimate){own.change, sqrt(squares / (double)freedom), freedom};
}

void evidence_add(evidence *e, const observation *seen, double usual, double threshold) {
    if (seen->starts_afresh) /* the gamblers keep their losses, or chance would get a second try */
        e->rounds = e->control_rounds = 0;
    if (e->rounds)
        bet(e, seen->head, threshold);
    if (!isnan(seen->control))
        append(&e->control, e->control_rounds++, seen->control);
    append(&e->base_ns, e->rounds, seen->base_ns);
    append(&e->head, e->rounds++, seen->head);
    const size_t counted = rounds_counted(e);
    const double *changes = e->head + e->rounds - counted;
    e->change = estimate_paired(changes, counted);
    if (counted < FEWEST_TO_TRIM) /* or one wild round could end all interest in the row */
        e->change.change = stats_median(changes, counted);
    if (counted < ROUNDS_ON_THEIR_OWN && usual)
        e->change = steadied(e->change, usual, counted);
}

double evidence_odds(const evidence *e) {
    double odds = 0;
    for (size_t i = 0; i < GAMBLERS; i++)
        odds += gamblers[i].capital * exp(e->winnings[i]);
    return odds;
}

void evidence_free(evidence *e) {
    free(e->base_ns);
    free(e->head);
    free(e->control);
}
