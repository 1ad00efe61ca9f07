#include "gate/verdict/rounds.h"

#include <math.h>

#include "measure/stats.h"
#include "support/list.h"
#include "support/memory.h"

/* The most chance that any unchanged row is called slower. */
#define EXPERIMENT_RISK 0.01

#define LARGE_SLOWDOWN 3 /* thresholds */

enum {
    REQUIRED_ROUNDS = 3,
    FEWEST_TO_CLEAR = 5,
    ENOUGH_FOR_A_VERDICT = 16, /* if all of them agree */
    MOST_WHEN_LATE = 30,
    FEWEST_FOR_USUAL_NOISE = 8 /* rows */
};

typedef struct {
    evidence evidence;
    double risk;            /* its part of the experiment's */
    double cost_ns;         /* of its last round */
    double urgency;         /* 0 once it is decided */
    bool is_lost, is_joint; /* in its last round */
    bool is_conceded;
} row;

struct experiment {
    observer o;
    double threshold;
    double allowed_ns; /* the most in one call of experiment_run */
    double usual[2];   /* the noise of rounds apart, and of joint ones */
    bool has_begun;
    row *rows;
    size_t count;
    observation *seen; /* room for all rows */
};

experiment *experiment_new(observer o, size_t count, double threshold) {
    experiment *e = allocate(1, sizeof *e);
    *e = (experiment){o, threshold, .rows = allocate(count, sizeof *e->rows), count,
                      allocate(count, sizeof *e->seen)};
    return e;
}

void experiment_free(experiment *e) {
    if (!e)
        return;
    for (size_t i = 0; i < e->count; i++)
        evidence_free(&e->rows[i].evidence);
    free(e->rows);
    free(e->seen);
    free(e);
}

/* ---- Verdicts ---- */

static judgement judge(const experiment *e, const row *r, const reading *read) {
    const double change = read->head.change;
    if (change <= e->threshold && estimate_is_vague(read->head, e->threshold))
        return JUDGED_UNSURE;
    if (change <= e->threshold) /* a few rounds of a noisy row can agree on a gain by chance */
        return estimate_judge(read->head, e->threshold,
                              read->rounds < FEWEST_TO_CLEAR ? 2 * e->threshold : 0,
                              EXPERIMENT_RISK / (double)e->count);
    if (read->control_differs && change - fabs(read->control.change) < e->threshold)
        return JUDGED_UNSURE;
    return evidence_odds(&r->evidence) * r->risk >= 1 ? JUDGED_SLOWER : JUDGED_UNSURE;
}

/* A slowdown must stand out in the rounds that the row had, or it gets no more. Then the gamblers
 * must win in the time there is; a round gains them about a third of (slowdown / noise)^2. */
static double least_visible(const experiment *e, const row *r) {
    const double rounds = fmax(e->allowed_ns / 2 / r->cost_ns, MOST_WHEN_LATE);
    return fmax(e->threshold + estimate_margin(r->evidence.change, SHOWN_RISK),
                evidence_noise(&r->evidence) * sqrt(3 * -log(r->risk) / rounds));
}

reading experiment_read(const experiment *e, size_t index) {
    const row *r = &e->rows[index];
    const evidence *seen = &r->evidence;
    if (r->is_lost || !seen->rounds)
        return (reading){0};
    reading read = {.rounds = seen->rounds,
                    .base_ns = stats_median(seen->base_ns, seen->rounds),
                    .head = seen->change,
                    .visible = least_visible(e, r)};
    if (seen->control_rounds >= FEWEST_TO_CLEAR) {
        read.control = estimate_paired(seen->control, seen->control_rounds);
        const judgement of_control =
            estimate_judge(read.control, e->threshold, 0, EXPERIMENT_RISK / (double)e->count);
        read.control_differs = of_control == JUDGED_SLOWER || of_control == JUDGED_FASTER;
    }
    read.judged = judge(e, r, &read);
    read.is_cleared = read.rounds >= FEWEST_TO_CLEAR &&
                      read.head.change + estimate_margin(read.head, SHOWN_RISK) < e->threshold;
    return read;
}

