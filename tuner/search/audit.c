#include "tuner/search/audit.h"

#include <math.h>

#include "measure/race.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/random.h"

#define DUEL_EFFORT 3.0
#define LONGEST_CALL_NS 30e6
#define FAR_BEHIND 0.5 /* a regret that neither noise nor an unlucky tail explains */
#define BEHIND 0.1
enum { TAILS_MATTER_BELOW = 256, RETRIALS = 2 };

size_t audit_sizes(size_t top, size_t element_bytes, size_t wanted, uint64_t seed, size_t *sizes) {
    size_t surveyed[MAX_LENGTHS];
    const size_t lengths = survey_lengths(top, element_bytes, surveyed);
    random_source random = {seed};
    size_t count = 0;
    for (size_t i = 0; i < wanted; i++) {
        const double along = ((double)i + random_between(&random, 0, 1)) / (double)wanted;
        size_t n = (size_t)pow((double)top, along);
        for (size_t k = 0; k < lengths; k++)
            n += n == surveyed[k];
        if (n <= top && (count == 0 || n > sizes[count - 1]))
            sizes[count++] = n;
    }
    return count;
}

/* The best of many noisy times is biased low, so the winner meets the choice on fresh samples. */
static double regret(const backend *b, size_t n, const elt_variant *chosen,
                     const elt_variant *rival) {
    if (chosen == rival)
        return 0;
    const op_problem p = {n, .read_back = true};
    return fmax(
        duel(b->sample, variant_trial(chosen, &p), variant_trial(rival, &p), DUEL_EFFORT) - 1, 0);
}

static audit_case judge(const backend *b, const variant_list *list, const length_times *at,
                        size_t chosen) {
    audit_case c = {.n = at->n,
                    .chosen = list->variants[chosen],
                    .best = list->variants[fastest_of(at->ns, variants_passed(list))],
                    .best_alike =
                        list->variants[fastest_of(at->ns, variants_same_bits(list, chosen))]};
    c.regret_alike = regret(b, c.n, c.chosen, c.best_alike);
    c.regret = c.best == c.best_alike ? c.regret_alike : regret(b, c.n, c.chosen, c.best);
    if (c.regret < c.regret_alike) {
        c.best = c.best_alike;
        c.regret = c.regret_alike;
    }
    return c;
}

static bool is_far_behind(const audit *a, const elt_variant *rival, size_t n) {
    const elt_variant *chosen = elt_band_for(&a->plan, n)->variant;
    for (int i = 0; i < RETRIALS; i++)
        if (regret(a->backend, n, chosen, rival) <= FAR_BEHIND)
            return false;
    return true;
}

/* At the edge of a cache the order of variants flips, and no band ends exactly there. */
static bool is_faulty(const audit *a, const audit_case *c, size_t top) {
    /* Timed alone, plain stores look better than they are in a program. */
    const bool streams_by_right =
        streams(c->chosen) && c->n >= default_length(c->chosen) && !streams(c->best);
    return c->regret > FAR_BEHIND && !streams_by_right && is_far_behind(a, c->best, c->n) &&
           (is_far_behind(a, c->best, (c->n + 1) / 2) ||
            (2 * c->n <= top && is_far_behind(a, c->best, 2 * c->n)));
}

void audit_run(const variant_list *list, void *job) {
    audit *a = job;
    const size_t bytes = arrays_element_bytes(list->key.op, list->key.dtype);
    size_t sizes[MAX_AUDIT_SIZES];
    const size_t top = backend_most_elements(a->backend, list->key);
    const size_t count = audit_sizes(top, bytes, a->sizes, a->seed, sizes);
    SCOPED survey *s = allocate(1, sizeof *s);
    for (size_t i = 0; i < count; i++) {
        const size_t chosen = variant_index(list, elt_band_for(&a->plan, sizes[i])->variant);
        if (!set_has(variants_passed(list), chosen))
            continue;
        if (survey_trial(s, list, chosen, &(op_problem){.n = sizes[i]}).guessed_ns >
            LONGEST_CALL_NS)
            break;
        const length_times *at =
            survey_extend(s, a->backend, list, sizes[i], variants_passed(list), only(chosen), 1);
        a->cases[a->count++] = judge(a->backend, list, at, chosen);
    }
    FOR_EACH (audit_case, c, a->cases, a->count)
        c->is_faulty = is_faulty(a, c, top);
}

bool audit_finds_fault(const audit_case *cases, size_t count) {
    size_t far_behind = 0;
    FOR_EACH (const audit_case, c, cases, count) {
        if (c->is_faulty && c->n >= TAILS_MATTER_BELOW)
            return true;
        far_behind += c->is_faulty;
    }
    return 2 * far_behind > count;
}

audit_score audit_score_of(const double *regrets, size_t count) {
    double log_sum = 0, close = 0, behind = 0;
    for (size_t i = 0; i < count; i++) {
        log_sum += log1p(regrets[i]);
        close += regrets[i] <= 0.05;
        behind += regrets[i] > BEHIND;
    }
    return (audit_score){expm1(log_sum / (double)count), close / (double)count,
                         2 * behind <= (double)count};
}