/* ---- Where the time goes ---- */

/* What looks like a speed-up gets more rounds, as a few can agree by chance. */
static bool is_decided(const reading *r, double threshold) {
    const double margin = estimate_margin(r->head, SHOWN_RISK);
    if (r->is_cleared)
        return r->head.change >= -threshold || r->rounds >= ENOUGH_FOR_A_VERDICT;
    if (r->rounds < FEWEST_TO_CLEAR || r->judged == JUDGED_UNSURE)
        return false;
    return r->head.change - margin > threshold || margin < threshold / 20;
}

/* The slowdown past the threshold that is to be expected, if the truth is normal around the
 * estimate. It fades with the rounds, so that a row at the threshold does not starve the rest. A
 * firm suspect counts several times, as all that is spent on it is lost unless it gets a verdict.
 */
static double urgency_of(const reading *r, double threshold) {
    if (!r->rounds || is_decided(r, threshold))
        return 0;
    const double spread = fmin(fmax(estimate_margin(r->head, SHOWN_RISK) / 2, 1e-6), 1);
    const double z = (r->head.change - threshold) / spread;
    const double excess = spread * (exp(-z * z / 2) / sqrt(2 * M_PI) + z * erfc(-z / M_SQRT2) / 2);
    return (z > 2 ? 4 : 1) * fmax(excess, 1e-9) / (1 + (double)r->rounds / ENOUGH_FOR_A_VERDICT);
}

static observation request_for(const experiment *e, size_t index) {
    const evidence *seen = &e->rows[index].evidence;
    return (observation){index, !seen->rounds, seen->rounds && seen->change.change > e->threshold,
                         .control = NAN};
}

/* Or 0. Among equal suspects the cheap come first, but a costly one must get its turn too. */
static double claim_of(const row *r, double time_left, double least) {
    return r->urgency > least && r->cost_ns <= time_left ? r->urgency / cbrt(r->cost_ns) : 0;
}

/* The rows that have half of the strongest claim, or more if they come at little cost. */
static size_t choose_urgent(const experiment *e, double time_left, double least) {
    SCOPED double *claims = allocate(e->count, sizeof *claims);
    size_t open = 0, chosen = 0;
    FOR_EACH (const row, r, e->rows, e->count)
        open += (claims[open] = claim_of(r, time_left, least)) > 0;
    if (!open)
        return 0;
    stats_sort(claims, open);
    const double bar =
        fmin(claims[open - 1] / 2, claims[open > e->o.together ? open - e->o.together : 0]);
    for (size_t i = 0; i < e->count; i++) {
        if (claim_of(&e->rows[i], time_left, least) >= bar) {
            time_left -= e->rows[i].cost_ns;
            e->seen[chosen++] = request_for(e, i);
        }
    }
    return chosen;
}

/* One joint round will do if the other rows show how noisy those are, unless it looks like a
 * speed-up: a wild round could hide a slowdown. */
static size_t required_rounds(const experiment *e, const row *r) {
    const double usual = e->usual[true];
    if (e->o.is_optional)
        return 0;
    return r->is_joint && usual && r->evidence.head[0] > -e->threshold - usual ? 1
                                                                               : REQUIRED_ROUNDS;
}

/* Joint rounds soon settle any suspect. Optional ones are costly and few, so there the slowdown
 * must be large, and one wild round must not end the matter. */
static bool is_clear_suspect(const experiment *e, size_t index) {
    const row *r = &e->rows[index];
    const evidence *seen = &r->evidence;
    const double change = seen->change.change;
    if (seen->rounds >= MOST_WHEN_LATE || experiment_read(e, index).judged == JUDGED_SLOWER)
        return false;
    if (change - estimate_margin(seen->change, SHOWN_RISK) > e->threshold)
        return true;
    if (e->o.is_optional)
        return (r->is_joint || seen->rounds > 1) && change > LARGE_SLOWDOWN * e->threshold;
    return (r->is_joint ? change : stats_quantile(seen->head, seen->rounds, 0.2)) > e->threshold;
}

static bool is_owed_a_round(const experiment *e, size_t index, bool is_late) {
    const row *r = &e->rows[index];
    return r->urgency > 0 &&
           (r->evidence.rounds < required_rounds(e, r) || (is_late && is_clear_suspect(e, index)));
}

static size_t choose_owed(const experiment *e, bool is_late) {
    size_t chosen = 0;
    for (size_t i = 0; i < e->count; i++)
        if (is_owed_a_round(e, i, is_late))
            e->seen[chosen++] = request_for(e, i);
    return chosen;
}

/* ---- Running ---- */

/* The rows share alike whatever time the observer has not put down to one. */
static bool observe(const experiment *e, observation *seen, size_t count) {
    const double start = e->o.now();
    if (!e->o.observe(e->o.state, seen, count))
        return false;
    double rest = e->o.now() - start;
    for (size_t i = 0; i < count; i++)
        rest -= seen[i].cost_ns;
    for (size_t i = 0; i < count; i++)
        e->rows[seen[i].row].cost_ns = fmax(seen[i].cost_ns + fmax(rest, 0) / (double)count, 1);
    return true;
}

static void update_urgency(const experiment *e, size_t index) {
    row *r = &e->rows[index];
    const reading read = experiment_read(e, index);
    const double doubt = read.rounds < REQUIRED_ROUNDS ? estimate_margin(read.head, SHOWN_RISK) : 0;
    const bool is_moot = r->is_conceded && read.head.change - doubt > e->threshold;
    r->urgency = is_moot ? 0 : urgency_of(&read, e->threshold);
}

void experiment_concede(experiment *e, size_t index, bool is_slower) {
    e->rows[index].is_conceded = is_slower;
    update_urgency(e, index);
}

static void take_in(const experiment *e, size_t count) {
    FOR_EACH (const observation, seen, e->seen, count) {
        row *r = &e->rows[seen->row];
        r->is_lost = isnan(seen->head);
        r->is_joint = seen->is_joint;
        if (!r->is_lost)
            evidence_add(&r->evidence, seen, fmax(e->usual[r->is_joint], seen->kin_noise),
                         e->threshold);
        update_urgency(e, seen->row);
    }
}

/* Half of the risk goes to the rows that the first round points at, as those must prove most. */
static void learn_from_first_round(experiment *e, size_t count) {
    double suspicion = 0;
    for (size_t i = 0; i < count; i++)
        suspicion += e->rows[i].risk = pow(fmax(e->seen[i].head, 1e-6), 2);
    FOR_EACH (row, r, e->rows, count)
        r->risk = EXPERIMENT_RISK * (r->risk / suspicion + 1 / (double)count) / 2;
    for (int is_joint = 0; is_joint < 2; is_joint++)
        e->usual[is_joint] = scatter_of(e->seen, count, is_joint, FEWEST_FOR_USUAL_NOISE);
}

static bool run_first_round(experiment *e, double deadline) {
    for (size_t i = 0; i < e->count; i++)
        e->seen[i] = request_for(e, i);
    size_t done = 0;
    while (done < e->count && !(e->o.is_optional && e->o.now() >= deadline)) {
        const size_t left = e->count - done;
        const size_t count = e->o.is_optional && e->o.together < left ? e->o.together : left;
        if (!observe(e, e->seen + done, count))
            return false;
        done += count;
    }
    learn_from_first_round(e, done);
    take_in(e, done);
    return true;
}

static size_t choose(const experiment *e, double deadline, double least) {
    size_t count = choose_owed(e, false);
    count = count ? count : choose_urgent(e, deadline - e->o.now(), least);
    return count ? count : choose_owed(e, true);
}

bool experiment_run(experiment *e, double deadline, double least) {
    e->allowed_ns = fmax(e->allowed_ns, deadline - e->o.now());
    if (!e->has_begun && !run_first_round(e, deadline))
        return false;
    e->has_begun = true;
    for (size_t count; (count = choose(e, deadline, least)); take_in(e, count))
        if (!observe(e, e->seen, count))
            return false;
    return true;
}
